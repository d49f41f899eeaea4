"""Writes a lexicon as the table that `update` carries back, for `lexconv export`."""

from dataclasses import replace
from typing import NamedTuple, Unpack

from lexconv.errors import LexconvError, Problem
from lexconv.filing.row_keys import keys_of
from lexconv.model import Hierarchy
from lexconv.model.inheritance import expand
from lexconv.model.selection import select
from lexconv.pipeline.collector import collector_paused
from lexconv.pipeline.files import Files, file_names
from lexconv.pipeline.options import InputKeywords, read_options
from lexconv.pipeline.output_files import put_in_place, recording_inputs, refuse_clashes
from lexconv.pipeline.reading import open_inputs, read_inputs
from lexconv.pipeline.writing import plan_tables, render


class Export(NamedTuple):
    """What `export` did: the entries as the rows show them, and the files that were written."""

    lexicon: Hierarchy
    outputs: list[str]
    notes: list[Problem]


@collector_paused()
def export(
    inputs: Files,
    outputs: Files,
    *,
    to_format: str | None = None,
    **keywords: Unpack[InputKeywords],
) -> Export:
    """Write the inputs' entries as a table with a last column `{key}`, or raise and write none."""
    options = read_options(keywords).with_inputs(inputs)
    if options.formats.expand:
        raise LexconvError("update works on what the entries state, so export has no --expand")
    targets = plan_tables("export", outputs, to_format, options.formats)
    names = [target.name for target in targets]
    refuse_clashes(names, file_names(inputs))

    with recording_inputs() as opened:
        as_read = read_inputs(open_inputs(inputs, options), options.formats)
    whole = expand(as_read)
    rows = select(whole, options.only, options.drop)
    keys = tuple(map(str, keys_of(whole.entries, rows.entries)))
    formats = replace(options.formats, row_keys=keys)
    files = {target.name: render(rows, target, formats) for target in targets}
    refuse_clashes(names, opened)
    put_in_place(files)
    return Export(rows, names, as_read.notes)
