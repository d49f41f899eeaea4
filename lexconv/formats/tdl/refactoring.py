"""Refactors a TDL lexicon: gives its entries new lexical types that drop into their grammar.

The text of the input is kept where it can be. If there is a grammar, the entries must expand in it
as they did before.
"""

from collections.abc import Hashable, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from lexconv.errors import Problem, VerificationError, raise_errors
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.definitions import Definitions
from lexconv.formats.tdl.encoding import encoded
from lexconv.formats.tdl.in_place import EditedLexicon, Revision
from lexconv.formats.tdl.includes import Loaded, load
from lexconv.formats.tdl.memo import Memo
from lexconv.formats.tdl.spelling import TOP, type_text
from lexconv.formats.tdl.tree import Definition
from lexconv.formats.tdl.types_or_entries import PLAIN_LEXICA, TypesAndEntries, divide_definitions
from lexconv.formats.tdl.write import definitions_of, with_orthography_in_entries
from lexconv.model import TYPE, Hierarchy, Node
from lexconv.model.inheritance import expand

if TYPE_CHECKING:
    from lexconv.formats.tdl.grammar import Grammar

_MOST_REPORTED = 20


class Refactoring(NamedTuple):
    """The files of a refactored lexicon, and what the user needs to know about them."""

    lexicon: bytes
    types: bytes | None
    #: What the user has to do with the files.
    notes: list[Problem]
    #: Each entry with its old and its new type.
    type_map: list[tuple[str, str, str]]
    keeps_text: bool = True
    #: Whether the lexicon still has the definitions of some of the grammar's types.
    has_grammar_types: bool = False
    #: The new types, as they are written.
    definitions: Definitions | None = None
    #: The number of entries whose text has changed.
    changed: int = 0


def refactored(
    sources: Sequence[Source],
    hierarchy: Hierarchy,
    grammar: "Grammar | None",
    options: Options,
    types_file: str,
    as_read: bool,
) -> Refactoring:
    """Write the hierarchy's classes as types, and the entries of `sources` below them.

    The types go in the lexicon's file unless `types_file` is named. With `as_read`, the hierarchy
    is the input's own, so a single file is passed on unchanged.
    """
    is_flat = len(hierarchy.classes) == 1 and not hierarchy.classes[0].features
    is_plain = len(sources) == 1 and sources[0] in options.loaded.get(PLAIN_LEXICA, ())
    if is_flat and is_plain and not (grammar or types_file):
        return _unchanged(sources[0], hierarchy)
    loaded = load(sources)
    divided = divide_definitions(loaded.definitions, grammar.inventory.types if grammar else None)
    in_place = bool(sources) and can_keep_text(loaded, divided, hierarchy, grammar)
    before = divided
    if grammar and (divided.types.definitions or divided.parent_entries or not in_place):
        flat = definitions_of(expand(hierarchy, keep_references=True), grammar).lexicon_file(
            with_types=True
        )
        before = _divided_output([flat], grammar)
    elif grammar:
        raise_errors(grammar.check_entries(divided.entries.definitions.values()))
    if as_read and len(sources) == 1 and not (types_file or loaded.includes):
        has_types = bool(_with_grammar_types(loaded, divided, grammar))
        return _unchanged(sources[0], hierarchy)._replace(has_grammar_types=has_types)
    if in_place:
        done = in_place_files(sources, loaded, divided, hierarchy, grammar, types_file)
    else:
        done = written_anew(hierarchy, grammar, types_file)
    if any(old != new for _, old, new in done.type_map):
        if grammar:
            _verify(before, _divided_output([done.types or b"", done.lexicon], grammar), grammar)
        done.notes.append(Problem(advice(grammar, types_file), severity="note"))
    elif types_file and done.types and b":=" not in done.types:
        note = f"no entry gets a new type, so {types_file} defines none"
        done.notes.append(Problem(note, severity="note"))
    return done


def can_keep_text(
    loaded: Loaded, divided: TypesAndEntries, hierarchy: Hierarchy, grammar: "Grammar | None"
) -> bool:
    """Say no if the input's own types are all that it has, or if it includes the grammar's."""
    included = {source for *_, source in loaded.includes}
    if included and not included.isdisjoint(_with_grammar_types(loaded, divided, grammar)):
        return False
    own = {*divided.types.definitions, *divided.parent_entries}
    return not own or (
        not (divided.types.definitions and TOP in _declared_types(hierarchy))
        and all(own.isdisjoint(divided.entries.supertypes(key)) for key in divided.entries.addenda)
    )


def _with_grammar_types(
    loaded: Loaded, divided: TypesAndEntries, grammar: "Grammar | None"
) -> set[Source]:
    """Return the sources that define a type which the grammar has too."""
    types = grammar.inventory.types if grammar else ()
    namesakes = {d for d, _ in loaded.definitions if d.name.lower() in types} if types else set()
    return {definition.source for definition in namesakes.difference(divided.entries.all_parts())}


def _unchanged(source: Source, hierarchy: Hierarchy) -> Refactoring:
    types = zip(hierarchy.entries, _declared_types(hierarchy), strict=True)
    data = encoded(source.text, [source])
    return Refactoring(data, None, [], [(entry.name, name, name) for entry, name in types])


def in_place_files(
    sources: Sequence[Source],
    loaded: Loaded,
    divided: TypesAndEntries,
    hierarchy: Hierarchy,
    grammar: "Grammar | None",
    types_file: str,
    revision: Revision | None = None,
    preamble: str = "",
) -> Refactoring:
    """Edit the sources' text. The `preamble` is written before the new types."""
    hierarchy = with_orthography_in_entries(hierarchy, grammar)
    with_types = _with_grammar_types(loaded, divided, grammar)
    # A file of types that the grammar has taken in is no part of the lexicon.
    spare = with_types - {
        d.source for part in (divided.types, divided.entries) for d in part.all_parts()
    }
    sources = [source for source in sources if source not in spare]
    reserved = grammar.names if grammar else ()
    text = EditedLexicon(sources, loaded, divided, hierarchy, reserved, revision)
    types = "\n".join(filter(None, [preamble, text.definitions.types()]))
    notes = []
    if text.replaced:
        message = (
            f"types of the input that are replaced, with their comments: {len(text.replaced):,}"
        )
        notes.append(Problem(message, severity="note"))
    old = _old_types(hierarchy, revision)
    new = text.new_supertypes()
    hides_a_type = not divided.entries.definitions.keys().isdisjoint(map(str.lower, set(old)))
    return Refactoring(
        text.lexicon_file("" if types_file else types, hides_a_type and bool(grammar)),
        text.types_file(types) if types_file else None,
        notes,
        [(e.name, old[n], new.get(n, old[n])) for n, e in enumerate(hierarchy.entries)],
        has_grammar_types=bool(with_types - spare),
        definitions=text.definitions,
        changed=len(new),
    )


def written_anew(
    hierarchy: Hierarchy,
    grammar: "Grammar | None",
    types_file: str,
    revision: Revision | None = None,
    preamble: str = "",
) -> Refactoring:
    """Write all entries in lexconv's own layout. The `preamble` is written before the new types."""
    definitions = definitions_of(hierarchy, grammar)
    definitions.preamble = preamble
    old = _old_types(hierarchy, revision)
    entries = zip(definitions.hierarchy.entries, old, strict=True)
    type_map = [(entry.name, was, definitions.supertypes(entry)) for entry, was in entries]
    read = revision.entries if revision else definitions.hierarchy.entries
    versions = zip(type_map, read, definitions.hierarchy.entries, strict=True)
    return Refactoring(
        definitions.lexicon_file(with_types=not types_file),
        f"{definitions.heading()}\n{definitions.types()}".encode() if types_file else None,
        [],
        type_map,
        keeps_text=False,
        definitions=definitions,
        changed=sum(was != now or a.features != b.features for (_, was, now), a, b in versions),
    )


def _old_types(hierarchy: Hierarchy, revision: Revision | None) -> list[str]:
    return _declared_types(Hierarchy.flat(list(revision.entries)) if revision else hierarchy)


def _declared_types(hierarchy: Hierarchy) -> list[str]:
    """Return the type that each entry had in the input."""
    inherited: dict[str, str] = {}
    names = Memo(type_text)

    def declared(node: Node) -> str:
        if TYPE in node.features:
            return names[node.features[TYPE]]
        return next((inherited[p] for p in node.parents if inherited[p] != TOP), TOP)

    for node in hierarchy.classes:
        inherited[node.name] = declared(node)
    return list(map(declared, hierarchy.entries))


def _divided_output(files: list[bytes], grammar: "Grammar") -> TypesAndEntries:
    loaded = load([Source(f"<output {n}>", data) for n, data in enumerate(files, 1)])
    raise_errors(loaded.problems)
    return divide_definitions(loaded.definitions, grammar.inventory.types)


def _verify(before: TypesAndEntries, after: TypesAndEntries, grammar: "Grammar") -> None:
    """Raise unless the changed entries expand in the grammar as they did before.

    Entries that differ only in their strings expand alike, so one stands for all.
    """
    extended = grammar.extended(list(after.types.definitions.values()))
    changed: dict[Hashable, tuple[Definition, Definition]] = {}
    for key, old in before.entries.definitions.items():
        if (new := after.entries.definitions.get(key)) and new.text != old.text:
            changed.setdefault((old.outline, new.outline), (old, new))
    problems = extended.check_entries(new for _, new in changed.values())
    for old, new in () if problems else changed.values():
        if difference := extended.difference(old, new):
            problems.append(old.problem(f"{old.name} would expand differently: {difference}"))
    if errors := [problem for problem in problems if problem.severity == "error"]:
        failure = "verification failed: the grammar does not take the new types"
        raise VerificationError(failure, *errors[:_MOST_REPORTED])


def advice(grammar: "Grammar | None", types_file: str) -> str:
    """Tell the user where in the grammar to include the new types."""
    if not types_file:
        return "the new types and the entries are in one file; --types FILE writes them apart"
    name = stem = PurePath(types_file).name.removesuffix(".tdl")
    taken = {file.stem for file in grammar.files} if grammar else set()
    while name in taken:
        name = f"new-{name}"
    copy = "" if name == stem else f" as {name}.tdl, since it has a {stem}.tdl of its own"
    line = f':include "{name}".'
    includes = grammar.loaded.includes if grammar else ()
    among_types = [include for include, where, _ in includes if where and where.kind == "type"]
    place = "after its other type files"
    if among_types:
        last = among_types[-1]
        place = f"after {last.source.name}:{last.source.line_of(last.start)}"
    return f"copy {types_file} into the grammar{copy}, and add the line  {line}  {place}"
