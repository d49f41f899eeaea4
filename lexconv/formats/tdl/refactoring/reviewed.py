"""Keeps the types that an earlier run proposed and a person may since have edited.

They are known by the mark in their file's header, by the file that --start names, or by being
all there is in the grammar's file that has the name of the new types file.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.common.header import read_header
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.grammar import Grammar
from lexconv.formats.tdl.grammar.inventory import LEXICAL_STATUS
from lexconv.formats.tdl.reading.read import hierarchy_of, stated_pairs
from lexconv.formats.tdl.syntax.comments import about_type, span_with_comments
from lexconv.formats.tdl.syntax.includes import load
from lexconv.formats.tdl.syntax.spelling import type_text
from lexconv.formats.tdl.syntax.tree import Begin, Definition, used_as_values
from lexconv.formats.tdl.syntax.types_or_entries import divide_definitions
from lexconv.model import DOC, TYPE, Hierarchy, Node, Pairs
from lexconv.model.definitions import Condition
from lexconv.model.inheritance import expand
from lexconv.model.values import atom


def type_key(pairs: Pairs) -> str:
    """Give the declared type's name in lower case."""
    return type_text(pairs[TYPE]).lower() if TYPE in pairs else ""


class _Unfolded(NamedTuple):
    """What a reviewed type comes to: a type of the grammar's own, with pairs and conditions."""

    name: str
    pairs: Pairs
    conditions: tuple[Condition, ...]


class _Types:
    """Some type definitions, and addenda to other types, as the pairs that they state."""

    def __init__(self, definitions: Sequence[Definition]) -> None:
        self._parts: dict[str, list[tuple[Definition, Pairs]]] = {}
        for part, pairs in zip(definitions, stated_pairs([d] for d in definitions), strict=True):
            own = {path: value for path, value in pairs.items() if path not in (TYPE, DOC)}
            self._parts.setdefault(part.name.lower(), []).append((part, own))
        self.addenda = {
            key: {path: value for _, pairs in parts for path, value in pairs.items()}
            for key, parts in self._parts.items()
            if parts[0][0].operator == ":+"
        }
        defined = [key for key in self._parts if key not in self.addenda]
        self.unfolded = {key: found for key in defined if (found := self._unfold(key))}

    def _unfold(self, key: str) -> _Unfolded | None:
        """Give None for a type that does not rest on exactly one type of the grammar's own."""
        lineage, bases = [key], {}
        for each in lineage:
            for name in (name for part, _ in self._parts[each] for name in part.supertypes):
                if name.lower() not in self._parts or name.lower() in self.addenda:
                    bases[name.lower()] = name
                elif name.lower() not in lineage:
                    lineage.append(name.lower())
        bases.pop("*top*", None)
        if len(bases) != 1:
            return None
        parts = [part for each in reversed(lineage) for part in self._parts[each]]
        pairs: Pairs = {TYPE: atom(*bases.values())}
        for _, own in parts:
            pairs |= own
        abouts = filter(None, (about_type([part]) for part, _ in parts))
        conditions = (c for about in abouts for c in about.definition or () if c.path != TYPE)
        return _Unfolded(self._parts[key][0][0].name, pairs, tuple(conditions))

    def all_pairs(self, key: str) -> Pairs:
        """Give what an entry of this type gets from these definitions."""
        pairs = self.unfolded[key].pairs if key in self.unfolded else {}
        return self.addenda.get(type_key(pairs) or key, {}) | pairs


class Review:
    """A lexicon and its grammar, with the reviewed types as they were and as they are to be.

    `sources` are the lexicon's TDL files, if their text is kept.
    """

    def __init__(
        self,
        lexicon: Hierarchy,
        sources: Sequence[Source],
        grammar: Grammar,
        start: Source | None,
        types_file: str,
    ) -> None:
        self.given, self.start, self.loaded = grammar, start, load(sources)
        divided = divide_definitions(self.loaded.definitions, grammar.inventory.types)
        own = [*divided.types.all_parts(), *divided.declared_addenda]
        with_entries = {entry.source for entry in divided.entries.all_parts()}
        apart = with_entries.isdisjoint(part.source for part in own)
        #: The grammar in which the input's entries mean what they do.
        self.before = grammar.extended(own) if own else grammar
        adopts = _proposals(own, self.before) and (apart or not start)
        known = self.before if adopts else grammar
        if adopts:
            divided = divide_definitions(self.loaded.definitions, known.inventory.types)
            lexicon = expand(hierarchy_of(divided, sources))
        self.lexicon, self.divided = lexicon, divided

        types = [part for parts in known.inventory.types.values() for part in parts]
        proposed = _proposals(types, known)
        started = _type_definitions(start) if start else []
        with_entries.update(entry.source for entry in grammar.entries)
        unmarked = _by_file(types, with_entries.union(part.source for part in proposed))
        for parts in unmarked:
            if _earlier_file(parts, started, types_file, ()) and _could_be_proposed(parts, known):
                proposed += parts
        filed_apart = [part for part in proposed if part.source not in with_entries]
        #: The file of earlier proposals that the new types file takes the place of.
        self.replaced = _earlier_file(filed_apart, started, types_file, sources)
        if self.replaced and start and not types_file:
            message = f"--start revises {self.replaced.name}; name its successor with --types FILE"
            raise LexconvError(Problem(message, start.name))
        if not types_file:
            self.replaced = None
        old = [part for part in types if part.source is self.replaced]
        others = [part for part in proposed if part.source is not self.replaced]
        self._kept = started if start else old
        #: The earlier definitions that --start takes the place of.
        self.dropped = old if start else []
        self._earlier, self._reviewed = _Types([*others, *old]), _Types([*others, *self._kept])
        #: The grammar without any proposals, and with the reviewed ones.
        self.bare = _revised(known, proposed, [])
        self.grammar = _revised(known, old, started) if start else known
        if start:
            raise_errors(self.grammar.check_entries(d for d in started if d.operator != ":+"))

    @cached_property
    def outdated(self) -> set[str]:
        """The types that no longer give their entries what they did."""
        was, now = self._earlier, self._reviewed
        return {k for k in (*was.unfolded, *was.addenda) if was.all_pairs(k) != now.all_pairs(k)}

    def is_applied(self) -> bool:
        """Tell whether some entry already relies on a reviewed type or addendum."""
        return any(
            (key := type_key(entry.features)) in self._earlier.unfolded
            or not self._earlier.addenda.get(key, {}).keys() <= entry.features.keys()
            for entry in self.lexicon.entries
        )

    def unfolded(self) -> Hierarchy:
        """Give the lexicon with each entry stating what it gets from the earlier proposals."""

        def unfold(entry: Node) -> Node:
            given = self._earlier.all_pairs(type_key(entry.features))
            declared = {TYPE: given[TYPE]} if TYPE in given else {}
            return entry.stating(given | entry.features | declared) if given else entry

        return self.lexicon.with_nodes(self.lexicon.classes, [*map(unfold, self.lexicon.entries)])

    def filed(self, unfolded: Hierarchy, fixed: Collection[int]) -> Hierarchy:
        """Put each entry under the reviewed type that gives it most, unless it is `fixed`.

        An entry stays under a reviewed type that has not changed.
        """
        if not (self._reviewed.unfolded or self._reviewed.addenda):
            return unfolded
        below: dict[str, list[_Unfolded]] = {}
        for each in sorted(self._reviewed.unfolded.values(), key=lambda each: -len(each.pairs)):
            below.setdefault(type_key(each.pairs), []).append(each)

        def file(place: int, entry: Node) -> Node:
            as_read, pairs = self.lexicon.entries[place], entry.features
            was, key = type_key(as_read.features), type_key(pairs)
            if was in self._earlier.unfolded and was not in self.outdated:
                return as_read
            candidates = () if place in fixed else below.get(key, ())
            home = next((each for each in candidates if _fits(each, pairs)), None)
            given = self._reviewed.all_pairs(home.name.lower() if home else key)
            own = {p: value for p, value in pairs.items() if p == TYPE or given.get(p) != value}
            return entry.stating(own | {TYPE: atom(home.name)} if home else own)

        entries = [file(place, entry) for place, entry in enumerate(unfolded.entries)]
        return unfolded.with_nodes(unfolded.classes, entries)

    def kept_names(self) -> list[str]:
        """Name the reviewed types and addenda that the output carries on."""
        return [part.name for part in self._kept]

    def kept_text(self) -> str:
        """Give the text of the reviewed types, which starts the new types file."""
        if not (source := self.start or self.replaced):
            return ""
        if any(within for _, within in load([source]).definitions):
            spans = map(span_with_comments, self._kept)
            return "\n".join(f"{source.text[start:end].rstrip()}\n" for start, end in spans)
        return source.text

    def with_types(self, written: Sequence[Definition]) -> Grammar:
        """Give the grammar as it will be, with these definitions in place of the reviewed ones."""
        kept, types = set(self._kept), self.grammar.inventory.types

        def is_there(new: Definition) -> bool:
            parts = (part for part in types.get(new.name.lower(), ()) if part not in kept)
            return any(part.text.split() == new.text.split() for part in parts)

        return _revised(self.grammar, kept, [d for d in written if not is_there(d)])


def _fits(type_: _Unfolded, pairs: Pairs) -> bool:
    stated = all(pairs.get(path) == value for path, value in type_.pairs.items() if path != TYPE)
    return stated and all(condition.holds(pairs) for condition in type_.conditions)


def _proposals(types: Sequence[Definition], grammar: Grammar) -> list[Definition]:
    """Pick the types of the marked files, apart from those that are values or above one."""
    sources = {part.source for part in types}
    marked = {each for each in sources if read_header(each.text, each.name).proposed_types}
    if not marked:
        return []
    names = set(used_as_values(d for d, _ in grammar.loaded.definitions))
    values = filter(None, map(grammar.system.hierarchy.named.get, names))
    needed = {above.parts[0] for type_ in values for above in type_.ancestors() if above.parts}
    return [part for part in types if part.source in marked and part not in needed]


def _by_file(types: Sequence[Definition], left_out: set[Source]) -> list[list[Definition]]:
    files: dict[Source, list[Definition]] = {}
    for part in types:
        files.setdefault(part.source, []).append(part)
    return [parts for source, parts in files.items() if source not in left_out]


def _could_be_proposed(parts: Sequence[Definition], grammar: Grammar) -> bool:
    """Tell whether a file's types only abbreviate lexical entries, so that nothing else needs them.

    Each must rest on one type of another file, and introduce no feature.
    """
    own = {part.name.lower() for part in parts if part.operator != ":+"}
    entries = grammar.inventory.instances.get(LEXICAL_STATUS, {}).values()
    lexical = {part for each in entries for part in each}
    others = [d for d, _ in grammar.loaded.definitions if d.source is not parts[0].source]
    needed = {name.lower() for d in others if d not in lexical for name in d.supertypes}
    introducers = grammar.system.features.introducers.values()
    needed.update(used_as_values(others), (type_.name for types in introducers for type_ in types))
    if not own.isdisjoint(needed):
        return False
    try:
        return _Types(parts).unfolded.keys() == own
    except LexconvError:
        return False


def _type_definitions(source: Source) -> list[Definition]:
    loaded = load([source])
    raise_errors(loaded.problems)
    return [d for d, within in loaded.definitions if within is None or within.kind == "type"]


def _earlier_file(
    proposed: Sequence[Definition],
    started: Sequence[Definition],
    types_file: str,
    inputs: Sequence[Source],
) -> Source | None:
    """Find the file of proposals that is an input, or is named like the new one or --start."""
    names = {PurePath(name).name for name in (types_file, *(d.source.name for d in started[:1]))}
    redefined = {d.name.lower() for d in started}
    return next(
        (
            source
            for source in dict.fromkeys(d.source for d in proposed)
            if PurePath(source.name).name in names
            or any(source.data == each.data for each in inputs)
            or any(d.source is source and d.name.lower() in redefined for d in proposed)
        ),
        None,
    )


def _revised(grammar: Grammar, old: Collection[Definition], new: Sequence[Definition]) -> Grammar:
    """Make another grammar, in which the new types stand where the old did, or else last."""
    if not (old or new):
        return grammar
    gone, definitions = set(old), grammar.loaded.definitions
    place = next((n for n, (d, _) in enumerate(definitions) if d in gone), len(definitions))
    added = [(d, Begin("type", "", d.source, d.start)) for d in new]
    after = [pair for pair in definitions[place:] if pair[0] not in gone]
    loaded = replace(grammar.loaded, definitions=[*definitions[:place], *added, *after])
    return Grammar(grammar.top, loaded, grammar.config, grammar.files)
