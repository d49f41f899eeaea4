"""Tells whether a context predicts which of several sounds occurs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable

#: How often each outcome was seen in each context.
Observations = Counter[tuple[str, str]]

#: A context predicts if it leaves at most this share of the errors of always guessing the same.
_ERRORS_LEFT = 0.25


def fewest_words(words: int, share: float) -> float:
    """Give how many of a cell's words must show an alternant. In a small table, one has to do."""
    return max(min(3, words // 6), 1, share * words)


def by_context(seen: Observations) -> dict[str, Counter[str]]:
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for (context, outcome), count in seen.items():
        outcomes[context][outcome] += count
    return outcomes


def totals(seen: Observations) -> Counter[str]:
    """Count each outcome."""
    counts: Counter[str] = Counter()
    for (_, outcome), count in seen.items():
        counts[outcome] += count
    return counts


def reduced(seen: Observations, context_of: Callable[[str], str]) -> Observations:
    """Keep only a part of each context."""
    found: Observations = Counter()
    for (context, outcome), count in seen.items():
        found[context_of(context), outcome] += count
    return found


def among(seen: Observations, outcomes: Collection[str]) -> Observations:
    return Counter({key: count for key, count in seen.items() if key[1] in outcomes})


def errors_left(seen: Observations) -> float:
    """Give the errors of guessing by the context, as a share of those made without it.

    >>> errors_left(Counter({("a", "lar"): 9, ("e", "ler"): 8, ("a", "ler"): 1}))
    0.1111111111111111
    """
    [(usual, most)] = totals(seen).most_common(1) or [("", 0)]
    blind = seen.total() - most
    errors = 0.0
    for counts in by_context(seen).values():
        # A context that was seen once is right by chance as much as by rule.
        errors += counts.total() - max(counts.values()) + (counts.total() == 1 > counts[usual]) / 4
    return errors / blind if blind else 1


def predicts(seen: Observations) -> bool:
    return errors_left(seen) <= _ERRORS_LEFT


def alternants(outcomes: Iterable[str], alternate: Callable[[str, str], bool]) -> list[str]:
    """Take the first outcome, and each later one that alternates with all those taken."""
    taken: list[str] = []
    for outcome in outcomes:
        if all(alternate(other, outcome) for other in taken):
            taken.append(outcome)
    return taken
