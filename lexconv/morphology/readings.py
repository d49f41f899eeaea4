"""Reads each word as morphs in positions around a stem, with the sound rules undone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexconv.morphology.cells import Grid
from lexconv.morphology.first_cuts import Cut
from lexconv.morphology.positions import AFTER, BEFORE, MUTATION, PREFIX, SUFFIX, Layout, Position
from lexconv.morphology.underlying import Occurrence, Source, Underlier
from lexconv.morphology.words import Word

#: One lexeme's words, each with its cut.
CutWords = Sequence[tuple[Word, Cut]]
_PROBES = 4


class Morph(NamedTuple):
    """The underlying affixes that would give what a word has in one position, the best first."""

    position: Position
    sources: tuple[str, ...]


class Reading(NamedTuple):
    """One word, apart from the text of its stem."""

    cell: int
    separator: str
    morphs: tuple[Morph, ...]
    #: The number of its underlying stem, with the triggers that may follow. None if none gives it.
    stem: tuple[int, frozenset[str]] | None


class Lexeme(NamedTuple):
    stems: list[str]
    #: Each word's place among `Reader.readings`.
    words: tuple[int, ...]


class Reader:
    """Learns the underlying affixes from a sample of lexemes, and then reads any lexeme."""

    def __init__(
        self, grid: Grid, layout: Layout, underlier: Underlier, lexemes: Sequence[CutWords]
    ) -> None:
        self._values = [grid.values[cell] for cell in grid.cells]
        self._layout, self._underlier = layout, underlier
        #: The sides on which any word has something, each with the word's cell.
        self._used = _sides_in_use(lexemes)
        self.readings: list[Reading] = []
        self._numbers: dict[Reading, int] = {}
        self._morphs: dict[tuple[object, ...], tuple[tuple[Morph, ...], int]] = {}
        self._affixes: dict[tuple[Position, object], list[str]] = defaultdict(list)

    def learn(self, sample: Sequence[CutWords]) -> None:
        """Find the underlying affixes of each feature."""
        alike = Counter(self._key(word, cut) for words in sample for word, cut in words)
        seen: dict[tuple[Position, object], Counter[Occurrence]] = defaultdict(Counter)
        for key, count in alike.items() if self._underlier.phonology.rules else ():
            for position, occurrence in self._occurrences(*key):
                seen[position, self._features(position, key[0])][occurrence] += count
        for (position, features), counts in seen.items():
            self._affixes[position, features] = self._underlier.affixes(
                counts, position.is_before_stem
            )

    def _key(
        self, word: Word, cut: Cut, stem: str = ""
    ) -> tuple[int, str, str, str, str, str, str]:
        """Give all that a word's affixes depend on: those as spelt, and the stem's two ends."""
        start, end = self._underlier.ends(stem or cut.stem)
        return word.cell, word.before, cut.prefix, start, end, cut.suffix, word.after

    def _features(self, position: Position, cell: int) -> object:
        return cell if position.key is None else tuple(self._values[cell][d] for d in position.key)

    def _occurrences(
        self, cell: int, before: str, prefix: str, start: str, end: str, suffix: str, after: str
    ) -> Iterator[tuple[Position, Occurrence]]:
        """Yield a word's morphs in order, each with what stands between it and the stem."""
        context = self._underlier.context
        prefixes, suffixes = self._layout.morphs(cell, (before, prefix, suffix, after))
        for number, (position, morph) in enumerate(prefixes):
            if position.key is not None or (position.side, cell) in self._used:
                inner = "".join(text for _, text in prefixes[number + 1 :])
                yield position, (context(inner + start, is_prefix=True), morph)
        for position, morph in suffixes:
            if position.key is not None or (position.side, cell) in self._used:
                yield position, (context(end, is_prefix=False), morph)
            end += morph

    def _morphs_of(self, word: Word, cut: Cut, stem: str = "") -> tuple[tuple[Morph, ...], int]:
        """Give a word's morphs, and how many of them are not the usual ones of their features."""
        if (found := self._morphs.get(key := self._key(word, cut, stem))) is None:
            morphs, unusual = [], 0
            for position, occurrence in self._occurrences(*key):
                affixes = self._affixes[position, self._features(position, word.cell)]
                sources = self._underlier.sources(affixes, occurrence, position.is_before_stem)
                morphs.append(Morph(position, tuple(sources)))
                unusual += sources[:1] != affixes[:1]
            found = self._morphs[key] = tuple(morphs), unusual
        return found

    def read(self, words: CutWords) -> Lexeme:
        morphs, silent_vowel = self._best_morphs(words)
        sites = [self._underlier.site(cut) for _, cut in words]
        stems, sources = self._underlier.stems(Counter(sites))
        if silent_vowel:
            stems = [self._underlier.with_silent_vowel(stem, silent_vowel) for stem in stems]
        numbers = []
        for (word, _), own, site in zip(words, morphs, sites, strict=True):
            reading = self._reading(word, own, sources.get(site))
            if reading not in self._numbers:
                self._numbers[reading] = len(self.readings)
                self.readings.append(reading)
            numbers.append(self._numbers[reading])
        return Lexeme(stems, tuple(numbers))

    def _reading(self, word: Word, morphs: tuple[Morph, ...], source: Source | None) -> Reading:
        if source and self._underlier.before[1:]:
            morphs += (Morph(Position(MUTATION, MUTATION), tuple(sorted(source.before))),)
        return Reading(word.cell, word.separator, morphs, source and (source.number, source.after))

    def _best_morphs(self, words: CutWords) -> tuple[list[tuple[Morph, ...]], str]:
        """Give the words' morphs, and the stem's silent vowel that makes most of them usual."""
        best, mark = [self._morphs_of(word, cut) for word, cut in words], ""
        odd = [number for number, (_, count) in enumerate(best) if count]
        # A few of the words show whether a vowel is worth trying on all.
        probes = odd[:: 1 + len(odd) // _PROBES]
        for vowel in self._underlier.silent_vowels if odd else ():
            if all(self._with_vowel(*words[n], vowel)[1] >= best[n][1] for n in probes):
                continue
            unusual = sum(count for _, count in best)
            found = [self._with_vowel(word, cut, vowel) for word, cut in words]
            if sum(count for _, count in found) <= min(unusual - 2, unusual / 2):
                best, mark = found, vowel
        return [morphs for morphs, _ in best], mark

    def _with_vowel(self, word: Word, cut: Cut, vowel: str) -> tuple[tuple[Morph, ...], int]:
        return self._morphs_of(word, cut, self._underlier.with_silent_vowel(cut.stem, vowel))


def _sides_in_use(lexemes: Sequence[CutWords]) -> set[tuple[str, int]]:
    affixes = {(w.cell, w.before, c.prefix, c.suffix, w.after) for own in lexemes for w, c in own}
    return {
        (side, cell)
        for cell, *texts in affixes
        for side, text in zip((BEFORE, PREFIX, SUFFIX, AFTER), texts, strict=True)
        if text
    }
