"""Chooses the cells from which a form is predicted."""

from collections import Counter
from collections.abc import Container, Sequence
from functools import cache
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexconv.morphology.cells import Grid
from lexconv.morphology.words import Forms

#: Stands for the entry's name as a cell, where the names are citation forms.
NAME = -1
#: The distance of two cells that no lexeme has together. No other is as great.
FAR = 30.0

#: A cell that at most so many lexemes have also borrows changes, by up to so many routes.
_FEW_BEARERS, _MOST_BORROWED = 2, 10
#: So many of the cells with the most similar features may lend their changes.
_LENDERS = 30
#: How much a pair of sounds counts that the source has and the target lacks, and how much it
#: counts against two cells that few lexemes have both.
_DROPPED, _UNPROVEN = 0.7, 8


class Route(NamedTuple):
    """Changes a word's form in `source` as known forms change from the cell `old` to `new`.

    Mostly those are the source and the wanted cell. Else they differ in the same features:
    *evlerde* becomes *evlerden* as *evde* becomes *evden*.
    """

    source: int
    old: int
    new: int


class Routes:
    """Knows how far the cells are from each other, in their forms and in their features."""

    def __init__(self, grid: Grid, sample: Sequence[Forms], bearers: Counter[int]) -> None:
        self._values = [grid.values[cell] for cell in grid.cells]
        self._cells = {values: cell for cell, values in enumerate(self._values)}
        numbers = {f: n for n, f in enumerate(dict.fromkeys(chain(*self._values)))}
        self._features = np.array([[numbers[f] for f in own] for own in self._values], np.int32)
        self._bearers = bearers
        #: By target and source, how much the forms differ.
        self.distances = _distances(sample, len(self._values))
        self._nearest, self._lenders = cache(self._by_distance), cache(self._by_features)
        self.features_apart = cache(self._features_apart)
        self.nearest_known = cache(self._nearest_known)

    def _features_apart(self, cell: int) -> list[int]:
        return list((self._features != self._features[cell]).sum(axis=1).tolist())

    def _nearest_known(self, cell: int) -> int:
        """Find the cell with the most similar features that any lexeme has."""
        known = (other for other in self._bearers if other != NAME)
        return min(known, key=self.features_apart(cell).__getitem__)

    def direct(self, target: int, sources: Container[int], most: int) -> list[Route]:
        """List the routes from the nearest of these cells."""
        cells = (cell for cell in self._nearest(target) if cell in sources)
        return [Route(cell, cell, target) for cell in islice(cells, most)]

    def borrowed(self, target: int, sources: Container[int]) -> list[Route]:
        """List routes through other cells, if few lexemes have the target."""
        if self._bearers[target] > _FEW_BEARERS:
            return []
        routes = (route for route in self._lenders(target) if route.source in sources)
        return list(islice(routes, _MOST_BORROWED))

    def _by_distance(self, target: int) -> list[int]:
        row = self.distances[target, :NAME]
        order = np.argsort(row, kind="stable")[: np.count_nonzero(row < FAR)]
        return [cell for cell in order.tolist() if cell != target]

    def _by_features(self, target: int) -> list[Route]:
        apart, wanted = self.features_apart(target), self._values[target]
        near = sorted(range(len(apart)), key=apart.__getitem__)[1 : _LENDERS + 1]
        costs = {}
        for source in near:
            changed = [(d, f) for d, f in enumerate(self._values[source]) if f != wanted[d]]
            for new in near:
                values = list(self._values[new])
                if all(values[dimension] == wanted[dimension] for dimension, _ in changed):
                    for dimension, feature in changed:
                        values[dimension] = feature
                    old = self._cells.get(tuple(values))
                    if old is not None and (distance := self.distances[new, old]) < FAR:
                        costs[Route(source, old, new)] = apart[source] + apart[new] + distance / 3
        # Routes from one source tend to make the same mistake.
        uses: Counter[int] = Counter()
        for route in sorted(costs, key=costs.__getitem__):
            costs[route] += uses[route.source]
            uses[route.source] += 1
        return sorted(costs, key=costs.__getitem__)


def _distances(sample: Sequence[Forms], cells: int) -> NDArray[np.float32]:
    """Count the pairs of sounds in which two forms of a lexeme differ. NAME is the last cell."""
    total, count = np.zeros((2, cells + 1, cells + 1), np.float32)
    for forms in sample:
        numbers: dict[tuple[str, str], int] = {}
        rows, columns = [], []
        for row, form in enumerate(forms.values()):
            for pair in pairwise(f"^{form}$"):
                rows.append(row)
                columns.append(numbers.setdefault(pair, len(numbers)))
        has = np.zeros((len(forms), len(numbers)), np.float32)
        has[rows, columns] = 1
        added = has @ (1 - has).T
        places = np.ix_(list(forms), list(forms))
        total[places] += added + _DROPPED * added.T
        count[places] += 1
    means = np.minimum((total + _UNPROVEN) / np.maximum(count, 1), FAR - 1)
    return np.where(count, means, FAR).astype(np.float32)
