"""Defines the three moves of the search for multiple inheritance.

`relink` gives a node new parents, `drop` removes a class, and `ClassProposals` adds classes that
pay only if many nodes inherit from them at once.
"""

from collections import defaultdict

from lexconv.induction.multiple.covers import Neighbours, link_price, neighbours
from lexconv.induction.multiple.dag import Node, codes_of, mixed, pairs_of
from lexconv.induction.multiple.parents import ParentChooser

#: A node that may leave its parent is credited with this many times its share of that parent.
OPTIMISM = 1.3
#: A parent with at most this many children may be left by them all.
FEW_CHILDREN = 4
#: The most pairs of one node that are searched for an overlap. The class can grow later.
WIDEST_OVERLAP = 16
_SMALLEST_CLASS = 2

#: Classes with more children than this nearly always pay, and are not tried.
MOST_CHILDREN = 6
#: A class must save this much more for each child, or it goes: it stands in the way of others.
SLACK = 0.1


class ClassProposals:
    """Collects the sets of pairs that nodes could inherit, and makes classes of the popular ones.

    Savings are estimated generously, since later moves drop the classes that turn out not to pay.
    """

    def __init__(self, chooser: ParentChooser) -> None:
        self._chooser = chooser
        #: For each set of pairs, the nodes that propose it, each with its other parents.
        self._proposals: dict[int, dict[Node, list[Node]]] = defaultdict(dict)
        self._costs: dict[Node, float] = {}

    def add_remainders(self, node: Node, needed: int, inside: list[Node]) -> None:
        """For each class that a node could inherit from, propose a class with the other pairs."""
        if self._present_cost(node) > 2:
            for partner in inside:
                rest = needed & ~partner.pairs
                if rest & (rest - 1):
                    self._proposals[rest][node] = [partner]

    def add_overlaps(self) -> None:
        """Propose the pairs that many nodes state, or would state without their small parents."""
        nodes = self._chooser.dag.nodes
        self._add_overlaps({node: node.parents for node in nodes})
        self._add_overlaps({node: _past_small_parent(node) for node in nodes})

    def make_classes(self) -> None:
        """Make the proposed classes that save more than their size, the best first."""
        self._costs.clear()
        totals = {
            pairs: sum(self._savings(pairs).values())
            for pairs, takers in self._proposals.items()
            if len(takers) > 1
        }
        for pairs in sorted(totals, key=lambda pairs: -totals[pairs]):
            if totals[pairs] > _SMALLEST_CLASS:
                self._make_class(pairs)

    def _add_overlaps(self, partners: dict[Node, list[Node]]) -> None:
        stated = {node: node.pairs & ~pairs_of(above) for node, above in partners.items()}
        nodes = [node for node, pairs in stated.items() if pairs.bit_count() + node.is_class() > 2]
        rows = sum(1 << place for place, node in enumerate(nodes) if not node.is_class())
        stating: dict[int, int] = defaultdict(int)
        for place, node in enumerate(nodes):
            for pair in codes_of(stated[node]):
                stating[pair] |= 1 << place
        overlaps: dict[int, int] = {}
        for node in nodes:
            spare = list(codes_of(stated[node]))
            first = mixed(node.key, self._chooser.salt) % len(spare)
            spare = (spare[first:] + spare[:first])[:WIDEST_OVERLAP]
            pairs, holders = _grow_overlap(spare, stating, rows)
            overlaps[pairs] = holders
        for pairs, holders in overlaps.items():
            for place in codes_of(holders):
                self._proposals[pairs].setdefault(nodes[place], partners[nodes[place]])

    def _make_class(self, pairs: int) -> None:
        chooser, takers = self._chooser, self._savings(pairs)
        total, allowed = sum(takers.values()), -1
        for node in takers:
            allowed &= node.pairs
        if total <= _SMALLEST_CLASS or any(node.pairs == allowed for node in takers):
            return
        classes = filter(Node.is_class, neighbours(chooser.dag.root, allowed, None).inside)
        parent = min(classes, key=lambda each: (pairs & ~each.pairs).bit_count())
        if total <= 1 + (pairs & ~parent.pairs).bit_count() or not chooser.limits.allow_class(
            takers
        ):
            return
        key = mixed(sum(node.key for node in takers), chooser.salt)
        new_class = chooser.dag.add(pairs | parent.pairs, key, [parent])
        chooser.limits.room -= 1
        for node, saving in takers.items():
            chooser.try_parents(node, [new_class, *self._proposals[pairs][node]], saving)
        chooser.dag.settle()
        chooser.recount_if_due()
        self._costs.clear()

    def _savings(self, pairs: int) -> dict[Node, float]:
        """Estimate what a proposed class would save each of the nodes that can still use it."""
        dag, savings = self._chooser.dag, {}
        for node, partners in self._proposals[pairs].items():
            given = pairs_of(partners)
            if given == node.pairs or (given | pairs) & ~node.pairs or node not in dag.nodes:
                continue
            if node not in self._costs:
                self._costs[node] = self._present_cost(node)
            saving = self._costs[node] - (node.pairs & ~(given | pairs)).bit_count()
            saving -= len(partners) + 1
            if len(partners) >= len(node.parents):
                saving -= self._chooser.budget.price
            if saving > 0 and all(each in dag.nodes or each is dag.root for each in partners):
                savings[node] = saving
        return savings

    @staticmethod
    def _present_cost(node: Node) -> float:
        """Estimate what a node's links and pairs cost now, with its share of its parents.

        The link that it would take to make the node a class is subtracted.
        """
        cost: float = len(node.parents) + node.own.bit_count() - (not node.is_class())
        for parent in node.parents:
            if not parent.weight:
                cost += OPTIMISM * parent.size() / len(parent.children)
            elif not parent.stays_class and len(parent.parents) == 1:
                cost += OPTIMISM / len(parent.children)
        return cost


def _past_small_parent(node: Node) -> list[Node]:
    parent = node.parents[0]
    small = len(node.parents) == 1 and len(parent.children) <= FEW_CHILDREN
    return parent.parents if small and parent.parents else node.parents


def _grow_overlap(spare: list[int], stating: dict[int, int], rows: int) -> tuple[int, int]:
    """Find a set of pairs that many nodes state, and give it with those nodes.

    The set starts with the first pair and grows by the pair that loses fewest nodes. The stage that
    saves most is kept. The `rows` among the nodes pay a link to become classes.
    """
    pair, pairs, holders = spare[0], 0, -1
    most, best = -1, (0, 0)
    while (holders := holders & stating[pair]).bit_count() > 1:
        spare.remove(pair)
        pairs |= 1 << pair
        saving = (holders.bit_count() - 1) * (pairs.bit_count() - 1)
        saving -= (holders & rows).bit_count() + 1
        if saving > most:
            most, best = saving, (pairs, holders)
        if not spare:
            break
        counts = [(holders & stating[each]).bit_count() for each in spare]
        pair = spare[counts.index(max(counts))]
    return best


def relink(chooser: ParentChooser, node: Node, proposals: ClassProposals | None) -> None:
    """Give a node the cheapest parents that it can find, perhaps by splitting its neighbours."""
    dag = chooser.dag
    needed, allowed = _bounds(node)
    if not node.weight and any(child.pairs == allowed for child in node.children):
        dag.resize(node, allowed, node.parents)  # The class merges with that child.
    elif chooser.limits.allow_leaving(node):
        if len(node.parents) > 1 and chooser.budget.tight and not chooser.is_slow_to_count(node):
            chooser.glb_counter(node).present()
        around = chooser.around(node, allowed)
        finder = chooser.cover_finder(node, needed, allowed)
        present = finder.present()
        if choice := chooser.best(node, chooser.choices(finder, around, present), present):
            chooser.take(node, needed, choice)
        elif not node.weight:
            dag.resize(node, needed | pairs_of(node.parents), node.parents)
        if proposals:
            proposals.add_remainders(node, needed, around.inside)
    dag.settle()


def drop(chooser: ParentChooser, node: Node) -> None:
    """Find all the children of a class other parents, if that costs less than the class does."""
    if not 0 < len(node.children) <= MOST_CHILDREN or chooser.is_slow_to_count(node):
        return
    if node.weight and (node.stays_class or len(node.parents) > 1):
        return
    saving: float = 1 if node.weight else node.size()
    saving += chooser.noise * (mixed(node.key, chooser.salt) % 100) / 100 + SLACK * len(
        node.children
    )
    moving = []
    for child in node.children:
        inside, near = chooser.around(child, child.pairs)
        # Children are kept apart, so that one's choice cannot spoil another's.
        inside = [other for other in inside if other is not node and other.pairs != child.pairs]
        near = [other for other in near if other not in node.children]
        finder = chooser.cover_finder(child, child.pairs, child.pairs)
        saving += finder.present() - link_price(child, node) + 1
        choices = chooser.choices(finder, Neighbours(inside, near), saving)
        if not choices:
            return
        saving -= choices[0].price
        moving.append((child, choices))
    # GLB types are slow to count, and most classes have been spared by now.
    chosen = []
    split: set[Node] = set()
    for child, choices in moving:
        saving += choices[0].price
        # A second split of one neighbour would not give the pairs that were priced.
        choices = [choice for choice in choices if split.isdisjoint(choice.splits())]
        if not (choice := chooser.best(child, choices, saving)):
            return
        saving -= choice.price
        split.update(choice.splits())
        chosen.append((child, choice))
    for child, choice in chosen:
        chooser.take(child, child.pairs, choice)
    chooser.dag.settle()


def _bounds(node: Node) -> tuple[int, int]:
    """Give the pairs that a node must have, and those that it may have.

    A class may have what all its children have. Of that it needs what some child gets from no
    other parent.
    """
    if node.weight:
        return node.pairs, node.pairs
    needed, allowed = 0, -1
    for child in node.children:
        allowed &= child.pairs
        if len(child.parents) == 1:
            needed = -1
        else:
            needed |= child.pairs & ~pairs_of([p for p in child.parents if p is not node])
    return needed & allowed, allowed
