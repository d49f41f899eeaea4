"""TDL output for entries that belong to a grammar: new types, and the lexicon's text kept."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.form_lists import with_lists
from lexconv.formats.common.grammar import Grammar
from lexconv.formats.common.inlining import monotonic
from lexconv.formats.common.source import Source
from lexconv.induction.settings import Progress, Settings
from lexconv.model import ROOT, TYPE, Hierarchy, Layout, Node
from lexconv.pipeline import writing
from lexconv.pipeline.change import Change, change_of, without_reviewed
from lexconv.pipeline.files import STREAM, File
from lexconv.pipeline.formats import find_format
from lexconv.pipeline.options import Keywords, ReadOptions
from lexconv.pipeline.proposals import Proposals, for_lexical_types, propose
from lexconv.pipeline.reading import Input, read_sources
from lexconv.pipeline.writing import Output
from lexconv.verification import verify

if TYPE_CHECKING:
    from lexconv.formats.tdl.refactoring import Refactoring


_Written = tuple["Refactoring", dict[str, bytes], Change]


class Rendered(NamedTuple):
    """The verified files, what the user must do with them, and what they change."""

    files: dict[str, bytes]
    notes: list[Problem]
    change: Change


def extra_files(keywords: Keywords, outputs: list[Output]) -> list[str]:
    """Name the files that a refactoring writes besides the outputs."""
    types, type_map = keywords.get("types"), keywords.get("type_map")
    extras = [os.fspath(file) for file in (types, type_map) if file]
    if extras and sum(output.format.has_grammars for output in outputs) != 1:
        raise LexconvError("--types and --type-map go with exactly one TDL output")
    if type_map:
        _table_output(type_map)
    return extras


class Refactorer:
    """Writes a refactored lexicon, with its new types and the table of old and new types.

    With a grammar, the new types are proposals that it works out itself. Without one, they are the
    classes of the hierarchy that it is given.
    """

    def __init__(
        self,
        inputs: list[Input],
        lexicon: Hierarchy,
        outputs: list[Output],
        options: ReadOptions,
        keywords: Keywords,
    ) -> None:
        self._inputs, self._lexicon, self._options = inputs, lexicon, options
        self._types, self._type_map_file = keywords.get("types"), keywords.get("type_map")
        #: The outputs that it writes.
        self.outputs = [o for o in outputs if o.format.has_grammars and self._has_work()]
        self._writes_all = all(o in self.outputs or not o.format.read for o in outputs)
        self._changes_values = bool(options.formats.expand or options.forms or keywords.get("stem"))
        self._proposals: Proposals | None = None
        self._views = [
            output for output in outputs if not (output.format.read or output.format.folder)
        ]

    def _has_work(self) -> bool:
        if self._types or self._type_map_file:
            return True
        is_typed = any(TYPE in entry.features for entry in self._lexicon.entries)
        return is_typed and not self._options.formats.expand

    def prepare(
        self,
        grammar: Grammar | None,
        start: Input | None,
        settings: Settings,
        progress: Progress | None,
    ) -> Settings:
        """Work out the proposals if there is a grammar, and give the settings for induction."""
        if not self.outputs or self._changes_values:
            return settings
        if grammar and (not start or start.format.has_grammars):
            self._proposals = self._propose(start and start.source, settings, progress)
        elif TYPE in self._lexicon.paths():
            return for_lexical_types(settings, self._lexicon)
        return settings

    def hierarchy(self) -> Hierarchy | None:
        """Give the proposals' hierarchy, unless an output must state each entry's own pairs."""
        return self._proposals.hierarchy if self._proposals and self._writes_all else None

    def render(self, hierarchy: Hierarchy, settings: Settings, output: Output) -> Rendered:
        """Write the proposals, or else the hierarchy's classes, as types, and any views of them."""
        if self._proposals:
            done, files, change = self._render_proposals(self._proposals, output)
        else:
            done, files, change = self._render_classes(hierarchy, settings, output)
        verified = {os.fspath(file) for file in (self._types, self._type_map_file) if file}
        others = tuple((name, name in verified) for name in files if name != output.name)
        if self._views and settings.method != "keep" and TYPE in self._lexicon.paths():
            files |= self._rendered_views(done, output)
        return Rendered(files, self._notes(done), change._replace(other_files=others))

    def _rendered_views(self, done: "Refactoring", output: Output) -> dict[str, bytes]:
        from lexconv.formats.tdl import grammar_for
        from lexconv.formats.tdl.as_written import hierarchy_as_written

        options = self._options.formats
        grammar = grammar_for([i.source for i in self._inputs if i.format.has_grammars], options)
        shown = hierarchy_as_written(done, output.name, grammar.inventory.types if grammar else {})
        return {view.name: writing.render(shown, view, options) for view in self._views}

    def _propose(
        self,
        start: Source | None,
        settings: Settings,
        progress: Progress | None,
    ) -> Proposals:
        """Work out the new types, and the addenda, for a lexicon that belongs to this grammar."""
        from lexconv.formats.tdl import grammar_for
        from lexconv.formats.tdl.reviewed import Review

        tdl = [item.source for item in self._inputs if item.format.has_grammars]
        grammar = grammar_for(tdl, self._options.formats)
        assert grammar
        sources = self._with_kept_text()
        if grammar_for(sources, replace(self._options.formats, grammar=None)):
            sources = []
        review = Review(self._lexicon, sources, grammar, start, os.fspath(self._types or ""))
        return propose(review, sources, settings, bool(self._types), progress)

    def _render_classes(self, hierarchy: Hierarchy, settings: Settings, output: Output) -> _Written:
        """Write the hierarchy's classes as types. Each entry must state the pairs that it did."""
        from lexconv.formats.tdl import refactor

        options = self._options.formats
        hierarchy = with_lists(monotonic(hierarchy))
        # The old text does not say which lists are word forms.
        sources = [] if hierarchy.form_lists else self._with_kept_text()
        types = os.fspath(self._types) if self._types else None
        done = refactor(sources, hierarchy, options, types, as_read=settings.method == "keep")
        files = self._files(done, output)
        if done.has_grammar_types:
            # Without the grammar, those types would be read as classes.
            written = [Source(*file) for file in files.items()]
            verify(self._lexicon, read_sources(output.format, written, options), output.name)
        else:
            writing.verify_bytes(self._lexicon, output.format, files, options)
        change = change_of(done, None, 0, [source.text for source in sources])
        change = without_reviewed(change, settings.reviewed)
        return done, files | self._type_map(done), change

    def _render_proposals(self, found: Proposals, output: Output) -> _Written:
        """Write the proposals. Each entry must expand in the grammar as it did."""
        from lexconv.formats.tdl.revising import revised

        review, types = found.review, os.fspath(self._types or "")
        done = revised(found.sources, review, monotonic(found.hierarchy), found.addenda, types)
        files = self._files(done, output) | self._type_map(done)
        files |= _ranking_model(done, found, types or output.name)
        texts = [source.text for source in found.sources]
        if texts and review.replaced and review.replaced.text not in texts:
            texts.append(review.replaced.text)
        change = change_of(done, found.addenda, len(review.kept_names()), texts)
        return done, files, change

    def _with_kept_text(self) -> list[Source]:
        whole = not (self._options.only or self._options.drop or self._options.formats.expand)
        all_tdl = all(item.format.has_grammars for item in self._inputs)
        return [item.source for item in self._inputs] if whole and all_tdl else []

    def _files(self, done: "Refactoring", output: Output) -> dict[str, bytes]:
        types = {os.fspath(self._types): done.types or b""} if self._types else {}
        return types | {output.name: done.lexicon}

    def _type_map(self, done: "Refactoring") -> dict[str, bytes]:
        if not self._type_map_file:
            return {}
        rows = [Node(name, (ROOT,), {"old": a, "new": b}) for name, a, b in done.type_map]
        table = Hierarchy.flat(rows, Layout("entry", ("old", "new")))
        output = _table_output(self._type_map_file)
        return {output.name: writing.render(table, output, self._options.formats)}

    def _notes(self, done: "Refactoring") -> list[Problem]:
        from_tdl = [item.source for item in self._inputs if item.format.has_grammars]
        if from_tdl and not (done.keeps_text or self._options.formats.expand):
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
