"""Edits a TDL file's text in place.

New entries go after the last one. If the file defines its own values and features, it also gets
definitions for the new ones.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import takewhile

from lexconv.errors import LexconvError
from lexconv.formats.common.edit import Edit, apply_edits, at_end
from lexconv.formats.common.editor import Editor, comment_above
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.definitions import (
    BEGIN_ENTRIES,
    BEGIN_TYPES,
    END_ENTRIES,
    END_TYPES,
    declared_definitions,
)
from lexconv.formats.tdl.grammar import check
from lexconv.formats.tdl.includes import load
from lexconv.formats.tdl.layout import Layout
from lexconv.formats.tdl.orthography import writing_order
from lexconv.formats.tdl.parts import TdlNotation
from lexconv.formats.tdl.signature import last_feature
from lexconv.formats.tdl.spelling import (
    ANY_VALUE,
    BUILT_IN_RANGES,
    NAMES,
    OWN_NAMES,
    OWN_TYPES,
    STRING,
    TEXT,
    TOP,
    OwnNames,
    claim_value,
    is_atom,
    quoted,
    type_text,
    with_brackets_escaped,
)
from lexconv.formats.tdl.templates import ShapePairs
from lexconv.formats.tdl.tree import Avm, Conjunction, ConsList, Definition, DiffList
from lexconv.formats.tdl.types_or_entries import divide_definitions
from lexconv.formats.tdl.vocabulary import Subtypes, Vocabulary, WordValues
from lexconv.formats.tdl.write import has_declared_types
from lexconv.model import DOC, ROOT, TYPE, Hierarchy, Leaf, Node, Pairs, Path, Value, paths
from lexconv.model.hierarchy import Span
from lexconv.model.placement import Placement
from lexconv.model.values import EMPTY_NODE, atom, is_shared, same_value, spelling, string


class TdlEditor(Editor):
    """Plans the edits of one TDL file. A type's key is its name in lower case."""

    def __init__(self, source: Source, hierarchy: Hierarchy, options: Options) -> None:
        super().__init__(source, hierarchy, options)
        self.notation = TdlNotation()
        self.definitions = load([source]).definitions
        self._types = types = divide_definitions(self.definitions).types
        self._subtypes = Subtypes(types)
        self._is_complete = bool(types.definitions) and not has_declared_types(hierarchy)
        places = {
            (d.source.name, d.line, NAMES.unescape(d.name)): k for k, d in types.definitions.items()
        }
        self._classes: dict[str | None, str] = {
            node.name: places.get((node.file, node.line, node.name), node.name.lower())
            for node in hierarchy.classes
            if node.file
        }
        self._value_types = {
            self._subtypes.value_text(definition.name): key
            for key, definition in types.definitions.items()
            if key not in self._classes.values()
        }
        self._stated = dict(self._constraints())
        #: For each feature in upper case, the types that state it at their top, the highest first.
        self._introducers: dict[str, list[str]] = {}
        for key, pairs in self._stated.items():
            for feature in {path.partition("|")[0] for path in pairs}:
                self._introducers.setdefault(feature, []).append(key)
        #: The root, in a file whose ranges can be told from its values.
        self._root_type = (
            self._classes.get(hierarchy.classes[0].name) if self._subtypes.generated else None
        )
        self._ancestors_by_class: dict[str | None, list[str]] = {}
        taken = [TOP, *(definition.name for definition, _ in self.definitions)]
        self._entry_names = OwnNames(OWN_NAMES, taken)
        self._type_names = OwnNames(OWN_TYPES, [*taken, STRING])
        self._spellings = {key: definition.name for key, definition in types.definitions.items()}
        #: What puts a value in a range, or a feature on the root.
        self._new_types: dict[tuple[str, str], str] = {}

    def _constraints(self) -> Iterator[tuple[str, Pairs]]:
        """Yield each type with the pairs that it states, even the ranges that the reader drops."""
        vocabulary = Vocabulary(self._types, self._subtypes, keep_case=False)
        words = WordValues(vocabulary, ())
        for key in self._subtypes.parents:
            pairs: Pairs = {}
            for part in self._types.parts(key):
                fill = ShapePairs(part.shape, vocabulary).filler(part.outline, words, pairs)
                pairs = fill(part.strings)
            yield key, pairs

    def _range(self, path: Path) -> str:
        """Return the type that all values of the path's last feature must be below."""
        feature = last_feature(path).upper()
        value = (
            self._stated[self._introducers[feature][0]].get(feature)
            if feature in self._introducers
            else None
        )
        key, generated = self._key(value), self._subtypes.generated
        if not generated or key in generated:
            return key or TOP
        # The feature is introduced with a value, so its range is a generated type above that.
        above = self._subtypes.above({key}) if key else ()
        return next((name for name in above if name in generated - {ANY_VALUE}), ANY_VALUE)

    def _key(self, value: Value | None) -> str | None:
        return self._value_types.get(type_text(value)) if value and is_atom(value) else None

    def admits(self, placement: Placement) -> bool:
        """Say whether each feature is appropriate for the class, and each value in its range."""
        pairs, ancestors = placement.stems | placement.stated, self._ancestors(placement)
        if not (self._root_type and ancestors) and any(
            self._inappropriate(pairs, ancestors, new=False)
        ):
            return False
        return all(
            self._allows(path, constraint, value)
            for path, value in pairs.items()
            for key in ancestors
            if (constraint := self._stated[key].get(path.upper()))
        )

    def _ancestors(self, placement: Placement) -> list[str]:
        name = placement.candidate.name
        if name not in self._ancestors_by_class:
            keys = {self._classes[name]} if name in self._classes else set()
            self._ancestors_by_class[name] = self._subtypes.above(keys)
        return self._ancestors_by_class[name]

    def _inappropriate(self, pairs: Pairs, ancestors: list[str], new: bool) -> Iterator[str]:
        """Yield the features that another type introduces, and with `new`, those that none does."""
        features = (path.partition("|")[0] for path in pairs if path != DOC)
        for feature in features if self._is_complete else ():
            introducers = self._introducers.get(feature.upper(), [])
            if (introducers or new) and set(introducers).isdisjoint(ancestors):
                yield feature

    def _declare_features(self, placement: Placement) -> None:
        """Plan addenda by which the root introduces an entry's new features, with their ranges."""
        ancestors = self._ancestors(placement)
        if self._root_type and ancestors:
            for feature in self._inappropriate(placement.stems | placement.stated, ancestors, True):
                root, range_ = self._spellings[self._root_type], self._range(feature)
                declaration = f"{self._feature(feature)} {self._spellings.get(range_, range_)}"
                self._new_types[self._root_type, feature] = f"{root} :+ [ {declaration} ].\n"

    @cached_property
    def _features(self) -> set[str]:
        """The features as the file spells them, in upper case."""
        shapes = {definition.shape for definition, _ in self.definitions}
        return {feature.upper() for shape in shapes for feature in _features_in(shape.terms)}

    def _feature(self, feature: str) -> str:
        """Spell a feature so that every compiler reads it, unless the file has its own spelling."""
        plain = NAMES.escape(feature)
        return plain if plain.upper() in self._features else OWN_NAMES.escape(feature)

    def _allows(self, path: Path, constraint: Value, value: Value) -> bool:
        """Say whether a value meets a type's constraint on its path."""
        if same_value(constraint, value) or constraint == EMPTY_NODE or is_shared(constraint):
            return True
        if (spelling(constraint) or "").lower() in BUILT_IN_RANGES:
            return True
        key = self._key(constraint)
        if not key:
            return False
        is_whole_range = key == self._range(path) and self._subtypes.below(key) != {key}
        return is_whole_range or self._key(value) in self._subtypes.below(key)

    def add_entries(self, placements: list[Placement], removed: int = 0) -> list[Edit]:
        names = [self._entry_names.claim(placement.entry.name) for placement in placements]
        for placement in placements:
            self._type_names.claim(placement.entry.name)
        texts = zip(placements, self._entries(placements, names), strict=True)
        entries = "\n".join(comment_above(each.entry, "; {}\n") + text for each, text in texts)
        types = "".join(self._new_types.values())
        edits = [self._insertion("type", types)] if types else []
        return [*edits, self._insertion("instance", entries)] if entries else edits

    @cached_property
    def _by_name(self) -> dict[str, list[Definition]]:
        found: dict[str, list[Definition]] = {}
        for definition, _ in self.definitions:
            if definition.source is self.source:
                found.setdefault(NAMES.unescape(definition.name).lower(), []).append(definition)
        return found

    def _parts_of(self, entry: Node) -> list[Definition]:
        """Return an entry's definition, and then its addenda."""
        named = self._by_name.get(entry.name.lower(), [])
        places = [n for n, d in enumerate(named) if d.line == entry.line]
        if not places:
            return []
        first, *later = named[max(places, key=lambda n: (named[n].operator != ":+", n)) :]
        same = (d for d in later if d.name.lower() == first.name.lower())
        # An addendum belongs to the last definition before it.
        return [first, *takewhile(lambda d: d.operator == ":+", same)]

    def spans(self, entry: Node) -> list[Span]:
        return [(part.start, part.end) for part in self._parts_of(entry)]

    def definition(self, placement: Placement, old: Node) -> str:
        name = placement.entry.name
        name = self._parts_of(old)[0].name if name == old.name else self._entry_names.claim(name)
        planned = self._new_types.copy()
        text = "".join(self._entries([placement], [name])).rstrip()
        if placement.entry is old:
            self._new_types = planned
        return text

    def apply(self, edits: Iterable[Edit]) -> bytes:
        """Return the edited file, or raise LexconvError if `check` finds a new error in it."""
        # The parser has turned each lone CR of its text into LF, which the file must not show.
        saved = Source(self.source.name, self.source.data, self.source.encoding)
        data = saved.encode(apply_edits(saved, edits))
        if self._is_complete or self.options.grammar:
            edited = self.source.with_data(data)
            if errors := [e for e in self._errors(edited) if e not in self._old_errors]:
                raise LexconvError(errors[0])
        return data

    @cached_property
    def _old_errors(self) -> set[str]:
        return set(self._errors(self.source))

    def _errors(self, source: Source) -> list[str]:
        return [p.message for p in check(source, self.options) if p.severity == "error"]

    def _insertion(self, kind: str, text: str) -> Edit:
        """Insert into the last environment of this kind, or else at the end of the file."""
        ours = [(d, e) for d, e in self.definitions if d.source is self.source]
        last, environment = next(
            ((d, e) for d, e in ours[::-1] if e and e.kind == kind), (None, None)
        )
        if last and environment and environment.status in ("", "lex-entry"):
            line_end = re.compile(r"[ \t]*(;[^\r\n]*)?").match(self.source.text, last.end)
            end = line_end.end() if line_end else last.end
            return Edit(end, end, "\n\n" + text.rstrip("\n"))
        if any(e for _, e in self.definitions):
            ends = (BEGIN_TYPES, END_TYPES) if kind == "type" else (BEGIN_ENTRIES, END_ENTRIES)
            text = f"\n{text}\n".join(ends)
        return at_end(self.source, text)

    def _entries(self, placements: list[Placement], names: list[str]) -> Iterator[str]:
        for placement in placements:
            self._declare_features(placement)
        own = [Node(p.entry.name, (ROOT,), p.stems | p.stated) for p in placements]
        # The grammar's types are spelt as in any lexicon that belongs to a grammar.
        alone = declared_definitions(Hierarchy.flat(own))
        layout = alone.layout
        if self._is_complete:
            own = [entry.stating(self._declared(entry.features)) for entry in own]
            features = {
                f: self._feature(f) for e in own for p in e.features for f in paths.split(p)
            }
            layout = Layout(writing_order(self.hierarchy), features, _spelt)
        for name, entry, placement in zip(names, own, placements, strict=True):
            key = self._classes.get(placement.candidate.name)
            above = (
                [self._spellings.get(key) or NAMES.escape(str(placement.candidate.name))]
                if key
                else []
            )
            if TYPE in entry.features:
                above.append(alone.declared[placement.stated[TYPE]])
            yield layout.definition(name, " & ".join(above) or TOP, entry.features)

    def _declared(self, pairs: Pairs) -> Pairs:
        """Respell each atom as its type, and plan the definitions of those that are new."""
        return {
            path: value if path == DOC else self._typed(value, self._range(path))
            for path, value in pairs.items()
        }

    def _typed(self, value: Value, range_: str) -> Value:
        text = type_text(value)
        if not is_atom(value):
            if spelling(value) is not None and range_ in self._subtypes.generated:
                self._put_in_range(STRING, range_)
            return value
        if range_ in (TEXT, STRING):
            return string(text)
        if text not in self._value_types:
            names = self._type_names
            word = claim_value(text, names) if self._subtypes.generated else names.claim(text)
            self._value_types[text] = word.lower()
            self._put_in_range(word, range_)
        word = self._spellings[self._value_types[text]]
        if range_ in self._subtypes.generated:
            self._put_in_range(word, range_)
        return atom(word)

    def _put_in_range(self, word: str, range_: str) -> None:
        key = word.lower()
        if key not in self._subtypes.below(range_):
            operator = ":+" if key in self._spellings else ":="
            self._spellings.setdefault(key, word)
            statement = f"{word} {operator} {self._spellings.get(range_, TOP)}.\n"
            self._new_types.setdefault((key, range_), statement)


def _features_in(terms: Conjunction) -> Iterator[str]:
    for term in terms:
        if isinstance(term, Avm):
            for path, value in term.features:
                yield from (*path, *_features_in(value))
        elif isinstance(term, ConsList | DiffList):
            yield from (feature for item in term.items for feature in _features_in(item))


def _spelt(value: Value) -> str:
    if isinstance(value, Leaf) and value.kind == "atom":
        return value.text
    return with_brackets_escaped(quoted(value))
