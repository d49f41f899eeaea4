"""Finds the ways in which a theory's entries get their values, for a new entry to repeat.

A model has only those equations of an old entry that the shown values need. What else the entry
says, such as a gloss that is not shown, is true of that word alone.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations
from typing import NamedTuple

from lexconv.formats.datr.dump import Dump, Row, SharedTheorems
from lexconv.formats.datr.evaluator import Blank, EndlessQuery
from lexconv.formats.datr.terms import NO_TEXT, Atoms, Equation
from lexconv.formats.datr.theory import Definition, Shape, Theory
from lexconv.formats.datr.values import Kind, decode
from lexconv.model import Form, Group, Path, Reference, Value
from lexconv.model.values import spelling

#: Of more second parents than this, a model lacks at most one, or else all.
_MOST_COMBINED = 4

#: Stands around the number of a run of atoms, in a value that is decoded. No text has a surrogate.
_MARK = "\ud800"


class Model(NamedTuple):
    """Holds equations, each with the numbers of its runs of atoms, and the theorems they give."""

    equations: list[tuple[Equation, range]]
    theorems: SharedTheorems
    #: The nodes that it inherits from, the main one first.
    parents: list[str]

    def open_runs(self) -> set[int]:
        """Give the runs that only pass through to the values, as a stem does."""
        return {a.run for atoms in self.theorems.open.values() for a in atoms if type(a) is Blank}

    def with_stems(self, stems: Mapping[Path, Atoms]) -> Iterator[Equation]:
        """Yield the equations, with these stems in the place of the model's own."""
        open_runs = self.open_runs()
        for (rule, runs), numbers in self.equations:
            if all(_stem_path(run) in stems for run in open_runs.intersection(numbers)):
                filled = (
                    stems.get(_stem_path(n), run) for n, run in zip(numbers, runs, strict=True)
                )
                yield Equation(rule, tuple(filled))


def pattern(atoms: Atoms, kind: Kind) -> Value:
    """Decode a model's theorem, with references to stems where an entry's own atoms go."""
    marked = tuple(f"{_MARK}{a.run}{_MARK}" if type(a) is Blank else a for a in atoms)
    return _with_references(decode(marked, kind))


def _with_references(value: Value) -> Value:
    if isinstance(value, Group):
        return Group(value.kind, tuple(map(_with_references, value.members)))
    pieces = (spelling(value) or "").split(_MARK)
    if len(pieces) == 1:
        return value
    return Form.of(Reference(_stem_path(p)) if n % 2 else p for n, p in enumerate(pieces))


def _stem_path(run: int | str) -> Path:
    return f"{_MARK}{run}"


class ModelFinder:
    """Evaluates selections of an entry's equations, as further nodes of a copy of the theory."""

    def __init__(self, theory: Theory, shown: Sequence[Atoms]) -> None:
        self._nodes = dict(theory.nodes)
        self._dump = Dump(replace(theory, nodes=self._nodes), shown, folds_calls=False)

    def models(self, entries: Iterable[str]) -> Iterator[Model]:
        """Yield each distinct model, with and without each of its entry's second parents."""
        seen: set[SharedTheorems] = set()
        given: set[SharedTheorems] = set()
        for node in entries:
            row = self._dump.row(node)
            if row.shared in seen:
                continue
            seen.add(row.shared)
            for equations in _with_fewer_parents(self._without_exceptions(node, row)):
                if (model := self._model(equations)) and model.theorems not in given:
                    given.add(model.theorems)
                    yield model

    def _without_exceptions(self, node: str, row: Row) -> list[Equation]:
        shape, runs = self._nodes[node]
        exceptions = {self._dump.paths[position] for position in row.exceptions}
        return [
            slot.equation(runs)
            for slot in shape.slots.values()
            if not (slot.is_plain and slot.rule.path in exceptions)
        ]

    def _model(self, equations: list[Equation]) -> Model | None:
        """Make a model of those equations that change some value. None if only `<>` does."""
        if not any(each.rule.path for each in equations) or not (row := self._row(equations)):
            return None
        for equation in [each for each in equations if each.rule.path]:
            others = [each for each in equations if each is not equation]
            if (without := self._row(others)) and without.values() == row.values():
                equations, row = others, without
        numbered, first = [], 0
        for equation in equations:
            # A plain equation that answers for longer paths may still be an exception.
            if equation.runs == tuple(row.runs[first : first + len(equation.runs)]):
                numbered.append((equation, range(first, first + len(equation.runs))))
                first += len(equation.runs)
        shape = Shape(tuple(equation.rule for equation, _ in numbered))
        return Model(numbered, row.shared, shape.parents()) if any(shape.slots) else None

    def _row(self, equations: list[Equation]) -> Row | None:
        """Evaluate a node of these equations. None if a query then has no end."""
        node = f"{NO_TEXT}{len(self._nodes)}"
        runs = tuple(run for equation in equations for run in equation.runs)
        self._nodes[node] = Definition(Shape(tuple(each.rule for each in equations)), runs)
        try:
            return self._dump.row(node)
        except EndlessQuery:
            return None


def _with_fewer_parents(equations: list[Equation]) -> Iterator[list[Equation]]:
    """Yield the equations, and then the same without some of those like `<syn> == TRANSITIVE`."""
    parents = list(dict.fromkeys(rule.parent for rule, _ in equations if rule.path and rule.parent))
    count = len(parents)
    sizes = range(count + 1) if count <= _MOST_COMBINED else (0, 1, count)
    for left_out in chain.from_iterable(combinations(parents, size) for size in sizes):
        yield [each for each in equations if not (each.rule.path and each.rule.parent in left_out)]
