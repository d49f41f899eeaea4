"""Splits CSV and TSV text into rows, and joins rows into such text.

A CSV cell that a spreadsheet would run as a formula is written after an apostrophe, called its
guard. Reading takes the guards off again.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from itertools import filterfalse, islice

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.table.columns import is_name_header
from lexconv.formats.table.grid import Grid, Row
from lexconv.formats.table.quoting import (
    QuotedText,
    first_rows,
    is_well_quoted,
    lines_of,
    looks_like_rows,
)
from lexconv.formats.table.titles import starts_like_comment

_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab"}
#: The header of a Toolbox file, or two lines with markers, the first of them without cells.
_TOOLBOX = re.compile(r"\s*+\\(?:_sh\s|lx\s|\w++(?: [^\t,;\r\n]*+)?[\r\n]\s*+\\\w)")
_DECLARED_SEPARATOR = re.compile(r"sep=([,;\t|])(?=[\r\n])")

_FORMULA_START = r"(?:\s*[=+\-@]|[\t\r])"
# What a spreadsheet would run, or would if its apostrophes were taken off.
_FORMULA = re.compile(f"'*{_FORMULA_START}")
_GUARD = re.compile(f"'{_FORMULA_START}")


def read(source: Source, options: Options) -> Grid:
    r"""Split the text into rows, with the separator that is given, declared or evident.

    >>> list(read(Source("a.csv", b"id;pl\nTag;Tage\n"), Options(format="csv")).rows)
    [(1, ['id', 'pl']), (2, ['Tag', 'Tage'])]
    """
    source.keeps_cr = True
    if _TOOLBOX.match(source.text):
        message = "these lines start with markers, as in a Toolbox dictionary; give --from sfm"
        raise LexconvError(source.problem(message))
    declared = _DECLARED_SEPARATOR.match(source.text)
    if options.separator:
        separator = _named_separator(options.separator)
    else:
        separator = declared[1] if declared else _find_separator(source, options)
    spaced = options.format == "csv" and _is_spaced(source, separator)
    records: Iterator[Row]
    notes: list[Problem] = []
    if '"' in source.text:
        quoted = QuotedText(source, separator, spaced, options.header_row)
        records, notes = quoted.rows(), quoted.notes
    else:
        lines = (line.rstrip("\r\n").split(separator) for line in lines_of(source.text))
        if spaced:
            lines = ([cell.lstrip(" ") for cell in cells] for cells in lines)
        records = enumerate(lines, 1)
    rows = islice(records, 1 if declared else 0, None)
    locate = partial(_locate, source, separator)
    grid = Grid(source.name, rows, locate, notes)
    if options.format == "csv":
        return _without_guards(grid, source.text, options.apostrophes)
    return grid


def write(rows: Iterator[list[str]], options: Options) -> bytes:
    """Join the header and the rows, with quotes wherever the reader needs them."""
    header = next(rows)
    is_csv, separator = options.format == "csv", _own_separator(options)
    # Any separator is quoted where the reader could take it for the file's own.
    could_be_csv = is_csv or len(header) == 1
    special = re.compile('["\r\n\t\ufeff]|' + ("[,;]|^ |^sep=" if could_be_csv else "^sep=$"))

    @cache
    def field(cell: str) -> str:
        cell = _guarded(cell) if is_csv else cell
        return _quoted(cell) if special.search(cell) else cell

    fields = list(map(field, header))
    lines = [separator.join(fields)]
    doubtful = _is_doubtful(lines[0], header, separator)
    for row in rows:
        lines.append(separator.join(map(field, row)))
        doubtful = doubtful or _is_doubtful(lines[-1], row, separator)
    if doubtful and not fields[0].startswith('"'):
        # This keeps the lines within a cell from being taken for rows.
        lines[0] = separator.join([_quoted(fields[0]), *fields[1:]])
    return "\n".join([*lines, ""]).encode()


def _own_separator(options: Options) -> str:
    return "," if options.format == "csv" else "\t"


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _is_doubtful(record: str, cells: list[str], separator: str) -> bool:
    spans_lines = "\n" in record or "\r" in record
    return spans_lines and looks_like_rows(cells, separator)


def _named_separator(name: str) -> str:
    by_name = {word: sign for sign, word in _SEPARATORS.items()} | {"\\t": "\t"}
    separator = by_name.get(name.lower(), name)
    if len(separator) != 1 or separator in '"\r\n':
        raise LexconvError("--separator takes one character, or comma, semicolon or tab")
    return separator


def _find_separator(source: Source, options: Options) -> str:
    """The one that the quotes agree with, that splits the most rows, and that does so evenly."""
    own = _own_separator(options)
    if own == "\t" and "\t" in source.text:
        return own
    fits = {separator: _fit(source.text, separator) for separator in _SEPARATORS}
    splitting = [separator for separator, fit in fits.items() if any(fit)]
    if len(splitting) > 1 and '"' in source.text:
        splitting = [s for s in splitting if is_well_quoted(source.text, s)] or splitting
    best = [s for s in splitting if fits[s] == max(fits[other] for other in splitting)]
    if not best:
        return own
    if len(best) > 1 and "\t" not in best:
        names = " or by ".join(f"{_SEPARATORS[separator]}s" for separator in best)
        message = f"the cells could be separated by {names}; say which with --separator"
        raise LexconvError(source.problem(message))
    return best[-1]


def _fit(text: str, separator: str) -> tuple[int, int]:
    """Score how well the separator splits the rows. If few rows have it, it is just text."""
    if separator not in text:
        return 0, 0
    sample = [cells for _, cells in first_rows(lines_of(text), separator, separator != "\t")]
    sample = [cells for cells in sample if not starts_like_comment(cells)] or sample
    widths = Counter(len(cells) for cells in sample if len(cells) > 1)
    if not sample or (2 * widths.total() < len(sample) and _is_list(sample)):
        return 0, 0
    return widths.total(), max(widths.values(), default=0)


def _is_list(rows: list[list[str]]) -> bool:
    """Whether the first row is one cell, and no row with more could be a header below titles."""
    return len(rows[0]) == 1 and not any(is_name_header(row[0]) for row in rows if len(row) > 1)


def _is_spaced(source: Source, separator: str) -> bool:
    """Whether the rows were typed with a space after every separator."""
    if separator == "\t" or f"{separator} " not in source.text:
        return False
    unquoted = re.sub(r'"[^"]*"', '"', source.text).strip().partition("\n")[2]
    return f"{separator} " in unquoted and not re.search(
        rf'{re.escape(separator)}[^\s"{re.escape(separator)}]', unquoted
    )


def _locate(source: Source, separator: str, message: str, line: int, cell: int) -> Problem:
    sign = re.escape(separator)
    shown = source.problem("", line).source_line
    before = re.match(rf'(?:(?>"(?:[^"]|"")*"|[^{sign}]*){sign}){{{cell}}}', shown)
    return source.problem(message, line, before.end() + 1 if before else 0)


def _guarded(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """Take off an apostrophe that may be a guard."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _without_guards(grid: Grid, text: str, apostrophes: str | None) -> Grid:
    """Take off the apostrophes that guard formulas. Without the option, all or none have one."""
    if apostrophes == "text" or not _GUARD.search(text):
        return grid
    return grid._replace(rows=_unguarded_rows(grid, told=apostrophes == "guards"))


def _unguarded_rows(grid: Grid, told: bool) -> Iterator[Row]:
    first: dict[bool, tuple[str, int, int]] = {}
    seen: set[str] = set()
    bare_cells: dict[str, str] = {}
    for line, cells in grid.rows:
        for cell in filter(_FORMULA.match, filterfalse(seen.__contains__, cells)):
            if (cell[0] == "'") not in first:
                first[cell[0] == "'"] = cell, line, cells.index(cell)
            if cell[0] == "'":
                bare_cells[cell] = cell[1:]
        seen.update(cells)
        if len(first) == 2 and not told:
            (cell, *place), (bare, bare_line, _) = first[True], first[False]
            message = (
                f"{cell} has an apostrophe, but {bare} on line {bare_line} has none; give "
                "--apostrophes text to keep them, or --apostrophes guards to take them off"
            )
            raise LexconvError(grid.locate(message, *place))
        yield line, list(map(bare_cells.get, cells, cells))
    if bare_cells:
        example = first[True][0]
        message = (
            f"took the guarding apostrophe off cells such as {example}; --apostrophes text keeps it"
        )
        grid.notes.append(Problem(message, grid.file, severity="note"))
