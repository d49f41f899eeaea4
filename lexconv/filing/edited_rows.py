"""Match the rows of an edited table with the entries that it was made from."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

from lexconv.errors import LexconvError, Problem
from lexconv.model import Node, Pairs, Path, Value, paths
from lexconv.model.values import EMPTY_NODE, is_shared, same_value, spelling


class Match(NamedTuple):
    """A row, the position of its old entry if it has one, and all the pairs it is to have."""

    row: Node
    place: int | None
    pairs: Pairs


def matches(
    entries: list[Node], rows: list[Node], shown: Callable[[Pairs], Collection[Path]]
) -> list[Match]:
    """Match each row by its name. `shown` gives the paths of an entry that the table has cells for.

    The pairs of an unedited row are its entry's own dictionary. A row with a new name renames the
    entry that has no other row, and the same cells but for those that spell the name. If several
    have, it must stand in that entry's place.
    """
    free: dict[str, list[int]] = {}
    for place, entry in enumerate(entries):
        free.setdefault(entry.name, []).append(place)

    def match(row: Node, place: int) -> Match:
        old = entries[place].features
        return Match(
            row, place, old if row.features == old else _edited(old, row.features, shown(old))
        )

    def is_unedited(found: Match) -> bool:
        return found.place is not None and found.pairs is entries[found.place].features

    found = [Match(row, None, row.features) for row in rows]
    # Homographs may have been sorted, so those that are unedited are matched first.
    for accepts in (is_unedited, bool):
        for number, row in enumerate(rows):
            places = free.get(row.name, []) if found[number].place is None else []
            if chosen := next(filter(accepts, (match(row, place) for place in places)), None):
                found[number] = chosen
                places.remove(chosen.place or 0)
    left = {place for places in free.values() for place in places}
    following = 0
    for number, row in enumerate(rows):
        is_open = found[number].place is None and following in left
        if is_open and _only_renames(renamed := match(row, following), entries[following]):
            found[number] = renamed
            left.remove(following)
        if (taken := found[number].place) is not None:
            following = taken + 1
    by_cells: dict[object, set[int]] = {}
    for place in left:
        old = entries[place]
        cells = {path: old.features[path] for path in shown(old.features) if path in old.features}
        for key in _keys(cells, old.name):
            by_cells.setdefault(key, set()).add(place)
    for number, row in enumerate(rows):
        for key in _keys(row.features, row.name) if found[number].place is None else ():
            alike = by_cells.get(key, ())
            if len(alike) != 1 or (place := min(alike)) not in left:
                continue
            if _only_renames(renamed := match(row, place), entries[place]):
                found[number] = renamed
                left.remove(place)
                break
    return found


def _keys(cells: Pairs, name: str) -> tuple[object, object]:
    """Give the cells' text, and the same without the cells that spell the name."""
    texts = frozenset((path, spelling(value) or value) for path, value in cells.items())
    return texts, frozenset(pair for pair in texts if pair[1] != name)


def refuse_doubtful_renames(
    found: list[Match], entries: list[Node], shown: Callable[[Pairs], Collection[Path]]
) -> None:
    """Raise if a new row may be a missing entry, renamed, that has values outside the table."""
    if not (new := next((each.row for each in found if each.place is None), None)):
        return
    for place in sorted(set(range(len(entries))).difference(each.place for each in found)):
        old = entries[place]
        columns = shown(old.features)
        if unseen := [paths.label(path) for path in old.features if path not in columns]:
            message = (
                f"{new.name} is new and {old.name} is gone, whose {unseen[0]} the table "
                "has no column for. Rename an entry in a row that is otherwise unedited, or remove "
                "and add in separate updates"
            )
            raise LexconvError(Problem(message, new.file, new.line))


def _only_renames(found: Match, old: Node) -> bool:
    names = old.name, found.row.name
    return found.pairs.keys() == old.features.keys() and all(
        value == found.pairs[path] or (spelling(value), spelling(found.pairs[path])) == names
        for path, value in old.features.items()
    )


def with_headword(found: Match, old: Node) -> Match:
    """Rename a dictionary's entry whose headword is edited, since that is what names it."""
    for path, value in old.features.items():
        is_headword = path.rpartition("|")[2] == "orth" and spelling(value) == old.name
        word = spelling(found.pairs.get(path))
        if is_headword and word and found.row.name == old.name:
            return found._replace(row=replace(found.row, name=word))
    return found


def _same(one: Value | None, other: Value | None) -> bool:
    return one == other or (one is not None and other is not None and same_value(one, other))


def _edited(old: Pairs, row: Pairs, shown: Collection[Path]) -> Pairs:
    """Give the old pairs with the row's cells in them, or `old` itself if they are the same."""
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
