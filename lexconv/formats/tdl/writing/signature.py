"""Works out the signature of a lexicon that has no grammar.

A signature says which type introduces each feature, and which values the feature takes. A TDL
compiler needs both.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from itertools import pairwise

from lexconv.formats.common.names import Namespace
from lexconv.formats.common.ranges import value_ranges
from lexconv.formats.tdl.syntax.spelling import (
    ANY_VALUE,
    CONS,
    DIFF_LIST,
    LIST,
    NULL,
    STRING,
    TEXT,
    TOP,
    is_atom,
    type_text,
)
from lexconv.formats.tdl.writing.definitions import lowest_classes, stated_values
from lexconv.formats.tdl.writing.value_types import GeneratedNames, ValueSet, ValueTypes
from lexconv.model import DOC, TYPE, Hierarchy, Node, Path, Value, paths
from lexconv.model.alike import distinct
from lexconv.model.inheritance import class_pairs, distinct_entries
from lexconv.model.order import lineages
from lexconv.model.paths import FIRST, REST
from lexconv.model.values import EMPTY_NODE, is_list_end, is_shared

#: A type's name, its parents, and the ranges of the features that it introduces.
Declaration = tuple[str, list[str], dict[Path, str]]


class _DisjointSets:
    """Sets that can be merged (union-find). One member of each is its representative."""

    def __init__(self) -> None:
        self._representatives: dict[Hashable, Hashable] = {}

    def representative(self, member: Hashable) -> Hashable:
        while (above := self._representatives.get(member, member)) != member:
            self._representatives[member] = self._representatives.get(above, above)
            member = above
        return member

    def merge(self, one: Hashable, other: Hashable) -> None:
        self._representatives[self.representative(other)] = self.representative(one)


def last_feature(path: Path) -> str:
    """Return the feature at the end of a path."""
    return path.rpartition("|")[2]


class FeatureUsage:
    """Records what a hierarchy does with each feature, which its declaration must then allow."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        by_path = stated_values(hierarchy)
        #: Each feature's atoms, strings and list ends.
        self.values: dict[str, dict[Value, None]] = {}
        #: The features of each feature's value.
        self.below: dict[str, dict[str, None]] = {}
        #: Features whose values are shared somewhere, and so need one range.
        self.sharing = _DisjointSets()
        self.shared: set[str] = set()
        self.top_level = {path.partition("|")[0] for path in by_path if path}
        for path, values in by_path.items():
            features = paths.split(path)
            for feature in features:
                self.values.setdefault(feature, {})
            for outer, inner in pairwise(features):
                self.below.setdefault(outer, {})[inner] = None
            for value in values:
                if is_shared(value):
                    self.shared.update(joined := (last_feature(value.text), features[-1]))
                    self.sharing.merge(*joined)
                elif value != EMPTY_NODE:
                    self.values[features[-1]][value] = None
        self.inner = {inner for features in self.below.values() for inner in features}
        self.has_difference_lists = {"LIST", "LAST"} <= self.inner
        self.has_lists = (
            self.has_difference_lists
            or not self.inner.isdisjoint((FIRST, REST))
            or any(is_list_end(value) for values in self.values.values() for value in values)
        )
        #: (feature, value) for each node that has both a value and features.
        self.inner_values = self._inner_values(hierarchy)

    def _inner_values(self, hierarchy: Hierarchy) -> dict[tuple[str, Value], None]:
        valued = {
            self.sharing.representative(feature)
            for feature, values in self.values.items()
            if values
        }
        if valued.isdisjoint(map(self.sharing.representative, self.below)):
            return {}
        found: dict[tuple[str, Value], None] = {}
        inner_paths: dict[tuple[Path, ...], list[Path]] = {}
        of_entries = (pairs for _, pairs in distinct_entries(hierarchy))
        for nodes in (class_pairs(hierarchy).values(), of_entries):
            for pairs in nodes:
                homes = [v.text for v in pairs.values() if is_shared(v)] if self.shared else []
                if (key := (*pairs, "|", *homes)) not in inner_paths:
                    inner_paths[key] = _above_others(pairs, homes)
                for path in inner_paths[key]:
                    if pairs[path] != EMPTY_NODE and not is_shared(pairs[path]):
                        found[last_feature(path), pairs[path]] = None
        return found


def _above_others(stated: Iterable[Path], homes: list[Path]) -> list[Path]:
    above = {p for path in (*stated, *homes) for p in paths.prefixes(path.rpartition("|")[0])}
    return [path for path in stated if path in above]


class Signature:
    """Declares the types that introduce features, and the features' ranges.

    A top-level feature is introduced by a class. Any other is introduced by a generated type,
    called its carrier. Features that meet on a node share a carrier, so that no node needs a
    greatest lower bound of two. `atoms` has the type name for each value's `type_text`.
    """

    def __init__(
        self,
        hierarchy: Hierarchy,
        usage: FeatureUsage,
        atoms: dict[str, str],
        text_features: Collection[str],
        taken: Namespace,
    ) -> None:
        self._usage = usage
        self._atoms = atoms
        self._text_features = text_features
        names = GeneratedNames(taken)
        #: The features of each carrier, and the carrier of each feature and of some atoms.
        self._carried: dict[str, list[str]] = {}
        self._carriers: dict[str, str] = {}
        self._atom_carriers: dict[str, str] = {}
        self._find_carriers(names)
        self._value_types = ValueTypes(self._needs(), names)

        on_root = [carrier for f, carrier in self._carriers.items() if f in usage.top_level]
        self.root_supertype = on_root[0] if on_root else TOP
        #: For each class, the generated types that it puts at some paths.
        self.ranges = self._unions(hierarchy)
        self._introducers = _introducers(hierarchy, self.ranges)
        self._introduce(hierarchy)

    def declarations(self) -> Iterator[list[Declaration]]:
        """Yield the declarations in groups that belong together, parents first."""
        yield [(ANY_VALUE, [TOP], {})]
        plain = [name for name in self._atoms.values() if name not in self._atom_carriers]
        for family in self._value_types.families(plain):
            yield [(name, parents, {}) for name, parents in family]
        parents_of = self._value_types.parents_of
        if self._text_features:
            yield [(TEXT, parents_of(STRING), {}), (STRING, [TEXT], {})]
        elif self._has_strings:
            yield [(STRING, parents_of(STRING), {})]
        if self._usage.has_lists:
            yield [(LIST, parents_of(LIST), {}), (NULL, [LIST], {})]
        for carrier, features in self._carried.items():
            parents = [LIST] if carrier == CONS else parents_of(carrier)
            below = [atom for atom, above in self._atom_carriers.items() if above == carrier]
            if carrier == CONS and self._usage.has_difference_lists and "LIST" in features:
                below.append(DIFF_LIST)
            introduced = {feature: self._range_of(feature) for feature in features}
            yield [(carrier, parents, introduced), *((name, [carrier], {}) for name in below)]

    def widest_node(self, hierarchy: Hierarchy) -> int:
        """Count the features of the type that has the most. A node has all that its type has."""
        on_root = self._carried.get(self.root_supertype, [])
        apart = {TYPE, DOC, *on_root}
        introduced = Counter(
            name for feature, name in self._introducers.items() if feature not in apart
        )
        lineage = lineages({node.name: node.parents for node in hierarchy.classes})
        of_classes = (sum(introduced[name] for name in names) for names in lineage.values())
        return max([len(on_root) + max(of_classes), *map(len, self._carried.values())])

    def _find_carriers(self, names: GeneratedNames) -> None:
        """Group the features that can meet on one node, and name a carrier for each group."""
        usage = self._usage
        together = _DisjointSets()

        def join(members: Iterable[Hashable]) -> None:
            for one, other in pairwise(members):
                together.merge(one, other)

        def node_at(feature: str) -> Hashable:
            return "node", usage.sharing.representative(feature)

        cell = (FIRST, REST) if usage.has_lists else ()
        inner = [f for f in dict.fromkeys((*cell, *usage.values)) if f in usage.inner or f in cell]
        join(cell)
        join(("LIST", "LAST") if usage.has_difference_lists else ())
        join(feature for feature in inner if feature in usage.top_level)
        for feature, below in usage.below.items():
            join((node_at(feature), *below))
        typed = {self._atoms[type_text(value)]: None for _, value in usage.inner_values}
        for feature, value in usage.inner_values:
            join((node_at(feature), ("atom", self._atoms[type_text(value)])))

        carriers: dict[Hashable, str] = {}
        if usage.has_difference_lists:
            carriers[together.representative("LIST")] = DIFF_LIST
        if cell:
            carriers[together.representative(FIRST)] = CONS
        for feature in usage.below:
            if (representative := together.representative(node_at(feature))) not in carriers:
                word = "item" if feature == FIRST else feature
                carriers[representative] = names.claim(f"{word}-features")
        for feature in inner:
            self._carriers[feature] = carriers[together.representative(feature)]
            self._carried.setdefault(self._carriers[feature], []).append(feature)
        self._atom_carriers = {
            name: carriers[together.representative(("atom", name))] for name in typed
        }

    def _needs(self) -> dict[str, ValueSet]:
        """Return, for each feature, the types that its range must be above."""
        usage = self._usage
        features = dict.fromkeys((*usage.values, *self._carriers))
        lists = [REST] * usage.has_lists + ["LIST", "LAST"] * usage.has_difference_lists
        needs: dict[Hashable, set[str]] = {}
        for feature in features:
            kinds = {self._type_of(value) for value in usage.values.get(feature, ())}
            kinds.update(self._carriers[inner] for inner in usage.below.get(feature, ()))
            if feature in lists or CONS in kinds:
                kinds = kinds - {CONS} | {LIST}
            needs.setdefault(usage.sharing.representative(feature), set()).update(kinds)
        self._has_strings = any(STRING in kinds for kinds in needs.values())
        ranged = (feature for feature in features if not self._takes_anything(feature))
        return {
            feature: frozenset(needs[usage.sharing.representative(feature)]) for feature in ranged
        }

    def _takes_anything(self, feature: str) -> bool:
        """Leave a list's items unrestricted, as a grammar will have lists of its own."""
        return feature == FIRST and self._usage.has_lists

    def _type_of(self, value: Value) -> str:
        if not is_atom(value):
            return LIST if is_list_end(value) else STRING
        name = self._atoms[type_text(value)]
        return self._atom_carriers.get(name, name)

    def _range_of(self, feature: str) -> str:
        if self._takes_anything(feature):
            return TOP
        return TEXT if feature in self._text_features else self._value_types.range_of(feature)

    def _unions(self, hierarchy: Hierarchy) -> dict[str, dict[Path, str]]:
        """Return, for each class, the types above the few values that its members choose from."""
        unions: dict[str, dict[Path, str]] = {}
        parents = {p for node in hierarchy.distinct_nodes() for p in node.parents}
        # A class without members may state a value that its parent's members lack.
        if len(hierarchy.classes) == 1 or len(parents) < len(hierarchy.classes):
            return unions
        for name, ranges in value_ranges(hierarchy).items():
            for path, values in ranges.items():
                types = frozenset(self._atoms[type_text(v)] for v in values if is_atom(v))
                if (
                    len(types) == len(values)
                    and types.isdisjoint(self._atom_carriers)
                    and (union := self._value_types.union(types, last_feature(path)))
                ):
                    unions.setdefault(name, {})[path] = union
        return unions

    def _introduce(self, hierarchy: Hierarchy) -> None:
        """Have each top-level feature stated by the class that is to introduce it."""
        classes = {node.name: node for node in hierarchy.classes}
        introducers = self._introducers
        stated = {
            name: {
                path.partition("|")[0]
                for path in (*self.ranges.get(name, ()), *_mentioned_paths(classes[name]))
            }
            for name in set(introducers.values())
        }
        for feature in self._usage.values:
            if feature in introducers and feature not in self._carriers:
                ranges = self.ranges.setdefault(introducers[feature], {})
                if feature not in stated[introducers[feature]] or feature in self._text_features:
                    ranges[feature] = self._range_of(feature)


def _introducers(hierarchy: Hierarchy, also_used: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """Find for each top-level feature the one lowest class above all its uses.

    `also_used` has, for some classes, paths that they mention beside their pairs.
    """
    lineage = lineages({node.name: node.parents for node in hierarchy.classes})
    used = {name: set(mentioned) for name, mentioned in also_used.items()}
    for node in hierarchy.classes:
        used.setdefault(node.name, set()).update(_mentioned_paths(node))
    for node in distinct(hierarchy.entries):
        used.setdefault(node.parents[0], set()).update(_mentioned_paths(node))
    above: dict[str, frozenset[str]] = {}
    for name, mentioned in used.items():
        for feature in {path.partition("|")[0] for path in mentioned}:
            above[feature] = above.get(feature, lineage[name]) & lineage[name]

    def single_lowest(classes: frozenset[str]) -> str:
        while len(lowest := lowest_classes(classes, lineage)) > 1:
            classes = classes.intersection(*(lineage[name] for name in lowest))
        return lowest[0]

    return {feature: single_lowest(classes) for feature, classes in above.items()}


def _mentioned_paths(node: Node) -> list[str]:
    """List the paths that a node states, and those that its reentrancies lead to."""
    return [*node.features, *[v.text for v in set(node.features.values()) if is_shared(v)]]
