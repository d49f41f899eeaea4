"""Writes the entries, classes and declarations of an edit, in the names that its files use."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from lexconv.formats.common.edit import Edit
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.tdl import grammar_for
from lexconv.formats.tdl.editing.declaring import Declarations
from lexconv.formats.tdl.editing.namesakes import Namesakes
from lexconv.formats.tdl.memo import Memo
from lexconv.formats.tdl.orthography import writing_order
from lexconv.formats.tdl.small_grammar import added_words
from lexconv.formats.tdl.syntax.includes import load
from lexconv.formats.tdl.syntax.layout import Layout, is_structural
from lexconv.formats.tdl.syntax.parts import located, within
from lexconv.formats.tdl.syntax.spelling import (
    NAMES,
    OWN_NAMES,
    OWN_TYPES,
    SELF,
    TOP,
    WORDS,
    OwnNames,
    is_atom,
    quoted,
    type_text,
    with_brackets_escaped,
)
from lexconv.formats.tdl.syntax.tree import Definition, used_features
from lexconv.formats.tdl.syntax.types_or_entries import divide_definitions, has_orthography
from lexconv.formats.tdl.writing.definitions import (
    Definitions,
    literals_of,
    spelt_supertypes,
    spelt_value,
)
from lexconv.formats.tdl.writing.write import BUILT_IN_NAMES, has_declared_types
from lexconv.model import DOC, TYPE, Hierarchy, Node, Pairs, Value
from lexconv.model.hierarchy import Span
from lexconv.model.order import parents_first
from lexconv.model.paths import paths_above
from lexconv.model.placement import Placement
from lexconv.model.values import atom, spelling


class EditedTexts:
    """Serves all the files of one edit, since one may define the types that another uses."""

    def __init__(self, sources: Sequence[Source], hierarchy: Hierarchy, options: Options) -> None:
        self._sources, self._hierarchy, self._literals = sources, hierarchy, options.literals
        self.definitions = load(sources).definitions
        self.namesakes = Namesakes(self.definitions)
        self.grammar = grammar_for([], options)
        self._grammar_types = self.grammar.inventory.types if self.grammar else {}
        self.divided = divide_definitions(
            self.definitions, self._grammar_types, options.for_classes
        )
        types = self.divided.types.definitions
        spelt = {(d.source.name, (d.start, d.end)): d.name for d in types.values()}
        self._class_names = {
            node.name: spelt.get((node.file, node.span), NAMES.escape(node.name))
            for node in hierarchy.classes
            if node.span
        }
        self._new, self._for_classes = hierarchy, options.for_classes
        self._classes: list[Node] = []
        #: Whether an old entry has an orthography, and whether a new or edited one has none.
        self._goes_by_orthography = any(map(has_orthography, hierarchy.entries))
        self._lacks_orthography = False
        self._new_names: dict[tuple[str, Span | None], str] = {}

        taken = [TOP, *(definition.name for definition, _ in self.definitions)]
        self._entry_names = OwnNames(OWN_NAMES, taken)
        examples = {definition.outline: definition for definition, _ in self.definitions}.values()
        used = {word.lower() for d in examples for word in d.outline.words if isinstance(word, str)}
        is_sketch = options.for_classes and not self.grammar and not has_declared_types(hierarchy)
        reserved = (*BUILT_IN_NAMES, *self._grammar_types, *(() if is_sketch else used))
        self._type_names = OwnNames(OWN_TYPES, [*taken, *reserved])
        shapes = {definition.shape for definition in examples}
        self._features = {f.lower() for shape in shapes for f in used_features(shape.terms)}
        #: None where the types belong to a grammar.
        self.declarations: Declarations | None = None
        if types and not has_declared_types(hierarchy):
            classes = {name.lower() for name in self._class_names.values()}
            foreign = used & classes if is_sketch else used - types.keys()
            self.declarations = Declarations(
                self.divided.types, classes, self._type_names, foreign, self._features
            )

    def claim(self, name: str) -> str:
        """Spell a new entry's name, which no new type may then take."""
        self._type_names.claim(name)
        return self._entry_names.claim(name)

    def new_name(self, entry: Node, name: str) -> str:
        """Spell the name that an old entry gets, in the same way wherever it stands."""
        if (key := (entry.file, entry.span)) not in self._new_names:
            is_respelt = name.lower() == entry.name.lower()
            self._new_names[key] = OWN_NAMES.escape(name) if is_respelt else self.claim(name)
        return self._new_names[key]

    def without_type_names(self, names: Iterable[str]) -> set[str]:
        """Give those of the entries' names that can only mean the entry where a type may stand."""
        if self.grammar or self.declarations:
            return set(names).difference(self._grammar_types, self.divided.types.definitions)
        return self.divided.parent_entries.intersection(names)

    def _keys(self, parents: Iterable[str | None]) -> list[str]:
        return [self._class_names[p].lower() for p in parents if p and p in self._class_names]

    def _stated(self, placement: Placement) -> Pairs:
        words = added_words(placement.entry) if WORDS.lower() in self._features else {}
        pairs = placement.stems | placement.stated | words
        # Only a type can have features, so another value beside features needs one of its own.
        inner = paths_above([*pairs, *placement.candidate.pairs]) if self.declarations else ()
        awkward = {
            p for p in inner if p in pairs and not (is_structural(pairs[p]) or is_atom(pairs[p]))
        }
        return {f"{path}|{SELF}" if path in awkward else path: v for path, v in pairs.items()}

    def admits(self, placement: Placement) -> bool:
        """Say whether the declarations allow an entry in this place."""
        parents, pairs = self._keys([placement.candidate.name]), placement.stems | placement.stated
        return not self.declarations or self.declarations.admits(parents, pairs, self._for_classes)

    def declare(self, placement: Placement) -> None:
        """Plan the declarations that an entry needs in this place."""
        self._lacks_orthography |= not has_orthography(placement.entry)
        if self.declarations:
            parents = self._keys([placement.candidate.name])
            self.declarations.declare(parents, self._stated(placement))

    def add_classes(self, new: Hierarchy, classes: list[Node]) -> None:
        """Name and write these classes of `new`, and plan the declarations that they need."""
        for entry in new.entries if classes or self._for_classes else ():
            self._type_names.claim(entry.name)
        if self.declarations and self._for_classes:
            # A start file may be a sketch, which declares less than its classes use.
            for node in (node for node in self._hierarchy.classes if node.span):
                self.declarations.declare(self._keys([node.name]), node.features)
        if not classes:
            return
        literals = literals_of(definition for definition, _ in self.definitions)
        self._new = new
        for node in classes:
            if node.features.keys() == {TYPE} and not self._keys(node.parents):
                # A class that only names a declared type is that type.
                self._class_names[node.name] = self._writer.supertypes(node)
                continue
            name = self._class_names[node.name] = self._type_names.claim(node.name)
            if self.declarations:
                self.declarations.add_class(name, self._keys(node.parents), node.features)
            self._classes.append(node.stating(self._spelt(node.features, literals)))

    def entry(self, name: str, placement: Placement, old: Iterable[Definition] = ()) -> str:
        """Write an entry. Its strings are spelt as in its `old` text."""
        pairs = self._spelt(self._stated(placement), self._literals | literals_of(old))
        return self._writer.layout.definition(name, self.supertypes(placement), pairs)

    def supertypes(self, placement: Placement) -> str:
        """Write the conjunction of types that an entry in this place is defined from."""
        parents = (placement.candidate.name,) if placement.candidate.name else ()
        if self.declarations and not self._keys(parents):
            return self.declarations.top_for(self._stated(placement))
        return self._writer.supertypes(Node("", parents, placement.stated))

    @cached_property
    def _writer(self) -> Definitions:
        layout = Layout(writing_order(self._hierarchy), Memo(self._feature), _word)
        declared = Memo[Value, str](lambda value: spelt_supertypes(value, _type_name))
        return Definitions(self._hierarchy, layout, self._class_names, [], declared)

    def _feature(self, feature: str) -> str:
        """Spell a feature so that every compiler reads it, unless it is a grammar's or in use."""
        plain = NAMES.escape(feature)
        is_given = not self.declarations or plain.lower() in self._features
        return plain if is_given else OWN_NAMES.escape(feature)

    def _spelt(self, pairs: Pairs, literals: dict[Value, str]) -> Pairs:
        """Replace each value by the word for it."""
        spelt = dict(pairs)
        for path, value in pairs.items():
            if path in (DOC, TYPE) or is_structural(value):
                continue
            if not self.declarations:
                word = spelt_value(value, _type_name, literals)
            else:
                literal = literals.get(value) or with_brackets_escaped(quoted(value))
                word = self.declarations.word(path, value) or literal
            spelt[path] = atom(word)
        return spelt

    def needs_environments(self) -> bool:
        """Tell whether a type could be taken for an entry, or an entry for a type."""
        if self._sources[1:] or self.divided.parent_entries:
            return False
        is_odd = self._goes_by_orthography and self._lacks_orthography
        has_types = (self._for_classes or is_odd) and self.divided.types.definitions
        return bool(has_types or self._classes)

    def has_new_carriers(self) -> bool:
        """Tell whether a new type has features, and so could be taken for an entry."""
        additions = self.declarations.additions.values() if self.declarations else ()
        return any(addition.is_new and addition.ranges for addition in additions)

    def new_types(self, source: Source) -> tuple[str, list[Edit]]:
        """Give the types and addenda that go in this file, and the edits to its old types."""
        own = [d.source for d in self.divided.types.all_parts() if d.source in self._sources]
        home = max(own, key=self._sources.index, default=self._sources[0])
        declared = self._declared(self.declarations) if self.declarations else _Declared()
        writer = replace(self._writer, hierarchy=self._new, top=declared.top)
        classes = replace(writer, ranges=declared.class_ranges).classes(self._classes)
        texts = ["".join(declared.definitions), "".join(declared.addenda), *classes]
        texts.append("".join(declared.class_addenda))
        text = "\n".join(filter(None, texts)) if source is home else ""
        return text, [edit for file, edit in declared.edits if file is source]

    def _declared(self, declarations: Declarations) -> "_Declared":
        found, layout = _Declared(), self._writer.layout
        classes = {self._class_names[node.name].lower(): node for node in self._classes}
        for key in parents_first({key: a.parents for key, a in declarations.additions.items()}):
            addition, name = declarations.additions[key], declarations.name(key)
            redundant = declarations.redundant_parents(key)
            parents = [declarations.name(p) for p in addition.parents if p not in redundant]
            ranges = {feature: declarations.name(r) for feature, r in addition.ranges.items()}
            if addition.is_new:
                found.definitions.append(layout.definition(name, " & ".join(parents), {}, ranges))
                continue
            if node := classes.get(key):
                stated = {path.partition("|")[0] for path in node.features}
                found.class_ranges[node.name] = {f: r for f, r in ranges.items() if f not in stated}
                if parents and not self._keys(node.parents):
                    found.top = parents.pop()
                found.class_addenda.append(layout.addendum(name, parents, {}))
                continue
            if redundant and key in self.divided.types.definitions:
                old = self.divided.types.definitions[key]
                for span in _supertype_spans(old, redundant)[: len(parents)]:
                    if old.source in self._sources:
                        found.edits.append((old.source, Edit(*span, parents.pop(0))))
            found.addenda.append(layout.addendum(name, parents, ranges))
        return found


@dataclass
class _Declared:
    """The text of the declarations: new types, and what classes and old types gain."""

    definitions: list[str] = field(default_factory=list)
    class_ranges: dict[str, dict[str, str]] = field(default_factory=dict)
    addenda: list[str] = field(default_factory=list)
    #: The supertype of the new classes that have no other.
    top: str = TOP
    class_addenda: list[str] = field(default_factory=list)
    #: Each gives an old type a new parent in place of one that would be redundant.
    edits: list[tuple[Source, Edit]] = field(default_factory=list)


def _supertype_spans(definition: Definition, keys: set[str]) -> list[Span]:
    """Find where a definition names any of these types as its supertypes."""
    text = definition.source.text
    parse = within(located(text, (definition.start, definition.end)))
    terms = next((node.children for node in parse if node.type == "conjunction"), ())
    return [term.span for term in terms if text[slice(*term.span)].lower() in keys]


def _type_name(value: Value) -> str:
    return NAMES.escape(type_text(value))


def _word(value: Value) -> str:
    return spelling(value) or ""
