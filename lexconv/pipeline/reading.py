"""From files to one hierarchy."""

import sys
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Unpack

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats import Format
from lexconv.formats.common.form_lists import with_lists_joined
from lexconv.formats.common.grammar import Grammar
from lexconv.formats.common.names import Namespace, Spelling
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import STANDARD_INPUT, Source
from lexconv.model import MAX_DEPTH, ROOT, TYPE, Hierarchy, Layout, Node
from lexconv.model.hierarchy import DictionaryPaths, TeiFrame
from lexconv.model.inheritance import expand
from lexconv.model.selection import select
from lexconv.morphology.headers import header_inflects
from lexconv.pipeline import grammars
from lexconv.pipeline.collector import collector_paused
from lexconv.pipeline.files import STREAM, Files, file_names, standard_stream
from lexconv.pipeline.formats import find_format
from lexconv.pipeline.options import InputKeywords, ReadOptions, read_options


class Input(NamedTuple):
    format: Format
    source: Source


@collector_paused()
def read(files: Files, **keywords: Unpack[InputKeywords]) -> Hierarchy:
    """Read the entries of the files, in order, under the classes that the files give them.

    >>> read("samples/five-nouns.csv", only="gender").entries[0]
    Node(name='Tag', parents=('entry',), features={'gender': 'masc'})
    """
    options = read_options(keywords).with_inputs(files)
    hierarchy = read_inputs(open_inputs(files, options), options.formats, grammar_classes=True)
    return select(hierarchy, options.only, options.drop)


def read_lexicon(files: Files, options: ReadOptions) -> Hierarchy:
    return full_lexicon(read_inputs(open_inputs(files, options), options.formats), options)


def full_lexicon(hierarchy: Hierarchy, options: ReadOptions) -> Hierarchy:
    """Flat entries with whole word forms, cut to --only and --drop."""
    return select(expand(hierarchy), options.only, options.drop)


def open_inputs(files: Files, options: ReadOptions) -> list[Input]:
    inputs = []
    problems: list[Problem] = []
    for name in file_names(files):
        try:
            if name == STREAM:
                source = _standard_input(options.encoding_of(name))
            else:
                source = Source.open(Path(name))
                source.encoding = options.encoding_of(name)
            inputs.append(Input(find_format(name, options.from_format, "read"), source))
        except LexconvError as error:
            problems += error.problems
    if problems or not inputs:
        raise LexconvError(*problems or [Problem("no input is named")])
    return inputs


def _standard_input(encoding: str | None) -> Source:
    stream = standard_stream(sys.stdin, STANDARD_INPUT)
    try:
        if hasattr(stream, "buffer"):
            return Source(STANDARD_INPUT, stream.buffer.read(), encoding)
        return Source(STANDARD_INPUT, stream.read().encode())
    except OSError as error:
        raise LexconvError(Problem(f"cannot read: {error.strerror}", STANDARD_INPUT)) from error


def read_inputs(
    inputs: list[Input],
    options: Options,
    grammar_classes: bool = False,
    may_stand_apart: bool = False,
) -> Hierarchy:
    """Everything in the inputs; --only and --drop are left to the caller.

    With `grammar_classes`, entries that belong to a grammar stand under its types. With
    `may_stand_apart`, a lexicon that has neither its types nor its orthography is not held to it.
    """
    hierarchy = read_unresolved(inputs, options)
    notes = [*hierarchy.notes, *_look_alike_names(hierarchy)]
    if grammar := grammar_of_inputs(inputs, options):
        if may_stand_apart and not options.expand and _stands_apart(hierarchy, grammar):
            return hierarchy
        if any(not item.format.has_grammars for item in inputs):
            hierarchy = grammar.resolved(hierarchy)
            raise_errors(grammar.problems(hierarchy))
        if grammar_classes:
            hierarchy = grammar.classified(hierarchy, options.expand)
        elif options.expand:
            hierarchy = grammar.expanded(hierarchy)
    hierarchy.notes = notes
    return hierarchy


def _stands_apart(hierarchy: Hierarchy, grammar: Grammar) -> bool:
    features = {path.partition("|")[0].upper() for path in hierarchy.paths()}
    is_typed = any(TYPE in node.features for node in (*hierarchy.classes, *hierarchy.entries))
    return not is_typed and grammar.orth_path.partition("|")[0] not in features


def grammar_of_inputs(inputs: list[Input], options: Options) -> Grammar | None:
    return grammars.find_grammar(list(inputs), options)


def read_unresolved(inputs: list[Input], options: Options) -> Hierarchy:
    """Read the inputs as they are, without holding them to a grammar."""
    placed: dict[int, Hierarchy] = {}
    problems: list[Problem] = []
    for batch in _batches(inputs):
        try:
            for position, part in _read_batch([inputs[n] for n in batch], options).items():
                placed[batch[position]] = _checked(part, inputs[batch[position]].source, options)
        except LexconvError as error:
            problems += error.problems
    parts = [placed[position] for position in sorted(placed)]
    if problems:
        raise LexconvError(*problems)
    return parts[0] if len(parts) == 1 else _side_by_side(parts)


def _batches(inputs: list[Input]) -> list[list[int]]:
    """The positions of the inputs that are read at once: all tables, or a run of TDL files."""
    batches: list[list[int]] = []
    tables: list[int] = []
    for kind, group in groupby(range(len(inputs)), lambda position: inputs[position].format):
        if kind.read_each:
            tables += group
        elif kind.read_together:
            batches.append(list(group))
        else:
            batches += ([position] for position in group)
    return sorted([*batches, tables]) if tables else batches


def _read_batch(batch: list[Input], options: Options) -> dict[int, Hierarchy]:
    """The hierarchies, each by the position in the batch of the first file that gives it."""
    kind = batch[0].format
    if not kind.read_each:
        return {0: read_sources(kind, [item.source for item in batch], options)}
    each = [(item.source, replace(options, format=item.format.name)) for item in batch]
    parts = kind.read_each(each)
    if not options.header_row and not options.no_header:
        for part in parts.values():
            _warn_if_header_inflects(part)
    return {position: _with_forms(kind, part) for position, part in parts.items()}


def _warn_if_header_inflects(table: Hierarchy) -> None:
    is_told = any("--no-header" in note.message for note in table.notes)
    if table.layout and not is_told and header_inflects(table, table.layout):
        first = table.entries[0]
        message = (
            f"the row of {table.layout.name_header} is taken for the header, though it inflects "
            "like the others; if it is an entry, give --no-header"
        )
        table.notes.append(Problem(message, first.file, first.line - 1, severity="warning"))


def read_sources(kind: Format, sources: list[Source], options: Options) -> Hierarchy:
    options = replace(options, format=kind.name)
    if kind.read_together:
        return _with_forms(kind, kind.read_together(sources, options))
    assert kind.read and len(sources) == 1
    return _with_forms(kind, kind.read(sources[0], options))


def _with_forms(kind: Format, hierarchy: Hierarchy) -> Hierarchy:
    """Join the lists that are word forms, and hide what they are built from.

    Unless a file says which paths are hidden, they are all those that others are built from.
    """
    hierarchy = with_lists_joined(hierarchy)
    if not (hierarchy.hidden or kind.knows_hidden):
        hierarchy.hidden = frozenset(hierarchy.referenced_paths())
    return hierarchy


def _checked(hierarchy: Hierarchy, source: Source, options: Options) -> Hierarchy:
    if not hierarchy.entries and not options.for_classes:
        raise LexconvError(Problem("there are no entries", source.name, 1))
    deep = {path for path in hierarchy.paths() if path.count("|") >= MAX_DEPTH}
    limit = f"has a path or list deeper than the limit of {MAX_DEPTH} features"
    raise_errors(
        Problem(f"{node.name} {limit}", node.file or source.name, node.line)
        for node in ((*hierarchy.classes, *hierarchy.entries) if deep else ())
        if not deep.isdisjoint(node.features)
    )
    return hierarchy


def _side_by_side(parts: list[Hierarchy]) -> Hierarchy:
    """Several hierarchies under one root. A class name that recurs is numbered."""
    whole = Hierarchy.flat([])
    names = Namespace(Spelling("(?!)"), taken=[ROOT])
    for part in parts:
        root = part.classes[0]
        renamed = {} if root.features or root.name != ROOT else {ROOT: ROOT}
        for node in part.classes[len(renamed) :]:
            parents = tuple(renamed[parent] for parent in node.parents) or (ROOT,)
            renamed[node.name] = names.claim(node.name)
            whole.classes.append(replace(node, name=renamed[node.name], parents=parents))
        whole.entries += [e.stating(e.features, (renamed[e.parents[0]],)) for e in part.entries]
        whole.notes += part.notes
        whole.hidden |= part.hidden
        whole.calls |= part.calls
        whole.natural_classes |= part.natural_classes
    whole.tei_frame = TeiFrame.joined([part.tei_frame for part in parts])
    whole.dictionary = DictionaryPaths.joined([part.dictionary for part in parts])
    whole.layout = Layout.joined([part.layout for part in parts])
    return whole


def _look_alike_names(hierarchy: Hierarchy) -> Iterator[Problem]:
    first: dict[str, Node] = {}
    for entry in hierarchy.entries:
        if not entry.name.isascii():
            other = first.setdefault(unicodedata.normalize("NFC", entry.name), entry)
            if other.name != entry.name:
                where = f" on line {other.line}" if other.line else ""
                message = (
                    f"{entry.name} and the name{where} differ only in Unicode normalisation "
                    f"({entry.name!a}, {other.name!a}); they stay apart"
                )
                yield Problem(message, entry.file, entry.line, severity="warning")
