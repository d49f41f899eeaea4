"""What a hierarchy does with each feature: all that its declarations must allow."""

from collections.abc import Hashable, Iterable
from itertools import pairwise

from lexconv.model import DOC, Hierarchy, Leaf, Path, Value, paths
from lexconv.model.inheritance import class_pairs, entry_pairs
from lexconv.model.paths import FIRST, REST
from lexconv.model.values import EMPTY_NODE, is_shared, natural_kind


class Partition:
    """Sets that are merged, each known by its earliest member."""

    def __init__(self) -> None:
        self._leaders: dict[Hashable, Hashable] = {}

    def leader(self, member: Hashable) -> Hashable:
        while (above := self._leaders.get(member, member)) != member:
            self._leaders[member] = self._leaders.get(above, above)
            member = above
        return member

    def merge(self, one: Hashable, other: Hashable) -> None:
        self._leaders[self.leader(other)] = self.leader(one)


def is_atom(value: Value) -> bool:
    """Whether a value is by nature a type."""
    if isinstance(value, str):
        return natural_kind(value) == "atom"
    return value.kind == "atom"


def is_list_end(value: Value) -> bool:
    return isinstance(value, Leaf) and value.kind == "list"


def last_feature(path: Path) -> str:
    return path.rpartition("|")[2]


def stated_values(hierarchy: Hierarchy) -> dict[Path, list[Value]]:
    """The distinct values of each path, in order of first use. Paths that are only shared too.

    A docstring is the value of no feature, so it is left out.
    """
    pairs: dict[tuple[Path, Value], None] = {}
    for node in (*hierarchy.classes, *hierarchy.entries):
        pairs.update(dict.fromkeys(node.features.items()))
    values: dict[Path, list[Value]] = {path: [] for path in hierarchy.paths()}
    for path, value in pairs:
        values[path].append(value)
        if is_shared(value):
            values.setdefault(value.text, [])
    values.pop(DOC, None)
    return values


class Survey:
    def __init__(self, hierarchy: Hierarchy) -> None:
        by_path = stated_values(hierarchy)
        #: Each feature's atoms, strings and list ends.
        self.values: dict[str, dict[Value, None]] = {}
        #: The features of each feature's value.
        self.below: dict[str, dict[str, None]] = {}
        #: Features whose values are shared somewhere, and so need one range.
        self.sharing = Partition()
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
        valued = {self.sharing.leader(feature) for feature, values in self.values.items() if values}
        if valued.isdisjoint(map(self.sharing.leader, self.below)):
            return {}
        found: dict[tuple[str, Value], None] = {}
        inner_paths: dict[tuple[Path, ...], list[Path]] = {}
        for nodes in (class_pairs(hierarchy).values(), entry_pairs(hierarchy)):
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
