"""Reads a table that was made from a lexicon and then edited, in the light of that lexicon."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import chain, count

from lexconv.errors import LexconvError, Problem
from lexconv.filing.edited_rows import Rows
from lexconv.filing.new_entries import by_letter_case
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.table import delimited, workbook
from lexconv.formats.table.columns import Column, is_name_header, list_columns
from lexconv.formats.table.grid import Grid, Row
from lexconv.formats.table.header import Table, find_name_column
from lexconv.formats.table.quoting import cells_of_any_size
from lexconv.formats.table.read import layout_of, read, read_alone
from lexconv.formats.table.respelling import (
    is_error,
    is_respelling,
    is_unreadable,
    plain_spelling,
    ungarbled,
)
from lexconv.model import Hierarchy, Node, Pairs, Path, paths
from lexconv.model.notation import to_text
from lexconv.model.values import spelling


class _WideTable(Rows):
    """Has a row for each entry, and may have been through a spreadsheet."""

    def __init__(self, table: Table, grid: Grid, options: Options, has_guards: bool) -> None:
        super().__init__(read_alone(table, options))
        self.notes = [note for note in table.notes if note.severity == "warning"]
        if table.key_column is not None:
            self.keys = [table.keys.get(row.line, "") for row in self.rows]
        self._table = table
        self._has_guards = has_guards
        self._not_text = grid.not_text
        self._naming = find_name_column(table, options.name_column)
        self._columns = {
            position: Column.parse(header)
            for position, header in enumerate(table.headers)
            if header and position != self._naming
        }
        self._lists = [column for column in self._columns.values() if column.is_list]

    def shown(self, pairs: Pairs) -> Collection[Path]:
        """A cell of words stands for the entry's whole list, however long."""
        folded = [found[1] for column in self._lists if (found := column.fold(pairs))]
        return self._paths.union(*folded) if folded else self._paths

    def restored(self, row: Node, entry: Node) -> tuple[Node, list[Problem]]:
        notes = []

        def is_kept(old: str, new: str, position: int, label: str) -> bool:
            if old == new or not self._is_respelt(old, new, row, position):
                return False
            message = f"{entry.name} keeps its {label} {old or '(none)'}, which the table shows as"
            place = Problem(f"{message} {new}", row.file, row.line, position + 1, severity="note")
            notes.append(place)
            return True

        name = entry.name if is_kept(entry.name, row.name, self._naming, "name") else row.name
        pairs = row.features
        for position, column in self._columns.items():
            if not column.is_list and pairs.get(column.path) == entry.features.get(column.path):
                continue
            old, old_paths = _cell(column, entry.features)
            new, new_paths = _cell(column, pairs)
            if new and is_kept(old, new, position, paths.label(column.path)):
                pairs = {path: value for path, value in pairs.items() if path not in new_paths}
                pairs |= {path: entry.features[path] for path in old_paths}
        return replace(row, name=name, features=pairs) if notes else row, notes

    def plain_name(self, name: str) -> str:
        return plain_spelling(name.lstrip("'"))

    def has_lost_name(self, row: Node) -> bool:
        return not self._is_text(row, self._naming) and is_unreadable(row.name)

    def errors_in(self, row: Node) -> Iterator[Problem]:
        cells = {position: _cell(c, row.features)[0] for position, c in self._columns.items()}
        for position, cell in {self._naming: row.name, **cells}.items():
            if is_error(cell) and not self._is_text(row, position):
                message = f"the cell shows {cell}; type its text after an apostrophe"
                yield self._table.locate(message, row.line, position)

    def at_key(self, message: str, row: Node) -> Problem:
        return self._table.locate(message, row.line, self._table.key_column or 0)

    def at_path(self, message: str, row: Node, path: Path | None) -> Problem:
        above = list(paths.prefixes(path)) if path else [path]
        positions = {column.path: position for position, column in self._columns.items()}
        position = next((positions[p] for p in above if p in positions), self._naming)
        return self._table.locate(message, row.line, position)

    def _is_respelt(self, old: str, new: str, row: Node, position: int) -> bool:
        # A workbook that is saved as CSV has no guards, so a value's own apostrophe looks like one.
        if self._has_guards and delimited.unguarded(old) == new:
            return True
        return not self._is_text(row, position) and is_respelling(old, new)

    def _is_text(self, row: Node, position: int) -> bool:
        return self._not_text is not None and (row.line - 1, position) not in self._not_text


def _cell(column: Column, pairs: Pairs) -> tuple[str, list[Path]]:
    """Give the text that these pairs have in a column, and the paths that it stands for."""
    if column.is_list:
        return column.fold(pairs) or ("", [])
    value = pairs.get(column.path)
    return ("", []) if value is None else (spelling(value) or to_text(value), [column.path])


@cells_of_any_size()
def read_edited(source: Source, options: Options, original: Hierarchy) -> Rows:
    """Read a table that was made from the full entries of `original`."""
    if options.format == "csv":
        # An export guards each formula sign, which a person's new cells may not do.
        options = replace(options, apostrophes=options.apostrophes or "guards")
    if options.format in workbook.FORMATS:
        grid = workbook.read(source, options, keeps_errors=True)
    else:
        grid = delimited.read(source, options)
    rows = list(grid.rows)
    _refuse_garbled(grid, rows, original)
    guards: list[Problem] = []
    if options.format != "csv" and options.apostrophes != "text":
        rows, guards = _without_guards(grid.file, rows, original, options.apostrophes == "guards")
    table = Table(grid._replace(rows=iter(rows)), options.header_row, options.no_header)
    if layout_of(table, options) != "wide":
        return Rows(read(source, options))
    _restore_letter_case(table, original)
    _mark_lists(table, original)
    naming = options.name_column or _moved_name_column(table, original)
    has_guards = bool(guards) or options.apostrophes == "guards"
    edited = _WideTable(table, grid, replace(options, name_column=naming), has_guards)
    edited.notes += guards
    return edited


def _refuse_garbled(grid: Grid, rows: list[Row], original: Hierarchy) -> None:
    """Raise if a spreadsheet has opened the export in the wrong encoding."""
    if not (found := _altered(rows, ungarbled, original)):
        return
    line, cells = next(row for row in rows if found in row[1])
    message = (
        f"{found} is {ungarbled(found)} in the wrong encoding, so the table was not opened as "
        "UTF-8; open it so, or export an .xlsx file"
    )
    raise LexconvError(grid.locate(message, line, cells.index(found)))


def _without_guards(
    file: str, rows: list[Row], original: Hierarchy, told: bool
) -> tuple[list[Row], list[Problem]]:
    """Take the guards off a CSV export that was saved in another format."""
    example = _altered(rows, delimited.unguarded, original)
    if not example and not told:
        return rows, []
    message = f"took the guarding apostrophe off cells such as {example}"
    note = Problem(f"{message}; --apostrophes text keeps it", file, severity="note")
    bare = [(line, list(map(delimited.unguarded, cells))) for line, cells in rows]
    return bare, [note] if example else []


def _altered(rows: list[Row], undo: Callable[[str], str], original: Hierarchy) -> str | None:
    """Find the first cell that the original has only once some change to it is undone."""
    distinct = dict.fromkeys(chain.from_iterable(cells for _, cells in rows))
    if not (suspects := [cell for cell in distinct if undo(cell) != cell]):
        return None
    texts = {*map(spelling, original.values()), *original.paths()}
    texts.update(entry.name for entry in original.entries)
    for column in _list_columns(original):
        texts.update(_cell(column, entry.features)[0] for entry in original.entries)
    return next((cell for cell in suspects if undo(cell) in texts and cell not in texts), None)


def _list_columns(original: Hierarchy) -> Iterator[Column]:
    for column in chain.from_iterable(map(list_columns, original.paths())):
        if any(column.fold(entry.features) for entry in original.entries):
            yield column


def _column_paths(original: Hierarchy) -> list[Path]:
    lists = (column.path for column in _list_columns(original))
    return list(dict.fromkeys((*original.paths(), *lists)))


def _restore_letter_case(table: Table, original: Hierarchy) -> None:
    """Take a header for the original's path, as `add` does, if only their letter case differs."""
    columns = list(map(Column.parse, table.headers))
    given = list(dict.fromkeys(column.path for column in columns))
    renamed = by_letter_case(_column_paths(original), given)
    for position, column in enumerate(columns):
        if column.path in renamed and not is_name_header(column.path):
            table.headers[position] = column._replace(path=renamed[column.path]).header()


def _mark_lists(table: Table, original: Hierarchy) -> None:
    """Give a header its `{words}` mark back, where the original has only lists at its path."""
    columns = list(map(Column.parse, table.headers))
    stated = set(original.paths())
    for column in _list_columns(original):
        unmarked = Column(column.path)
        if unmarked in columns and column not in columns and column.path not in stated:
            table.headers[columns.index(unmarked)] = column.header()


def _moved_name_column(table: Table, original: Hierarchy) -> str | None:
    """Find the exported names, where another exported column has been moved before them."""
    stated = set(_column_paths(original))
    candidates = chain(["id"], (f"id{number}" for number in count(2)))
    header = next(header for header in candidates if header not in stated)
    first = Column.parse(next(filter(None, table.headers), ""))
    is_exported = table.key_column is not None or first.path in stated
    return header if is_exported and header in table.headers else None
