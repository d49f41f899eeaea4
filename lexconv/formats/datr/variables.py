"""Works out what each DATR variable ranges over, and which paths a left side stands for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import NamedTuple

from lexconv.errors import LexconvError
from lexconv.formats.datr.terms import Atoms, Pattern, Place, Variable

#: The most atoms in all ranges together.
MAX_RANGE_ATOMS = 1_000_000


class Range(NamedTuple):
    """The `atoms`, in their order; or, if it is `open`, every atom but those."""

    atoms: Mapping[str, None]
    open: bool = False

    def holds(self, atom: str) -> bool:
        """Tell whether the atom is in the range."""
        return (atom in self.atoms) != self.open


ANYTHING = Range({}, open=True)


class Declaration(NamedTuple):
    """A #vars line. `included` is None where it gives no range."""

    included: Pattern | None
    excluded: Pattern
    place: Place


class Variables:
    """Holds the ranges of a theory's variables, and matches left sides against paths."""

    def __init__(self, declarations: Mapping[Variable, Declaration]) -> None:
        self._ranges: dict[Variable, Range] = {}
        uses = {
            variable: [t for t in (*(d.included or ()), *d.excluded) if isinstance(t, Variable)]
            for variable, d in declarations.items()
        }
        try:
            order = [v for v in TopologicalSorter(uses).static_order() if v in declarations]
        except CycleError as error:
            variable = error.args[1][0]
            message = f"the range of {variable.name} depends on itself"
            raise LexconvError(declarations[variable].place.problem(message)) from error
        size = 0
        for variable in order:
            included, excluded, place = declarations[variable]
            size += sum(len(self.range(used).atoms) for used in uses[variable])
            if size > MAX_RANGE_ATOMS:
                message = f"the ranges hold more than the limit of {MAX_RANGE_ATOMS:,} atoms"
                raise LexconvError(place.problem(message))
            whole = ANYTHING if included is None else self._union(included)
            self._ranges[variable] = _without(whole, self._union(excluded))

    def range(self, term: str | Variable) -> Range:
        """Give the range of a variable. An atom's range is that atom alone."""
        return Range({term: None}) if isinstance(term, str) else self._ranges.get(term, ANYTHING)

    def bind(self, pattern: Pattern, path: Atoms) -> dict[Variable, str] | None:
        """Give the variables' values if pattern and path agree as far as both go, or else None."""
        bound: dict[Variable, str] = {}
        for term, atom in zip(pattern, path, strict=False):
            if isinstance(term, str):
                if term != atom:
                    return None
            elif bound.setdefault(term, atom) != atom or not self.range(term).holds(atom):
                return None
        return bound

    def is_finite(self, pattern: Pattern) -> bool:
        """Tell whether the pattern stands for a finite number of paths."""
        return not any(self.range(term).open for term in pattern)

    def example(self, pattern: Pattern) -> Atoms:
        """Give one path that the pattern matches."""
        ranges = map(self.range, pattern)
        return tuple("x" if one.open else next(iter(one.atoms), "x") for one in ranges)

    def instances(
        self,
        pattern: Pattern,
        start: Atoms = (),
        tried: Callable[[Variable], Iterable[str]] = lambda _: (),
    ) -> Iterator[Atoms]:
        """Give the paths that a pattern stands for and that begin with `start`.

        A variable whose range has no end takes only the atoms that `tried` gives for it.
        """
        bound = self.bind(pattern, start)
        if bound is None:
            return
        free = {t: self.range(t) for t in pattern if isinstance(t, Variable) and t not in bound}
        choices = (filter(r.holds, tried(v)) if r.open else r.atoms for v, r in free.items())
        for atoms in product(*choices):
            values = bound | dict(zip(free, atoms, strict=True))
            yield tuple(term if isinstance(term, str) else values[term] for term in pattern)

    def _union(self, terms: Pattern) -> Range:
        ranges = [self.range(term) for term in terms]
        named = dict.fromkeys(atom for one in ranges if not one.open for atom in one.atoms)
        if gaps := [one.atoms for one in ranges if one.open]:
            left_out = (a for a in gaps[0] if a not in named and all(a in gap for gap in gaps))
            return Range(dict.fromkeys(left_out), open=True)
        return Range(named)


def _without(whole: Range, part: Range) -> Range:
    if whole.open and not part.open:
        return Range({**whole.atoms, **part.atoms}, open=True)
    candidates = part.atoms if whole.open else whole.atoms
    return Range(dict.fromkeys(a for a in candidates if whole.holds(a) and not part.holds(a)))
