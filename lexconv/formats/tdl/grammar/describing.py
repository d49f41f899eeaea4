"""Unifying the body of a definition into a graph."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from lexconv.errors import UNDEFINED_TYPE, LexconvError, Problem
from lexconv.formats.tdl.grammar.graph import Failure, Graph, Stated
from lexconv.formats.tdl.grammar.inventory import place_of
from lexconv.formats.tdl.grammar.sorts import Sort
from lexconv.formats.tdl.grammar.wording import chain
from lexconv.formats.tdl.tree import (
    Avm,
    Conjunction,
    ConsList,
    Coreference,
    Definition,
    DiffList,
    Regex,
    String,
    Term,
    Type,
)
from lexconv.model.paths import FIRST, REST

if TYPE_CHECKING:
    from lexconv.formats.tdl.grammar.system import TypeSystem

#: The features from the root, as a linked list from the last group backwards.
_Trail = tuple["_Trail", tuple[str, ...]] | None


class Body(NamedTuple):
    """What a definition or a table's row states, and how to point at a word in it."""

    origin: Stated
    terms: Conjunction
    locate: Callable[[str, str], Problem]

    @classmethod
    def of(cls, definition: Definition) -> "Body":
        origin = Stated(definition.name, place_of(definition))
        # Old grammars have a plain string for a docstring.
        terms = tuple([term for term in definition.terms if type(term) is not String])
        return cls(origin, terms, definition.problem)


class Describer:
    """Goes on after an unknown name, so as to report them all, but stops at a clash."""

    def __init__(self, system: "TypeSystem", graph: Graph, body: Body) -> None:
        self._system = system
        self._graph = graph
        self._body = body
        self._origin = body.origin
        self._tags: dict[str, int] = {}
        self._problems: list[Problem] = []
        #: A node, the features to follow from it, what is stated there, and the way to the node.
        self._pending: list[tuple[int, tuple[str, ...], Conjunction, _Trail]] = []

    def run(self) -> None:
        pending = self._pending
        pending.append((0, (), self._body.terms, None))
        while pending:
            start, features, terms, trail = pending.pop()
            node = self._follow(start, features, trail) if features else start
            if node is None:
                continue
            trail = trail, features
            for term in terms:
                try:
                    self._state(node, term, trail)
                except Failure as failure:
                    raise self._stop(failure, trail, _word_of(term)) from None
        if self._problems:
            raise LexconvError(*self._problems)

    def _state(self, node: int, term: Term, trail: _Trail) -> None:
        system = self._system
        if isinstance(term, Type):
            self._name(node, term.name, trail)
        elif isinstance(term, Avm):
            self._pending += [(node, path, value, trail) for path, value in term.features[::-1]]
        elif isinstance(term, Coreference):
            if (first := self._tags.setdefault(term.name.lower(), node)) != node:
                self._graph.share(node, first, system)
        elif isinstance(term, String):
            self._narrow(node, system.order.literal(term.text), self._origin)
        elif isinstance(term, Regex):
            self._narrow(node, system.order.literal(term.pattern, "regex"), self._origin)
        elif isinstance(term, DiffList):
            self._name(node, system.lists.diff_list, trail)
            # No tag of the user's has a space.
            end = Coreference(f"end {id(term)}"), Type(system.lists.list)
            self._pending.append((node, ("LAST",), end, trail))
            self._pending.append((node, ("LIST",), (ConsList(term.items, end),), trail))
        else:
            self._list(node, term, trail)

    def _list(self, node: int, term: ConsList, trail: _Trail) -> None:
        lists = self._system.lists
        cell, steps = node, []
        for item in term.items:
            self._name(cell, lists.cons, trail)
            rest = None if self._problems else self._follow(cell, (REST,), trail)
            if rest is None:
                return
            steps.append((cell, (FIRST,), item, trail))
            cell, trail = rest, (trail, (REST,))
        end = term.tail or (Type(lists.list if term.open else lists.null),)
        self._pending.append((cell, (), end, trail))
        self._pending += steps[::-1]

    def _name(self, node: int, name: str, trail: _Trail) -> None:
        order = self._system.order
        if sort := order.find(name):
            self._narrow(node, sort, self._origin)
        else:
            hint = order.hint(name, self._graph.sorts[self._graph.current(node)])
            if name in self._system.lists:
                hint = ", which lists need; an ACE configuration can name another"
            self._complain(f"undefined type {name}{_at(trail)}{hint}", name)
            self._problems[-1] = self._problems[-1]._replace(code=UNDEFINED_TYPE)

    def _narrow(self, node: int, sort: Sort, origin: Stated) -> None:
        if sort.constraint is None:
            self._system.constraint(sort)
        self._graph.narrow(node, sort, origin, self._system)

    def _follow(self, node: int, features: tuple[str, ...], trail: _Trail) -> int | None:
        """The node at the end of a path, with types inferred from the features on the way."""
        graph = self._graph
        arcs, forward = graph.arcs, graph.forward
        for position, spelt in enumerate(features):
            while step := forward[node]:
                node += step
            feature, below = spelt.upper(), arcs[node]
            if below is None or feature not in below:
                here = trail, features[:position]
                bearer = self._system.features.bearer(feature, graph.sorts[node])
                if bearer is None:
                    hint = self._system.features.hint(feature, graph.sorts[node])
                    self._complain(
                        f"no type introduces the feature {spelt}{_at(here)}{hint}", spelt
                    )
                    return None
                try:
                    node = self._open(node, bearer, feature)
                except Failure as failure:
                    raise self._stop(failure, here, spelt) from None
                below = arcs[node] or {}
            node += below[feature]
        return node

    def _open(self, node: int, bearer: Sort, feature: str) -> int:
        graph, sort = self._graph, self._graph.sorts[node]
        if sort is not bearer and sort.meets.get(bearer) is not sort:
            self._narrow(node, bearer, Stated(self._origin.name, self._origin.place, feature))
            node = graph.current(node)
        return graph.unfold(node, self._system) if graph.arcs[node] is None else node

    def _complain(self, message: str, near: str) -> None:
        self._problems.append(self._body.locate(f"{self._origin.name}: {message}", near))

    def _stop(self, failure: Failure, trail: _Trail, near: str) -> LexconvError:
        features = _features(trail)
        refusal = self._system.refusal(
            self._body, failure, features, near or "".join(features[-1:])
        )
        return LexconvError(*self._problems, refusal)


def _features(trail: _Trail) -> list[str]:
    features: list[str] = []
    while trail:
        trail, last = trail
        features += map(str.upper, reversed(last))
    return features[::-1]


def _at(trail: _Trail) -> str:
    features = _features(trail)
    return f" at {chain(features, '.')}" if features else ""


def _word_of(term: Term) -> str:
    if isinstance(term, Type):
        return term.name
    return f'"{term.text}"' if isinstance(term, String) else ""
