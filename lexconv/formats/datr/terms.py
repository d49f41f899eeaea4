"""Defines the parts of a theory's text: terms, equations, sentences and their places."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from lexconv.errors import Problem, Severity
from lexconv.formats.common.source import Source
from lexconv.model.values import ABSENCE, Value

#: A path that is asked for, or a value.
Atoms = tuple[str, ...]
#: Starts the atoms that stand for something else. No text has a lone surrogate.
NO_TEXT = "\udfff"


class Gap(str):
    """An atom that stands for no form. Whatever is built on it is a gap too, without the mark."""

    @classmethod
    def of(cls, mark: str = "") -> "Gap":
        return cls(f"{NO_TEXT}#{mark}")

    @property
    def value(self) -> Value:
        return self[2:] or ABSENCE


class Variable(NamedTuple):
    name: str


class Descriptor(NamedTuple):
    """A node, a path or both. Quoted, it is read in the global context."""

    node: str | None
    path: tuple["Term", ...] | None
    cut: bool = False
    quoted: bool = False


Term = str | Variable | Descriptor
#: The left side of an equation.
Pattern = tuple[str | Variable, ...]


@dataclass(frozen=True, eq=False, slots=True)
class Rule:
    """An equation without the atoms that its right side gives outright.

    None stands for each run of such atoms. The entries of a lexicon differ mostly in those, so
    they share few rules, and what is worked out for a rule serves them all.
    """

    path: Pattern
    terms: tuple[Variable | Descriptor | None, ...]
    #: "==" defines, and "=" states a goal.
    sign: str

    @property
    def is_plain(self) -> bool:
        return not any(self.terms)

    @property
    def pointer(self) -> Descriptor | None:
        """The right side, if it is one descriptor and nothing else."""
        only = self.terms[0] if len(self.terms) == 1 else None
        return only if isinstance(only, Descriptor) else None

    @property
    def is_call(self) -> bool:
        """Whether the right side is `Node:<atoms>`, and does not just pass the path on."""
        to = self.pointer
        if not (to and to.node and to.path) or to.quoted or self.parent:
            return False
        return all(isinstance(term, str) for term in to.path)

    @property
    def parent(self) -> str | None:
        """The node of `<path> == Node` or `<path> == Node:<path>`."""
        to = self.pointer
        same_path = to and not to.quoted and not to.cut and to.path in (None, self.path)
        return to.node if to and same_path else None


class Equation(NamedTuple):
    rule: Rule
    runs: tuple[Atoms, ...]

    def terms(self) -> list[Term]:
        runs = iter(self.runs)
        return [t for term in self.rule.terms for t in (next(runs) if term is None else [term])]


def nested(terms: Iterable[Term | None]) -> Iterator[Term | None]:
    """The terms, and those inside their paths."""
    for term in terms:
        yield term
        if isinstance(term, Descriptor) and term.path:
            yield from nested(term.path)


def with_values(terms: Iterable[Term], values: Mapping[Variable, Term]) -> tuple[Term, ...]:
    """Put values in place of the variables, inside paths too."""
    bound: list[Term] = []
    for term in terms:
        if isinstance(term, Descriptor) and term.path:
            term = Descriptor(term.node, with_values(term.path, values), term.cut, term.quoted)
        bound.append(values[term] if isinstance(term, Variable) else term)
    return tuple(bound)


def with_nodes(terms: Iterable[Term], names: Mapping[str, str]) -> tuple[Term, ...]:
    """Give the nodes their new names, inside paths too."""
    renamed: list[Term] = []
    for term in terms:
        if isinstance(term, Descriptor):
            node = term.node and names.get(term.node, term.node)
            term = term._replace(node=node, path=term.path and with_nodes(term.path, names))
        renamed.append(term)
    return tuple(renamed)


class Body(NamedTuple):
    """The equations that follow `Node:`. Sentences that are spelt alike share one."""

    rules: tuple[Rule, ...]
    runs: tuple[Atoms, ...]

    def equations(self) -> Iterator[Equation]:
        runs = iter(self.runs)
        for rule in self.rules:
            yield Equation(rule, tuple(islice(runs, rule.terms.count(None))))


class Place(NamedTuple):
    """An offset in a file."""

    source: Source
    offset: int

    @property
    def line(self) -> int:
        return self.source.line_of(self.offset)

    def problem(self, message: str, severity: Severity = "error") -> Problem:
        return self.source.problem_at(message, self.offset, severity)


class Sentence(NamedTuple):
    """A node's name with the equations that follow it, up to the full stop."""

    node: str
    body: Body
    source: Source
    offset: int
    #: The offset after its full stop.
    end: int
    #: Gives the offsets of its equations, from the file's text and `offset`. Few are ever needed.
    find_starts: Callable[[str, int], Iterable[int]]

    @property
    def place(self) -> Place:
        return Place(self.source, self.offset)

    def equations(self) -> Iterator[tuple[Equation, Place]]:
        """Yield each equation with the place where it starts."""
        starts = self.find_starts(self.source.text, self.offset)
        for equation, start in zip(self.body.equations(), starts, strict=False):
            yield equation, Place(self.source, start)
