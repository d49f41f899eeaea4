"""Sets of small numbers that are held as the bits of one integer."""

from collections.abc import Iterator


def positions(bits: int) -> Iterator[int]:
    """Yield the positions of the bits that are set, the lowest first.

    >>> list(positions(0b10110))
    [1, 2, 4]
    """
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
