"""Finds each entry's stem and predicate, and the word that its name stands for."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from lexconv.model import TYPE, Node, Path, Value
from lexconv.model.values import spelling
from lexconv.report.audit.columns import Column

#: The features under which DELPH-IN grammars put an entry's meaning, the more telling first.
_MEANINGS = ("CARG", "PRED")
_NO_LETTERS = re.compile(r"[\W_]+")
_SAMPLE = 500


class Word(NamedTuple):
    """`stem` has blanks between its tokens. `meaning` is the path of the predicate or constant."""

    position: int
    entry: Node
    stem: str
    meaning: Path | None

    @property
    def type(self) -> Value | None:
        """Give the entry's lexical type, if it has one."""
        return self.entry.features.get(TYPE)

    @property
    def predicate(self) -> str:
        """Give the text of the predicate or constant, which is empty if there is none."""
        return "" if self.meaning is None else spelling(self.entry.features[self.meaning]) or ""

    @property
    def is_named_for_stem(self) -> bool:
        """Tell whether the entry's name contains its stem."""
        return letters(self.stem) in letters(self.entry.name)


def letters(text: str) -> str:
    """Reduce a text to its letters and digits, without case or accents.

    >>> letters("Café_au+lait")
    'cafeaulait'
    """
    return _NO_LETTERS.sub(
        "", normalize("NFKC", _NO_LETTERS.sub("", normalize("NFD", text)))
    ).lower()


def last_feature(path: Path) -> str:
    """Give the last feature of a path, in capitals."""
    return path.rpartition("|")[2].upper()


def stem_paths(entries: Sequence[Node], columns: Sequence[Column]) -> list[Path]:
    """Find the paths that spell the word: a list of tokens, or a column that the names repeat."""
    varied = [
        c for c in columns if 2 * len(c.rows) > len(entries) and 4 * len(c.values) > len(c.rows)
    ]
    known = {column.path for column in columns}
    for column in varied:
        feature, _, rest = column.path.partition("|")
        if feature.upper() in ("STEM", "ORTH") and last_feature(rest) == "FIRST":
            found = [column.path]
            while (following := f"{found[-1][: -len('FIRST')]}REST|FIRST") in known:
                found.append(following)
            return found
    sample = entries[:: 1 + len(entries) // _SAMPLE]
    repeats = Counter(
        column.path
        for column in varied
        for entry in sample
        if (text := spelling(entry.features.get(column.path)))
        and len(text) > 1
        and entry.name.casefold().startswith(text.casefold())
    )
    return [path for path, count in repeats.most_common(1) if 2 * count > len(sample)]


def meaning_paths(columns: Sequence[Column]) -> list[Path]:
    """Find the paths of constants and then those of predicates, each the most varied first."""
    ranked = sorted(columns, key=lambda column: -len(column.values))
    return [c.path for feature in _MEANINGS for c in ranked if last_feature(c.path) == feature]


def words_of(entries: Sequence[Node], stems: list[Path], meanings: list[Path]) -> list[Word]:
    """List the entries that have a stem."""
    words = []
    for position, entry in enumerate(entries):
        pairs = entry.features
        if stem := " ".join(filter(None, (spelling(pairs.get(path)) for path in stems))):
            meaning = next((path for path in meanings if path in pairs), None)
            words.append(Word(position, entry, stem, meaning))
    return words
