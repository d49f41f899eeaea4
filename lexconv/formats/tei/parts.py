"""Finds where a TEI entry's text has its name, type and values."""

import re
from collections import Counter
from itertools import takewhile

from lexconv.formats.common.edit import Edit, indentation_at
from lexconv.formats.common.patching import Part, Parted, goes, walk
from lexconv.formats.tei.places import COMMENT, Place, locate
from lexconv.formats.tei.xml_tree import SCRAP_TAGS
from lexconv.model.hierarchy import Span

_ATTRIBUTE = "@"


class TeiNotation:
    """A part's key lists the elements down to it, each with its name or type, and its number."""

    token = re.compile(r"(?s:.+)")

    def __init__(self, doctype: str) -> None:
        #: Declares the entities that an entry may use.
        self._doctype = doctype

    def comments(self, text: str, span: Span) -> list[str]:
        return []  # they are the entry's docstring, and so are written with it

    def parts(self, text: str, span: Span) -> list[Part]:
        entry = locate(text, span, self._doctype)
        # A part of an entry that stands alone is read as if an `entry` were around it.
        return [_part(text, entry, f"/{_step(entry)} 1" if entry.tag in SCRAP_TAGS else "")]

    def insertion(self, typed: Parted, going: set[str], new: Parted, part: Part) -> Edit | None:
        """Copy the outermost element or attribute around the part that the typed text lacks."""
        staying = {each.key: each for each in walk(typed.parts) if not goes(each, going)}
        around = [each for each in walk(new.parts) if f"{part.key}/".startswith(f"{each.key}/")]
        depth = len(list(takewhile(lambda each: each.key in staying, around)))
        if not 0 < depth < len(around):
            return None
        parent, missing = staying[around[depth - 1].key], around[depth]
        element = locate(typed.text, (parent.start, parent.end), self._doctype)
        if missing.label == _ATTRIBUTE:
            end = element.start + len(f"<{element.name}")
            return Edit(end, end, new.text[missing.start : missing.end])
        # Neighbours that are all missing make one edit, so that they keep their order.
        siblings = [each for each in around[depth - 1].children if each.label != _ATTRIBUTE]
        place = siblings.index(missing)
        first = place - len(list(takewhile(lambda s: s.key not in staying, siblings[:place][::-1])))
        run = list(takewhile(lambda each: each.key not in staying, siblings[first:]))
        markup = [new.text[each.start : each.end].lstrip() for each in run]
        previous = staying[siblings[first - 1].key] if first else None
        return _inside(typed.text, element, previous, markup)


def _inside(text: str, element: Place, previous: Part | None, markup: list[str]) -> Edit:
    """Put markup in an element, after `previous` or else first, on lines as its children are."""
    gap = ""
    for child in element.children[:1]:
        if "\n" in text[element.content_start : child.start] and not element.has_text:
            gap = f"\n{indentation_at(text, child.start)}"
    content = "".join(gap + (m if gap else re.sub(r"\n\s*", "", m)) for m in markup)
    if element.content_start == element.end:
        return Edit(element.end - len("/>"), element.end, f">{content}</{element.name}>")
    end = previous.end if previous else element.content_start
    return Edit(end, end, content)


def _step(place: Place) -> str:
    named = place.attributes.get("name", place.attributes.get("type", ""))
    return place.tag if place.tag == "fs" else f"{place.tag} {named}"


def _part(text: str, element: Place, key: str) -> Part:
    """Running text is one value. So is a comment, an empty element, and an `f` without an `fs`.

    A part starts with the space before it, which thus goes when it does.
    """
    is_leaf = element.tag == "f" and all(child.tag != "fs" for child in element.children)
    is_empty = key and not (element.children or element.has_text or element.attributes)
    start = element.start
    while element.parent and text[start - 1].isspace():
        start -= 1
    if is_leaf or is_empty or not element.is_element:
        return Part(start, element.end, key, element.span)
    parts = [
        Part(*found.span(), f"{key}/@{found[1]}", found.span(), label=_ATTRIBUTE)
        for found in element.written_attributes(text)
    ]
    if element.has_text:
        content = element.content_start, element.content_end
        parts.append(Part(*content, f"{key}/text", content))
    seen: Counter[str] = Counter()
    for child in () if element.has_text else element.children:
        if child.is_element or (child.name == COMMENT and not key):
            seen[step := _step(child)] += 1
            parts.append(_part(text, child, f"{key}/{step} {seen[step]}"))
    return Part(start, element.end, key, children=parts)
