"""Finds the sizes, formatted numbers and formulas without results of an xlsx file's sheets."""

import io
import posixpath
import re
from collections.abc import Iterator
from functools import cache, partial
from zipfile import ZipFile

from lxml import etree

from lexconv.formats.table.grid import CellCorrection, Place, SheetInfo
from lexconv.formats.table.workbook.numbers import BUILT_IN_FORMATS, shown_number

#: A cell that calamine makes room for: one with any content, or with an empty computed text.
_FILLED_CELL = re.compile(
    rb'<(?:\w+:)?c\s(?=[^>]*?\br="([A-Z]{1,9})([0-9]{1,12})")'
    rb'(?:[^>]*(?<!/)>\s*<(?!/|(?:\w+:)?v\s*(?:/>|></))|[^>]*\bt="str")'
)
_VALUE = re.compile(rb"<(?:\w+:)?(?:v|is|f)[\s>/]")
_FORMULA = re.compile(rb"f[\s>/](?<=[<:]f.)", re.DOTALL)
_REFERENCE = re.compile(r"([A-Z]+)([0-9]+)")


def sheet_infos(archive: ZipFile) -> dict[str, SheetInfo]:
    """Describe each sheet, by its name."""

    def elements(member: str, tag: str) -> list[etree._Element]:
        parser = etree.XMLParser(resolve_entities=False)
        return list(etree.fromstring(archive.read(member), parser).iter(f"{{*}}{tag}"))

    members = {
        link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.get("Target", "")))[1:]
        for link in elements("xl/_rels/workbook.xml.rels", "Relationship")
    }
    styles = (
        elements("xl/styles.xml", "styleSheet") if "xl/styles.xml" in archive.namelist() else []
    )
    codes = _format_codes(styles[0]) if styles else {}
    # A program that cannot calculate stores 0 for each result, and asks for this.
    stale = any(
        settings.get("fullCalcOnLoad") in ("1", "true")
        for settings in elements("xl/workbook.xml", "calcPr")
    )
    is_from_1904 = any(
        settings.get("date1904") in ("1", "true")
        for settings in elements("xl/workbook.xml", "workbookPr")
    )
    infos = {}
    for sheet in elements("xl/workbook.xml", "sheet"):
        link = {etree.QName(key).localname: value for key, value in sheet.items()}["id"]
        xml = archive.read(members[link])
        infos[sheet.get("name", "")] = SheetInfo(
            bool(_VALUE.search(xml)),
            partial(_extent, xml),
            partial(_corrections, xml, codes, stale, is_from_1904),
        )
    return infos


def _format_codes(styles: etree._Element) -> dict[str, str]:
    """The format code of each cell style that shows a number in a way of its own."""
    codes = BUILT_IN_FORMATS | {
        entry.get("numFmtId", ""): entry.get("formatCode", "")
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        str(number): code
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if (code := codes.get(style.get("numFmtId", ""), "@")).lower() not in ("@", "general")
    }


def _extent(xml: bytes) -> tuple[int, int]:
    cells = _FILLED_CELL.findall(xml)
    columns = {column.decode() for column in {column for column, _ in cells}}
    height = max(map(int, {row for _, row in cells}), default=0)
    return height, max(map(_column_number, columns), default=0)


def _corrections(
    xml: bytes, codes: dict[str, str], stale: bool, is_from_1904: bool
) -> Iterator[CellCorrection]:
    if not codes and not _FORMULA.search(xml):
        return

    show = cache(partial(shown_number, is_from_1904=is_from_1904))
    for place, cell in _cells(xml):
        kind, style = cell.get("t", "n"), cell.get("s", "0")
        parts = {str(part.tag).rpartition("}")[2]: part.text or "" for part in cell}
        value = parts.get("v")
        computed = "is" in parts or bool(value) or (value == "" and kind == "str")
        if "f" in parts and (not computed or (stale and kind == "n" and value == "0")):
            yield CellCorrection(place, None)
        elif kind == "n" and value and style in codes:
            yield CellCorrection(place, show(float(value), codes[style]))


def _cells(xml: bytes) -> Iterator[tuple[Place, etree._Element]]:
    """Each cell that is a number or a formula. One with no reference follows the one before."""
    line = 0
    for _, row in etree.iterparse(io.BytesIO(xml), tag="{*}row", resolve_entities=False):
        line, column = int(row.get("r", line + 1)), 0
        for cell in row.iterchildren("{*}c"):
            reference = _REFERENCE.fullmatch(cell.get("r", ""))
            column = _column_number(reference[1]) if reference else column + 1
            if cell.get("t") != "s":
                yield (line - 1, column - 1), cell
        row.clear()


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[::-1]))
