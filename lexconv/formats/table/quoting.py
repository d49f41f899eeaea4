"""Splits quoted text into rows as RFC 4180 says, but for stress marks in TSV and dittos in CSV."""

import csv
import io
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.source import Source
from lexconv.formats.table.columns import MARKED
from lexconv.formats.table.grid import SAMPLE, Row, filled
from lexconv.formats.table.titles import count_above_header

_SIZE_LIMIT_LOCK = threading.RLock()
_LINE_END = re.compile(r"\r\n?|\n")
_MOST_WARNINGS = 10
_IF_TEXT = 'if this " is text, put quotes around its cell and double it, as in """"'
_IF_MEANT = "if it opens a cell, put quotes around the first header"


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


def first_rows(lines: Iterable[str], separator: str, spaced: bool) -> list[Row]:
    """Give the first rows that are not empty, up to any fault in the quoting."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=True)
    sample: list[Row] = []
    line = 1
    with suppress(csv.Error):
        for cells in reader:
            if filled(cells):
                sample.append((line, cells))
            if len(sample) == SAMPLE:
                break
            line = reader.line_num + 1
    return sample


def is_well_quoted(text: str, separator: str) -> bool:
    """Whether every quote stands around a whole cell, or doubled within such a cell."""
    edge = rf"[^{re.escape(separator)}\r\n]"
    return bool(re.fullmatch(rf'(?:[^"]*+(?<!{edge})(?:"[^"]*+")++(?!{edge}))*+[^"]*+', text))


def looks_like_rows(cells: list[str], separator: str) -> bool:
    r"""Whether a cell's lines could be rows, if its quotes were text.

    >>> looks_like_rows(["Zoll", "inch\ngehen,go"], ","), looks_like_rows(["a", "b, c\nd, e"], ",")
    (True, False)
    """
    # A comma with a space after it is punctuation.
    splitting = "\t" if separator == "\t" else f"{re.escape(separator)}(?! )"
    for position, cell in enumerate(cells):
        if not _LINE_END.search(cell):
            continue
        lines = _LINE_END.split(cell)
        first, last = lines[0].count(separator), lines[-1].count(separator)
        fills_rows = position + first + 1 == len(cells) and last == position
        if fills_rows or re.search(splitting, cell):
            return True
    return _has_ditto_marks(cells, separator, len(cells))


def _has_ditto_marks(cells: list[str], separator: str, width: int) -> bool:
    """Whether a cell's two quotes would be whole cells, in different rows of this width."""
    for position, cell in enumerate(cells):
        first, *rest = _LINE_END.split(cell)
        if not rest or first[:1] not in ("", separator):
            continue
        last = rest[-1].removesuffix(" ") if first[1:2] in ("", " ") else rest[-1]
        is_below = last.count(separator) == position
        if last.endswith(separator) and (is_below or len(cells) != width):
            return True
        if not last and is_below and first.count(separator) + 1 == width > 1:
            return True
    return False


def _starts_with_quoted_cell(text: str, separator: str) -> bool:
    """Whether the first cell is quoted in a way that no ditto mark or stress mark would be."""
    cell = re.match(rf'((?:"[^"]*+")++)(?![^{re.escape(separator)}\r\n])', text)
    content = cell[1][1:-1] if cell else separator
    return content.endswith(MARKED) or not (
        content[:1] == separator or re.search("[\t\r\n]", content)
    )


class QuotedText:
    """The rows of a text that has quotes."""

    def __init__(
        self, source: Source, separator: str, spaced: bool, header_line: int | None
    ) -> None:
        self._source = source
        self._separator = separator
        self._spaced = spaced
        self._lines = list(lines_of(source.text))
        top = first_rows(self._lines, separator, spaced)
        below = [r for r in top if r[0] >= header_line] if header_line else []
        line, self._header = (below or top[count_above_header(top) :] or [(1, [""])])[0]
        self._body = self._lines[line - 1 :]
        self._named_width = max(filled(self._header), default=0) + 1
        self._has_quoted_header = _starts_with_quoted_cell("".join(self._body), separator)
        #: Filled as the rows are taken.
        self.notes: list[Problem] = []

    def rows(self) -> Iterator[Row]:
        """Give each row with its line number."""
        lines, at, row_end = self._lines, 0, "\n"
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
                    row_end = lines[end - 1][len(lines[end - 1].rstrip("\r\n")) :] or row_end
                    if end > at + 1:
                        # A file whose line ends were converted has the same cells.
                        cells[:] = [cell.replace(row_end, "\n") for cell in cells]
                    if '"' in lines[at] and self._quotes_are_text(at, end, cells):
                        break
                    yield at + 1, cells
                    at = end
                else:
                    return
            except csv.Error as error:
                if self._separator != "\t":
                    fault = "a quoted cell is never closed, or is followed by more text"
                    advice = 'quote the whole cell and double each " in it'
                    raise LexconvError(self._problem(f"{fault}; {advice}", at)) from error
            yield at + 1, lines[at].rstrip("\r\n").split("\t")
            at += 1

    def _quotes_are_text(self, at: int, end: int, cells: list[str]) -> bool:
        """Apply the two exceptions to a record, and warn if its lines look like rows."""
        if self._has_quoted_header:
            return False
        if self._separator != "\t":
            self._refuse_ditto_marks(at, end, cells)
        elif self._are_text_in_tsv(at, end, cells):
            return True
        if end > at + 1 and looks_like_rows(cells, self._separator):
            self._warn(f"the lines up to {end} are read as one row; {_IF_TEXT}", at)
        return False

    def _refuse_ditto_marks(self, at: int, end: int, cells: list[str]) -> None:
        sign = self._separator
        if end == at + 1:
            if sign not in cells or len(cells) >= self._named_width:
                return
        elif not _has_ditto_marks(cells, sign, self._named_width):
            return
        taken = f"the lines up to {end}" if end > at + 1 else "the separator"
        message = f'this " could be text, or open a cell that takes in {taken}'
        raise LexconvError(self._problem(f"{message}; {_IF_TEXT}; {_IF_MEANT}", at))

    def _are_text_in_tsv(self, at: int, end: int, cells: list[str]) -> bool:
        takes_tabs = "\t" in "".join(cells)
        if self._has_stray_quotes:
            # Beside those, only a doubled quote or a line break is a reason to quote.
            if end == at + 1:
                return takes_tabs or '""' not in self._lines[at]
            return takes_tabs or len(self._header) == 1
        if end == at + 1:
            return takes_tabs and len(cells) < self._named_width
        if self._is_ragged:
            return takes_tabs
        if not self._has_rows_in_every_line:
            return False
        self._warn(f'this " is read as text, as each line up to {end} is a row; {_IF_MEANT}', at)
        return True

    @cached_property
    def _has_rows_in_every_line(self) -> bool:
        """Whether each line has the header's width. One that has not shows that quotes count."""
        return {line.count("\t") + 1 for line in self._body if line.strip()} == {len(self._header)}

    @cached_property
    def _is_ragged(self) -> bool:
        """Whether some row is too short or too long, if every quote is taken for one."""
        widths = {len(cells) for cells in csv.reader(self._body, delimiter="\t") if filled(cells)}
        return not widths <= {self._named_width, len(self._header)}

    @cached_property
    def _has_stray_quotes(self) -> bool:
        return not is_well_quoted("".join(self._body), self._separator)

    def _warn(self, message: str, at: int) -> None:
        if len(self.notes) < _MOST_WARNINGS:
            self.notes.append(self._problem(message, at)._replace(severity="warning"))

    def _problem(self, message: str, at: int) -> Problem:
        """Point at the quote that the line leaves open, or else at its first."""
        line = self._lines[at]
        closed = re.match(r'(?:[^"]*+(?:"[^"]*+")++(?!"))*+[^"]*+(?=")', line)
        column = closed.end() if closed else line.find('"')
        return self._source.problem(message, at + 1, column + 1)
