"""Check and expand a lexicon in any format with the TDL grammar that its types belong to."""

from pathlib import Path
from typing import TYPE_CHECKING

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy, Node

if TYPE_CHECKING:
    from lexconv.formats.tdl.grammar import Grammar


def find_grammar(tdl_inputs: list[Source], options: Options) -> "Grammar | None":
    """Give the grammar that --grammar names, or that the input itself is."""
    if not (tdl_inputs or options.grammar or options.expand):
        return None
    from lexconv.formats.tdl import grammar_for

    grammar = grammar_for(tdl_inputs, options)
    if options.expand and not grammar:
        raise LexconvError("--expand needs the entries' grammar; name it with --grammar")
    return grammar


def resolve_and_check(lexicon: Hierarchy, grammar: "Grammar") -> Hierarchy:
    """Make the text of a lexicon that was not TDL into types or strings, and check it."""
    from lexconv.formats.tdl.grammar import entry_problems, resolve_text

    lexicon = resolve_text(lexicon, grammar)
    raise_errors(entry_problems(lexicon, grammar))
    return lexicon


def expand_or_classify(
    lexicon: Hierarchy, grammar: "Grammar", expand: bool, with_classes: bool
) -> Hierarchy:
    """Expand the entries, or put them under the grammar's types as classes, or both."""
    if not (expand or with_classes):
        return lexicon
    from lexconv.formats.tdl.grammar import expand_entries, grammar_hierarchy

    if with_classes:
        return grammar_hierarchy(lexicon, grammar, expand)
    return expand_entries(lexicon, grammar)


def own_types(hierarchy: Hierarchy) -> set[str]:
    """Name the classes of a TDL lexicon that its text defines, unlike a root that is supplied."""
    return {node.name for node in hierarchy.classes if node.file}


def refuse_known_names(entries: list[Node], grammar: "Grammar") -> None:
    """Raise for each new entry that would shadow one of the grammar's, or be shadowed by it."""
    from lexconv.formats.tdl.spelling import NAMES

    known = {NAMES.unescape(definition.name).lower(): definition for definition in grammar.entries}
    raise_errors(
        Problem(
            f"{entry.name}: the grammar already has an entry of this name, at "
            f"{old.source.name}:{old.line}; give the new one another",
            entry.file,
            entry.line,
        )
        for entry in entries
        if (old := known.get(entry.name.lower()))
        and Path(old.source.name).resolve() != Path(entry.file).resolve()
    )


def under_grammar_types(entries: list[Node], grammar: "Grammar") -> list[Node]:
    """Move each entry to the type of the grammar that leaves it least to state."""
    from lexconv.formats.tdl.grammar import under_existing_types

    return under_existing_types(Hierarchy.flat(entries), grammar).entries


def names_that_keep_their_type(entries: list[Node], grammar: "Grammar") -> set[str]:
    """Name the entries that would lose unifications under a type that the grammar lacks."""
    from lexconv.formats.tdl.grammar import entries_that_keep_their_type

    return {entries[n].name for n in entries_that_keep_their_type(Hierarchy.flat(entries), grammar)}
