"""Moves the entries of TDL files under new types, and keeps the rest of the files' text."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from lexconv.formats.common.edit import Edit, apply_edits, line_end_of
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.comments import leading_comments
from lexconv.formats.tdl.definitions import (
    BEGIN_ENTRIES,
    BEGIN_TYPES,
    END_ENTRIES,
    END_TYPES,
    declared_definitions,
    without_bare_classes,
)
from lexconv.formats.tdl.encoding import common_encoding, encoded
from lexconv.formats.tdl.includes import Loaded
from lexconv.formats.tdl.read import hierarchy_of
from lexconv.formats.tdl.spelling import unquoted
from lexconv.formats.tdl.tree import Definition, used_as_values
from lexconv.formats.tdl.trimming import (
    Trimming,
    plan_trimming,
    span_with_comments,
    trimming_edits,
    with_comments,
)
from lexconv.formats.tdl.types_or_entries import TypesAndEntries
from lexconv.formats.tdl.vocabulary import Subtypes
from lexconv.model import DOC, TYPE, Group, Hierarchy, Node, Path
from lexconv.model.values import is_shared

_EMPTY_TYPES = re.compile(r"^:begin :type\.\s*:end :type\.\s*\n", re.MULTILINE)


class Revision(NamedTuple):
    """The entries as they were read, and the types that none of them can rely on any longer."""

    entries: Sequence[Node]
    outdated: Collection[str]


class EditedLexicon:
    """The text of a lexicon's files after its entries have got the hierarchy's classes as types.

    The hierarchy's entries were read from those of `divided`, and are in their order. No new type
    takes a `reserved` name. A `revision` says that entries may differ from how they were read.
    """

    def __init__(
        self,
        sources: Sequence[Source],
        loaded: Loaded,
        divided: TypesAndEntries,
        hierarchy: Hierarchy,
        reserved: Collection[str],
        revision: Revision | None = None,
    ) -> None:
        self._sources = sources
        self._all_sources = [*sources, *(source for *_, source in loaded.includes)]
        self._loaded = loaded
        self._originals = list(divided.entries.definitions.values())
        self.replaced = _replaced_types(divided)
        own = set(divided.types.all_parts())
        self._removed = {part for part in own if part.name.lower() in self.replaced}
        self._loose_types = [
            d
            for d, within in loaded.definitions
            if not within and d in own and d not in self._removed
        ]
        hierarchy = without_bare_classes(hierarchy)
        self._trimmings = _plan_trimmings(hierarchy, divided, sources, revision)
        # A compiler may tell 'a from "a", and one way of escaping from another.
        literals = {
            unquoted(word): word
            for definition in (
                *divided.types.all_parts(),
                *(self._originals[n] for n in self._trimmings),
            )
            for word in definition.strings
            if word[0] == "'" or "\\" in word
        }
        names = [
            d.name for d, _ in loaded.definitions if self._trimmings and d not in self._removed
        ]
        self.definitions = declared_definitions(
            _only_edited(hierarchy, self._trimmings), [*reserved, *names], literals
        )
        self._moved = dict(zip(self._trimmings, self.definitions.hierarchy.entries, strict=True))

    def new_supertypes(self) -> dict[int, str]:
        """Return the new supertypes of each entry that changes, by its position."""
        return {place: self.definitions.supertypes(node) for place, node in self._moved.items()}

    def lexicon_file(self, types: str, needs_environment: bool) -> bytes:
        """Return all the edited sources as one file, with the text of those that they include."""
        types = types and "\n".join([BEGIN_TYPES, types, END_TYPES, ""])
        needs_environment |= bool(types or self._loose_types)
        emptied = self._emptied_sources()
        edits = self._edits()
        self._inline_includes(edits, emptied)
        sources = [source for source in self._sources if source not in emptied]
        with_environments = self._sources_with_environments()

        texts = []
        for source in sources:
            text, line_end = self._edited(source, edits), line_end_of(source)
            wraps = needs_environment and source not in with_environments
            if before := types + f"{BEGIN_ENTRIES}\n" * wraps:
                start = _end_of_heading(text)
                text = text[:start] + before.replace("\n", line_end) + text[start:]
            if wraps or source is not sources[-1]:
                text = _ended(text, source)
            texts.append(text + f"\n{END_ENTRIES}".replace("\n", line_end) * wraps)
            types = ""
        return encoded("".join(texts), self._all_sources)

    def _emptied_sources(self) -> set[Source]:
        """Return the files that held only replaced types, and include no others."""
        staying = {d.source for d, _ in self._loaded.definitions if d not in self._removed}
        including = {include.source for include, *_ in self._loaded.includes}
        return {definition.source for definition in self._removed} - staying - including

    def _inline_includes(self, edits: dict[Source, list[Edit]], emptied: set[Source]) -> None:
        """Add edits that replace each `:include` by the edited text of its file."""
        for include, _, included in reversed(self._loaded.includes):
            text = "" if included in emptied else self._edited(included, edits)
            inlined = Edit(include.start, include.end, _ended(text, included), verbatim=True)
            edits[include.source].append(inlined)

    def _sources_with_environments(self) -> set[Source]:
        """Return the files that have a definition after a `:begin`, or include one that has."""
        found = {d.source for d, environment in self._loaded.definitions if environment}
        for include, _, included in reversed(self._loaded.includes):
            if included in found:
                found.add(include.source)
        return found

    def types_file(self, types: str) -> bytes:
        """Return these types as a file of their own, in the lexicon's encoding and line ends."""
        encoding = common_encoding(self._all_sources)
        text = f"{self.definitions.heading(encoding)}\n{types}"
        return text.replace("\n", line_end_of(self._sources[0])).encode(encoding)

    def _edits(self) -> dict[Source, list[Edit]]:
        """Return each file's edits: entries move, and old types go or get an environment."""
        edits: dict[Source, list[Edit]] = {source: [] for source in self._all_sources}
        for place, supertype in self.new_supertypes().items():
            old = self._originals[place]
            if trimming := self._trimmings[place]:
                edits[old.source] += trimming_edits(old, trimming, supertype)
            else:
                pairs = self._moved[place].features
                text = self.definitions.layout.definition(old.name, supertype, pairs)
                edits[old.source].append(Edit(old.start, old.end, with_comments(text, old)))
        for old in self._loose_types:
            start, _ = span_with_comments(old)
            edits[old.source].append(Edit(start, start, BEGIN_TYPES))
            edits[old.source].append(Edit(old.end, old.end, f"\n{END_TYPES.rstrip()}"))
        for old in self._removed:
            edits[old.source].append(Edit(*span_with_comments(old)))
        return edits

    def _edited(self, source: Source, edits: dict[Source, list[Edit]]) -> str:
        text = apply_edits(source, edits[source])
        return _EMPTY_TYPES.sub("", text) if self._removed else text


def _ended(text: str, source: Source) -> str:
    return text if text.endswith("\n") else text + line_end_of(source)


def _plan_trimmings(
    hierarchy: Hierarchy,
    divided: TypesAndEntries,
    sources: Sequence[Source],
    revision: Revision | None,
) -> dict[int, Trimming | None]:
    """Plan the cuts in each entry that changes, by position. None means: write it anew."""
    shared: dict[str, list[Path]] = {}
    for node in hierarchy.classes:
        shared[node.name] = [
            *{p for parent in node.parents for p in shared[parent]},
            *_shared(node),
        ]
    root, own_types = hierarchy.classes[0], divided.types.definitions.keys()
    as_typed = hierarchy_of(divided, sources).entries if own_types else []
    plans: dict[int, Trimming | None] = {}
    originals = zip(hierarchy.entries, divided.entries.definitions.items(), strict=True)
    for place, (entry, (key, definition)) in enumerate(originals):
        must_move = bool(own_types) and not own_types.isdisjoint(divided.entries.supertypes(key))
        may_gain = entry.parents[0] != root.name or root.features
        # No compiler takes an entry for a supertype, so one below another says all itself.
        has_parent_entry = divided.parent_entries and not divided.parent_entries.isdisjoint(
            divided.entries.supertypes(key)
        )
        if has_parent_entry or (must_move and not _covers(definition, as_typed[place], entry)):
            plans[place] = None
        elif revision and not must_move:
            old = revision.entries[place]
            is_due = any(name in revision.outdated for name in divided.entries.supertypes(key))
            has_changed = may_gain or entry.features != old.features
            if has_changed and (is_due or key not in divided.entries.addenda):
                stated = entry.features.keys() - {TYPE, DOC}
                fits = all(old.features.get(path) == entry.features[path] for path in stated)
                trimming = plan_trimming(definition, stated, _shared(old), not is_due)
                if trimming or is_due:
                    plans[place] = trimming if fits else None
        elif must_move or (may_gain and key not in divided.entries.addenda):
            tagged = [*shared[entry.parents[0]], *_shared(entry)]
            stated = entry.features.keys() - {TYPE, DOC}
            trimming = plan_trimming(definition, stated, tagged, not must_move)
            if trimming or must_move:
                plans[place] = trimming
    return plans


def _covers(definition: Definition, old: Node, new: Node) -> bool:
    """Say whether the old text states all that the entry now must, without its old class."""
    return len(definition.supertypes) == 1 and all(
        old.features.get(path) == value and not (is_shared(value) or isinstance(value, Group))
        for path, value in new.features.items()
        if path not in (TYPE, DOC)
    )


def _shared(node: Node) -> list[Path]:
    pairs = node.features.items()
    return [end for path, value in pairs if is_shared(value) for end in (path, value.text)]


def _only_edited(hierarchy: Hierarchy, places: Collection[int]) -> Hierarchy:
    """Keep only the entries at these positions, and the classes above them."""
    entries = [hierarchy.entries[place] for place in places]
    used = {hierarchy.classes[0].name, *(entry.parents[0] for entry in entries)}
    for node in reversed(hierarchy.classes):
        if node.name in used:
            used.update(node.parents)
    classes = [node for node in hierarchy.classes if node.name in used]
    return Hierarchy(classes, entries, path_order=hierarchy.path_order)


def _end_of_heading(text: str) -> int:
    """Find the end of the opening comments, less those directly above the first statement."""
    heading = leading_comments(text)
    floor = heading.rfind("|#") + 1
    blank = max(heading.rfind(f"\n{end}", floor) for end in ("\n", "\r\n"))
    return heading.index("\n", blank + 1) + 1 if blank >= 0 else len(heading)


def _replaced_types(divided: TypesAndEntries) -> set[str]:
    """Return the lexicon's own types above its entries, unless a value or other type needs them."""
    types, entries = divided.types, divided.entries
    if not types.definitions:
        return set()
    order = Subtypes(types)
    classes = set(order.above(entries.all_supertypes()))
    values = used_as_values([*types.all_parts(), *entries.all_parts()])
    return classes.difference(order.above({*values, *(types.definitions.keys() - classes)}))
