"""TDL, the language of DELPH-IN grammars.

Each function imports its own stage, since a run seldom needs them all.
"""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING
from weakref import WeakSet

from lexconv.errors import Problem, raise_errors
from lexconv.formats import Format, Grammars
from lexconv.formats.common.options import Options, Requirements
from lexconv.formats.common.refactoring import Induce, Refactoring, Task
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy, Node

if TYPE_CHECKING:
    from lexconv.formats.common.editor import Editor
    from lexconv.formats.tdl.grammar import Grammar
    from lexconv.formats.tdl.lexicon_grammar import LexiconGrammar

_RULES = re.compile(rb":begin\s+:instance\s+:status\s+(lex-)?rule\b")


def read_file(source: Source, options: Options) -> Hierarchy:
    """Return the hierarchy of one TDL file, with the files that it includes."""
    return read_together([source], options)


def read_together(sources: Sequence[Source], options: Options) -> Hierarchy:
    """Read files that define each other's types. A whole grammar gives its lexical entries."""
    from lexconv.formats.tdl.reading.read import hierarchy_of
    from lexconv.formats.tdl.syntax.includes import load
    from lexconv.formats.tdl.syntax.types_or_entries import (
        PLAIN_LEXICA,
        divide_definitions,
        is_plain_lexicon,
    )

    own = _own_grammar(sources, options)
    loaded = own.loaded if own else load(sources)
    raise_errors(loaded.problems)
    grammar = own or grammar_for([], options)
    grammar_types = grammar.inventory.types if grammar else None
    divided = divide_definitions(loaded.definitions, grammar_types, options.for_classes)
    if not grammar and is_plain_lexicon(loaded, divided):
        options.loaded.setdefault(PLAIN_LEXICA, WeakSet()).update(sources)
    # The nodes of a large lexicon take this one's place in memory.
    del loaded
    return hierarchy_of(divided, [own.top] if own else sources, options.for_classes)


def write_file(hierarchy: Hierarchy, options: Options) -> bytes:
    """Return one TDL file with the classes as types, followed by the entries."""
    from lexconv.formats.tdl.writing.write import definitions_of

    definitions = definitions_of(hierarchy, grammar_for([], options))
    return definitions.lexicon_file(with_types=True)


def requirements(lexicon: Hierarchy, options: Options) -> Requirements:
    """Tell induction which paths stay in the entries, and which names no class may take."""
    from lexconv.formats.tdl.writing.write import requirements_of

    return requirements_of(lexicon, grammar_for([], options))


def refactor(task: Task, hierarchy: Hierarchy, as_read: bool) -> Refactoring:
    """Write the hierarchy's classes as the new types of the lexicon."""
    from lexconv.formats.tdl.refactoring.refactor import refactored

    # The old text does not say which lists are word forms.
    sources = [] if hierarchy.form_lists else _to_edit(task)
    return refactored(task, sources, hierarchy, grammar_for(task.inputs, task.options), as_read)


def propose(
    task: Task, start: Source | None, induce: Induce, wants_more: bool
) -> tuple[Hierarchy, Refactoring]:
    """Work out and write new types and addenda for a lexicon that has a grammar."""
    from lexconv.formats.tdl.refactoring.reviewed import Review
    from lexconv.formats.tdl.refactoring.revising import proposed, revised

    sources, grammar = _to_edit(task), grammar_for(task.inputs, task.options)
    assert grammar
    review = Review(task.lexicon, sources, grammar, start, task.types_file)
    hierarchy, addenda = proposed(review, induce, wants_more, bool(task.types_file))
    return hierarchy, revised(task, sources, review, hierarchy, addenda)


def read_back(task: Task, done: Refactoring, name: str) -> Hierarchy:
    """Read a refactoring's files back, below the types of the grammar that they name."""
    from lexconv.formats.tdl.refactoring.as_written import hierarchy_as_written

    grammar = grammar_for(task.inputs, task.options)
    return hierarchy_as_written(done, name, grammar.inventory.types if grammar else {})


def _to_edit(task: Task) -> list[Source]:
    """A whole grammar is no lexicon file, so the output cannot be an edit of it."""
    return task.inputs if task.is_whole and not _own_grammar(task.inputs, task.options) else []


def editor(source: Source, hierarchy: Hierarchy, options: Options) -> "Editor":
    """Return an editor of the file's text."""
    from lexconv.formats.common.form_list_editor import editor_for
    from lexconv.formats.tdl.editing.edit import TdlEditor

    return editor_for(TdlEditor, source, hierarchy, options)


def check(source: Source, options: Options) -> list[Problem]:
    """Return the faults that a TDL compiler would find in the file."""
    from lexconv.formats.tdl import grammar

    return grammar.check(source, options)


def grammar_for(sources: Sequence[Source], options: Options) -> "Grammar | None":
    """Return the grammar that --grammar names, or else the one that the input is."""
    if not options.grammar:
        return _own_grammar(sources, options)
    from lexconv.formats.tdl.grammar import named_grammar

    return named_grammar(options)


def _lexicon_grammar(sources: Sequence[Source], options: Options) -> "LexiconGrammar | None":
    if not (grammar := grammar_for(sources, options)):
        return None
    from lexconv.formats.tdl.lexicon_grammar import LexiconGrammar

    return LexiconGrammar(grammar)


def _name_problems(entries: Iterable[Node], others: Iterable[Node]) -> Iterable[Problem]:
    from lexconv.formats.tdl.grammar.rows import name_problems

    return name_problems(entries, others)


def _own_grammar(sources: Sequence[Source], options: Options) -> "Grammar | None":
    """Load the input as a grammar if it is one.

    That is an ACE configuration, a top file that loads rules, or any types that --expand can use.
    """
    if len(sources) != 1:
        return None
    data = sources[0].data
    starts = (found.start() for found in _RULES.finditer(data))
    has_rules = any(not data[data.rfind(b"\n", 0, at) + 1 : at].strip() for at in starts)
    if not (has_rules or b"grammar-top" in data or (options.expand and not options.grammar)):
        return None
    from lexconv.formats.tdl.grammar import input_grammar, is_config

    if has_rules or is_config(sources[0]) or (options.expand and not options.grammar):
        grammar = input_grammar(sources[0], options)
        return grammar if grammar.inventory.types or grammar.config.top else None
    return None


FORMAT = Format(
    "tdl",
    "monotonic",
    read_file,
    write_file,
    read_together,
    check=check,
    requirements=requirements,
    editor=editor,
    grammars=Grammars(_lexicon_grammar, _name_problems, refactor, propose, read_back),
)
