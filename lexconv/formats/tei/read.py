"""Read a TEI or ISO 24610 document: each `fsDecl` is a class, each outer `fs` an entry.

The steps are these. `Document` parses the XML. `EntryReader` finds what each entry states, and
`FeatureSystem` what each type declares. `Extender` adds to an entry all that its type implies.
`HierarchyBuilder` divides the result between classes and entries.
"""

from __future__ import annotations

from collections import Counter
from copy import deepcopy
from typing import TYPE_CHECKING

from lexconv.errors import LexconvError, Problem, Severity, raise_errors, suggestion
from lexconv.formats.common.dictionary import ORDER
from lexconv.formats.common.header import is_header, read_header
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.tei import vocabulary
from lexconv.formats.tei.annotations import annotated
from lexconv.formats.tei.classes import HierarchyBuilder, Statement
from lexconv.formats.tei.declarations import Declaration, FeatureSystem
from lexconv.formats.tei.descriptions import Description, Descriptions
from lexconv.formats.tei.dictionary import ENTRY_TEXT, TEMPLATE
from lexconv.formats.tei.document import Document
from lexconv.formats.tei.entries import Entry, EntryReader
from lexconv.formats.tei.extension import Extender, Extension, TooLarge
from lexconv.formats.tei.pointers import Pointers
from lexconv.formats.tei.subsumption import TypeName
from lexconv.formats.tei.validation import Violation
from lexconv.formats.tei.xml_tree import DICTIONARY_TAGS, XML, Fault, remove, tag_of
from lexconv.model import TYPE, Hierarchy, paths
from lexconv.model.hierarchy import TeiFrame
from lexconv.model.values import atom, same_value

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

#: Front or back matter with one of these holds a part of the lexicon, which is written elsewhere.
_LEXICAL = [
    f"{{*}}{tag}" for tag in (*DICTIONARY_TAGS, "dictScrap", "fs", "f", "fsDecl", "fsdLink")
]


def read(source: Source, options: Options) -> Hierarchy:
    """Read the entries of a document, under the types that it declares.

    >>> xml = b'<fs n="dog"><f name="cat"><symbol value="noun"/></f></fs>'
    >>> (entry,) = read(Source("a.xml", xml), Options()).entries
    >>> entry.name, entry.features
    ('dog', {'cat': Leaf(kind='atom', text='noun')})
    """
    document = Document(source, keeps_tree=options.for_editing)
    hierarchy = _resolve(document, checking=False, with_spans=options.for_editing)
    if tag_of(document.root) == "lift":
        document.report(document.root, "this is a LIFT dictionary; give --from lift")
    only_classes = options.for_classes and document.declarations
    if not (hierarchy.entries or only_classes or document.failed):
        _report_no_entries(document)
    hierarchy.notes = document.problems()
    raise_errors(hierarchy.notes)
    return hierarchy


def check(source: Source, options: Options) -> list[Problem]:
    """Find the faults that the schema cannot. Declarations without entries are a valid document."""
    try:
        document = Document(source)
        hierarchy = _resolve(document, checking=True)
        if not (hierarchy.entries or document.declarations or document.failed):
            _report_no_entries(document, "warning")
        return document.problems()
    except LexconvError as error:
        return list(error.problems)


def _report_no_entries(document: Document, severity: Severity = "error") -> None:
    if document.declarations:
        place, found = document.declarations[0], "only declares a type"
    else:
        place, found = document.root, "holds none"
    message = f"no entries: <{tag_of(place)}> {found}, and an entry is an <entry> or outermost <fs>"
    document.report(place, message, severity)


def _resolve(document: Document, checking: bool, with_spans: bool = False) -> Hierarchy:
    """Build the hierarchy, and report all problems to the document.

    A value that breaks a declaration but has a clear meaning is an error only in a check.
    """
    invalid: Severity = "error" if checking else "warning"
    pointers = Pointers()
    descriptions = Descriptions(pointers)
    elements = document.outermost()
    if not document.streamed:
        elements = iter(list(elements))
    if document.has_pointers:
        try:
            pointers.index(document)
        except Fault as fault:
            document.fault(fault)
            return Hierarchy.flat([])
    entries = EntryReader(document, pointers, descriptions).read(elements)
    system = FeatureSystem(document, descriptions)
    extender = Extender(system, document)
    builder = HierarchyBuilder(system, document.source.name)
    for declared in system.types.values():
        for element, message in extender.validator.faulty_defaults(declared):
            document.report(element, message, invalid)

    undeclared: dict[str, Entry] = {}
    # The entries of one description and type are alike, unless something is wrong with them.
    alike: dict[tuple[int, str], Statement] = {}
    uses = Counter(id(entry.description) for entry in entries)
    for entry in entries:
        if statement := alike.get(key := (id(entry.description), entry.type)):
            builder.add_entry(entry.name, statement, entry.line)
            continue
        own, declaration = entry.description, system.types.get(entry.type)
        if entry.type and not declaration:
            undeclared.setdefault(entry.type, entry)
            own = Description({TYPE: atom(entry.type)} | own.pairs, own.simple)
        try:
            extension = extender.extend(declaration, own)
        except TooLarge as error:
            _report(document, entry, Violation(TYPE, str(error), True))
            break
        if declaration and entry.in_dictionary and _restates_markup(declaration, own, extension):
            declaration, extension = None, extender.extend(None, own)
        for violation in extension.violations:
            _report(document, entry, violation, invalid)
        stated, full = own.pairs, extension.pairs
        if declaration and entry.in_dictionary:
            # A dictionary spells out what its entries inherit.
            inherited = {
                path: value
                for path, value in declaration.required.pairs.items()
                if path in stated and same_value(value, stated[path])
            }
            stated = {path: value for path, value in stated.items() if path not in inherited}
            full = full | inherited
        if entry.description.annotations:
            full = annotated(full, entry.description.annotations)
        statement = builder.statement(declaration, stated, full)
        builder.add_entry(entry.name, statement, entry.line)
        if uses[key[0]] > 1 and not extension.violations:
            alike[key] = statement
    if checking and system.types:
        _report_undeclared_features(document, system, entries)
    for name, entry in undeclared.items() if system.types else ():
        if name not in system.external:
            message = f"type {name} has no <fsDecl>, so it inherits nothing"
            document.report(entry.element, message, "warning", line=_line(document, entry))
    if document.failed:
        return Hierarchy.flat([])
    header = read_header(document.opening(), document.source.name)
    hierarchy = builder.hierarchy(header.columns, document.comments())
    hierarchy.form_lists = header.word_forms
    hierarchy.tei_frame = _read_frame(document, entries)
    if with_spans:
        spans = document.spans({entry.element for entry in entries})
        for number, (node, entry) in enumerate(zip(hierarchy.entries, entries, strict=True), 1):
            # An entry with no text of its own gets a span outside the file.
            node.span = (not entry.is_word and spans.pop(entry.element, None)) or (-number, -number)
    return hierarchy


def _restates_markup(declaration: Declaration, own: Description, extension: Extension) -> bool:
    """Whether an induced class reads text with markup in another way. The markup then decides."""
    if declaration.element.get("rend") != vocabulary.CLASS:
        return False
    differing = [v.path for v in extension.violations] + list(extension.pairs.keys() - own.pairs)
    elements = (p.removesuffix(ENTRY_TEXT).removesuffix(ORDER).rstrip("|") for p in differing)
    return any(paths.extend(element, TEMPLATE) in own.pairs for element in elements)


def _report_undeclared_features(
    document: Document, system: FeatureSystem, entries: list[Entry]
) -> None:
    """Warn once of each feature that a structure has and its declared type does not know."""
    seen = set()
    for entry in entries:
        pairs = entry.description.pairs
        types = {path: value.text for path, value in pairs.items() if isinstance(value, TypeName)}
        if not entry.in_dictionary:
            types[TYPE] = entry.type
        for path in (prefix for stated in pairs for prefix in paths.prefixes(stated)):
            above, _, feature = path.rpartition("|")
            declaration = system.types.get(types.get(above, ""))
            if not declaration or feature in declaration.features or feature.startswith("@"):
                continue
            # A base type that is defined elsewhere may declare it.
            if TYPE not in declaration.required.pairs and feature not in seen:
                seen.add(feature)
                hint = suggestion(feature, declaration.features)
                message = f"type {declaration.name} has no <fDecl> for {feature}{hint}"
                _report(document, entry, Violation(path, message, False), "warning")


def _report(
    document: Document, entry: Entry, violation: Violation, invalid: Severity = "error"
) -> None:
    """Report a violation at the feature at fault if the entry spells it out, or at the entry."""
    feature = violation.path.partition("|")[0]
    spelt = (f for f in entry.element if vocabulary.plain_name(f.get("name", "")) == feature)
    place = next(spelt, entry.element) if feature else entry.element
    severity = "error" if violation.fatal else invalid
    document.report(place, violation.message, severity, entry.name, _line(document, entry))


def _line(document: Document, entry: Entry) -> int:
    return entry.line if document.streamed else 0


def _read_frame(document: Document, entries: list[Entry]) -> TeiFrame:
    """Return the document's headers and its front and back matter as XML, to be written again."""
    is_dictionary = any(entry.in_dictionary for entry in entries)

    def matter(tag: str) -> str:
        found = document.root.find(f"{{*}}text/{{*}}{tag}")
        inside = set() if found is None else set(found.iter(*_LEXICAL))
        if is_dictionary and not document.streamed:
            inside &= {entry.element for entry in entries}
        return "" if found is None or inside else _serialised(found)

    originals = document.headers()
    for first in originals[:1]:
        # A licence may stand in a comment before the root.
        notices = list(first.getroottree().getroot().itersiblings(preceding=True))
        first[:0] = [deepcopy(each) for each in notices[::-1] if not is_header(each.text or "")]
    headers = tuple(map(_serialised, originals))
    is_lex0 = is_dictionary and bool(headers) and document.is_lex0()
    return TeiFrame(headers, matter("front"), matter("back"), is_dictionary, is_lex0)


def _serialised(original: Element) -> str:
    """Return an element's XML with its language, without its namespace or type declarations."""
    from lxml import etree

    copy = deepcopy(original)
    for declaration in list(copy.iter("{*}fsdDecl", "{*}fsDecl", "{*}fsdLink")):
        remove(declaration)
    for outer in original.iterancestors():
        if copy.get(f"{XML}lang") is None and (language := outer.get(f"{XML}lang")):
            copy.set(f"{XML}lang", language)
    own_namespace = str(original.tag).rpartition("}")[0][1:]
    for element in copy.iter(f"{{{own_namespace}}}*"):
        element.tag = str(element.tag).rpartition("}")[2]
    etree.cleanup_namespaces(copy)
    return etree.tostring(copy, encoding="unicode", with_tail=False)
