"""Reads a Paralex dataset: a table of forms, to which its other tables are joined."""

from collections.abc import Collection, Iterator
from operator import itemgetter

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.table.grid import Row, filled
from lexconv.formats.table.header import Table
from lexconv.formats.table.long import Form, cell_path, entries_of, note_layout
from lexconv.model import ROOT, Hierarchy, Node, paths
from lexconv.model.pairs import path_fault

#: The key of each table that describes the dataset's notation, and no lexeme.
_INVENTORIES = ("cell_id", "value_id", "sound_id", "grapheme_id", "tag_id")
_KEYS = ("lexeme_id", "freq_id", *_INVENTORIES)


def is_forms_table(table: Table) -> bool:
    """Tell whether the table has the columns of a Paralex forms table."""
    headers = set(map(str.lower, table.headers))
    return {"lexeme", "cell"} <= headers and not headers.isdisjoint(("orth_form", "phon_form"))


def is_companion_table(table: Table) -> bool:
    """Tell whether the table has the key of another Paralex table, such as `lexeme_id`."""
    return _key(table) is not None


def _key(table: Table) -> str | None:
    headers = set(map(str.lower, table.headers))
    return None if is_forms_table(table) else next((k for k in _KEYS if k in headers), None)


class _ParalexTable:
    """A table's rows, whose cells are found by their header in lower case."""

    def __init__(self, table: Table, problems: list[Problem]) -> None:
        self.table = table
        named = {
            position: header.lower() for position, header in enumerate(table.headers) if header
        }
        problems += table.repeated_headers(named)
        self._positions = {header: position for position, header in named.items()}
        self._rows: list[Row] = []
        width = len(table.headers)
        for line, cells in table.rows:
            if len(cells) > len(named) or len(named) < width:
                problems += [table.stray_cell(line, p) for p in filled(cells) if p not in named][:1]
            # The last cell stands for any column that the table lacks.
            self._rows.append((line, cells + [""] * max(1, width + 1 - len(cells))))

    def has(self, *headers: str) -> bool:
        return self._positions.keys() >= set(headers)

    def used(self) -> list[str]:
        return [h for h, p in self._positions.items() if any(cells[p] for _, cells in self._rows)]

    def select(self, *headers: str) -> Iterator[tuple[int, tuple[str, ...]]]:
        """The line of each row, and its cells below two or more headers."""
        pick = itemgetter(*(self._positions.get(header, -1) for header in headers))
        return ((line, pick(cells)) for line, cells in self._rows)


def read_paralex(tables: list[Table]) -> Hierarchy:
    """Join the tables of a Paralex dataset into one entry for each lexeme."""
    problems: list[Problem] = []
    by_key: dict[str | None, list[_ParalexTable]] = {None: [], "lexeme_id": [], "freq_id": []}
    for table in tables:
        table.warn_about_header()
        if (key := _key(table)) in by_key:
            by_key[key].append(_ParalexTable(table, problems))
        else:
            table.note(f"passed over, since it explains each {key} and describes no lexeme")
    forms = by_key[None]
    entries = _paradigms(forms, problems)
    _join(entries, _lexemes(by_key["lexeme_id"], problems), "lexeme")
    if by_key["freq_id"]:
        _join(entries, _frequencies(by_key["freq_id"], forms, problems), "frequencies")
    raise_errors(problems)
    if not entries:
        raise LexconvError(Problem("there are no entries", tables[0].file, 1))
    return Hierarchy.flat(list(entries.values()))


def _data_headers(parts: list[_ParalexTable], *keys: str) -> list[str]:
    return list(dict.fromkeys(h for part in parts for h in part.used() if h not in keys))


def _paradigms(parts: list[_ParalexTable], problems: list[Problem]) -> dict[str, Node]:
    for part in parts:
        if not part.has("lexeme", "cell"):
            message = "a Paralex forms table has the columns lexeme and cell"
            raise LexconvError(part.table.locate(message, part.table.header_line, 0))
    if not parts:
        return {}
    if parts[0].has("form_id"):
        parts[0].table.note("form_id numbers the table's rows, and is no part of an entry")
    note_layout(parts[0].table, "Paralex")
    data = _data_headers(parts, "form_id", "lexeme", "cell")

    def forms() -> Iterator[Form]:
        for part in parts:
            for line, cells in part.select("lexeme", "cell", *data):
                if not (cell := cell_path(cells[1].split("."))):
                    problems.append(part.table.locate("the form has no cell", line, 0))
                yield Form(part.table, line, cells[0], cell, cells[2:])

    return entries_of(forms(), data if len(data) > 1 else [""], problems)


def _lexemes(parts: list[_ParalexTable], problems: list[Problem]) -> Collection[Node]:
    lexemes: dict[str, Node] = {}
    for part in parts:
        table, data = part.table, _data_headers([part], "lexeme_id")
        spelt = {header.lower(): header for header in table.headers}
        problems += [table.locate(f, table.header_line, 0) for f in map(path_fault, data) if f]
        for line, (name, *cells) in part.select("lexeme_id", *data, ""):
            if not name.strip():
                problems.append(table.locate("the row has no lexeme_id", line, 0))
            lexeme = lexemes.setdefault(name, Node(name, (ROOT,), {}, table.file, line))
            for header, cell in zip(data, cells, strict=False):
                if cell and lexeme.features.setdefault(spelt[header], cell) != cell:
                    message = f"{name} has another {spelt[header]} on line {lexeme.line}"
                    problems.append(
                        table.locate(f"{message}; give each lexeme its own id", line, 0)
                    )
        table.note("joined to the forms by lexeme_id")
    return lexemes.values()


def _frequencies(
    parts: list[_ParalexTable], forms: list[_ParalexTable], problems: list[Problem]
) -> Collection[Node]:
    """What is counted for a lexeme or a form. A count for a cell alone is no lexeme's."""
    owners = {
        form: (lexeme, cell)
        for part in forms
        for _, (form, lexeme, cell) in part.select("form_id", "lexeme", "cell")
        if form
    }
    data = _data_headers(parts, "freq_id", "lexeme", "cell", "form")

    def counts() -> Iterator[Form]:
        for part in parts:
            for line, cells in part.select("form", "lexeme", "cell", *data):
                lexeme, cell = owners.get(cells[0], cells[1:3])
                if cells[0] and cells[0] not in owners:
                    problems.append(part.table.locate(f"no form_id is {cells[0]}", line, 0))
                elif lexeme:
                    yield Form(part.table, line, lexeme, cell_path(cell.split(".")), cells[3:])

    return entries_of(counts(), [paths.extend("frequencies", h) for h in data], problems).values()


def _join(entries: dict[str, Node], more: Collection[Node], prefix: str) -> None:
    """Add pairs to the entries of the same names. A path that they have moves below `prefix`."""
    taken = {path for entry in entries.values() for path in entry.features} if more else set()
    for node in more:
        pairs = entries.setdefault(node.name, node.stating({})).features
        for path, value in node.features.items():
            while path in taken:
                path = paths.extend(prefix, path)
            pairs[path] = value
