"""Edits a TEI document's text in place.

New entries go after the last one, and their new features are added to their class's `fsDecl`.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from lexconv.errors import LexconvError
from lexconv.formats.common.edit import Edit, indentation_at
from lexconv.formats.common.editor import Editor, comment_above
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.tei.annotation_markup import AttributeMarkup
from lexconv.formats.tei.declarations import Declaration, FeatureSystem
from lexconv.formats.tei.descriptions import Description, Descriptions
from lexconv.formats.tei.dictionary_markup import DictionaryMarkup
from lexconv.formats.tei.document import Document
from lexconv.formats.tei.extension import Extender
from lexconv.formats.tei.header import extent_text
from lexconv.formats.tei.markup import comment
from lexconv.formats.tei.parts import TeiNotation
from lexconv.formats.tei.pointers import Pointers
from lexconv.formats.tei.write import open_feature, structure_lines
from lexconv.formats.tei.xml_tree import (
    DICTIONARY_TAGS,
    GROUP_TAGS,
    METADATA_TAGS,
    WORD_TAGS,
    tag_of,
    tags_in,
)
from lexconv.model import DOC, TYPE, Hierarchy, Node
from lexconv.model.hierarchy import Span
from lexconv.model.placement import Placement
from lexconv.model.values import is_string, settled, spelling

#: An `fs` in one of these is a part of it, so it cannot have an entry beside it.
_OWNERS = DICTIONARY_TAGS | GROUP_TAGS | WORD_TAGS


class TeiEditor(Editor):
    """Plans the edits of one TEI document."""

    def __init__(self, source: Source, hierarchy: Hierarchy, options: Options) -> None:
        super().__init__(source, hierarchy, options)
        self.notation = TeiNotation()
        self._restated: list[Placement] = []
        document, pointers = Document(source), Pointers()
        for _ in document.outermost():
            pass
        if document.has_pointers:
            pointers.index(document)
        system = FeatureSystem(document, Descriptions(pointers))
        self._extender = Extender(system, document)
        self._types_in_order = [e for e in document.declarations if tag_of(e) == "fsDecl"]
        declared = [node.name for node in hierarchy.classes if node.file]
        self._declarations: dict[str | None, Declaration] = dict(
            zip(declared, system.types.values(), strict=True)
        )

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

    def add_entries(self, placements: list[Placement], removed: int = 0) -> list[Edit]:
        declarations = list(self._new_declarations([*self._restated, *placements]))
        declarations += self._extent(len(placements) - removed)
        if not placements:
            return declarations
        text = self.source.text
        start, end = _last_entry(text)
        before = text[text.rfind("\n", 0, start) + 1 : start]
        margin = before if before.isspace() else ""
        elements = "".join(f"\n{margin}{line}" for line in self._entry_lines(placements, text))
        return [Edit(end, end, elements), *declarations]

    def _extent(self, growth: int) -> list[Edit]:
        old = len(self.hierarchy.entries)
        extent = re.search(rf"<extent>({old:,} entr(?:y|ies))</extent>", self.source.text)
        return [Edit(*extent.span(1), extent_text(old + growth))] if extent else []

    @cached_property
    def _spans(self) -> dict[tuple[int, str], Span]:
        """By line and name, each entry that is an outermost element."""
        on_line: dict[int, list[Span]] = {}
        for tag, end, _ in sorted(_structures(self.source.text), key=lambda s: -s[0].start()):
            on_line.setdefault(self.source.line_of(tag.end() - 1), []).append((tag.start(), end))
        entries = self.hierarchy.entries
        return {(e.line, e.name): on_line[e.line].pop() for e in entries if on_line.get(e.line)}

    def spans(self, entry: Node) -> list[Span]:
        return [span] if (span := self._spans.get((entry.line, entry.name))) else []

    def definition(self, placement: Placement, old: Node) -> str:
        if placement.entry is not old:
            self._restated.append(placement)
        edited = spelling(placement.stated.get(DOC))
        if edited and is_string(settled(edited)) and isinstance(old.features.get(DOC), str):
            # A comment stays one, unless it would not read back as the string that a table gives.
            placement = placement._replace(stated=placement.stated | {DOC: edited})
        margin = indentation_at(self.source.text, self._spans[old.line, old.name][0])
        # The entry may keep its own ids, which the document already has.
        return f"\n{margin}".join(self._entry_lines([placement], ""))

    def _declaration(self, placement: Placement) -> Declaration | None:
        return (
            None if TYPE in placement.stated else self._declarations.get(placement.candidate.name)
        )

    def _entry_lines(self, placements: list[Placement], rest_of_document: str) -> Iterator[str]:
        """Write each entry as an `entry` if it fits in this dictionary, or else as an `fs`."""
        in_dictionary = self.hierarchy.tei_frame.is_dictionary
        dictionary = DictionaryMarkup(rest_of_document if in_dictionary else "")
        for number, each in enumerate(placements, len(self.hierarchy.entries) + 1):
            declaration, own = self._declaration(each), each.stems | each.stated
            type_ = declaration.spelt if declaration else ""
            whole = [(each.entry.name, type_, each.candidate.pairs | own)]
            lines = dictionary.entries(whole, number) if in_dictionary else None
            yield from map(comment, comment_above(each.entry, "{}\n").splitlines())
            yield from lines or structure_lines(each.entry.name, type_, own)

    def _new_declarations(self, placements: list[Placement]) -> Iterator[Edit]:
        """Insert an `fDecl` for each feature of a new entry that its type does not declare."""
        missing: dict[object, set[str]] = {}
        for each in placements:
            if declaration := self._declaration(each):
                used = {path.partition("|")[0] for path in each.stems | each.stated}
                missing.setdefault(declaration.element, set()).update(used - declaration.features)
        text = self.source.text
        ends = _ends_of_features(text) if any(missing.values()) else ()
        for element, end in zip(self._types_in_order, ends, strict=False):
            if end and (names := missing.get(element)):
                margin = indentation_at(text, end)
                lines = (f"\n{margin}{open_feature(name)}" for name in sorted(names))
                yield Edit(end, end, "".join(lines))


def _ends_of_features(text: str) -> list[int]:
    """Return where the last `fDecl` of each `fsDecl` ends, or 0 if it has none."""
    ends = []
    for tag in tags_in(text):
        if tag[2] == "fsDecl" and not tag[1]:
            ends.append(0)
        elif tag[2] == "fDecl" and ends:
            ends[-1] = tag.end()
    return ends


def _structures(text: str) -> Iterator[tuple[re.Match[str], int, set[str]]]:
    """Yield each outermost `fs` or dictionary entry: start tag, end, and the elements around it."""
    opened: list[re.Match[str]] = []
    inside = 0
    for tag in tags_in(text):
        closes, name = tag.groups()
        is_structure = name == "fs" or name in DICTIONARY_TAGS
        if not closes:
            opened.append(tag)
            inside += is_structure
        if closes or tag[0].endswith("/>"):
            first = opened.pop()
            inside -= is_structure
            if is_structure and not inside:
                around = {outer[2] for outer in opened}
                if around.isdisjoint(METADATA_TAGS):
                    yield first, tag.end(), around


def _last_entry(text: str) -> Span:
    """Return where the last outermost `fs` or dictionary entry starts and ends."""
    for tag, end, around in list(_structures(text))[-1:]:
        if around and around.isdisjoint(_OWNERS):
            return tag.start(), end
    raise LexconvError("its entries do not stand in a list that can take more")
