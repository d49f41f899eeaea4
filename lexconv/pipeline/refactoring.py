"""Output for entries that belong to a grammar: the lexicon, edited, and its new types."""

import os
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from lexconv.errors import LexconvError, Problem
from lexconv.formats import Format
from lexconv.formats.common.form_lists import with_lists
from lexconv.formats.common.inlining import monotonic
from lexconv.formats.common.options import Options
from lexconv.formats.common.refactoring import Change, Refactoring, Task
from lexconv.formats.common.source import Source
from lexconv.induction import induce
from lexconv.induction.settings import BY_CONVENTION, Settings
from lexconv.induction.steering import steering
from lexconv.induction.word_paths import word_paths
from lexconv.model import ROOT, TYPE, Hierarchy, Layout, Node
from lexconv.pipeline.analysing import Analysis, Run, analysed
from lexconv.pipeline.files import STREAM, File
from lexconv.pipeline.formats import find_format
from lexconv.pipeline.options import Keywords
from lexconv.pipeline.reading import Input, read_sources
from lexconv.pipeline.writing import Output, render, verify_bytes
from lexconv.verification import verify


def extra_files(keywords: Keywords, outputs: list[Output]) -> list[str]:
    """Name the files that a refactoring writes besides the outputs."""
    types, type_map = keywords.get("types"), keywords.get("type_map")
    extras = [os.fspath(file) for file in (types, type_map) if file]
    if extras and sum(output.format.has_grammars for output in outputs) != 1:
        raise LexconvError("--types and --type-map go with exactly one TDL output")
    if type_map:
        _table_output(type_map)
    return extras


def is_refactoring(run: Run) -> bool:
    """Tell whether the run writes entries of a grammar's types, or asks for new types apart."""
    kind = next((output.format for output in run.outputs if output.format.has_grammars), None)
    if not kind or extra_files(run.keywords, run.outputs):
        return bool(kind)
    is_typed = any(TYPE in entry.features for entry in run.lexicon.entries)
    if not is_typed or run.options.formats.expand:
        return False
    # Where the start file is the only one in this format, it is the one to edit.
    edits_start = run.start and run.start.format == kind and not run.grammar
    return not edits_start or any(each.format == kind for each in run.inputs)


def refactored(run: Run) -> tuple[Analysis, Change]:
    """With a grammar, its format proposes the new types. Else they are the induced classes."""
    own = [output for output in run.outputs if output.format.has_grammars]
    others = run._replace(outputs=[output for output in run.outputs if output not in own])
    kind, name = own[0].format, own[0].name
    assert kind.grammars
    task = _task(run, kind)
    finds_types = run.settings.method not in ("keep", "flat")
    keeps_values = not (task.options.expand or run.options.forms or run.keywords.get("stem"))
    start_fits = not run.start or run.start.format == kind

    if finds_types and keeps_values and run.grammar and start_fits:
        wants_more = bool(run.settings.effort or run.settings.max_classes)
        start = run.start.source if run.start else None
        hierarchy, done = kind.grammars.propose(task, start, partial(_induced, run), wants_more)
        # The proposals leave out what the grammar gives, which other formats must state.
        has_others = not all(output.format.is_view for output in others.outputs)
        found = analysed(others) if has_others else Analysis(hierarchy, run.settings, {})
    else:
        if finds_types and keeps_values and TYPE in run.lexicon.paths():
            others = others._replace(settings=_for_lexical_types(run.settings, run.lexicon))
        found = analysed(others)
        done = kind.grammars.refactor(
            task, with_lists(monotonic(found.hierarchy)), run.settings.method == "keep"
        )
        _verify(task, kind, done, name)
        done = done._replace(change=_without_reviewed(done.change, found.settings.reviewed))

    files = dict.fromkeys((output.name for output in own), done.lexicon)
    extras = _types_and_map(run, task, done)
    model, notes = _ranking_model(done, task.types_file or name)
    if run.settings.method != "keep" and TYPE in run.lexicon.paths():
        views = [output for output in run.outputs if output.format.is_view]
        shown = kind.grammars.as_written(task, done, name) if views else found.hierarchy
        files |= {view.name: render(shown, view, task.options) for view in views}
    other_files = tuple((file, file in extras) for file in extras | model)
    change = done.change._replace(other_files=other_files)
    files = found.files | extras | files | model
    return found._replace(files=files, notes=(*found.notes, *notes, *done.notes)), change


def _task(run: Run, kind: Format) -> Task:
    options = run.options
    sources = [each.source for each in run.inputs if each.format == kind]
    is_cut = bool(options.only or options.drop or options.formats.expand)
    is_whole = len(sources) == len(run.inputs) and not is_cut
    types_file = os.fspath(run.keywords.get("types") or "")
    return Task(run.lexicon, sources, is_whole, types_file, options.formats, partial(_edited, kind))


def _edited(
    kind: Format, source: Source, change: Callable[[Hierarchy], Hierarchy], options: Options
) -> bytes:
    from lexconv.pipeline.editing import edit
    from lexconv.pipeline.originals import read_for_editing

    inputs = [Input(kind, source)]
    old = read_for_editing(inputs, options)
    return edit(inputs, old, change(old), options).files[source.name]


def _for_lexical_types(settings: Settings, lexicon: Hierarchy) -> Settings:
    """Leave a word's own properties in its entry unless --prefer names them, and name by type."""
    if settings.method != "cohesive":
        return settings
    own = word_paths(lexicon, settings.required_local) - {*steering(settings, lexicon).prefer}
    names = settings.names or BY_CONVENTION
    return replace(settings, word_paths=frozenset(own), names=names)


def _induced(
    run: Run,
    lexicon: Hierarchy,
    fixed: Collection[int],
    reserved: frozenset[str],
    local: frozenset[str],
) -> Hierarchy:
    """Induce classes for the other entries, and leave the `fixed` ones under an empty root."""
    settings = replace(run.settings, reserved_names=run.settings.reserved_names | reserved)
    settings = _for_lexical_types(settings, lexicon)
    local -= {*steering(settings, lexicon).prefer}
    settings = replace(
        settings,
        required_local=settings.required_local | local,
        word_paths=settings.word_paths | local,
    )
    free = [entry for place, entry in enumerate(lexicon.entries) if place not in fixed]
    found = induce(lexicon.with_nodes(lexicon.classes, free), settings, run.progress)
    classes = found.classes
    if fixed and classes[0].features:
        top = Node(f"any-{ROOT}", (), {})
        classes = [top, classes[0].stating(classes[0].features, (top.name,)), *classes[1:]]
    placed, root = iter(found.entries), (classes[0].name,)
    entries = [
        entry.stating(entry.features, root) if place in fixed else next(placed)
        for place, entry in enumerate(lexicon.entries)
    ]
    return replace(found, classes=classes, entries=entries, path_order=tuple(lexicon.paths()))


def _verify(task: Task, kind: Format, done: Refactoring, name: str) -> None:
    """Each entry must get from the files the pairs that it had."""
    files = {task.types_file: done.types or b""} if task.types_file else {}
    files[name] = done.lexicon
    if done.has_grammar_types:
        # Without the grammar, those types would be read as classes.
        written = [Source(*file) for file in files.items()]
        verify(task.lexicon, read_sources(kind, written, task.options), name)
    else:
        verify_bytes(task.lexicon, kind, files, task.options)


def _without_reviewed(change: Change, reviewed: Hierarchy | None) -> Change:
    """Count the types that a reviewed hierarchy has too as kept, and not as proposed."""
    names = {node.name for node in reviewed.classes} if reviewed else set()
    new = [proposal for proposal in change.proposals if proposal.name not in names]
    return change._replace(proposals=new, kept=change.kept + len(change.proposals) - len(new))


def _types_and_map(run: Run, task: Task, done: Refactoring) -> dict[str, bytes]:
    files = {task.types_file: done.types or b""} if task.types_file else {}
    if type_map := run.keywords.get("type_map"):
        rows = [Node(name, (ROOT,), {"old": old, "new": new}) for name, old, new in done.type_map]
        table = Hierarchy.flat(rows, Layout("entry", ("old", "new")))
        output = _table_output(type_map)
        files[output.name] = render(table, output, task.options)
    return files


def _ranking_model(done: Refactoring, beside: str) -> tuple[dict[str, bytes], list[Problem]]:
    """Find a place for the copy of the grammar's ranking model, and say how to use it."""
    if not done.model:
        return {}, []
    original, data = done.model
    if beside == STREAM:
        message = f"{original} has no weights for the new types; name a file to get a copy that has"
        return {}, [Problem(message, severity="warning")]
    copy = Path(beside).with_name(original.name)
    if copy.resolve() == original.resolve():
        copy = copy.with_name(f"new-{original.name}")
    message = (
        f"replace {os.path.normpath(original)} with {copy}, which has weights for the new types"
    )
    return {os.fspath(copy): data}, [Problem(message, severity="note")]


def _table_output(file: File) -> Output:
    name = os.fspath(file)
    return Output(name, find_format(name, None, "write"))
