"""Joins a lexicon's TDL files into the one file that a refactoring edits and writes."""

import re
from collections.abc import Sequence
from zlib import crc32

from lexconv.formats.common.edit import Edit, apply_edits, line_end_of
from lexconv.formats.common.header import PROPOSED, read_header
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.reading.vocabulary import Subtypes
from lexconv.formats.tdl.syntax.comments import leading_comments, span_with_comments
from lexconv.formats.tdl.syntax.encoding import encoded, obey_coding_comment
from lexconv.formats.tdl.syntax.includes import Loaded
from lexconv.formats.tdl.syntax.tree import Definition, used_as_values
from lexconv.formats.tdl.syntax.types_or_entries import TypesAndEntries
from lexconv.formats.tdl.writing.definitions import (
    BEGIN_ENTRIES,
    BEGIN_TYPES,
    END_ENTRIES,
    END_TYPES,
)

_EMPTY_TYPES = re.compile(r"^:begin :type\.\s*:end :type\.\s*\n", re.MULTILINE)


class JoinedLexicon:
    """The files' text with all that they include, and without the types that new ones replace.

    In `entries`, a numbered comment holds the place of each other definition. So every supertype
    there is a declared type, as it is in the grammar.
    """

    def __init__(
        self, sources: Sequence[Source], loaded: Loaded, divided: TypesAndEntries, wraps: bool
    ) -> None:
        """With `wraps`, the entries get an environment even where the file has no types."""
        #: The files, and then those that they include.
        self.sources = [*sources, *(source for *_, source in loaded.includes)]
        self.replaced = _replaced_types(divided)
        self._line_end = line_end_of(sources[0])
        self._mark = f"#|{crc32(b''.join(source.data for source in self.sources))}:"
        self._set_aside: list[str] = []
        self._edits: dict[Source, list[Edit]] = {source: [] for source in self.sources}
        self._with_environments: set[Source] = set()
        self._in_use = {include.source for include, *_ in loaded.includes}
        self._has_replaced: set[Source] = set()

        entries, types = set(divided.entries.all_parts()), set(divided.types.all_parts())
        for definition, environment in loaded.definitions:
            source = definition.source
            if source not in self._edits:
                continue
            if definition in types and definition.name.lower() in self.replaced:
                self._edits[source].append(Edit(*span_with_comments(definition)))
                self._has_replaced.add(source)
                continue
            self._in_use.add(source)
            if environment:
                self._with_environments.add(source)
            elif definition in types:
                self._enclose_type(definition)
                wraps = True
            if definition not in entries:
                self._hold_place(definition)
        self._inline_includes(loaded)
        self._has_environments = wraps or bool(self._with_environments)
        self.entries = Source(sources[0].name, encoded(self._joined(sources), self.sources))

    def file(self, entries: bytes, types: str) -> bytes:
        """Give the whole file, from the edited `entries` and the new types that go before them."""
        edited = Source(self.entries.name, entries)
        obey_coding_comment(edited)
        places = re.compile(rf"{re.escape(self._mark)}(\d+)\|#")
        text = places.sub(lambda place: self._set_aside[int(place[1])], edited.text)
        if types:
            text = text if self._has_environments else self._wrapped(text)
            is_marked = read_header(text, self.entries.name).proposed_types
            mark = [] if is_marked else [f";;; {PROPOSED.line()}\n"]
            text = self._after_heading(text, "\n".join([*mark, BEGIN_TYPES, types, END_TYPES, ""]))
        return encoded(text, self.sources)

    def _enclose_type(self, definition: Definition) -> None:
        start, end = span_with_comments(definition)[0], definition.end
        ends = Edit(start, start, BEGIN_TYPES), Edit(end, end, f"\n{END_TYPES.rstrip()}")
        self._edits[definition.source] += ends

    def _hold_place(self, definition: Definition) -> None:
        place = f"{self._mark}{len(self._set_aside)}|#"
        self._edits[definition.source].append(Edit(definition.start, definition.end, place))
        self._set_aside.append(definition.text)

    def _inline_includes(self, loaded: Loaded) -> None:
        for include, _, included in reversed(loaded.includes):
            text = self._ended(self._text_of(included))
            self._edits[include.source].append(Edit(include.start, include.end, text, True))
            if included in self._with_environments:
                self._with_environments.add(include.source)

    def _joined(self, sources: Sequence[Source]) -> str:
        texts = []
        for source in sources:
            text = self._text_of(source)
            if text and self._has_environments and source not in self._with_environments:
                text = self._wrapped(text)
            if text:
                texts.append(text if source is sources[-1] else self._ended(text))
        return "".join(texts)

    def _text_of(self, source: Source) -> str:
        """A file that held only replaced types has no text left."""
        text = apply_edits(source, self._edits[source])
        if source not in self._has_replaced:
            return text
        return _EMPTY_TYPES.sub("", text) if source in self._in_use else ""

    def _ended(self, text: str) -> str:
        return text if text.endswith("\n") else text + self._line_end

    def _wrapped(self, text: str) -> str:
        text = self._after_heading(self._ended(text), f"{BEGIN_ENTRIES}\n")
        return text + f"\n{END_ENTRIES}".replace("\n", self._line_end)

    def _after_heading(self, text: str, addition: str) -> str:
        """Insert after the opening comments, less those directly above the first statement."""
        heading = leading_comments(text).partition(self._mark)[0]
        floor = heading.rfind("|#") + 1
        blank = max(heading.rfind(f"\n{end}", floor) for end in ("\n", "\r\n"))
        start = heading.index("\n", blank + 1) + 1 if blank >= 0 else len(heading)
        return text[:start] + addition.replace("\n", self._line_end) + text[start:]


def _replaced_types(divided: TypesAndEntries) -> set[str]:
    """Return the lexicon's own types above its entries, unless a value or other type needs them."""
    types, entries = divided.types, divided.entries
    if not types.definitions:
        return set()
    order = Subtypes(types)
    classes = set(order.above(entries.all_supertypes()))
    values = used_as_values([*types.all_parts(), *entries.all_parts()])
    return classes.difference(order.above({*values, *(types.definitions.keys() - classes)}))
