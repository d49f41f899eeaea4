"""Work out what a row of an edited table makes of its entry."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from lexconv.errors import Problem
from lexconv.model import Hierarchy, Node, Pairs, Path, Value, paths
from lexconv.model.values import EMPTY_NODE, is_shared, same_pairs, same_value, spelling


class Rows:
    """Holds the edited entries. A table with a row for each entry knows more, and extends this."""

    def __init__(self, lexicon: Hierarchy) -> None:
        self.rows = lexicon.entries
        self.notes = [note for note in lexicon.notes if note.severity == "warning"]
        #: The text of each row's key, if there is a column for them.
        self.keys: list[str] | None = None
        self._paths = set(lexicon.layout.columns if lexicon.layout else lexicon.paths())

    def shown(self, pairs: Pairs) -> Collection[Path]:
        """Give the paths that the table shows of an entry."""
        return self._paths

    def restored(self, row: Node, entry: Node) -> tuple[Node, list[Problem]]:
        """Put the entry's values back where a spreadsheet has respelt them, with a note on each."""
        return row, []

    def plain_name(self, name: str) -> str:
        """Give what a name has in common with its respellings."""
        return name

    def has_lost_name(self, row: Node) -> bool:
        """Tell whether a spreadsheet may have made a date or an error of the row's name."""
        return False

    def errors_in(self, row: Node) -> Iterator[Problem]:
        """Report each cell that holds a spreadsheet's error in place of a value."""
        return iter(())

    def at_key(self, message: str, row: Node) -> Problem:
        """Place a message at the row's key."""
        return Problem(message, row.file, row.line)

    def at_path(self, message: str, row: Node, path: Path | None) -> Problem:
        """Place a message at the row's cell for a path, or else at its name."""
        return Problem(message, row.file, row.line)


class WholeRows(Rows):
    """Holds entries that have all their values, so that a path which one lacks is absent."""

    def shown(self, pairs: Pairs) -> Collection[Path]:
        return pairs.keys()


class Match(NamedTuple):
    """A row, the position of its old entry if it has one, and all the pairs it is to have."""

    row: Node
    place: int | None
    #: For unedited cells, the entry's own dictionary.
    pairs: Pairs
    #: A note on each cell that only a spreadsheet has changed.
    respelt: tuple[Problem, ...] = ()

    def keeps(self, entry: Node) -> bool:
        """Tell whether the row leaves this entry as it is."""
        return self.pairs is entry.features and self.row.name == entry.name


class Matching(NamedTuple):
    """Holds the matches in the order of the rows, and the positions of the entries without one."""

    matches: list[Match]
    missing: list[int]
    #: Those of the missing entries that are to go.
    removed: list[int]
    notes: list[Problem]


def match(table: Rows, row: Node, entries: list[Node], place: int) -> Match:
    """Take a row for the edited form of the entry at `place`."""
    old = entries[place]
    shown = table.shown(old.features)
    found = Match(row, place, _edited(old.features, row.features, shown))
    if found.keeps(old):
        return found
    row, respelt = table.restored(row, old)
    return Match(row, place, _edited(old.features, row.features, shown), tuple(respelt))


def shown_pairs(table: Rows, entry: Node) -> Pairs:
    """Give the part of an entry that the table has cells for."""
    shown = table.shown(entry.features)
    return {path: value for path, value in entry.features.items() if path in shown}


def changed_cells(old: Pairs, new: Pairs) -> dict[Path, tuple[Value | None, Value | None]]:
    """Give the old and the new value of each path that differs, with None for an absent one."""
    both = {path: (old.get(path), new.get(path)) for path in old | new}
    return {path: values for path, values in both.items() if values[0] != values[1]}


def with_headword(found: Match, old: Node) -> Match:
    """A dictionary's entry is named by its headword, so an edit of either changes both."""
    for path, value in old.features.items():
        is_headword = path.rpartition("|")[2] == "orth" and spelling(value) == old.name
        word = spelling(found.pairs.get(path))
        if is_headword and word and found.row.name == old.name:
            return found._replace(row=replace(found.row, name=word))
        if is_headword and word == old.name:
            return found._replace(pairs=found.pairs | {path: found.row.name})
    return found


def _same(one: Value | None, other: Value | None) -> bool:
    return one == other or (one is not None and other is not None and same_value(one, other))


def _edited(old: Pairs, row: Pairs, shown: Collection[Path]) -> Pairs:
    """Give the old pairs with the row's cells in them, or `old` itself if they are the same."""
    if same_pairs(row, old):
        return old
    cells: dict[Path, Value | None] = {path: None for path in old if path in shown}
    cells.update(row)
    if any(map(is_shared, old.values())) and not all(
        _same(v, old.get(p)) for p, v in cells.items()
    ):
        cells = _at_homes(old, cells, shown)
    changes = {path: value for path, value in cells.items() if not _same(value, old.get(path))}
    if not changes:
        return old
    return {path: value for path, value in {**old, **changes}.items() if value is not None}


def _at_homes(
    old: Pairs, cells: dict[Path, Value | None], shown: Collection[Path]
) -> dict[Path, Value | None]:
    """A part of a table may show a shared value by another path than the one that holds it."""

    def home(path: Path) -> Path:
        reached = ""
        for feature in paths.split(path):
            value = old.get(reached := paths.extend(reached, feature))
            reached = value.text if is_shared(value) else reached
        return reached

    above_shown = {prefix for path in shown for prefix in paths.prefixes(path)}
    moved: dict[Path, Value | None] = {
        home(path): None
        for path in shown
        if home(path) not in shown and old.get(home(path), EMPTY_NODE) != EMPTY_NODE
    }
    for path, value in cells.items():
        target = home(path)
        if target == path or (path in old and target in above_shown):
            moved[path] = value
        elif value not in (None, EMPTY_NODE) and not (
            is_shared(value) and home(value.text) == target
        ):
            moved[target] = value
    return moved
