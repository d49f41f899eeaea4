"""The changes that turn one cell's form into another's, as in `1i2en` to `1a2`."""

from collections import Counter
from itertools import pairwise, starmap
from os.path import commonprefix
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexconv.morphology.templates import (
    OR,
    VARIABLES,
    Root,
    filled,
    root_of,
    roots_for,
    template_of,
)
from lexconv.morphology.words import Forms

#: Stands for the beginning that two forms share, while they are aligned.
_BEGINNING = "\x11"
_LONGEST_ENDING, _LONGEST_REST = 2, 3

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

    def __init__(self, forms: list[Forms]) -> None:
        self._forms = forms
        self._columns: dict[tuple[int, int], Column] = {}
        self._changes: dict[tuple[str | None, str | None], Change | None] = {}
        self._aligned: dict[Change, Change] = {}
        self._roots: dict[tuple[str, str], Root | None] = {}

    def between(self, source: int, target: int) -> Column:
        if (source, target) not in self._columns:
            pairs = [(forms.get(source), forms.get(target)) for forms in self._forms]
            # Many cells of a lexeme have the same form.
            new = set(pairs).difference(self._changes)
            self._changes.update(zip(new, starmap(self._change, new), strict=True))
            found = list(map(self._changes.__getitem__, pairs))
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

    def _change(self, before: str | None, after: str | None) -> Change | None:
        if not before or not after:
            return None
        # Words that differ only in their common beginning are aligned once.
        if OR not in before + after and (start := len(commonprefix([before, after]))) > 1:
            rests = before[start:], after[start:]
            # A long rest may be the root, and the beginning a particle.
            if min(map(len, rests)) <= _LONGEST_REST:
                before, after = (_BEGINNING + rest for rest in rests)
        if (before, after) not in self._aligned:
            self._aligned[before, after] = _aligned(before, after)
        return self._aligned[before, after]


def _aligned(before: str, after: str) -> Change:
    """Give the change. A piece that could not be found again in another word is kept as text.

    >>> from lexconv.morphology.templates import shown
    >>> [shown(each) for each in _aligned("aufmachen", "aufgemacht")]
    ['auf2en', 'aufge2t']
    """
    root = root_of([before, after])
    old, new = template_of(before, root), template_of(after, root)
    pieces = dict(zip(VARIABLES, root, strict=False))
    kept = set(pieces).difference(old)
    if len(root) > 1 and old[-1] == new[-1] and len(pieces.get(old[-1], "")) <= _LONGEST_ENDING:
        kept.add(old[-1])
    for first, second in pairwise(old):
        if first in pieces and second in pieces and kept.isdisjoint((first, second)):
            kept.add(second if _BEGINNING in pieces[first] else first)
    text = {ord(v): piece for v, piece in pieces.items() if v in kept and _BEGINNING not in piece}
    return old.translate(text), new.translate(text)
