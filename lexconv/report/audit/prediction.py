"""Predicts each cell from everything but the cell itself.

Several kinds of evidence are combined, with weights that are fitted for each column.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexconv.report.audit.clues import Clues
from lexconv.report.audit.columns import Column, Floats, Integers, random_numbers, varied_columns
from lexconv.report.audit.forest import Forest

#: Before any cell is looked at: how many are taken to be wrong, within two bounds on their share.
_MISTAKES, _LEAST_NOISE, _MOST_NOISE = 5, 0.001, 0.02
#: A group in which no value is more frequent than this may be the cells of one paradigm.
_MOST_IN_PARADIGM = 2

#: The trees' own share of the last word, since a fitted model is too sure of itself far out.
_CAUTION = 0.2
#: The entries that trees and weights are learnt from: fewer, the wider the lexicon.
_FEWEST_SAMPLED, _MOST_SAMPLED, _SAMPLED_CELLS = 1200, 2500, 400_000
_MOST_JUDGED = 2500
_MOST_TREES = 5
_FEWEST_TREES = 2
#: Larger lexica get fewer trees. A column costs as much as its cells and this many more.
_TREE_BUDGET, _COLUMN_COST = 3_000_000, 5000
_HOMOGRAPH_NUMBER = re.compile(r"_\d{1,3}\Z")
_ANY_NUMBER = re.compile(r"[_\W]?\d{1,3}\Z")

_STEPS = 8
_PULL_TO_START = 4.0
_LONGEST_STEP = 1.0


class Prediction(NamedTuple):
    """The chance of each outcome, for the entries whose cell is worth a second look."""

    rows: Integers
    outcomes: Integers
    chances: Floats


class Predictor:
    """Predicts the cells of a lexicon, one column at a time."""

    def __init__(self, names: Sequence[str], columns: Sequence[Column]) -> None:
        self.columns = columns
        cell_count = sum(len(column.rows) for column in columns)
        self.noise = min(max(_MISTAKES / cell_count, _LEAST_NOISE), _MOST_NOISE)
        self.clues = Clues([_HOMOGRAPH_NUMBER.sub("", name) for name in names], columns)
        self._shuffled = np.argsort(random_numbers(len(names), 0), kind="stable")
        affordable = _TREE_BUDGET // ((len(names) + _COLUMN_COST) * len(columns))
        self._trees = min(_MOST_TREES, max(_FEWEST_TREES, affordable))
        stems: dict[str, int] = {}
        bare = (_ANY_NUMBER.sub("", name) for name in names)
        self.namesakes = np.array([stems.setdefault(stem, len(stems)) for stem in bare])
        self._forms = varied_columns(columns)
        self._whole, self._formless = np.zeros((2, len(names)), np.uint64)
        for source in range(len(columns)):
            digest = self._digest(source)
            self._whole += digest
            if source not in self._forms:
                self._formless += digest
        _, self._distinct, self._likeness = np.unique(
            self._whole, return_index=True, return_inverse=True
        )

    def _digest(self, source: int) -> np.typing.NDArray[np.uint64]:
        """A number for each cell. A sum of these stands for the row."""
        column = self.columns[source]
        digest = np.zeros(column.entry_count, np.uint64)
        digest[column.rows] = random_numbers(len(column.values), source + 1)[column.codes]
        return digest

    def twins(self, source: int, sums: np.typing.NDArray[np.uint64] | None = None) -> Integers:
        """Equal numbers for the entries that agree on all other paths, or on those of `sums`."""
        others = (self._whole if sums is None else sums) - self._digest(source)
        return np.unique(others[self._distinct], return_inverse=True)[1][self._likeness]

    def predict(self, source: int) -> Prediction:
        outcomes = self.columns[source].outcomes()
        sample, importance = self._stratified(outcomes)
        forest = Forest(self.clues, source, outcomes, sample)
        groves = [
            [forest.grow(seed, with_spelling) for seed in range(self._trees)]
            for with_spelling in (False, True)
        ]
        own = sum(t.chances[t.leaves, outcomes, outcomes] for grove in groves for t in grove)
        judged = np.zeros(len(outcomes), bool)
        judged[sample] = True
        if len(sample) < len(outcomes):
            judged[np.argsort(np.round(own, 9), kind="stable")[:_MOST_JUDGED]] = True
        rows = np.flatnonzero(judged)
        groupings = list(self._groupings(source, outcomes))
        leaves = [tree.leaves for grove in groves for tree in grove]
        unlike, likeness = _alike(rows, [outcomes, *leaves], groupings)

        evidence = []
        for grove in groves:
            votes = np.array([t.chances[t.leaves[unlike], outcomes[unlike]] for t in grove])
            evidence += [np.log(votes.mean(axis=0)), np.log(votes).mean(axis=0)]
        start = [1 / len(evidence)] * len(evidence)
        forecast = votes.mean(axis=0)
        for groups in groupings:
            counts = _votes_of_others(groups, outcomes, unlike)
            lift = np.log1p(counts / (forecast + 0.02))
            is_taken = (counts > 0) & (counts.max(axis=1, keepdims=True) <= _MOST_IN_PARADIGM)
            # Evidence that is nought everywhere would get no weight.
            evidence += filter(np.any, (lift, -is_taken.astype(np.float64)))
        stacked = np.array(evidence)
        start += [0.0] * (len(evidence) - len(start))
        shares = np.bincount(likeness[np.searchsorted(rows, sample)], importance).astype(float)
        learnt = np.flatnonzero(shares)
        cases = (stacked.take(learnt, axis=1), outcomes[unlike[learnt]], shares[learnt])
        weights = _fitted_weights(*cases, np.array(start), self.noise)
        chances = (1 - _CAUTION) * _combined(stacked, weights) + _CAUTION * forecast
        return Prediction(rows, outcomes[rows], chances[likeness])

    def _stratified(self, outcomes: Integers) -> tuple[Integers, Floats]:
        """A sample that keeps the rarer outcomes whole, and the weights that undo this bias."""
        size = min(max(_SAMPLED_CELLS // len(self.columns), _FEWEST_SAMPLED), _MOST_SAMPLED)
        totals = np.bincount(outcomes)
        quotas = np.arange(1, size + 1)
        quota = quotas[np.minimum(totals, quotas[:, None]).sum(axis=1) <= size][-1]
        shuffled = outcomes[self._shuffled]
        taken = [self._shuffled[shuffled == outcome][:quota] for outcome in range(len(totals))]
        sample = np.sort(np.concatenate(taken))
        importance = np.maximum(totals / quota, 1)[outcomes[sample]]
        return sample, importance

    def _groupings(self, source: int, outcomes: Integers) -> Iterator[Integers]:
        """Ways to group the entries. A group's values may attract, or in a paradigm exclude."""
        yield self.twins(source)
        if self._forms and source not in self._forms:
            yield self.twins(source, self._formless)
            yield self.columns[self._forms[0]].cells() + 1
        yield self.namesakes
        before, after = np.roll(outcomes, 1), np.roll(outcomes, -1)
        yield before
        yield after
        yield before * (outcomes.max() + 1) + after


def _alike(
    rows: Integers, facts: list[Integers], groupings: list[Integers]
) -> tuple[Integers, Integers]:
    """Pick one of all the rows that have the same evidence, and give each row's place in those."""
    keys = [fact[rows] for fact in facts]
    # Groups of one are all the same, since nobody else votes in them.
    keys += [np.where(np.bincount(g)[g[rows]] > 1, g[rows], -1) for g in groupings]
    digests = random_numbers(len(keys), 0) @ np.array(keys).astype(np.uint64)
    _, first, likeness = np.unique(digests, return_index=True, return_inverse=True)
    return rows[first], likeness


def _votes_of_others(groups: Integers, outcomes: Integers, rows: Integers) -> Floats:
    """For each of `rows`, how many other members of its group have each outcome."""
    width = int(outcomes.max()) + 1
    wanted, places = np.unique(groups[rows], return_inverse=True)
    number = np.full(groups.max() + 1, len(wanted))
    number[wanted] = np.arange(len(wanted))
    counts = np.bincount(number[groups] * width + outcomes, minlength=(len(wanted) + 1) * width)
    votes = counts.reshape(-1, width)[places].astype(np.float64)
    votes[np.arange(len(rows)), outcomes[rows]] -= 1
    return votes


def _combined(evidence: Floats, weights: Floats) -> Floats:
    """The chance of each outcome, from evidence[kind, cell, outcome]."""
    logits = np.einsum("k,kco->co", weights, evidence)
    chances: Floats = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -60))
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


def _fitted_weights(
    evidence: Floats, outcomes: Integers, importance: Floats, start: Floats, noise: float
) -> Floats:
    """A conditional logit model, by Newton's method, of cells that are wrong at the rate `noise`.

    A cell counts only as far as it is believed, so a mistake does not weaken the rule it breaks.
    No weight is negative: a lone exception would give itself away by its own missing vote.
    """
    kinds, _, width = evidence.shape
    cells = np.arange(len(outcomes))
    observed = evidence[:, cells, outcomes]
    flat = evidence.reshape(kinds, -1)
    weights = start
    for _ in range(_STEPS):
        chances = _combined(evidence, weights)
        own = chances[cells, outcomes]
        belief = importance * own / (own + noise / width)
        expected = np.einsum("kco,co->kc", evidence, chances)
        slope = (observed - expected) @ belief - _PULL_TO_START * (weights - start)
        scaled = flat * np.sqrt(chances * belief[:, None]).ravel()
        curve = scaled @ scaled.T - (expected * belief) @ expected.T
        curve += _PULL_TO_START * np.eye(kinds)
        free = (weights > 0) | (slope > 0)
        step = np.zeros(kinds)
        step[free] = np.linalg.solve(curve[np.ix_(free, free)], slope[free])
        longest = np.abs(step).max()
        weights = np.maximum(weights + step / max(1.0, longest / _LONGEST_STEP), 0)
        if longest < 0.02:
            break
    # Rounded, so that the order in which BLAS adds leaves no trace.
    return np.round(weights, 4)
