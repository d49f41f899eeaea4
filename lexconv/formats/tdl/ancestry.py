"""Find the parents and the introducing types that TDL compilers expect of written classes."""

from collections.abc import Iterable, Mapping

from lexconv.model import Hierarchy, Node
from lexconv.model.order import lineages
from lexconv.model.values import is_shared


class Ancestry:
    """Knows the ancestors of each class of a hierarchy."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self._lineage = lineages({node.name: node.parents for node in hierarchy.classes})

    def needed_parents(self, node: Node) -> tuple[str, ...]:
        """Give a node's parents without any that is an ancestor of another, as the LKB demands."""
        if len(node.parents) < 2:
            return node.parents
        return self._lowest(dict.fromkeys(node.parents))

    def introducers(self, also_used: Mapping[str, Iterable[str]]) -> dict[str, str]:
        """Find for each top-level feature the one lowest class above all its uses.

        `also_used` has, for some classes, paths that they mention beside their pairs.
        """
        used: dict[str, set[str]] = {name: set(paths) for name, paths in also_used.items()}
        for node in self._hierarchy.classes:
            used.setdefault(node.name, set()).update(mentioned_paths(node))
        for node in self._hierarchy.entries:
            used.setdefault(node.parents[0], set()).update(mentioned_paths(node))
        above: dict[str, frozenset[str]] = {}
        for name, paths in used.items():
            lineage = self._lineage[name]
            for feature in {path.partition("|")[0] for path in paths}:
                above[feature] = above.get(feature, lineage) & lineage
        return {feature: self._single_lowest(classes) for feature, classes in above.items()}

    def _single_lowest(self, classes: frozenset[str]) -> str:
        while len(lowest := self._lowest(classes)) > 1:
            classes = classes.intersection(*(self._lineage[name] for name in lowest))
        return lowest[0]

    def _lowest(self, classes: Iterable[str]) -> tuple[str, ...]:
        above = set().union(*(self._lineage[name] - {name} for name in classes))
        return tuple(name for name in classes if name not in above)


def mentioned_paths(node: Node) -> list[str]:
    """List the paths that a node states, and those that its reentrancies lead to."""
    return [*node.features, *[value.text for value in node.features.values() if is_shared(value)]]
