"""Evaluates a list of paths at many nodes, and shares the work between nodes that are alike.

A theorem is the value of a path at a node, and a run is a stretch of atoms on a right side.

A node takes over its parent's theorems, except where its own equations or the global context
decide. Its equations that only give atoms, and that no other equation consults, are set aside as
exceptions. The rest is its core. Nodes with the same core are evaluated once, with blanks for
the runs that only pass through to the values.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple, cast

from lexconv.formats.datr.evaluator import STAND_IN, Blank, BlankInPath, EndlessQuery, Evaluator
from lexconv.formats.datr.terms import Atoms, Pattern, Rule, Variable
from lexconv.formats.datr.theory import Definition, Shape, Theory

#: Values by the position of their path.
Values = dict[int, Atoms]


@dataclass(eq=False, slots=True)
class SharedTheorems:
    """The theorems of all nodes with one core that agree in the atoms that matter."""

    fixed: Values
    #: The values that hold blanks.
    open: Values


class Inheritable(NamedTuple):
    #: The theorems that hold in every global context.
    free: Values
    #: The paths that a descendant has to evaluate for itself.
    contextual: list[int]


class Row(NamedTuple):
    """One node's theorems: the shared ones, with `runs` for its blanks, and the exceptions."""

    shared: SharedTheorems
    runs: list[Atoms]
    exceptions: Values

    def particular(self) -> Values:
        """The theorems that are not among the fixed shared ones."""
        values = {}
        for position, value in self.shared.open.items():
            filled: Atoms = ()
            for atom in value:
                filled += self.runs[atom.run] if type(atom) is Blank else (atom,)
            values[position] = filled
        return values | self.exceptions if values else self.exceptions

    def values(self) -> Values:
        """Give all the node's theorems, in the order of the paths."""
        return dict(sorted((self.shared.fixed | self.particular()).items()))


class _Plan(NamedTuple):
    """How the runs of a shape divide between its core and its exceptions."""

    core: Shape
    core_runs: list[int]
    #: A path's position, and its value's run.
    exceptions: list[tuple[int, int]]


class Dump:
    """A dump gives the values of `paths` at any node of a theory.

    >>> from lexconv.formats.common.source import Source
    >>> from lexconv.formats.datr.loader import load
    >>> theory = load(Source("a.dtr", b'Noun: <pl> == "<sg>" s. Dog: <> == Noun <sg> == dog.'))
    >>> Dump(theory, [("sg",), ("pl",)]).row("Dog").values()
    {0: ('dog',), 1: ('dog', 's')}
    """

    def __init__(self, theory: Theory, paths: Iterable[Atoms], folds_calls: bool = True) -> None:
        self.paths = list(paths)
        self._theory = theory
        self._evaluator = Evaluator(theory)
        self._by_start: dict[Pattern, list[int]] = {}
        for position, path in enumerate(self.paths):
            for end in range(len(path) + 1):
                self._by_start.setdefault(path[:end], []).append(position)
        self._matches: dict[Pattern, list[int]] = {}
        self._inheritable: dict[str, Inheritable] = {}
        lefts = {left for shape in theory.shapes for left in shape.slots}
        #: The left sides that no equation has yet been seen to ask an entry for.
        self._unconsulted = {left for left in lefts if Variable not in map(type, left)}
        self._lengths = set(map(len, self._unconsulted))
        self._calls = _CallFolder(self._evaluator, self._unconsulted if folds_calls else ())
        self._calls.note_asked(self.paths)
        self._plans: dict[Shape, _Plan] = {}
        self._cores: dict[tuple[Rule, ...], Shape] = {}
        #: For each core, the runs that evaluable paths look at.
        self._inspected: dict[Shape, list[int]] = {}
        self._shared: dict[tuple[object, ...], SharedTheorems | None] = {}
        self._blanks: list[Atoms] = []

    def row(self, node: str) -> Row:
        """Evaluate all the paths at one node."""
        definition = self._theory.nodes[node]
        while True:
            shape, runs = self._calls.folded(definition)
            core, core_runs, exceptions = self._plans.get(shape) or self._plan(shape)
            atoms = [runs[run] for run in core_runs]
            shared = self._shared_theorems(core, atoms)
            # Evaluation may have shown that an exception belongs to the core.
            if shape in self._plans:
                break
        if shared is None:
            # An exception may break the loop; if not, the node's own name locates it.
            return Row(self._evaluate(node, definition.shape), [], {})
        return Row(shared, atoms, {position: runs[run] for position, run in exceptions})

    def _plan(self, shape: Shape) -> _Plan:
        rules, exceptions = [], []
        core_runs: list[int] = []
        for left, slot in shape.slots.items():
            rule, first_run, is_plain = slot
            if is_plain and rule.terms and left in self._unconsulted:
                for position in self._matching(left):
                    path = self.paths[position]
                    if shape.match(path, self._theory.variables) is slot:
                        exceptions.append((position, first_run))
            else:
                rules.append(rule)
                core_runs += range(first_run, first_run + rule.terms.count(None))
        key = tuple(rules)
        core = self._cores.get(key) or self._cores.setdefault(key, Shape(key))
        plan = self._plans[shape] = _Plan(core, core_runs, exceptions)
        return plan

    def _shared_theorems(self, core: Shape, runs: list[Atoms]) -> SharedTheorems | None:
        """None if a query has no end."""
        inspected = self._inspected.setdefault(core, [])
        while (key := (core, *[runs[run] for run in inspected])) not in self._shared:
            consulted = self._evaluator.stand_in(Definition(core, self._blanked(runs, inspected)))
            try:
                self._shared[key] = self._evaluate(STAND_IN, core)
            except BlankInPath as found:
                inspected.append(found.run)
            except EndlessQuery:
                self._shared[key] = None
            starts = {path[:end] for path in consulted for end in self._lengths}
            if self._calls.note_asked(consulted) or not starts.isdisjoint(self._unconsulted):
                self._unconsulted -= starts
                self._plans = {}
        return self._shared[key]

    def inheritable(self, node: str) -> Inheritable:
        """Divide a node's paths into those that descendants inherit and those they evaluate."""
        nodes, known = self._theory.nodes, self._inheritable
        lineage = []
        name: str | None = node
        while name is not None and name not in known:
            # What stands for a node meanwhile is right for a cycle of parents, too.
            known[name] = Inheritable({}, list(range(len(self.paths))) if name in nodes else [])
            if name not in nodes:
                break
            lineage.append(name)
            name = nodes[name].shape.parent
        for name in reversed(lineage):
            known[name] = self._split_by_context(name)
        return known[node]

    def _split_by_context(self, node: str) -> Inheritable:
        free, asked = self._inherit(self._theory.nodes[node].shape)
        contextual: list[int] = []
        for count, position in enumerate(asked):
            uses = self._evaluator.global_uses
            try:
                value = self._evaluator.value(node, self.paths[position])
            except EndlessQuery:
                # A descendant may break the loop.
                return Inheritable(free, contextual + asked[count:])
            if self._evaluator.global_uses != uses:
                contextual.append(position)
            elif value is not None:
                free[position] = value
        return Inheritable(free, contextual)

    def _evaluate(self, node: str, shape: Shape) -> SharedTheorems:
        fixed, asked = self._inherit(shape)
        shared = SharedTheorems(fixed, {})
        for position in asked:
            value = self._evaluator.value(node, self.paths[position])
            if value is not None:
                (shared.open if Blank in map(type, value) else fixed)[position] = value
        return shared

    def _inherit(self, shape: Shape) -> tuple[Values, list[int]]:
        """The theorems that come from the parent unchanged, and the paths left to evaluate."""
        free, contextual = self.inheritable(shape.parent) if shape.parent else ({}, [])
        asked = set(contextual)
        for left in shape.slots:
            if left or not shape.parent:
                asked.update(self._matching(left))
        values = free.copy()
        for position in asked:
            values.pop(position, None)
        return values, sorted(asked)

    def _matching(self, left: Pattern) -> list[int]:
        if left not in self._matches:
            start = tuple(takewhile(lambda term: isinstance(term, str), left))
            self._matches[left] = [
                position
                for position in self._by_start.get(start, ())
                if len(self.paths[position]) >= len(left)
                and self._theory.variables.bind(left, self.paths[position]) is not None
            ]
        return self._matches[left]

    def _blanked(self, runs: list[Atoms], inspected: list[int]) -> tuple[Atoms, ...]:
        while len(self._blanks) < len(runs):
            blank = Blank()
            blank.run = len(self._blanks)
            self._blanks.append((blank,))
        blanked = self._blanks[: len(runs)]
        for run in inspected:
            blanked[run] = runs[run]
        return tuple(blanked)


class _CallFolder:
    """Replaces a call such as `<root> == Spell:<a b>` by its value.

    Each entry has its own call, so entries can share their evaluation only without them. `lefts`
    are the left sides, all without variables, at which a call may be replaced.
    """

    def __init__(self, evaluator: Evaluator, lefts: Iterable[Pattern]) -> None:
        self._evaluator = evaluator
        self._lefts = set(lefts)
        self._lengths = set(map(len, self._lefts))
        #: A call gets the rest of a longer path too, so it has no one value at these.
        self._extended: set[Pattern] = set()
        self._plain: dict[Pattern, Rule] = {}
        self._shapes: dict[tuple[Rule, ...], Shape] = {}

    def note_asked(self, paths: Iterable[Atoms]) -> bool:
        """Take in paths that entries are asked for. True if that undoes a replacement."""
        starts = {path[:end] for path in paths for end in self._lengths if end < len(path)}
        starts -= self._extended
        self._extended |= starts
        return not self._plain.keys().isdisjoint(starts)

    def folded(self, definition: Definition) -> Definition:
        if not definition.shape.calls:
            return definition
        rules: list[Rule] = []
        runs: list[Atoms] = []
        for left, (rule, first, _) in definition.shape.slots.items():
            if rule not in definition.shape.calls or (value := self._value(rule)) is None:
                rules.append(rule)
                runs += definition.runs[first : first + rule.terms.count(None)]
            else:
                rules.append(self._plain.setdefault(left, Rule(left, (None,), rule.sign)))
                runs.append(value)
        key = tuple(rules)
        return Definition(
            self._shapes.get(key) or self._shapes.setdefault(key, Shape(key)), tuple(runs)
        )

    def _value(self, rule: Rule) -> Atoms | None:
        """None unless the call has one value, whoever asks."""
        if rule.path not in self._lefts or not (to := rule.pointer):
            return None
        if rule.path in self._extended and not to.cut:
            return None
        uses = self._evaluator.global_uses
        try:
            value = self._evaluator.value(str(to.node), cast(Atoms, to.path))
        except EndlessQuery:
            return None
        return value if self._evaluator.global_uses == uses else None
