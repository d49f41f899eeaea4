"""Finding the tokens and comments of TDL text, by the grammar's terminals."""

import re
from functools import cache
from typing import NamedTuple, cast

from lexconv.formats.tdl.syntax import grammar


class _Patterns(NamedTuple):
    #: Matches any one token or comment.
    token: re.Pattern[str]


@cache
def patterns() -> _Patterns:
    """Return the regular expression for a token."""
    return _Patterns(re.compile(rf"{grammar().any_word()}|\S"))


def leading_comments(text: str) -> str:
    r"""Return the comments and spaces before a file's first statement.

    >>> leading_comments("; Nouns\ndog := noun.")
    '; Nouns\n'
    """
    return cast(re.Match[str], grammar().gap.match(text))[0]
