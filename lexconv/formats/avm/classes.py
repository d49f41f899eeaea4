"""Link AVM definitions into a monotonic hierarchy, and report values that contradict a parent."""

import re

from lexconv.errors import LexconvError, Problem
from lexconv.formats.avm.words import CLASS_SPELLING, grammar
from lexconv.formats.common.comments import about_class, comments_inside
from lexconv.formats.common.names import Namespace
from lexconv.formats.common.source import Source
from lexconv.model import TYPE, Group, Hierarchy, Leaf, Node, Pairs, Value, paths
from lexconv.model.inheritance import PathClash, rooted_hierarchy, unify_pairs
from lexconv.model.notation import display
from lexconv.model.order import Cycle, parents_first
from lexconv.model.structure import refuse
from lexconv.model.values import EMPTY_NODE, is_shared, same_value


def link(
    classes: list[Node], entries: list[Node], source: Source, problems: list[Problem]
) -> Hierarchy:
    """Make a hierarchy of the definitions, and add their faults to `problems`.

    The nodes come without parents, and with all the names before their brackets as their type.
    Those names that are classes become parents.
    """
    by_name: dict[str, Node] = {}
    for node in classes:
        node.about = about_class(_comments(source, node.line))
        if (first := by_name.setdefault(node.name, node)) is not node:
            message = f"class {node.name} is already defined on line {first.line}"
            problems.append(source.problem(message, node.line))
    if by_name:
        for node in (*by_name.values(), *entries):
            _take_parents(node, by_name)
    try:
        order = parents_first({name: node.parents for name, node in by_name.items()})
    except Cycle as error:
        cycle = error.cycle
        message = f"class {cycle[0]} inherits from itself: {' < '.join(cycle)}"
        problems.append(source.problem(message, by_name[cycle[0]].line))
        return Hierarchy.flat([])
    classes = [by_name[name] for name in order]
    problems.extend(
        source.problem(message, node.line) for message, node in _clashes(classes, entries)
    )
    _restore_names(classes, entries)
    names = Namespace(CLASS_SPELLING, taken=(node.name for node in classes))
    return rooted_hierarchy(classes, entries, names.claim)


def leading_names(value: Value | None) -> tuple[Value, ...]:
    """Split a type into the names that stand before a structure's brackets."""
    if isinstance(value, Group) and value.kind == "and":
        return value.members
    return () if value is None else (value,)


def _comments(source: Source, line: int) -> list[str]:
    """Give the comments above the definition that starts in a line, inside it and at its end."""
    terminals = grammar().patterns
    comment = terminals["COMMENT"]
    others = "|".join(terminals[name] for name in ("STRING", "QUOTED", "WORD", "FORMULA"))
    start = end = source.start_of(line)
    depth = 0
    for token in re.compile(rf"{comment}|{others}|[][\n]").finditer(source.text, start):
        if end > start and not depth and token[0][0] in "%\n":
            break
        if token[0] == "[" or end > start:
            depth += (token[0] == "[") - (token[0] == "]")
            end = token.end()
    inside = comments_inside(source.text, start, end, comment, others)
    return [*source.comment_above(start, "%"), *(text.lstrip("%") for text in inside)]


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


def _clashes(classes: list[Node], entries: list[Node]) -> list[tuple[str, Node]]:
    if not classes:
        return []
    clashes = []
    inherited: dict[str, Pairs] = {}
    values = {value for node in (*classes, *entries) for value in node.features.values()}
    plain = None if EMPTY_NODE in values or any(map(is_shared, values)) else True
    for position, node in enumerate((*classes, *entries)):
        pairs = node.features
        for parent in node.parents:
            try:
                pairs = unify_pairs([inherited[parent], pairs], _either, plain=plain)
            except LexconvError as error:
                clashes.append(
                    (f"{node.name} cannot inherit from {parent}: {_reason(error)}", node)
                )
        if position < len(classes):
            inherited[node.name] = pairs
    return clashes


def _either(inherited: Value, own: Value) -> Value:
    return own if same_value(inherited, own) else refuse(inherited, own)


def _reason(error: LexconvError) -> str:
    if not isinstance(error, PathClash):
        return str(error)
    return f"{paths.label(error.path)} is both {display(error.earlier)} and {display(error.later)}"


def _restore_names(classes: list[Node], entries: list[Node]) -> None:
    restored = {node.name: CLASS_SPELLING.unescape(node.name) for node in classes}
    if len(set(restored.values())) == len(restored) > 0:
        for node in classes:
            node.name = restored[node.name]
        for node in (*classes, *entries):
            node.parents = tuple(map(restored.__getitem__, node.parents))
