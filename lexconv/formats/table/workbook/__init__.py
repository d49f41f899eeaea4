"""Reads xlsx, xls and ods workbooks and writes xlsx, with every cell as text."""

import datetime
import io
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from lexconv.errors import LexconvError, Problem, raise_errors, suggestion
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.table.columns import Column
from lexconv.formats.table.grid import SAMPLE, Grid, Range, filled

if TYPE_CHECKING:
    from lexconv.formats.table.workbook.sheets import Cells, Workbook

FORMATS = ("xlsx", "xls", "ods")
ALL_SHEETS = "*"

_READ_ME = re.compile(r"read[ _-]?me|about|info(rmation)?|notes?|remarks|licen[cs]e", re.IGNORECASE)
#: Every workbook gets this date, so that the same input gives the same bytes. Saving changes it.
_STAMP = datetime.datetime(2000, 1, 1)
#: The colour of a guess, by its least confidence: pale yellow, amber and red.
_SHADES = {0.9: "#FFF9DB", 0.6: "#FFDD99", 0.0: "#F4A79D"}
_EXCEL_LIMITS = {
    -1: "a sheet holds at most 1,048,576 rows and 16,384 columns",
    -2: "a cell holds at most 32,767 characters",
}


def read(source: Source, options: Options, keeps_errors: bool = False) -> Grid:
    """Give the rows of the sheet that the options name, or of the only one that holds a table."""
    first, *others = read_sheets(source, options, keeps_errors).values()
    if others:
        raise LexconvError(Problem("only one sheet can be read here; name it", source.name))
    return first


def names_several(options: Options) -> bool:
    """Tell whether the options ask for a workbook's sheets as one lexicon."""
    return options.format in FORMATS and (len(options.sheet) > 1 or ALL_SHEETS in options.sheet)


def read_sheets(source: Source, options: Options, keeps_errors: bool = False) -> dict[str, Grid]:
    """Give the rows of each sheet that is to be read, by its name."""
    from lexconv.formats.table.workbook.sheets import Workbook

    try:
        book = Workbook(source)
        names = _sheet_names(book, source.name, options.sheet)
        sheets = {name: book.cells(name, keeps_errors) for name in names}
    except (LexconvError, MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a damaged file fails in many ways, a Rust panic among them
        message = f"not an {options.format} workbook: {error}"
        raise LexconvError(Problem(message, source.name, 1)) from error
    files = {name: f"{source.name}[{name}]" if names[1:] else source.name for name in names}
    raise_errors(p._replace(file=files[name]) for name in names for p in sheets[name].problems)
    grids = {name: _grid(book, files[name], cells) for name, cells in sheets.items()}
    if others := ", ".join(other for other in book.with_data if other not in names):
        message = f"read the sheet{'s' * (len(names) > 1)} {', '.join(names)}, and not {others}"
        grids[names[0]].notes.append(Problem(message, source.name, severity="note"))
    return grids


def _grid(book: "Workbook", file: str, cells: "Cells") -> Grid:
    def locate(message: str, line: int, cell: int) -> Problem:
        return Problem(message, file, line, cell + 1)

    rows, merged, not_text, _ = cells
    _fill_merged(rows, merged)
    has_date = f">{_STAMP.isoformat()}Z</dcterms:modified>".encode() in book.properties
    is_stamped = has_date and bool(rows) and all(rows[0][1:])
    grid = Grid(file, enumerate(rows, 1), locate, [], merged)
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
        shades = {
            least: book.add_format({"num_format": "@", "bg_color": colour})
            for least, colour in _SHADES.items()
        }
        paths: dict[int, str] = {}
        for line, row in enumerate(rows):
            paths = paths or {n: Column.parse(header).path for n, header in enumerate(row)}
            for column, cell in enumerate(row):
                if not line:
                    sheet.set_column(column, column, min(40, max(14, len(cell) + 2)), text)
                if not cell:
                    continue
                place, style = (line, column), text if line else heading
                confidence = options.confidences.get((line - 1, paths.get(column, "")))
                if column and confidence is not None:
                    style = next(shades[least] for least in shades if confidence >= least)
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


def _sheet_names(book: "Workbook", file: str, wanted: Sequence[str]) -> list[str]:
    known = {str(number): name for number, name in enumerate(book.names, 1)}
    known |= {name.casefold(): name for name in book.names}
    names = []
    for each in wanted or [ALL_SHEETS]:
        if each == ALL_SHEETS:
            names += _sheets_with_tables(book)
        elif each.casefold() in known:
            names.append(known[each.casefold()])
        else:
            hint = suggestion(each, book.names) or f"; there are {', '.join(book.names)}"
            raise LexconvError(Problem(f"no sheet is called {each}{hint}", file))
    if not names:
        raise LexconvError(Problem("the workbook is empty", file, 1))
    if len(names) > 1 and not wanted:
        advice = f"choose one with --sheet, or all with --sheet '{ALL_SHEETS}'"
        message = f"several sheets have data: {', '.join(names)}; {advice}"
        raise LexconvError(Problem(message, file, 1))
    return list(dict.fromkeys(names))


def _sheets_with_tables(book: "Workbook") -> list[str]:
    names = [name for name in book.with_data if name in book.visible] or book.with_data
    return [name for name in names if not _is_read_me(book, name)] or names


def _is_read_me(book: "Workbook", name: str) -> bool:
    """Whether the sheet is named like one and has one column. By shape it could be a word list."""
    if not _READ_ME.fullmatch(name.strip()):
        return False
    return len({column for row in book.cells(name).rows for column in filled(row)}) < 2
