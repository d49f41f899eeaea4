"""Collects the clues: yes-or-no facts about an entry, from which its values are predicted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexconv.model import paths
from lexconv.model.values import spelling
from lexconv.report.audit.columns import Column, Integers, varied_columns
from lexconv.report.wording import visible

#: The source of a clue that comes from the entry's name and not from a column.
NAME = -1

_FEWEST_HOLDERS = 3
_MOST_VALUES = 128
_MOST_PER_PATTERN = 192
_FORM_COLUMNS = 2
_LONGEST_AFFIX = 4
_LAST_POSITION = 10
_LONGEST_FORM = 24


class Clue(NamedTuple):
    """`wording` completes "entries with ..."."""

    wording: str
    source: int
    is_spelling: bool
    #: A letter in the middle of a word is a poor reason to give, however well it predicts.
    is_obscure: bool = False


class Clues:
    """All clues, with quick answers to both "who has it?" and "what does it have?"."""

    def __init__(self, names: Sequence[str], columns: Sequence[Column]) -> None:
        found = [
            (clue, rows)
            for clue, rows in _all_clues(names, columns)
            if _FEWEST_HOLDERS <= len(rows) < len(names)
        ]
        self.wordings = [clue.wording for clue, _ in found]
        self.sources = np.array([clue.source for clue, _ in found], np.intp)
        self.is_spelling = np.array([clue.is_spelling for clue, _ in found], bool)
        self.is_obscure = np.array([clue.is_obscure for clue, _ in found], bool)
        self.bits = np.zeros((len(found), -(-len(names) // 64)), np.uint64)
        self._counts = np.zeros(len(names), np.intp)
        for _, rows in found:
            self._counts[rows] += 1
        self._starts = np.cumsum(self._counts) - self._counts
        self._by_entry = np.empty(self._counts.sum(), np.int32)
        free = self._starts.copy()
        for number, (_, rows) in enumerate(found):
            holders = np.zeros(len(names), bool)
            holders[rows] = True
            self.bits[number] = packed(holders)
            self._by_entry[free[rows]] = number
            free[rows] += 1

    def __len__(self) -> int:
        return len(self.wordings)

    def held_by(self, rows: Integers) -> tuple[Integers, NDArray[np.int32]]:
        """Every clue of the entries, each beside the place of its entry in `rows`."""
        counts = self._counts[rows]
        places = np.repeat(np.arange(len(rows)), counts)
        shifts = self._starts[rows] - (np.cumsum(counts) - counts)
        return places, self._by_entry[np.arange(len(places)) + shifts[places]]


def packed(flags: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """Pack one flag for each entry into 64-bit words."""
    bits = np.zeros(-(-len(flags) // 64) * 8, np.uint8)
    bits[: -(-len(flags) // 8)] = np.packbits(flags)
    return bits.view(np.uint64)


_Found = Iterator[tuple[Clue, NDArray[np.int32]]]


def _all_clues(names: Sequence[str], columns: Sequence[Column]) -> _Found:
    for source, column in enumerate(columns):
        label = paths.label(column.path)
        if len(column.values) > 1:
            yield Clue(f"a value for {label}", source, False), column.rows
        for code, value in enumerate(column.values[:_MOST_VALUES]):
            rows = column.rows[column.codes == code]
            yield Clue(f"{label} = {visible(value)}", source, False), rows
    yield from _spelling_clues(NAME, "a name", names, np.arange(len(names), dtype=np.int32))
    for source in varied_columns(columns)[:_FORM_COLUMNS]:
        column = columns[source]
        texts = [spelling(value) or "" for value in column.values]
        forms = [texts[code] for code in column.codes.tolist()]
        yield from _spelling_clues(source, paths.label(column.path), forms, column.rows)


def _spelling_clues(
    source: int, subject: str, texts: Sequence[str], rows: NDArray[np.int32]
) -> _Found:
    for pattern, pieces in _patterns(texts):
        holders: defaultdict[str, list[int]] = defaultdict(list)
        for place, piece in pieces:
            holders[piece].append(place)
        commonest = sorted(holders, key=lambda piece: (-len(holders[piece]), piece))
        for piece in filter(None, commonest[:_MOST_PER_PATTERN]):
            is_obscure = not pattern.startswith(("starting", "ending"))
            clue = Clue(f"{subject} {pattern.format(piece)}", source, True, is_obscure)
            yield clue, rows[holders[piece]]


def _patterns(texts: Sequence[str]) -> Iterator[tuple[str, Iterator[tuple[int, str]]]]:
    for length in range(1, _LONGEST_AFFIX + 1):
        long_enough = [text if len(text) >= length else "" for text in texts]
        yield 'starting with "{}"', enumerate([text[:length] for text in long_enough])
        yield 'ending in "{}"', enumerate([text[-length:] for text in long_enough])
    for at in range(1, _LAST_POSITION):
        yield f'having "{{}}" in place {at + 1}', enumerate([text[at : at + 1] for text in texts])
    letters = ((i, letter) for i, text in enumerate(texts) for letter in set(text[:_LONGEST_FORM]))
    yield 'containing "{}"', letters
