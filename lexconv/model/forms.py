"""A word form as an expression: text, and references to other paths of the same entry.

How the parts make a word is known only here. `references` looks the paths up in an entry's pairs.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from lexconv.model.paths import Path
from lexconv.model.sound_rules import Phonology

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
        """Put what is known in place of the references to it. The others stay."""
        parts: list[Part] = []
        for part in self.parts:
            found = part if isinstance(part, str) else known.get(part.path, part)
            parts += found.parts if isinstance(found, Form) else [found]
        return self._replace(parts=_merged(parts))

    def matches(self, word: str) -> Iterator[dict[Path, str]]:
        """Yield the stems, none empty, with which it evaluates to the word. Long ones first."""
        return _matches(self.parts, word, {})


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
