"""Read a LIFT dictionary, as FLEx and WeSay export it. Elements and traits are features."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from lexconv.errors import LexconvError, Problem
from lexconv.formats import Format
from lexconv.formats.common.fields import (
    Field,
    dictionary_of,
    entry_of,
    filled,
    with_grammar_raised,
)
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy, Node, Path

CATEGORY = "grammatical-info"

_CLASSIFIERS = (CATEGORY, "*-infl-class", "inflection-feature|*")
_SPACE = " \t\r\n"
#: With a list at each level, the paths of deeper elements could pass their limit.
_MOST_NESTED = 30
#: The attributes that may name an element's feature. LIFT 0.15 has `name` for a field's `type`.
_NAMED_BY = {
    "form": ("lang",),
    "gloss": ("lang",),
    "trait": ("name",),
    "field": ("type", "name"),
    "note": ("type",),
}
#: A trait of the entry itself holds grammar if its name has one of these words.
_GRAMMAR_TRAIT = re.compile("morph-type|class|gender|infl|decl|conj|paradigm", re.IGNORECASE)
_OPENING = re.compile(r"\s*(?:\{([^{}]*)\})?\[")
_FEATURE = re.compile(r"\s*([^\[\]{}:\s][^\[\]{}:]*):")
_VALUE = re.compile(r"[^\[\]{}:]+?(?=\s*\]|\s+[^\[\]{}:\s]+:)")
_CLOSING = re.compile(r"\s*\]")


def read(source: Source, _: Options) -> Hierarchy:
    """Read each `entry`, which is named by its citation form, or else by its lexical unit.

    >>> xml = b'''<lift><entry><lexical-unit><form lang="de"><text>Tag</text></form></lexical-unit>
    ... <sense><grammatical-info value="Noun"/></sense></entry></lift>'''
    >>> read(Source("a.lift", xml), Options()).entries[0].features
    {'grammatical-info': 'Noun', 'lexical-unit|de': 'Tag'}
    """
    reader = _Reader(source)
    reader.parse()

    def may_be_grammar(path: Path) -> bool:
        first = path.partition("|")[0]
        return first in reader.grammar or bool(_GRAMMAR_TRAIT.search(first))

    lexicon = dictionary_of(reader.entries, _CLASSIFIERS, may_be_grammar, lambda _: False)
    if reader.deleted:
        message = f"entries that are marked as deleted are left out: {reader.deleted:,}"
        lexicon.notes.append(Problem(message, source.name, severity="note"))
    return lexicon


class _Reader:
    """Turns each entry into a node as soon as it ends, so that only one is held as elements."""

    def __init__(self, source: Source) -> None:
        self.entries: list[Node] = []
        self.deleted = 0
        #: The part of speech, and the traits that were met in it.
        self.grammar = {CATEGORY}
        self._source, self._builder = source, TreeBuilder()
        self._lines: list[int] = []
        self._parser = expat.ParserCreate("utf-8")

    def parse(self) -> None:
        source, parser = self._source, self._parser
        source.heed_xml_declaration()
        source.cr_ends_line = parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._builder.data
        parser.StartDoctypeDeclHandler = lambda *_: self._refuse("LIFT has no DOCTYPE; remove it")
        try:
            parser.Parse(source.text.encode(), True)
        except expat.ExpatError as error:
            message = f"not well-formed XML: {expat.ErrorString(error.code)}"
            raise LexconvError(source.problem(message, error.lineno, error.offset + 1)) from error

    def _refuse(self, message: str) -> None:
        line, column = self._parser.CurrentLineNumber, self._parser.CurrentColumnNumber + 1
        raise LexconvError(self._source.problem(message, line, column))

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        depth, tag = len(self._lines), tag.rpartition(":")[2]
        if not depth and tag != "lift":
            self._refuse(f"the root of a LIFT file is <lift>, not <{tag}>")
        if depth == 1 and tag not in ("header", "entry"):
            self._refuse(f"<{tag}> stands outside any entry; move it into its <entry>")
        if depth != 1 and tag == "entry":
            self._refuse("an <entry> must stand directly in <lift>")
        if depth > _MOST_NESTED:
            self._refuse(f"elements nest deeper than the limit of {_MOST_NESTED}")
        self._lines.append(self._parser.CurrentLineNumber)
        self._builder.start(tag, attributes)

    def _end(self, tag: str) -> None:
        element, line = self._builder.end(tag.rpartition(":")[2]), self._lines.pop()
        if element.tag != "entry":
            return
        if element.get("dateDeleted"):
            self.deleted += 1
        else:
            self.grammar.update(t.get("name", "") for t in element.iterfind(f"*/{CATEGORY}/trait"))
            name = _headword(element) or element.get("id") or f"entry-{len(self.entries) + 1}"
            fields = with_grammar_raised(_parts(element), self.grammar)
            self.entries.append(entry_of(name, fields, self._source.name, line))
        element.clear()


def _headword(entry: Element) -> str:
    for form in (*entry.iterfind("citation/form"), *entry.iterfind("lexical-unit/form")):
        # A recording's file name is stored as a writing system of its own.
        if "x-audio" not in form.get("lang", "") and (text := _text(form)):
            return text
    return ""


def _text(element: Element) -> str:
    """Give the text in a `text` or `span`, or else that of an element's own and its `text`."""
    if element.tag in ("text", "span"):
        return "".join(element.itertext()).strip(_SPACE)
    pieces = [element.text or ""]
    for child in element:
        pieces += (
            "".join(child.itertext()) if child.tag in ("text", "span") else "",
            child.tail or "",
        )
    return "".join(pieces).strip(_SPACE)


def _parts(element: Element, used: tuple[str, ...] = ()) -> tuple[Field, ...]:
    """List the children, and the attributes that are not `used` in another way."""
    parts = [Field(f"@{k}", v.strip(_SPACE)) for k, v in element.items() if k not in used]
    for child in element:
        parts += _fields(child)
    return filled(parts)


def _fields(element: Element) -> Iterator[Field]:
    tag = element.tag
    key = next((key for key in _NAMED_BY.get(tag, ()) if element.get(key)), "")
    name, value = element.get(key, tag), element.get("value", "").strip(_SPACE)
    if tag == "text":
        yield from _parts(element)
    elif tag == CATEGORY:
        yield Field(tag, value)
        yield from _parts(element, ("value",))
    elif tag == "trait":
        field = _feature_structure(name, value) if "inflection-feature" in name else None
        field = field or Field(name, value)
        yield field._replace(parts=field.parts + _parts(element, (key, "value")))
    else:
        feature = f"{tag}_{name}" if key and tag != "form" else name
        yield Field(feature, _text(element), _parts(element, (key,)))


def _feature_structure(name: str, text: str) -> Field | None:
    """Parse FLEx's notation, or give None if the text is not in it. Braces hold a node's type.

    >>> _feature_structure("f", "{Infl}[class:3/4]")
    Field(name='f', text='Infl', parts=(Field(name='class', text='3/4', parts=()),))
    """
    parsed = _node(name, text, 0) if text.count("[") <= _MOST_NESTED else None
    return parsed[0] if parsed and parsed[1] == len(text) else None


def _node(name: str, text: str, at: int) -> tuple[Field, int] | None:
    """Parse the value that starts `at` a position, and give the position of its end."""
    if not (opening := _OPENING.match(text, at)):
        value = _VALUE.match(text, at)
        return value and (Field(name, value[0].strip()), value.end())
    parts, at = [], opening.end()
    while feature := _FEATURE.match(text, at):
        if not (parsed := _node(feature[1], text, feature.end())):
            return None
        part, at = parsed
        parts.append(part)
    closing = _CLOSING.match(text, at)
    return closing and (Field(name, opening[1] or "", tuple(parts)), closing.end())


FORMAT = Format("lift", "entries", read)
