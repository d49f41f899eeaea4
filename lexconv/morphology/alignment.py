"""What the forms of one word have in common, and where that lies in each of them."""

import unicodedata
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

#: Longer text is no word form, and would be slow to align.
MAX_FORM = 100
_MOST_BLOCKS = 6
_GAP = "\0"

Span = tuple[int, int]


class _Folding(dict[int, str]):
    """Takes case and accents off, one character for one, so that ä lines up with A."""

    def __missing__(self, code: int) -> str:
        base, *marks = list(unicodedata.normalize("NFD", chr(code)))
        plain = base if all(map(unicodedata.combining, marks)) else chr(code)
        self[code] = "\1" if plain == _GAP else plain.lower()[0]
        return self[code]


_FOLDING = _Folding()


class Family(NamedTuple):
    """Forms, and the blocks of characters that occur in each of them, in order."""

    forms: list[str]
    blocks: list[str]

    def cuts(self) -> Iterator[list[Span]]:
        """The ways to cut a stem from every form. A stem runs from one block to a later one."""
        folded = [fold(form) for form in self.forms]
        blocks = self.blocks[:_MOST_BLOCKS]
        size = sum(map(len, blocks))
        for first in range(len(blocks)):
            for end in range(len(blocks), first, -1):
                if sum(map(len, blocks[first:end])) * 2 >= size:
                    yield [_trim(text, _span(text, blocks[first:end]) or (0, 0)) for text in folded]


def fold(text: str) -> str:
    return text.translate(_FOLDING)


def letters(blocks: list[str]) -> int:
    """A character that is a syllable or more, as in Japanese and Korean, counts as two."""
    text = "".join(blocks)
    return len(text) + sum(unicodedata.east_asian_width(c) == "W" for c in text if c > "\u3000")


def common_blocks(blocks: list[str], form: str) -> list[str]:
    """What is left of the blocks in a folded form; nothing if it is too little for a stem."""
    if _span(form, blocks):
        return blocks
    joined = _GAP.join(blocks)
    matches = SequenceMatcher(None, joined, form, autojunk=False).get_matching_blocks()
    common = [joined[start : start + size] for start, _, size in matches if size]
    is_half = sum(map(len, common)) * 2 >= min(sum(map(len, blocks)), len(form))
    return common if is_half and letters(common) > 1 else []


def families(forms: Iterable[str]) -> list[Family]:
    """Distinct forms in groups that share a stem. Suppletion gives several."""
    found: list[Family] = []
    for form in sorted(forms, key=len):
        folded = fold(form)
        shared = [common_blocks(family.blocks, folded) for family in found]
        sizes = [sum(map(len, blocks)) for blocks in shared]
        if any(sizes):
            best = sizes.index(max(sizes))
            found[best].forms.append(form)
            found[best].blocks[:] = shared[best]
        else:
            found.append(Family([form], [folded]))
    return found


def _span(text: str, blocks: list[str]) -> Span | None:
    """A tight stretch of the text that holds the blocks in order."""
    end = 0
    for block in blocks:
        if (start := text.find(block, end)) < 0:
            return None
        end = start + len(block)
    start = end
    for block in reversed(blocks):
        start = text.rfind(block, 0, start)
    return start, end


def _trim(text: str, span: Span) -> Span:
    """A stem keeps the marks on its last letter, and neither starts nor ends with a space."""
    start, end = span
    while end < len(text) and unicodedata.combining(text[end]):
        end += 1
    stem = text[start:end]
    if not stem.strip():
        return start, end
    return end - len(stem.lstrip()), start + len(stem.rstrip())
