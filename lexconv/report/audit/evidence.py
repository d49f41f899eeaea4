"""Explains why a cell looks wrong, with counts that a reader can check.

The evidence is a group of entries like the suspect, as in "30 of 31 entries with CLASS = weak have
haben". A group's strength, from 0 to 1, is about the share of it that has the expected value.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexconv.model import Hierarchy, Value, paths
from lexconv.report.audit.clues import packed
from lexconv.report.audit.columns import ABSENT, FIRST_COMMON, RARE, Column, Integers
from lexconv.report.audit.prediction import Predictor
from lexconv.report.audit.scoring import Candidate
from lexconv.report.wording import visible

#: A group is described by at most this many conditions, so that the evidence stays readable.
_MOST_CONDITIONS = 4
#: A convincing group is strong enough to need no other reason; a certain one, no further condition.
_CONVINCING, _CERTAIN = 0.9, 0.98
#: A group picked by spelling replaces one picked by values only if it is stronger by this much.
_MUCH_STRONGER = 0.1
#: A group in which a smaller share has the expected value is no evidence.
_MAJORITY = 0.6
#: In a lexicon of fewer entries, the entries before and after the suspect may agree by chance.
_FEWEST_FOR_ORDER = 20
#: Without a majority, it is still evidence that the suspect's own value is rare: at most this many
#: entries of the group have it, and at most this share.
_MOST_ISOLATED, _ISOLATED_SHARE = 5, 0.1
#: A group picked by letters inside a word must be stronger than this. There are so many such
#: clues that one of them gives a weaker group by accident.
_BEYOND_CHANCE = 0.85
#: A further condition is added only if it shrinks the share of exceptions by the first factor, or
#: grows the strength by the second.
_FEWER_EXCEPTIONS, _MORE_AGREEING = 0.9, 1.2
#: A set of entries, with one bit for each.
_Bits = NDArray[np.uint64]


class _Group(NamedTuple):
    """Entries like the suspect, itself included, and how many have the expected outcome."""

    name: str
    size: int
    agreeing: int
    #: Which entries they are, where conditions pick them.
    members: _Bits | None = None

    @property
    def strength(self) -> float:
        return _strength(self.size, self.agreeing)


def expected_value(column: Column, outcome: int) -> Value | None:
    """Give the value that a predicted outcome stands for, or None for "absent" and "rare"."""
    return column.values[outcome - FIRST_COMMON] if outcome >= FIRST_COMMON else None


class Explainer:
    """Explains the doubtful cells of one hierarchy. Asking column by column is quickest."""

    def __init__(self, hierarchy: Hierarchy, predictor: Predictor) -> None:
        self._entries = hierarchy.entries
        self._predictor = predictor
        self._everyone = packed(np.ones(len(self._entries), bool))
        self._parents = {node.name: node.parents for node in hierarchy.classes}
        self._members: Callable[[], dict[str, list[int]]] = cache(hierarchy.members)
        self._source = -1

    def explain(self, candidate: Candidate) -> tuple[str, str] | None:
        """Give the class and the evidence, or None if the evidence is too weak to report.

        In a flat lexicon, conditions stand for the class.
        """
        column = self._predictor.columns[candidate.source]
        if candidate.source != self._source:
            self._source = candidate.source
            self._outcomes, self._cells = column.outcomes(), column.cells()
            self._twins = self._predictor.twins(candidate.source)
            self._class_counts: dict[str, Integers] = {}
            self._agreeing = cache(self._with_outcome)
            self._narrowed: dict[tuple[int, str], dict[int, tuple[int, int]]] = {}
        group = by_conditions = self._simplest(candidate)
        class_name, scope = group.name or "all entries", group.name and f" with {group.name}"
        if len(self._parents) > 1:
            best = max(self._classes(candidate), key=lambda candidate: candidate.strength)
            class_name = best.name
            if best.strength >= group.strength:
                group = best
                scope = f" of class {best.name}" if best.size < len(self._entries) else ""
        expected = expected_value(column, candidate.expected)
        label = paths.label(column.path)
        outcome = f"no {label}" if candidate.expected == ABSENT else f"another {label}"
        if expected is not None:
            outcome = visible(expected)
        elif candidate.expected == RARE:
            outcome = f"a value for {label}"
        verb = "has" if group.agreeing == 1 else "have"
        reasons = [f"{group.agreeing:,} of {group.size:,} entries{scope} {verb} {outcome}"]
        if candidate.misspelt:
            reasons.insert(0, f"looks like a misspelling of {outcome}")
            return class_name, "; ".join(reasons)
        is_split = by_conditions.agreeing < _MAJORITY * by_conditions.size
        is_weak = group.strength < _CONVINCING and candidate.expected != RARE
        others = self._other_reasons(candidate, outcome) if is_weak or is_split else []
        if is_split:
            reasons = self._isolation(candidate, by_conditions) + others
        elif is_weak:
            reasons += others or _rarity(column, candidate.row)
        return (class_name, "; ".join(reasons)) if reasons else None

    def _isolation(self, candidate: Candidate, group: _Group) -> list[str]:
        """Say that hardly any entry of the group, or of all, has what the suspect has."""
        column = self._predictor.columns[candidate.source]
        same = packed(self._cells == self._cells[candidate.row])
        value = column.value_at(candidate.row)
        own = f"no {paths.label(column.path)}" if value is None else visible(value)
        for scope, members in ((f" with {group.name}", group.members), ("", self._everyone)):
            if members is not None:
                alike, size = int(_count(same & members)), int(_count(members))
                if alike <= min(_MOST_ISOLATED, _ISOLATED_SHARE * size):
                    verb = "has" if alike == 1 else "have"
                    return [f"only {alike} of {size:,} entries{scope} {verb} {own}"]
        return []

    def _simplest(self, candidate: Candidate) -> _Group:
        """Values make a better reason than spelling, unless spelling makes a much stronger one."""
        clues = self._predictor.clues
        held = clues.held_by(np.array([candidate.row]))[1]
        held = held[clues.sources[held] != candidate.source]
        best = self._by_conditions(candidate, held[~clues.is_spelling[held]])
        for wider, least in ((held[~clues.is_obscure[held]], 0), (held, _BEYOND_CHANCE)):
            if best.strength < _CONVINCING:
                group = self._by_conditions(candidate, wider)
                if group.strength > max(best.strength + _MUCH_STRONGER, least):
                    best = group
        return best

    def _with_outcome(self, outcome: int) -> _Bits:
        return packed(self._outcomes != ABSENT if outcome == RARE else self._outcomes == outcome)

    def _by_conditions(self, candidate: Candidate, held: NDArray[np.int32]) -> _Group:
        """Adds the entry's own clues one at a time, while each makes the case stronger."""
        clues, own = self._predictor.clues, held.tolist()
        agree, among = self._agreeing(candidate.expected), self._everyone
        conditions: list[str] = []
        group = _Group("", len(self._entries), int(_count(agree)))
        while own and len(conditions) < _MOST_CONDITIONS:
            # The suspects of a column share most of their clues, so each is counted once.
            counted = self._narrowed.setdefault((candidate.expected, group.name), {})
            if new := [clue for clue in own if clue not in counted]:
                narrowed = clues.bits[new] & among
                sizes, agreeing = _count(narrowed).tolist(), _count(narrowed & agree).tolist()
                counted.update(zip(new, zip(sizes, agreeing, strict=True), strict=True))
            best = max(own, key=lambda clue: _strength(*counted[clue]))
            enough = min(
                1 - _FEWER_EXCEPTIONS * (1 - group.strength), _MORE_AGREEING * group.strength
            )
            if _strength(*counted[best]) <= enough:
                break
            among = among & clues.bits[best]
            conditions.append(clues.wordings[best])
            group = _Group(" and ".join(conditions), *counted[best], among)
            if group.strength > _CERTAIN:
                break
        return group

    def _classes(self, candidate: Candidate) -> list[_Group]:
        lineage = list(self._entries[candidate.row].parents)
        for name in lineage:
            lineage += [parent for parent in self._parents[name] if parent not in lineage]
        groups = []
        for name in lineage:
            members = self._members()[name]
            if name not in self._class_counts:
                width = self._outcomes.max() + 1
                self._class_counts[name] = np.bincount(self._outcomes[members], minlength=width)
            counts = self._class_counts[name]
            agreeing = (
                counts[RARE:].sum() if candidate.expected == RARE else counts[candidate.expected]
            )
            groups.append(_Group(name, len(members), int(agreeing)))
        return groups

    def _other_reasons(self, candidate: Candidate, outcome: str) -> list[str]:
        row, outcomes = candidate.row, self._outcomes
        twins = np.flatnonzero(self._twins == self._twins[row])
        twins = twins[twins != row]
        agreeing = twins[outcomes[twins] == candidate.expected]
        repeated = twins[outcomes[twins] == outcomes[row]]
        reasons = []
        if len(agreeing) >= _MAJORITY * (len(agreeing) + len(repeated) + 1) or (
            len(agreeing) and not len(repeated)
        ):
            name = self._entries[agreeing[0]].name
            reasons.append(f"{name} has {outcome} and is otherwise the same")
        elif len(repeated) and not len(agreeing) and outcomes[row] != RARE:
            name = self._entries[repeated[0]].name
            reasons.append(f"it repeats {name}, and the same with {outcome} is missing")
        namesakes = self._predictor.namesakes == self._predictor.namesakes[row]
        if not reasons and len(
            alike := np.flatnonzero(namesakes & (outcomes == candidate.expected))
        ):
            reasons.append(f"its namesake {self._entries[alike[0]].name} has {outcome}")
        if (
            len(outcomes) >= _FEWEST_FOR_ORDER
            and 0 < row < len(outcomes) - 1
            and outcomes[row - 1] == outcomes[row + 1] == candidate.expected
        ):
            reasons.append(f"the entries before and after it have {outcome}")
        return reasons


def _rarity(column: Column, row: int) -> list[str]:
    if (value := column.value_at(row)) is None:
        return []
    count = int(column.counts[column.values.index(value)])
    if count == 1:
        return [f"no other entry has {visible(value)}"]
    return [f"{count:,} in all have {visible(value)}"]


def _count(bits: _Bits) -> Integers:
    counts: Integers = np.bitwise_count(bits).sum(axis=-1, dtype=np.int32)
    return counts


def _strength(size: int, agreeing: int) -> float:
    """A cautious share of the other entries that agree, so that large groups count for more."""
    return agreeing / (size + 1)
