"""Expand the definitions of types and instances into well-formed feature structures.

A type's constraint unifies its own definition with the constraints of its supertypes and of all
the types that it uses. Each constraint is expanded when it is first needed.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from lexconv.errors import UNDEFINED_TYPE, LexconvError, Problem, raise_errors
from lexconv.formats.tdl.grammar.hierarchy import FeatureIntroduction, Type, TypeHierarchy
from lexconv.formats.tdl.grammar.inventory import Parts, place_of, top_level_features
from lexconv.formats.tdl.grammar.messages import chain
from lexconv.formats.tdl.grammar.unification import (
    FeatureStructure,
    Infinite,
    Stated,
    TooLarge,
    UnificationFailure,
    explain,
)
from lexconv.formats.tdl.syntax.tree import (
    Avm,
    Conjunction,
    ConsList,
    Coreference,
    Definition,
    DiffList,
    Regex,
    String,
    Term,
    TypeIdentifier,
)
from lexconv.model.paths import FIRST, REST

#: Expansions within expansions, on Python's stack. Deeper ones wait on a list.
_MAX_NESTING = 20
#: In the constraints of all the types together.
MAX_TOTAL_NODES = 15_000_000
#: Each structure that outgrows MAX_NODES costs a noticeable time.
_MOST_OVERSIZED = 20
#: The features from the root, as a linked list from the last group backwards.
_Trail = tuple["_Trail", tuple[str, ...]] | None


class Body(NamedTuple):
    """What a definition or a table's row states, and how to point at a word in it."""

    origin: Stated
    terms: Conjunction
    locate: Callable[[str, str], Problem]

    @classmethod
    def of(cls, definition: Definition) -> "Body":
        """Take the body of a TDL definition."""
        origin = Stated(definition.name, place_of(definition))
        # Old grammars have a plain string for a docstring.
        terms = tuple([term for term in definition.terms if type(term) is not String])
        return cls(origin, terms, definition.problem)

    def problem(self, message: str, near: str, code: str = "") -> Problem:
        """Make an error that names the definition and points at the word `near` in it."""
        return self.locate(f"{self.origin.name}: {message}", near)._replace(code=code)


class ListTypes(NamedTuple):
    """The names of the types that a grammar's lists are made of."""

    list: str
    cons: str
    null: str
    diff_list: str


class _Deferred(Exception):
    """Python's stack is too deep, so the outermost expansion must take up the waiting types."""


class TypeSystem:
    """A grammar's type hierarchy, with the features and the constraint of each type."""

    def __init__(self, definitions: dict[str, Parts], top_name: str, lists: ListTypes) -> None:
        self.hierarchy = TypeHierarchy(definitions, top_name)
        self.features = FeatureIntroduction(self.hierarchy)
        self.lists = lists
        self.glb = self.hierarchy.glb
        self.expanded: dict[Type, FeatureStructure] = {}
        self._waiting: dict[Type, None] = {}
        self._nesting = 0
        self._total_nodes = 0
        self._oversized = 0
        #: Once a limit is reached, the error of all that is still to be built.
        self._limit_reached: tuple[Problem, ...] = ()

    def constraint(self, type_: Type) -> FeatureStructure:
        """Give a type's most general well-formed structure, or raise what prevents one.

        >>> from lexconv.formats.common.source import Source
        >>> from lexconv.formats.tdl.grammar import read_grammar
        >>> tdl = b"sign := *top* & [ ORTH *top* ]. word := sign & [ HEAD *top* ]."
        >>> system = read_grammar(Source("types.tdl", tdl)).system
        >>> word = system.constraint(system.hierarchy.find("word"))
        >>> list(word.arcs[word.current(0)])
        ['HEAD', 'ORTH']
        """
        if type_ not in self.expanded and not type_.problems:
            if type_ in self._waiting:
                waiting = list(self._waiting)
                raise Infinite([*waiting[waiting.index(type_) :], type_])
            self._waiting[type_] = None
            if self._nesting == _MAX_NESTING:
                raise _Deferred
            self._nesting += 1
            try:
                while type_ in self._waiting:
                    self._expand_last()
            finally:
                self._nesting -= 1
                if not self._nesting:
                    self._waiting.clear()
        if type_ not in self.expanded:
            raise LexconvError(*type_.problems)
        return self.expanded[type_]

    def expand(self, bodies: Sequence[Body]) -> FeatureStructure:
        """Build the well-formed structure of an instance's definition and its addenda."""
        raise_errors(self._limit_reached)
        structure = FeatureStructure(self.hierarchy.top, bodies[0].origin)
        for body in bodies:
            _BodyUnifier(self, structure, body).run()
        try:
            structure.refuse_cycles()
        except UnificationFailure as failure:
            raise LexconvError(self.problem_for(bodies[0], failure)) from None
        return structure

    def problem_for(
        self, body: Body, failure: UnificationFailure, features: Sequence[str] = (), near: str = ""
    ) -> Problem:
        """Make the error for a failure that came of stating the word `near` at a path."""
        problem = body.problem(explain(failure, features), near)
        self._oversized += isinstance(failure, TooLarge)
        if self._oversized >= _MOST_OVERSIZED:
            problem = problem._replace(message=f"{problem.message}; nothing more is checked")
            self._limit_reached = (problem,)
        return problem

    def _expand_last(self) -> None:
        type_ = next(reversed(self._waiting))
        try:
            self.expanded[type_] = self._expand_type(type_)
        except _Deferred:
            if self._nesting > 1:
                raise
            return
        except LexconvError as error:
            type_.problems = error.problems
        del self._waiting[type_]

    def _expand_type(self, type_: Type) -> FeatureStructure:
        raise_errors(self._limit_reached)
        parts = type_.parts
        origin = Stated(parts[0].name, place_of(parts[0])) if parts else Stated(str(type_), "")
        structure = FeatureStructure(type_, origin, {})
        try:
            for inherited in [self.constraint(parent) for parent in type_.parents]:
                structure.unify(0, structure.add_copy(inherited), self)
            for part in parts:
                if features := top_level_features(part):
                    structure.introduce(
                        features, self.hierarchy.top, Stated(part.name, place_of(part))
                    )
            for body in map(Body.of, parts):
                if terms := tuple(
                    [term for term in body.terms if type(term) is not TypeIdentifier]
                ):
                    _BodyUnifier(self, structure, body._replace(terms=terms)).run()
            structure.compact()
        except UnificationFailure as failure:
            # What is wrong with a generated type is wrong with each type below it.
            blamed = type_ if parts else self.hierarchy.highest_member(type_)
            raise LexconvError(self.problem_for(Body.of(blamed.parts[0]), failure)) from None
        self._total_nodes += len(structure.types)
        if parts and self._total_nodes > MAX_TOTAL_NODES:
            message = f"the types so far have more nodes than the limit of {MAX_TOTAL_NODES:,}"
            self._limit_reached = (parts[0].problem(message),)
            raise_errors(self._limit_reached)
        return structure


class _BodyUnifier:
    """Unifies the body of one definition into a structure.

    It goes on after an unknown name, so as to report them all, but stops at a clash.
    """

    def __init__(self, system: TypeSystem, structure: FeatureStructure, body: Body) -> None:
        self._system = system
        self._structure = structure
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
                    self._unify_term(node, term, trail)
                except UnificationFailure as failure:
                    raise self._stop(failure, trail, _word_of(term)) from None
        if self._problems:
            raise LexconvError(*self._problems)

    def _unify_term(self, node: int, term: Term, trail: _Trail) -> None:
        system = self._system
        if isinstance(term, TypeIdentifier):
            self._unify_name(node, term.name, trail)
        elif isinstance(term, Avm):
            self._pending += [(node, path, value, trail) for path, value in term.features[::-1]]
        elif isinstance(term, Coreference):
            if (first := self._tags.setdefault(term.name.lower(), node)) != node:
                self._structure.share(node, first, system)
        elif isinstance(term, String):
            self._unify_type(node, system.hierarchy.literal(term.text), self._origin)
        elif isinstance(term, Regex):
            self._unify_type(node, system.hierarchy.literal(term.pattern, "regex"), self._origin)
        elif isinstance(term, DiffList):
            self._unify_name(node, system.lists.diff_list, trail)
            # No tag of the user's has a space.
            end = Coreference(f"end {id(term)}"), TypeIdentifier(system.lists.list)
            self._pending.append((node, ("LAST",), end, trail))
            self._pending.append((node, ("LIST",), (ConsList(term.items, end),), trail))
        else:
            self._unify_list(node, term, trail)

    def _unify_list(self, node: int, term: ConsList, trail: _Trail) -> None:
        lists = self._system.lists
        cell, steps = node, []
        for item in term.items:
            self._unify_name(cell, lists.cons, trail)
            rest = None if self._problems else self._follow(cell, (REST,), trail)
            if rest is None:
                return
            steps.append((cell, (FIRST,), item, trail))
            cell, trail = rest, (trail, (REST,))
        end = term.tail or (TypeIdentifier(lists.list if term.open else lists.null),)
        self._pending.append((cell, (), end, trail))
        self._pending += steps[::-1]

    def _unify_name(self, node: int, name: str, trail: _Trail) -> None:
        hierarchy = self._system.hierarchy
        if type_ := hierarchy.find(name):
            self._unify_type(node, type_, self._origin)
        else:
            hint = hierarchy.hint(name, self._structure.types[self._structure.current(node)])
            if name in self._system.lists:
                hint = ", which lists need; an ACE configuration can name another"
            self._complain(f"undefined type {name}{_at(trail)}{hint}", name, UNDEFINED_TYPE)

    def _unify_type(self, node: int, type_: Type, origin: Stated) -> None:
        if type_ not in self._system.expanded:
            self._system.constraint(type_)
        self._structure.unify_type(node, type_, origin, self._system)

    def _follow(self, node: int, features: tuple[str, ...], trail: _Trail) -> int | None:
        """Find the node at the end of a path, and infer types from the features on the way."""
        structure = self._structure
        arcs, forward = structure.arcs, structure.forward
        for position, spelt in enumerate(features):
            while step := forward[node]:
                node += step
            feature, below = spelt.upper(), arcs[node]
            if below is None or feature not in below:
                here = trail, features[:position]
                bearer = self._system.features.bearer(feature, structure.types[node])
                if bearer is None:
                    hint = self._system.features.hint(feature, structure.types[node])
                    self._complain(
                        f"no type introduces the feature {spelt}{_at(here)}{hint}", spelt
                    )
                    return None
                try:
                    node = self._open(node, bearer, feature)
                except UnificationFailure as failure:
                    raise self._stop(failure, here, spelt) from None
                below = arcs[node] or {}
            node += below[feature]
        return node

    def _open(self, node: int, bearer: Type, feature: str) -> int:
        structure, type_ = self._structure, self._structure.types[node]
        if type_ is not bearer and type_.glbs.get(bearer) is not type_:
            self._unify_type(node, bearer, Stated(self._origin.name, self._origin.place, feature))
            node = structure.current(node)
        return structure.unfold(node, self._system) if structure.arcs[node] is None else node

    def _complain(self, message: str, near: str, code: str = "") -> None:
        self._problems.append(self._body.problem(message, near, code))

    def _stop(self, failure: UnificationFailure, trail: _Trail, near: str) -> LexconvError:
        features = _features(trail)
        problem = self._system.problem_for(
            self._body, failure, features, near or "".join(features[-1:])
        )
        return LexconvError(*self._problems, problem)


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
    if isinstance(term, TypeIdentifier):
        return term.name
    return f'"{term.text}"' if isinstance(term, String) else ""
