"""What a workbook's XML shows about a sheet, and calamine does not."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from lexconv.formats.table.grid import Place, Range


class Remark(NamedTuple):
    """A cell that is not what calamine gives for it."""

    place: Place
    #: The text that it shows: a formatted number, or an error. None for a formula with no result.
    shown: str | None
    is_error: bool = False


class Survey(NamedTuple):
    has_data: bool
    #: The rows and columns up to the last cell with a value.
    extent: Callable[[], tuple[int, int]]
    remarks: Callable[[], Iterable[Remark]]
    #: None where calamine finds them.
    merged: Sequence[Range] | None = None
