"""List the kinds of TEI elements, and get an element's name, attributes, text and line."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

TEI = "http://www.tei-c.org/ns/1.0"
XML = "{http://www.w3.org/XML/1998/namespace}"
XML_ID = f"{XML}id"
POINTERS = ("feats", "fVal", "copyOf")
SINGLE_VALUE_TAGS = {"symbol", "string", "binary", "numeric", "default"}
GROUP_TAGS = {"vColl", "vAlt", "vNot", "vMerge", "vLabel"}
VALUE_TAGS = SINGLE_VALUE_TAGS | GROUP_TAGS | {"fs"}
DICTIONARY_TAGS = {"entry", "entryFree", "superEntry"}
#: Parts of an entry that have a headword, and so are entries where they stand alone.
SCRAP_TAGS = {"dictScrap", "hom", "re", "form"}
#: What is in these describes the document, a source or a person, or is only an example.
METADATA_TAGS = {
    *("teiHeader", "titlePage", "egXML", "bibl", "biblStruct", "biblFull", "msDesc", "witness"),
    *("person", "personGrp", "org", "place", "event", "taxonomy", "xenoData"),
}
WORD_TAGS = {"w", "m"}
#: The most elements inside each other in one structure, pointers followed.
MAX_NESTING = 320
TOO_NESTED = f"elements and pointers nest deeper than the limit of {MAX_NESTING}"

_EXAMPLES = "{http://www.tei-c.org/ns/Examples}"
#: libxml2 has no room for a greater line number in an element, and borrows a text node's.
_LAST_EXACT_LINE = 65534


class Fault(Exception):
    """Something is wrong at an element. `findings` may add others of the same structure."""

    def __init__(self, element: Element, message: str) -> None:
        super().__init__(message)
        self.findings = [(element, message)]


def tag_of(element: Element) -> str:
    """Give the name without a namespace, as ISO 24610 stands in several. Examples keep theirs."""
    tag = str(element.tag)
    return tag if _EXAMPLES in tag else tag.rpartition("}")[2]


def id_of(element: Element) -> str | None:
    """Give an element's `xml:id`, or else its `id`."""
    return element.get(XML_ID) or element.get("id")


def children(element: Element, tag: str) -> list[Element]:
    """List the children that have this name."""
    return [child for child in element if tag_of(child) == tag]


def enclosing(element: Element, tags: set[str]) -> Iterator[Element]:
    """Give the ancestors with one of these names, the nearest first."""
    return (outer for outer in element.iterancestors() if tag_of(outer) in tags)


def required(element: Element, attribute: str) -> str:
    """Give an attribute's value, or raise Fault if it is missing or blank."""
    if value := element.get(attribute, "").strip():
        return value
    raise Fault(element, f"<{tag_of(element)}> has no {attribute} attribute")


def own_text(element: Element) -> str:
    """Give the text that stands between an element's children."""
    return "".join([element.text or "", *(child.tail or "" for child in element)]).strip()


def is_metadata(element: Element) -> bool:
    """Tell whether an element lies in a description of something that is no entry."""
    return any(tag_of(outer) in METADATA_TAGS for outer in element.iterancestors())


def line_of(element: Element) -> int:
    """Give the number of the line in which an element starts."""
    line = element.sourceline or 1
    if line > _LAST_EXACT_LINE:
        line -= (element.text or ("" if len(element) else element.tail) or "").count("\n")
    return line
