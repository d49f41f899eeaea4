"""Give the text of an element as a reader of the page would read it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from lexconv.formats.tei.xml_tree import VALUE_TAGS, tag_of

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

#: A no-break space is content, so only XML's own white space is ever reduced.
SPACE = " \t\r\n"
_SPACES = re.compile(f"[{SPACE}]+")

#: These hold running text, so the spaces between their children count even with no word there.
_PHRASES = {
    *("orth", "pron", "hyph", "syll", "stress", "def", "quote", "q", "note", "usg", "lbl", "tr"),
    *("colloc", "mentioned", "gloss", "term", "foreign", "ref", "oRef", "pRef", "title", "p", "l"),
    *("hi", "emph", "seg", "s", "phr", "w", "m", "sic", "corr", "abbr", "expan", "orig", "reg"),
}
#: These stand in a text without being a part of it.
_APART = VALUE_TAGS | {"note", "del", "fw", "index", "figure", "anchor", "milestone"}
_BREAKS = {"lb", "cb", "pb"}
#: The children of these are other readings of each other.
_CHOICES = {"choice", "app"}
_SOURCE_READINGS = {"sic", "orig", "abbr", "am", "rdg", "note"}


def single_spaced(text: str) -> str:
    """Reduce each run of XML's white space to one space, and strip the ends."""
    return _SPACES.sub(" ", text).strip(" ")


def has_own_text(element: Element) -> bool:
    """Tell whether more than white space stands directly in an element."""
    if (text := element.text) and text.strip(SPACE):
        return True
    return any((tail := child.tail) and tail.strip(SPACE) for child in element)


def is_text(element: Element) -> bool:
    """Tell whether an element holds running text, and does not only group its children."""
    return tag_of(element) in _PHRASES or has_own_text(element)


def running_text(element: Element) -> str:
    """Give the text with single spaces, one reading of each choice, and no notes or structures.

    >>> from lxml.etree import fromstring
    >>> running_text(fromstring("<def>a <hi>young</hi>  dog<note>rare</note></def>"))
    'a young dog'
    """
    if not len(element):
        return single_spaced(element.text or "")
    return single_spaced(_joined(_content(element)))


def text_in_place(element: Element) -> str:
    """Give what an element adds to the text around it, with the white space at its ends."""
    return _joined([element])


def _joined(parts: list[Element | str]) -> str:
    pieces = []
    pending = parts[::-1]
    while pending:
        if isinstance(part := pending.pop(), str):
            pieces.append(part)
        elif (tag := tag_of(part)) in _BREAKS:
            pieces.append("" if part.get("break") == "no" else " ")
        elif tag in _APART:
            continue
        elif len(part) or has_own_text(part):
            pending += reversed(_content(part))
        else:
            # It stands for a word or a letter that it does not spell, as `oRef` and `g` do.
            pieces += [part.text or "", f"<{tag.rpartition('}')[2]}/>", part.text or ""]
    return "".join(pieces)


def _content(element: Element) -> list[Element | str]:
    parts: list[Element | str] = []
    if is_text(element):
        parts.append(element.text or "")
        for child in element:
            parts += child, child.tail or ""
    elif tag_of(element) in _CHOICES:
        parts.append(min(element, key=lambda child: tag_of(child) in _SOURCE_READINGS))
    else:
        for child in element:
            if tag_of(child) not in _APART:
                parts += (" ", child) if parts else (child,)
    return parts
