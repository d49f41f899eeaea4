"""Tracks the equations in use while a DATR query is evaluated, and stops one that has no end."""

from collections import Counter
from collections.abc import Generator
from typing import NamedTuple

from lexconv.errors import LexconvError, Problem
from lexconv.formats.datr.spelling import spell_query
from lexconv.formats.datr.terms import Atoms, Rule
from lexconv.formats.datr.theory import Theory

#: How often one equation may get the longest path so far, beyond the query's length.
MAX_GROWTH = 2_000
#: The most equations applied for one query, beyond one for each node of the theory.
#: A long path or value counts as several.
MAX_STEPS = 200_000
_ATOMS_PER_STEP = 350
#: A value is only copied, and a path is hashed as well.
_VALUE_DISCOUNT = 4
_LOOP_SHOWN = 8

#: The local node and path, and the global ones.
State = tuple[str, Atoms, str, Atoms]


class Endless(LexconvError):
    """A query that has no end, or none within the limits."""

    #: The equations that go round, whichever of them is reached first.
    loop: frozenset[tuple[str, Rule]] = frozenset()
    is_cycle = False


class Frame(NamedTuple):
    """One equation that is being applied, and waits for the values on its right side."""

    state: State
    rule: Rule
    #: Yields the states whose values the right side needs, and returns its own.
    work: Generator[State, Atoms, Atoms]
    global_uses: int


class Derivation:
    """The stack of one query's equations. It raises `Endless` at a cycle or at a limit."""

    def __init__(self, theory: Theory, query: Atoms) -> None:
        self.stack: list[Frame] = []
        self._theory = theory
        self._depths: dict[State, int] = {}
        self._longest = self._query_length = len(query)
        self._records: dict[tuple[str, Rule], int] = {}
        self._work = -len(theory.nodes) * _ATOMS_PER_STEP

    def push(self, frame: Frame) -> None:
        """Start to apply an equation, unless that repeats a state or exceeds a limit."""
        node, path, _, global_path = frame.state
        if (depth := self._depths.setdefault(frame.state, len(self.stack))) < len(self.stack):
            raise self._cycle(depth)
        self.stack.append(frame)
        if len(path) > self._longest:
            self._longest = len(path)
            times = self._records[node, frame.rule] = self._records.get((node, frame.rule), 0) + 1
            if times > MAX_GROWTH + self._query_length:
                raise self.runaway(f"a path grows over {MAX_GROWTH:,} times")
        self._work += _ATOMS_PER_STEP + max(len(path), len(global_path) // _VALUE_DISCOUNT)
        self._check_work()

    def pop(self, value: Atoms | None) -> None:
        """Finish the latest equation, and count its value towards the limit on work."""
        if value:
            self._work += len(value) // _VALUE_DISCOUNT
            self._check_work()
        self.stack.pop()
        self._depths.popitem()

    def runaway(self, limit: str) -> Endless:
        """Return the error for an exceeded limit, which names the equations used most."""
        uses = Counter((frame.state[0], frame.rule) for frame in self.stack)
        most = max(uses.values())
        looping = [frame for frame in self.stack if uses[frame.state[0], frame.rule] * 2 > most]
        steps = " -> ".join(map(_brief, looping[: _LOOP_SHOWN // 2]))
        return self._endless(f"runs away ({limit}): {steps} -> ...", looping[0], looping)

    def _check_work(self) -> None:
        if self._work > MAX_STEPS * _ATOMS_PER_STEP:
            raise self.runaway(f"it takes over {MAX_STEPS:,} steps")

    def _cycle(self, start: int) -> Endless:
        loop = self.stack[start:]
        steps = [*map(_brief, loop[:_LOOP_SHOWN]), *["..."] * (len(loop) > _LOOP_SHOWN)]
        error = self._endless(f"never ends: {' -> '.join([*steps, steps[0]])}", loop[-1], loop)
        error.is_cycle = True
        return error

    def _endless(self, how: str, blamed: Frame, loop: list[Frame]) -> Endless:
        node, message = blamed.state[0], f"{_brief(self.stack[0])} {how}"
        place = self._theory.find(node, blamed.rule)[1] if node in self._theory.nodes else None
        error = Endless(place.problem(message) if place else Problem(message))
        error.loop = frozenset((frame.state[0], frame.rule) for frame in loop)
        return error


def _brief(frame: Frame) -> str:
    node, path = frame.state[:2]
    text = spell_query(node, path[:_LOOP_SHOWN])
    return f"{text[:-1]} ...>" if len(path) > _LOOP_SHOWN else text
