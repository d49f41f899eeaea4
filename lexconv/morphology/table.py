"""Takes the word forms out of a lexicon, in units and by the cells' numbers in paradigm order."""

from collections import Counter
from collections.abc import Sequence
from itertools import count

from lexconv.model import Group, Hierarchy, Leaf, Path, Value
from lexconv.model.values import is_string, natural_kind, spelling
from lexconv.morphology.cells import Grid
from lexconv.morphology.columns import is_ending, variants
from lexconv.morphology.marks import is_form
from lexconv.morphology.templates import OR
from lexconv.morphology.units import Units
from lexconv.morphology.words import Forms

#: A cell that fewer of its category's lexemes have is no part of the paradigm of the others.
_RARE = 0.1


class FormTable:
    """Holds the word forms of a lexicon. Any other value, or one of another kind, is left out."""

    def __init__(self, lexicon: Hierarchy, cells: Sequence[Path]) -> None:
        self.grid = Grid(cells)
        self.cells = cells = self.grid.cells
        taken = [*lexicon.paths(), *(lexicon.layout.columns if lexicon.layout else ())]
        self._taken = {path.partition("|")[0].casefold() for path in taken}
        values = Counter(e.features[p] for e in lexicon.entries for p in cells if p in e.features)
        strings = sum(n for value, n in values.items() if is_string(variants(value)[0]))
        self.are_strings = 2 * strings > values.total()
        texts = {value: found for value in values if (found := self._texts(value))}
        if lexicon.dictionary:
            texts = {v: found for v, found in texts.items() if not any(map(is_ending, found))}
        self.units = Units([text for found in texts.values() for text in found])
        coded = {value: list(map(self.units.coded, found)) for value, found in texts.items()}
        forms = {v: OR.join(filter(None, each)) for v, each in coded.items() if all(each)}
        self.forms: list[Forms] = [
            {c: forms[v] for c, p in enumerate(cells) if (v := entry.features.get(p)) in forms}
            for entry in lexicon.entries
        ]
        if lexicon.dictionary:
            # A headword alone shows nothing of how the word inflects.
            self.forms = [own if len(own) > 1 else {} for own in self.forms]
        #: For each cell, the number of its part of speech.
        self.parts = self._parts_of_speech()
        bearers = Counter(cell for own in self.forms for cell in own)
        sizes = Counter(part for own in self.forms for part in {self.parts[cell] for cell in own})
        #: The cells that only those lexemes have which have a form there.
        self.rare = {c for c, part in enumerate(self.parts) if bearers[c] <= _RARE * sizes[part]}

    def _texts(self, value: Value) -> list[str]:
        """The forms in a cell, unless it holds anything else."""
        if type(value) is str:
            return [value] if is_form(value) and not self.are_strings else []
        texts = []
        for each in variants(value):
            text = spelling(each) or ""
            is_atom = isinstance(each, Leaf) and not is_string(each)
            fits = is_string(each) == self.are_strings and not (
                is_atom and natural_kind(text) != "atom"
            )
            if not (fits and is_form(text)):
                return []
            texts.append(text)
        return texts if len(texts) > 1 or not isinstance(value, Group) else []

    def _parts_of_speech(self) -> list[int]:
        """Give each cell a number, which is the same for those that words have together."""
        is_known = [dimension.name for dimension in self.grid.dimensions[:1]] == ["category"]
        categories = [
            (self.grid.values[cell][0] or "").partition(".")[0] if is_known else ""
            for cell in self.cells
        ]
        parts = list(range(len(self.cells)))
        for own in {tuple(forms) for forms in self.forms}:
            # A noun and a verb may share a row, since they share a lemma.
            for category in {categories[cell] for cell in own}:
                joined = {parts[cell] for cell in own if categories[cell] == category}
                parts = [min(joined) if p in joined else p for p in parts] if joined else parts
        return parts

    def paradigm_of(self, forms: Forms) -> list[int]:
        """List the cells that a word with these forms is expected to have."""
        parts = {self.parts[cell] for cell in forms}
        return [c for c, part in enumerate(self.parts) if part in parts and c not in self.rare]

    def free_feature(self, word: str) -> str:
        """Give a first feature for hidden paths, which no column has."""
        names = (word + "_" * n for n in count())
        return next(name for name in names if name.casefold() not in self._taken)
