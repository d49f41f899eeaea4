"""Roots, and word forms as templates over a root's pieces, after Ahlberg, Forsberg and Hulden.

A root is the longest subsequence that all of a lexeme's forms share, in the fewest pieces. A
template is a form with a variable in place of each piece: `singen, sang, gesungen` has the root
`s, ng` and the templates `1i2en, 1a2, ge1u2en`. Here each character is one unit of `units.Units`.
"""

import re
from collections.abc import Sequence
from functools import cache

#: In a template, these characters stand for the first, second... piece of the root.
VARIABLES = "\x01\x02\x03\x04\x05\x06"
#: Stands between the variants of one cell.
OR = "\x1f"
#: What people put between the variants in one cell, or OR.
SEPARATOR = re.compile(r"(\s*[,;/|~\x1f]\s*)")

Root = tuple[str, ...]

_MOST_STATES = 2_000
#: The share of a lexeme's forms that may be suppletive, and so lack the root.
_MOST_SUPPLETIVE = 0.3


def root_of(forms: Sequence[str]) -> Root:
    """Find the pieces that the forms have in common.

    >>> root_of(["singen", "sang", "gesungen"])
    ('s', 'ng')
    >>> root_of(["go", "goes", "going", "gone", "went"])
    ('go',)
    """
    words = [word for form in forms for word in SEPARATOR.split(form)[::2] if word]
    distinct = sorted(set(words), key=lambda word: (len(word), word))
    if not distinct:
        return ()
    common = _longest_common(distinct)
    if 2 * len(common) < len(distinct[len(distinct) // 2]) and len(distinct) > 2:
        regular = _without_suppletive(words, distinct)
        if len(longer := _longest_common(regular)) >= (2 * len(common) + 1 if common else 2):
            distinct, common = regular, longer
    pieces: list[str] = []
    for unit in common:
        if pieces and _occurs_in_all([*pieces[:-1], pieces[-1] + unit], common, distinct):
            pieces[-1] += unit
        else:
            pieces.append(unit)
    while len(pieces) > len(VARIABLES):
        pieces.remove(min(pieces, key=len))
    return tuple(pieces)


def template_of(form: str, root: Root) -> str:
    """Put variables for the root's pieces. A form that lacks them stays as it is.

    >>> shown(template_of("gegeben", ("g", "b")))
    'ge1e2en'
    """
    parts = SEPARATOR.split(form)
    parts[::2] = (_word_template(word, root) for word in parts[::2])
    return "".join(parts)


def last_variable(template: str) -> int:
    return max(map(template.rfind, VARIABLES))


def shown(template: str) -> str:
    return template.translate(dict(enumerate("123456", 1)))


def _longest_common(words: list[str]) -> str:
    """The words come shortest first. Past a limit of work, the best found so far is taken."""
    if all(words[0] in word for word in words):
        return words[0]

    @cache
    def after(starts: tuple[int, ...]) -> str:
        best, first = "", words[0]
        for unit in dict.fromkeys(first[starts[0] :]):
            if len(first) - first.index(unit, starts[0]) <= len(best):
                break
            ends = tuple(word.find(unit, at) + 1 for word, at in zip(words, starts, strict=True))
            if all(ends) and not (best and after.cache_info().currsize > _MOST_STATES):
                best = max(best, unit + after(ends), key=len)
        return best

    return after((0,) * len(words))


def _without_suppletive(words: list[str], distinct: list[str]) -> list[str]:
    """The words that have the pair of units which most of them have, if few are left out."""
    pairs = [word[at : at + 2] for word in words for at in range(len(word) - 1)]
    counts = {pair: sum(pair in word for word in words) for pair in dict.fromkeys(pairs)}
    best = max(counts, key=counts.__getitem__, default="")
    is_usual = counts.get(best, 0) >= (1 - _MOST_SUPPLETIVE) * len(words)
    return [word for word in distinct if best in word] if is_usual else distinct


def _occurs_in_all(pieces: list[str], common: str, words: list[str]) -> bool:
    """Whether each word has these pieces in order, and then the rest of the common units."""
    wanted = [*pieces, *common[sum(map(len, pieces)) :]]
    return all(places_of(word, wanted) for word in words)


def places_of(word: str, pieces: Sequence[str]) -> list[int] | None:
    """Where the pieces stand in the word, as close together as they can."""
    best: list[int] | None = None
    start = word.find(pieces[0])
    while start >= 0:
        places = [start]
        for piece, before in zip(pieces[1:], pieces, strict=False):
            if (place := word.find(piece, places[-1] + len(before))) < 0:
                return best
            places.append(place)
        if not best or places[-1] - start < best[-1] - best[0]:
            best = places
        start = word.find(pieces[0], start + 1)
    return best


def _word_template(word: str, root: Root) -> str:
    places = places_of(word, root) if root else None
    for number, at in reversed(list(enumerate(places or ()))):
        word = word[:at] + VARIABLES[number] + word[at + len(root[number]) :]
    return word
