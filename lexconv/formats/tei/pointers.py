"""Resolve the pointers `feats`, `fVal` and `copyOf`. All are checked before any is followed."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import TYPE_CHECKING
from urllib.parse import unquote

from lexconv.formats.tei.document import Document
from lexconv.formats.tei.xml_tree import (
    METADATA_TAGS,
    POINTERS,
    VALUE_TAGS,
    Fault,
    id_of,
    is_inside,
    line_of,
    tag_of,
)

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

#: One element's pointers may copy this many elements. So may all together, or else
#: ELEMENTS_PER_BYTE for each byte of the file if that is more.
MAX_COPIED = 250_000
ELEMENTS_PER_BYTE = 5
#: This much text counts as one more element.
_CHARACTERS_PER_ELEMENT = 100
MAX_CHAIN = 100


class Pointers:
    """Finds elements by their ids, once `index` has seen the document."""

    def __init__(self) -> None:
        self._by_id: dict[str, Element] = {}
        #: For an id that recurs, all the elements that bear it.
        self._namesakes: dict[str, list[Element]] = {}
        #: What is wrong with an element's pointers.
        self._broken: dict[Element, str] = {}
        #: A target's elements once its pointers are followed, and its longest chain of pointers.
        self._extents: dict[Element, tuple[int, int] | None] = {}

    @property
    def used(self) -> Container[Element]:
        """The elements that are pointed to."""
        return self._extents

    def analyses(self, element: Element) -> list[Element]:
        """Give what an element's `ana` points to in this file. It may well point elsewhere."""
        names = map(_id, element.get("ana", "").split())
        known = [name for name in names if name in self._by_id]
        return [each for name in known for each in self._namesakes.get(name, [self._by_id[name]])]

    def targets(self, element: Element, attribute: str) -> list[Element]:
        """Give what an attribute points to, or raise Fault if the element's pointers are broken."""
        if not (pointers := element.get(attribute)):
            return []
        if element in self._broken:
            raise Fault(element, self._broken[element])
        return [self._by_id[_id(pointer)] for pointer in pointers.split()]

    def index(self, document: Document) -> None:
        """Report the pointers that dangle. Raise Fault if any go round or copy too much."""
        pointing = []
        for element in document.root.iter("{*}*"):
            if names := element.keys():
                name = id_of(element)
                if name and (first := self._by_id.setdefault(name, element)) is not element:
                    self._namesakes.setdefault(name, [first]).append(element)
                if any(name in POINTERS for name in names) and _follows_pointers(element):
                    pointing.append(element)
        for element in pointing:
            for message in self._faults(element):
                self._broken[element] = message
                if not is_inside(element, METADATA_TAGS) or is_inside(element, {"fsDecl"}):
                    document.report(element, message)
        total, allowed = 0, max(MAX_COPIED, ELEMENTS_PER_BYTE * len(document.source.data))
        for element in pointing:
            size, _ = self._copied(element, 0)
            total += size
            if size > MAX_COPIED or total > allowed:
                limit = MAX_COPIED if size > MAX_COPIED else allowed
                raise Fault(element, f"pointers expand past the limit of {limit:,} elements")

    def _faults(self, element: Element) -> Iterator[str]:
        for attribute in POINTERS:
            for pointer in element.get(attribute, "").split():
                target = self._by_id.get(_id(pointer))
                if target is None and "#" in pointer[1:]:
                    yield f"{attribute} points to {pointer}, but lexconv opens no other file"
                elif target is None:
                    yield f"dangling pointer: {attribute} points to {pointer}, which is no xml:id"
                elif namesakes := self._namesakes.get(_id(pointer)):
                    lines = " and ".join(str(line_of(each)) for each in namesakes[:2])
                    said = f"{attribute} points to {pointer}, which is the xml:id on lines {lines}"
                    yield f"{said}; give one of them another"
                elif not _fits(tag_of(element), attribute, tag_of(target)):
                    place = f"{attribute} of <{tag_of(element)}>"
                    yield f"{place} cannot point to {pointer}, which is <{tag_of(target)}>"

    def _copied(self, element: Element, depth: int) -> tuple[int, int]:
        """The extent of what this element's own pointers stand for, without copying any of it."""
        size = chain = 0
        followed = _follows_pointers(element) and element not in self._broken
        for attribute in POINTERS if followed else ():
            for target in self.targets(element, attribute):
                if target not in self._extents and depth < MAX_CHAIN:
                    self._extents[target] = None
                    parts = [self._copied(part, depth + 1) for part in target.iter()]
                    sizes, chains = zip(*parts, strict=True)
                    self._extents[target] = _own_size(target) + sum(sizes), 1 + max(chains)
                if (extent := self._extents.get(target, (0, MAX_CHAIN + 1))) is None:
                    name = id_of(target)
                    raise Fault(element, f"circular {attribute}: #{name} would contain itself")
                size, chain = size + extent[0], max(chain, extent[1])
        if chain > MAX_CHAIN:
            raise Fault(element, f"a chain of pointers is longer than the limit of {MAX_CHAIN}")
        return size, chain


def _own_size(element: Element) -> int:
    texts = ([part.text or "", part.tail or "", *part.values()] for part in element.iter())
    return sum(1 + sum(map(len, text)) // _CHARACTERS_PER_ELEMENT for text in texts)


def _id(pointer: str) -> str:
    return unquote(pointer.removeprefix("#"))


def _follows_pointers(element: Element) -> bool:
    return tag_of(element) == "f" or tag_of(element) in VALUE_TAGS


def _fits(tag: str, attribute: str, target: str) -> bool:
    if attribute == "feats":
        return tag == "fs" and target == "f"
    return tag == "f" and target in VALUE_TAGS if attribute == "fVal" else target == tag
