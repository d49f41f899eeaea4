"""Runs the search for a small tree: picks a start, makes rounds of moves and meets the limits."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from math import inf, sqrt

from lexconv.induction.compact.blocks import MOST_LOAD, Block, blocks
from lexconv.induction.compact.moves import Regrafter, regroup
from lexconv.induction.compact.parsimony import ParsimonyTree
from lexconv.induction.compact.readable_defaults import ReadableDefaults
from lexconv.induction.hierarchy import Branch, Snapshot, smallest
from lexconv.induction.pruning import drop_small, prune
from lexconv.induction.settings import Progress
from lexconv.induction.table import Row, Table
from lexconv.induction.tdas import Tdas

#: A pair is rare if at most this many rows have it.
_RARE = 8


def usual_rounds(table: Table) -> int:
    """Choose the number of rounds: fewer for more distinct rows, so that time grows slowly."""
    for_2000_rows = 10 if table.overridable else 6
    return max(1, min(16, round(for_2000_rows * sqrt(2000 / len(table.rows)))))


@dataclass
class Search:
    """Rearranges what lies below the `tops` of a tree. It never makes the tree larger.

    Each top comes with what its parent holds, or with None if its own pairs must stay.
    `slack` is the share of the size that may be spent on defaults that read better.
    """

    tdas: Tdas
    root: Branch
    tops: dict[Branch, Row | None]
    max_classes: float
    min_members: int
    effort: int | None
    slack: float
    progress: Progress | None
    _sweeps: int = 0

    @property
    def table(self) -> Table:
        return self.tdas.table

    def run(self) -> None:
        """Search, and leave the smallest tree found below `root`."""
        root, table = self.root, self.table
        rounds = usual_rounds(table) if self.effort is None else self.effort
        start = baseline = Snapshot(root, table)
        is_limited = self.max_classes < inf or self.min_members > 2
        if is_limited:
            drop_small(root, table, self.min_members)
            prune(root, table, self.max_classes)
            baseline = Snapshot(root, table)
            start.restore()
        if _regrow_around_similar_rows(list(self._tops()), self.tdas):
            smallest([start, Snapshot(root, table)]).restore()

        if is_limited:
            smallest(chain([baseline], self._within_limits(rounds))).restore()
        else:
            self._pass("Searching", rounds)
        prune(root, table, inf)
        if table.overridable:
            size = Snapshot(root, table).size
            budget = min(baseline.size - size, int(self.slack * size))
            spare = self.max_classes - self._class_count()
            ReadableDefaults(table, budget, spare, self.min_members).run(self._tops())
            prune(root, table, inf)

    def _within_limits(self, rounds: int) -> Iterator[Snapshot]:
        """Thin out a free hierarchy by steps, then let new classes compete with the old."""
        root, table = self.root, self.table
        self._pass("Searching", (rounds + 2) // 3)
        drop_small(root, table, self.min_members)
        for cycle in range(1 + rounds // 3):
            if cycle or self.min_members > 2:
                is_full = self._class_count() >= self.max_classes
                self._pass("Adding classes", 1, self.min_members, grow=not is_full)
            while (count := self._class_count()) > self.max_classes:
                prune(root, table, max(self.max_classes, count // 4))
                self._pass("Dropping classes", 1, self.min_members, grow=False, group=False)
            yield Snapshot(root, table)

    def _pass(
        self, task: str, rounds: int, min_members: int = 1, *, grow: bool = True, group: bool = True
    ) -> None:
        # Without defaults a move is cheaper, and a round goes over the tree twice.
        sweeps = rounds if self.table.overridable or not grow else 2 * rounds
        done, rows = 0, len(self.table.rows)
        for block in self._blocks():
            tree = ParsimonyTree(self.table, *block)
            self._keep(block, tree)
            size = tree.size()
            for sweep in range(sweeps):
                if self.progress:
                    self.progress(task, done + sweep * tree.row_count, rows * sweeps)
                if group:
                    regroup(tree, min_members)
                regrafter = Regrafter(tree, inf if grow else tree.class_count, min_members)
                regrafter.sweep(self._sweeps + sweep, self._heat(sweep, sweeps))
            done += sweeps * tree.row_count
            if tree.size() <= size:
                self._keep(block, tree)
            tree.discard()
        self._sweeps += sweeps

    def _heat(self, sweep: int, sweeps: int) -> float | None:
        """Give the share of nodes that a sweep moves even at a cost, as in simulated annealing.

        A longer search starts with a larger share. None stands for a last sweep that breaks ties by
        depth.
        """
        if sweeps > 3 and sweep == sweeps - 1:
            return None
        # With defaults there are so many ties to wander along that heat only does harm.
        if self.table.overridable or sweeps <= 8:
            return 0
        return (1 if sweeps > 40 else 0.5) * (1 - sweep / (0.7 * sweeps))

    @staticmethod
    def _keep(block: Block, tree: ParsimonyTree) -> None:
        found, top = tree.export(), block.top
        top.pairs, top.rows, top.children = found.pairs, found.rows, found.children

    def _class_count(self) -> int:
        return sum(1 for _ in self.root.walk())

    def _tops(self) -> dict[Branch, Row | None]:
        """Give the tops that are still in the tree and have anything to rearrange."""
        kept = (branch for branch in self.root.walk() if branch in self.tops)
        return {top: self.tops[top] for top in kept if top.children or len(top.rows) > 1}

    def _blocks(self) -> Iterator[Block]:
        for top, inherited in self._tops().items():
            yield from blocks(top, inherited, self.table, MOST_LOAD)


def _regrow_around_similar_rows(tops: list[Branch], tdas: Tdas) -> bool:
    """Run TDAS again with each set of similar rows kept together. Says whether there were any.

    TDAS splits on common pairs, and so separates entries that have many rare ones in common, such
    as words with the same forms.
    """
    table = tdas.table
    coarse = replace(table, rows=table.rows[:], weights=table.weights[:])
    for top in tops:
        rows = sorted(row for branch in top.walk() for row in branch.rows)
        representatives = dict(enumerate(_similar_rows(rows, table), len(coarse.rows)))
        if not representatives:
            continue
        coarse.rows += (_representative(similar, table) for similar in representatives.values())
        coarse.weights += [1] * len(representatives)
        taken = set(chain.from_iterable(representatives.values()))
        top.rows, top.children = (
            [row for row in rows if row not in taken] + list(representatives),
            [],
        )
        replace(tdas, table=coarse).grow(top)
        for branch in list(top.walk()):
            for similar in filter(None, map(representatives.get, branch.rows)):
                branch.children.append(tdas.new_class(similar, branch.pairs))
                tdas.grow(branch.children[-1])
            branch.rows = [row for row in branch.rows if row not in representatives]
    return len(coarse.rows) > len(table.rows)


def _similar_rows(members: list[int], table: Table) -> list[list[int]]:
    """Find sets of rows that gain more from their rare pairs than they lose in common ones."""
    counts = Counter(chain.from_iterable(map(table.rows.__getitem__, members)))
    common = {pair for pair, count in counts.items() if count > _RARE} - table.unique
    rare = {pair for pair, count in counts.items() if 1 < count <= _RARE} - table.unique
    earlier: dict[int, list[int]] = {pair: [] for pair in rare}
    sets: dict[int, list[int]] = {}
    for member in members:
        row = table.rows[member]
        own = [earlier[pair] for pair in sorted(rare.intersection(row))]
        for other, shared in Counter(chain.from_iterable(own)).most_common(1) if own else ():
            if shared > 2 + len(common.intersection(row).difference(table.rows[other])):
                sets[member] = sets.setdefault(other, [other])
                sets[member].append(member)
        for bearers in own:
            bearers.append(member)
    return [similar for member, similar in sets.items() if similar[0] == member]


def _representative(similar: list[int], table: Table) -> Row:
    """Make one row for a set: the attributes that all have, with their value if they agree."""
    attributes = set.intersection(*({table.attribute[p] for p in table.rows[t]} for t in similar))
    shared = {table.attribute[pair]: pair for pair in table.shared(similar)}
    return tuple(shared.get(a, table.starts[a]) for a in sorted(attributes))
