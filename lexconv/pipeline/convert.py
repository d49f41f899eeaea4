"""The main job: read, flatten, induce, write, verify, put in place."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Unpack

from lexconv.errors import Problem, VerificationError
from lexconv.induction import induce
from lexconv.induction.settings import Progress, Settings
from lexconv.model import Hierarchy
from lexconv.model.selection import select
from lexconv.morphology.columns import has_paradigms
from lexconv.pipeline.change import Change
from lexconv.pipeline.collector import collector_paused
from lexconv.pipeline.files import STREAM, Files, file_names
from lexconv.pipeline.formats import stem_and_suffix
from lexconv.pipeline.inducing import open_start, with_requirements, with_start
from lexconv.pipeline.options import (
    Keywords,
    ReadOptions,
    idle_options,
    induction_settings,
    read_options,
)
from lexconv.pipeline.output_files import put_in_place, recording_inputs, refuse_clashes
from lexconv.pipeline.paradigms import with_paradigms
from lexconv.pipeline.reading import (
    Input,
    full_lexicon,
    grammar_of_inputs,
    open_inputs,
    read_inputs,
)
from lexconv.pipeline.refactoring import Refactorer, extra_files
from lexconv.pipeline.writing import Output, plan_outputs, render, verify_bytes

_ABOUT_STEM = "the entries have word forms; --stem finds their inflection classes"


class Conversion(NamedTuple):
    #: The flat lexicon that every output was verified against.
    lexicon: Hierarchy
    hierarchy: Hierarchy
    settings: Settings
    outputs: list[Output]
    notes: list[Problem]
    #: What the TDL output changes, if the entries have types from a grammar.
    change: Change | None = None


class _Forms(NamedTuple):
    """What --stem and --forms say of word forms, and whether the outputs have rules for them."""

    stem: bool | None
    patterns: tuple[str, ...]
    can_be_joined: bool

    @property
    def are_asked(self) -> bool:
        return bool(self.stem or (self.patterns and self.stem is None))


@collector_paused()
def convert(
    inputs: Files,
    outputs: Files,
    *,
    progress: Progress | None = None,
    **keywords: Unpack[Keywords],
) -> Conversion:
    """Write a hierarchy of the inputs' entries to each output, or raise and write nothing."""
    options = _titled(read_options(keywords).with_inputs(inputs), file_names(inputs))
    targets = plan_outputs(outputs, keywords.get("to_format"), options.formats)
    with_classes = {target.format for target in targets if target.format.holds != "entries"}
    # A view shows whatever it is given, so the formats that can be read decide.
    deciding = [kind for kind in with_classes if kind.read]
    has_rules = bool(deciding) and all(kind.has_rules for kind in deciding)
    settings = induction_settings(keywords, "defaults" if has_rules else "multiple")
    keeps = settings.method == "keep"
    names = [target.name for target in targets] + extra_files(keywords, targets)
    refuse_clashes(names, file_names(inputs))

    with recording_inputs() as opened:
        sources = open_inputs(inputs, options)
        # TDL output refers to the grammar's types; it must not define them again.
        to_tdl = any(target.format.has_grammars for target in targets)
        as_read = read_inputs(
            sources, options.formats, keeps and not to_tdl, may_stand_apart=to_tdl
        )
        lexicon, sources = full_lexicon(as_read, options), list(map(_without_spent_text, sources))
        refactorer = Refactorer(sources, lexicon, targets, options, keywords)

        start = None
        if not with_classes:
            settings = replace(settings, method="flat")
        elif settings.method not in ("keep", "flat"):
            grammar = grammar_of_inputs(sources, options.formats)
            reserved = grammar.names if grammar else frozenset()
            settings = with_requirements(settings, lexicon, with_classes, options.formats, reserved)
            start = open_start(keywords.get("start"), options)
            settings = refactorer.prepare(grammar, start, settings, progress)

        files: dict[str, bytes] = {}
        if keeps:
            hierarchy = induce(select(as_read, options.only, options.drop), settings)
            files = _own_texts(sources, options, lexicon, targets)
        elif proposed := refactorer.hierarchy():
            hierarchy = proposed
        else:
            forms = _Forms(keywords.get("stem"), options.forms, has_rules)
            hierarchy, files = _built_on(
                start, lexicon, settings, forms, options, targets, progress
            )

        notes = list(dict.fromkeys((*as_read.notes, *hierarchy.notes, *idle_options(keywords))))
        change = None
        for target in (each for each in refactorer.outputs if each.name not in files):
            written, advice, change = refactorer.render(hierarchy, settings, target)
            names += [name for name in written if name not in names]
            files |= written
            notes += advice
        for target in targets:
            if target.name not in files:
                files[target.name] = render(hierarchy, target, options.formats, lexicon)
    refuse_clashes(names, opened)
    put_in_place(files)
    return Conversion(lexicon, hierarchy, settings, targets, notes, change)


def _without_spent_text(item: Input) -> Input:
    """Free an input's memory, unless its format is one whose text an output may keep."""
    if item.format.has_grammars or item.format.has_rules:
        return item
    return item._replace(source=item.source.with_data(b""))


def _own_texts(
    sources: list[Input], options: ReadOptions, lexicon: Hierarchy, targets: list[Output]
) -> dict[str, bytes]:
    """Give a theory's own text if all of it is to be kept, since that holds every rule."""
    (kind, source), *others = sources
    if others or not kind.has_rules or options.only or options.drop:
        return {}
    files: dict[str, bytes] = {}
    for name in (target.name for target in targets if target.format == kind):
        file = {name: source.text.encode()}
        # It may load files that the output's folder lacks.
        with suppress(VerificationError):
            verify_bytes(lexicon, kind, file, options.formats)
            files |= file
    return files


def _built_on(
    start: Input | None,
    lexicon: Hierarchy,
    settings: Settings,
    forms: _Forms,
    options: ReadOptions,
    targets: list[Output],
    progress: Progress | None,
) -> tuple[Hierarchy, dict[str, bytes]]:
    """Give the hierarchy, and the outputs that are the start file, edited."""
    alike = [t.name for t in targets if start and start.format.editor and t.format == start.format]
    if not (start and alike):
        return _induced(lexicon, with_start(settings, start, options), forms, progress), {}
    from lexconv.pipeline.starting import edited_start

    hierarchy, data = edited_start(
        start, lexicon, settings, alike, options.formats, forms.are_asked, progress
    )
    if any(target.readable and target.name not in alike for target in targets):
        # These must have the lexicon's own order and spelling, where the file keeps its own.
        notes = hierarchy.notes
        hierarchy = _induced(lexicon, with_start(settings, start, options), forms, progress)
        hierarchy.notes += notes
    return hierarchy, dict.fromkeys(alike, data)


def _induced(
    lexicon: Hierarchy, settings: Settings, forms: _Forms, progress: Progress | None
) -> Hierarchy:
    """Unless told otherwise, word forms are factored where the output has rules to join them."""
    may_factor = forms.stem is None and settings.method != "flat"
    has_forms = may_factor and (bool(forms.patterns) or has_paradigms(lexicon))
    if forms.stem or (has_forms and (forms.can_be_joined or forms.patterns)):
        return with_paradigms(lexicon, settings, forms.patterns, progress)
    hierarchy = induce(lexicon, settings, progress)
    if has_forms:
        hierarchy.notes.append(Problem(_ABOUT_STEM, severity="note"))
    return hierarchy


def _titled(options: ReadOptions, inputs: list[str]) -> ReadOptions:
    stems = [_title_of(name) for name in inputs if name != STREAM]
    # Python decodes a file's name by the locale, which must not show in the output.
    title = os.fsencode(", ".join(stems)).decode(errors="replace")
    return replace(options, formats=replace(options.formats, title=title)) if title else options


def _title_of(file: str) -> str:
    """Every grammar's configuration is ace/config.tdl, so the grammar's folder names it."""
    path = Path(file).absolute()
    return path.parents[1].name if path.match("ace/config.tdl") else stem_and_suffix(file)[0]
