"""Lays the cells of a paradigm out as one grid, for the page of a paper and for the explorer."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

from lexconv.model import Hierarchy, Path
from lexconv.model.references import forms_in
from lexconv.morphology.cells import Grid

MOST_COLUMNS = 6

Features = tuple[str | None, ...]


class Row(NamedTuple):
    """Rows of one group, such as the cases of a possessed noun, stand together."""

    group: str
    label: str
    #: One for each column, and empty where there is none. A single one spans all the columns.
    cells: tuple[str, ...]


class ParadigmGrid(NamedTuple):
    """Holds the headings of the columns, and rows of paths. A plain list has no headings."""

    columns: tuple[str, ...]
    rows: list[Row]


def built_cells(hierarchy: Hierarchy) -> list[Path]:
    """List the paths at which some rule builds a word form, other than a stem."""
    built = {path for path, value in hierarchy.pairs() if forms_in(value)} - hierarchy.hidden
    return [path for path in hierarchy.paths() if path in built]


def paradigm_grid(cells: Collection[Path]) -> ParadigmGrid:
    """Give one or two dimensions to the columns, number first, and the others to the rows.

    >>> columns, rows = paradigm_grid(["gen|pl", "nom|pl", "gen|sg", "nom|sg"])
    >>> columns, rows[0]
    (('sg', 'pl'), Row(group='', label='nom', cells=('nom|sg', 'nom|pl')))
    """
    grid = Grid(list(cells))
    names = [dimension.name for dimension in grid.dimensions]
    # Of equally good dimensions, the one that divides a paradigm most finely goes across.
    places = range(len(names))[::-1]
    choices = [sorted(across) for size in (1, 2) for across in combinations(places, size)]
    ranked: list[tuple[tuple[bool, int, int], int, ParadigmGrid]] = []
    for across in choices if _tells_apart(grid) else ():
        if found := _crossed(grid, across):
            holes = sum(row.cells.count("") for row in found.rows)
            lacks_number = "number" not in (names[place] for place in across)
            ranked.append(((lacks_number, holes, -len(found.columns)), len(ranked), found))
    return min(ranked)[-1] if ranked else ParadigmGrid((), cell_list(cells))


def cell_list(cells: Collection[Path]) -> list[Row]:
    """Give each cell a row. Cells in no groups, such as principal parts, keep their order."""
    grid = Grid(list(cells))
    headings = _headings(list(grid.values.values()))
    if _tells_apart(grid) and ("", "") not in headings.values():
        rows = {cell: Row(*headings[grid.values[cell]], (cell,)) for cell in grid.cells}
        has_groups = any(row.group for row in rows.values())
        return [rows[cell] for cell in (rows if has_groups else cells)]
    return [Row("", cell.replace("|", " "), (cell,)) for cell in cells]


def _tells_apart(grid: Grid) -> bool:
    return len(set(grid.values.values())) == len(grid.cells)


def _crossed(grid: Grid, across: Sequence[int]) -> ParadigmGrid | None:
    """Lay the cells out with these dimensions across, unless that gives no proper grid."""
    table: dict[tuple[Features, bool], dict[Features, Path]] = {}
    column_of = {cell: tuple(own[place] for place in across) for cell, own in grid.values.items()}
    sizes = Counter(column_of.values())
    for cell in grid.cells:
        row, column = grid.values[cell], column_of[cell]
        # A cell that the columns say nothing of, such as an infinitive, has a row to itself.
        if is_divided := any(column) and sizes[column] > 1:
            row = tuple(None if place in across else value for place, value in enumerate(row))
        table.setdefault((row, is_divided), {})[column] = cell
    used = {column for (_, is_divided), own in table.items() if is_divided for column in own}
    features = [(None, *grid.dimensions[place].features) for place in across]
    columns = sorted(used, key=lambda column: list(map(tuple.index, features, column)))
    crossing = sum(len(own) > 1 for own in table.values())
    if crossing < 2 or len(columns) > min(MOST_COLUMNS, len(table)):
        return None
    headings = _headings([row for row, _ in table])
    rows = []
    for (row, is_divided), own in table.items():
        paths = [own.get(column, "") for column in columns] if is_divided else own.values()
        rows.append(Row(*headings[row], tuple(paths)))
    rows.sort(key=lambda row: bool(row.label))
    return ParadigmGrid(tuple(map(_words, columns)), rows)


def _headings(rows: Sequence[Features]) -> dict[Features, tuple[str, str]]:
    """A row's label is the last feature that tells it from a like row. The others are its group."""
    alike: dict[tuple[int, Features], set[Features]] = {}
    for row in rows:
        for place in _filled(row):
            alike.setdefault((place, _without(row, place)), set()).add(row)
    headings = dict.fromkeys(rows, ("", ""))
    for row in filter(any, rows):
        place = max(_filled(row), key=lambda at: (len(alike[at, _without(row, at)]) > 1, at))
        headings[row] = _words(_without(row, place)), row[place] or ""
    return headings


def _filled(row: Features) -> list[int]:
    return [place for place, feature in enumerate(row) if feature]


def _without(row: Features, place: int) -> Features:
    return (*row[:place], *row[place + 1 :])


def _words(features: Features) -> str:
    return " ".join(filter(None, features))
