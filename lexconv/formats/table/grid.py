"""Rows of text, as a file holds them."""

from collections.abc import Callable, Iterator, Sequence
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
    file: str
    rows: Iterator[Row]
    #: Places a message at a line and at the cell of that number, counted from 0.
    locate: Callable[[str, int, int], Problem]
    #: More are added while the rows are read.
    notes: list[Problem]
    merged: Sequence[Range] = ()


def filled(cells: list[str]) -> list[int]:
    return list(compress(count(), map(str.strip, cells)))
