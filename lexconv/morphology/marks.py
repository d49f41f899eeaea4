"""Tells a word form from what people put in a cell that has none."""

import re

from lexconv.model import Value
from lexconv.model.values import ABSENCE, GAP_MARKS
from lexconv.morphology.alignment import MAX_FORM

_DASH = re.compile(r" *[-\u2010-\u2015\u2212]+ *")
_TYPED_MARK = re.compile(rf"{_DASH.pattern}| *(?:\?+|[nN]/[aA]) *")


def is_gap_mark(value: Value) -> bool:
    """Tell whether a value marks a gap, given that its column holds whole word forms.

    >>> [is_gap_mark(text) for text in ("#DEF#", "—", "?", "n/a", "-a")]
    [True, True, True, True, False]
    """
    return value in GAP_MARKS or (isinstance(value, str) and bool(_TYPED_MARK.fullmatch(value)))


def is_unrecorded(value: Value) -> bool:
    """Tell whether a cell says only that no form is known, and not that there is none."""
    if isinstance(value, str):
        return is_gap_mark(value) and value != "#DEF#" and not _DASH.fullmatch(value)
    return value == ABSENCE


def is_form(text: str | None) -> bool:
    """Tell whether a text can be a word form. No other meets or breaks a definition by forms."""
    if not text or len(text) > MAX_FORM:
        return False
    return text.isalpha() or (any(map(str.isalpha, text)) and not is_gap_mark(text))
