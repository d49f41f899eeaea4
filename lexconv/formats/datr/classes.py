"""Divides what the entries of a theory have between its classes and the entries themselves."""

from dataclasses import replace
from itertools import chain

from lexconv.errors import LexconvError
from lexconv.formats.common.comments import about_class, comments_inside
from lexconv.formats.common.repeats import Repeats
from lexconv.formats.datr.dump import Dump, SharedTheorems
from lexconv.formats.datr.parser import grammar
from lexconv.formats.datr.rules import RuleReader
from lexconv.formats.datr.spelling import NODE_NAMES, spell_equation, spell_node
from lexconv.formats.datr.terms import Atoms, Descriptor, Sentence, nested
from lexconv.formats.datr.theory import Definition, Theory
from lexconv.formats.datr.values import KINDS_NODE, Column, Decoder, Kind
from lexconv.model import About, Form, Group, Hierarchy, Node, Pairs, Path, Value
from lexconv.model.inheritance import claim_unused, inherited_from, not_inherited, rooted_hierarchy
from lexconv.model.order import Cycle, parents_first, reachable
from lexconv.model.pairs import TooDeep, flatten, unflatten
from lexconv.model.references import referenced_paths
from lexconv.model.structure import Clash
from lexconv.model.values import ABSENCE, EMPTY_NODE, is_shared


class HierarchyBuilder:
    """Builds the hierarchy of a theory, with its rules or else with its theorems alone."""

    def __init__(self, theory: Theory, entries: list[str], kinds: dict[Atoms, Kind]) -> None:
        self._theory = theory
        self._entries = entries
        self._kinds = kinds
        self._dump = Dump(theory, kinds)
        self._decoder = Decoder(theory, kinds)
        self._parents = _class_parents(theory, entries)
        self._class_pairs: dict[str, Pairs] = {}
        self._fixed: dict[SharedTheorems, Pairs] = {}

    def with_rules(self) -> Hierarchy | None:
        """Keep the rules, and all of an entry's parents.

        None if there is nothing of the kind to keep, or if the theory has reentrancies.
        """
        if not self._has_rules() or any(Column.of_atoms(p).is_sharing for p in self._kinds):
            return None
        nodes = self._theory.nodes
        reader = RuleReader(self._theory, self._kinds, self._dump, self._decoder)
        held = {name: reader.class_pairs(name) for name in self._parents}
        keys = [(nodes[node], node if node in held else None) for node in self._entries]
        firsts = dict(zip(reversed(keys), reversed(self._entries), strict=True))
        own = {key: reader.entry_pairs(firsts[key]) for key in dict.fromkeys(keys)}
        if self._decoder.is_nested:
            return None

        def stated(pairs: Pairs, parents: list[str]) -> Pairs:
            inherited = inherited_from([held[parent] for parent in parents])
            if inherited.keys() <= pairs.keys():
                return not_inherited(pairs, inherited)
            absent = {p: ABSENCE for p in inherited if p not in pairs and not reader.is_call(p)}
            return not_inherited(pairs | absent, inherited)

        def ordered(pairs: Pairs, parents: list[str]) -> list[str]:
            """Put the main parent first or last, whichever leaves less to be stated."""
            return min(parents, parents[::-1], key=lambda order: len(stated(pairs, order)))

        names, classes = self._names(), []
        for node, parents in self._parents.items():
            # A class that takes only a part of another does not stand below it.
            main, pairs = nodes[node].shape.parent, held[node]
            parents = [
                parent
                for parent in parents
                if parent == main or all(p in pairs or reader.is_call(p) for p in held[parent])
            ]
            parents = ordered(pairs, parents)
            new = dict(stated(pairs, parents))
            held[node] = inherited_from([new, *(held[parent] for parent in parents)])
            classes.append(made := self._class(node, names, parents, new))
            # A class states the value that defines it, even where that is the default above.
            for condition in (made.about and made.about.definition) or ():
                if condition.ending is None and condition.path in pairs and not parents[1:]:
                    new[condition.path] = pairs[condition.path]
        bodies = {}
        shapes = {definition.shape for definition, _ in own}
        above = {shape: [p for p in shape.parents() if p in held] for shape in shapes}
        joins: dict[frozenset[str], list[str]] = {}
        for key, pairs in own.items():
            parents = [key[1]] if key[1] else above[key[0].shape]
            if parents[1:]:
                # All entries with these parents share one class that joins them.
                if frozenset(parents) not in joins:
                    joins[frozenset(parents)] = ordered(pairs, parents)
                parents = joins[frozenset(parents)]
            bodies[key] = tuple(names[parent] for parent in parents), stated(pairs, parents)
        entries = [
            self._node(NODE_NAMES.unescape(node), node, *bodies[key])
            for node, key in zip(self._entries, keys, strict=True)
        ]
        hierarchy = _with_helpers(self._hierarchy(classes, entries), reader)
        if hierarchy.calls:
            self._note_equations(entries, reader.starts_of(hierarchy.paths()))
        return hierarchy

    def _note_equations(self, entries: list[Node], kept: set[Atoms]) -> None:
        """Record each entry's equations for other paths than those `kept`, for views to show."""
        for node, entry in zip(self._entries, entries, strict=True):
            shape, runs = self._theory.nodes[node]
            if others := [slot for left, slot in shape.slots.items() if left not in kept]:
                spelt = (spell_equation(node, slot.equation(runs)) for slot in others)
                prefix = f"{spell_node(node)}:"
                entry.about = About(equations=tuple(each.removeprefix(prefix) for each in spelt))

    def _has_rules(self) -> bool:
        nodes = self._theory.nodes
        links = (rule for shape in self._theory.shapes for rule in shape.links)
        terms = (term for rule in links for term in nested(rule.terms))
        return any(isinstance(term, Descriptor) and term.quoted for term in terms) or any(
            shape.parents()[1:] for shape in {nodes[entry].shape for entry in self._entries}
        )

    def with_theorems(self, uses_up: bool) -> Hierarchy:
        """Let each class hold the theorems that are the same whoever asks.

        With `uses_up`, the theory loses each entry that is done, so that not both fill the memory.
        """
        self._class_pairs = {
            name: self._decoder.pairs(self._dump.inheritable(name).free) for name in self._parents
        }
        names = self._names()
        entries, inherited_then = self._entries_with_theorems(names, uses_up)
        for name in reversed(self._parents):
            for parent in self._parents[name]:
                self._narrow(parent, self._class_pairs[name])

        classes = []
        for node, above in self._parents.items():
            inherited = inherited_from([self._class_pairs[parent] for parent in above])
            own = not_inherited(self._class_pairs[node], inherited)
            classes.append(self._class(node, names, above, own))
        held = {names[node]: pairs for node, pairs in self._class_pairs.items()}
        for entry, then in zip(entries, inherited_then, strict=True):
            if then and then is not (now := held[entry.parents[0]]):
                # The entry must state what its class has lost since.
                entry.features = not_inherited(then, now) | entry.features
        return self._hierarchy(classes, entries)

    def _entries_with_theorems(
        self, names: dict[str, str], uses_up: bool
    ) -> tuple[list[Node], list[Pairs]]:
        """Give the entries, and the pairs that each one's class held when the entry was made."""
        theory = self._theory
        first_parents = {
            shape: next((name for name in shape.parents() if name in self._parents), None)
            for shape in theory.shapes
        }
        under: dict[str | None, tuple[str, ...]] = {node: (name,) for node, name in names.items()}
        needed = {name for shape in theory.shapes for name, _ in shape.references()}
        needed.update(names, theory.shapes.values())
        known = Repeats[tuple[Definition, str | None], tuple[Pairs, Pairs]]()
        entries: list[Node] = []
        inherited_then = []
        for node in self._entries:
            definition = theory.nodes[node]
            # A word that others inherit from is a class, and an entry of that class.
            parent = node if node in names else first_parents[definition.shape]
            if not known.pays or (divided := known.get((definition, parent))) is None:
                divided = self._divided(node, parent)
                if known.pays:
                    known.remember((definition, parent), divided, 0, len(entries))
            above = under.get(parent, ())
            entries.append(self._node(NODE_NAMES.unescape(node), node, above, divided[0]))
            inherited_then.append(divided[1])
            if uses_up and node not in needed:
                del theory.nodes[node], theory.sentences[node]
        return entries, inherited_then

    def _hierarchy(self, classes: list[Node], entries: list[Node]) -> Hierarchy:
        order = dict.fromkeys(Column.of_atoms(path).path for path in self._dump.paths)
        return replace(rooted_hierarchy(classes, entries), path_order=tuple(order))

    def _divided(self, node: str, parent: str | None) -> tuple[Pairs, Pairs]:
        """Give the pairs that an entry states, and those that its class holds so far."""
        pairs = self._pairs(node)
        self._narrow(parent, pairs)
        inherited = self._class_pairs[parent] if parent else {}
        return not_inherited(pairs, inherited), inherited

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
            kept = {
                path: value
                for path, value in held.items()
                if path in member and (value == member[path] or _can_override(value, member[path]))
            }
            if len(kept) < len(held):
                self._class_pairs[name] = kept

    def _names(self) -> dict[str, str]:
        """Give each class's name by its node."""
        taken: set[str] = set()
        names: dict[str, str] = {}
        for node in self._parents:
            name = NODE_NAMES.unescape(node)
            names[node] = claim_unused(name if name and name not in taken else node, taken)
        return names

    def _class(self, node: str, names: dict[str, str], parents: list[str], pairs: Pairs) -> Node:
        made = self._node(names[node], node, tuple(names[parent] for parent in parents), pairs)
        sentences = self._theory.sentences[node]
        made.about = about_class(line for sentence in sentences for line in _comments(sentence))
        return made

    def _node(self, name: str, node: str, parents: tuple[str, ...], pairs: Pairs) -> Node:
        _, _, source, start, end, _ = self._theory.sentences[node][0]
        return Node(name, parents, pairs, source.name, source.line_of(start), None, (start, end))


def _with_helpers(hierarchy: Hierarchy, reader: RuleReader) -> Hierarchy:
    """Hide the helper paths that some attribute is built on, and drop the others."""
    helpers = reader.helpers()
    nodes = (*hierarchy.classes, *hierarchy.entries)
    needs: dict[Path, set[Path]] = {path: set() for path in (*helpers, *hierarchy.path_order)}
    for path, value in (pair for pair in hierarchy.pairs() if type(pair[1]) in (Form, Group)):
        needs[path] |= referenced_paths([value])
    used = reachable(hierarchy.path_order, {path: list(to) for path, to in needs.items()})
    hidden = [path for path in helpers if path in used]
    for node in nodes if len(hidden) < len(helpers) else ():
        node.features = {path: value for path, value in node.features.items() if path in used}
    calls = {path: source for path, source in sorted(reader.calls().items()) if path in used}
    order = (*hidden, *hierarchy.path_order)
    return replace(hierarchy, hidden=frozenset(hidden), calls=calls, path_order=order)


def _comments(sentence: Sentence) -> list[str]:
    """Give the comments above a sentence, inside it and at its end."""
    source, start, end = sentence.source, sentence.offset, sentence.end
    comment, others = grammar().patterns["COMMENT"], grammar().any_of("WORD", "QUOTED_ATOM", "CUT")
    inside = comments_inside(source.text, start, end, comment, others)
    return [*source.comment_above(start, "%"), *(text.lstrip("%") for text in inside)]


def _class_parents(theory: Theory, entries: list[str]) -> dict[str, list[str]]:
    """Find the classes, parents first, each with its parents.

    They are the nodes that entries inherit from, and the hidden ones below those.
    """
    nodes = theory.nodes
    parents = {shape: [p for p in shape.parents() if p in nodes] for shape in theory.shapes}
    pending = [name for shape in {nodes[e].shape: None for e in entries} for name in parents[shape]]
    # A node that is handed a path as the global one, such as a sound rule, is no class of words.
    terms = (term for shape in theory.shapes for rule in shape.links for term in nested(rule.terms))
    entered = {
        t.node for t in terms if isinstance(t, Descriptor) and t.quoted and t.path is not None
    }
    hidden = (name for name in theory.hidden or () if name in nodes and name not in entered)
    pending += [name for name in hidden if parents[nodes[name].shape]]
    if not entries:
        # A node that is only called on, such as a table of endings, is no class.
        called = {name for shape in theory.shapes for name, _ in shape.references()}
        pending += [name for name in nodes if name not in called and name != KINDS_NODE]
    named = {*pending, *chain.from_iterable(parents.values())}
    found = reachable(pending, {name: parents[nodes[name].shape] for name in named})
    graph = {name: list(parents[nodes[name].shape]) for name in nodes if name in found}
    while True:
        try:
            return {name: graph[name] for name in parents_first(graph)}
        except Cycle as error:
            # Two nodes may each take other paths from the other. One link has to go.
            child, parent = error.cycle[-2:]
            graph[child].remove(parent)


def _can_override(*values: Value) -> bool:
    return not any(value == EMPTY_NODE or is_shared(value) for value in values)
