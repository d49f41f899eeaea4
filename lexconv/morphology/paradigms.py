"""Sorts lexemes into paradigms, which have one value for each stem and affix.

A lexeme's forms may allow several values for one of them, or, where it has gaps, any. It joins the
commonest paradigm that gives the forms which it has.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

_Key = TypeVar("_Key", bound=Hashable)

#: A lexeme is set against this many paradigms, the commonest first.
_MOST_TRIED = 200
_ROUNDS = 2


@dataclass(eq=False)
class Paradigm(Generic[_Key]):
    """Holds, for each stem and affix, the values that all its members allow."""

    values: dict[_Key, frozenset[str]] = field(default_factory=dict)
    lexemes: int = 0

    def agreement(self, row: Mapping[_Key, frozenset[str]]) -> int:
        """Count where a row agrees with it, or give -1 if it conflicts anywhere."""
        count, values = 0, self.values
        for key, allowed in row.items():
            if (own := values.get(key)) is not None:
                if own.isdisjoint(allowed):
                    return -1
                count += 1
        return count

    def take(self, row: Mapping[_Key, frozenset[str]], lexemes: int) -> None:
        self.lexemes += lexemes
        for key, allowed in row.items():
            self.values[key] = self.values.get(key, allowed) & allowed


def paradigms_of(
    rows: Sequence[Mapping[_Key, frozenset[str]]], sizes: Sequence[int]
) -> list[Paradigm[_Key]]:
    """Give each row its paradigm. `sizes` says how many lexemes have the row.

    >>> rows = [{"sg": frozenset("a"), "pl": frozenset("e")}, {"pl": frozenset("ei")}]
    >>> first, second = paradigms_of(rows, [1, 1])
    >>> first is second, second.values["pl"]
    (True, frozenset({'e'}))
    """
    order = sorted(range(len(rows)), key=lambda n: (-len(rows[n]), -sizes[n]))
    earlier: list[Paradigm[_Key]] = []
    homes: dict[int, Paradigm[_Key]] = {}
    for _ in range(_ROUNDS):
        # A row that came early, or that has gaps, may fit a paradigm that turned out commoner.
        successors: dict[Paradigm[_Key], Paradigm[_Key]] = {}
        paradigms: list[Paradigm[_Key]] = []
        for turn, number in enumerate(order):
            row = rows[number]
            model = _first_that_fits(row, earlier)
            home = successors.get(model) if model else _first_that_fits(row, paradigms)
            if not home or home.agreement(row) < 0:
                paradigms.append(home := Paradigm())
            if model:
                successors.setdefault(model, home)
            home.take(row, sizes[number])
            homes[number] = home
            if turn.bit_count() == 1:
                paradigms.sort(key=lambda each: -each.lexemes)
        earlier = sorted(paradigms, key=lambda each: -each.lexemes)
    return [homes[number] for number in range(len(rows))]


def _first_that_fits(
    row: Mapping[_Key, frozenset[str]], paradigms: list[Paradigm[_Key]]
) -> Paradigm[_Key] | None:
    """It must have values for half of the row, or else it fits only for lack of evidence."""
    return next((p for p in paradigms[:_MOST_TRIED] if 2 * p.agreement(row) >= len(row)), None)


def completed(paradigms: Sequence[Paradigm[_Key]], wanted: Sequence[_Key]) -> None:
    """Give each paradigm the `wanted` values that it lacks, from the paradigm most like it."""
    commonest = sorted(paradigms, key=lambda each: -each.lexemes)[:_MOST_TRIED]
    known = [dict(each.values) for each in commonest]
    for paradigm in paradigms:
        if missing := [key for key in wanted if key not in paradigm.values]:
            own = list(paradigm.values.items())
            alike = sorted(
                known, key=lambda o: -sum(not v.isdisjoint(o.get(k, ())) for k, v in own)
            )
            for key in missing:
                if found := next((other[key] for other in alike if key in other), None):
                    paradigm.values[key] = found


def popularity(paradigms: Sequence[Paradigm[_Key]]) -> dict[_Key, Counter[str]]:
    """Count for each stem and affix the lexemes that allow each value."""
    counts: dict[_Key, Counter[str]] = defaultdict(Counter)
    for paradigm in paradigms:
        for key, allowed in paradigm.values.items():
            counts[key].update(dict.fromkeys(allowed, paradigm.lexemes))
    return counts
