"""Write a `teiHeader`: the one that was read, completed as the schema requires, or a new one."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from lexconv.formats.tei import markup
from lexconv.formats.tei.xml_tree import (
    TEI,
    children,
    parse_fragment,
    remove,
    tag_of,
)
from lexconv.model.hierarchy import TeiFrame

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_FILE_DESCRIPTION = """\
<fileDesc>
      <titleStmt>
        <title>{title}</title>
      </titleStmt>
      <extent>{extent}</extent>
      <publicationStmt>
        <p>No publication details are recorded.</p>
      </publicationStmt>
      <sourceDesc>
        <p>Converted from a machine-readable lexicon by lexconv.</p>
      </sourceDesc>
    </fileDesc>"""
_OF_STRUCTURES = """\
<p>Each <gi>fs</gi> of the <gi>fvLib</gi> is an entry, named by <att>n</att>. Where an
        <gi>fsDecl</gi> declares its <att>type</att>, the entry also has every value that this
        declaration and its <att>baseTypes</att> require.</p>"""
_OF_DICTIONARIES = """\
<p>Each <gi>entry</gi> is given in full. The <att>type</att> of an <gi>fs</gi> directly in
        it is its class, whose <gi>fsDecl</gi> says what the members have in common: a feature
        there is an element, with its <att>type</att> after an underscore, or an attribute.</p>"""
_OF_NAMES = """\
<p>In the name of a feature or type, _xHHHH_ is the character with that hexadecimal code
        point, and a final _n2_ tells two bearers of one name apart. The same holds for a
        <gi>string</gi> or an entry's name where <att>rend</att> is <val>escaped</val>; such a
        string of the form {kind content} is a value for which TEI has no element. The features
        FIRST and REST are the head and tail of a list, _type is the type of the structure that
        bears it, and _none is never used: it fills a declaration that would be empty.</p>"""
_OF_TEXT = """\
<p>Where its <att>rend</att> is <val>text</val>, a feature _value is the text of the structure
        that bears it, such as a word form beside the forms with further features.</p>"""
_OWN_EXTENT = re.compile(r"1 entry|[\d,]+ entries")
_FILE_PARTS = ("titleStmt", "editionStmt", "extent", "publicationStmt", "seriesStmt", "notesStmt")
_PUBLISHERS = ("publisher", "distributor", "authority", "p", "ab")
#: No comment can hold two hyphens in a row, and so none can be taken for this.
_DECLARATIONS_MARK = '<fsdDecl n="--"/>'


def extent_text(count: int) -> str:
    """Say how many entries there are, as the header's `extent` does."""
    return "1 entry" if count == 1 else f"{count:,} entries"


def header_xml(frame: TeiFrame, title: str, count: int, declarations: str, has_words: bool) -> str:
    """Write the `teiHeader`, with the XML of the classes' `declarations` in it.

    It is the first header that was read, completed as the schema requires. Any others become
    descriptions of sources. `count` is the number of entries.
    """
    title = markup.text("".join(c if c.isprintable() else " " for c in title))
    fresh = _FILE_DESCRIPTION.format(title=title, extent=extent_text(count))
    header, *others = map(
        parse_fragment, frame.headers or [f"<teiHeader>\n    {fresh}\n  </teiHeader>"]
    )
    description = _completed(header, fresh)
    _recount(header, count)
    for other in others:
        source = parse_fragment("<sourceDesc><biblFull/></sourceDesc>")
        source[0].extend(_completed(other, fresh))
        _insert(description, len(description), source, 3)

    own = (_OF_STRUCTURES, _OF_DICTIONARIES, _OF_NAMES, _OF_TEXT)
    texts = {_words(parse_fragment(paragraph)) for paragraph in own}
    for paragraph in header.findall("{*}encodingDesc/{*}p"):
        if _words(paragraph) in texts:
            remove(paragraph)
    if not (encodings := children(header, "encodingDesc")):
        encodings = [parse_fragment("<encodingDesc/>")]
        _insert(header, header.index(description) + 1, encodings[0], 2)
    added = [_OF_DICTIONARIES if frame.is_dictionary else _OF_STRUCTURES, _OF_NAMES]
    for part in added + [_OF_TEXT] * has_words + [_DECLARATIONS_MARK] * bool(declarations):
        _insert(encodings[0], len(encodings[0]), parse_fragment(part), 3)
    return _serialised(header).replace(_DECLARATIONS_MARK, declarations.strip())


def lex0_header(frame: TeiFrame, count: int) -> str:
    """Write the first header as it was read. TEI Lex-0 has no place for what TEI would add."""
    header = parse_fragment(frame.headers[0])
    _recount(header, count)
    return _serialised(header)


def _recount(header: Element, count: int) -> None:
    for stated in header.iterfind("{*}fileDesc/{*}extent"):
        if _OWN_EXTENT.fullmatch(stated.text or ""):
            stated.text = extent_text(count)


def _serialised(header: Element) -> str:
    from lxml import etree

    xml = etree.tostring(header, encoding="unicode", with_tail=False)
    return xml.replace(f' xmlns="{TEI}"', "", 1)


def _words(paragraph: Element) -> tuple[str, ...]:
    return tuple(str(paragraph.xpath("string()")).split())


def _completed(header: Element, fresh: str) -> Element:
    """Return the header's `fileDesc`, after adding the parts that the schema requires."""
    if not children(header, "fileDesc"):
        _insert(header, 0, parse_fragment(fresh), 2)
    description = children(header, "fileDesc")[0]
    for part in parse_fragment(fresh):
        if (tag := tag_of(part)) != "extent" and not children(description, tag):
            earlier = _FILE_PARTS[: _FILE_PARTS.index(tag)] if tag in _FILE_PARTS else _FILE_PARTS
            places = [n + 1 for n, child in enumerate(description) if tag_of(child) in earlier]
            _insert(description, max(places, default=0), part, 3)
    publication = children(description, "publicationStmt")[0]
    if not any(tag_of(child) in _PUBLISHERS for child in publication):
        _insert(publication, 0, parse_fragment("<publisher/>"), 4)
    return description


def _insert(parent: Element, place: int, child: Element, level: int) -> None:
    """Insert a child on a line of its own, indented by `level`."""
    margin = "\n" + "  " * level
    child.tail = margin if place < len(parent) else margin[:-2]
    if place:
        parent[place - 1].tail = (parent[place - 1].tail or "").rstrip() + margin
    else:
        parent.text = (parent.text or "").rstrip() + margin
    parent.insert(place, child)
