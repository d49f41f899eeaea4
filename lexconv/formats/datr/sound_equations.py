"""Turns a sound rule into the equations of DATR nodes, which take a word as their path.

A node gives the word's first sound and asks itself for the rest. If the rule has a left context,
the path starts with a memory of what was written. If a right context has no fixed length, an
earlier pass puts a mark such as `before_Back` where it is met.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from lexconv.formats.datr.sound_contexts import (
    OTHER,
    Context,
    LeftContexts,
    Place,
    Progress,
    SoundSet,
    after,
    begun,
    context_of,
    matched,
)
from lexconv.model.sound_rules import BOUNDARY, EDGE, Rewrite, SoundRule

#: An atom, or the number of the place on the left side whose atom is meant.
Item = str | int
Left = tuple[SoundSet, ...]


class Clause(NamedTuple):
    """An equation with sets on its left. It `gives` atoms, and `asks` for a path if it goes on."""

    left: Left
    gives: tuple[Item, ...] = ()
    asks: tuple[Item, ...] | None = ()


class Pass(NamedTuple):
    """The equations of one node, apart from those that copy the sounds which it leaves alone."""

    clauses: list[Clause]
    #: The atoms that its sets are drawn from.
    atoms: SoundSet
    has_memory: bool = False
    #: Whether EDGE must be put after the word.
    sees_end: bool = False


class _Change(NamedTuple):
    """A rewrite. An insertion is made before one of the sounds `kept`, and has no target."""

    target: tuple[str, ...]
    result: tuple[str, ...]
    left: Context
    right: Context
    kept: SoundSet = frozenset()


def only(*atoms: str) -> Left:
    return tuple(frozenset([atom]) for atom in atoms)


class RuleEquations:
    """Works out the passes of one rule. `name_set` gives the word by which a mark names a set."""

    def __init__(
        self,
        rule: SoundRule,
        has_segments: bool,
        has_boundaries: bool,
        name_set: Callable[[SoundSet], str],
    ) -> None:
        self._has_boundaries, self._name_set = has_boundaries, name_set
        whole = [_change(rewrite, has_segments) for rewrite in rule.rewrites]
        named = [sound for each in whole for sound in (*each.target, *each.result)]
        named += [s for each in whole for place in (*each.left, *each.right) for s in place.sounds]
        self._sounds = frozenset([*named, OTHER, *[BOUNDARY] * has_boundaries]) - {EDGE}
        self._changes = [part for each in whole for part in self._by_next_sound(each)]
        lefts = [each.left for each in self._changes if each.left]
        self._memory = LeftContexts(lefts, self._sounds) if lefts else None

        rights = list(dict.fromkeys(each.right for each in self._changes if each.right))
        is_fixed = all(map(_has_fixed_length, rights)) and not has_boundaries
        self._sought = [] if is_fixed else rights
        self._marks: dict[frozenset[Context], str] = {}
        #: The sounds after which a mark may stand.
        self.marked = frozenset().union(*(_last(each) for each in self._changes if each.right))
        #: The node that gives the mark for the rest of a word, if marks are needed.
        self.lookahead = self._lookahead() if self._sought else None

    def rewriting(self) -> Pass:
        """Give the pass that makes the rewrites."""
        clauses = [clause for each in self._changes for clause in self._clauses(each)]
        marks = frozenset(self._marks.values())
        everywhere = self._fitting(())
        if marks:
            clauses += self._written(everywhere, (marks,), ())
        atoms = self._sounds | marks | everywhere | {EDGE}
        if self._memory:
            copies = self._written(everywhere, (self._sounds,), (), copies=True)
            clauses += [clause for clause in copies if clause.asks != (1,)]
        sees_end = any(EDGE in s for clause in clauses for s in clause.left[bool(self._memory) :])
        return Pass(_merged(_disjoint(clauses)), atoms, bool(self._memory), sees_end)

    def _by_next_sound(self, change: _Change) -> Iterator[_Change]:
        """Divide an insertion by the sound that follows, which is copied with it."""
        if change.target:
            yield change
            return
        start = begun([change.right])
        for _, rest in sorted(start, key=lambda item: len(item[1])):
            sounds = (rest[0].sounds if rest else self._sounds) - {EDGE, BOUNDARY}
            if sounds:
                right = rest if rest and rest[0].repeats else rest[1:]
                yield change._replace(right=right, kept=sounds)
        if matched(start | after(start, EDGE)):
            yield change._replace(right=(), kept=frozenset([EDGE]))

    def _clauses(self, change: _Change) -> Iterator[Clause]:
        memories = self._fitting(change.left)
        following = tuple(place.sounds for place in change.right)
        handed_on = len(following)
        if self._sought and following:
            marks = (mark for met, mark in self._marks.items() if change.right in met)
            following, handed_on = (frozenset(marks),), 0
        if change.kept == {EDGE}:
            yield Clause((*[memories] * bool(self._memory), change.kept), change.result, None)
        elif change.kept:
            left = change.kept, *following
            yield from self._written(memories, left, change.result, handed_on, copies=True)
        for target in self._spellings(change.target) if change.target else ():
            result = (*change.result, *[BOUNDARY] * target.count(frozenset([BOUNDARY])))
            yield from self._written(memories, (*target, *following), result, handed_on)

    def _spellings(self, target: Sequence[str]) -> Iterator[Left]:
        """Yield the target with each choice of the marks and boundaries that may stand in it."""
        firsts = {s for _, rest in begun(self._sought) for s in rest[0].sounds}
        choices: list[list[Left]] = [[only(target[0])]]
        for before, sound in pairwise(target):
            if self._marks and before in self.marked and sound in firsts:
                choices.append([(), (frozenset(self._marks.values()),)])
            choices.append([only(sound), *[only(BOUNDARY, sound)] * self._has_boundaries])
        return (sum(choice, ()) for choice in product(*choices))

    def _fitting(self, context: Context) -> SoundSet:
        return self._memory.fitting(context) if self._memory else frozenset()

    def _written(
        self,
        memories: SoundSet,
        left: Left,
        result: tuple[str, ...],
        handed_on: int = 0,
        copies: bool = False,
    ) -> Iterator[Clause]:
        """Give the result, and perhaps the first sound. The last places are read again."""
        first = int(bool(self._memory))
        gives: tuple[Item, ...] = (*result, first) if copies else result
        rest = range(first + len(left) - handed_on, first + len(left))
        if not (memory := self._memory):
            yield Clause(left, gives, tuple(rest))
            return
        meanings = {memory.progress[atom] for atom in memories}
        # By the memory's meaning and the first sound, what can be the next memory.
        options: dict[tuple[Progress, str], list[Item]] = {}
        for before, sound in product(meanings, left[0]):
            written = (*result, *[sound] * copies)
            now = memory.after(before, written)
            fits: list[Item] = (
                [gives[-1]] if written and memory.progress[written[-1]] == now else []
            )
            fits += [0] * (now == before)
            options[before, sound] = fits or [memory.atom(now)]
        # A choice that always serves needs only one equation.
        choices = options.values()
        usual = [i for i in (*gives[-1:], 0) if not copies and all(i in fits for fits in choices)]
        groups: dict[tuple[Item, SoundSet], set[str]] = {}
        for atom in sorted(memories):
            by_item: dict[Item, set[str]] = {}
            for sound in sorted(left[0]):
                item = (usual or options[memory.progress[atom], sound])[0]
                by_item.setdefault(item, set()).add(sound)
            for item, sounds in by_item.items():
                groups.setdefault((item, frozenset(sounds)), set()).add(atom)
        for (item, next_sounds), atoms in groups.items():
            # No memory is a mark, so a variable need not exclude them.
            atoms.update(self._marks.values() if OTHER in atoms else ())
            yield Clause((frozenset(atoms), next_sounds, *left[1:]), gives, (item, *rest))

    def _lookahead(self) -> Pass:
        """Read on while some right context may yet be met, and then give the mark."""
        start: tuple[Progress, frozenset[Context]] = begun(self._sought), frozenset()
        states, clauses = [start], []
        for number, (progress, met) in enumerate(states):
            state = only(f"seen_{number}") if number else ()
            clauses.append(Clause(state, self._mark(met), None))
            for sound in [*sorted(self._sounds), EDGE]:
                moved = after(progress, sound)
                now = met | matched(moved)
                moved = frozenset(item for item in moved if item[0] not in now and sound != EDGE)
                if moved and (moved, now) not in states:
                    states.append((moved, now))
                if moved:
                    to = states.index((moved, now))
                    clauses.append(Clause((*state, *only(sound)), (), (f"seen_{to}",) * bool(to)))
                elif now != met:
                    clauses.append(Clause((*state, *only(sound)), self._mark(now), None))
        atoms = self._sounds | {EDGE, *(f"seen_{number}" for number in range(1, len(states)))}
        sees_end = any(EDGE in place.sounds for right in self._sought for place in right)
        return Pass(_merged(clauses, self._sounds | {EDGE}), atoms, sees_end=sees_end)

    def _mark(self, met: frozenset[Context]) -> tuple[str, ...]:
        if met and met not in self._marks:
            mark = f"before_{self._name_set(min(met, key=self._sought.index)[-1].sounds)}"
            self._marks[met] = mark + f"_{len(self._marks) + 1}" * (mark in self._marks.values())
        return (self._marks[met],) if met else ()


def _change(rewrite: Rewrite, has_segments: bool) -> _Change:
    left = context_of(rewrite.left, has_segments, is_left=True)
    return _Change(*rewrite[:2], left, context_of(rewrite.right, has_segments, is_left=False))


def _last(change: _Change) -> SoundSet:
    return change.kept or frozenset(change.target[-1:])


def _has_fixed_length(right: Sequence[Place]) -> bool:
    """An edge may be the end of the form, after which further edges take no room."""
    return not any(place.repeats or EDGE in place.sounds for place in right[:-1])


def _disjoint(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """Narrow each clause so that earlier ones win. DATR itself only lets the longer win."""
    for number, clause in enumerate(clauses):
        lefts = [clause.left] if all(clause.left) else []
        for earlier in clauses[:number]:
            if len(earlier.left) <= len(clause.left):
                lefts = [part for left in lefts for part in _without(left, earlier.left)]
        yield from (clause._replace(left=left) for left in lefts)


def _without(left: Left, other: Left) -> Iterator[Left]:
    common = tuple(map(frozenset.intersection, left, other))
    if not all(common):
        yield left
        return
    for at, sounds in enumerate(other):
        if rest := left[at] - sounds:
            yield (*common[:at], rest, *left[at + 1 :])


def _merged(clauses: Iterable[Clause], mergeable: SoundSet | None = None) -> list[Clause]:
    """Make one of the clauses that do the same, and differ at only one place on the left."""
    merged = list(clauses)
    for at in reversed(range(max((len(clause.left) for clause in merged), default=0))):
        alike: dict[object, Clause] = {}
        for clause in merged:
            left = clause.left
            is_free = at < len(left) and (mergeable is None or left[at] <= mergeable)
            key = (left[:at], left[at + 1 :], *clause[1:]) if is_free else clause
            if key in alike:
                left = (*left[:at], left[at] | alike[key].left[at], *left[at + 1 :])
            alike[key] = clause._replace(left=left)
        merged = list(alike.values())
    return merged
