"""Cells without a form. Their equations lead to a hidden node that defines nothing there.

There is one such node for a plain absence, and one for each mark that a table has for a gap.
"""

from dataclasses import replace

from lexconv.formats.datr.terms import Atoms, Gap, Rule
from lexconv.formats.datr.theory import Definition, Shape, Theory
from lexconv.formats.datr.values import CLASS_ATOM
from lexconv.model import Value
from lexconv.model.values import ABSENCE, GAP_MARKS

#: The names that the nodes get, unless those are taken.
GAP_NODES: dict[Value, str] = dict(
    zip((ABSENCE, *GAP_MARKS), ("NO_FORM", "DEFECTIVE", "NOT_RECORDED"), strict=True)
)
#: The only path of such a node, by which it is known. Its value is the mark, if there is one.
MARK_PATH = (CLASS_ATOM, "gap")


def gap_nodes(theory: Theory) -> dict[str, Gap]:
    """Find the nodes that stand for gaps."""
    nodes = {name: theory.nodes[name] for name in theory.hidden or () if name in theory.nodes}
    return {
        name: Gap.of("".join(runs[0]) if runs else "")
        for name, (shape, runs) in nodes.items()
        if list(shape.slots) == [MARK_PATH]
    }


def with_gap_atoms(theory: Theory) -> Theory:
    """Give the theory in which each equation that leads to a gap's node has a `Gap` as value."""
    if not (gaps := gap_nodes(theory)):
        return theory
    links = {rule for shape in theory.shapes for rule in shape.links if rule.parent in gaps}
    plain = {rule: Rule(rule.path, (None,), rule.sign) for rule in links}
    shapes = {
        shape: Shape(tuple(plain.get(slot.rule, slot.rule) for slot in shape.slots.values()))
        for shape in theory.shapes
        if not links.isdisjoint(shape.links)
    }
    nodes = {name: definition for name, definition in theory.nodes.items() if name not in gaps}
    for node, (shape, old_runs) in nodes.items():
        if shape in shapes:
            runs: list[Atoms] = []
            for rule, first, _ in shape.slots.values():
                own = old_runs[first : first + rule.terms.count(None)]
                runs += [(gaps[str(rule.parent)],)] if rule in links else own
            nodes[node] = Definition(shapes[shape], tuple(runs))
    firsts = {shapes.get(shape, shape): n for shape, n in theory.shapes.items() if n in nodes}
    return replace(theory, nodes=nodes, shapes=firsts)
