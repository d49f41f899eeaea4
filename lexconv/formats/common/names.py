"""The one reversible scheme for names that a format cannot spell.

- A character that cannot stand in its place is `_xHHHH_`, its code point in hexadecimal.
- The second and later bearers of one name end in `_n2_`, `_n3_`... The empty name is `_n1_`.
- Where a name must begin in a certain way (DATR's capital), one that does not gets `X_`.
- An underscore that would be taken for the start of one of these is itself escaped.
"""

import re
from collections.abc import Callable, Iterable

#: The zero-width non-joiner and joiner are part of spelling, though Python calls them unprintable.
JOINERS = "\u200c\u200d"

_PREFIX = "X_"
_MARK = re.compile(r"_x(10[0-9A-F]{4}|[0-9A-F]{4,5})_|_n[0-9]+_\Z")


class Spelling:
    """Escapes one kind of name for one format, so that reading gives the name back.

    `unsafe` is a regular expression for one character that must be escaped; it may look around.
    `starts_well` says whether a name can do without the prefix.

    >>> spelling = Spelling(unsafe="[ .]")
    >>> spelling.escape("ad hoc")
    'ad_x0020_hoc'
    >>> spelling.unescape("ad_x0020_hoc")
    'ad hoc'
    """

    def __init__(self, unsafe: str, starts_well: Callable[[str], bool] | None = None) -> None:
        self._unsafe = re.compile(unsafe)
        self._unsafe_or_lookalike = re.compile(rf"{unsafe}|_(?=x[0-9A-F]{{4}}|n[0-9]+_\Z)")
        self._starts_well = starts_well

    def escape(self, name: str, number: int = 1) -> str:
        """Spell a name. A `number` above 1 sets it apart from earlier bearers of the name."""
        ending = f"_n{number}_" if number > 1 or not name else ""
        spelt = self._unsafe.sub(_escape, name) + ending
        if "_" in spelt and _MARK.sub(_character, spelt) != name:
            spelt = self._unsafe_or_lookalike.sub(_escape, name) + ending
        if self._starts_well and (spelt.startswith(_PREFIX) or not self._starts_well(spelt)):
            return _PREFIX + spelt
        return spelt

    def unescape(self, spelt: str) -> str:
        """Return the name that a spelling stands for, without its number."""
        spelt = spelt.removeprefix(_PREFIX) if self._starts_well else spelt
        return _MARK.sub(_character, spelt) if "_x" in spelt or spelt.endswith("_") else spelt


def _escape(character: re.Match[str]) -> str:
    return f"_x{ord(character[0]):04X}_"


def _character(mark: re.Match[str]) -> str:
    if not mark[1]:
        return ""
    code = int(mark[1], 16)
    return mark[0] if 0xD800 <= code <= 0xDFFF else chr(code)


class Namespace:
    """Hands out spellings that differ from each other and from the `taken` ones.

    >>> names = Namespace(Spelling(unsafe=" "), ignore_case=True, taken=["top"])
    >>> [names.claim(name) for name in ("bank", "Bank", "top")]
    ['bank', 'Bank_n2_', 'top_n2_']
    """

    def __init__(
        self, spelling: Spelling, *, ignore_case: bool = False, taken: Iterable[str] = ()
    ) -> None:
        self._spelling = spelling
        self._key: Callable[[str], str] = str.casefold if ignore_case else str
        self._bearers = dict.fromkeys(map(self._key, taken), 1)

    def __contains__(self, spelt: str) -> bool:
        return self._key(spelt) in self._bearers

    def claim(self, name: str) -> str:
        """Return a spelling of `name` that is still free, and mark it as taken."""
        spelt = self._spelling.escape(name)
        first = key = self._key(spelt)
        while key in self._bearers:
            self._bearers[first] += 1
            key = self._key(spelt := self._spelling.escape(name, self._bearers[first]))
        self._bearers[key] = 1
        return spelt
