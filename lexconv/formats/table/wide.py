"""Reads a table that has one entry a row and one path a column."""

from collections.abc import Hashable, Iterator
from functools import cache
from itertools import compress

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.common.repeats import Repeats
from lexconv.formats.table.columns import Column, unwrap
from lexconv.formats.table.header import Table, better_name_columns, find_name_column
from lexconv.model import DOC, ROOT, Hierarchy, Layout, Leaf, Node, Pairs, Path, Value
from lexconv.model.notation import from_text
from lexconv.model.pairs import path_fault, reflatten
from lexconv.model.values import LeafKind, spelling

#: About the bytes that a remembered cell takes.
_CELL_SIZE = 16


class _Values(dict[str, Value]):
    """Reads each distinct cell once, so that equal cells also share their memory."""

    def __init__(self, kind: LeafKind | None, marked: bool) -> None:
        self.kind = kind
        self.marked = marked
        self.structural = False

    def __missing__(self, cell: str) -> Value:
        bare = Leaf(self.kind, cell) if self.kind else cell
        value = self[cell] = from_text(cell, self.kind) if self.marked else bare
        if self.marked and spelling(value) is None:
            self.structural = True
        return value


def read(table: Table, name_column: str | None) -> Hierarchy:
    """Make an entry of each row. An empty cell means that the entry lacks the path."""
    marked = table.marked is not None
    naming = find_name_column(table, name_column)
    table.warn_about_header()
    _note_names(table, naming)
    if name_column is None and not marked and (better := better_name_columns(table, naming)):
        hint = f"for {table.headers[better[0]]}, give --name-column {better[0] + 1}"
        table.warn(f"column {naming + 1} gives every entry the same name; {hint}")
    columns = {
        position: Column.parse(header)
        for position, header in enumerate(table.headers)
        if header and position != naming
    }
    problems = list(_header_problems(table, naming, columns))
    kinds = {c.kind for c in columns.values()}
    by_kind = {kind: _Values(kind, marked or kind is not None) for kind in kinds}
    docstrings = _Values("string", marked)
    plain = {
        position: (column.path, docstrings if column == Column(DOC) else by_kind[column.kind])
        for position, column in columns.items()
        if not column.is_list
    }
    entries: list[Node] = []
    under_root = (ROOT,)
    positions = range(1 << 30)

    def pairs_of(line: int, cells: list[str]) -> Pairs:
        pairs: Pairs = {}
        for position in compress(positions, cells):
            if position in plain:
                path, values = plain[position]
                pairs[path] = values[cells[position]]
            elif position in columns:
                if cells[position].strip():
                    pairs |= columns[position].unfold(cells[position])
            elif position != naming and cells[position].strip():
                problems.append(table.stray_cell(line, position))
                break
        return pairs

    known = Repeats[tuple[str, ...], Pairs]()
    for line, cells in table.rows:
        name = cells[naming] if naming < len(cells) else ""
        if not name:
            unnamed = table.locate("the row has no name", line, naming)
            table.notes.append(unnamed._replace(severity="warning"))
        # Rows that differ only in their names share their pairs.
        key = None
        if name and known.pays:
            cells[naming] = ""
            key, cells[naming] = tuple(cells), name
        if key is None or (pairs := known.get(key)) is None:
            faults, pairs = len(problems), pairs_of(line, cells)
            if key and len(problems) == faults:
                known.remember(key, pairs, _CELL_SIZE * len(key), len(entries))
        entries.append(Node(unwrap(name) if marked else name, under_root, pairs, table.file, line))
    if any(values.structural for _, values in plain.values()):
        problems += _settle_reentrancies(table, entries)
    raise_errors(problems)
    if not columns:
        table.warn("there is only one column; if there should be more, give --separator")
    table.notes += _stray_spaces(table, plain, entries)
    order = tuple(dict.fromkeys(column.first_path for column in columns.values()))
    name_header = "id" if table.no_header else table.headers[naming]
    return Hierarchy.flat(entries, Layout(name_header, order))


def _note_names(table: Table, naming: int) -> None:
    header = "" if table.no_header else table.headers[naming]
    column = f"the column {header}" if header else f"column {naming + 1}"
    table.note(f"{column} names the entries")


def _header_problems(table: Table, naming: int, columns: dict[int, Column]) -> Iterator[Problem]:
    keys = {p: (c if c.is_list else Column(c.path)).header() for p, c in columns.items()}
    yield from table.repeated_headers(dict(sorted({naming: table.headers[naming], **keys}.items())))
    for position, column in columns.items():
        if fault := path_fault(column.path):
            yield table.locate(fault, table.header_line, position)


def _stray_spaces(
    table: Table, plain: dict[int, tuple[Path, _Values]], entries: list[Node]
) -> Iterator[Problem]:
    """Cells are kept as typed, but `m ` beside `m` is seldom meant."""
    cells = {id(values): values for _, values in plain.values()}.values()
    padded: set[Value] = {c for seen in cells for c in seen if c != c.strip() and c.strip() in seen}
    positions = {path: position for position, (path, _) in plain.items()}
    for entry in entries:
        if not padded:
            break
        for value in sorted(padded.intersection(entry.features.values()), key=str):
            padded.remove(value)
            path = next(path for path, held in entry.features.items() if held == value)
            message = f"{value!r} keeps its spaces, and so differs from {str(value).strip()!r}"
            yield table.locate(message, entry.line, positions[path])._replace(severity="warning")


def _settle_reentrancies(table: Table, entries: list[Node]) -> Iterator[Problem]:
    """Rows of one structure are alike in this, so only the first of them is rebuilt."""
    settled: set[Hashable] = set()
    structural = cache(lambda value: value if spelling(value) is None else None)
    for entry in entries:
        pairs = entry.features
        structure = tuple(pairs), tuple(map(structural, pairs.values()))
        try:
            if structure not in settled:
                entry.features = reflatten(pairs)
                if entry.features == pairs:
                    settled.add(structure)
        except LexconvError as error:
            yield table.locate(str(error), entry.line, 0)
