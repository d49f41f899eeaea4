"""Gives a tree multiple inheritance by local search, within a budget of GLB types.

A GLB type is a greatest lower bound that a TDL compiler has to add to the hierarchy.
"""

from collections.abc import Sequence

from lexconv.induction.hierarchy import Graph
from lexconv.induction.multiple.glb_budget import GlbBudget
from lexconv.induction.multiple.parents import Limits
from lexconv.induction.multiple.search import Schedule, Search, planned_rounds
from lexconv.induction.partition import Assembly, Part, Region, blocks
from lexconv.induction.settings import Settings
from lexconv.induction.table import Table
from lexconv.model.glb import count_missing


def refine(starts: Sequence[tuple[Table, Graph]], settings: Settings) -> list[Graph]:
    """Find for each table a hierarchy that is no larger than the tree that comes with it.

    The trees have no defaults. The limits in the settings hold for all the hierarchies together.
    """
    assemblies = []
    jobs: list[tuple[Region, Table, Graph, Assembly]] = []
    for table, tree in starts:
        regions = blocks(tree)
        assemblies.append(Assembly(tree, regions))
        jobs += ((region, table, tree, assemblies[-1]) for region in regions)
    # Small blocks go first: they seldom use up their share of a budget, and leave it to the rest.
    jobs.sort(key=lambda job: len(job[0].rows))
    rows_left = sum(len(table.rows) for table, _ in starts)
    rounds = planned_rounds([table for table, _ in starts], settings.effort)
    steps = rounds * rows_left
    glbs_left = settings.max_glb
    classes_left = settings.max_classes
    if classes_left is not None:
        classes_left -= sum(len(tree.intents) for _, tree in starts)

    for region, table, tree, assembly in jobs:
        part = Part(table, tree, region, {pair for row in region.rows for pair in table.rows[row]})
        rows, classes = len(region.rows), len(region.classes)
        most = None if classes_left is None else classes + _share(classes_left, rows, rows_left)
        budget = GlbBudget(_share(glbs_left, rows, rows_left))
        search = Search(part.table, part.tree, budget, Limits(most, settings.min_members))
        schedule = Schedule(part.table, rounds)
        while schedule.left:
            search.run_round(schedule)
            if settings.progress:
                to_come = rounds * (rows_left - rows) + rows * schedule.left
                settings.progress("Adding parents", steps - to_come, steps)
        assembly.insert(part, search.best)
        rows_left -= rows
        glbs_left -= count_missing(search.best.parents)
        if classes_left is not None:
            classes_left -= len(search.best.intents) - classes
    return [assembly.graph for assembly in assemblies]


def _share(budget: int, rows: int, all_rows: int) -> int:
    return -(-budget * rows // all_rows)
