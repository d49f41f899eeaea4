"""Classes as sets of profiles, each with the tests that pick it out of its parents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lexconv.induction.cohesive.profiles import Profiles, Test
from lexconv.model import Node
from lexconv.model.glb import count_missing


@dataclass(slots=True, eq=False)
class Class:
    """The main line is the first parent. `members` and `direct` have a bit for each profile."""

    members: int
    parents: list["Class"] = field(default_factory=list)
    #: Its members are those of its `origin` that pass this test. A closer parent may come between.
    test: Test | None = None
    origin: "Class | None" = None
    #: The members that stand in no subclass.
    direct: int = 0
    #: The attribute by which it is partitioned.
    dimension: int | None = None
    #: Whether the user asked for it, by a declared type or with --prefer.
    given: bool = False
    #: Whether it stands beside the main line.
    cross: bool = False
    #: The class as a person left it, if it comes from --start.
    reviewed: Node | None = None

    @property
    def is_join(self) -> bool:
        """Whether a reviewed class is defined by its parents alone."""
        about = self.reviewed and self.reviewed.about
        return bool(self.parents and about and about.definition == ())

    def subclass(self, members: int, test: Test | None) -> "Class":
        """Move some of the direct members to a new class below this one."""
        direct = members & self.direct
        self.direct ^= direct
        return Class(members, [self], test, self, direct)

    def lineage(self) -> Iterator["Class"]:
        """Yield this class and each one above it once, the main line first."""
        seen, pending = set(), [self]
        while pending:
            if (each := pending.pop()) not in seen:
                seen.add(each)
                yield each
                pending += reversed(each.parents)

    def needs_test(self) -> bool:
        """Whether its parents alone leave others than its members."""
        common = -1
        for parent in self.parents:
            common &= parent.members
        return self.given or common != self.members


def in_reading_order(classes: list[Class]) -> list[Class]:
    """Each class follows its last parent: larger ones first, but cross classes before them."""
    children: dict[Class, list[Class]] = {each: [] for each in classes}
    for each in classes:
        for parent in each.parents:
            children[parent].append(each)
    waiting = {each: len(each.parents) for each in classes}
    ordered, pending = [], [classes[0]]
    while pending:
        ordered.append(each := pending.pop())
        for child in sorted(children[each], key=lambda child: not child.cross)[::-1]:
            waiting[child] -= 1
            if not waiting[child]:
                pending.append(child)
    return ordered


class Place(NamedTuple):
    """How a set of profiles lies among the classes."""

    around: list[Class]
    inside: list[Class]
    #: Its greatest Jaccard index with any class.
    likeness: float


class Lattice:
    """Adds classes that cut across the others, and keeps each class under the lowest above it."""

    def __init__(self, classes: list[Class], profiles: Profiles, max_glb: int) -> None:
        self._classes, self._profiles, self._max_glb = classes, profiles, max_glb
        self.intents = {each: profiles.intent(each.members) for each in classes}
        self._stated: dict[Class, frozenset[Test]] = {}
        self._index()

    def _index(self) -> None:
        #: Each class, and all those below it.
        self.below: dict[Class, list[Class]] = {each: [] for each in self._classes}
        for each in self._classes:
            for above in each.lineage():
                self.below[above].append(each)
        self._stated.clear()

    def stated(self, each: Class) -> frozenset[Test]:
        """Give the values that all its members have, and that it does not inherit."""
        if each not in self._stated:
            inherited = (self.intents[parent] for parent in each.parents)
            self._stated[each] = self.intents[each].difference(*inherited)
        return self._stated[each]

    def place(self, members: int, scope: Class) -> Place:
        around, inside, likeness = [], [], 0.0
        for each in self.below[scope]:
            if common := each.members & members:
                likeness = max(likeness, common.bit_count() / (each.members | members).bit_count())
                if common == each.members:
                    inside.append(each)
                elif common == members:
                    around.append(each)
        return Place(around, inside, likeness)

    def cut(self, members: int, scope: Class) -> Iterator[Class]:
        """Yield the classes that a set cuts through, and that would need a join with it."""
        for each in self.below[scope]:
            if each.direct & members and each.members & members not in (each.members, members):
                yield each

    def add(self, scope: Class, sets: dict[Test, int], idle: Sequence[Class] = ()) -> bool:
        """Add a cross class for each set, with its joins, in place of the `idle` lowest classes.

        Nothing changes if the result would take too many GLB types.
        """
        before = [(each, each.parents, each.direct) for each in self._classes]
        for each in idle:
            each.parents[0].direct |= each.members
            self._classes.remove(each)
        if idle:
            self._index()
        for test, members in sets.items():
            known = {each.members: each for each in self.below[scope]}
            homes = [each for each in self.below[scope] if each.direct & members]
            known[members] = self._insert(Class(members, [], test, scope, cross=True), scope)
            for home in sorted(homes, key=lambda each: -each.members.bit_count()):
                if (common := home.members & members) != home.members:
                    if common not in known:
                        known[common] = self._insert(Class(common, [], test, home), scope)
                    known[common].direct |= home.direct & members
                    home.direct &= ~members
        ordered = in_reading_order(self._classes)
        number = {each: place for place, each in enumerate(ordered)}
        links = [[number[parent] for parent in each.parents] for each in ordered]
        if count_missing(links, self._max_glb) <= self._max_glb:
            return True
        self._classes[:] = [each for each, _, _ in before]
        for each, parents, direct in before:
            each.parents, each.direct = parents, direct
        self._index()
        return False

    def _insert(self, new: Class, scope: Class) -> Class:
        """Link a class to the lowest classes that hold it, and to the highest that it holds."""
        top = next(each for each in scope.lineage() if each.given or not each.parents)
        family = self.below[top]
        around = [each for each in family if each.members & new.members == new.members]
        inside = [each for each in family if each.members & new.members == each.members]
        higher = {above for each in around for above in each.parents}
        new.parents = _main_line_first(new, [each for each in around if each not in higher])
        self.intents[new] = self._profiles.intent(new.members)
        self.below[new] = [new, *inside]
        lineage, held = set(new.lineage()), set(inside)
        for above in lineage - {new}:
            self.below[above].append(new)
        for each in inside:
            kept = [parent for parent in each.parents if parent not in lineage]
            each.parents = _main_line_first(each, kept + [new] * held.isdisjoint(each.parents))
            self._stated.pop(each, None)
        self._classes.append(new)
        return new


def _main_line_first(each: Class, parents: list[Class]) -> list[Class]:
    return sorted(
        parents, key=lambda parent: (each.origin not in set(parent.lineage()), parent.cross)
    )
