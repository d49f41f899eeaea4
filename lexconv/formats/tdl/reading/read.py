"""Turn the types and entries of a TDL input into a hierarchy.

TDL unifies what a definition inherits, while the model overrides. So where unification gives a
value that neither side states, the node states that value itself.
"""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.common.header import Header, read_header
from lexconv.formats.common.repeats import Repeats
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.memo import Memo
from lexconv.formats.tdl.orthography import moved_to_entries
from lexconv.formats.tdl.reading.classes import class_keys, class_names
from lexconv.formats.tdl.reading.templates import Filler, ShapePairs
from lexconv.formats.tdl.reading.vocabulary import (
    Subtypes,
    Vocabulary,
    WordValues,
    supertypes_first,
)
from lexconv.formats.tdl.syntax.comments import about_type, comment_above, docstring_of
from lexconv.formats.tdl.syntax.spelling import (
    BUILT_IN_RANGES,
    DOC_LABEL,
    NAMES,
    SELF,
    TEXT,
    TOP,
    WORDS,
)
from lexconv.formats.tdl.syntax.tree import Avm, Definition, Outline, Shape, TypeIdentifier
from lexconv.formats.tdl.syntax.types_or_entries import DefinitionTable, TypesAndEntries
from lexconv.model import DOC, TYPE, Hierarchy, Leaf, Node, Pairs, Path, Value, paths
from lexconv.model.alike import distinct
from lexconv.model.inheritance import entry_pairs, is_plain, rooted_hierarchy, unify_pairs
from lexconv.model.notation import from_text
from lexconv.model.pairs import TooDeep
from lexconv.model.structure import Clash
from lexconv.model.values import EMPTY_LIST, OPEN_LIST, is_shared, is_string

#: For each outline, its parents and what gives its pairs.
_Readings = Mapping[Outline, tuple[tuple[str, ...], Filler]]


def hierarchy_of(
    divided: TypesAndEntries, sources: Sequence[Source], for_classes: bool = False
) -> Hierarchy:
    """Build the hierarchy whose classes are the types that the input defines above its entries.

    With `for_classes`, a type need have no entries below it to be a class.

    >>> from lexconv.formats.tdl.syntax.includes import load
    >>> from lexconv.formats.tdl.syntax.types_or_entries import divide_definitions
    >>> source = Source("a.tdl", b'noun := *top* & [ CAT n ]. dog := noun & [ ORTH "dog" ].')
    >>> hierarchy = hierarchy_of(divide_definitions(load([source]).definitions), [source])
    >>> [(node.name, node.parents, list(node.features)) for node in hierarchy.entries]
    [('dog', ('noun',), ['ORTH'])]
    """
    header = Header()
    for source in sources:
        header = header.joined(read_header(source.text, source.name))
    reader = _Reader(divided, header.keep_case, header.doc_comments)
    hierarchy = reader.hierarchy(for_classes)
    # Where lexconv has written *SELF*, the end of a list is a value like any other.
    if reader.may_join_lists() and not any(SELF in source.text for source in sources):
        hierarchy = _with_lists_unified(hierarchy)
    if header.added_words:
        hierarchy = _without_added_words(hierarchy)
    hierarchy.layout, hierarchy.form_lists = header.columns, header.word_forms
    hierarchy.notes = divided.notes
    _apply_addenda(divided.declared_addenda, hierarchy)
    return hierarchy


def stated_pairs(instances: Iterable[Sequence[Definition]]) -> list[Pairs]:
    """Read each definition with its addenda by itself, so that all supertypes are declared."""
    table = DefinitionTable()
    for number, (first, *addenda) in enumerate(instances):
        table.definitions[str(number)], table.addenda[str(number)] = first, addenda
    if not table.definitions:
        return []
    hierarchy = hierarchy_of(TypesAndEntries(DefinitionTable(), table, [], set()), [])
    return [entry.features for entry in hierarchy.entries]


def added_pairs(addenda: Collection[Definition]) -> dict[str, Pairs]:
    """Give the pairs that the addenda add to each type, by its name in lower case."""
    added: dict[str, Pairs] = {}
    for addendum, pairs in zip(addenda, stated_pairs([d] for d in addenda), strict=True):
        added.setdefault(addendum.name.lower(), {}).update(pairs)
    return added


def type_constraints(types: DefinitionTable, subtypes: Subtypes) -> dict[str, Pairs]:
    """Give the pairs that each type states, parents first, with the ranges that a class drops."""
    vocabulary = Vocabulary(types, subtypes, keep_case=False)
    words = WordValues(vocabulary, ())
    stated: dict[str, Pairs] = {key: {} for key in subtypes.parents}
    for key in stated:
        for part in types.parts(key):
            fill = ShapePairs(part.shape, vocabulary).filler(part.outline, words, {})
            stated[key] |= fill(part.strings)
    return stated


def _apply_addenda(addenda: list[Definition], hierarchy: Hierarchy) -> None:
    """Give each node that declares a type the pairs of the addenda to that type."""
    added = added_pairs(addenda)
    for pairs in added.values():
        pairs.pop(DOC, None)
    for node in (*hierarchy.classes, *hierarchy.entries) if added else ():
        if isinstance(declared := node.features.get(TYPE), Leaf):
            node.features = added.get(declared.text.lower(), {}) | node.features


class _Reader:
    """Makes a node of each class and entry. A supertype that is not defined is a declared type."""

    def __init__(self, divided: TypesAndEntries, keep_case: bool, has_doc_comments: bool) -> None:
        self._has_doc_comments = has_doc_comments
        self._divided = divided
        self._subtypes = Subtypes(divided.types)
        self._vocabulary = Vocabulary(divided.types, self._subtypes, keep_case)
        self._templates = Memo[Shape, ShapePairs](partial(ShapePairs, vocabulary=self._vocabulary))
        self._problems: list[Problem] = []
        self._classes: dict[str, Node] = {}
        #: By class name: all its pairs, and whether they can be merged without unification.
        self._inherited: dict[str, tuple[Pairs, bool]] = {}
        #: By key, the entries that others inherit from.
        self._parent_entries: dict[str, Node] = {}

    def hierarchy(self, for_classes: bool) -> Hierarchy:
        types, entries = self._divided.types, self._divided.entries
        generated = self._subtypes.generated
        keys, self_contained = class_keys(self._divided, self._subtypes, for_classes)
        names = class_names(types, keys)
        readings = self._readings(generated | BUILT_IN_RANGES if self_contained else generated)
        for key in keys:
            definition, addenda = types.definitions[key], types.addenda.get(key)
            self._classes[key] = self._node(definition, addenda, readings, names[key])
            self._classes[key].about = about_type(types.parts(key))
        readings = self._readings(generated)
        for key in self._parent_entry_keys():
            self._parent_entries[key] = self._node(
                entries.definitions[key], entries.addenda.get(key), readings
            )
        nodes = self._entries(readings)
        raise_errors(self._problems)

        classes = list(self._classes.values())
        if TEXT in generated:
            self._restore_text([*classes, *distinct(nodes)])
        return rooted_hierarchy(classes, nodes, new_root=not self_contained)

    def may_join_lists(self) -> bool:
        """Tell whether an entry that was read may have two descriptions of one list."""
        if self._classes or self._parent_entries or self._divided.entries.addenda:
            return True
        return any(template.has_items_past_an_end for template in self._templates.values())

    def _parent_entry_keys(self) -> list[str]:
        """List the entries that others inherit from, each after those that it inherits from."""
        entries = self._divided.entries
        keys = [key for key in entries.definitions if key in self._divided.parent_entries]
        return supertypes_first({key: entries.supertypes(key) for key in keys}, entries)

    def _readings(self, ranges: Collection[str]) -> _Readings:
        """Prepare to read definitions. The types in `ranges` only limit a value and are none."""
        values = WordValues(self._vocabulary, ranges)
        parents_and_types = Memo(self._parents_and_type)

        def reading(outline: Outline) -> tuple[tuple[str, ...], Filler]:
            parents, declared = parents_and_types[outline.supertypes]
            return parents, self._templates[outline.shape].filler(outline, values, declared)

        return Memo(reading)

    def _entries(self, readings: _Readings) -> list[Node]:
        """Make the entries' nodes, each alike to an earlier one whose text it repeats."""
        entries, known = self._divided.entries, Repeats[tuple[Outline, int], Node]()
        nodes: list[Node] = []
        for key, first in entries.definitions.items():
            addenda = entries.addenda.get(key)
            if key in self._parent_entries:
                node = self._parent_entries[key]
            elif not known.pays or addenda or first.long_docstrings or self._has_doc_comments:
                node = self._node(first, addenda, readings)
            elif like := known.get(text := (first.outline, id(first.strings))):
                node = _node_at(first, NAMES.unescape(first.name), like.parents, like.features)
            else:
                node = self._node(first, addenda, readings)
                if not self._problems:
                    known.remember(text, node, 0, len(nodes))
            nodes.append(node)
        return nodes

    def _node(
        self,
        first: Definition,
        addenda: list[Definition] | None,
        readings: _Readings,
        class_name: str | None = None,
    ) -> Node:
        """Make the node of a definition and its addenda: an entry, unless it has a `class_name`."""
        is_class = class_name is not None
        name = NAMES.unescape(first.name) if class_name is None else class_name
        part = first
        try:
            parents, fill = readings[part.outline]
            own = fill(part.strings)
            for part in addenda or ():
                more, fill = readings[part.outline]
                own = self._unify([own, fill(part.strings)])[0]
                parents = _joined(parents, more)
            if self._parent_entries:
                parents, own = self._with_parent_entries([first, *(addenda or ())], parents, own)
            if is_class or parents:
                own = self._inherit(name, parents, own, is_class)
        except (Clash, TooDeep) as error:
            self._problems.append(part.problem(f"{part.name}: {error}"))
            parents, own = (), {}
            if is_class:
                self._inherited[name] = {}, True
        if not is_class and (addenda or first.long_docstrings or first.outline.docstring_places):
            docstring = docstring_of([first, *(addenda or ())])
            own = own if docstring is None else own | {DOC: from_text(docstring, "string")}
        if self._has_doc_comments and not is_class and (text := _doc_comment(first)) is not None:
            own = {DOC: from_text(text, "string")} | own
        return _node_at(first, name, parents if is_class else parents[:1], own)

    def _with_parent_entries(
        self, parts: list[Definition], parents: tuple[str, ...], own: Pairs
    ) -> tuple[tuple[str, ...], Pairs]:
        """Give an entry below another that one's class and pairs, but not its docstring."""
        for word in (word for part in parts for word in part.supertypes):
            if parent := self._parent_entries.get(word.lower()):
                pairs = {path: value for path, value in parent.features.items() if path != DOC}
                own = self._unify([pairs, own])[0]
                parents = _joined(parents, parent.parents)
        return parents, own

    def _parents_and_type(self, supertypes: tuple[str, ...]) -> tuple[tuple[str, ...], Pairs]:
        """Split supertypes into parent classes and the pair for the declared type, if any."""
        keys = {word.lower(): word for word in supertypes}
        parents = tuple(self._classes[key].name for key in keys if key in self._classes)
        declared = [
            self._vocabulary.atom(word)
            for key, word in keys.items()
            if key != TOP
            and key not in self._subtypes.parents
            and key not in self._divided.parent_entries
        ]
        pairs = {TYPE: self._vocabulary.unify_all(declared)} if declared else {}
        return parents, pairs

    def _inherit(self, name: str, parents: tuple[str, ...], own: Pairs, is_class: bool) -> Pairs:
        """Give what a node must state so that overriding has the same result as unification."""
        inherited = [self._inherited[parent] for parent in parents] or [({}, True)]
        first, plain = inherited[0]
        if plain and is_plain(own) and len(inherited) == 1 and first.keys().isdisjoint(own):
            if is_class:
                self._inherited[name] = first | own, True
            return own
        full, narrowed = self._unify([*(pairs for pairs, _ in inherited), own])
        if is_class:
            self._inherited[name] = full, is_plain(full)
        if not narrowed and (is_class or len(parents) == 1):
            return own
        return {p: v for p, v in full.items() if first.get(p) != v or v in narrowed or is_shared(v)}

    def _unify(self, descriptions: list[Pairs]) -> tuple[Pairs, set[Value]]:
        """Unify descriptions, and also give the values that came of two different ones."""
        narrowed: set[Value] = set()

        def combine(one: Value, other: Value) -> Value:
            narrowed.add(value := self._vocabulary.unify(one, other))
            return value

        return unify_pairs(descriptions, combine), narrowed

    def _restore_text(self, nodes: list[Node]) -> None:
        """Turn strings back into untyped text at the features that lexconv declared as text."""
        types = self._divided.types.definitions.values()
        features = {
            self._vocabulary.feature(path[-1])
            for definition in types
            if TEXT in definition.words
            for term in definition.terms
            if isinstance(term, Avm)
            for path, value in term.features
            if TypeIdentifier(TEXT) in value
        }
        stated = set().union(*(node.features for node in nodes))
        text_paths = {path for path in stated if path.rpartition("|")[2] in features}
        for node in nodes:
            for path in text_paths.intersection(node.features):
                if is_string(value := node.features[path]):
                    node.features[path] = value.text


def _node_at(first: Definition, name: str, parents: tuple[str, ...], pairs: Pairs) -> Node:
    return Node(name, parents, pairs, first.source.name, first.line, None, (first.start, first.end))


def _doc_comment(entry: Definition) -> str | None:
    """Give the docstring that the comments above an entry spell, each line as a JSON string."""
    lines = []
    for line in map(str.strip, comment_above(entry)):
        if line.startswith(f'{DOC_LABEL}"'):
            try:
                lines.append(json.loads(line.removeprefix(DOC_LABEL)))
            except ValueError:
                message = f"{entry.name}: a `{DOC_LABEL}` comment must hold one quoted string"
                raise LexconvError(entry.problem(message)) from None
    return "\n".join(lines) if lines else None


def _without_added_words(hierarchy: Hierarchy) -> Hierarchy:
    added = {path for path in hierarchy.paths() if path.partition("|")[0] == WORDS}
    classes, entries = (
        [node.stating({p: v for p, v in node.features.items() if p not in added}) for node in nodes]
        for nodes in (hierarchy.classes, hierarchy.entries)
    )
    return hierarchy.with_nodes(classes, entries)


def _joined(parents: tuple[str, ...], more: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(parents + more))


def _with_lists_unified(hierarchy: Hierarchy) -> Hierarchy:
    """Drop the end of an open list where more items follow. In a closed list, they are an error."""
    cells = _list_cells(hierarchy)
    if not cells:
        return hierarchy
    false_ends: dict[int, list[Path]] = {}
    problems = []
    for place, pairs in enumerate(entry_pairs(hierarchy)):
        for path in cells.keys() & pairs.keys():
            if pairs[path] in (OPEN_LIST, EMPTY_LIST) and not cells[path].isdisjoint(pairs):
                false_ends.setdefault(place, []).append(path)
                if pairs[path] == EMPTY_LIST:
                    entry = hierarchy.entries[place]
                    message = f"{entry.name}: at {path}, a list both ends and has another item"
                    problems.append(Problem(message, entry.file, entry.line))
    raise_errors(sorted(problems))
    if not false_ends:
        return hierarchy
    # An entry cannot take back what its class states.
    hierarchy = moved_to_entries(hierarchy, frozenset().union(*false_ends.values()))
    entries = list(hierarchy.entries)
    for place, ends in false_ends.items():
        stated = entries[place].features.items()
        entries[place] = entries[place].stating({p: v for p, v in stated if p not in ends})
    return hierarchy.with_nodes(hierarchy.classes, entries)


def _list_cells(hierarchy: Hierarchy) -> dict[Path, set[Path]]:
    """Map each path that has a value in one node and list items in another to the items' paths."""
    stated = set(hierarchy.paths())
    cells: dict[Path, set[Path]] = {}
    for path in stated:
        for prefix in paths.prefixes(path):
            above, _, feature = prefix.rpartition("|")
            if feature in (paths.FIRST, paths.REST) and above in stated:
                cells.setdefault(above, set()).add(path)
    return cells
