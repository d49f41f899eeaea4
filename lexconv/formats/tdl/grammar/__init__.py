"""DELPH-IN grammars: loading one, its type system, and lexica checked and expanded against it."""

from lexconv.formats.tdl.grammar.checking import check
from lexconv.formats.tdl.grammar.comparison import comparable
from lexconv.formats.tdl.grammar.config import is_config
from lexconv.formats.tdl.grammar.kinds import typed
from lexconv.formats.tdl.grammar.lexicon import entry_problems, expand_entries
from lexconv.formats.tdl.grammar.lineage import grammar_hierarchy
from lexconv.formats.tdl.grammar.loading import (
    Grammar,
    grammar_of,
    input_grammar,
    load_grammar,
    named_grammar,
)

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
