"""Learns how a grammar's lexicon makes an entry of a word: its name, predicate and other values."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from itertools import product
from operator import eq
from typing import NamedTuple

from lexconv.model import DOC, TYPE, Node, Path, Value, paths
from lexconv.model.values import is_string, spelling, string

#: How a predicate `_lemma_pos_sense_rel` starts. The Grammar Matrix has `coord` as a pos.
PREDICATE = re.compile(r"_([^_]+)_(coord|[a-z])")
#: An entry's name is learnt like a string at this path.
NAME: Path = "{name}"
#: What this share of some entries have, they are taken to have as a rule.
NEARLY_ALL = 0.9

_BETWEEN_TOKENS = re.compile(r"[\s!-/:-@\[-`{-~]+")
_NOT_IN_NAMES = re.compile(r"""[\s!"#$%&'(),./:;<=>\[\]^|]+_?""")


class Word(NamedTuple):
    """An entry, its orthography, and what the word list's other columns say of it."""

    entry: Node
    text: str
    columns: dict[Path, str]

    @property
    def type(self) -> str:
        return (spelling(self.entry.features.get(TYPE)) or "").lower()

    def value(self, path: Path) -> Value | None:
        return string(self.entry.name) if path == NAME else self.entry.features.get(path)


class Supplied(NamedTuple):
    """A value that a new entry was given, and how many of how many entries have its like."""

    path: Path
    value: Value
    alike: int
    total: int


class _Template(NamedTuple):
    """What stands around the word in a string, and an ending that goes if a word is left."""

    before: str
    after: str
    dropped: str = ""


class _Spelling(NamedTuple):
    """How a word is spelt inside a string.

    >>> _Spelling(True, "+", False).of("St. John")
    'st+john'
    """

    is_lower: bool
    joiner: str
    has_punctuation: bool

    def of(self, text: str) -> str:
        tokens = text.split() if self.has_punctuation else _BETWEEN_TOKENS.split(text)
        joined = self.joiner.join(filter(None, tokens)) or text
        return joined.lower() if self.is_lower else joined


_SPELLINGS = [_Spelling(*each) for each in product((True, False), (*"_+- ", ""), (True, False))]
_Pattern = _Template | Value | None
#: Gives the group that a word is in, or None if it says nothing of that word.
_Clue = Callable[[Word], Hashable]


class Patterns:
    """The patterns of a lexicon. `relatives` gives the entries that a type without any follows."""

    def __init__(
        self, lexicon: list[Word], new: list[Word], relatives: Callable[[str], list[Word]]
    ) -> None:
        self._by_type = by_type(lexicon)
        self._relatives = relatives
        pairs = (pair for word in new for pair in word.entry.features.items())
        given = dict.fromkeys(path for path, value in pairs if path and not is_string(value))
        self._at = cache(lambda path: _PathPatterns(path, lexicon, given))
        self._paths_of = cache(self._paths)

    def name(self, word: Word) -> str:
        """Give the name that the entries of its type would have for this word."""
        found = self._at(NAME).value(word, self._models(word.type))
        return _NOT_IN_NAMES.sub("_", (found and spelling(found.value)) or word.text)

    def values(self, word: Word) -> Iterator[Supplied]:
        """Give what the entries of its type have and the word lacks, as far as they agree on it."""
        given = word.entry.features
        above = paths.paths_above(given)
        for path in self._paths_of(word.type):
            is_open = path not in above and given.keys().isdisjoint(paths.prefixes(path))
            if is_open and (found := self._at(path).value(word, self._models(word.type))):
                yield found

    def _models(self, type_: str) -> list[Word]:
        return self._by_type.get(type_) or self._relatives(type_)

    def _paths(self, type_: str) -> list[Path]:
        """List the paths that most of the type's entries have, or one that the word list has."""
        models = self._models(type_)
        uses = Counter(path for model in models for path in model.entry.features)
        listed = {path for model in models if model.columns for path in model.entry.features}
        usual = (path for path in uses if 2 * uses[path] > len(models) or path in listed)
        return [path for path in usual if path not in (TYPE, DOC)]


class _PathPatterns:
    """What the entries have at one path, and what that goes with."""

    def __init__(self, path: Path, lexicon: list[Word], given: Iterable[Path]) -> None:
        self._path = path
        having = [word for word in lexicon if word.value(path) is not None]
        self._uses = Counter(word.value(path) for word in having)
        self._words = {word.text for word in lexicon}
        self._column = self._source(having)
        self._votes: Counter[_Spelling] = Counter()
        counts = Counter(word.type for word in having)
        sizes = Counter(word.type for word in lexicon)
        self._usual_in = {t for t, count in counts.items() if count >= NEARLY_ALL * sizes[t]}
        self._seen = [(word, self._pattern(word)) for word in lexicon if word.type in counts]
        self._of_entry = {id(word): pattern for word, pattern in self._seen}
        self._commonest = Counter(self._of_entry.values()).most_common()
        self._of_type: dict[str, Counter[_Pattern]] = {}
        self._clues = self._telling(given)

    def value(self, word: Word, models: list[Word]) -> Supplied | None:
        """Follow the entries that share a telling clue with the word, or else the `models`."""
        if word.type not in self._of_type:
            self._of_type[word.type] = Counter(self._of_entry.get(id(each)) for each in models)
        alike = (groups[key] for clue, groups in self._clues if (key := clue(word)) in groups)
        is_own_type = bool(models) and models[0].type == word.type
        group = next(alike, None) if is_own_type else None
        counts = group or self._of_type[word.type]
        templates = {p: count for p, count in counts.items() if isinstance(p, _Template)}
        total = counts.total()
        # A word needs a name and a predicate, but a constant such as "13" may not spell it.
        share = 0 if self._path == NAME else 0.5 if is_predicate(self._path) else NEARLY_ALL
        if templates and sum(templates.values()) >= share * total:
            usual = max(templates, key=templates.__getitem__)
            if 2 * templates[usual] < total and PREDICATE.match(f"{usual.before}x{usual.after}"):
                usual = self._plain_predicate(usual.after[:3])
            return Supplied(self._path, self._filled(usual, word), counts[usual], total)
        for value, count in counts.most_common(1) if is_own_type and self._path != NAME else ():
            if value is None or isinstance(value, _Template) or count < NEARLY_ALL * total:
                break
            # What one entry alone has may be that word's own.
            if group or (self._uses[value] if is_string(value) else count) > 1:
                return Supplied(self._path, value, count, total)
        return None

    def _plain_predicate(self, part_of_speech: str) -> _Template:
        """Where a type's predicates differ in sense, as `_v_up` and `_v_off` do, guess none."""
        templates = (each for each, _ in self._commonest if isinstance(each, _Template))
        return next(each for each in templates if each.after.startswith(part_of_speech))

    def _source(self, having: list[Word]) -> Path | None:
        """Find the column, such as the gloss, that the strings spell more often than the word."""
        spelt: Counter[Path | None] = Counter({None: 0})
        listed = [word for word in having if word.columns]
        for word in listed:
            if is_string(value := word.value(self._path)):
                texts: dict[Path | None, str] = {None: word.text}
                texts.update(word.columns.items())
                for column, text in texts.items():
                    # A label such as `n` is in the string too, but further on.
                    cuts = _cuts(value.text, text).values()
                    spelt[column] += any(cut.before in ("", "_") for cut in cuts)
        column = max(spelt, key=spelt.__getitem__)
        return column if 2 * spelt[column] > len(listed) else None

    def _text(self, word: Word) -> str:
        return word.columns.get(self._column or TYPE, word.text)

    def _pattern(self, word: Word) -> _Pattern:
        """Cut the word out of its string, and count the ways in which it may be spelt there."""
        value = word.value(self._path)
        if not is_string(value):
            return value
        if cuts := _cuts(value.text, self._text(word)):
            if not _has_one_spelling(self._text(word)):
                self._votes.update(cuts.keys())
            return min(cuts.values(), key=lambda cut: len(cut.before + cut.after))
        if self._path != NAME and (parts := PREDICATE.match(value.text)):
            text, lemma = self._text(word).lower(), parts[1]
            dropped = text.removeprefix(lemma) if text.startswith(lemma) else ""
            return _Template("_", value.text[parts.end(1) :], dropped)
        return value

    def _filled(self, template: _Template, word: Word) -> Value:
        # Where the lexicon has no word to show it, DELPH-IN's conventions hold.
        joiner = "_" if self._path == NAME else "+" if template.before == "_" else " "
        usual = _Spelling(joiner != " ", joiner, True)
        best = max(_SPELLINGS, key=lambda s: (self._votes[s], sum(map(eq, s, usual))))
        text = self._text(word)
        if (base := text.removesuffix(template.dropped)) in self._words:
            text = base
        return string(template.before + best.of(text) + template.after)

    def _telling(
        self, given: Iterable[Path]
    ) -> list[tuple[_Clue, dict[Hashable, Counter[_Pattern]]]]:
        """Keep the clues that halve the exceptions to each type's pattern, the best first."""
        usual_in = self._usual_in

        def initial(word: Word) -> Hashable:
            return word.text[:1].lower() if word.type in usual_in else None

        def stated(path: Path) -> _Clue:
            return lambda w: (w.type, w.entry.features[path]) if path in w.entry.features else None

        def labelled(column: Path, by_type: bool) -> _Clue:
            def clue(word: Word) -> Hashable:
                kind = word.type if by_type else word.type in usual_in
                return (kind, word.columns.get(column)) if word.columns else None

            return clue

        columns = dict.fromkeys(column for word, _ in self._seen for column in word.columns)
        clues = [initial, *(stated(path) for path in given if path != self._path)]
        clues += [labelled(*each) for each in product(columns, (True, False))]
        telling = []
        for clue in clues:
            groups, types = _grouped(self._seen, clue)
            cost = _exceptions(groups) + max(0, len(groups) - len(types))
            if 2 * cost <= (plain := _exceptions(types)) > 0:
                telling.append((cost / plain, clue, groups))
        return [(clue, groups) for _, clue, groups in sorted(telling, key=lambda each: each[0])]


def is_predicate(path: Path) -> bool:
    """Tell whether a path ends in the feature that DELPH-IN grammars have for a predicate."""
    return path.upper().endswith("PRED")


def _has_one_spelling(text: str) -> bool:
    return text == text.lower() and not _BETWEEN_TOKENS.search(text)


def _grouped(
    seen: list[tuple[Word, _Pattern]], clue: _Clue
) -> tuple[dict[Hashable, Counter[_Pattern]], dict[Hashable, Counter[_Pattern]]]:
    """Count the patterns of the words that a clue speaks of: by that clue, and by type."""
    groups: dict[Hashable, Counter[_Pattern]] = defaultdict(Counter)
    types: dict[Hashable, Counter[_Pattern]] = defaultdict(Counter)
    for word, pattern in seen:
        if (key := clue(word)) is not None:
            groups[key][pattern] += 1
            types[word.type][pattern] += 1
    return groups, types


def _exceptions(groups: dict[Hashable, Counter[_Pattern]]) -> int:
    return sum(counts.total() - max(counts.values()) for counts in groups.values())


def _cuts(whole: str, text: str) -> dict[_Spelling, _Template]:
    """Find the text in a string, with no letter beside it, in each way that it may be spelt."""
    spellings = _SPELLINGS[:1] if _has_one_spelling(text) else _SPELLINGS
    found = {each: _cut(whole, each.of(text)) for each in spellings}
    return {each: cut for each, cut in found.items() if cut}


def _cut(whole: str, text: str) -> _Template | None:
    before, found, after = whole.partition(text)
    is_whole = found and not before[-1:].isalpha() and not after[:1].isalpha()
    return _Template(before, after) if is_whole else None


def by_type(words: Iterable[Word]) -> dict[str, list[Word]]:
    """Group the words by their types' names, in lower case."""
    groups = defaultdict(list)
    for word in words:
        groups[word.type].append(word)
    return dict(groups)


def numbered(name: str, is_taken: Callable[[str], bool]) -> str:
    """Count the name's last number up until it is free.

    >>> numbered("bank_n1", {"bank_n1", "bank_n2"}.__contains__), numbered("der", "der".__eq__)
    ('bank_n3', 'der_2')
    """
    stem = name.rstrip("0123456789")
    stem, number = (stem, int(name[len(stem) :])) if stem not in (name, "") else (f"{name}_", 1)
    while is_taken(name):
        number += 1
        name = f"{stem}{number}"
    return name
