"""Proposes types for a grammar's lexicon, and checks the entries in the grammar as it will be."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from lexconv.errors import LexconvError, Problem, VerificationError, raise_errors
from lexconv.formats.common.edit import line_end_of
from lexconv.formats.common.inlining import monotonic
from lexconv.formats.common.refactoring import Induce, Refactoring, Task
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.grammar import (
    Grammar,
    entries_that_keep_their_type,
    ranking_model_copy,
    under_existing_types,
)
from lexconv.formats.tdl.grammar.demands import root_type
from lexconv.formats.tdl.grammar.rows import body_of
from lexconv.formats.tdl.reading.read import hierarchy_of
from lexconv.formats.tdl.refactoring.addenda import (
    addenda_text,
    other_entries,
    with_addenda,
)
from lexconv.formats.tdl.refactoring.general_pairs import general_notes, general_pairs
from lexconv.formats.tdl.refactoring.loaders import advice
from lexconv.formats.tdl.refactoring.refactor import (
    MOST_REPORTED,
    NOT_TAKEN,
    Text,
    edited,
    proposals_of,
    with_lines_saved,
    written,
)
from lexconv.formats.tdl.refactoring.reviewed import Review, type_key
from lexconv.formats.tdl.syntax.encoding import encoded
from lexconv.formats.tdl.syntax.includes import load
from lexconv.formats.tdl.syntax.types_or_entries import divide_definitions
from lexconv.model import DOC, TYPE, Hierarchy, Node, Pairs
from lexconv.model.inheritance import expand
from lexconv.model.notation import display

_NOTHING_NEW = "no types are added to those that were reviewed; --effort 10 looks for more"


def proposed(
    review: Review, induce: Induce, wants_more: bool, may_add: bool
) -> tuple[Hierarchy, Hierarchy]:
    """Use the grammar's types first, then the reviewed ones, and only then make any.

    Give the new types as classes over the entries, and a hierarchy whose classes are the addenda.
    """
    if not review.divided.parent_entries:
        raise_errors(review.before.check_entries(review.divided.entries.definitions.values()))
    grammar = review.grammar
    lexicon = under_existing_types(review.unfolded(), review.bare)
    fixed = entries_that_keep_their_type(lexicon, grammar)
    filed = review.filed(lexicon, fixed)
    if (review.start or review.is_applied()) and not wants_more:
        return replace(filed, notes=[Problem(_NOTHING_NEW, severity="note")]), Hierarchy.flat([])
    if filed is not lexicon:
        fixed = entries_that_keep_their_type(filed, grammar)
    general = general_pairs(filed)
    hierarchy = induce(filed, fixed, grammar.names, frozenset(general))
    hierarchy.notes.extend(general_notes(general, filed, grammar))
    if fixed:
        note = f"entries that keep their type, as the grammar may ask for a subtype: {len(fixed):,}"
        hierarchy.notes.append(Problem(note, severity="note"))
    return with_addenda(hierarchy, grammar, may_add)


def revised(
    task: Task, sources: Sequence[Source], review: Review, hierarchy: Hierarchy, addenda: Hierarchy
) -> Refactoring:
    """Write the reviewed types, the addenda and the hierarchy's classes, and the entries.

    Raises VerificationError unless each entry of the grammar then expands as it did.
    """
    task, hierarchy = task._replace(lexicon=review.lexicon), monotonic(hierarchy)
    kept, added = review.kept_text(), addenda_text(addenda)
    preamble = added if task.types_file else kept.replace("\r\n", "\n")
    if sources:
        # The earlier types decide which of the inputs are no part of the lexicon.
        both = review.grammar.extended(review.dropped) if review.dropped else review.grammar
        text = Text(sources, review.loaded, review.divided)
        done, new = edited(task, text, hierarchy, both, review.outdated, preamble)
    else:
        done, new = written(task, hierarchy, review.grammar, preamble)
    new = "\n".join(filter(None, [added, new]))
    if task.types_file and (source := review.start or review.replaced):
        more = ("\n" * (1 + (not kept.endswith("\n"))) + new) if new else ""
        types = encoded(kept + more.replace("\n", line_end_of(source)), [source])
        done = done._replace(types=types)
    _verify(review, done, bool(addenda.entries))
    if note := _what_to_do(review, task, bool(new)):
        done.notes.append(Problem(note, severity="note"))
    done = done._replace(model=_ranking_model(review, done))
    return _measured(done, sources, review, addenda)


def _measured(
    done: Refactoring, sources: Sequence[Source], review: Review, addenda: Hierarchy
) -> Refactoring:
    """Count the addenda and the reviewed types in the change too."""
    names = {node.name: node.name for node in addenda.classes[1:]}
    proposals = [*done.change.proposals, *proposals_of(addenda, names, True)]
    proposals.sort(key=lambda each: -each.saved)
    change = done.change._replace(proposals=proposals, kept=len(review.kept_names()))
    done, earlier = done._replace(change=change), review.replaced
    if not sources:
        return done
    if earlier and all(earlier.text != source.text for source in sources):
        sources = [*sources, earlier]
    return with_lines_saved(done, sources)


def _ranking_model(review: Review, done: Refactoring) -> tuple[Path, bytes] | None:
    old_type_of = {
        new: type_key(entry.features)
        for entry, (_, _, new) in zip(review.unfolded().entries, done.type_map, strict=True)
        if new.lower() not in review.given.inventory.types and " & " not in new
    }
    return ranking_model_copy(review.given, old_type_of) if old_type_of else None


def _what_to_do(review: Review, task: Task, has_new: bool) -> str:
    types_file = task.types_file
    if (earlier := review.replaced) and any(
        d.source is earlier for d, _ in review.given.loaded.definitions
    ):
        if has_new or review.kept_text() != earlier.text:
            return f"replace {earlier.name} with {types_file}, which has the reviewed types too"
        return f"{types_file} is the same as {earlier.name}"
    if has_new or review.kept_names():
        return advice(review.given, task)
    return types_file and f"there is no new type, so {types_file} defines none"


def _verify(review: Review, done: Refactoring, has_addenda: bool) -> None:
    sources = [Source("<new types>", done.types or b""), Source("<new lexicon>", done.lexicon)]
    loaded = load(sources)
    raise_errors(loaded.problems)
    typed = [
        (d, within)
        for d, within in loaded.definitions
        if d.source is sources[0] or (within and within.kind == "type")
    ]
    after = review.with_types([d for d, _ in typed])
    divided = divide_definitions(loaded.definitions, after.inventory.types)
    new = expand(hierarchy_of(divided, sources)).entries
    old, unfolded = review.lexicon.entries, review.unfolded().entries
    problems = [p for p in after.inventory.problems if p.severity == "error"]
    if [entry.name for entry in new] != [entry.name for entry in old]:
        problems.append(Problem("the output has other entries than the input"))
    else:
        cases = list(zip(old, unfolded, new, strict=True))
        if has_addenda or review.start:
            cases += (
                (entry, entry, entry) for entry in other_entries(review.lexicon, review.given)
            )
        revises = {d.name.lower() for d, _ in typed} | review.outdated
        due = (
            c for c in cases if c[0].features != c[2].features or _is_below(c[0], revises, review)
        )
        problems += islice(_differences(due, review.before, after), MOST_REPORTED)
    if problems:
        raise VerificationError(NOT_TAKEN, *problems)


def _is_below(entry: Node, names: set[str], review: Review) -> bool:
    type_ = review.before.system.hierarchy.named.get(type_key(entry.features))
    return type_ is None or any(above.name in names for above in type_.ancestors())


def _differences(
    cases: Iterable[tuple[Node, Node, Node]], before: Grammar, after: Grammar
) -> Iterator[Problem]:
    """Compare each entry as read, under the grammar's own type, and as written.

    Entries that differ only in strings which stay where they are fare alike, so one stands for all.
    """
    seen: set[Hashable] = set()
    for old, unfolded, new in cases:
        key = _outline(old.features, new.features), _outline(new.features, old.features)
        if key not in seen:
            seen.add(key)
            if fault := _difference(old, unfolded, new, before, after):
                yield Problem(f"{old.name} would expand differently: {fault}", old.file, old.line)


def _outline(pairs: Pairs, other: Pairs) -> Hashable:
    values = pairs.items()
    return *pairs, *[None if v[0] == "string" and other.get(p) == v else v for p, v in values]


def _difference(
    old: Node, unfolded: Node, new: Node, before: Grammar, after: Grammar
) -> str | None:
    if old.features.get(DOC) != new.features.get(DOC):
        return "its docstring has changed"
    was = before.expander.pairs(before.system.expand([body_of(old, old.features)]))
    general, body = body_of(old, unfolded.features), body_of(old, new.features)
    try:
        structure = after.system.expand([body])
        now = after.expander.pairs(structure)
        del was[TYPE], now[TYPE]
        if was != now:
            path = next(path for path in was | now if was.get(path) != now.get(path))
            is_, had = (display(p[path]) if path in p else "absent" for p in (now, was))
            return f"{path} is {is_}, was {had}"
        if old.features.get(TYPE) == new.features.get(TYPE):
            return None
        if not (above := root_type(after.system.expand([general]))).subsumes(root_type(structure)):
            return f"{root_type(structure)} is not below {above}"
        return after.demands.loss(general, body)
    except LexconvError as error:
        return error.problems[0].message
