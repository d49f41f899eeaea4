"""From definitions to a monotonic hierarchy: which leading names are parents, and what clashes."""

from graphlib import CycleError, TopologicalSorter

from lexconv.errors import LexconvError, Problem
from lexconv.formats.avm.words import CLASS_SPELLING
from lexconv.formats.common.names import Namespace
from lexconv.formats.common.source import Source
from lexconv.model import ROOT, TYPE, Group, Hierarchy, Leaf, Node, Pairs, Value, paths
from lexconv.model.notation import display
from lexconv.model.pairs import flatten, unflatten
from lexconv.model.values import EMPTY_NODE, is_shared, same_value


def link(
    classes: list[Node], entries: list[Node], source: Source, problems: list[Problem]
) -> Hierarchy:
    """The nodes come without parents, and with all their leading names as their type."""
    by_name: dict[str, Node] = {}
    for node in classes:
        if (first := by_name.setdefault(node.name, node)) is not node:
            message = f"class {node.name} is already defined on line {first.line}"
            problems.append(source.problem(message, node.line))
    if by_name:
        for node in (*by_name.values(), *entries):
            _take_parents(node, by_name)
    try:
        classes = _parents_first(by_name)
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"class {cycle[0]} inherits from itself: {' < '.join(cycle)}"
        problems.append(source.problem(message, by_name[cycle[0]].line))
        return Hierarchy.flat([])
    problems.extend(
        source.problem(message, node.line) for message, node in _clashes(classes, entries)
    )
    _restore_names(classes, entries)
    return _with_single_parents(classes, entries)


def leading_names(value: Value | None) -> tuple[Value, ...]:
    if isinstance(value, Group) and value.kind == "and":
        return value.members
    return () if value is None else (value,)


def _take_parents(node: Node, classes: dict[str, Node]) -> None:
    parents: list[str] = []
    types: list[Value] = []
    for name in leading_names(node.features.get(TYPE)):
        if isinstance(name, Leaf) and name.kind == "atom" and name.text in classes:
            parents.append(name.text)
        else:
            types.append(name)
    node.parents = tuple(dict.fromkeys(parents))
    if parents and types:
        node.features[TYPE] = types[0] if len(types) == 1 else Group("and", tuple(types))
    elif parents:
        del node.features[TYPE]


def _parents_first(classes: dict[str, Node]) -> list[Node]:
    position = {name: index for index, name in enumerate(classes)}
    graph = {name: node.parents for name, node in classes.items()}
    if all(position[parent] < position[name] for name in graph for parent in graph[name]):
        return list(classes.values())
    return [classes[name] for name in TopologicalSorter(graph).static_order()]


def _clashes(classes: list[Node], entries: list[Node]) -> list[tuple[str, Node]]:
    if not classes:
        return []
    clashes = []
    inherited: dict[str, Pairs] = {}
    values = {value for node in (*classes, *entries) for value in node.features.values()}
    needs_unifying = any(map(_yields, values))
    for position, node in enumerate((*classes, *entries)):
        pairs = node.features
        for parent in node.parents:
            try:
                pairs = _unified(inherited[parent], pairs, needs_unifying)
            except LexconvError as error:
                clashes.append((f"{node.name} cannot inherit from {parent}: {error}", node))
        if position < len(classes):
            inherited[node.name] = pairs
    return clashes


def _unified(inherited: Pairs, own: Pairs, needs_unifying: bool) -> Pairs:
    for path, value in own.items():
        other = inherited.get(path, value)
        if not (other is value or same_value(other, value) or _yields(other) or _yields(value)):
            raise LexconvError(f"{paths.label(path)} is both {display(other)} and {display(value)}")
    if needs_unifying and any(map(_yields, (*inherited.values(), *own.values()))):
        structure = unflatten(inherited)
        structure.unify(unflatten(own))
        return flatten(structure)
    return inherited | own


def _yields(value: Value) -> bool:
    """Whether a value leaves room for another at the same path."""
    return is_shared(value) or value == EMPTY_NODE


def _restore_names(classes: list[Node], entries: list[Node]) -> None:
    restored = {node.name: CLASS_SPELLING.unescape(node.name) for node in classes}
    if len(set(restored.values())) == len(restored) > 0:
        for node in classes:
            node.name = restored[node.name]
        for node in (*classes, *entries):
            node.parents = tuple(map(restored.__getitem__, node.parents))


def _with_single_parents(classes: list[Node], entries: list[Node]) -> Hierarchy:
    """Add a root where there is no single one, and a class for each entry's set of parents."""
    names = Namespace(CLASS_SPELLING, taken=(node.name for node in classes))
    orphans = [node for node in (*classes, *entries) if not node.parents]
    if not classes or len(orphans) > 1:
        under_root = (names.claim(ROOT),)
        classes = [Node(under_root[0], (), {}), *classes]
        for node in orphans:
            node.parents = under_root
    joins: dict[frozenset[str], str] = {}
    for entry in entries:
        if len(entry.parents) > 1:
            key = frozenset(entry.parents)
            if key not in joins:
                joins[key] = names.claim("+".join(entry.parents))
                classes.append(Node(joins[key], entry.parents, {}, entry.file, entry.line))
            entry.parents = (joins[key],)
    return Hierarchy(classes, entries)
