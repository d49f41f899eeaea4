"""Find the comments and docstrings that belong to a TDL definition or file."""

import re
from collections.abc import Iterable
from inspect import cleandoc
from itertools import takewhile
from typing import cast

from lexconv.formats.common.comments import about_class, comments_inside
from lexconv.formats.tdl.spelling import KEEP_CASE, docstring_text
from lexconv.formats.tdl.syntax import grammar
from lexconv.formats.tdl.tree import Definition
from lexconv.model import About

#: A line about the whole file, or one that ends a block comment.
_OTHER_LINE = re.compile(rf"-\*-|\bcoding[:=]|\|#|{KEEP_CASE.lstrip(';')}", re.IGNORECASE)


def comment_above(definition: Definition) -> list[str]:
    """Give the comment lines directly above a definition, without their semicolons."""
    lines = definition.source.comment_above(definition.start, ";")
    return list(takewhile(lambda line: not _OTHER_LINE.search(line), reversed(lines)))[::-1]


def _comment_inside(definition: Definition) -> list[str]:
    """Give the lines of the comments inside a definition and at its end, without their signs."""
    others = grammar().any_of("_DOCSTRING", "STRING", "REGEX", "AFFIX_PATTERN")
    text, start, end = definition.source.text, definition.start, definition.end
    lines = []
    for comment in comments_inside(text, start, end, grammar().patterns["COMMENT"], others):
        is_block = comment.startswith("#|")
        lines += cleandoc(comment[2:-2]).splitlines() if is_block else [comment.lstrip(";")]
    return lines


def docstring_of(parts: Iterable[Definition]) -> str | None:
    """Join all the docstrings of a definition and its addenda, each on a new line."""
    texts = [docstring_text(word) for part in parts for word in part.docstrings]
    return "\n".join(texts) if texts else None


def about_type(parts: list[Definition]) -> About | None:
    """Collect the comments and docstrings of a type and its addenda."""
    comment = [line for part in parts for line in (*comment_above(part), *_comment_inside(part))]
    return about_class(comment, docstring_of(parts))


def leading_comments(text: str) -> str:
    r"""Return the comments and spaces before a file's first statement.

    >>> leading_comments("; Nouns\ndog := noun.")
    '; Nouns\n'
    """
    return cast(re.Match[str], grammar().gap.match(text))[0]
