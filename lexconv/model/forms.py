"""A word form as an expression: text, and references to other paths of the same entry.

How the parts make a word is known only here. `references` looks the paths up in an entry's pairs.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from lexconv.model.paths import Path
from lexconv.model.sound_rules import RESERVED, Phonology, is_symbol, sounds_of

#: The ways to match a text grow as a power of the stems.
_MOST_STEMS_MATCHED = 6
_WORDED_REFERENCE = re.compile("<([^<>]+)>")


class Reference(NamedTuple):
    """Stands for the entry's text at a path, such as its root or another of its forms."""

    path: Path

    def __str__(self) -> str:
        return f"<{self.path}>"


Part = str | Reference


class Form(NamedTuple):
    """Holds the parts that join to one word form.

    >>> participle = Form.parse("ge<root>t")
    >>> participle.parts
    ('ge', Reference(path='root'), 't')
    >>> participle.evaluate({"root": "mach"})
    'gemacht'
    >>> list(participle.matches("gesagt"))
    [{'root': 'sag'}]
    >>> print(Form.parse("<participle>e").inlined({"participle": participle}))
    ge<root>te
    """

    parts: tuple[Part, ...]
    #: The sound rules that the joined parts pass through. Each part is then a morph.
    phonology: Phonology | None = None

    @classmethod
    def of(cls, parts: Iterable[Part], phonology: Phonology | None = None) -> "Form":
        """Make a form in which no text is empty or follows another."""
        return cls(_merged(parts), phonology)

    @classmethod
    def parse(cls, text: str) -> "Form":
        """Read the wording that `str` gives."""
        pieces = enumerate(_WORDED_REFERENCE.split(text))
        return cls.of(Reference(piece) if n % 2 else piece for n, piece in pieces)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))

    def paths(self) -> list[Path]:
        """List the paths that it refers to, in order."""
        return [part.path for part in self.parts if isinstance(part, Reference)]

    def evaluate(self, stems: Mapping[Path, str]) -> str:
        """Give the word, from the text at each of the paths."""
        if self.phonology:
            morphs = [part if isinstance(part, str) else stems[part.path] for part in self.parts]
            return self.phonology.spell(morphs)
        word = ""
        for part in self.parts:
            word += part if isinstance(part, str) else stems[part.path]
        return word

    def inlined(self, known: Mapping[Path, "str | Form"]) -> "Form":
        """Put what is known in place of the references to it. The others stay.

        So does one to a form whose parts would meet other rules or boundaries here than there.
        """
        parts: list[Part] = []
        for part in self.parts:
            found = part if isinstance(part, str) else known.get(part.path, part)
            if not isinstance(found, Form):
                parts.append(found)
            elif len(self.parts) == 1 and not self.phonology:
                return found
            else:
                parts += found.parts if self._takes_parts_of(found) else [part]
        if self.phonology:
            return Form(tuple(filter(None, parts)), self.phonology)
        return Form.of(parts)

    def _takes_parts_of(self, inner: "Form") -> bool:
        keeps_apart = self.phonology and self.phonology.names_boundary
        return not inner.phonology and not (keeps_apart and len(inner.parts) > 1)

    def matches(self, word: str) -> Iterator[dict[Path, str]]:
        """Yield the stems, none empty, with which it evaluates to the word. Long ones first.

        Through sound rules, these are only the stems that stand in the word as they are.
        """
        if not self.phonology:
            return _matches(self.parts, word, {})
        return (stems for stems in self.possible_stems(word) if self.evaluate(stems) == word)

    def possible_stems(self, word: str) -> Iterator[dict[Path, str]]:
        """Yield what is left of the word without about as many sounds as the affixes have."""
        places = [n for n, part in enumerate(self.parts) if isinstance(part, Reference)]
        if not places or RESERVED.search(word):
            return
        are_segments = bool(self.phonology and self.phonology.has_segments)
        separator = " " * are_segments
        middle: list[Part] = []
        for part in self.parts[places[0] : places[-1] + 1]:
            plain = [part] if isinstance(part, Reference) else _plain_sounds(part, are_segments)
            middle += (piece for each in plain for piece in (separator, each))
        sounds, parts = sounds_of(word, are_segments), _merged(middle[1:])
        before = _lengths(self.parts[: places[0]], are_segments)
        after = _lengths(self.parts[places[-1] + 1 :], are_segments)
        for start, cut in sorted(product(before, after), key=sum):
            if start + cut < len(sounds):
                yield from _matches(parts, separator.join(sounds[start : len(sounds) - cut]), {})


def _plain_sounds(text: str, are_segments: bool) -> list[Part]:
    return [sound for sound in sounds_of(text, are_segments) if not is_symbol(sound)]


def _lengths(affixes: Sequence[Part], are_segments: bool) -> range:
    """Give the numbers of sounds that affixes may take up, if rules can add or delete one."""
    if not affixes:
        return range(1)
    texts = list(map(str, affixes))
    fewest = sum(len(_plain_sounds(text, are_segments)) for text in texts)
    most = sum(len(sounds_of(text, are_segments)) for text in texts)
    return range(max(0, fewest - 1), most + 2)


def _merged(parts: Iterable[Part]) -> tuple[Part, ...]:
    merged: list[Part] = []
    for part in parts:
        if isinstance(part, str) and merged and isinstance(last := merged[-1], str):
            merged[-1] = last + part
        elif part:
            merged.append(part)
    return tuple(merged)


def _matches(
    parts: tuple[Part, ...], text: str, stems: dict[Path, str]
) -> Iterator[dict[Path, str]]:
    for position, part in enumerate(parts):
        if isinstance(part, Reference) and part.path not in stems:
            rest = parts[position + 1 :]
            for end in _stem_ends(rest, text) if len(stems) < _MOST_STEMS_MATCHED else ():
                yield from _matches(rest, text[end:], stems | {part.path: text[:end]})
            return
        known = part if isinstance(part, str) else stems[part.path]
        if not text.startswith(known):
            return
        text = text[len(known) :]
    if not text:
        yield stems


def _stem_ends(rest: tuple[Part, ...], text: str) -> list[int]:
    """List where a stem at the text's start may end, if the rest's fixed parts are to follow it."""
    latest = len(text)
    if not rest:
        return [latest] if text else []
    if isinstance(last := rest[-1], str) and not text.endswith(last):
        return []
    for part in reversed(rest):
        if (latest := text.rfind(part, 0, latest) if isinstance(part, str) else latest - 1) < 1:
            return []
    following = rest[0] if isinstance(rest[0], str) else ""
    return [end for end in range(latest, 0, -1) if text.startswith(following, end)]
