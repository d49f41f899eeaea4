"""Finds where a TEI entry's text has its name, type and values."""

import re
from collections import Counter

from lexconv.formats.common.edit import Edit
from lexconv.formats.common.patching import Part, Parted, beside, goes, walk
from lexconv.formats.tei.xml_tree import tags_in
from lexconv.model.hierarchy import Span

_ATTRIBUTE = re.compile(r"""\s([\w:]+)\s*=\s*("[^"]*"|'[^']*')""")
_ATTRIBUTE_LABEL = "@"
_NAME = re.compile(r"<[^\s/>]+")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


class TeiNotation:
    """A part's key lists the elements down to it, each with its name or type, and its number."""

    token = re.compile(r"(?s:.+)")

    def comments(self, text: str, span: Span) -> list[str]:
        return []  # they are the entry's docstring, and so are written with it

    def parts(self, text: str, span: Span) -> list[Part]:
        offset = span[0]
        opened: list[tuple[re.Match[str], str, list[Part]]] = []
        seen: Counter[str] = Counter()
        found: list[Part] = []
        for tag in tags_in(text[offset : span[1]]):
            if not tag[1]:
                attributes = dict(_ATTRIBUTE.findall(tag[0]))
                which = "" if tag[2] == "fs" else attributes.get("name", attributes.get("type", ""))
                key = f"{opened[-1][1]}/{tag[2]} {which[1:-1]}" if opened else ""
                seen[key] += 1
                opened.append((tag, f"{key} {seen[key]}", []))
            if tag[1] or tag[0].endswith("/>"):
                first, key, children = opened.pop()
                element = _element(text, offset, first, tag, key, children)
                (opened[-1][2] if opened else found).append(element)
        return found

    def insertion(self, typed: Parted, going: set[str], new: Parted, part: Part) -> Edit | None:
        """Copy the outermost element or attribute around the part that the typed text lacks."""
        present = {each.key: each for each in walk(typed.parts)}
        around = [each for each in walk(new.parts) if f"{part.key}/".startswith(f"{each.key}/")]
        place = next(n for n, each in enumerate(around) if each.key not in present)
        parent, missing = present[around[place - 1].key], around[place]
        markup = new.text[missing.start : missing.end]
        if missing.label == _ATTRIBUTE_LABEL and (name := _NAME.match(typed.text, parent.start)):
            return Edit(name.end(), name.end(), markup)
        staying = [child for child in parent.children if not (child.label or goes(child, going))]
        return beside(typed.text, staying, markup)


def _element(
    text: str, offset: int, first: re.Match[str], last: re.Match[str], key: str, inner: list[Part]
) -> Part:
    """Make the part for an element from its tags. Running text, or an `f`'s content, is a value."""
    start, end = offset + first.start(), offset + last.end()
    content = offset + first.end(), offset + last.start()
    if first[2] == "f" and not any(child.key.endswith("/fs  1") for child in inner):
        return Part(start, end, key, content if last[1] else (start, end))
    attributes = [
        Part(*found.span(), f"{key}/@{found[1]}", found.span(), label=_ATTRIBUTE_LABEL)
        for found in _ATTRIBUTE.finditer(text, start, offset + first.end())
    ]
    bounds = [content[0], *(n for child in inner for n in (child.start, child.end)), content[1]]
    gaps = "".join(text[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True))
    if last[1] and _COMMENT.sub("", gaps).strip():
        inner = [Part(*content, f"{key}/text", content)]
    return Part(start, end, key, children=[*attributes, *inner])
