"""Carries a lexicon into the text of the DATR theory that --start names.

The hierarchy that is read from a theory lacks much of what a person wrote: comments, paths that are
not shown, nodes that are only called on. So the theory is edited, as `update` edits it.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path as FilePath
from typing import NamedTuple

from lexconv.errors import LexconvError, Problem, VerificationError
from lexconv.filing.edited_rows import Match, matches
from lexconv.filing.reviewed import misfits
from lexconv.formats.common.comments import MEMBERS_LINE
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr import FORMAT
from lexconv.formats.datr.declaring import declared
from lexconv.formats.datr.edit import DatrEditor
from lexconv.formats.datr.reordering import reordering
from lexconv.formats.datr.write import write
from lexconv.induction import induce
from lexconv.induction.cohesive.start import notes_on_start
from lexconv.induction.settings import Progress, Settings
from lexconv.model import Hierarchy, Node, Path
from lexconv.model.inheritance import class_pairs, expand
from lexconv.model.placement import Candidate
from lexconv.model.values import spelling
from lexconv.morphology.fitting import forms_of
from lexconv.pipeline.edited_files import EditedFiles, verify_in_place
from lexconv.pipeline.reading import Input, read_sources
from lexconv.pipeline.writing import Output
from lexconv.verification import verify


class KeptTheory(NamedTuple):
    """The edited theory's hierarchy, and its verified text by the name of each output."""

    hierarchy: Hierarchy
    files: dict[str, bytes]


class TextNotKept(LexconvError):
    """The theory has to be written afresh. The problem is a warning that names the cause."""


class _Filed(NamedTuple):
    """A new class, and one of its entries with what that states there."""

    candidate: Candidate
    entry: Node


def kept_theory(
    source: Source,
    lexicon: Hierarchy,
    settings: Settings,
    targets: list[Output],
    factors: bool,
    progress: Progress | None,
) -> KeptTheory | None:
    """Edit the theory, which `settings.reviewed` was read from, until it holds the lexicon.

    Give None if writing it afresh loses nothing, and raise TextNotKept if editing cannot do it.
    `factors` says that the user has asked for the word forms to be analysed.
    """
    start = settings.reviewed
    assert start
    if _words(source.text) == _words(write(start, Options()).decode()):
        return None
    if factors and not start.hidden:
        raise _afresh(source, "--stem and --forms make new rules")
    settings.validate()
    try:
        edited, hierarchy = _Carrier(source, start, lexicon, settings, progress).carried()
    except LexconvError as error:
        loads_entries = any(entry.file != source.name for entry in start.entries)
        if not (isinstance(error, VerificationError) or loads_entries):
            raise
        raise _afresh(source, error.problems[-1].message) from error
    for target in targets:
        if FilePath(target.name).parent.resolve() != source.folder.resolve():
            verify_in_place(lexicon, Input(FORMAT, edited), target.name, Options())
    return KeptTheory(hierarchy, {target.name: edited.data for target in targets})


def _words(text: str) -> list[str]:
    """Split a theory's text, leaving out the comments that count each class's members."""
    lines = (line for line in text.splitlines() if not MEMBERS_LINE.fullmatch(line.lstrip("% ")))
    return " ".join(lines).split()


def _afresh(source: Source, cause: str) -> TextNotKept:
    message = (
        f"this theory's text cannot be kept ({cause}), so the output is written afresh, with only "
        "its classes, their comments and the paths that it shows"
    )
    return TextNotKept(Problem(message, source.name, severity="warning"))


class _Carrier:
    """Declares the lexicon's paths, adds classes, changes the entries and puts them in order."""

    def __init__(
        self,
        source: Source,
        start: Hierarchy,
        lexicon: Hierarchy,
        settings: Settings,
        progress: Progress | None,
    ) -> None:
        self._source, self._lexicon = source, lexicon
        self._settings, self._progress = settings, progress
        old, self._paths = expand(start), set(lexicon.paths())
        self._dropped = set((old if old.entries else start).paths()) - start.hidden - self._paths
        rows = {row.name: row for row in lexicon.entries}
        namesakes = [(entry, rows[entry.name]) for entry in old.entries if entry.name in rows]
        self._joined = _joined_paths(start, lexicon, namesakes)
        self._has_new_gaps = any(
            a.features.keys() - b.features.keys() - self._dropped for a, b in namesakes
        )

    def carried(self) -> tuple[Source, Hierarchy]:
        """Give the edited theory, verified, and its hierarchy with the notes on it."""
        least, most = declared(self._source, self._lexicon, self._dropped, self._joined)
        full = self._source.with_data(most)
        # A gap needs both directives.
        plain = full if self._has_new_gaps else self._source.with_data(least)
        with suppress(LexconvError):
            if grown := self._with_new_classes(full):
                return self._holding_lexicon(full, *grown)
        if plain.data != full.data:
            with suppress(LexconvError):
                return self._holding_lexicon(plain, plain, {})
        return self._holding_lexicon(full, full, {})

    def _with_new_classes(self, source: Source) -> tuple[Source, dict[int, _Filed]] | None:
        """Add the classes that induction finds, and give their entries by the number of the row."""
        if self._settings.effort == 0:
            return None
        start = _read(source)
        editor = DatrEditor(source, start, Options())
        if not editor.has_plain_rules():
            # Induction cannot see which of a call's arguments give an entry its forms.
            return None
        found = induce(self._lexicon, replace(self._settings, reviewed=start), self._progress)
        edits, names = editor.add_classes(found)
        if not names:
            return None
        held = class_pairs(found)
        filed = {
            row: _Filed(Candidate(names[parent], held[parent]), entry)
            for row, entry in enumerate(found.entries)
            if (parent := entry.parents[0]) in names
        }
        return self._source.with_data(editor.apply(edits)), filed

    def _holding_lexicon(
        self, before: Source, source: Source, filed: dict[int, _Filed]
    ) -> tuple[Source, Hierarchy]:
        """Edit the entries of `source`, which is `before` with any new classes."""
        files = EditedFiles([Input(FORMAT, source)], Options())
        old = expand(files.old).entries
        found = matches(old, self._lexicon.entries, lambda pairs: self._paths.union(pairs))
        _carry_out(files, old, found, filed, source.name)
        edited = self._source.with_data(files.files()[source.name])
        hierarchy = _read(edited) if edited.data != source.data else files.old
        if (order := _positions(found)) != sorted(order):
            editor = DatrEditor(edited, hierarchy, Options())
            edited = self._source.with_data(editor.apply(reordering(editor, order)))
            hierarchy = _read(edited)
        verify(self._lexicon, hierarchy, source.name)
        start = files.old if before is source else _read(before)
        notes = [*files.notes, *self._notes(start, hierarchy)]
        return edited, replace(hierarchy, layout=self._lexicon.layout, notes=notes)

    def _notes(self, start: Hierarchy, hierarchy: Hierarchy) -> Iterator[Problem]:
        """Report goals that now fail, classes that no longer fit, and those that are new."""
        known = {note.message for note in start.notes}
        yield from (n for n in hierarchy.notes if n.severity != "note" and n.message not in known)
        # A reader finds a class by its members, and makes up one that joins an entry's parents.
        classes = {node.name: node for node in (*start.classes, *hierarchy.classes)}
        if hierarchy.classes[0].name == start.classes[0].name:
            yield from misfits(start, hierarchy.with_nodes([*classes.values()], hierarchy.entries))
        own = [node for node in hierarchy.classes if _is_node(node)]
        settings = replace(self._settings, reviewed=start)
        yield from notes_on_start(hierarchy.with_nodes(own, []), settings)


def _read(source: Source) -> Hierarchy:
    return read_sources(FORMAT, [source], Options())


def _is_node(node: Node) -> bool:
    return bool(node.file) and node.name != "+".join(node.parents)


def _carry_out(
    files: EditedFiles, old: list[Node], found: list[Match], filed: dict[int, _Filed], file: str
) -> None:
    for number, (row, place, pairs) in enumerate(found):
        if number in filed:
            files.put(number, place, row, *filed[number])
        elif place is None:
            files.add(number, row, file)
        elif pairs is not old[place].features or row.name != old[place].name:
            files.change(number, place, old[place].features, row)
    for place in sorted(set(range(len(old))).difference(match.place for match in found)):
        files.remove(place)


def _positions(found: list[Match]) -> list[int]:
    """Give each row's position in the edited theory, where the new entries follow the old."""
    keys = [
        (m.place is None, number if m.place is None else m.place) for number, m in enumerate(found)
    ]
    positions = {key: position for position, key in enumerate(sorted(keys))}
    return [positions[key] for key in keys]


def _joined_paths(
    start: Hierarchy, lexicon: Hierarchy, namesakes: list[tuple[Node, Node]]
) -> list[Path]:
    """List the paths at which the lexicon has whole words, `walks`, for the theory's `walk s`."""
    votes: Counter[Path] = Counter()
    for old, new in namesakes:
        for path, value in old.features.items():
            if " " in (atoms := spelling(value) or ""):
                text = spelling(new.features.get(path))
                votes[path] += (text == atoms.replace(" ", "")) - (text == atoms)
    rules = (pair for node in start.classes for pair in forms_of(node.features).items())
    built = {path for path, form in rules if form.members[1:]}
    if any(votes.values()):
        is_joined = any(count > 0 for count in votes.values())
    else:
        values = (e.features[path] for e in lexicon.entries for path in built & e.features.keys())
        spaced = Counter(" " in (spelling(value) or "") for value in values)
        is_joined = spaced[False] > spaced[True]
    known = lexicon.paths() if is_joined else []
    return [path for path in known if votes[path] > 0 or (path in built and not votes[path])]
