"""Reads a theory's equations as rules: values that are built from other paths of the entry.

`"<root>"` becomes a reference. A descriptor that the model cannot express, such as an evaluable
path, becomes a reference to a hidden path that is named after its text, and each node has the
value that the descriptor takes there. Where the rules so read do not give an entry's theorem, the
entry states the theorem. A call of a speller becomes a form with its phonology.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, takewhile
from typing import NamedTuple, cast

from lexconv.formats.datr.dump import Dump
from lexconv.formats.datr.evaluator import STAND_IN, EndlessQuery, Evaluator
from lexconv.formats.datr.speller import OR_ATOM
from lexconv.formats.datr.spelling import spell_path, spell_terms
from lexconv.formats.datr.terms import (
    Atoms,
    Descriptor,
    Equation,
    Gap,
    Pattern,
    Rule,
    Term,
    Variable,
    with_values,
)
from lexconv.formats.datr.theory import Shape, Slot, Theory
from lexconv.formats.datr.values import Column, Decoder, Kind, Stem, decode, encode, path_of
from lexconv.model import Form, Group, Pairs, Path, Value
from lexconv.model.order import reachable
from lexconv.model.references import Unresolved, evaluate, referenced_paths
from lexconv.model.sound_rules import BOUNDARY, Phonology
from lexconv.model.values import ABSENCE, spelling

#: Atoms that join to others as any text does: none is empty, a bar, a gap or in braces.
_ORDINARY = re.compile(r"[^\s{|\udfff]+")
_SEGMENTS = Phonology((), has_segments=True)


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
        for shape in theory.shapes.keys() - _sound_shapes(theory):
            for left, slot in shape.slots.items():
                self._rules.setdefault(left, set()).add(slot.rule)
        self._patterns = [left for left in self._rules if Variable in map(type, left)]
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
        self._atoms = {path: atoms for atoms, path in self._paths.items()}
        #: Among segments, only a phonology can settle the spaces around an empty affix.
        self._has_empty_affixes = _has_affixes(theory, {atoms[0] for atoms in self._empty})
        #: Whether a class has a morph whose atoms are not its sounds.
        self._has_odd_morphs = False
        self._morph_runs: dict[Shape, set[int]] = {}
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
        shape, runs = self._theory.nodes[node]
        morphs = (runs[run] for run in self._morph_runs[shape] if type(runs[run][0]) is not Gap)
        self._has_odd_morphs |= not all(map(self._are_sounds, morphs))
        return pairs | self._called(node, pairs)

    def entry_pairs(self, node: str) -> Pairs:
        """Give pairs that evaluate to the entry's theorems."""
        pairs = self._stated(node)
        shape, runs = self._theory.nodes[node]
        # Entries that differ only in ordinary text, which no call looks at, are right if one is.
        likeness = self._likeness(node, pairs) if self._calls else None
        if likeness:
            pairs |= self._called_by[likeness]
        outlines = list(map(_outline, runs))
        for run in self._morph_runs[shape]:
            outlines[run] = None if self._are_sounds(runs[run]) else runs[run]
        key = shape, likeness, *(runs if self._has_odd_morphs else outlines)
        if key not in self._confirmed:
            theorems = self._decoder.pairs(self._dump.row(node).values())
            if not (wrong := self._wrong(pairs, theorems)):
                self._confirmed.add(key)
            while wrong:
                pairs |= wrong
                wrong = self._wrong(pairs, theorems)
        return pairs

    def _are_sounds(self, atoms: Atoms) -> bool:
        return all(speller.morph(atoms) for speller in self._theory.spellers.values())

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

    def starts_of(self, paths: Iterable[Path]) -> set[Atoms]:
        """Give the left sides that can answer for these paths."""
        asked = [self._atoms[path] for path in paths if path in self._atoms]
        return {atoms[:end] for atoms in asked for end in range(len(atoms) + 1)}

    def helpers(self) -> list[Path]:
        """List the paths that rules may refer to and that are not shown."""
        asked = (path for atoms, path in self._paths.items() if atoms in self._helpers)
        return [*asked, *self._calls]

    def _with_helpers(self, shown: dict[Atoms, Kind]) -> dict[Atoms, Kind]:
        """Add the paths that rules ask entries for, each with the kind of what is built on it."""
        kinds, pending = dict(shown), list(shown)
        taken = {Column.of_atoms(atoms).path for atoms in shown}
        for atoms in pending:
            for asked, is_morph in sorted(set(self._asked_for(atoms))):
                is_morph |= kinds[atoms].in_sounds
                if asked not in kinds and (path := Column.of_atoms(asked).path) not in taken:
                    taken.add(path)
                    kinds[asked] = kinds[atoms]
                    pending.append(asked)
                if is_morph and asked in kinds and not kinds[asked].in_sounds:
                    kinds[asked] = kinds[asked]._replace(in_sounds=True)
                    pending.append(asked)
        helpers = sorted(kinds.keys() - shown.keys(), key=lambda atoms: (len(atoms[0]), atoms))
        return {atoms: kinds[atoms] for atoms in (*helpers, *shown)}

    def _asked_for(self, atoms: Atoms) -> Iterator[tuple[Atoms, bool]]:
        """Yield the paths that rules for this one ask entries for, and if a speller gets them."""
        for rule in self._rules_above(atoms):
            for term in with_values(filter(None, rule.terms), _binding(rule, atoms)):
                morphs = self._morphs(term)
                asked = filter(None, map(_global_path, morphs or [term]))
                yield from ((path, bool(morphs)) for path in asked)

    def _morphs(self, term: Term) -> tuple[Term, ...]:
        """Give the path with which a term calls a speller, if it does."""
        if isinstance(term, Descriptor) and term.node in self._theory.spellers:
            return term.path or ()
        return ()

    def _rules_above(self, atoms: Atoms) -> Iterator[Rule]:
        """Yield the rules of any node whose left sides match the path."""
        lefts: list[Pattern] = [atoms[:end] for end in range(len(atoms) + 1)]
        lefts += (left for left in self._matching(atoms) if len(left) <= len(atoms))
        return chain.from_iterable(self._rules.get(left, ()) for left in lefts)

    def _matching(self, atoms: Atoms) -> Iterator[Pattern]:
        """Yield the left sides with variables that agree with the path as far as both go."""
        bind = self._theory.variables.bind
        return (left for left in self._patterns if bind(left, atoms) is not None)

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
                    # An affix at a shorter path is meant as the default.
                    is_stray = is_stray and (_is_stem(atoms[0]) or not self._kinds[atoms].is_form)
                    plan.append((atoms, None if is_stray and not slot.rule.parent else slot))
            self._morph_runs[shape] = {
                slot.first_run + number
                for atoms, slot in plan
                if slot and self._kinds[atoms].in_sounds
                for number in range(slot.rule.terms.count(None))
            }
        return self._plans[shape]

    def _rule_value(self, node: str, path: Atoms, equation: Equation) -> Value | None:
        terms = with_values(equation.terms(), _binding(equation.rule, path))
        if not any(map(self._morphs, terms)):
            return self._joined(node, path, equation.rule, terms)
        bars = [at for at, term in enumerate(terms) if term == OR_ATOM]
        members = []
        for start, end in zip([-1, *bars], [*bars, None], strict=True):
            own = terms[start + 1 : end]
            member = self._spelt(path, equation.rule, own)
            if (value := member or self._joined(node, path, equation.rule, own)) is None:
                return None
            members.append(value)
        return Group("variants", tuple(members)) if bars else members[0]

    def _spelt(self, path: Atoms, rule: Rule, terms: tuple[Term, ...]) -> Form | None:
        """Give the form with sound rules that is written as these terms, if there is one."""
        if len(terms) != 1 or len(rule.path) < len(path) or not self._morphs(terms[0]):
            return None
        kind, speller = (
            self._kinds[path],
            self._theory.spellers[cast(Descriptor, terms[0]).node or ""],
        )
        atoms: list[str] = []
        for term in self._morphs(terms[0]):
            if (asked := _global_path(term)) and asked in self._paths:
                atoms.append(Stem.of(self._paths[asked]))
            elif isinstance(term, str) and term != BOUNDARY:
                atoms.append(term)
        if not isinstance(form := decode(tuple(atoms), kind), Form):
            return None
        form = form._replace(phonology=speller.phonology)
        return form if tuple(encode(form, kind, self._atoms.__getitem__)) == terms else None

    def _joined(self, node: str, path: Atoms, rule: Rule, terms: Iterable[Term]) -> Value | None:
        kind = self._kinds[path]
        has_slots = kind.has_segments and self._has_empty_affixes and path not in self._helpers
        has_helper = False
        atoms: list[str] = []
        for term in terms:
            if not isinstance(term, Descriptor):
                atoms.append(str(term))
            elif asked := self._referred(term, path[len(rule.path) :]):
                has_helper |= asked in self._helpers
                atoms.append(Stem.of(self._paths[asked], has_slots or asked not in self._empty))
            else:
                is_spaced = bool(atoms) and kind.is_spaced
                call = _Call(node, path, rule, term, kind, is_spaced)
                uses = self._evaluator.global_uses
                value = self._result(call, node)
                if self._evaluator.global_uses != uses:
                    atoms.append(Stem.of(self._name(call), is_spaced=not is_spaced))
                elif value is None:
                    return None
                else:
                    atoms += value
        value_built = self._decoder.value(tuple(atoms), kind)
        return _with_spaces_settled(value_built) if has_slots and has_helper else value_built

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
            self._inert[path, atom] = not self._may_match(path, atom)
        return self._inert[path, atom]

    def _may_match(self, start: Atoms, first: str) -> bool:
        pending = [(start, first)]
        seen = set(pending)
        for path, atom in pending:
            longer = (left for left in self._matching((*path, atom)) if len(left) > len(path))
            if (*path, atom) in self._starts or any(longer):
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


def _has_affixes(theory: Theory, slots: set[str]) -> bool:
    """Tell whether some path that starts with one of these atoms has text, and is no root."""
    slots = {slot for slot in slots if not _is_stem(slot)}
    return any(
        left[:1] and left[0] in slots and slot.is_plain and slot.rule.terms
        for shape, node in theory.shapes.items()
        for left, slot in shape.slots.items()
        if slots
        and Gap not in (type(run[0]) for run in slot.equation(theory.nodes[node].runs).runs)
    )


def _sound_shapes(theory: Theory) -> set[Shape]:
    """Find the shapes of the spellers and of the nodes that they call."""
    hidden = [name for name in theory.hidden or () if name in theory.nodes and theory.spellers]
    calls = {name: [to for to, _ in theory.nodes[name].shape.references()] for name in hidden}
    return {theory.nodes[name].shape for name in reachable(theory.spellers, calls) if name in calls}


def _binding(rule: Rule, path: Atoms) -> dict[Variable, Term]:
    pairs = zip(rule.path, path, strict=False)
    return {term: atom for term, atom in pairs if isinstance(term, Variable)}


def _is_stem(first_atom: str) -> bool:
    return first_atom.rstrip("_") in ("root", "stem")


def _with_spaces_settled(value: Value) -> Value:
    if isinstance(value, Group):
        return Group(value.kind, tuple(map(_with_spaces_settled, value.members)))
    return value._replace(phonology=_SEGMENTS) if isinstance(value, Form) else value


def _in_full(call: _Call) -> Descriptor:
    """Give the descriptor with what its place supplies: node and the path's rest."""
    node, terms, cut, quoted = call.descriptor
    left = call.rule.path
    if terms is None:
        terms = call.path
    else:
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
