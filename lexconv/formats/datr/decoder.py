"""Turns the values that a theory gives a node into the path-value pairs of the model."""

from lexconv.errors import LexconvError
from lexconv.formats.datr.coding import KINDS_NODE, Column, Kind, decode, path_of
from lexconv.formats.datr.dump import Values
from lexconv.formats.datr.evaluator import Evaluator
from lexconv.formats.datr.spelling import spell_path
from lexconv.formats.datr.terms import Atoms
from lexconv.formats.datr.theory import Theory
from lexconv.model import MAX_DEPTH, TYPE, Leaf, Pairs, Value, paths
from lexconv.model.values import EMPTY_NODE, is_shared


def kinds_of(theory: Theory, shown: list[Atoms]) -> dict[Atoms, Kind]:
    """Find how each path's values are to be read, from the node PATH_KINDS if there is one."""
    evaluator, is_declared = Evaluator(theory), KINDS_NODE in (theory.hidden or ())
    kinds = {}
    for path in shown:
        atoms = evaluator.value(KINDS_NODE, path) if is_declared else None
        usual = Kind("atom" if Column.of_atoms(path).path == TYPE else None)
        kinds[path] = Kind.of_atoms(atoms) if atoms else usual
    return kinds


class Decoder:
    """A decoder reads the values of the `shown` paths, each according to its kind."""

    def __init__(self, theory: Theory, shown: dict[Atoms, Kind]) -> None:
        self._columns = [Column.of_atoms(path) for path in shown]
        #: Whether a reentrancy or an empty node has been met, which plain union cannot inherit.
        self.is_nested = False
        self._values: dict[tuple[Kind, Atoms], Value] = {}
        self._kinds = list(shown.values())
        firsts: dict[Column, Atoms] = {}
        for column, path in zip(self._columns, shown, strict=True):
            problem = None
            if column.path.count("|") >= MAX_DEPTH:
                problem = f"a path is deeper than the limit of {MAX_DEPTH} features"
            elif (first := firsts.setdefault(column, path)) != path:
                problem = f"{spell_path(first)} and {spell_path(path)} are one attribute"
            if problem:
                place = theory.shown.get(path) if theory.shown else None
                raise LexconvError(
                    place.problem(problem) if place else theory.source.problem(problem)
                )

    def pairs(self, values: Values) -> Pairs:
        """Turn one node's values into pairs, with its reentrancies restored."""
        pairs: Pairs = {}
        shared: Pairs = {}
        for position, atoms in values.items():
            path, is_sharing = self._columns[position]
            if is_sharing:
                shared[path] = Leaf("same", path_of(atoms))
                self.is_nested = True
                continue
            key = self._kinds[position], atoms
            if (value := self._values.get(key)) is None:
                value = self._values[key] = decode(atoms, key[0])
                self.is_nested |= value == EMPTY_NODE or is_shared(value)
            pairs[path] = value
        if not shared:
            return pairs
        # What is found at and below a shared path is only a copy.
        kept = {p: v for p, v in pairs.items() if shared.keys().isdisjoint(paths.prefixes(p))}
        return kept | {
            path: value
            for path, value in shared.items()
            if shared.keys().isdisjoint(paths.prefixes(path.rpartition("|")[0]))
        }
