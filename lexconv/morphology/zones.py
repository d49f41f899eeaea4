"""The stem space, after Bonami and Boyé: zones of cells that share a stem in nearly every word."""

from collections import Counter
from collections.abc import Hashable, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

#: For each cell, the number of a lexeme's stem there, or -1 where it has no form.
Pattern = tuple[int, ...]

_MOST_ZONES, _MOST_STEMS, _MOST_PATTERNS, _MOST_TRIED = 12, 8, 300, 40
#: What it costs to state a stem, beside a form that would have to be stated whole.
_STEM = 0.9
#: A zone must save more than one word's single form, since its stem has to be stated too.
_LEAST_SAVED = 1.05
#: A word that is alone in its pattern has this much of a say.
_ALONE = 0.25


class Zones(NamedTuple):
    #: Each cell's zone.
    of_cell: list[int]
    #: For each zone, the one whose stem it has by default. That of the first cell is its own.
    parents: list[int]


class _Sample(NamedTuple):
    """The commonest patterns."""

    #: By pattern, stem and cell, whether the cell has that stem.
    has: NDArray[np.float64]
    #: How many words have each pattern, and how many statements each of its stems takes.
    words: NDArray[np.float64]
    statements: NDArray[np.float64]


def stem_space(patterns: Mapping[Pattern, Counter[Hashable]], cells: int) -> Zones:
    """Split the cells in two, again and again, while that spares the words enough whole forms.

    Each pattern comes with its words, counted by the templates of their stems.

    >>> stem_space({(0, 0, 1, 1): Counter({"i, a": 3})}, 4)
    Zones(of_cell=[0, 0, 1, 1], parents=[0, 0])
    """
    commonest = sorted(patterns, key=lambda each: -patterns[each].total())[:_MOST_PATTERNS]
    zones = np.zeros(cells, int)
    if not commonest:
        return Zones(zones.tolist(), [0])
    has = np.array(commonest)[:, None, :] == np.arange(_MOST_STEMS)[None, :, None]
    sample = _Sample(
        has.astype(float),
        np.array([patterns[each].total() for each in commonest], float),
        np.array([len(patterns[each]) for each in commonest], float),
    )
    splits = {0: _best_split(sample, zones == 0)}
    while len(splits) < _MOST_ZONES:
        zone = max(splits, key=lambda each: splits[each][0])
        saved, part = splits[zone]
        if saved < _LEAST_SAVED:
            break
        zones[part] = len(splits)
        for each in (zone, len(splits)):
            splits[each] = _best_split(sample, zones == each)
    numbers = {zone: number for number, zone in enumerate(dict.fromkeys(zones.tolist()))}
    zones = np.array([numbers[zone] for zone in zones.tolist()])
    return Zones(zones.tolist(), _parents(sample, zones))


def _parents(sample: _Sample, zones: NDArray[np.int_]) -> list[int]:
    """Link the zones into the tree in which a zone's stem is most often that of its parent."""
    counts = np.stack([sample.has @ (zones == zone) for zone in range(zones.max() + 1)])
    stems = np.where(counts.max(axis=2) > 0, counts.argmax(axis=2), -1)
    same = ((stems[:, None] == stems[None]) & (stems >= 0)) @ sample.words
    parents = {0: 0}
    while open_zones := [zone for zone in range(len(same)) if zone not in parents]:
        zone, parent = max(product(open_zones, parents), key=lambda link: same[link])
        parents[zone] = parent
    return [parents[zone] for zone in range(len(same))]


def _best_split(sample: _Sample, zone: NDArray[np.bool_]) -> tuple[float, NDArray[np.bool_]]:
    """Give what is saved by parting a zone, and its smaller part."""
    inside, weights = sample.has[:, :, zone], sample.words
    sizes = inside.sum(axis=2)
    seeds = (
        inside[p, s] > 0 for p, s in np.argwhere((sizes > 0) & (sizes < sizes.sum(1)[:, None]))
    )
    best: tuple[float, NDArray[np.bool_]] = 0.0, zone
    for seed in list({each.tobytes(): each for each in seeds}.values())[:_MOST_TRIED]:
        part = _settled(inside, weights, seed)
        here, there = (inside @ side for side in (part, ~part))
        spared = here.max(1) + there.max(1) - sizes.max(1)
        gains = np.maximum(0, spared * weights - _STEM * sample.statements)
        saved = float(gains.sum()) * (_ALONE if (gains > 0) @ weights < 2 else 1)
        if saved > best[0]:
            smaller = zone.copy()
            smaller[zone] = part if 2 * part.sum() < len(part) + (not part[0]) else ~part
            best = saved, smaller
    return best


def _settled(
    has: NDArray[np.float64], weights: NDArray[np.float64], part: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Move each cell to the side whose stem more words have there, as the seed may have gaps."""
    rows = np.arange(len(has))
    for _ in range(2):
        here, there = ((has @ side).argmax(axis=1) for side in (part, ~part))
        is_known = ((has @ part).max(1) > 0) & ((has @ ~part).max(1) > 0)
        pull = (weights * is_known) @ (has[rows, here] - has[rows, there])
        part = np.where(pull == 0, part, pull > 0)
    return part
