"""The equation in which an entry lists the cells whose form was not recorded.

Commas part the cells. A start of a path stands for all the shown paths that have it, and a star for
any feature. A cell is followed by its mark in brackets, if the table has one.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from lexconv.formats.datr.spelling import INDENT, spell_terms
from lexconv.formats.datr.terms import Atoms, Pattern
from lexconv.formats.datr.theory import Definition, Theory
from lexconv.formats.datr.values import Column
from lexconv.model import Hierarchy, Pairs, Path, Value
from lexconv.model.paths import UNRECORDED
from lexconv.model.unrecorded import unrecorded_cells, unrecorded_value
from lexconv.model.values import ABSENCE

UNRECORDED_PATH = (UNRECORDED,)
_COMMA, _ANY = ",", "*"
_WIDTH = 72


class CellLists:
    """Spells and reads lists of the `shown` paths.

    >>> lists = CellLists([("nom", "sg"), ("nom", "pl"), ("gen", "sg"), ("gen", "pl")])
    >>> lists.equations({"nom|sg": "?", "nom|pl": ABSENCE, "gen|pl": ABSENCE})
    [(('{unrecorded}',), "nom sg '[?]' , * pl")]
    >>> lists.cells(("gen", "[n/a]"))
    {'gen|sg': 'n/a', 'gen|pl': 'n/a'}
    """

    def __init__(self, shown: Iterable[Atoms]) -> None:
        columns = ((Column.of_atoms(atoms), atoms) for atoms in shown)
        #: Each cell's path, as a list spells it.
        self._paths = {c.path: tuple(map(_escaped, a)) for c, a in columns if not c.is_sharing}
        self._rank = {cell: rank for rank, cell in enumerate(self._paths)}
        self._cells = {atoms: cell for cell, atoms in self._paths.items()}
        #: For each start of paths, the atoms that follow it.
        self._following: dict[Atoms, dict[str, None]] = {}
        for atoms in self._cells:
            for end, atom in enumerate(atoms):
                self._following.setdefault(atoms[:end], {})[atom] = None

    def equations(self, gaps: Mapping[Path, Value]) -> list[tuple[Pattern, str]]:
        """Give the equation that lists the cells, if any is shown."""
        rows: list[str] = []
        for item in map(spell_terms, self._items(gaps)):
            if rows and len(rows[-1]) + len(item) < _WIDTH:
                rows[-1] += f" {_COMMA} {item}"
            else:
                rows.append(item)
        return [(UNRECORDED_PATH, f" {_COMMA}\n{INDENT * 2}".join(rows))] if rows else []

    def _items(self, gaps: Mapping[Path, Value]) -> Iterator[Atoms]:
        listed: set[Path] = set()
        for cell in sorted(gaps.keys() & self._rank.keys(), key=self._rank.__getitem__):
            if cell not in listed:
                item, cells = self._widest(cell, gaps)
                listed.update(cells)
                yield item if gaps[cell] == ABSENCE else (*item, f"[{gaps[cell]}]")

    def _widest(self, cell: Path, gaps: Mapping[Path, Value]) -> tuple[Atoms, list[Path]]:
        """Drop the last features, and then star others, wherever that lists more of these gaps."""
        item, cells = self._paths[cell], [cell]

        def widen(wider: Atoms) -> None:
            nonlocal item, cells
            are_alike = all(gaps.get(other) == gaps[cell] for other in self._matches(wider))
            if are_alike and len(more := list(self._matches(wider))) > len(cells):
                item, cells = wider, more

        for end in reversed(range(1, len(item))):
            widen(item[:end])
        for place in range(len(item) - 1):
            widen((*item[:place], _ANY, *item[place + 1 :]))
        return item, cells

    def _matches(self, item: Atoms, start: Atoms = ()) -> Iterator[Path]:
        if len(start) >= len(item) and start in self._cells:
            yield self._cells[start]
            if len(start) == len(item):
                return
        following = self._following.get(start, {})
        atom = item[len(start)] if len(start) < len(item) else _ANY
        for each in following if atom == _ANY else following.keys() & {atom}:
            yield from self._matches(item, (*start, each))

    def cells(self, atoms: Atoms) -> dict[Path, Value]:
        """Give each shown cell that the atoms list, with its mark."""
        gaps: dict[Path, Value] = {}
        item: Atoms = ()
        mark: Value = ABSENCE
        for atom in (*atoms, _COMMA):
            if atom == _COMMA:
                gaps |= dict.fromkeys(self._matches(item) if item else (), mark)
                item, mark = (), ABSENCE
            elif atom.startswith("["):
                mark = atom[1:].removesuffix("]")
            else:
                item += (atom,)
        return gaps

    def listed_by(self, node: Definition) -> dict[Path, Value]:
        slot = node.shape.slots.get(UNRECORDED_PATH)
        if not slot or not slot.is_plain or not slot.rule.terms or UNRECORDED in self._paths:
            return {}
        return self.cells(node.runs[slot.first_run])


def _escaped(atom: str) -> str:
    return f"_x{ord(atom[0]):04X}_{atom[1:]}" if atom in (_COMMA, _ANY) or atom[:1] == "[" else atom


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
