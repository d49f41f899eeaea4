"""TDL output for entries that belong to a grammar: new types, and the lexicon's text kept."""

import os

from lexconv.errors import LexconvError, Problem
from lexconv.flattening.inheritance import push_down
from lexconv.formats.common.source import Source
from lexconv.model import ROOT, TYPE, Hierarchy, Layout, Node
from lexconv.pipeline import writing
from lexconv.pipeline.job import Job
from lexconv.pipeline.reading import Input, read_sources
from lexconv.pipeline.suffixes import find_format
from lexconv.pipeline.writing import Output
from lexconv.verification import verify


def extra_files(outputs: list[Output], job: Job) -> list[str]:
    extras = [os.fspath(file) for file in (job.types, job.type_map) if file]
    if extras and sum(output.format.name == "tdl" for output in outputs) != 1:
        raise LexconvError("--types and --type-map go with exactly one TDL output")
    if job.type_map:
        _type_map_output(job)
    return extras


def applies(lexicon: Hierarchy, output: Output, job: Job) -> bool:
    if output.format.name != "tdl":
        return False
    if job.types or job.type_map:
        return True
    return not job.options.expand and any(TYPE in entry.features for entry in lexicon.entries)


def render(
    inputs: list[Input], hierarchy: Hierarchy, lexicon: Hierarchy, output: Output, job: Job
) -> tuple[dict[str, bytes], list[Problem]]:
    """The verified files, and what the user must do with them."""
    whole = not (job.only or job.drop or job.options.expand)
    from_tdl = [item.source for item in inputs if item.format == output.format]
    sources = from_tdl if whole and len(from_tdl) == len(inputs) else []
    done = output.format.module.refactor(
        sources,
        push_down(hierarchy),
        job.options,
        os.fspath(job.types) if job.types else None,
        as_read=job.settings().method == "keep",
    )
    files = {os.fspath(job.types): done.types or b""} if job.types else {}
    files[output.name] = done.lexicon
    if done.has_grammar_types:
        # Without the grammar, those types would be read as classes.
        written = [Source(*file) for file in files.items()]
        verify(lexicon, read_sources(output.format, written, job), output.name)
    else:
        writing.verify_bytes(lexicon, output.format, files, job)
    if job.type_map:
        rows = [Node(name, (ROOT,), {"old": old, "new": new}) for name, old, new in done.type_map]
        table = Hierarchy.flat(rows, Layout("entry", ("old", "new")))
        map_output = _type_map_output(job)
        files[map_output.name] = writing.render(table, map_output, job)
    if from_tdl and not (done.keeps_text or job.options.expand):
        message = "its entries are written anew, without their comments"
        return files, [Problem(message, from_tdl[0].name, severity="warning"), *done.notes]
    return files, done.notes


def _type_map_output(job: Job) -> Output:
    name = os.fspath(job.type_map or "")
    return Output(name, find_format(name, None, "write"))
