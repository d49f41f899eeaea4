"""Derives each word form from one stem of its lexeme, by the morphs of the analysis."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from lexconv.formats.tdl.syntax.affix_patterns import can_be_listed, lowered
from lexconv.model import Form, Hierarchy, Pairs, Path, Value, paths
from lexconv.model.forms import Part
from lexconv.model.inheritance import entry_pairs
from lexconv.model.references import evaluate, forms_in
from lexconv.model.values import spelling
from lexconv.morphology import columns
from lexconv.morphology.templates import SEPARATOR

_STEM = "stem"
_Forms = dict[Path, tuple[str, ...]]
#: For the slots of a form, the place of each.
_Places = dict[tuple[str, ...], list[int]]


class Position(NamedTuple):
    """A place in the order of rules: that of the stem's changes, or of one affix."""

    name: str
    #: Counts the morphs from the stem, which has 0. Prefixes are below that.
    place: int
    changes_stem: bool = False


class Exponent(NamedTuple):
    """What a lexeme has in one position of a cell."""

    #: The letters that the stem loses and gains, such as `i-a`.
    change: str = ""
    affix: str = ""
    #: The sound rules join the affix as they would to any word that is spelt so.
    is_regular: bool = True


class Step(NamedTuple):
    exponent: Exponent
    results: tuple[str, ...]


class Word(NamedTuple):
    """A cell's single-word forms. An irregular one has no steps, and any other one a position."""

    forms: tuple[str, ...]
    steps: tuple[Step, ...]


class Lexeme(NamedTuple):
    stem: str
    words: dict[Path, Word]


class _Morphs(NamedTuple):
    """The stem of a form and its affixes, with the slot of each. `stem` stands for the stem's."""

    texts: tuple[str, ...]
    slots: tuple[str, ...]


class Derivations:
    """Holds the positions, and a lexeme for each entry. `lexicon` has the entries in full."""

    def __init__(self, hierarchy: Hierarchy, lexicon: Hierarchy, cells: Sequence[Path]) -> None:
        self.phonology = next(iter(hierarchy.phonologies()), None)
        self._has_segments = columns.holds_segments(lexicon, cells)
        self._spelt = cache(self.phonology.spell if self.phonology else "".join)
        self._slot_of, self._change = cache(_slot_of), cache(_change)
        self._hidden = hierarchy.hidden
        #: The forms that are no single words, and so get no reading.
        self.left_out: list[str] = []
        #: The lexemes' stems as the sound rules take them.
        self.stems: list[str] = []
        forms = [self._single_words(entry.features, cells) for entry in lexicon.entries]
        morphs = list(map(self._morphs_by_cell, entry_pairs(hierarchy), forms))
        counts = Counter(each for own in morphs for each in own.values())
        self._places = _places({each.slots for each in counts})
        self.positions = _positions(counts, self._places)
        self.lexemes = list(map(self._lexeme, forms, morphs))

    def written(self, text: str) -> str:
        """Give a text as the parser sees it."""
        return lowered(text.replace(" ", "") if self._has_segments else text)

    def joined(self, word: str, affix: str, position: Position) -> str:
        """Give what the sound rules make of a word and an affix."""
        return self.written(self._spelt((affix, word) if position.place < 0 else (word, affix)))

    def _single_words(self, pairs: Pairs, cells: Sequence[Path]) -> _Forms:
        @cache
        def divided(value: Value) -> tuple[tuple[str, ...], list[str]]:
            forms = dict.fromkeys(self.written(form.strip()) for form in columns.forms_in(value))
            words = tuple(filter(can_be_listed, forms))
            return words, [form for form in forms if form not in words]

        found = {}
        for cell in filter(pairs.__contains__, cells):
            words, others = divided(pairs[cell])
            self.left_out += others
            if words:
                found[cell] = words
        return found

    def _morphs_by_cell(self, pairs: Pairs, cells: _Forms) -> dict[Path, _Morphs]:
        @cache
        def text_of(part: Part) -> str:
            if isinstance(part, str):
                return part
            return spelling(evaluate(pairs[part.path], pairs)) or ""

        found = {}
        for cell in cells:
            parts = self._parts(pairs[cell], pairs)
            slots, texts = list(map(self._slot_of, parts)), list(map(text_of, parts))
            if stems := [place for place, slot in enumerate(slots) if slot == _STEM]:
                whole = slice(stems[0], stems[-1] + 1)
                texts[whole], slots[whole] = ["".join(texts[whole])], [_STEM]
                found[cell] = _Morphs(tuple(texts), tuple(slots))
        return found

    def _parts(self, value: Value, pairs: Pairs) -> list[Part]:
        """Give the parts of a cell's first variant, or of the cell that it refers to."""
        parts: list[Part] = []
        for part in next(iter(forms_in(value)), Form(())).parts:
            if isinstance(part, str):
                own, *others = SEPARATOR.split(part)
                parts += [own] * bool(own)
                if others:
                    break
            elif part.path in self._hidden:
                parts.append(part)
            else:
                parts += self._parts(pairs[part.path], pairs)
        return parts

    def _lexeme(self, forms: _Forms, morphs: dict[Path, _Morphs]) -> Lexeme:
        """The entry gets the stem of its first regular cell."""
        stems = [self._spelt((each.texts[each.slots.index(_STEM)],)) for each in morphs.values()]
        stems = [stem for stem in stems if can_be_listed(self.written(stem))]
        self.stems += stems[:1]
        stem = self.written(stems[0]) if stems else next(iter(forms.values()), ("",))[0]

        @cache
        def word_of(own: tuple[str, ...], parts: _Morphs | None) -> Word:
            texts = dict(zip(self._places[parts.slots], parts.texts, strict=True)) if parts else {}
            steps = tuple(self._steps(stem, texts, own)) if texts else ()
            return Word(own, steps if len(steps) == len(self.positions) else ())

        return Lexeme(stem, {cell: word_of(own, morphs.get(cell)) for cell, own in forms.items()})

    def _steps(self, stem: str, texts: dict[int, str], forms: tuple[str, ...]) -> Iterator[Step]:
        """Yield a step for each position, as long as its result is a single word."""
        morphs: tuple[str, ...] = (texts[0],)
        word = self._spelt(morphs)
        result = self.written(word)
        change = self._change(stem, result)
        for position in self.positions:
            affix = texts.get(position.place, "") if position.place else ""
            expected = result
            if affix:
                expected = self.joined(word, affix, position)
                morphs = (affix, *morphs) if position.place < 0 else (*morphs, affix)
                word = self._spelt(morphs)
                result = self.written(word)
            if (affix or position.changes_stem) and not can_be_listed(result):
                return
            results = forms if position is self.positions[-1] else (result,)
            own_change = change if position.changes_stem else ""
            yield Step(Exponent(own_change, affix, results == (expected,)), results)


def _slot_of(part: Part) -> str:
    """Name the slot that a part refers to. Text has none."""
    name = "" if isinstance(part, str) else paths.split(part.path)[0].rstrip("_")
    return _STEM if name == "root" else name


def _places(templates: Set[tuple[str, ...]]) -> _Places:
    """A slot stands as far from the stem as in any form, since some forms leave out others."""
    furthest = Counter[tuple[str, bool]]()
    for slots in templates:
        for place, slot in enumerate(slots, -slots.index(_STEM)):
            furthest[slot, place > 0] = max(furthest[slot, place > 0], abs(place) * bool(slot))
    found = {}
    for slots in templates:
        stem, places = slots.index(_STEM), [0]
        for slot in slots[stem + 1 :]:
            places.append(max(places[-1] + 1, furthest[slot, True]))
        for slot in reversed(slots[:stem]):
            places.insert(0, min(places[0] - 1, -furthest[slot, False]))
        found[slots] = places
    return found


def _positions(forms: Counter[_Morphs], places: _Places) -> list[Position]:
    """Order the stem, the prefixes and the suffixes. A lone suffix takes the stem's changes too."""
    slots: dict[int, Counter[str]] = defaultdict(Counter)
    for morphs, count in forms.items():
        for place, text, slot in zip(places[morphs.slots], *morphs, strict=True):
            if place and text:
                slots[place][slot] += count
    if slots.keys() <= {1}:
        return [Position("ending", 1, changes_stem=True)]
    positions = [Position(_STEM, 0, changes_stem=True)]
    for place in sorted(slots, key=lambda place: (place > 0, abs(place))):
        name = slots[place].most_common(1)[0][0] or ("prefix" if place < 0 else "ending")
        positions.append(Position(name, place))
    return positions


def _change(stem: str, other: str) -> str:
    """Name the difference between two stems.

    >>> _change("sing", "sang"), _change("pater", "patr")
    ('i-a', 'e-0')
    """
    if stem == other:
        return ""
    edits = [
        edit for edit in SequenceMatcher(None, stem, other).get_opcodes() if edit[0] != "equal"
    ]
    lost = "".join(stem[start:end] for _, start, end, _, _ in edits)
    gained = "".join(other[start:end] for _, _, _, start, end in edits)
    return f"{lost or 0}-{gained or 0}"
