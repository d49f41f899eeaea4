"""Word forms as strings of one character for each sound, so that no sound is ever cut."""

import re
from collections.abc import Collection, Iterable

from lexconv.model.sound_rules import RESERVED, sounds_of
from lexconv.morphology.templates import OR

#: A sound of several characters is given one from this plane for private use.
_FIRST_PRIVATE = 0xF0000
_UNUSABLE = re.compile("[\x00-\x1f\U000f0000-\U0010ffff]")
#: Text without these has one character for each sound as it stands.
_MAY_NEED_CODES = re.compile(r"[^\x20-\u02af\u0370-\u058f]|" + RESERVED.pattern)
_LONGEST_SEGMENT = 4


def are_segments(forms: Collection[str]) -> bool:
    """Tell whether the forms are sequences of segments with spaces between them, as in Paralex."""
    words = [word for form in forms for word in form.split(" ")]
    long = sum(len(word) > _LONGEST_SEGMENT for word in words)
    return len(words) > 2 * len(forms) and long * 20 < len(words)


class Units:
    """Codes the forms of one table, and the symbols of its sound rules."""

    def __init__(self, forms: Collection[str]) -> None:
        self.are_segments = are_segments(forms)
        self._codes: dict[str, str] = {}
        self._texts: dict[int, str] = {}

    def coded(self, form: str) -> str | None:
        """Give the form's units, or None if it could not be put together again from them."""
        if _UNUSABLE.search(form):
            return None
        if self.are_segments:
            segments = form.split(" ")
            return self.of(segments) if all(segments) else None
        return self.of(sounds_of(form)) if _MAY_NEED_CODES.search(form) else form

    def of(self, sounds: Iterable[str]) -> str:
        """Give the units of these sounds."""
        return "".join(map(self._code, sounds))

    def sound(self, unit: str) -> str:
        return self._texts.get(ord(unit), unit)

    def text(self, units: str) -> str:
        """Undo `coded`. Any variables in a template stay, and are units like the others."""
        if self.are_segments:
            units = OR.join(map(" ".join, units.split(OR)))
        return units.translate(self._texts)

    def _code(self, sound: str) -> str:
        if len(sound) == 1 and not RESERVED.match(sound):
            return sound
        if sound not in self._codes:
            self._texts[_FIRST_PRIVATE + len(self._codes)] = sound
            self._codes[sound] = chr(_FIRST_PRIVATE + len(self._codes))
        return self._codes[sound]
