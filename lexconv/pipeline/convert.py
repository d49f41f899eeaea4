"""The main job: read, flatten, induce, write, verify, put in place."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Unpack

from lexconv.errors import Problem
from lexconv.flattening.selection import select
from lexconv.flattening.stems import factor_stems, stems_of
from lexconv.induction import induce
from lexconv.induction.settings import Progress, Settings
from lexconv.model import Hierarchy
from lexconv.pipeline import refactoring
from lexconv.pipeline.inducing import settings_for
from lexconv.pipeline.job import STREAM, File, Job, Keywords, collector_paused, file_names
from lexconv.pipeline.placing import put_in_place, recording_inputs, refuse_clashes
from lexconv.pipeline.reading import full_lexicon, grammar_of_inputs, open_inputs, read_inputs
from lexconv.pipeline.suffixes import stem_and_suffix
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
    inputs: File | Sequence[File],
    outputs: File | Sequence[File],
    *,
    progress: Progress | None = None,
    **keywords: Unpack[Keywords],
) -> Conversion:
    """Write a hierarchy of the inputs' entries to each output, or raise and write nothing."""
    job = _titled(Job.of(**keywords).with_inputs(inputs), file_names(inputs))
    targets = plan_outputs(outputs, job)
    names = [target.name for target in targets] + refactoring.extra_files(targets, job)
    refuse_clashes(names, file_names(inputs))
    method = job.settings().method

    with recording_inputs() as opened:
        sources = open_inputs(inputs, job)
        # TDL output refers to the grammar's types; it must not define them again.
        to_tdl = any(target.format.name == "tdl" for target in targets)
        as_read = read_inputs(sources, job, grammar_classes=method == "keep" and not to_tdl)
        lexicon = full_lexicon(as_read, job)
        settings = settings_for(lexicon, targets, job, grammar_of_inputs(sources, job))
        if settings.method == "keep":
            start = select(as_read, job.only, job.drop)
        elif job.stem and not (settings.reviewed and stems_of(settings.reviewed)):
            start = factor_stems(lexicon)
            # Two words may share a stem, but that makes no class.
            stems = set(start.paths()).difference(lexicon.paths())
            settings = replace(settings, required_local=settings.required_local | stems)
        else:
            start = lexicon
        hierarchy = induce(start, settings, progress)

        notes = list(dict.fromkeys((*as_read.notes, *hierarchy.notes, *job.idle_options())))
        files: dict[str, bytes] = {}
        for target in targets:
            if job.stem and target.format.holds == "monotonic":
                notes.append(Problem(_UNJOINED_STEMS, target.name, severity="warning"))
            if refactoring.applies(lexicon, target, job):
                written, advice = refactoring.render(sources, hierarchy, lexicon, target, job)
                files |= written
                notes += advice
            else:
                files[target.name] = render(hierarchy, target, job, lexicon)
    refuse_clashes(names, opened)
    put_in_place(files)
    return Conversion(lexicon, hierarchy, settings, targets, notes)


def _titled(job: Job, inputs: list[str]) -> Job:
    stems = [_title_of(name) for name in inputs if name != STREAM]
    # Python decodes a file's name by the locale, which must not show in the output.
    title = os.fsencode(", ".join(stems)).decode(errors="replace")
    return replace(job, options=replace(job.options, title=title)) if title else job


def _title_of(file: str) -> str:
    """Every grammar's configuration is ace/config.tdl, so the grammar's folder names it."""
    path = Path(file).absolute()
    return path.parents[1].name if path.match("ace/config.tdl") else stem_and_suffix(file)[0]
