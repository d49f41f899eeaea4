"""Covers cells with few paths that have variables.

A box is a set of atoms for each place in a path, and holds all the paths that can be made of them.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from lexconv.formats.datr.cell_variables import CellVariables
from lexconv.formats.datr.spelling import spell_terms
from lexconv.formats.datr.terms import Atoms, Descriptor, Pattern, Term, Variable, with_values
from lexconv.formats.datr.values import END_ATOM

Box = tuple[frozenset[str], ...]
_Tree = dict[str, "_Tree"]
#: Fewer paths in #show are not worth the declaration of a variable.
_LEAST_RANGE_SHOWN = 4


class _Template(NamedTuple):
    """What the cells of one equation have in common."""

    #: For each place in the path, the first place that has the same feature.
    firsts: tuple[int, ...]
    is_terminated: bool
    #: The right side, in which a variable is named by its place in the cell's path.
    terms: tuple[Term, ...]


class Patterns:
    """Writes equations with variables, which match none of the `known` paths but their own.

    The paths in `varying` are those in which a reference may have the features of its cell.
    """

    def __init__(
        self, known: Iterable[Atoms], varying: Collection[Atoms], variables: CellVariables
    ) -> None:
        self._varying, self._variables = varying, variables
        self._tree: _Tree = {}
        for atoms in known:
            tree = self._tree
            for atom in atoms:
                tree = tree.setdefault(atom, {})

    def equations(
        self, cells: Mapping[Atoms, Sequence[Term]]
    ) -> Iterator[tuple[Pattern, str, list[Atoms]]]:
        """Yield the left and right side of each equation for several cells, with those cells."""
        alike: dict[_Template, list[Atoms]] = {}
        for cell, terms in cells.items():
            places = {atom: Variable(str(cell.index(atom))) for atom in cell}
            template = _Template(_firsts(cell), cell[-1] == END_ATOM, self._replaced(terms, places))
            alike.setdefault(template, []).append(cell)
        for (firsts, _, terms), group in alike.items():
            for covered in self._parts(group, firsts):
                left = self._pattern(self._widened(covered, firsts), firsts)
                bound = {Variable(str(place)): term for place, term in enumerate(left)}
                yield left, spell_terms(with_values(terms, bound)), covered

    def _replaced(self, terms: Sequence[Term], places: dict[str, Variable]) -> tuple[Term, ...]:
        """Put a variable for each of the cell's features in a reference."""
        replaced: list[Term] = []
        for term in terms:
            if isinstance(term, Descriptor) and (path := term.path):
                if term.node:
                    term = term._replace(path=self._replaced(path, places))
                elif path in self._varying:
                    term = term._replace(path=tuple(places.get(str(a), a) for a in path))
            replaced.append(term)
        return tuple(replaced)

    def _parts(self, cells: list[Atoms], firsts: tuple[int, ...]) -> Iterator[list[Atoms]]:
        """Divide the cells until the box around a part holds no other path. Yield no single one."""
        if not cells[1:]:
            return
        box = _box_around(cells)
        others = set(self._matches(box, firsts)).difference(cells)
        if not others:
            yield cells
            return
        divisions = (_divided(cells, others, place, firsts) for place in sorted(set(firsts)))
        for part in min((parts for parts in divisions if parts[1:]), key=_unevenness):
            yield from self._parts(part, firsts)

    def _widened(self, cells: list[Atoms], firsts: tuple[int, ...]) -> Box:
        """Let a variable range over its whole dimension, where that matches no further path."""
        box = _box_around(cells)
        for place in sorted(set(firsts)):
            if len(box[place]) > 1 and (whole := self._variables.whole(box[place])) != box[place]:
                wider = tuple(whole if f == place else a for f, a in zip(firsts, box, strict=True))
                if len(self._matches(wider, firsts)) == len(cells):
                    box = wider
        return box

    def _matches(self, box: Box, firsts: tuple[int, ...]) -> list[Atoms]:
        """List the known paths, and the starts of longer ones, that are in the box."""
        found: list[tuple[Atoms, _Tree]] = [((), self._tree)]
        for place, (atoms, first) in enumerate(zip(box, firsts, strict=True)):
            found = [
                ((*start, atom), tree[atom])
                for start, tree in found
                for atom in tree.keys() & (atoms if first == place else {start[first]})
            ]
        return [start for start, _ in found]

    def _pattern(self, box: Box, firsts: tuple[int, ...]) -> Pattern:
        pattern: list[str | Variable] = []
        for atoms, first in zip(box, firsts, strict=True):
            if first < len(pattern):
                pattern.append(pattern[first])
            else:
                is_one = len(atoms) == 1
                pattern.append(min(atoms) if is_one else self._variables.variable(atoms, pattern))
        return tuple(pattern)

    def shown(self, paths: list[Atoms], keeps_order: bool) -> list[Pattern]:
        """Give patterns that stand for just these paths; with `keeps_order`, in this order."""
        alike: dict[tuple[tuple[int, ...], bool], list[Atoms]] = {}
        boxes: list[tuple[Box, tuple[int, ...]]] = []
        for atoms in paths:
            if atoms in self._varying:
                alike.setdefault((_firsts(atoms), atoms[-1] == END_ATOM), []).append(atoms)
            else:
                boxes.append((_box_around([atoms]), _firsts(atoms)))
        for (firsts, _), group in alike.items():
            boxes += ((box, firsts) for box in self._exact_boxes(group, firsts, ()))
        rank = {atoms: number for number, atoms in enumerate(paths)}
        boxes.sort(key=lambda each: min(map(rank.__getitem__, self._expanded(*each))))
        if keeps_order and [atoms for each in boxes for atoms in self._expanded(*each)] != paths:
            return list(paths)
        return [self._pattern(*each) for each in boxes]

    def _exact_boxes(
        self, cells: list[Atoms], firsts: tuple[int, ...], start: Box
    ) -> Iterator[Box]:
        """Join, from left to right, the features that the same rests of paths follow."""
        if (place := len(start)) == len(firsts):
            yield start
        elif firsts[place] < place:
            yield from self._exact_boxes(cells, firsts, (*start, start[firsts[place]]))
        else:
            for part in _divided(cells, cells, place, firsts):
                atoms = frozenset(cell[place] for cell in part)
                is_worth = self._variables.is_declared(atoms) or len(atoms) >= _LEAST_RANGE_SHOWN
                for some in [atoms] if is_worth else map(frozenset, zip(sorted(atoms))):
                    own = [cell for cell in part if cell[place] == min(some)]
                    yield from self._exact_boxes(own, firsts, (*start, some))

    def _expanded(self, box: Box, firsts: tuple[int, ...]) -> Iterator[Atoms]:
        free = sorted(set(firsts))
        for atoms in product(*(self._variables.ordered(box[place]) for place in free)):
            yield tuple(atoms[free.index(first)] for first in firsts)


def _firsts(cell: Atoms) -> tuple[int, ...]:
    return tuple(map(cell.index, cell))


def _box_around(cells: list[Atoms]) -> Box:
    return tuple(map(frozenset, zip(*cells, strict=True)))


def _divided(
    cells: list[Atoms], others: Iterable[Atoms], place: int, firsts: tuple[int, ...]
) -> list[list[Atoms]]:
    """Divide the cells at one place. Features stay together if the `others` treat them alike."""
    elsewhere = [first for first in set(firsts) if first != place]
    company: dict[str, set[Atoms]] = {cell[place]: set() for cell in cells}
    for other in others:
        company[other[place]].add(tuple(other[n] for n in elsewhere))
    parts: dict[frozenset[Atoms], list[Atoms]] = {}
    part_of = {atom: parts.setdefault(frozenset(rests), []) for atom, rests in company.items()}
    for cell in cells:
        part_of[cell[place]].append(cell)
    return list(parts.values())


def _unevenness(parts: list[list[Atoms]]) -> tuple[int, int]:
    """Few parts are best, and among those the division with the largest."""
    return len(parts), -max(map(len, parts))
