"""The apostrophe that keeps a spreadsheet from running a CSV cell as a formula."""

import re
from collections.abc import Iterator
from itertools import filterfalse

from lexconv.errors import LexconvError, Problem
from lexconv.formats.table.grid import Grid, Row

_FORMULA_START = r"(?:\s*[=+\-@]|[\t\r])"
# What a spreadsheet would run, or would if its apostrophes were taken off.
_FORMULA = re.compile(f"'*{_FORMULA_START}")
_GUARD = re.compile(f"'{_FORMULA_START}")


def guarded(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) else cell


def without_guards(grid: Grid, text: str, apostrophes: str | None) -> Grid:
    """The grid with its guards taken off. Unless told, all such cells must have one, or none."""
    if apostrophes == "text" or not _GUARD.search(text):
        return grid
    return grid._replace(rows=_unguarded_rows(grid, told=apostrophes == "guards"))


def _unguarded_rows(grid: Grid, told: bool) -> Iterator[Row]:
    first: dict[bool, tuple[str, int, int]] = {}
    seen: set[str] = set()
    unguarded: dict[str, str] = {}
    for line, cells in grid.rows:
        for cell in filter(_FORMULA.match, filterfalse(seen.__contains__, cells)):
            if (cell[0] == "'") not in first:
                first[cell[0] == "'"] = cell, line, cells.index(cell)
            if cell[0] == "'":
                unguarded[cell] = cell[1:]
        seen.update(cells)
        if len(first) == 2 and not told:
            (cell, *place), (bare, bare_line, _) = first[True], first[False]
            message = (
                f"{cell} has an apostrophe, but {bare} on line {bare_line} has none; give "
                "--apostrophes text to keep them, or --apostrophes guards to take them off"
            )
            raise LexconvError(grid.locate(message, *place))
        yield line, list(map(unguarded.get, cells, cells))
    if unguarded:
        example = first[True][0]
        message = (
            f"took the guarding apostrophe off cells such as {example}; --apostrophes text keeps it"
        )
        grid.notes.append(Problem(message, grid.file, severity="note"))
