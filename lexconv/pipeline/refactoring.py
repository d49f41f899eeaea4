"""TDL output for entries that belong to a grammar: new types, and the lexicon's text kept."""

import os
from dataclasses import dataclass

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.form_lists import with_lists
from lexconv.formats.common.inlining import monotonic
from lexconv.formats.common.source import Source
from lexconv.model import ROOT, TYPE, Hierarchy, Layout, Node
from lexconv.pipeline import writing
from lexconv.pipeline.files import File
from lexconv.pipeline.formats import find_format
from lexconv.pipeline.options import ReadOptions
from lexconv.pipeline.reading import Input, read_sources
from lexconv.pipeline.writing import Output
from lexconv.verification import verify


@dataclass(frozen=True)
class Refactorer:
    """Writes a refactored lexicon, with its new types and the table of old and new types."""

    types: File | None
    type_map: File | None
    options: ReadOptions
    #: Whether the entries stay under the types that they were read with.
    as_read: bool

    def extra_files(self, outputs: list[Output]) -> list[str]:
        """Name the files that are written besides the outputs."""
        extras = [os.fspath(file) for file in (self.types, self.type_map) if file]
        if extras and sum(output.format.has_grammars for output in outputs) != 1:
            raise LexconvError("--types and --type-map go with exactly one TDL output")
        if self.type_map:
            _table_output(self.type_map)
        return extras

    def applies(self, lexicon: Hierarchy, output: Output) -> bool:
        if not output.format.has_grammars:
            return False
        if self.types or self.type_map:
            return True
        return not self.options.formats.expand and any(TYPE in e.features for e in lexicon.entries)

    def render(
        self, inputs: list[Input], hierarchy: Hierarchy, lexicon: Hierarchy, output: Output
    ) -> tuple[dict[str, bytes], list[Problem]]:
        """Give the verified files, and what the user must do with them."""
        from lexconv.formats.tdl import refactor

        options = self.options.formats
        whole = not (self.options.only or self.options.drop or options.expand)
        from_tdl = [item.source for item in inputs if item.format == output.format]
        hierarchy = with_lists(monotonic(hierarchy))
        # The old text does not say which lists are word forms.
        whole = whole and not hierarchy.form_lists
        sources = from_tdl if whole and len(from_tdl) == len(inputs) else []
        types = os.fspath(self.types) if self.types else None
        done = refactor(sources, hierarchy, options, types, as_read=self.as_read)
        files = {types: done.types or b""} if types else {}
        files[output.name] = done.lexicon
        if done.has_grammar_types:
            # Without the grammar, those types would be read as classes.
            written = [Source(*file) for file in files.items()]
            verify(lexicon, read_sources(output.format, written, options), output.name)
        else:
            writing.verify_bytes(lexicon, output.format, files, options)
        if self.type_map:
            rows = [Node(name, (ROOT,), {"old": a, "new": b}) for name, a, b in done.type_map]
            table = Hierarchy.flat(rows, Layout("entry", ("old", "new")))
            map_output = _table_output(self.type_map)
            files[map_output.name] = writing.render(table, map_output, options)
        if from_tdl and not (done.keeps_text or options.expand):
            message = "its entries are written anew, without their comments"
            return files, [Problem(message, from_tdl[0].name, severity="warning"), *done.notes]
        return files, done.notes


def _table_output(file: File) -> Output:
    name = os.fspath(file)
    return Output(name, find_format(name, None, "write"))
