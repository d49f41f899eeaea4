"""The main job: read, flatten, induce, write, verify, put in place."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Unpack

from lexconv.errors import Problem
from lexconv.induction import induce
from lexconv.induction.settings import Progress, Settings
from lexconv.model import Hierarchy
from lexconv.model.selection import select
from lexconv.pipeline.collector import collector_paused
from lexconv.pipeline.files import STREAM, Files, file_names
from lexconv.pipeline.formats import stem_and_suffix
from lexconv.pipeline.inducing import induced, with_requirements, with_start
from lexconv.pipeline.options import (
    Keywords,
    ReadOptions,
    idle_options,
    induction_settings,
    read_options,
)
from lexconv.pipeline.output_files import put_in_place, recording_inputs, refuse_clashes
from lexconv.pipeline.reading import full_lexicon, grammar_of_inputs, open_inputs, read_inputs
from lexconv.pipeline.refactoring import Refactorer
from lexconv.pipeline.writing import Output, plan_outputs, render

_UNJOINED_STEMS = "only DATR joins stems: other programs will see forms as {concat ...} here"


class Conversion(NamedTuple):
    #: The flat lexicon that every output was verified against.
    lexicon: Hierarchy
    hierarchy: Hierarchy
    settings: Settings
    outputs: list[Output]
    notes: list[Problem]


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
    has_rules = bool(with_classes) and all(kind.has_rules for kind in with_classes)
    settings = induction_settings(keywords, "defaults" if has_rules else "multiple")
    keeps, stem = settings.method == "keep", bool(keywords.get("stem"))
    refactorer = Refactorer(keywords.get("types"), keywords.get("type_map"), options, keeps)
    names = [target.name for target in targets] + refactorer.extra_files(targets)
    refuse_clashes(names, file_names(inputs))

    with recording_inputs() as opened:
        sources = open_inputs(inputs, options)
        # TDL output refers to the grammar's types; it must not define them again.
        to_tdl = any(target.format.has_grammars for target in targets)
        as_read = read_inputs(sources, options.formats, grammar_classes=keeps and not to_tdl)
        lexicon = full_lexicon(as_read, options)
        if not with_classes:
            settings = replace(settings, method="flat")
        elif settings.method not in ("keep", "flat"):
            grammar = grammar_of_inputs(sources, options.formats)
            reserved = grammar.names if grammar else frozenset()
            settings = with_start(settings, keywords.get("start"), options)
            settings = with_requirements(settings, lexicon, with_classes, options.formats, reserved)
        if settings.method == "keep":
            hierarchy = induce(select(as_read, options.only, options.drop), settings)
        else:
            hierarchy = induced(lexicon, settings, stem, progress)

        notes = list(dict.fromkeys((*as_read.notes, *hierarchy.notes, *idle_options(keywords))))
        files: dict[str, bytes] = {}
        for target in targets:
            if stem and target.format.holds == "monotonic":
                notes.append(Problem(_UNJOINED_STEMS, target.name, severity="warning"))
            if refactorer.applies(lexicon, target):
                written, advice = refactorer.render(sources, hierarchy, lexicon, target)
                files |= written
                notes += advice
            else:
                files[target.name] = render(hierarchy, target, options.formats, lexicon)
    refuse_clashes(names, opened)
    put_in_place(files)
    return Conversion(lexicon, hierarchy, settings, targets, notes)


def _titled(options: ReadOptions, inputs: list[str]) -> ReadOptions:
    stems = [_title_of(name) for name in inputs if name != STREAM]
    # Python decodes a file's name by the locale, which must not show in the output.
    title = os.fsencode(", ".join(stems)).decode(errors="replace")
    return replace(options, formats=replace(options.formats, title=title)) if title else options


def _title_of(file: str) -> str:
    """Every grammar's configuration is ace/config.tdl, so the grammar's folder names it."""
    path = Path(file).absolute()
    return path.parents[1].name if path.match("ace/config.tdl") else stem_and_suffix(file)[0]
