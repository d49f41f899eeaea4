"""Give the text of an element as its editor would have it read."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from lexconv.formats.tei.xml_tree import VALUE_TAGS, enclosing, is_inside, tag_of

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

#: A no-break space is content, so only XML's own white space is ever reduced.
SPACE = " \t\r\n"
_SPACES = re.compile(f"[{SPACE}]+")
#: Marks a break inside a word. No XML text can hold this character.
_JOIN = "\0"
_JOINS = re.compile(f" ?{_JOIN}[ {_JOIN}]*")

#: What each element does in a text. Any other is read in its place, or as `<name/>` if empty.
_ELEMENTS = {
    "text": """orth pron hyph syll stress def quote q usg lbl tr colloc mentioned gloss term foreign
        title p l hi emph seg s phr w m c pc rb sic corr abbr expan am ex orig reg add supplied
        unclear damage mod restore retrace lem rdg""",
    "reference": "ref oRef pRef",
    "text left out": "note del surplus secl rt",
    "left out": """noteGrp desc fw metamark figure notatedMusic index anchor caesura handShift
        addSpan damageSpan delSpan redo undo substJoin listTranspose wit witDetail witStart witEnd
        lacunaStart lacunaEnd listApp listWit certainty precision respons alt altGrp interp
        interpGrp join joinGrp link linkGrp span spanGrp timeline fLib fvLib incident kinesic pause
        shift vocal""",
    "omission": "gap ellipsis",
    "break": "lb cb pb gb space milestone",
    "one child": "choice app rdgGrp",
    "all children": "subst ruby",
}
_ROLES = {tag: role for role, tags in _ELEMENTS.items() for tag in tags.split()}
_ROLES |= dict.fromkeys(VALUE_TAGS, "left out")
_LEFT_OUT = ("text left out", "left out")
_SOURCE_READINGS = {"sic", "orig", "abbr", "am", "rdg", "rdgGrp"}


def single_spaced(text: str) -> str:
    """Reduce each run of XML's white space to one space, and strip the ends."""
    return _SPACES.sub(" ", text).strip(" ")


def has_own_text(element: Element) -> bool:
    """Tell whether more than white space stands directly in an element."""
    if (text := element.text) and text.strip(SPACE):
        return True
    return any((tail := child.tail) and tail.strip(SPACE) for child in element)


def is_text(element: Element) -> bool:
    """Tell whether an element holds running text, so that the spaces between its children count."""
    if _ROLES.get(tag_of(element)) in ("text", "reference", "text left out"):
        return True
    is_spelt_out = len(element) > 0 and all(tag_of(child) == "c" for child in element)
    return is_spelt_out or has_own_text(element)


def running_text(element: Element) -> str:
    """Give the text with single spaces, one reading of each choice, and no notes or deletions.

    >>> from lxml.etree import fromstring
    >>> running_text(fromstring("<def>a <hi>young</hi>  dog<note>rare</note></def>"))
    'a young dog'
    """
    if not len(element):
        return single_spaced(element.text or "")
    return single_spaced(_joined(_content(element)))


def text_in_place(element: Element) -> str:
    """Give what an element's content adds to the text around it, with the spaces at its ends."""
    return "" if _ROLES.get(tag_of(element)) == "break" else _joined([element])


def _joined(parts: list[Element | str]) -> str:
    pieces = []
    pending = parts[::-1]
    while pending:
        if isinstance(part := pending.pop(), str):
            pieces.append(part)
            continue
        role = _ROLES.get(tag := tag_of(part))
        if role == "break":
            breaks = part.get("break", "maybe" if tag == "milestone" else "yes")
            pieces.append({"no": _JOIN, "maybe": ""}.get(breaks, " "))
        elif role == "omission" or (
            role in (None, "reference") and not (len(part) or has_own_text(part))
        ):
            # It stands for a word or a letter that it does not spell, as `oRef` and `g` do.
            spaces = "" if role == "omission" else part.text or ""
            pieces += spaces, f"<{tag.rpartition('}')[2]}/>", spaces
        elif not _is_left_out(part):
            pending += reversed(_content(part))
    text = "".join(pieces)
    return _JOINS.sub("", _SPACES.sub(" ", text)) if _JOIN in text else text


def _is_left_out(element: Element) -> bool:
    if (tag := tag_of(element)) == "del":
        nearest = next(enclosing(element, {"del", "restore"}), element)
        return tag_of(nearest) == "del"
    if tag == "am":
        return is_inside(element, {"expan"})
    return _ROLES.get(tag) in _LEFT_OUT


def _content(element: Element) -> list[Element | str]:
    parts: list[Element | str] = []
    if is_text(element):
        parts.append(element.text or "")
        for child in element:
            parts += child, child.tail or ""
        return parts
    role = _ROLES.get(tag_of(element))
    read = [child for child in element if not _is_left_out(child)]
    if role == "one child" and read:
        return [min(read, key=_is_source_reading)]
    for child in read:
        parts += (" ", child) if parts and role != "all children" else (child,)
    return parts


def _is_source_reading(reading: Element) -> bool:
    if tag_of(reading) == "rdgGrp" and any(tag_of(child) == "lem" for child in reading):
        return False
    return tag_of(reading) in _SOURCE_READINGS
