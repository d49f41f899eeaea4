"""Reads a theory's equations as rules: values that are built from other paths of the entry.

`"<root>"` becomes a reference. A descriptor that the model cannot express, such as an evaluable
path, becomes a reference to a hidden path that is named after its text, and each node has the
value that the descriptor takes there. Where the rules so read do not give an entry's theorem, the
entry states the theorem.
"""

import re
from collections.abc import Iterator
from itertools import chain, takewhile
from typing import NamedTuple, cast

from lexconv.formats.datr.dump import Dump
from lexconv.formats.datr.evaluator import STAND_IN, EndlessQuery, Evaluator
from lexconv.formats.datr.spelling import spell_path, spell_terms
from lexconv.formats.datr.terms import Atoms, Descriptor, Equation, Pattern, Rule, Variable
from lexconv.formats.datr.theory import Shape, Slot, Theory
from lexconv.formats.datr.values import Column, Decoder, Kind, Stem, decode, path_of
from lexconv.model import Pairs, Path, Value
from lexconv.model.references import Unresolved, evaluate, referenced_paths
from lexconv.model.values import ABSENCE, spelling

#: Atoms that join to others as any text does: none is empty, a bar, a gap or in braces.
_ORDINARY = re.compile(r"[^\s{|\udfff]+")


class _Call(NamedTuple):
    """A descriptor that the model cannot express, where it is met in a query for `path`."""

    node: str
    path: Atoms
    rule: Rule
    descriptor: Descriptor
    kind: Kind
    #: Whether its value starts with the space that parts it from what stands before.
    is_spaced: bool


class RuleReader:
    """Gives the pairs of classes and entries, inherited ones included, with their rules kept."""

    def __init__(self, theory: Theory, shown: dict[Atoms, Kind], dump: Dump, decoder: Decoder):
        self._theory, self._dump, self._decoder = theory, dump, decoder
        self._evaluator = Evaluator(theory)
        self._rules: dict[Pattern, set[Rule]] = {}
        for shape in theory.shapes:
            for left, slot in shape.slots.items():
                self._rules.setdefault(left, set()).add(slot.rule)
        self._has_variables = any(Variable in map(type, left) for left in self._rules)
        self._starts = {left[:end] for left in self._rules for end in range(len(left) + 1)}
        self._shown = {Column.of_atoms(atoms).path for atoms in shown}
        self._kinds = self._with_helpers(shown)
        self._paths = {atoms: Column.of_atoms(atoms).path for atoms in self._kinds}
        self._helpers = self._kinds.keys() - shown.keys()
        self._empty = {
            atoms
            for atoms in self._helpers
            if any(not rule.terms for rule in self._rules_above(atoms) if rule.path)
        }
        self._plans: dict[Shape, list[tuple[Atoms, Slot | None]]] = {}
        self._classes: dict[str, Pairs] = {}
        self._calls: dict[Path, _Call] = {}
        #: For each shape, the runs of atoms that calls look at.
        self._seen_runs: dict[Shape, tuple[int, ...]] = {}
        self._called_by: dict[tuple[object, ...], Pairs] = {}
        self._inert: dict[tuple[Atoms, str], bool] = {}
        self._confirmed: set[tuple[object, ...]] = set()

    def class_pairs(self, node: str) -> Pairs:
        """Give a class's pairs. Its parents must have been asked for."""
        pairs = self._classes[node] = self._stated(node)
        return pairs | self._called(node, pairs)

    def entry_pairs(self, node: str) -> Pairs:
        """Give pairs that evaluate to the entry's theorems."""
        pairs = self._stated(node)
        shape, runs = self._theory.nodes[node]
        # Entries that differ only in ordinary text, which no call looks at, are right if one is.
        likeness = self._likeness(node, pairs) if self._calls else None
        if likeness:
            pairs |= self._called_by[likeness]
        key = shape, likeness, *map(_outline, runs)
        if key not in self._confirmed:
            theorems = self._decoder.pairs(self._dump.row(node).values())
            if not (wrong := self._wrong(pairs, theorems)):
                self._confirmed.add(key)
            while wrong:
                pairs |= wrong
                wrong = self._wrong(pairs, theorems)
        return pairs

    def _likeness(self, node: str, pairs: Pairs) -> tuple[object, ...]:
        """Give a key of `_called_by`, which entries share if their calls see the same atoms."""
        definition = shape, runs = self._theory.nodes[node]
        seen = self._seen_runs.get(shape, ())
        if (key := (shape, seen, *(runs[run] for run in seen))) in self._called_by:
            return key
        consulted = self._evaluator.stand_in(definition)
        called = self._called(STAND_IN, pairs)
        slots = filter(None, (shape.match(path, self._theory.variables) for path in consulted))
        found = {s.first_run + n for s in slots for n in range(s.rule.terms.count(None))}
        seen = self._seen_runs[shape] = tuple(sorted(found.union(seen)))
        # The entry's own calls may be named after it, and may look at any of its atoms.
        calls = (self._calls[name] for name in called)
        is_own = any(call.node == node or call.node not in self._classes for call in calls)
        key = (node,) if is_own else (shape, seen, *(runs[run] for run in seen))
        self._called_by[key] = called
        return key

    def is_call(self, path: Path) -> bool:
        return path in self._calls

    def calls(self) -> dict[Path, str]:
        """Give each call's path, with the node or the start of the path that it consults."""
        return {path: _consulted(_in_full(call)) for path, call in self._calls.items()}

    def helpers(self) -> list[Path]:
        """List the paths that rules may refer to and that are not shown."""
        asked = (path for atoms, path in self._paths.items() if atoms in self._helpers)
        return [*asked, *self._calls]

    def _with_helpers(self, shown: dict[Atoms, Kind]) -> dict[Atoms, Kind]:
        """Add the paths that rules ask entries for, each with the kind of what is built on it."""
        kinds, pending = dict(shown), list(shown)
        taken = {Column.of_atoms(atoms).path for atoms in shown}
        for atoms in pending:
            terms = (term for rule in self._rules_above(atoms) for term in rule.terms)
            for asked in sorted(set(filter(None, map(_global_path, terms)))):
                if (path := Column.of_atoms(asked).path) not in taken:
                    taken.add(path)
                    kinds[asked] = kinds[atoms]
                    pending.append(asked)
        helpers = sorted(pending[len(shown) :], key=lambda atoms: (len(atoms[0]), atoms))
        return {atoms: kinds[atoms] for atoms in (*helpers, *shown)}

    def _rules_above(self, atoms: Atoms) -> Iterator[Rule]:
        """Yield the rules of any node whose left sides match the path."""
        lefts: list[Pattern] = [atoms[:end] for end in range(len(atoms) + 1)]
        if self._has_variables:
            bind = self._theory.variables.bind
            lefts = [x for x in self._rules if len(x) <= len(atoms) and bind(x, atoms) is not None]
        return chain.from_iterable(self._rules.get(left, ()) for left in lefts)

    def _stated(self, node: str) -> Pairs:
        shape, runs = self._theory.nodes[node]
        pairs = dict(self._classes.get(shape.parent or "", ()))
        for atoms, slot in self._plan(shape):
            path, value = self._paths[atoms], None
            if slot and slot.is_plain:
                value = self._decoder.value(
                    runs[slot.first_run] if slot.rule.terms else (), self._kinds[atoms]
                )
            elif slot and (parent := slot.rule.parent):
                value = self._classes.get(parent, {}).get(path)
            elif slot:
                value = self._rule_value(node, atoms, slot.equation(runs))
            if value is None:
                pairs.pop(path, None)
            else:
                pairs[path] = value
        return pairs

    def _plan(self, shape: Shape) -> list[tuple[Atoms, Slot | None]]:
        """List the paths that do not just come from the parent, each with its equation."""
        if shape not in self._plans:
            plan = self._plans[shape] = []
            for atoms in self._kinds:
                slot = shape.match(atoms, self._theory.variables)
                if slot and (slot.rule.path or not shape.parent):
                    # `<root>` answers for `<root 1>` too, but is not meant to.
                    left = slot.rule.path
                    is_stray = atoms in self._helpers and left != atoms and left in self._helpers
                    plan.append((atoms, None if is_stray and not slot.rule.parent else slot))
        return self._plans[shape]

    def _rule_value(self, node: str, path: Atoms, equation: Equation) -> Value | None:
        left, kind = equation.rule.path, self._kinds[path]
        atoms: list[str] = []
        for term in equation.terms():
            if isinstance(term, str):
                atoms.append(term)
            elif isinstance(term, Variable):
                atoms.append(path[left.index(term)])
            elif asked := self._referred(term, path[len(left) :]):
                atoms.append(Stem.of(self._paths[asked], is_spaced=asked not in self._empty))
            else:
                is_spaced = bool(atoms) and kind.is_spaced
                call = _Call(node, path, equation.rule, term, kind, is_spaced)
                uses = self._evaluator.global_uses
                value = self._result(call, node)
                if self._evaluator.global_uses != uses:
                    atoms.append(Stem.of(self._name(call), is_spaced=not is_spaced))
                elif value is None:
                    return None
                else:
                    atoms += value
        return self._decoder.value(tuple(atoms), kind)

    def _referred(self, descriptor: Descriptor, extension: Atoms) -> Atoms | None:
        """Give the entry's path whose value the descriptor has, if there is one."""
        if not (asked := _global_path(descriptor)):
            return None
        if extension and not descriptor.cut and not self._is_inert(asked, extension[0]):
            asked += extension
        return asked if asked in self._kinds else None

    def _is_inert(self, path: Atoms, atom: str) -> bool:
        """Whether the path has the same value at each node when it is extended by the atom."""
        if (path, atom) not in self._inert:
            self._inert[path, atom] = not self._has_variables and not self._may_match(path, atom)
        return self._inert[path, atom]

    def _may_match(self, start: Atoms, first: str) -> bool:
        pending = [(start, first)]
        seen = set(pending)
        for path, atom in pending:
            if (*path, atom) in self._starts:
                return True
            for rule in self._rules_above(path):
                following = (*path, atom)[len(rule.path)]
                for term in rule.terms:
                    if isinstance(term, Descriptor) and term.path is not None and not term.cut:
                        if not all(isinstance(each, str) for each in term.path):
                            return True
                        if (step := (cast(Atoms, term.path), following)) not in seen:
                            seen.add(step)
                            pending.append(step)
        return False

    def _name(self, call: _Call) -> Path:
        name = path_of((spell_terms([_in_full(call)]),))
        while name in self._shown:
            name += "_"
        self._calls.setdefault(name, call)
        return name

    def _result(self, call: _Call, asked: str) -> Atoms | None:
        state = call.node, call.path, asked, call.path
        try:
            return self._evaluator.part(state, call.rule, call.descriptor)
        except EndlessQuery:
            # A descendant may break the loop. If an entry does not, its theorems tell.
            return None

    def _called(self, node: str, pairs: Pairs) -> Pairs:
        """Give the values at this node of the calls that its rules make."""
        values: Pairs = {}
        for name in sorted(referenced_paths(pairs.values())) if self._calls else ():
            if call := self._calls.get(name):
                atoms = self._result(call, node)
                value = ABSENCE if atoms is None else decode(atoms, call.kind)
                text = spelling(value)
                values[name] = f" {text}" if text and call.is_spaced else value
        return values

    def _wrong(self, pairs: Pairs, theorems: Pairs) -> Pairs:
        """Give the theorems that the pairs do not evaluate to."""
        wrong: Pairs = {}
        for path in self._paths.values():
            stated, theorem = pairs.get(path, ABSENCE), theorems.get(path, ABSENCE)
            if path in self._shown and stated != theorem:
                try:
                    if evaluate(stated, pairs) == theorem:
                        continue
                except Unresolved:
                    pass
                wrong[path] = theorem
        return wrong


def _in_full(call: _Call) -> Descriptor:
    """Give the descriptor with what its place supplies: node, variables and the path's rest."""
    node, terms, cut, quoted = call.descriptor
    left = call.rule.path
    if terms is None:
        terms = call.path
    else:
        terms = tuple(call.path[left.index(t)] if isinstance(t, Variable) else t for t in terms)
        terms += () if cut else call.path[len(left) :]
    return Descriptor(node or (None if quoted else call.node), terms, cut, quoted)


def _consulted(descriptor: Descriptor) -> str:
    atoms = takewhile(lambda term: isinstance(term, str), (descriptor.path or ())[:-1])
    return descriptor.node or spell_path([*atoms, "…"])


def _global_path(term: object) -> Atoms | None:
    """Give the path of `"<atoms>"`, and None for any other term."""
    if not isinstance(term, Descriptor) or not term.quoted or term.node or not term.path:
        return None
    return cast(Atoms, term.path) if all(isinstance(a, str) for a in term.path) else None


def _outline(run: Atoms) -> Atoms | None:
    return None if all(map(_ORDINARY.fullmatch, run)) else run
