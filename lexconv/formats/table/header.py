"""Finds a table's header, and the column that names its entries."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from lexconv.errors import LexconvError, Problem, suggestion
from lexconv.formats.table.columns import KEY, MARKED, is_name_header, marked_column
from lexconv.formats.table.grid import SAMPLE, Grid, Range, Row, filled
from lexconv.formats.table.titles import count_above_header, count_comments, starts_like_comment
from lexconv.model import paths

#: How many rows show the layout, and whether the first row is a header.
_SAMPLE_ROWS = 1000
_FENCE = "```"


class Table:
    """A table holds a grid's header and the rows below it, without comments or empty rows."""

    def __init__(self, grid: Grid, header_line: int | None = None, no_header: bool = False) -> None:
        self.file = grid.file
        self.locate = grid.locate
        self.notes = grid.notes
        #: Whether lexconv wrote the file, so that the first row and column are header and names.
        self.is_stamped = grid.is_stamped and not no_header
        header_line = header_line or int(self.is_stamped)
        rows: Iterator[Row] = (row for row in grid.rows if any(map(str.strip, row[1])))
        if header_line:
            rows = (row for row in rows if row[0] >= header_line)
        start = list(rows if no_header else islice(rows, _SAMPLE_ROWS))
        if not start:
            where = f" from line {header_line} on" if header_line else ""
            raise LexconvError(Problem(f"the table is empty{where}", grid.file, 1))
        skipped = 0
        if no_header and not header_line:
            skipped = count_comments(start)
        elif not header_line:
            skipped = count_above_header([_unmerged(row, grid.merged) for row in start])
        if any(cells[0].startswith(_FENCE) for _, cells in start[:skipped]):
            # A table pasted from Markdown also ends in such a line.
            start[skipped + 1 :] = filter(_is_no_fence, [*start[skipped + 1 :], *rows])
        #: The comments and titles.
        self.above = start[:skipped]
        self.header_line = line = start[skipped][0]
        self.no_header = no_header
        height = 0 if no_header else _header_height(start[skipped:], grid.merged)
        self._header_rows, self.sample = (
            start[skipped : skipped + height],
            start[skipped + height :],
        )
        if no_header:
            width = max(filled(cells)[-1] for _, cells in self.sample) + 1
            self.raw_headers = [f"column{number}" for number in range(1, width + 1)]
        else:
            self.raw_headers = _joined(self._header_rows, grid.merged)
        self.headers = [header.strip() for header in self.raw_headers]
        #: The column whose header had the mark of a table in the shared notation.
        self.marked = marked_column(self.headers)
        if self.marked is not None:
            self.headers[self.marked] = self.headers[self.marked].removesuffix(MARKED).rstrip()
        #: Whether the user or the writer has said which row is the header.
        self.header_is_given = bool(header_line) or no_header or self.marked is not None
        #: The position of the column of keys, and each key by its line once the rows are read.
        self.key_column = self.headers.index(KEY) if KEY in self.headers else None
        self.keys: dict[int, str] = {}
        if (position := self.key_column) is not None:
            self.header_is_given = True
            self.headers[position] = self.raw_headers[position] = ""
            if not any(self.headers):
                raise LexconvError(self.locate("the table has nothing but keys", line, position))
            self.sample = list(self._without_keys(self.sample, position))
            rows = self._without_keys(rows, position)
        self.rows: Iterator[Row] = chain(self.sample, rows)

    def _without_keys(self, rows: Iterable[Row], position: int) -> Iterator[Row]:
        for line, cells in rows:
            if position < len(cells):
                self.keys[line], cells[position] = cells[position].strip(), ""
            if any(map(str.strip, cells)):
                yield line, cells

    def all_rows(self) -> list[Row]:
        """List the remaining rows, which can afterwards still be taken from `rows`."""
        rows = list(self.rows)
        self.rows = iter(rows)
        return rows

    def warn_about_header(self) -> None:
        """Warn where rows were passed over, or where the header could be something else."""
        corners = {cells[0] for _, cells in self._header_rows} - {""}
        if len(corners) > 1:
            self.warn(f"this and line {self._header_rows[-1][0]} are taken for one header")
        if self.above:
            row = "first entry" if self.no_header else "header"
            self.warn(f"this is taken for the {row}, and what is above it for a title")
        if self.header_is_given:
            return
        # A header such as `lemma` is no entry, and stands above no other header.
        is_unusual = not any(map(is_name_header, self.headers))
        below = self.sample[0][1][0] if self.sample else ""
        if starts_like_comment(self.headers) and " " in self.headers[0]:
            self.warn("this is taken for the header; if it is a comment, give --header-row")
        elif is_unusual and (is_name_header(below) or self._is_set_off()):
            self.warn("this is taken for the header; if it is a title, give --header-row")
        elif is_unusual and self._header_is_like_entries():
            fault = "this is taken for the header, though its cells recur in their columns"
            self.warn(f"{fault}; if it is an entry, give --no-header")

    def _is_set_off(self) -> bool:
        """Whether an empty row follows the header, and none the row after it."""
        lines = [line for line, _ in self.sample[:2]]
        return len(lines) == 2 and self._header_rows[-1][0] + 1 < lines[0] == lines[1] - 1

    def _header_is_like_entries(self) -> bool:
        """Whether its cells recur in their columns, but for those over values that seldom do."""
        rows = [row for row in self.sample if row[1] != self.raw_headers]
        recurs = False
        for header, column in list(zip(self.raw_headers, _columns(rows), strict=False))[1:]:
            values = list(filter(None, column))
            if header in values:
                recurs = True
            elif header and 2 * len(set(values)) <= len(values):
                return False
        return recurs

    def note(self, message: str) -> None:
        """Add a note about the whole file."""
        self.notes.append(Problem(message, self.file, severity="note"))

    def warn(self, message: str) -> None:
        """Add a warning that points at the header."""
        self.notes.append(self.locate(message, self.header_line, 0)._replace(severity="warning"))

    def repeated_headers(self, keys: dict[int, str]) -> Iterator[Problem]:
        """Report each column whose key, such as its path, an earlier column has too."""
        first: dict[str, int] = {}
        for position, key in keys.items():
            if first.setdefault(key, position) != position:
                message = f"header {self.headers[position]} repeats column {first[key] + 1}"
                if self.headers[position - 1] == self.headers[position]:
                    message += "; write two rows of headers as one, with paths such as sg|nom"
                message += "; if this row is an entry, give --no-header"
                yield self.locate(message, self.header_line, position)

    def stray_cell(self, line: int, position: int) -> Problem:
        """Report a cell that has no header above it."""
        if position < len(self.headers):
            message = f"column {position + 1} has a value but no header; give it one"
        else:
            message = f"the row has more cells than the header's {len(self.headers)}"
            message += "; put quotes around a cell that holds the separator"
        if self.sample and line == self.sample[0][0]:
            if position < len(self.headers):
                # This is what a spreadsheet's merged headers become in CSV.
                message += "; write two rows of headers as one, with paths such as sg|nom"
            message += f"; if line {self.header_line} is a title, give --header-row"
            message += ", and if it is an entry, --no-header"
        return self.locate(message, line, position)


def _is_no_fence(row: Row) -> bool:
    return "".join(row[1]).strip() != _FENCE


def _is_in_group(line: int, column: int, merged: Sequence[Range]) -> bool:
    """Whether the cell is merged with one beside it."""
    return any(
        top < line <= bottom + 1 and left <= column <= right and left < right
        for (top, left), (bottom, right) in merged
    )


def _unmerged(row: Row, merged: Sequence[Range]) -> Row:
    """The row with its first cell only once, where that is merged as a title often is."""
    line, cells = row
    if not merged or line > SAMPLE or not _is_in_group(line, first := filled(cells)[0], merged):
        return row
    return line, [
        "" if n > first and cell == cells[first] else cell for n, cell in enumerate(cells)
    ]


def _header_height(rows: list[Row], merged: Sequence[Range]) -> int:
    """How many rows the header has. Its merged cells reach down, or stand over several headers."""
    height = 1
    while merged and height < len(rows):
        (line, _), (next_line, below) = rows[height - 1 : height + 1]
        here = [block for block in merged if block[0][0] < line <= block[1][0] + 1]
        reaches_down = any(bottom + 1 >= next_line for _, (bottom, _) in here)
        groups = (set(below[left : right + 1]) - {""} for (_, left), (_, right) in here)
        heads_others = next_line == line + 1 and any(len(headers) > 1 for headers in groups)
        if not reaches_down and not heads_others:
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
    labels: list[list[str]] = [[] for _ in rows[0][1]]
    for line, cells in rows:
        for column in filled(cells):
            if (line, column) not in continued:
                labels[column].append(cells[column].strip())
    first, corner = next((n, stack) for n, stack in enumerate(labels) if stack)
    if not _is_in_group(rows[0][0], first, merged):
        # One label heads the names, and any other the row of headers beside it.
        labels[first] = [next(filter(is_name_header, corner), corner[0])]
    return list(map(paths.join, labels))


def find_name_column(table: Table, wanted: str | None) -> int:
    """Give the position of the column that names the entries."""
    if wanted is not None:
        return _called(table, wanted)
    if table.marked is not None or table.is_stamped:
        return table.marked or 0
    rows = [cells for _, cells in table.sample[:SAMPLE]]
    if not table.no_header:
        rows.append(table.raw_headers)
    first = min(filled(cells)[0] for cells in rows)
    rivals = better_name_columns(table, first)
    return next((position for position in rivals if is_name_header(table.headers[position])), first)


def _called(table: Table, wanted: str) -> int:
    known = {str(position + 1): position for position in range(len(table.headers))}
    known |= {header.casefold(): position for position, header in enumerate(table.headers)}
    known |= {header: position for position, header in enumerate(table.headers)}
    for key in (wanted.strip(), wanted.strip().casefold()):
        if key in known:
            return known[key]
    message = f"no column is called {wanted}{suggestion(wanted, table.headers)}"
    raise LexconvError(table.locate(message, table.header_line, 0))


def better_name_columns(table: Table, naming: int) -> list[int]:
    """List the columns without repeats, if this one would give every entry the same name."""

    def is_constant(rows: list[Row]) -> bool:
        return len(rows) > 1 and len({"".join(c[naming : naming + 1]) for _, c in rows}) == 1

    header = table.headers[naming]
    if not header or is_name_header(header) or not is_constant(table.sample):
        return []
    rows = table.all_rows()
    columns = _columns(rows)[: len(table.headers)] if is_constant(rows) else []
    return [p for p, column in enumerate(columns) if all(column) and len(set(column)) == len(rows)]


def _columns(rows: list[Row]) -> list[tuple[str, ...]]:
    return list(zip_longest(*(cells for _, cells in rows), fillvalue=""))
