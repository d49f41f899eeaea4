"""Keeps the declarations of a file that defines its own values and features up with an edit."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lexconv.errors import LexconvError
from lexconv.formats.tdl.reading.read import type_constraints
from lexconv.formats.tdl.reading.vocabulary import Subtypes
from lexconv.formats.tdl.syntax.spelling import (
    ANY_VALUE,
    BUILT_IN_RANGES,
    CONS,
    DIFF_LIST,
    LIST,
    NULL,
    STRING,
    TEXT,
    TOP,
    OwnNames,
    claim_value,
    is_atom,
    type_text,
)
from lexconv.formats.tdl.syntax.types_or_entries import DefinitionTable
from lexconv.formats.tdl.writing.signature import last_feature
from lexconv.formats.tdl.writing.value_types import GeneratedNames
from lexconv.formats.tdl.writing.write import MAX_VALUE_TYPES
from lexconv.model import DOC, Leaf, Pairs, Path, Value
from lexconv.model.order import reachable
from lexconv.model.pairs import unflatten
from lexconv.model.paths import FIRST, REST, split
from lexconv.model.structure import Structure
from lexconv.model.values import EMPTY_NODE, is_list_end, is_shared, same_value, spelling

_CELL = (FIRST, REST)


@dataclass
class Addition:
    """What a type gains: its parents, and the ranges of the features that it introduces."""

    is_new: bool = False
    parents: list[str] = field(default_factory=list)
    ranges: dict[str, str] = field(default_factory=dict)


class Declarations:
    """The file's types, and the `additions` that new classes and entries need.

    A type is known by its key, which is its name in lower case. `names` hands out new ones. The
    `foreign` values and the `used` features that the file does not declare are left so.
    """

    def __init__(
        self,
        types: DefinitionTable,
        classes: set[str],
        names: OwnNames,
        foreign: set[str],
        used: set[str],
    ) -> None:
        self.additions: dict[str, Addition] = {}
        self._new_classes: set[str] = set()
        self._spellings = {key: definition.name for key, definition in types.definitions.items()}
        self._names, self._generated_names, self._foreign = names, GeneratedNames(names), foreign
        subtypes = Subtypes(types)
        self._parents = {key: list(parents) for key, parents in subtypes.parents.items()}
        self._generated = set(subtypes.generated)
        self._any_value = ANY_VALUE if self._generated else TOP
        self._with_subtypes = {parent for parents in self._parents.values() for parent in parents}
        self._values = {
            subtypes.value_text(name): key
            for key, name in self._spellings.items()
            if key not in classes
        }
        self._stated = type_constraints(types, subtypes)
        #: By feature in upper case, the highest type that states it at its top.
        self._introducers: dict[str, str] = {}
        for key, pairs in self._stated.items():
            for path in pairs:
                self._introducers.setdefault(path.partition("|")[0], key)
        stating = {key for key, pairs in self._stated.items() if pairs}
        below = (key for key in self._parents if not stating.isdisjoint(self.above([key])))
        self._about_features = {*self.above(stating), *below}
        self._foreign_features = {f.upper() for f in used} - self._introducers.keys()
        self._ranges = {
            feature: self._range_above(self._stated[key].get(feature))
            for feature, key in self._introducers.items()
        }
        #: By range or else by feature, the type that carries the features of its values.
        self._carriers = {
            parent: key
            for key in self._introducers.values()
            if key in self._generated
            for parent in self.above([key]) - {ANY_VALUE, TOP}
        }
        # A feature that is introduced by a longer path has no range, but that path's carrier.
        for key, pairs in self._stated.items():
            for outer, inner, *_ in (split(path) for path in pairs if "|" in path):
                if (
                    self._introducers[outer] == key
                    and inner in self._introducers
                    and inner not in _CELL
                ):
                    self._carriers[outer] = self._introducers[inner]

    def name(self, key: str) -> str:
        """Give a type's name as its definition spells it."""
        return self._spellings.get(key, key)

    def above(self, keys: Iterable[str]) -> set[str]:
        """Give these types and their ancestors."""
        return {TOP, *reachable(set(keys), self._parents)}

    def _key(self, value: Value | None) -> str | None:
        return self._values.get(type_text(value)) if value and is_atom(value) else None

    def _range_above(self, value: Value | None) -> str:
        """Give the range of a feature that is introduced with this value."""
        key = self._key(value)
        while self._generated and key and key not in self._generated:
            key = next(iter(self._parents.get(key, ())), None)
        return key or self._any_value

    def range_of(self, path: Path) -> str:
        """Give the type that all values of the path's last feature must be below."""
        return self._ranges.get(last_feature(path).upper(), self._any_value)

    def admits(self, parents: list[str], pairs: Pairs, is_sketch: bool) -> bool:
        """Say whether each value is in range, and each feature appropriate below the parents.

        In a sketch, as with generated ranges, a feature can be introduced higher up instead.
        """
        ancestors = self.above(parents)
        features = (path.partition("|")[0].upper() for path in pairs)
        introducers = {self._introducers.get(feature, TOP) for feature in features}
        # A type that has nothing to do with features is more likely a value that is not yet used.
        is_class = not self._about_features.isdisjoint(parents)
        may_move = bool(self._generated and parents) or (is_sketch and is_class)
        return (may_move or introducers <= ancestors) and all(
            self._allows(path, constraint, value)
            for path, value in pairs.items()
            for key in ancestors & self._stated.keys()
            if (constraint := self._stated[key].get(path.upper()))
        )

    def _allows(self, path: Path, constraint: Value, value: Value) -> bool:
        if same_value(constraint, value) or constraint == EMPTY_NODE or is_shared(constraint):
            return True
        if (spelling(constraint) or "").lower() in BUILT_IN_RANGES:
            return True
        key = self._key(constraint)
        is_whole_range = key == self.range_of(path) and key in self._with_subtypes
        return is_whole_range or key in self.above([self._key(value) or TOP])

    def word(self, path: Path, value: Value) -> str | None:
        """Give the name of a value's type, or None if it is written as a string."""
        if not is_atom(value) or self.range_of(path) in (TEXT, STRING):
            return None
        if key := self._key(value):
            return self._spellings[key]
        is_one_too_many = isinstance(value, str) and len(self._values) >= MAX_VALUE_TYPES
        return None if is_one_too_many else type_text(value)

    def add_class(self, name: str, parents: list[str], pairs: Pairs) -> None:
        """Note a class that is being defined, and declare all that is new in it."""
        self._parents[name.lower()], self._spellings[name.lower()] = parents or [TOP], name
        self._new_classes.add(name.lower())
        self.declare([name.lower()], pairs)

    def declare(self, parents: list[str], pairs: Pairs) -> None:
        """Declare all that is new in a class or an entry, which stands below these types."""
        top = unflatten({path: value for path, value in pairs.items() if path != DOC})
        for feature, node in top.features.items():
            self._introduce_at_top(feature, node, parents)
        ranges: dict[Structure, list[str]] = {}
        for feature, node in _arcs(top):
            if node not in ranges and node.features:
                self._carry(feature, node)
            ranges.setdefault(node, []).append(self.range_of(feature))
            for kind in self._kinds(feature, node) or self._to_meet(ranges[node]):
                self._put_in_range(kind, self.range_of(feature))

    def top_for(self, pairs: Pairs) -> str:
        """Name the supertype of a node below no class. PET does not infer it from the features."""
        features = {path.partition("|")[0].upper() for path in pairs}
        carriers = {self._introducers.get(f) for f in features} & {*self._carriers.values()}
        return self.name(max(filter(None, carriers), key=self._depth, default=TOP))

    def _depth(self, key: str) -> tuple[int, str]:
        return len(self.above([key])), key

    def _to_meet(self, ranges: list[str]) -> list[str]:
        """A node without a value is shared only if its features' ranges have a common subtype."""
        if not ranges[1:] or any({*ranges} <= self.above([key]) for key in self._parents):
            return []
        return ranges[:1]

    def _introduce_at_top(self, feature: str, node: Structure, parents: list[str]) -> None:
        introducer, ancestors = self._introducers.get(feature.upper()), self.above(parents)
        if introducer in ancestors or feature.upper() in self._foreign_features:
            return
        roots = ancestors - self._generated - {TOP}
        if introducer and introducer not in self._generated:
            roots &= self.above([introducer])
        highest_first = sorted(roots, key=self._depth)
        if roots and introducer in self._generated:
            self._put_below(highest_first[0], introducer)
        elif roots:
            # As in a file that is written anew, the lowest class above all its uses takes it.
            is_lowest = highest_first[-1] in self._new_classes
            self._introduce(highest_first[-1 if is_lowest else 0], feature, node)
        else:
            carrier = self._carrier("entry", TOP)
            self._introduce(carrier, feature, node)
            for parent in parents:
                self._put_below(parent, carrier)

    def _carry(self, feature: str, node: Structure) -> None:
        """Have one type that can be the feature's value carry all the features of the node."""
        inner = {
            f: child
            for f, child in node.features.items()
            if f.upper() not in self._foreign_features
        }
        known = [self._introducers[f.upper()] for f in inner if f.upper() in self._introducers]
        if not inner or (not self._generated and len(known) == len(inner)):
            return
        if not inner.keys().isdisjoint(_CELL):
            carrier = self._cons()
        elif inner.keys() == {"LIST", "LAST"} and not known:
            carrier = self._basic(DIFF_LIST, self._any_value)
            for each in inner:
                self._introduce(carrier, each, node, self._list())
        else:
            carrier = next(filter(self._is_carrier, known), "")
            carrier = carrier or self._carrier(feature, self.range_of(feature))
        for each, child in inner.items():
            introducer = self._introducers.get(each.upper())
            if not introducer or not self._is_carrier(introducer):
                if introducer not in self.above([carrier]):
                    self._introduce(carrier, each, child)
            elif carrier in self.above([introducer]):
                carrier = introducer
            else:
                self._put_below(carrier, introducer)

    def _is_carrier(self, key: str) -> bool:
        return key in self._generated or key == CONS

    def _carrier(self, feature: str, range_: str) -> str:
        """Give the type that new features of a value in this range go to."""
        if not self._generated and range_ != TOP:
            return range_
        known_as = feature.upper() if range_ in (TOP, ANY_VALUE) else range_
        if known_as not in self._carriers:
            name = self._generated_names.claim(f"{feature}-features")
            self._carriers[known_as] = self._define(name, self._any_value, is_range=True)
        return self._carriers[known_as]

    def _introduce(self, key: str, feature: str, node: Structure, range_: str = "") -> None:
        """Have a type introduce a feature, in place of any that did. `node` is its first value."""
        known = feature.upper()
        if earlier := self._introducers.get(known):
            self._put_below(earlier, key)
            self.additions.get(earlier, Addition()).ranges.pop(feature, None)
        if known not in self._ranges:
            self._ranges[known] = range_ or self._new_range(feature, node)
        self._introducers[known] = key
        # Without generated ranges, any narrower type would become a value of every entry.
        stated = self._ranges[known] if self._generated else range_ or TOP
        self.additions.setdefault(key, Addition()).ranges[feature] = stated

    def _new_range(self, feature: str, node: Structure) -> str:
        if not self._generated:
            return TOP
        if FIRST in node.features or is_list_end(node.value):
            return self._list()
        if isinstance(node.value, Leaf) and node.value.kind == "string" and not node.features:
            return self._basic(STRING, ANY_VALUE)
        return self._define(self._generated_names.claim(feature), ANY_VALUE, is_range=True)

    def _kinds(self, feature: str, node: Structure) -> list[str]:
        """List the types that a node has, and define its value's if that is new."""
        kinds = [self._introducers.get(inner.upper(), TOP) for inner in node.features]
        value, range_ = node.value, self.range_of(feature)
        if is_list_end(value) or FIRST in node.features or REST in node.features:
            return [self._list()]
        if value is None or value == EMPTY_NODE:
            return kinds
        if not (word := self.word(feature, value)):
            return [self._basic(STRING, self._any_value)]
        if not self._key(value) and word.lower() in self._foreign:
            return []
        if not (key := self._key(value)):
            name = claim_value(word, self._names) if self._generated else self._names.claim(word)
            if not (range_ in self._with_subtypes or range_ in self._generated or range_ == TOP):
                # The feature was introduced with a value, which the new one stands beside.
                range_ = self._parents[range_][0]
            key = self._values[word] = self._define(name, range_)
        for carrier in kinds:
            self._put_in_range(key, carrier)
        return [key]

    def _list(self) -> str:
        self._cons()
        return self.range_of(REST)

    def _cons(self) -> str:
        if FIRST not in self._introducers:
            list_ = self._basic(LIST, self._any_value)
            self._basic(NULL, list_)
            for feature, range_ in ((FIRST, TOP), (REST, list_)):
                self._introduce(self._basic(CONS, list_), feature, Structure(), range_)
        return self._introducers[FIRST]

    def _basic(self, name: str, parent: str) -> str:
        if name not in self._parents and name not in self._foreign:
            self._define(name, parent, is_range=name in BUILT_IN_RANGES)
        return name

    def _define(self, name: str, parent: str, is_range: bool = False) -> str:
        key = name.lower()
        self._spellings[key], self._parents[key] = name, []
        self.additions[key] = Addition(is_new=True)
        self._put_below(key, parent)
        if is_range and self._generated:
            self._generated.add(key)
        return key

    def _put_in_range(self, key: str, range_: str) -> None:
        """Widen a generated range. One that a person defined says what she means it to."""
        if range_ in self._generated and key != TOP:
            self._put_below(key, range_)

    def _put_below(self, key: str, parent: str) -> None:
        parents = self._parents.setdefault(key, [])
        if key == parent or (parents and parent in self.above(parents)):
            return
        if key in self.above([parent]):
            raise LexconvError(
                f"the new values would put the types {self.name(key)} and {self.name(parent)} "
                "below each other; first widen the range of their feature, or convert the old and "
                "the new entries together"
            )
        parents.append(parent)
        self._with_subtypes.add(parent)
        self.additions.setdefault(key, Addition()).parents.append(parent)

    def redundant_parents(self, key: str) -> set[str]:
        """Give a type's parents that are above another of them, which the LKB refuses."""
        parents = self._parents.get(key, [])
        return set(parents) & set().union(*(self.above([p]) - {p} for p in parents))


def _arcs(top: Structure) -> Iterator[tuple[str, Structure]]:
    """Yield each feature with its value, after the feature that leads to it."""
    nodes, seen = [top], {top}
    for node in nodes:
        for feature, child in node.features.items():
            yield feature, child
            if child not in seen:
                seen.add(child)
                nodes.append(child)
