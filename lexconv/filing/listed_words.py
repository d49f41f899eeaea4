"""Finds the words in a table or dictionary, and tells their labels from a grammar's paths."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import replace
from typing import Literal
from unicodedata import is_normalized, normalize

from lexconv.filing.word_patterns import NEARLY_ALL, Word
from lexconv.model import DOC, TYPE, Group, Hierarchy, Node, Pairs, Path, Value, paths
from lexconv.model.values import is_string, spelling, string

_WORD_HEADERS = ("word", "lemma", "headword", "lexeme")
_NormalForm = Literal["NFC", "NFD"]
_NORMAL_FORMS: tuple[_NormalForm, ...] = ("NFC", "NFD")
_SENSE = re.compile(r"sense\|(?:(?:REST\|)*FIRST\|)?")


def orthography(pairs: Pairs, orth_path: Path) -> str:
    """Give an entry's words with blanks between them, from a list or from one text."""
    below = f"{orth_path}|"
    return " ".join(
        spelling(value) or ""
        for path, value in pairs.items()
        if f"{path.upper()}|".startswith(below) and (isinstance(value, str) or is_string(value))
    )


def listed_words(listed: Hierarchy, features: Container[str], orth_path: Path) -> Iterator[Word]:
    """Give each row, or each sense, with the grammar's paths in its entry and the rest as columns.

    The entry keeps its name only if that is not there to spell the word.
    """
    names_are_words = listed.layout and listed.layout.name_header.lower() in _WORD_HEADERS
    for row in listed.entries:
        for pairs in _senses(row.features) if listed.dictionary else [row.features]:
            own, columns = _divided(pairs, features)
            if text := orthography(own, orth_path):
                name = "" if names_are_words else row.name
            else:
                header = next((c for c in columns if c.lower() in _WORD_HEADERS), None)
                name, text = "", columns.pop(header) if header else _headword(row)
                own = {orth_path: text} | own
            entry = Node(name, row.parents, own, row.file, row.line, row.about)
            yield Word(entry, " ".join(text.split()), columns)


def _headword(row: Node) -> str:
    """A dictionary's entry that has none is named by its number or identifier, which is no word."""
    spelt_at = [path for path, value in row.features.items() if value == row.name]
    return "" if spelt_at == ["@id"] or re.fullmatch(r"entry-\d+", row.name) else row.name


def lacks_header(listed: Hierarchy, words: list[Word]) -> bool:
    """Tell whether a table's header is one more row: a bare word, or one with a listed label."""
    if not listed.layout or listed.layout.name_header.lower() in (*_WORD_HEADERS, "id"):
        return False
    is_bare = not listed.layout.columns
    return is_bare or any(c == label for word in words for c, label in word.columns.items())


def accented_like(lexicon: list[Word], words: list[Word]) -> list[Word]:
    """Compose or decompose the rows' accents as the lexicon does, since ACE compares bytes."""
    texts = [word.text for word in lexicon if not word.text.isascii()]
    for form in _NORMAL_FORMS:
        if sum(is_normalized(form, text) for text in texts) >= NEARLY_ALL * len(texts):
            return [_normalized(form, word) for word in words]
    return words


def _normalized(form: _NormalForm, word: Word) -> Word:
    def respelt(value: Value) -> Value:
        if is_string(value):
            return string(normalize(form, value.text))
        return normalize(form, value) if isinstance(value, str) else value

    entry = word.entry
    # An entry in TDL stays as written.
    if not isinstance(entry.features.get(TYPE, ""), str):
        return word
    pairs = {path: respelt(value) for path, value in entry.features.items()}
    entry = replace(entry, name=normalize(form, entry.name), features=pairs)
    return word._replace(entry=entry, text=normalize(form, word.text))


def remarks(listed: Hierarchy) -> set[Path]:
    """Name the columns that a dictionary's format reserves for glosses, forms and the like."""
    if not listed.dictionary:
        return set()
    reserved = listed.dictionary.remarks | listed.dictionary.cells
    grammar = set(listed.paths()) - reserved
    return {_SENSE.sub("", path) for path in reserved} - grammar


def _divided(pairs: Pairs, features: Container[str]) -> tuple[Pairs, dict[Path, str]]:
    own: Pairs = {}
    columns = {}
    for path, value in pairs.items():
        dotted = path.strip().replace(".", "|")
        # Beside a type, a header in capitals is meant for a path even if it is misspelt.
        is_meant = TYPE in pairs and path.isupper()
        if path in (TYPE, DOC) or is_meant or paths.split(dotted.upper())[0] in features:
            own[dotted] = value
        elif text := _text(value):
            columns[path] = text
    return own, columns


def _text(value: Value) -> str:
    members = value.members if isinstance(value, Group) else [value]
    return normalize("NFC", ", ".join(filter(None, map(spelling, members)))).strip()


def _senses(pairs: Pairs) -> Iterator[Pairs]:
    """Give each sense's fields, together with those of the whole entry.

    >>> list(_senses({"ps": "n", "sense|FIRST|ge": "day", "sense|REST|FIRST|ge": "date"}))
    [{'ps': 'n', 'ge': 'day'}, {'ps': 'n', 'ge': 'date'}]
    """
    shared: Pairs = {}
    senses: dict[str, Pairs] = defaultdict(dict)
    for path, value in pairs.items():
        if not (sense := _SENSE.match(path)):
            shared[path] = value
        elif _text(value):
            senses[sense[0]][path[sense.end() :]] = value
    if not senses:
        yield shared
    for fields in senses.values():
        yield from _senses(shared | fields)
