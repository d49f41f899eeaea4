"""A loaded theory: its nodes, and what its directives declare.

A run is an unbroken sequence of atoms on the right side of an equation. The equation
`<past> == ge "<root>" e t` has two runs, `ge` and `e t`. What is left without them is its rule,
`<past> == _ "<root>" _`. Most entries differ only in their runs, so a node is stored as a `Shape`,
which has the rules and is shared, and the node's own runs.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lexconv.errors import Problem
from lexconv.formats.common.source import Source
from lexconv.formats.datr.parser import Parser
from lexconv.formats.datr.speller import Speller
from lexconv.formats.datr.terms import (
    Atoms,
    Descriptor,
    Equation,
    Pattern,
    Place,
    Rule,
    Sentence,
    Variable,
    nested,
)
from lexconv.formats.datr.variables import Variables


class Slot(NamedTuple):
    """A rule of a shape, and where a node of that shape keeps the atoms that complete it."""

    rule: Rule
    #: The index in `Definition.runs` of the rule's first run. Its other runs follow.
    first_run: int
    #: Whether the right side has only atoms, so that there is nothing to evaluate.
    is_plain: bool

    def equation(self, runs: tuple[Atoms, ...]) -> Equation:
        """Complete the rule with its own among a node's runs."""
        end = self.first_run + self.rule.terms.count(None)
        return Equation(self.rule, runs[self.first_run : end])


class Shape:
    """The rules of a node, ready for lookup. Nodes that differ only in their atoms share one."""

    def __init__(self, rules: tuple[Rule, ...]) -> None:
        self.slots: dict[Pattern, Slot] = {}
        #: The left sides with variables, by length.
        self._patterns: dict[int, list[Slot]] = {}
        self.has_duplicates = self.has_goals = False
        first_run = 0
        for rule in rules:
            if rule.sign != "==":
                self.has_goals = True
            elif rule.path in self.slots:
                self.has_duplicates = True
            else:
                slot = self.slots[rule.path] = Slot(rule, first_run, rule.is_plain)
                if Variable in map(type, rule.path):
                    self._patterns.setdefault(len(rule.path), [])
            first_run += rule.terms.count(None)
        # Where a variable makes two left sides match, Sussex DATR takes the later.
        for slot in reversed(self.slots.values()) if self._patterns else ():
            self._patterns.get(len(slot.rule.path), []).append(slot)
        self._lengths = sorted(set(map(len, self.slots)), reverse=True)
        #: The rules that do more than give atoms.
        self.links = tuple(slot.rule for slot in self.slots.values() if not slot.is_plain)
        self.calls = {rule for rule in self.links if rule.is_call}
        #: The node of `<> == Node`.
        self.parent = self.slots[()].rule.parent if () in self.slots else None

    def match(self, path: Atoms, variables: Variables) -> Slot | None:
        """The equation whose left side is the longest that starts the path."""
        for length in self._lengths:
            if length > len(path):
                continue
            if length in self._patterns:
                for slot in self._patterns[length]:
                    if variables.bind(slot.rule.path, path) is not None:
                        return slot
            elif found := self.slots.get(path[:length]):
                return found
        return None

    def parents(self) -> list[str]:
        """The nodes that paths are passed on to as they are, that of the empty path first."""
        names = [self.parent, *(rule.parent for rule in self.links)]
        return [name for name in dict.fromkeys(names) if name]

    def references(self) -> Iterator[tuple[str, Rule]]:
        for rule in self.links:
            for term in nested(rule.terms):
                if isinstance(term, Descriptor) and term.node:
                    yield term.node, rule


class Definition(NamedTuple):
    """A node's equations: its rules, and the runs of atoms that complete them, in their order."""

    shape: Shape
    runs: tuple[Atoms, ...]


@dataclass
class Theory:
    source: Source
    #: In the order of their first sentences.
    nodes: dict[str, Definition]
    sentences: dict[str, list[Sentence]]
    #: The first node of each shape.
    shapes: dict[Shape, str]
    variables: Variables
    #: None without #show, or without #hide.
    shown: dict[Atoms, Place] | None
    hidden: dict[str, Place] | None
    goals: list[tuple[str, Equation, Place]]
    warnings: list[Problem]
    #: Knows which words are nodes.
    parser: Parser
    #: The nodes that are known to apply sound rules. A query about the theory itself has none.
    spellers: dict[str, Speller] = field(default_factory=dict)

    def equations(self, node: str) -> Iterator[tuple[Equation, Place]]:
        for sentence in self.sentences[node]:
            yield from sentence.equations()

    def find(self, node: str, rule: Rule) -> tuple[Equation, Place]:
        return next(found for found in self.equations(node) if found[0].rule is rule)
