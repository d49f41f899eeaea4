"""Defines the two forms that a hierarchy over a coded table takes.

A tree of `Branch` objects is changed in place while it is grown and pruned. A `Graph` is a result,
in which a class may have several parents. Every step takes and gives one of these two.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lexconv.induction.table import Row, Table


class Graph(NamedTuple):
    """Lists the classes by number. Class 0 is the root, and parents come before their children.

    `intents` holds each class's pairs, inherited ones included. All the entries of row `r` hang
    from class `homes[r]`, and each states what that class does not give it.
    """

    intents: list[Row]
    parents: list[tuple[int, ...]]
    homes: list[int]

    def size(self, table: Table) -> int:
        """Count the pairs and the links to parents that all classes and entries state."""
        held = list(map(frozenset, self.intents))
        size = sum(
            len(parents) + len(own.difference(*(held[parent] for parent in parents)))
            for own, parents in zip(held, self.parents, strict=True)
        )
        for row, weight, home in zip(table.rows, table.weights, self.homes, strict=True):
            size += weight * (1 + len(row) - len(held[home].intersection(row)))
        return size


@dataclass(slots=True, eq=False)
class Branch:
    """Represents a class of a tree, with its subclasses and the rows that hang directly from it.

    Its `pairs` include the inherited ones.

    No search changes the members of a `pinned` class. An `essential` one is also the last to go
    when there are too many.
    """

    pairs: Row
    rows: list[int] = field(default_factory=list)
    children: list["Branch"] = field(default_factory=list)
    pinned: bool = False
    essential: bool = False

    def walk(self) -> Iterator["Branch"]:
        """Yield each class before its subclasses. The caller may change the latter."""
        pending = [self]
        while pending:
            branch = pending.pop()
            yield branch
            pending += reversed(branch.children)

    def upwards(self) -> list["Branch"]:
        """List this class and all below it, each after its subclasses."""
        return list(self.walk())[::-1]

    def dissolve(self, gone: set["Branch"]) -> None:
        """Drop some of the classes below this one, handing what hangs from each to its parent."""
        for branch in self.walk():
            pending, branch.children = branch.children[::-1], []
            while pending:
                child = pending.pop()
                if child in gone:
                    branch.rows += child.rows
                    pending += reversed(child.children)
                else:
                    branch.children.append(child)


def member_counts(root: Branch, table: Table) -> dict[Branch, int]:
    """Count the entries at or below each class."""
    counts: dict[Branch, int] = {}
    for branch in root.upwards():
        counts[branch] = table.weight(branch.rows) + sum(counts[c] for c in branch.children)
    return counts


def drop_empty(root: Branch) -> None:
    """Drop the classes that state nothing."""
    root.dissolve({c for b in root.walk() for c in b.children if c.pairs == b.pairs})


class Snapshot:
    """Records a tree and its size, so that changes that made it no smaller can be undone."""

    def __init__(self, root: Branch, table: Table) -> None:
        branches = list(root.walk())
        self.size = as_graph(branches, table).size(table)
        self._states = [(b, b.pairs, b.rows[:], b.children[:]) for b in branches]

    def restore(self) -> None:
        """Put the tree back as it was."""
        for branch, pairs, rows, children in self._states:
            branch.pairs, branch.rows, branch.children = pairs, rows[:], children[:]


def smallest(snapshots: Iterable[Snapshot]) -> Snapshot:
    """Pick the snapshot of the smallest tree, and of equal ones the first."""
    return min(snapshots, key=lambda snapshot: snapshot.size)


def as_graph(branches: list[Branch], table: Table) -> Graph:
    """Number the classes of a tree, which must be listed with parents first."""
    homes = [0] * len(table.rows)
    for number, branch in enumerate(branches):
        for row in branch.rows:
            homes[row] = number
    above = {child: (number,) for number, b in enumerate(branches) for child in b.children}
    parents: list[tuple[int, ...]] = [above.get(branch, ()) for branch in branches]
    return Graph([branch.pairs for branch in branches], parents, homes)
