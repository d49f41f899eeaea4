"""How alike two forms are, at their ends and at their starts, and how well vowels go together."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lexconv.morphology.sounds import Alphabet

Numbers = NDArray[np.float64]

_ENDING, _BEGINNING, _SHAPE = 7, 4, 4
#: What each trait counts for: endings, their patterns of vowels, last vowels, lengths, classes.
_AT_END = [1.0] * _ENDING + [0.5, 0.3, 0.3, 0.2] + [0.7, 0.3, 0.3, 0.3, 0.3, 1.0, 0.7, 0.4]
#: The same for beginnings, and their patterns of vowels.
_AT_START = [1.5, 1.0, 1.0, 0.5, 1.0, 0.5]
_WEIGHTS = np.array([_AT_END + [0.1] * len(_AT_START), [0.1] * len(_AT_END) + _AT_START])


class Traits:
    """Numbers the traits of forms, such as their last three sounds, so that arrays compare them."""

    def __init__(self, alphabet: Alphabet) -> None:
        self._vowels = alphabet.vowels
        self._back = frozenset(alphabet.natural_class("Back").members)
        self._voiceless = frozenset(alphabet.natural_class("Voiceless").members)
        self._numbers: dict[object, int] = {}
        self._of = cache(self._traits)

    def table(self, forms: Iterable[str | None]) -> NDArray[np.int32]:
        """Give a column of traits for each form."""
        return np.array(list(map(self._of, forms)), np.int32).T.copy()

    def likeness(self, form: str, table: NDArray[np.int32]) -> Numbers:
        """Compare a form with those of a table. The first row is for their ends."""
        found: Numbers = _WEIGHTS @ (table == self._of(form)[:, None])
        return found

    def _traits(self, form: str | None) -> NDArray[np.int32]:
        if form is None:
            return np.full(_WEIGHTS.shape[1], -1, np.int32)
        shape = tuple(map(self._vowels.__contains__, form))
        vowels = "".join(filter(self._vowels.__contains__, form))
        traits = [
            *(form[-size:] for size in range(1, _ENDING + 1)),
            *(shape[-size:] for size in range(1, _SHAPE + 1)),
            *(vowels[-1:], vowels[-2:], vowels[-2:-1], len(vowels), len(form)),
            self._back.isdisjoint(vowels[-3:]),
            vowels[-1:] in self._back,
            form[-1:] in self._voiceless,
            *(form[:size] for size in range(1, _BEGINNING + 1)),
            *(shape[:1], shape[:2]),
        ]
        numbers = [self._numbers.setdefault(trait, len(self._numbers)) for trait in traits]
        return np.array(numbers, np.int32)


class VowelPairs:
    """Knows which vowels are followed by back ones, and which by front ones."""

    def __init__(self, lexemes: Iterable[Iterable[str]], alphabet: Alphabet) -> None:
        self._vowels = alphabet.vowels
        back = alphabet.natural_class("Back").members
        pairs = Counter(pair for forms in lexemes for pair in self.of(forms))
        # By the first vowel or by whether it is back, how often a front and a back one follow.
        counts: dict[str | bool, Numbers] = defaultdict(lambda: np.zeros(2))
        for (first, second), count in pairs.items():
            for key in (first, first in back, ""):
                counts[key][int(second in back)] += count
        usual = (counts[""] + 1) / (counts[""].sum() + 2)
        #: For each pair, the logarithm of how much rarer it is than by chance, or 0.
        self.clashes: dict[tuple[str, str], float] = {}
        for first in self._vowels:
            shares = usual
            for key in (first in back, first):
                shares = (counts[key] + shares) / (counts[key].sum() + 1)
            logs = np.maximum(np.log(usual / shares), 0).tolist()
            self.clashes |= {(first, second): logs[second in back] for second in self._vowels}

    def of(self, forms: Iterable[str]) -> set[tuple[str, str]]:
        """Collect the pairs of vowels that follow each other in these forms."""
        return {
            pair for form in forms for pair in pairwise(filter(self._vowels.__contains__, form))
        }
