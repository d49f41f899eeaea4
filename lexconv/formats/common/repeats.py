"""Remember what the text of an entry gave, so that entries that repeat it can be alike."""

from typing import TypeVar

_Text = TypeVar("_Text", str, bytes)
_Reading = TypeVar("_Reading")

#: The characters that are remembered in all, and what a text counts for besides its own.
_ROOM, _OVERHEAD = 16 << 20, 200
MOST_REPEATS = _ROOM // _OVERHEAD


class Repeats(dict[_Text, _Reading]):
    """Keeps only the first texts, so that a lexicon without repeats is not held twice."""

    _room = _ROOM

    def remember(self, text: _Text, reading: _Reading) -> None:
        if self._room > 0:
            self._room -= len(text) + _OVERHEAD
            self[text] = reading
