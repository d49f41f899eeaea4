"""Finds how affixes adapt to the sound beside them: by assimilation, or with a buffer."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations

from lexconv.model.sound_rules import Rewrite, SoundRule
from lexconv.morphology.alignment import common_end
from lexconv.morphology.evidence import (
    Observations,
    alternants,
    among,
    by_context,
    errors_left,
    fewest_words,
    predicts,
    reduced,
    totals,
)
from lexconv.morphology.harmony import Harmony, Suffixed
from lexconv.morphology.symbols import Symbols

#: A rule must serve this many affixes, unless vowel or consonant decides it, or it has many cases.
_FEWEST_AFFIXES, _MANY_CASES = 2, 4
#: A cell's words must have the less usual starts this often, and in this share.
_FEWEST_WORDS, _LEAST_SHARE = 3, 0.04
#: The share of errors that vowel or consonant may leave, for a rule that serves one affix.
_NEARLY_NONE = 0.1
#: Words that differ by a sound rule must have the same affix in this share of their cells.
_SAME_CLASS = 0.8
_LONGEST_CHANGE = 2
_SEEDS = 4


@dataclass
class _Alternation:
    """The starts of some affixes, with the last sounds of the stems that each was seen after."""

    seen: Observations = field(default_factory=Counter)
    #: By the number of a cell, the start of each of its suffixes that takes part.
    starts: dict[int, dict[str, str]] = field(default_factory=dict)
    #: Each start with the sounds that stand in its first place, before any neutralising.
    firsts: Observations = field(default_factory=Counter)


class Junctures:
    """Holds the rules for buffers, which come early, and for assimilation, which come late."""

    def __init__(
        self, cells: Sequence[Suffixed], harmony: Harmony, symbols: Symbols, are_prefixes: bool
    ) -> None:
        self._are_prefixes = are_prefixes
        self._symbols, self._alphabet, self._harmony = symbols, symbols.alphabet, harmony
        self._neutralised = neutralisation(harmony.sets.values())
        self._cells = [
            {n: (stem, suffix.translate(self._neutralised)) for n, (stem, suffix) in words.items()}
            for words in cells
        ]
        pooled: dict[frozenset[str], _Alternation] = defaultdict(_Alternation)
        for number, words in enumerate(self._cells):
            seen = Counter((stem[-1], suffix) for stem, suffix in words.values())
            for suffixes in self._alternating(seen):
                starts = _starts(suffixes)
                found = pooled[frozenset(starts.values())]
                found.starts[number] = starts
                for lexeme, (stem, suffix) in words.items():
                    if suffix in starts:
                        found.seen[stem[-1], starts[suffix]] += 1
                        found.firsts[starts[suffix], cells[number][lexeme][1][:1]] += 1
        likely = sorted(filter(self._pays, pooled.values()), key=lambda each: -each.seen.total())
        buffers: list[Rewrite] = []
        others: list[Rewrite] = []
        for each in likely:
            if self._is_within_a_class(each, likely):
                is_buffer = "" in totals(each.seen) or self._is_by_vowel(each.seen)
                (buffers if is_buffer else others).extend(self._rewrites(each))
        self.buffers = SoundRule("buffers", tuple(buffers))
        self.assimilation = SoundRule("assimilation", tuple(others))

    def _alternating(self, seen: Observations) -> Iterator[list[str]]:
        """Yield each set of a cell's suffixes whose starts differ as the stem's end predicts."""
        fewest = min(2, fewest_words(seen.total(), 0))
        left = [suffix for suffix, count in totals(seen).most_common() if count >= fewest]

        def alternate(*pair: str) -> bool:
            is_close = max(map(len, _starts(pair).values())) <= _LONGEST_CHANGE
            both = among(seen, pair)
            return is_close and (predicts(both) or self._is_by_vowel(both))

        for _ in range(_SEEDS):
            suffixes = alternants(left, alternate)
            left = [suffix for suffix in left if suffix not in suffixes]
            # The set ydı, dı, tı is a buffer before an assimilation.
            for longer, shorter in permutations(suffixes if len(suffixes) == 3 else (), 2):
                if longer[1:] == shorter and self._is_by_vowel(among(seen, (longer, shorter))):
                    yield [longer, shorter]
                    suffixes = [suffix for suffix in suffixes if suffix != longer]
            # No sound rule takes away a whole ending, but a prefix may be just a mutation.
            if suffixes[1:] and (all(suffixes) or self._are_prefixes):
                yield suffixes

    def _is_within_a_class(self, found: _Alternation, likely: list[_Alternation]) -> bool:
        """Tell whether the words with its two commonest starts otherwise inflect alike."""
        cell = max(found.starts, key=lambda number: len(self._cells[number]))
        groups: dict[str, list[int]] = defaultdict(list)
        for lexeme, (_, suffix) in self._cells[cell].items():
            if suffix in found.starts[cell]:
                groups[suffix].append(lexeme)
        agreements = []
        for number, words in enumerate(self._cells):
            usual = set()
            for group in sorted(groups.values(), key=len)[-2:]:
                own = Counter(words[lexeme][1] for lexeme in group if lexeme in words)
                usual.add(own.most_common(1)[0][0] if own else None)
            alternating = {suffix for each in likely for suffix in each.starts.get(number, ())}
            if None not in usual:
                agreements.append(len(usual) == 1 or usual <= alternating)
        return sum(agreements) >= _SAME_CLASS * len(agreements)

    def _is_by_vowel(self, seen: Observations) -> bool:
        by_kind = reduced(seen, lambda unit: "V" if unit in self._alphabet.vowels else "C")
        return errors_left(by_kind + by_kind) <= _NEARLY_NONE

    def _pays(self, found: _Alternation) -> bool:
        counts = totals(found.seen)
        fewest = sum(fewest_words(len(self._cells[n]), _LEAST_SHARE) for n in found.starts)
        if (unusual := counts.total() - max(counts.values())) < fewest:
            return False
        affixes = {min(starts) for starts in found.starts.values()}
        if unusual < _FEWEST_WORDS * len(found.starts):
            # A few words may differ by chance, so they must do so in many cells.
            is_frequent = len(found.starts) >= _MANY_CASES and self._is_by_vowel(found.seen)
            return is_frequent or (len(affixes) >= _FEWEST_AFFIXES and self._is_voicing(found.seen))
        has_many_cases = len(counts) >= _MANY_CASES and self._are_consonants(counts)
        is_general = len(affixes) >= _FEWEST_AFFIXES or has_many_cases
        is_slight = "" in counts or max(map(len, counts)) == 1
        return (is_slight and self._is_by_vowel(found.seen)) or (
            is_general and predicts(found.seen)
        )

    def _are_consonants(self, starts: Iterable[str]) -> bool:
        return self._alphabet.vowels.isdisjoint("".join(starts))

    def _is_voicing(self, seen: Observations) -> bool:
        """Tell whether voice spreads from the stem."""
        voiceless = self._alphabet.natural_class("Voiceless").members
        sides = {(unit in voiceless, start in voiceless) for unit, start in seen}
        return sides == {(True, True), (False, False)}

    def _rewrites(self, found: _Alternation) -> list[Rewrite]:
        """Give a rewrite for each start. That which most sounds go with is last."""
        contexts: dict[str, dict[str, int]] = defaultdict(dict)
        for unit, counts in by_context(found.seen).items():
            start, count = counts.most_common(1)[0]
            contexts[start][unit] = count
        classes = {}
        for start, wanted in contexts.items():
            others = {u: n for each in contexts if each != start for u, n in contexts[each].items()}
            classes[start] = self._alphabet.class_of(wanted, others)
        usual = max(contexts, key=lambda s: (not classes[s].name, sum(contexts[s].values())))
        firsts = by_context(found.firsts)
        texts = {start: self._with_harmony(start, firsts[start]) for start in (usual, *contexts)}
        if len(texts) == 2 and "" in texts:
            symbol = self._symbols.optional(max(texts.values()))
        elif len(texts) >= _MANY_CASES and self._are_consonants(texts):
            symbol = self._symbols.new(["{C}"], texts.values())
        else:
            symbol = self._symbols.alternating(list(texts.values()))
        rewrites = [Rewrite((symbol,), tuple(texts[s]), (classes[s],)) for s in texts if s != usual]
        return [*rewrites, Rewrite((symbol,), tuple(texts[usual]))]

    def _with_harmony(self, start: str, seen: Counter[str]) -> str:
        """Put back what neutralising took: the vowel that was seen, or the symbol for several."""
        if not start or ord(start[0]) not in self._neutralised:
            return start
        options = {vowel: {vowel} for vowel in seen} | self._harmony.sets
        best = max(options, key=lambda each: sum(seen[vowel] for vowel in options[each]))
        return best + start[1:]


def neutralisation(sets: Iterable[set[str]]) -> dict[int, str]:
    """Make a table that gives one sound for all that alternate with each other, at any remove."""
    groups: list[set[str]] = []
    for sounds in sets:
        touching = [group for group in groups if group & sounds]
        groups = [*(group for group in groups if group not in touching), sounds.union(*touching)]
    return {ord(sound): min(group) for group in groups for sound in group}


def _starts(suffixes: Sequence[str]) -> dict[str, str]:
    """Take off the end that all the suffixes share."""
    shared = len(common_end(suffixes))
    return {suffix: suffix[: len(suffix) - shared] for suffix in suffixes}
