"""Learns which of a grammar's types the labels of a word list stand for, such as `n` and `fem`."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from functools import cache
from unicodedata import normalize

from lexconv.filing.word_patterns import NEARLY_ALL, PREDICATE, Word, by_type, is_predicate
from lexconv.model import DOC, TYPE, Path
from lexconv.model.values import same_value, spelling

#: A word's value in each label column, which is empty where it has none.
Labels = tuple[str, ...]

_PART_OF_SPEECH = re.compile(r"ps(_.*)?|u?pos|cat(egory)?|part.of.speech|grammatical-info", re.I)
FREE_TEXT = re.compile(
    r"(?<![a-z])(gloss|def(inition)?|meaning|translation|english|example|note|comment|remark|date|id)"
    r"(e?s)?(?![a-z])",
    re.I,
)
#: A column is free text if it has this many values, and this share of its cells differ.
_MANY_VALUES, _DISTINCT_SHARE = 10, 0.8
#: So many known words are no accident.
_ENOUGH = 3
_MOST_LIKELY = 5


class KnownWords:
    """A grammar's entries, by their orthography and by their type."""

    def __init__(self, entries: list[Word]) -> None:
        self.by_type = by_type(entries)
        self._by_text: dict[str, list[Word]] = defaultdict(list)
        for entry in entries:
            self.add(entry)
        self.category = cache(self._category)
        self._is_exclusive = cache(self._has_one_entry_a_word)

    def add(self, entry: Word) -> None:
        """Let `entries_of` find one more entry."""
        self._by_text[_folded(entry.text)].append(entry)

    def entries_of(self, word: Word) -> list[Word]:
        """List the entries that are spelt like the word, or else like it but for letter case."""
        alike = self._by_text.get(_folded(word.text), [])
        return [entry for entry in alike if entry.text == word.text] or alike

    def entry_for(self, word: Word) -> Word | None:
        """Find an entry that has the word's type, and all the other values that it is given."""
        given = {p.upper(): v for p, v in word.entry.features.items() if p not in (TYPE, DOC)}
        for old in self.entries_of(word):
            stated = {path.upper(): value for path, value in old.entry.features.items()}
            others = (path for path, value in given.items() if spelling(value) != word.text)
            if old.type == word.type and all(
                same_value(stated.get(p, ""), given[p]) for p in others
            ):
                return old
        return None

    def exception_for(self, word: Word) -> Word | None:
        """Find an entry that the word has in the place of one of its type, as a weak noun has."""
        for old in self.entries_of(word):
            types = old.type, word.type
            are_rivals = old.type != word.type and len(set(map(self.category, types))) == 1
            if are_rivals and all(map(self._is_exclusive, types)):
                return old
        return None

    def _category(self, type_: str) -> str:
        """Give the part of speech that most predicates of a type have, if they have one."""
        counts = Counter(map(_part_of_speech, self.by_type.get(type_, ())))
        return max(counts, key=counts.__getitem__, default="")

    def _has_one_entry_a_word(self, type_: str) -> bool:
        """Tell a noun's gender from a verb's frame, of which a word often has several."""
        entries, category = self.by_type.get(type_, []), self.category(type_)
        namesakes = ([self.category(e.type) for e in self.entries_of(each)] for each in entries)
        return sum(each.count(category) == 1 for each in namesakes) >= NEARLY_ALL * len(entries)


def _folded(text: str) -> str:
    return normalize("NFC", text).lower()


def _part_of_speech(entry: Word) -> str:
    values = (v for path, v in entry.entry.features.items() if is_predicate(path))
    found = (PREDICATE.match(spelling(value) or "") for value in values)
    return next((parts[2] for parts in found if parts), "")


def label_columns(words: list[Word], known: KnownWords, remarks: Container[Path]) -> list[Path]:
    """Find the columns that classify the words, with the part of speech first.

    Free text does not, and nor does a column that the known words show to make no difference.
    """
    values: dict[Path, Counter[str]] = defaultdict(Counter)
    for word in words:
        for column, text in word.columns.items():
            values[column][text] += 1
    columns = [
        column
        for column, counts in values.items()
        if column not in remarks and not FREE_TEXT.search(column)
        if len(counts) < max(_MANY_VALUES, _DISTINCT_SHARE * counts.total())
    ]
    columns.sort(key=lambda column: not _PART_OF_SPEECH.fullmatch(column))
    for column in reversed(columns[1:]):
        if _is_idle(column, Labelling(words, columns, known)):
            columns.remove(column)
    return columns


def _is_idle(column: Path, labelling: "Labelling") -> bool:
    """Tell whether labels that differ in this column alone always stand for the same type."""
    at = labelling.columns.index(column)
    types = defaultdict(list)
    for labels, type_ in labelling.types.items():
        types[labels[:at] + labels[at + 1 :]].append(type_)
    repeats = sum(len(each) - 1 for each in types.values())
    return repeats >= _ENOUGH and all(len(set(each)) == 1 for each in types.values())


class Labelling:
    """What the listed words that the lexicon has say about each combination of labels."""

    def __init__(self, words: list[Word], columns: list[Path], known: KnownWords) -> None:
        self.columns, self._known = columns, known
        self.words: dict[Labels, list[Word]] = defaultdict(list)
        for word in words:
            self.words[self.labels_of(word)].append(word)
        self._listings = Counter(w.text for each in self.words.values() for w in _distinct(each))
        #: For each listed word that the lexicon has, the types of its entries.
        self._witnesses = {
            labels: [types for each in _distinct(listed) if (types := self._types_of(each))]
            for labels, listed in self.words.items()
        }
        self._votes = {
            labels: Counter(type_ for types in witnesses for type_ in types)
            for labels, witnesses in self._witnesses.items()
        }
        #: The type of each combination that is settled.
        self.types: dict[Labels, str] = {}
        self._settle()

    def labels_of(self, word: Word) -> Labels:
        return tuple(word.columns.get(column, "") for column in self.columns)

    def _types_of(self, word: Word) -> list[str]:
        """A word that has more labels than types does not show which of them is its entry's."""
        types = list(dict.fromkeys(entry.type for entry in self._known.entries_of(word)))
        return types if len(types) >= self._listings[word.text] else []

    def _settle(self) -> None:
        """Go from the most known words to the fewest, since a homograph belongs to the former."""
        owners: dict[str, Labels] = {}
        pending = sorted(self._votes, key=lambda labels: -len(self._witnesses[labels]))
        # What is settled in the first pass may break a tie in the second.
        for labels in (*pending, *pending):
            votes = self._votes[labels]
            if labels in self.types or not votes:
                continue
            most = max(votes.values())
            # Nothing says that words without labels belong together.
            if not any(labels) and most < _ENOUGH:
                continue
            best = [type_ for type_ in votes if votes[type_] == most]
            if len(best) > 1:
                best = [type_ for type_ in best if type_ not in owners]
            if len(best) != 1 or not self._agree(labels, best[0]):
                continue
            # A few words with the type of another part of speech are its homographs.
            if owners.setdefault(best[0], labels)[:1] == labels[:1] or most >= _ENOUGH:
                self.types[labels] = best[0]

    def _agree(self, labels: Labels, type_: str) -> bool:
        """Known words that lack the type speak against it, unless a few are mere homographs."""
        category, witnesses = self._known.category, self._witnesses[labels]
        alike = sum(category(type_) in map(category, types) for types in witnesses)
        count = self._votes[labels][type_]
        return count >= NEARLY_ALL * alike and 2 * count > len(witnesses)

    def likely_types(self, labels: Labels) -> list[str]:
        """Name the known words' types, then those whose predicates and names suit the labels."""
        votes = self._votes[labels]
        tokens = re.findall(r"[^\W_]+", " ".join(labels).lower())

        def likeness(type_: str) -> tuple[int, bool, int]:
            category, parts = self._known.category(type_), re.split(r"[\W_]", type_)
            named = {part for part in parts for token in tokens if part.startswith(token)}
            suits = bool(category) and "".join(tokens).startswith(category)
            return votes[type_], suits, len(named)

        entries = self._known.by_type
        scores = {type_: likeness(type_) for type_ in entries if type_}
        ranked = sorted(scores, key=lambda t: (scores[t], len(entries[t])), reverse=True)
        best = ranked[:_MOST_LIKELY]
        return [t for t in best if any(scores[t][:2])] or [t for t in best if scores[t][2]]


def _distinct(words: Iterable[Word]) -> Iterable[Word]:
    return {word.text: word for word in words}.values()
