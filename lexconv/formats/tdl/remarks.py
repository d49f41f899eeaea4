"""What people write about a definition: its docstring, and the comment above it."""

import re
from collections.abc import Iterable
from itertools import takewhile

from lexconv.formats.common.comments import about_class
from lexconv.formats.tdl.spelling import KEEP_CASE, docstring_text
from lexconv.formats.tdl.tree import Definition
from lexconv.model import About

#: A line about the whole file, or one that ends a block comment.
_OTHER_LINE = re.compile(rf"-\*-|\bcoding[:=]|\|#|{KEEP_CASE.lstrip(';')}", re.IGNORECASE)


def comment_above(definition: Definition) -> list[str]:
    """The comment lines directly above a definition, without their semicolons."""
    lines = definition.source.comment_above(definition.start, ";")
    return list(takewhile(lambda line: not _OTHER_LINE.search(line), reversed(lines)))[::-1]


def docstring_of(parts: Iterable[Definition]) -> str | None:
    """All the docstrings of a definition and its addenda, each on a new line."""
    texts = [docstring_text(word) for part in parts for word in part.docstrings]
    return "\n".join(texts) if texts else None


def about_type(parts: list[Definition]) -> About | None:
    """The comments above a type and above its addenda, and their docstrings."""
    comment = [line for part in parts for line in comment_above(part)]
    return about_class(comment, docstring_of(parts))
