"""Where a TEI document takes new entries and declarations."""

import re

from lexconv.errors import LexconvError
from lexconv.formats.common.edit import Edit, indentation_at
from lexconv.formats.common.source import Source
from lexconv.formats.tei.markup import Lines, element
from lexconv.formats.tei.places import Place, locate_document
from lexconv.formats.tei.xml_tree import (
    DICTIONARY_TAGS,
    GROUP_TAGS,
    METADATA_TAGS,
    SCRAP_TAGS,
    WORD_TAGS,
)

#: What stands in one of these is a part of it, and no entry can stand beside that.
_OWNERS = DICTIONARY_TAGS | SCRAP_TAGS | GROUP_TAGS | WORD_TAGS | {"fs", "fsDecl"}


class Outline:
    """Holds the places of a document's elements, and makes the edits that insert others."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.root = locate_document(source)
        self.by_span = {place.span: place for place in self.root.walk()}

    def all(self, *tags: str) -> list[Place]:
        return [place for place in self.by_span.values() if place.tag in tags]

    def with_entries(self, lines: Lines, last_entry: Place | None) -> Edit:
        """Insert entries after the last one, or else as a library at the end of the text."""
        if last_entry:
            owners = [outer for outer in last_entry.ancestors() if outer.tag in _OWNERS]
            outermost = owners[-1] if owners else last_entry
            if outermost.tag in WORD_TAGS:
                remedy = "convert it first, and add to the result"
                message = f"its entries are the words of a text, which can take no more; {remedy}"
                raise LexconvError(self._source.problem_at(message, outermost.start))
            return self.after(outermost, lines)
        for library in self.all("fvLib")[-1:]:
            if all(outer.tag not in METADATA_TAGS for outer in library.ancestors()):
                return self.at_end(library, lines)
        library_lines = element("div", "", element("fvLib", "", lines))
        for body in self.all("body")[-1:]:
            return self.at_end(body, library_lines)
        if self.root.tag == "TEI":
            return self.at_end(self.root, element("text", "", element("body", "", library_lines)))
        return self.at_end(self._holder(), lines)

    def with_declarations(self, lines: Lines) -> Edit:
        """Insert `fsDecl`s after the last one, or else in the header, where TEI has them."""
        for last in self.all("fsDecl", "fsdLink")[-1:]:
            return self.after(last, lines)
        lines = element("fsdDecl", "", lines)
        for header in self.all("teiHeader")[:1]:
            parts = {child.tag: child for child in header.children}
            if "encodingDesc" in parts:
                return self.at_end(parts["encodingDesc"], lines)
            if "fileDesc" in parts:
                return self.after(parts["fileDesc"], element("encodingDesc", "", lines))
            return self.at_end(header, element("encodingDesc", "", lines))
        holder = self._holder()
        first = holder.content_start
        return Edit(first, first, self._indented(lines, holder, "  "))

    def after(self, sibling: Place, lines: Lines) -> Edit:
        if not sibling.parent:
            raise self._no_room()
        return Edit(sibling.end, sibling.end, self._indented(lines, sibling))

    def at_end(self, parent: Place, lines: Lines) -> Edit:
        if parent.children:
            return self.after(parent.children[-1], lines)
        content = self._indented(lines, parent, "  ")
        if parent.content_start == parent.end:
            closing = self._indented([f"</{parent.name}>"], parent)
            return Edit(parent.end - len("/>"), parent.end, f">{content}{closing}")
        return Edit(parent.content_start, parent.content_start, content)

    def _indented(self, lines: Lines, beside: Place, further: str = "") -> str:
        margin = indentation_at(self._source.text, beside.start) + further
        return "".join(f"\n{margin}{line}" for line in prefixed(lines, beside))

    def _holder(self) -> Place:
        if self.root.tag in _OWNERS:
            raise self._no_room()
        return self.root

    def _no_room(self) -> LexconvError:
        message = f"nothing can stand beside the root <{self.root.name}>; put a <div> around it"
        return LexconvError(self._source.problem_at(message, self.root.start))


def prefixed(lines: Lines, beside: Place) -> Lines:
    """Give the writer's tags the namespace prefix of an element, if that has one."""
    if not (prefix := beside.name.removesuffix(beside.tag)):
        return lines
    return [re.sub(r"(</?)(?=\w)", rf"\g<1>{prefix}", line) for line in lines]
