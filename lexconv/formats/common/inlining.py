"""Restates a hierarchy for a format that has no defaults, no absence and no chains of references.

Each form is then built from the entry's roots: the hidden paths that no rule builds. Forms
that pass through sound rules become whole words.
"""

from collections.abc import Set
from dataclasses import replace
from functools import cache

from lexconv.model import Form, Group, Hierarchy, Node, Pairs, Path, Value
from lexconv.model.definitions import DEFINITION
from lexconv.model.inheritance import (
    class_pairs,
    entry_pairs,
    inherited_from,
    is_literal,
    not_inherited,
    push_down,
    without_absences,
)
from lexconv.model.paths import UNRECORDED
from lexconv.model.references import inlined, referenced_paths
from lexconv.model.unrecorded import unrecorded_cells
from lexconv.model.values import ABSENCE, spelling


def monotonic(hierarchy: Hierarchy) -> Hierarchy:
    """Give the same entries with nothing overridden or absent, and only roots hidden."""
    if is_literal(hierarchy):
        return push_down(hierarchy)
    roots = frozenset() if hierarchy.phonologies() else _roots(hierarchy)
    helpers = hierarchy.hidden - roots

    @cache
    def is_complete(value: Value) -> bool:
        """A class's form may need a stem that only its members have."""
        return value != ABSENCE and referenced_paths([value]) <= roots

    def on_roots(pairs: Pairs) -> Pairs:
        known = {p: v for p, v in pairs.items() if p not in roots or v == ABSENCE}
        found = ((p, inlined(v, known)) for p, v in pairs.items() if p not in helpers)
        shown = dict(found) | unrecorded_cells(pairs.get(UNRECORDED))
        return {path: value for path, value in shown.items() if is_complete(value)}

    full = {name: on_roots(pairs) for name, pairs in class_pairs(hierarchy).items()}

    def restated(node: Node, pairs: Pairs) -> Node:
        above = [full[parent] for parent in node.parents]
        lacking = {path: ABSENCE for each in above for path in each if path not in pairs}
        return node.stating(not_inherited(pairs, inherited_from(above)) | lacking)

    rows = zip(hierarchy.entries, map(on_roots, entry_pairs(hierarchy)), strict=True)
    pushed = push_down(
        hierarchy.with_nodes(
            [restated(node, full[node.name]) for node in hierarchy.classes],
            [restated(entry, pairs) for entry, pairs in rows],
        )
    )
    classes = [_tidied(node, roots, helpers) for node in pushed.classes]
    return replace(pushed, classes=classes, hidden=roots)


def _roots(hierarchy: Hierarchy) -> frozenset[Path]:
    """Leave out the stems, which a rule builds somewhere, and the switches, which have no text."""
    pairs = [(path, value) for path, value in hierarchy.pairs() if path in hierarchy.hidden]
    built = {path for path, value in pairs if isinstance(value, Form | Group)}
    return frozenset(path for path, value in pairs if spelling(value)) - built


def _tidied(node: Node, roots: Set[Path], helpers: Set[Path]) -> Node:
    """Take from a class its absences, and a definition that speaks of what was inlined."""
    node = node.stating(without_absences(node.features))
    if node.about and any(
        each.path in helpers or referenced_paths([each.value or ""]) - roots
        for each in node.about.definition or ()
    ):
        comment = tuple(line for line in node.about.comment if not line.startswith(DEFINITION))
        node.about = node.about._replace(comment=comment, definition=None)
    return node
