"""A theory as a hierarchy. Every pair is a theorem, and the theory's classes hold what they can."""

import re
from graphlib import CycleError, TopologicalSorter

from lexconv.errors import LexconvError, raise_errors
from lexconv.formats.common.comments import about_class, find_layout
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr.coding import KINDS_NODE, Column, Kind
from lexconv.formats.datr.decoder import Decoder, kinds_of
from lexconv.formats.datr.dump import Dump, Template
from lexconv.formats.datr.factoring import factor
from lexconv.formats.datr.goals import unkept_goals
from lexconv.formats.datr.loader import load, missing_nodes
from lexconv.formats.datr.selection import select, select_for_classes
from lexconv.formats.datr.spelling import NODE_NAMES
from lexconv.formats.datr.terms import Atoms
from lexconv.formats.datr.theory import Definition, Theory
from lexconv.model import ROOT, Group, Hierarchy, Leaf, Node, Pairs, Path, Value
from lexconv.model.inheritance import entry_pairs
from lexconv.model.pairs import TooDeep, flatten, unflatten
from lexconv.model.references import referenced_paths
from lexconv.model.structure import Clash
from lexconv.model.values import EMPTY_NODE, is_shared

_OPENING_COMMENTS = re.compile(r"(?:\s++|%[^\r\n]*+)*+")


def read(source: Source, options: Options) -> Hierarchy:
    theory = load(source)
    entries, shown, notes = (
        select_for_classes(theory) if options.for_classes else select(theory, doubts="error")
    )
    notes += [] if options.for_classes else unkept_goals(theory)
    raise_errors(notes)
    kinds = kinds_of(theory, shown)
    hierarchy = _with_stems(theory, entries, kinds) or _Builder(theory, entries, kinds).hierarchy()
    opening = _OPENING_COMMENTS.match(source.text)
    hierarchy.layout = find_layout(opening[0]) if opening else None
    hierarchy.notes = [*theory.warnings, *missing_nodes(theory, "warning"), *notes]
    return hierarchy


def _with_stems(theory: Theory, entries: list[str], shown: dict[Atoms, Kind]) -> Hierarchy | None:
    """Entries with stems under classes with endings, if those join to the theorems."""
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
    def __init__(self, theory: Theory, entries: list[str], kinds: dict[Atoms, Kind]) -> None:
        self._theory = theory
        self._entries = entries
        self._dump = dump = Dump(theory, kinds)
        self._decoder = Decoder(theory, kinds)
        self._parents = _class_parents(theory, entries)
        self._held = {
            name: self._decoder.pairs(dump.inheritable(name).free) for name in self._parents
        }
        self._fixed: dict[Template, Pairs] = {}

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
                self._narrow(parent, self._held[name])

        root, names, classes = self._classes(has_orphans=None in parents)
        stated = {
            key: ((names.get(key[1], root),), _news(pairs, self._held.get(key[1] or "", {})))
            for key, (_, pairs) in alike.items()
        }
        entries = [
            self._node(NODE_NAMES.unescape(node), node, *stated[nodes[node], parent])
            for node, parent in zip(self._entries, parents, strict=True)
        ]
        order = dict.fromkeys(Column.of_atoms(path).path for path in self._dump.paths)
        return Hierarchy(classes, entries, path_order=tuple(order))

    def _pairs(self, node: str) -> Pairs:
        row = self._dump.row(node)
        template = row.template
        if template not in self._fixed:
            self._fixed[template] = self._decoder.pairs(template.fixed)
        pairs = self._fixed[template] | self._decoder.pairs(row.particular())
        if not self._decoder.is_nested:
            return pairs
        try:
            return flatten(unflatten(self._decoder.pairs(row.values())))
        except (Clash, TooDeep) as error:
            place = self._theory.sentences[node][0].place
            raise LexconvError(place.problem(f"{node}: {error}")) from error

    def _narrow(self, name: str | None, member: Pairs) -> None:
        """DATR can take an attribute away or undo a reentrancy, and the model cannot."""
        if name is None:
            return
        held, is_nested = self._held[name], self._decoder.is_nested
        if is_nested or not held.keys() <= member.keys():
            self._held[name] = {
                path: value
                for path, value in held.items()
                if path in member and (value == member[path] or _can_override(value, member[path]))
            }

    def _classes(self, has_orphans: bool) -> tuple[str, dict[str | None, str], list[Node]]:
        """The root's name, each class's name by its node, and the classes."""
        taken: set[str] = set()
        names: dict[str | None, str] = {}
        for node in self._parents:
            name = NODE_NAMES.unescape(node)
            names[node] = _unique(name if name and name not in taken else node, taken)
        tops = [node for node, parents in self._parents.items() if not parents]
        has_root = len(tops) == 1 and not has_orphans
        root = names[tops[0]] if has_root else _unique(ROOT, taken)
        classes = [] if has_root else [Node(root, (), {})]
        for node, parents in self._parents.items():
            inherited: Pairs = {}
            for parent in reversed(parents):
                inherited |= self._held[parent]
            above = tuple(names[parent] for parent in parents) or (() if has_root else (root,))
            classes.append(self._node(names[node], node, above, _news(self._held[node], inherited)))
            _, _, source, offset, _ = self._theory.sentences[node][0]
            classes[-1].about = about_class(source.comment_above(offset, "%"))
        return root, names, classes

    def _node(self, name: str, node: str, parents: tuple[str, ...], pairs: Pairs) -> Node:
        _, _, source, offset, _ = self._theory.sentences[node][0]
        return Node(name, parents, pairs, source.name, source.line_of(offset))


def _class_parents(theory: Theory, entries: list[str]) -> dict[str, list[str]]:
    """The nodes that entries inherit from and the hidden ones below those, parents first."""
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
    found: set[str] = set()
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending += parents[nodes[name].shape]
    graph = {name: list(parents[nodes[name].shape]) for name in nodes if name in found}
    position = {name: index for index, name in enumerate(graph)}
    if all(position[parent] < position[name] for name in graph for parent in graph[name]):
        return graph
    while True:
        try:
            return {name: graph[name] for name in TopologicalSorter(graph).static_order()}
        except CycleError as error:
            # Two nodes may each take other paths from the other. One link has to go.
            parent, child = error.args[1][:2]
            graph[child].remove(parent)


def _news(pairs: Pairs, inherited: dict[Path, Value]) -> Pairs:
    if not inherited:
        return pairs
    return {path: value for path, value in pairs.items() if inherited.get(path) != value}


def _can_override(*values: Value) -> bool:
    return not any(value == EMPTY_NODE or is_shared(value) for value in values)


def _unique(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    taken.add(name)
    return name
