"""Takes the word forms out of a lexicon, and sorts its entries into paradigms."""

from collections import Counter
from collections.abc import Sequence

from lexconv.model import Group, Hierarchy, Leaf, Path, Value
from lexconv.model.values import is_string, natural_kind, spelling
from lexconv.morphology.columns import variants
from lexconv.morphology.marks import is_form
from lexconv.morphology.paradigms import Forms, Lexeme, analyse
from lexconv.morphology.templates import OR
from lexconv.morphology.units import Units


class FormTable:
    """The word forms of a lexicon, coded, and sorted into paradigms."""

    def __init__(self, lexicon: Hierarchy, cells: Sequence[Path]) -> None:
        self.cells = cells
        values = Counter(e.features[p] for e in lexicon.entries for p in cells if p in e.features)
        strings = sum(n for value, n in values.items() if is_string(variants(value)[0]))
        #: Whether the forms are strings. A form of another kind stays whole.
        self.are_strings = 2 * strings > values.total()
        texts = {value: found for value in values if (found := self._texts(value))}
        self.units = Units([text for found in texts.values() for text in found])
        coded = {value: list(map(self.units.coded, found)) for value, found in texts.items()}
        forms = {v: OR.join(filter(None, each)) for v, each in coded.items() if all(each)}
        self.forms: list[Forms] = [
            {c: forms[v] for c, p in enumerate(cells) if (v := entry.features.get(p)) in forms}
            for entry in lexicon.entries
        ]
        if len(cells) > 1:
            self.lexemes: list[Lexeme] = analyse(self.forms)
        else:
            # The column that names the entries holds the other form.
            names = (self.units.coded(entry.name) or "" for entry in lexicon.entries)
            self.lexemes = analyse(
                [own and own | {1: n} for own, n in zip(self.forms, names, strict=True)]
            )
            for _, paradigm in self.lexemes:
                paradigm.templates.pop(1, None)

    def _texts(self, value: Value) -> list[str]:
        """The forms in a cell, unless it holds anything else."""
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
