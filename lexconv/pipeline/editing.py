"""The one way to edit: the difference between two hierarchies becomes changed text.

The result is read back, and compared with the files as they were, at every path that they define.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path as FilePath
from typing import NamedTuple

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.edit import Edit
from lexconv.formats.common.editor import Editor
from lexconv.formats.common.header import column_edits
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.common.updating import Restatement, entry_edits, outside
from lexconv.model import Hierarchy, Node, Pairs, paths
from lexconv.model.inheritance import class_pairs, expand
from lexconv.model.placement import OUTSIDE, Candidate, Placement, placement_under
from lexconv.model.values import ABSENCE, same_pairs, same_value
from lexconv.pipeline.edit_checks import EditCheck
from lexconv.pipeline.files import STREAM
from lexconv.pipeline.originals import editor_of, homes_of, read_for_editing
from lexconv.pipeline.reading import Input
from lexconv.verification import Difference


class Edited(NamedTuple):
    """The files as they now are, what they read as, and the warnings about the edit."""

    inputs: list[Input]
    hierarchy: Hierarchy
    notes: list[Problem]

    @property
    def files(self) -> dict[str, bytes]:
        return {source.name: source.data for _, source in self.inputs}


def edit(inputs: list[Input], old: Hierarchy, new: Hierarchy, options: Options) -> Edited:
    """Edit the files that `old` was read from until they hold `new`, or raise with the cause.

    An entry of `new` continues the old one whose file, line and span it has. The files keep their
    order of entries, and new ones follow the last. The old classes stay as they are.
    """
    changes = _Changes(inputs, old, new, options)
    if changes.is_empty():
        return Edited(inputs, old, [])
    edited, check = changes.attempt()
    if changes.mend(check.wrong_values()):
        edited, check = changes.attempt()
    return edited._replace(notes=[*edited.notes, *check.verified()])


def check_elsewhere(edited: Input, outputs: list[str], options: Options) -> None:
    """Refuse an output from whose folder the files that the text includes are not found."""
    kind, source = edited
    for output in outputs:
        folder = source.folder if output == STREAM else FilePath(output).parent
        if folder.resolve() != source.folder.resolve():
            moved = Input(kind, Source(output, source.data, source.encoding, folder))
            try:
                read_for_editing([moved], options)
            except LexconvError as error:
                message = f"write the output beside {source.name}, or copy what that includes"
                raise LexconvError(*error.problems, Problem(message, output)) from error


class _Changes:
    """Holds how `new` differs from `old`, entry by entry."""

    def __init__(
        self, inputs: list[Input], old: Hierarchy, new: Hierarchy, options: Options
    ) -> None:
        self._inputs, self._old, self._new, self._options = inputs, old, new, options
        self._held = class_pairs(new)
        self._old_held = class_pairs(old)
        self._classes = _new_classes(old, new)
        self._stated_classes = {*self._old_held, *(node.name for node in self._classes)}
        #: By the position of an old entry: what it is to be in full, and how its text changes.
        self._kept: dict[int, Node] = {}
        self._changed: dict[int, Restatement] = {}
        self._added: dict[str, list[Placement]] = {each.source.name: [] for each in inputs}
        self._notes: list[Problem] = []
        homes = homes_of(new.entries, inputs, old)
        for entry, full, (file, position) in zip(
            new.entries, expand(new).entries, homes, strict=True
        ):
            if position is None:
                self._added[file].append(self._placement(entry, full))
                continue
            self._kept[position] = full
            if not _is_same(entry, old.entries[position]):
                after = self._placement(entry, full)
                self._changed[position] = Restatement(self._as_read(position), after)
        self._removed = [n for n in range(len(old.entries)) if n not in self._kept]
        for position in (*self._changed, *self._removed):
            self._refuse_if_elsewhere(old.entries[position])
        if renamed := self._renamed():
            self._follow(renamed)

    def _renamed(self) -> list[tuple[Node, str]]:
        names = ((before.entry, after.entry.name) for before, after, _ in self._changed.values())
        return [(entry, name) for entry, name in names if name != entry.name]

    def _follow(self, renamed: list[tuple[Node, str]]) -> None:
        """Have the references that are not themselves edited name the renamed entries."""
        followers = {editor.source.name: editor.follower(renamed) for editor in self._editors()}
        for position, old in enumerate(expand(self._old).entries):
            follow, full = followers.get(old.file), self._kept.get(position)
            if not (follow and full):
                continue
            values: Pairs = {}
            for path, value in old.features.items():
                new = follow(path, value)
                if new is not None and same_value(value, full.features.get(path, ABSENCE)):
                    values[path] = new
            self._kept[position] = full = full.stating(full.features | values)
            if values and (change := self._changed.get(position)):
                stated = {path: values.get(path, own) for path, own in change.after.stated.items()}
                after = change.after._replace(entry=full, stated=stated)
                self._changed[position] = change._replace(after=after)

    def _editors(self) -> list[Editor]:
        sources = tuple(each.source for each in self._inputs)
        shared = replace(self._options, edited_together=sources, loaded=dict(self._options.loaded))
        return [editor_of(each, self._old, shared) for each in self._inputs]

    def is_empty(self) -> bool:
        is_hiding = bool(self._new.hidden - self._old.hidden)
        is_adding = bool(self._classes) or any(self._added.values())
        return not (self._changed or self._removed or is_adding or is_hiding)

    def _placement(self, entry: Node, full: Node) -> Placement:
        if entry.about and entry.about.modelled:
            return entry.about.modelled
        parent = entry.parents[0]
        home = Candidate(parent, self._held[parent]) if parent in self._stated_classes else OUTSIDE
        return placement_under(home, full, entry.features, self._new.hidden)

    def _as_read(self, position: int) -> Placement:
        entry = self._old.entries[position]
        home = Candidate(entry.parents[0], self._old_held[entry.parents[0]])
        return placement_under(home, entry, entry.features, self._new.hidden)

    def _refuse_if_elsewhere(self, entry: Node) -> None:
        if entry.file not in self._added:
            message = f"{entry.name} would have to change, so name this file as an original"
            raise LexconvError(Problem(message, entry.file, entry.line))

    def attempt(self) -> tuple[Edited, EditCheck]:
        """Edit each file, and read them all back."""
        names = [*((self._old.entries[n], None) for n in self._removed), *self._renamed()]
        editors = self._editors()
        planned = list(map(self._edits, editors))
        inputs, mentioning = [], set[int]()
        for (kind, source), editor, own in zip(self._inputs, editors, planned, strict=True):
            edits = [*(self._header_edits(source) if own else ()), *editor.declarations(), *own]
            mentions = outside(editor.mentions(names), edits) if names else []
            mentioning.update(self._entries_with(mentions, editor))
            inputs.append(Input(kind, source.with_data(_applied(editor, [*edits, *mentions]))))
        # What was loaded from the originals does not hold for the edited files.
        options = replace(self._options, for_classes=False, loaded=dict(self._options.loaded))
        try:
            read_back = read_for_editing(inputs, options)
        except LexconvError as error:
            message = "nothing is written, since the edit would leave these faults in the files"
            raise LexconvError(Problem(message), *error.problems) from error
        unshown = editors[0].unshown()
        check = EditCheck(
            old=self._old,
            expected=list(self._expected()),
            read_back=read_back,
            unshown=unshown,
            unshown_now=editor_of(inputs[0], read_back, options).unshown() if unshown else (),
            mentioning=mentioning,
            ignores_case=inputs[0].format.has_grammars,
        )
        notes = [*self._notes, *(note for editor in editors for note in editor.notes)]
        return Edited(inputs, read_back, list(dict.fromkeys(notes))), check

    def _edits(self, editor: Editor) -> list[Edit]:
        file = editor.source.name
        changed = [each for each in self._changed.values() if each.before.entry.file == file]
        removed = [e for n in self._removed if (e := self._old.entries[n]).file == file]
        # The classes go to the first file, since the others may use them.
        is_first = file == self._inputs[0].source.name
        declarations = editor.declare(self._new, self._classes if is_first else [])
        return [*declarations, *entry_edits(editor, changed, removed, self._added[file])]

    def _header_edits(self, source: Source) -> list[Edit]:
        known = {*self._old.paths(), *self._new.hidden}
        added = [path for path in self._new.paths() if path not in known]
        return column_edits(source.text, source.name, added, self._new.hidden - self._old.hidden)

    def _entries_with(self, edits: list[Edit], editor: Editor) -> Iterator[int]:
        """Yield the positions of the entries in whose text any of these edits lies."""
        starts = sorted(edit.start for edit in edits)
        for position, entry in enumerate(self._old.entries if edits else ()):
            for start, end in editor.spans(entry) if entry.file == editor.source.name else ():
                if bisect_right(starts, start) < bisect_right(starts, end):
                    yield position

    def _expected(self) -> Iterator[tuple[int | None, Node]]:
        """Yield the full entries that the edited files must hold, each with its old position."""
        last = {entry.file: position for position, entry in enumerate(self._old.entries)}
        for position, entry in enumerate(self._old.entries):
            if position in self._kept:
                yield position, self._kept[position]
            if last[entry.file] == position:
                yield from ((None, each.entry) for each in self._added.get(entry.file, ()))
        for file, placements in self._added.items():
            if file not in last:
                yield from ((None, each.entry) for each in placements)

    def mend(self, wrong: dict[int, list[Difference]]) -> bool:
        """Restate the entries that did not read back rightly, and tell whether any could be."""
        expected = list(self._expected()) if wrong else []
        old = {n: wrong[number] for number in wrong if (n := expected[number][0]) is not None}
        if self._inputs[0].format.holds == "defaults":
            for position, differences in old.items():
                self._state_values(position, differences)
            self._state_in_added({id(expected[number][1]): wrong[number] for number in wrong})
            return bool(wrong)
        # A patch cannot follow every way of typing an entry.
        patched = old.keys() & self._changed.keys()
        for position in patched:
            self._changed[position] = self._changed[position]._replace(is_rewritten=True)
        return bool(patched)

    def _state_in_added(self, wrong: dict[int, list[Difference]]) -> None:
        """A new entry may have copied a rule that refers to an edited one. Keys are `id`s."""
        for placements in self._added.values():
            for number, each in enumerate(placements):
                values = _due_values(wrong.get(id(each.entry), []))
                placements[number] = each._replace(stated=each.stated | values)

    def _state_values(self, position: int, differences: list[Difference]) -> None:
        """Have an entry state the values that would otherwise follow an edited one."""
        as_read, full = self._as_read(position), self._kept[position]
        self._refuse_if_elsewhere(as_read.entry)
        unchanged = Restatement(as_read, as_read._replace(entry=full))
        before, after, _ = self._changed.get(position, unchanged)
        values = _due_values(differences)
        others = {path: value for path, value in before.stated.items() if path not in values}
        self._changed[position] = Restatement(
            before._replace(stated=others), after._replace(stated=after.stated | values)
        )
        named = ", ".join(map(paths.label, values))
        message = f"{full.name} now states {named}, which would have followed the edit"
        self._notes.append(Problem(message, full.file, full.line, severity="warning"))


def _due_values(differences: list[Difference]) -> Pairs:
    return {d.path: ABSENCE if d.left is None else d.left for d in differences if d.path}


def _is_same(entry: Node, old: Node) -> bool:
    is_in_place = entry.name == old.name and entry.parents == old.parents
    return is_in_place and same_pairs(entry.features, old.features)


def _new_classes(old: Hierarchy, new: Hierarchy) -> list[Node]:
    """List the classes to add. A root that only joins the old one with other entries is none."""
    known = {node.name for node in old.classes}
    root = None if new.classes[0].name in known else new.classes[0].name
    return [
        node.stating(node.features, tuple(name for name in node.parents if name != root))
        for node in new.classes[1:]
        if node.name not in known
    ]


def _applied(editor: Editor, edits: list[Edit]) -> bytes:
    """Give the edited bytes, which outside the edits are those of the original."""
    source = editor.source
    if not edits:
        return source.data
    saved = source.with_data(source.data)
    try:
        if saved.encode(saved.text) == saved.data:
            return editor.apply(edits)
        cause = "its encoding would respell some of its text"
    except UnicodeEncodeError as error:
        cause = f"it is in {error.encoding}, which has no {error.object[error.start : error.end]}"
    raise LexconvError(Problem(f"cannot edit this file: {cause}; save it as UTF-8", source.name))
