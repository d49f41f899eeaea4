"""Reads a workbook's cells with the calamine library, as the text that a spreadsheet shows."""

import io
from typing import NamedTuple, cast
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.source import Source, unpacked_limit
from lexconv.formats.table.grid import CellCorrection, Place, Range, SheetInfo
from lexconv.formats.table.workbook import ods, xls, xlsx
from lexconv.formats.table.workbook.numbers import plain_number

#: Rows times columns of a sheet's used area, which calamine holds in memory whole.
MAX_CELLS = 20_000_000
_PROPERTIES = "docProps/core.xml"


class Cells(NamedTuple):
    rows: list[list[str]]
    merged: list[Range]
    not_text: set[Place]
    #: One for each cell that has no value.
    problems: list[Problem]


class Workbook:
    """An xlsx, xls or ods file, whichever its content is."""

    def __init__(self, source: Source) -> None:
        self._file = source.name
        self._data = source.data
        #: The XML with an xlsx file's author and dates.
        self.properties = b""
        self._sheet_infos = self._inspect(source.data) if source.data.startswith(b"PK") else {}
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        sheets = self._book.sheets_metadata
        self.names = [sheet.name for sheet in sheets]
        self.visible = {s.name for s in sheets if s.visible == SheetVisibleEnum.Visible}
        worksheets = [s.name for s in sheets if s.typ == SheetTypeEnum.WorkSheet]
        self.with_data = list(filter(self._has_data, worksheets))

    def _inspect(self, data: bytes) -> dict[str, SheetInfo]:
        archive = ZipFile(io.BytesIO(data))
        limit = unpacked_limit(len(data))
        if sum(member.file_size for member in archive.infolist()) > limit:
            message = f"the workbook unpacks to more than the limit of {limit >> 20} MB"
            raise LexconvError(Problem(message, self._file, 1))
        if _PROPERTIES in archive.namelist():
            self.properties = archive.read(_PROPERTIES)
        if ods.CONTENT not in archive.namelist():
            return xlsx.sheet_infos(archive)
        infos = ods.sheet_infos(archive)
        for info in infos.values():  # calamine loads all these sheets when it opens the file
            self._refuse_too_large(info)
        return infos

    def _refuse_too_large(self, info: SheetInfo) -> None:
        height, width = info.extent()
        if width * height > MAX_CELLS:
            span = f"the sheet spans {height:,} rows and {width:,} columns"
            message = f"{span}, more than the limit of {MAX_CELLS:,} cells"
            raise LexconvError(Problem(message, self._file, height, width))

    def _has_data(self, name: str) -> bool:
        if info := self._sheet_infos.get(name):
            return info.has_data
        return self._book.get_sheet_by_name(name, load_merged_cells=False).end is not None

    def cells(self, name: str, keeps_errors: bool = False) -> Cells:
        """Read a sheet. With `keeps_errors`, an error's code is its cell's text, and no problem."""
        info = self._sheet_infos.get(name)
        if info:
            self._refuse_too_large(info)
        merged = info.merged if info else None
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=merged is None)
        values = cast(
            list[list[object]], sheet.to_python(skip_empty_area=False, preserve_errors=True)
        )
        rows = [[cell if type(cell) is str else _text(cell) for cell in cells] for cells in values]
        not_text = {
            (row, column): cell
            for row, cells in enumerate(values)
            if cells != rows[row]
            for column, cell in enumerate(cells)
            if type(cell) is not str
        }
        corrections = [
            CellCorrection(place, cell.value, is_error=True)
            for place, cell in not_text.items()
            if isinstance(cell, CellError)
        ]
        if info or not_text:
            corrections += info.corrections() if info else xls.corrections(self._data, name)
        faults = []
        for correction in corrections:
            row, column = correction.place
            if correction.is_error:
                not_text[correction.place] = correction.shown
            if correction.shown is None or (correction.is_error and not keeps_errors):
                faults.append(correction)
            else:
                rows += [[] for _ in range(len(rows), row + 1)]
                rows[row] += [""] * (column + 1 - len(rows[row]))
                rows[row][column] = correction.shown
        width = max(map(len, rows), default=0)
        for cells in rows:
            cells.extend([""] * (width - len(cells)))
        problems = [self._problem(fault) for fault in sorted(faults, key=lambda f: f.place)]
        merged = sheet.merged_cell_ranges if merged is None else merged
        return Cells(rows, list(merged), set(not_text), problems)

    def _problem(self, correction: CellCorrection) -> Problem:
        from xlsxwriter.utility import xl_rowcol_to_cell

        if correction.is_error:
            fault = (
                f"shows {correction.shown}; if it was meant as text, type it after an apostrophe"
            )
        else:
            fault = "is a formula with no stored result; recalculate the workbook and save it"
        row, column = correction.place
        message = f"cell {xl_rowcol_to_cell(row, column)} {fault}"
        return Problem(message, self._file, row + 1, column + 1)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return plain_number(value)
    return str(value)
