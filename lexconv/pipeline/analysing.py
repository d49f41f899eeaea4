"""Finds the hierarchy of a conversion: the input's own, the start file's, or an induced one."""

from contextlib import suppress
from typing import NamedTuple

from lexconv.errors import Problem, VerificationError
from lexconv.formats.common.grammar import Grammar
from lexconv.induction import induce
from lexconv.induction.settings import Progress, Settings
from lexconv.model import Hierarchy
from lexconv.model.selection import select
from lexconv.morphology.columns import has_paradigms
from lexconv.pipeline.inducing import with_rules, with_start
from lexconv.pipeline.options import Keywords, ReadOptions, wants_stems
from lexconv.pipeline.paradigms import with_paradigms
from lexconv.pipeline.reading import Input
from lexconv.pipeline.remarks import with_whole_forms
from lexconv.pipeline.writing import Output, verify_bytes

_ABOUT_STEM = "the entries have word forms; --stem finds their inflection classes"


class Run(NamedTuple):
    """What a conversion was asked for, and what it has read."""

    inputs: list[Input]
    outputs: list[Output]
    keywords: Keywords
    options: ReadOptions
    settings: Settings
    progress: Progress | None
    as_read: Hierarchy
    lexicon: Hierarchy
    grammar: Grammar | None
    start: Input | None
    #: Whether the outputs can build word forms from stems.
    has_rules: bool


class Analysis(NamedTuple):
    """A hierarchy, with the verified outputs that are not simply written from it."""

    hierarchy: Hierarchy
    settings: Settings
    files: dict[str, bytes]
    notes: tuple[Problem, ...] = ()


def analysed(run: Run) -> Analysis:
    found = _analysed(run)
    hierarchy = found.hierarchy
    if run.options.formats.morphs and hierarchy.referenced_paths() <= hierarchy.calls.keys():
        warning = Problem(f"--morphs cuts nothing: {_why_whole(run)}", severity="warning")
        return found._replace(notes=(*found.notes, warning))
    return found


def _why_whole(run: Run) -> str:
    if run.settings.method in ("keep", "flat"):
        return f"--method {run.settings.method} analyses no word forms"
    if not run.has_rules and run.keywords.get("stem") is None:
        return "beside these outputs, it needs --stem"
    return "the word forms stay whole"


def _analysed(run: Run) -> Analysis:
    if run.settings.method == "keep":
        kept = select(run.as_read, run.options.only, run.options.drop)
        return Analysis(induce(kept, run.settings), run.settings, _own_texts(run))
    start = run.start
    if start and start.format.editor and any(o.format == start.format for o in run.outputs):
        return _from_start(run, start)
    return _induced(run)


def _own_texts(run: Run) -> dict[str, bytes]:
    """Give a theory's own text if all of it is to be kept, since that holds every rule."""
    (kind, source), *others = run.inputs
    if others or not kind.has_rules or run.options.only or run.options.drop:
        return {}
    files: dict[str, bytes] = {}
    for name in (output.name for output in run.outputs if output.format == kind):
        file = {name: source.text.encode()}
        # It may load files that the output's folder lacks.
        with suppress(VerificationError):
            verify_bytes(run.lexicon, kind, file, run.options.formats)
            files |= file
    return files


def _from_start(run: Run, start: Input) -> Analysis:
    """The outputs in the start file's format are that file, edited."""
    from lexconv.pipeline.starting import edited_start

    alike = [output.name for output in run.outputs if output.format == start.format]
    is_asked = wants_stems(run.keywords)
    hierarchy, data = edited_start(
        start, run.lexicon, run.settings, alike, run.options.formats, is_asked, run.progress
    )
    files = dict.fromkeys(alike, data)
    others = [output.format for output in run.outputs if output.name not in alike]
    if run.options.formats.morphs or any(kind.keeps_classes for kind in others):
        # These must have the lexicon's own order and spelling, where the file keeps its own.
        return _induced(run)._replace(files=files, notes=tuple(hierarchy.notes))
    return Analysis(hierarchy, run.settings, files)


def _induced(run: Run) -> Analysis:
    """Unless told otherwise, word forms are factored where the output has rules to join them."""
    settings = with_start(run.settings, run.start, run.options)
    settings = with_rules(settings, run.keywords.get("rules"), run.lexicon, run.options)
    stem, patterns = run.keywords.get("stem"), run.options.forms
    may_factor = stem is None and settings.method != "flat"
    has_forms = may_factor and (bool(patterns) or has_paradigms(run.lexicon))
    if stem or (has_forms and (run.has_rules or patterns)) or settings.phonology:
        # Whole forms would leave nothing for an output that inflects.
        always = any(each.format.has_rules and each.format.folder for each in run.outputs)
        found = with_paradigms(run.lexicon, settings, patterns, run.progress, always=always)
        return Analysis(found, settings, {})
    notes = (Problem(_ABOUT_STEM, severity="note"),) if has_forms else ()
    return Analysis(with_whole_forms(run.lexicon, settings, run.progress), settings, {}, notes)
