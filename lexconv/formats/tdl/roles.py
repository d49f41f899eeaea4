"""Which definitions are types and which are entries."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from weakref import WeakSet

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.includes import Loaded
from lexconv.formats.tdl.loose import marked_entries, tell_apart
from lexconv.formats.tdl.tree import (
    Begin,
    Definition,
)

_LEXICAL = "lex-entry"
#: The inputs that were found to hold entries alone. Left flat, they need not be parsed again.
PLAIN_LEXICA: WeakSet[Source] = WeakSet()


@dataclass
class Named:
    """The definitions in force, by lower-case name and in order, and their addenda."""

    definitions: dict[str, Definition] = field(default_factory=dict)
    addenda: dict[str, list[Definition]] = field(default_factory=dict)
    #: Addenda that follow no definition.
    orphans: list[Definition] = field(default_factory=list)

    def parts(self, key: str) -> list[Definition]:
        return [self.definitions[key], *self.addenda.get(key, ())]

    def supertypes(self, key: str) -> list[str]:
        return [name.lower() for part in self.parts(key) for name in part.supertypes]

    def all_parts(self) -> Iterator[Definition]:
        return chain(self.definitions.values(), *self.addenda.values())

    def all_supertypes(self) -> set[str]:
        outlines = {part.outline for part in self.all_parts()}
        return {name.lower() for outline in outlines for name in outline.supertypes}


@dataclass
class Roles:
    types: Named
    entries: Named
    notes: list[Problem]
    #: The keys of the entries that other entries name as their supertypes.
    models: set[str]


def assign_roles(
    definitions: list[tuple[Definition, Begin | None]],
    grammar_types: Mapping[str, list[Definition]] | None = None,
    for_classes: bool = False,
) -> Roles:
    """`grammar_types` are by lower-case name, which stands for that type wherever it is used.

    With `for_classes`, a definition outside environments is a type unless it is marked as an entry.
    """
    grammar_types = grammar_types or {}
    if grammar_types:
        definitions = _without_restated(definitions, grammar_types)
    loose = [definition for definition, environment in definitions if environment is None]
    type_names, models = tell_apart(loose, definitions, grammar_types, for_classes)
    if len(loose) == len(definitions) and not type_names:
        return _roles([], loose, [], models, grammar_types)
    statuses = {e.status for _, e in definitions if e and e.kind == "instance"}
    lexical = _LEXICAL if _LEXICAL in statuses else ""

    types, entries, others = [], [], 0
    for definition, environment in definitions:
        if environment.kind == "type" if environment else definition.name.lower() in type_names:
            types.append(definition)
        elif environment is None or environment.status == lexical:
            entries.append(definition)
        else:
            others += 1
    notes = []
    if others:
        message = f"{others:,} instances are not lexical entries, and are left out"
        notes.append(Problem(message, severity="note"))
    # A grammar's types are its own: entries declare them, and they are not classes.
    types = [d for d in types if d.name.lower() not in grammar_types]
    return _roles(types, entries, notes, models, grammar_types)


def _without_restated(
    definitions: list[tuple[Definition, Begin | None]], types: Mapping[str, list[Definition]]
) -> list[tuple[Definition, Begin | None]]:
    """An input that is its own grammar has as types the entries that others name. Those stay."""
    restated = {definition for definition, _ in definitions if _restates(definition, types)}
    loose = [definition for definition, environment in definitions if environment is None]
    if own := [d for d in loose if d in restated and d in types[d.name.lower()]]:
        entries = marked_entries(loose)
        restated.difference_update(d for d in own if d.name.lower() in entries)
    return [pair for pair in definitions if pair[0] not in restated]


def _restates(definition: Definition, types: Mapping[str, list[Definition]]) -> bool:
    """As in a file of types that the grammar has taken in. An entry may have a type's name."""
    parts = types.get(definition.name.lower(), ())
    return definition in parts or any(p.text.split() == definition.text.split() for p in parts)


def is_plain_lexicon(loaded: Loaded, roles: Roles) -> bool:
    return not (loaded.includes or roles.types.definitions or roles.models)


def _roles(
    types: list[Definition],
    entries: list[Definition],
    notes: list[Problem],
    models: set[str],
    grammar_types: Collection[str],
) -> Roles:
    if rule := next((entry for entry in entries if entry.outline.shape.affix), None):
        message = (
            f"{rule.name} has an affix pattern, so it is a lexical rule and no entry; put the "
            "rules between  :begin :instance :status lex-rule.  and  :end :instance."
        )
        raise LexconvError(rule.problem(message))
    roles = Roles(in_force(types, notes), in_force(entries, notes), notes, models)
    raise_errors(
        orphan.problem(
            f"{orphan.name} is not defined before this addendum; name the file that defines it "
            "first, or define it here with :="
        )
        for orphan in roles.entries.orphans
        if orphan.name.lower() not in grammar_types
    )
    for orphan in (*roles.types.orphans, *roles.entries.orphans):
        message = f"the type {orphan.name} is not defined before this addendum, which is left out"
        notes.append(orphan.problem(message, severity="warning"))
    return roles


def in_force(definitions: Iterable[Definition], notes: list[Problem]) -> Named:
    """A later definition replaces an earlier one, with a warning in `notes`."""
    named = Named()
    for definition in definitions:
        key = definition.name.lower()
        earlier = named.definitions.get(key)
        if definition.operator != ":+":
            if earlier:
                message = (
                    f"{definition.name} is defined again; this replaces the definition at "
                    f"{earlier.source.name}:{earlier.line}"
                )
                notes.append(definition.problem(message, severity="warning"))
                del named.definitions[key]
                named.addenda.pop(key, None)
            named.definitions[key] = definition
        elif earlier:
            named.addenda.setdefault(key, []).append(definition)
        else:
            named.orphans.append(definition)
    return named
