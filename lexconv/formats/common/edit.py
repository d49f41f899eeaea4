"""Changing parts of a file's text, so that its comments, layout and encoding stay as they are.

Every change is an `Edit` of the text as it was read. Edits that were planned separately can
therefore be put in one list and applied together.
"""

from collections.abc import Iterable
from typing import NamedTuple

from lexconv.formats.common.source import Source


class Edit(NamedTuple):
    """`text` replaces `source.text[start:end]`. An empty span inserts; an empty text removes."""

    start: int
    end: int
    #: Its lines end in LF, which is changed to the file's own line end.
    text: str = ""
    #: Set for text that is copied from another file, and keeps that file's line ends.
    verbatim: bool = False


def apply_edits(source: Source, edits: Iterable[Edit]) -> str:
    r"""Return the file's text with the edits made, copying it only once.

    The edits may come in any order, and only removals may overlap. Insertions at one place keep
    their order.

    >>> source = Source("pets.txt", b"cat\r\ndog\r\n")
    >>> apply_edits(source, [Edit(10, 10, "owl\n"), Edit(0, 3, "fox")])
    'fox\r\ndog\r\nowl\r\n'
    """
    old, line_end = source.text, line_end_of(source)
    pieces: list[str] = []
    position = 0
    for start, end, text, verbatim in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        pieces += old[position:start], text if verbatim else text.replace("\n", line_end)
        position = max(position, end)
    return "".join([*pieces, old[position:]])


def line_end_of(source: Source) -> str:
    """Return the end of the file's first line, CRLF or LF, which new lines are to have too."""
    return "\r\n" if source.text[: source.text.find("\n") + 1].endswith("\r\n") else "\n"


def indentation_at(text: str, position: int) -> str:
    """Return the blanks that start the line in which `position` lies."""
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def at_end(source: Source, addition: str) -> Edit:
    r"""Return the edit that puts text at the end of the file, after an empty line.

    >>> at_end(Source("pets.txt", b"cat"), "dog\n")
    Edit(start=3, end=3, text='\n\ndog\n', verbatim=False)
    """
    text = source.text
    return Edit(len(text), len(text), ("\n" if text.endswith("\n") else "\n\n") + addition)
