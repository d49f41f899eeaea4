"""A grid's header and the rows below it."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from lexconv.errors import LexconvError, Problem
from lexconv.formats.table.columns import MARKED
from lexconv.formats.table.grid import SAMPLE, Grid, Range, Row, filled
from lexconv.formats.table.titles import count_comments, count_titles
from lexconv.model import paths

#: How many rows show the layout, and whether the first row is a header.
_EVIDENCE = 1000
_FENCE = "```"


class Table:
    """A header and the rows below it, without comments, titles and empty rows."""

    def __init__(self, grid: Grid, header_line: int | None = None, no_header: bool = False) -> None:
        self.file = grid.file
        self.locate = grid.locate
        self.notes = grid.notes
        rows = (row for row in grid.rows if any(map(str.strip, row[1])))
        if header_line:
            rows = (row for row in rows if row[0] >= header_line)
        start = list(rows if no_header else islice(rows, _EVIDENCE))
        if not start:
            where = f" from line {header_line} on" if header_line else ""
            raise LexconvError(Problem(f"the table is empty{where}", grid.file, 1))
        skipped, self.header_may_be_comment = 0, False
        if not header_line and _marked_column(start[0][1]) is None:
            skipped, self.header_may_be_comment = count_comments(start)
            if not no_header and (titles := count_titles(start[skipped : skipped + SAMPLE])):
                skipped, self.header_may_be_comment = skipped + titles, False
        if any(cells[0].startswith(_FENCE) for _, cells in start[:skipped]):
            # A table pasted from Markdown also ends in such a line.
            start[skipped + 1 :] = filter(_is_no_fence, [*start[skipped + 1 :], *rows])
        #: The comments and titles.
        self.above = start[:skipped]
        self.header_line = start[skipped][0]
        line = self.header_line
        self._header_end = max((b + 1 for (t, _), (b, _) in grid.merged if t < line), default=line)
        self.no_header = no_header
        if no_header:
            self.sample = start[skipped:]
            width = max(filled(cells)[-1] for _, cells in self.sample) + 1
            self.raw_headers = [f"column{number}" for number in range(1, width + 1)]
        else:
            height = _header_height(start[skipped:], grid.merged)
            self.raw_headers = _joined(start[skipped : skipped + height], grid.merged)
            self.sample = start[skipped + height :]
            self._header_end = max(self._header_end, start[skipped + height - 1][0])
        self.headers = [header.strip() for header in self.raw_headers]
        #: The column whose header had the mark of a table in the shared notation.
        self.marked = _marked_column(self.headers)
        if self.marked is not None:
            self.headers[self.marked] = self.headers[self.marked].removesuffix(MARKED).rstrip()
        #: Whether the user or the writer has said which row is the header.
        self.header_is_given = bool(header_line) or no_header or self.marked is not None
        self.rows: Iterator[Row] = chain(self.sample, rows)

    def all_rows(self) -> list[Row]:
        """The rows as a list. They can still be taken from `rows`."""
        rows = list(self.rows)
        self.rows = iter(rows)
        return rows

    def point_out_header(self) -> None:
        """Warn where rows were passed over, or where the header could be a title."""
        lines = [line for line, _ in self.sample[:2]]
        apart = len(lines) == 2 and lines[0] > self._header_end + 1 and lines[1] == lines[0] + 1
        if self.above:
            row = "first entry" if self.no_header else "header"
            self.warn(f"this is taken for the {row}, and what is above it for a title")
        elif apart and not self.header_is_given:
            self.warn("this is taken for the header; if it is a title, give --header-row")

    def note(self, message: str) -> None:
        self.notes.append(Problem(message, self.file, severity="note"))

    def warn(self, message: str) -> None:
        """A warning that shows the header."""
        self.notes.append(self.locate(message, self.header_line, 0)._replace(severity="warning"))

    def repeated_headers(self, keys: dict[int, str]) -> Iterator[Problem]:
        """`keys` says what each column stands for."""
        first: dict[str, int] = {}
        for position, key in keys.items():
            if first.setdefault(key, position) != position:
                message = f"header {self.headers[position]} repeats column {first[key] + 1}"
                if self.headers[position - 1] == self.headers[position]:
                    message += "; write two rows of headers as one, with paths such as sg|nom"
                message += "; if this row is an entry, give --no-header"
                yield self.locate(message, self.header_line, position)

    def stray_cell(self, line: int, position: int) -> Problem:
        if position < len(self.headers):
            message = f"column {position + 1} has a value but no header; give it one"
        else:
            message = f"the row has more cells than the header's {len(self.headers)}"
            message += "; put quotes around a cell that holds the separator"
        if self.sample and line == self.sample[0][0]:
            message += f"; if line {self.header_line} is a title, give --header-row"
            message += ", and if it is an entry, --no-header"
        return self.locate(message, line, position)


def _is_no_fence(row: Row) -> bool:
    return "".join(row[1]).strip() != _FENCE


def _marked_column(headers: list[str]) -> int | None:
    return next((n for n, header in enumerate(headers) if header.rstrip().endswith(MARKED)), None)


def _header_height(rows: list[Row], merged: Sequence[Range]) -> int:
    """How many rows the header has. Its merged cells reach down, or stand over several headers."""
    first = min(filled(cells)[0] for _, cells in rows[:SAMPLE])
    height = 1
    while merged and height < len(rows):
        (line, cells), (next_line, below) = rows[height - 1 : height + 1]
        here = [block for block in merged if block[0][0] < line <= block[1][0] + 1]
        reaches_down = any(bottom + 1 >= next_line for _, (bottom, _) in here)
        groups = any(left < right for (_, left), (_, right) in here)
        # An entry has a name, and the names have one header.
        if not reaches_down and not (groups and not (cells[first] and below[first])):
            break
        height += 1
    return height


def _joined(rows: list[Row], merged: Sequence[Range]) -> list[str]:
    """Several rows of headers as one row of paths."""
    if len(rows) == 1:
        return rows[0][1]
    continued = {
        (line, column)
        for (top, left), (bottom, right) in merged
        for line, cells in rows
        if top + 1 < line <= bottom + 1
        for column in range(left, min(right + 1, len(cells)))
    }
    return [
        paths.join(
            cells[column].strip()
            for line, cells in rows
            if cells[column].strip() and (line, column) not in continued
        )
        for column in range(len(rows[0][1]))
    ]
