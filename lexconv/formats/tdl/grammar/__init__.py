"""Load a DELPH-IN grammar, and check and expand lexica with its type system."""

from lexconv.formats.tdl.grammar.checking import check
from lexconv.formats.tdl.grammar.config import is_config
from lexconv.formats.tdl.grammar.entries import (
    comparable,
    entry_problems,
    expand_entries,
    grammar_hierarchy,
)
from lexconv.formats.tdl.grammar.loading import (
    Grammar,
    grammar_of,
    input_grammar,
    load_grammar,
    named_grammar,
)
from lexconv.formats.tdl.grammar.rows import typed

__all__ = [
    "Grammar",
    "check",
    "comparable",
    "entry_problems",
    "expand_entries",
    "grammar_hierarchy",
    "grammar_of",
    "input_grammar",
    "is_config",
    "load_grammar",
    "named_grammar",
    "typed",
]
