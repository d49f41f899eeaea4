"""Counts the GLB types that a choice of parents causes, and sets the price of one such type.

A GLB type stands for a set of ancestors that some joins (classes with several parents) have in
common and that is not the lineage of any one class. A group of joins is the bits of an integer.
"""

from collections.abc import Callable
from itertools import combinations
from math import exp

from lexconv.induction.multiple.dag import Dag, Node, lineage_of

#: The price with the whole budget spent, at first. Exact counts move it, within the bounds.
FIRST_PRICE = 0.4
LOWEST_PRICE = 0.16
HIGHEST_PRICE = 100.0
#: The price grows e-fold with each 1/STEEPNESS of the budget.
STEEPNESS = 8
#: How much of the way to the present price an exact count moves the level.
ADAPTATION = 0.25
#: Below this price, and with this many types left, those of a move are not worth counting.
NEGLIGIBLE = 0.05
AMPLE = 50
#: The search may use this many times the budget while it runs.
OVERSHOOT = 1.05

#: No link saves enough to be worth this many types, so counting stops here.
_FAR_TOO_MANY = 100
_INTERSECTIONS_A_STEP = 8


class GlbBudget:
    """Tracks how many of the allowed GLB types are used, and prices one more in units of size.

    The price rises as the budget runs out, so the last types go to the links that save most. The
    budget is `tight` once the price is high enough for the types of a move to be worth counting.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._spent = 0
        self._level = FIRST_PRICE
        self.spend(0)

    def spend(self, glbs: int) -> None:
        """Record that a move has added some types, or removed some if the number is negative."""
        self._spent += glbs
        self.price = self._level * self._pressure()
        self.tight = self.price >= NEGLIGIBLE or self.limit - self._spent < AMPLE

    def correct(self, spent: int) -> None:
        """Take an exact count, and move the level of prices toward one that meets the budget."""
        self._spent = spent
        level = self._level * self._pressure() ** ADAPTATION
        self._level = min(max(level, LOWEST_PRICE), HIGHEST_PRICE)
        self.spend(0)

    def affordable(self, saving: float) -> float:
        """Give the most types that a move with this saving may add."""
        return min(saving / self.price, max(self.limit * OVERSHOOT - self._spent, 0))

    def _pressure(self) -> float:
        excess = (self._spent - self.limit) / (self.limit + 1)
        return exp(STEEPNESS * min(max(excess, -1), 0.25))


class GlbCounter:
    """Counts the GLB types that exist only because of one node and the joins below it.

    The count is exact for a node with no joins below it. Otherwise it leaves out some types that
    need two of them, which depend little on where the node hangs. `took` is told the steps taken.
    """

    def __init__(self, dag: Dag, node: Node, took: Callable[[int], None]) -> None:
        self._took = took
        self._node = node
        self._joins = dag.join_at
        #: For each join below the node, its parents' lineages up to the node.
        self._lower = [
            [lineage_of([parent], node) for parent in join.parents]
            for join in dag.joins_below(node)
            if join is not node
        ]

    def present(self) -> int:
        """Count the types for the parents that the node has, and note the number in the node."""
        node = self._node
        node.glbs = self.count([lineage_of([parent]) for parent in node.parents], _FAR_TOO_MANY)
        return node.glbs

    def count(self, lineages: list[set[Node]], most: float) -> int:
        """Count the types if the node's parents had these lineages. Counting stops past `most`."""
        node = self._node
        found: set[int] = set()
        if len(lineages) > 1:
            self._collect(lineages, found, most)
        if self._lower:
            above = set[Node]().union(*lineages)
            for sides in self._lower:
                if len(found) > most:
                    break
                self._collect([s | above if node in s else s for s in sides], found, most)
        return len(found)

    def _collect(self, sides: list[set[Node]], found: set[int], most: float) -> None:
        """Add each set of other joins with which a join of these lineages would need a new type."""
        groups = _rivals(sides, ~self._node.joins)
        if not groups:
            return
        ancestors = set[Node]().union(*sides)
        # Each ancestor divides a group into smaller ones: those of its joins that lie below it.
        dividers = {ancestor.joins for ancestor in ancestors}
        fresh = groups
        while True:
            for group in fresh - found:
                # If the group has another ancestor in common, the join leaves its type behind.
                for other in self._joins[group.bit_length() - 1].lineage - ancestors:
                    if other.joins & group == group:
                        found.add(group)
                        break
            if len(found) > most or not dividers:
                self._took(len(groups) * len(ancestors) // _INTERSECTIONS_A_STEP)
                return
            divider = dividers.pop()
            fresh = {group & divider for group in groups} - groups - {0}
            groups |= fresh


def causes_glbs(join: Node) -> bool:
    """Whether a join has a part in some GLB type, even one that other joins would also cause."""
    return bool(_rivals([lineage_of([parent]) for parent in join.parents], ~join.joins))


def _rivals(sides: list[set[Node]], among: int) -> set[int]:
    """Find the largest groups of joins that lie below two classes, each in just one lineage."""
    groups = set()
    for one, other in combinations(sides, 2):
        tops = _tops(other - one)
        for top in _tops(one - other):
            groups.update([top & other_top & among for other_top in tops])
    return groups - {0}


def _tops(nodes: set[Node]) -> list[int]:
    """Give the group of joins below each of the highest nodes."""
    return [node.joins for node in nodes if node.joins and nodes.isdisjoint(node.parents)]
