"""The changes that turn one cell's form into another's, as in `1i2en` to `1a2`."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexconv.morphology.paradigms import Forms, Lexeme
from lexconv.morphology.templates import (
    VARIABLES,
    Root,
    filled,
    root_of,
    roots_for,
    template_of,
)

#: While two templates are aligned, their variables are units like any other.
_AS_UNITS = str.maketrans(VARIABLES, "\x11\x12\x13\x14\x15\x16")

Change = tuple[str, str]


class Column(NamedTuple):
    """The changes from one cell to another."""

    changes: list[Change]
    #: For each lexeme, the number of its change. One that lacks either form has `len(changes)`.
    numbers: NDArray[np.intp]
    #: The chance that two lexemes have the same change.
    regularity: float


class Changes:
    """Finds the changes between any two cells of the known lexemes, when they are first needed."""

    def __init__(self, forms: list[Forms], lexemes: list[Lexeme]) -> None:
        self._forms, self._lexemes = forms, lexemes
        self._columns: dict[tuple[int, int], Column] = {}
        self._aligned: dict[Change, Change | None] = {}
        self._roots: dict[tuple[str, str], Root | None] = {}

    def between(self, source: int, target: int) -> Column:
        if (source, target) not in self._columns:
            found = [
                self._change(forms, lexeme, source, target)
                for forms, lexeme in zip(self._forms, self._lexemes, strict=True)
            ]
            counts = Counter(filter(None, found))
            places = {change: number for number, change in enumerate(counts)}
            numbers = np.array([places[c] if c else len(places) for c in found], np.intp)
            regularity = sum(n * n for n in counts.values()) / (1 + counts.total()) ** 2
            self._columns[source, target] = Column(list(counts), numbers, regularity)
        return self._columns[source, target]

    def applied(self, change: Change, form: str) -> str | None:
        """Give what the change makes of the form, or None if it does not apply."""
        if (key := (change[0], form)) not in self._roots:
            self._roots[key] = next(roots_for(*key), None)
        root = self._roots[key]
        return None if root is None else filled(change[1], root)

    def _change(self, forms: Forms, lexeme: Lexeme, source: int, target: int) -> Change | None:
        if source not in forms or target not in forms:
            return None
        # Aligning a paradigm's templates once serves all its lexemes.
        templates = lexeme.paradigm.templates
        if source in templates and target in templates:
            if (pair := (templates[source], templates[target])) not in self._aligned:
                self._aligned[pair] = _aligned(*(each.translate(_AS_UNITS) for each in pair))
            change = self._aligned[pair]
            if change and self.applied(change, forms[source]) == forms[target]:
                return change
        return _aligned(forms[source], forms[target])


def _aligned(before: str, after: str) -> Change | None:
    """Give the change, unless the second form needs a piece that the first does not supply."""
    root = root_of([before, after])
    old, new = template_of(before, root), template_of(after, root)
    return (old, new) if set(new).intersection(VARIABLES) <= set(old) else None
