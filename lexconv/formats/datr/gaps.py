"""Cells without a form. Their equations lead to a hidden node that defines nothing there.

There is one such node for a plain absence, and one for each mark that a table has for a gap.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from lexconv.formats.datr.terms import Atoms, Gap, Rule
from lexconv.formats.datr.theory import Definition, Shape, Theory
from lexconv.formats.datr.values import CLASS_ATOM
from lexconv.model import Pairs, Path, Value
from lexconv.model.references import Unresolved, evaluate, needed_paths
from lexconv.model.values import ABSENCE, GAP_MARKS
from lexconv.morphology.marks import is_gap_mark

#: The names that the nodes get, unless those are taken.
GAP_NODES: dict[Value, str] = dict(
    zip((ABSENCE, *GAP_MARKS), ("NO_FORM", "DEFECTIVE", "NOT_RECORDED"), strict=True)
)
#: The only path of such a node, by which it is known. Its value is the mark, if there is one.
MARK_PATH = (CLASS_ATOM, "gap")


def gap_node_name(gap: Value) -> str:
    return GAP_NODES.get(gap, "GAP")


def typed_gaps(
    pairs: Iterable[tuple[Path, Value]], cells: Collection[Path], nodes: Iterable[Pairs]
) -> set[tuple[Path, Value]]:
    """Find the pairs with a mark such as a dash in one of the `cells`, which rules build.

    Elsewhere a dash is text. So it is where one of the `nodes` builds another form on it.
    """
    gaps = {(path, value) for path, value in pairs if path in cells and is_gap_mark(value)}
    for node in nodes if gaps else ():
        if own := gaps & node.items():
            used = needed_paths((node[path] for path in cells if _gives_text(path, node)), node)
            gaps -= {pair for pair in own if pair[0] in used}
    return gaps


def _gives_text(path: Path, pairs: Pairs) -> bool:
    try:
        return evaluate(pairs.get(path, ABSENCE), pairs) != ABSENCE
    except Unresolved:
        return False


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
            for rule, own in (slot.equation(old_runs) for slot in shape.slots.values()):
                runs += [(gaps[str(rule.parent)],)] if rule in links else own
            nodes[node] = Definition(shapes[shape], tuple(runs))
    firsts = {shapes.get(shape, shape): n for shape, n in theory.shapes.items() if n in nodes}
    return replace(theory, nodes=nodes, shapes=firsts)
