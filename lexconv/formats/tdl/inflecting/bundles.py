"""Divides the cells of a paradigm into bundles of features, which rules can state."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import and_, or_

from lexconv.model import Path
from lexconv.morphology.cells import Grid

#: For each dimension, the features that may be there. None stands for a cell without one.
Features = tuple[frozenset[str | None], ...]


class Paradigm:
    """Holds the cells in their order, and each dimension with all its features.

    >>> paradigm = Paradigm(["nom|sg", "acc|sg", "nom|pl", "acc|pl"])
    >>> is_singular = lambda cells, _: all(cell.endswith("sg") for cell in cells)
    >>> [cells for cells, _ in paradigm.bundles(is_singular)]
    [['nom|sg', 'acc|sg'], ['nom|pl'], ['acc|pl']]
    """

    def __init__(self, cells: Sequence[Path]) -> None:
        grid = Grid(cells)
        names, values = [each.name for each in grid.dimensions], grid.values
        if len(set(values.values())) < len(cells):
            names, values = ["form"], {cell: (cell,) for cell in cells}
        self.cells = grid.cells
        self._features = {cell: tuple(frozenset([f]) for f in values[cell]) for cell in self.cells}
        self._complete = set(self._features.values())
        #: For each dimension and feature, the cells that have it, as bits.
        self._bits: list[dict[str | None, int]] = [{} for _ in names]
        for place, cell in enumerate(self.cells):
            for bits, feature in zip(self._bits, values[cell], strict=True):
                bits[feature] = bits.get(feature, 0) | 1 << place
        self.dimensions = {name: list(bits) for name, bits in zip(names, self._bits, strict=True)}
        self.any_features: Features = tuple(map(frozenset, self._bits))

    def is_cell(self, features: Features) -> bool:
        return features in self._complete

    def bundles(
        self, allows: Callable[[list[Path], Features], bool]
    ) -> Iterator[tuple[list[Path], Features]]:
        """Widen the features of each free cell by those of later ones, as far as is allowed.

        `allows` gets the cells that the bundle would then have, and its features.
        """
        taken = 0
        for first, cell in enumerate(self.cells):
            if taken >> first & 1:
                continue
            bits, features = 1 << first, self._features[cell]
            for place in range(first + 1, len(self.cells)):
                if (taken | bits) >> place & 1:
                    continue
                wider = tuple(map(or_, features, self._features[self.cells[place]]))
                covered = self._covered(wider)
                if not covered & taken and allows(self._listed(covered), wider):
                    bits, features = covered, wider
            taken |= bits
            yield self._listed(bits), features

    def _covered(self, features: Features) -> int:
        pairs = zip(self._bits, features, strict=True)
        return reduce(and_, (sum(bits[feature] for feature in own) for bits, own in pairs))

    def _listed(self, bits: int) -> list[Path]:
        return [cell for place, cell in enumerate(self.cells) if bits >> place & 1]


def narrowed(words: Sequence[Features], features: Features) -> Iterator[Features]:
    """Unify each word's features with these, and leave out those that clash."""
    return filter(all, (tuple(map(and_, word, features)) for word in words))
