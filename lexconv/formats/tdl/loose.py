"""Tell types from entries among the loose definitions: those in no `:begin` environment.

Whatever has an orthography is an entry, and so is what no other definition uses. All names here are
in lower case, and `everything` is all the input's definitions, loose or not.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain
from operator import attrgetter

from lexconv.errors import raise_errors
from lexconv.formats.common.comments import MEMBERS_LINE
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.comments import comment_above
from lexconv.formats.tdl.memo import Memo
from lexconv.formats.tdl.spelling import ANY_VALUE, TOP
from lexconv.formats.tdl.tree import Avm, Begin, Definition, Outline
from lexconv.formats.tdl.uses import is_bare, string_paths, used_as_values

_InEnvironments = list[tuple[Definition, Begin | None]]

_ORTHOGRAPHY = frozenset({"ORTH", "ORTHOGRAPHY", "PHON", "STEM"})
_MOST_REPORTED = 10


def types_and_parent_entries(
    loose: list[Definition],
    everything: _InEnvironments,
    grammar_types: Collection[str],
    for_classes: bool,
) -> tuple[set[str], set[str]]:
    """Find the types, and the entries that are others' supertypes. Raise where nothing decides."""
    if not loose or (not for_classes and _has_no_own_supertypes(loose, everything, grammar_types)):
        return set(), set()
    users = _users(everything, grammar_types)
    entries = entries_by_orthography(loose)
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


def entries_by_orthography(loose: list[Definition]) -> set[str]:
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
