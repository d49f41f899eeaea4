"""Finds the sizes, merged cells, shown numbers and failed formulas of an ods file's sheets."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import accumulate
from zipfile import ZipFile

from lxml import etree

from lexconv.formats.table.grid import CellCorrection, Range, SheetInfo
from lexconv.formats.table.workbook.numbers import shown_date, shown_number, shown_time
from lexconv.formats.table.workbook.ods_styles import format_codes

CONTENT = "content.xml"

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_SPACING = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_MAX_SPACES = 32_767
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")


def sheet_infos(archive: ZipFile) -> dict[str, SheetInfo]:
    """Describe each sheet, by its name."""
    parser = etree.XMLParser(resolve_entities=False)
    members = [name for name in ("styles.xml", CONTENT) if name in archive.namelist()]
    documents = [etree.fromstring(archive.read(name), parser) for name in members]
    codes = format_codes(documents)
    sheets = documents[-1].iterfind(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table")
    return {sheet.get(f"{_TABLE}name", ""): _sheet_info(sheet, codes) for sheet in sheets}


def _sheet_info(sheet: etree._Element, codes: dict[str, str]) -> SheetInfo:
    runs = list(sheet.iter(f"{_TABLE}table-column"))
    run_ends = list(accumulate(_count(run, "columns-repeated") for run in runs))

    def code_of(cell: etree._Element, column: int) -> str:
        """A cell without a style has that of its row, or else of its column."""
        run = bisect_right(run_ends, column)
        owners = [next(cell.iterancestors()), *runs[run : run + 1]]
        defaults = [owner.get(f"{_TABLE}default-cell-style-name") for owner in owners]
        return codes.get(next(filter(None, [cell.get(f"{_TABLE}style-name"), *defaults]), ""), "")

    height = width = 0
    merged: list[Range] = []
    for rows, columns, cell in _filled_cells(sheet):
        height, width = max(height, rows.stop), max(width, columns.stop)
        down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if down * across > 1:
            merged.append(((rows[0], columns[0]), (rows[0] + down - 1, columns[0] + across - 1)))

    def corrections() -> Iterator[CellCorrection]:
        for rows, columns, cell in _filled_cells(sheet):
            is_error = cell.get(f"{_CALC}value-type") == "error"
            for column in columns:
                code = code_of(cell, column) if cell.get(f"{_OFFICE}value") else ""
                shown = _shown(cell) if is_error else _value(cell, code)
                yield from (CellCorrection((row, column), shown, is_error) for row in rows)

    return SheetInfo(height > 0, lambda: (height, width), corrections, merged)


def _value(cell: etree._Element, code: str) -> str | None:
    """The cell's value, spelt as in an xlsx file. None for a formula with no result."""
    kind, shown = cell.get(f"{_OFFICE}value-type"), _shown(cell)
    if kind is None and not cell.findall(f"{_TEXT}p"):
        return None
    # LibreOffice stores a truth value from another program as a number.
    if (number := cell.get(f"{_OFFICE}value")) and shown not in ("TRUE", "FALSE"):
        return shown_number(float(number), code)
    stored = cell.get(f"{_OFFICE}{kind}-value", shown)
    if kind == "time" and (found := _DURATION.fullmatch(stored)):
        days, hours, minutes, seconds = (float(part or 0) for part in found.groups()[1:])
        span = timedelta(days, seconds, hours=hours, minutes=minutes)
        return shown_time(-span if found[1] else span)
    if kind == "date":
        with suppress(ValueError, OverflowError):
            return shown_date(datetime.fromisoformat(stored))
    if kind == "boolean":
        return stored.upper()
    return stored


def _filled_cells(sheet: etree._Element) -> Iterator[tuple[range, range, etree._Element]]:
    """Each cell with a value or a formula, and the rows and columns in which it is repeated."""
    rows = range(0)
    for row in sheet.iter(f"{_TABLE}table-row"):
        rows, columns = range(rows.stop, rows.stop + _count(row, "rows-repeated")), range(0)
        for cell in row.iterchildren(f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
            columns = range(columns.stop, columns.stop + _count(cell, "columns-repeated"))
            if cell.get(f"{_OFFICE}value-type") or cell.get(f"{_TABLE}formula") or _shown(cell):
                yield rows, columns, cell


def _count(element: etree._Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _shown(cell: etree._Element) -> str:
    return "\n".join(map(_text, cell.iterchildren(f"{_TEXT}p")))


def _text(element: etree._Element) -> str:
    if spacing := _SPACING.get(str(element.tag)):
        return spacing * min(int(element.get(f"{_TEXT}c", 1)), _MAX_SPACES)
    return (element.text or "") + "".join(_text(part) + (part.tail or "") for part in element)
