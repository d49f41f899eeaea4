"""Divide the definitions of a TDL input into types and entries.

TDL writes both in the same way. A `:begin` environment decides where there is one; for the other
definitions, see the module `loose`. A key is a name in lower case.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from weakref import WeakSet

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.includes import Loaded
from lexconv.formats.tdl.loose import entries_by_orthography, types_and_parent_entries
from lexconv.formats.tdl.tree import Begin, Definition

_LEXICAL = "lex-entry"
#: The inputs that were found to hold entries alone. Left flat, they need not be parsed again.
PLAIN_LEXICA: WeakSet[Source] = WeakSet()


@dataclass
class DefinitionTable:
    """Holds the definitions in force, by key and in order, and their addenda."""

    definitions: dict[str, Definition] = field(default_factory=dict)
    addenda: dict[str, list[Definition]] = field(default_factory=dict)
    #: Addenda that follow no definition.
    orphans: list[Definition] = field(default_factory=list)

    def parts(self, key: str) -> list[Definition]:
        """Give a definition and then its addenda."""
        return [self.definitions[key], *self.addenda.get(key, ())]

    def supertypes(self, key: str) -> list[str]:
        """Give the keys of the supertypes of a definition and its addenda."""
        return [name.lower() for part in self.parts(key) for name in part.supertypes]

    def all_parts(self) -> Iterator[Definition]:
        """Give all definitions, and then all addenda."""
        return chain(self.definitions.values(), *self.addenda.values())

    def all_supertypes(self) -> set[str]:
        """Give the key of every type that is named as a supertype."""
        outlines = {part.outline for part in self.all_parts()}
        return {name.lower() for outline in outlines for name in outline.supertypes}


@dataclass
class Roles:
    """Holds an input's types and its entries, and the warnings that dividing them gave."""

    types: DefinitionTable
    entries: DefinitionTable
    notes: list[Problem]
    #: The keys of the entries that other entries name as their supertypes.
    models: set[str]


def assign_roles(
    definitions: list[tuple[Definition, Begin | None]],
    grammar_types: Mapping[str, list[Definition]] | None = None,
    for_classes: bool = False,
) -> Roles:
    """Divide definitions, each given with its environment, into types and entries.

    A key of `grammar_types` stands for the grammar's type wherever it is used. With `for_classes`,
    a definition outside environments is a type unless it has an orthography.

    >>> from lexconv.formats.tdl.includes import load
    >>> source = Source("a.tdl", b'noun := *top*. Dog := noun & [ ORTH "dog" ].')
    >>> divided = assign_roles(load([source]).definitions)
    >>> list(divided.types.definitions), list(divided.entries.definitions)
    (['noun'], ['dog'])
    """
    grammar_types = grammar_types or {}
    if grammar_types:
        definitions = _without_restated(definitions, grammar_types)
    loose = [definition for definition, environment in definitions if environment is None]
    type_names, models = types_and_parent_entries(loose, definitions, grammar_types, for_classes)
    if len(loose) == len(definitions) and not type_names:
        return _checked([], loose, [], models, grammar_types)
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
    return _checked(types, entries, notes, models, grammar_types)


def _without_restated(
    definitions: list[tuple[Definition, Begin | None]], types: Mapping[str, list[Definition]]
) -> list[tuple[Definition, Begin | None]]:
    """Drop the definitions that the grammar already has as types.

    An input that is its own grammar has among its types the entries that others name. Those stay.
    """
    restated = {definition for definition, _ in definitions if _restates(definition, types)}
    loose = [definition for definition, environment in definitions if environment is None]
    if own := [d for d in loose if d in restated and d in types[d.name.lower()]]:
        entries = entries_by_orthography(loose)
        restated.difference_update(d for d in own if d.name.lower() in entries)
    return [pair for pair in definitions if pair[0] not in restated]


def _restates(definition: Definition, types: Mapping[str, list[Definition]]) -> bool:
    """Tell whether the grammar has this very definition. An entry may just have a type's name."""
    parts = types.get(definition.name.lower(), ())
    return definition in parts or any(p.text.split() == definition.text.split() for p in parts)


def is_plain_lexicon(loaded: Loaded, roles: Roles) -> bool:
    """Tell whether an input has no includes and no types, and no entry inherits from another."""
    return not (loaded.includes or roles.types.definitions or roles.models)


def _checked(
    types: list[Definition],
    entries: list[Definition],
    notes: list[Problem],
    models: set[str],
    grammar_types: Collection[str],
) -> Roles:
    """Put the definitions in force, and report lexical rules and addenda to nothing."""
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


def in_force(definitions: Iterable[Definition], notes: list[Problem]) -> DefinitionTable:
    """Collect definitions. A later one replaces an earlier one, with a warning in `notes`."""
    table = DefinitionTable()
    for definition in definitions:
        key = definition.name.lower()
        earlier = table.definitions.get(key)
        if definition.operator != ":+":
            if earlier:
                message = (
                    f"{definition.name} is defined again; this replaces the definition at "
                    f"{earlier.source.name}:{earlier.line}"
                )
                notes.append(definition.problem(message, severity="warning"))
                del table.definitions[key]
                table.addenda.pop(key, None)
            table.definitions[key] = definition
        elif earlier:
            table.addenda.setdefault(key, []).append(definition)
        else:
            table.orphans.append(definition)
    return table
