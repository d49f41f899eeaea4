"""Edits a DATR theory's text in place.

The writer says which equations an entry's place calls for. They are then evaluated among the
theory's nodes, and the entry states each value that does not come out right.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import starmap

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.common.comments import class_comments
from lexconv.formats.common.edit import Edit
from lexconv.formats.common.editor import Editor
from lexconv.formats.common.names import Namespace
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr.directives import after_sentences, missing_directives, without_paths
from lexconv.formats.datr.drafts import Draft, Drafts
from lexconv.formats.datr.gaps import typed_gaps
from lexconv.formats.datr.loader import load
from lexconv.formats.datr.mentions import dangling, renamings
from lexconv.formats.datr.own_columns import OwnColumns
from lexconv.formats.datr.parts import DatrNotation
from lexconv.formats.datr.places import Places
from lexconv.formats.datr.read import selected
from lexconv.formats.datr.selection import select
from lexconv.formats.datr.sound_nodes import morph_paths
from lexconv.formats.datr.spelling import NODE_NAMES, sentence, spell_node, spell_path, spell_terms
from lexconv.formats.datr.terms import Atoms, Descriptor, Equation, Pattern, nested, with_nodes
from lexconv.formats.datr.unrecorded import has_lists, without_list
from lexconv.formats.datr.unshown import Unshown
from lexconv.formats.datr.values import KINDS_NODE, Column
from lexconv.formats.datr.write import (
    EMPTY_CLASS,
    NodeWriter,
    capitalised,
    defining_paths,
    gap_sentence,
    lines,
)
from lexconv.model import Hierarchy, Node, Pairs, Path
from lexconv.model.hierarchy import Span
from lexconv.model.inheritance import class_pairs
from lexconv.model.paths import UNRECORDED
from lexconv.model.placement import Candidate, Placement
from lexconv.model.unrecorded import unrecorded_cells
from lexconv.model.values import ABSENCE, EMPTY_NODE, is_shared, same_value
from lexconv.morphology.fitting import forms_of
from lexconv.morphology.marks import is_unrecorded


class DatrEditor(Editor):
    """Plans the edits of one theory."""

    def __init__(self, source: Source, hierarchy: Hierarchy, options: Options) -> None:
        super().__init__(source, hierarchy, options)
        self.notation = DatrNotation()
        self._theory, (_, self._shown, _) = selected(source, options)
        firsts = (sentences[0] for sentences in self._theory.sentences.values())
        self._nodes = {(s.source.name, (s.offset, s.end)): s.node for s in firsts}
        self._entries = dict.fromkeys(filter(None, map(self._node_of, hierarchy.entries)))
        self._classes = {c.name: node for c in hierarchy.classes if (node := self._node_of(c))}
        self._columns = OwnColumns(
            self._theory,
            self._shown,
            lambda name: self._names.claim(name),
            morph_paths(hierarchy.pairs()),
        )
        self._old_gaps = set(self._columns.gap_nodes)
        self._places = Places(
            self._theory, hierarchy, self._columns, dict(self._classes), list(self._entries)
        )
        self._unshown = Unshown(self._theory, self._shown)
        self._drafts = Drafts(self._theory, self._columns)
        self._writer = NodeWriter(self._columns)

        self._new = hierarchy
        self._dropped: frozenset[Path] = frozenset()
        self._renamed: dict[str, str] = {}
        #: The sentences that are added besides those of entries and gaps, and the new classes.
        self._sentences: list[str] = []
        self._new_classes: list[str] = []
        #: What each old entry's place called for, and the equations that the edit replaces.
        self._before: dict[str, Draft] = {}
        self._replaced: set[tuple[str, Pattern]] = set()
        self._has_directives = self._theory.shown is not None

    def _node_of(self, node: Node) -> str:
        return self._nodes.get((node.file, node.span or (0, 0)), "")

    @cached_property
    def _names(self) -> Namespace:
        """The name of an entry that is removed or renamed is free, unless it is a class's too."""
        kept = {(self._node_of(entry), entry.name) for entry in self._new.entries}
        old = {(self._node_of(entry), entry.name) for entry in self.hierarchy.entries}
        freed = {node for node, _ in old - kept} - self._word_classes
        return Namespace(NODE_NAMES, taken=[*self._theory.sentences.keys() - freed, KINDS_NODE])

    def has_plain_rules(self) -> bool:
        # A word that is a class too could come to stand below itself.
        return not (self._places.calls or self._word_classes)

    def candidates(self) -> Iterator[Candidate]:
        return self._places.candidates()

    def admits(self, placement: Placement) -> bool:
        return self._places.admits(placement)

    def as_spelt(self, entries: list[Node]) -> list[Node]:
        return self._places.as_spelt(entries)

    def unshown(self) -> list[Pairs]:
        now_shown = list(self._columns.shown)[len(self._shown) :]
        nodes = map(self._node_of, self.hierarchy.entries)
        return [self._unshown.pairs(node, now_shown) if node else {} for node in nodes]

    def spans(self, entry: Node) -> list[Span]:
        sentences = self._theory.sentences.get(self._node_of(entry), ())
        return [(s.offset, s.end) for s in sentences if s.source is self._theory.source]

    def declare(self, new: Hierarchy, classes: list[Node]) -> list[Edit]:
        self._new = new
        self._dropped = new.hidden.intersection(column.path for column in self._columns.atoms)
        old_names = {self._node_of(entry): entry.name for entry in self.hierarchy.entries}
        for entry in new.entries:
            if (node := self._node_of(entry)) and entry.name != old_names.get(node, entry.name):
                self._renamed[node] = self._names.claim(entry.name)
                self._define(node, self._drafts.of(node))
        self._classes |= {c.name: self._names.claim(capitalised(c.name)) for c in classes}
        comments = class_comments(new, names=self._classes) if classes else {}
        for each in classes:
            node, pairs = self._classes[each.name], without_list(self._held[each.name])
            draft = self._written(pairs, each.parents, defining_paths(each)) or dict(EMPTY_CLASS)
            self._drafts.define(node, draft)
            self._new_classes.append(node)
            self._sentences.append(sentence(node, lines(draft.items()), comments[each.name]))
        dropped = {a for column, a in self._columns.atoms.items() if column.path in self._dropped}
        return list(without_paths(self._theory, dropped))

    def definition(self, placement: Placement, old: Node) -> str:
        node = self._node_of(old)
        draft, name = self._drafts.of(node), node
        if placement.entry is old:
            self._before[node] = self._called_for(placement)
        else:
            typed, before, after = dict(draft), self._before[node], self._called_for(placement)
            draft = {
                left: right for left, right in draft.items() if left in after or left not in before
            }
            draft |= {left: right for left, right in after.items() if before.get(left) != right}
            self._state_values(draft, placement.entry, node)
            self._replaced.update((node, left) for left in typed if typed[left] != draft.get(left))
            self._define(node, draft)
            name = self._renamed.get(node, node)
        return sentence(spell_node(name), lines(draft.items())).rstrip()

    def _define(self, node: str, draft: Draft) -> None:
        """Let the drafts see an entry that others inherit from as it will be."""
        if node in self._word_classes:
            self._drafts.define(node, draft)
            self._drafts.define(self._renamed.get(node, node), draft)

    @cached_property
    def _word_classes(self) -> set[str]:
        return self._entries.keys() & self._classes.values()

    def rewritten(self, placement: Placement, old: Node) -> str:
        message = f"the equations of {old.name} cannot be changed one by one; edit it by hand"
        raise LexconvError(Problem(message, old.file, old.line))

    def to_cut(self, removed: list[Node]) -> list[Node]:
        """A start file is to hold just the input, so an entry that another needs is hidden."""
        going = {self._node_of(entry): entry for entry in removed}
        while self.options.for_classes and (
            needed := dict(dangling(self._theory, going, self._replaced))
        ):
            self._has_directives = True
            for node in needed:
                del self._entries[node]
                entry = going.pop(node)
                message = f"the input lacks {node}, but another node refers to it, so it is hidden"
                self.notes.append(Problem(message, entry.file, entry.line, severity="warning"))
        return list(going.values())

    def mentions(self, names: Sequence[tuple[Node, str | None]]) -> list[Edit]:
        removed = {self._node_of(entry) for entry, name in names if name is None}
        cited = dangling(self._theory, removed & self._entries.keys(), self._replaced)
        raise_errors(problem for _, problem in cited)
        return list(renamings(self._theory, self._renamed))

    def add_entries(self, placements: list[Placement], removed: int = 0) -> list[Edit]:
        drafts = list(map(self._called_for, placements))
        added = []
        for draft, (entry, *_) in zip(drafts, placements, strict=True):
            self._state_values(draft, entry)
            comment = entry.about.comment if entry.about else ()
            added.append(sentence(self._names.claim(entry.name), lines(draft.items()), comment))
        gaps = [pair for pair in self._columns.gap_nodes.items() if pair[0] not in self._old_gaps]
        added = [*self._sentences, *added, *starmap(gap_sentence, gaps)]
        edits = [after_sentences(self._theory, "\n".join(added))] if added else []
        self._has_directives |= bool(gaps or self._new_classes or self._dropped)
        return [*edits, *self._directives()] if self._has_directives else edits

    def apply(self, edits: Iterable[Edit]) -> bytes:
        """Some implementations refuse directives, so a theory gets its first only if it must."""
        edits = list(edits)
        plain = super().apply(edits)
        if self._has_directives or self._reads_rightly(self.source.with_data(plain)):
            return plain
        return super().apply([*edits, *self._directives()])

    def _reads_rightly(self, edited: Source) -> bool:
        theory, hidden = load(edited), set(self._hidden_nodes())
        entries, found, notes = select(theory, doubts="error")
        used = set(self._new.paths())
        lacking = (Column.of_atoms(atoms).path for atoms in self._columns.shown.keys() - found)
        return (
            entries == [node for node in theory.nodes if node not in hidden]
            and all(note.severity != "error" for note in notes)
            and self._columns.shown.keys() >= set(found)
            and used.isdisjoint(lacking)
        )

    def _hidden_nodes(self) -> list[str]:
        old = [node for node in self._theory.nodes if node not in self._entries]
        return list(dict.fromkeys([*old, *self._new_classes, *self._columns.gap_nodes.values()]))

    def _directives(self) -> Iterator[Edit]:
        shown = [a for a in self._columns.shown if Column.of_atoms(a).path not in self._dropped]
        return missing_directives(self._theory, self._hidden_nodes(), shown)

    @cached_property
    def _held(self) -> dict[str, Pairs]:
        return class_pairs(self._new)

    def _called_for(self, placement: Placement) -> Draft:
        """Give the equations that put an entry in its place."""
        _, candidate, stems, stated = placement
        gaps = unrecorded_cells((stems | stated).get(UNRECORDED))
        if has_lists(self._theory):
            cells = forms_of(candidate.pairs).keys() - self._new.hidden
            gaps |= {p: value for p, value in stated.items() if p in cells and is_unrecorded(value)}
        stated = {path: value for path, value in stated.items() if path not in gaps}
        self._include(map(Column, gaps))
        draft = self._placed(candidate, without_list(stems), without_list(stated))
        self._drafts.set_unrecorded(draft, gaps)
        return draft

    def _placed(self, candidate: Candidate, stems: Pairs, stated: Pairs) -> Draft:
        pairs = without_list(candidate.pairs) | stems | stated
        cells = forms_of(candidate.pairs).keys() - self._new.hidden
        self._columns.typed_gaps = typed_gaps(stated.items(), cells, [pairs])
        if candidate.model is None:
            return self._written(pairs, [candidate.name or ""], stems | stated)
        atoms = {path: self._columns.stem_atoms(stem) for path, stem in stems.items()}
        equations = list(self._places.models[candidate.model].with_stems(atoms))
        self._refuse_removed(equations)
        copied = {e.rule.path: spell_terms(with_nodes(e.terms(), self._renamed)) for e in equations}
        return copied | self._written(stated, [])

    def _refuse_removed(self, copied: list[Equation]) -> None:
        """A model word's equations may cite an entry that this edit removes."""
        terms = nested(term for equation in copied for term in equation.rule.terms)
        cited = {term.node or "" for term in terms if isinstance(term, Descriptor)}
        if not (words := cited & self._entries.keys()) or self.options.for_classes:
            return
        for node in sorted(words.difference(map(self._node_of, self._new.entries))):
            message = f"an entry would inherit from {node}; remove that in an earlier update"
            raise LexconvError(Problem(message, self.source.name))

    def _written(self, pairs: Pairs, parents: Iterable[str], stated: Iterable[Path] = ()) -> Draft:
        """Have the writer state these pairs below these classes. A dropped path is left alone."""
        if left_out := self._places.calls | self._dropped:
            pairs = {path: value for path, value in pairs.items() if path not in left_out}
        self._include(Column(path, is_shared(value)) for path, value in pairs.items())
        return dict(self._writer.equations(pairs, dict(self._parent_nodes(parents)), stated))

    def _parent_nodes(self, names: Iterable[str]) -> Iterator[tuple[str, Pairs]]:
        for name in names:
            if node := self._classes.get(name):
                yield spell_node(self._renamed.get(node, node)), self._held[name]
            else:
                yield from self._parent_nodes(self._parents.get(name, ()))

    @cached_property
    def _parents(self) -> dict[str, tuple[str, ...]]:
        return {node.name: node.parents for node in self._new.classes}

    def _include(self, columns: Iterable[Column]) -> None:
        if new := self._columns.include(columns, self._new.hidden):
            self._writer = NodeWriter(self._columns)
            for path in filter(self._columns.shown.__contains__, new):
                self._stop_defaults(path)

    def _stop_defaults(self, path: Atoms) -> None:
        """Keep the classes' defaults from giving the old entries a value at a new path."""
        for node in dict.fromkeys(self._unshown.leaking_nodes(self._entries, path)):
            if node not in self._entries:
                gap: Draft = {path: self._columns.gap_node(ABSENCE)}
                self._drafts.define(node, self._drafts.of(node) | gap)
                about = f"The default of {node} does not hold for {spell_path(path)}."
                self._sentences.append(sentence(spell_node(node), lines(gap.items()), [about]))

    def _state_values(self, draft: Draft, entry: Node, node: str = "") -> None:
        """Add equations until the draft gives just the entry's values. `node` is the old one."""
        wanted = entry.features
        listed = self._drafts.unrecorded(draft).items()
        gaps = {cell: mark for cell, mark in listed if wanted.get(cell, ABSENCE) == mark}
        self._drafts.set_unrecorded(draft, gaps)
        while True:
            found = self._drafts.pairs(draft)
            wrong = {}
            for path in () if found == wanted else found | wanted:
                have, want = found.get(path, ABSENCE), wanted.get(path, ABSENCE)
                is_structure = is_shared(have) or is_shared(want) or have == EMPTY_NODE
                if is_structure or same_value(have, want) or path in self._new.hidden:
                    continue
                # A path that is shown only now keeps the value that the entry had there.
                if path in wanted or not node or path not in self._unshown.pairs(node):
                    self._include([Column(path)])
                    wrong[self._columns.atoms[Column(path)]] = self._columns.right_side(path, want)
            if wrong.items() <= draft.items():
                return
            draft.update(wrong.items())
