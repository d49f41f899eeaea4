"""Runs rounds of moves over one block of the lexicon, and decides how many rounds it gets.

Work is counted in steps and not in seconds, so every machine gives the same result.
"""

from collections.abc import Iterator

from lexconv.induction.hierarchy import Graph
from lexconv.induction.multiple.covers import link_price
from lexconv.induction.multiple.dag import Dag, Node, mixed, pairs_of
from lexconv.induction.multiple.glb_budget import GlbBudget, causes_glbs
from lexconv.induction.multiple.moves import ClassProposals, drop, relink
from lexconv.induction.multiple.parents import Limits, ParentChooser
from lexconv.induction.table import Table

USUAL_EFFORT = 10
#: A lexicon's load is the pairs of its rows, and this many more for each row.
ROW_LOAD = 20
#: The rounds at the usual effort, for a load below each limit; a larger lexicon gets one, which is
#: enough to spend its GLB types.
ROUNDS_BELOW = ((170_000, 5), (850_000, 3))
#: A small lexicon gets more, by the square: a round has fewer nodes, each with fewer neighbours.
SMALL_LOAD = 175_000
MOST_ROUNDS = 40
#: The steps that a round is expected to take for each unit of load.
STEPS_PER_LOAD = 7
#: However slow the rounds are, a schedule is not cut to fewer than this, or than a tenth.
SAFE_ROUNDS = 5
#: The last rounds make no new classes on trial, and so clear away those that did not pay.
QUIET_ROUNDS = 2

FIRST_NOISE = 0.8
LAST_NOISE = 0.1


def planned_rounds(tables: list[Table], effort: int | None) -> int:
    """Choose the number of rounds from the size of the tables and from --effort."""
    load = max(sum(map(_load, tables)), 1)
    usual = next((rounds for limit, rounds in ROUNDS_BELOW if load < limit), 1)
    usual = max(usual, min(SMALL_LOAD**2 // load**2, MOST_ROUNDS))
    return usual if effort is None else -(-usual * effort // USUAL_EFFORT)


class Schedule:
    """Counts down the rounds of one block, and cuts their number if they prove slow."""

    def __init__(self, table: Table, rounds: int) -> None:
        self.planned = self.left = rounds
        self._owed = max(SAFE_ROUNDS, rounds // 10)
        self._steps = rounds * _load(table) * STEPS_PER_LOAD

    def end_round(self, steps: int) -> None:
        """Record a round that took this many steps."""
        self._owed -= 1
        self._steps -= steps
        affordable = self._steps // max(steps, 1)
        self.left = min(self.left - 1, max(affordable, self._owed, QUIET_ROUNDS))


def _load(table: Table) -> int:
    return sum(ROW_LOAD + len(row) for row in table.rows)


class Search:
    """Improves a tree by giving classes further parents, and keeps the `best` hierarchy met."""

    def __init__(self, table: Table, tree: Graph, budget: GlbBudget, limits: Limits) -> None:
        self._dag = Dag(table, tree)
        self._budget = budget
        self._limits = limits
        self._chooser = ParentChooser(self._dag, budget, limits)
        #: The smallest hierarchy within the limits that any round has ended with.
        self.best = self._dag.graph()
        self._least = self._dag.size()
        limits.restore(self._dag)

    def run_round(self, schedule: Schedule) -> None:
        """Relink every node, try to drop classes, and then add the proposed ones."""
        chooser, left = self._chooser, schedule.left - 1
        chooser.salt = mixed(left + 1, 0x5BD1E995)
        chooser.noise = LAST_NOISE + (FIRST_NOISE - LAST_NOISE) * left / schedule.planned
        chooser.steps = 0
        proposals = ClassProposals(chooser) if left >= QUIET_ROUNDS else None
        for node in self._sweep():
            relink(chooser, node, proposals)
        for node in self._sweep():
            # Dropping is slow and seldom works, so until the end a class takes every other turn.
            if not left or (node.key + left) % 2:
                drop(chooser, node)
        self._limits.restore(self._dag)
        if not left:
            self._meet_budget()
        self._keep_if_best()
        if proposals:
            proposals.add_overlaps()
            proposals.make_classes()
        schedule.end_round(chooser.steps)

    def _sweep(self) -> Iterator[Node]:
        """Yield the nodes in a shuffled order, leaving out those removed before their turn."""
        nodes, salt = self._dag.nodes, self._chooser.salt
        for node in sorted(nodes, key=lambda node: mixed(node.key, salt)):
            self._chooser.recount_if_due()
            if node in nodes:
                yield node

    def _keep_if_best(self) -> None:
        size = self._dag.size()
        if size < self._least and self._limits.room >= 0 and self._excess() <= 0:
            self.best, self._least = self._dag.graph(), size

    def _excess(self) -> int:
        return self._chooser.count_glbs() - self._budget.limit

    def _meet_budget(self) -> None:
        """Cut the links that save least for their GLB types, until the budget is met."""
        dag = self._dag
        while (excess := self._excess()) > 0:
            joins = dag.joins_below(dag.root)
            joins = list(filter(causes_glbs, joins)) or joins
            for join in joins:
                self._chooser.glb_counter(join).present()
            joins.sort(key=lambda join: (_last_link_saving(join) / (join.glbs + 0.1), join.key))
            for join in joins:
                dag.link(join, join.parents[:-1])
                excess -= max(join.glbs, 1)
                if excess <= 0:
                    break
            dag.settle()
            self._limits.restore(dag)


def _last_link_saving(join: Node) -> float:
    """Estimate what a join's last parent saves it.

    The result is above 0, so that links that save nothing are still ranked by their GLB types.
    """
    *others, last = join.parents
    freed = len(others) == 1 and join.is_leaf_row()
    saving = (last.pairs & ~pairs_of(others)).bit_count() - link_price(join, last) - freed
    return max(saving, 0) + 0.1
