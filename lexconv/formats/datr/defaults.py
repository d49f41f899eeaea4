"""Gives paths their values with the fewest equations, by defaults at shorter paths.

This is Hartigan's small parsimony on the tree of the paths: an equation is a change of state.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from lexconv.formats.datr.terms import Atoms


@dataclass
class _Fork:
    """A start of paths. A right side's `votes` are the forks below that do best with it."""

    below: dict[str, "_Fork"] = field(default_factory=dict)
    #: The right sides that are right for the path that ends here, if one does.
    allowed: Sequence[str] = ()
    votes: Counter[str] = field(default_factory=Counter)
    best: Sequence[str] = ()


def fewest_equations(
    wanted: Mapping[Atoms, Sequence[str]], given: str | None = None, shortest: int = 1
) -> Iterator[tuple[Atoms, str]]:
    """Yield left and right sides by which each path gets one of the right sides that it wants.

    Without an equation a path has the `given` one. No left side has fewer atoms than `shortest`.

    >>> wanted = {("case", "nom"): [""], ("case", "loc"): ["da"], ("case", "loc", "1"): ["da"]}
    >>> list(fewest_equations(wanted))
    [(('case',), ''), (('case', 'loc'), 'da')]
    """
    top = _Fork()
    for atoms, sides in wanted.items():
        fork = top
        for atom in atoms:
            fork = fork.below.get(atom) or fork.below.setdefault(atom, _Fork())
        fork.allowed = sides
    _vote(top)
    return _equations(top, (), given, shortest)


def _vote(fork: _Fork) -> None:
    for below in fork.below.values():
        _vote(below)
        fork.votes.update(below.best)
    sides = fork.allowed or list(fork.votes)
    most = max((fork.votes[side] for side in sides), default=0)
    fork.best = [side for side in sides if fork.votes[side] == most]


def _equations(
    fork: _Fork, atoms: Atoms, given: str | None, shortest: int
) -> Iterator[tuple[Atoms, str]]:
    if len(atoms) >= shortest and fork.best and given not in fork.best:
        side = "" if "" in fork.best else fork.best[0]
        saving = fork.votes[side] - 1 - (0 if given is None else fork.votes[given])
        is_needed = bool(fork.allowed) and given not in fork.allowed
        pays = saving > 0
        if len(atoms) == shortest:
            # The most general default says what is usual, or else that there is nothing.
            is_usual = fork.votes[side] * 2 > len(fork.below)
            pays = (pays and is_usual) if side else (pays or given is None)
        if is_needed or pays:
            given = side
            yield atoms, side
    for atom, below in fork.below.items():
        yield from _equations(below, (*atoms, atom), given, shortest)
