"""Collects how the stems of a lexeme differ, with the cells and affixes that each stem has."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from os.path import commonprefix
from typing import NamedTuple

from lexconv.morphology.alignment import common_end
from lexconv.morphology.first_cuts import Cut
from lexconv.morphology.words import Word

_LONGEST_CHANGE = 2
_MOST_STEMS = 8


class Stem(NamedTuple):
    text: str
    #: By its cell, the suffix of each word that has this stem.
    suffixes: dict[int, str]


class Change(NamedTuple):
    """Two stems, `head + old + tail` and `head + new + tail`. The first is in the earlier cell."""

    lexeme: int
    head: str
    old: str
    new: str
    tail: str
    base: Stem
    changed: Stem
    #: Whether the first of the two is the stem of the lexeme's first cell.
    is_from_first: bool


def changes_in(sample: Sequence[list[Word]], cuts: Sequence[list[Cut]]) -> list[Change]:
    """List the small differences between two stems of a lexeme."""
    return [
        change
        for lexeme, (words, own) in enumerate(zip(sample, cuts, strict=True))
        for change in _changes(lexeme, words, own)
    ]


def _changes(lexeme: int, words: list[Word], cuts: list[Cut]) -> Iterator[Change]:
    suffixes: dict[str, dict[int, str]] = defaultdict(dict)
    for word, cut in zip(words, cuts, strict=True):
        suffixes[cut.stem].setdefault(word.cell, cut.suffix)
    stems = [Stem(*item) for item in suffixes.items()][:_MOST_STEMS]
    for base, changed in combinations(stems, 2):
        head, old, new, tail = difference(base.text, changed.text)
        if max(len(old), len(new)) <= _LONGEST_CHANGE and (head or tail):
            yield Change(lexeme, head, old, new, tail, base, changed, base is stems[0])


def difference(one: str, other: str) -> tuple[str, str, str, str]:
    """Give the start that two stems share, what each has then, and the end that they share.

    >>> difference("katu", "kadu"), difference("takka", "taka")
    (('ka', 't', 'd', 'u'), ('tak', 'k', '', 'a'))
    """
    head = commonprefix([one, other])
    one, other = one[len(head) :], other[len(head) :]
    shared = len(common_end([one, other]))
    return head, one[: len(one) - shared], other[: len(other) - shared], one[len(one) - shared :]


def lexemes_with(changes: Sequence[Change]) -> int:
    return len({change.lexeme for change in changes})


def cells_of(changes: Sequence[Change]) -> Counter[int]:
    """Count how often each cell has the changed stem."""
    return Counter(cell for change in changes for cell in change.changed.suffixes)
