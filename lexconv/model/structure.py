"""Build and unify nested feature structures, where a reentrancy is one node with two paths."""

from collections.abc import Callable, Iterable, Sequence

from lexconv.errors import LexconvError
from lexconv.model import Value
from lexconv.model.notation import display
from lexconv.model.paths import FIRST, REST
from lexconv.model.values import same_value

#: Gives the value of a node that is told two different ones, the earlier first.
Combine = Callable[[Value, Value], Value]


class Clash(LexconvError):
    """A node was given two values. Readers catch this and add the place."""


def refuse(one: Value, other: Value) -> Value:
    """Raise Clash. This is what unification does with two different values by default."""
    raise Clash(f"one path has two values, {display(one)} and {display(other)}")


class Structure:
    """Holds one node. Its value is atomic at a leaf, and is its type where it has features."""

    __slots__ = ("_merged_into", "features", "value")

    def __init__(
        self, value: Value | None = None, features: dict[str, "Structure"] | None = None
    ) -> None:
        self.value = value
        self.features = {} if features is None else features
        self._merged_into: Structure | None = None

    @classmethod
    def of_list(cls, items: Sequence["Structure"], tail: "Structure") -> "Structure":
        """Build a list of FIRST and REST features that has these items and ends in `tail`."""
        for item in reversed(items):
            tail = cls(None, {FIRST: item, REST: tail})
        return tail

    def as_list(self, shared: set["Structure"]) -> tuple[list["Structure"], "Structure"]:
        """Give the items that list brackets can show, and the node that follows them."""
        items: list[Structure] = []
        cell = self
        while cell.features.keys() == {FIRST, REST}:
            if items and (cell.value is not None or cell in shared):
                break
            items.append(cell.features[FIRST])
            cell = cell.features[REST]
        return items, cell

    def current(self) -> "Structure":
        """Give the node that stands for this one after unification."""
        node = self
        while node._merged_into:
            node = node._merged_into
        if node is not self:
            self._merged_into = node
        return node

    def at(self, features: Iterable[str]) -> "Structure":
        """Give the node at the end of a path, and make it if it is missing."""
        node = self.current()
        for feature in features:
            if feature not in node.features:
                node.features[feature] = Structure()
            node = node.features[feature].current()
        return node

    def unify(self, other: "Structure", combine: Combine = refuse) -> None:
        """Make the two nodes one, with all that either holds."""
        pending = [(self, other)]
        while pending:
            kept, gone = (node.current() for node in pending.pop())
            if kept is gone:
                continue
            gone._merged_into = kept
            if kept.value is None:
                kept.value = gone.value
            elif gone.value is not None and not same_value(kept.value, gone.value):
                kept.value = combine(kept.value, gone.value)
            for feature, child in gone.features.items():
                if (mine := kept.features.setdefault(feature, child)) is not child:
                    pending.append((mine, child))

    def shared_nodes(self) -> set["Structure"]:
        """Find the nodes that several arcs lead to, and point each arc at its current node."""
        pending = [self.current()]
        seen = set(pending)
        shared = set()
        while pending:
            features = pending.pop().features
            for feature, child in features.items():
                if child._merged_into:
                    child = features[feature] = child.current()
                if child in seen:
                    shared.add(child)
                else:
                    seen.add(child)
                    pending.append(child)
        return shared
