"""The compact method, which starts from the tree of TDAS and searches for a smaller hierarchy.

docs/compact.md describes the search.
"""

from dataclasses import replace
from math import inf

from lexconv.induction.compact.search import Search
from lexconv.induction.hierarchy import Branch, Graph
from lexconv.induction.partition import parts_below
from lexconv.induction.settings import Settings, Shape
from lexconv.induction.table import Row, Table
from lexconv.induction.tdas import Tdas
from lexconv.induction.top_down import TopDown, hierarchy_of
from lexconv.model import Hierarchy


def induce(lexicon: Hierarchy, settings: Settings) -> Hierarchy:
    """Induce the smallest hierarchy that the search finds."""
    return hierarchy_of(lexicon, _Compact(settings))


class _Compact(TopDown):
    """Takes the steps of TDAS, and searches wherever that method would only prune."""

    @property
    def searched_shape(self) -> Shape:
        return self.settings.shape

    def graph(self, table: Table, preferred: list[int], deferred: set[int]) -> Graph:
        found = super().graph(table, preferred, deferred)
        if not deferred:
            return found
        # The smaller hierarchy without the deferred pairs need not be the smaller one with them.
        plain = TopDown(replace(self.settings, progress=None)).graph(table, preferred, deferred)
        return min(found, plain, key=lambda graph: graph.size(table))

    def reshape(
        self, tdas: Tdas, root: Branch, tops: dict[Branch, Row | None], max_classes: int | None
    ) -> None:
        settings = self.settings
        limits = max_classes or inf, settings.min_members or 1
        Search(
            tdas, root, tops, *limits, settings.effort, _slack(settings), settings.progress
        ).run()

    def finish(
        self, root: Branch, lowest: list[Branch], early: Table, table: Table, deferred: set[int]
    ) -> Graph:
        if self.settings.shape != "multiple" or self.settings.effort == 0:
            return super().finish(root, lowest, early, table, deferred)
        found = self._add_deferred(self._add_parents(root, lowest, early), table, deferred)
        if not deferred:
            return found
        tree = super().finish(root, lowest, early, table, deferred)
        return min(found, tree, key=lambda graph: graph.size(table))

    def _add_parents(self, root: Branch, tops: list[Branch], table: Table) -> Graph:
        """Search for multiple inheritance below each of the `tops`."""
        from lexconv.induction.multiple import refine

        settings = self.settings
        assembly, parts = parts_below(table, root, set(tops))
        if settings.max_classes is not None:
            outside = len(assembly.graph.intents) - len(parts)
            settings = replace(settings, max_classes=settings.max_classes - outside)
        found = refine([(part.table, part.tree) for part in parts], settings)
        for part, graph in zip(parts, found, strict=True):
            assembly.insert(part, graph)
        return assembly.graph


def _slack(settings: Settings) -> float:
    """Give the share of the size that may be spent on defaults that read better.

    A user who shapes the hierarchy means to read it, and one who names an effort wants it small.
    """
    if settings.prefer or settings.defer or settings.max_classes or settings.min_members:
        return 0.01
    return 0.004 if settings.effort is None else 0
