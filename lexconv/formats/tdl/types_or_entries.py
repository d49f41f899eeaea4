"""Divide the definitions of a TDL input into types and entries.

TDL writes both in the same way. A `:begin` environment decides where there is one. The other
definitions are called loose. Of those, whatever has an orthography is an entry, and so is what no
other definition uses. A key is a name in lower case, and `everything` is all the definitions.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from operator import attrgetter

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.common.comments import MEMBERS_LINE
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.comments import comment_above
from lexconv.formats.tdl.includes import Loaded
from lexconv.formats.tdl.memo import Memo
from lexconv.formats.tdl.spelling import ANY_VALUE, BUILT_IN_RANGES, TOP
from lexconv.formats.tdl.tree import (
    Avm,
    Begin,
    Definition,
    Outline,
    is_bare,
    string_paths,
    used_as_values,
)

_InEnvironments = list[tuple[Definition, Begin | None]]

#: The key in `Options.loaded` of the inputs that hold entries alone. Left flat, they need not be
#: parsed again.
PLAIN_LEXICA = "plain TDL lexica"
_LEXICAL = "lex-entry"
_ORTHOGRAPHY = frozenset({"ORTH", "ORTHOGRAPHY", "PHON", "STEM"})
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

    >>> from lexconv.formats.tdl.includes import load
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
        entries = _entries_by_orthography(loose)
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
    users = _users(everything, grammar_types)
    entries = _entries_by_orthography(loose)
    if for_classes:
        types = {definition.name.lower() for definition in loose} - entries
    else:
        entries = entries or _entries_by_distinct_strings(loose, users)
        types = types_by_use(loose, everything, grammar_types, entries)
        if not entries and not any(e and e.kind == "instance" for _, e in everything):
            _refuse_ambiguous(loose, everything, types, users)
    # An entry that is called like its own type shows that the name is a type's too.
    namesakes = {d.name.lower() for d in loose if d.name.lower() in _parents(d)}
    return types, (entries - namesakes).intersection(users)


def _entries_by_orthography(loose: list[Definition]) -> set[str]:
    """Find the definitions that have a string as their orthography, or inherit one."""
    examples = {definition.outline: definition for definition in loose}
    spelt = Memo[Outline, bool](
        lambda outline: any(
            not _ORTHOGRAPHY.isdisjoint(path) for path in string_paths(examples[outline])
        )
    )
    return _with_descendants([d for d in loose if spelt[d.outline]], loose)


def _entries_by_distinct_strings(loose: list[Definition], used: Collection[str]) -> set[str]:
    """Find entries by a path where most unused definitions differ in a string, as in an ORTH."""
    unused = [d for d in loose if d.name.lower() not in used and not is_bare(d)]
    strings = {d: {p: d.strings[n] for p, n in string_paths(d).items()} for d in loose if d.strings}
    distinct = {pair for definition in unused for pair in strings.get(definition, {}).items()}
    counts = Counter(path for path, _ in distinct)
    path, count = max(counts.items(), key=lambda item: (item[1], item[0]), default=((), 0))
    if 2 * count <= len(unused):
        return set()
    return _with_descendants([d for d, found in strings.items() if path in found], loose)


def _with_descendants(marked: list[Definition], loose: list[Definition]) -> set[str]:
    children: dict[str, list[Definition]] = {}
    for definition in loose:
        for parent in _parents(definition):
            children.setdefault(parent, []).append(definition)
    found: set[str] = set()
    pending = list(marked)
    while pending:
        definition = pending.pop()
        if (name := definition.name.lower()) not in found and not _is_generated_class(definition):
            found.add(name)
            pending += children.get(name, ())
    return found


def _is_generated_class(definition: Definition) -> bool:
    lines = (line[1:].rstrip() for line in comment_above(definition) if line.startswith(" "))
    return any(map(MEMBERS_LINE.fullmatch, lines))


def _parents(definition: Definition) -> list[str]:
    return [name.lower() for name in definition.supertypes]


def _has_no_own_supertypes(
    loose: list[Definition], everything: _InEnvironments, grammar_types: Collection[str]
) -> bool:
    """Tell whether all supertypes are defined elsewhere. A value may then be spelt as an entry."""
    outlines = {definition.outline for definition, _ in everything}
    words = chain.from_iterable(outline.supertypes for outline in outlines)
    used = {word.lower() for word in words if word.lower() not in grammar_types}
    return TOP not in used and used.isdisjoint(map(str.lower, map(attrgetter("name"), loose)))


def _users(everything: _InEnvironments, grammar_types: Collection[str]) -> dict[str, set[Source]]:
    """Map each supertype to the files that name it."""
    users: dict[str, set[Source]] = {}
    for definition, _ in everything:
        for name in _parents(definition):
            if name != definition.name.lower() and name not in grammar_types:
                users.setdefault(name, set()).add(definition.source)
    return users


def types_by_use(
    loose: list[Definition],
    everything: _InEnvironments,
    grammar_types: Collection[str] = (),
    entries: Collection[str] = (),
) -> set[str]:
    """Find the definitions that others use, and those that belong with them, except `entries`."""
    if _has_no_own_supertypes(loose, everything, grammar_types):
        return set()
    users = _users(everything, grammar_types)
    definitions = [definition for definition, _ in everything]
    # An entry may be called like its type, which must then be the grammar's.
    namesakes = {d.name.lower() for d in definitions if d.name.lower() in _parents(d)}
    names = {d.name.lower() for d in loose}.difference(namesakes, entries)
    type_files = _type_files(loose, names, users)
    in_type_files = {d.name.lower() for d in loose if d.source in type_files}
    if type_files:
        return {*users, *in_type_files} & names
    values = {name for name in used_as_values(definitions) if name not in grammar_types}
    if TOP not in users:
        values &= {definition.name.lower() for definition in loose if is_bare(definition)}
    return {*users, *values, *_unused_values(loose, values, users.keys())} & names


def _type_files(
    loose: list[Definition], unmarked: set[str], users: dict[str, set[Source]]
) -> set[Source]:
    """Find the files that define another's supertypes, and have more unused types than entries."""
    providers: set[Source] = set()
    entries, unused = Counter[Source](), Counter[Source]()
    for definition in loose:
        name, source = definition.name.lower(), definition.source
        if name not in unmarked:
            entries[source] += 1
        elif name not in users:
            unused[source] += 1
        elif users[name] != {source}:
            providers.add(source)
    return {
        source for source in providers if not entries[source] or unused[source] > entries[source]
    }


def _unused_values(loose: list[Definition], values: set[str], parents: Collection[str]) -> set[str]:
    """Find unused value types, such as `dat := case.` beside a `nom := case.` that is used."""
    bare = [(d.name.lower(), _parents(d)[0]) for d in loose if is_bare(d)]
    families = {parent for name, parent in bare if name in values and name not in parents}
    families |= {name for name, parent in bare if name in values and parent == TOP}
    families -= {d.name.lower() for d in loose if not is_bare(d)}
    for name, parent in bare:
        if parent in families and parent != TOP:
            families.add(name)
    return {name for name, _ in bare if name in families}


def _refuse_ambiguous(
    loose: list[Definition], everything: _InEnvironments, types: set[str], used: Collection[str]
) -> None:
    doubts = list(_ambiguous(loose, [d for d, _ in everything], types, used))[:_MOST_REPORTED]
    raise_errors(
        definition.problem(
            f"{definition.name} may be a type or an entry: {reason}, and no entry has an "
            "orthography to go by. Put the types between  :begin :type.  and  :end :type.  and "
            "the entries between  :begin :instance.  and  :end :instance."
        )
        for definition, reason in doubts
    )


def _ambiguous(
    loose: list[Definition], definitions: list[Definition], types: set[str], used: Collection[str]
) -> Iterator[tuple[Definition, str]]:
    """Give each supposed type that could as well be an entry, with the reason."""
    ours = [definition for definition in loose if definition.name.lower() in types]
    written = {d.source for d in ours if d.name == ANY_VALUE or _is_generated_class(d)}
    defined = {TOP, *(definition.name.lower() for definition in definitions)}
    values = set(used_as_values(definitions))
    entry_forms = {_supertypes_and_features(d) for d in loose if d.name.lower() not in types}
    for definition in ours:
        name = definition.name.lower()
        is_value = is_bare(definition) and name not in used
        if definition.source in written or is_value or definition.operator == ":+":
            continue
        if name not in used and name not in values:
            yield definition, "nothing uses it, but its file defines types"
        elif _supertypes_and_features(definition) in entry_forms:
            yield definition, "another definition uses it, but it looks like an entry"
        elif not defined.issuperset(_parents(definition)):
            yield definition, "another definition uses it, but its own type is defined elsewhere"


def _supertypes_and_features(definition: Definition) -> tuple[frozenset[str], frozenset[str]]:
    """Give a definition's supertypes, and the features at its top."""
    avms = (term for term in definition.shape.terms if isinstance(term, Avm))
    features = frozenset(path[0].upper() for avm in avms for path, _ in avm.features)
    return frozenset(_parents(definition)), features
