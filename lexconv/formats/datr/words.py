"""Tells words from classes, in a theory that does not say so with #hide. There are two rules:

1. A node that nothing uses is a word, unless it asks for the root and has none.
2. A node that others use is a word if it has a parent and states a root.

The root is the path at which the unused nodes have the most different values.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from lexconv.formats.datr.terms import Descriptor, Pattern, Term, nested
from lexconv.formats.datr.theory import Shape, Theory
from lexconv.model.order import reachable


class Words:
    """Sorts a theory's nodes into words and classes.

    `found` are the words in the theory's order. The `doubtful` among them may be classes.
    """

    def __init__(self, theory: Theory) -> None:
        self._nodes = nodes = theory.nodes
        parents = {shape: shape.parents() for shape in theory.shapes}
        self._parents = {name: parents[node.shape] for name, node in nodes.items()}
        self._inherited = set().union(*parents.values())
        self._asked = {path for shape in theory.shapes for path in _asked_of_heirs(shape)}
        self._given = {shape: list(_given_by(shape)) for shape in theory.shapes}
        named = {shape: {name for name, _ in shape.references()} for shape in theory.shapes}
        self._used = {used for name in nodes for used in named[nodes[name].shape] - {name}}
        unused = [name for name in nodes if name not in self._used]
        # Where all the words cite each other, they are still the nodes at the bottom.
        lowest = [name for name in nodes if name not in self._inherited and self._parents[name]]
        self._root = self._most_varied_path(unused or lowest)

        words = {name for name in nodes if self._is_word(name)}
        above = reachable({p for name in words for p in self._parents[name]}, self._parents)
        below = {name for name in nodes if nodes[name].shape.parent in words}
        self.doubtful = [
            name
            for name in nodes
            if name in self._used and self._is_doubtful(name, name in words, above, below)
        ]
        words.update(self.doubtful)
        self.found = [name for name in nodes if name in words or not words]

    def with_roots(self) -> list[str]:
        """List the sure words, unless all nodes may be a sketch of classes that have no words."""
        doubtful = set(self.doubtful)
        sure = [name for name in self.found if name not in doubtful]
        rooted = [name for name in sure if self._states_root(name)]
        spells_a_name = any(self._root_text(name) == name.casefold() for name in rooted)
        return sure if spells_a_name or (rooted and self._asks_for_root(self._asked)) else []

    def _most_varied_path(self, lowest: list[str]) -> Pattern | None:
        """Find the root among the paths that these nodes state, or that rules ask them for."""
        above = reachable(lowest, self._parents).difference(lowest)
        values = defaultdict(set)
        for name in (*lowest, *filter(above.__contains__, self._nodes)):
            shape, runs = self._nodes[name]
            for path in self._given[shape]:
                values[path].add(shape.slots[path].equation(runs))

        def rank(path: Pattern) -> tuple[int, bool]:
            return min(len(values[path]), len(lowest)), path in self._asked

        own = {path for name in lowest for path in self._given[self._nodes[name].shape]}
        return max((p for p in values if p in own or p in self._asked), key=rank, default=None)

    def _is_word(self, name: str) -> bool:
        shape = self._nodes[name].shape
        if name in self._used:
            return bool(shape.parent) and self._states_root(name)
        if not self._asks_for_root(_asked_of_heirs(shape)):
            return True
        return any(map(self._states_root, reachable({name}, self._parents)))

    def _is_doubtful(self, name: str, is_word: bool, above: set[str], below: set[str]) -> bool:
        """For a used node. `above` are the words' ancestors, and `below` their children."""
        if is_word:
            # By custom a name in capitals is a class's, whose root is then a default.
            return name in self._inherited and name.isupper()
        shape = self._nodes[name].shape
        is_cited_beside_words = name not in self._inherited and shape.parent in above
        is_like_a_word = is_cited_beside_words and not self._asks_for_root(_asked_of_heirs(shape))
        return is_like_a_word or name in below or self._states_root(name)

    def _asks_for_root(self, asked: set[tuple[Term, ...]]) -> bool:
        root = self._root
        return root is not None and any(path[: len(root)] == root for path in asked)

    def _states_root(self, name: str) -> bool:
        return name in self._nodes and self._root in self._given[self._nodes[name].shape]

    def _root_text(self, name: str) -> str:
        shape, runs = self._nodes[name]
        own = shape.slots[self._root or ()].equation(runs).runs
        return "".join(atom for run in own for atom in run).casefold()


def _given_by(shape: Shape) -> Iterator[Pattern]:
    """Yield the paths whose values are atoms, or are built from what named nodes have."""
    for path, (rule, _, _) in shape.slots.items():
        cites = any(isinstance(term, Descriptor) and term.node for term in rule.terms)
        if path and (None in rule.terms or cites) and not rule.parent and not _asks(rule.terms):
            yield path


def _asked_of_heirs(shape: Shape) -> set[tuple[Term, ...]]:
    """Give the global paths on a node's right sides."""
    return {path for rule in shape.links for path in _asks(rule.terms)}


def _asks(terms: Iterable[Term | None]) -> list[tuple[Term, ...]]:
    quoted = (term for term in nested(terms) if isinstance(term, Descriptor) and term.quoted)
    return [term.path for term in quoted if term.path and not term.node]
