"""Join the pieces of an output as bytes, without ever holding the whole as text."""

from collections.abc import Iterable
from io import BytesIO
from itertools import islice

_PIECES_AT_ONCE = 1000


def encoded(pieces: Iterable[str], between: str = "") -> bytes:
    """Give the pieces in UTF-8, with a text between each two.

    >>> encoded(["a", "b"], between="-")
    b'a-b'
    """
    output, remaining, before = BytesIO(), map(str.encode, pieces), b""
    while batch := list(islice(remaining, _PIECES_AT_ONCE)):
        output.writelines([before, between.encode().join(batch)])
        before = between.encode()
    return output.getvalue()
