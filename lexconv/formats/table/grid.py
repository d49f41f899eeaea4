"""Defines the rows of text that a file holds, before any is taken for the header."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import compress, count
from typing import NamedTuple

from lexconv.errors import Problem

#: How many rows are looked at to find the separator and the titles.
SAMPLE = 100
MAX_TITLE_ROWS = 8

#: The line on which a row starts, and its cells.
Row = tuple[int, list[str]]
#: The row and the column of a cell, counted from 0.
Place = tuple[int, int]
#: The top left and the bottom right cell of a block.
Range = tuple[Place, Place]


class Grid(NamedTuple):
    """A grid holds the rows of one text file or sheet, which can be iterated once."""

    file: str
    rows: Iterator[Row]
    #: Places a message at a line and at the cell of that number, counted from 0.
    locate: Callable[[str, int, int], Problem]
    #: More are added while the rows are read.
    notes: list[Problem]
    merged: Sequence[Range] = ()
    #: Whether the file itself says that lexconv wrote it, and that nothing has saved it since.
    is_stamped: bool = False
    #: The places of a workbook's numbers, dates, truth values and errors. None for a text file.
    not_text: Collection[Place] | None = None


def filled(cells: list[str]) -> list[int]:
    """List the positions of the cells that are not blank."""
    return list(compress(count(), map(str.strip, cells)))


class CellCorrection(NamedTuple):
    """This workbook cell shows something other than what the calamine library gives."""

    place: Place
    #: The text that it shows: a formatted number, or an error. None for a formula with no result.
    shown: str | None
    is_error: bool = False


class SheetInfo(NamedTuple):
    """This is what a workbook's XML says about a sheet, and the calamine library does not."""

    has_data: bool
    #: The rows and columns up to the last cell with a value.
    extent: Callable[[], tuple[int, int]]
    corrections: Callable[[], Iterable[CellCorrection]]
    #: None where calamine finds them.
    merged: Sequence[Range] | None = None
