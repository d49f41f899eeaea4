"""Drops classes from a tree, for --min-members and --max-classes, at the least cost in size."""

from heapq import heapify, heappop, heappush

from lexconv.induction.hierarchy import Branch, member_counts
from lexconv.induction.table import Table


def drop_small(root: Branch, table: Table, min_members: int) -> None:
    """Drop the classes with too few members, unless they are pinned."""
    if min_members > 2:
        counts = member_counts(root, table)
        root.dissolve({b for b, count in counts.items() if count < min_members and not b.pinned})


def prune(root: Branch, table: Table, most_classes: float) -> None:
    """Drop each class that saves nothing, and those that save least while there are too many."""
    _Pruner(root, table).run(most_classes)


class _Pruner:
    def __init__(self, root: Branch, table: Table) -> None:
        self._root = root
        self._table = table
        self._classes = list(root.walk())
        self._parent = {child: branch for branch in self._classes for child in branch.children}
        self._children = {branch: dict.fromkeys(branch.children) for branch in self._classes}
        self._number = {branch: number for number, branch in enumerate(self._classes)}
        self._costs: dict[Branch, int] = {}

    def run(self, most_classes: float) -> None:
        queue = [self._item(branch) for branch in self._parent if self._may_go(branch)]
        heapify(queue)
        count = len(self._classes)
        # Dropping a class makes its neighbours dearer, as a rule, so a cost is checked when used.
        while queue:
            item = heappop(queue)
            branch = self._classes[item[-1]]
            if count <= most_classes and (branch.pinned or item[1] > 0):
                continue
            if branch not in self._costs and (now := self._item(branch)) > item:
                heappush(queue, now)
                continue
            parent = self._drop(branch)
            count -= 1
            if parent.pinned and parent is not self._root and self._may_go(parent):
                heappush(queue, self._item(parent))
        for branch, children in self._children.items():
            branch.children = list(children)

    def _may_go(self, branch: Branch) -> bool:
        return not (branch.pinned and self._children[branch])

    def _item(self, branch: Branch) -> tuple[bool, int, int, int]:
        table = self._table
        own, above = set(branch.pairs), set(self._parent[branch].pairs)
        stated, overridden = own - above, above - own
        below = [(child.pairs, 1) for child in self._children[branch]]
        below += ((table.rows[row], table.weights[row]) for row in branch.rows)
        self._costs[branch] = cost = (
            -1
            - len(stated)
            + sum(
                weight * (len(stated.intersection(pairs)) - len(overridden.intersection(pairs)))
                for pairs, weight in below
            )
        )
        return branch.essential, cost, sum(table.hashes[p] for p in stated), self._number[branch]

    def _drop(self, branch: Branch) -> Branch:
        parent = self._parent.pop(branch)
        children = self._children.pop(branch)
        del self._children[parent][branch]
        self._children[parent].update(children)
        self._parent.update(dict.fromkeys(children, parent))
        parent.rows += branch.rows
        for changed in (parent, *children):
            self._costs.pop(changed, None)
        return parent
