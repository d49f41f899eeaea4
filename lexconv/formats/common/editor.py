"""What a format supplies for its files to be edited: where text goes, and what must be declared.

An editor serves for one edit of one file. `declare` is called first and `add_entries` last.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

from lexconv.errors import Problem
from lexconv.formats.common.edit import Edit, apply_edits
from lexconv.formats.common.options import Options
from lexconv.formats.common.patching import Notation
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy, Node, Pairs, Path, Value
from lexconv.model.hierarchy import Span
from lexconv.model.placement import Candidate, Placement

#: Gives what the value at a path becomes if it names a renamed entry, and else None.
Follower = Callable[[Path, Value], Value | None]


class Editor(ABC):
    """Plans the edits of `source`, which `hierarchy` was read from, alone or with other files.

    Where the file cannot take a change, a method raises LexconvError with the cause and remedy.
    """

    #: How the text of an entry divides into its values.
    notation: Notation

    def __init__(self, source: Source, hierarchy: Hierarchy, options: Options) -> None:
        self.source = source
        self.hierarchy = hierarchy
        self.options = options
        #: The warnings about the edits that were planned.
        self.notes: list[Problem] = []

    def declare(self, new: Hierarchy, classes: list[Node]) -> list[Edit]:
        """Return the edits that add these classes of `new`, and hide the paths that it hides."""
        return []

    def spans(self, entry: Node) -> list[Span]:
        """Return where an entry of this file is defined, and then where it is added to."""
        return [entry.span] if entry.span else []

    @abstractmethod
    def definition(self, placement: Placement, old: Node) -> str:
        """Return the text of an entry that is to stand in the place of `old`.

        For `old` itself, the text is only to be compared with, so nothing in it gets declared.
        """

    def rewritten(self, placement: Placement, old: Node) -> str:
        """Return the text that replaces all of `old`, or raise if that would lose anything."""
        return self.definition(placement, old)

    def to_cut(self, removed: list[Node]) -> list[Node]:
        """Return those of the removed entries whose text goes. The others are only hidden."""
        return removed

    def mentions(self, names: Sequence[tuple[Node, str | None]]) -> list[Edit]:
        """Return the edits to the file's references to entries that are renamed or removed.

        Each entry, of any file, comes with its new name, or with None if it goes.
        """
        return []

    def follower(self, renamed: Sequence[tuple[Node, str]]) -> Follower | None:
        """Tell how values follow these entries' new names, in a format whose values can refer."""
        return None

    @abstractmethod
    def add_entries(self, placements: list[Placement], removed: int = 0) -> list[Edit]:
        """Return the edits that add these entries after the file's last.

        They also declare whatever is new in the texts that `definition` has given, and correct a
        count of the entries, of which `removed` are gone.
        """

    def declarations(self) -> list[Edit]:
        """Return the edits that declare here what is new in any file, once all are planned."""
        return []

    def apply(self, edits: Iterable[Edit]) -> bytes:
        """Return the edited file in its own encoding. A format may also check it, and raise."""
        return self.source.encode(apply_edits(self.source, edits))

    def unshown(self) -> Sequence[Pairs]:
        """Give each entry's values that the hierarchy lacks, by path, or nothing if it has all."""
        return ()

    def has_plain_rules(self) -> bool:
        """Tell whether the hierarchy shows how each value is built, as a new class needs."""
        return True

    def candidates(self) -> Iterable[Candidate]:
        """Return the places for a new entry that the file has besides the hierarchy's classes."""
        return ()

    def as_spelt(self, entries: list[Node]) -> list[Node]:
        """Give full entries as the file would spell them, as DATR has `vi a` for `via`."""
        return entries

    def completed(self, entry: Node, old: Node | None) -> Node:
        """Give a full entry that takes the place of `old` what the file requires, such as an id."""
        return entry

    def admits(self, placement: Placement) -> bool:
        """Say whether the file's own declarations allow an entry in this place."""
        return True


def comment_above(entry: Node, pattern: str) -> str:
    """Return the lines of a new entry's comment, each put into the format's pattern for one."""
    return "".join(map(pattern.format, entry.about.comment if entry.about else ()))
