"""Finds what a theory says of its entries at the paths that it does not show."""

from collections.abc import Collection, Iterable, Iterator

from lexconv.formats.datr.evaluator import EndlessQuery, Evaluator
from lexconv.formats.datr.terms import NO_TEXT, Atoms
from lexconv.formats.datr.theory import Shape, Theory
from lexconv.formats.datr.values import Column, Kind, decode
from lexconv.model import Pairs, Path


class Unshown:
    """Evaluates the left sides that an entry has or inherits, except the `shown` paths."""

    def __init__(self, theory: Theory, shown: Iterable[Atoms]) -> None:
        self._theory, self._evaluator = theory, Evaluator(theory)
        self._shown = set(_by_model_path(shown))
        self._own: dict[Shape, dict[Path, Atoms]] = {}
        self._defined: dict[Shape, dict[Path, Atoms]] = {}

    def pairs(self, node: str, more: Collection[Atoms] = ()) -> Pairs:
        """Give a node's values. Of the paths in `more`, it also has those that no default gives."""
        paths = self._defined_paths(self._theory.nodes[node].shape)
        if more:
            paths = _by_model_path(path for path in more if not self._leaks(node, path)) | paths
        values = ((path, self._value(node, atoms)) for path, atoms in paths.items())
        return {path: decode(value, Kind()) for path, value in values if value is not None}

    def leaking_nodes(self, entries: Iterable[str], path: Atoms) -> Iterator[str]:
        """Yield the nodes whose equation for a shorter path gives entries a value at this one."""
        nodes, variables = self._theory.nodes, self._theory.variables
        one_of_each_shape = {nodes[entry].shape: entry for entry in entries}
        for node in one_of_each_shape.values():
            if self._leaks(node, path):
                while (slot := nodes[node].shape.match(path, variables)) and slot.rule.parent:
                    node = slot.rule.parent
                yield node

    def _leaks(self, node: str, path: Atoms) -> bool:
        """Tell whether the node has a value here only as it has for a path that nobody names."""
        if Column.of_atoms(path).path in self._defined_paths(self._theory.nodes[node].shape):
            return False
        value = self._value(node, path)
        return value is not None and value == self._value(node, (*path[:-1], NO_TEXT))

    def _value(self, node: str, path: Atoms) -> Atoms | None:
        try:
            return self._evaluator.value(node, path)
        except EndlessQuery:
            return None

    def _defined_paths(self, shape: Shape) -> dict[Path, Atoms]:
        if shape not in self._defined:
            nodes, lineage = self._theory.nodes, [shape]
            paths = self._defined[shape] = {}
            for each in lineage:
                paths |= self._own_paths(each)
                above = (nodes[name].shape for name in each.parents() if name in nodes)
                lineage += (parent for parent in above if parent not in lineage)
        return self._defined[shape]

    def _own_paths(self, shape: Shape) -> dict[Path, Atoms]:
        if shape not in self._own:
            variables = self._theory.variables
            paths = self._own[shape] = {}
            for left in shape.slots:
                if left and variables.is_finite(left):
                    paths |= _by_model_path(variables.instances(left))
            for path in self._shown.intersection(paths):
                del paths[path]
        return self._own[shape]


def _by_model_path(paths: Iterable[Atoms]) -> dict[Path, Atoms]:
    return {Column.of_atoms(atoms).path: atoms for atoms in paths}
