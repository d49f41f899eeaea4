"""The changes that turn one cell's form into another's, at the end of a word and at its start.

*Mann, Männer* changes at its end: it adds *er*, and has *ä* for the *a* of the last syllable. A
change at the start is the same on the words written backwards.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from itertools import count
from os.path import commonprefix
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexconv.morphology.templates import places_of, root_of
from lexconv.morphology.words import Forms

#: One sound in common may be chance, unless at most so many stand before it in the two texts.
_NEAR = 3
_REMEMBERED = 1 << 16


class Edit(NamedTuple):
    """Replaces sounds inside a stem."""

    old: str
    new: str
    #: The number of vowels that follow in the stem. For an insertion, that of all sounds.
    place: int


class Change(NamedTuple):
    """Replaces an ending, and edits the stem before it."""

    old: str
    new: str
    edits: tuple[Edit, ...] = ()


class Side(NamedTuple):
    """The changes that some pairs of forms make at one end."""

    changes: list[Change]
    #: For each pair, the number of its change.
    numbers: NDArray[np.intp]

    @classmethod
    def of(cls, changes: Sequence[Change]) -> "Side":
        numbers = dict(zip(dict.fromkeys(changes), count(), strict=False))
        found = np.fromiter(map(numbers.__getitem__, changes), np.intp, len(changes))
        return cls(list(numbers), found)


class Column(NamedTuple):
    """The changes from one cell to another, of the `lexemes` that have both."""

    lexemes: NDArray[np.intp]
    starts: Side
    ends: Side


#: For each cell, what stands before the lexeme's core, backwards, and what stands after it.
Halves = dict[int, tuple[str, str]]


class Changes:
    """Finds the changes between any two cells of the known lexemes, when they are first needed."""

    def __init__(self, lexemes: Sequence[Forms], vowels: Collection[str]) -> None:
        self._vowels = vowels
        self._halves = list(map(self.halves, lexemes))
        self._bearers: dict[int, list[int]] = defaultdict(list)
        for number, forms in enumerate(lexemes):
            for cell in forms:
                self._bearers[cell].append(number)
        self.between, self.change = cache(self._between), cache(self._change)
        self.applied = lru_cache(_REMEMBERED)(self._applied)

    def halves(self, forms: Forms) -> Halves:
        """Divide a lexeme's forms at a piece of their root, the core."""
        core = self._core(list(forms.values()))
        halves = {}
        for cell, form in forms.items():
            before, found, after = form.partition(core) if core else ("", "", "")
            halves[cell] = (before[::-1], after) if found else ("", form)
        return halves

    def _core(self, forms: list[str]) -> str:
        """Take the longest piece, or the one before a vowel that changes in front of that."""
        if not (root := root_of(forms)):
            return ""
        number = root.index(max(root, key=len))
        placed = [(form, places) for form in forms if (places := places_of(form, root))]
        while number and all(
            sound in self._vowels
            for form, places in placed
            for sound in form[places[number - 1] + len(root[number - 1]) : places[number]]
        ):
            number -= 1
        return root[number]

    def _between(self, source: int, target: int) -> Column:
        lexemes = [n for n in self._bearers[target] if source in self._halves[n]]
        pairs = [(self._halves[n][source], self._halves[n][target]) for n in lexemes]
        starts = Side.of([self.change(old[0], new[0]) for old, new in pairs])
        ends = Side.of([self.change(old[1], new[1]) for old, new in pairs])
        return Column(np.array(lexemes, np.intp), starts, ends)

    def likewise(self, old: str, new: str, form: str) -> str | None:
        """Change a form as `old` changes into `new`.

        >>> Changes([], "aäe").likewise("Mann", "Männer", "Wald")
        'Wälder'
        """
        before, after = self.halves({0: old, 1: new}).values()
        ended = self.applied(self.change(before[1], after[1]), form)
        started = ended and self.applied(self.change(before[0], after[0]), ended[0][::-1])
        return started[0][::-1] if started else None

    def _change(self, old: str, new: str) -> Change:
        if shared := len(commonprefix([old, new])):
            return self.change(old[shared:], new[shared:])
        *pieces, (ending, new_ending) = _differences(old, new)
        edits = []
        for number, (before, after) in enumerate(pieces[::2]):
            rest = "".join(text for text, _ in pieces[2 * number + 1 :])
            if before or after:
                place = sum(map(self._vowels.__contains__, rest)) if before else len(rest)
                edits.append(Edit(before, after, place))
        return Change(ending, new_ending, tuple(edits))

    def _applied(self, change: Change, form: str) -> tuple[str, int] | None:
        """Give what the change makes of a form, and how many of its edits found no place."""
        if len(form) <= len(change.old) or not form.endswith(change.old):
            return None
        stem = form.removesuffix(change.old)
        edited, done, missed = "", 0, 0
        for edit in change.edits:
            if (at := self._place(edit, stem)) < done:
                missed += 1
            else:
                edited += stem[done:at] + edit.new
                done = at + len(edit.old)
        return edited + stem[done:] + change.new, missed

    def _place(self, edit: Edit, stem: str) -> int:
        if not edit.old:
            return len(stem) - edit.place
        vowels = 0
        for end in range(len(stem) - 1, 0, -1):
            vowels += stem[end] in self._vowels
            if vowels == edit.place and stem.endswith(edit.old, 0, end):
                return end - len(edit.old)
        return -1


def _differences(old: str, new: str) -> list[tuple[str, str]]:
    """Align two texts. The pieces differ and agree by turns, and the first and last may differ."""
    for size in range(min(len(old), len(new)), 0, -1):
        for start in range(len(old) - size + 1):
            block = old[start : start + size]
            at = new.find(block)
            if at >= 0 and (size > 1 or (max(start, at) <= 2 and start + at <= _NEAR)):
                before = _differences(old[:start], new[:at])
                return [
                    *before,
                    (block, block),
                    *_differences(old[start + size :], new[at + size :]),
                ]
    return [(old, new)]
