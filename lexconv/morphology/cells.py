"""The cells of a paradigm as a grid: their dimensions, and their order."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from lexconv.model import Path
from lexconv.morphology.features import DIMENSIONS, dimension_of, rank_of

#: Parts the features within one header, as in `nom.sg`, `Gen Sg` or `N;NOM;SG`.
_BETWEEN_FEATURES = re.compile(r"[\s._;:,/-]+")
_KNOWN_DIMENSIONS = list(DIMENSIONS)
#: These come first in whichever dimension they are: `dir` is a case in Hindi, and a voice in Cree.
_UNMARKED = ("none", "dir", "direct")


class Dimension(NamedTuple):
    """Holds features that never share a cell, such as the cases, in their usual order."""

    name: str
    features: tuple[str, ...]


class Grid:
    """Arranges cells by their features. A feature that all of them have is in no dimension.

    >>> grid = Grid(["N|ACC|PL", "N|NOM|PL", "N|ACC|SG", "N|NOM|SG"])
    >>> [dimension.name for dimension in grid.dimensions], grid.cells[:2]
    (['number', 'case'], ['N|NOM|SG', 'N|ACC|SG'])
    >>> grid.values["N|ACC|PL"]
    ('PL', 'ACC')
    """

    def __init__(self, cells: Sequence[Path]) -> None:
        features = _features(cells)
        common = set.intersection(*map(set, features.values())) if cells[1:] else set()
        features = {cell: [f for f in own if f not in common] for cell, own in features.items()}
        self.dimensions = _dimensions(list(features.values()))
        #: For each cell, its feature in each dimension, or None.
        self.values = {cell: self._values(own) for cell, own in features.items()}
        #: The cells in paradigm order.
        self.cells = sorted(cells, key=self._place)
        if self.dimensions[1:] and not any(own[1:] for own in features.values()):
            # Dimensions that never cross, as in `inf, 3sg, past`, give no order.
            self.cells = list(cells)

    def _values(self, features: Collection[str]) -> tuple[str | None, ...]:
        return tuple(
            next((feature for feature in features if feature in dimension.features), None)
            for dimension in self.dimensions
        )

    def _place(self, cell: Path) -> list[int]:
        places = []
        for dimension, feature in zip(self.dimensions, self.values[cell], strict=True):
            # The infinitive comes before the cells that say nothing of finiteness.
            unmarked = len(dimension.features) if dimension.name == "finiteness" else -1
            places.append(dimension.features.index(feature) if feature else unmarked)
        return places


def header_features(cell: Path) -> list[str]:
    """List all the words of a header, such as `nom` and `sg`."""
    return list(filter(None, _BETWEEN_FEATURES.split(cell.replace("|", " "))))


def _features(cells: Sequence[Path]) -> dict[Path, list[str]]:
    """List each cell's features. A header of several words is divided, unless that confuses two."""
    whole = {cell: list(dict.fromkeys(cell.split("|"))) for cell in cells}
    if any(len(own) > 1 for own in whole.values()):
        return whole
    divided = {cell: header_features(cell) for cell in cells}
    return divided if len(set(map(frozenset, divided.values()))) == len(cells) else whole


def _dimensions(cells: list[list[str]]) -> list[Dimension]:
    """Put each feature into a dimension with none of whose features it shares a cell."""
    beside: dict[str, set[str]] = {}
    places: dict[str, Counter[int]] = {}
    for own in cells:
        for place, feature in enumerate(own):
            beside.setdefault(feature, set()).update(own)
            places.setdefault(feature, Counter())[place] += 1
    groups: list[list[str]] = []

    def fit(feature: str, group: list[str]) -> tuple[bool, int, int]:
        """The best group is of the same kind, and has features that stand in the same company."""
        company = set().union(*(beside[other] for other in group))
        shared_places = sum(place in places[group[0]] for place in places[feature])
        return _kind(group) == dimension_of(feature), len(company & beside[feature]), shared_places

    for feature in sorted(beside, key=lambda each: dimension_of(each) is None):
        kind = dimension_of(feature)
        free = [group for group in groups if beside[feature].isdisjoint(group)]
        fitting = [g for g in free if (_kind(g) == kind if kind else any(fit(feature, g)[1:]))]
        if fitting:
            max(fitting, key=lambda group: fit(feature, group)).append(feature)
        else:
            groups.append([feature])
    return _named(groups)


def _kind(group: list[str]) -> str | None:
    return dimension_of(group[0])


def _named(groups: list[list[str]]) -> list[Dimension]:
    """Known dimensions have their usual names and order. The others are numbered, and go last."""
    unknown = len(_KNOWN_DIMENSIONS)
    groups.sort(key=lambda g: _KNOWN_DIMENSIONS.index(kind) if (kind := _kind(g)) else unknown)
    uses: Counter[str] = Counter()
    dimensions = []
    for group in groups:
        name = _kind(group) or "feature"
        uses[name] += 1
        ranks = {f: rank if (rank := rank_of(f)) is not None else unknown**2 for f in group}
        ranks |= {feature: -1 for feature in group if feature.casefold() in _UNMARKED}
        ordered = tuple(sorted(group, key=ranks.__getitem__))
        dimensions.append(Dimension(f"{name}{uses[name]}" if uses[name] > 1 else name, ordered))
    return dimensions
