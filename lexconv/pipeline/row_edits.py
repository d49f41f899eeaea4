"""Checks the new and edited rows of a table, and gives their text its kind, for `update`."""

from functools import cache
from typing import NamedTuple

from lexconv.errors import Problem, raise_errors
from lexconv.filing.new_entries import in_grammar_case
from lexconv.formats import Grammars
from lexconv.formats.common.grammar import Grammar
from lexconv.formats.common.options import Options
from lexconv.model import TYPE, Hierarchy, Node, Path
from lexconv.model.notation import column_kind
from lexconv.model.pairs import reflatten
from lexconv.model.values import is_string, string
from lexconv.pipeline.reading import Input, grammar_of_inputs


class RowEdit(NamedTuple):
    """The full entry that a row asks for, which has the row's file and line."""

    entry: Node
    #: The position of its old entry, or for a new one, that of the row above.
    place: int
    is_new: bool


def checked_edits(
    edits: list[RowEdit],
    entries: list[Node],
    removed: list[int],
    inputs: list[Input],
    options: Options,
    notes: list[Problem],
) -> list[RowEdit]:
    """Raise for each row that the originals or their grammar do not allow."""
    grammar = grammar_of_inputs(inputs, options)
    rows = [edit.entry for edit in edits] if grammar else _with_strings(edits, entries)
    rows = [row.stating(reflatten(row.features)) for row in rows]
    if grammars := inputs[0].format.grammars:
        edited = {edit.place for edit in edits if not edit.is_new}
        others = [entry for place, entry in enumerate(entries) if place not in edited]
        rows = in_grammar_case(rows, Hierarchy.flat(entries).paths(), others, notes)
        _refuse_untyped(rows, entries)
        if any(TYPE in row.features for row in rows):
            _refuse_faulty_names(edits, entries, removed, grammars)
    if grammar and (names := _names_given_up(edits, entries, removed)):
        raise_errors(grammar.references_to(names))
    if grammar and rows:
        own = {entry.name.lower() for entry in entries}
        raise_errors(grammar.name_clashes([row for row in rows if row.name.lower() not in own]))
        raise_errors(grammar.problems(Hierarchy.flat(rows)))
        rows = [_resolved(row, grammar) for row in rows]
    checked = (edit._replace(entry=row) for edit, row in zip(edits, rows, strict=True))
    return [edit for edit in checked if edit.is_new or _differs(edit.entry, entries[edit.place])]


def _names_given_up(edits: list[RowEdit], entries: list[Node], removed: list[int]) -> list[str]:
    """List the names of removed and renamed entries that no row takes over."""
    taken = {edit.entry.name.lower() for edit in edits}
    places = [*removed, *(edit.place for edit in edits if not edit.is_new)]
    return [entries[place].name for place in places if entries[place].name.lower() not in taken]


def _differs(row: Node, old: Node) -> bool:
    return row.name != old.name or row.features != old.features


def _with_strings(edits: list[RowEdit], entries: list[Node]) -> list[Node]:
    """Make text a string where the old value is one, or where the other entries have strings."""

    @cache
    def holds_strings(path: Path) -> bool:
        values = {entry.features[path] for entry in entries if path in entry.features}
        return bool(values) and column_kind(values) == "string"

    rows = []
    for row, place, is_new in edits:
        old = {} if is_new else entries[place].features
        pairs = dict(row.features)
        for path, value in row.features.items():
            if isinstance(value, str) and (is_string(old.get(path)) or holds_strings(path)):
                pairs[path] = string(value)
        rows.append(row.stating(pairs))
    return rows


def _refuse_untyped(rows: list[Node], entries: list[Node]) -> None:
    if all(TYPE in entry.features for entry in entries):
        raise_errors(
            Problem(f"{row.name} has no type; give it one under {{type}}", row.file, row.line)
            for row in rows
            if TYPE not in row.features
        )


def _refuse_faulty_names(
    edits: list[RowEdit], entries: list[Node], removed: list[int], grammars: Grammars
) -> None:
    named = [edit for edit in edits if edit.is_new or edit.entry.name != entries[edit.place].name]
    given_up = {*removed, *(edit.place for edit in named if not edit.is_new)}
    others = [entry for place, entry in enumerate(entries) if place not in given_up]
    raise_errors(grammars.name_problems([edit.entry for edit in named], others))


def _resolved(row: Node, grammar: Grammar) -> Node:
    """Make each text a type or a string, as the grammar has it."""
    [resolved] = grammar.resolved(Hierarchy.flat([row.stating(row.features)])).entries
    texts = (path for path, value in row.features.items() if isinstance(value, str))
    settled = {path: resolved.features[path] for path in texts if path in resolved.features}
    return row.stating(row.features | settled)
