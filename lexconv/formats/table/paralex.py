"""Reads a Paralex dataset: a table of forms, to which its other tables are joined."""

from collections.abc import Collection, Iterator
from operator import itemgetter

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.table.grid import Row, filled
from lexconv.formats.table.header import Table
from lexconv.formats.table.long import Form, cell_path, entries_of, note_layout
from lexconv.model import ROOT, Hierarchy, Node, Path, paths
from lexconv.model.pairs import path_fault

#: The standard's name for the table that has each key.
_ROLES = {
    "lexeme_id": "lexemes",
    "freq_id": "frequencies",
    "flexeme_id": "flexemes",
    "sound_id": "sounds",
    "cell_id": "cells",
    "value_id": "features-values",
    "grapheme_id": "graphemes",
    "tag_id": "tags",
}
OF_LEXEMES = ("forms", "lexemes", "frequencies")
#: The columns of a sounds table that are no features, besides those that end in `_id`.
_ABOUT_SOUNDS = ("label", "comment", "source")
_SIGNS = {"+": "", "-": "non-", "−": "non-"}
_TRUTH_VALUES = dict.fromkeys(("1", "1.0", "true", "yes"), "")
_TRUTH_VALUES |= dict.fromkeys(("0", "0.0", "false", "no"), "non-")


def role_of(table: Table) -> str | None:
    """Tell by its headers which table of a dataset this is, such as "forms" or "lexemes"."""
    headers = set(map(str.lower, table.headers))
    if {"lexeme", "cell"} <= headers and not headers.isdisjoint(("orth_form", "phon_form")):
        return "forms"
    return next((role for key, role in _ROLES.items() if key in headers), None)


def describes_lexemes(table: Table, role: str) -> bool:
    """Tell whether the table's rows belong to entries, and not to the dataset's notation."""
    return role in OF_LEXEMES or "lexeme" in map(str.lower, table.headers)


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


def read(tables: dict[Table, str]) -> Hierarchy:
    """Join the tables of a dataset, each given with its role, into one entry for each lexeme."""
    problems: list[Problem] = []
    by_role: dict[str, list[_ParalexTable]] = {}
    natural_classes: dict[str, frozenset[str]] = {}
    for table, role in tables.items():
        table.warn_about_header()
        if role == "sounds":
            natural_classes |= _natural_classes(table)
        elif describes_lexemes(table, role):
            by_role.setdefault(role, []).append(_ParalexTable(table, problems))
        else:
            table.note("passed over, since it describes no lexeme")
    entries = _paradigms(by_role.pop("forms", []), by_role.get("frequencies", []), problems)
    _join(entries, _lexemes(by_role.pop("lexemes", []), problems), "lexeme")
    for role, parts in by_role.items():
        _join(entries, _further_pairs(role, parts, problems), role)
    raise_errors(problems)
    if not entries:
        raise LexconvError(Problem("there are no entries", next(iter(tables)).file, 1))
    lexicon = Hierarchy.flat(list(entries.values()))
    lexicon.notes = [note for table in tables for note in table.notes]
    lexicon.natural_classes = natural_classes
    return lexicon


def _data_headers(parts: list[_ParalexTable], *keys: str) -> list[str]:
    return list(dict.fromkeys(h for part in parts for h in part.used() if h not in keys))


def _paradigms(
    parts: list[_ParalexTable], frequencies: list[_ParalexTable], problems: list[Problem]
) -> dict[str, Node]:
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
    count_paths, counts = _counts_of_forms(frequencies, parts, problems)

    def forms() -> Iterator[Form]:
        for part in parts:
            for line, cells in part.select("form_id", "lexeme", "cell", *data):
                if not (cell := cell_path(cells[2].split("."))):
                    problems.append(part.table.locate("the form has no cell", line, 0))
                own = counts.get(cells[0], ())
                values = cells[3:] + own + ("",) * (len(count_paths) - len(own))
                yield Form(part.table, line, cells[1], cell, values)

    return entries_of(forms(), [*([""] if len(data) == 1 else data), *count_paths], problems)


def _counts_of_forms(
    parts: list[_ParalexTable], forms: list[_ParalexTable], problems: list[Problem]
) -> tuple[list[Path], dict[str, tuple[str, ...]]]:
    """Give frequencies as further columns of the forms table, so that each stays with its variant.

    A form's second row, such as that from another corpus, goes below `frequencies|2`.
    """
    data = _data_headers(parts, "freq_id", "lexeme", "cell", "form")
    known = {ids[0] for part in forms for _, ids in part.select("form_id", "")} if data else set()
    counts: dict[str, tuple[str, ...]] = {}
    for part in parts if data else ():
        for line, cells in part.select("form", *data):
            if cells[0] and cells[0] not in known:
                problems.append(part.table.locate(f"no form_id is {cells[0]}", line, 0))
            elif cells[0]:
                counts[cells[0]] = counts.get(cells[0], ()) + cells[1:]
    most = max((len(cells) // len(data) for cells in counts.values()), default=0)
    prefixes = ["frequencies" if n == 1 else f"frequencies|{n}" for n in range(1, most + 1)]
    return [paths.extend(prefix, header) for prefix in prefixes for header in data], counts


def _lexemes(parts: list[_ParalexTable], problems: list[Problem]) -> Collection[Node]:
    lexemes: dict[str, Node] = {}
    for part in parts:
        table, data = part.table, _data_headers([part], "lexeme_id")
        spelt = {header.lower(): header for header in table.headers}
        problems += [table.locate(f, table.header_line, 0) for f in map(path_fault, data) if f]
        for line, (name, *cells) in part.select("lexeme_id", *data, ""):
            if not name.strip():
                unnamed = table.locate("the row has no lexeme_id", line, 0)
                table.notes.append(unnamed._replace(severity="warning"))
            lexeme = lexemes.setdefault(name, Node(name, (ROOT,), {}, table.file, line))
            for header, cell in zip(data, cells, strict=False):
                if cell and lexeme.features.setdefault(spelt[header], cell) != cell:
                    message = f"{name} has another {spelt[header]} on line {lexeme.line}"
                    problems.append(
                        table.locate(f"{message}; give each lexeme its own id", line, 0)
                    )
        table.note("joined to the forms by lexeme_id")
    return lexemes.values()


def _further_pairs(
    role: str, parts: list[_ParalexTable], problems: list[Problem]
) -> Collection[Node]:
    """What a table says of a lexeme or of its cell. A row for a cell alone is no lexeme's."""
    form_key = "form" if role == "frequencies" else ""
    data = _data_headers(parts, "freq_id", "lexeme", "cell", form_key)

    def rows() -> Iterator[Form]:
        for part in parts:
            for line, (form, lexeme, cell, *cells) in part.select(
                form_key, "lexeme", "cell", *data
            ):
                if lexeme and not form:
                    yield Form(part.table, line, lexeme, cell_path(cell.split(".")), tuple(cells))

    return entries_of(rows(), [paths.extend(role, header) for header in data], problems).values()


def _natural_classes(table: Table) -> dict[str, frozenset[str]]:
    """The sounds that have each value of each feature. No entry depends on this table's faults."""
    faults: list[Problem] = []
    sounds = _ParalexTable(table, faults)
    table.notes += [fault._replace(severity="warning") for fault in faults]
    table.note("read for its natural classes")
    classes: dict[str, set[str]] = {}
    for feature in sounds.used():
        if feature in _ABOUT_SOUNDS or feature.endswith("_id"):
            continue
        rows = [(s.strip(), v.strip()) for _, (s, v) in sounds.select("sound_id", feature)]
        values = {value.lower() for _, value in rows if value}
        # Beside + and -, a 0 says that the feature does not apply.
        is_binary = values <= _TRUTH_VALUES.keys()
        prefixes = _TRUTH_VALUES if is_binary else _SIGNS if values & _SIGNS.keys() else {}
        for sound, value in filter(all, rows):
            if value.lower() in prefixes:
                classes.setdefault(prefixes[value.lower()] + feature, set()).add(sound)
            elif not prefixes and value != sound:
                classes.setdefault(f"{feature}-{value}", set()).add(sound)
    return {"-".join(name.split()): frozenset(members) for name, members in classes.items()}


def _join(entries: dict[str, Node], more: Collection[Node], prefix: str) -> None:
    """Add pairs to the entries of the same names. A path that they have moves below `prefix`."""
    taken = {path for entry in entries.values() for path in entry.features} if more else set()
    for node in more:
        pairs = entries.setdefault(node.name, node.stating({})).features
        for path, value in node.features.items():
            while path in taken:
                path = paths.extend(prefix, path)
            pairs[path] = value
