"""Read a DATR theory as a hierarchy.

Each entry's pairs are its theorems. The nodes that entries inherit from become classes, and
state as many of those pairs as the model's inheritance allows.
"""

import re
from dataclasses import replace

from lexconv.errors import LexconvError, raise_errors
from lexconv.formats.common.comments import about_class, comments_inside, find_layout
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr.checker import failed_goals
from lexconv.formats.datr.dump import Dump, SharedTheorems
from lexconv.formats.datr.factoring import factor
from lexconv.formats.datr.loader import load, missing_nodes
from lexconv.formats.datr.parser import grammar
from lexconv.formats.datr.selection import select, select_for_classes
from lexconv.formats.datr.spelling import NODE_NAMES
from lexconv.formats.datr.terms import Atoms
from lexconv.formats.datr.theory import Definition, Theory
from lexconv.formats.datr.values import KINDS_NODE, Column, Decoder, Kind, kinds_of
from lexconv.model import Group, Hierarchy, Leaf, Node, Pairs, Path, Value
from lexconv.model.inheritance import claim_unused, entry_pairs, rooted_hierarchy
from lexconv.model.order import Cycle, parents_first, reachable
from lexconv.model.pairs import TooDeep, flatten, unflatten
from lexconv.model.references import referenced_paths
from lexconv.model.structure import Clash
from lexconv.model.values import EMPTY_NODE, is_shared

_OPENING_COMMENTS = re.compile(r"(?:\s++|%[^\r\n]*+)*+")


def read(source: Source, options: Options) -> Hierarchy:
    """Evaluate a theory, and give its entries under its own classes."""
    theory = load(source)
    entries, shown, notes = (
        select_for_classes(theory) if options.for_classes else select(theory, doubts="error")
    )
    notes += [] if options.for_classes else failed_goals(theory)
    raise_errors(notes)
    kinds = kinds_of(theory, shown)
    hierarchy = _with_stems(theory, entries, kinds) or _Builder(theory, entries, kinds).hierarchy()
    opening = _OPENING_COMMENTS.match(source.text)
    hierarchy.layout = find_layout(opening[0]) if opening else None
    hierarchy.notes = [*theory.warnings, *missing_nodes(theory, "warning"), *notes]
    return hierarchy


def _with_stems(theory: Theory, entries: list[str], shown: dict[Atoms, Kind]) -> Hierarchy | None:
    """Give entries stems and classes endings, or None if those do not join to the theorems."""
    if not (factored := factor(theory, shown)):
        return None
    hierarchy = _Builder(factored.theory, entries, factored.stems | shown).hierarchy()
    stems = {Column.of_atoms(stem).path for stem in factored.stems}
    used: set[Path] = set()
    needs: dict[Value, set[Path]] = {}
    for pairs in entry_pairs(hierarchy):
        for value in pairs.values():
            if type(value) is Group and value not in needs:
                used |= needs.setdefault(value, referenced_paths([value]))
            if type(value) is Group and not all(_is_text(pairs.get(s)) for s in needs[value]):
                return None
    # A stem that no form needs would be taken for an attribute.
    hierarchy.hidden = frozenset(stems)
    return hierarchy if used == stems else None


def _is_text(value: Value | None) -> bool:
    return isinstance(value, str) or (isinstance(value, Leaf) and value.kind == "string")


class _Builder:
    """Divides the theorems of the entries between the classes and the entries themselves."""

    def __init__(self, theory: Theory, entries: list[str], kinds: dict[Atoms, Kind]) -> None:
        self._theory = theory
        self._entries = entries
        self._dump = dump = Dump(theory, kinds)
        self._decoder = Decoder(theory, kinds)
        self._parents = _class_parents(theory, entries)
        self._class_pairs = {
            name: self._decoder.pairs(dump.inheritable(name).free) for name in self._parents
        }
        self._fixed: dict[SharedTheorems, Pairs] = {}

    def hierarchy(self) -> Hierarchy:
        nodes = self._theory.nodes
        first_parents = {
            shape: next((name for name in shape.parents() if name in self._parents), None)
            for shape in self._theory.shapes
        }
        # A word that others inherit from is a class, and an entry of that class.
        parents = [
            node if node in self._parents else first_parents[nodes[node].shape]
            for node in self._entries
        ]
        alike: dict[tuple[Definition, str | None], tuple[str, Pairs]] = {}
        for node, parent in zip(self._entries, parents, strict=True):
            if (nodes[node], parent) not in alike:
                alike[nodes[node], parent] = node, self._pairs(node)
        for (_, parent), (_, pairs) in alike.items():
            self._narrow(parent, pairs)
        for name in reversed(self._parents):
            for parent in self._parents[name]:
                self._narrow(parent, self._class_pairs[name])

        names, classes = self._classes()
        stated = {
            (definition, parent): (
                ((names[parent],), _not_inherited(pairs, self._class_pairs[parent]))
                if parent
                else ((), pairs)
            )
            for (definition, parent), (_, pairs) in alike.items()
        }
        entries = [
            self._node(NODE_NAMES.unescape(node), node, *stated[nodes[node], parent])
            for node, parent in zip(self._entries, parents, strict=True)
        ]
        order = dict.fromkeys(Column.of_atoms(path).path for path in self._dump.paths)
        return replace(rooted_hierarchy(classes, entries), path_order=tuple(order))

    def _pairs(self, node: str) -> Pairs:
        row = self._dump.row(node)
        shared = row.shared
        if shared not in self._fixed:
            self._fixed[shared] = self._decoder.pairs(shared.fixed)
        pairs = self._fixed[shared] | self._decoder.pairs(row.particular())
        if not self._decoder.is_nested:
            return pairs
        try:
            return flatten(unflatten(self._decoder.pairs(row.values())))
        except (Clash, TooDeep) as error:
            place = self._theory.sentences[node][0].place
            raise LexconvError(place.problem(f"{node}: {error}")) from error

    def _narrow(self, name: str | None, member: Pairs) -> None:
        """Drop from a class the pairs that a member lacks or cannot override.

        DATR can take an attribute away or undo a reentrancy, and the model cannot.
        """
        if name is None:
            return
        held, is_nested = self._class_pairs[name], self._decoder.is_nested
        if is_nested or not held.keys() <= member.keys():
            self._class_pairs[name] = {
                path: value
                for path, value in held.items()
                if path in member and (value == member[path] or _can_override(value, member[path]))
            }

    def _classes(self) -> tuple[dict[str, str], list[Node]]:
        """Give each class's name by its node, and the classes."""
        taken: set[str] = set()
        names: dict[str, str] = {}
        for node in self._parents:
            name = NODE_NAMES.unescape(node)
            names[node] = claim_unused(name if name and name not in taken else node, taken)
        classes = []
        for node, parents in self._parents.items():
            inherited: Pairs = {}
            for parent in reversed(parents):
                inherited |= self._class_pairs[parent]
            above = tuple(names[parent] for parent in parents)
            classes.append(
                self._node(
                    names[node], node, above, _not_inherited(self._class_pairs[node], inherited)
                )
            )
            places = [sentence.place for sentence in self._theory.sentences[node]]
            classes[-1].about = about_class(line for place in places for line in _comments(*place))
        return names, classes

    def _node(self, name: str, node: str, parents: tuple[str, ...], pairs: Pairs) -> Node:
        sentence = self._theory.sentences[node][0]
        source = sentence.source
        return Node(name, parents, pairs, source.name, source.line_of(sentence.offset))


def _comments(source: Source, start: int) -> list[str]:
    """Give the comments above the sentence at `start`, inside it and at its end."""
    comment, others = grammar().patterns["COMMENT"], grammar().any_of("WORD", "QUOTED_ATOM", "CUT")
    found = re.compile(rf"{comment}|{others}|\.").finditer(source.text, start)
    end = next((token.end() for token in found if token[0] == "."), len(source.text))
    inside = comments_inside(source.text, start, end, comment, others)
    return [*source.comment_above(start, "%"), *(text.lstrip("%") for text in inside)]


def _class_parents(theory: Theory, entries: list[str]) -> dict[str, list[str]]:
    """Find the classes, parents first, each with its parents.

    They are the nodes that entries inherit from, and the hidden ones below those.
    """
    nodes = theory.nodes
    parents = {shape: [p for p in shape.parents() if p in nodes] for shape in theory.shapes}
    pending = [name for shape in {nodes[e].shape: None for e in entries} for name in parents[shape]]
    pending += [
        name for name in theory.hidden or () if name in nodes and parents[nodes[name].shape]
    ]
    if not entries:
        # A node that is only called on, such as a table of endings, is no class.
        called = {name for shape in theory.shapes for name, _ in shape.references()}
        pending += [name for name in nodes if name not in called and name != KINDS_NODE]
    found = reachable(pending, {name: parents[node.shape] for name, node in nodes.items()})
    graph = {name: list(parents[nodes[name].shape]) for name in nodes if name in found}
    while True:
        try:
            return {name: graph[name] for name in parents_first(graph)}
        except Cycle as error:
            # Two nodes may each take other paths from the other. One link has to go.
            child, parent = error.cycle[-2:]
            graph[child].remove(parent)


def _not_inherited(pairs: Pairs, inherited: dict[Path, Value]) -> Pairs:
    if not inherited:
        return pairs
    return {path: value for path, value in pairs.items() if inherited.get(path) != value}


def _can_override(*values: Value) -> bool:
    return not any(value == EMPTY_NODE or is_shared(value) for value in values)
