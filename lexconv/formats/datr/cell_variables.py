"""Names and declares the variables that range over the features of cells."""

from collections.abc import Collection, Iterator, Sequence

from lexconv.formats.datr.spelling import spell_atom
from lexconv.formats.datr.terms import Atoms, Variable
from lexconv.formats.datr.values import feature_atoms
from lexconv.model import Path
from lexconv.morphology.cells import Grid

#: A variable for part of a dimension is named after the features that it has, or lacks, if so few.
_MOST_NAMED = 2


class CellVariables:
    """Has a variable for each dimension, such as `$case`, and for each part of one that is used."""

    def __init__(self, cells: Sequence[Path], taken: Collection[str] = ()) -> None:
        self._dimensions = {
            name: tuple(feature_atoms(feature)[0] for feature in features)
            for name, features in Grid(cells).dimensions
        }
        self._dimension_of = {a: name for name, own in self._dimensions.items() for a in own}
        #: The features in their usual order.
        self.rank = {atom: rank for rank, atom in enumerate(self._dimension_of)}
        self._taken = set(taken)
        self._by_range: dict[frozenset[str], list[Variable]] = {}
        self.ranges: dict[Variable, Atoms] = {}

    def ordered(self, atoms: Collection[str]) -> Atoms:
        return tuple(sorted(atoms, key=lambda atom: (self.rank.get(atom, -1), atom)))

    def whole(self, atoms: frozenset[str]) -> frozenset[str]:
        """Give all the features of the dimensions that these belong to."""
        return atoms.union(*(self._dimensions[name] for name in self._dimensions_of(atoms)))

    def is_declared(self, atoms: frozenset[str]) -> bool:
        return atoms in self._by_range

    def variable(self, atoms: frozenset[str], beside: Collection[object] = ()) -> Variable:
        """Give a variable with this range, which is none of those `beside` it in its path."""
        known = self._by_range.setdefault(atoms, [])
        if all(variable in beside for variable in known):
            name = first = f"${self._name(atoms)}"
            number = 1
            while name in self._taken:
                name = f"{first}_{(number := number + 1)}"
            self._taken.add(name)
            known.append(Variable(name))
            self.ranges[known[-1]] = self.ordered(atoms)
        return next(variable for variable in known if variable not in beside)

    def declarations(self) -> Iterator[tuple[str, list[str]]]:
        """Yield each variable's name and range, the whole dimensions first."""
        parts = {v for v, atoms in self.ranges.items() if self.whole(frozenset(atoms)) > set(atoms)}
        for variable in sorted(self.ranges, key=parts.__contains__):
            yield variable.name, list(map(spell_atom, self.ranges[variable]))

    def _dimensions_of(self, atoms: frozenset[str]) -> list[str]:
        names = {self._dimension_of.get(atom) for atom in atoms}
        return [name for name in self._dimensions if name in names]

    def _name(self, atoms: frozenset[str]) -> str:
        name = "_".join(self._dimensions_of(atoms)).replace(" ", "_") or "feature"
        lacking = self.ordered(self.whole(atoms) - atoms)
        if not lacking:
            return name
        few = min(self.ordered(atoms), ("not", *lacking), key=len)
        is_short = min(len(atoms), len(lacking)) <= _MOST_NAMED and "".join(few).isalnum()
        return "_".join([name, *few]) if is_short else f"some_{name}"
