"""Gives each known lexeme its vote on a word's forms, which grows with its likeness to the word."""

from functools import cache

import numpy as np

from lexconv.model import Pairs
from lexconv.morphology.likeness import Numbers
from lexconv.morphology.models import Models, plain
from lexconv.morphology.words import Forms

#: What it counts for to be alike in the citation form, in the other given forms, in the form that
#: is to be changed, in the changes between given forms, and in a column such as gender.
_CITATION, _GIVEN, _SOURCE, _SAME_CHANGE, _SAME_VALUE = 0.8, 0.5, 0.6, 3.0, 3.0
#: Likeness at one end of the words counts this much at the other.
_OTHER_END = 0.3
_MOST_COMPARED = 24
#: Among many models likeness counts for more, lest the many far ones outvote the near.
_SHARPER = 0.3


class Voters:
    """Compares a word with the models. It may be one of them, perhaps with forms hidden."""

    def __init__(self, models: Models, given: Forms, pairs: Pairs, itself: int | None) -> None:
        self._models, self._given, self._itself = models, given, itself
        #: All the word's forms if some of them are hidden, since nothing may be learnt from those.
        self.withheld: Forms = {}
        if itself is not None and models.forms[itself] != given:
            self.withheld = models.forms[itself]
        self._likeness = self._by_forms()
        self.votes_from = cache(self._votes_from)
        self.consider(pairs)

    def consider(self, pairs: Pairs) -> None:
        """Take the word's other columns into account."""
        for path, (numbers, known) in self._models.recurring.items():
            if (value := plain(pairs.get(path))) is not None:
                self._likeness += _SAME_VALUE * (known == numbers.get(value, -1))

    def votes(self) -> Numbers:
        """Give the votes on the word as a whole."""
        votes: Numbers = self._votes(self._likeness.copy(), is_model=False)[0]
        return votes

    def _votes_from(self, cell: int, form: str) -> Numbers:
        """Give the votes on the end and on the start of a form, as if it stood in this cell."""
        return self._votes(self._likeness + _SOURCE * self._alike(cell, form), not self.withheld)

    def _votes(self, scores: Numbers, is_model: bool) -> Numbers:
        if self._itself is not None:
            scores[:, self._itself] = scores.min() - 1
        sharpness = 1 + _SHARPER * self._models.abundance
        votes: Numbers = np.exp(sharpness * (scores - scores.max(axis=1, keepdims=True)))
        if self._itself is not None:
            votes[:, self._itself] = np.e * is_model
        return votes

    def _alike(self, cell: int, form: str) -> Numbers:
        return self._models.traits.likeness(form, self._models.traits_at(cell))

    def _by_forms(self) -> Numbers:
        models, given = self._models, self._given
        citation = max(given, key=models.bearers.__getitem__)
        likeness = self._alike(citation, given[citation])
        others = [cell for cell in given if cell != citation]
        if not others:
            return (_CITATION + _GIVEN) * likeness
        halves = models.changes.halves(given)
        same, alike, seen = np.zeros((3, *likeness.shape))
        for cell in others[:: 1 + (len(others) - 1) // _MOST_COMPARED]:
            lexemes, starts, ends = models.changes.between(citation, cell)
            if not len(lexemes):
                continue
            for row, side in enumerate((ends, starts)):
                own = models.changes.change(halves[citation][1 - row], halves[cell][1 - row])
                # The same affixes with another change in the stem are half the same.
                fits = [(each == own) + (each[:2] == own[:2]) for each in side.changes]
                same[row, lexemes] += _centred(np.array(fits)[side.numbers] / 2)
            alike[:, lexemes] += _centred(self._alike(cell, given[cell])[:, lexemes])
            seen[:, lexemes] += 1
        changes = (same + _OTHER_END * same[::-1]) / np.sqrt(seen + 1)
        found: Numbers = (
            _CITATION * likeness + _SAME_CHANGE * changes + _GIVEN * alike / (seen + 0.5)
        )
        return found


def _centred(numbers: Numbers) -> Numbers:
    """Take off the mean, so that a lexeme which lacks the form counts as an average one."""
    found: Numbers = numbers - numbers.sum(axis=-1, keepdims=True) / numbers.shape[-1]
    return found
