"""Finds the grammar that a lexicon's types belong to, whatever the lexicon's format."""

from lexconv.errors import LexconvError
from lexconv.formats import Format
from lexconv.formats.common.grammar import Grammar
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy
from lexconv.pipeline.formats import find_format

#: The format of the grammar that --grammar names.
_GRAMMAR_FORMAT = "tdl"


def find_grammar(inputs: list[tuple[Format, Source]], options: Options) -> Grammar | None:
    """Give the grammar that --grammar names, or that the input itself is."""
    if options.grammar:
        grammars = find_format(str(options.grammar), _GRAMMAR_FORMAT, "read").grammars
    else:
        grammars = next((kind.grammars for kind, _ in inputs if kind.grammars), None)
    sources = [source for kind, source in inputs if kind.grammars == grammars]
    grammar = grammars.find(sources, options) if grammars else None
    if options.expand and not grammar:
        raise LexconvError("--expand needs the entries' grammar; name it with --grammar")
    return grammar


def own_types(hierarchy: Hierarchy) -> set[str]:
    """Name the classes that a lexicon's text defines, unlike a root that is supplied."""
    return {node.name for node in hierarchy.classes if node.file}
