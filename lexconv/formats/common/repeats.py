"""Remember what the text of an entry gave, so that entries that repeat it can be alike."""

from collections.abc import Hashable
from typing import TypeVar

_Key = TypeVar("_Key", bound=Hashable)
_Reading = TypeVar("_Reading")

#: The bytes that the keys may take in all, and what each counts for besides its own.
_ROOM, _OVERHEAD = 32 << 20, 200
#: After this many entries, a lexicon in which nearly all were new is taken to have no repeats.
_TRIAL, _NEARLY_ALL = 3000, 0.95


class Repeats(dict[_Key, _Reading]):
    """Keeps the first readings. Once it no longer `pays`, a reader need not ask it."""

    pays = True
    _room = _ROOM

    def remember(self, key: _Key, reading: _Reading, size: int, entries_read: int) -> None:
        """Keep a reading under a key of about `size` bytes, if there is room."""
        if entries_read >= _TRIAL and len(self) >= _NEARLY_ALL * entries_read:
            self.pays = False
            self.clear()
        elif self._room > 0:
            self._room -= size + _OVERHEAD
            self[key] = reading
