"""Lets the known lexemes vote on what a given form of a word becomes in another cell."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexconv.morphology.changes import Changes, Column, Side
from lexconv.morphology.likeness import Numbers

#: So many results are kept of the changes at a word's end, and of those at its start.
_MOST_ENDS, _MOST_STARTS = 5, 3
#: A change with less than this share of the leading one's votes is not tried.
_NEGLIGIBLE = 0.003
#: An edit that finds no place in the word leaves its change this share of its votes.
_MISSED = 0.2

#: The numbers of a side's changes and their votes, the strongest first.
_Tally = tuple[list[int], list[float]]


@dataclass(slots=True)
class Result:
    """What the changes at one end make of a form."""

    form: str
    #: How many edits of the strongest change found no place.
    missed: int
    #: The changes' numbers, the strongest first.
    numbers: list[int]
    votes: float = 0
    #: Its share of the votes for changes that apply, and those votes' share of all.
    share: float = 0
    coverage: float = 0
    #: The chance that two of the votes for changes that apply are for the same result.
    unanimity: float = 0


class Analogy(NamedTuple):
    """A form, by the changes of some lexemes at its end and of some at its start."""

    form: str
    column: Column
    end: Result
    start: Result

    def supporters(self) -> NDArray[np.bool_]:
        """Tell which of the column's lexemes make the form's end so."""
        agrees = np.zeros(len(self.column.ends.changes), bool)
        agrees[self.end.numbers] = True
        return agrees[self.column.ends.numbers]


def analogies(changes: Changes, column: Column, form: str, votes: Numbers) -> Iterator[Analogy]:
    """Yield the likely forms. The column's lexemes have `votes` for the end and for the start."""
    ends, starts = _ranked(column.ends, votes[0]), _ranked(column.starts, votes[1])
    for end in _results(changes, column.ends, ends, form)[:_MOST_ENDS]:
        for start in _results(changes, column.starts, starts, end.form[::-1])[:_MOST_STARTS]:
            yield Analogy(start.form[::-1], column, end, start)


def _ranked(side: Side, votes: Numbers) -> _Tally:
    totals = np.bincount(side.numbers, votes)
    order = (-totals).argsort(kind="stable")
    return order.tolist(), totals[order].tolist()


def _results(changes: Changes, side: Side, tally: _Tally, form: str) -> list[Result]:
    found: dict[str, Result] = {}
    least = cast = 0.0
    for number, votes in zip(*tally, strict=True):
        if votes <= least:
            break
        if applied := changes.applied(side.changes[number], form):
            text, missed = applied
            counted = votes * _MISSED**missed
            least = least or _NEGLIGIBLE * counted
            if text not in found:
                found[text] = Result(text, missed, [])
            found[text].numbers.append(number)
            found[text].votes += counted
            cast += counted
    results = sorted(found.values(), key=attrgetter("votes"), reverse=True)
    unanimity = sum([(result.votes / cast) ** 2 for result in results])
    coverage = cast / (sum(tally[1]) or 1)
    for result in results:
        result.share, result.coverage, result.unanimity = result.votes / cast, coverage, unanimity
    return results
