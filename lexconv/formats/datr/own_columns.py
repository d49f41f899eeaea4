"""Spells paths and values as a theory that is edited already does."""

from collections.abc import Callable, Iterable

from lexconv.formats.datr.gaps import GAP_NODES, gap_node_name, gap_nodes
from lexconv.formats.datr.spelling import spell_node, spell_terms
from lexconv.formats.datr.terms import Atoms, Term
from lexconv.formats.datr.theory import Theory
from lexconv.formats.datr.values import END_ATOM, Column, Kind, encode, feature_atoms, kinds_of
from lexconv.model import Path, Value
from lexconv.model.references import forms_in
from lexconv.model.values import spelling


class OwnColumns:
    """The theory's vocabulary for the writer. It grows by the paths and gaps of the edit."""

    def __init__(
        self, theory: Theory, shown: list[Atoms], claim: Callable[[str], str], morphs: set[Path]
    ) -> None:
        self._theory, self._claim = theory, claim
        #: The paths whose text goes through sound rules.
        self._morphs = morphs if theory.spellers else set()
        self._lefts = {left for shape in theory.shapes for left in shape.slots}
        #: The paths that are shown, or are to be.
        self.shown = kinds_of(theory, shown)
        self.atoms = {Column.of_atoms(atoms): atoms for atoms in shown}
        self.rank = {column.path: rank for rank, column in enumerate(self.atoms)}
        self.has_sharing = True
        self.gap_nodes = {gap.value: node for node, gap in gap_nodes(theory).items()}
        #: The pairs in which a mark such as a dash is a gap.
        self.typed_gaps: set[tuple[Path, Value]] = set()
        self._stem_kind = next((kind for kind in self.shown.values() if kind.is_form), Kind())

    def include(self, columns: Iterable[Column], hidden: frozenset[Path]) -> list[Atoms]:
        """Take in the paths that are new, and give them. Those that are not hidden get shown."""
        new = {c: self.left_side(c) for c in columns if c not in self.atoms}
        for column, atoms in new.items():
            self.atoms[column] = atoms
            # Stems stand before the forms.
            rank = len(self.atoms) - (column.path in hidden) * 2**32
            self.rank.setdefault(column.path, rank)
            if column.path not in hidden:
                self.shown |= kinds_of(self._theory, [atoms])
        return list(new.values())

    def left_side(self, column: Column) -> Atoms:
        """Spell a path with an end marker if the theory has one there."""
        if column in self.atoms:
            return self.atoms[column]
        ended = (*column.atoms(), END_ATOM)
        return ended if ended in self._lefts else column.atoms()

    def is_defined(self, path: Path) -> bool:
        """Tell whether some equation has this left side. A helper that has none is a call."""
        return self.left_side(Column(path)) in self._lefts

    def right_side(self, path: Path, value: Value) -> str:
        if value in GAP_NODES or (path, value) in self.typed_gaps:
            return self.gap_node(value)
        kind = self.shown.get(self.left_side(Column(path)), self._stem_kind)
        return spell_terms(self._terms(value, kind._replace(in_sounds=path in self._morphs)))

    def gap_node(self, gap: Value) -> str:
        if gap not in self.gap_nodes:
            self.gap_nodes[gap] = self._claim(gap_node_name(gap))
        return spell_node(self.gap_nodes[gap])

    def stem_atoms(self, stem: Value) -> Atoms:
        kind = self._stem_kind._replace(assumed=None)
        return tuple(map(str, encode(spelling(stem) or "", kind, feature_atoms)))

    def _terms(self, value: Value, kind: Kind) -> list[Term]:
        if forms_in(value) and not kind.is_form:
            # The theory's atoms are read with spaces between them.
            kind = kind._replace(is_form=True, has_segments=True)
        return encode(value, kind, lambda path: self.left_side(Column(path)))

    def suits_prefix(self, prefix: Atoms, below: list[Path], path: Path, value: Value) -> bool:
        """Never, since a default would answer for the paths that the theory does not show."""
        return False
