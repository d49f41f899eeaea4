"""The main job: read, flatten, induce, write, verify, put in place."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Unpack

from lexconv.errors import Problem, VerificationError
from lexconv.induction import induce
from lexconv.induction.settings import Progress, Settings
from lexconv.model import TYPE, Hierarchy
from lexconv.model.selection import select
from lexconv.morphology.columns import has_paradigms
from lexconv.pipeline.change import Change, without_reviewed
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
from lexconv.pipeline.proposals import for_lexical_types
from lexconv.pipeline.reading import (
    Input,
    full_lexicon,
    grammar_of_inputs,
    open_inputs,
    read_inputs,
)
from lexconv.pipeline.refactoring import Refactorer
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
    refactorer = Refactorer(keywords.get("types"), keywords.get("type_map"), options, keeps)
    names = [target.name for target in targets] + refactorer.extra_files(targets)
    refuse_clashes(names, file_names(inputs))

    with recording_inputs() as opened:
        sources = open_inputs(inputs, options)
        # TDL output refers to the grammar's types; it must not define them again.
        to_tdl = any(target.format.has_grammars for target in targets)
        as_read = read_inputs(
            sources, options.formats, keeps and not to_tdl, may_stand_apart=to_tdl
        )
        lexicon = full_lexicon(as_read, options)
        refactored = [target for target in targets if refactorer.applies(lexicon, target)]
        proposals = start = None
        if not with_classes:
            settings = replace(settings, method="flat")
        elif settings.method not in ("keep", "flat"):
            grammar = grammar_of_inputs(sources, options.formats)
            reserved = grammar.names if grammar else frozenset()
            settings = with_requirements(settings, lexicon, with_classes, options.formats, reserved)
            start = open_start(keywords.get("start"), options)
            is_typed = bool(refactored) and not (
                options.formats.expand or options.forms or keywords.get("stem")
            )
            if grammar and is_typed and (not start or start.format.has_grammars):
                reviewed = start.source if start else None
                proposals = refactorer.proposals(
                    sources, lexicon, grammar, reviewed, settings, progress
                )
            if is_typed and not proposals and TYPE in lexicon.paths():
                settings = for_lexical_types(settings, lexicon)
        # An output that is read back must state each entry's own pairs, which proposals do not.
        if proposals and all(t in refactored or not t.format.read for t in targets):
            hierarchy = proposals.hierarchy
        elif settings.method == "keep":
            hierarchy = induce(select(as_read, options.only, options.drop), settings)
        else:
            stem = keywords.get("stem")
            settings = with_start(settings, start, options)
            hierarchy = _induced(lexicon, settings, stem, options.forms, has_rules, progress)

        notes = list(dict.fromkeys((*as_read.notes, *hierarchy.notes, *idle_options(keywords))))
        files: dict[str, bytes] = {}
        change = None
        for target in targets:
            if target in refactored:
                written, advice, change = (
                    refactorer.render_proposals(sources, proposals, target)
                    if proposals
                    else refactorer.render(sources, hierarchy, lexicon, target)
                )
                if not proposals:
                    change = without_reviewed(change, settings.reviewed)
                names += [name for name in written if name not in names]
                files |= written
                notes += advice
            elif keeps and (text := _own_text(sources, options, lexicon, target)):
                files[target.name] = text
            else:
                files[target.name] = render(hierarchy, target, options.formats, lexicon)
    refuse_clashes(names, opened)
    put_in_place(files)
    return Conversion(lexicon, hierarchy, settings, targets, notes, change)


def _own_text(
    sources: list[Input], options: ReadOptions, lexicon: Hierarchy, target: Output
) -> bytes | None:
    """Give a theory's own text if all of it is to be kept, since that holds every rule."""
    (kind, source), *others = sources
    if others or kind != target.format or not kind.has_rules or options.only or options.drop:
        return None
    data = source.text.encode()
    try:
        verify_bytes(lexicon, kind, {target.name: data}, options.formats)
    except VerificationError:
        # It loads files that the output's folder lacks.
        return None
    return data


def _induced(
    lexicon: Hierarchy,
    settings: Settings,
    stem: bool | None,
    forms: tuple[str, ...],
    has_rules: bool,
    progress: Progress | None,
) -> Hierarchy:
    """Unless told otherwise, word forms are factored where the output has rules to join them."""
    has_forms = (
        stem is None and settings.method != "flat" and (bool(forms) or has_paradigms(lexicon))
    )
    if stem or (has_forms and (has_rules or forms)):
        return with_paradigms(lexicon, settings, forms, progress)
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
