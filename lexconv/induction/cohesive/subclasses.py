"""Inflection classes: the declensions, and below them the words that override the same defaults."""

from collections.abc import Collection
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from lexconv.induction.cohesive.inflection import CITATION_ENDING
from lexconv.induction.cohesive.lattice import Class
from lexconv.induction.cohesive.main_line import MainLine
from lexconv.induction.cohesive.profiles import FIRST_VALUE, Indices, Test
from lexconv.model import Path

#: Only this many of a class's commonest exceptions are tried as definitions.
_MOST_TRIED = 64
#: Declensions and conjugations differ in at least this share of their attributes.
_DIFFERENT = 0.15
#: An attribute with fewer values is taken if it says this share of what the best one says.
_NEARLY_AS_MUCH = 0.83
_MOST_PROFILES = 2048


class _Offer(NamedTuple):
    saved: int
    test: Test
    rows: Indices


def add_inflection_classes(
    line: MainLine, tops: list[Class], hidden: Collection[Path], built: Collection[Path]
) -> None:
    """Grow classes below the `tops`. `built` are the paths at which rules give a stem or a form."""
    columns = {path: column for column, path in enumerate(line.profiles.paths)}
    stems = {path for path in hidden if path in built}
    endings = [n for path, n in columns.items() if path not in stems and n not in line.deferred]
    for top in tops:
        _add_declensions(line, top, endings, columns.get(CITATION_ENDING))
    _add_subclasses(line, {n for p, n in columns.items() if p not in hidden and p not in built})


def _add_declensions(line: MainLine, parent: Class, endings: list[int], cited: int | None) -> None:
    """Partition a class by the attribute that says most about its `endings`, in the fewest classes.

    The column of the `cited` form's ending is taken if it says about as much as any.
    """
    rows = line.profiles.as_rows(parent.members)[:_MOST_PROFILES]
    cells, weights = line.profiles.cells[rows][:, endings], line.profiles.weights[rows]
    kinds: dict[bytes, list[int]] = {}
    for column, own in zip(endings, cells.T, strict=True):
        if own.min() < own.max():
            firsts = np.unique(own, return_index=True, return_inverse=True)
            kinds.setdefault(firsts[1][firsts[2]].tobytes(), []).append(column)
    columns = {
        alike[0]: line.profiles.cells[rows, alike[0]].astype(np.intp) for alike in kinds.values()
    }
    copies = {alike[0]: len(alike) for alike in kinds.values()}
    entropies = {column: _entropy(own, weights) for column, own in columns.items()}
    compared = sorted(columns, key=lambda each: -entropies[each] * copies[each])[:_MOST_TRIED]
    told = {
        column: sum(
            copies[other] * (entropies[column] + entropies[other] - _entropy(pair, weights))
            for other in compared
            for pair in [columns[column] << 16 | columns[other]]
        )
        for column in compared
    }
    telling = [column for column in told if told[column] >= _NEARLY_AS_MUCH * max(told.values())]
    is_cited = {column: cited in alike for alike in kinds.values() for column in alike[:1]}
    if telling:
        best = min(telling, key=lambda each: (not is_cited[each], round(entropies[each], 6), each))
        if _differences(line, rows, columns[best], endings) >= _DIFFERENT * len(endings):
            line.partition(parent, cited if cited is not None and is_cited[best] else best)


def _entropy(values: Indices, weights: Indices) -> float:
    shares = np.bincount(np.unique(values, return_inverse=True)[1], weights) / weights.sum()
    return float(-(shares * np.log(shares)).sum().round(9))


def _differences(line: MainLine, rows: Indices, values: Indices, columns: list[int]) -> int:
    """Count the columns in which the two largest groups of rows with one value differ."""
    largest = np.argsort(-np.bincount(values, line.profiles.weights[rows]), kind="stable")[:2]
    unknown = np.full(len(line.profiles.paths), -1)
    one, other = (_with_majorities(line, rows[values == value], unknown) for value in largest)
    return int((one != other)[columns].sum())


def _add_subclasses(line: MainLine, exact: set[int]) -> None:
    """Add the subclass that saves most equations, again and again, to any class that has entries.

    A class's words are those with its value that no earlier sibling has taken. A column in `exact`,
    such as the gender, defines a class only if no sibling has taken any.
    """
    profiles, turn = line.profiles, count()
    defaults: dict[Class, Indices] = {}
    queue: list[tuple[int, int, Class, _Offer]] = []

    def offer(each: Class) -> None:
        if each not in defaults:
            above = defaults[each.parents[0]] if each.parents else np.full(len(profiles.paths), -1)
            defaults[each] = _with_majorities(line, profiles.as_rows(each.members), above)
        if each.direct and (found := _best_offer(line, each, defaults[each], exact)):
            heappush(queue, (-found.saved, next(turn), each, found))

    for each in line.classes:
        offer(each)
    while queue and len(line.classes) < line.limits.main_line:
        _, _, parent, (_, test, rows) = heappop(queue)
        line.classes.append(parent.subclass(profiles.as_bits(rows), test))
        offer(line.classes[-1])
        offer(parent)


def _with_majorities(line: MainLine, rows: Indices, above: Indices) -> Indices:
    """Give each column's cell that most of the rows have, or else the one from above."""
    if not len(rows):
        return above
    cells, weights = line.profiles.cells[rows].astype(np.intp), line.profiles.weights[rows]
    # A cell that most have is also the weighted median.
    order = np.argsort(cells, axis=0, kind="stable")
    middle = (2 * np.cumsum(weights[order], axis=0) > weights.sum()).argmax(axis=0)
    columns = np.arange(cells.shape[1])
    medians = cells[order[middle, columns], columns]
    is_most = 2 * (weights @ (cells == medians)) > weights.sum()
    return np.where(is_most & (medians >= FIRST_VALUE), medians, above)


def _best_offer(line: MainLine, each: Class, defaults: Indices, exact: set[int]) -> _Offer | None:
    profiles = line.profiles
    rows = profiles.as_rows(each.direct)
    varying = np.flatnonzero((profiles.cells[rows] != defaults).any(axis=0))
    cells, weights = profiles.cells[rows][:, varying].astype(np.intp), profiles.weights[rows]
    defaults = defaults[varying]
    places, columns = np.nonzero((cells != defaults) & (cells >= FIRST_VALUE))
    pairs, bearers = np.unique(columns << 16 | cells[places, columns], return_inverse=True)
    has = np.zeros((len(pairs), len(rows)), np.float32)
    has[bearers, places] = 1
    sizes = has @ weights
    is_large = np.flatnonzero(sizes >= line.limits.least)
    tried = is_large[np.argsort(-sizes[is_large], kind="stable")[:_MOST_TRIED]]
    groups = has[tried] * weights.astype(np.float32)
    # For each group and each value, how many have that value, and how many the default instead.
    having, keeping = groups @ has.T, (groups @ (cells == defaults))[:, pairs >> 16]
    gains = np.where(2 * having > sizes[tried, None], having - keeping - 1, 0).sum(axis=1) - 1
    is_late = np.isin(varying[pairs[tried] >> 16], line.deferred)
    for place in np.lexsort((pairs[tried], -gains, is_late & (gains > 0), gains <= 0)).tolist():
        column, cell = divmod(int(pairs[tried[place]]), 1 << 16)
        test, members = Test(int(varying[column]), cell), rows[has[tried[place]] > 0]
        is_exact = profiles.extent(test) & each.members == profiles.as_bits(members)
        if gains[place] > 0 and (is_exact or test.column not in exact):
            return _Offer(int(gains[place]), test, members)
    return None
