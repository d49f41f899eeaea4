"""Finds a table's header below any comments and titles, and the column that names its entries."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from lexconv.errors import LexconvError, Problem, suggestion
from lexconv.formats.table.columns import KEY, MARKED, is_field_header, is_name_header
from lexconv.formats.table.grid import MAX_TITLE_ROWS, SAMPLE, Grid, Range, Row, filled
from lexconv.model import paths

#: How many rows show the layout, and whether the first row is a header.
_SAMPLE_ROWS = 1000
_FENCE = "```"

_COMMENT_SIGN = re.compile(r"\s*(?:#+|%+|//+)\s*")

_KINDS_OF_ENTRY = {
    *("noun", "verb", "adjective", "adverb", "pronoun", "infinitive", "term", "item", "concept"),
    *("morph", "morpheme", "affix", "prefix", "suffix", "root", "stem"),
    *("wort", "lexem", "woord", "mot", "palabra", "palavra", "parola"),
}
_TRUTH_WORDS = {"yes", "true", "false", "nein", "oui", "non"}
_MARKS = ("{type}", "{doc}", " {string}", " {atom}", " {words}", " {diff-list}")


class Table:
    """A table holds a grid's header and the rows below it, without comments or empty rows."""

    def __init__(self, grid: Grid, header_line: int | None = None, no_header: bool = False) -> None:
        self.file = grid.file
        self.locate = grid.locate
        self.notes = grid.notes
        self.is_as_written = grid.is_as_written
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
        skipped, self.header_may_be_comment = 0, False
        if not header_line and _marked_column(start[0][1]) is None:
            skipped, self.header_may_be_comment = _count_comments(start)
            in_doubt = (skipped or self.header_may_be_comment) and not no_header
            if in_doubt and not _has_header_below(start) and self.is_as_written():
                skipped, self.header_may_be_comment = 0, False
                message = "this is taken for the header; if it is a comment, give --header-row"
                self.notes.append(self.locate(message, 1, 0)._replace(severity="warning"))
            if not no_header and (titles := _count_titles(start[skipped : skipped + SAMPLE])):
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
        """Warn where rows were passed over, or where the header could be a title."""
        lines = [line for line, _ in self.sample[:2]]
        apart = len(lines) == 2 and lines[0] > self._header_end + 1 and lines[1] == lines[0] + 1
        if self.above:
            row = "first entry" if self.no_header else "header"
            self.warn(f"this is taken for the {row}, and what is above it for a title")
        elif apart and not self.header_is_given:
            self.warn("this is taken for the header; if it is a title, give --header-row")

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


def starts_like_comment(cells: list[str]) -> bool:
    """Whether the row opens with a comment sign. `#` alone heads a column of numbers."""
    sign = _COMMENT_SIGN.match(cells[0]) if cells else None
    return sign is not None and (sign.end() < len(cells[0]) or len(filled(cells)) == 1)


def _count_signed(rows: list[Row]) -> int:
    """How many rows that start like comments stand above one that does not."""
    return next((n for n, (_, cells) in enumerate(rows) if not starts_like_comment(cells)), 0)


def _has_header_below(rows: list[Row]) -> bool:
    """Whether the first row without a comment sign has more usual headers than the top row.

    In a list, one such word below one line is too little, as it may be the first entry.
    """

    def usual_headers(first: str, *others: str) -> int:
        return _is_usual_for_names(first) + sum(map(is_field_header, others))

    signed = _count_signed(rows)
    top, below = rows[0][1], rows[signed][1]
    more = usual_headers(*below) - usual_headers(_without_sign(top), *top[1:])
    return more > 1 or (more == 1 and " " in top[0] and (signed > 1 or len(top) > 1))


def _is_usual_for_names(header: str) -> bool:
    return is_name_header(header) or header.casefold() in _KINDS_OF_ENTRY


def _count_comments(rows: list[Row]) -> tuple[int, bool]:
    """How many rows at the top are comments, and whether the next could be one more."""
    if not (signed := _count_signed(rows)):
        return 0, False
    below = rows[signed][1]
    if all(len(cells) == 1 for _, cells in rows):
        return _count_above_list([cells for _, cells in rows[:signed]], below[0])
    # The first that could be the header is it, since names may start with such a sign too.
    fitting = [n for n in range(signed) if _could_be_header(rows[n][1], below)]
    if not fitting:
        return signed, False
    cells = rows[fitting[0]][1]
    if is_name_header(_without_sign(cells)):
        return fitting[0], False
    has_fields, fields_below = (any(map(is_field_header, row[1:])) for row in (cells, below))
    if is_name_header(below[0]) and fields_below and not has_fields:
        return signed, False
    has_rival = is_name_header(below[0]) or any(
        is_name_header(_without_sign(rows[n][1])) for n in fitting[1:]
    )
    is_evident = has_fields or (len(_without_sign(cells).split()) < 2 and not fields_below)
    return fitting[0], has_rival or not is_evident


def _count_above_list(signed: list[list[str]], below: str) -> tuple[int, bool]:
    """The same for one column, where a header taken for a comment would cost the first word."""
    first = _without_sign(signed[0])
    if is_name_header(first):
        return 0, False
    is_one_word = len(first.split()) == 1
    if not is_name_header(below):
        return 0, len(signed) > 1 and not is_one_word
    return (0, True) if is_one_word or (len(signed) == 1 and not first) else (len(signed), False)


def _without_sign(cells: list[str]) -> str:
    """The first cell of a row that starts like a comment, without the comment sign."""
    return _COMMENT_SIGN.sub("", cells[0], count=1)


def _could_be_header(cells: list[str], below: list[str]) -> bool:
    """Whether a row that starts like a comment has the table's width, and is no prose."""
    used, first = filled(cells), _without_sign(cells)
    if len(used) < 2 or not filled(below)[-1] <= used[-1] < len(below):
        return False
    if is_name_header(first) or not _has_prose_commas(cells) or _has_prose_commas(below):
        return True
    return not is_name_header(below[0]) and all(len(c.split()) < 2 for c in (first, *cells[1:]))


def _has_prose_commas(cells: list[str]) -> bool:
    return all(cell.startswith(" ") for cell in cells[1:] if cell)


def _count_titles(rows: list[Row]) -> int:
    """A title has one cell, or is narrower than the table and set off from it by an empty row."""
    columns = [filled(cells) for _, cells in rows]
    # A few overlong rows must not make the true header look narrow.
    ends = sorted(used[-1] for used in columns[: 2 * MAX_TITLE_ROWS + 1])
    first_column = min(used[0] for used in columns)
    titles = 0
    for index, used in enumerate(columns[: min(MAX_TITLE_ROWS, len(rows) - 2)]):
        following = next((more for more in columns[index + 1 :] if len(more) > 1), None)
        if not following or used[-1] >= ends[-1]:
            break
        narrow = used[-1] < following[-1] and used[-1] < ends[len(ends) // 2]
        if used == [first_column] or (narrow and (len(used) == 1 or _is_set_off(rows, index))):
            titles = index + 1
        elif not narrow:
            break
    if not titles or len(columns[titles]) < 2 or _is_word_list(rows, titles):
        return 0
    return titles


def _is_set_off(rows: list[Row], index: int) -> bool:
    return rows[index + 1][0] > rows[index][0] + 1


def _is_word_list(rows: list[Row], titles: int) -> bool:
    """Whether the would-be titles are the start of a list in which a few rows have more cells."""
    if any(map(is_name_header, rows[titles][1])):
        return False
    if is_name_header(rows[0][1][0]):
        return True
    below = rows[titles + 1 :]
    wide = sum(len(filled(cells)) > 1 for _, cells in below)
    return 2 * wide < len(below) or (wide < titles and not _is_set_off(rows, titles - 1))


def find_name_column(table: Table, wanted: str | None) -> int:
    """Give the position of the column that names the entries.

    It is an error if that column, or the header itself, could only be guessed.
    """
    rows = [cells for _, cells in table.sample[:SAMPLE]]
    first = min(
        filled(cells)[0] for cells in (rows if table.no_header else [table.raw_headers, *rows])
    )
    known = 0 if table.is_stamped and table.marked is None else table.marked
    chosen = known if wanted is None else _called(table, wanted)
    if not table.header_is_given:
        _refuse_doubtful_header(table, first if chosen is None else chosen)
    return _first_that_tells_apart(table, first) if chosen is None else chosen


def _called(table: Table, wanted: str) -> int:
    known = {str(position + 1): position for position in range(len(table.headers))}
    known |= {header.casefold(): position for position, header in enumerate(table.headers)}
    known |= {header: position for position, header in enumerate(table.headers)}
    for key in (wanted.strip(), wanted.strip().casefold()):
        if key in known:
            return known[key]
    message = f"no column is called {wanted}{suggestion(wanted, table.headers)}"
    raise LexconvError(table.locate(message, table.header_line, 0))


def _refuse_doubtful_header(table: Table, naming: int) -> None:
    line = table.header_line
    if table.header_may_be_comment:
        message = "this could be a comment or the header; give the header's line with --header-row"
        raise LexconvError(table.locate(message, line, 0))
    if is_name_header(table.headers[naming]) or not _header_is_like_entries(table, naming):
        return
    if not (_has_signs_of_a_header(table) and table.is_as_written()):
        message = (
            "the first row looks like an entry, since its cells recur in their columns; "
            f"give --no-header if it is one, or --header-row {line} if it is the header"
        )
        raise LexconvError(table.locate(message, line, 0))


def _header_is_like_entries(table: Table, naming: int) -> bool:
    """Whether all its cells recur, or some do and the others stand over mostly unique values."""
    rows = [row for row in table.sample if row[1] != table.raw_headers]
    columns = zip(table.raw_headers, _columns(rows), strict=False)
    others = [(h, column) for p, (h, column) in enumerate(columns) if p != naming and h.strip()]
    recurring = [(header, column) for header, column in others if header in column]
    if not recurring or _has_words_of_a_header(table, naming):
        return False
    common = any(_is_usual_value(header, column) for header, column in recurring)
    if len(recurring) == len(others):
        only_flags = all(set(column) <= {header, ""} for header, column in recurring)
        return only_flags or common or len(recurring) > 1
    rest = (Counter(filter(None, column)) for header, column in others if header not in column)
    return common and all(2 * len(values) > values.total() for values in rest)


def _has_words_of_a_header(table: Table, naming: int) -> bool:
    """Whether the row has a word that heads such a column far more often than it stands in it."""
    words = [header.casefold() for header in table.headers]
    return words.pop(naming) in _KINDS_OF_ENTRY or any(
        is_field_header(word) or word.endswith(_MARKS) for word in words
    )


def _has_signs_of_a_header(table: Table) -> bool:
    """Whether the first row has what an entry seldom has, although its cells recur.

    That is a comment sign or nothing for a name, a path, a copy of itself below, or all the flags
    where no other row has them all.
    """
    name, *others = table.headers
    rows = [cells[1:] for _, cells in table.sample]
    if not name or _COMMENT_SIGN.match(name) or any("|" in cell for cell in others):
        return True
    if any(cells == table.headers[: len(cells)] for _, cells in table.sample):
        return True
    are_flags = all(c in ("", h) for cells in rows for c, h in zip(cells, others, strict=False))
    are_words = all(len(header) > 2 for header in others if header)
    return are_flags and are_words and len(rows) > 2 and not any(map(all, rows))


def _is_usual_value(cell: str, column: tuple[str, ...]) -> bool:
    """Whether the cell is frequent or one of few values, and is no flag's name over its column."""
    values = set(column)
    is_sign = len(cell) <= 2 or cell.casefold() in _TRUTH_WORDS
    if is_sign and len(values - {""}) <= 2:
        return True
    usual = 10 * column.count(cell) >= len(column) or 10 * len(values) <= len(column)
    return usual and values != {cell, ""}


def _first_that_tells_apart(table: Table, first: int) -> int:
    """The first column, unless it has one value throughout and another has no repeats."""

    def is_constant(rows: list[Row]) -> bool:
        return len(rows) > 1 and len({"".join(c[first : first + 1]) for _, c in rows}) == 1

    if is_name_header(table.headers[first]) or not is_constant(table.sample):
        return first
    rows = table.all_rows()
    if not is_constant(rows):
        return first
    columns = enumerate(_columns(rows)[: len(table.headers)])
    unique = [p for p, column in columns if all(column) and len(set(column)) == len(column)]
    # Such a column is for names, or no other is, so the entries are homographs.
    is_for_names = _is_usual_for_names(table.headers[first]) or not table.headers[first]
    has_no_rival = all(is_field_header(table.headers[position]) for position in unique)
    if (is_for_names or has_no_rival) and table.is_as_written():
        return first
    if named := [position for position in unique if is_name_header(table.headers[position])]:
        return named[0]
    # Two rows of one name are homographs.
    if not unique or len(rows) == 2:
        return first
    message = (
        f"column {first + 1} would give every entry the same name; give --name-column "
        f"{unique[0] + 1} for {table.headers[unique[0]]}, or --name-column {first + 1} if it is so"
    )
    raise LexconvError(table.locate(message, table.header_line, first))


def _columns(rows: list[Row]) -> list[tuple[str, ...]]:
    return list(zip_longest(*(cells for _, cells in rows), fillvalue=""))
