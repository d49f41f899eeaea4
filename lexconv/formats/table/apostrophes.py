"""The apostrophe that keeps a spreadsheet from running a CSV cell as a formula."""

import re
from collections.abc import Iterator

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
    guards = 0
    for line, cells in grid.rows:
        for position, cell in enumerate(cells):
            if cell and _FORMULA.match(cell):
                first.setdefault(cell[0] == "'", (cell, line, position))
                if cell[0] == "'":
                    cells[position] = cell[1:]
                    guards += 1
        if len(first) == 2 and not told:
            (cell, *place), (bare, bare_line, _) = first[True], first[False]
            message = (
                f"{cell} has an apostrophe, but {bare} on line {bare_line} has none; give "
                "--apostrophes text to keep them, or --apostrophes guards to take them off"
            )
            raise LexconvError(grid.locate(message, *place))
        yield line, cells
    if guards:
        count = "1 cell" if guards == 1 else f"{guards:,} cells"
        message = f"took the guarding apostrophe off {count}; --apostrophes text keeps it"
        grid.notes.append(Problem(message, grid.file, severity="note"))
