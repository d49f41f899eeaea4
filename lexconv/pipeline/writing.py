"""From a hierarchy to verified bytes."""

import os
from dataclasses import replace
from typing import NamedTuple, Unpack

from lexconv.errors import LexconvError, Problem, VerificationError, raise_errors
from lexconv.formats import Folder, Format
from lexconv.formats.common.form_lists import with_lists
from lexconv.formats.common.inlining import monotonic
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy
from lexconv.model.inheritance import expand
from lexconv.pipeline.collector import collector_paused, collector_stopped
from lexconv.pipeline.files import STREAM, Files, file_names
from lexconv.pipeline.formats import find_format
from lexconv.pipeline.options import OutputKeywords, read_options
from lexconv.pipeline.output_files import put_in_place, refuse_clashes
from lexconv.pipeline.reading import read_sources
from lexconv.verification import verify


class Output(NamedTuple):
    name: str
    format: Format
    #: Which file of a folder this is, if the format is written as one.
    part: str = ""

    @property
    def readable(self) -> bool:
        if self.format.folder:
            return self.part in self.format.folder.verified
        return self.format.read is not None


@collector_paused()
def write(hierarchy: Hierarchy, files: Files, **keywords: Unpack[OutputKeywords]) -> None:
    """Write each file in the format of its suffix. Either all are verified, or none is written."""
    options = read_options(keywords).formats
    outputs = plan_outputs(files, keywords.get("to_format"), options)
    outputs = for_word_forms(outputs) if hierarchy.cells else outputs
    read_from = {node.file for node in (*hierarchy.classes, *hierarchy.entries) if node.file}
    refuse_clashes([output.name for output in outputs], sorted(read_from))
    put_in_place({output.name: render(hierarchy, output, options) for output in outputs})


def plan_outputs(files: Files, to_format: str | None, options: Options) -> list[Output]:
    """List the files to write. A folder stands for each of its files."""
    outputs = [
        output
        for name in file_names(files)
        for output in _outputs_at(name, find_format(name, to_format, "write"))
    ]
    draws = any(output.format.is_picture for output in outputs)
    if (options.below or options.levels) and not draws:
        raise LexconvError("--below and --levels are for .svg and .dot output")
    if options.morphs and all(output.format.keeps_classes for output in outputs):
        raise LexconvError("--morphs is for tables and views, such as .tsv, .xlsx and .html")
    return outputs


def plan_tables(
    command: str, files: Files, to_format: str | None, options: Options
) -> list[Output]:
    """List the files to write, for a command that writes only tables."""
    outputs = plan_outputs(files, to_format, options)
    raise_errors(
        Problem(f"{command} writes a table: .xlsx, .csv or .tsv", output.name)
        for output in outputs
        if not output.format.read_each
    )
    return outputs


def for_word_forms(outputs: list[Output]) -> list[Output]:
    """List the files to write instead, where the word forms are analysed."""
    places = dict.fromkeys((each.name.removesuffix(each.part), each.format) for each in outputs)
    return [new for name, kind in places for new in _outputs_at(name, kind.for_word_forms or kind)]


def _outputs_at(name: str, kind: Format) -> list[Output]:
    if not kind.folder:
        return [Output(name, kind)]
    if name == STREAM or (os.path.exists(name) and not os.path.isdir(name)):
        raise LexconvError(f"--to {kind.name} writes several files; name a folder with -o")
    return [Output(os.path.join(name, part), kind, part) for part in kind.folder.files]


def render(
    hierarchy: Hierarchy, output: Output, options: Options, original: Hierarchy | None = None
) -> bytes:
    """The output's bytes, verified against `original`, or else against the hierarchy itself."""
    original = original or hierarchy
    if folder := output.format.folder:
        return _folder_files(hierarchy, output, folder, options, original)[output.part]
    if options.morphs and output.format.holds == "entries":
        return _table_of_morphs(hierarchy, output, options, original)
    hierarchy = _as_held(output.format, hierarchy, original)
    assert output.format.write
    own = replace(options, format=output.format.name)
    # Nothing else holds the bytes, so that they can give way to their text.
    written = Source(output.name, output.format.write(hierarchy, own))
    if output.readable:
        _verify_sources(original, output.format, [written], options)
    return written.data


def _table_of_morphs(
    hierarchy: Hierarchy, output: Output, options: Options, original: Hierarchy
) -> bytes:
    """The table must come back as it was written, and its morphs must join to the input's forms."""
    from lexconv.morphology.hyphenation import Hyphenation

    hyphenation = Hyphenation(hierarchy)
    cut = hyphenation.cut_lexicon(expand(original))
    verify(original, hyphenation.joined_lexicon(cut), output.name)
    return render(cut, output, replace(options, morphs=False))


def _as_held(kind: Format, hierarchy: Hierarchy, original: Hierarchy) -> Hierarchy:
    if kind.holds == "entries":
        return expand(original)
    return with_lists(monotonic(hierarchy)) if kind.holds == "monotonic" else hierarchy


def _folder_files(
    hierarchy: Hierarchy, output: Output, folder: Folder, options: Options, original: Hierarchy
) -> dict[str, bytes]:
    """Write and verify all the files of the output's folder, once in a call."""
    if folder not in options.loaded:
        written = folder.write(_as_held(output.format, hierarchy, original), options)
        if folder.read_as:
            place = output.name.removesuffix(output.part)
            lexicon = {place + part: written[part] for part in folder.verified}
            verify_bytes(original, folder.read_as, lexicon, options)
        options.loaded[folder] = written
    files: dict[str, bytes] = options.loaded[folder]
    return files


def verify_bytes(
    original: Hierarchy, kind: Format, files: dict[str, bytes], options: Options
) -> None:
    """Read the files back as a later run would, knowing nothing of this one's options."""
    _verify_sources(original, kind, [Source(*file) for file in files.items()], options)


@collector_stopped()
def _verify_sources(
    original: Hierarchy, kind: Format, sources: list[Source], options: Options
) -> None:
    name = sources[-1].name
    plain = Options(table_layout="wide" if options.table_layout == "wide" else None)
    try:
        read_back = read_sources(kind, sources, plain)
    except LexconvError as error:
        failure = Problem("verification failed: the output cannot be read back", name)
        raise VerificationError(failure, *error.problems) from error
    verify(original, read_back, name)
