"""Holds the known lexemes of a table, as the models from which other words' forms are predicted."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import chain
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexconv.model import Hierarchy, Node, Path, Value
from lexconv.model.values import spelling
from lexconv.morphology.alignment import fold, overlap
from lexconv.morphology.alternations import Alternations
from lexconv.morphology.changes import Changes
from lexconv.morphology.columns import variants
from lexconv.morphology.likeness import Traits, VowelPairs
from lexconv.morphology.marks import is_form, is_gap_mark
from lexconv.morphology.routes import NAME, Routes
from lexconv.morphology.sounds import Alphabet
from lexconv.morphology.table import FormTable
from lexconv.morphology.templates import OR, SEPARATOR
from lexconv.morphology.words import Forms

#: Each cell has at most so many models. Fewer show how cells differ, and what the sound rules are.
_MOST_MODELS, _MOST_SAMPLED, _FORMS_ANALYSED = 3000, 200, 3000
_FEW_MODELS = 100


class Writing(NamedTuple):
    """Holds the changes between forms as they are spelt, or between underlying ones."""

    changes: Changes
    written: Callable[[str], str]
    spelt: Callable[[str], str]


class Models:
    """Numbers the cells in paradigm order, and the lexemes with the fullest first."""

    def __init__(self, lexicon: Hierarchy, cells: Sequence[Path]) -> None:
        self.table = table = FormTable(lexicon, cells)
        self.numbers = {path: cell for cell, path in enumerate(table.cells)}
        rows = list(range(len(table.forms)))
        random.Random(0).shuffle(rows)
        rows.sort(key=lambda row: -len(table.forms[row]))
        #: For the models' places among the entries, their own numbers.
        self.rows = {rows[n]: m for m, n in enumerate(_enough([table.forms[r] for r in rows]))}
        self.entries = [lexicon.entries[row] for row in self.rows]
        #: The forms with all their variants. Elsewhere the first stands for them.
        self.whole = [table.forms[row] for row in self.rows]
        self._names_are_forms = self._resemble_names()
        self.forms = list(map(self._named, self.entries, self.whole))
        #: The logarithm of how many times more models there are than a few, or 0.
        self.abundance = log(max(1, len(self.forms) / _FEW_MODELS))
        self.bearers = Counter(cell for forms in self.forms for cell in forms)

        sample = _enough(self.whole, _MOST_SAMPLED)
        self.routes = Routes(table.grid, [self.forms[n] for n in sample], self.bearers)
        words = [form for forms in self.whole for form in forms.values()]
        alphabet = Alphabet(words, table.units, lexicon.natural_classes)
        fullest = max(map(len, self.whole), default=1)
        analysed = self.whole[: min(_MOST_SAMPLED, 1 + _FORMS_ANALYSED // fullest)]
        self.alternations = sounds = Alternations(analysed, table.grid, alphabet)
        self.changes = Changes(self.forms, sounds.vowels)
        self.writings = [Writing(self.changes, str, str)]
        if sounds.rules.rules:
            forms = [{c: sounds.underlying(f) for c, f in own.items()} for own in self.forms]
            changes = Changes(forms, sounds.vowels)
            self.writings.append(Writing(changes, sounds.underlying, sounds.spelt))

        self.traits = Traits(alphabet)
        self.vowel_pairs = VowelPairs((self.whole[n].values() for n in sample), alphabet)
        self.traits_at, self.runs_at = cache(self._traits_at), cache(self._runs_at)
        self.runs = cache(_runs)
        #: For each run of sounds, how many lexemes have it.
        self.all_runs = Counter(run for forms in self.forms for run in self.runs_in(forms))
        #: For each other column in which values recur, its values' numbers and each lexeme's.
        self.recurring: dict[Path, tuple[dict[object, int], NDArray[np.intp]]] = {}
        for path in (path for path in lexicon.paths() if path not in self.numbers):
            values = [plain(entry.features.get(path)) for entry in self.entries]
            numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
            if len(numbers) <= max(1, len(values) / 2):
                self.recurring[path] = numbers, np.array([numbers[value] for value in values])

    def forms_of(self, word: Node) -> Forms:
        """Give any word's forms as those of the models are given."""
        forms = {}
        for path, value in word.features.items():
            text = spelling(variants(value)[0]) or ""
            if path in self.numbers and is_form(text) and (form := self.table.units.coded(text)):
                forms[self.numbers[path]] = form
        return self._named(word, forms)

    def _named(self, word: Node, forms: Forms) -> Forms:
        found = {
            cell: SEPARATOR.split(form)[0] or form.replace(OR, "") for cell, form in forms.items()
        }
        name = self._names_are_forms and is_form(word.name) and self.table.units.coded(word.name)
        return {NAME: name, **found} if name else found

    def _resemble_names(self) -> bool:
        """Tell citation forms from numbers, glosses and spellings beside transcriptions."""
        verdicts = []
        for entry, forms in zip(self.entries[:_MOST_SAMPLED], self.whole, strict=False):
            name = fold(self.table.units.coded(entry.name) or "")
            verdicts.append(any(overlap(name, fold(form)) for form in forms.values()))
        return 2 * sum(verdicts) > len(verdicts)

    @cached_property
    def has(self) -> NDArray[np.bool_]:
        """By cell and lexeme, whether there is a form."""
        found = np.zeros((len(self.numbers), len(self.whole)), bool)
        for lexeme, forms in enumerate(self.whole):
            found[list(forms), lexeme] = True
        return found

    def runs_in(self, forms: Forms) -> frozenset[str]:
        return frozenset().union(*map(self.runs, forms.values()))

    def _traits_at(self, cell: int) -> NDArray[np.int32]:
        return self.traits.table(forms.get(cell) for forms in self.forms)

    def _runs_at(self, cell: int) -> Counter[str]:
        return Counter(chain.from_iterable(self.runs(f[cell]) for f in self.forms if cell in f))


def plain(value: Value | None) -> object:
    """Give what counts of a value outside the cells. A question mark is no gender."""
    return None if value is None or is_gap_mark(value) else spelling(value) or value


def _runs(form: str) -> tuple[str, ...]:
    """List the runs of two to four sounds, counting the word's edges."""
    text = f"^{form}$"
    runs = [text[at : at + size] for size in (2, 3, 4) for at in range(len(text) - size + 1)]
    return tuple(dict.fromkeys(runs))


def _enough(lexemes: Sequence[Forms], most: int = _MOST_MODELS) -> list[int]:
    """Pick the first lexemes, until each cell has so many."""
    counts: Counter[int] = Counter()
    picked = []
    for number, forms in enumerate(lexemes):
        if any(counts[cell] < most for cell in forms):
            counts.update(forms.keys())
            picked.append(number)
    return picked
