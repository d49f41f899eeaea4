"""Codes a flat lexicon as a table of integers, which is all that the algorithms see of it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from heapq import nsmallest
from itertools import chain
from typing import NamedTuple
from zlib import crc32

from lexconv.model import TYPE, Form, Group, Hierarchy, Leaf, Node, Path, Value, paths
from lexconv.model.alike import distinct, map_alike, tally
from lexconv.model.notation import as_stored
from lexconv.model.values import is_shared

#: The codes of some pairs, in ascending order.
Row = tuple[int, ...]

#: The code of no pair, which stands for an attribute's absence.
ABSENT = 0

Pair = tuple[Path, Value]


@dataclass(slots=True)
class Table:
    """Holds the distinct rows of a lexicon, and in `weights` the number of entries with each.

    Attribute `a` has the codes from `starts[a]` up to `starts[a + 1]`. The first of them is in
    `unique`: it stands for any value that one entry alone has, and no class states it.
    `hashes` has a hash of each pair's text, so that choices need not depend on the numbering.
    Only the attributes in `overridable` can have defaults.
    """

    rows: list[Row]
    weights: list[int]
    attribute: list[int]
    starts: list[int]
    unique: frozenset[int]
    hashes: list[int]
    overridable: frozenset[int]
    declared_type: int | None

    @property
    def typed(self) -> bool:
        """Whether the entries have declared types, as those of a TDL lexicon do."""
        return self.declared_type is not None

    def value(self, pairs: Row, attribute: int) -> int:
        """Give the code that a row has for an attribute, or ABSENT."""
        position = bisect_left(pairs, self.starts[attribute])
        if position < len(pairs) and pairs[position] < self.starts[attribute + 1]:
            return pairs[position]
        return ABSENT

    def weight(self, members: Iterable[int]) -> int:
        """Count the entries of some rows."""
        return sum(map(self.weights.__getitem__, members))

    def sample(self, most: int) -> list[int]:
        """Choose some rows by a hash of their content, so that an edit changes few of them."""

        def text_hash(row: int) -> int:
            return sum(map(self.hashes.__getitem__, self.rows[row])) % 65521

        return nsmallest(most, range(len(self.rows)), key=text_hash)

    def count(self, members: Collection[int]) -> Counter[int]:
        """Count for each pair the entries of these rows that have it."""
        counts = Counter(chain.from_iterable(map(self.rows.__getitem__, members)))
        for member in members:
            if more := self.weights[member] - 1:
                for pair in self.rows[member]:
                    counts[pair] += more
        return counts

    def shared(self, members: list[int]) -> Row:
        """Find the pairs that all of these rows have."""
        rows = map(self.rows.__getitem__, members)
        return tuple(sorted(set(next(rows, ())).intersection(*rows) - self.unique))

    def split(self, members: Iterable[int], attribute: int) -> tuple[list[list[int]], list[int]]:
        """Group rows by their value for an attribute.

        Gives the groups of two entries or more, and the rows that are left over.
        """
        by_value: dict[int, list[int]] = {}
        for member in members:
            by_value.setdefault(self.value(self.rows[member], attribute), []).append(member)
        first = self.starts[attribute]
        groups, alone = [], by_value.pop(first, []) if first in self.unique else []
        for group in by_value.values():
            if len(group) > 1 or self.weights[group[0]] > 1:
                groups.append(group)
            else:
                alone += group
        return groups, alone

    def restricted(self, keeps: Callable[[int], bool]) -> "Table":
        """Make a table of the same rows, under the same numbers, with only some attributes."""
        kept = list(map(keeps, self.attribute))
        return replace(self, rows=[tuple(filter(kept.__getitem__, row)) for row in self.rows])

    def recoded(self, pairs: list[int], rows: list[Row], weights: list[int]) -> "Table":
        """Make a table of other rows, in which the codes from 1 up stand for the sorted `pairs`."""
        old = [ABSENT, *pairs]
        return replace(
            self,
            rows=rows,
            weights=weights,
            attribute=[self.attribute[pair] for pair in old],
            starts=[bisect_left(old, start) for start in self.starts],
            unique=frozenset(code for code, pair in enumerate(old) if pair in self.unique),
            hashes=[self.hashes[pair] for pair in old],
        )


class Coding(NamedTuple):
    """Says what the numbers of a table stand for.

    `attributes` numbers the paths, `pairs` has the path and value of each code, and `counts` has
    the number of entries with each.
    """

    table: Table
    attributes: dict[Path, int]
    pairs: dict[int, Pair]
    counts: dict[int, int]
    row_of_entry: list[int]


def encode(lexicon: Hierarchy, used: list[Path], *, defaults: bool) -> Coding:
    """Code the pairs of the `used` paths. Entries that differ in nothing else share a row.

    >>> from lexconv.model import ROOT
    >>> entries = [Node("word", (ROOT,), {"gender": gender}) for gender in "mmf"]
    >>> coding = encode(Hierarchy.flat(entries), ["gender"], defaults=False)
    >>> coding.table.rows, coding.table.weights, coding.pairs
    ([(2,), (1,)], [2, 1], {2: ('gender', 'm')})
    """
    counts = Counter(chain.from_iterable(e.features.items() for e in distinct(lexicon.entries)))
    for entry, times in tally(lexicon.entries):
        for pair in entry.features.items() if times > 1 else ():
            counts[pair] += times - 1
    recurring: dict[Path, list[Pair]] = {path: [] for path in used}
    for pair, count in counts.items():
        if count > 1 and pair[0] in recurring:
            recurring[pair[0]].append(pair)

    attribute, hashes, starts = [-1], [0], []
    pairs: dict[int, Pair] = {}
    for number, (path, found) in enumerate(recurring.items()):
        starts.append(len(hashes))
        hashed = sorted(((_hash(pair), pair) for pair in found), key=lambda item: item[0])
        pairs.update(enumerate((pair for _, pair in hashed), len(hashes) + 1))
        hashes += [_hash(path), *(text_hash for text_hash, _ in hashed)]
        attribute += [number] * (len(found) + 1)

    code_of = {pair: code for code, pair in pairs.items()}.get
    unique_code = dict(zip(used, starts, strict=True)).get
    numbers: dict[Row, int] = {}

    def row_of(entry: Node) -> int:
        codes = map(code_of, entry.features.items(), map(unique_code, entry.features))
        return numbers.setdefault(tuple(sorted(filter(None, codes))), len(numbers))

    row_of_entry = list(map_alike(row_of, lexicon.entries))

    attributes = {path: number for number, path in enumerate(used)}
    overridable = _overridable(counts, used, bool(lexicon.hidden)) if defaults else []
    table = Table(
        rows=list(numbers),
        weights=list(Counter(row_of_entry).values()),
        attribute=attribute,
        starts=[*starts, len(hashes)],
        unique=frozenset(starts),
        hashes=hashes,
        overridable=frozenset(attributes[path] for path in overridable),
        declared_type=attributes.get(TYPE),
    )
    frequencies = {code: counts[pair] for code, pair in pairs.items()}
    return Coding(table, attributes, pairs, frequencies, row_of_entry)


def _hash(item: Pair | Path) -> int:
    if isinstance(item, tuple) and isinstance(item[1], Form | Group):
        item = item[0], as_stored(item[1])
    return crc32(ascii(item).encode())


def _overridable(pairs: Collection[Pair], candidates: list[Path], are_cells: bool) -> list[Path]:
    """Find the paths that may have defaults: those that hold no structure and share no value.

    A cell or an affix holds none, even if another has the same features and more.
    """
    shared: set[Path] = set()
    structural = {TYPE}
    for path, value in pairs:
        if is_shared(value):
            shared.update((path, value.text))
        elif isinstance(value, Leaf) and value.kind in ("list", "node"):
            structural.add(path)
    if TYPE in shared:
        return []
    for path in shared if are_cells else shared.union(path for path, _ in pairs):
        structural.update(list(paths.prefixes(path))[1:])
    return [p for p in candidates if p not in structural and shared.isdisjoint(paths.prefixes(p))]
