"""Files new entries under the classes of an existing hierarchy, for `lexconv add`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, Unpack

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.filing.completion import values_of
from lexconv.filing.filer import overrides_anything, widened, with_entries
from lexconv.filing.new_entries import homograph_warnings, in_terms_of
from lexconv.filing.refiling import Refiler
from lexconv.filing.word_patterns import Supplied
from lexconv.induction.settings import Settings, Shape
from lexconv.model import TYPE, About, Hierarchy, Node, Pairs, Path, paths
from lexconv.model.notation import to_text
from lexconv.model.placement import Allowance, Placement
from lexconv.pipeline import grammars
from lexconv.pipeline.collector import collector_paused
from lexconv.pipeline.editing import check_elsewhere, edit
from lexconv.pipeline.files import File, Files, file_names
from lexconv.pipeline.formats import names_hierarchy
from lexconv.pipeline.options import InputKeywords, read_options
from lexconv.pipeline.originals import editor_of, may_override
from lexconv.pipeline.output_files import put_in_place, recording_inputs, refuse_clashes
from lexconv.pipeline.reading import (
    grammar_of_inputs,
    open_inputs,
    read_inputs,
    read_lexicon,
)
from lexconv.pipeline.word_lists import entries_of_list
from lexconv.pipeline.writing import Output, plan_outputs, render
from lexconv.report.advice import Filed, Sample, judged, with_predictions, with_supplied
from lexconv.verification import verify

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
    label_map: File | None = None,
    to_format: str | None = None,
    **keywords: Unpack[InputKeywords],
) -> Addition:
    """Write the hierarchy with the new entries to each output, or raise and write nothing.

    An output in the hierarchy's own format keeps its text. A new entry may override its class if
    `shape` is "defaults"; without `shape`, if the hierarchy is DATR or overrides something itself.
    With `complete`, a new word also gets the forms that are predicted for it. With a grammar,
    `new` may be a word list, and `label_map` a table of the types that its labels stand for.
    """
    options = read_options(keywords)
    Settings(shape=shape or "multiple").validate()
    if options.only or options.drop or options.formats.expand:
        raise LexconvError("add works on whole entries as they are written")
    targets = plan_outputs(outputs, to_format, options.formats)
    names = [target.name for target in targets]
    refuse_clashes(names, [*file_names(hierarchy), *file_names(new), *file_names(label_map or ())])

    with recording_inputs() as opened:
        encodings = options.with_inputs(new).encodings
        options = options.without_presumed_encoding()
        # --from is for the new entries, and for a hierarchy whose suffix does not tell.
        from_format = None if names_hierarchy(*file_names(hierarchy)) else options.from_format
        [given] = open_inputs(hierarchy, replace(options, from_format=from_format))
        old = read_inputs([given], replace(options.formats, for_editing=True))
        grammar = grammar_of_inputs([given], options.formats)
        new_options = replace(options, encodings=encodings)
        supplied: dict[str, list[Supplied]] = {}
        if grammar:
            additions, supplied = entries_of_list(new, label_map, grammar, old, new_options)
        elif label_map:
            raise LexconvError("--map gives the types of a grammar; name it with --grammar")
        else:
            additions = read_lexicon(new, new_options)
        is_grammar = bool(given.format.grammars) and any(t.format == given.format for t in targets)
        entries, warnings = in_terms_of(old, additions, is_grammar=is_grammar)
        notes = [*old.notes, *additions.notes, *homograph_warnings(old, entries), *warnings]
        keeping_type: set[str] = set()
        if grammar:
            raise_errors(grammar.name_clashes(entries))
            entries = grammar.under_lowest_types(entries)
            keeping_type = grammar.keeping_their_type(entries)

        editor = editor_of(given, old, options.formats) if given.format.editor else None
        alike = [target for target in targets if editor and target.format == given.format]
        others = [target for target in targets if target not in alike]
        # In a monotonic output, an old class would lose a value that an entry overrides.
        has_defaults = all(target.format.holds != "monotonic" for target in others)
        allowance = Allowance(has_defaults and may_override(given.format, old, shape))
        if editor and alike:
            allowance = Allowance(allowance.overriding, editor.candidates, editor.admits)
        entries = editor.as_spelt(entries) if editor else entries
        adder = _Adder(old, entries, _keeping_types(allowance, old, keeping_type), complete)
        placements = adder.placements
        grown = with_entries(old, placements)

        files = {t.name: render(grown, t, options.formats, adder.lexicon) for t in others}
        if alike:
            verify(adder.lexicon, grown, "the filed entries")
            edited = edit([given], old, grown, options.formats)
            check_elsewhere(edited.inputs[0], [target.name for target in alike], options.formats)
            files |= {target.name: edited.files[given.source.name] for target in alike}
            notes += edited.notes
    notes += _pushed_down(old, others)
    refuse_clashes(names, opened)
    # Old entries are a fair measure of the new only if they inherit as much.
    measure = adder.lexicon
    if grammar:
        measure = Hierarchy.flat(grammar.under_lowest_types(measure.entries))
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
    filed = [with_supplied(each, supplied.get(each.entry, [])) for each in filed]
    put_in_place(files)
    return Addition(grown, filed, targets, notes)


def _keeping_types(allowance: Allowance, old: Hierarchy, names: set[str]) -> Allowance:
    """Keep these entries from under the file's own types, where they would lose unifications."""
    own_types = grammars.own_types(old)

    def admits(placement: Placement) -> bool:
        is_unsafe = placement.candidate.name in own_types and placement.entry.name in names
        return not is_unsafe and allowance.admits(placement)

    return allowance._replace(admits=admits)


class _Adder:
    """Predicts what the new entries lack, and chooses a class for each."""

    def __init__(
        self, old: Hierarchy, entries: list[Node], allowance: Allowance, complete: bool
    ) -> None:
        refiler = Refiler(old, allowance)
        known = refiler.completer.lexicon.entries
        self.cells = refiler.completer.cells
        self.predictions = list(map(refiler.completer.predictions, entries))
        likely = list(map(values_of, self.predictions))
        if complete:
            entries, likely = list(map(_completed, entries, likely)), [{} for _ in entries]
        # A new entry continues no old one, even if it was read from the same file.
        entries = [replace(entry, span=None) for entry in entries]
        self.placements = list(map(refiler.filer.place, entries, likely))
        #: What every output must hold.
        self.lexicon = Hierarchy.flat([*known, *entries], widened(old.layout, entries))
        size = _SAMPLE_OF_PARADIGMS if old.hidden else _SAMPLE_SIZE
        sample = known[:: 1 + len(known) // size]
        #: What some of the old entries would state, as a measure for the new.
        self.old_costs = Sample(len(sample), (refiler.filer.place(e).effort for e in sample))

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
