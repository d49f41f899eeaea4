"""Measures how alike two words are, apart from case and accents."""

import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from os.path import commonprefix

#: Longer text is no word form, and would be slow to align.
MAX_FORM = 100


class _Folding(dict[int, str]):
    """Takes case and accents off, one character for one, so that ä lines up with A."""

    def __missing__(self, code: int) -> str:
        base, *marks = list(unicodedata.normalize("NFD", chr(code)))
        plain = base if all(map(unicodedata.combining, marks)) else chr(code)
        self[code] = plain.lower()[0]
        return self[code]


_FOLDING = _Folding()


def fold(text: str) -> str:
    return text.translate(_FOLDING)


def common_end(texts: Iterable[str]) -> str:
    """Give what all the texts end with.

    >>> common_end(["ydı", "tı"])
    'ı'
    """
    return commonprefix([text[::-1] for text in texts])[::-1]


@lru_cache(maxsize=1 << 15)
def overlap(form: str, other: str) -> int:
    """Count the letters that two folded forms share, unless they are too few for a stem.

    >>> overlap("sang", "gesungen"), overlap("sang", "machte")
    (3, 0)
    """
    if form in other:
        return _letters(form)
    matches = SequenceMatcher(None, form, other, autojunk=False).get_matching_blocks()
    common = "".join(form[start : start + size] for start, _, size in matches)
    is_half = 2 * len(common) >= min(len(form), len(other))
    return _letters(common) if is_half and _letters(common) > 1 else 0


def _letters(text: str) -> int:
    """A character that is a syllable or more, as in Japanese and Korean, counts as two."""
    return len(text) + sum(unicodedata.east_asian_width(c) == "W" for c in text if c > "\u3000")
