"""Finds the formatted numbers of an xls file, with the xlrd library."""

import io
from collections.abc import Iterator

import xlrd

from lexconv.formats.table.grid import CellCorrection
from lexconv.formats.table.workbook.numbers import BUILT_IN_FORMATS, shown_number


def corrections(data: bytes, name: str) -> Iterator[CellCorrection]:
    """Spell each number of the sheet by its format, which calamine does not give."""
    book = xlrd.open_workbook(
        file_contents=data,
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
    )
    for row, cells in enumerate(book.sheet_by_name(name).get_rows()):
        for column, cell in enumerate(cells):
            if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                key = book.xf_list[cell.xf_index].format_key
                code = book.format_map[key].format_str or BUILT_IN_FORMATS.get(str(key), "")
                shown = shown_number(cell.value, code, is_from_1904=bool(book.datemode))
                yield CellCorrection((row, column), shown)
