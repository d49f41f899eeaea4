"""Parse XML, look into TEI's elements, and find where they stand in the text.

The parser opens no other file and accepts any `xml:id`. Far into a file it keeps no lines, so they
are found by counting tags.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from lexconv.formats.tei.markup import attribute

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
_CHUNK = 1 << 15
#: Matches what may hide a tag, and each tag whose name matches the pattern that is filled in.
_TAGS = r"""(?s)<(?:!--.*?--|!\[CDATA\[.*?]]|\?.*?\?|(/?)({})(?:[^<>"']++|"[^"]*"|'[^']*')*+)>"""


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


def is_inside(element: Element, tags: set[str]) -> bool:
    """Tell whether an ancestor has one of these names."""
    return any(tag_of(outer) in tags for outer in element.iterancestors())


def has_line(element: Element) -> bool:
    """Tell whether `line_of` is right: far into a file, that takes text after the start tag."""
    is_near = (element.sourceline or 1) <= _LAST_EXACT_LINE
    return is_near or bool(element.text or (not len(element) and element.tail))


def line_of(element: Element) -> int:
    """Give the number of the line in which an element starts, as far as the parser knows it."""
    line = element.sourceline or 1
    if line > _LAST_EXACT_LINE:
        line -= (element.text or ("" if len(element) else element.tail) or "").count("\n")
    return line


def remove(element: Element) -> None:
    """Take an element out of its parent, with the text that follows it."""
    if (parent := element.getparent()) is not None:
        parent.remove(element)


class Parse:
    """Gives each comment, and at its end each element with one of the `names`. Then sets `root`."""

    root: Element

    def __init__(self, data: bytes, names: Collection[str], deep: bool) -> None:
        from lxml import etree

        class NoFile(etree.Resolver):
            def resolve(self, url: str | None, public_id: str | None, context: Any) -> Any:
                return self.resolve_string(" ", context)

        self._data = data
        #: For each element in the order of giving, its line. Only those asked for are counted.
        self._lines = _lines_by_end(data, names)
        self._counted = 0
        self._parser = etree.XMLPullParser(
            events=("end", "comment"),
            tag=[*(f"{{*}}{name}" for name in names), etree.Comment],
            encoding="utf-8",
            resolve_entities="internal",
            load_dtd=False,
            no_network=True,
            remove_pis=True,
            # A repeated or misspelt xml:id matters only if something points to it.
            collect_ids=False,
            huge_tree=deep,
        )
        # Without collect_ids, libxml2 asks for the DTD whatever load_dtd says.
        self._parser.resolvers.add(NoFile())

    def __iter__(self) -> Iterator[Element]:
        data, start = self._data, 0
        while start < (len(data) or 1):
            # The parser holds text back until it sees the next tag begin.
            end = data.find(b"<", start + _CHUNK) + 1 or len(data) + 1
            self._parser.feed(data[start:end])
            start = end
            yield from (element for _, element in self._parser.read_events())
        self.root = self._parser.close()
        yield from (element for _, element in self._parser.read_events())

    def counted_line(self, number: int) -> int:
        """Find in the text the line of the element with this number, from 1, or else give 0.

        Comments have no number, and each call must have a greater one than the last.
        """
        skipped, self._counted = number - self._counted - 1, number
        return next(islice(self._lines, skipped, None), 0)


def _lines_by_end(data: bytes, names: Collection[str]) -> Iterator[int]:
    """Give the line of each element with one of these names, in the order in which they end."""
    name = rf"(?:[^\s/<>:]++:)?+(?:{'|'.join(names)})(?=[\s/>])"
    opened, line, position = [], 1, 0
    for tag in re.finditer(_TAGS.format(name).encode(), data):
        if tag[2] and not tag[1]:
            line += data.count(b"\n", position, position := tag.end())
            opened.append(line)
        if opened and (tag[1] or tag[0].endswith(b"/>")):
            yield opened.pop()


def is_xml_id(text: str) -> bool:
    """Tell whether a parser that checks ids accepts this one."""
    from lxml import etree

    try:
        etree.fromstring(f"<a{attribute('xml:id', text)}/>")
    except etree.XMLSyntaxError:
        return False
    return bool(text)


def parse_fragment(xml: str) -> Element:
    """Parse one element that lexconv has written, in TEI's namespace unless it names another."""
    from lxml import etree

    parser = etree.XMLParser(collect_ids=False, huge_tree=True)
    return etree.fromstring(f'<div xmlns="{TEI}">{xml}</div>', parser)[0]
