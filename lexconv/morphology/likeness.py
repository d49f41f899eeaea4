"""How alike a word is to each known lexeme, and how much each kind of likeness counts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexconv.morphology.alignment import fold
from lexconv.morphology.units import Units

Numbers = NDArray[np.float64]

_ENDING, _BEGINNING, _SHAPE = 7, 4, 5
#: Without accents, in the Latin, Cyrillic, Greek and Arabic scripts and in the IPA.
_VOWELS = frozenset("aeiouyıæøœаеиоуыэюяіαεηιουωɑɐɒəɛɜɪɨɔʊʉʌʏɯɤ\u064e\u064f\u0650")
#: What each of a form's traits counts for before anything is learnt.
TRAIT_WEIGHTS = [1.0] * _ENDING + [0.3] * _BEGINNING + [0.2] * _SHAPE + [0.7, 0.3, 0.3, 0.3, 0.3]

_STEPS, _STEP_SIZE, _PULL_TO_PRIOR = 40, 0.15, 1.0
_NEVER = 1e-3


class Traits:
    """Numbers the traits of forms, such as their last three units, so that arrays compare them."""

    def __init__(self, units: Units) -> None:
        self._units = units
        self._numbers: dict[object, int] = {}
        self._is_vowel: dict[str, bool] = {}

    def of(self, form: str | None) -> list[int]:
        """List the form's endings, beginnings, patterns of vowels, last vowels and length."""
        if form is None:
            return [-1] * len(TRAIT_WEIGHTS)
        for unit in set(form).difference(self._is_vowel):
            self._is_vowel[unit] = fold(self._units.text(unit))[:1] in _VOWELS
        shape = tuple(map(self._is_vowel.__getitem__, form))
        vowels = "".join(filter(self._is_vowel.__getitem__, form))
        traits = [
            *(form[-size:] for size in range(1, _ENDING + 1)),
            *(form[:size] for size in range(1, _BEGINNING + 1)),
            *(shape[-size:] for size in range(1, _SHAPE + 1)),
            *(vowels[-1:], vowels[-2:], vowels[-2:-1], len(vowels), len(form)),
        ]
        return [self._numbers.setdefault(trait, len(self._numbers)) for trait in traits]


def votes(likeness: Numbers, weights: Numbers) -> Numbers:
    """Give each lexeme's vote, from a row of its likenesses."""
    scores = likeness @ weights
    found: Numbers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return found


def learnt(prior: Numbers, trials: Sequence[tuple[Numbers, Numbers, Numbers]]) -> Numbers:
    """Find the weights under which the lexemes that give a word's right forms get most votes.

    A trial is a known word that is left out. It has the likenesses of some other lexemes, and for
    each of some cells, which of those give any form, and which the right one.
    """
    likeness, apply, right = (np.array(each, np.float64) for each in zip(*trials, strict=True))
    weights, squares = prior.copy(), np.zeros_like(prior)
    for step in range(1, _STEPS + 1):
        vote = votes(likeness, weights)[:, :, None]
        cast = apply @ vote + np.finfo(float).tiny ** 0.5
        share = right @ vote / cast
        scale = (1 / (cast * (share + _NEVER) * right.shape[1])).mT
        pull = (scale @ right - (scale * share.mT) @ apply) * vote.mT
        slope = (pull @ likeness).sum(axis=(0, 1)) - _PULL_TO_PRIOR * (weights - prior)
        squares += slope**2
        weights += _STEP_SIZE * slope / np.sqrt(squares / step + 1e-9)
    return weights
