"""A lexicon's own text, with its entries moved under new types."""

import re
from collections.abc import Collection, Sequence

from lexconv.formats.common.source import Source
from lexconv.formats.tdl.declared import declared_definitions, without_bare_classes
from lexconv.formats.tdl.definitions import BEGIN_ENTRIES, BEGIN_TYPES, END_ENTRIES, END_TYPES
from lexconv.formats.tdl.editing import Edit, edited, plan_edit, spliced, with_comments
from lexconv.formats.tdl.encoding import common_encoding, encoded, line_end_of
from lexconv.formats.tdl.includes import Loaded
from lexconv.formats.tdl.own_types import replaced_types, span_with_comments
from lexconv.formats.tdl.patterns import leading_comments
from lexconv.formats.tdl.reader import hierarchy_of
from lexconv.formats.tdl.roles import Roles
from lexconv.formats.tdl.spelling import unquoted
from lexconv.formats.tdl.tree import Definition
from lexconv.model import DOC, TYPE, Group, Hierarchy, Node, Path
from lexconv.model.values import is_shared

#: A span of a source's text, and what takes its place.
_Change = tuple[int, int, str]
_EMPTY_TYPES = re.compile(r"^:begin :type\.\s*:end :type\.\s*\n", re.MULTILINE)


class InPlace:
    """The hierarchy's entries were read from those of `roles`, and are in their order."""

    def __init__(
        self,
        sources: Sequence[Source],
        loaded: Loaded,
        roles: Roles,
        hierarchy: Hierarchy,
        reserved: Collection[str],
    ) -> None:
        self._sources = sources
        self._all_sources = [*sources, *(source for *_, source in loaded.includes)]
        self._loaded = loaded
        self._originals = list(roles.entries.definitions.values())
        self.replaced = replaced_types(roles)
        own = set(roles.types.all_parts())
        self._gone = {part for part in own if part.name.lower() in self.replaced}
        self._loose_types = [
            d for d, within in loaded.definitions if not within and d in own and d not in self._gone
        ]
        hierarchy = without_bare_classes(hierarchy)
        self._edits = _plan_edits(hierarchy, roles, sources)
        # A compiler may tell 'a from "a", and one way of escaping from another.
        literals = {
            unquoted(word): word
            for definition in (*roles.types.all_parts(), *(self._originals[n] for n in self._edits))
            for word in definition.strings
            if word[0] == "'" or "\\" in word
        }
        names = [d.name for d, _ in loaded.definitions if self._edits and d not in self._gone]
        self.definitions = declared_definitions(
            _only_edited(hierarchy, self._edits), [*reserved, *names], literals
        )
        self._moved = dict(zip(self._edits, self.definitions.hierarchy.entries, strict=True))

    def new_supertypes(self) -> dict[int, str]:
        """By the position of each entry that changes."""
        return {place: self.definitions.supertypes(node) for place, node in self._moved.items()}

    def lexicon_file(self, with_types: bool, needs_environment: bool) -> bytes:
        """All the sources as one, with the files that they include."""
        types = ""
        if with_types and self.definitions.class_names:
            types = "\n".join([BEGIN_TYPES, self.definitions.types(), END_TYPES, ""])
        needs_environment |= bool(types or self._loose_types)
        changes = self._changes()
        staying = {d.source for d, _ in self._loaded.definitions if d not in self._gone}
        emptied = {definition.source for definition in self._gone} - staying
        emptied -= {include.source for include, *_ in self._loaded.includes}
        sources = [source for source in self._sources if source not in emptied]
        in_environments = {d.source for d, environment in self._loaded.definitions if environment}
        for include, _, included in reversed(self._loaded.includes):
            text = "" if included in emptied else self._changed(included, changes)
            changes[include.source].append((include.start, include.end, _ended(text, included)))
            if included in in_environments:
                in_environments.add(include.source)

        texts = []
        for source in sources:
            text, line_end = self._changed(source, changes), line_end_of(source)
            wraps = needs_environment and source not in in_environments
            if before := types + f"{BEGIN_ENTRIES}\n" * wraps:
                start = _end_of_heading(text)
                text = text[:start] + before.replace("\n", line_end) + text[start:]
            if wraps or source is not sources[-1]:
                text = _ended(text, source)
            texts.append(text + f"\n{END_ENTRIES}".replace("\n", line_end) * wraps)
            types = ""
        return encoded("".join(texts), self._all_sources)

    def types_file(self) -> bytes:
        encoding = common_encoding(self._all_sources)
        text = f"{self.definitions.heading(encoding)}\n{self.definitions.types()}"
        return text.replace("\n", line_end_of(self._sources[0])).encode(encoding)

    def _changes(self) -> dict[Source, list[_Change]]:
        changes: dict[Source, list[_Change]] = {source: [] for source in self._all_sources}
        line_ends = {source: line_end_of(source) for source in changes}

        def rewrite(old: Definition, start: int, text: str) -> None:
            text = text.replace("\r\n", "\n").replace("\n", line_ends[old.source])
            changes[old.source].append((start, old.end, text))

        for place, supertype in self.new_supertypes().items():
            old = self._originals[place]
            if edit := self._edits[place]:
                text = edited(old, edit, supertype, line_ends[old.source])
                changes[old.source].append((old.start, old.end, text))
            else:
                pairs = self._moved[place].features
                text = self.definitions.layout.definition(old.name, supertype, pairs)
                rewrite(old, old.start, with_comments(text, old))
        for old in self._loose_types:
            start, _ = span_with_comments(old)
            text = old.source.text[start : old.end]
            rewrite(old, start, f"{BEGIN_TYPES}{text}\n{END_TYPES.rstrip()}")
        for old in self._gone:
            changes[old.source].append((*span_with_comments(old), ""))
        return changes

    def _changed(self, source: Source, changes: dict[Source, list[_Change]]) -> str:
        text = spliced(source.text, sorted(changes[source]), 0, len(source.text))
        return _EMPTY_TYPES.sub("", text) if self._gone else text


def _ended(text: str, source: Source) -> str:
    return text if text.endswith("\n") else text + line_end_of(source)


def _plan_edits(
    hierarchy: Hierarchy, roles: Roles, sources: Sequence[Source]
) -> dict[int, Edit | None]:
    """For each entry that changes. One without an edit is written anew."""
    shared: dict[str, list[Path]] = {}
    for node in hierarchy.classes:
        shared[node.name] = [
            *{p for parent in node.parents for p in shared[parent]},
            *_shared(node),
        ]
    root, own_types = hierarchy.classes[0], roles.types.definitions.keys()
    as_typed = hierarchy_of(roles, sources).entries if own_types else []
    edits: dict[int, Edit | None] = {}
    originals = zip(hierarchy.entries, roles.entries.definitions.items(), strict=True)
    for place, (entry, (key, definition)) in enumerate(originals):
        must_move = bool(own_types) and not own_types.isdisjoint(roles.entries.supertypes(key))
        may_gain = entry.parents[0] != root.name or root.features
        # No compiler takes an entry for a supertype, so one below another says all itself.
        has_model = roles.models and not roles.models.isdisjoint(roles.entries.supertypes(key))
        if has_model or (must_move and not _covers(definition, as_typed[place], entry)):
            edits[place] = None
        elif must_move or (may_gain and key not in roles.entries.addenda):
            tagged = [*shared[entry.parents[0]], *_shared(entry)]
            edit = plan_edit(definition, entry.features.keys() - {TYPE, DOC}, tagged, not must_move)
            if edit or must_move:
                edits[place] = edit
    return edits


def _covers(definition: Definition, old: Node, new: Node) -> bool:
    """Whether the old text says all that the entry must now, without help from its old class."""
    return len(definition.supertypes) == 1 and all(
        old.features.get(path) == value and not (is_shared(value) or isinstance(value, Group))
        for path, value in new.features.items()
        if path not in (TYPE, DOC)
    )


def _shared(node: Node) -> list[Path]:
    pairs = node.features.items()
    return [end for path, value in pairs if is_shared(value) for end in (path, value.text)]


def _only_edited(hierarchy: Hierarchy, edits: Collection[int]) -> Hierarchy:
    """The entries that change, and the classes above them."""
    entries = [hierarchy.entries[place] for place in edits]
    used = {hierarchy.classes[0].name, *(entry.parents[0] for entry in entries)}
    for node in reversed(hierarchy.classes):
        if node.name in used:
            used.update(node.parents)
    classes = [node for node in hierarchy.classes if node.name in used]
    return Hierarchy(classes, entries, path_order=hierarchy.path_order)


def _end_of_heading(text: str) -> int:
    """After the opening comments, except those that stand directly above the first statement."""
    heading = leading_comments(text)
    floor = heading.rfind("|#") + 1
    blank = max(heading.rfind(f"\n{end}", floor) for end in ("\n", "\r\n"))
    return heading.index("\n", blank + 1) + 1 if blank >= 0 else len(heading)
