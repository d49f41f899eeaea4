"""Check and expand a lexicon in any format with the TDL grammar that its types belong to."""

from typing import TYPE_CHECKING

from lexconv.errors import LexconvError, raise_errors
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy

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
