"""Evaluates the equations that an edit means to write, among the nodes of the theory."""

from dataclasses import replace

from lexconv.formats.datr.dump import Dump
from lexconv.formats.datr.own_columns import OwnColumns
from lexconv.formats.datr.spelling import spell_path, spell_terms
from lexconv.formats.datr.splitter import Splitter
from lexconv.formats.datr.terms import NO_TEXT, Gap, Pattern, Rule
from lexconv.formats.datr.theory import Definition, Shape, Theory
from lexconv.formats.datr.unrecorded import UNRECORDED_PATH, CellLists
from lexconv.formats.datr.values import Decoder
from lexconv.model import Pairs
from lexconv.model.values import ABSENCE

#: The right sides of a node's equations as text, by their left sides.
Draft = dict[Pattern, str]

_GAP_SHAPE = Shape((Rule((), (None,), "=="),))


class Drafts:
    """Holds a copy of the theory, in which nodes can be defined and tried."""

    def __init__(self, theory: Theory, columns: OwnColumns) -> None:
        self._theory, self._columns = replace(theory, nodes=dict(theory.nodes)), columns
        self._splitter = Splitter([], theory.parser)
        self._shapes: dict[tuple[Rule, ...], Shape] = {}
        self._readers: tuple[Dump, Decoder, CellLists] | None = None

    def of(self, node: str) -> Draft:
        """Give the equations that a node has."""
        shape, runs = self._theory.nodes[node]
        return {left: spell_terms(s.equation(runs).terms()) for left, s in shape.slots.items()}

    def define(self, node: str, draft: Draft) -> None:
        """Give these equations to a node that the drafts may inherit from."""
        self._theory.nodes[node] = self._definition(draft)
        self._readers = None

    def pairs(self, draft: Draft) -> Pairs:
        """Give the shown values of a node that has these equations."""
        nodes, shown = self._theory.nodes, self._columns.shown
        for gap, name in self._columns.gap_nodes.items():
            nodes[name] = Definition(_GAP_SHAPE, ((Gap.of("" if gap == ABSENCE else str(gap)),),))
        if not self._readers or len(self._readers[0].paths) < len(shown):
            self._readers = (
                Dump(self._theory, shown),
                Decoder(self._theory, shown),
                CellLists(shown),
            )
        dump, decoder, lists = self._readers
        nodes[node := f"{NO_TEXT}{len(nodes)}"] = self._definition(draft)
        return decoder.pairs(dump.row(node).values()) | lists.listed_by(nodes[node])

    def unrecorded(self, draft: Draft) -> Pairs:
        """Give the cells that these equations list as not recorded, with their marks."""
        if UNRECORDED_PATH not in draft:
            return {}
        return CellLists(self._columns.shown).listed_by(self._definition(draft))

    def set_unrecorded(self, draft: Draft, gaps: Pairs) -> None:
        """Let the equations list just these cells. A list that does so stays as it is typed."""
        if gaps != self.unrecorded(draft):
            equations = CellLists(self._columns.shown).equations(gaps)
            draft.update(equations)
            if not equations:
                draft.pop(UNRECORDED_PATH, None)

    def _definition(self, draft: Draft) -> Definition:
        texts = (f"{spell_path(left)} == {right}" for left, right in draft.items())
        rules, runs = self._splitter.equations(texts)
        if rules not in self._shapes:
            self._shapes[rules] = Shape(rules)
        return Definition(self._shapes[rules], runs)
