"""Takes a cell's form apart into what a word's own line holds, and the affixes around that."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lexconv.model import Form, Pairs, Path, Value
from lexconv.model.paths import MAX_DEPTH
from lexconv.model.references import forms_in
from lexconv.model.sound_rules import Phonology
from lexconv.model.values import spelling
from lexconv.morphology.columns import variants
from lexconv.morphology.marks import is_gap_mark
from lexconv.morphology.templates import SEPARATOR

#: The slash of a symbol such as {a/o} parts no variants.
_OUTSIDE_SYMBOLS = re.compile(SEPARATOR.pattern + r"(?![^{}]*\})")


class Piece(NamedTuple):
    """Text that all the words of a class have, or else the path of a word's own text."""

    text: str = ""
    path: Path = ""
    #: The path of the affix or stem that it is part of, and that morph's place in the form.
    slot: Path = ""
    morph: int = 0


class Template(NamedTuple):
    """One variant of one cell."""

    cell: Path
    prefixes: tuple[Piece, ...]
    #: From the first piece of the root, or a stem that is stated as text, to the last.
    base: tuple[Piece, ...]
    suffixes: tuple[Piece, ...]

    def own_paths(self) -> tuple[Path, ...]:
        return tuple(piece.path for piece in self.base if piece.path)

    def word(self, own: dict[Path, str], phonology: Phonology | None) -> str:
        """Give the form that the analyser will have, for a word with these texts of its own."""
        morphs: dict[int, list[str]] = {}
        for piece in (*self.prefixes, *self.base, *self.suffixes):
            morphs.setdefault(piece.morph, []).append(own[piece.path] if piece.path else piece.text)
        if phonology and phonology.names_boundary:
            return phonology.spell(map((" " * phonology.has_segments).join, morphs.values()))
        texts = [text for pieces in morphs.values() for text in pieces]
        return phonology.spell(texts) if phonology else "".join(texts)


def kind_of(path: Path) -> str:
    """Give `root`, `stem`, `particle`, or the name of a slot."""
    return path.partition("|")[0].rstrip("_")


def own_texts(pairs: Pairs, hidden: frozenset[Path]) -> dict[Path, str]:
    """Find the roots, stems and particles that are stated as text."""
    own = (
        path for path in pairs if path in hidden and kind_of(path) in ("root", "stem", "particle")
    )
    return {path: text for path in own if (text := spelling(pairs[path])) is not None}


def cell_words(value: Value | None, name: str) -> list[str]:
    """List a cell's variants. A sign that is in the lexeme's name is part of the word.

    >>> cell_words("Tages, Tags", "Tag"), cell_words("AC/DCs", "AC/DC"), cell_words("—", "Tag")
    (['Tages', 'Tags'], ['AC/DCs'], [])
    """
    words: list[str] = []
    for text in filter(None, map(spelling, variants(value or ""))):
        pieces = SEPARATOR.split(text)
        is_whole = not all(pieces) or any(sign.strip() in name for sign in pieces[1::2])
        words += [text] if is_whole or is_gap_mark(text) else pieces[::2]
    return [word for word in dict.fromkeys(words) if not is_gap_mark(word)]


class Templates:
    """Finds the templates of a word with these pairs, whatever its own texts are."""

    def __init__(self, pairs: Pairs, hidden: frozenset[Path]) -> None:
        self._pairs, self._hidden, self._own = pairs, hidden, own_texts(pairs, hidden)

    def of(self, cell: Path) -> Iterator[Template]:
        """A form that needs what the word lacks has none, and nor has one without a root."""
        for form in self._forms(cell):
            try:
                pieces = list(self._pieces(form))
            except LookupError:
                continue
            for variant in _variants(pieces):
                places = [n for n, p in enumerate(variant) if kind_of(p.path) in ("root", "stem")]
                if places:
                    start, end = places[0], places[-1] + 1
                    yield Template(cell, variant[:start], variant[start:end], variant[end:])

    def _forms(self, cell: Path, depth: int = 0) -> Iterator[Form]:
        """Follow referrals to the cells that have the forms."""
        for form in forms_in(self._pairs.get(cell, "")):
            if len(form.parts) > 1 or not self._hidden.isdisjoint(form.paths()):
                yield form
            elif form.paths() and depth < MAX_DEPTH:
                yield from self._forms(form.paths()[0], depth + 1)

    def _pieces(self, form: Form) -> Iterator[Piece]:
        for morph, part in enumerate(form.parts):
            if isinstance(part, str):
                yield Piece(part, morph=morph)
            else:
                for text, path in self._texts(part.path):
                    yield Piece(text, path, part.path, morph)

    def _texts(self, path: Path, depth: int = 0) -> Iterator[tuple[str, Path]]:
        value = self._pairs[path]
        if path in self._own:
            yield "", path
        elif path in self._hidden and (text := spelling(value)) is not None:
            yield text, ""
        elif isinstance(value, Form) and depth < MAX_DEPTH:
            for part in value.parts:
                yield from (
                    [(part, "")] if isinstance(part, str) else self._texts(part.path, depth + 1)
                )
        else:
            raise LookupError(path)


def _variants(pieces: list[Piece]) -> list[tuple[Piece, ...]]:
    found: list[list[Piece]] = [[]]
    for piece in pieces:
        first, *others = _OUTSIDE_SYMBOLS.split(piece.text)[::2]
        found[-1].append(piece._replace(text=first))
        found += ([piece._replace(text=text)] for text in others)
    return list(map(tuple, found))
