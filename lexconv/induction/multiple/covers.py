"""Finds cheap sets of parents for one node, which is a set cover problem.

A cover is a set of parents that give the node some of its pairs; the node states the rest. Its
price is what it adds to the size, with small additions that break ties. A parent may be a new
class.

A new class is split off from a neighbour, and holds what that has in common with the node.
"""

from bisect import insort
from operator import itemgetter
from typing import NamedTuple

from lexconv.induction.multiple.dag import Node, pairs_of

#: How much of a parent's own size is charged to each of its children. It breaks ties in favour of
#: popular classes, which drains the others until they can go.
CROWDING = 0.2

_NOISE_LEVELS = 1021
_first = itemgetter(0)

#: A possible parent: its price less the pairs that it gives, all its pairs, its price, and its
#: node. If the node has more pairs than these, the parent is a class to be split off from it.
Candidate = tuple[float, int, float, Node]
#: Some candidates, and the price of taking them and stating the rest.
Cover = tuple[float, list[Candidate]]


class Neighbours(NamedTuple):
    """Holds the nodes that could become a node's parents, whole (`inside`) or in part (`near`)."""

    #: The nodes that have only allowed pairs, and their children that add some allowed pairs.
    inside: list[Node]
    near: list[Node]


def neighbours(root: Node, allowed: int, without: Node | None) -> Neighbours:
    """Collect, from the root down, the nodes whose pairs are all or partly among the `allowed`."""
    inside, near = [root], []
    for parent in inside:
        for child in parent.children:
            first = child.parents[0]
            # A child that adds nothing to its first parent is reached through another, if at all.
            if child.own & allowed or (first is not parent and first.pairs | allowed == allowed):
                if child.pairs | allowed != allowed:
                    near.append(child)
                elif child.parents[-1] is parent and child is not without:
                    inside.append(child)
    return Neighbours(inside, near)


class CoverFinder:
    """Prices the possible parents of a node that needs some pairs and is allowed some more.

    Each link's price has a random addition of up to `noise`, which depends on `seed`.
    """

    def __init__(self, node: Node, needed: int, allowed: int, seed: int, noise: float) -> None:
        self.node = node
        self.needed = needed
        self._allowed = allowed
        self._seed = seed
        self._step = noise / _NOISE_LEVELS

    def present(self) -> float:
        """Price the parents that the node has now."""
        node = self.node
        stated = (self.needed & ~pairs_of(node.parents)).bit_count()
        price = sum([self._link(parent) for parent in node.parents])
        if not node.is_leaf_row():
            return price + stated
        return price + (stated + 1 if len(node.parents) > 1 else stated * node.weight)

    def covers(self, around: Neighbours, most: float, several: bool, breadth: int) -> list[Cover]:
        """List the covers that cost less than `most`, the cheapest first.

        The first parent is one of the best `breadth`, the second one of the best `breadth` - 1,
        and any others are picked greedily.
        """
        leaf = self.node.is_leaf_row()
        copies = self.node.weight if leaf else 1
        found: list[Cover] = []
        waiting = []
        everything = self._shortlist(around, self.needed, -3)
        for candidate in self._best(everything, self.needed, breadth):
            rest = self.needed & ~candidate[1]
            if (total := candidate[2] + copies * rest.bit_count()) < most:
                found.append((total, [candidate]))
            if several and candidate[2] + leaf + 1 < most and rest & (rest - 1):
                waiting.append((candidate[2] + leaf, [candidate], rest, around))

        for price, chosen, rest, around in waiting:
            shortlist = self._shortlist(around, rest, 0)
            for candidate in self._best(shortlist, rest, breadth - 1 if len(chosen) == 1 else 1):
                if candidate[0] >= 0:
                    break
                longer, paid, left = (
                    [*chosen, candidate],
                    price + candidate[2],
                    rest & ~candidate[1],
                )
                if (total := paid + left.bit_count()) < most:
                    found.append((total, longer))
                if paid + 1 < most and left & (left - 1):
                    nodes = [node for _, node in shortlist]
                    inside = [node for node in nodes if not node.pairs & ~self._allowed]
                    near = [node for node in nodes if node.pairs & ~self._allowed]
                    waiting.append((paid, longer, left, Neighbours(inside, near)))
        found.sort(key=_first)
        return found

    def _shortlist(self, around: Neighbours, wanted: int, least: int) -> list[tuple[int, Node]]:
        """List the neighbours that may save more than `least`, each with the most it can save."""
        listed = [
            (n, c) for c in around.inside if (n := (c.pairs & wanted).bit_count() - 1) > least
        ]
        listed += [(n, c) for c in around.near if (n := (c.pairs & wanted).bit_count() - 2) > least]
        listed.sort(key=_first, reverse=True)
        return listed

    def _best(self, shortlist: list[tuple[int, Node]], wanted: int, count: int) -> list[Candidate]:
        node, allowed = self.node, self._allowed
        best: list[Candidate] = []
        for saving, other in shortlist:
            if len(best) >= count and -saving >= best[count - 1][0]:
                break
            pairs = other.pairs & allowed
            if pairs == other.pairs:
                price = self._link(other)
            else:
                price = 2 + other.key * self._seed % _NOISE_LEVELS * self._step
                if len(other.parents) > 1:
                    if other in node.children:
                        continue
                    taken = [parent for parent in other.parents if not parent.pairs & ~allowed]
                    pairs = other.own & allowed | pairs_of(taken)
                    if len(taken) == len(other.parents) and other.is_leaf_row():
                        price -= 1  # The row was a class only to have several parents.
            insort(best, (price - (pairs & wanted).bit_count(), pairs, price, other), key=_first)
        return best[:count]

    def _link(self, parent: Node) -> float:
        return link_price(self.node, parent) + parent.key * self._seed % _NOISE_LEVELS * self._step


def link_price(node: Node, parent: Node) -> float:
    """Price a link: about 1, or 2 if `parent` would be a class only because of this link."""
    others = len(parent.children) - (node in parent.children)
    if parent.weight:
        if parent.stays_class or len(parent.parents) != 1:
            return 1
        return 1 + 2 * CROWDING / (others + 1) if others else 2
    if not parent.parents:
        return 1
    if others > 1:
        return 1 + CROWDING * (len(parent.parents) + parent.own.bit_count()) / others
    if len(parent.parents) > 1:
        for child in parent.children:
            if child is not node and not child.is_class():
                return 1 + 2 * CROWDING
    return 2
