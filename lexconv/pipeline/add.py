"""Files new entries under the classes of an existing hierarchy, for `lexconv add`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Unpack

from lexconv.errors import LexconvError, Problem
from lexconv.filing.completion import Completer, values_of
from lexconv.filing.filer import Filer, overrides_anything, widened, with_entries
from lexconv.filing.new_entries import in_terms_of
from lexconv.formats.common.editor import Editor
from lexconv.induction.settings import Settings, Shape
from lexconv.model import TYPE, About, Hierarchy, Node, Pairs, Path, paths
from lexconv.model.notation import to_text
from lexconv.model.placement import Placement
from lexconv.pipeline import grammars
from lexconv.pipeline.collector import collector_paused
from lexconv.pipeline.edited_files import verify_in_place
from lexconv.pipeline.files import File, Files, file_names
from lexconv.pipeline.options import InputKeywords, ReadOptions, read_options
from lexconv.pipeline.output_files import put_in_place, recording_inputs, refuse_clashes
from lexconv.pipeline.reading import (
    Input,
    grammar_of_inputs,
    open_inputs,
    read_inputs,
    read_lexicon,
)
from lexconv.pipeline.writing import Output, plan_outputs, render
from lexconv.report.advice import Filed, Sample, judged, with_predictions

#: How many old entries are filed again, to learn what an entry usually has to state.
_SAMPLE_SIZE = 300
#: Fitting word forms to every class takes longer, so fewer of those entries are.
_SAMPLE_OF_PARADIGMS = 40


class Addition(NamedTuple):
    """What `add` did: where each new entry went, and which files were written."""

    #: The old classes and entries, and then the new entries.
    hierarchy: Hierarchy
    filed: list[Filed]
    outputs: list[Output]
    notes: list[Problem]


@collector_paused()
def add(
    hierarchy: File,
    new: Files,
    outputs: Files,
    *,
    shape: Shape | None = None,
    complete: bool = False,
    to_format: str | None = None,
    **keywords: Unpack[InputKeywords],
) -> Addition:
    """Write the hierarchy with the new entries to each output, or raise and write nothing.

    An output in the hierarchy's own format keeps its text. A new entry may override its class if
    `shape` is "defaults"; without `shape`, if the hierarchy is DATR or overrides something itself.
    With `complete`, a new word also gets the forms that are predicted for it.
    """
    options = read_options(keywords)
    Settings(shape=shape or "multiple").validate()
    if options.only or options.drop or options.formats.expand:
        raise LexconvError("add works on whole entries as they are written")
    targets = plan_outputs(outputs, to_format, options.formats)
    names = [target.name for target in targets]
    refuse_clashes(names, [*file_names(hierarchy), *file_names(new)])

    with recording_inputs() as opened:
        encodings = options.with_inputs(new).encodings
        options = options.without_presumed_encoding()
        [given] = open_inputs(hierarchy, options)
        old = read_inputs([given], options.formats)
        additions = read_lexicon(new, replace(options, encodings=encodings))
        entries, warnings = in_terms_of(old, additions)
        notes = [*old.notes, *additions.notes, *warnings]
        keeping_type: set[str] = set()
        if grammar := grammar_of_inputs([given], options.formats):
            grammars.refuse_known_names(entries, grammar)
            entries = grammars.under_grammar_types(entries, grammar)
            keeping_type = grammars.names_that_keep_their_type(entries, grammar)
        adder = _Adder(given, old, entries, options, shape, complete, keeping_type)
        placements, files = adder.by_editing(targets, notes) or adder.by_rewriting(targets)
        grown = with_entries(old, placements)
        for target in targets:
            if target.name not in files:
                files[target.name] = render(grown, target, options.formats, adder.lexicon)
    notes += _pushed_down(old, [t for t in targets if t.format != given.format])
    refuse_clashes(names, opened)
    # Old entries are a fair measure of the new only if they inherit as much.
    measure = adder.lexicon
    if grammar:
        measure = Hierarchy.flat(grammars.under_grammar_types(measure.entries, grammar))
    judgements = judged(
        old, measure, placements, adder.old_costs, adder.forms_to_compare(placements)
    )
    if grammar:
        own = grammars.own_types(old)
        judgements = [_with_type(*each, own) for each in zip(judgements, placements, strict=True)]
    filed = [
        with_predictions(each, predictions, adder.cells, are_filled_in=complete)
        for each, predictions in zip(judgements, adder.predictions, strict=True)
    ]
    put_in_place(files)
    return Addition(grown, filed, targets, notes)


class _Adder:
    """Chooses a class for each new entry, and edits the old file where its text can be kept."""

    def __init__(
        self,
        given: Input,
        old: Hierarchy,
        entries: list[Node],
        options: ReadOptions,
        shape: Shape | None,
        complete: bool,
        keeping_type: set[str],
    ) -> None:
        self._keeping_type, self._own_types = keeping_type, grammars.own_types(old)
        self._given, self._old, self._options = given, old, options
        if given.format.has_rules:
            entries = self._editor.as_spelt(entries)
        completer = Completer(old)
        self.cells = completer.cells
        self.predictions = list(map(completer.predictions, entries))
        self._likely = list(map(values_of, self.predictions))
        if complete:
            entries = list(map(_completed, entries, self._likely))
            self._likely = [{} for _ in entries]
        self._entries = entries
        asked = shape == "defaults" or (shape is None and given.format.has_rules)
        # In a monotonic format, what the hierarchy shows as an override narrows a value.
        self._overriding = (asked and given.format.holds != "monotonic") or (
            shape in (None, "defaults") and overrides_anything(old)
        )
        #: What every output must hold.
        self.lexicon = Hierarchy.flat([*completer.lexicon.entries, *entries])
        self.lexicon.layout = widened(old.layout, entries)
        #: What some of the old entries would state, as a measure for the new.
        self.old_costs = Sample(0, ())

    @cached_property
    def _editor(self) -> Editor:
        kind, source = self._given
        options = replace(self._options.formats, format=kind.name)
        assert kind.editor
        return kind.editor(source, self._old, options)

    def by_rewriting(self, targets: list[Output]) -> tuple[list[Placement], dict[str, bytes]]:
        """Place the entries for outputs that are all written afresh, so no file is ready yet."""
        filer = Filer(self._old, overriding=self._may_override(targets), admits=self._is_safe)
        return self._placed(filer), {}

    def _is_safe(self, placement: Placement) -> bool:
        """Keep an entry from under the file's own types, if it would lose unifications there."""
        is_own = placement.candidate.name in self._own_types
        return not (is_own and placement.entry.name in self._keeping_type)

    def _placed(self, filer: Filer) -> list[Placement]:
        count = len(self._old.entries)
        size = _SAMPLE_OF_PARADIGMS if self._old.hidden else _SAMPLE_SIZE
        sample = self.lexicon.entries[: count : 1 + count // size]
        self.old_costs = Sample(len(sample), (filer.place(entry).effort for entry in sample))
        return list(map(filer.place, self._entries, self._likely))

    def forms_to_compare(self, placements: list[Placement]) -> list[Path] | None:
        """Name the paths of word forms that the report must analyse, or None if that is open.

        None of them tells anything where each entry is complete, and has its forms by rule.
        """
        if not self.cells:
            return None
        known = self.lexicon.paths()
        for (entry, _, _, stated), predictions in zip(placements, self.predictions, strict=True):
            is_complete = all(path in entry.features or path in predictions for path in known)
            if not is_complete or any(p in stated and p not in predictions for p in self.cells):
                return self.cells
        return []

    def _may_override(self, rewritten: list[Output]) -> bool:
        """Allow no override for a monotonic output, where an old class would lose a value."""
        return self._overriding and all(t.format.holds != "monotonic" for t in rewritten)

    def by_editing(
        self, targets: list[Output], notes: list[Problem]
    ) -> tuple[list[Placement], dict[str, bytes]] | None:
        """Place the entries, and return the edited file for each output in the input's format.

        Return None if there is no such output, or, with a warning, if the file cannot take them.
        """
        kind, source = self._given
        alike = [target for target in targets if target.format == kind]
        if not (alike and kind.editor):
            return None
        try:
            editor = self._editor
            overriding = self._may_override([t for t in targets if t not in alike])
            filer = Filer(
                self._old,
                overriding=overriding,
                more=editor.candidates(),
                admits=lambda placement: self._is_safe(placement) and editor.admits(placement),
            )
            placements = self._placed(filer)
            data = editor.apply(editor.add_entries(placements))
            edited = Input(kind, source.with_data(data))
            for target in alike:
                verify_in_place(self.lexicon, edited, target.name, self._options.formats)
        except (LexconvError, UnicodeEncodeError) as error:
            cause = error.problems[0].message if isinstance(error, LexconvError) else str(error)
            message = (
                f"this file cannot take the new entries as it stands ({cause}), so the output is "
                "written afresh, without its comments, layout and rules"
            )
            notes.append(Problem(message, source.name, severity="warning"))
            return None
        return placements, {target.name: data for target in alike}


def _with_type(filed: Filed, placement: Placement, own_types: set[str]) -> Filed:
    """Report an entry that stands under no class of the file as under its type in the grammar."""
    if filed.class_name in own_types or TYPE not in placement.entry.features:
        return filed
    return filed._replace(class_name=to_text(placement.entry.features[TYPE]))


def _completed(entry: Node, forms: Pairs) -> Node:
    """Give the entry the predicted forms, and a comment that says which they are."""
    if not forms:
        return entry
    given = ", ".join(map(paths.label, entry.features)) or "its name"
    named = ", ".join(map(paths.label, forms))
    comment = f"Predicted: {named}" if len(named) <= len(given) else f"Predicted from {given}"
    return replace(
        entry, features=entry.features | forms, about=About((" ".join(comment.split()),))
    )


def _pushed_down(old: Hierarchy, converted: list[Output]) -> Iterator[Problem]:
    """Warn of each output in which the old classes lose their defaults."""
    monotonic = [target for target in converted if target.format.holds == "monotonic"]
    for target in monotonic if monotonic and overrides_anything(old) else ():
        message = "this format has no defaults, so overridden values move down from their classes"
        yield Problem(message, target.name, severity="warning")
