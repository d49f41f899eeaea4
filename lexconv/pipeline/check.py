"""Checking a grammar, a theory or any other input."""

from dataclasses import replace
from typing import Unpack

from lexconv.errors import LexconvError, Problem
from lexconv.pipeline.job import File, InputKeywords, Job, collector_paused
from lexconv.pipeline.reading import open_inputs, read_inputs


@collector_paused()
def check(file: File, **keywords: Unpack[InputKeywords]) -> list[Problem]:
    """The file's errors and warnings. Raises only if it cannot be opened."""
    job = Job.of(**keywords).with_inputs(file)
    [(kind, source)] = inputs = open_inputs(file, job)
    try:
        if hasattr(kind.module, "check"):
            return list(kind.module.check(source, replace(job.options, format=kind.name)))
        return read_inputs(inputs, job).notes
    except LexconvError as error:
        return list(error.problems)
