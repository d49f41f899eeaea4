"""Changing parts of a file's text, so that its comments, layout and encoding stay as they are.

Every change is an `Edit` of the text as it was read. Edits that were planned separately can
therefore be put in one list and applied together. Each format's `edit` module has an `Editor`
that plans them.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Group, Hierarchy, Node, Path
from lexconv.model.placement import Candidate, Placement

if TYPE_CHECKING:
    from lexconv.formats.common.patching import Notation

#: Where something starts and ends in a text.
Span = tuple[int, int]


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


def comment_above(entry: Node, pattern: str) -> str:
    """Return the lines of a new entry's comment, each put into the format's pattern for one."""
    return "".join(map(pattern.format, entry.about.comment if entry.about else ()))


class Editor(ABC):
    """Plans and makes the edits of one file. `hierarchy` is what was read from `source`."""

    #: How the text of an entry divides into its values.
    notation: "Notation"

    def __init__(self, source: Source, hierarchy: Hierarchy, options: Options) -> None:
        self.source = source
        self.hierarchy = hierarchy
        self.options = options

    @abstractmethod
    def add_entries(self, placements: list[Placement], removed: int = 0) -> list[Edit]:
        """Return the edits that add these entries, or raise LexconvError if there is no room.

        They also declare whatever is new in the texts that `definition` has given, and correct a
        count of the entries, of which `removed` are gone.
        """

    @abstractmethod
    def spans(self, entry: Node) -> list[Span]:
        """Return where an entry of the hierarchy is defined, and then where it is added to."""

    @abstractmethod
    def definition(self, placement: Placement, old: Node) -> str:
        """Return the text of an entry that is to stand in the place of `old`.

        For `old` itself, the text is only to be compared with, so nothing in it gets declared.
        """

    def apply(self, edits: Iterable[Edit]) -> bytes:
        """Return the edited file in its own encoding. A format may also check it, and raise."""
        return self.source.encode(apply_edits(self.source, edits))

    @property
    def of_format(self) -> "Editor":
        """The format's own editor: this one, or the one to which it hands the work."""
        return self

    def candidates(self) -> Iterable[Candidate]:
        """Return the places for a new entry that the file has besides the hierarchy's classes."""
        return ()

    def spaced_forms(self) -> Iterable[dict[Path, Group]]:
        """Return each candidate's word forms in which a space only parts atoms, as in `ros a`."""
        return ()

    def admits(self, placement: Placement) -> bool:
        """Say whether the file's own declarations allow an entry in this place."""
        return True
