"""Load a DELPH-IN grammar, and check and expand lexica with its type system."""

from lexconv.formats.tdl.grammar.checking import check
from lexconv.formats.tdl.grammar.config import is_config
from lexconv.formats.tdl.grammar.entries import (
    entry_problems,
    expand_entries,
    expand_for_comparison,
    grammar_hierarchy,
)
from lexconv.formats.tdl.grammar.loading import (
    Grammar,
    input_grammar,
    load_grammar,
    named_grammar,
    read_grammar,
)
from lexconv.formats.tdl.grammar.model_file import ranking_model_copy
from lexconv.formats.tdl.grammar.references import references_to
from lexconv.formats.tdl.grammar.retyping import entries_that_keep_their_type, under_existing_types
from lexconv.formats.tdl.grammar.rows import resolve_text

__all__ = [
    "Grammar",
    "check",
    "entries_that_keep_their_type",
    "entry_problems",
    "expand_entries",
    "expand_for_comparison",
    "grammar_hierarchy",
    "input_grammar",
    "is_config",
    "load_grammar",
    "named_grammar",
    "ranking_model_copy",
    "read_grammar",
    "references_to",
    "resolve_text",
    "under_existing_types",
]
