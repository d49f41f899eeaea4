"""The steps from a flat lexicon to the hierarchy of TDAS or of the compact method."""

from dataclasses import dataclass, replace
from math import inf

from lexconv.errors import Problem
from lexconv.induction import deferring
from lexconv.induction.category import Categories
from lexconv.induction.coding import encode
from lexconv.induction.compact import Search
from lexconv.induction.decoding import decode
from lexconv.induction.graph import Graph, Row
from lexconv.induction.naming import Wishes
from lexconv.induction.parts import Builder, rebuild
from lexconv.induction.pruning import drop_small, prune
from lexconv.induction.settings import Progress, Settings, Shape
from lexconv.induction.splitting import split_first
from lexconv.induction.steering import Steering
from lexconv.induction.table import Table
from lexconv.induction.tdas import USUAL_EXCEPTIONS, Tdas
from lexconv.induction.tree import Branch, as_graph, drop_empty
from lexconv.model import TYPE, Hierarchy

#: Who defers an attribute cares about the top, which gets this many levels of plain categories.
_TOP_LEVELS = 3


def run(
    lexicon: Hierarchy, settings: Settings, steered: Steering, progress: Progress | None
) -> Hierarchy:
    known = lexicon.paths()
    local, notes = set(steered.local), []
    has_defaults = settings.shape == "defaults"
    coding = encode(lexicon, [path for path in known if path not in local], defaults=has_defaults)
    preferred = [coding.attributes[path] for path in steered.prefer]
    deferred = {coding.attributes[path] for path in steered.defer}
    if deferred and not preferred and TYPE not in known:
        others = [number for number in coding.attributes.values() if number not in deferred]
        early = coding.table.restricted(set(others).__contains__)
        preferred = Categories(early, coding.counts, others).levels(_TOP_LEVELS)
        if chosen := ", then ".join(list(coding.attributes)[number] for number in preferred):
            message = f"the top levels split on {chosen}; --prefer chooses others"
            notes.append(Problem(message, severity="note"))
    graph = _Stages(settings, progress).graph(coding.table, preferred, deferred)
    wishes = Wishes(settings.reserved_names, preferred, _searched_shape(settings))
    hierarchy = decode(graph, coding, lexicon, wishes)
    hierarchy.notes += notes
    return hierarchy


@dataclass
class _Stages:
    settings: Settings
    progress: Progress | None

    def graph(self, table: Table, preferred: list[int], deferred: set[int]) -> Graph:
        settings = self.settings
        # A default for a preferred attribute would do away with the class for that value.
        table = replace(table, overridable=table.overridable.difference(preferred))
        early = table.restricted(lambda attribute: attribute not in deferred) if deferred else table
        root, lowest = split_first(
            self._tdas(early), preferred, settings.min_members or 1, insist=bool(settings.prefer)
        )
        above = {child: branch.pairs for branch in root.walk() for child in branch.children}
        self._grow(early, root, {top: above.get(top, ()) for top in lowest}, settings.max_classes)
        drop_empty(root)

        branches = list(root.walk())
        graphs = []
        if build := self._builder():
            graphs.append(rebuild(root, set(lowest), early, build, settings, self.progress))
        if not graphs or (deferred and settings.method == "compact"):
            graphs.append(as_graph(branches, early))
        if not deferred:
            return graphs[0]
        # The smaller hierarchy so far need not be the smaller one with the deferred pairs in.
        finished = [self._add_deferred(graph, table, deferred) for graph in graphs]
        if settings.method == "compact":
            plain = _Stages(replace(settings, method="tdas"), None)
            finished.append(plain.graph(table, preferred, deferred))
        return min(finished, key=lambda graph: graph.size(table.rows, table.weights))

    def _builder(self) -> Builder | None:
        settings = self.settings
        if settings.method == "compact" and settings.shape == "multiple" and settings.effort != 0:
            from lexconv.induction.multiple import refine

            return refine
        return None

    def _add_deferred(self, graph: Graph, table: Table, deferred: set[int]) -> Graph:
        bottoms = deferring.bottoms(graph, self._tdas(table.restricted(deferred.__contains__)))
        holder = Branch((), children=bottoms[:], pinned=True)
        limit = self.settings.max_classes
        self._grow(table, holder, dict.fromkeys(bottoms[table.typed :]), limit and limit + 1)
        for bottom in bottoms:
            drop_empty(bottom)
        return deferring.extended(graph, bottoms)

    def _grow(
        self, table: Table, root: Branch, tops: dict[Branch, Row | None], max_classes: int | None
    ) -> None:
        """Sort the rows of each of the `tops` into new classes, within the limits."""
        settings = self.settings
        tdas = self._tdas(table)
        for done, top in enumerate(tops):
            if self.progress:
                self.progress("Splitting", done, len(tops))
            tdas.grow(top)
        min_members = settings.min_members or 1
        if settings.method == "compact":
            limit = max_classes or inf
            slack = _slack(settings)
            Search(
                tdas, root, tops, limit, min_members, settings.effort, slack, self.progress
            ).run()
            return
        drop_small(root, table, min_members)
        if max_classes and sum(1 for _ in root.walk()) > max_classes:
            prune(root, table, max_classes)

    def _tdas(self, table: Table) -> Tdas:
        settings = self.settings
        share = USUAL_EXCEPTIONS if settings.exceptions is None else settings.exceptions
        exceptions = share if table.overridable else 0
        return Tdas(table, settings.select, settings.n_best, exceptions, settings.no_nil)


def _searched_shape(settings: Settings) -> Shape:
    """TDAS only splits."""
    return "tree" if settings.method == "tdas" else settings.shape


def _slack(settings: Settings) -> float:
    """Who shapes the hierarchy means to read it, and who names an effort wants it small."""
    if settings.prefer or settings.defer or settings.max_classes or settings.min_members:
        return 0.01
    return 0.004 if settings.effort is None else 0
