"""Tells a word form from what people put in a cell that has none."""

import re

from lexconv.model import Node, Path, Value
from lexconv.model.paths import PREDICTED
from lexconv.model.values import ABSENCE, GAP_MARKS, spelling
from lexconv.morphology.alignment import MAX_FORM

#: Stands between the cells that the column PREDICTED lists.
BETWEEN_CELLS = "; "

_DASH = re.compile(r" *[-\u2010-\u2015\u2212]+ *")
_TYPED_MARK = re.compile(rf"{_DASH.pattern}| *(?:\?+|n/a|#missing#|#def#) *", re.IGNORECASE)


def is_gap_mark(value: Value) -> bool:
    """Tell whether a value marks a gap, given that its column holds whole word forms.

    >>> [is_gap_mark(text) for text in ("#DEF#", "—", "?", "n/a", "-a")]
    [True, True, True, True, False]
    """
    return value in GAP_MARKS or (isinstance(value, str) and bool(_TYPED_MARK.fullmatch(value)))


def is_unrecorded(value: Value) -> bool:
    """Tell whether a cell says only that no form is known, and not that there is none."""
    if isinstance(value, str):
        return is_gap_mark(value) and "#DEF#" not in value.upper() and not _DASH.fullmatch(value)
    return value == ABSENCE


def is_form(text: str | None) -> bool:
    """Tell whether a text can be a word form. No other meets or breaks a definition by forms."""
    if not text or len(text) > MAX_FORM:
        return False
    return text.isalpha() or (any(map(str.isalpha, text)) and not is_gap_mark(text))


def predicted_cells(entry: Node) -> list[Path]:
    """List the cells whose forms an entry says were guessed."""
    if not (text := spelling(entry.features.get(PREDICTED))):
        return []
    # A header may itself hold a semicolon.
    listed = f"{BETWEEN_CELLS}{text.strip('; ')}{BETWEEN_CELLS}"
    held = (path for path, value in entry.features.items() if not is_gap_mark(value))
    return [path for path in held if f"{BETWEEN_CELLS}{path}{BETWEEN_CELLS}" in listed]


def without_predicted(entry: Node) -> Node:
    """Give the entry without its guessed forms, and without the list of them."""
    if PREDICTED not in entry.features:
        return entry
    guessed = {PREDICTED, *predicted_cells(entry)}
    return entry.stating({p: v for p, v in entry.features.items() if p not in guessed})
