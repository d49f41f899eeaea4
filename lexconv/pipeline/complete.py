"""Fills the gaps in a table of paradigms, for `lexconv complete`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, Unpack

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.induction.settings import Progress
from lexconv.model import Hierarchy, Layout, Node, Path, Value
from lexconv.model.inheritance import expand
from lexconv.model.notation import to_text
from lexconv.model.paths import PREDICTED
from lexconv.model.selection import select
from lexconv.model.values import GAP_MARKS, same_value, spelling
from lexconv.morphology.gaps import Expectation, Predictions, Question, cells_of, fill_gaps
from lexconv.morphology.marks import BETWEEN_CELLS, predicted_cells
from lexconv.pipeline.collector import collector_paused
from lexconv.pipeline.files import Files, file_names
from lexconv.pipeline.options import InputKeywords, read_options
from lexconv.pipeline.output_files import put_in_place, recording_inputs, refuse_clashes
from lexconv.pipeline.reading import open_inputs, read_inputs
from lexconv.pipeline.writing import plan_tables, render

_, _MISSING = GAP_MARKS


class Guess(NamedTuple):
    """A form that was filled in. `row` is its word's place among the entries."""

    row: int
    word: str
    cell: Path
    form: Value
    confidence: float
    evidence: str


class Completion(NamedTuple):
    """What `complete` did. `unfilled` counts the gaps that are left, empty or marked."""

    lexicon: Hierarchy
    guesses: list[Guess]
    unfilled: int
    expected: Expectation
    questions: list[Question]
    outputs: list[str]
    notes: list[Problem]


@collector_paused()
def complete(
    inputs: Files,
    outputs: Files = (),
    *,
    min_confidence: float = 0.0,
    to_format: str | None = None,
    progress: Progress | None = None,
    **keywords: Unpack[InputKeywords],
) -> Completion:
    """Write the inputs' words with their gaps filled, and a last column that lists the guesses."""
    if not 0 <= min_confidence <= 1:
        raise LexconvError(f"--min-confidence must be from 0 to 1, not {min_confidence}")
    options = read_options(keywords).with_inputs(inputs)
    targets = plan_tables("complete", outputs, to_format, options.formats)
    names = [target.name for target in targets]
    refuse_clashes(names, file_names(inputs))

    with recording_inputs() as opened:
        as_read = read_inputs(open_inputs(inputs, options), options.formats)
    table = select(expand(as_read), options.only, options.drop)
    raise_errors(_unknown_cells(expand(as_read)))
    trimmed = table.with_nodes(table.classes, list(map(_trimmed, table.entries)))
    if not (cells := cells_of(trimmed)):
        message = "found no column of word forms, so there is nothing to learn from"
        raise LexconvError(Problem(message, file_names(inputs)[0]))
    filling = fill_gaps(trimmed, cells, min_confidence, progress or (lambda *_: None))
    lexicon = _filled(table, filling.guesses)
    guesses = list(_guesses(lexicon, filling.guesses))
    notes = [*as_read.notes, *_replaced_forms(table, lexicon)]
    if filling.untested:
        message = (
            f"fewer than two words have a form in {', '.join(filling.untested)}, so the guesses "
            "there could not be tested, and a whole column may be wrong"
        )
        notes.append(Problem(message, file_names(inputs)[0], severity="warning"))

    shades = {(guess.row, guess.cell): guess.confidence for guess in guesses}
    formats = replace(options.formats, confidences=shades)
    files = {target.name: render(lexicon, target, formats) for target in targets}
    refuse_clashes(names, opened)
    put_in_place(files)
    return Completion(
        lexicon, guesses, filling.unfilled, filling.expectation, filling.questions, names, notes
    )


def _trimmed(entry: Node) -> Node:
    """A stray space in a spreadsheet's cell is no part of a form, and no form by itself."""
    pairs = {p: v.strip() if isinstance(v, str) else v for p, v in entry.features.items()}
    return entry.stating({path: value for path, value in pairs.items() if value != ""})


def _columns(table: Hierarchy) -> list[Path]:
    headed = table.layout.columns if table.layout else ()
    return [path for path in dict.fromkeys((*headed, *table.paths())) if path != PREDICTED]


def _unknown_cells(table: Hierarchy) -> Iterator[Problem]:
    """After a column has been renamed, its guesses would pass for recorded forms."""
    known = {"", *(part for path in _columns(table) for part in path.split(BETWEEN_CELLS))}
    for entry in table.entries:
        listed = spelling(entry.features.get(PREDICTED)) or ""
        for name in listed.strip("; ").split(BETWEEN_CELLS):
            if name not in known:
                known.add(name)
                message = f"{PREDICTED} lists {name!r}, but no column has that header"
                yield Problem(message, entry.file, entry.line)


def _filled(table: Hierarchy, guesses: list[Predictions]) -> Hierarchy:
    entries: list[Node] = []
    for entry, found in zip(table.entries, guesses, strict=True):
        pairs = entry.features | dict.fromkeys(predicted_cells(entry), _MISSING)
        pairs.pop(PREDICTED, None)
        pairs |= {path: each.value for path, each in found.items()}
        entries.append(
            entry.stating(pairs | ({PREDICTED: BETWEEN_CELLS.join(found)} if found else {}))
        )
    name_header = table.layout.name_header if table.layout else "lemma"
    return Hierarchy.flat(entries, Layout(name_header, (*_columns(table), PREDICTED)))


def _replaced_forms(table: Hierarchy, filled: Hierarchy) -> Iterator[Problem]:
    """A form that is still listed as a guess may be a correction by hand."""
    for before, after in zip(table.entries, filled.entries, strict=True):
        for path in predicted_cells(before):
            old, new = before.features[path], after.features[path]
            if not same_value(old, new):
                was, now = (spelling(value) or to_text(value) for value in (old, new))
                message = (
                    f"{was} is listed as a guess, and becomes {now}; "
                    f"if it is right, take {path} off this row's {PREDICTED}"
                )
                yield Problem(message, before.file, before.line, severity="warning")


def _guesses(lexicon: Hierarchy, guesses: list[Predictions]) -> Iterator[Guess]:
    for row, (entry, found) in enumerate(zip(lexicon.entries, guesses, strict=True)):
        for path, each in found.items():
            evidence = f"from {each.source or 'the name'}, by {each.evidence()}"
            yield Guess(row, entry.name, path, each.value, each.confidence, evidence)
