"""Divide the definitions of a TDL input into types and entries.

TDL writes both in the same way. A `:begin` environment decides where there is one. The other
definitions are called loose, and two rules divide them:

1. Where there are orthographies, the entries are the definitions that have or inherit one.
2. Where there are none, and in a file that defines no supertype, they are those that nothing uses.

A key is a name in lower case, and `everything` is all the definitions.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from operator import attrgetter

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.tdl.syntax.includes import Loaded
from lexconv.formats.tdl.syntax.spelling import ANY_VALUE, BUILT_IN_RANGES, TOP, looks_generated
from lexconv.formats.tdl.syntax.tree import (
    Avm,
    Begin,
    Definition,
    is_bare,
    string_paths,
    used_as_values,
)
from lexconv.model import Node
from lexconv.model.order import reachable

_InEnvironments = list[tuple[Definition, Begin | None]]

#: The key in `Options.loaded` of the inputs that hold entries alone. Left flat, they need not be
#: parsed again.
PLAIN_LEXICA = "plain TDL lexica"
_LEXICAL = "lex-entry"
_ORTHOGRAPHY = frozenset({"ORTH", "ORTHOGRAPHY", "PHON", "STEM"})
_WORDS = ("ORTH", "STEM")
_MOST_REPORTED = 10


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
class TypesAndEntries:
    """Holds an input's types and its entries, and the warnings that dividing them gave."""

    types: DefinitionTable
    entries: DefinitionTable
    notes: list[Problem]
    #: The keys of the entries that other entries name as their supertypes.
    parent_entries: set[str]
    #: The addenda to types that the input declares for its entries, and does not define.
    declared_addenda: list[Definition] = field(default_factory=list)


def divide_definitions(
    definitions: _InEnvironments,
    grammar_types: Mapping[str, list[Definition]] | None = None,
    for_classes: bool = False,
) -> TypesAndEntries:
    """Divide definitions, each given with its environment, into types and entries.

    A key of `grammar_types` stands for the grammar's type wherever it is used. With `for_classes`,
    a definition outside environments is a type unless it has an orthography.

    >>> from lexconv.formats.common.source import Source
    >>> from lexconv.formats.tdl.syntax.includes import load
    >>> source = Source("a.tdl", b'noun := *top*. Dog := noun & [ ORTH "dog" ].')
    >>> divided = divide_definitions(load([source]).definitions)
    >>> list(divided.types.definitions), list(divided.entries.definitions)
    (['noun'], ['dog'])
    """
    grammar_types = grammar_types or {}
    if grammar_types:
        definitions = _without_restated(definitions, grammar_types)
    if addenda := _declared_addenda(definitions, grammar_types):
        rest = [pair for pair in definitions if pair[0] not in addenda]
        divided = divide_definitions(rest, grammar_types, for_classes)
        divided.declared_addenda = list(addenda)
        return divided
    loose = [definition for definition, environment in definitions if environment is None]
    type_names, parent_entries = _types_and_parent_entries(
        loose, definitions, grammar_types, for_classes
    )
    if len(loose) == len(definitions) and not type_names:
        return _checked([], loose, [], parent_entries, grammar_types)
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
    return _checked(types, entries, notes, parent_entries, grammar_types)


def _declared_addenda(
    definitions: _InEnvironments, grammar_types: Collection[str]
) -> dict[Definition, None]:
    """Find the addenda that only add features to a supertype which is defined elsewhere."""
    addenda = [d for d, _ in definitions if d.operator == ":+" and not d.supertypes]
    if not addenda:
        return {}
    outlines = {d.outline for d, _ in definitions}
    declared = {name.lower() for outline in outlines for name in outline.supertypes}
    declared.update(grammar_types)
    declared.difference_update(d.name.lower() for d, _ in definitions if d.operator != ":+")
    return dict.fromkeys(d for d in addenda if d.name.lower() in declared)


def _without_restated(
    definitions: _InEnvironments, types: Mapping[str, list[Definition]]
) -> _InEnvironments:
    """Drop the definitions that the grammar already has as types.

    An input that is its own grammar has among its types the entries that others name. Those stay.
    """
    restated = {definition for definition, _ in definitions if _restates(definition, types)}
    loose = [definition for definition, environment in definitions if environment is None]
    if own := [d for d in loose if d in restated and d in types[d.name.lower()]]:
        entries = _with_orthography(loose, _supertypes(definitions, ()))
        restated.difference_update(d for d in own if d.name.lower() in entries)
    return [pair for pair in definitions if pair[0] not in restated]


def _restates(definition: Definition, types: Mapping[str, list[Definition]]) -> bool:
    """Tell whether the grammar has this very definition. An entry may just have a type's name."""
    parts = types.get(definition.name.lower(), ())
    return definition in parts or any(p.text.split() == definition.text.split() for p in parts)


def is_plain_lexicon(loaded: Loaded, divided: TypesAndEntries) -> bool:
    """Tell whether an input has no includes and no types, and no entry inherits from another."""
    return not (loaded.includes or divided.types.definitions or divided.parent_entries)


def _checked(
    types: list[Definition],
    entries: list[Definition],
    notes: list[Problem],
    parent_entries: set[str],
    grammar_types: Collection[str],
) -> TypesAndEntries:
    """Put the definitions in force, and report lexical rules and addenda to nothing."""
    if rule := next((entry for entry in entries if entry.outline.shape.affix), None):
        message = (
            f"{rule.name} has an affix pattern, so it is a lexical rule and no entry; put the "
            "rules between  :begin :instance :status lex-rule.  and  :end :instance."
        )
        raise LexconvError(rule.problem(message))
    divided = TypesAndEntries(
        in_force(types, notes), in_force(entries, notes), notes, parent_entries
    )
    raise_errors(
        orphan.problem(
            f"{orphan.name} is not defined before this addendum; name the file that defines it "
            "first, or define it here with :="
        )
        for orphan in divided.entries.orphans
        if orphan.name.lower() not in grammar_types
    )
    for orphan in (*divided.types.orphans, *divided.entries.orphans):
        if ANY_VALUE in divided.types.definitions and orphan.name in BUILT_IN_RANGES:
            # lexconv puts a grammar's string and list types below its ranges in this way.
            continue
        message = f"the type {orphan.name} is not defined before this addendum, which is left out"
        notes.append(orphan.problem(message, severity="warning"))
    return divided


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


def _types_and_parent_entries(
    loose: list[Definition],
    everything: _InEnvironments,
    grammar_types: Collection[str],
    for_classes: bool,
) -> tuple[set[str], set[str]]:
    """Find the types, and the entries that are others' supertypes. Raise where nothing decides."""
    if not loose or (not for_classes and _has_no_own_supertypes(loose, everything, grammar_types)):
        return set(), set()
    supertypes = _supertypes(everything, grammar_types)
    entries = _with_orthography(loose, supertypes)
    if for_classes:
        types = set(map(_key, loose)) - entries
    else:
        used = supertypes | _values(everything, grammar_types)
        types = _types(loose, supertypes, used, entries)
        doubts = _doubts(loose, everything, types, used, bool(entries))
        raise_errors(_refusal(*doubt) for doubt in islice(doubts, _MOST_REPORTED))
    return types, (entries - _namesakes(loose)) & supertypes


def types_by_use(loose: list[Definition], everything: _InEnvironments) -> set[str]:
    """Find the types as a compiler needs them, for which whatever is used must be one."""
    if _has_no_own_supertypes(loose, everything, ()):
        return set()
    supertypes = _supertypes(everything, ())
    return _types(loose, supertypes, supertypes | _values(everything, ()), set())


def has_orthography(entry: Node) -> bool:
    """Tell whether an entry states a value under one of the features that mark entries."""
    return any(not _ORTHOGRAPHY.isdisjoint(path.upper().split("|")) for path in entry.features)


def _key(definition: Definition) -> str:
    return definition.name.lower()


def _parents(definition: Definition) -> list[str]:
    return [name.lower() for name in definition.supertypes]


def _namesakes(loose: list[Definition]) -> set[str]:
    """Find the entries that are called like their own types, which are then a grammar's."""
    return {_key(definition) for definition in loose if _key(definition) in _parents(definition)}


def _has_no_own_supertypes(
    loose: list[Definition], everything: _InEnvironments, grammar_types: Collection[str]
) -> bool:
    """Tell whether all supertypes are defined elsewhere. A value may then be spelt as an entry."""
    outlines = {definition.outline for definition, _ in everything}
    words = chain.from_iterable(outline.supertypes for outline in outlines)
    used = {word.lower() for word in words if word.lower() not in grammar_types}
    return TOP not in used and used.isdisjoint(map(str.lower, map(attrgetter("name"), loose)))


def _supertypes(everything: _InEnvironments, grammar_types: Collection[str]) -> set[str]:
    named = {name for d, _ in everything for name in _parents(d) if name != _key(d)}
    return named.difference(grammar_types)


def _values(everything: _InEnvironments, grammar_types: Collection[str]) -> set[str]:
    """Find the names that stand as values, and those below the ranges that lexconv generates."""
    definitions = [definition for definition, _ in everything]
    values = set(used_as_values(definitions))
    if any(definition.name == ANY_VALUE for definition in definitions):
        for definition in definitions:
            if any(looks_generated(name) and name != TOP for name in _parents(definition)):
                values.add(_key(definition))
    return values.difference(grammar_types)


def _with_orthography(loose: list[Definition], supertypes: set[str]) -> set[str]:
    """Find the definitions that have a string as their orthography, or inherit one."""
    # A file of nothing but classes may state a PHON that their members share.
    with_leaves = {d.source for d in loose if _key(d) not in supertypes}
    with_leaves -= {d.source for d in loose if d.name == ANY_VALUE}
    examples = {definition.outline: definition for definition in loose}
    strings = {outline: string_paths(example) for outline, example in examples.items()}
    spelt, children = set(), defaultdict(list)
    for definition in loose:
        for parent in _parents(definition):
            children[parent].append(_key(definition))
        for path in strings[definition.outline]:
            may_be_entry = definition.source in with_leaves or path[0] in _WORDS
            if may_be_entry and not _ORTHOGRAPHY.isdisjoint(path):
                spelt.add(_key(definition))
    return set(reachable(spelt, children))


def _types(
    loose: list[Definition], supertypes: set[str], used: set[str], entries: set[str]
) -> set[str]:
    """Apply the two rules. `entries` are the definitions with an orthography."""
    excluded = entries | _namesakes(loose)
    others = [definition for definition in loose if _key(definition) not in excluded]
    with_types = {d.source for d in others if _key(d) in supertypes or _is_value(d, used)}
    # Unused types are at home beside an orthography, or in the file that the others build on.
    builds_on = len(with_types) < len({definition.source for definition in loose})
    unused_are_types = bool(entries) or builds_on
    return {
        _key(definition)
        for definition in others
        if definition.source in with_types and (unused_are_types or _key(definition) in used)
    }


def _is_value(definition: Definition, used: set[str]) -> bool:
    return _key(definition) in used and is_bare(definition) and _parents(definition) == [TOP]


def _doubts(
    loose: list[Definition],
    everything: _InEnvironments,
    types: set[str],
    used: set[str],
    has_orthography: bool,
) -> Iterator[tuple[Definition, str]]:
    """Yield each definition that the rules may have put on the wrong side, with the reason."""
    entries = [definition for definition in loose if _key(definition) not in types]
    with_entries = {entry.source for entry in entries}
    entry_parents = {frozenset(_parents(entry)) for entry in entries}
    entry_forms = set(map(_supertypes_and_features, entries))
    defined = {TOP, *(_key(definition) for definition, _ in everything)}
    values = _values(everything, ()) & types
    of_values = {p for d in loose if is_bare(d) and _key(d) in values for p in _parents(d)} & types
    declaring = {definition.source for definition in loose if definition.name == ANY_VALUE}
    if any(within and within.kind == "instance" for _, within in everything) and not entries:
        return
    for definition in loose:
        key, parents = _key(definition), frozenset(_parents(definition))
        is_among_entries = definition.source in with_entries
        is_value = is_bare(definition) and key in values
        if definition.operator == ":+" or (definition.source in declaring and key in types):
            continue
        if key not in types:
            if not has_orthography and is_bare(definition) and parents & of_values:
                yield definition, "nothing uses it, but it looks like a value"
        elif key not in used:
            could_be_entry = parents in entry_parents or not is_bare(definition)
            if could_be_entry and (is_among_entries or not has_orthography):
                yield definition, "nothing uses it"
        elif is_among_entries and not has_orthography and not is_value:
            if _supertypes_and_features(definition) in entry_forms:
                yield definition, "another definition uses it, but it looks like an entry"
            elif not defined.issuperset(parents):
                yield definition, "another definition uses it, but its type is defined elsewhere"


def _refusal(definition: Definition, reason: str) -> Problem:
    return definition.problem(
        f"{definition.name} may be a type or an entry: it has no orthography, and {reason}. "
        "Put the types between the lines  :begin :type.  and  :end :type.  and the entries "
        "between  :begin :instance.  and  :end :instance."
    )


def _supertypes_and_features(definition: Definition) -> tuple[frozenset[str], frozenset[str]]:
    """Give a definition's supertypes, and the features at its top."""
    avms = (term for term in definition.shape.terms if isinstance(term, Avm))
    features = frozenset(path[0].upper() for avm in avms for path, _ in avm.features)
    return frozenset(_parents(definition)), features
