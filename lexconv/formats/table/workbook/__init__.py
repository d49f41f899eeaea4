"""Reads xlsx, xls and ods workbooks and writes xlsx, with every cell as text."""

import datetime
import io
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lexconv.errors import LexconvError, Problem, raise_errors, suggestion
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.table.grid import SAMPLE, Grid, Range, filled

if TYPE_CHECKING:
    from lexconv.formats.table.workbook.sheets import Workbook

FORMATS = ("xlsx", "xls", "ods")

_READ_ME = re.compile(r"read[ _-]?me|about|info(rmation)?|notes?|remarks|licen[cs]e", re.IGNORECASE)
#: Every workbook gets this date, so that the same input gives the same bytes. Saving changes it.
_STAMP = datetime.datetime(2000, 1, 1)
_EXCEL_LIMITS = {
    -1: "a sheet holds at most 1,048,576 rows and 16,384 columns",
    -2: "a cell holds at most 32,767 characters",
}


def read(source: Source, options: Options, keeps_errors: bool = False) -> Grid:
    """Give the rows of the sheet that the options name, or of the only one that holds a table."""
    from lexconv.formats.table.workbook.sheets import Workbook

    try:
        book = Workbook(source)
        name = _sheet_name(book, source.name, options.sheet)
        rows, merged, not_text, problems = book.cells(name, keeps_errors)
    except (LexconvError, MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a damaged file fails in many ways, a Rust panic among them
        message = f"not an {options.format} workbook: {error}"
        raise LexconvError(Problem(message, source.name, 1)) from error
    raise_errors(problems)

    def locate(message: str, line: int, cell: int) -> Problem:
        return Problem(message, source.name, line, cell + 1)

    _fill_merged(rows, merged)
    others = ", ".join(other for other in book.with_data if other != name)
    left_out = Problem(f"read the sheet {name}, and not {others}", source.name, severity="note")
    notes = [left_out] if others else []
    has_date = f">{_STAMP.isoformat()}Z</dcterms:modified>".encode() in book.properties
    is_stamped = has_date and bool(rows) and all(rows[0][1:])
    grid = Grid(source.name, enumerate(rows, 1), locate, notes, merged)
    return grid._replace(is_stamped=is_stamped, not_text=not_text)


def write(rows: Iterator[list[str]], options: Options) -> bytes:
    """Write the rows as an xlsx workbook of one sheet."""
    from xlsxwriter import Workbook

    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"created": _STAMP})
        sheet = book.add_worksheet("lexicon")
        sheet.freeze_panes(1, 1)
        # The text format also keeps what is typed in later from becoming a number or a formula.
        text = book.add_format({"num_format": "@"})
        heading = book.add_format({"num_format": "@", "bold": True})
        for line, row in enumerate(rows):
            for column, cell in enumerate(row):
                if not line:
                    sheet.set_column(column, column, min(40, max(14, len(cell) + 2)), text)
                if not cell:
                    continue
                place, style = (line, column), text if line else heading
                if cell.startswith("<r>") and cell.endswith("</r>"):
                    # XlsxWriter would take this string for its own markup.
                    status = sheet.write_rich_string(*place, "<", "r", cell[2:], style)
                else:
                    status = sheet.write_string(*place, cell, style)
                if status:
                    fault = f"{_EXCEL_LIMITS[status]}; write TSV instead"
                    raise LexconvError(f"entry {row[0]}, column {column + 1}: {fault}")
    return output.getvalue()


def _fill_merged(rows: list[list[str]], merged: list[Range]) -> None:
    """A merged cell is seen in each place that it covers, except a title across the table.

    A row with no cell of its own only makes the row above it taller, and stays empty.
    """
    first_column = min((used[0] for used in map(filled, rows[:SAMPLE]) if used), default=0)
    for (top, left), (bottom, right) in merged:
        if top >= len(rows) or left >= len(rows[top]):
            continue
        is_title = left <= first_column and left < right and len(filled(rows[top])) == 1
        for row in () if is_title else filter(any, rows[top : bottom + 1]):
            row[left : right + 1] = [cell or rows[top][left] for cell in row[left : right + 1]]


def _sheet_name(book: "Workbook", file: str, wanted: str | None) -> str:
    if wanted is not None:
        known = {str(number): name for number, name in enumerate(book.names, 1)}
        known |= {name.casefold(): name for name in book.names}
        if wanted.casefold() in known:
            return known[wanted.casefold()]
        hint = suggestion(wanted, book.names) or f"; there are {', '.join(book.names)}"
        raise LexconvError(Problem(f"no sheet is called {wanted}{hint}", file))
    names = [name for name in book.with_data if name in book.visible] or book.with_data
    tables = names if len(names) < 2 else [name for name in names if not _is_read_me(book, name)]
    if len(tables) == 1:
        return tables[0]
    several = f"several sheets have data: {', '.join(names)}; choose one with --sheet"
    raise LexconvError(Problem(several if names else "the workbook is empty", file, 1))


def _is_read_me(book: "Workbook", name: str) -> bool:
    """Whether the sheet is named like one and has one column. By shape it could be a word list."""
    if not _READ_ME.fullmatch(name.strip()):
        return False
    return len({column for row in book.cells(name).rows for column in filled(row)}) < 2
