"""A lexicon as columns of small integers, one for each path."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexconv.model import Hierarchy, Path, Value
from lexconv.model.inheritance import entry_pairs

Integers = NDArray[np.intp]
Floats = NDArray[np.float64]

#: The outcomes that are predicted for a cell: these two, then each common value.
ABSENT, RARE, FIRST_COMMON = 0, 1, 2
_MOST_COMMON = 30
_FEWEST_USES = 2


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
    """Sorted by path, so that the way a hierarchy states its entries makes no difference."""
    rows: defaultdict[Path, list[int]] = defaultdict(list)
    cells: defaultdict[Path, list[Value]] = defaultdict(list)
    for row, pairs in enumerate(entry_pairs(hierarchy)):
        for path, value in pairs.items():
            rows[path].append(row)
            cells[path].append(value)
    count = len(hierarchy.entries)
    return [_column(path, rows.pop(path), cells.pop(path), count) for path in sorted(rows)]


def _column(path: Path, rows: list[int], cells: list[Value], entry_count: int) -> Column:
    values, counts = zip(*Counter(cells).most_common(), strict=True)
    code_of = {value: code for code, value in enumerate(values)}
    codes = np.fromiter(map(code_of.__getitem__, cells), np.int32, len(cells))
    return Column(path, [*values], np.array(counts), np.array(rows, np.int32), codes, entry_count)


def form_columns(columns: Sequence[Column]) -> list[int]:
    """The columns whose values are mostly words of their own, such as an orthography."""
    varied = [
        number
        for number, column in enumerate(columns)
        if len(column.values) > max(32, column.entry_count // 10)
    ]
    return sorted(varied, key=lambda number: -len(columns[number].values))


def scattered(count: int, seed: int) -> NDArray[np.uint64]:
    """Seeded random numbers, from the one generator interface that NumPy keeps stable."""
    return np.random.PCG64(seed).random_raw(count)
