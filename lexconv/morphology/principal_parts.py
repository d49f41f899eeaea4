"""Finds the cells from which a paradigm's other forms follow, and measures how well they do."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexconv.model import Hierarchy, Node, Path
from lexconv.model.values import same_value
from lexconv.morphology.alignment import fold
from lexconv.morphology.columns import form_columns, forms_in, has_paradigms
from lexconv.morphology.marks import without_predicted
from lexconv.morphology.models import Models
from lexconv.morphology.prediction import Predictor

#: Principal parts may leave this share of the forms open, for irregular words and mistakes.
_LEFT_OPEN = 0.01
_MOST_PARTS = 6
_MOST_TESTED = 500
_FEWEST_LEXEMES = 8


class Accuracy(NamedTuple):
    """From the cells in `given`, `right` of the held-out words' other `forms` are predicted."""

    given: list[Path]
    right: int
    forms: int


def accuracies(lexicon: Hierarchy) -> list[Accuracy]:
    """Test a quarter of the lexemes from the citation form, and then with each principal part."""
    lexicon = lexicon.with_nodes(lexicon.classes, list(map(without_predicted, lexicon.entries)))
    is_testable = len(lexicon.entries) >= _FEWEST_LEXEMES and has_paradigms(lexicon)
    if not is_testable or len(cells := form_columns(lexicon)) < 2:
        return []
    known, tested = held_out(lexicon)
    predictor = Predictor(known, cells)
    parts = principal_parts(predictor)
    found = [accuracy(predictor, tested[:_MOST_TESTED], parts[: n + 1]) for n in range(len(parts))]
    return [each for each in found if each.forms]


def held_out(lexicon: Hierarchy, seed: int = 0) -> tuple[Hierarchy, list[Node]]:
    """Give the lexicon without a random quarter of its entries, and that quarter."""
    entries = random.Random(seed).sample(lexicon.entries, len(lexicon.entries))
    quarter = len(entries) // 4
    return lexicon.with_nodes(lexicon.classes, entries[quarter:]), entries[:quarter]


def accuracy(predictor: Predictor, words: Sequence[Node], given: list[Path]) -> Accuracy:
    """Count the forms that come out right. A word keeps its other columns, such as its gender."""
    asked = set(predictor.cells).difference(given)
    right = forms = 0
    for word in words:
        pairs = word.features
        hidden = [path for path in pairs if path in asked and forms_in(pairs[path])]
        rest = word.stating({p: v for p, v in pairs.items() if p not in asked})
        found = predictor.fill(rest, hidden, ())
        forms += len(hidden)
        right += sum(p in found and same_value(found[p].value, pairs[p]) for p in hidden)
    return Accuracy(given, right, forms)


def principal_parts(predictor: Predictor, fewest: int = 1) -> list[Path]:
    """Start with the citation form, and add the cell that settles most until little is open.

    A form is settled if its change from the citation form is the commonest one among the lexemes
    that have the same changes to the principal parts.
    """
    models = predictor.models
    cells = [models.numbers[path] for path in predictor.cells]
    parts = [max(cells, key=lambda cell: _likeness_to_names(models, cell))]
    columns = [_changes(models, parts[0], cell) for cell in range(len(cells))]
    filled = [column > 0 for column in columns]

    def left_open(groups: NDArray[np.intp]) -> int:
        count = 0
        for column, has_form in zip(columns, filled, strict=True):
            width = column.max(initial=0) + 1
            keys, sizes = np.unique((groups * width + column)[has_form], return_counts=True)
            commonest = np.zeros(len(groups), np.intp)
            np.maximum.at(commonest, keys // width, sizes)
            count += int(sizes.sum() - commonest.sum())
        return count

    def divided(groups: NDArray[np.intp], cell: int) -> NDArray[np.intp]:
        return np.unique(groups * (len(groups) + 1) + columns[cell], return_inverse=True)[1]

    groups = np.zeros(len(models.forms), np.intp)
    allowed = _LEFT_OPEN * sum(each.sum() for each in filled)
    # A cell that many lexemes lack is no use as a principal part.
    usual = [cell for cell in cells if 4 * filled[cell].sum() >= 3 * filled[parts[0]].sum()]
    while len(parts) < min(_MOST_PARTS, len(cells) - 1, len(usual)):
        options = {cell: left_open(divided(groups, cell)) for cell in usual if cell not in parts}
        best, now = min(options, key=options.__getitem__), left_open(groups)
        if len(parts) >= fewest and (now <= allowed or options[best] == now):
            break
        parts.append(best)
        groups = divided(groups, best)
    return [models.table.cells[cell] for cell in parts]


def _changes(models: Models, source: int, target: int) -> NDArray[np.intp]:
    """Number each lexeme's change from 1. One that lacks either form has 0."""
    lexemes, starts, ends = models.changes.between(source, target)
    both = starts.numbers * len(ends.changes) + ends.numbers
    numbers = np.zeros(len(models.forms), np.intp)
    numbers[lexemes] = 1 + np.unique(both, return_inverse=True)[1]
    return numbers


def _likeness_to_names(models: Models, cell: int) -> int:
    texts = (models.table.units.text(forms.get(cell, "")) for forms in models.forms)
    return sum(fold(text) == fold(e.name) for text, e in zip(texts, models.entries, strict=True))
