"""The equation in which an entry lists the cells whose form was not recorded.

Commas part the cells. A start of a path stands for all the shown paths that have it, and a cell
is followed by its mark in brackets, if the table has one.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from lexconv.formats.datr.spelling import spell_terms
from lexconv.formats.datr.terms import Atoms, Pattern
from lexconv.formats.datr.theory import Definition, Theory
from lexconv.formats.datr.values import Column, path_of
from lexconv.model import Hierarchy, Pairs, Path, Value
from lexconv.model.paths import UNRECORDED
from lexconv.model.unrecorded import unrecorded_cells, unrecorded_value
from lexconv.model.values import ABSENCE

UNRECORDED_PATH = (UNRECORDED,)
_COMMA = ","


class CellLists:
    """Spells and reads lists of the `shown` paths.

    >>> lists = CellLists([("nom", "sg"), ("nom", "pl"), ("gen", "sg"), ("gen", "pl")])
    >>> lists.atoms({"nom|pl": "?", "gen|sg": ABSENCE, "gen|pl": ABSENCE})
    ('nom', 'pl', '[?]', ',', 'gen')
    >>> lists.cells(("gen", "[n/a]"))
    {'gen|sg': 'n/a', 'gen|pl': 'n/a'}
    """

    def __init__(self, shown: Iterable[Atoms]) -> None:
        #: For each cell, the starts of its path, the shortest first.
        self._starts: dict[Path, list[Atoms]] = {}
        self._below: dict[Path, list[Path]] = {}
        for whole in shown:
            cell, is_sharing = Column.of_atoms(whole)
            if not is_sharing:
                self._starts[cell] = [whole[: end + 1] for end in range(len(whole))]
                for start in self._starts[cell]:
                    self._below.setdefault(path_of(start), []).append(cell)
        self._rank = {cell: rank for rank, cell in enumerate(self._starts)}

    def atoms(self, gaps: Mapping[Path, Value]) -> Atoms:
        """Spell the cells with their marks. One that is not shown is left out."""
        atoms: list[str] = []
        listed: set[Path] = set()
        for cell in sorted(gaps.keys() & self._rank.keys(), key=self._rank.__getitem__):
            if cell not in listed:
                start = self._shortest_start(cell, gaps)
                listed.update(self._below[path_of(start)])
                atoms += map(_punctuation_escaped, start)
                atoms += [_COMMA] if gaps[cell] == ABSENCE else [f"[{gaps[cell]}]", _COMMA]
        return tuple(atoms[:-1])

    def equations(self, gaps: Mapping[Path, Value]) -> list[tuple[Pattern, str]]:
        """Give the equation that lists the cells, if there are any."""
        atoms = self.atoms(gaps)
        return [(UNRECORDED_PATH, spell_terms(atoms))] if atoms else []

    def _shortest_start(self, cell: Path, gaps: Mapping[Path, Value]) -> Atoms:
        *shorter, whole = self._starts[cell]
        for start in shorter:
            below = self._below[path_of(start)]
            if below[0] == cell and below[1:] and all(gaps.get(c) == gaps[cell] for c in below):
                return start
        return whole

    def cells(self, atoms: Atoms) -> dict[Path, Value]:
        """Give each shown cell that the atoms list, with its mark."""
        gaps: dict[Path, Value] = {}
        start: Atoms = ()
        mark: Value = ABSENCE
        for atom in (*atoms, _COMMA):
            if atom == _COMMA:
                gaps |= dict.fromkeys(self._below.get(path_of(start), ()), mark)
                start, mark = (), ABSENCE
            elif atom.startswith("["):
                mark = atom[1:].removesuffix("]")
            else:
                start += (atom,)
        return gaps

    def listed_by(self, node: Definition) -> dict[Path, Value]:
        slot = node.shape.slots.get(UNRECORDED_PATH)
        if not slot or not slot.is_plain or not slot.rule.terms or UNRECORDED in self._starts:
            return {}
        return self.cells(node.runs[slot.first_run])


def _punctuation_escaped(atom: str) -> str:
    return f"_x{ord(atom[0]):04X}_{atom[1:]}" if atom == _COMMA or atom[:1] == "[" else atom


def without_list(pairs: Pairs) -> Pairs:
    """Leave out the unrecorded cells. They have no column, and no class states them."""
    if not unrecorded_cells(pairs.get(UNRECORDED)):
        return pairs
    return {path: value for path, value in pairs.items() if path != UNRECORDED}


def has_lists(theory: Theory) -> bool:
    return any(UNRECORDED_PATH in shape.slots for shape in theory.shapes)


def with_unrecorded(
    hierarchy: Hierarchy, theory: Theory, nodes: list[str], shown: list[Atoms]
) -> Hierarchy:
    """Give the entries, which are these `nodes`, the cells that they list."""
    if UNRECORDED_PATH in shown or not has_lists(theory):
        return hierarchy
    lists = CellLists(shown)
    for entry, node in zip(hierarchy.entries, nodes, strict=True):
        if gaps := lists.listed_by(theory.nodes[node]):
            entry.features = entry.features | {UNRECORDED: unrecorded_value(gaps)}
    return replace(hierarchy, hidden=hierarchy.hidden | {UNRECORDED})
