"""Checks the new and edited rows of a table, and gives their text its kind, for `update`."""

from functools import cache
from typing import NamedTuple

from lexconv.errors import Problem, raise_errors
from lexconv.filing.new_entries import with_paths_renamed
from lexconv.formats import Grammars
from lexconv.formats.common.grammar import Grammar
from lexconv.formats.common.options import Options
from lexconv.model import DOC, TYPE, Hierarchy, Node, Path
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
) -> list[RowEdit]:
    """Raise for each row that the originals or their grammar do not allow."""
    grammar = grammar_of_inputs(inputs, options)
    rows = [edit.entry for edit in edits] if grammar else _with_strings(edits, entries)
    rows = [row.stating(reflatten(row.features)) for row in rows]
    if grammars := inputs[0].format.grammars:
        rows = _in_upper_case(rows, entries)
        _refuse_untyped(rows, entries)
        if any(TYPE in row.features for row in rows):
            _refuse_faulty_names(edits, entries, removed, grammars)
    if grammar and rows:
        own = {entry.name.lower() for entry in entries}
        raise_errors(grammar.name_clashes([row for row in rows if row.name.lower() not in own]))
        raise_errors(grammar.problems(Hierarchy.flat(rows)))
        rows = [_resolved(row, grammar) for row in rows]
    return [edit._replace(entry=row) for edit, row in zip(edits, rows, strict=True)]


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


def _in_upper_case(rows: list[Node], entries: list[Node]) -> list[Node]:
    """A grammar ignores letter case, so a new column is spelt like the features that it has."""
    if any(path not in (DOC, path.upper()) for path in Hierarchy.flat(entries).paths()):
        return rows
    given = Hierarchy.flat(rows).paths()
    upper = {path: path.upper() for path in given if path != DOC and path.upper() not in given}
    return [row.stating(with_paths_renamed(row.features, upper)) for row in rows]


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
