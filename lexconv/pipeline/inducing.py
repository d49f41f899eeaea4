"""From a lexicon to the hierarchy that suits the outputs."""

from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from lexconv import induction
from lexconv.errors import LexconvError, Problem
from lexconv.flattening.inheritance import expand
from lexconv.formats.common.options import Options, Requirements
from lexconv.induction.settings import Progress, Settings
from lexconv.model import Hierarchy
from lexconv.pipeline.job import InductionKeywords, Job, collector_paused
from lexconv.pipeline.reading import open_inputs, read_sources
from lexconv.pipeline.writing import Output

if TYPE_CHECKING:
    from lexconv.formats.tdl.grammar import Grammar


@collector_paused()
def flatten(hierarchy: Hierarchy) -> Hierarchy:
    """The same entries under one empty class, each with all its pairs."""
    return expand(hierarchy)


@collector_paused()
def induce(
    lexicon: Hierarchy, *, progress: Progress | None = None, **keywords: Unpack[InductionKeywords]
) -> Hierarchy:
    """A new hierarchy over the lexicon's entries."""
    job = Job.of(**keywords)
    return induction.induce(lexicon, with_start(job.settings(), job), progress)


def with_start(settings: Settings, job: Job) -> Settings:
    """Add the hierarchy that --start names. The options for the lexicon's input are not for it."""
    if not job.start:
        return settings
    encodings = job.without_presumed_encoding().encodings
    plain = Job(Options(for_classes=True, grammar=job.options.grammar), {}, encodings=encodings)
    [given] = open_inputs(job.start, plain)
    if given.format.holds == "entries":
        message = f"--start needs a hierarchy, and the {given.format.name} format has no classes"
        raise LexconvError(Problem(message, given.source.name))
    reviewed = read_sources(given.format, [given.source], plain)
    has_defaults = given.format.holds == "defaults"
    return replace(settings, reviewed=reviewed, reviewed_has_defaults=has_defaults)


def settings_for(
    lexicon: Hierarchy, outputs: list[Output], job: Job, grammar: "Grammar | None" = None
) -> Settings:
    kinds = {output.format for output in outputs if output.format.holds != "entries"}
    settings = job.settings("defaults" if {kind.name for kind in kinds} == {"dtr"} else "multiple")
    if not kinds:
        return replace(settings, method="flat")
    if settings.method in ("keep", "flat"):
        return settings
    needs: list[Requirements] = [
        kind.module.requirements(lexicon, job.options)
        for kind in kinds
        if hasattr(kind.module, "requirements")
    ]
    if grammar:
        needs.append(Requirements(reserved_names=grammar.names))
    return replace(
        with_start(settings, job),
        required_local=frozenset().union(*(need.local for need in needs)),
        reserved_names=frozenset().union(*(need.reserved_names for need in needs)),
    )
