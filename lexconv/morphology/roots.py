"""Gives each lexeme a root, and its stems as templates over that."""

from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix
from typing import NamedTuple

from lexconv.morphology.templates import VARIABLES, Root, root_of, template_of

#: A root is in pieces only if this many lexemes then have the same templates.
_FEWEST_WITH_PIECES = 3
#: A root in one piece is taken if it makes a class of this share of the size.
_NEARLY_AS_MANY = 0.8
#: Or else one of this size, if no more than this many sounds follow the root.
_MANY, _SHORT_END = 8, 2


class Rooted(NamedTuple):
    root: Root
    templates: tuple[str, ...]


def rooted(lexemes: Sequence[list[str]], has_stems: bool = True) -> list[Rooted]:
    """Take for the root what a lexeme's stems share if others share the rest, or else the first.

    Where no stem can be stated by itself, what the stems share is always the root.

    >>> [each.root for each in rooted([["rex", "reg"], ["lex", "leg"], ["iter", "itiner"]])]
    [('re',), ('le',), ('iter',)]
    """
    options = [(_by_start(stems), _by_pieces(stems)) if stems[1:] else None for stems in lexemes]
    by_start = Counter(each[0].templates for each in options if each)
    by_pieces = Counter(each[1].templates for each in options if each)
    found = []
    for stems, own in zip(lexemes, options, strict=True):
        best = _over((stems[0],), stems) if stems else Rooted((), ())
        if own:
            whole, pieces = own
            shared = by_pieces[pieces.templates] if pieces.root else 0
            is_short = max(map(len, whole.templates)) <= 1 + _SHORT_END
            enough = min(_NEARLY_AS_MANY * shared, _MANY if is_short else shared)
            # A root of one sound, the s of sing and sang, takes more words to believe in.
            fewest = 2 if "".join(whole.root)[1:] else _MANY
            fewest_with_pieces = _FEWEST_WITH_PIECES if len(pieces.root) >= len(stems) else 2
            if whole.root and by_start[whole.templates] >= max(fewest, enough):
                best = whole
            elif shared >= (fewest_with_pieces if has_stems else 1):
                best = pieces
        found.append(best)
    return found


def _by_start(stems: list[str]) -> Rooted:
    start = commonprefix(stems)
    return _over((start,) if start else (), stems)


def _by_pieces(stems: list[str]) -> Rooted:
    root = root_of(stems)
    return Rooted(root, tuple(template_of(stem, root) for stem in stems))


def _over(root: Root, stems: list[str]) -> Rooted:
    templates = (stem.replace(root[0], VARIABLES[0], 1) if root else stem for stem in stems)
    return Rooted(root, tuple(templates))
