"""From a lexicon to the hierarchy that suits the outputs."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from lexconv import induction
from lexconv.errors import LexconvError, Problem
from lexconv.formats import Format
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.induction.settings import Progress, Settings
from lexconv.model import Hierarchy
from lexconv.model.inheritance import expand
from lexconv.model.patterns import resolve
from lexconv.model.sound_rules import sounds_of
from lexconv.pipeline.collector import collector_paused
from lexconv.pipeline.files import File
from lexconv.pipeline.options import (
    InductionKeywords,
    ReadOptions,
    induction_settings,
    read_options,
    wants_stems,
)
from lexconv.pipeline.paradigms import with_paradigms
from lexconv.pipeline.reading import Input, open_inputs, read_sources
from lexconv.pipeline.remarks import with_whole_forms


@collector_paused()
def flatten(hierarchy: Hierarchy) -> Hierarchy:
    """Give the same entries under one empty class, each with all its pairs and whole forms.

    >>> from lexconv import read
    >>> flatten(read("samples/morphs-reference.avm")).entries[0].features["MORPH|KIND"]
    Leaf(kind='atom', text='root')
    """
    return expand(hierarchy)


@collector_paused()
def induce(
    lexicon: Hierarchy, *, progress: Progress | None = None, **keywords: Unpack[InductionKeywords]
) -> Hierarchy:
    """Give a new hierarchy over the lexicon's entries.

    >>> from lexconv import read
    >>> [node.name for node in induce(read("samples/five-nouns.csv")).classes]
    ['noun', 'masc-noun', 'fem-noun']
    """
    settings = induction_settings(keywords)
    options = read_options(keywords)
    settings = with_start(settings, open_start(keywords.get("start"), options), options)
    if settings.method == "keep":
        return induction.induce(lexicon, settings)
    lexicon = expand(lexicon)
    if wants_stems(keywords):
        settings = with_rules(settings, keywords.get("rules"), lexicon, options)
        return with_paradigms(lexicon, settings, options.forms, progress)
    return with_whole_forms(lexicon, settings, progress)


def with_rules(
    settings: Settings, file: File | None, lexicon: Hierarchy, options: ReadOptions
) -> Settings:
    """Add the sound rules that --rules names. V and C are those of the lexicon's word forms."""
    if not file:
        return settings
    from lexconv.formats.common.sound_notation import parse_phonology
    from lexconv.morphology.columns import form_columns, forms_in
    from lexconv.morphology.sounds import vowels_of
    from lexconv.morphology.units import are_segments

    source = Source.open(Path(file), options.without_presumed_encoding().encoding_of(file))
    known = lexicon.paths()
    cells = {path for pattern in options.forms for path in resolve("--forms", pattern, known)}
    if not (cells := cells or set(form_columns(lexicon))):
        message = "--rules found no column of word forms to apply to; name them with --forms"
        raise LexconvError(Problem(message, source.name))
    forms = [form for path, value in lexicon.pairs() if path in cells for form in forms_in(value)]
    has_segments = are_segments(forms)
    sounds = {sound for form in forms for sound in sounds_of(form, has_segments)}
    classes = {name: own for name, own in lexicon.natural_classes.items() if name not in sounds}
    vowels = vowels_of(forms, has_segments)
    phonology = parse_phonology(source, has_segments, sounds, vowels, classes)
    if phonology.has_segments != has_segments:
        message = "these rules are for segments, and the word forms have no spaces between sounds"
        raise LexconvError(Problem(message, source.name))
    return replace(settings, phonology=phonology)


def open_start(start: File | None, options: ReadOptions) -> Input | None:
    """Open the file that --start names, if it names one."""
    if not start:
        return None
    encodings = options.without_presumed_encoding().encodings
    return open_inputs(start, ReadOptions(Options(), encodings=encodings))[0]


def with_start(settings: Settings, start: Input | None, options: ReadOptions) -> Settings:
    """Add the hierarchy that --start names. The options for the lexicon's input are not for it."""
    if not start:
        return settings
    formats = Options(
        for_classes=True, grammar=options.formats.grammar, loaded=options.formats.loaded
    )
    kind, source = start
    if kind.holds == "entries":
        message = f"--start needs a hierarchy, and the {kind.name} format has no classes"
        raise LexconvError(Problem(message, source.name))
    reviewed = read_sources(kind, [source], formats)
    return replace(settings, reviewed=reviewed, reviewed_has_defaults=kind.holds == "defaults")


def with_requirements(
    settings: Settings,
    lexicon: Hierarchy,
    kinds: Collection[Format],
    options: Options,
    reserved: frozenset[str],
) -> Settings:
    """Add what the output formats ask of the classes. No class may take a `reserved` name."""
    needs = [kind.requirements(lexicon, options) for kind in kinds if kind.requirements]
    return replace(
        settings,
        required_local=frozenset().union(*(need.local for need in needs)),
        reserved_names=reserved.union(*(need.reserved_names for need in needs)),
    )
