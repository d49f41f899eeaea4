"""TDL output for entries that belong to a grammar: new types, and the lexicon's text kept."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.form_lists import with_lists
from lexconv.formats.common.inlining import monotonic
from lexconv.formats.common.source import Source
from lexconv.induction.settings import Progress, Settings
from lexconv.model import ROOT, TYPE, Hierarchy, Layout, Node
from lexconv.pipeline import writing
from lexconv.pipeline.change import Change, change_of
from lexconv.pipeline.files import STREAM, File
from lexconv.pipeline.formats import find_format
from lexconv.pipeline.options import ReadOptions
from lexconv.pipeline.proposals import Proposals, propose
from lexconv.pipeline.reading import Input, read_sources
from lexconv.pipeline.writing import Output
from lexconv.verification import verify

if TYPE_CHECKING:
    from lexconv.formats.tdl.grammar import Grammar
    from lexconv.formats.tdl.refactoring import Refactoring


class Rendered(NamedTuple):
    """The verified files, what the user must do with them, and what they change."""

    files: dict[str, bytes]
    notes: list[Problem]
    change: Change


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

    def proposals(
        self,
        inputs: list[Input],
        lexicon: Hierarchy,
        grammar: "Grammar",
        start: Source | None,
        settings: Settings,
        progress: Progress | None,
    ) -> Proposals:
        """Work out the new types, and the addenda, for a lexicon that belongs to this grammar."""
        from lexconv.formats.tdl import grammar_for
        from lexconv.formats.tdl.reviewed import Review

        sources = self._with_kept_text(inputs)
        if grammar_for(sources, replace(self.options.formats, grammar=None)):
            sources = []
        review = Review(lexicon, sources, grammar, start, os.fspath(self.types or ""))
        return propose(review, sources, settings, bool(self.types), progress)

    def render(
        self, inputs: list[Input], hierarchy: Hierarchy, lexicon: Hierarchy, output: Output
    ) -> Rendered:
        """Write the hierarchy's classes as types. Each entry must state the pairs that it did."""
        from lexconv.formats.tdl import refactor

        options = self.options.formats
        hierarchy = with_lists(monotonic(hierarchy))
        # The old text does not say which lists are word forms.
        sources = [] if hierarchy.form_lists else self._with_kept_text(inputs)
        types = os.fspath(self.types) if self.types else None
        done = refactor(sources, hierarchy, options, types, as_read=self.as_read)
        files = self._files(done, output)
        if done.has_grammar_types:
            # Without the grammar, those types would be read as classes.
            written = [Source(*file) for file in files.items()]
            verify(lexicon, read_sources(output.format, written, options), output.name)
        else:
            writing.verify_bytes(lexicon, output.format, files, options)
        change = change_of(done, None, 0, [source.text for source in sources])
        return Rendered(files | self._type_map(done), self._notes(done, inputs), change)

    def render_proposals(self, inputs: list[Input], found: Proposals, output: Output) -> Rendered:
        """Write the proposals. Each entry must expand in the grammar as it did."""
        from lexconv.formats.tdl.revising import revised

        review, types = found.review, os.fspath(self.types or "")
        done = revised(found.sources, review, monotonic(found.hierarchy), found.addenda, types)
        files = self._files(done, output) | self._type_map(done)
        files |= _ranking_model(done, found, types or output.name)
        texts = [source.text for source in found.sources]
        if texts and review.replaced and review.replaced.text not in texts:
            texts.append(review.replaced.text)
        change = change_of(done, found.addenda, len(review.kept_names()), texts)
        return Rendered(files, self._notes(done, inputs), change)

    def _with_kept_text(self, inputs: list[Input]) -> list[Source]:
        whole = not (self.options.only or self.options.drop or self.options.formats.expand)
        all_tdl = all(item.format.has_grammars for item in inputs)
        return [item.source for item in inputs] if whole and all_tdl else []

    def _files(self, done: "Refactoring", output: Output) -> dict[str, bytes]:
        types = {os.fspath(self.types): done.types or b""} if self.types else {}
        return types | {output.name: done.lexicon}

    def _type_map(self, done: "Refactoring") -> dict[str, bytes]:
        if not self.type_map:
            return {}
        rows = [Node(name, (ROOT,), {"old": a, "new": b}) for name, a, b in done.type_map]
        table = Hierarchy.flat(rows, Layout("entry", ("old", "new")))
        output = _table_output(self.type_map)
        return {output.name: writing.render(table, output, self.options.formats)}

    def _notes(self, done: "Refactoring", inputs: list[Input]) -> list[Problem]:
        from_tdl = [item.source for item in inputs if item.format.has_grammars]
        if from_tdl and not (done.keeps_text or self.options.formats.expand):
            message = "its entries are written anew, without their comments"
            return [Problem(message, from_tdl[0].name, severity="warning"), *done.notes]
        if len(from_tdl) > 1:
            message = (
                "the output has the entries of all the inputs: include it in place of them all"
            )
            return [*done.notes, Problem(message, severity="note")]
        return done.notes


def _ranking_model(done: "Refactoring", found: Proposals, beside: str) -> dict[str, bytes]:
    """Give the copy of the grammar's ranking model that knows the new types, and note its use."""
    from lexconv.formats.tdl.grammar import ranking_model_copy
    from lexconv.formats.tdl.reviewed import type_key

    grammar = found.review.given
    old_type_of = {
        new: type_key(entry.features)
        for entry, (_, _, new) in zip(found.review.unfolded().entries, done.type_map, strict=True)
        if new.lower() not in grammar.inventory.types and " & " not in new
    }
    if not old_type_of or not (model := ranking_model_copy(grammar, old_type_of)):
        return {}
    original, data = model
    if beside == STREAM:
        message = f"{original} has no weights for the new types; name a file to get a copy that has"
        done.notes.insert(0, Problem(message, severity="warning"))
        return {}
    copy = Path(beside).with_name(original.name)
    if copy.resolve() == original.resolve():
        copy = copy.with_name(f"new-{original.name}")
    message = (
        f"replace {os.path.normpath(original)} with {copy}, which has weights for the new types"
    )
    done.notes.insert(0, Problem(message, severity="note"))
    return {os.fspath(copy): data}


def _table_output(file: File) -> Output:
    name = os.fspath(file)
    return Output(name, find_format(name, None, "write"))
