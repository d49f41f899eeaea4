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
from lexconv.morphology.prediction import NAME, Predictor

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
        found = predictor.predict(word.stating({p: v for p, v in pairs.items() if p not in asked}))
        for path in asked.intersection(pairs):
            if forms_in(pairs[path]):
                forms += 1
                right += path in found and same_value(found[path].value, pairs[path])
    return Accuracy(given, right, forms)


def principal_parts(predictor: Predictor, fewest: int = 1) -> list[Path]:
    """Start with the citation form, and add the cell that settles most until little is open.

    A form is settled if its change from the citation form is the commonest one among the lexemes
    that have the same changes to the principal parts.
    """
    cells = range(len(predictor.cells))
    parts = [max(cells, key=lambda cell: _likeness_to_names(predictor, cell))]
    columns = [predictor.changes.between(parts[0], cell) for cell in cells]
    filled = [column.numbers < len(column.changes) for column in columns]

    def left_open(groups: NDArray[np.intp]) -> int:
        count = 0
        for column, has_form in zip(columns, filled, strict=True):
            width = len(column.changes) + 1
            keys, sizes = np.unique((groups * width + column.numbers)[has_form], return_counts=True)
            commonest = np.zeros(len(groups), np.intp)
            np.maximum.at(commonest, keys // width, sizes)
            count += int(sizes.sum() - commonest.sum())
        return count

    def divided(groups: NDArray[np.intp], cell: int) -> NDArray[np.intp]:
        return np.unique(groups * (len(groups) + 1) + columns[cell].numbers, return_inverse=True)[1]

    groups = np.zeros(len(predictor.forms), np.intp)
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
    return [predictor.cells[cell] for cell in parts]


def _likeness_to_names(predictor: Predictor, cell: int) -> int:
    return sum(cell in f and fold(f[cell]) == fold(f.get(NAME, "")) for f in predictor.forms)
