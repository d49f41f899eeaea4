"""Parse XML so that no other file is opened and any `xml:id` is accepted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from lexconv.formats.tei.elements import TEI
from lexconv.formats.tei.markup import attribute

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_CHUNK = 1 << 15


class Parse:
    """Gives each element with one of the `tags` at its end. After the last, `root` is set."""

    root: Element

    def __init__(self, data: bytes, tags: Iterable[str], comments: bool, deep: bool) -> None:
        from lxml import etree

        class NoFile(etree.Resolver):
            def resolve(self, url: str | None, public_id: str | None, context: Any) -> Any:
                return self.resolve_string(" ", context)

        self._data = data
        self._parser = etree.XMLPullParser(
            tag=list(tags),
            encoding="utf-8",
            resolve_entities="internal",
            load_dtd=False,
            no_network=True,
            remove_comments=not comments,
            remove_pis=True,
            # A repeated or misspelt xml:id matters only if something points to it.
            collect_ids=False,
            huge_tree=deep,
        )
        # Without collect_ids, libxml2 asks for the DTD whatever load_dtd says.
        self._parser.resolvers.add(NoFile())

    def __iter__(self) -> Iterator[Element]:
        for start in range(0, len(self._data) or 1, _CHUNK):
            self._parser.feed(self._data[start : start + _CHUNK])
            yield from (element for _, element in self._parser.read_events())
        self.root = self._parser.close()
        yield from (element for _, element in self._parser.read_events())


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
