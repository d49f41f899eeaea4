"""Changes, removes and adds entries in files that are read together, and verifies the result."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path as FilePath
from typing import TYPE_CHECKING, cast

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.common.edit import Edit
from lexconv.formats.common.editor import Editor
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.common.updating import Restatement, update_edits
from lexconv.model import ROOT, Hierarchy, Node, Pairs, paths
from lexconv.model.inheritance import class_pairs, expand, full_entries
from lexconv.model.placement import Candidate, Placement
from lexconv.model.values import ABSENCE, EMPTY_NODE, same_value
from lexconv.pipeline.files import STREAM
from lexconv.pipeline.reading import Input, read_sources
from lexconv.verification import Difference, differences, verify

if TYPE_CHECKING:
    from lexconv.filing.filer import Filer
    from lexconv.formats.tdl.edit import TdlEditor
    from lexconv.formats.tdl.tree import Definition


class EditedFiles:
    """Collects the changes to some originals, and then gives their new bytes."""

    def __init__(self, inputs: list[Input], options: Options) -> None:
        self._kind = inputs[0].format
        self._sources = {each.source.name: each.source for each in inputs}
        self._options = replace(options, format=self._kind.name)
        self.old = read_sources(self._kind, list(self._sources.values()), options)
        self._held = class_pairs(self.old)
        self._filers: dict[str, Filer] = {}
        self._editors: dict[str, Editor] = {}
        #: By the position of the old entry.
        self._changed: dict[int, Restatement] = {}
        self._rows: dict[int, int] = {}
        self._removed: set[int] = set()
        self._added: dict[str, list[Placement]] = {name: [] for name in self._sources}
        #: By the number of its row, the class of each entry that moves or is added.
        self.new_classes: dict[int, str | None] = {}
        self.notes: list[Problem] = []
        #: By the position of a TDL entry that is removed or renamed, its name's other definitions.
        self._namesakes: dict[int, list[Definition]] = {}

    def change(self, row: int, place: int, old: Pairs, new: Node) -> None:
        """Make an entry with the full pairs `old` into `new`, in its own class if it can stay."""
        entry = self._own_entry(place)
        before = self._as_read(entry)
        after = self._staying(before, old, new)
        if not after or (self.old.hidden and after.cost > before.cost + 1):
            # Where several forms change, another root or class may give them all.
            filed = self._filer(entry.file).place(new)
            # The class is a person's choice, so another must spare the entry some exception.
            if not after or (
                filed.cost < after.cost and len(filed.stated) < after.cost - before.cost
            ):
                after = filed
        self._rows[place] = row
        self._restate(place, Restatement(before, after))

    def remove(self, place: int) -> None:
        """Remove an old entry."""
        self._own_entry(place)
        self._removed.add(place)

    def add(self, row: int, entry: Node, file: str) -> str:
        """Add an entry to this original, or else to the last one, and return the file's name."""
        file = self._original(file)
        self._added[file].append(placement := self._filer(file).place(entry))
        if len(self.old.classes) > 1:
            self.new_classes[row] = placement.candidate.name
        return file

    def put(self, row: int, place: int | None, new: Node, home: Candidate, filed: Node) -> None:
        """Put an old or a new entry under a given class, where it states what `filed` does."""
        after = self._placement(new, home, filed.features)
        if place is None:
            self._added[list(self._sources)[-1]].append(after)
        else:
            self._rows[place] = row
            self._restate(place, Restatement(self._as_read(self._own_entry(place)), after))

    def with_atoms_apart(self, entry: Node, file: str) -> Node:
        """Divide a new entry's word forms into atoms, as the rules of a theory would build them."""
        return self._editor(self._original(file)).as_spelt([entry])[0]

    def _original(self, file: str) -> str:
        return file if file in self._sources else list(self._sources)[-1]

    def files(self) -> dict[str, bytes]:
        """Give each original's new bytes, which have been read back and compared."""
        if not (self._changed or self._removed or any(self._added.values())):
            return {name: source.data for name, source in self._sources.items()}
        if self._kind.has_grammars:
            self._find_namesakes()
        asked, notes = self._changed.copy(), self.notes.copy()
        files, wrong = self._attempt()
        if files is None and wrong and self._kind.has_rules:
            self._keep_values(wrong)
            files, _ = self._attempt()
        if files is not None:
            return files
        # A patch cannot follow every way of typing an entry.
        self._changed, self.notes = asked, notes
        for place, (before, after, _) in asked.items():
            if not wrong or after.entry.name in wrong:
                filed = self._filer(before.entry.file).place(after.entry)
                self._restate(place, Restatement(before, filed, afresh=True))
                message = f"{after.entry.name} is written afresh, as its text could not be patched"
                self.notes.append(_warning(message, before.entry))
        try:
            files, read_back = self._edited()
            verify(self._expected(), read_back, "the edited text")
        except LexconvError as error:
            message = "nothing is written, since the edits would leave these faults in the files"
            raise type(error)(Problem(message), *error.problems) from error
        return files

    def _find_namesakes(self) -> None:
        """Find what would come into force, or be left behind, when an entry loses its name."""
        from lexconv.formats.tdl import grammar_for
        from lexconv.formats.tdl.namesakes import Namesakes, warnings_on_other_definitions

        editors = (cast("TdlEditor", self._editor(file).of_format) for file in self._sources)
        ours = Namesakes(pair for editor in editors for pair in editor.definitions)
        grammar = grammar_for(list(self._sources.values()), self._options)
        theirs = Namesakes(grammar.loaded.definitions) if grammar else None
        for place in sorted({*self._changed, *self._removed}):
            entry, change = self.old.entries[place], self._changed.get(place)
            is_edited = bool(change and change.after.entry.name == entry.name)
            self.notes += warnings_on_other_definitions(
                entry, is_edited, ours, theirs, self._sources
            )
            if not is_edited:
                self._namesakes[place] = list(chain(*ours.around(entry)))
        raise_errors(
            other.problem(f"{other.name} is defined here too, so name this file as an original")
            for other in chain(*self._namesakes.values())
            if other.source.name not in self._sources
        )

    def _namesakes_in(self, file: str) -> tuple[list[Node], list[Edit]]:
        """Give the file's namesakes of removed entries, and the edits that rename the others."""
        from lexconv.formats.tdl.spelling import OWN_NAMES

        removed, edits = [], []
        for place, others in self._namesakes.items():
            entry, change = self.old.entries[place], self._changed.get(place)
            for other in (other for other in others if other.source.name == file):
                if not change:
                    removed.append(Node(entry.name, (), {}, file, other.line))
                # An entry that is written afresh takes in its own addenda.
                elif not (change.afresh and file == entry.file and other.line >= entry.line):
                    name = OWN_NAMES.escape(change.after.entry.name)
                    edits.append(Edit(other.start, other.start + len(other.name), name))
        return removed, edits

    def _attempt(self) -> tuple[dict[str, bytes] | None, dict[str, list[Difference]]]:
        """Give the files if they read as they should, or else what is wrong by entry, if known."""
        wrong: dict[str, list[Difference]] = {}
        with suppress(LexconvError):
            files, read_back = self._edited()
            expected = self._expected()
            with suppress(LexconvError):
                verify(expected, read_back)
                return files, wrong
            for difference in differences(expected, read_back):
                wrong.setdefault(difference.entry, []).append(difference)
        return None, wrong

    def _keep_values(self, wrong: dict[str, list[Difference]]) -> None:
        """Have entries state the values that would otherwise follow an edited one."""
        for place, full in enumerate(expand(self.old).entries):
            change = self._changed.get(place)
            found = wrong.get(change.after.entry.name if change else full.name, ())
            kept = {d.path: ABSENCE if d.left is None else d.left for d in found if d.path}
            if kept and place not in self._removed and full.file in self._sources:
                as_read = self._as_read(self.old.entries[place])
                before, after, _ = change or (as_read, as_read._replace(entry=full), False)
                unstated = {path: v for path, v in before.stated.items() if path not in kept}
                self._changed[place] = Restatement(
                    before._replace(stated=unstated), after._replace(stated=after.stated | kept)
                )
                named = ", ".join(map(paths.label, kept))
                message = f"{full.name} now states {named}, which would have followed the edit"
                self.notes.append(_warning(message, full))

    def _as_read(self, entry: Node) -> Placement:
        parent = entry.parents[0]
        return self._placement(entry, Candidate(parent, self._held[parent]), entry.features)

    def _own_entry(self, place: int) -> Node:
        entry = self.old.entries[place]
        if entry.file not in self._sources:
            message = f"{entry.name} differs in the table, so name this file as an original"
            raise LexconvError(Problem(message, entry.file, entry.line))
        return entry

    def _restate(self, place: int, change: Restatement) -> None:
        self._changed[place] = change
        old, new = change.before.candidate.name, change.after.candidate.name
        self.new_classes[self._rows[place]] = None if old == new else new

    def _placement(self, entry: Node, candidate: Candidate, own: Pairs) -> Placement:
        stems = {path: value for path, value in own.items() if path in self.old.hidden}
        return Placement(entry, candidate, stems, {p: v for p, v in own.items() if p not in stems})

    def _staying(self, before: Placement, old: Pairs, new: Node) -> Placement | None:
        """Place the edited entry in its old class, or return None if that does not allow it."""
        inherited, own = before.candidate.pairs, dict(before.entry.features)
        for path in old | new.features:
            value, given = new.features.get(path, ABSENCE), inherited.get(path, ABSENCE)
            if value == old.get(path):
                continue
            if same_value(value, given):
                own.pop(path, None)
            elif given in (ABSENCE, EMPTY_NODE) or self._overriding:
                own[path] = value
            else:
                return None
        if self._held_anything:
            alone = self.old.with_nodes(self.old.classes, [replace(before.entry, features=own)])
            try:
                [pairs] = full_entries(alone)
            except LexconvError:
                return None
            if pairs.keys() != new.features.keys() or not all(
                same_value(value, pairs[path]) for path, value in new.features.items()
            ):
                return None
        after = self._placement(new, before.candidate, own)
        admits = self._editor(before.entry.file).admits
        # A file may already have an entry where no new one would be put.
        as_it_was = before._replace(entry=before.entry.stating(old))
        is_allowed = admits(after) or not (ABSENCE in own.values() or admits(as_it_was))
        return after if is_allowed else None

    @cached_property
    def _held_anything(self) -> bool:
        return any(self._held.values())

    @cached_property
    def _overriding(self) -> bool:
        if self._kind.holds == "monotonic":
            return False
        from lexconv.filing.filer import overrides_anything

        return self._kind.has_rules or overrides_anything(self.old)

    def _editor(self, file: str) -> Editor:
        if file not in self._editors:
            assert self._kind.editor
            self._editors[file] = self._kind.editor(self._sources[file], self.old, self._options)
        return self._editors[file]

    def _filer(self, file: str) -> "Filer":
        if file not in self._filers:
            from lexconv.filing.filer import Filer

            editor = self._editor(file)
            self._filers[file] = Filer(
                self.old,
                overriding=self._overriding,
                more=editor.candidates(),
                admits=editor.admits,
            )
        return self._filers[file]

    def _edited(self) -> tuple[dict[str, bytes], Hierarchy]:
        """Give each file's new bytes, and what they read as."""
        files = {}
        for name, source in self._sources.items():
            changed = [each for each in self._changed.values() if each.before.entry.file == name]
            removed = [
                e for e in map(self.old.entries.__getitem__, self._removed) if e.file == name
            ]
            namesakes, renamings = self._namesakes_in(name) if self._namesakes else ([], [])
            removed += namesakes
            files[name] = source.data
            if changed or removed or renamings or self._added[name]:
                editor = self._editor(name)
                # An editor remembers the names that it has given, so each serves only once.
                del self._editors[name]
                try:
                    edits = update_edits(editor, changed, removed, self._added[name])
                    files[name] = editor.apply([*edits, *renamings])
                except UnicodeEncodeError as error:
                    letters = error.object[error.start : error.end]
                    message = f"this file is in {error.encoding}, which has no {letters}"
                    raise LexconvError(Problem(f"{message}; save it as UTF-8", name)) from error
        sources = [source.with_data(files[name]) for name, source in self._sources.items()]
        return files, read_sources(
            self._kind, sources, replace(self._options, loaded=dict(self._options.loaded))
        )

    def _expected(self) -> Hierarchy:
        """Give the entries that the edited files must hold. New ones follow their file's last."""
        last = {entry.file: place for place, entry in enumerate(self.old.entries)}
        entries = []
        for place, entry in enumerate(expand(self.old).entries):
            if place not in self._removed:
                entries.append(
                    self._changed[place].after.entry if place in self._changed else entry
                )
            if last[entry.file] == place:
                entries += (each.entry for each in self._added.get(entry.file, ()))
        entries += (p.entry for name, new in self._added.items() if name not in last for p in new)
        return Hierarchy([Node(ROOT, (), {})], entries)


def verify_in_place(lexicon: Hierarchy, edited: Input, output: str, options: Options) -> None:
    """Read an edited file back from its new place, where its includes must be found too."""
    kind, source = edited
    folder = source.folder if output == STREAM else FilePath(output).parent
    written = Source(output, source.data, source.encoding, folder)
    verify(lexicon, read_sources(kind, [written], options), output)


def _warning(message: str, entry: Node) -> Problem:
    return Problem(message, entry.file, entry.line, severity="warning")
