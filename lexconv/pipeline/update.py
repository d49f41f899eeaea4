"""Carries an edited table back into the files that it was made from, for `lexconv update`."""

import os
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache
from pathlib import Path as FilePath
from typing import NamedTuple, Unpack

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.filing.edited_rows import Match, matches, refuse_doubtful_renames, with_headword
from lexconv.formats.common.options import Options
from lexconv.formats.table import list_columns
from lexconv.model import ROOT, TYPE, Hierarchy, Node, Pairs, Path, Value, paths
from lexconv.model.inheritance import expand
from lexconv.model.notation import column_kind, display
from lexconv.model.pairs import reflatten
from lexconv.model.values import is_string, string
from lexconv.pipeline.collector import collector_paused
from lexconv.pipeline.editing import edit
from lexconv.pipeline.files import STREAM, File, Files, file_names
from lexconv.pipeline.grammars import refuse_known_names
from lexconv.pipeline.options import InputKeywords, ReadOptions, read_options
from lexconv.pipeline.originals import read_for_editing, refiled
from lexconv.pipeline.output_files import put_in_place, recording_inputs, refuse_clashes
from lexconv.pipeline.reading import Input, grammar_of_inputs, open_inputs, read_lexicon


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


@collector_paused()
def update(
    originals: Files, edited: File, output: File, **keywords: Unpack[InputKeywords]
) -> Update:
    """Write the originals with the edited table's changes, or raise and write nothing.

    Only the entries that differ are changed, added or removed, and what the table has no column
    for is left alone. For several originals, `output` is a folder.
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
            (each, read_for_editing(each, options.formats)) for each in _read_together(inputs)
        ]
        table = _read_table(edited, options)
        entries = [entry for _, old in groups for entry in expand(old).entries]
        shown = _shown_by(table)
        found = matches(entries, table.entries, shown)
        refuse_doubtful_renames(found, entries, shown)
        if all(old.tei_frame.is_dictionary for _, old in groups):
            found = [m if m.place is None else with_headword(m, entries[m.place]) for m in found]
        wanted = _wanted(found, entries, inputs, options)
        notes = [note for note in table.notes if note.severity == "warning"]
        changes, written = _carry_out(groups, entries, found, wanted, options.formats, notes)
    refuse_clashes(targets, opened)
    put_in_place({to: written[each.source.name] for to, each in zip(targets, inputs, strict=True)})
    return Update(changes, targets, notes)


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


def _read_table(edited: File, options: ReadOptions) -> Hierarchy:
    """Read the table without the grammar, since its rows need not be whole entries.

    An export guards each formula sign with an apostrophe, which a person's new cells may lack.
    """
    apostrophes = options.formats.apostrophes or "guards"
    formats = replace(options.formats, grammar=None, apostrophes=apostrophes)
    return read_lexicon(edited, replace(options.with_inputs(edited), formats=formats))


def _shown_by(table: Hierarchy) -> Callable[[Pairs], Collection[Path]]:
    """Give a function for the paths that the table shows of an entry, whose lists may be longer."""
    filled = set(table.paths())
    columns = set(table.layout.columns) if table.layout else filled
    lists = [
        column
        for path in columns
        for rest in [path.removesuffix(paths.FIRST) + paths.REST]
        if path not in filled or any(p.startswith(rest) for p in filled - columns)
        for column in list_columns(path)
    ]

    def shown(pairs: Pairs) -> Collection[Path]:
        folded = filter(None, (column.fold(pairs) for column in lists))
        return columns.union(*(used for _, used in folded))

    return shown


def _wanted(
    found: list[Match], entries: list[Node], inputs: list[Input], options: ReadOptions
) -> dict[int, Node]:
    """Give the whole entry of each row that is new or edited, by the row's number."""

    @cache
    def holds_strings(path: Path) -> bool:
        values = {entry.features[path] for entry in entries if path in entry.features}
        return bool(values) and column_kind(values) == "string"

    grammar = grammar_of_inputs(inputs, options.formats)
    wanted = {}
    for number, (row, place, pairs) in enumerate(found):
        old = {} if place is None else entries[place].features
        if place is None or pairs is not old or row.name != entries[place].name:
            quoted = {
                path: string(value)
                for path, value in pairs.items()
                if isinstance(value, str) and not grammar
                if is_string(old.get(path)) or holds_strings(path)
            }
            wanted[number] = row.stating(reflatten(pairs | quoted), (ROOT,))
    if inputs[0].format.has_grammars and all(TYPE in entry.features for entry in entries):
        raise_errors(
            Problem(f"{row.name} has no type; give it one under {{type}}", row.file, row.line)
            for row in wanted.values()
            if TYPE not in row.features
        )
    if (grammars := inputs[0].format.grammars) and any(
        TYPE in each.features for each in wanted.values()
    ):
        known = {
            n: m.row
            for n, m in enumerate(found)
            if m.place is not None and m.row.name == entries[m.place].name
        }
        new = [match.row for number, match in enumerate(found) if number not in known]
        raise_errors(grammars.name_problems(new, known.values()))
    if grammar and wanted:
        own = {entry.name.lower() for entry in entries}
        refuse_known_names([row for row in wanted.values() if row.name.lower() not in own], grammar)
        raise_errors(grammar.problems(Hierarchy.flat(list(wanted.values()))))
        for number, entry in wanted.items():
            [resolved] = grammar.resolved(Hierarchy.flat([entry.stating(entry.features)])).entries
            texts = (path for path, value in entry.features.items() if isinstance(value, str))
            settled = {path: resolved.features[path] for path in texts if path in resolved.features}
            wanted[number] = entry.stating(entry.features | settled)
    return wanted


def _carry_out(
    groups: list[tuple[list[Input], Hierarchy]],
    entries: list[Node],
    found: list[Match],
    wanted: dict[int, Node],
    options: Options,
    notes: list[Problem],
) -> tuple[list[Change], dict[str, bytes]]:
    """Edit each group of originals. A new entry goes to the file of the row above it."""
    if not entries:
        raise LexconvError("the originals have no entries")
    group_of = [number for number, (_, old) in enumerate(groups) for _ in old.entries]
    parents = [entry.parents for _, old in groups for entry in old.entries]
    kept = [match.place for match in found if match.place is not None]
    rows: list[dict[int, Node]] = [{} for _ in groups]
    changes: dict[int, Change] = {}
    neighbour = kept[0] if kept else 0
    for number, (row, place, _) in enumerate(found):
        neighbour = neighbour if place is None else place
        old = new = entries[neighbour]
        if place is None:
            new, changes[number] = wanted[number], Change("added", row.name, old.file, 0, {})
        elif number in wanted:
            new = replace(old, name=row.name, features=wanted[number].features)
            both = {
                p: (old.features.get(p), new.features.get(p)) for p in old.features | new.features
            }
            cells = {path: values for path, values in both.items() if values[0] != values[1]}
            old_name = None if old.name == row.name else old.name
            changes[number] = Change("changed", row.name, old.file, old.line, cells, old_name)
        rows[group_of[neighbour]][number] = new
    written: dict[str, bytes] = {}
    for (inputs, before), own in zip(groups, rows, strict=True):
        after = refiled(inputs, before, list(own.values()), options)
        edited = edit(inputs, before, after, options)
        written |= edited.files
        notes += edited.notes
        for number, entry in zip(own, after.entries, strict=True):
            place = found[number].place
            has_moved = before.classes[1:] if place is None else parents[place] != entry.parents
            if number in changes and has_moved:
                changes[number] = changes[number]._replace(new_class=entry.parents[0])
    gone = (entries[place] for place in sorted(set(range(len(entries))).difference(kept)))
    removals = [Change("removed", old.name, old.file, old.line, {}) for old in gone]
    return [*changes.values(), *removals], written
