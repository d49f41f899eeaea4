"""Takes from the analysis what prediction needs: sounds that alternate by rule, and the slots."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property

from lexconv.model.sound_rules import Phonology, SoundRule
from lexconv.morphology.cells import Grid
from lexconv.morphology.cuts import Cutter
from lexconv.morphology.discovery import discovered
from lexconv.morphology.positions import Layout
from lexconv.morphology.sounds import Alphabet
from lexconv.morphology.words import Forms, words_of

#: So many cells are enough to show whether there are slots.
_MOST_CELLS = 120


class Alternations:
    """Writes words with a symbol for each sound that follows from those before it, and back.

    So *talossa* and *kylässä* have the same ending, `ss{A}`, and either is a model for the other.
    """

    def __init__(self, sample: Sequence[Forms], grid: Grid, alphabet: Alphabet) -> None:
        words = [own.words for own in words_of(sample)]
        cuts = list(map(Cutter(words, alphabet).cut, words))
        self._grid, self._alphabet = grid, alphabet
        self._phonology = discovered(words, cuts, alphabet)
        self._cut_words = [list(zip(*pair, strict=True)) for pair in zip(words, cuts, strict=True)]
        self.rules = Phonology(tuple(filter(self._only_assimilates, self._phonology.rules)))
        #: For each sound, the symbols that may be spelt so.
        self._symbols: dict[str, dict[str, None]] = defaultdict(dict)
        for target, result, _, _ in self.rules.rewrites():
            self._symbols[result[0]][target[0]] = None
        #: The vowels, and the symbols for them.
        self.vowels = alphabet.vowels.union(*(self._symbols.get(v, ()) for v in alphabet.vowels))
        self.underlying, self.spelt = cache(self._underlying), cache(self._spelt)

    @cached_property
    def has_slots(self) -> bool:
        cells = {word.cell for own in self._cut_words for word, _ in own}
        last = sorted(cells)[:_MOST_CELLS][-1]
        sample = [
            [(word, cut) for word, cut in own if word.cell <= last] for own in self._cut_words
        ]
        return Layout(self._grid, sample, self._phonology, self._alphabet).has_slots

    def _only_assimilates(self, rule: SoundRule) -> bool:
        """Tell whether a rule spells each symbol as one sound, by what stands before it."""
        letters = self._alphabet.letters
        for target, result, _, right in rule.rewrites:
            if right or not len(target) == len(result) == 1:
                return False
            if target[0] in letters or result[0] not in letters:
                return False
        return any(rewrite.left for rewrite in rule.rewrites)

    def _spelt(self, form: str) -> str:
        return self.rules.spell([form])

    def _underlying(self, form: str) -> str:
        if not form:
            return form
        start, last = form[:-1], form[-1]
        fitting = (s for s in self._symbols.get(last, ()) if self.spelt(start + s) == form)
        return self.underlying(start) + next(fitting, last)
