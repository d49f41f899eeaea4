"""Finds the value of a path at a node, by the rules of Evans and Gazdar (1996).

The evaluator keeps its own stack, so a derivation may be far deeper than Python's. It stops a query
that has no end.
"""

from collections import Counter
from collections.abc import Generator, Iterable
from typing import NamedTuple

from lexconv.errors import LexconvError, Problem
from lexconv.formats.datr.spelling import spell_query
from lexconv.formats.datr.terms import Atoms, Descriptor, Gap, Rule, Term, Variable
from lexconv.formats.datr.theory import Definition, Slot, Theory

#: The most atoms in a value.
MAX_VALUE = 1_000_000
_MOST_REMEMBERED = 1_000_000
#: Deeper in a derivation, a chain of parents is one step. Else a long one takes quadratic time.
_LINKS_FOLLOWED = 12

#: The name under which `Evaluator.stand_in` is asked. No node has it.
STAND_IN = ""
#: Known by its identity, so no value is taken for it.
_PENDING: Atoms = ("pending",)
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


class Blank(str):
    """This placeholder stands for the stretch of atoms numbered `run` in a node's equations."""

    run: int


class BlankInPath(Exception):
    """A placeholder is needed in an evaluable path, so its real atoms must be put in."""

    def __init__(self, run: int) -> None:
        self.run = run


class Step(NamedTuple):
    """One lookup of a derivation. `rule` is None where no equation matches."""

    depth: int
    node: str
    path: Atoms
    rule: Rule | None
    #: Whether its value goes into an evaluable path.
    is_in_path: bool


class EndlessQuery(LexconvError):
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
    """The stack of one query's equations. It raises `EndlessQuery` at a cycle or at a limit."""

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

    def runaway(self, limit: str) -> EndlessQuery:
        """Return the error for an exceeded limit, which names the equations used most."""
        uses = Counter((frame.state[0], frame.rule) for frame in self.stack)
        most = max(uses.values())
        looping = [frame for frame in self.stack if uses[frame.state[0], frame.rule] * 2 > most]
        steps = " -> ".join(map(_brief, looping[: _LOOP_SHOWN // 2]))
        return self._endless(f"runs away ({limit}): {steps} -> ...", looping[0], looping)

    def _check_work(self) -> None:
        if self._work > MAX_STEPS * _ATOMS_PER_STEP:
            raise self.runaway(f"it takes over {MAX_STEPS:,} steps")

    def _cycle(self, start: int) -> EndlessQuery:
        loop = self.stack[start:]
        steps = [*map(_brief, loop[:_LOOP_SHOWN]), *["..."] * (len(loop) > _LOOP_SHOWN)]
        error = self._endless(f"never ends: {' -> '.join([*steps, steps[0]])}", loop[-1], loop)
        error.is_cycle = True
        return error

    def _endless(self, how: str, blamed: Frame, loop: list[Frame]) -> EndlessQuery:
        node, message = blamed.state[0], f"{_brief(self.stack[0])} {how}"
        place = self._theory.find(node, blamed.rule)[1] if node in self._theory.nodes else None
        error = EndlessQuery(place.problem(message) if place else Problem(message))
        error.loop = frozenset((frame.state[0], frame.rule) for frame in loop)
        return error


def _brief(frame: Frame) -> str:
    node, path = frame.state[:2]
    text = spell_query(node, path[:_LOOP_SHOWN])
    return f"{text[:-1]} ...>" if len(path) > _LOOP_SHOWN else text


class Evaluator:
    """An evaluator answers queries about one theory, and remembers what it has derived.

    >>> from lexconv.formats.common.source import Source
    >>> from lexconv.formats.datr.loader import load
    >>> theory = load(Source("a.dtr", b'Noun: <pl> == "<sg>" s. Dog: <> == Noun <sg> == dog.'))
    >>> Evaluator(theory).value("Dog", ("pl",))
    ('dog', 's')
    """

    def __init__(self, theory: Theory) -> None:
        self._theory = theory
        self._stand_in: Definition | None = None
        #: Grows whenever an evaluation consults the global context.
        self.global_uses = 0
        #: Values that hold in every global context.
        self._free: dict[tuple[str, Atoms], Atoms | None] = {}
        #: Values under the global context that they were found in, kept for one node's queries.
        self._bound: dict[State, Atoms | None] = {}
        self._defining_nodes: dict[tuple[str, Atoms], str] = {}
        self._asked = STAND_IN
        self._consulted: set[Atoms] = set()
        self._trace: list[Step] | None = None
        self._open_paths = 0

    def stand_in(self, definition: Definition) -> set[Atoms]:
        """Give STAND_IN these equations, whose atoms may be blanks.

        The result gathers the paths that equations go on to look up at it.
        """
        self._stand_in = definition
        self._bound, self._consulted = {}, set()
        return self._consulted

    def value(self, node: str, path: Atoms, trace: list[Step] | None = None) -> Atoms | None:
        """Give the atoms of `node:<path>`, or None if it is undefined.

        If there is a `trace`, every lookup is made afresh and added to it.
        """
        derivation = self._begin(node, path, trace)
        return self._finish(derivation, self._look_up((node, path, node, path), derivation))

    def part(self, state: State, rule: Rule, descriptor: Descriptor) -> Atoms | None:
        """Give the atoms of one descriptor of a rule that is applied in this state."""
        derivation = self._begin(state[2], state[1], None)
        slot = Slot(Rule(rule.path, (descriptor,), rule.sign), 0, is_plain=False)
        work = self._values(slot.rule.terms, slot, self._theory.nodes[state[0]], state)
        derivation.push(Frame(state, rule, work, self.global_uses))
        return self._finish(derivation, _PENDING, is_whole=False)

    def _begin(self, node: str, path: Atoms, trace: list[Step] | None) -> Derivation:
        if node != self._asked or len(self._bound) > _MOST_REMEMBERED:
            self._asked, self._bound = node, {}
        if len(self._free) + len(self._defining_nodes) > _MOST_REMEMBERED:
            self._free, self._defining_nodes = {}, {}
        self._trace, self._open_paths = trace, 0
        return Derivation(self._theory, path)

    def _finish(
        self, derivation: Derivation, result: Atoms | None, is_whole: bool = True
    ) -> Atoms | None:
        stack = derivation.stack
        while stack:
            frame = stack[-1]
            if result and type(result[0]) is Gap:
                to = frame.rule.pointer
                if not to or Descriptor in map(type, to.path or ()):
                    result = (Gap.of(),)
            # One undefined part leaves every equation above it undefined.
            elif result is not None:
                try:
                    state = next(frame.work) if result is _PENDING else frame.work.send(result)
                    result = self._look_up(state, derivation)
                    continue
                except StopIteration as done:
                    result = done.value
                except OverflowError:
                    raise derivation.runaway(f"a value has over {MAX_VALUE:,} atoms") from None
            derivation.pop(result)
            if not (stack or is_whole):
                break
            if frame.global_uses == self.global_uses and frame.state[0] != STAND_IN:
                self._free[frame.state[:2]] = result
            else:
                self._bound[frame.state] = result
        return result

    def _look_up(self, state: State, derivation: Derivation) -> Atoms | None:
        """The value if it is at hand. Otherwise _PENDING, and a new frame that will work it out."""
        node, path = local = state[:2]
        if node == STAND_IN and derivation.stack:
            self._consulted.add(path)
        if self._trace is None:
            if (known := self._free.get(local, _PENDING)) is not _PENDING:
                return known
            if self._bound and (known := self._bound.get(state, _PENDING)) is not _PENDING:
                self.global_uses += 1
                return known
        speller = self._theory.spellers.get(node)
        if speller and (spelt := speller.value(path)) is not None:
            return spelt
        definition = self._stand_in if node == STAND_IN else self._theory.nodes.get(node)
        slot = definition.shape.match(path, self._theory.variables) if definition else None
        if self._trace is not None:
            rule = slot.rule if slot else None
            self._trace.append(Step(len(derivation.stack), node, path, rule, self._open_paths > 0))
        if definition is None or slot is None:
            return None
        if slot.is_plain:
            return definition.runs[slot.first_run] if slot.rule.terms else ()
        is_deep = len(derivation.stack) > _LINKS_FOLLOWED and self._trace is None
        if is_deep and (parent := slot.rule.parent):
            work = _value_of((self._defining_node(parent, path), *state[1:]))
        else:
            work = self._values(slot.rule.terms, slot, definition, state)
        derivation.push(Frame(state, slot.rule, work, self.global_uses))
        return _PENDING

    def _defining_node(self, start: str, path: Atoms) -> str:
        """The first node, from `start` upwards, that does not just pass the path on."""
        node, passed = start, set[str]()
        while (node, path) not in self._defining_nodes and (
            definition := self._theory.nodes.get(node)
        ):
            slot = definition.shape.match(path, self._theory.variables)
            if not (slot and slot.rule.parent):
                break
            if node in passed:
                # A cycle is reported with all its links.
                self._defining_nodes.update({(name, path): name for name in passed})
                return start
            passed.add(node)
            node = slot.rule.parent
        defining = self._defining_nodes.get((node, path), node)
        self._defining_nodes.update({(name, path): defining for name in passed})
        return defining

    def _values(
        self, terms: Iterable[Term | None], slot: Slot, definition: Definition, state: State
    ) -> Generator[State, Atoms, Atoms]:
        """Give the atoms of a right side, or of a path in it. Yield each state that it needs."""
        node, path, global_node, global_path = state
        left, run = slot.rule.path, slot.first_run
        atoms: list[str] = []
        for term in terms:
            if term is None:
                atoms += definition.runs[run]
                run += 1
            elif isinstance(term, str):
                atoms.append(term)
            elif isinstance(term, Variable):
                atoms.append(path[left.index(term)])
            else:
                to_node, inner, cut, quoted = term
                if inner is None:
                    to_path = global_path if quoted else path
                else:
                    self._open_paths += 1
                    to_path = yield from self._values(inner, slot, definition, state)
                    self._open_paths -= 1
                    for atom in to_path:
                        if type(atom) is Blank:
                            raise BlankInPath(atom.run)
                    to_path += () if cut else path[len(left) :]
                if quoted:
                    self.global_uses += to_node is None or inner is None
                    atoms += yield to_node or global_node, to_path, to_node or global_node, to_path
                else:
                    atoms += yield to_node or node, to_path, global_node, global_path
                if len(atoms) > MAX_VALUE:
                    raise OverflowError
        return tuple(atoms)


def _value_of(state: State) -> Generator[State, Atoms, Atoms]:
    return (yield state)
