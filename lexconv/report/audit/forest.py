"""Grows decision trees that predict each entry's value from the other entries alone."""

from typing import NamedTuple

import numpy as np

from lexconv.report.audit.clues import Clues, packed
from lexconv.report.audit.columns import ABSENT, Floats, Integers, random_numbers

_MOST_CLUES = 224
_SHARE_OF_CLUES = 0.6
_JITTER = 0.4
#: In nats, what a split must add to the likelihood of entries that are left out in turn.
_LEAST_GAIN = 4.0
#: How many entries a parent's distribution is worth in its child.
_SMOOTHING = 1.0
_MOST_LEAVES = 128
_ROOT_SHARE = 0.1


class Tree(NamedTuple):
    """`chances[leaves[entry], own outcome]` is the distribution without that entry's vote."""

    leaves: Integers
    chances: Floats


class Forest:
    """Grows trees for one column. `sample` decides their splits; all entries are counted."""

    def __init__(self, clues: Clues, source: int, outcomes: Integers, sample: Integers) -> None:
        self._clues = clues
        self._source = source
        self._outcomes = outcomes
        self._width = int(outcomes.max()) + 1
        self._sampled = outcomes[sample]
        places, held = clues.held_by(sample)
        counts = np.bincount(
            self._sampled[places] * len(clues) + held, minlength=self._width * len(clues)
        ).reshape(self._width, len(clues))
        self._chosen = self._most_telling(counts)
        self._counts = counts[:, self._chosen].astype(np.float64)
        number = np.full(len(clues), len(self._chosen))
        number[self._chosen] = np.arange(len(self._chosen))
        # Single precision holds these counts exactly, so BLAS gives the same on any machine.
        self._holds = np.zeros((len(sample), len(self._chosen) + 1), np.float32)
        self._holds[places, number[held]] = 1
        self._is = np.eye(self._width, dtype=np.float32)[self._sampled]

    def _most_telling(self, counts: Integers) -> Integers:
        totals = np.bincount(self._sampled, minlength=self._width)
        holders = counts.sum(axis=0)
        usable = np.flatnonzero(
            (self._clues.sources != self._source) & (holders > 1) & (holders < totals.sum())
        )
        gains = _gains(counts[:, usable].astype(np.float64), totals.astype(np.float64))
        ranked = usable[np.argsort(-gains, kind="stable")]
        spelt = self._clues.is_spelling[ranked]
        return np.concatenate([ranked[~spelt][:_MOST_CLUES], ranked[spelt][:_MOST_CLUES]])

    def grow(self, seed: int, with_spelling: bool) -> Tree:
        allowed = np.flatnonzero(with_spelling | ~self._clues.is_spelling[self._chosen])
        if seed:
            draws = random_numbers(len(allowed), seed) / 2.0**64
            allowed = allowed[draws < _SHARE_OF_CLUES]
        # Or every tree would choose the one clue that happens to excuse a mistake.
        favour = 1 - _JITTER * random_numbers(len(allowed), seed + 1000) / 2.0**64
        favour -= _JITTER * self._clues.is_obscure[self._chosen[allowed]] / 2
        leaves = np.zeros(len(self._outcomes), np.intp)
        totals = np.bincount(self._outcomes)
        root = _without_own_vote(totals, np.full(self._width, 1 / self._width))
        # In a sparse column, a value is far less surprising where values are known to occur.
        present = totals * (np.arange(self._width) != ABSENT)
        anchor = (root + _without_own_vote(present, root)) / 2
        everyone = packed(np.ones(len(leaves), bool))
        chances = [root]
        pending = [(0, np.arange(len(self._sampled)), self._counts[:, allowed], everyone, totals)]
        while pending and len(chances) <= _MOST_LEAVES:
            leaf, sampled, counts, members, totals = pending.pop(0)
            if (best := self._best_split(sampled, counts, favour)) is None:
                continue
            holds = self._holds[sampled, allowed[best]] > 0
            all_hold = self._clues.bits[self._chosen[allowed[best]]]
            if 2 * holds.sum() > len(holds):
                holds, all_hold = ~holds, ~all_hold
            # Only the smaller part moves to a new leaf and is counted. The other is what remains.
            few, moved = sampled[holds], members & all_hold
            rows = np.flatnonzero(np.unpackbits(moved.view(np.uint8)).view(bool))
            leaves[rows] = len(chances)
            counts_of_few = (self._is[few].T @ self._holds[few])[:, allowed].astype(np.float64)
            totals_of_few = np.bincount(self._outcomes[rows], minlength=self._width)
            remaining = totals - totals_of_few
            pending.append((len(chances), few, counts_of_few, moved, totals_of_few))
            pending.append(
                (leaf, sampled[~holds], counts - counts_of_few, members ^ moved, remaining)
            )
            # Without the root's share, a long chain would count the same entries many times.
            prior = (1 - _ROOT_SHARE) * chances[leaf] + _ROOT_SHARE * anchor
            chances[leaf] = _without_own_vote(remaining, prior)
            chances.append(_without_own_vote(totals_of_few, prior))
        return Tree(leaves, np.array(chances))

    def _best_split(self, sampled: Integers, counts: Floats, favour: Floats) -> int | None:
        totals = np.bincount(self._sampled[sampled], minlength=self._width)
        if len(sampled) - totals.max() < 2:
            return None
        holders = counts.sum(axis=0)
        splitting = np.flatnonzero((holders > 0) & (holders < len(sampled)))
        if not len(splitting):
            return None
        seen = totals > 0
        gains = _gains(counts[seen].take(splitting, axis=1), totals[seen].astype(np.float64))
        best = (gains * favour[splitting]).argmax()
        return int(splitting[best]) if gains[best] > _LEAST_GAIN else None


def _without_own_vote(totals: Integers, prior: Floats) -> Floats:
    votes = totals - np.diag(totals > 0)
    return (votes + _SMOOTHING * prior) / (int(totals.sum()) - 1 + _SMOOTHING)


def _gains(counts: Floats, totals: Floats) -> Floats:
    """For each clue, the gain in leave-one-out log likelihood: a lone exception gains nothing."""
    prior = _SMOOTHING * (np.maximum(totals - 1, 0) + 1 / len(totals))[:, None] / totals.sum()
    # The holders of each clue, then the others, and last the whole.
    parts = np.hstack([counts, totals[:, None] - counts, totals[:, None]])
    clues, sizes = counts.shape[1], parts.sum(axis=0)
    likelihood: Floats = (parts * np.log(np.maximum(parts - 1, 0) + prior)).sum(axis=0)
    likelihood -= sizes * np.log(np.maximum(sizes - 1, 0) + _SMOOTHING)
    # Rounded, so that the last bit of a logarithm never decides a tie.
    return np.round(likelihood[:clues] + likelihood[clues:-1] - likelihood[-1:], 6)
