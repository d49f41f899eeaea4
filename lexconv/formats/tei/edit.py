"""Edits a TEI document's text in place.

New entries go after the last one, and their new features are added to their class's `fsDecl`.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.edit import Edit, apply_edits, indentation_at
from lexconv.formats.common.editor import Editor, Follower, comment_above
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.tei import lex0
from lexconv.formats.tei.annotation_markup import AttributeMarkup
from lexconv.formats.tei.classes import class_names
from lexconv.formats.tei.declarations import Declaration, FeatureSystem
from lexconv.formats.tei.descriptions import Description, Descriptions
from lexconv.formats.tei.dictionary import ELEMENT, SUPER_ENTRY
from lexconv.formats.tei.dictionary_markup import DictionaryMarkup, NoElement
from lexconv.formats.tei.document import Document
from lexconv.formats.tei.extension import Extender
from lexconv.formats.tei.header import extent_text
from lexconv.formats.tei.markup import Lines, Markup, attribute, comment, element
from lexconv.formats.tei.outline import Outline, prefixed
from lexconv.formats.tei.parts import TeiNotation
from lexconv.formats.tei.places import INSTRUCTION, Place, locate_lines
from lexconv.formats.tei.pointers import Pointers
from lexconv.formats.tei.references import id_at, ids_in, pointers_in, redirected, redirected_value
from lexconv.formats.tei.vocabulary import NAMES, plain_name, type_name
from lexconv.formats.tei.write import Writer, entry_attributes, open_feature, word_paths
from lexconv.formats.tei.xml_tree import POINTERS, is_xml_id
from lexconv.model import DOC, TYPE, Hierarchy, Node, Pairs, paths
from lexconv.model.hierarchy import Span, TeiFrame
from lexconv.model.pairs import unflatten
from lexconv.model.placement import Placement
from lexconv.model.values import is_string, same_pairs, same_value, settled, spelling


class TeiEditor(Editor):
    """Plans the edits of one TEI document."""

    def __init__(self, source: Source, hierarchy: Hierarchy, options: Options) -> None:
        super().__init__(source, hierarchy, options)
        document, pointers = Document(source), Pointers()
        for _ in document.outermost():
            pass
        if document.has_pointers:
            pointers.index(document)
        system = self._system = FeatureSystem(document, Descriptions(pointers))
        self._extender = Extender(system, document)
        self._outline = Outline(source)
        self.notation = TeiNotation(source.text[: self._outline.root.start])
        self._declarations: dict[str | None, Declaration] = {
            name: system.types[type_] for type_, name in class_names(system.types).items()
        }
        #: The `type` of an `fs` in each class, new ones too.
        self._types = {name: each.spelt for name, each in self._declarations.items() if name}
        self._entries = [entry for entry in hierarchy.entries if entry.file == source.name]
        self._markup = DictionaryMarkup(TeiFrame())
        self._words = word_paths(hierarchy)
        self._is_lex0 = hierarchy.tei_frame.is_lex0 and not system.types
        self._ids = set(ids_in(self._outline.root))
        languages = Counter(spelling(entry.features.get("@lang")) for entry in self._entries)
        self._language = next((name for name, _ in languages.most_common() if name), "")
        #: Each entry that has been written, with the one that it replaces.
        self._written: list[tuple[Placement, Node | None]] = []
        #: For each new class, the nearest declaration above it that the file has.
        self._bases: dict[str | None, Declaration | None] = {}

    def admits(self, placement: Placement) -> bool:
        """Refuse a class whose ranges exclude a value, or whose declaration would add a feature."""
        if not (declaration := self._declarations.get(placement.candidate.name)):
            return True
        if TYPE in placement.stated:
            # An `fs` has one type, which must then be the declared one.
            return not placement.candidate.pairs
        own = {p: settled(value) for p, value in (placement.stems | placement.stated).items()}
        extension = self._extender.extend(declaration, Description.of(AttributeMarkup().rest(own)))
        present = own.keys() | placement.candidate.pairs.keys()
        return not extension.violations and present >= {*extension.pairs, *declaration.open_paths}

    def as_spelt(self, entries: list[Node]) -> list[Node]:
        """Give a dictionary's entry the language of the elements around it, and a headword."""
        places = {entry.name: self._place(entry) for entry in self._entries if self.spans(entry)}
        last = max(places.values(), key=lambda place: place.start, default=None)
        headword = "form_lemma|orth" if "form_lemma|orth" in self.hierarchy.paths() else "form|orth"
        # A file that is read for its classes is to hold these entries instead of its own.
        replaced = {entry.name: entry for entry in self._entries if self.options.for_classes}
        for path, value in Hierarchy.flat(entries).pairs():
            if path.endswith("@id"):
                self._ids.add(spelling(value) or "")
        spelt = []
        for entry in entries:
            pairs = dict(entry.features)
            language = _inherited_language(places.get(entry.name, last))
            if language and not self._is_lex0:
                pairs.setdefault("@lang", language)
            is_new = last and last.tag != "fs" and entry.name not in replaced
            if is_new and not any(path.startswith("form") for path in pairs):
                pairs = {headword: entry.name} | pairs
            spelt.append(self.completed(entry.stating(pairs), replaced.get(entry.name)))
        return spelt

    def completed(self, entry: Node, old: Node | None) -> Node:
        """TEI Lex-0 requires ids and a language. Those of the old entry stay, or else are made."""
        if not self._is_lex0 or (old and same_pairs(old.features, entry.features)):
            return entry
        before = old.features if old else {}
        pairs = lex0.identified(entry.name, entry.features, before, self._language, self._ids)
        return entry.stating(pairs)

    def has_plain_rules(self) -> bool:
        """TEI Lex-0 has no way to declare a new class."""
        return not self._is_lex0

    def unshown(self) -> list[Pairs]:
        """An id inside an `fs` reads as a value only once nothing points to it."""
        used = {name for _, pointer, name in pointers_in(self._outline.root) if pointer in POINTERS}
        places = (self._outline.by_span.get(e.span or (0, 0)) for e in self.hierarchy.entries)
        return [dict(_inner_ids(place, used)) if place else {} for place in places] if used else []

    def declare(self, new: Hierarchy, classes: list[Node]) -> list[Edit]:
        if not classes:
            return []
        for node in classes:
            above = (self._declarations.get(name) or self._bases.get(name) for name in node.parents)
            self._bases[node.name] = next(filter(None, above), None)
        writer = Writer(new)
        declared = {*self._system.types, *self._system.external}
        self._types = writer.name_classes(classes, self._types, declared)
        return [self._outline.with_declarations(writer.declarations(classes, declared))]

    def spans(self, entry: Node) -> list[Span]:
        return [entry.span] if entry.span in self._outline.by_span else []

    def definition(self, placement: Placement, old: Node) -> str:
        place = self._place(old)
        if placement.entry is not old:
            self._written.append((placement, old))
            self._refuse_if_borrowed(place, old, placement.entry)
        edited = spelling(placement.stated.get(DOC))
        if edited and is_string(settled(edited)) and isinstance(old.features.get(DOC), str):
            # A comment stays one, unless it would not read back as the string that a table gives.
            placement = placement._replace(stated=placement.stated | {DOC: edited})
        lines = (self._structure if place.tag == "fs" else self._dictionary_entry)(placement, old)
        return f"\n{indentation_at(self.source.text, place.start)}".join(prefixed(lines, place))

    def _refuse_if_borrowed(self, place: Place, old: Node, new: Node) -> None:
        """Refuse a change to a value that an entry has from a pointer."""
        spelt = {plain_name(child.attributes.get("name", "")) for child in place.children}
        for pointer in place.attributes.keys() & POINTERS:
            for path, value in old.features.items():
                is_kept = path in new.features and same_value(value, new.features[path])
                if not (is_kept or path.partition("|")[0] in spelt or path.startswith("@")):
                    cause = f"{old.name} has {paths.label(path)} from its {pointer} pointer"
                    raise self._refusal(f"{cause}; change that pointer in the XML", new, old)

    def rewritten(self, placement: Placement, old: Node) -> str:
        place, text = self._place(old), self.definition(placement, old)
        held = list(_not_written(place, self.source.text))
        if place.tag != locate_lines([text]).tag:
            held.append(f"its element, <{place.name}>")
        if held:
            message = f"{old.name} would lose {held[0]} in this change; make it in the XML"
            raise LexconvError(self.source.problem_at(message, place.start))
        return text

    def mentions(self, names: Sequence[tuple[Node, str | None]]) -> list[Edit]:
        """Only an id can be pointed to, so only a name that is one has references."""
        removed = {self._place(old) for old, new in names if new is None and self._is_own(old)}
        self._refuse_gaps_in_groups(removed)
        ids = self._new_ids(names)
        return list(redirected(self.source.text, self._outline.root, ids)) if ids else []

    def follower(self, renamed: Sequence[tuple[Node, str]]) -> Follower | None:
        ids = self._new_ids(renamed)
        return partial(redirected_value, ids) if ids else None

    def _new_ids(self, names: Sequence[tuple[Node, str | None]]) -> dict[str, str]:
        own = [(old, new) for old, new in names if new and self._is_own(old)]
        return {old.name: new for old, new in own if _is_named_by_id(self._place(old), old)}

    def _is_own(self, entry: Node) -> bool:
        return entry.file == self.source.name and bool(self.spans(entry))

    def _refuse_gaps_in_groups(self, removed: set[Place]) -> None:
        """The number that an entry has in its `superEntry` is one of its values."""
        for place in sorted(removed, key=lambda each: each.start):
            if place.tag != "fs" and place.parent and place.parent.tag == "superEntry":
                members = [child for child in place.parent.children if child.is_element]
                if removed >= set(members) or not removed >= set(members[members.index(place) :]):
                    message = "removing this entry would renumber or empty its <superEntry>"
                    message += "; remove it in the XML"
                    raise LexconvError(self.source.problem_at(message, place.start))

    def add_entries(self, placements: list[Placement], removed: int = 0) -> list[Edit]:
        self._written += [(placement, None) for placement in placements]
        edits = [*self._new_features(), *self._extent(len(placements) - removed)]
        own = [self._place(entry) for entry in self._entries if self.spans(entry)]
        in_dictionary = any(place.tag != "fs" for place in own)
        lines: Lines = []
        for each in placements:
            lines += map(comment, comment_above(each.entry, "{}\n").splitlines())
            lines += self._dictionary_entry(each) if in_dictionary else self._structure(each)
        last = max(own, key=lambda place: place.start, default=None)
        return [*edits, self._outline.with_entries(lines, last)] if lines else edits

    def apply(self, edits: Iterable[Edit]) -> bytes:
        """Refuse edits after which an id recurs, or a pointer points to nothing."""
        edits = list(edits)
        text = apply_edits(self.source, edits)
        if re.search(r"\bid\s*=", text):
            self._check_ids(locate_lines([text]), edits)
        return self.source.encode(text)

    def _check_ids(self, edited: Place, edits: list[Edit]) -> None:
        before, after = ids_in(self._outline.root), ids_in(edited)
        for name, count in after.items():
            if count > max(1, before[name]):
                message = f"the xml:id {name} is taken; give another, or empty the cell"
                raise self._refusal(message, *self._bearer(name))
        dangling = {name for _, _, name in pointers_in(edited) if before[name] and not after[name]}
        for place, pointer, name in pointers_in(self._outline.root) if dangling else ():
            if name in dangling and not any(e.start <= place.start < e.end for e in edits):
                message = (
                    f"{pointer} points to #{name}, which this change removes; keep that entry "
                    "and its id, or first change the pointer"
                )
                raise LexconvError(self.source.problem_at(message, place.start))

    def _bearer(self, name: str) -> tuple[Node | None, Node | None]:
        """Find the last entry that was written with an id, and the one that it replaces."""
        for placement, old in reversed(self._written):
            ids = (value for path, value in placement.entry.features.items() if "@id" in path)
            if name in (placement.entry.name, *map(spelling, ids)):
                return placement.entry, old
        return None, None

    def _refusal(self, message: str, entry: Node | None, old: Node | None = None) -> LexconvError:
        """Locate a message at the row that an entry came from, or else at the entry in the file."""
        known = next((node for node in (entry, old) if node and node.file), None)
        if known and known.file != self.source.name:
            return LexconvError(Problem(message, known.file, known.line))
        return LexconvError(self.source.problem(message, known.line if known else 1))

    def _place(self, entry: Node) -> Place:
        return self._outline.by_span[self.spans(entry)[0]]

    def _type(self, placement: Placement) -> str:
        name = placement.candidate.name
        return "" if name is None or TYPE in placement.stated else self._types.get(name, "")

    def _structure(self, placement: Placement, old: Node | None = None) -> Lines:
        """Write an `fs`. What the old one had as attributes of its own stays so."""
        entry, candidate, stems, stated = placement
        own, typed = stems | stated, self._place(old).attributes if old else {}
        kept = {}
        for name in typed:
            feature = f"@{name.removeprefix('xml:')}"
            if value := spelling(own.get(feature, candidate.pairs.get(feature))):
                kept[name] = value
                own.pop(feature, None)
        by_id = old and _is_named_by_id(self._place(old), old)
        if by_id:
            kept["xml:id" if "xml:id" in typed else "id"] = entry.name
        if old and by_id and entry.name != old.name and not is_xml_id(entry.name):
            message = f"{old.name} is also its xml:id, which {entry.name} cannot be"
            raise self._refusal(f"{message}; choose a name without spaces or signs", entry, old)
        type_ = self._type(placement)
        if not type_ and (declared := type_name(own.get(TYPE))):
            type_ = NAMES.escape(declared)
            del own[TYPE]
        attributes = attribute("type", type_) if type_ else ""
        if "n" in typed or not by_id:
            attributes += entry_attributes(entry.name)
        attributes += "".join(attribute(name, value) for name, value in kept.items())
        take = AttributeMarkup.of(Hierarchy.flat([entry.stating(own)]), own).take
        return element("fs", attributes, Markup(unflatten(own), (), take, self._words).features())

    def _dictionary_entry(self, placement: Placement, old: Node | None = None) -> Lines:
        """Write an `entry`, or refuse: as an `fs` it would lose its markup and its id."""
        entry, candidate, stems, stated = placement
        full = candidate.pairs | stems | stated
        pairs = {path: value for path, value in full.items() if not path.startswith(SUPER_ENTRY)}
        # The schema gives a `superEntry` no place for an `fs`.
        type_ = "" if spelling(pairs.get(ELEMENT)) == "superEntry" else self._type(placement)
        try:
            lines = self._markup.entry(entry.name, type_, pairs, checked=entry is not old)
            if self._is_lex0 and entry is not old:
                known = set(lex0.faults(self._place(old))) if old else set()
                for fault in lex0.faults(locate_lines(lines)):
                    if fault not in known:
                        raise NoElement(fault)
            return lines
        except NoElement as error:
            message = f"{entry.name} cannot be written as an <entry>: {error}"
            raise self._refusal(message, entry, old) from None

    def _extent(self, growth: int) -> Iterator[Edit]:
        for extent in self._outline.all("extent")[:1] if growth else ():
            span = extent.content_start, extent.content_end
            if self.source.text[slice(*span)] == extent_text(len(self._entries)):
                yield Edit(*span, extent_text(len(self._entries) + growth))

    def _new_features(self) -> Iterator[Edit]:
        """Insert an `fDecl` for each feature of a written entry that its type does not declare."""
        missing: dict[str, set[str]] = {}
        for each, _ in self._written:
            name = each.candidate.name if self._type(each) else None
            if declaration := self._declarations.get(name) or self._bases.get(name):
                used = {path.partition("|")[0] for path in each.stems | each.stated}
                missing.setdefault(declaration.spelt, set()).update(used - declaration.features)
        for place in self._outline.all("fsDecl"):
            features = [child for child in place.children if child.tag == "fDecl"]
            if features and (names := missing.get(place.attributes.get("type", "").strip())):
                yield self._outline.after(features[-1], list(map(open_feature, sorted(names))))


def _is_named_by_id(place: Place, entry: Node) -> bool:
    return place.tag == "fs" and id_at(place) == entry.name


def _inner_ids(outer: Place, ids: set[str], path: str = "") -> Iterator[tuple[str, str]]:
    for place in outer.children:
        feature = plain_name(place.attributes.get("name", "")) if place.tag == "f" else ""
        inner = paths.extend(path, feature) if feature else path
        if (name := id_at(place)) and name in ids:
            yield paths.extend(inner, "@id"), name
        yield from _inner_ids(place, ids, inner)


def _inherited_language(entry: Place | None) -> str:
    around = entry.ancestors() if entry and entry.tag != "fs" else ()
    return next((p.attributes["xml:lang"] for p in around if "xml:lang" in p.attributes), "")


def _not_written(entry: Place, text: str) -> Iterator[str]:
    """Name what an entry holds that the writer would not put back."""
    for place in entry.walk():
        if place.name == INSTRUCTION:
            yield "a processing instruction"
        yield from (f"its {name} pointer" for name in POINTERS if name in place.attributes)
    if entity := re.search(r"&(?!#|(?:amp|lt|gt|quot|apos);)[\w.-]+;", text[slice(*entry.span)]):
        yield f"the entity {entity[0]}"
    if entry.tag == "fs":
        foreign = (n for n in entry.attributes if ":" in n and not n.startswith("xml:"))
        yield from (f"its attribute {name}" for name in foreign)
