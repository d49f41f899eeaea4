"""Find the entries of a TEI document, with their names and what they state."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from lexconv.formats.tei import vocabulary
from lexconv.formats.tei.annotations import attribute_pairs, docstring
from lexconv.formats.tei.descriptions import Description, Descriptions
from lexconv.formats.tei.dictionary import DictionaryReader, entry_name
from lexconv.formats.tei.document import Comment, Document, only_groups_entries
from lexconv.formats.tei.pointers import Pointers
from lexconv.formats.tei.running_text import running_text
from lexconv.formats.tei.subsumption import TypeName
from lexconv.formats.tei.xml_tree import (
    DICTIONARY_TAGS,
    GROUP_TAGS,
    METADATA_TAGS,
    POINTERS,
    SCRAP_TAGS,
    WORD_TAGS,
    XML,
    Fault,
    enclosing,
    id_of,
    is_inside,
    parse_fragment,
    remove,
    tag_of,
)
from lexconv.model import TYPE
from lexconv.model.values import same_value

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_IN_DICTIONARY = DICTIONARY_TAGS | SCRAP_TAGS
#: The attributes that give an `fs` its name, type and features.
_DEFINING = {"n", "type", *POINTERS}
_LISTS = {"body", "div", "div1", "div2", "div3", "fvLib"}
_LANGUAGE = "|@lang"


class Entry(NamedTuple):
    """Holds an entry as the file states it, before its type is applied."""

    name: str
    type: str
    description: Description
    line: int
    #: In a large file it has been emptied, and may be a stand-in that others have too.
    element: Element
    #: Whether this is a dictionary's entry rather than an `fs`.
    in_dictionary: bool
    #: Whether this is a word that only points to `element`.
    is_word: bool = False


class EntryReader:
    """Reads entries. It reports each faulty one to the document, and reads on."""

    def __init__(self, document: Document, pointers: Pointers, descriptions: Descriptions) -> None:
        self._document = document
        self._pointers = pointers
        self._descriptions = descriptions
        self._dictionary = DictionaryReader(pointers)
        self._found: list[Entry] = []
        #: Those of them that would be no entries in a dictionary.
        self._asides: list[Entry] = []
        self._stand_in = parse_fragment("<fs/>")
        self._last_freed: Element | None = None
        #: The entries that a structure, or a `vAlt` of several, has given.
        self._given: dict[Element, list[Entry]] = {}

    def read(self, outermost: Iterable[Element]) -> list[Entry]:
        """Read the entries in the outermost elements, and then the words that point to them."""
        is_dictionary = False
        for outer in outermost:
            entries, is_aside = self._entries(outer), _is_aside(outer)
            is_dictionary |= tag_of(outer) in _IN_DICTIONARY
            self._found += entries
            if is_aside:
                self._asides += entries
            if self._document.streamed:
                self._free(outer)
            elif tag_of(outer) not in _IN_DICTIONARY:
                self._given[outer] = entries
        if not is_dictionary:
            self._add_words()
        elif asides := self._asides:
            message = f"an <fs> beside dictionary entries is no entry: {len(asides):,} left out"
            self._document.report(asides[0].element, message, "note", line=asides[0].line)
            left_out = set(map(id, asides))
            return [entry for entry in self._found if id(entry) not in left_out]
        return self._found

    def _free(self, read: Element) -> None:
        """Empty an element, and take out the one before it if that was emptied too."""
        self._document.noted_lines.pop(read, None)
        read.clear(keep_tail=bool((read.tail or "").strip()))
        # The parser may still add to the last child, so that one stays.
        if (last := self._last_freed) is not None and last.getnext() is read and not last.tail:
            remove(last)
        self._last_freed = read

    def _entries(self, outer: Element) -> list[Entry]:
        tag = tag_of(outer)
        is_structure = tag not in _IN_DICTIONARY
        grouped = tag == "superEntry" and only_groups_entries(outer)
        if tag in GROUP_TAGS:
            elements = self._alternatives(outer)
        else:
            elements = list(outer) if grouped else [outer]
        entries = []
        for place, element in enumerate(elements, 1):
            number = len(self._found) + place
            if is_structure:
                name = self._name(element, outer, number)
            else:
                name = entry_name(element, number - len(self._asides))
            try:
                entries.append(self._entry(name, element, is_structure, place if grouped else 0))
            except Fault as fault:
                self._document.fault(fault, name)
        if outer in self._document.comments_inside:
            return _with_comments(entries, self._document.comments_inside.pop(outer))
        return entries

    def _alternatives(self, group: Element) -> list[Element]:
        """Each structure of a `vAlt` is an entry. A group that is pointed to is only a value."""
        if group in self._pointers.used:
            return []
        try:
            members = list(self._members(group))
        except Fault as fault:
            self._document.fault(fault)
            return []
        others = [member for member in members if tag_of(member) != "fs"]
        if others and any(next(member.iter("{*}fs"), None) is not None for member in members):
            place = "outside a feature, beside or around structures"
            self._document.report(others[0], f"<{tag_of(others[0])}> {place} is no entry")
        return [] if others else members

    def _members(self, group: Element) -> Iterator[Element]:
        pending = [group]
        while pending:
            if tag_of(member := pending.pop()) == "vAlt":
                pending += self._pointers.targets(member, "copyOf")[:1] or reversed(member)
            else:
                yield member

    def _name(self, element: Element, outer: Element, number: int) -> str:
        name = element.get("n", outer.get("n"))
        if name is None:
            return id_of(element) or id_of(outer) or self._borrowed_name(outer, number)
        escaped = "_x" in name and element.get("rend") == vocabulary.ESCAPED
        return vocabulary.TEXT.unescape(name) if escaped else name

    def _borrowed_name(self, element: Element, number: int) -> str:
        """The word that a nameless structure describes, or else its place in the file."""
        for word in enclosing(element, WORD_TAGS):
            if name := running_text(word) or word.get("n") or id_of(word):
                return name
        return f"{tag_of(element)}-{number}"

    def _entry(
        self, name: str, element: Element, is_structure: bool, number_in_group: int
    ) -> Entry:
        if is_structure:
            type_, own = self._descriptions.type_of(element), self._descriptions.entry(element)
            if not _DEFINING.issuperset(element.keys()):
                own = _with_attributes(own, element, name)
        else:
            pairs, noted = self._dictionary.read(element, number_in_group)
            type_ = str(pairs.pop(TYPE)[-1]) if isinstance(pairs.get(TYPE), TypeName) else ""
            own = Description.of(pairs, noted)
        may_be_freed = self._document.streamed and not self._document.comments_inside
        place = self._stand_in if may_be_freed else element
        return Entry(name, type_, own, self._document.line_of(element), place, not is_structure)

    def _analysis(self, target: Element) -> list[Entry]:
        """The entries that an `ana` stands for. A library in the header gives none of its own."""
        in_library = target not in self._given and is_inside(target, {"fvLib"})
        if in_library and tag_of(target) in ("fs", "vAlt") and is_inside(target, METADATA_TAGS):
            self._given[target] = self._entries(target)
        return self._given.get(target, [])

    def _add_words(self) -> None:
        """Text whose `ana` points to an entry is an entry like it, once however often it occurs."""
        analysed: dict[tuple[str, Element], Entry] = {}
        bare = []
        tags = ["{*}*"] if self._document.has_pointers else [f"{{*}}{tag}" for tag in WORD_TAGS]
        for word in self._document.root.iter(*tags):
            is_word = tag_of(word) in WORD_TAGS
            if not (is_word or word.get("ana")) or is_inside(word, METADATA_TAGS):
                continue
            like = [e for fs in self._pointers.analyses(word) for e in self._analysis(fs)]
            if like and (name := running_text(word)):
                for entry in like:
                    line = self._document.line_of(word)
                    renamed = entry._replace(name=name, line=line, is_word=True)
                    analysed.setdefault((name, entry.element), renamed)
            elif tag_of(word) == "w" and word.find(".//{*}fs") is None:
                bare.append(word)
        self._found += analysed.values()
        if bare:
            message = f"a <w> with no <fs>, in it or by ana, is no entry: {len(bare):,} left out"
            self._document.report(bare[0], message, "note")


def _is_aside(outer: Element) -> bool:
    """In a dictionary, a structure is an entry only in the form `<fs n="…">` among the others."""
    if (tag := tag_of(outer)) in _IN_DICTIONARY:
        return False
    holder = outer.getparent()
    is_listed = holder is None or holder.getparent() is None or tag_of(holder) in _LISTS
    return not (is_listed and tag == "fs" and "n" in outer.attrib and not id_of(outer))


def _with_comments(group: list[Entry], comments: list[Comment]) -> list[Entry]:
    """Each entry with the comments inside it, and with those of its group that are in no entry."""
    elements = {entry.element for entry in group}
    commented = []
    for entry in group:
        texts = [c.text for c in comments if c.around & elements <= {entry.element}]
        own = entry.description
        own = own._replace(annotations=own.annotations + docstring(texts))
        commented.append(entry._replace(description=own))
    return commented


def _with_attributes(own: Description, fs: Element, name: str) -> Description:
    """The description with the other attributes of the `fs`, named as a dictionary entry's are."""
    pairs = dict(own.pairs)
    for feature, value in attribute_pairs(fs, False):
        gave_the_name = (feature, value) in (("@id", name), ("@rend", vocabulary.ESCAPED))
        if gave_the_name or feature[1:] in _DEFINING:
            continue
        if not same_value(pairs.setdefault(feature, value), value):
            raise Fault(fs, f"{feature} is an attribute, and a feature with another value")
    # XML hands a language down, so an inner element that repeats it says nothing more.
    noted = own.annotations
    if {value for path, value in noted if path.endswith(_LANGUAGE)} == {fs.get(f"{XML}lang")}:
        noted = tuple(pair for pair in noted if not pair[0].endswith(_LANGUAGE))
    return own._replace(pairs=pairs, annotations=noted)
