"""Find the comments and docstrings that belong to a TDL definition or file."""

import re
from collections.abc import Iterable
from inspect import cleandoc
from itertools import takewhile
from typing import cast

from lexconv.formats.common.comments import about_class, comments_inside
from lexconv.formats.tdl.syntax.shapes import grammar
from lexconv.formats.tdl.syntax.spelling import docstring_text
from lexconv.formats.tdl.syntax.tree import Definition
from lexconv.model import About

#: A line about the whole file, or one that ends a block comment.
_OTHER_LINE = re.compile(r"-\*-|\bcoding[:=]|\|#", re.IGNORECASE)
_REST_OF_LINE = re.compile(r"[ \t]*(?:;.*)?(?:\s*\n)?")
#: Not a heading, which has several semicolons, nor a coding comment or the end of a block.
_COMMENT_LINE = re.compile(r"[ \t]*;(?!;|.*(?:-\*-|coding[:=]|\|#))", re.IGNORECASE)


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


def span_with_comments(definition: Definition) -> tuple[int, int]:
    """Return the span from the comments directly above a definition to the empty lines after it."""
    text, start = definition.source.text, definition.start
    line = text.rfind("\n", 0, start) + 1
    if not text[line:start].strip():
        start = line
        while start and _COMMENT_LINE.match(text, line := text.rfind("\n", 0, start - 1) + 1):
            start = line
    after = _REST_OF_LINE.match(text, definition.end)
    return start, after.end() if after else definition.end
