"""A lexicon in any format, set against the TDL grammar that its types belong to."""

from typing import TYPE_CHECKING

from lexconv.errors import LexconvError, raise_errors
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy

if TYPE_CHECKING:
    from lexconv.formats.tdl.grammar import Grammar


def find_grammar(tdl_inputs: list[Source], options: Options) -> "Grammar | None":
    """The grammar that --grammar names, or that the input itself is."""
    if not (tdl_inputs or options.grammar or options.expand):
        return None
    from lexconv.formats.tdl import grammar_for

    grammar = grammar_for(tdl_inputs, options)
    if options.expand and not grammar:
        raise LexconvError("--expand needs the entries' grammar; name it with --grammar")
    return grammar


def fitted(lexicon: Hierarchy, grammar: "Grammar") -> Hierarchy:
    """A lexicon that was not TDL, with its text made types or strings, and checked."""
    from lexconv.formats.tdl.grammar import entry_problems, typed

    lexicon = typed(lexicon, grammar)
    raise_errors(entry_problems(lexicon, grammar))
    return lexicon


def under_grammar(
    lexicon: Hierarchy, grammar: "Grammar", expand: bool, with_classes: bool
) -> Hierarchy:
    """`with_classes` makes the grammar's types above the entries the hierarchy's classes."""
    if not (expand or with_classes):
        return lexicon
    from lexconv.formats.tdl.grammar import expand_entries, grammar_hierarchy

    if with_classes:
        return grammar_hierarchy(lexicon, grammar, expand)
    return expand_entries(lexicon, grammar)
