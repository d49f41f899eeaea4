"""Writes what only paradigms have: affixes in slots, and equations for many cells at once."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby

from lexconv.formats.datr.cell_variables import CellVariables
from lexconv.formats.datr.columns import Columns
from lexconv.formats.datr.defaults import fewest_equations
from lexconv.formats.datr.patterns import Patterns
from lexconv.formats.datr.slots import slot_of
from lexconv.formats.datr.spelling import directive
from lexconv.formats.datr.terms import Atoms, Pattern, Variable
from lexconv.formats.datr.unrecorded import UNRECORDED_PATH
from lexconv.formats.datr.values import Column, feature_atoms
from lexconv.model import Pairs, Path
from lexconv.model.references import forms_in
from lexconv.morphology.cells import Grid

Equations = list[tuple[Pattern, str]]

_ATTRIBUTES, _CELLS, _STEMS, _FIRST_SLOT = range(4)
#: In the range of a variable, it is no atom.
_HYPHEN = "-"
#: Fewer affixes read better one by one.
_LEAST_JOINED = 3


class ParadigmWriter:
    """Variables are used only in a theory that has slots."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._atoms = {c.path: atoms for c, atoms in columns.atoms.items() if not c.is_sharing}
        self._cells = {cell for cell in columns.cells if _HYPHEN not in self._atoms[cell]}
        #: The right sides of each class's equations that may answer for an affix.
        self._classes: dict[str, dict[Pattern, str]] = {}
        shown = set(columns.shown)
        #: By its first atom, the section of a class in which a path stands.
        self._sections = {atoms[0]: _STEMS for atoms in self._atoms.values() if atoms not in shown}
        self._sections |= {atoms[0]: _ATTRIBUTES for atoms in shown}
        self._sections |= {self._atoms[cell][0]: _CELLS for cell in columns.cells}
        for number, slot in enumerate(columns.slots, _FIRST_SLOT):
            self._sections[feature_atoms(slot)[0]] = number

    @cached_property
    def _variables(self) -> CellVariables:
        return CellVariables(self._columns.cells, self._columns.sound_nodes.variable_names())

    @cached_property
    def _patterns(self) -> Patterns:
        varying = {self._atoms[path] for path in self._cells | self._columns.affixes}
        return Patterns([*self._atoms.values(), UNRECORDED_PATH], varying, self._variables)

    @cached_property
    def _affixes(self) -> dict[str, list[Path]]:
        """Each slot's paths, in paradigm order."""
        rank = self._variables.rank
        by_slot: dict[str, list[Path]] = {slot: [] for slot in self._columns.slots}
        in_order = sorted(self._columns.affixes)
        for path in sorted(in_order, key=lambda p: [rank.get(a, -1) for a in self._atoms[p]]):
            by_slot[slot_of(path)].append(path)
        return by_slot

    def equations(
        self,
        own: list[Path],
        borrowed: list[Path],
        pairs: Pairs,
        main: str,
        parents: Mapping[str, Pairs],
    ) -> tuple[Equations, set[Path]]:
        """Give a node's equations with variables and for affixes, and the paths that they settle.

        It has the `borrowed` paths from its other `parents`, and the rest from the `main` one.
        """
        affixes = self._columns.affixes.intersection([*own, *borrowed])
        built = [path for path in own if path in self._cells and forms_in(pairs[path])]
        cells = {self._atoms[path]: self._columns.terms(path, pairs[path]) for path in built}
        equations: Equations = []
        settled = set(affixes)
        for left, right, covered in self._patterns.equations(cells):
            equations.append((left, right))
            settled.update(Column.of_atoms(atoms).path for atoms in covered)
        for slot in filter(set(map(slot_of, affixes)).__contains__, self._affixes):
            wanted: dict[Atoms, list[str]] = {}
            for path in filter(pairs.__contains__, self._affixes[slot]):
                atoms, side = self._atoms[path], self._columns.right_side(path, pairs[path])
                # A class states the value that defines it, although it could inherit that.
                is_restated = path in affixes and parents.get(main, {}).get(path) == pairs[path]
                giving = (name for name in parents if self._answer(name, atoms) == side)
                wanted[atoms] = [side] if is_restated else [side, *giving]
            equations += self._joined(list(fewest_equations(wanted, given=main or None)))
        return equations, settled

    def define(self, node: str, equations: Equations) -> None:
        """Note a class's equations. Its defaults answer even for affixes that it does not have."""
        sides = self._classes[node] = {}
        for left, side in equations if self._columns.slots else ():
            if left and isinstance(last := left[-1], Variable):
                sides |= {(*left[:-1], atom): side for atom in self._variables.ranges[last]}
            else:
                sides[left] = side

    def _answer(self, node: str, atoms: Atoms) -> str | None:
        side: str | None = node
        while side in self._classes:
            starts = (atoms[:end] for end in range(len(atoms), -1, -1))
            sides = self._classes[side]
            side = next((sides[start] for start in starts if start in sides), None)
        return side

    def _joined(self, equations: list[tuple[Atoms, str]]) -> Equations:
        """Put a variable for the last features of a slot's equations that are otherwise alike."""
        lasts: dict[tuple[Atoms, str], set[str]] = {}
        for left, side in equations:
            if left[-1] in self._variables.rank and left[-1] != _HYPHEN and left[2:]:
                lasts.setdefault((left[:-1], side), set()).add(left[-1])
        joined: dict[Pattern, str] = {}
        for left, side in equations:
            alike = lasts.get((left[:-1], side), set())
            if left[-1] in alike and len(alike) >= _LEAST_JOINED:
                joined[(*left[:-1], self._variables.variable(frozenset(alike)))] = side
            else:
                joined[left] = side
        return list(joined.items())

    def sections(self, equations: Equations) -> list[Equations]:
        """Divide a class into its attributes and cells, its stems, and each of its slots."""

        def place(equation: tuple[Pattern, str]) -> tuple[int, bool]:
            left = equation[0]
            section = self._sections.get(str(left[0]), _ATTRIBUTES) if left else _ATTRIBUTES
            is_general = section < _FIRST_SLOT and Variable in map(type, left)
            return (_CELLS, False) if is_general else (section, True)

        in_order = sorted(equations, key=place)
        sections = [list(own) for _, own in groupby(in_order, lambda e: max(place(e)[0], _CELLS))]
        if sections[1:] and [left for left, _ in sections[0]] == [()]:
            sections[:2] = [sections[0] + sections[1]]
        return sections

    def shown(self, has_layout: bool) -> Sequence[Pattern]:
        """Give the paths of #show, which keeps a table's own order if no comment does."""
        shown, cells = self._columns.shown, self._columns.cells
        if not self._columns.slots:
            return shown
        return self._patterns.shown(shown, not has_layout and Grid(cells).cells != cells)

    def declarations(self) -> str:
        ranges = self._variables.declarations() if self._columns.slots else ()
        return "".join(directive(f"vars {name}:", atoms) for name, atoms in ranges)
