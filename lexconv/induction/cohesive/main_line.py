"""The main line: each class is partitioned by its dimension, the most rewarding class first."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from lexconv.induction.cohesive.dimensions import (
    CODE,
    Reals,
    Scorer,
    best_first,
    standing_below,
)
from lexconv.induction.cohesive.lattice import Class
from lexconv.induction.cohesive.limits import Limits, Merit
from lexconv.induction.cohesive.profiles import FIRST_VALUE, INNER, RARE, Indices, Profiles, Test
from lexconv.model import TYPE

#: A lone subclass with this share of the members is just its parent again.
_NEARLY_ALL = 0.9
_MOST_TRIED = 6


class _Group(NamedTuple):
    test: Test
    rows: Indices
    entries: int


class _Split(NamedTuple):
    parent: Class
    groups: list[_Group]
    merit: Merit
    standing: Reals
    is_deferred: bool


@dataclass
class MainLine:
    """Grows subclasses below `classes`, and adds them to that list."""

    profiles: Profiles
    classes: list[Class]
    limits: Limits
    #: The columns that are split on last.
    deferred: list[int]

    def __post_init__(self) -> None:
        self.scorer = Scorer(self.profiles)
        self._all = np.arange(len(self.profiles.paths))
        self._is_deferred = np.isin(self._all, self.deferred)
        self._queue: list[tuple[float, int, _Split]] = []
        #: For each class that was partitioned on the evidence, what that was worth.
        self.merits: dict[Class, Merit] = {}
        self._turn = count()
        #: The attributes that partition a class already, which other classes then prefer.
        self._favoured: set[int] = set()

    def split_on(self, columns: list[int], typed: bool) -> list[Class]:
        """Partition on each given column in turn, whatever the evidence. Return the last level."""
        level = [each for each in self.classes if each.members and not each.is_join]
        for column in columns:
            above, level, offers = level, [], []
            for parent in above:
                groups = self._groups(self.profiles.as_rows(parent.members), column)
                # The root stands above the declared types, even if there is only one.
                is_typed = parent.reviewed and TYPE in parent.reviewed.features
                is_bare = typed and column == columns[0] and not (parent.parents or is_typed)
                if groups and len(groups[0].rows) == parent.members.bit_count() and not is_bare:
                    level.append(parent)
                else:
                    offers += [(parent, group) for group in self._free(parent, groups)]
            for parent, group in sorted(offers, key=lambda offer: -offer[1].entries):
                has_room = len(self.classes) < self.limits.most_given
                if (
                    has_room
                    and group.test.cell != RARE
                    and group.entries >= self.limits.least_given
                ):
                    level.append(self._add(parent, group))
                    level[-1].given = True
        return level

    def _free(self, parent: Class, groups: list[_Group]) -> list[_Group]:
        """The groups that no reviewed subclass reaches into, or is defined as."""
        if parent.reviewed:
            abouts = (c.reviewed.about for c in self.classes if c.reviewed and parent in c.parents)
            defined = {about.definition for about in abouts if about}
            texts = {str(definition[0]) for definition in defined if definition}
            groups = [g for g in groups if str(self.profiles.condition(g.test)) not in texts]
        if parent.direct == parent.members:
            return groups
        return [g for g in groups if not self.profiles.as_bits(g.rows) & ~parent.direct]

    def grow(self, tops: list[Class]) -> None:
        """Partition these classes, and their new subclasses, while that pays."""
        plain = np.ones(len(self._all))
        standings: dict[Class, Reals] = {}
        for top in tops:
            above = standings.get(top.parents[0], plain) if top.parents else plain
            standings[top] = self._offer(top, self.profiles.as_rows(top.members), above, False)
        made = len(self.classes)
        while self._queue and (room := self.limits.main_line - len(self.classes)) > 0:
            parent, groups, merit, standing, is_deferred = heappop(self._queue)[2]
            if len(groups) > room and not self.limits.is_asked and len(self.classes) > 1:
                break
            self.merits[parent] = merit
            for group in groups[: int(min(room, len(groups)))]:
                self._offer(self._add(parent, group), group.rows, standing, is_deferred)
        self._tidy(self.classes[made:])

    def partition(self, parent: Class, column: int) -> None:
        """Give a class a subclass for each recurring value of a column, as far as there is room."""
        made = len(self.classes)
        for group in self._free(
            parent, self._partition(self.profiles.as_rows(parent.members), column)
        ):
            if len(self.classes) < self.limits.main_line:
                self._add(parent, group)
        self._tidy(self.classes[made:])

    def _add(self, parent: Class, group: _Group) -> Class:
        parent.dimension = group.test.column
        self.classes.append(parent.subclass(self.profiles.as_bits(group.rows), group.test))
        return self.classes[-1]

    def _offer(self, parent: Class, rows: Indices, standing: Reals, is_deferred: bool) -> Reals:
        """Queue the class's best split, if one pays. Return the standing for its subclasses."""
        below = standing
        stages = [True] if is_deferred else [False, True] if self.deferred else [False]
        for late in stages if len(rows) > 1 else ():
            among = self._all if late else self._all[~self._is_deferred]
            dimensions = self.scorer.dimensions(rows, among, self._is_deferred == late, standing)
            below = standing_below(dimensions, len(self._all))
            likely = [d for d in dimensions if d.evidence >= self.limits.least_evidence]
            for dimension in islice(best_first(likely, self._favoured), _MOST_TRIED):
                if groups := self._partition(rows, dimension.column):
                    merit = Merit(dimension.evidence, self._saved(rows, groups), len(groups))
                    if self.limits.pays(merit):
                        self._favoured.add(dimension.column)
                        split = _Split(parent, self._free(parent, groups), merit, below, late)
                        heappush(
                            self._queue, (-merit.saved / merit.classes, next(self._turn), split)
                        )
                        return below
        return below

    def _partition(self, rows: Indices, column: int) -> list[_Group]:
        """The groups that are large enough for a class, if together they amount to a partition."""
        entries = int(self.profiles.weights[rows].sum())
        groups = [g for g in self._groups(rows, column) if g.entries >= self.limits.least]
        covered = sum(group.entries for group in groups) / entries
        is_whole = len(groups) == 1 and covered >= _NEARLY_ALL
        return [] if is_whole or covered < self.limits.least_covered else groups

    def _saved(self, rows: Indices, groups: list[_Group]) -> int:
        inherited = self._shared(rows)
        return sum((g.entries - 1) * (self._shared(g.rows) - inherited) - 1 for g in groups)

    def _groups(self, rows: Indices, column: int) -> list[_Group]:
        """The parts that one test picks out, the largest first."""
        cells = self.profiles.cells[rows, column]
        order = np.argsort(cells, kind="stable")
        found, starts = np.unique(cells[order], return_index=True)
        present = int((found != 0).sum())
        groups = [
            _Group(Test(column, cell), part, int(self.profiles.weights[part].sum()))
            for cell, part in zip(found.tolist(), np.split(rows[order], starts[1:]), strict=False)
            if cell != INNER and (cell != RARE or present == 1)
        ]
        return sorted(groups, key=lambda group: -group.entries)

    def _shared(self, rows: Indices) -> int:
        cells = self.profiles.cells[rows]
        return int(((cells == cells[0]).all(axis=0) & (cells[0] >= FIRST_VALUE)).sum())

    def _tidy(self, made: list[Class]) -> None:
        """Give a class a test that makes a better name, if it has one. Drop one that is idle."""
        idle = set()
        for each in made:
            parent = each.parents[0]
            if each.test and self.scorer.namability(each.test) < CODE:
                own = self.profiles.intent(each.members) - self.profiles.intent(parent.members)
                alike = self.equivalents(own, parent.members, each.members)
                each.test = max([each.test, *alike], key=self.scorer.namability)
                if not own and each.direct == each.members:
                    parent.direct |= each.members
                    idle.add(each)
        self.classes[:] = [each for each in self.classes if each not in idle]

    def equivalents(self, tests: frozenset[Test], within: int, members: int) -> Iterator[Test]:
        """Yield those of the tests that pick just the members out, and that may define a class."""
        for test in sorted(tests):
            if self.profiles.extent(test) & within == members and test.column not in self.deferred:
                yield test
