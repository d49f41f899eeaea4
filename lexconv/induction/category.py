"""Finds the attributes that say what kind of thing an entry is, such as its part of speech.

They are the ones from which the rest of an entry is best guessed.
"""

from collections import Counter
from collections.abc import Collection
from math import log2

from lexconv.induction.table import Table

_MOST_VALUES = 16
_MOST_CANDIDATES = 40
_LEAST_COVERAGE = 0.95
#: The pairs that are looked at, over all the candidates.
_MOST_WORK = 400_000
#: A level must be worth this many right guesses an entry.
_LEAST_GAIN = 0.25
#: A score of this share of the best is as good: an edit or two can make up the difference.
_NEAR_TIE = 0.85


class Categories:
    """Ranks attributes by how well their values predict the other pairs of an entry.

    An attribute's gain is the number of further right guesses for each entry once its value is
    known.
    """

    def __init__(self, table: Table, counts: dict[int, int], among: Collection[int]) -> None:
        self._table = table
        self._values: dict[int, int] = {}
        enough = _LEAST_COVERAGE * sum(table.weights)
        for attribute in among:
            codes = range(table.starts[attribute] + 1, table.starts[attribute + 1])
            if 2 <= len(codes) <= _MOST_VALUES and sum(counts[code] for code in codes) >= enough:
                self._values[attribute] = len(codes)
            if len(self._values) == _MOST_CANDIDATES:
                break

        wanted = _MOST_WORK // (1 + len(self._values) * max(map(len, table.rows)))
        self._sample = table.sample(max(wanted, 32))
        self._entries = table.weight(self._sample)

    def main(self) -> int | None:
        """Pick the main category, by gain ratio among the attributes with a high gain.

        The ratio alone would favour an attribute that sets a few odd entries apart.
        """
        gains = {attribute: self._gain([self._sample], attribute) for attribute in self._values}
        strong = [attribute for attribute, gain in gains.items() if 2 * gain >= max(gains.values())]
        return _first_of_best({a: self._gain_ratio(a) for a in strong}) if strong else None

    def levels(self, most: int) -> list[int]:
        """Pick up to `most` attributes for the top levels of a hierarchy, the main one first.

        Each in turn is the one that gains most for its number of values.
        """
        chosen: list[int] = []
        groups = [self._sample]
        while len(chosen) < most:
            gains = {a: self._gain(groups, a) for a in self._values if a not in chosen}
            useful = [attribute for attribute, gain in gains.items() if gain >= _LEAST_GAIN]
            if not useful:
                break
            chosen.append(_first_of_best({a: gains[a] / self._values[a] for a in useful}))
            groups = self._split(groups, chosen[-1])
        ratios = {attribute: self._gain_ratio(attribute) for attribute in chosen}
        ranked = []
        while ratios:
            ranked.append(_first_of_best(ratios))
            del ratios[ranked[-1]]
        return ranked

    def _gain_ratio(self, attribute: int) -> float:
        """Divide an attribute's gain by the entropy of its values."""
        groups = self._split([self._sample], attribute)
        shares = [self._table.weight(group) / self._entries for group in groups]
        entropy = -sum(share * log2(share) for share in shares)
        return self._gain([self._sample], attribute) / (entropy or 1)

    def _gain(self, groups: list[list[int]], attribute: int) -> float:
        after = sum(self._guessed(group, attribute) for group in self._split(groups, attribute))
        return (after - sum(self._guessed(group, attribute) for group in groups)) / self._entries

    def _split(self, groups: list[list[int]], attribute: int) -> list[list[int]]:
        finer = []
        for group in groups:
            agreeing, alone = self._table.split(group, attribute)
            finer += agreeing + [[row] for row in alone]
        return finer

    def _guessed(self, group: list[int], known: int) -> float:
        """Sum, over the members, the other attributes and values shared with a random member."""
        right = 0
        bearers: Counter[int] = Counter()
        for pair, count in self._table.count(group).items():
            if (attribute := self._table.attribute[pair]) != known:
                bearers[attribute] += count
                right += count * count
        return (right + sum(count * count for count in bearers.values())) / self._table.weight(
            group
        )


def _first_of_best(scores: dict[int, float]) -> int:
    """Pick the earliest column among those with nearly the highest score."""
    best = max(scores.values())
    return min(a for a, score in scores.items() if score >= min(best, _NEAR_TIE * best))
