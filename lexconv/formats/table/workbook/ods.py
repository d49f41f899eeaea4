"""Finds the sizes, merged cells, shown numbers and failed formulas of an ods file's sheets."""

from collections.abc import Iterator
from zipfile import ZipFile

from lxml import etree

from lexconv.formats.table.grid import CellCorrection, Range, SheetInfo
from lexconv.formats.table.workbook.numbers import has_all_digits

CONTENT = "content.xml"

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_SPACING = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_MAX_SPACES = 32_767


def sheet_infos(archive: ZipFile) -> dict[str, SheetInfo]:
    """Describe each sheet, by its name."""
    content = etree.fromstring(archive.read(CONTENT), etree.XMLParser(resolve_entities=False))
    sheets = content.iterfind(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table")
    return {sheet.get(f"{_TABLE}name", ""): _sheet_info(sheet) for sheet in sheets}


def _sheet_info(sheet: etree._Element) -> SheetInfo:
    height = width = 0
    merged: list[Range] = []
    odd: list[tuple[range, range, str | None, bool]] = []
    for rows, columns, cell in _filled_cells(sheet):
        height, width = max(height, rows.stop), max(width, columns.stop)
        down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if down * across > 1:
            merged.append(((rows[0], columns[0]), (rows[0] + down - 1, columns[0] + across - 1)))
        kind, shown = cell.get(f"{_OFFICE}value-type"), _shown(cell)
        number = cell.get(f"{_OFFICE}value")
        if cell.get(f"{_CALC}value-type") == "error":
            odd.append((rows, columns, shown, True))
        elif kind is None and not cell.findall(f"{_TEXT}p"):
            odd.append((rows, columns, None, False))
        elif has_all_digits(shown, float(number)) if number else kind in (None, "string") and shown:
            odd.append((rows, columns, shown, False))

    def corrections() -> Iterator[CellCorrection]:
        for rows, columns, shown, is_error in odd:
            yield from (CellCorrection((r, c), shown, is_error) for r in rows for c in columns)

    return SheetInfo(height > 0, lambda: (height, width), corrections, merged)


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
