"""Chooses a node's parents among its covers, within the GLB budget and the user's limits."""

from collections.abc import Iterable
from typing import NamedTuple

from lexconv.induction.multiple.covers import Candidate, CoverFinder, Neighbours, neighbours
from lexconv.induction.multiple.dag import (
    Dag,
    Node,
    in_order,
    lineage_of,
    mixed,
    numbered_parents,
    pairs_of,
)
from lexconv.induction.multiple.glb_budget import GlbBudget, GlbCounter
from lexconv.model.glb import count_missing

#: How many first parents are tried: more if the best covers may cost too many GLB types.
BREADTH = 2
TIGHT_BREADTH = 3
#: How many covers of one node have their GLB types counted.
MOST_COUNTED = 4
#: A node with more joins below it is slow to count for, and moves only for a clear saving.
MANY_JOINS = 6
CLEAR_SAVING = 0.5
VISIT_STEPS = 30
COUNTING_STEPS = 40


class Limits:
    """Enforces --max-classes and --min-members while the search runs."""

    def __init__(self, max_classes: int | None, min_members: int | None) -> None:
        self._max_classes = max_classes
        self._min_members = min_members or 1
        self.active = max_classes is not None or self._min_members > 1
        #: How many classes may yet be made. Those that go are credited by `restore`.
        self.room: float = float("inf")

    def allow_class(self, children: Iterable[Node]) -> bool:
        """Whether there may be a new class above these nodes."""
        return not self.active or (self.room > 0 and self._has_enough(children))

    def allow_leaving(self, node: Node) -> bool:
        """Whether each of a node's parents would keep enough members without it, or else go."""
        return self._min_members == 1 or all(
            not parent.parents
            or (len(parent.children) + bool(parent.weight) <= 2 and not parent.stays_class)
            or self._has_enough([parent], node)
            for parent in node.parents
        )

    def restore(self, dag: Dag) -> None:
        """Break up the classes that have too few members, and count the room for new ones."""
        while self._min_members > 1 and (thin := self._thin_classes(dag)):
            for node in thin:
                dag.bypass(node)
                dag.link(node, node.parents[:1])
                node.stays_class = False
            dag.settle()
        if self._max_classes is not None:
            self.room = self._max_classes - len(dag.classes())

    def _thin_classes(self, dag: Dag) -> list[Node]:
        return [node for node in dag.classes()[1:] if not self._has_enough([node])]

    def _has_enough(self, nodes: Iterable[Node], without: Node | None = None) -> bool:
        seen = {without}
        waiting = list(nodes)
        members = 0
        while waiting and members < self._min_members:
            node = waiting.pop()
            if node not in seen:
                seen.add(node)
                members += node.weight
                waiting += node.children
        return members >= self._min_members


class Choice(NamedTuple):
    """Represents a set of parents for a node, with its price and the GLB types that it adds."""

    #: The price of the candidates, of the pairs that they leave out and of the change in GLB types.
    price: float
    glbs: int
    candidates: list[Candidate]

    def splits(self) -> list[Node]:
        """List the nodes from which a new class has to be split off for this choice."""
        return [node for _, pairs, _, node in self.candidates if pairs != node.pairs]


class ParentChooser:
    """Compares the sets of parents that a node could have, and links it to the best."""

    def __init__(self, dag: Dag, budget: GlbBudget, limits: Limits) -> None:
        self.dag = dag
        self.budget = budget
        self.limits = limits
        #: Each price gets a random addition up to `noise`, drawn anew when `salt` changes.
        self.noise = 0.0
        self.salt = 0
        #: A measure of the work done: a step is a look at one neighbour.
        self.steps = 0
        self._recount_due = self._recount_joins = 0

    def count_glbs(self) -> int:
        """Count the hierarchy's GLB types. Counting stops far above the budget."""
        involved = in_order(lineage_of(self.dag.join_at.values()))
        return count_missing(numbered_parents(involved), 2 * self.budget.limit + 20)

    def recount_if_due(self) -> None:
        """Count the GLB types exactly if many joins have changed or been added since last time."""
        joins = len(self.dag.join_at)
        if self.dag.rejoined >= self._recount_due or joins > self._recount_joins:
            self.budget.correct(self.count_glbs())
            self._recount_due = self.dag.rejoined + (joins + 20) * (1 if self.budget.tight else 3)
            self._recount_joins = joins * 5 // 4 + 15

    def is_slow_to_count(self, node: Node) -> bool:
        """Whether so many joins lie below a node that counting its GLB types takes long."""
        return self.budget.tight and node.joins.bit_count() > MANY_JOINS

    def glb_counter(self, node: Node) -> GlbCounter:
        """Make a counter for a node's GLB types, and add its work to the steps."""
        self._took(COUNTING_STEPS * (1 + node.joins.bit_count()))
        return GlbCounter(self.dag, node, self._took)

    def _took(self, steps: int) -> None:
        self.steps += steps

    def cover_finder(self, node: Node, needed: int, allowed: int) -> CoverFinder:
        """Make a finder for a node's covers, with the noise of this round."""
        return CoverFinder(node, needed, allowed, mixed(node.key, self.salt), self.noise)

    def around(self, node: Node, allowed: int) -> Neighbours:
        """Collect the neighbours that the limits let a node use as parents."""
        found = neighbours(self.dag.root, allowed, node)
        self.steps += VISIT_STEPS + len(found.inside) + len(found.near)
        if not self.limits.active:
            return found
        allow = self.limits.allow_class
        return Neighbours(
            [other for other in found.inside if other.is_class() or allow((other, node))],
            [other for other in found.near if allow((other, node))],
        )

    def choices(self, finder: CoverFinder, around: Neighbours, most: float) -> list[Choice]:
        """List the other sets of parents that might cost less than `most`, the cheapest first.

        GLB types are not counted yet. Each price assumes that the new parents cause none and do
        away with those of the present ones, so it is a lower bound, which `best` corrects.
        """
        node, limits = finder.node, self.limits
        refund = self._glb_refund(node)
        breadth = TIGHT_BREADTH if self.budget.tight else BREADTH
        several = not limits.active or node.is_class() or limits.allow_class([node])
        return [
            Choice(price - refund, 0, candidates)
            for price, candidates in finder.covers(around, most + refund, several, breadth)
            if not (
                len(candidates) == len(node.parents)
                and all(o[3] in node.parents for o in candidates)
            )
            and not (limits.active and _new_classes(node, candidates) > limits.room)
        ]

    def best(self, node: Node, choices: list[Choice], most: float) -> Choice | None:
        """Count the GLB types of the first few choices, and pick the cheapest below `most`."""
        budget = self.budget
        if not budget.tight:
            return choices[0] if choices and choices[0].price < most else None
        refund = self._glb_refund(node)
        best, counter, present, counted = None, None, 0, 0
        for choice in choices:
            if choice.price >= most or counted == MOST_COUNTED:
                break
            price, glbs = choice.price + refund, 0
            if node.joins or len(choice.candidates) > 1:
                if self.is_slow_to_count(node) and price > most - CLEAR_SAVING:
                    break
                if counter is None:
                    counter = self.glb_counter(node)
                    present = counter.present()
                counted += len(choice.candidates) > 1 or node.joins.bit_count() > 1
                affordable = budget.affordable(most - price)
                lineages = list(map(_lineage, choice.candidates))
                glbs = counter.count(lineages, present + affordable) - present
                if glbs > affordable:
                    continue
            if price + glbs * budget.price < most:
                most = price + glbs * budget.price
                best = Choice(most, glbs, choice.candidates)
        return best

    def take(self, node: Node, needed: int, choice: Choice) -> None:
        """Link a node to the chosen parents. Its pairs become theirs and the `needed` ones."""
        self.limits.room -= _new_classes(node, choice.candidates)
        self.budget.spend(choice.glbs)
        node.glbs += choice.glbs
        parents = [
            other if pairs == other.pairs else self.dag.split(other, pairs, node.key)
            for _, pairs, _, other in choice.candidates
        ]
        self.dag.resize(node, needed | pairs_of(parents), parents)

    def try_parents(self, node: Node, parents: list[Node], saving: float) -> None:
        """Give a node these parents if the limits allow it, and the saving pays for GLB types."""
        budget, limits = self.budget, self.limits
        promoted = [each for each in (node, *parents[1:]) if not each.is_class()]
        if limits.active and not (
            len(promoted) <= limits.room
            and all(limits.allow_class([node, each]) for each in promoted)
            and limits.allow_leaving(node)
        ):
            return
        if self.is_slow_to_count(node):
            return
        if budget.tight:
            counter = self.glb_counter(node)
            present, affordable = counter.present(), budget.affordable(saving + budget.price)
            lineages = [lineage_of([parent]) for parent in parents]
            glbs = counter.count(lineages, present + affordable) - present
            if glbs > affordable:
                return
            budget.spend(glbs)
        limits.room -= len(promoted)
        self.dag.link(node, parents)
        self.dag.index_joins()

    def _glb_refund(self, node: Node) -> float:
        return node.glbs * self.budget.price if self.budget.tight and len(node.parents) > 1 else 0


def _new_classes(node: Node, candidates: list[Candidate]) -> int:
    above = sum(pairs != other.pairs or not other.is_class() for _, pairs, _, other in candidates)
    return above + (len(candidates) > 1 and not node.is_class())


def _lineage(candidate: Candidate) -> set[Node]:
    """Collect a candidate's ancestors. A class yet to be split off is represented by its node."""
    _, pairs, _, node = candidate
    lineage = lineage_of([parent for parent in node.parents if not parent.pairs & ~pairs])
    lineage.add(node)
    return lineage
