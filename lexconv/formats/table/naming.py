"""Whether a wide table's first row is its header, and which column names its entries."""

from collections import Counter
from itertools import zip_longest

from lexconv.errors import LexconvError, suggestion
from lexconv.formats.table.columns import is_field_header, is_name_header
from lexconv.formats.table.grid import SAMPLE, Row, filled
from lexconv.formats.table.table import Table

_KINDS_OF_ENTRY = {
    *("noun", "verb", "adjective", "adverb", "pronoun", "infinitive", "term", "item", "concept"),
    *("morph", "morpheme", "affix", "prefix", "suffix", "root", "stem"),
    *("wort", "lexem", "woord", "mot", "palabra", "palavra", "parola"),
}
_TRUTH_WORDS = {"yes", "true", "false", "nein", "oui", "non"}
_MARKS = ("{type}", "{doc}", " {string}", " {atom}", " {words}", " {diff-list}")


def naming_column(table: Table, wanted: str | None) -> int:
    """The position of the names. Raises where that or the header would be a guess."""
    rows = [cells for _, cells in table.sample[:SAMPLE]]
    first = min(
        filled(cells)[0] for cells in (rows if table.no_header else [table.raw_headers, *rows])
    )
    chosen = table.marked if wanted is None else _called(table, wanted)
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
    if not is_name_header(table.headers[naming]) and _header_is_like_entries(table, naming):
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
