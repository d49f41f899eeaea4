"""Says where a theory can take an entry, and how its rules divide an entry's forms into atoms."""

from collections.abc import Iterator
from functools import cached_property

from lexconv.filing.new_entries import with_atoms_apart
from lexconv.formats.datr.dump import Dump
from lexconv.formats.datr.models import Model, ModelFinder, pattern
from lexconv.formats.datr.own_columns import OwnColumns
from lexconv.formats.datr.theory import Theory
from lexconv.formats.datr.values import Column
from lexconv.model import Form, Hierarchy, Node, Pairs, Path, Reference, paths
from lexconv.model.inheritance import class_pairs, expand
from lexconv.model.placement import Candidate, Placement
from lexconv.model.references import referenced_paths
from lexconv.model.values import is_shared, spelling
from lexconv.morphology.fitting import ClassRules


class Places:
    """`classes` has the node of each class that is one, and `entries` are the entries' nodes."""

    def __init__(
        self,
        theory: Theory,
        hierarchy: Hierarchy,
        columns: OwnColumns,
        classes: dict[str, str],
        entries: list[str],
    ) -> None:
        self._theory, self._hierarchy, self._entries = theory, hierarchy, entries
        self._classes = classes
        self._dump = Dump(theory, columns.shown, folds_calls=False)
        self._columns = [Column.of_atoms(atoms) for atoms in columns.shown]
        self._kinds = list(columns.shown.values())
        #: The helper paths that stand for a descriptor, which only a model can repeat.
        self.calls = {path for path in hierarchy.hidden if not columns.is_defined(path)}
        if any(kind.is_form for kind in self._kinds):
            # An affix may have only a default, at a shorter path.
            self.calls &= hierarchy.calls.keys()
        #: The classes that only stand for an entry's several parents, by those.
        self._joins = {
            frozenset(node.parents): node.name
            for node in hierarchy.classes
            if node.parents[1:] and node.name not in classes
        }

    @cached_property
    def models(self) -> dict[str, Model]:
        if any(kind.is_form for kind in self._kinds) and self._hierarchy.hidden and not self.calls:
            # The hierarchy itself has all the rules of a theory that lexconv wrote.
            return {}
        found = ModelFinder(self._theory, self._dump.paths).models(self._entries)
        return {str(number): model for number, model in enumerate(found)}

    def candidates(self) -> Iterator[Candidate]:
        """Offer a model for each way in which entries give stems to a class, or combine classes."""
        names, columns = {node: name for name, node in self._classes.items()}, self._columns
        for key, model in self.models.items():
            values, runs = model.theorems.fixed | model.theorems.open, model.open_runs()
            if any(columns[at].is_sharing for at in values):
                continue
            stated = {equation.rule.path for equation, _ in model.equations}
            cost = sum(bool(e.rule.path) and runs.isdisjoint(own) for e, own in model.equations)
            pairs = {columns[at].path: pattern(values[at], self._kinds[at]) for at in values}
            fixed = frozenset(columns[at].path for at in values if self._dump.paths[at] in stated)
            parents = [names[node] for node in model.parents if node in names]
            main = parents[0] if parents else self._hierarchy.classes[0].name
            yield Candidate(self._joins.get(frozenset(parents), main), pairs, key, cost, fixed)

    def admits(self, placement: Placement) -> bool:
        """Refuse a class that would give the entry a path which it does not have."""
        entry, candidate, stems, stated = placement
        if candidate.model is not None or candidate.name not in self._classes:
            return candidate.model is not None or candidate.name not in self._joins.values()
        pairs = candidate.pairs | stems | stated
        helpers = referenced_paths(pairs.values()) & self._hierarchy.hidden
        if not helpers.isdisjoint(self.calls):
            return False
        present = (pairs if helpers else stated) | entry.features
        shared = {path for path, value in present.items() if is_shared(value)}
        free, contextual = self._dump.inheritable(self._classes[candidate.name])
        given = (self._columns[position].path for position in (*free, *contextual))
        return all(p in present or not shared.isdisjoint(paths.prefixes(p)) for p in given)

    def as_spelt(self, entries: list[Node]) -> list[Node]:
        """Divide whole forms as an old entry of that name has them, or else as rules would."""
        spelt = []
        for typed, entry in zip(entries, with_atoms_apart(entries, self._paradigms), strict=True):
            keys = ((path, (entry.name, path, spelling(v))) for path, v in typed.features.items())
            known = {path: self._old_forms[key] for path, key in keys if key in self._old_forms}
            spelt.append(entry.stating(entry.features | known))
        return spelt

    @cached_property
    def _spaced_paths(self) -> set[Path]:
        kinds = zip(self._columns, self._kinds, strict=True)
        return {column.path for column, kind in kinds if not kind.is_form}

    @cached_property
    def _paradigms(self) -> list[dict[Path, Form]]:
        paradigms = [candidate.pairs for candidate in self.candidates()]
        # A class that has no entry has no model either.
        held = class_pairs(self._hierarchy) if self._spaced_paths and not self.calls else {}
        for pairs in held.values():
            rules = ClassRules(pairs, self._hierarchy.hidden)
            roots: Pairs = {path: Form.of([Reference(path)]) for path in rules.roots}
            paradigms.append(roots | rules.built_on())
        return [
            {p: v for p, v in pairs.items() if isinstance(v, Form) and p in self._spaced_paths}
            for pairs in paradigms
        ]

    @cached_property
    def _old_forms(self) -> dict[tuple[str, Path, str | None], str]:
        """The old entries' text at the paths that rules build, by the whole word."""
        built = {path for paradigm in self._paradigms for path in paradigm}
        return {
            (entry.name, path, text.replace(" ", "")): text
            for entry in (expand(self._hierarchy).entries if built else ())
            for path in built
            if (text := spelling(entry.features.get(path)))
        }
