"""Measures how far a hierarchy's classes are natural classes, judged by their members alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from itertools import chain, combinations
from operator import and_
from typing import NamedTuple

from lexconv.model import Hierarchy, Leaf, Pairs, Path, Value, paths
from lexconv.model.bits import positions
from lexconv.model.inheritance import entry_pairs
from lexconv.model.references import evaluate, referenced_paths
from lexconv.model.values import ABSENCE, spelling
from lexconv.morphology.marks import is_form
from lexconv.report.metrics import present_pairs

#: The Jaccard index, in percent, from which conditions are said to pick out a class's members.
_DEFINING = 90
#: The most characters in an ending that counts as a condition.
_LONGEST_ENDING = 6

_Pair = tuple[Path, Value]


class Meaning(NamedTuple):
    """Each share is None where there is nothing to count. Classes without members are left out."""

    #: The share of the classes below the root whose members at most two conditions pick out of
    #: the entries common to their parents. A condition is a value, a path's presence or absence,
    #: or the ending of a word form that is built from a root.
    defined: float | None
    #: The share of the values stated by classes that fewer than half of the class's members have.
    minority_defaults: float | None


def meaning(hierarchy: Hierarchy) -> Meaning:
    """Measure the classes without regard to what their names and comments claim."""
    entries = _DistinctEntries(hierarchy)
    members = entries.members
    defined, minority = [], []
    for node in hierarchy.classes:
        if not (own := members[node.name]):
            continue
        if node.parents:
            scope = reduce(and_, (members[parent] for parent in node.parents))
            defined.append(_is_defined(own, scope & ~own, entries))
        size = entries.count(own)
        minority += [
            2 * entries.count(own & entries.having(p)) < size for p in node.features.items()
        ]
    return Meaning(_share(defined), _share(minority))


def _share(verdicts: list[bool]) -> float | None:
    return sum(verdicts) / len(verdicts) if verdicts else None


def _is_defined(members: int, others: int, entries: "_DistinctEntries") -> bool:
    size = entries.count(members)

    def is_close(picked: int) -> bool:
        shared, extra = entries.count(picked & members), entries.count(picked & others)
        return 100 * shared >= _DEFINING * (size + extra)

    scope = members | others
    if is_close(scope):
        return True
    # A second condition can only pick fewer, so each must hold for nearly all the members.
    useful = {
        picked
        for picked in {scope & each for each in entries.likely_conditions(members)}
        if others & ~picked and 100 * entries.count(picked & members) >= _DEFINING * size
    }
    narrowest_first = sorted(useful, key=int.bit_count)
    return any(map(is_close, narrowest_first)) or any(
        is_close(one & other) for one, other in combinations(narrowest_first, 2)
    )


class _DistinctEntries:
    """Sets of entries as integers, with one bit for all the entries of equal pairs and parent."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        parents = (entry.parents[0] for entry in hierarchy.entries)
        cells = _built_cells(hierarchy)
        rows = (
            frozenset(chain(pairs.items(), _endings(pairs, cells)))
            for pairs in map(present_pairs, entry_pairs(hierarchy))
        )
        # With the commonest first, the sets of the weights' higher digits are short.
        distinct = Counter(zip(parents, rows, strict=True)).most_common()
        self._rows = [(row, weight) for (_, row), weight in distinct]
        self._weight_digits = [
            _bit_set(n for n, (_, weight) in enumerate(distinct) if weight >> digit & 1)
            for digit in range(distinct[0][1].bit_length() if distinct else 0)
        ]
        self._holders: defaultdict[_Pair, list[int]] = defaultdict(list)
        self._totals: Counter[_Pair] = Counter()
        self.members = {node.name: 0 for node in hierarchy.classes}
        for number, ((parent, row), weight) in enumerate(distinct):
            self.members[parent] |= 1 << number
            for pair in row:
                self._holders[pair].append(number)
                self._totals[pair] += weight
        for node in reversed(hierarchy.classes):
            for parent in node.parents:
                self.members[parent] |= self.members[node.name]
        self.having = cache(self._having)
        self._everything = (1 << len(self._rows)) - 1
        self._present = self._presence()
        self._by_presence = {
            each for found in self._present.values() for each in (found, self._everything ^ found)
        }

    def _having(self, pair: _Pair) -> int:
        if pair[1] == ABSENCE:
            return self._everything ^ self._present.get(pair[0], 0)
        return _bit_set(self._holders.get(pair, ()))

    def _presence(self) -> dict[Path, int]:
        """A path is present if it or a longer one has a value."""
        at_path: defaultdict[Path, list[int]] = defaultdict(list)
        for (path, _), numbers in self._holders.items():
            at_path[path] += numbers
        present: defaultdict[Path, int] = defaultdict(int)
        for path, holders in zip(at_path, map(_bit_set, at_path.values()), strict=True):
            for prefix in (path, *paths.prefixes(path)):
                present[prefix] |= holders
        return present

    def count(self, entries: int) -> int:
        total = 0
        for digit, weighted in enumerate(self._weight_digits):
            total += (entries & weighted).bit_count() << digit
        return total

    def likely_conditions(self, members: int) -> set[int]:
        """The entries that meet each condition which could hold for nearly all these members."""
        size = self.count(members)
        # A value that at most a tenth of them lack is found in any larger part.
        found: set[_Pair] = set()
        unseen = size
        for number in positions(members):
            row, weight = self._rows[number]
            found |= row
            unseen -= weight
            if 100 * unseen < _DEFINING * size:
                break
        frequent = (pair for pair in found if 100 * self._totals[pair] >= _DEFINING * size)
        return self._by_presence.union(map(self.having, frequent))


def _built_cells(hierarchy: Hierarchy) -> set[Path]:
    """Find the visible paths at which some form is built from a hidden root."""
    pairs = hierarchy.pairs() if hierarchy.hidden else []
    return {path for path, value in pairs if referenced_paths([value])} - hierarchy.hidden


def _endings(pairs: Pairs, cells: set[Path]) -> Iterator[_Pair]:
    """Give each ending of an entry's forms as one more pair, whose value is a pattern."""
    for path in cells & pairs.keys():
        if (form := spelling(evaluate(pairs[path], pairs))) and is_form(form):
            for length in range(1, 1 + min(len(form), _LONGEST_ENDING)):
                yield path, Leaf("regex", f".*{form[-length:]}")


def _bit_set(numbers: Iterable[int]) -> int:
    listed = list(numbers)
    octets = bytearray(max(listed, default=0) // 8 + 1)
    for number in listed:
        octets[number >> 3] |= 1 << (number & 7)
    return int.from_bytes(octets, "little")
