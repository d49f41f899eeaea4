"""Predicts the forms that a word lacks, by analogy with the known lexemes.

    models -> routes -> voting -> analogies -> ranking

Each known lexeme proposes the form that its own change from a given cell makes of the word, and
its vote grows with its likeness to the word. The proposals for all cells are then weighed together.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexconv.model import Group, Hierarchy, Node, Path, Value
from lexconv.model.values import string
from lexconv.morphology.likeness import Numbers
from lexconv.morphology.marks import without_predicted
from lexconv.morphology.models import Models, plain
from lexconv.morphology.ranking import Guess, Observer, Paradigm
from lexconv.morphology.routes import NAME
from lexconv.morphology.templates import OR, SEPARATOR
from lexconv.morphology.voting import Voters
from lexconv.morphology.words import Forms

#: A word has a cell if the words like it have that this often, compared with the cells that it has.
_EXPECTED = 0.25
#: The comparable words are those with at least this share of the highest vote, and the next few.
_COMPARABLE, _FEWEST_COMPARABLE = 0.1, 5
#: Fewer words than this say too little of the cells that words of their kind have.
_FEWEST_OF_A_KIND = 3
#: Without slots, other cells say little of one that no lexeme has. Such a guess must be this sure.
_SURE = 0.5


class Prediction(NamedTuple):
    """Of the `comparable` known words, `agreeing` make their form so. `model` is the nearest."""

    value: Value
    agreeing: int
    comparable: int
    model: str
    confidence: float
    #: The cell whose form was changed, unless that was the word's name.
    source: Path | None = None

    def evidence(self) -> str:
        if self.comparable == 1:
            return f"the one comparable word, {self.model}"
        return f"{self.agreeing:,} of {self.comparable:,} comparable words, such as {self.model}"


class Predictor:
    """Knows the entries of a flat lexicon, whose word forms are at the paths in `cells`.

    >>> known = [Node(w + "ar", ("entry",), {"inf": w + "ar", "ger": w + "ando"}) for w in "bcd"]
    >>> predictor = Predictor(Hierarchy.flat(known), ["inf", "ger"])
    >>> found = predictor.predict(Node("hablar", ("entry",), {"inf": "hablar"}))["ger"]
    >>> found.value, found.agreeing, found.comparable
    ('hablando', 3, 3)
    """

    def __init__(
        self, lexicon: Hierarchy, cells: Sequence[Path], observer: Observer | None = None
    ) -> None:
        known = lexicon.with_nodes(lexicon.classes, list(map(without_predicted, lexicon.entries)))
        self.models = Models(known, cells)
        self.cells = cells
        self._observer = observer

    def predict(self, word: Node) -> dict[Path, Prediction]:
        """Predict the cells that a new word lacks, and that the words like it have.

        Such a word's other columns are predicted too, where their values recur, as genders do.
        """
        lacking = [path for path in self.cells if path not in word.features]
        return self.fill(word, (), lacking) if lacking else {}

    def fill(
        self, word: Node, asked: Collection[Path], empty: Collection[Path], row: int | None = None
    ) -> dict[Path, Prediction]:
        """Predict the `asked` cells, and those `empty` ones that the words like this one have.

        The word may be the lexicon's entry in some `row`, with all its forms or with fewer.
        """
        return self.gaps_and_guesses(word, asked, empty, row)[1]

    def gaps_and_guesses(
        self, word: Node, asked: Collection[Path], empty: Collection[Path], row: int | None
    ) -> tuple[list[Path], dict[Path, Prediction]]:
        """List the cells that `fill` tries to fill, beside its predictions."""
        models = self.models
        if not models.forms:
            return list(asked), {}
        if not (given := models.forms_of(without_predicted(word))):
            expected = self._expected(word, given, np.ones(len(models.forms)))
            return [*asked, *(path for path in empty if models.numbers[path] in expected)], {}
        voters = Voters(models, given, word.features, None if row is None else models.rows.get(row))
        votes = voters.votes()
        others = {p: self._voted(p, votes**2) for p in models.recurring if p not in word.features}
        found = {path: each for path, each in others.items() if each}
        # The forms must agree with the predicted gender.
        voters.consider({path: each.value for path, each in found.items()})
        expected = self._expected(word, given, voters.votes()) if empty else set()
        wanted = [*asked, *(path for path in empty if models.numbers[path] in expected)]
        cells = sorted({models.numbers[path] for path in wanted})
        guesses = Paradigm(models, given, voters, self._observer).guesses(cells)
        for path in self.cells:
            if not (guess := guesses.get(cell := models.numbers[path])):
                continue
            if models.bearers[cell] or guess.chance >= _SURE or models.alternations.has_slots:
                found[path] = self._prediction(guess, voters)
        return wanted, found

    def _expected(self, word: Node, given: Forms, votes: Numbers) -> set[int]:
        """Find the cells that like words have. Few intransitive verbs have a passive."""
        models, has = self.models, self.models.has
        own = [cell for cell in given if cell != NAME]
        # In a table with many gaps, the nearest word alone would say too little.
        weights = votes**0.25 * ((has[own].any(axis=0) if own else self._of_its_kind(word)) + 0.001)
        usage = has @ weights
        usual = np.median(usage[own]) if own else usage.max()
        expected = set(np.flatnonzero(usage >= _EXPECTED * usual).tolist()).union(own)
        # A cell that nobody has goes with the one that is nearest in its features.
        unknown = (cell for cell in range(len(has)) if not models.bearers[cell])
        return expected | {
            cell for cell in unknown if models.routes.nearest_known(cell) in expected
        }

    def _of_its_kind(self, word: Node) -> NDArray[np.bool_]:
        """Find the known words that agree with it in other columns, such as the part of speech."""
        alike = np.ones(len(self.models.forms), np.bool_)
        for path, (numbers, known) in self.models.recurring.items():
            if path in word.features:
                fewer = alike & (known == numbers.get(plain(word.features[path]), -1))
                alike = fewer if fewer.sum() >= _FEWEST_OF_A_KIND else alike
        return alike

    def _voted(self, path: Path, votes: Numbers) -> Prediction | None:
        _, known = self.models.recurring[path]
        agree = known == np.argmax(np.bincount(known, votes))
        model, *counts = _evidence(agree, votes)
        entry = self.models.entries[model]
        if (value := entry.features.get(path)) is None:
            return None
        share = float(votes[agree].sum() / (votes.sum() or 1))
        return Prediction(value, counts[0], counts[1], entry.name, share)

    def _prediction(self, guess: Guess, voters: Voters) -> Prediction:
        models, (form, route, analogy, changed, _) = self.models, guess.proposal
        lexemes = analogy.column.lexemes
        votes = voters.votes_from(route.old, changed)[0, lexemes]
        agree = analogy.supporters()
        nearest, agreeing, comparable = _evidence(agree, votes)
        model = int(lexemes[nearest])
        if SEPARATOR.search(whole := models.whole[model][route.new]):
            vary = [bool(SEPARATOR.search(models.whole[n][route.new])) for n in lexemes[agree]]
            if 2 * votes[agree][vary].sum() > votes[agree].sum():
                form = self._with_variants(form, whole)
        source = None if route.source == NAME else models.table.cells[route.source]
        name = models.entries[model].name
        return Prediction(self._value(form), agreeing, comparable, name, guess.chance, source)

    def _with_variants(self, form: str, model: str) -> str:
        """Give a form the variants that its model has."""
        first, *rest = SEPARATOR.split(model)
        variants = {form: ""}
        for separator, other in zip(rest[::2], rest[1::2], strict=True):
            if first and other and (variant := self.models.changes.likewise(first, other, form)):
                variants.setdefault(variant, separator)
        return "".join(separator + variant for variant, separator in variants.items())

    def _value(self, form: str) -> Value:
        texts = self.models.table.units.text(form).split(OR)
        values = tuple(map(string, texts)) if self.models.table.are_strings else tuple(texts)
        return Group("variants", values) if values[1:] else values[0]


def _evidence(agree: NDArray[np.bool_], votes: Numbers) -> tuple[int, int, int]:
    """Give the nearest voter that agrees, and count the comparable ones that do, and all those."""
    model = int(np.argmax(np.where(agree, votes, -1)))
    next_few = np.sort(votes)[-_FEWEST_COMPARABLE:][0]
    near = votes >= min(_COMPARABLE * votes.max(), next_few, votes[model])
    return model, int(np.count_nonzero(near & agree)), int(np.count_nonzero(near))
