"""Which attribute a class is partitioned by: the one that says most about the others.

An attribute's evidence is the code length that knowing it saves on each other attribute, under a
Dirichlet-multinomial code. All sums are of whole numbers, so that every machine gets the same.
"""

from collections.abc import Iterator
from math import lgamma
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexconv.induction.cohesive.profiles import ABSENT, FIRST_VALUE, RARE, Indices, Profiles, Test
from lexconv.induction.glossary import VAGUE
from lexconv.induction.words import is_self_evident, is_sign
from lexconv.model import Form, Group, Value, paths
from lexconv.model.values import is_string, spelling

Reals = NDArray[np.float64]

#: Counts are in tenths of an entry, and code lengths in these parts of a nat.
_TENTHS, _PARTS = 10, 1024
#: The Dirichlet prior, in tenths.
_ALPHA = 3
_SAMPLED_PROFILES = 2048
#: The cells of the contingency tables that one class may take, and more for each of its profiles.
_WORK, _WORK_A_PROFILE = 200_000, 2_000
_MOST_PREDICTED = 4096
#: Counting a cell by itself takes as long as about this many steps of a matrix product.
_COUNTING_COST = 128
_LINES_AT_ONCE = 32
#: A score is divided by this power of the attribute's effective number of values.
_MANY_VALUES = 0.35
#: Of the attributes that score this share of the best, the earliest column is taken.
_NEAR_TIE = 0.85
_PARENTS_SAY = 0.5
_UNUSED_VALUES = 0.15
_RECURRING = 1.25
_CATEGORY = 1.3
_IN_A_LIST = 0.7
_BALANCED = 0.15
_LONG_VALUE = 24

#: How well a condition would do in a name. A word is 1.
CODE, _ODD_CODE, _PRESENCE, _ABSENCE = 0.85, 0.6, 0.4, 0.3


class Dimension(NamedTuple):
    column: int
    #: In nats.
    evidence: float
    score: float


class Scorer:
    """Ranks the attributes of one lexicon within any set of its profiles."""

    def __init__(self, profiles: Profiles) -> None:
        self._profiles = profiles
        sizes = np.array([len(codes) for codes in profiles.codes], np.intp)
        self._values = sizes
        #: A key is a column's start plus a cell.
        self._starts = np.concatenate([[0], np.cumsum(sizes + FIRST_VALUE)])
        self._column_of = np.repeat(np.arange(len(sizes)), sizes + FIRST_VALUE)
        self._namability = np.array([*_namabilities(profiles)])
        # Identical entries are often one fact repeated, so n of them count as the root of n.
        self._weights = np.rint(_TENTHS * np.sqrt(profiles.weights)).astype(np.int64)
        heaviest = int(np.sort(self._weights)[-_SAMPLED_PROFILES:].sum())
        tenths = range(1, heaviest + _ALPHA * (_SAMPLED_PROFILES + 1))
        logs = np.array([0, *(lgamma(count / _TENTHS) for count in tenths)])
        self._log_gamma = np.rint(logs * _PARTS).astype(np.int64)
        self._terms = self._log_gamma[_ALPHA:] - self._log_gamma[_ALPHA]

    def namability(self, test: Test) -> float:
        return float(self._namability[self._starts[test.column] + test.cell])

    def dimensions(
        self, rows: Indices, among: Indices, eligible: NDArray[np.bool_], standing: Reals
    ) -> list[Dimension]:
        """Score the `eligible` columns by what they say of those `among`.

        `standing` is a factor on each column's score, from the classes above and beside.
        """
        rows = rows[:_SAMPLED_PROFILES]
        cells = self._profiles.cells[rows][:, among]
        varies = (cells != cells[0]).any(axis=0)
        columns = among[varies]
        if not eligible[columns].any():
            return []
        keys = cells[:, varies] + self._starts[columns]
        weights = self._weights[rows]
        counts = np.bincount(keys.ravel(), np.repeat(weights, len(columns)), self._starts[-1])
        shares = counts / weights.sum()

        def summed(terms: Reals) -> Reals:
            return np.asarray(np.bincount(self._column_of, terms)[columns], np.float64)

        entropy = summed(-shares * np.log(np.maximum(shares, 1e-300)))
        sizes = summed(np.sign(counts)).astype(np.intp)
        appeal = summed(shares * self._namability)
        # One value against none says no more than that the attribute is there.
        is_presence = (sizes == 2) & (counts[self._starts[columns] + ABSENT] > 0)
        appeal = np.where(is_presence, np.minimum(appeal, _PRESENCE), appeal)
        appeal *= standing[columns] * eligible[columns]
        # A dimension is at home where all its values occur.
        appeal *= np.minimum(1, sizes / np.maximum(1, self._values[columns])) ** _UNUSED_VALUES
        # An attribute that only sets a few odd entries apart does not partition a class.
        entries = self._profiles.weights[rows]
        bearers = np.bincount(keys.ravel(), np.repeat(entries, len(columns)), self._starts[-1])
        largest = np.maximum.reduceat(bearers, self._starts[:-1])[columns] / entries.sum()
        appeal = (appeal * np.minimum(1, (1 - largest) / _BALANCED)).round(9)

        distinct, copies = _distinct_partitions(keys, appeal, int(self._starts[-1]))
        kept = _within(np.round(entropy[distinct] * copies, 9), sizes[distinct], _MOST_PREDICTED)
        predicted, copies = distinct[kept], copies[kept]
        room = (_WORK + _WORK_A_PROFILE * len(rows)) // sizes[predicted].sum()
        promise = np.round(appeal[predicted] * entropy[predicted] ** 0.5, 9)
        tried = _within(promise, sizes[predicted], room)
        evidence, with_presence = self._savings(keys[:, predicted], weights, tried, copies)
        chosen = predicted[tried]
        # Without any evidence, the more even partition is the better one.
        worth = with_presence + entropy[chosen] / _PARTS
        scores = worth * appeal[chosen] * np.exp(-_MANY_VALUES * entropy[chosen])
        found = zip(columns[chosen].tolist(), evidence.tolist(), scores.tolist(), strict=True)
        return [Dimension(*each) for each in found if each[2] > 0]

    def _savings(
        self, keys: Indices, weights: Indices, tried: Indices, copies: Indices
    ) -> tuple[Reals, Reals]:
        """What each tried column saves on the others' values, and on their presence as well."""
        used = np.flatnonzero(np.bincount(keys.ravel()))
        place = np.zeros(used[-1] + 1, np.intp)
        place[used] = np.arange(len(used))
        starts = place[keys.min(axis=0)]
        sizes = np.diff(starts, append=len(used))
        values = np.flatnonzero(np.isin(np.repeat(np.arange(len(starts)), sizes), tried))
        is_absence = used[starts] == self._starts[self._column_of[used[starts]]] + ABSENT
        log_gamma, term = self._log_gamma, self._terms
        # The first line is the whole class, and each other a value of a tried column.
        totals = np.empty((len(values) + 1, 1), np.intp)
        terms = np.empty((len(totals), len(starts)), np.intp)
        absent = np.empty((len(totals), is_absence.sum()), np.intp)
        for lines, table in _contingencies(place[keys], weights, values):
            totals[lines, 0] = table[:, : sizes[0]].sum(axis=1)
            terms[lines] = np.add.reduceat(term[table], starts, axis=1)
            absent[lines] = table[:, starts[is_absence]]
        tried_starts = np.cumsum(sizes[tried]) - sizes[tried]

        def saved(terms: Indices, size: Indices | int) -> Indices:
            lengths = log_gamma[totals + size * _ALPHA] - log_gamma[size * _ALPHA] - terms
            parts = np.add.reduceat(lengths[1:].T.copy(), tried_starts, axis=1)
            saving: Indices = lengths[0] - parts.T
            return saving.clip(0)

        on_values = saved(terms, sizes)
        on_presence = saved(term[absent] + term[totals - absent], 2)
        others = copies - (tried[:, None] == np.arange(len(copies)))
        evidence = (on_values * others).sum(axis=1)
        with_presence = evidence + (on_presence * others[:, is_absence]).sum(axis=1)
        return evidence / _PARTS, with_presence / _PARTS


def best_first(dimensions: list[Dimension], recurring: set[int]) -> Iterator[Dimension]:
    """Rank them. One that partitions another class already is favoured, as a linguist would."""
    scores = {d: d.score * (_RECURRING if d.column in recurring else 1) for d in dimensions}
    while scores:
        least = _NEAR_TIE * max(scores.values())
        yield (first := min(d for d, score in scores.items() if score >= least))
        del scores[first]


def standing_below(dimensions: list[Dimension], columns: int) -> Reals:
    """A subclass has less evidence than its parent, so the parent's scores steady its choice."""
    relative = np.full(columns, 0.1)
    best = max((dimension.score for dimension in dimensions), default=1)
    for dimension in dimensions:
        relative[dimension.column] = dimension.score / best
    standing: Reals = (relative + 0.05) ** _PARENTS_SAY
    return standing


def _contingencies(
    cells: Indices, weights: Indices, values: Indices
) -> Iterator[tuple[Indices, Indices]]:
    """Weigh the rows with each value: in line 0 among all, and then among those with `values`.

    The cells number the values of all columns. Yields some lines' numbers and those lines: of rare
    values a few at a time, counted row by row, and of common ones by a product of matrices.
    """
    bearers = np.bincount(cells.ravel())
    (rows, columns), width = cells.shape, len(bearers)
    is_common = bearers[values] * columns * _COUNTING_COST > rows * width
    if len(rare := np.flatnonzero(~is_common)):
        by_value = (
            np.argsort(cells.ravel().astype(np.min_scalar_type(width)), kind="stable") // columns
        )
        ends = np.cumsum(bearers)
    for start in range(0, len(rare), _LINES_AT_ONCE):
        lines = rare[start : start + _LINES_AT_ONCE]
        found = np.concatenate([by_value[ends[v] - bearers[v] : ends[v]] for v in values[lines]])
        places = (
            cells[found] + width * np.arange(len(lines)).repeat(bearers[values[lines]])[:, None]
        )
        table = np.zeros((len(lines), width), np.intp)
        np.add.at(table.ravel(), places.ravel(), weights[found].repeat(columns))
        yield lines + 1, table

    one_hot = np.zeros((width, rows), np.float32)
    one_hot[cells, np.arange(rows)[:, None]] = 1
    groups = np.vstack([np.ones(rows, np.float32), one_hot[values[is_common]]])
    groups *= weights.astype(np.float32)
    yield np.flatnonzero([True, *is_common]), (groups @ one_hot.T).astype(np.intp)


def _distinct_partitions(keys: Indices, appeal: Reals, size: int) -> tuple[Indices, Indices]:
    """Of the columns that part the rows alike, the most appealing one, and how many they are."""
    first_row = np.full(size, len(keys), np.int32)
    np.minimum.at(first_row, keys.ravel(), np.arange(len(keys), dtype=np.int32).repeat(len(appeal)))
    alike: dict[bytes, list[int]] = {}
    for column, labels in enumerate(first_row[keys.T]):
        alike.setdefault(labels.tobytes(), []).append(column)
    found = np.array(sorted((max(g, key=appeal.__getitem__), len(g)) for g in alike.values()))
    return found[:, 0], found[:, 1]


def _within(merit: Reals, sizes: Indices, room: int) -> Indices:
    """The places of the best whose sizes fit in the room, in their own order. One at least."""
    ranked = np.argsort(-merit, kind="stable")
    return np.sort(ranked[: max(1, int((np.cumsum(sizes[ranked]) <= room).sum()))])


def _namabilities(profiles: Profiles) -> Iterator[float]:
    for path, codes in zip(profiles.paths, profiles.codes, strict=True):
        special = [0.0] * FIRST_VALUE
        special[ABSENT], special[RARE] = _ABSENCE, 0 if codes else _PRESENCE
        yield from special
        values = [profiles.coding.pairs[code][1] for code in codes]
        # An attribute's only value says no more than that it is there.
        factor = _CATEGORY if is_self_evident(path) else 1
        factor *= _IN_A_LIST if paths.FIRST in paths.split(path) else 1
        yield from (factor * _namability(v) for v in values) if len(values) != 1 else [_PRESENCE]


def _namability(value: Value) -> float:
    text = spelling(value)
    if not text or is_string(value):
        return _ODD_CODE if isinstance(value, Form | Group) else _PRESENCE
    if text.casefold() in VAGUE or len(text) > _LONG_VALUE:
        return _ODD_CODE
    if is_sign(value) or (len(text) > 1 and text[0].isalpha()):
        return 1
    return CODE if text[0].isalnum() and text != "0" else _ODD_CODE
