"""The main job: read, flatten, induce, write, verify, put in place."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Unpack

from lexconv.errors import LexconvError, Problem
from lexconv.formats import Format
from lexconv.formats.common.refactoring import Change
from lexconv.induction.settings import Progress, Settings
from lexconv.model import Hierarchy
from lexconv.morphology.columns import form_columns, has_paradigms
from lexconv.pipeline.analysing import Run, analysed
from lexconv.pipeline.collector import collector_paused
from lexconv.pipeline.files import STREAM, Files, file_names
from lexconv.pipeline.formats import find_format, stem_and_suffix
from lexconv.pipeline.inducing import open_start, with_requirements
from lexconv.pipeline.options import (
    Keywords,
    ReadOptions,
    idle_options,
    induction_settings,
    read_options,
    wants_stems,
)
from lexconv.pipeline.output_files import put_in_place, recording_inputs, refuse_clashes
from lexconv.pipeline.reading import (
    Input,
    full_lexicon,
    grammar_of_inputs,
    open_inputs,
    read_inputs,
)
from lexconv.pipeline.refactoring import extra_files, is_refactoring, refactored
from lexconv.pipeline.writing import Output, for_word_forms, plan_outputs, render


class Conversion(NamedTuple):
    #: The flat lexicon that every output was verified against.
    lexicon: Hierarchy
    hierarchy: Hierarchy
    settings: Settings
    outputs: list[Output]
    notes: list[Problem]
    #: What the TDL output changes, if the entries have types from a grammar.
    change: Change | None = None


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
    names = [target.name for target in targets] + extra_files(keywords, targets)
    refuse_clashes(names, file_names(inputs))

    with recording_inputs() as opened:
        run = _read(inputs, targets, keywords, options, progress)
        targets = run.outputs
        found, change = refactored(run) if is_refactoring(run) else (analysed(run), None)
        hierarchy, files = found.hierarchy, found.files
        for target in targets:
            if target.name not in files:
                files[target.name] = render(hierarchy, target, options.formats, run.lexicon)
    refuse_clashes(names + [name for name in files if name not in names], opened)
    put_in_place(files)
    notes = [*run.as_read.notes, *hierarchy.notes, *idle_options(keywords), *found.notes]
    notes = list(dict.fromkeys(notes))
    return Conversion(run.lexicon, hierarchy, found.settings, targets, notes, change)


def _read(
    files: Files,
    outputs: list[Output],
    keywords: Keywords,
    options: ReadOptions,
    progress: Progress | None,
) -> Run:
    """Read the inputs, and work out the settings that suit them and the outputs."""
    method = induction_settings(keywords).method
    inputs = open_inputs(files, options)
    # An output that refers to the grammar's types must not define them again.
    refers = any(output.format.has_grammars for output in outputs)
    takes_rules = any(output.format.takes_rules for output in outputs)
    reading = replace(options.formats, grammar=None) if takes_rules else options.formats
    as_read = read_inputs(inputs, reading, method == "keep" and not refers, may_stand_apart=refers)
    lexicon, inputs = full_lexicon(as_read, options), list(map(_without_spent_text, inputs))

    may_analyse = method not in ("keep", "flat") and keywords.get("stem") is not False
    if may_analyse and any(output.format.for_word_forms for output in outputs):
        is_asked = wants_stems(keywords) and (options.forms or form_columns(lexicon))
        outputs = for_word_forms(outputs) if is_asked or has_paradigms(lexicon) else outputs
    kinds = {output.format for output in outputs if output.format.holds != "entries"}
    if options.formats.morphs and not any(kind.keeps_classes for kind in kinds):
        # The morphs are those of the theory that would be written.
        kinds.add(find_format("", "dtr", "write"))
    deciding = [kind for kind in kinds if kind.keeps_classes]
    has_rules = bool(deciding) and all(kind.has_rules for kind in deciding)
    # An output that only states rules would be empty without them, whatever stands beside it.
    has_rules |= any(kind.has_rules and not kind.read for kind in deciding)
    settings = induction_settings(keywords, "defaults" if has_rules else "multiple")
    if keywords.get("rules") and not any(kind.holds == "defaults" for kind in kinds):
        raise LexconvError("--rules has no effect on these outputs; write .dtr, .json or .rules")

    grammar, start = grammar_of_inputs(inputs, options.formats), None
    if not deciding and _shows_paradigms(kinds, lexicon, keywords):
        kinds.add(find_format("", "dtr", "write"))
        settings, has_rules = induction_settings(keywords, "defaults"), True
    if not kinds:
        settings = replace(settings, method="flat")
    elif settings.method not in ("keep", "flat"):
        reserved = grammar.names if grammar else frozenset()
        settings = with_requirements(settings, lexicon, kinds, options.formats, reserved)
        start = open_start(keywords.get("start"), options)
    asked = inputs, outputs, keywords, options, settings, progress
    return Run(*asked, as_read, lexicon, grammar, start, has_rules)


def _shows_paradigms(kinds: set[Format], lexicon: Hierarchy, keywords: Keywords) -> bool:
    """Tell whether a view is to show the lexicon's word forms, as a DATR theory analyses them."""
    if keywords.get("stem") is False or not any(kind.has_paradigms for kind in kinds):
        return False
    return wants_stems(keywords) or has_paradigms(lexicon)


def _without_spent_text(item: Input) -> Input:
    """Free an input's memory, unless its format is one whose text an output may keep."""
    if item.format.has_grammars or item.format.has_rules:
        return item
    return item._replace(source=item.source.with_data(b""))


def _titled(options: ReadOptions, inputs: list[str]) -> ReadOptions:
    stems = [_title_of(name) for name in inputs if name != STREAM]
    # Python decodes a file's name by the locale, which must not show in the output.
    title = os.fsencode(", ".join(stems)).decode(errors="replace")
    return replace(options, formats=replace(options.formats, title=title)) if title else options


def _title_of(file: str) -> str:
    """Every grammar's configuration is ace/config.tdl, so the grammar's folder names it."""
    path = Path(file).absolute()
    return path.parents[1].name if path.match("ace/config.tdl") else stem_and_suffix(file)[0]
