"""Splits quoted text into rows, telling a cell's quotes from ditto signs and stress marks."""

import csv
import io
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import islice

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.source import Source
from lexconv.formats.table.columns import MARKED, Column
from lexconv.formats.table.grid import MAX_TITLE_ROWS, SAMPLE, Row, filled
from lexconv.formats.table.header import starts_like_comment
from lexconv.model import DOC

_SIZE_LIMIT_LOCK = threading.RLock()
_LINE_END = re.compile(r"\r\n?|\n")
_EDIT = 'put quotes around its cell and double it, as in """"'
_AMBIGUOUS = (
    'this " could be text, or open a cell that takes in {}; '
    f"if it is text, {_EDIT}; if not, put quotes around the first header"
)


@contextmanager
def cells_of_any_size() -> Iterator[None]:
    """Lift the csv module's limit, which the whole process shares, and put it back."""
    with _SIZE_LIMIT_LOCK:
        before = csv.field_size_limit(2**31 - 1)
        try:
            yield
        finally:
            csv.field_size_limit(before)


def lines_of(text: str) -> Iterator[str]:
    """Split the text at CR and LF only, and keep the line ends."""
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")


def first_rows(lines: Iterable[str], separator: str, spaced: bool) -> list[list[str]]:
    """Give the first rows that are not empty, up to any fault in the quoting."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=True)
    sample = []
    with suppress(csv.Error):
        for cells in islice(filter(filled, reader), SAMPLE):
            sample.append(cells)
    return sample


def is_well_quoted(text: str, separator: str) -> bool:
    """Whether every quote stands around a whole cell, or doubled within such a cell."""
    edge = rf"[^{re.escape(separator)}\r\n]"
    return bool(re.fullmatch(rf'(?:[^"]*+(?<!{edge})(?:"[^"]*+")++(?!{edge}))*+[^"]*+', text))


def _each_has_width(lines: list[str], separator: str, *widths: int) -> bool:
    """Whether there are several lines, and each that is not empty has one of these widths."""
    sign = re.escape(separator)
    whole_cell = rf'(?<![^{sign}])(?:"[^"]*+")++(?![^{sign}\r\n])'
    return len(lines) > 1 and all(
        line.count(separator) + 1 in widths
        or re.sub(whole_cell, "", line).count(separator) + 1 in widths
        for line in lines
        if line.strip()
    )


def could_be_rows(lines: list[str], cells: list[str], separator: str, width: int) -> bool:
    """Whether the quotes of this record could be text, and each of its lines a row."""
    if len(lines) == 1:
        return len(cells) < width and (
            separator in cells or (separator == "\t" and "\t" in "".join(cells))
        )
    if _each_has_width(lines, separator, width, len(cells)):
        return True
    spanning = [cell for cell in cells if _LINE_END.search(cell)]
    if any(cell[0] in f"{separator}\r\n" and cell[-1] == separator for cell in spanning):
        return True  # two ditto signs
    # A comma with a space after it is punctuation, unless the rows are typed so too.
    if separator != "\t" and f"{separator} " not in lines[0].partition('"')[0]:
        splits = any(re.search(f"{re.escape(separator)}(?! )", cell) for cell in spanning)
    else:
        splits = any(separator in cell for cell in spanning)
    if not splits or len(cells) < width:
        return splits or width == 1
    first, last = lines[0].split(separator), lines[-1].split(separator)
    return len(last) >= width and not filled(first[width:] + last[width:])


def _taken_as_rows(
    cells: list[str], separator: str
) -> tuple[list[list[str]], list[tuple[int, str]]]:
    r"""Give a record's rows if the quotes that span lines are text, and the cells that this frees.

    Each of those comes with its column.

    >>> _taken_as_rows(["a", "b\nc,d"], ",")
    ([['a', '"b'], ['c', 'd"']], [(0, 'c'), (1, 'd')])
    """
    rows: list[list[str]] = [[]]
    freed: list[tuple[int, str]] = []
    for cell in cells:
        if not _LINE_END.search(cell):
            rows[-1].append(cell)
            continue
        first, *rest = (line.split(separator) for line in _LINE_END.split(f'"{cell}"') if line)
        freed += enumerate(first[1:], len(rows[-1]) + 1)
        freed += ((n, piece.removesuffix('"')) for row in rest for n, piece in enumerate(row))
        rows[-1] += first
        rows += rest
    return rows, freed


def declares_quotes(text: str, separator: str) -> bool:
    """Whether the first cell is quoted in a way that no ditto sign or stress mark would be."""
    cell = re.match(rf'((?:"[^"]*+")++)(?![^{re.escape(separator)}\r\n])', text)
    content = cell[1][1:-1] if cell else separator
    return content.endswith(MARKED) or not (
        content[:1] == separator or re.search("[\t\r\n]", content)
    )


class QuotedText:
    """The rows of a text that has quotes."""

    def __init__(
        self, source: Source, separator: str, spaced: bool, is_as_written: Callable[[], bool]
    ) -> None:
        self._source = source
        self._is_as_written = is_as_written
        self._separator = separator
        self._spaced = spaced
        self._lines = list(lines_of(source.text))
        top = first_rows(self._lines, separator, spaced)
        top = [
            cells for cells in top if len(cells) == len(top[-1]) or not starts_like_comment(cells)
        ]
        del top[MAX_TITLE_ROWS + 1 :]
        self._width = max((filled(cells)[-1] + 1 for cells in top), default=1)
        self._docstring_columns = {
            position
            for cells in top
            for position, cell in enumerate(cells)
            if DOC in cell and Column.parse(cell.strip()).path == DOC
        }
        self._declared = declares_quotes(source.text, separator)
        #: Filled as the rows are taken.
        self.notes: list[Problem] = []
        self._has_warned = False

    def rows(self) -> Iterator[Row]:
        """Give each row with its line number, and raise an error at an ambiguous quote."""
        lines, at, checked = self._lines, 0, not self._declared
        while at < len(lines):
            start = at
            reader = csv.reader(
                map(lines.__getitem__, range(start, len(lines))),
                delimiter=self._separator,
                skipinitialspace=self._spaced,
                strict=True,
            )
            try:
                for cells in reader:
                    end = start + reader.line_num
                    if checked and '"' in lines[at] and self._quotes_are_text(at, end, cells):
                        break
                    yield at + 1, cells
                    at = end
                else:
                    return
            except csv.Error as error:
                if self._separator != "\t":
                    fault = "is never closed, or is followed by more text"
                    advice = 'quote the whole cell and double each " in it'
                    raise self._error(f"a quoted cell {fault}; {advice}", at) from error
            yield at + 1, lines[at].rstrip("\r\n").split("\t")
            at += 1

    def _quotes_are_text(self, at: int, end: int, cells: list[str]) -> bool:
        lines, tabbed = self._lines[at:end], self._separator == "\t"
        if not could_be_rows(lines, cells, self._separator, self._width):
            # Beside stray quotes, only a doubled quote or a line break is a reason to quote.
            needless = '""' not in lines[0] if len(lines) == 1 else "\t" in "".join(cells)
            return tabbed and needless and self._has_stray_quotes
        if tabbed and (len(cells) < self._width or self._has_stray_quotes):
            return True
        if len(lines) > 1 and self._is_evidently_one_row(lines, cells):
            return False
        is_regular = self._is_regular
        if tabbed and self._width > 1:
            header, *rest = self._tabs
            if rest == [header - 1] and not is_regular:
                return False  # an empty last header also declares the quotes
            if rest == [header] or (not is_regular and (len(rest) <= 1 or self._is_ragged)):
                return True
        if len(lines) == 1 or not is_regular or self._is_ambiguous(lines, cells):
            taken = f"the lines up to {end}" if len(lines) > 1 else "the separator"
            raise self._error(_AMBIGUOUS.format(taken), at)
        if not self._has_warned:
            self._has_warned = True
            message = f'the lines up to {end} are read as one row; if this " is text, {_EDIT}'
            self.notes.append(self._problem(message, at)._replace(severity="warning"))
        return False

    def _is_evidently_one_row(self, lines: list[str], cells: list[str]) -> bool:
        """Whether the line breaks are a docstring's, or differ from those that end the rows."""
        ended = lines[-1] if lines[-1].endswith(("\n", "\r")) else self._lines[0]
        if ended.endswith("\r\n") and not lines[0].endswith("\r\n"):
            return True
        spanning = {n for n, cell in enumerate(cells) if _LINE_END.search(cell)}
        return spanning <= self._docstring_columns

    def _is_ambiguous(self, lines: list[str], cells: list[str]) -> bool:
        """Whether a record of several lines, in a well-formed table, may be as many rows.

        In a file that lexconv could have written, it takes more than room for such rows.
        """
        rows, enclosed = _taken_as_rows(cells, self._separator)
        width = len(cells)
        if len(rows[-1]) == width and '"' in rows[0] and '"' in rows[-1]:
            return True  # two ditto signs
        are_whole = _each_has_width(lines, self._separator, self._width, width)
        if are_whole and not self._is_as_written():
            return True
        if any(len(row) > width for row in rows) or self._has_cells_of_several_lines:
            return False
        if not self._is_as_written():
            return True
        if any('"' in cell and _LINE_END.search(cell) for cell in cells):
            return False  # whoever doubles the quotes in a cell means those around it
        # lexconv quotes a CSV cell that starts with a space, so such a comma is punctuation.
        later = [(n, cell) for n, cell in enclosed if n and not cell.startswith(" ")]
        if any(cell in self._values[column] for column, cell in later if cell):
            return True
        whole_rows = sum(len(row) == width for row in rows)
        return width == 1 or (len(rows) > 2 and whole_rows > 1 and bool(later))

    @cached_property
    def _has_cells_of_several_lines(self) -> bool:
        """Whether some cell spans lines that could not be rows."""
        reader, at = csv.reader(self._lines, delimiter=self._separator), 0
        for cells in reader:
            lines, at = self._lines[at : reader.line_num], reader.line_num
            if len(lines) > 1 and not could_be_rows(lines, cells, self._separator, self._width):
                return True
        return False

    @cached_property
    def _records(self) -> list[list[str]]:
        """The rows, if every quote is taken for one."""
        return list(filter(None, csv.reader(self._lines, delimiter=self._separator)))

    @cached_property
    def _values(self) -> dict[int, set[str]]:
        """The cells of each column."""
        values = defaultdict(set)
        for cells in self._records[1:]:
            for column, cell in enumerate(cells):
                values[column].add(cell)
        return values

    @cached_property
    def _is_ragged(self) -> bool:
        """Whether the rows differ in length, as those of a program that quotes do not."""
        return len(set(map(len, self._records[1:]))) > 1

    @cached_property
    def _is_regular(self) -> bool:
        """Whether a program that quotes could have written the text."""
        return not self._has_stray_quotes and len(set(map(len, self._records))) == 1

    @cached_property
    def _has_stray_quotes(self) -> bool:
        return not is_well_quoted(self._source.text, self._separator)

    @cached_property
    def _tabs(self) -> list[int]:
        """The number of tabs in the first line, and each number that a later line has."""
        first, *rest = (line.count("\t") for line in self._lines if line.strip())
        return [first, *set(rest)]

    def _error(self, message: str, at: int) -> LexconvError:
        return LexconvError(self._problem(message, at))

    def _problem(self, message: str, at: int) -> Problem:
        return self._source.problem(message, at + 1, self._lines[at].find('"') + 1)
