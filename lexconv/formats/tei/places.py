"""Find where each element stands in a document's text, which lxml does not tell."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary
from xml.parsers import expat

from lexconv.errors import LexconvError
from lexconv.formats.common.source import Source
from lexconv.model.hierarchy import Span

COMMENT, INSTRUCTION = "!--", "?"
#: Expat gives the values of a start tag's attributes, but not their places.
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")


@dataclass(slots=True, eq=False)
class Place:
    """Holds an element, a comment or a processing instruction, with its offsets in the text.

    An element that comes out of an entity has those of the reference to the entity.
    """

    name: str
    attributes: dict[str, str]
    parent: "Place | None"
    start: int
    content_start: int = 0
    content_end: int = 0
    end: int = 0
    has_text: bool = False
    children: list["Place"] = field(default_factory=list)

    @property
    def tag(self) -> str:
        return self.name.rpartition(":")[2]

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def is_element(self) -> bool:
        return self.name not in (COMMENT, INSTRUCTION)

    def walk(self) -> Iterator["Place"]:
        """Yield this and all that is inside it, in the order of the text."""
        pending = [self]
        while pending:
            yield (place := pending.pop())
            pending += reversed(place.children)

    def ancestors(self) -> Iterator["Place"]:
        place = self
        while place.parent:
            yield (place := place.parent)

    def written_attributes(self, text: str) -> Iterator[re.Match[str]]:
        """Match each attribute with the space before it. The groups are name and quoted value."""
        return _ATTRIBUTE.finditer(text, self.start, self.content_start)


#: A file's reader and its editors share one pass.
_ROOTS: WeakKeyDictionary[Source, Place] = WeakKeyDictionary()


def locate(text: str, span: Span, doctype: str = "") -> Place:
    """Parse a stretch of text that holds one element, and place it and all that is inside it.

    `doctype` is what stands before the document's root, and declares its entities.

    >>> orth = locate("… <form><orth>é</orth></form>", (2, 29)).children[0]
    >>> orth.span, orth.content_start, orth.content_end
    ((8, 22), 14, 15)
    """
    doctype = doctype if text.find("&", *span) >= 0 else ""
    return _Locator(doctype + text[slice(*span)], span[0] - len(doctype)).root


def locate_lines(lines: list[str]) -> Place:
    """Place the one element that these lines hold, and all that is inside it."""
    return _Locator("".join(lines), 0).root


def locate_document(source: Source) -> Place:
    """Place the root element of a file, and all that is inside it."""
    try:
        if source not in _ROOTS:
            _ROOTS[source] = locate_lines([source.text])
        return _ROOTS[source]
    except expat.ExpatError as error:
        message = f"this XML can be converted, but not edited: {expat.ErrorString(error.code)}"
        raise LexconvError(source.problem(message, error.lineno, error.offset + 1)) from error


class _Locator:
    """Expat tells the byte at which each piece of markup starts. It ends where the next starts."""

    def __init__(self, text: str, offset: int) -> None:
        self._data, self._byte, self._offset = text.encode(), 0, offset
        self._open: Place | None = None
        self._in_start_tag: Place | None = None
        self._in_end_tag: Place | None = None
        parser = self._parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.CommentHandler = lambda _: self._aside(COMMENT)
        parser.ProcessingInstructionHandler = lambda *_: self._aside(INSTRUCTION)
        parser.DefaultHandlerExpand = lambda _: self._advance()
        parser.Parse(self._data, True)
        del self._parser  # its handlers refer to this object
        if self._in_end_tag:
            self._in_end_tag.end = offset + len(text)

    def _advance(self) -> int:
        byte = self._parser.CurrentByteIndex
        self._offset += len(self._data[self._byte : byte].decode())
        self._byte = byte
        if self._in_start_tag:
            self._in_start_tag.content_start, self._in_start_tag = self._offset, None
        if self._in_end_tag:
            self._in_end_tag.end, self._in_end_tag = self._offset, None
        return self._offset

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        place = Place(name, attributes, self._open, self._advance())
        if self._open:
            self._open.children.append(place)
        else:
            self.root = place
        self._open = self._in_start_tag = place

    def _end(self, name: str) -> None:
        if place := self._open:
            place.content_end = self._advance()
            self._open, self._in_end_tag = place.parent, place

    def _text(self, text: str) -> None:
        self._advance()
        if self._open and text.strip(" \t\r\n"):
            self._open.has_text = True

    def _aside(self, name: str) -> None:
        if self._open:
            self._start(name, {})
            self._end(name)
