"""Which nodes are a theory's entries and which paths are their attributes.

#hide and #show say so. Without them, the choice is the one that the theory's author most
likely had in mind.
"""

from collections import Counter
from typing import NamedTuple

from lexconv.errors import Problem
from lexconv.formats.datr.evaluator import Evaluator
from lexconv.formats.datr.path_finder import PathFinder
from lexconv.formats.datr.terms import Atoms, Descriptor, Pattern, Term, nested
from lexconv.formats.datr.theory import Shape, Theory

_EXAMPLES = 5


class Selection(NamedTuple):
    entries: list[str]
    paths: list[Atoms]
    notes: list[Problem]


def select_entries(theory: Theory) -> list[str]:
    if theory.shown is None and theory.hidden is None:
        return _words(theory)
    return [node for node in theory.nodes if node not in (theory.hidden or ())]


def select(theory: Theory, for_classes: bool = False) -> Selection:
    """With `for_classes`, a theory in which nothing marks a word has no entries."""
    entries = select_entries(theory)
    if for_classes and theory.hidden is None:
        entries = _words(theory) if _has_words(theory) else []
    if theory.shown is not None:
        return Selection(entries, list(theory.shown), [])
    if for_classes:
        return Selection(entries, PathFinder(theory).paths_of(entries or list(theory.nodes)), [])
    nodes = "the nodes that are not hidden"
    if theory.hidden is None:
        nodes = "the leaf nodes, and words that other words inherit from"
    chosen = set(entries)
    others = [node for node in theory.nodes if node not in chosen]
    message = f"no #show: the attributes are the paths that the theory defines; entries are {nodes}"
    if others:
        more = f" and {len(others) - _EXAMPLES:,} more" if len(others) > _EXAMPLES else ""
        message += f" (not {', '.join(others[:_EXAMPLES])}{more})"
    note = Problem(message, theory.source.name, severity="note")
    return Selection(entries, PathFinder(theory).paths_of(entries), [note])


def _has_words(theory: Theory) -> bool:
    """Whether a leaf spells its own name, or gives what a class asks for, such as a root."""
    used = {name for shape in theory.shapes for name, _ in shape.references()}
    asked = {path for shape in theory.shapes for path in _asked_of_heirs(shape)}
    return any(
        equation.rule.path in asked or "".join(equation.runs[0]).casefold() == node.casefold()
        for node in theory.nodes
        if node not in used and not node.isupper()
        for equation, _ in theory.equations(node)
        if equation.rule.is_plain and equation.runs
    )


def _asked_of_heirs(shape: Shape) -> list[tuple[Term, ...]]:
    """The global paths on a node's right sides."""
    terms = (term for rule in shape.links for term in nested(rule.terms))
    return [
        t.path for t in terms if isinstance(t, Descriptor) and t.quoted and t.path and not t.node
    ]


def _words(theory: Theory) -> list[str]:
    """The leaves, and each node that a word inherits from and that states what leaves state."""
    nodes = theory.nodes
    referrers = Counter(definition.shape for definition in nodes.values())
    # A node that names only itself is still a leaf.
    used = {
        name
        for shape, first in theory.shapes.items()
        for name, _ in shape.references()
        if name != first or referrers[shape] > 1
    }
    leaves = [node for node in nodes if node not in used]
    stated = Counter(left for node in leaves for left in nodes[node].shape.slots if left)
    most = max(stated.values(), default=0)
    lexical = {left for left, count in stated.items() if count == most and most * 2 > len(leaves)}
    capitals_mark_classes = sum(map(str.isupper, leaves)) * 2 < len(leaves)
    words = {node for node in leaves if not _is_unused_class(theory, node, lexical)}
    pending = list(words) if lexical else []
    while pending:
        parent = nodes[pending.pop()].shape.parent
        if parent is None or parent not in nodes or parent in words:
            continue
        is_named_as_class = capitals_mark_classes and len(parent) > 1 and parent.isupper()
        if lexical <= nodes[parent].shape.slots.keys() and not is_named_as_class:
            words.add(parent)
            pending.append(parent)
    # In a theory without leaves, nothing sets the words apart.
    return [node for node in nodes if node in words or not words]


def _is_unused_class(theory: Theory, node: str, lexical: set[Pattern]) -> bool:
    """Whether a node asks its heirs for what words state, such as a root, and has none itself."""
    shape = theory.nodes[node].shape
    lacking = [left for left in lexical if left not in shape.slots]
    return bool(lacking) and any(
        path[: len(left)] == left and Evaluator(theory).value(node, tuple(map(str, left))) is None
        for path in _asked_of_heirs(shape)
        for left in lacking
    )
