"""Measures how alike two words are, apart from case and accents."""

import unicodedata
from difflib import SequenceMatcher

#: Longer text is no word form, and would be slow to align.
MAX_FORM = 100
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
