"""Refactors a TDL lexicon: gives its entries new lexical types that drop into their grammar.

The lexicon's own text is edited. Entries from any other input are written. If there is a grammar,
the entries must expand in it as they did before.
"""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from lexconv.errors import LexconvError, Problem, VerificationError, raise_errors
from lexconv.formats.common.edit import line_end_of
from lexconv.formats.common.header import PROPOSED
from lexconv.formats.common.options import Options
from lexconv.formats.common.refactoring import Change, Proposal, Refactoring, Task
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.memo import Memo
from lexconv.formats.tdl.refactoring.joining import JoinedLexicon
from lexconv.formats.tdl.refactoring.loaders import advice
from lexconv.formats.tdl.refactoring.moving import moved, moving_places, with_only
from lexconv.formats.tdl.syntax.encoding import common_encoding, encoded
from lexconv.formats.tdl.syntax.includes import Loaded, load
from lexconv.formats.tdl.syntax.spelling import TOP, type_text
from lexconv.formats.tdl.syntax.tree import Definition
from lexconv.formats.tdl.syntax.types_or_entries import (
    PLAIN_LEXICA,
    TypesAndEntries,
    divide_definitions,
)
from lexconv.formats.tdl.writing.definitions import (
    Definitions,
    declared_definitions,
    literals_of,
    without_bare_classes,
)
from lexconv.formats.tdl.writing.write import (
    definitions_of,
    has_declared_types,
    with_orthography_in_entries,
)
from lexconv.model import TYPE, Hierarchy
from lexconv.model.inheritance import expand

if TYPE_CHECKING:
    from lexconv.formats.tdl.grammar import Grammar

MOST_REPORTED = 20
NOT_TAKEN = "verification failed: the grammar does not take the new types"


class Text(NamedTuple):
    """The files that are to be edited, and their definitions."""

    sources: Sequence[Source]
    loaded: Loaded
    divided: TypesAndEntries


def refactored(
    task: Task,
    sources: Sequence[Source],
    hierarchy: Hierarchy,
    grammar: "Grammar | None",
    as_read: bool,
) -> Refactoring:
    """Write the hierarchy's classes as types, and the entries of `sources`, if any, below them.

    With `as_read`, the hierarchy is the input's own, so a single file is passed on unchanged.
    """
    is_flat = len(hierarchy.classes) == 1 and not hierarchy.classes[0].features
    is_plain = len(sources) == 1 and sources[0] in task.options.loaded.get(PLAIN_LEXICA, ())
    if is_flat and is_plain and not (grammar or task.types_file):
        return _unchanged(sources[0], task.lexicon)
    loaded = load(sources)
    divided = divide_definitions(loaded.definitions, grammar.inventory.types if grammar else None)
    text = Text(sources, loaded, divided)
    # A file that defines all its own types belongs to no grammar, and is converted like any other.
    is_edit = sources and (has_declared_types(hierarchy) or not divided.types.definitions)
    before = divided
    if grammar and (divided.types.definitions or divided.parent_entries or not is_edit):
        flat = definitions_of(expand(hierarchy, keep_references=True), grammar)
        before = _divided_output([flat.lexicon_file(with_types=True)], grammar)
    elif grammar:
        raise_errors(grammar.check_entries(divided.entries.definitions.values()))
    if as_read and len(sources) == 1 and not (task.types_file or loaded.includes):
        has_types = bool(_with_grammar_types(text, grammar))
        return _unchanged(sources[0], task.lexicon)._replace(has_grammar_types=has_types)
    if is_edit:
        done, _ = edited(task, text, hierarchy, grammar)
    else:
        done, _ = written(task, hierarchy, grammar)
    if any(old != new for _, old, new in done.type_map):
        if grammar:
            _verify(before, _divided_output([done.types or b"", done.lexicon], grammar), grammar)
        done.notes.append(Problem(advice(grammar, task), severity="note"))
    elif done.types and b":=" not in done.types:
        note = f"no entry gets a new type, so {task.types_file} defines none"
        done.notes.append(Problem(note, severity="note"))
    return with_lines_saved(done, sources) if is_edit else done


def edited(
    task: Task,
    text: Text,
    hierarchy: Hierarchy,
    grammar: "Grammar | None",
    outdated: Collection[str] = (),
    preamble: str = "",
) -> tuple[Refactoring, str]:
    """Edit the entries that move. Also give the text of the new types, which follow `preamble`."""
    old, entries = task.lexicon.entries, text.divided.entries
    old_types = _declared_types(task.lexicon)
    with_types = _with_grammar_types(text, grammar)
    _refuse_included_types(text, with_types)
    # A file of types that the grammar has taken in is no part of the lexicon.
    own = chain(text.divided.types.all_parts(), entries.all_parts())
    spare = with_types and with_types - {definition.source for definition in own}
    sources = [source for source in text.sources if source not in spare]
    hides_a_type = not entries.definitions.keys().isdisjoint(map(str.lower, set(old_types)))
    wraps = bool(text.divided.parent_entries or (grammar and hides_a_type))
    joined = JoinedLexicon(sources, text.loaded, text.divided, wraps)

    hierarchy = without_bare_classes(with_orthography_in_entries(hierarchy, grammar))
    places = moving_places(hierarchy, old, text.divided, outdated)
    names = {definition.name.lower() for definition, _ in text.loaded.definitions}
    reserved = [*(grammar.names if grammar else ()), *(names - joined.replaced)]
    types_read, originals = list(text.divided.types.all_parts()), list(entries.definitions.values())
    literals = literals_of([*types_read, *(originals[place] for place in places)])
    definitions = declared_definitions(with_only(hierarchy, places), reserved, literals)
    data = joined.entries.data
    if places:
        # The grammar is left out, as it does not have the new types yet.
        options = Options(literals=literals_of(types_read))
        data = task.edit(joined.entries, partial(moved, definitions), options)

    new = definitions.types()
    types, types_data = "\n".join(filter(None, [preamble, new])), None
    if task.types_file:
        encoding = common_encoding(joined.sources)
        whole = f"{definitions.heading(encoding, PROPOSED)}\n{types}"
        types, types_data = "", whole.replace("\n", line_end_of(sources[0])).encode(encoding)
    new_types = list(old_types)
    for place, entry in zip(places, definitions.hierarchy.entries, strict=True):
        new_types[place] = definitions.supertypes(entry)
    type_map = list(zip((entry.name for entry in old), old_types, new_types, strict=True))
    change = _change(definitions, len(places))
    notes = list(_notes_on_joining(len(joined.replaced), len(text.sources)))
    lexicon, has_types = joined.file(data, types), bool(with_types - spare)
    return Refactoring(lexicon, types_data, type_map, change, notes, has_types), new


def written(
    task: Task, hierarchy: Hierarchy, grammar: "Grammar | None", preamble: str = ""
) -> tuple[Refactoring, str]:
    """Write entries that have no text to edit. Also give the text of the new types."""
    definitions = definitions_of(hierarchy, grammar)
    new = definitions.types()
    definitions.preamble = preamble
    old = task.lexicon.entries
    type_map, changed = [], 0
    versions = zip(old, _declared_types(task.lexicon), definitions.hierarchy.entries, strict=True)
    for was, old_type, now in versions:
        type_map.append((now.name, old_type, definitions.supertypes(now)))
        changed += old_type != type_map[-1][2] or was.features != now.features
    has_proposals = has_declared_types(hierarchy) and (new or preamble)
    mark = PROPOSED if has_proposals else None
    heading = definitions.heading(switches=mark)
    types = f"{heading}\n{definitions.types()}".encode() if task.types_file else None
    notes = []
    if task.inputs and not task.options.expand:
        message = "its entries are written anew, without their comments"
        notes.append(Problem(message, task.inputs[0].name, severity="warning"))
    lexicon = definitions.lexicon_file(not task.types_file, None if task.types_file else mark)
    return Refactoring(lexicon, types, type_map, _change(definitions, changed), notes), new


def _unchanged(source: Source, lexicon: Hierarchy) -> Refactoring:
    types = zip(lexicon.entries, _declared_types(lexicon), strict=True)
    type_map = [(entry.name, name, name) for entry, name in types]
    return Refactoring(encoded(source.text, [source]), None, type_map, Change([], 0, 0, 0), [])


def _with_grammar_types(text: Text, grammar: "Grammar | None") -> set[Source]:
    """Return the sources that define a type which the grammar has too."""
    if not grammar:
        return set()
    types = grammar.inventory.types
    namesakes = {d for d, _ in text.loaded.definitions if d.name.lower() in types}
    return {each.source for each in namesakes.difference(text.divided.entries.all_parts())}


def _refuse_included_types(text: Text, with_grammar_types: set[Source]) -> None:
    """The output takes in what is included, and would so define those types a second time."""
    for include, _, included in text.loaded.includes:
        if included in with_grammar_types:
            message = (
                f"this includes types of the grammar, in {included.name}; "
                "refactor the files that hold the entries, and not this one"
            )
            raise LexconvError(include.source.problem_at(message, include.start))


def _notes_on_joining(replaced: int, files: int) -> Iterator[Problem]:
    if replaced:
        message = f"types of the input that are replaced, with their comments: {replaced:,}"
        yield Problem(message, severity="note")
    if files > 1:
        message = "the output has the entries of all the inputs: include it in place of them all"
        yield Problem(message, severity="note")


def _change(definitions: Definitions, changed: int) -> Change:
    proposals = proposals_of(definitions.hierarchy, definitions.class_names, False)
    return Change(sorted(proposals, key=lambda each: -each.saved), 0, changed, None)


def proposals_of(
    hierarchy: Hierarchy, names: Mapping[str, str], are_addenda: bool
) -> Iterator[Proposal]:
    """Measure the classes that have one of these TDL names."""
    members = hierarchy.members()
    for node in hierarchy.classes:
        if node.name in names:
            count, pairs = len(members[node.name]), len(node.features.keys() - {TYPE})
            yield Proposal(names[node.name], are_addenda, count, (count - 1) * pairs)


def with_lines_saved(done: Refactoring, before: Sequence[Source]) -> Refactoring:
    """Count the lines that the files have fewer than those which they take the place of."""
    has_types = bool(done.change.proposals or done.change.kept)
    after = done.lexicon.count(b"\n") + has_types * (done.types or b"").count(b"\n")
    lines = sum(source.text.count("\n") for source in before) - after
    return done._replace(change=done.change._replace(lines_saved=lines))


def _declared_types(lexicon: Hierarchy) -> list[str]:
    """Return the type that each entry of a flat lexicon declares."""
    names = Memo(type_text)
    return [names[e.features[TYPE]] if TYPE in e.features else TOP for e in lexicon.entries]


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
        raise VerificationError(NOT_TAKEN, *errors[:MOST_REPORTED])
