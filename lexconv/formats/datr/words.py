"""Guesses which nodes are words, in a theory that does not say so with #hide.

What nothing uses is a word. A node that others use is one if it has what marks the words, such
as a root.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from lexconv.formats.datr.evaluator import Evaluator
from lexconv.formats.datr.terms import Descriptor, Pattern, Term, nested
from lexconv.formats.datr.theory import Shape, Theory

#: A root shares at least so many letters with the name of its node, unless it is all of the name.
_LEAST_LETTERS = 2


class Words:
    """Sorts a theory's nodes into words and classes.

    `found` are the words in the theory's order, and `doubtful` those that may be classes.
    """

    def __init__(self, theory: Theory) -> None:
        self._theory = theory
        self._nodes = nodes = theory.nodes
        bearers = Counter(definition.shape for definition in nodes.values())
        # A node that names only itself is still unused.
        used = {
            name
            for shape, first in theory.shapes.items()
            for name, _ in shape.references()
            if name != first or bearers[shape] > 1
        }
        self._inherited = {name for shape in theory.shapes for name in shape.parents()}
        self._heirless = [n for n in nodes if n not in self._inherited or n not in used]
        leaves = [n for n in nodes if n not in used]
        # Where every word is cited, a parent sets the words apart from the tables of endings.
        leaves = leaves or [n for n in self._heirless if nodes[n].shape.parent] or self._heirless
        self._leaves = leaves
        stated = Counter(left for node in leaves for left in nodes[node].shape.slots if left)
        most = max(stated.values(), default=0)
        self._usual = {left for left, n in stated.items() if n == most and most * 2 > len(leaves)}
        self._all_state_the_usual = most == len(leaves)
        self._capitals_mark_classes = sum(map(str.isupper, leaves)) * 2 < len(leaves)

        self._words = {node for node in leaves if not self._is_unused_class(node)}
        self._outlines = {frozenset(nodes[node].shape.slots) - {()} for node in self._words}
        others = [node for node in nodes if node in used and node not in self._words]
        verdicts = {node: self._is_word(node) for node in others}
        self._words.update(node for node in others if verdicts[node])
        classes = [n for n in others if verdicts[n] is False and not self._is_named_as_class(n)]
        self.doubtful = [node for node in others if verdicts[node] is None]
        self.doubtful += filter(self._passes_a_word_on, classes)
        chosen = self._words.union(self.doubtful)
        self.found = [node for node in nodes if node in chosen or not chosen]

    def are_marked(self) -> bool:
        """Whether a leaf spells its own name, or gives what a class asks for, such as a root."""
        return any(
            left in self._asked or self._spelling(node, left) == node.casefold()
            for node in self._leaves
            if not node.isupper()
            for left, slot in self._nodes[node].shape.slots.items()
            if slot.is_plain and slot.rule.terms and not self._lacks_a_root(node)
        )

    def _lacks_a_root(self, node: str) -> bool:
        """Whether the node lacks something that classes ask for, and that no node gives."""
        return not self._never_given.isdisjoint(self._asked) and not self._spelt_paths(node)

    @cached_property
    def _asked(self) -> set[tuple[Term, ...]]:
        return {path for shape in self._theory.shapes for path in _asked_of_heirs(shape)}

    @cached_property
    def _parts_of_forms(self) -> set[tuple[Term, ...] | None]:
        """The global paths whose values a rule joins to something else."""
        rules = (rule for shape in self._theory.shapes for rule in shape.links if rule.terms[1:])
        return {t.path for r in rules for t in r.terms if isinstance(t, Descriptor) and t.quoted}

    @cached_property
    def _never_given(self) -> set[tuple[Term, ...]]:
        lefts = {left for shape in self._theory.shapes for left in shape.slots if left}
        starts = {left[:end] for left in lefts for end in range(1, len(left) + 1)}
        return {path for path in self._asked if path[:1] not in starts}

    def _is_word(self, node: str) -> bool | None:
        """For a node that others use. None where nothing decides."""
        shape = self._nodes[node].shape
        given = set(_given_by(shape))
        spelt = self._spelt_paths(node)
        if spelt & self._name_paths:
            return True
        if self._is_named_as_class(node):
            return False
        if spelt & self._parts_of_forms:
            return True
        is_cited = node not in self._inherited
        if given & self._name_paths or (self._usual and self._usual <= given):
            # Without a parent, it may be a table of endings or of defaults.
            return True if shape.parent or not self._name_paths else None
        if not (is_cited and shape.parent):
            return False
        if spelt or any(outline and outline <= given for outline in self._outlines):
            return True
        is_marked = self._all_state_the_usual or node not in self._cited_by_words
        return False if is_marked else None

    def _passes_a_word_on(self, node: str) -> bool:
        """Whether a node takes its root from a word, and others take it from that node."""
        parent = self._nodes[node].shape.parent
        if parent is None or parent not in self._words:
            return False
        marks = self._name_paths or self._spelt_paths(parent) or self._usual
        return any(
            marks.isdisjoint(shape.slots) or shape.parent != node
            for shape in self._users.get(node, ())
        )

    @cached_property
    def _users(self) -> dict[str, list[Shape]]:
        users: dict[str, list[Shape]] = {}
        for shape in self._theory.shapes:
            for name, _ in shape.references():
                users.setdefault(name, []).append(shape)
        return users

    @cached_property
    def _cited_by_words(self) -> set[str]:
        shapes = {self._nodes[node].shape for node in self._heirless}
        return {name for name, users in self._users.items() if shapes.issuperset(users)}

    @cached_property
    def _name_paths(self) -> set[Pattern]:
        """The paths at which many of the nodes without descendants spell their own names."""
        nodes = [node for node in self._heirless if not self._is_named_as_class(node)]
        sample = nodes[:: 1 + len(nodes) // 1000]
        counts = Counter(left for node in sample for left in self._spelt_paths(node))
        return {left for left, count in counts.items() if count * 4 > len(sample)}

    def _spelt_paths(self, node: str) -> set[Pattern]:
        """The paths whose values are the node's name, or at least the first half of it."""
        name, spelt = node.casefold(), set()
        least = max(_LEAST_LETTERS, len(name) / 2)
        for left in filter(None, self._nodes[node].shape.slots):
            text = self._spelling(node, left)
            if name.startswith(text) and len(text) >= min(len(name), least):
                spelt.add(left)
        return spelt

    def _spelling(self, node: str, left: Pattern) -> str:
        shape, runs = self._nodes[node]
        rule, first, _ = shape.slots[left]
        return "".join(runs[first]).casefold() if None in rule.terms else ""

    def _is_named_as_class(self, node: str) -> bool:
        """Whether a name in capitals sets the node apart from the words."""
        return self._capitals_mark_classes and len(node) > 1 and node.isupper()

    def _is_unused_class(self, node: str) -> bool:
        """Whether a node needs from descendants what words state, such as a root, and has none."""
        shape = self._nodes[node].shape
        lacking = [left for left in self._usual if left not in shape.slots]
        return (
            bool(lacking)
            and any(
                path[: len(left)] == left
                and Evaluator(self._theory).value(node, tuple(map(str, left))) is None
                for path in _asked_of_heirs(shape)
                for left in lacking
            )
            and not self._spelt_paths(node)
        )


def _given_by(shape: Shape) -> Iterator[Pattern]:
    """The left sides whose values have atoms, or come from other nodes than a parent."""
    for left, (rule, _, _) in shape.slots.items():
        cites = any(isinstance(term, Descriptor) and term.node for term in rule.terms)
        if left and (None in rule.terms or (cites and not rule.parent)):
            yield left


def _asked_of_heirs(shape: Shape) -> list[tuple[Term, ...]]:
    """The global paths on a node's right sides."""
    terms = (term for rule in shape.links for term in nested(rule.terms))
    quoted = (term for term in terms if isinstance(term, Descriptor) and term.quoted)
    return [term.path for term in quoted if term.path and not term.node]
