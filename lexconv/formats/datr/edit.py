"""Edits a DATR theory's text in place.

A new entry becomes a node after the last one. Where the classes build word forms, the node gives
just the stems, by equations that are modelled on those of an old entry.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from lexconv.filing.new_entries import with_atoms_apart
from lexconv.formats.common.comments import class_comments
from lexconv.formats.common.edit import Edit, at_end
from lexconv.formats.common.editor import Editor, comment_above
from lexconv.formats.common.names import Namespace
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr.dump import Dump
from lexconv.formats.datr.evaluator import Blank
from lexconv.formats.datr.gaps import GAP_NODES, MARK_PATH, gap_node_name, gap_nodes, typed_gaps
from lexconv.formats.datr.loader import load
from lexconv.formats.datr.models import Model, ModelFinder
from lexconv.formats.datr.parts import DatrNotation
from lexconv.formats.datr.selection import select
from lexconv.formats.datr.spelling import NODE_NAMES, spell_node, spell_path, spell_terms
from lexconv.formats.datr.terms import Atoms, Equation, Term
from lexconv.formats.datr.theory import Theory
from lexconv.formats.datr.values import (
    END_ATOM,
    KINDS_NODE,
    Column,
    Kind,
    decode,
    encode,
    feature_atoms,
    kinds_of,
)
from lexconv.formats.datr.write import capitalised, directive
from lexconv.model import (
    TYPE,
    Form,
    Group,
    Hierarchy,
    Node,
    Pairs,
    Path,
    Reference,
    Value,
    paths,
)
from lexconv.model.hierarchy import Span
from lexconv.model.inheritance import class_pairs
from lexconv.model.placement import Candidate, Placement
from lexconv.model.references import referenced_paths
from lexconv.model.values import ABSENCE, is_shared, spelling
from lexconv.morphology.fitting import forms_of

#: Stands around the number of a run of atoms, in a value that is decoded. No text has a surrogate.
_MARK = "\ud800"
_INDENT = "    "


class DatrEditor(Editor):
    """Plans the edits of one theory, which it evaluates to see how the old entries work."""

    def __init__(self, source: Source, hierarchy: Hierarchy, options: Options) -> None:
        super().__init__(source, hierarchy, options)
        self._theory = theory = load(source)
        self._entries, shown, _ = select(theory)
        self._dump = Dump(theory, shown, folds_calls=False)
        self._columns = [Column.of_atoms(atoms) for atoms in shown]
        self._atoms = dict(zip(self._columns, shown, strict=True))
        kinds = zip(self._columns, kinds_of(theory, shown).values(), strict=True)
        self._kinds = {TYPE: Kind("atom")} | {c.path: k for c, k in kinds if not c.is_sharing}
        places = {(s[0].place.line, NODE_NAMES.unescape(n)): n for n, s in theory.sentences.items()}
        self._nodes: dict[str | None, str] = {
            node.name: places.get((node.line, node.name), node.name)
            for node in hierarchy.classes
            if node.file
        }
        # A class without a parent is in the hierarchy only once it has members.
        self._hidden = {NODE_NAMES.unescape(node): node for node in theory.hidden or ()}
        self._stem_kind = next((kind for kind in self._kinds.values() if kind.is_form), Kind())
        self._lefts = {left for shape in theory.shapes for left in shape.slots}
        self._names = Namespace(NODE_NAMES, taken=[*theory.sentences, KINDS_NODE])
        self._gap_nodes = {gap.value: name for name, gap in gap_nodes(theory).items()}
        self._known = len(self._atoms), len(self._gap_nodes)
        self._places = places
        self.notation = self._notation = DatrNotation()

    @cached_property
    def _models(self) -> dict[str, Model]:
        if self._stem_kind.is_form and self.hierarchy.hidden and self.has_plain_rules():
            # The hierarchy itself has all the rules of a theory that lexconv wrote.
            return {}
        found = ModelFinder(self._theory, self._dump.paths).models(self._entries)
        return {str(number): model for number, model in enumerate(found)}

    def has_plain_rules(self) -> bool:
        """Tell whether the classes build values from paths alone, without calling on a node."""
        return self._lefts.issuperset(map(self._path_atoms, self.hierarchy.hidden))

    def candidates(self) -> Iterator[Candidate]:
        """Offer a model for each way in which entries give stems to a class, or combine classes."""
        shown, names = self._dump.paths, {node: name for name, node in self._nodes.items() if name}
        joins = {
            frozenset(node.parents): node.name
            for node in self.hierarchy.classes
            if self._is_join(node.name)
        }
        for key, model in self._models.items():
            values, runs = model.theorems.fixed | model.theorems.open, model.open_runs()
            if any(self._columns[at].is_sharing for at in values):
                continue
            stated = {equation.rule.path for equation, _ in model.equations}
            cost = sum(bool(e.rule.path) and runs.isdisjoint(own) for e, own in model.equations)
            pairs = {self._columns[at].path: self._pattern(at, values[at]) for at in values}
            fixed = frozenset(self._columns[at].path for at in values if shown[at] in stated)
            parents = [names[node] for node in model.parents if node in names]
            main = parents[0] if parents else self.hierarchy.classes[0].name
            yield Candidate(joins.get(frozenset(parents), main), pairs, key, cost, fixed)

    def _is_join(self, name: str | None) -> bool:
        """Tell whether a class only stands for an entry's several parents, and is no node."""
        return name in self._nodes and self._nodes[name] not in self._theory.nodes

    def as_spelt(self, entries: list[Node]) -> list[Node]:
        return with_atoms_apart(entries, self.spaced_forms())

    def spaced_forms(self) -> Iterator[dict[Path, Form]]:
        for candidate in self.candidates():
            yield {
                path: value
                for path, value in candidate.pairs.items()
                if isinstance(value, Form)
                if not self._kind(path).is_form
            }

    def _kind(self, path: Path) -> Kind:
        return self._kinds.get(path, Kind())

    def _pattern(self, position: int, atoms: Atoms) -> Value:
        """Decode a path's value, with references to stems where an entry's own atoms go."""
        marked = tuple(f"{_MARK}{a.run}{_MARK}" if type(a) is Blank else a for a in atoms)
        return _with_stems(decode(marked, self._kind(self._columns[position].path)))

    def admits(self, placement: Placement) -> bool:
        """Refuse a class that would give the entry a path which it does not have."""
        candidate = placement.candidate
        if candidate.model is not None or candidate.name not in self._nodes:
            return True
        if self._is_join(candidate.name):
            return False
        own = placement.stems | placement.stated
        helpers = referenced_paths((candidate.pairs | own).values()) & self.hierarchy.hidden
        # A helper that no equation defines stands for a descriptor, which only a model can repeat.
        if not self._lefts.issuperset(map(self._path_atoms, helpers)):
            return False
        if ABSENCE in own.values() and not self._can_have_gaps:
            return False
        free, contextual = self._dump.inheritable(self._nodes[candidate.name])
        present = placement.entry.features
        if helpers:
            present = candidate.pairs | own | present
        shared = [path for path, value in present.items() if is_shared(value)]
        return all(
            (path := self._columns[position].path) in present
            or not set(shared).isdisjoint(paths.prefixes(path))
            for position in (*free, *contextual)
        )

    @property
    def _can_have_gaps(self) -> bool:
        """Tell whether a node for gaps can be added without becoming an entry or an attribute."""
        return self._theory.hidden is not None and self._theory.shown is not None

    def spans(self, entry: Node) -> list[Span]:
        sentences = self._theory.sentences.get(self._places.get((entry.line, entry.name), ""), [])
        text = self.source.text
        return [self._notation.span(text, s.offset) for s in sentences if s.source is self.source]

    def definition(self, placement: Placement, old: Node) -> str:
        name = placement.entry.name
        node = (
            spell_node(self._places[old.line, name])
            if name == old.name
            else self._names.claim(name)
        )
        return _sentence(node, self._body(placement, as_read=placement.entry is old))

    def add_entries(self, placements: list[Placement], removed: int = 0) -> list[Edit]:
        known, known_gaps = self._known
        nodes = "\n".join(
            comment_above(placement.entry, "% {}\n")
            + _sentence(self._names.claim(placement.entry.name), self._body(placement))
            + "\n"
            for placement in placements
        )
        for gap, name in list(self._gap_nodes.items())[known_gaps:]:
            mark = "" if gap == ABSENCE else f" {spell_terms([str(gap)])}"
            nodes += f"\n% A path that leads here has no value.\n{name}:\n"
            nodes += f"{_INDENT}{spell_path(MARK_PATH)} =={mark}\n.\n\n#hide {name}.\n"
        edits = [after_sentences(self._theory, nodes, "hide|show|eof")] if nodes else []
        if self._theory.shown is not None and (more := list(self._atoms.values())[known:]):
            edits.append(
                after_sentences(self._theory, directive("show", map(spell_path, more)), "eof")
            )
        return edits

    def add_classes(self, grown: Hierarchy) -> tuple[list[Edit], dict[str, str]]:
        """Return the edits that add the classes which only `grown` has, and their names as read.

        A class below one that is no node of the theory is left out.
        """
        known = {node.name for node in self.hierarchy.classes}
        new = []
        for node in grown.classes:
            if node.name not in known and node.parents:
                if any(self._is_join(p) or p not in known for p in node.parents):
                    continue
                known.add(node.name)
                self._nodes[node.name] = self._names.claim(capitalised(node.name))
                new.append(node)
        if not new:
            return [], {}
        names = {node.name: self._nodes[node.name] for node in new}
        comments, held = class_comments(grown, names=names), class_pairs(grown)
        sentences = (
            "".join(f"% {line}\n" for line in comments[node.name]) + self._class(node, held) + "\n"
            for node in new
        )
        text = "\n".join([*sentences, directive("hide", names.values())])
        edits = [after_sentences(self._theory, text, "hide|show|eof"), *self.add_entries([])]
        return edits, {name: NODE_NAMES.unescape(node) for name, node in names.items()}

    def _class(self, node: Node, held: dict[str, Pairs]) -> str:
        main, *others = node.parents
        stems = {path: v for path, v in node.features.items() if path in self.hierarchy.hidden}
        stated = {path: v for path, v in node.features.items() if path not in stems}
        whole = node.stating(held[node.name])
        body = list(self._body(Placement(whole, Candidate(main, held[main]), stems, stated)))
        pointers = {
            self._path_atoms(path): spell_node(self._nodes[other])
            for other in others
            for path in held[other]
            if path not in held[main] and path not in node.features
        }
        return _sentence(self._nodes[node.name], [*body, *pointers.items()])

    def _body(
        self, placement: Placement, as_read: bool = False
    ) -> Iterator[tuple[tuple[Term, ...], str]]:
        """Yield the left and right side of each of a new node's equations."""
        entry, candidate, stems, stated = placement
        if candidate.model is not None:
            yield from self._modelled_on(self._models[candidate.model], stems)
        elif parent := self._nodes.get(candidate.name) or self._hidden.get(candidate.name or ""):
            yield (), spell_node(parent)
        for path, stem in stems.items() if candidate.model is None else ():
            yield self._path_atoms(path), self._right_side(stem, self._stem_kind)
        if not as_read:
            stated = self._with_longer_paths(stated, entry.features | stated)
        cells = forms_of(candidate.pairs).keys() - self.hierarchy.hidden
        gaps = typed_gaps(stated.items(), cells, [candidate.pairs | stems | stated])
        for path, value in stated.items():
            if is_shared(value):
                home = feature_atoms(value.text)
                yield feature_atoms(path), f'"{spell_path(home)}"'
                yield self._left_side(Column(path, is_sharing=True)), spell_terms(home)
            else:
                right = self._right_side(value, self._kind(path), (path, value) in gaps)
                yield self._left_side(Column(path)), right

    def _right_side(self, value: Value, kind: Kind, is_gap: bool = False) -> str:
        if not ((is_gap or value in GAP_NODES) and self._can_have_gaps):
            return spell_terms(encode(value, kind, self._path_atoms))
        if value not in self._gap_nodes:
            self._gap_nodes[value] = self._names.claim(gap_node_name(value))
        return self._gap_nodes[value]

    def _path_atoms(self, path: Path) -> Atoms:
        """Spell a path as the theory does, with an end marker if it has one there."""
        plain = feature_atoms(path)
        ended = (*plain, END_ATOM)
        return self._atoms.get(Column(path), ended if ended in self._lefts else plain)

    def _with_longer_paths(self, stated: Pairs, pairs: Pairs) -> Pairs:
        """Add the pairs and gaps that a stated path would hide, as it answers for longer paths."""
        gaps = [column.path for column in self._columns if not column.is_sharing]
        if self._can_have_gaps:
            pairs = pairs | {path: ABSENCE for path in gaps if path not in pairs}
        lefts = {self._left_side(Column(p)) for p, value in stated.items() if not is_shared(value)}
        return {
            path: value
            for path, value in pairs.items()
            for atoms in [self._atoms.get(Column(path), ())]
            if path in stated or any(atoms[:end] in lefts for end in range(len(atoms)))
        }

    def _left_side(self, column: Column) -> Atoms:
        return self._atoms.setdefault(column, column.atoms())

    def _modelled_on(self, model: Model, stems: Pairs) -> Iterator[tuple[tuple[Term, ...], str]]:
        """Yield the model's equations, with the new stems in the place of its own."""
        open_runs = model.open_runs()
        for equation, numbers in model.equations:
            if all(_stem_path(run) in stems for run in open_runs.intersection(numbers)):
                runs = tuple(
                    self._stem_atoms(stems[_stem_path(run)]) if run in open_runs else atoms
                    for run, atoms in zip(numbers, equation.runs, strict=True)
                )
                yield equation.rule.path, spell_terms(Equation(equation.rule, runs).terms())

    def _stem_atoms(self, stem: Value) -> Atoms:
        terms = encode(spelling(stem) or "", Kind(is_form=self._stem_kind.is_form), feature_atoms)
        return tuple(map(str, terms))


def after_sentences(theory: Theory, addition: str, keywords: str) -> Edit:
    """Insert before the first of these directives after the last sentence, or at the end."""
    source = theory.source
    sentences = (s for found in theory.sentences.values() for s in found)
    last = max((s.offset for s in sentences if s.source is source), default=0)
    opening = re.compile(rf"^[ \t]*#[ \t]*({keywords})\b", re.MULTILINE)
    if closing := opening.search(source.text, last):
        return Edit(closing.start(), closing.start(), addition + "\n")
    return at_end(source, addition)


def _sentence(node: str, body: Iterable[tuple[tuple[Term, ...], str]]) -> str:
    equations = (f"{_INDENT}{spell_path(left)} == {right}".rstrip() for left, right in body)
    return "\n".join([f"{node}:", *equations, "."])


def _stem_path(run: int | str) -> Path:
    return f"{_MARK}{run}"


def _with_stems(value: Value) -> Value:
    """Turn the marked numbers in a decoded value into references to stems."""
    if isinstance(value, Group):
        return Group(value.kind, tuple(map(_with_stems, value.members)))
    pieces = (spelling(value) or "").split(_MARK)
    if len(pieces) == 1:
        return value
    return Form.of(Reference(_stem_path(p)) if n % 2 else p for n, p in enumerate(pieces))
