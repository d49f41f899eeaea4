"""Inflection classes below the declensions: each sets apart words that override the same defaults."""

from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from lexconv.induction.cohesive.lattice import Class
from lexconv.induction.cohesive.main_line import MainLine
from lexconv.induction.cohesive.profiles import FIRST_VALUE, Indices, Test

#: Only this many of a class's commonest exceptions are tried as definitions.
_MOST_TRIED = 64


class _Offer(NamedTuple):
    saved: int
    test: Test
    rows: Indices


def add_subclasses(line: MainLine, exact: list[int]) -> None:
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


def _best_offer(line: MainLine, each: Class, defaults: Indices, exact: list[int]) -> _Offer | None:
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
