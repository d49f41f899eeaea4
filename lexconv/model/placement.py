"""Describe the places that a hierarchy offers to a new entry."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from lexconv.model.hierarchy import Node, Pairs
from lexconv.model.paths import UNRECORDED, Path
from lexconv.model.values import ABSENCE


class Candidate(NamedTuple):
    """Holds a class and all that it gives an entry, with forms made of the entry's stems.

    Where a class's forms depend on what the entry says, as in DATR, there is a candidate for each
    way to say it. `model` then names an entry that says it so, and `cost` counts what that takes
    besides the stems. The entry may not override the `fixed` paths.
    """

    name: str | None
    pairs: Pairs
    model: str | None = None
    cost: int = 0
    fixed: frozenset[Path] = frozenset()


#: Under no class, for an entry that even the root does not suit.
OUTSIDE = Candidate(None, {})


class Placement(NamedTuple):
    """Holds a full entry and its class, under which it need state only `stems` and `stated`."""

    entry: Node
    candidate: Candidate
    stems: Pairs
    stated: Pairs

    @property
    def cost(self) -> int:
        """Count what the entry must state in this place."""
        return self.candidate.cost + len(self.stems) + len(self.stated)

    @property
    def effort(self) -> int:
        """Give the cost without any gaps, and with a root as one however many pieces it has."""
        gaps = sum(value == ABSENCE for value in (self.stems | self.stated).values())
        gaps += UNRECORDED in self.stems
        pieces = sum(path.startswith("root|") for path in self.stems)
        return self.cost - gaps - max(0, pieces - 1)

    @property
    def overridden(self) -> list[Path]:
        """List the paths at which the entry replaces a value of its class with another."""
        return [
            path
            for path in self.stated
            if path in self.candidate.pairs and self.stated[path] != ABSENCE
        ]


class Allowance(NamedTuple):
    """Says what a file allows an entry that is filed in it."""

    #: The entry may replace a value of its class.
    overriding: bool
    #: Gives the places that the file has besides the hierarchy's classes.
    candidates: Callable[[], Iterable[Candidate]] = tuple
    #: Can refuse a place, where the file demands something that its hierarchy does not show.
    admits: Callable[[Placement], bool] = lambda _: True


def placement_under(
    candidate: Candidate, entry: Node, own: Pairs, hidden: Collection[Path]
) -> Placement:
    """Describe a full entry that states the pairs in `own`, of which the hidden are its stems."""
    stems = {path: value for path, value in own.items() if path in hidden or path == UNRECORDED}
    stated = {path: value for path, value in own.items() if path not in stems} if stems else own
    return Placement(entry, candidate, stems, stated)
