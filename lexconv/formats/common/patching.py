"""Carries a change to one entry into the text that a person typed for it.

The entry is written afresh twice, as it was and as it is to be. Where those two texts differ, the
same is done to the typed text, in which all else stays.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from lexconv.formats.common.edit import Edit, indentation_at
from lexconv.model.hierarchy import Span

#: The key of the part that is an entry's name. No path has a lone surrogate.
NAME = "\ud800"
_SEPARATOR = re.compile(r"\s*[,&]?[ \t]*")
_BARE_GAP = re.compile(r"\s*[,&]?\s*")


class Part(NamedTuple):
    """A piece of an entry's text, which holds either a value or other parts."""

    start: int
    end: int
    #: What the value is for, such as a path. It is the same however the entry is laid out.
    key: str = ""
    value: Span | None = None
    children: Sequence["Part"] = ()
    #: What goes before the value where it is stated on its own, such as `HEAD.CASE `.
    label: str = ""


class Parted(NamedTuple):
    """A text, and the parts of one entry in it."""

    text: str
    parts: Sequence[Part]

    def values(self) -> dict[str, Part]:
        """Give the parts that hold a value, by key."""
        return {part.key: part for part in walk(self.parts) if part.value}

    def value_of(self, part: Part | None) -> str | None:
        return self.text[slice(*part.value)] if part and part.value else None


class Notation(Protocol):
    """What patching must know of a format."""

    #: Matches a token or a comment.
    token: re.Pattern[str]

    def parts(self, text: str, span: Span) -> list[Part]:
        """Divide the definition that stands at `span`."""

    def insertion(self, typed: Parted, going: set[str], new: Parted, part: Part) -> Edit | None:
        """Return the edit that states a part of `new` in the typed text, if there is a place."""

    def comments(self, text: str, span: Span) -> list[str]:
        """List the comments inside a definition."""


class TokenNotation:
    """The start of a `Notation` for a format whose grammar has tokens, comments among them."""

    def __init__(self, word: str, *comment_signs: str) -> None:
        """`word` is a regular expression for any token but punctuation."""
        self.token = re.compile(rf"{word}|\S")
        self._comment_signs = comment_signs

    def comments(self, text: str, span: Span) -> list[str]:
        words = self.token.findall(text, *span)
        return [word for word in words if word.startswith(self._comment_signs)]

    def tokens(self, text: str, span: Span) -> Iterator[re.Match[str]]:
        """Yield the tokens that are no comments."""
        found = self.token.finditer(text, *span)
        return (token for token in found if not token[0].startswith(self._comment_signs))


def walk(parts: Sequence[Part]) -> Iterator[Part]:
    """Yield the parts and all that are inside them."""
    for part in parts:
        yield part
        yield from walk(part.children)


def patch(notation: Notation, typed: Parted, before: str, after: str) -> list[Edit] | None:
    """Return the edits that change `typed` as `before` changes to `after`, or None if none do."""
    old, new = (Parted(text, notation.parts(text, (0, len(text)))) for text in (before, after))
    olds, news, present = old.values(), new.values(), typed.values()
    changed = [
        key
        for key in olds | news
        if _differ(notation.token, old.value_of(olds.get(key)), new.value_of(news.get(key)))
    ]
    going = {key for key in changed if key not in news}
    edits = list(_cuts(typed.text, typed.parts, going))
    for key in changed:
        if key in going:
            continue
        if key not in present and key in olds:
            # A dictionary may have its own markup around the same text.
            was = old.value_of(olds[key])
            alike = [p for p in present.values() if typed.value_of(p) == was and not p.label]
            present |= {key: alike[0]} if len(alike) == 1 else {}
        if key in present and (span := present[key].value):
            edits += _replacement(notation.token, typed.text, span, new.value_of(news[key]) or "")
        elif insertion := notation.insertion(typed, going, new, news[key]):
            edits.append(insertion)
        else:
            return None
    return list(dict.fromkeys(edits))


def _differ(token: re.Pattern[str], one: str | None, other: str | None) -> bool:
    """A value of several lines is laid out by what stands before it, which is no change to it."""
    if one and other and "\n" in one + other:
        return token.findall(one) != token.findall(other)
    return one != other


def _replacement(token: re.Pattern[str], text: str, span: Span, value: str) -> list[Edit]:
    """Replace a value token by token if it has as many as before, so that a list keeps its form."""
    old, new = list(token.finditer(text, *span)), [found[0] for found in token.finditer(value)]
    if len(old) != len(new) or len(old) < 2:
        return [Edit(*span, value)]
    return [Edit(*one.span(), word) for one, word in zip(old, new, strict=True) if one[0] != word]


def goes(part: Part, going: set[str]) -> bool:
    """Say whether nothing is left of a part once the values with these keys are gone."""
    if part.value:
        return part.key in going
    return bool(part.children) and all(goes(child, going) for child in part.children)


def _cuts(text: str, siblings: Sequence[Part], going: set[str]) -> Iterator[Edit]:
    """Cut each part that goes, with one separator. Comments between the parts stay."""
    stays = [not goes(part, going) for part in siblings]
    for place, part in enumerate(siblings):
        if stays[place]:
            yield from _cuts(text, part.children, going)
        elif any(stays[place:]) or not place:
            following = siblings[place + 1].start if siblings[place + 1 :] else part.end
            yield from _cut_with_gap(text, part, (part.end, following))
        else:
            yield from _cut_with_gap(text, part, (siblings[place - 1].end, part.start))


def _cut_with_gap(text: str, part: Part, gap: Span) -> list[Edit]:
    """Of a gap that has comments, only the separator and the blanks beside the part go."""
    if _BARE_GAP.fullmatch(text, *gap):
        return [Edit(part.start, part.end), Edit(*gap)]
    separator = _SEPARATOR.match(text, *gap)
    if not (separator and separator[0].strip()):
        return [Edit(part.start, part.end)]
    if gap[0] == part.end:
        return [Edit(part.start, separator.end())]
    before = text[slice(*gap)].rstrip(" \t")
    start = part.start if before.endswith("\n") else gap[0] + len(before)
    return [Edit(start, part.end), Edit(gap[0], gap[0] + len(separator[0].rstrip()))]


def beside(text: str, siblings: Sequence[Part], statement: str, separator: str = "") -> Edit | None:
    """Return the edit that puts a statement among others, on its own line if they have theirs."""
    for part in reversed(siblings):
        margin = indentation_at(text, part.start)
        if text.endswith(f"\n{margin}", 0, part.start):
            if not separator and text.startswith(("\n", "\r\n"), part.end):
                return Edit(part.end, part.end, f"\n{margin}{statement}")
            return Edit(part.start, part.start, f"{statement}{separator}\n{margin}")
    end = siblings[-1].end if siblings else None
    return None if end is None else Edit(end, end, f"{separator} {statement}")
