"""Word forms as strings of units that are never cut: segments, or letters with their marks."""

import re
import unicodedata
from collections.abc import Collection

from lexconv.morphology.templates import OR

#: A unit of several characters is given one from these planes for private use.
_FIRST_PRIVATE = 0xF0000
_RESERVED = re.compile("[\x00-\x1f\U000f0000-\U0010ffff]")
_LONGEST_SEGMENT = 4


def are_segments(forms: Collection[str]) -> bool:
    """Tell whether the forms are sequences of segments with spaces between them, as in Paralex."""
    words = [word for form in forms for word in form.split(" ")]
    long = sum(len(word) > _LONGEST_SEGMENT for word in words)
    return len(words) > 2 * len(forms) and long * 20 < len(words)


class Units:
    """Codes the forms of one table, so that each unit is one character."""

    def __init__(self, forms: Collection[str]) -> None:
        self.are_segments = are_segments(forms)
        marks = "".join(sorted(filter(_is_mark, set("".join(forms)))))
        self._long = re.compile(f".[{re.escape(marks)}]+") if marks else None
        self._codes: dict[str, str] = {}
        self._texts: dict[int, str] = {}

    def coded(self, form: str) -> str | None:
        """Give the form's units, or None if it could not be put together again from them."""
        if _RESERVED.search(form):
            return None
        if self.are_segments:
            segments = form.split(" ")
            return "".join(map(self._code, segments)) if all(segments) else None
        return self._long.sub(lambda unit: self._code(unit[0]), form) if self._long else form

    def text(self, units: str) -> str:
        """Undo `coded`. Any variables in a template stay, and are units like the others."""
        if self.are_segments:
            units = OR.join(map(" ".join, units.split(OR)))
        return units.translate(self._texts)

    def _code(self, unit: str) -> str:
        if unit not in self._codes:
            self._texts[_FIRST_PRIVATE + len(self._codes)] = unit
            self._codes[unit] = chr(_FIRST_PRIVATE + len(self._codes))
        return self._codes[unit]


def _is_mark(character: str) -> bool:
    """Whether it belongs to the letter before it, as an accent or a length mark does."""
    return unicodedata.category(character) in ("Mn", "Mc", "Me", "Lm") or character == "\u200d"
