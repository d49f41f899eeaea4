"""Defines the two moves of the search for a small tree.

Regrafting cuts a subtree off and puts it back where it costs least. Regrouping puts many siblings
under a new class at once, which regrafting cannot do in one step.
"""

from heapq import heapify, heappop, heappush
from random import Random
from typing import NamedTuple

from lexconv.induction.compact.nodes import KEY_MASK, SearchNode
from lexconv.induction.compact.parsimony import ParsimonyTree
from lexconv.model.bits import positions

_chance = Random(0)
#: Fractions that break ties. A hash picks one, so that the same lexicon gets the same choices.
_NOISE = [_chance.random() for _ in range(1021)]
#: The steps that one move may take. Testing a subtree is one, and pricing a place is _VISIT.
_MOST_VISITS = 1600
_VISIT = 8
#: With sets of this many bits, all that takes twice as long.
_WIDE = 2000
_MOST_SIBLINGS = 200
_CROWD = 8


class _Place(NamedTuple):
    """Says where a subtree goes: below the `target`, or beside it under a new class above both."""

    target: SearchNode
    is_beside: bool
    #: Whether the subtree also gets a class of its own, for the pairs that it does not inherit.
    needs_class: bool


class Regrafter:
    """Moves subtrees to their cheapest places, within the limits on classes and members."""

    def __init__(self, tree: ParsimonyTree, most_classes: float, min_members: int) -> None:
        self._tree = tree
        self._most_classes = most_classes
        self._min_members = min_members
        self._by_chance = True

    def sweep(self, number: int, heat: float | None) -> None:
        """Move each node once. A share `heat` of them move even if that adds 1 to the size.

        Ties are broken by chance or, if `heat` is None, for the larger and so higher class.
        """
        tree = self._tree
        self._by_chance = heat is not None
        salt = Random(number).getrandbits(32) | 1
        nodes = [child for node in tree.classes() for child in node.children]
        nodes.sort(key=lambda node: node.key * salt & KEY_MASK)
        for node in nodes:
            if self._may_leave(node):
                chance = (node.key ^ salt) * 2654435761 >> 8 & KEY_MASK
                self._move(node, chance, _NOISE[chance % 1021] < (heat or 0))
        tree.refresh()

    def _may_leave(self, node: SearchNode) -> bool:
        parent = node.parent
        if (node.item is None and not node.children) or len(parent.children) == 1:
            return False
        if len(parent.children) > _CROWD and not node.children and not node.best & ~parent.optimal:
            # It can be no cheaper anywhere, and the class would be the same without it.
            return False
        if parent.fan == node.weight + 1:
            parent = parent.parent
        return parent is self._tree.top or parent.members - node.members >= self._min_members

    def _move(self, node: SearchNode, chance: int, must_move: bool) -> None:
        tree = self._tree
        home = tree.cut(node)
        place = self._cheapest_place(node, home, chance, must_move)
        if place.needs_class:
            node = tree.wrap([node], chance + 1)
        if place.is_beside:
            tree.join(node, place.target, chance)
        else:
            tree.hang(node, place.target)
        tree.tidy()

    def _way_down(self, home: SearchNode, barred: int) -> list[tuple[SearchNode, int]]:
        """List the nodes from the top to `home`, each with what the classes above it would lose.

        A class loses those of its pairs that are `barred`, which a new descendant cannot inherit.
        """
        lineage = [home]
        while lineage[-1] is not self._tree.top:
            lineage.append(lineage[-1].parent)
        way, loss = [], 0
        for ancestor in reversed(lineage):
            way.append((ancestor, loss))
            if ancestor.children and (lost := ancestor.best & barred):
                loss += self._tree.loss(ancestor, lost)
        return way

    def _cheapest_place(
        self, node: SearchNode, home: SearchNode, chance: int, must_move: bool
    ) -> _Place:
        """Find the best place for a node by branch and bound, outwards from its old `home`.

        A place costs the `loss` of the classes above it, the node's pairs that are `missed` there
        and so must be stated, and the new links. This is the search's inner loop, so
        `BitLayout.count` is written out in it.
        """
        tree = self._tree
        top, loss_at, by_chance = tree.top, tree.loss, self._by_chance
        values, guards = tree.layout.values, tree.layout.guards
        wanted, barred = node.best, values ^ node.allowed
        total = tree.layout.count(wanted)
        spare_classes = self._most_classes - tree.class_count
        # The members that a sibling needs, for a new class above both to be allowed.
        least_sibling = self._min_members - node.members if spare_classes >= 1 else 1 << 62
        # A row of several entries states what is missed in each, unless it gets its own class.
        wraps = node.weight > 1 and least_sibling <= 0 and spare_classes >= 2
        scale = 1 if wraps else node.weight
        own_link = 1 if wraps or node.children else 0

        pending = self._way_down(home, barred)
        queued = {ancestor for ancestor, _ in pending}
        cheapest, found = float("inf"), (top, False, 0)
        visits = _MOST_VISITS * _WIDE // (_WIDE + values.bit_length())
        while pending and visits > 0:
            place, loss = pending.pop()
            if loss >= cheapest:
                continue
            visits -= _VISIT
            optimal = place.optimal
            noise = _NOISE[(place.key ^ chance) % 1021] if by_chance else 1 / (2 + place.members)
            if must_move and place is home:
                noise += 1
            # The cost beside this node, under a new class.
            if place is not top and place.members >= least_sibling:
                shared = wanted & (optimal | place.parent.optimal)
                missed = total - ((shared + values) & guards).bit_count()
                cost = loss + noise + (missed * scale + own_link + 1 if missed else 1)
                if cost < cheapest:
                    cheapest, found = cost, (place, True, missed)
            if not place.children:
                continue
            # The cost directly below this class.
            if lost := place.best & barred:
                loss += loss_at(place, lost)
            shared = wanted & optimal
            missed = total - ((shared + values) & guards).bit_count()
            cost = loss + noise + (missed * scale + own_link if missed else 0)
            if cost < cheapest:
                cheapest, found = cost, (place, False, missed)
            room = cheapest - loss
            if room <= 0:
                continue
            # A subtree is worth a visit only if it has enough of the pairs that are missed here.
            lacking = wanted ^ shared
            needed = missed - (max(0, room - own_link) / scale or 0.5)
            # Beside a leaf there must be a new class, which costs 1 more.
            needed_of_leaf = missed - (max(0, room - own_link - 1) / scale or 0.5)
            children = place.children if least_sibling < 2 and room > 1 else place.subclasses
            if len(children) > _MOST_SIBLINGS:
                start = chance % (len(children) - _MOST_SIBLINGS + 1)
                children = children[start : start + _MOST_SIBLINGS]
            visits -= len(children)
            for child in children:
                offered = (lacking & child.below).bit_count()
                if offered > (needed if child.children else needed_of_leaf) and child not in queued:
                    pending.append((child, loss))
        target, is_beside, missed = found
        return _Place(target, is_beside, needs_class=wraps and missed > 0)


def regroup(tree: ParsimonyTree, min_members: int) -> None:
    """Put the children of a class that state the same pair under a class that states it once."""
    for node in tree.classes():
        if len(node.children) > 2:
            _regroup_children(tree, node, min_members)
    tree.tidy()


def _regroup_children(tree: ParsimonyTree, parent: SearchNode, min_members: int) -> None:
    layout = tree.layout
    stated: dict[SearchNode, int] = {}
    stating: dict[int, list[SearchNode]] = {}
    for child in parent.children:
        stated[child] = child.best & ~layout.fill(child.best & parent.optimal)
        for position in positions(stated[child]):
            stating.setdefault(position, []).append(child)

    def ranked(position: int) -> tuple[int, int, int]:
        """The pair whose class would save most, over the children that are left, sorts first."""
        group = stating[position] = [c for c in stating[position] if c.parent is parent]
        common = layout.values
        for child in group:
            common &= stated[child]
        saving = (sum(child.weight for child in group) - 1) * layout.count(common)
        if sum(child.members for child in group) < min_members:
            saving = 0
        return -saving, layout.pair_hash(position), position

    queue = [ranked(position) for position, group in stating.items() if len(group) > 1]
    heapify(queue)
    # A new class must save more than the one link that it costs.
    while queue and queue[0][0] < -1:
        item = heappop(queue)
        _, pair_hash, position = item
        if (now := ranked(position)) > item:
            heappush(queue, now)
        else:
            tree.group(stating[position], pair_hash ^ parent.key)
