"""Writes an entry that came from a TEI dictionary as an `entry`, with its elements again."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from lexconv.errors import LexconvError
from lexconv.formats.common.dictionary import ORDER, token
from lexconv.formats.tei import markup
from lexconv.formats.tei.annotation_markup import AttributeMarkup, xml_attribute
from lexconv.formats.tei.annotations import NAMESPACE, annotated
from lexconv.formats.tei.dictionary import (
    ELEMENT,
    ENTRY_TEXT,
    SUPER_ENTRY,
    TEMPLATE,
    DictionaryReader,
    entry_name,
)
from lexconv.formats.tei.document import only_groups_entries
from lexconv.formats.tei.markup import Lines, Markup, attribute, on_one_line, take_comments
from lexconv.formats.tei.pointers import Pointers
from lexconv.formats.tei.subsumption import member_structure
from lexconv.formats.tei.vocabulary import plain_name
from lexconv.formats.tei.xml_tree import (
    DICTIONARY_TAGS,
    TEI,
    VALUE_TAGS,
    XML_ID,
    Fault,
    is_xml_id,
    parse_fragment,
)
from lexconv.model import DOC, TYPE, Group, Hierarchy, Pairs, paths
from lexconv.model.hierarchy import TeiFrame
from lexconv.model.notation import display
from lexconv.model.pairs import unflatten
from lexconv.model.structure import Structure
from lexconv.model.values import EMPTY_LIST, atom, same_value, settled, spelling

_PLACEHOLDER = re.compile("<([^<>]*)/>")
_NO_MARKUP = "its values make no TEI markup; correct the row, or make the change in the XML"


class NoElement(Exception):
    """The features do not describe any element, as when a table of them has been edited.

    The message has the cause and the remedy.
    """


class DictionaryMarkup:
    """Writes the entries of one document, and sees that no `xml:id` recurs in it."""

    def __init__(self, frame: TeiFrame) -> None:
        rest = parse_fragment(f"<div>{''.join(frame.headers)}{frame.front}{frame.back}</div>")
        self._used_ids = {element.get(XML_ID, "") for element in rest.iter("{*}*")}
        self._new_ids: set[str] = set()
        self._shared: set[Structure] = set()
        self._reader = DictionaryReader(Pointers())

    def entries(self, group: Sequence[tuple[str, str, Pairs]], number: int) -> Lines | None:
        """Write one entry, or those of one `superEntry`. Return None if that would lose anything.

        Each is given as its name, the `type` of its `fs` and its other pairs. `number` is the first
        one's position in the document.
        """
        try:
            lines = self._written(group, number)
        except NoElement:
            return None
        self._used_ids |= self._new_ids
        return lines

    def entry(self, name: str, type_: str, pairs: Pairs, *, checked: bool) -> Lines:
        """Write one entry, or raise NoElement. If `checked`, it must read back as it is given."""
        number = int(found[1]) if (found := re.fullmatch(r"entry-(\d+)", name)) else 0
        return self._written([(name, type_, pairs)], number if checked else None)

    def _written(self, group: Sequence[tuple[str, str, Pairs]], number: int | None) -> Lines:
        self._new_ids = set()
        lines = []
        outer = None
        uncommented = []
        for name, type_, pairs in group:
            root = unflatten(pairs)
            self._shared = root.shared_nodes()
            if len(group) > 1 or spelling(pairs.get(SUPER_ENTRY)) == "1":
                outer = root.features.pop(SUPER_ENTRY)
            comments = take_comments(root, self._shared)
            lines += _with_comments(self._entry(root, type_), comments)
            rest = {p: v for p, v in pairs.items() if p != DOC} if comments else pairs
            uncommented.append((name, type_, rest))
        if outer:
            lines = markup.element("superEntry", self._attributes(outer.features), lines)
        if number is not None:
            self._read_back(lines, uncommented, number, bool(outer))
        return lines

    def _entry(self, root: Structure, type_: str) -> Lines:
        tag = _take_text(root.features, ELEMENT) or "entry"
        if tag not in DICTIONARY_TAGS:
            raise NoElement(f"{ELEMENT} is {tag}; make it entry, entryFree or superEntry")
        text = _take_text(root.features, ENTRY_TEXT)
        rest = Structure(root.value)
        return self._element(tag, Structure(text, root.features), rest, type_)

    def _element(self, feature: str, node: Structure, rest: Structure, type_: str = "") -> Lines:
        """Write a feature as an element. What is no attribute or child goes in `rest`, an `fs`."""
        tag, _, kind = feature.partition("_")
        features = dict(node.features)
        attributes = (attribute("type", kind) if kind else "") + self._attributes(features)
        template, order = _take_text(features, TEMPLATE), _take_text(features, ORDER)
        pieces = _PLACEHOLDER.split(template or "")
        if template is not None or order is not None:
            tokens = pieces[1::2] if order is None else order.split()
            names = {
                markup.text(token(name)) if template else token(name): name for name in features
            }
            stated = [names.get(each, each) for each in tokens]
        else:
            usual = self._reader.in_usual_order(tuple(features))
            stated = [name for name in usual for _ in self._repeated(features[name])]
        children = {
            name: self._children(name, features.pop(name), count)
            for name, count in Counter(stated).items()
            if name in features
        }
        text = node.value
        if "fs" in stated and "fs" not in children and text and not isinstance(text, str):
            rest.value, text = text, None
        rest.features = features
        if "fs" not in children and (features or rest.value or type_ or "fs" in stated):
            if "fs" not in stated:
                stated.append("fs")
                pieces += "fs", ""
            children["fs"] = iter([_structure(rest, type_)])
        try:
            content = [next(children[name]) for name in stated]
        except (KeyError, StopIteration) as error:
            cause = f"the {ORDER} or {TEMPLATE} of <{tag}> names an element that has no value"
            raise NoElement(f"{cause}; take it out there too") from error
        if template is not None:
            pieces[1::2] = map(on_one_line, content)
            inside = "".join(pieces).replace("\n", "&#10;")
        elif text is not None:
            inside = markup.text(spelling(text) or "") + "".join(map(on_one_line, content))
        else:
            return markup.element(tag, attributes, [line for lines in content for line in lines])
        return [f"<{tag}{attributes}>{inside}</{tag}>"]

    def _attributes(self, features: dict[str, Structure]) -> str:
        """Remove the features that can be attributes, and write them."""
        written = ""
        for name in [name for name in features if name.startswith("@")]:
            node = features[name]
            if (value := spelling(node.value)) is None or node.features:
                continue
            if name == "@id":
                if not is_xml_id(value) or value in self._used_ids or value in self._new_ids:
                    continue
                self._new_ids.add(value)
            del features[name]
            written += xml_attribute(name, value)
        return written

    def _repeated(self, node: Structure) -> list[Structure]:
        """Return the structure of each element that a feature stands for."""
        if node in self._shared:
            return []
        if isinstance(node.value, Group) and node.value.kind in ("variants", "tuple"):
            return list(map(member_structure, node.value.members))
        items, end = node.as_list(self._shared)
        return items if items and end.value == EMPTY_LIST else [node]

    def _children(self, name: str, node: Structure, count: int) -> Iterator[Lines]:
        for child in self._repeated(node) if count > 1 else [node]:
            if name == "fs":
                yield _structure(child, "")
            elif name in VALUE_TAGS:
                yield _markup(child).item(child)
            elif child in self._shared:
                raise NoElement(_NO_MARKUP)
            else:
                yield self._element(name, child, Structure())

    def _read_back(
        self, lines: Lines, group: Sequence[tuple[str, str, Pairs]], number: int, grouped: bool
    ) -> None:
        from lxml import etree

        try:
            outer = parse_fragment("".join(lines))
            etree.strip_tags(outer, etree.Comment)
            if only_groups_entries(outer) != grouped or outer.nsmap[None] != TEI:
                raise NoElement(_NO_MARKUP)
            for place, (name, type_, pairs) in enumerate(group):
                element = outer[place] if grouped else outer
                wanted = pairs | {TYPE: atom(plain_name(type_))} if type_ else pairs
                found, annotations = self._reader.read(element, place + 1 if grouped else 0)
                _compare(wanted, annotated(found, annotations) if annotations else found)
                if entry_name(element, number + place) != name:
                    column = next((path for path in pairs if path.endswith("orth")), "form|orth")
                    raise NoElement(f"an entry is named by its headword; put {name} in {column}")
        except (etree.XMLSyntaxError, Fault, LexconvError) as error:
            raise NoElement(_NO_MARKUP) from error


def is_from_dictionary(lexicon: Hierarchy) -> bool:
    """Tell whether a lexicon was a dictionary. After another format, only its paths show that."""
    return lexicon.tei_frame.is_dictionary or any(
        features[-1] in (ORDER, TEMPLATE, NAMESPACE) or features[0] in (ELEMENT, SUPER_ENTRY)
        for features in (path.split("|") for path in lexicon.paths())
    )


def super_entries(entries: Sequence[Pairs]) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each `superEntry`, and of each entry that is outside one."""
    start = 0
    while start < len(entries):
        end = start
        while (
            end < len(entries) and spelling(entries[end].get(SUPER_ENTRY)) == f"{end - start + 1}"
        ):
            end += 1
        end = max(end, start + 1)
        yield start, end
        start = end


def _take_text(features: dict[str, Structure], name: str) -> str | None:
    if name not in features:
        return None
    if (text := spelling(features.pop(name).value)) is None:
        raise NoElement(f"{name} must be text")
    return text


def _with_comments(entry: Lines, comments: Lines) -> Lines:
    """Put comments after the entry's start tag, with no space around them in running text."""
    if not comments:
        return entry
    start, _, content = entry[0].partition(">")
    if start.endswith("/"):
        start, content = start[:-1], f"</{start[1:-1].split()[0]}>"
    if content:
        return [f"{start}>{''.join(comments)}{content}", *entry[1:]]
    return [entry[0], *(f"  {comment}" for comment in comments), *entry[1:]]


def _markup(root: Structure) -> Markup:
    return Markup(root, take=AttributeMarkup().take)


def _structure(node: Structure, type_: str) -> Lines:
    if type_:
        return markup.element("fs", attribute("type", type_), _markup(node).features())
    return _markup(node).structure(node)


def _compare(wanted: Pairs, found: Pairs) -> None:
    for path in () if wanted == found else wanted | found:
        if path in wanted and path in found and same_value(wanted[path], settled(found[path])):
            continue
        read = display(found[path]) if path in found else "nothing"
        remedy = "correct that cell, or make the change in the XML"
        if (template := f"{path}|{TEMPLATE}") in wanted:
            remedy = f"its text has markup, so change {template} and the columns below it to match"
        raise NoElement(f"{paths.label(path)} would read as {read}; {remedy}")
