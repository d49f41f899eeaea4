"""Match the rows of an edited table that has no keys, by their names and cells."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise

from lexconv.errors import Problem, raise_errors
from lexconv.filing.edited_rows import (
    Match,
    Matching,
    Rows,
    WholeRows,
    changed_cells,
    match,
    shown_pairs,
)
from lexconv.model import Hierarchy, Node, Pairs, paths
from lexconv.model.values import spelling

#: The most pairs of an edited row and an entry that are compared, for one name or for new names.
MAX_COMPARISONS = 10_000
#: How alike two names are, from 0 to 1, if one may be a correction of the other.
_SIMILAR = 0.8
_USE_EXPORT = "make the edit in a table from `lexconv export`"


def match_by_names(entries: list[Node], table: Rows, remove_missing: bool) -> Matching:
    """Match each row by its name, homographs by their cells, and a new name by the same cells."""
    matcher = _Matcher(entries, table)
    matcher.match_names()
    matcher.match_renamed(remove_missing)
    missing = sorted(matcher.free)
    new = matcher.open_rows()
    notes = list(matcher.doubts_about_new(new, remove_missing)) if new and missing else []
    for place in missing if remove_missing else ():
        if place in matcher.alike:
            matcher.refuse_homograph(matcher.alike[place])
    raise_errors([*matcher.problems.values(), *notes])
    rows = enumerate(table.rows)
    matches = [matcher.found.get(n) or Match(row, None, row.features) for n, row in rows]
    return Matching(matches, missing, missing if remove_missing else [], notes)


def likeliest_places(entries: list[Node], lexicon: Hierarchy) -> list[int | None]:
    """Give the old position of each entry of a whole lexicon. Order decides where cells fail."""
    matcher = _Matcher(entries, WholeRows(lexicon))
    matcher.match_names()
    matcher.match_in_order()
    matcher.match_renamed(remove_missing=True)
    found = map(matcher.found.get, range(len(lexicon.entries)))
    return [each.place if each else None for each in found]


class _Matcher:
    """Rows are known by their numbers, and entries by their places."""

    def __init__(self, entries: list[Node], table: Rows) -> None:
        self._entries, self._table, self._rows = entries, table, table.rows
        self.found: dict[int, Match] = {}
        self.free = set(range(len(entries)))
        #: For an entry left over, an unedited row that is as likely to be its own as another's.
        self.alike: dict[int, int] = {}
        self.problems: dict[int, Problem] = {}

    def open_rows(self) -> list[int]:
        return [n for n in range(len(self._rows)) if n not in self.found and n not in self.problems]

    def refuse_homograph(self, number: int) -> None:
        row = self._rows[number]
        message = f"the cells do not tell which of the entries named {row.name} this row is for"
        self.problems[number] = self._table.at_path(f"{message}; {_USE_EXPORT}", row, None)

    def _match(self, number: int, place: int) -> Match:
        return match(self._table, self._rows[number], self._entries, place)

    def _take(self, number: int, found: Match) -> None:
        self.found[number] = found
        self.free.discard(found.place)

    def match_names(self) -> None:
        groups: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for number, row in enumerate(self._rows):
            groups[self._table.plain_name(row.name)][0].append(number)
        for place, entry in enumerate(self._entries):
            groups[self._table.plain_name(entry.name)][1].append(place)
        for numbers, places in groups.values():
            if len(numbers) == len(places) == 1:
                found = self._match(numbers[0], places[0])
                if found.row.name == self._entries[places[0]].name:
                    self._take(numbers[0], found)
            elif numbers and places:
                self._match_homographs(numbers, places)

    def _match_homographs(self, numbers: list[int], places: list[int]) -> None:
        groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for number in numbers:
            row = self._rows[number]
            groups[row.name, _texts(row.features)][0].append(number)
        for place in places:
            entry = self._entries[place]
            groups[entry.name, _texts(shown_pairs(self._table, entry))][1].append(place)
        for same_rows, same_entries in groups.values():
            self._match_unedited(same_rows, same_entries)
        numbers = [number for number in numbers if number not in self.found]
        places = [place for place in places if place in self.free]
        if len(numbers) * len(places) > MAX_COMPARISONS:
            self.refuse_homograph(numbers[0])
        else:
            self._match_nearest(numbers, places)

    def _match_unedited(self, numbers: list[int], places: list[int]) -> None:
        for number, place in zip(numbers, places, strict=False):
            self._take(number, self._match(number, place))
        if numbers:
            self.alike |= dict.fromkeys(places[len(numbers) :], numbers[0])

    def _match_nearest(self, numbers: list[int], places: list[int]) -> None:
        """Pair off those that differ in the fewest cells first. A tie is refused."""
        by_distance: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for number in numbers:
            for place in places:
                found, entry = self._match(number, place), self._entries[place]
                if found.row.name == entry.name:
                    distance = len(changed_cells(entry.features, found.pairs))
                    by_distance[distance].append((number, place))
        for distance, pairs in sorted(by_distance.items()):
            pairs = [(n, place) for n, place in pairs if n not in self.found and place in self.free]
            rivals = Counter(place for _, place in pairs)
            choices: dict[int, list[int]] = defaultdict(list)
            for number, place in pairs:
                choices[number].append(place)
            for number, nearest in choices.items():
                if not distance:  # only a spreadsheet has changed the row
                    self._match_unedited([number], [p for p in nearest if p in self.free])
                elif len(nearest) > 1 or rivals[nearest[0]] > 1 or nearest[0] in self.alike:
                    self.refuse_homograph(number)
                    return
                else:
                    self._take(number, self._match(number, nearest[0]))

    def match_in_order(self) -> None:
        """Give each row that is left the first free entry of its name."""
        by_name: dict[str, list[int]] = defaultdict(list)
        for place in sorted(self.free, reverse=True):
            by_name[self._entries[place].name].append(place)
        for number, row in enumerate(self._rows):
            if number not in self.found and by_name.get(row.name):
                self._take(number, self._match(number, by_name[row.name].pop()))

    def match_renamed(self, remove_missing: bool) -> None:
        """Match new names with the entries that have the same cells, but for those of the name."""
        if not self.free:
            return
        for number, place in self._standing_in().items():
            if self._only_renames(found := self._match(number, place), place):
                self._take(number, found)
        numbers = self.open_rows()
        # In a filtered table, a new word may well have the cells of one that is left out.
        if not numbers or (len(self.free) > len(numbers) and not remove_missing):
            return
        by_cells: dict[Hashable, set[int]] = defaultdict(set)
        for place in self.free:
            entry = self._entries[place]
            for texts in _with_and_without_name(shown_pairs(self._table, entry), entry.name):
                by_cells[texts].add(place)
        for number in numbers:
            row = self._rows[number]
            for texts in _with_and_without_name(row.features, row.name):
                if len(by_cells[texts]) != 1 or (place := min(by_cells[texts])) not in self.free:
                    continue
                if self._only_renames(found := self._match(number, place), place):
                    self._take(number, found)
                    break

    def _standing_in(self) -> dict[int, int]:
        """Find each run of open rows that stands just where as many free entries do."""
        standing: dict[int, int] = {}
        known = sorted(
            (n, found.place) for n, found in self.found.items() if found.place is not None
        )
        bounds = [(-1, -1), *known, (len(self._rows), len(self._entries))]
        for (row_above, above), (row_below, below) in pairwise(bounds):
            numbers, places = range(row_above + 1, row_below), range(above + 1, below)
            # New rows may follow the last entry's.
            fits = len(numbers) == len(places) or (
                len(numbers) > len(places) and below == len(self._entries)
            )
            if fits and self.free.issuperset(places):
                standing.update(zip(numbers, places, strict=False))
        return standing

    def _only_renames(self, found: Match, place: int) -> bool:
        old = self._entries[place]
        names = old.name, found.row.name
        changes = changed_cells(old.features, found.pairs).values()
        return place in self.free and all((spelling(a), spelling(b)) == names for a, b in changes)

    def doubts_about_new(self, new: list[int], remove_missing: bool) -> Iterator[Problem]:
        """Refuse a new row that is likely to be a missing entry's, and warn of any other."""
        missing = sorted(self.free)
        standing = self._standing_in()
        is_whole = len(missing) <= len(new) and len(missing) * len(new) <= MAX_COMPARISONS
        partly_shown = next(filter(self._unseen, missing), None) if remove_missing else None
        for number in new:
            row = self._rows[number]
            places = missing if is_whole else [standing[number]] if number in standing else []
            similar = [p for p in places if _are_similar(self._entries[p].name, row.name)]
            if self._table.has_lost_name(row):
                similar += [p for p in missing if self._match(number, p).row.name != row.name][:1]
            if similar:
                message = f"{row.name} is new and {self._entries[similar[0]].name} has no row"
            elif partly_shown is not None:
                message = (
                    f"{row.name} is new and {self._entries[partly_shown].name} is gone, "
                    f"whose {self._unseen(partly_shown)[0]} the table has no column for"
                )
            else:
                continue
            remedy = f"To rename an entry, {_USE_EXPORT}; or remove and add in separate updates"
            yield self._table.at_path(f"{message}. {remedy}", row, None)
            return
        if not remove_missing:
            row, entry = self._rows[new[0]], self._entries[missing[0]]
            message = f"{row.name} is added, and {entry.name} stays without a row"
            message += f"; if a row was renamed, {_USE_EXPORT}"
            yield Problem(message, row.file, row.line, severity="warning")

    def _unseen(self, place: int) -> list[str]:
        pairs = self._entries[place].features
        shown = self._table.shown(pairs)
        return [paths.label(path) for path in pairs if path not in shown]


def _texts(cells: Pairs) -> frozenset[tuple[str, object]]:
    return frozenset((path, spelling(value) or value) for path, value in cells.items())


def _with_and_without_name(cells: Pairs, name: str) -> list[Hashable]:
    """A rename may change no cell that spells the name, or all of them, or just a headword."""
    texts = _texts(cells)
    spelling_it = sorted(pair for pair in texts if pair[1] == name)
    return [texts, texts.difference(spelling_it), *(texts - {pair} for pair in spelling_it)]


def _are_similar(one: str, other: str) -> bool:
    return SequenceMatcher(None, one.casefold(), other.casefold()).ratio() >= _SIMILAR
