"""Names the classes of the tdas and compact methods after their pairs: `native-noun-suffix`.

A name depends on the class's own pairs far more than on its place, so that it outlasts edits.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple

from lexconv.induction.category import Categories
from lexconv.induction.hierarchy import Graph
from lexconv.induction.settings import Shape
from lexconv.induction.table import ABSENT, Coding
from lexconv.induction.words import Words, is_sign, spell, taken_names
from lexconv.model import ROOT, Hierarchy
from lexconv.model.references import forms_in

_LONGEST_NAME = 40
_MOST_WORDS = 4
_MOST_TRIES = 12

_MOST_LEADS = 3
#: The rows on which pairs are tried, so that the time for a name does not grow with the lexicon.
_MOST_ROWS = 4096
#: A default that a smaller share of the members have does not describe them.
_LEAST_KEPT = 0.1


class NamingOptions(NamedTuple):
    """Holds the names to avoid, the attributes of --prefer, and the shape that was searched."""

    reserved: frozenset[str]
    preferred: list[int]
    shape: Shape


def name_classes(
    graph: Graph,
    stated: list[list[int]],
    coding: Coding,
    lexicon: Hierarchy,
    options: NamingOptions,
) -> list[str]:
    """Give each class a unique name. `stated` has the pairs that each one states itself."""
    return _Namer(graph, stated, coding, lexicon, options).names()


class _Namer:
    def __init__(
        self,
        graph: Graph,
        stated: list[list[int]],
        coding: Coding,
        lexicon: Hierarchy,
        options: NamingOptions,
    ) -> None:
        self._graph, self._stated, self._coding, self._lexicon = graph, stated, coding, lexicon
        self._words = Words(coding)
        self._chooser = _PairChooser(graph, stated, coding, options.shape)
        self._preferred = options.preferred
        self._reserved = taken_names(lexicon, options.reserved)
        self._holders: dict[str, int] = {}
        self._hashes = [sum(coding.table.hashes[pair] for pair in pairs) for pairs in graph.intents]
        self._kinds, self._members = _kinds(graph, coding)

    def names(self) -> list[str]:
        """Give each class its first free proposal. More general classes choose first."""
        intents = self._graph.intents
        names = [""] * len(intents)
        for number in sorted(
            range(len(names)), key=lambda n: (n > 0, len(intents[n]), self._hashes[n])
        ):
            for name in self._proposals(number):
                key = name.casefold()
                if key not in self._reserved and self._holders.setdefault(key, number) == number:
                    names[number] = name
                    break
        return names

    def _proposals(self, number: int) -> Iterator[str]:
        """Yield names for a class, the best first. The last ones end in a hash of its pairs."""
        if number and any(forms_in(self._coding.pairs[pair][1]) for pair in self._stated[number]):
            yield from (f"like-{word}" for name in self._models(number) if (word := spell(name)))
        intent = self._graph.intents[number] if number else ()
        kind = self._kinds[number] if number else ABSENT
        chosen = self._chooser.choose(number, kind, self._members[number]) if number else None
        pairs, spare = chosen or _NamePairs([], [])
        splits = [self._coding.table.value(intent, a) for a in reversed(self._preferred)]
        if not set(splits).isdisjoint(self._stated[number]):
            pairs = [pair for pair in splits if pair not in (ABSENT, kind)][: _MOST_WORDS - 1]
        while len(pairs) > 1 and len(self._name(pairs, kind)) > _LONGEST_NAME:
            pairs.pop()
        shortest = name = self._name(pairs, kind)
        yield name
        # Add the word that tells this class from the one that has the name, and failing that, any.
        rival = self._holders.get(name.casefold(), 0)
        unused = [pair for pair in dict.fromkeys(spare) if pair not in pairs]
        for _ in range(min(len(unused), _MOST_TRIES)):
            theirs = set(self._graph.intents[rival])
            pair = next((pair for pair in unused if pair not in theirs), unused[0])
            unused.remove(pair)
            name = self._name([*pairs, pair], kind)
            if len(name) <= _LONGEST_NAME:
                yield name
                if len(pairs) + 1 + bool(kind) < _MOST_WORDS:
                    pairs.append(pair)
                    rival = self._holders.get(name.casefold(), 0)
        for digits in count(2):
            yield f"{shortest}-{(self._hashes[number] + digits) % 10**digits}"

    def _name(self, pairs: list[int], kind: int) -> str:
        """Join the words of the pairs, and last that of the category of the class's entries."""
        name = "-".join(dict.fromkeys(self._words[pair] for pair in (*pairs, kind) if pair)) or ROOT
        if not name[0].isalpha():
            return f"class-{name}"
        # A single word is usually taken by the value itself.
        return f"{name}-class" if name.casefold() in self._reserved else name

    def _models(self, number: int) -> Iterator[str]:
        """Yield the members that override nothing, the nearest first, to name a paradigm after."""
        intent, rows = set(self._graph.intents[number]), self._coding.table.rows
        subclasses, entries = self._below
        pending = [number]
        for each in pending:
            yield from (name for name, row in entries[each] if intent.issubset(rows[row]))
            pending += subclasses[each]

    @cached_property
    def _below(self) -> tuple[list[list[int]], list[list[tuple[str, int]]]]:
        subclasses: list[list[int]] = [[] for _ in self._stated]
        for number, parents in enumerate(self._graph.parents):
            for parent in parents[:1]:
                subclasses[parent].append(number)
        entries: list[list[tuple[str, int]]] = [[] for _ in self._stated]
        for entry, row in zip(self._lexicon.entries, self._coding.row_of_entry, strict=True):
            entries[self._graph.homes[row]].append((entry.name, row))
        return subclasses, entries


def _kinds(graph: Graph, coding: Coding) -> tuple[list[int], list[int]]:
    """Find each class's category, and count its members by way of first parents.

    A class has no category if many of its members override it.
    """
    table, category = coding.table, _category(coding)
    found: list[Counter[int]] = [Counter() for _ in graph.intents]
    for row, weight, home in zip(table.rows, table.weights, graph.homes, strict=True):
        found[home][ABSENT if category is None else table.value(row, category)] += weight
    for counts, parents in zip(reversed(found), reversed(graph.parents), strict=True):
        for parent in parents[:1]:
            found[parent].update(counts)
    members = [counts.total() for counts in found]
    kinds = []
    for counts, intent, total in zip(found, graph.intents, members, strict=True):
        kind = ABSENT if category is None else table.value(intent, category)
        kinds.append(kind if counts[kind] >= 0.9 * total else ABSENT)
    return kinds, members


def _category(coding: Coding) -> int | None:
    """Pick the attribute whose values end the names. A binary one would give no noun."""
    table = coding.table
    if table.typed:
        return table.declared_type
    signs = Counter(table.attribute[code] for code, (_, v) in coding.pairs.items() if is_sign(v))
    return Categories(
        table, coding.counts, [a for a in coding.attributes.values() if signs[a] < 2]
    ).main()


class _NamePairs(NamedTuple):
    """Holds the pairs that a name starts with, and those that can be added if it is taken."""

    leads: list[int]
    spare: list[int]


class _PairChooser:
    """Chooses the pairs that a class is named after.

    An edit of the lexicon leaves the links of a plain tree alone, so there a class is named after
    what it states. The other searches end on one of many equally good hierarchies, in which the
    same class stands under other parents. There it is named after all its pairs, stated or
    inherited.
    """

    def __init__(self, graph: Graph, stated: list[list[int]], coding: Coding, shape: Shape) -> None:
        self._graph, self._stated, self._coding, self._shape = graph, stated, coding, shape

    def choose(self, number: int, kind: int, members: int) -> _NamePairs:
        """Choose the pairs for one class, apart from `kind`, which ends the name in any case."""
        intent, stated = self._graph.intents[number], self._stated[number]
        if self._shape == "multiple":
            held = self._rarest_first(pair for pair in intent if pair != kind)
            return _NamePairs(self._defining(held, kind), held)
        if self._shape == "defaults":
            held = self._rarest_first(pair for pair in self._kept[number] if pair != kind)
            return _NamePairs([] if kind in stated else held[:1], held)
        own = self._rarest_first(stated, members / 2)[:1]
        held = [p for p in own + self._rarest_first(intent, members / 2) if p != kind]
        return _NamePairs([] if kind in stated else own, held)

    def _rarest_first(self, pairs: Iterable[int], typical: float = 0) -> list[int]:
        """Sort pairs by rarity. Those in fewer than `typical` entries come last.

        Most members of the class must be overriding such a pair.
        """
        counts = self._coding.counts
        return sorted(pairs, key=lambda p: (counts[p] < typical, _magnitude(counts[p]), p))

    def _defining(self, held: list[int], kind: int) -> list[int]:
        """Pick a few pairs, each the one that excludes most of the rows that are still left."""
        holders = self._holders
        left = holders[kind]
        chosen: list[int] = []
        while len(chosen) < _MOST_LEADS:
            fewer = {pair: rows for pair in held if (rows := left & holders[pair]) != left}
            if not fewer:
                break
            held = list(fewer)
            chosen.append(min(held, key=lambda pair: _magnitude(fewer[pair].bit_count())))
            left = fewer[chosen[-1]]
        return chosen

    @cached_property
    def _holders(self) -> dict[int, int]:
        """The rows that have each pair, as bits. Under ABSENT stand all the rows."""
        table = self._coding.table
        holders: dict[int, int] = defaultdict(int)
        for place, row in enumerate(table.sample(_MOST_ROWS)):
            bit = 1 << place
            for pair in (ABSENT, *table.rows[row]):
                holders[pair] |= bit
        return holders

    @cached_property
    def _kept(self) -> list[list[int]]:
        """For each class of a tree, those of its pairs that enough of its members have."""
        graph, table = self._graph, self._coding.table
        rows: list[list[int]] = [[] for _ in graph.intents]
        for row, home in enumerate(graph.homes):
            rows[home].append(row)
        members = list(map(table.weight, rows))
        below: dict[int, Counter[int]] = defaultdict(Counter)
        kept = []
        for number in reversed(range(len(rows))):
            counts = table.count(rows[number])
            counts.update(below.pop(number, ()))
            least = _LEAST_KEPT * members[number]
            kept.append([pair for pair in graph.intents[number] if counts[pair] >= least])
            for parent in graph.parents[number]:
                below[parent].update(counts)
                members[parent] += members[number]
        return kept[::-1]


def _magnitude(count: int) -> int:
    """Round a count to its order of magnitude, which a small edit seldom changes."""
    return (count**2).bit_length()
