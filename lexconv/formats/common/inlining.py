"""Restates a hierarchy for a format that has no defaults, no absence and no chains of references.

Each form is then built from the entry's roots: the hidden paths that no rule builds.
"""

from collections.abc import Set
from dataclasses import replace

from lexconv.model import MAX_DEPTH, Group, Hierarchy, Leaf, Node, Pairs, Path, Value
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
from lexconv.model.references import referenced_paths, target
from lexconv.model.values import ABSENCE, spelling, string


def monotonic(hierarchy: Hierarchy) -> Hierarchy:
    """Give the same entries with nothing overridden or absent, and only roots hidden."""
    if is_literal(hierarchy):
        return push_down(hierarchy)
    roots = _roots(hierarchy)
    helpers = hierarchy.hidden - roots

    def inlined(pairs: Pairs) -> Pairs:
        found = ((p, _inlined(v, pairs, roots)) for p, v in pairs.items() if p not in helpers)
        return {path: value for path, value in found if value != ABSENCE}

    full = {name: inlined(pairs) for name, pairs in class_pairs(hierarchy).items()}

    def restated(node: Node, pairs: Pairs) -> Node:
        above = [full[parent] for parent in node.parents]
        lacking = {path: ABSENCE for each in above for path in each if path not in pairs}
        return node.stating(not_inherited(pairs, inherited_from(above)) | lacking)

    rows = zip(hierarchy.entries, map(inlined, entry_pairs(hierarchy)), strict=True)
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
    built = {path for path, value in pairs if isinstance(value, Group)}
    return frozenset(path for path, value in pairs if spelling(value)) - built


def _inlined(value: Value, pairs: Pairs, roots: Set[Path], depth: int = 0) -> Value:
    """Give ABSENCE for a form that needs what is not there, as the form of a class may."""
    if type(value) is not Group or value.kind not in ("variants", "concat"):
        return value
    if value.kind == "variants":
        members = tuple(_inlined(member, pairs, roots, depth) for member in value.members)
        return ABSENCE if ABSENCE in members else Group("variants", members)
    parts: list[Value] = []
    is_string = False
    for member in value.members:
        if (path := target(member)) is not None:
            if pairs.get(path) == ABSENCE or depth > MAX_DEPTH:
                return ABSENCE
            if path not in roots:
                member = _inlined(pairs.get(path, ABSENCE), pairs, roots, depth + 1)
                is_string |= isinstance(member, Leaf) and member.kind == "string"
        is_built = isinstance(member, Group) and member.kind == "concat"
        for part in member.members if isinstance(member, Group) and is_built else [member]:
            if target(part) is not None:
                parts.append(part)
            elif (text := spelling(part)) is None:
                return ABSENCE
            elif parts and isinstance(last := parts[-1], str):
                parts[-1] = last + text
            elif text:
                parts.append(text)
    if any(isinstance(part, Leaf) for part in parts):
        return Group("concat", tuple(parts))
    whole = "".join(map(str, parts))
    return string(whole) if is_string else whole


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
