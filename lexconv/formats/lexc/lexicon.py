"""Writes lexicon.lexc: the words' lines, their exceptions, and the continuation lexica."""

from collections import Counter
from collections.abc import Iterator, Sequence

from lexconv.errors import first_few
from lexconv.formats.lexc.continuations import (
    END,
    GAPS,
    IRREGULAR,
    WORDS,
    Continuations,
    Line,
    Step,
    tags_of,
)
from lexconv.formats.lexc.notation import (
    GAP,
    PLACE,
    WHOLE,
    Alphabet,
    Symbols,
    comment,
    filled,
    letters,
    lexc_symbol,
)
from lexconv.formats.lexc.templates import kind_of
from lexconv.formats.lexc.words import Paradigm, Word
from lexconv.model import Path

_ABOUT = {
    WORDS: "A line has name:root and a class. A word's own stem has a further line.",
    IRREGULAR: "Each form takes the place of the regular one, and passes through no rule.",
    GAPS: "The table has no form in these cells. Take a line out, and the word's class gives one.",
    "Prefix1": "The flag of each prefix is required where the cell's tags are given.",
}
_MOST_EXAMPLES = 3
_WIDEST_COLUMN = 40


class Lexicon:
    """Holds the lines of each lexicon, in the order of the file."""

    def __init__(self, words: Sequence[Word], continuations: Continuations) -> None:
        self._continuations = continuations
        #: For each paradigm's number, the name of its lexicon.
        self._targets: dict[int, str] = {}
        self._gap_lexica: dict[tuple[Path, ...], str] = {}
        self._examples: dict[str, list[str]] = {}
        # The regular words come first, so that their lexica get the classes' names.
        for word in sorted(words, key=lambda word: not word.is_regular):
            for paradigm in word.paradigms:
                self._add(word, paradigm)
        names = list(_numbered(words))
        self.homograph_marks = sorted(
            {name[-1] for name in names if name and name[-1][1:4] == "Hom"}
        )
        own: dict[str, list[Line]] = {WORDS: [], IRREGULAR: [], GAPS: []}
        for word, name in zip(words, names, strict=True):
            own[WORDS] += (self._word_line(word, name, each) for each in word.paradigms)
            for cell, forms in word.irregular.items():
                upper = name + tags_of(cell)
                own[IRREGULAR] += ((Step(upper, (WHOLE, *letters(form))), END) for form in forms)
            own[GAPS] += [self._gap_line(name, word.gaps)] if word.gaps else []
        prefixes = continuations.prefix_lexica()
        starts = prefixes | {name: lines for name, lines in own.items() if lines}
        self.lexica: dict[str, Sequence[Line]] = {"Root": [(Step(), name) for name in starts]}
        self.lexica |= prefixes
        self._add_reached([(Step(), name) for name in self._examples])
        self.lexica |= starts
        for cells, shared in self._gap_lexica.items():
            self.lexica[shared] = [(Step(tags_of(cell)), END) for cell in cells]

    def _add(self, word: Word, paradigm: Paradigm) -> None:
        if paradigm.number not in self._targets:
            name = word.entry.parents[0]
            if kind_of(paradigm.own_paths[0]) == "stem":
                name += f"_{paradigm.own_paths[0]}"
            elif not word.is_regular:
                name += f"_{word.entry.name}"
            self._targets[paradigm.number] = self._continuations.add(paradigm.templates, name)
        self._examples.setdefault(self._targets[paradigm.number], []).append(word.entry.name)

    def _add_reached(self, lines: Sequence[Line]) -> None:
        """Put each lexicon below the first that leads to it."""
        for _, name in lines:
            if name != END and name not in self.lexica:
                self.lexica[name] = self._continuations.lexica[name]
                self._add_reached(self.lexica[name])

    def _word_line(self, word: Word, name: Symbols, paradigm: Paradigm) -> Line:
        pieces = (self._continuations.sounds(word.own[path]) for path in paradigm.own_paths)
        lower = tuple(sound for sounds in pieces for sound in (PLACE, *sounds))[1:]
        particles = (text for path, text in word.own.items() if kind_of(path) == "particle")
        flags = tuple(map(self._continuations.particle_flag, particles))
        return Step(name, lower, flags), self._targets[paradigm.number]

    def _gap_line(self, name: Symbols, cells: tuple[Path, ...]) -> Line:
        if len(cells) == 1:
            return Step(name + tags_of(cells[0]), (GAP,)), END
        if cells not in self._gap_lexica:
            self._gap_lexica[cells] = self._continuations.names.new(GAPS)
        return Step(name, (GAP,)), self._gap_lexica[cells]

    def text(self, title: str) -> str:
        steps = [step for lines in self.lexica.values() for step, _ in lines]
        alphabet = Alphabet(dict.fromkeys(s for e in steps for s in e.flags + e.upper + e.lower))
        blocks = [[comment(f"{title}: written by lexconv, and compiled by build.xfst.", "!")]]
        blocks.append(["Multichar_Symbols", *_declarations(alphabet.long)])
        for name, lines in self.lexica.items():
            about = _ABOUT.get(name) or _about_words(self._examples.get(name, []))
            heading = [comment(about, "!")] if about else []
            blocks.append([*heading, f"LEXICON {name}", *_entries(lines, alphabet)])
        return "\n".join("\n".join([*block, ""]) for block in blocks)


def _numbered(words: Sequence[Word]) -> Iterator[Symbols]:
    """Mark each later bearer of a name, so that one's exceptions leave the other's forms alone."""
    seen: Counter[str] = Counter()
    for name in (word.entry.name for word in words):
        seen[name] += 1
        yield letters(name) + (f"^Hom{seen[name]}",) * (seen[name] > 1)


def _declarations(symbols: Sequence[str]) -> Iterator[str]:
    kinds = {"+": "Tags", "^": "Marks for build.xfst", "@": "Flag diacritics"}
    groups: dict[str, list[str]] = {}
    for symbol in symbols:
        groups.setdefault(kinds.get(symbol[0], "Sounds"), []).append(lexc_symbol(symbol))
    for kind, spelt in groups.items():
        yield comment(kind, "!")
        yield from filled(spelt)


def _about_words(names: Sequence[str]) -> str:
    return f"For {first_few(names, _MOST_EXAMPLES)}" if names else ""


def _entries(lines: Sequence[Line], alphabet: Alphabet) -> list[str]:
    texts = [_sides(step, alphabet) for step, _ in lines]
    width = min(_WIDEST_COLUMN, max(map(len, texts)))
    pairs = zip(texts, lines, strict=True)
    return [f"{text:{width}} {target} ;".lstrip(" " * (not width)) for text, (_, target) in pairs]


def _sides(step: Step, alphabet: Alphabet) -> str:
    if not step.upper and not step.lower:
        return alphabet.text(step.flags) if step.flags else ""
    return f"{alphabet.text(step.flags + step.upper)}:{alphabet.text(step.flags + step.lower)}"
