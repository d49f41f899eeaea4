"""Writes a lexicon as a table, with one entry a row and one path a column."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain, count

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.options import Options
from lexconv.formats.table import delimited, workbook
from lexconv.formats.table.columns import KEY, MARKED, Column, list_columns, name_cell
from lexconv.formats.table.grid import Grid
from lexconv.formats.table.header import Table, find_name_column
from lexconv.formats.table.read import layout_of
from lexconv.model import DOC, TYPE, Hierarchy, Leaf, Pairs, Path, Value
from lexconv.model.inheritance import expand
from lexconv.model.notation import column_kind, to_text
from lexconv.model.values import LeafKind, is_string, natural_kind, spelling


def write(hierarchy: Hierarchy, options: Options) -> bytes:
    r"""Write the full entries as CSV, TSV or xlsx.

    >>> from lexconv.model import Node
    >>> classes = [Node("noun", (), {"cat": "n"})]
    >>> entries = [Node("Tag", ("noun",), {"pl": "Tage"})]
    >>> write(Hierarchy(classes, entries), Options(format="csv"))
    b'id,cat,pl\nTag,n,Tage\n'
    """
    write_rows = workbook.write if options.format == "xlsx" else delimited.write
    rows = _rows(hierarchy, options)
    if options.row_keys:
        rows = ([*row, key] for row, key in zip(rows, (KEY, *options.row_keys), strict=True))
    return write_rows(rows, options)


def _rows(hierarchy: Hierarchy, options: Options) -> Iterator[list[str]]:
    """The header, then one row for each full entry."""
    lexicon = expand(hierarchy)
    used = lexicon.paths()
    lists = [column for path in used for column in list_columns(path)]
    folded = [_fold(entry.features, lists) for entry in lexicon.entries]
    columns, marked = _columns(lexicon, used, folded)
    name_header = _name_header(lexicon, columns)
    headers = [column.header() for column in columns]

    def rows(marked: bool) -> Iterator[list[str]]:
        yield [f"{name_header} {MARKED}" if marked else name_header, *headers]
        position = {column: index for index, column in enumerate(columns, 1)}
        plain = {
            column.path: (index, cache(partial(_cell, column.kind, marked)))
            for column, index in position.items()
            if not column.is_list
        }
        empty = [""] * len(columns)
        for entry, (pairs, cells) in zip(lexicon.entries, folded, strict=True):
            row = [name_cell(entry.name) if marked else entry.name, *empty]
            for path, value in pairs.items():
                index, spell = plain[path]
                row[index] = spell(value)
            for column, cell in cells:
                row[position[column]] = cell
            yield row

    marked |= any(header.endswith(MARKED) for header in (name_header, *headers))
    # Quotes around such a header would not show that the file's quotes are meant as quotes.
    marked |= name_header.startswith(",") or any(sign in name_header for sign in "\t\r\n")
    marked |= not all(entry.name.strip() for entry in lexicon.entries)
    return rows(marked or _needs_mark(rows(False), options))


def _needs_mark(rows: Iterator[list[str]], options: Options) -> bool:
    """Whether the reader would take another header, other names or another layout."""
    assumed = Options(table_layout="wide" if options.table_layout == "wide" else None)
    try:
        table = Table(Grid("", enumerate(rows, 1), lambda message, *_: Problem(message), []))
        is_wide = table.header_line == 1 and layout_of(table, assumed) == "wide"
        return not is_wide or find_name_column(table, None) != 0
    except LexconvError:
        return True


def _cell(kind: LeafKind | None, marked: bool, value: Value) -> str:
    return to_text(value, kind) if kind or marked else spelling(value) or ""


#: An entry's pairs outside its lists of words, and the cell of each of those lists.
_Folded = tuple[Pairs, list[tuple[Column, str]]]


def _fold(pairs: Pairs, lists: list[Column]) -> _Folded:
    if is_string(docstring := pairs.get(DOC)):
        pairs = pairs | {DOC: docstring.text}  # a docstring is a string without being marked so
    cells = []
    for column in lists:
        if found := column.fold(pairs):
            cells.append((column, found[0]))
            pairs = {path: value for path, value in pairs.items() if path not in found[1]}
    return pairs, cells


def _columns(
    lexicon: Hierarchy, used: list[Path], folded: list[_Folded]
) -> tuple[list[Column], bool]:
    """The columns, and whether one that declares no kind needs the notation."""
    values: dict[Path, list[Value]] = defaultdict(list)
    lists: set[Column] = set()
    for pairs, cells in folded:
        for path, value in pairs.items():
            values[path].append(value)
        lists.update(column for column, _ in cells)
    if lexicon.layout:
        order = list(dict.fromkeys((*lexicon.layout.columns, *used)))
    else:
        order = sorted(used, key=lambda path: path != TYPE)
    unused = set(order).difference(used)
    columns = []
    marked = False
    for path in order:
        columns += [column for column in list_columns(path) if column in lists]
        if path in values or path in unused:
            kind = column_kind(values[path])
            if path == DOC and any(isinstance(value, Leaf) for value in values[path]):
                kind = "atom"  # without a mark, they would come back as strings
            columns.append(Column(path, kind))
            marked |= not kind and any(map(_needs_notation, set(values[path])))
    return columns, marked


def _needs_notation(value: Value) -> bool:
    text = spelling(value)
    return not text or (isinstance(value, Leaf) and value.kind != natural_kind(text))


def _name_header(lexicon: Hierarchy, columns: list[Column]) -> str:
    taken = {column.header() for column in columns}
    own = [lexicon.layout.name_header] if lexicon.layout else []
    candidates = chain(own, ["id"], (f"id{number}" for number in count(2)))
    return next(header for header in candidates if header not in taken)
