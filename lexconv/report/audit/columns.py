"""Codes a lexicon as columns of small integers, one for each path.

Whole word forms all differ, so they are coded as patterns such as `<root>en`, which recur.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from lexconv.model import Hierarchy, Pairs, Path, Value, paths
from lexconv.model.alike import map_alike
from lexconv.model.inheritance import distinct_entries, entry_pairs, expand
from lexconv.model.references import Unresolved, evaluate
from lexconv.model.values import EMPTY_LIST, EMPTY_NODE, OPEN_LIST, is_shared
from lexconv.morphology.columns import form_columns
from lexconv.morphology.factoring import as_templates
from lexconv.report.audit.alternants import with_alternants
from lexconv.report.audit.refitting import refitted

Integers = NDArray[np.intp]
Floats = NDArray[np.float64]

#: The outcomes that are predicted for a cell: these two, then each common value.
ABSENT, RARE, FIRST_COMMON = 0, 1, 2
_MOST_COMMON = 30
_FEWEST_USES = 2

_FEWEST_VARIED_COLUMNS = 2


@dataclass(frozen=True)
class Column:
    """`values` are in order of frequency. Entry `rows[i]` has `values[codes[i]]`."""

    path: Path
    values: list[Value]
    counts: Integers
    rows: NDArray[np.int32]
    codes: NDArray[np.int32]
    entry_count: int

    @property
    def common(self) -> int:
        """How many of the values are outcomes of their own."""
        return int(np.count_nonzero(self.counts[:_MOST_COMMON] >= _FEWEST_USES))

    def cells(self) -> Integers:
        """Each entry's code, or -1."""
        cells = np.full(self.entry_count, -1, np.intp)
        cells[self.rows] = self.codes
        return cells

    def outcomes(self) -> Integers:
        outcomes = np.full(self.entry_count, ABSENT, np.intp)
        outcomes[self.rows] = np.where(self.codes < self.common, self.codes + FIRST_COMMON, RARE)
        return outcomes

    def value_at(self, row: int) -> Value | None:
        place = int(np.searchsorted(self.rows, np.int32(row)))
        present = place < len(self.rows) and self.rows[place] == row
        return self.values[self.codes[place]] if present else None


def columns_of(hierarchy: Hierarchy) -> list[Column]:
    """Make a column of each path, sorted, so that it does not matter which class states what."""
    # Entries that are alike are coded once, and `likeness` gives each entry their number.
    numbers = count()
    likeness = np.fromiter(map_alike(lambda _: next(numbers), hierarchy.entries), np.intp)
    cells: defaultdict[Path, dict[int, Value]] = defaultdict(dict)
    for number, (_, pairs) in enumerate(distinct_entries(hierarchy)):
        for path, value in pairs.items():
            cells[path][number] = value
    return [_column(path, cells.pop(path), likeness) for path in sorted(cells)]


def _column(path: Path, cells: dict[int, Value], likeness: Integers) -> Column:
    seen = {value: code for code, value in enumerate(dict.fromkeys(cells.values()))}
    coded = np.full(len(likeness), -1)
    coded[list(cells)] = list(map(seen.__getitem__, cells.values()))
    coded = coded[likeness]
    rows = np.flatnonzero(coded >= 0).astype(np.int32)
    counts = np.bincount(coded[rows])
    order = np.argsort(-counts, kind="stable")
    values, codes = list(seen), np.argsort(order).astype(np.int32)[coded[rows]]
    return Column(path, [values[n] for n in order], counts[order], rows, codes, len(likeness))


def varied_columns(columns: Sequence[Column]) -> list[int]:
    """List the columns with many different values, such as word forms or glosses.

    Unlike `morphology.columns.form_columns`, this does not ask whether they resemble their row.
    """
    varied = [
        number
        for number, column in enumerate(columns)
        if len(column.values) > max(32, column.entry_count // 10)
    ]
    return sorted(varied, key=lambda number: -len(columns[number].values))


def random_numbers(count: int, seed: int) -> NDArray[np.uint64]:
    """Seeded random numbers, from the one generator interface that NumPy keeps stable."""
    return np.random.PCG64(seed).random_raw(count)


class Cells:
    """`columns` hold patterns such as `<root>en` where the lexicon has word forms.

    `forms` are the paths of those, if the caller has already found them.
    """

    def __init__(self, hierarchy: Hierarchy, forms: list[Path] | None = None) -> None:
        lexicon = expand(hierarchy)
        self.entries = lexicon.entries
        self.columns = self.columns_as_read = columns_of(lexicon)
        self._as_read = {column.path: column for column in self.columns}
        self._factored = lexicon
        if forms != [] and len(varied_columns(self.columns)) >= _FEWEST_VARIED_COLUMNS:
            if cells := forms or form_columns(lexicon):
                self._factored = with_alternants(refitted(lexicon, as_templates(lexicon, cells)))
            # A slip of the pen makes a further alternant, which must not explain the slip.
            self.columns = [c for c in columns_of(self._factored) if c.path in self._as_read]

    def value(self, row: int, path: Path) -> Value | None:
        """Give an entry's value as it was read, or None if it lacks the path."""
        return self._as_read[path].value_at(row)

    def has_otherwise(self, row: int, path: Path, expected: Value | None) -> bool:
        """Whether a cell is empty only because the entry shares it, or has a longer list there."""
        above = (p for p in paths.prefixes(path) if p in self._as_read)
        if any(is_shared(self.value(row, p)) for p in above):
            return True
        if expected not in (EMPTY_LIST, OPEN_LIST, EMPTY_NODE):
            return False
        below = (p for p in self._as_read if p.startswith(f"{path}|"))
        return any(self.value(row, p) is not None for p in below)

    def patterns(self) -> list[Pairs]:
        """Each entry's pairs, as the columns have them."""
        rows = list(entry_pairs(self._factored))
        if self._as_read.keys() >= set(self._factored.paths()):
            return rows
        return [{p: value for p, value in row.items() if p in self._as_read} for row in rows]

    def whole(self, row: int, path: Path, pattern: Value | None) -> Value | None:
        """The pattern with the entry's root in it; None if the entry lacks that alternant."""
        try:
            return pattern and evaluate(pattern, self._factored.entries[row].features)
        except Unresolved:
            return None
