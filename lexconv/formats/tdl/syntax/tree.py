"""The syntax tree of TDL, and the types and strings that a definition holds.

Names are as they are spelt, and comments stay in the source.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from lexconv.errors import Problem, Severity
from lexconv.formats.common.source import Source


@dataclass(slots=True)
class TypeIdentifier:
    name: str


@dataclass(slots=True)
class String:
    """Also a 'symbol, which the compilers take for a string."""

    text: str


@dataclass(slots=True)
class Regex:
    pattern: str


@dataclass(slots=True)
class Coreference:
    name: str


@dataclass(slots=True)
class Avm:
    features: tuple[tuple[tuple[str, ...], "Conjunction"], ...]


@dataclass(slots=True)
class ConsList:
    items: tuple["Conjunction", ...]
    tail: "Conjunction | None" = None
    open: bool = False


@dataclass(slots=True)
class DiffList:
    items: tuple["Conjunction", ...]


Term = TypeIdentifier | String | Regex | Coreference | Avm | ConsList | DiffList
Conjunction = tuple[Term, ...]

#: A word that starts with one of these is a string.
QUOTES = "\"'"
_ESCAPED = re.compile(r"\\(.)")


def string_text(word: str) -> str:
    """Return the characters of a quoted string or a 'symbol."""
    if word[0] == "'":
        return word[1:]
    return _ESCAPED.sub(r"\1", word[1:-1]) if "\\" in word else word[1:-1]


def word_term(word: str) -> TypeIdentifier | String:
    """Return the string or the type that a word spells."""
    return String(string_text(word)) if word[0] in QUOTES else TypeIdentifier(word)


@dataclass(eq=False)
class Shape:
    """What the bodies that differ only in their types and strings have in common.

    Each String in `terms` is a slot: its text is a position among a definition's words.
    """

    terms: Conjunction
    affix: str = ""

    @cached_property
    def top_slots(self) -> list[int]:
        """The positions of the words that stand outside all brackets."""
        return [int(term.text) for term in self.terms if isinstance(term, String)]


class Outline:
    """What the bodies that differ only in their strings have in common.

    Each of `words` is a type, or a position among a definition's strings.
    """

    __slots__ = ("docstring_places", "shape", "supertypes", "words")

    def __init__(self, shape: Shape, words: Sequence[str | int]) -> None:
        self.shape = shape
        self.words = words
        top = [words[slot] for slot in shape.top_slots]
        self.supertypes = tuple([word for word in top if isinstance(word, str)])
        #: A string among the supertypes is a docstring of the oldest kind.
        self.docstring_places = [word for word in top if isinstance(word, int)]


@dataclass(slots=True, eq=False)
class Definition:
    """`start` and `end` are positions in the source's text: the name, and just past the dot."""

    name: str
    operator: str
    outline: Outline
    strings: Sequence[str]
    source: Source
    start: int
    end: int
    line: int
    #: Those in three quotation marks, as they are written.
    long_docstrings: Sequence[str] = ()

    @property
    def docstrings(self) -> list[str]:
        """The docstrings of either kind, with their quotation marks."""
        short = (self.strings[place] for place in self.outline.docstring_places)
        return [*short, *self.long_docstrings]

    @property
    def shape(self) -> Shape:
        return self.outline.shape

    @property
    def words(self) -> list[str]:
        """The types and strings, as they are written."""
        return [w if isinstance(w, str) else self.strings[w] for w in self.outline.words]

    @property
    def terms(self) -> Conjunction:
        """The body, built anew at each call."""
        return _fill(self.shape.terms, self.words)

    @property
    def supertypes(self) -> tuple[str, ...]:
        return self.outline.supertypes

    @property
    def affix(self) -> str:
        return self.shape.affix

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def is_in(self, file: str) -> bool:
        """Tell whether it stands in this file, however the path is spelt."""
        return self.source.name == file or Path(self.source.name).resolve() == Path(file).resolve()

    def problem(self, message: str, near: str = "", severity: Severity = "error") -> Problem:
        """A problem at the word `near` in the body, or else at the name."""
        word = re.compile(rf"(?<![\w+*?-]){re.escape(near)}(?![\w+*?-])", re.IGNORECASE)
        found = near and word.search(self.source.text, self.start + len(self.name), self.end)
        return self.source.problem_at(message, found.start() if found else self.start, severity)


def _fill(terms: Conjunction, words: Sequence[str]) -> Conjunction:
    return tuple([_fill_term(term, words) for term in terms])


def _fill_term(term: Term, words: Sequence[str]) -> Term:
    if isinstance(term, String):
        return word_term(words[int(term.text)])
    if isinstance(term, Avm):
        return Avm(tuple([(path, _fill(value, words)) for path, value in term.features]))
    if isinstance(term, ConsList | DiffList):
        items = tuple([_fill(item, words) for item in term.items])
        if isinstance(term, DiffList):
            return DiffList(items)
        return ConsList(items, term.tail and _fill(term.tail, words), term.open)
    return term


@dataclass(slots=True)
class Begin:
    kind: Literal["type", "instance"]
    status: str
    source: Source
    start: int


@dataclass(slots=True)
class End:
    kind: Literal["type", "instance"]
    source: Source
    start: int


@dataclass(slots=True)
class Include:
    file: str
    source: Source
    start: int
    #: Unknown for a file that a configuration names.
    end: int = -1


@dataclass(slots=True)
class LetterSet:
    """A letter set or a wild card."""

    text: str
    source: Source
    start: int


Statement = Definition | Begin | End | Include | LetterSet


def is_bare(definition: Definition) -> bool:
    """Tell whether a definition only names supertypes, as `sg := number.` does."""
    return 0 < len(definition.supertypes) == len(definition.shape.terms)


def used_as_values(definitions: Iterable[Definition]) -> Iterator[str]:
    """Give the lower-case names of the types that stand as values in some definitions."""
    for definition in {definition.outline: definition for definition in definitions}.values():
        yield from _type_names(
            tuple(t for t in definition.terms if not isinstance(t, TypeIdentifier))
        )


def used_features(terms: Conjunction) -> Iterator[str]:
    """Give the features at any depth, as they are spelt."""
    for term in terms:
        if isinstance(term, Avm):
            for path, value in term.features:
                yield from (*path, *used_features(value))
        elif isinstance(term, ConsList | DiffList):
            yield from (feature for item in term.items for feature in used_features(item))


def _type_names(terms: Conjunction) -> Iterator[str]:
    for term in terms:
        if isinstance(term, TypeIdentifier):
            yield term.name.lower()
        elif isinstance(term, Avm):
            for _, value in term.features:
                yield from _type_names(value)
        elif isinstance(term, ConsList | DiffList):
            for item in (*term.items, getattr(term, "tail", None) or ()):
                yield from _type_names(item)


def string_paths(definition: Definition) -> dict[tuple[str, ...], int]:
    """Map the path of each string, or list that starts with one, to its place in `strings`."""
    words = definition.outline.words
    return {
        path: place
        for path, slot in _slots(definition.shape.terms, ())
        if path and isinstance(place := words[slot], int)
    }


def _slots(terms: Conjunction, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], int]]:
    for term in terms:
        if isinstance(term, String):
            yield path, int(term.text)
        elif isinstance(term, Avm):
            for features, value in term.features:
                yield from _slots(value, (*path, *map(str.upper, features)))
        elif isinstance(term, ConsList | DiffList) and term.items:
            yield from _slots(tuple(t for t in term.items[0] if isinstance(t, String)), path)
