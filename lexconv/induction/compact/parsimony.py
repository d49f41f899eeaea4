"""Keeps the cheapest pairs of each class up to date while subtrees are moved about."""

from collections import Counter
from itertools import chain

from lexconv.induction.compact.bitsets import BitLayout
from lexconv.induction.compact.nodes import KEY_MASK, SearchNode, chosen_pairs, recount, revote
from lexconv.induction.hierarchy import Branch
from lexconv.induction.table import Row, Table

#: A class with more children than this gains an attribute only at the next `refresh`.
_MANY_CHILDREN = 48


class ParsimonyTree:
    """Holds the classes below `top`, down to the `closed` ones, whose member counts are given.

    The top's pairs are chosen too if `inherited` says what its parent holds.
    """

    def __init__(
        self, table: Table, top: Branch, closed: dict[Branch, int], inherited: Row | None
    ) -> None:
        self._table = table
        branches = [top]
        for branch in branches:
            branches += (child for child in branch.children if child not in closed)
        leaves = [table.rows[row] for branch in branches for row in branch.rows]
        leaves += (c.pairs for branch in branches for c in branch.children if c in closed)
        recurring = {pair for pair, n in Counter(chain.from_iterable(leaves)).items() if n > 1}
        for branch in branches:
            recurring.update(
                branch.pairs, *(table.rows[r] for r in branch.rows if table.weights[r] > 1)
            )
        self.layout = BitLayout(table, recurring - table.unique)
        self._has_defaults = self.layout.has_defaults
        self._top_is_given = inherited is None
        self._given = self.layout.bits(top.pairs if inherited is None else inherited)
        #: The classes whose pairs have changed, and which may no longer pay for their links.
        self.touched: list[SearchNode] = []
        self.class_count = len(branches) - 1
        self.row_count = sum(len(branch.rows) for branch in branches)

        nodes: dict[Branch, SearchNode] = {}
        for branch in reversed(branches):
            children = [self._leaf(r, table.rows[r], table.weights[r]) for r in branch.rows]
            children += (
                self._leaf(below, below.pairs, closed[below]) if below in closed else nodes[below]
                for below in branch.children
            )
            nodes[branch] = node = SearchNode(0)
            for child in children:
                self._link(child, node)
                node.members += child.members
            recount(node, self.layout)
        self.top = nodes[top]
        self.refresh()

    def _leaf(self, item: int | Branch, pairs: Row, members: int) -> SearchNode:
        leaf = SearchNode(sum(map(self._table.hashes.__getitem__, pairs)), item)
        leaf.below = leaf.best = leaf.optimal = self.layout.bits(pairs)
        leaf.allowed = leaf.best | self.layout.overridden_by(pairs)
        leaf.members = members
        leaf.weight = members if isinstance(item, int) else 1
        return leaf

    def classes(self) -> list[SearchNode]:
        """List the classes, parents before their children."""
        classes = [self.top]
        for node in classes:
            classes += node.subclasses
        return classes

    def refresh(self) -> None:
        """Recompute the keys and the sets that the moves leave inexact to save time."""
        classes = self.classes()
        least: dict[SearchNode, int] = {}
        for node in reversed(classes):
            # Keys follow from the tree as it is, so that searches over two versions of a lexicon
            # fall back into step wherever their trees agree.
            keys = sorted(least.get(child, child.key) for child in node.children)
            least[node] = keys[0]
            node.key = keys[:2][-1] * 69069 + len(keys[:2]) & KEY_MASK
            below = 0
            for child in node.children:
                below |= child.below
            node.below = below
            if len(node.children) > _MANY_CHILDREN:
                self._propagate(node, thorough=True)
        self._settle(classes[::-1])
        self.touched += classes
        self.tidy()

    def cut(self, node: SearchNode) -> SearchNode:
        """Take a node off the tree. Gives its parent, or its only sibling if the parent goes."""
        place = parent = node.parent
        self._unlink(node)
        self._add_members(parent, -node.members)
        if parent.fan == 1 and parent is not self.top:
            place = parent.children[0]
            parent = self._dissolve(parent)
        self._propagate(parent, place)
        return place

    def hang(self, node: SearchNode, parent: SearchNode) -> None:
        """Make a node that was cut off a child of a class."""
        self._link(node, parent)
        self._add_members(parent, node.members)
        self._add_below(parent, node.below)
        self._propagate(parent, node)

    def group(self, siblings: list[SearchNode], key: int) -> SearchNode:
        """Put a new class over some children of one class."""
        parent = siblings[0].parent
        new = self.wrap(siblings, key)
        self._link(new, parent)
        self._propagate(parent, new, *siblings)
        return new

    def join(self, node: SearchNode, sibling: SearchNode, key: int) -> None:
        """Hang a node that was cut off from a new class on the link above `sibling`."""
        parent = sibling.parent
        new = self.wrap([sibling, node], key)
        self._link(new, parent)
        self._add_members(parent, node.members)
        self._add_below(parent, node.below)
        self._propagate(parent, new, sibling, node)

    def wrap(self, children: list[SearchNode], key: int) -> SearchNode:
        """Make a new class over some nodes, without giving it a parent."""
        new = SearchNode(key)
        for child in children:
            if child.parent is not child:
                self._unlink(child)
            self._link(child, new)
            new.members += child.members
            new.below |= child.below
        recount(new, self.layout)
        self.class_count += 1
        self.touched.append(new)
        return new

    def tidy(self) -> None:
        """Drop the changed classes that state nothing worth their link."""
        fill = self.layout.fill
        while self.touched:
            node = self.touched.pop()
            parent = node.parent
            if parent is node or not node.children:
                continue
            if node.fan == 1:
                stated = 0
            elif self._has_defaults:
                agreed = 0
                for peak in node.peaks[1:]:
                    agreed |= peak
                stated = agreed & ~fill(node.near & parent.optimal)
            else:
                stated = node.best ^ parent.optimal
            if not stated:
                children = node.children
                self._propagate(self._dissolve(node), *children)

    def loss(self, node: SearchNode, lost: int) -> int:
        """Work out how much the tree grows if a class and its ancestors lose some pairs."""
        if not self._has_defaults:
            return (node.fan - 1) * lost.bit_count()
        count = self.layout.count
        loss = -count(lost)
        for digit, peak in enumerate(node.peaks):
            loss += count(peak & lost) << digit
        return loss

    def size(self) -> int:
        """Count the pairs and links, apart from those that no move can change."""
        return self.class_count + sum(
            node.weight * (pairs & ~above).bit_count() for node, pairs, above in self._chosen()
        )

    def export(self) -> Branch:
        """Give the tree as `Branch` objects, with one cheapest choice of pairs."""
        branches: dict[SearchNode, Branch] = {}
        for node, pairs, _ in self._chosen():
            if isinstance(node.item, int):
                branches[node.parent].rows.append(node.item)
                continue
            branches[node] = node.item or Branch(self.layout.pairs(pairs))
            if node is not self.top:
                branches[node.parent].children.append(branches[node])
        return branches[self.top]

    def discard(self) -> None:
        """Break the cycles, since the garbage collector may be paused."""
        for node in self.classes():
            node.children, node.subclasses = [], []
        del self.top.parent

    def _chosen(self) -> list[tuple[SearchNode, int, int]]:
        return chosen_pairs(self.top, self.layout, self._given, top_is_given=self._top_is_given)

    def _link(self, child: SearchNode, parent: SearchNode) -> None:
        child.parent = parent
        parent.children.append(child)
        if child.children:
            parent.subclasses.append(child)
        parent.fan += child.weight
        parent.allowed &= child.allowed
        if self._has_defaults:
            revote(parent.votes, 0, child.best, child.weight)

    def _unlink(self, child: SearchNode) -> None:
        parent, child.parent = child.parent, child
        parent.children.remove(child)
        if child.children:
            parent.subclasses.remove(child)
        parent.fan -= child.weight
        if self._has_defaults:
            revote(parent.votes, child.best, 0, child.weight)

    def _dissolve(self, node: SearchNode) -> SearchNode:
        parent = node.parent
        self._unlink(node)
        for child in node.children:
            self._link(child, parent)
        node.children, node.subclasses, node.parent = [], [], self.top
        self.class_count -= 1
        return parent

    def _add_members(self, node: SearchNode, members: int) -> None:
        while node.parent is not node:
            node.members += members
            node = node.parent

    @staticmethod
    def _add_below(node: SearchNode, below: int) -> None:
        while (more := node.below | below) != node.below:
            node.below = more
            node = node.parent

    def _propagate(self, node: SearchNode, *moved: SearchNode, thorough: bool = False) -> None:
        """Bring the sets up to date after a change among the children of a class."""
        changed = list(moved)
        while True:
            best, allowed = node.best, node.allowed
            recount(node, self.layout, thorough or len(node.children) <= _MANY_CHILDREN)
            changed.append(node)
            parent = node.parent
            if parent is node:
                break
            if (
                node.best == best
                and node.allowed == allowed
                and parent.allowed & allowed == parent.allowed
            ):
                break
            parent.allowed &= node.allowed
            if self._has_defaults:
                revote(parent.votes, best, node.best, 1)
            node = parent
        self._settle(changed)

    def _settle(self, pending: list[SearchNode]) -> None:
        """Work out `optimal` for these classes, the last first, and for subclasses it affects."""
        top, touched, fill = self.top, self.touched, self.layout.fill
        while pending:
            node = pending.pop()
            if not node.children:
                continue
            touched.append(node)
            optimal = node.best
            if node is top and self._top_is_given:
                optimal = self._given
            elif self._has_defaults:
                above = self._given if node is top else node.parent.optimal
                agreed = above & optimal
                decided = fill(agreed)
                if above != agreed:
                    decided ^= decided & fill(above ^ agreed)
                optimal = optimal ^ optimal & decided | above & node.near
            if optimal != node.optimal:
                node.optimal = optimal
                if self._has_defaults:
                    pending += node.subclasses
