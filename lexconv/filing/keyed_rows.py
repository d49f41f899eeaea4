"""Merge an exported table with a lexicon that may have changed since, by the rows' keys.

A row's edits are carried over only if its entry is as it was exported. So where an entry can only
be guessed, the guess decides no more than what a refusal says.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import replace

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.filing.edited_rows import Match, Matching, Rows, changed_cells, match, shown_pairs
from lexconv.filing.row_keys import (
    Identifier,
    Key,
    checksum,
    identifiers,
    pairs_hash,
    row_hash,
    text_hash,
)
from lexconv.model import Node, paths
from lexconv.model.notation import display

_EXPORT_AGAIN = "export the lexicon again, and repeat the edit there"


def match_by_keys(
    entries: list[Node], table: Rows, cells: list[str], remove_missing: bool
) -> Matching:
    """Match each row by its key, whose text is in `cells`. A row without one is new."""
    keys = _parsed(table, cells)
    current = identifiers(entries)
    places = _places(entries, current, table, keys)
    matches: list[Match] = []
    notes: list[Problem] = []
    for number, row in enumerate(table.rows):
        key, place = keys.get(number), places.get(number)
        if place is None and key:
            notes.append(_on_lost_entry(table, row, key))
        elif place is None:
            matches.append(Match(row, None, row.features))
        elif not key:
            message = f"{row.name} has no key, but is in the original already, and is not added"
            notes.append(Problem(message, row.file, row.line, severity="warning"))
            matches.append(match(table, row, entries, place))
        else:
            found, entry = match(table, row, entries, place), entries[place]
            differs = not found.keeps(entry)
            if differs and _is_unedited(row, found, key):
                found = Match(replace(row, name=entry.name), place, entry.features, found.respelt)
            elif (
                differs and key.entry != current[place] and not _shows_no_change(table, entry, key)
            ):
                notes.append(_conflict(table, found, entry))
            matches.append(found)
    raise_errors(notes)
    missing = sorted(set(range(len(entries))).difference(places.values()))
    removed = _deleted(entries, current, missing, keys, notes) if remove_missing else []
    return Matching(matches, missing, removed, notes)


def _parsed(table: Rows, cells: list[str]) -> dict[int, Key]:
    """Give each key by the number of its row."""
    keys, problems = {}, []
    first: dict[Identifier, Node] = {}
    for number, (row, cell) in enumerate(zip(table.rows, cells, strict=True)):
        if not cell:
            continue
        if not (key := Key.parse(cell)):
            message = f"{cell} is no key that export wrote; leave a new entry's key empty"
            problems.append(table.at_key(message, row))
        elif (earlier := first.setdefault(key.entry, row)) is not row:
            message = f"the key repeats that of line {earlier.line}; leave a new entry's key empty"
            problems.append(table.at_key(message, row))
        else:
            keys[number] = key
    raise_errors(problems)
    return keys


def _places(
    entries: list[Node], current: list[Identifier], table: Rows, keys: dict[int, Key]
) -> dict[int, int]:
    """Give the position of each row's entry, by the number of the row. Better clues go first."""
    places: dict[int, int] = {}

    def pair_off(of_row: Callable[[int], Hashable], of_entry: Callable[[int], Hashable]) -> None:
        rows = {n: of_row(n) for n in range(len(table.rows)) if n not in places}
        rows = {number: clue for number, clue in rows.items() if clue is not None}
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for place in sorted(set(range(len(entries))).difference(places.values())) if rows else ():
            free[of_entry(place)].append(place)
        for number, clue in rows.items():
            if free[clue]:
                places[number] = free[clue].popleft()

    def of_key(part: Callable[[Key], Hashable]) -> Callable[[int], Hashable]:
        return lambda number: part(keys[number]) if number in keys else None

    def cells_now(place: int) -> str:
        return row_hash(entries[place].name, shown_pairs(table, entries[place]))

    pair_off(of_key(lambda key: key.entry), current.__getitem__)
    # It has changed outside the table, or just as its row has.
    pair_off(of_key(lambda key: key.row), cells_now)
    pair_off(lambda n: row_hash(table.rows[n].name, table.rows[n].features), cells_now)
    # It has been edited, or else renamed.
    pair_off(of_key(lambda key: key.entry.name), lambda place: current[place].name)
    taken = set(places.values())
    rivals = Counter(each.pairs for place, each in enumerate(current) if place not in taken)
    sole = of_key(lambda key: key.entry.pairs if rivals[key.entry.pairs] == 1 else None)
    pair_off(sole, lambda place: current[place].pairs)
    return places


def _is_unedited(row: Node, found: Match, key: Key) -> bool:
    if key.row in (row_hash(row.name, row.features), row_hash(found.row.name, found.row.features)):
        return True
    # Columns may have been deleted, for which the entry's values then stand in.
    return key.entry[:2] == (text_hash(found.row.name), pairs_hash(found.pairs))


def _shows_no_change(table: Rows, entry: Node, key: Key) -> bool:
    """Tell whether the entry has changed only where the table has no column."""
    return not key.is_homograph and key.row == row_hash(entry.name, shown_pairs(table, entry))


def _on_lost_entry(table: Rows, row: Node, key: Key) -> Problem:
    message = f"{row.name} has been removed from the original since the export, or renamed"
    if key.row == row_hash(row.name, row.features):
        return Problem(f"{message}; its row is passed over", row.file, row.line, severity="note")
    remedy = "delete the row, or empty its key to add the entry"
    return table.at_key(f"{message}, and its row is not as exported; {remedy}", row)


def _conflict(table: Rows, found: Match, entry: Node) -> Problem:
    cells = changed_cells(entry.features, found.pairs)
    details = []
    if found.row.name != entry.name:
        details.append(f"the name is {found.row.name} here and {entry.name} there")
    for path, values in cells.items():
        theirs, ours = ("(none)" if value is None else display(value) for value in values)
        details.append(f"{paths.label(path)} is {ours} here and {theirs} there")
    where = f"{entry.file}:{entry.line}"
    message = f"{entry.name} has changed both here and at {where} since the export"
    message += f": {', '.join(details)}; {_EXPORT_AGAIN}"
    return table.at_path(message, found.row, next(iter(cells), None))


def _deleted(
    entries: list[Node],
    current: list[Identifier],
    missing: list[int],
    keys: dict[int, Key],
    notes: list[Problem],
) -> list[int]:
    """Give the missing entries if the checksum shows that they were exported just as they are."""
    exports = {key.export for key in keys.values()}
    in_table = [key.entry for key in keys.values()]
    if not missing or not keys or checksum(in_table + [current[p] for p in missing]) in exports:
        return missing
    absent = [entries[place] for place in missing]
    if checksum(in_table) in exports:
        for entry in absent:
            message = f"{entry.name} is newer than the export, and stays"
            notes.append(Problem(message, entry.file, entry.line, severity="note"))
        return []
    message = (
        "the original has changed since the export, so an entry without a row may be new or "
        "edited; update without --remove-missing, export the result, and delete the rows there"
    )
    listed = (Problem(f"{entry.name} has no row", entry.file, entry.line) for entry in absent)
    raise LexconvError(Problem(message), *listed)
