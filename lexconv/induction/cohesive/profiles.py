"""The lexicon as a matrix, in which entries that differ only in rare values share a row."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexconv.induction.table import Coding
from lexconv.model import Path, paths
from lexconv.model.definitions import Condition
from lexconv.model.references import referenced_paths

Indices = NDArray[np.intp]

#: The cells that hold no value of their own: nothing at or below the path; a rare value; and
#: features below the path but no value at it. The recurring values follow, commonest first.
ABSENT, RARE, INNER, FIRST_VALUE = range(4)

#: An attribute is open, like a spelling, if this share of its bearers have a value of their own.
_OPEN_SHARE = 0.3
_MOST_VALUES = 250
_MOST_GIVEN_VALUES = 60_000
_MOST_CELLS = 1 << 28


class Test(NamedTuple):
    """A condition in numbers: this column has this cell. With RARE, it has any but ABSENT."""

    column: int
    cell: int


@dataclass
class Profiles:
    """Each row of `cells` is a profile, and each column an attribute.

    A set of profiles is an array of their numbers or, where sets are combined, an integer's bits.
    """

    coding: Coding
    paths: list[Path]
    #: For each column, the codes of the pairs that its cells from FIRST_VALUE on stand for.
    codes: list[list[int]]
    cells: NDArray[np.uint16]
    #: The number of entries with each profile.
    weights: Indices
    of_entry: Indices
    _extents: dict[Test, int] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def _columns(self) -> NDArray[np.uint16]:
        return np.ascontiguousarray(self.cells.T)

    def condition(self, test: Test) -> Condition:
        if test.cell < FIRST_VALUE:
            return Condition(self.paths[test.column], present=test.cell != ABSENT)
        return Condition(*self.coding.pairs[self.codes[test.column][test.cell - FIRST_VALUE]])

    def extent(self, test: Test) -> int:
        """The profiles that pass the test."""
        if test not in self._extents:
            column = self._columns[test.column]
            passed = column != ABSENT if test.cell == RARE else column == test.cell
            self._extents[test] = _packed(passed)
        return self._extents[test]

    def intent(self, members: int) -> frozenset[Test]:
        """The recurring values that all of these profiles have."""
        if not members:
            return frozenset()
        cells = enumerate(self.cells[members.bit_length() - 1].tolist())
        tests = (Test(column, cell) for column, cell in cells if cell >= FIRST_VALUE)
        return frozenset(test for test in tests if self.extent(test) & members == members)

    def as_bits(self, rows: Indices) -> int:
        chosen = np.zeros(len(self), bool)
        chosen[rows] = True
        return _packed(chosen)

    def as_rows(self, members: int) -> Indices:
        packed = np.frombuffer(members.to_bytes((len(self) + 7) // 8, "little"), np.uint8)
        return np.flatnonzero(np.unpackbits(packed, bitorder="little").view(bool))

    def entries(self, members: int) -> int:
        """How many entries have these profiles."""
        return int(self.weights[self.as_rows(members)].sum())

    def without(self, columns: Indices, homes: Sequence[int] | None = None) -> "Profiles":
        """The profiles when these columns are ignored, and entries of different homes differ."""
        cells = self.cells.copy()
        cells[:, columns] = INNER
        return _merged(self, cells, homes)


def profiles_of(
    coding: Coding, known: list[Path], given: Collection[Path], homes: Sequence[int] | None
) -> Profiles:
    """The `given` attributes keep all their values. Entries of different `homes` stay apart."""
    table = coding.table
    # All the pairs of all rows in one array, and beside it the row of each.
    lengths = np.fromiter(map(len, table.rows), np.intp, len(table.rows))
    pairs = np.fromiter(chain.from_iterable(table.rows), np.intp, int(lengths.sum()))
    rows = np.repeat(np.arange(len(lengths)), lengths)
    counts = np.bincount(pairs, np.array(table.weights)[rows], len(table.attribute)).tolist()

    bearers = {
        path: sum(counts[table.starts[number] : table.starts[number + 1]])
        for path, number in coding.attributes.items()
        if path in given or not _is_bookkeeping(path)
    }
    commonest = sorted(bearers, key=lambda path: (path not in given, -bearers[path]))
    kept = set(commonest[: _MOST_CELLS // len(lengths)])
    used = [path for path in bearers if path in kept]
    open_paths = _open_paths(coding, counts, bearers)
    most_values = dict.fromkeys(open_paths, 0) | dict.fromkeys(given, _MOST_GIVEN_VALUES)

    # The pairs of the attributes that are not used go to a spare last column.
    column_of = np.full(len(counts), len(used))
    cell_of = np.full(len(counts), RARE, np.uint16)
    codes = []
    for column, path in enumerate(used):
        start, end = table.starts[coding.attributes[path] : coding.attributes[path] + 2]
        recurring = sorted(range(start + 1, end), key=lambda code: -counts[code])
        recurring = recurring[: most_values.get(path, _MOST_VALUES)]
        codes.append(recurring)
        column_of[start:end] = column
        cell_of[recurring] = np.arange(len(recurring)) + FIRST_VALUE
    cells = np.zeros((len(lengths), len(used) + 1), np.uint16)
    cells[rows, column_of[pairs]] = cell_of[pairs]
    cells = cells[:, :-1]
    _mark_inner_nodes(cells, used, known)
    cells[:, _columns_in_spellings(used, open_paths, given)] = INNER
    unmerged = Profiles(coding, used, codes, cells, lengths, np.array(coding.row_of_entry))
    return _merged(unmerged, cells, homes)


def _columns_in_spellings(
    used: list[Path], open_paths: set[Path], given: Collection[Path]
) -> list[int]:
    """How many words a spelling has says no more about an entry than the words do."""
    lists = {path.rpartition("|")[0] for path in open_paths if path.endswith(f"|{paths.FIRST}")}
    return [
        column
        for column, path in enumerate(used)
        if path not in given and not lists.isdisjoint(paths.prefixes(path))
    ]


def _is_bookkeeping(path: Path) -> bool:
    """Whether a feature is lexconv's own, like `{order}`, and no fact about the entry."""
    return any(feature[:1] + feature[-1:] == "{}" for feature in paths.split(path))


def _open_paths(coding: Coding, counts: list[float], bearers: dict[Path, float]) -> set[Path]:
    starts = coding.table.starts
    alone = {path: counts[starts[coding.attributes[path]]] for path in bearers}
    rules = {path for path, value in coding.pairs.values() if referenced_paths([value])}
    return {
        path for path in bearers.keys() - rules if alone[path] > max(1, _OPEN_SHARE * bearers[path])
    }


def _mark_inner_nodes(cells: NDArray[np.uint16], used: list[Path], known: list[Path]) -> None:
    """A path with features below it is not absent, though it has no value."""
    columns = {path: column for column, path in enumerate(used)}
    for path in sorted(known, key=lambda path: -path.count("|")):
        above = next((p for p in paths.prefixes(path.rpartition("|")[0]) if p in columns), None)
        if above is not None:
            target = cells[:, columns[above]]
            below = cells[:, columns[path]] != ABSENT if path in columns else True
            target[(target == ABSENT) & below] = INNER


def _merged(old: Profiles, cells: NDArray[np.uint16], homes: Sequence[int] | None) -> Profiles:
    """Put these cells in place of the old ones, and make one profile of those that are equal."""
    numbers: dict[bytes, int] = {}
    alike = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in cells])
    keys = alike[old.of_entry]
    if homes is not None:
        keys = keys * (max(homes) + 1) + np.array(homes)
    _, first_entries, of_entry, weights = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    cells = cells[old.of_entry[first_entries]]
    order = _sampling_order(old, cells, weights)
    place = np.argsort(order)
    return replace(old, cells=cells[order], weights=weights[order], of_entry=place[of_entry])


def _sampling_order(old: Profiles, cells: NDArray[np.uint16], weights: Indices) -> Indices:
    """Order profiles for a sample, which takes the first. Those of many entries come early.

    A hash of its text ranks each, so that an edit of the lexicon changes little of the sample.
    """
    hashes = np.zeros(len(cells), np.int64)
    for column, codes in zip(cells.T, old.codes, strict=True):
        of_cell = [ABSENT, RARE, INNER, *(old.coding.table.hashes[code] for code in codes)]
        hashes += np.array(of_cell)[column]
    return np.argsort((hashes % 65521 + 1) / np.sqrt(weights), kind="stable")


def _packed(chosen: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(chosen, bitorder="little").tobytes(), "little")
