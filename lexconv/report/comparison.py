"""Measures how far two hierarchies group the same entries alike."""

from collections import Counter
from fractions import Fraction
from typing import Any, NamedTuple

from lexconv.errors import LexconvError, Problem
from lexconv.model import Hierarchy
from lexconv.model.inheritance import full_entries
from lexconv.model.notation import to_text

#: The Jaccard index of their members from which two classes match.
MATCHING = Fraction(4, 5)

_MOST_REPORTED = 10


class Grouping(NamedTuple):
    """A set of two or more entries, under the name of the highest class that has just these."""

    name: str
    members: int


class Match(NamedTuple):
    a: Grouping
    b: Grouping
    shared: int

    @property
    def jaccard(self) -> float:
        return self.shared / (self.a.members + self.b.members - self.shared)


class Comparison(NamedTuple):
    """`matches` holds each class's best match, the closest first. B is taken for the reference."""

    entries: int
    classes_a: int
    classes_b: int
    matches: list[Match]
    only_a: list[Grouping]
    only_b: list[Grouping]

    @property
    def precision(self) -> float:
        """The share of A's classes that match one of B's."""
        return 1 - len(self.only_a) / self.classes_a

    @property
    def recall(self) -> float:
        """The share of B's classes that match one of A's."""
        return 1 - len(self.only_b) / self.classes_b

    @property
    def f(self) -> float:
        # The two roots always match, so neither share is zero.
        return 2 * self.precision * self.recall / (self.precision + self.recall)

    def as_json(self) -> dict[str, Any]:
        return {
            **{name: round(getattr(self, name), 6) for name in ("precision", "recall", "f")},
            **{name: getattr(self, name) for name in ("entries", "classes_a", "classes_b")},
            "matches": [
                {
                    "a": match.a.name,
                    "b": match.b.name,
                    "jaccard": round(match.jaccard, 6),
                    "members_a": match.a.members,
                    "members_b": match.b.members,
                    "shared": match.shared,
                }
                for match in self.matches
            ],
            "only_a": [grouping._asdict() for grouping in self.only_a],
            "only_b": [grouping._asdict() for grouping in self.only_b],
        }


#: A name, and which of its bearers is meant.
_Key = tuple[str, int]
_Sets = dict[frozenset[int], Grouping]


def comparison(a: Hierarchy, b: Hierarchy, *, common: bool = False) -> Comparison:
    """Match each class of one hierarchy with the most similar class of the other.

    Entries are paired by name. With `common`, those that one side lacks are left out.
    """
    keys_a, keys_b = _keys(a, b)
    numbers = {key: number for number, key in enumerate(sorted(set(keys_a) & set(keys_b)))}
    if not common:
        _refuse_unpaired({"A": (a, keys_a), "B": (b, keys_b)}, numbers)
    if len(numbers) < 2:
        raise LexconvError("the two hierarchies need at least two entries in common")
    sets_a, sets_b = _member_sets(a, keys_a, numbers), _member_sets(b, keys_b, numbers)
    from_a, from_b = _best_matches(sets_a, sets_b), _best_matches(sets_b, sets_a)
    matches = {*from_a.values(), *(Match(m.b, m.a, m.shared) for m in from_b.values())}
    return Comparison(
        len(numbers),
        len(sets_a),
        len(sets_b),
        sorted(matches, key=lambda match: (-match.jaccard, -match.shared, match)),
        _unmatched(sets_a, from_a),
        _unmatched(sets_b, from_b),
    )


def _keys(a: Hierarchy, b: Hierarchy) -> tuple[list[_Key], list[_Key]]:
    """Homographs are paired by their values where both sides have the same, or else in order."""
    bearers = _homographs(a), _homographs(b)
    keys = [(entry.name, 0) for entry in a.entries], [(entry.name, 0) for entry in b.entries]
    for name in bearers[0] | bearers[1]:
        sides = [side.get(name, []) for side in bearers]
        alike = sorted(text for text, _ in sides[0]) == sorted(text for text, _ in sides[1])
        for side, side_keys in zip(sides, keys, strict=True):
            for number, (_, position) in enumerate(sorted(side) if alike else side):
                side_keys[position] = (name, number)
    return keys


def _homographs(hierarchy: Hierarchy) -> dict[str, list[tuple[list[tuple[str, str]], int]]]:
    counts = Counter(entry.name for entry in hierarchy.entries)
    positions = [i for i, entry in enumerate(hierarchy.entries) if counts[entry.name] > 1]
    part = Hierarchy(hierarchy.classes, [hierarchy.entries[i] for i in positions])
    found: dict[str, list[tuple[list[tuple[str, str]], int]]] = {}
    for position, pairs in zip(positions, full_entries(part) if positions else (), strict=True):
        text = sorted((path, to_text(value)) for path, value in pairs.items())
        found.setdefault(hierarchy.entries[position].name, []).append((text, position))
    return found


def _refuse_unpaired(
    sides: dict[str, tuple[Hierarchy, list[_Key]]], paired: dict[_Key, int]
) -> None:
    problems = [
        Problem(f"{entry.name} is only in {side}", entry.file, entry.line)
        for side, (hierarchy, keys) in sides.items()
        for entry, key in zip(hierarchy.entries, keys, strict=True)
        if key not in paired
    ]
    if problems:
        advice = f"; --common compares the {len(paired):,} that both have" if paired else ""
        summary = f"the entries differ ({len(problems):,} on one side only){advice}"
        raise LexconvError(*problems[:_MOST_REPORTED], summary)


def _member_sets(hierarchy: Hierarchy, keys: list[_Key], numbers: dict[_Key, int]) -> _Sets:
    number_at = [numbers.get(key, -1) for key in keys]
    sets: _Sets = {}
    for name, positions in hierarchy.members().items():
        members = frozenset(map(number_at.__getitem__, positions)) - {-1}
        if len(members) > 1:
            sets.setdefault(members, Grouping(name, len(members)))
    return sets


def _best_matches(ours: _Sets, theirs: _Sets) -> dict[Grouping, Match]:
    holding: dict[int, list[frozenset[int]]] = {}
    for members in theirs:
        for member in members:
            holding.setdefault(member, []).append(members)
    least, of = MATCHING.as_integer_ratio()
    best = {}
    for members, grouping in ours.items():
        size = len(members)
        # A match lacks at most a fifth of these members, so it holds one of any larger part.
        probes = sorted(members)[: size - size * least // of + 1]
        matches = [
            Match(grouping, theirs[other], shared)
            for other in set().union(*map(holding.__getitem__, probes))
            if of * min(size, len(other)) >= least * max(size, len(other))
            and of * (shared := len(members & other)) >= least * (size + len(other) - shared)
        ]
        if matches:
            best[grouping] = min(matches, key=lambda match: (-match.jaccard, match.b))
    return best


def _unmatched(sets: _Sets, matched: dict[Grouping, Match]) -> list[Grouping]:
    return sorted((g for g in sets.values() if g not in matched), key=lambda g: -g.members)
