"""Tests a theory's goals: the equations with `=`, which claim a value and define nothing."""

from collections.abc import Iterator

from lexconv.errors import Problem, Severity
from lexconv.formats.datr.derivation import Endless
from lexconv.formats.datr.evaluator import Evaluator
from lexconv.formats.datr.spelling import spell_query, spell_terms
from lexconv.formats.datr.terms import Atoms, Equation
from lexconv.formats.datr.theory import Theory

_ANY_VALUE = ("??",)


def failure(node: str, goal: Equation, value: Atoms | None) -> str | None:
    """Say how a goal differs from the value that the theory gives, or return None if it holds."""
    if value is not None and (goal.runs[0] if goal.runs else ()) in (value, _ANY_VALUE):
        return None
    found = "undefined" if value is None else spell_terms(value) or "empty"
    return f"goal fails: {spell_query(node, goal.rule.path)} is {found}"


def unkept_goals(theory: Theory) -> Iterator[Problem]:
    """Report the goals whose values the lexicon would lack.

    One is an error where `==` may have been meant: its path is undefined, or it stands among
    definitions. Any other is a test that fails.
    """
    evaluator = Evaluator(theory)
    for node, goal, place in theory.goals:
        try:
            value = evaluator.value(node, theory.variables.example(goal.rule.path))
        except Endless:
            # The dump reports a loop if an entry depends on it.
            return
        if message := failure(node, goal, value):
            is_among_definitions = any(
                goal.rule in body.rules and any(rule.sign == "==" for rule in body.rules)
                for _, body, *_ in theory.sentences[node]
            )
            may_define = (value is None or is_among_definitions) and goal.runs != (_ANY_VALUE,)
            severity: Severity = "error" if may_define else "warning"
            advice = "; = defines nothing, so write == to give this value, or take the goal out"
            yield place.problem(message + advice * may_define, severity)
