"""Cross-classification: what several branches state is stated once, beside the main line.

A cross class holds all the members of some class that have one value. An entry has one parent, so
each class that it cuts through needs a join below both.
"""

from collections import Counter
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from lexconv.induction.cohesive.dimensions import CODE
from lexconv.induction.cohesive.lattice import Class, Lattice
from lexconv.induction.cohesive.main_line import MainLine
from lexconv.induction.cohesive.profiles import FIRST_VALUE, Test

#: From this Jaccard index, two sets of profiles are versions of one class.
_ALIKE = 0.9
#: A recurring dimension has at most this many values, which cover this share of the entries.
_MOST_VALUES, _LEAST_COVERED = 4, 0.9
_NEARLY_ALL = 0.98
#: The share of a dimension's joins that may have a single entry.
_MOST_LONE_JOINS = 0.1
#: The share of its scope that a bundle must hold, to stand beside far larger classes.
_LEAST_BUNDLED = 0.02
_LEAST_BRANCHES = 2
_JOINS_A_RECURRENCE = 1.0


class Recurring(NamedTuple):
    """A dimension that partitions classes in several branches of its scope."""

    scope: Class
    values: list[Test]


def recurring_dimensions(line: MainLine, tops: list[Class]) -> list[Recurring]:
    """Find those within the `tops`, and then within their subclasses. The most used come first."""
    profiles, children = line.profiles, _children(line.classes)
    found = []
    for level in (tops, [child for top in tops for child in children[top]]):
        ranked = []
        for scope in level:
            branches: Counter[int] = Counter()
            uses: Counter[Test] = Counter()
            for branch in children[scope]:
                below = children[branch][:]
                for each in below:
                    below += children[each]
                tests = [each.test for each in below if each.test]
                branches.update({test.column for test in tests})
                uses.update(tests)
            for column in sorted(c for c, n in branches.items() if n >= _LEAST_BRANCHES):
                values = sorted(
                    test
                    for test, count in uses.items()
                    if test.column == column
                    and test.cell >= FIRST_VALUE
                    and count > 1
                    and line.scorer.namability(test) >= CODE
                )
                covered = sum(profiles.entries(scope.members & profiles.extent(v)) for v in values)
                enough = _LEAST_COVERED * profiles.entries(scope.members)
                if 2 <= len(values) <= _MOST_VALUES and covered >= enough:
                    ranked.append((-min(uses[value] for value in values), Recurring(scope, values)))
        found += [each for _, each in sorted(ranked, key=lambda item: item[0])]
    return found


def _children(classes: list[Class]) -> dict[Class, list[Class]]:
    children: dict[Class, list[Class]] = {each: [] for each in classes}
    for each in classes:
        for parent in each.parents[:1]:
            children[parent].append(each)
    return children


class CrossClassifier:
    def __init__(self, line: MainLine, max_glb: int) -> None:
        self._line, self._profiles, self._limits = line, line.profiles, line.limits
        self._lattice = Lattice(line.classes, line.profiles, max_glb)

    def add_dimensions(self, dimensions: list[Recurring]) -> None:
        """Give each value of a dimension a class, if that spares more classes than it adds."""
        joined: list[Class] = []
        done: list[Recurring] = []
        for scope, values in dimensions:
            column = values[0].column
            if any(d.values[0].column == column and d.scope.members & scope.members for d in done):
                continue
            if scope not in self._lattice.below:
                continue
            sets = {value: scope.members & self._profiles.extent(value) for value in values}
            places = [self._lattice.place(members, scope) for members in sets.values()]
            joins = [
                self._profiles.entries(each.members & members)
                for members in sets.values()
                for each in self._lattice.cut(members, scope)
            ]
            # The joins of two dimensions are the senseless classes that the paper warns of.
            is_second = any(scope.members & other.members for other in joined)
            if joins and (is_second or not self._partitions(scope, list(sets.values()))):
                continue
            spared = sum(
                value in self._lattice.stated(each)
                for value, place in zip(values, places, strict=True)
                for each in place.inside
            )
            if (
                all(place.likeness < _ALIKE for place in places)
                and joins.count(1) <= _MOST_LONE_JOINS * len(joins)
                and len(joins) <= _JOINS_A_RECURRENCE * spared
                and min(joins, default=self._limits.least_joined) >= self._limits.least_joined
                and len(self._line.classes) + len(values) + len(joins) <= self._limits.most
            ):
                idle = self._not_worth_joins(scope, list(sets.values())) if joins else []
                if self._lattice.add(scope, sets, idle):
                    done.append(Recurring(scope, values))
                    joined += [scope] * bool(joins)

    def _partitions(self, scope: Class, sets: list[int]) -> bool:
        """Whether the sets divide all of the scope, so that no join is just its parent again."""
        sizes, whole = (
            list(map(self._profiles.entries, sets)),
            self._profiles.entries(scope.members),
        )
        return sum(sizes) >= _NEARLY_ALL * whole and max(sizes) <= _ALIKE * whole

    def _not_worth_joins(self, scope: Class, sets: list[int]) -> list[Class]:
        """Find the lowest partitions that no longer pay, beside what the joins give anyway."""
        profiles, children = self._profiles, _children(self._line.classes)

        def parts(each: Class) -> list[int]:
            return [each.members & members for members in sets if each.members & members]

        def inherited(parts: list[int]) -> int:
            return sum((profiles.entries(p) - 1) * len(profiles.intent(p)) for p in parts)

        idle: list[Class] = []
        for each in reversed(self._lattice.below[scope][1:]):
            below, merit = children[each], self._line.merits.get(each)
            if (
                not merit
                or len(parts(each)) < 2
                or any(children[c] or c.parents[1:] for c in below)
            ):
                continue
            finer = [parts(child) for child in below]
            with_them = [part for some in finer for part in some]
            classes = len(below) + sum(len(some) for some in finer if len(some) > 1)
            shared = len(self._lattice.intents[each])
            saved = inherited(with_them) - inherited(parts(each))
            saved += shared * (len(with_them) - len(parts(each)))
            saved += shared * profiles.entries(each.direct)
            if not self._limits.pays(merit._replace(saved=saved, classes=classes)):
                idle += below
                children[each] = []
        return idle

    def add_bundles(self, tops: list[Class]) -> None:
        """Give a class to values that several classes state together, if it needs no join."""
        lattice, children = self._lattice, _children(self._line.classes)
        offers: dict[int, Class] = {}
        for scope in (*tops, *(c for top in tops for c in children[top] if not c.cross)):
            stated = Counter(test for each in lattice.below[scope] for test in lattice.stated(each))
            for test in sorted(test for test, count in stated.items() if count > 1):
                offers.setdefault(scope.members & self._profiles.extent(test), scope)
        queue = [
            (-bundle[0], number, members)
            for number, (members, scope) in enumerate(offers.items())
            if (bundle := self._bundle(members, scope))
        ]
        heapify(queue)
        while queue and len(self._line.classes) < self._limits.most:
            _, number, members = heappop(queue)
            if bundle := self._bundle(members, offers[members]):
                saved, test = bundle
                if queue and saved < -queue[0][0]:
                    heappush(queue, (-saved, number, members))
                elif not lattice.add(offers[members], {test: members}):
                    return

    def _bundle(self, members: int, scope: Class) -> tuple[int, Test] | None:
        """The pairs that a class of these members would save, less its links, and its test."""
        lattice = self._lattice
        if any(lattice.cut(members, scope)):
            return None
        if (place := lattice.place(members, scope)).likeness >= _ALIKE:
            return None
        if self._profiles.entries(members) < _LEAST_BUNDLED * self._profiles.entries(scope.members):
            return None
        own = self._profiles.intent(members).difference(
            *map(lattice.intents.__getitem__, place.around)
        )
        spared = [len(hit) for each in place.inside if (hit := own & lattice.stated(each))]
        saved = sum(spared) - len(spared) - len(own)
        tests = list(self._line.equivalents(own, scope.members, members))
        if saved < self._limits.bundle or not tests:
            return None
        return saved, max(tests, key=self._line.scorer.namability)
