"""Predicts the forms that a word lacks, by analogy with the known lexemes.

Each known lexeme proposes the form that its own change from a given cell makes of the word, and
its vote grows with its likeness to the word. What each kind of likeness counts for is learnt by
leaving known words out. Each cell is decided by itself, so a word needs no paradigm and no root.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexconv.model import Group, Hierarchy, Node, Pairs, Path, Value
from lexconv.model.values import is_string, spelling, string
from lexconv.morphology.changes import Changes
from lexconv.morphology.columns import variants
from lexconv.morphology.likeness import TRAIT_WEIGHTS, Numbers, Traits, learnt, votes
from lexconv.morphology.marks import is_form
from lexconv.morphology.templates import OR
from lexconv.morphology.units import Units
from lexconv.morphology.words import Forms

Mask = NDArray[np.bool_]

#: Stands for the entry's name, which serves as the citation form of a word with no other.
NAME = -1

_MOST_SOURCES = 3
_SAME_CHANGE_WEIGHT, _SAME_VALUE_WEIGHT = 3.0, 1.5
_WORDS_LEFT_OUT, _CELLS_TRIED, _LEXEMES_ASKED = 300, 8, 300
_EXPECTED = 0.25
#: A change with less than this share of the leading one's votes is not tried.
_NEGLIGIBLE = 0.02
#: The comparable words are those with at least this share of the highest vote, and the next few.
_COMPARABLE, _FEWEST_COMPARABLE = 0.1, 5


class Prediction(NamedTuple):
    """Of the `comparable` known words, `agreeing` make their form so. `model` is the nearest."""

    value: Value
    agreeing: int
    comparable: int
    model: str
    #: Whether the words like this one have the cell at all. Few intransitive verbs have a passive.
    is_expected: bool


class Predictor:
    """Knows the entries of a flat lexicon, whose word forms are at the paths in `cells`.

    >>> known = [Node(w + "ar", ("entry",), {"inf": w + "ar", "ger": w + "ando"}) for w in "bcd"]
    >>> predictor = Predictor(Hierarchy.flat(known), ["inf", "ger"])
    >>> predictor.predict(Node("hablar", ("entry",), {"inf": "hablar"}))
    {'ger': Prediction(value='hablando', agreeing=3, comparable=3, model='bar', is_expected=True)}
    """

    def __init__(self, lexicon: Hierarchy, cells: Sequence[Path]) -> None:
        self.cells = cells
        self._entries = lexicon.entries
        rows = [{NAME: entry.name, **self._in_cells(entry.features)} for entry in lexicon.entries]
        known = [v for row in rows for c, cell in row.items() if c != NAME for v in variants(cell)]
        strings = sum(is_string(value) for value in known)
        self._are_strings = 2 * strings > len(known)
        units = Units([spelling(value) or "" for value in known])
        # A change may touch a mark alone, as it does the vowels of Arabic.
        self._units = units if units.are_segments else Units(())
        self.forms = list(map(self._coded, rows))
        self.changes = Changes(self.forms)
        self._traits = Traits(self._units)
        self._known_traits: dict[int, NDArray[np.intp]] = {}
        self._weights: dict[tuple[int, ...], Numbers] = {}
        #: For each other column in which values recur, its values' numbers and each lexeme's.
        self._recurring: dict[Path, tuple[dict[object, int], NDArray[np.intp]]] = {}
        for path in (path for path in lexicon.paths() if path not in cells):
            values = [_plain(entry.features.get(path)) for entry in lexicon.entries]
            numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
            if len(numbers) <= max(1, len(values) / 2):
                self._recurring[path] = numbers, np.array([numbers[value] for value in values])
        self._columns = {path: each for path, each in self._recurring.items() if len(each[0]) > 1}

    def predict(self, word: Node) -> dict[Path, Prediction]:
        """Predict each cell that the word lacks, as far as any known change applies.

        Such a word's other columns are predicted too, where their values recur, as genders do.
        """
        pairs = word.features
        if all(path in pairs for path in self.cells):
            return {}
        given = self._coded(self._in_cells(pairs))
        if not (given := given or self._coded({NAME: word.name})):
            return {}
        keys = _spread(list(given), _MOST_SOURCES)
        weights = self._learnt(keys) if len(keys) == len(given) else self._prior(keys)
        sources = {key: given[key] for key in keys}
        vote = votes(self._likeness(sources, pairs), weights)
        others = {path: self._voted(path, vote) for path in self._recurring if path not in pairs}
        if likely := {path: each.value for path, each in others.items() if each}:
            # The forms must agree with the predicted gender.
            vote = votes(self._likeness(sources, pairs | likely), weights)
        lacking = [cell for cell, path in enumerate(self.cells) if path not in pairs]
        found = {self.cells[cell]: self._elected(given, cell, vote) for cell in lacking}
        return {path: prediction for path, prediction in (others | found).items() if prediction}

    def _voted(self, path: Path, vote: Numbers) -> Prediction | None:
        _, known = self._recurring[path]
        agree = known == np.argmax(np.bincount(known, vote))
        value = self._entries[int(np.argmax(agree))].features.get(path)
        return None if value is None else self._with_evidence(value, agree, vote >= 0, vote)

    def _in_cells(self, pairs: Pairs) -> dict[int, Value]:
        return {cell: pairs[path] for cell, path in enumerate(self.cells) if path in pairs}

    def _coded(self, values: dict[int, Value]) -> Forms:
        forms = {}
        for cell, value in values.items():
            texts = [spelling(each) or "" for each in variants(value)]
            coded = [self._units.coded(text) or "" for text in texts]
            if all(coded) and all(map(is_form, texts)):
                forms[cell] = OR.join(coded)
        return forms

    def _sources(self, given: Iterable[int], target: int) -> list[int]:
        ranked = sorted(given, key=lambda cell: -self.changes.between(cell, target).regularity)
        return ranked[:_MOST_SOURCES]

    def _elected(self, given: Forms, target: int, vote: Numbers) -> Prediction | None:
        scores: dict[str, float] = {}
        proposers: dict[str, list[tuple[int, int]]] = {}
        for source in self._sources(given, target):
            column = self.changes.between(source, target)
            totals = np.bincount(column.numbers, vote, len(column.changes) + 1)[:-1]
            own: dict[str, float] = {}
            for number in np.argsort(-totals, kind="stable").tolist():
                if own and totals[number] < _NEGLIGIBLE * max(own.values()):
                    break
                if form := self.changes.applied(column.changes[number], given[source]):
                    own[form] = own.get(form, 0) + totals[number] + np.finfo(float).tiny
                    proposers.setdefault(form, []).append((source, number))
            for form, total in own.items():
                # A source whose changes apply to few of the like words says little.
                share = total / (sum(own.values()) * vote.sum()) ** 0.5
                scores[form] = scores.get(form, 0) + share * column.regularity
        if not scores:
            return None
        form = max(scores, key=scores.__getitem__)
        agree, have = np.zeros((2, len(vote)), bool)
        for source, number in proposers[form]:
            column = self.changes.between(source, target)
            agree |= column.numbers == number
            have |= column.numbers < len(column.changes)
        return self._with_evidence(self._value(form), agree, have, vote)

    def _with_evidence(self, value: Value, agree: Mask, have: Mask, vote: Numbers) -> Prediction:
        """Of the lexemes that `have` something to say, those that `agree` say the value."""
        model = int(np.argmax(np.where(agree, vote, -1)))
        next_few = np.sort(vote[have])[-_FEWEST_COMPARABLE:][0]
        near = have & (vote >= min(_COMPARABLE * vote[have].max(), next_few, vote[model]))
        is_expected = bool(vote[have].sum() >= _EXPECTED * vote.sum())
        counts = int((near & agree).sum()), int(near.sum())
        return Prediction(value, *counts, self._entries[model].name, is_expected)

    def _value(self, form: str) -> Value:
        texts = self._units.text(form).split(OR)
        values = tuple(map(string, texts)) if self._are_strings else tuple(texts)
        return Group("variants", values) if values[1:] else values[0]

    def _likeness(self, given: Forms, pairs: Pairs) -> Numbers:
        """Give a row for each lexeme: the traits, changes and values that it shares with a word."""
        for cell in given.keys() - self._known_traits.keys():
            self._known_traits[cell] = np.array([self._traits.of(f.get(cell)) for f in self.forms])
        shared = [self._known_traits[cell] == self._traits.of(form) for cell, form in given.items()]
        for source, target in combinations(given, 2):
            column = self.changes.between(source, target)
            fit = [self.changes.applied(c, given[source]) == given[target] for c in column.changes]
            shared.append(np.array([*fit, False])[column.numbers])
        for path, (numbers, known) in self._columns.items():
            shared.append(known == (numbers.get(_plain(pairs[path]), -1) if path in pairs else -1))
        return np.column_stack(shared).astype(np.float64)

    def _prior(self, keys: tuple[int, ...]) -> Numbers:
        traits = [weight / len(keys) for weight in TRAIT_WEIGHTS] * len(keys)
        changes = [_SAME_CHANGE_WEIGHT for _ in combinations(keys, 2)]
        return np.array([*traits, *changes, *[_SAME_VALUE_WEIGHT] * len(self._columns)])

    def _learnt(self, keys: tuple[int, ...]) -> Numbers:
        """Give the weights for words with these cells."""
        if keys not in self._weights:
            prior = self._prior(keys)
            words = [n for n, forms in enumerate(self.forms) if forms.keys() >= set(keys)]
            targets = [cell for cell in range(len(self.cells)) if cell not in keys]
            sources = {t: self._sources(keys, t)[0] for t in targets}
            trials = [
                self._trial(word, keys, sources, prior)
                for word in (_spread(words, _WORDS_LEFT_OUT) if len(words) > 2 else ())
            ]
            self._weights[keys] = learnt(prior, trials) if trials else prior
        return self._weights[keys]

    def _trial(
        self, word: int, keys: tuple[int, ...], sources: dict[int, int], prior: Numbers
    ) -> tuple[Numbers, Numbers, Numbers]:
        forms = self.forms[word]
        likeness = self._likeness({key: forms[key] for key in keys}, self._entries[word].features)
        nearest = np.argsort(-(likeness @ prior), kind="stable")
        asked = nearest[nearest != word][:_LEXEMES_ASKED]
        targets = list(sources)
        # Each word starts at another cell, so that all cells are tried.
        targets = targets[word % len(targets) :] + targets[: word % len(targets)]
        apply, right = np.zeros((2, min(len(targets), _CELLS_TRIED), len(asked)))
        for row, target in enumerate(_spread(targets, _CELLS_TRIED)):
            column = self.changes.between(sources[target], target)
            numbers = column.numbers[asked]
            for number in set(numbers.tolist()) - {len(column.changes)}:
                if form := self.changes.applied(column.changes[number], forms[sources[target]]):
                    apply[row, numbers == number] = 1
                    right[row, numbers == number] = form == forms.get(target)
        return likeness[asked], apply, right


def _plain(value: Value | None) -> object:
    return spelling(value) or value


def _spread(numbers: list[int], most: int) -> tuple[int, ...]:
    """Pick at most so many, evenly apart."""
    count = min(most, len(numbers))
    return tuple(numbers[place * len(numbers) // count] for place in range(count))
