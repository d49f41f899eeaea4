"""Lays out a word: the positions before and after its stem, and the morph that stands in each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

from lexconv.model.sound_rules import Phonology
from lexconv.morphology.cells import Grid
from lexconv.morphology.first_cuts import Cut
from lexconv.morphology.junctures import neutralisation
from lexconv.morphology.slots import Key, Slot, add_allomorphs, divided, find_slots, usual_affixes
from lexconv.morphology.sounds import Alphabet
from lexconv.morphology.words import Word

#: The sides of a word, in order. The first and the last hold separate words.
BEFORE, PREFIX, MUTATION, SUFFIX, AFTER = "before", "prefix", "mutation", "ending", "after"
_SIDES = BEFORE, PREFIX, SUFFIX, AFTER
_MOST_DIMENSIONS_NAMED = 3


class Position(NamedTuple):
    """A slot, or all of one side where that has no slots."""

    side: str
    name: str
    #: The dimensions that its morphs realise, or None if each cell has a morph of its own.
    key: Key | None = None

    @property
    def is_before_stem(self) -> bool:
        return self.side in (BEFORE, PREFIX, MUTATION)


class Layout:
    """Holds the positions of a language's words, which it finds in a sample of them."""

    def __init__(
        self,
        grid: Grid,
        sample: Sequence[Sequence[tuple[Word, Cut]]],
        phonology: Phonology,
        alphabet: Alphabet,
        parts: Sequence[int] = (),
    ) -> None:
        """`parts` numbers each cell's part of speech, where a table has several."""
        self._parts = parts or [0] * len(grid.cells)
        self._values = [grid.values[cell] for cell in grid.cells]
        self._neutralised = neutralisation(_alternating_sounds(phonology, alphabet))
        #: The slots of each side, for each part of speech.
        self._slots: dict[tuple[str, int], list[tuple[Position, Slot]]] = defaultdict(list)
        self._divisions: dict[tuple[str, int, str], list[tuple[Position, str]]] = {}
        self._signs: dict[str, str] = {}
        taken = {*_SIDES, MUTATION}
        for side in _SIDES:
            everything = self._seen(side, sample, alphabet)
            for part in dict.fromkeys(self._parts):
                seen = {cell: own for cell, own in everything.items() if self._parts[cell] == part}
                slots = find_slots(usual_affixes(seen, self._values), alphabet.vowels)
                add_allomorphs(slots, seen, self._values)
                for slot in slots:
                    name = _slot_name([grid.dimensions[d].name for d in slot.key], side, taken)
                    self._slots[side, part].append((Position(side, name, slot.key), slot))
        self.has_slots = any(self._slots.values())

    def _seen(
        self, side: str, sample: Sequence[Sequence[tuple[Word, Cut]]], alphabet: Alphabet
    ) -> dict[int, Counter[tuple[str, bool]]]:
        """Count each cell's affixes. Separate words are counted where a lexeme has any."""
        seen: dict[int, Counter[tuple[str, bool]]] = defaultdict(Counter)
        number, is_before = _SIDES.index(side), side in (BEFORE, PREFIX)
        for words in sample:
            affixes = [_affixes(word, cut)[number] for word, cut in words]
            for (word, cut), affix in zip(words, affixes, strict=True) if any(affixes) else ():
                edge = cut.stem[0] if is_before else cut.stem[-1]
                follows_vowel = side in (PREFIX, SUFFIX) and edge in alphabet.vowels
                seen[word.cell][self._outwards(side, affix), follows_vowel] += 1
        return seen

    def _outwards(self, side: str, affix: str) -> str:
        """Write an affix from the stem outwards, with one sound for all that alternate."""
        if side in (BEFORE, AFTER):
            # A separate word is never cut, so it stands as one sign.
            return "".join(map(self._sign, _words(side, affix)))
        return (affix[::-1] if side == PREFIX else affix).translate(self._neutralised)

    def _sign(self, word: str) -> str:
        return self._signs.setdefault(word, chr(0x10000 + len(self._signs)))

    def morphs(self, cell: int, affixes: Sequence[str]) -> tuple[list[tuple[Position, str]], ...]:
        """Divide a word's four sides into its morphs before the stem, and those after it."""
        before, prefix, suffix, after = (
            self._divided(side, cell, affix) for side, affix in zip(_SIDES, affixes, strict=True)
        )
        return before + prefix, suffix + after

    def _divided(self, side: str, cell: int, affix: str) -> list[tuple[Position, str]]:
        if (key := (side, cell, affix)) not in self._divisions:
            self._divisions[key] = self._division(side, cell, affix)
        return self._divisions[key]

    def _division(self, side: str, cell: int, affix: str) -> list[tuple[Position, str]]:
        own = [
            (position, slot.morphs.get(features, set()))
            for position, slot in self._slots[side, self._parts[cell]]
            if (features := slot.features(self._values[cell]))
        ]
        if not own:
            return [(Position(side, side), affix)]
        ends = divided(self._outwards(side, affix), [known for _, known in own])
        step = -1 if side in (BEFORE, PREFIX) else 1
        pieces = _words(side, affix) if side in (BEFORE, AFTER) else list(affix[::step])
        return [
            (position, "".join(pieces[start:end][::step]))
            for (position, _), start, end in zip(own, (0, *ends), ends, strict=False)
        ][::step]


def _affixes(word: Word, cut: Cut) -> tuple[str, str, str, str]:
    return word.before, cut.prefix, cut.suffix, word.after


def _words(side: str, text: str) -> list[str]:
    """List the separate words from the stem outwards, each with its space."""
    if side == AFTER:
        return [f" {word}" for word in text.split(" ")[1:]]
    *spaced, last = text.split(" ")
    return [*filter(None, [last]), *(f"{word} " for word in reversed(spaced))]


def _alternating_sounds(phonology: Phonology, alphabet: Alphabet) -> Iterator[set[str]]:
    """Yield the sets of single sounds that a symbol becomes by what stands before it."""
    outcomes: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for rule in phonology.rules:
        for target, result, _, _ in rule.rewrites if rule.name != "stem-edge" else ():
            if alphabet.letters.isdisjoint(target) and len(target) == len(result) == 1:
                outcomes[target].update(result)
    return (sounds for sounds in outcomes.values() if len(sounds) > 1)


def _slot_name(dimensions: list[str], side: str, taken: set[str]) -> str:
    name = "-".join(dimensions) if len(dimensions) <= _MOST_DIMENSIONS_NAMED else dimensions[0]
    names = chain([name, f"{name}-{side}"], (f"{name}-{side}-{number}" for number in count(2)))
    name = next(each for each in names if each not in taken)
    taken.add(name)
    return name
