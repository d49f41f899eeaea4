"""Checks a theory for syntax errors, missing nodes, loops and failed goals.

A goal is an equation with `=`, which claims a value and defines nothing.
"""

from collections.abc import Iterator

from lexconv.errors import LexconvError, Problem, Severity
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr.dump import Dump
from lexconv.formats.datr.evaluator import EndlessQuery, Evaluator
from lexconv.formats.datr.loader import load, missing_nodes
from lexconv.formats.datr.selection import select, select_entries
from lexconv.formats.datr.sound_reading import with_spellers
from lexconv.formats.datr.spelling import spell_query, spell_terms
from lexconv.formats.datr.terms import Atoms, Equation, Rule
from lexconv.formats.datr.theory import Theory

#: A runaway takes long to find, so the search stops after this many endless queries.
_MOST_ENDLESS = 8
_ANY_VALUE = ("??",)


def check(source: Source, options: Options) -> list[Problem]:
    """List the theory's errors and warnings, in the order of their lines."""
    try:
        theory = load(source)
    except LexconvError as error:
        return list(error.problems)
    if not theory.nodes:
        return [source.problem("the theory defines no node")]
    problems = [*theory.warnings, *missing_nodes(theory, "error"), *_Checker(theory).problems()]
    for name, place in (theory.hidden or {}).items():
        if name not in theory.nodes:
            problems.append(place.problem(f"hidden node {name} is not defined", "warning"))
    return sorted(problems, key=lambda problem: (problem.file, problem.line))


def _failure(node: str, goal: Equation, value: Atoms | None) -> str | None:
    """Say how a goal differs from the value that the theory gives, or return None if it holds."""
    if value is not None and (goal.runs[0] if goal.runs else ()) in (value, _ANY_VALUE):
        return None
    found = "undefined" if value is None else spell_terms(value) or "empty"
    return f"goal fails: {spell_query(node, goal.rule.path)} is {found}"


def failed_goals(theory: Theory) -> Iterator[Problem]:
    """Report the goals whose values the lexicon would lack.

    One is an error where `==` may have been meant: its path is undefined, or it stands among
    definitions. Any other is a test that fails.
    """
    evaluator = Evaluator(theory)
    for node, goal, place in theory.goals:
        try:
            value = evaluator.value(node, theory.variables.example(goal.rule.path))
        except EndlessQuery:
            # The dump reports a loop if an entry depends on it.
            return
        if message := _failure(node, goal, value):
            is_among_definitions = any(
                goal.rule in body.rules and any(rule.sign == "==" for rule in body.rules)
                for _, body, *_ in theory.sentences[node]
            )
            may_define = (value is None or is_among_definitions) and goal.runs != (_ANY_VALUE,)
            severity: Severity = "error" if may_define else "warning"
            advice = "; = defines nothing, so write == to give this value, or take the goal out"
            yield place.problem(message + advice * may_define, severity)


class _Checker:
    """Asks the goals, each node for the paths that it defines, and each entry for its theorems."""

    def __init__(self, theory: Theory) -> None:
        self._theory = theory
        self._evaluator = Evaluator(theory)
        self._loops: dict[frozenset[tuple[str, Rule]], Problem] = {}
        self._endless = 0
        self._example = theory.variables.example

    def problems(self) -> Iterator[Problem]:
        self._ask_left_sides()
        yield from self._test_goals()
        try:
            if not self._loops:
                entries, paths, notes = select(self._theory)
                yield from (note for note in notes if note.severity == "warning")
                dump = Dump(with_spellers(self._theory, entries, paths), paths)
                for node in entries:
                    dump.row(node)
        except EndlessQuery as error:
            self._record(error)
        except LexconvError as error:
            # Too many paths to choose from: no fault of the theory, but it cannot be dumped.
            yield from (problem._replace(severity="warning") for problem in error.problems)
        yield from self._loops.values()

    def _ask_left_sides(self) -> None:
        entries = set(select_entries(self._theory))
        for shape, node in self._theory.shapes.items():
            for rule in shape.links:
                uses = self._evaluator.global_uses
                try:
                    self._evaluator.value(node, self._example(rule.path))
                except EndlessQuery as error:
                    # A class may leave it to its descendants to break a loop of global paths.
                    if node in entries or self._evaluator.global_uses == uses:
                        self._record(error)
                    self._endless += not error.is_cycle
                if self._endless >= _MOST_ENDLESS or len(self._loops) >= _MOST_ENDLESS:
                    return

    def _test_goals(self) -> Iterator[Problem]:
        for node, goal, place in self._theory.goals:
            try:
                value = self._evaluator.value(node, self._example(goal.rule.path))
            except EndlessQuery as error:
                self._record(error)
                self._endless += not error.is_cycle
                if self._endless >= _MOST_ENDLESS:
                    return
                continue
            if message := _failure(node, goal, value):
                yield place.problem(message)

    def _record(self, error: EndlessQuery) -> None:
        self._loops.setdefault(error.loop, error.problems[0])
