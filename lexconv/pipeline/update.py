"""Carries an edited table back into the files that it was made from, for `lexconv update`."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path as FilePath
from typing import NamedTuple, Unpack

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.filing.edited_rows import Matching, Rows, changed_cells, with_headword
from lexconv.filing.keyed_rows import match_by_keys
from lexconv.filing.named_rows import match_by_names
from lexconv.formats.common.options import Options
from lexconv.formats.table import read_edited
from lexconv.model import ROOT, Hierarchy, Node, Path, Value, paths
from lexconv.model.inheritance import expand
from lexconv.model.notation import display
from lexconv.model.pairs import path_fault
from lexconv.pipeline.collector import collector_paused
from lexconv.pipeline.editing import edit
from lexconv.pipeline.files import STREAM, File, Files, file_names
from lexconv.pipeline.options import InputKeywords, ReadOptions, read_options
from lexconv.pipeline.originals import read_for_editing, refiled
from lexconv.pipeline.output_files import put_in_place, recording_inputs, refuse_clashes
from lexconv.pipeline.reading import Input, open_inputs, read_inputs
from lexconv.pipeline.row_edits import RowEdit, checked_edits


class Change(NamedTuple):
    """What became of one entry."""

    #: "changed", "added" or "removed".
    action: str
    entry: str
    #: The original that has the entry, and its line there. An added entry has the line 0.
    file: str
    line: int
    #: For a changed entry, each path's old and new value, with None for an absent one.
    cells: dict[Path, tuple[Value | None, Value | None]]
    #: The name that it had, if it is renamed.
    old_name: str | None = None
    #: The class that it has moved or been added to.
    new_class: str | None = None

    def describe(self) -> str:
        """Put the change in one line."""
        details = [f"was {self.old_name}"] if self.old_name else []
        for path, values in self.cells.items():
            old, new = ("(none)" if value is None else display(value) for value in values)
            details.append(f"{paths.label(path)} {old} -> {new}")
        details += [f"now under {self.new_class}"] if self.new_class else []
        return f"{self.action} {self.entry}{': ' * bool(details)}{'; '.join(details)}"


class Update(NamedTuple):
    """What `update` did: the entries that differ, and the files that were written."""

    changes: list[Change]
    outputs: list[str]
    notes: list[Problem]
    #: The names of the entries that have no row, and stay.
    missing: list[str]


class _Group(NamedTuple):
    """Originals that are read together, and what they hold."""

    inputs: list[Input]
    old: Hierarchy


@collector_paused()
def update(
    originals: Files,
    edited: File,
    output: File,
    *,
    remove_missing: bool = False,
    **keywords: Unpack[InputKeywords],
) -> Update:
    """Write the originals with the edited table's changes, or raise and write nothing.

    What the table has no column for is left alone, and so is an entry without a row, unless
    `remove_missing` is given. For several originals, `output` is a folder.
    """
    options = read_options(keywords)
    if options.only or options.drop or options.formats.expand:
        raise LexconvError("update works on the table's columns, as the entries state them")
    names = file_names(originals)
    targets = _targets(names, *file_names(output))
    refuse_clashes(targets, [*names, edited])

    with recording_inputs() as opened:
        inputs = open_inputs(
            originals, replace(options, from_format=None).without_presumed_encoding()
        )
        groups = [
            _Group(each, read_for_editing(each, options.formats)) for each in _read_together(inputs)
        ]
        entries = [entry for group in groups for entry in expand(group.old).entries]
        if not entries:
            raise LexconvError("the originals have no entries")
        table = _read_table(edited, options, Hierarchy.flat(entries))
        if table.keys is None:
            matching = match_by_names(entries, table, remove_missing)
        else:
            matching = match_by_keys(entries, table, table.keys, remove_missing)
        respelt = [note for found in matching.matches for note in found.respelt]
        notes = [*table.notes, *matching.notes, *respelt]
        is_dictionary = all(group.old.tei_frame.is_dictionary for group in groups)
        edits = _edits(matching, entries, table, is_dictionary)
        edits = checked_edits(edits, entries, matching.removed, inputs, options.formats, notes)
        with _errors_at_rows(edits, entries):
            changes, written = _carry_out(
                groups, entries, edits, matching.removed, options.formats, notes
            )
    refuse_clashes(targets, opened)
    put_in_place({to: written[each.source.name] for to, each in zip(targets, inputs, strict=True)})
    missing = [] if matching.removed else [entries[place].name for place in matching.missing]
    return Update(changes, targets, notes, missing)


def _targets(names: list[str], output: str) -> list[str]:
    """Name each original's output. In a folder, the originals keep their places to each other."""
    if len(names) == 1 and not (output.endswith("/") or FilePath(output).is_dir()):
        suffixes = {FilePath(name.lower().removesuffix(".gz")).suffix for name in (*names, output)}
        if len(suffixes - {""}) > 1:
            message = "update keeps the original's format, so give the output the same suffix"
            raise LexconvError(Problem(message, output))
        return [output]
    if output == STREAM or FilePath(output).is_file():
        raise LexconvError(Problem("for several originals, the output is a folder", output))
    files = [FilePath(os.path.abspath(name)) for name in names]
    top = os.path.commonpath([file.parent for file in files]) if files else ""
    return [str(output / file.relative_to(top)) for file in files]


def _read_together(inputs: list[Input]) -> list[list[Input]]:
    """Group the originals that may define each other's classes."""
    message = "update edits TDL, DATR, AVM and TEI; name the originals first, and the table last"
    raise_errors(Problem(message, each.source.name) for each in inputs if not each.format.editor)
    groups: dict[object, list[Input]] = {}
    for each in inputs:
        groups.setdefault(each.format.read_together or each.source, []).append(each)
    return list(groups.values())


def _read_table(edited: File, options: ReadOptions, original: Hierarchy) -> Rows:
    """Read the table without the grammar, since its rows need not be whole entries."""
    options = replace(options.with_inputs(edited), formats=replace(options.formats, grammar=None))
    [(kind, source)] = inputs = open_inputs(edited, options)
    if kind.read_each:
        return read_edited(source, replace(options.formats, format=kind.name), original)
    return Rows(expand(read_inputs(inputs, options.formats)))


def _edits(
    matching: Matching, entries: list[Node], table: Rows, is_dictionary: bool
) -> list[RowEdit]:
    """List the rows that are new or edited."""
    edits, problems = [], list[Problem]()
    places = (found.place for found in matching.matches if found.place is not None)
    above = next(places, len(entries) - 1)
    for found in matching.matches:
        if found.place is None:
            problems += table.errors_in(found.row)
        else:
            above = found.place
            if found.keeps(entries[above]):
                continue
            if is_dictionary:
                found = with_headword(found, entries[above])
        if fault := next(filter(None, map(path_fault, found.pairs)), None):
            problems.append(table.at_path(fault, found.row, None))
        entry = found.row.stating(found.pairs, (ROOT,))
        edits.append(RowEdit(entry, above, is_new=found.place is None))
    raise_errors(problems)
    return edits


@contextmanager
def _errors_at_rows(edits: list[RowEdit], entries: list[Node]) -> Iterator[None]:
    """Move an error about an edited entry to its row, which is where it can be mended."""
    try:
        yield
    except LexconvError as error:
        rows = {}
        for row, place, is_new in edits:
            if not is_new:
                rows[entries[place].file, entries[place].line] = row
        sharing = Counter((entry.file, entry.line) for entry in entries)
        problems = []
        for problem in error.problems:
            where = problem.file, problem.line
            if where in rows and sharing[where] == 1:
                message = f"{problem.message} (the entry is at {problem.file}:{problem.line})"
                problems.append(Problem(message, rows[where].file, rows[where].line))
            else:
                problems.append(problem)
        raise type(error)(*problems) from error


def _carry_out(
    groups: list[_Group],
    entries: list[Node],
    edits: list[RowEdit],
    removed: list[int],
    options: Options,
    notes: list[Problem],
) -> tuple[list[Change], dict[str, bytes]]:
    """Edit each group of originals. A new entry follows the last in the file of the row above."""
    last = {entry.file: place for place, entry in enumerate(entries)}
    # What is to stand at each old entry's place, with the number of the edit that asks for it.
    wanted: list[list[tuple[int | None, Node]]] = [[(None, entry)] for entry in entries]
    for number, (entry, place, is_new) in enumerate(edits):
        old = entries[place]
        if is_new:
            wanted[last[old.file]].append((number, entry))
        else:
            wanted[place][0] = number, replace(old, name=entry.name, features=entry.features)
    for place in removed:
        del wanted[place][0]

    changes: dict[int, Change] = {}
    written: dict[str, bytes] = {}
    start = 0
    for inputs, before in groups:
        own = list(chain.from_iterable(wanted[start : start + len(before.entries)]))
        after = refiled(inputs, before, [entry for _, entry in own], options)
        edited = edit(inputs, before, after, options)
        written |= edited.files
        notes += edited.notes
        for (edit_number, _), filed in zip(own, after.entries, strict=True):
            if edit_number is not None:
                row = edits[edit_number]
                was = before.entries[row.place - start].parents
                has_moved = len(before.classes) > 1 if row.is_new else filed.parents != was
                change = _change(row, entries[row.place])
                changes[edit_number] = change._replace(
                    new_class=filed.parents[0] if has_moved else None
                )
        start += len(before.entries)
    gone = (entries[place] for place in removed)
    removals = [Change("removed", old.name, old.file, old.line, {}) for old in gone]
    return [*(changes[number] for number in range(len(edits))), *removals], written


def _change(row: RowEdit, old: Node) -> Change:
    name = row.entry.name
    if row.is_new:
        return Change("added", name, old.file, 0, {})
    cells = changed_cells(old.features, row.entry.features)
    return Change(
        "changed", name, old.file, old.line, cells, None if old.name == name else old.name
    )
