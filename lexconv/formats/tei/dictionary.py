"""Read a TEI dictionary's `entry` as a structure: elements are features, their text values."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from lexconv.formats.common.dictionary import ORDER, entry_pairs, order_of, repeated, runs, token
from lexconv.formats.tei import markup
from lexconv.formats.tei.annotations import NAMESPACE, Annotations, attribute_pairs, type_in_name
from lexconv.formats.tei.pointers import Pointers
from lexconv.formats.tei.running_text import (
    SPACE,
    has_own_text,
    is_text,
    running_text,
    single_spaced,
    text_in_place,
)
from lexconv.formats.tei.structures import StructureBuilder
from lexconv.formats.tei.xml_tree import (
    DICTIONARY_TAGS,
    MAX_NESTING,
    TOO_NESTED,
    VALUE_TAGS,
    XML,
    Fault,
    id_of,
    tag_of,
)
from lexconv.model import Group, Pairs
from lexconv.model.pairs import TooDeep
from lexconv.model.structure import Structure

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

#: Text with elements in it. Each is `<name/>` here, and its content is the feature of that name.
TEMPLATE = "{text}"
#: The name of an entry's element, where that is not `entry`.
ELEMENT = "{element}"
#: An entry's number in the `superEntry` that groups it, with that element's attributes below.
SUPER_ENTRY = "{superEntry}"
#: The feature for text directly in an entry, where a value would be the entry's type.
ENTRY_TEXT = "@text"

#: Files depend on this order: it is that of the children of every element without ORDER.
_USUAL_ORDER = (
    *("lang", "orth", "hyph", "syll", "stress", "pron", "form", "mentioned", "q", "quote", "tr"),
    *("gramGrp", "pos", "gram", "subc", "gen", "number", "case", "per", "tns", "mood", "iType"),
    *("colloc", "usg", "lbl", "def", "gloss", "trans", "eg", "cit", "hom", "sense", "etym", "xr"),
    *("re", "entry", "dictScrap", "ref", "ptr", "author", "title", "date", "bibl", "note"),
    *("sic", "corr", "abbr", "expan", "orig", "reg"),
)
_RANKS = {tag: rank for rank, tag in enumerate(_USUAL_ORDER)}

_LEMMA_TYPES = ("lemma", "headword")


def in_usual_order(features: tuple[str, ...]) -> tuple[str, ...]:
    """Keep the features that are named after common elements, ordered as in most dictionaries.

    >>> in_usual_order(("sense", "@lang", "gramGrp", "form_lemma"))
    ('form_lemma', 'gramGrp', 'sense')
    """
    ranked = [
        (rank, feature != "form_lemma", feature)
        for feature in features
        if (rank := _RANKS.get(feature.partition("_")[0])) is not None
    ]
    return tuple(feature for _, _, feature in sorted(ranked))


def entry_name(entry: Element, number: int) -> str:
    """Name an entry by its headword; or else by an `n`, its id, or its number in the file."""
    for spelling in _spellings(entry):
        if name := running_text(spelling):
            return name
    names = [*(fs.get("n") for fs in entry.iterfind("{*}fs")), entry.get("n"), id_of(entry)]
    return next(filter(None, names), f"entry-{number}")


def _spellings(entry: Element) -> Iterator[Element]:
    """The elements that may spell the headword, the likeliest first."""

    def lemma_first(forms: Iterator[Element]) -> list[Element]:
        return sorted(forms, key=lambda form: form.get("type") not in _LEMMA_TYPES)

    def of_forms(forms: list[Element]) -> Iterator[Element]:
        for form in forms:
            yield from form.iterchildren("{*}orth")
            if has_own_text(form):
                yield form

    for form in lemma_first(entry.iterchildren("{*}form")):
        yield from of_forms(lemma_first(form.iter("{*}form")))
    yield from entry.iterchildren("{*}orth")
    yield from of_forms(lemma_first(entry.iter("{*}form")))
    yield from entry.iter("{*}orth")


class DictionaryReader:
    """Reads the entries of one document, and remembers which orders of children are usual."""

    def __init__(self, pointers: Pointers) -> None:
        self._pointers = pointers
        self._usual: dict[tuple[tuple[str, ...], tuple[str, ...]], bool] = {}
        self.in_usual_order = cache(in_usual_order)

    def read(self, entry: Element, number_in_group: int = 0) -> tuple[Pairs, Annotations]:
        """Read an entry. In a `superEntry` of entries, `number_in_group` counts from 1."""
        try:
            pairs = entry_pairs(partial(self._entry, entry, number_in_group))
        except TooDeep as error:
            raise Fault(entry, str(error)) from error
        self._builder.raise_faults()
        return pairs, self._builder.annotations(entry)

    def _entry(self, entry: Element, number_in_group: int, longest_list: int) -> Structure:
        self._builder = StructureBuilder(self._pointers)
        self._longest_list = longest_list
        root, tag = self._builder.root, tag_of(entry)
        if tag in DICTIONARY_TAGS:
            root.unify(self._element(entry, 0, False))
            if tag != "entry":
                root.features[ELEMENT] = Structure(tag)
        else:
            # A part of an entry that stands alone is read as if an `entry` were around it.
            root.features[_feature(entry, tag.rpartition("}")[2])] = self._element(entry, 1, False)
        if "@lang" not in root.features and (language := _inherited_language(entry)):
            root.features["@lang"] = Structure(language)
        if number_in_group and (group := entry.getparent()) is not None:
            attributes = {name: Structure(value) for name, value in attribute_pairs(group, False)}
            root.features[SUPER_ENTRY] = Structure(str(number_in_group), attributes)
        return root

    def _element(self, element: Element, depth: int, keeps_spaces: bool) -> Structure:
        own_space, _, tag = str(element.tag).rpartition("}")
        if tag in VALUE_TAGS and tag_of(element) == tag:
            return self._builder.value_in_new_scope(element, depth)
        if depth > MAX_NESTING:
            raise Fault(element, TOO_NESTED)
        has_attributes = bool(element.keys())
        if depth and not (has_attributes or len(element) or keeps_spaces):
            return Structure(single_spaced(element.text or "") or None)
        parts: dict[str, list[Structure]] = {}
        for name, value in attribute_pairs(element, depth > 0) if has_attributes else ():
            parts.setdefault(name, []).append(Structure(value))
            if name == "@space":
                keeps_spaces = value == "preserve"
        names = []
        for child in element:
            space, _, child_tag = str(child.tag).rpartition("}")
            names.append(name := _feature(child, child_tag))
            structure = self._element(child, depth + 1, keeps_spaces)
            if space != own_space and name not in VALUE_TAGS:
                structure.features[NAMESPACE] = Structure(space[1:])
            parts.setdefault(name, []).append(structure)

        text = None
        if not names:
            text = element.text if keeps_spaces else running_text(element)
        elif in_text := is_text(element):
            text = running_text(element)
        node = Structure(text or None)
        if text and not depth:
            parts.setdefault(ENTRY_TEXT, []).append(node)
            node = Structure()
        if len(parts.get("fs", ())) == 1 and _can_describe(parts["fs"][0].current(), node, parts):
            fs = parts.pop("fs")[0].current()
            # A last `fs` needs no record, unless its content could be taken for the element's.
            alone = len(names) == 1 and self.in_usual_order(tuple(fs.features))
            if names[-1] == "fs" and not (alone or (depth and fs.value)) and _ends(element):
                names.pop()
            node.unify(fs)
        for name, values in parts.items():
            node.features[name] = self._repeated(values)
        if names and in_text:
            node.features[TEMPLATE] = Structure(_template(element, names, keeps_spaces))
        elif names and not self._is_usual(tuple(names), tuple(node.features)):
            node.features[ORDER] = order_of(names)
        return node

    def _is_usual(self, names: tuple[str, ...], features: tuple[str, ...]) -> bool:
        """Tell whether like children stand together, and unlike ones in the usual order."""
        if (usual := self._usual.get((names, features))) is None:
            usual = self._usual[names, features] = runs(names) == self.in_usual_order(features)
        return usual

    def _repeated(self, values: list[Structure]) -> Structure:
        joined = repeated(values, self._longest_list)
        if len(values) > 1 and isinstance(joined.value, Group):
            self._builder.note_members(joined, enumerate(values))
        return joined


def _feature(element: Element, name: str) -> str:
    kind = type_in_name(element)
    return f"{name}_{kind}" if kind and name not in VALUE_TAGS else name


def _inherited_language(entry: Element) -> str | None:
    stated = (outer.get(f"{XML}lang") for outer in entry.iterancestors())
    return next((language for language in stated if language is not None), None)


def _can_describe(fs: Structure, node: Structure, parts: dict[str, list[Structure]]) -> bool:
    """Whether an element can take the features of its `fs` as its own, with nothing in the way."""
    return None in (fs.value, node.value) and parts.keys().isdisjoint(fs.features)


def _ends(element: Element) -> bool:
    """Whether no text follows the last child."""
    return not (element[-1].tail or "").strip(SPACE)


def _template(element: Element, names: list[str], keeps_spaces: bool) -> str:
    pieces = [markup.text(element.text or "", line_ends=False)]
    for child, name in zip(element, names, strict=False):
        # A child's own text is stripped, so a space at either end of it moves out here.
        inside = text_in_place(child) if (len(child) or child.text) and not keeps_spaces else ""
        before, after = (" " if end and end in SPACE else "" for end in (inside[:1], inside[-1:]))
        tail = markup.text(child.tail or "", line_ends=False)
        pieces += before, f"<{markup.text(token(name))}/>", after, tail
    return "".join(pieces) if keeps_spaces else single_spaced("".join(pieces))
