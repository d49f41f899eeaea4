"""Gives a hierarchy's classes, entries and values their TDL names, and writes the definitions."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from operator import add

from lexconv.formats.common.comments import class_comments, is_described
from lexconv.formats.common.encoded import encoded
from lexconv.formats.common.header import Header
from lexconv.formats.common.names import Namespace
from lexconv.formats.tdl.orthography import writing_order
from lexconv.formats.tdl.syntax.encoding import coding_comment
from lexconv.formats.tdl.syntax.layout import LIST_ENDS, Layout
from lexconv.formats.tdl.syntax.spelling import (
    BUILT_IN_RANGES,
    NAMES,
    OWN_TYPES,
    SELF,
    TOP,
    comment,
    is_atom,
    quoted,
    type_text,
    unquoted,
)
from lexconv.formats.tdl.syntax.tree import Definition
from lexconv.model import DOC, TYPE, Group, Hierarchy, Leaf, Node, Pairs, Path, Value, paths
from lexconv.model.alike import map_alike
from lexconv.model.definitions import Condition
from lexconv.model.order import lineages
from lexconv.model.values import is_shared

#: Stands for SELF in paths. No decoded text holds a lone surrogate.
SELF_FEATURE = "\ud800"
BEGIN_TYPES, END_TYPES = ":begin :type.\n", ":end :type.\n"
BEGIN_ENTRIES, END_ENTRIES = ":begin :instance :status lex-entry.\n", ":end :instance.\n"


def feature_spellings(features: Iterable[str], names: Namespace) -> dict[str, str]:
    """Give each feature a name from the namespace, in which SELF is taken.

    Upper-case features get theirs first, since the list brackets stand for some.
    """
    distinct = sorted(dict.fromkeys(features), key=lambda feature: feature != feature.upper())
    return {f: SELF if f == SELF_FEATURE else names.claim(f) for f in distinct}


@dataclass
class Definitions:
    """A hierarchy with its TDL names. A class that is not in `class_names` is not written."""

    hierarchy: Hierarchy
    layout: Layout
    class_names: dict[str, str]
    entry_names: list[str]
    #: How each declared type is written among the supertypes.
    declared: Mapping[Value, str] = field(default_factory=dict)
    declarations: str = ""
    ranges: Mapping[str, Mapping[Path, str]] = field(default_factory=dict)
    top: str = TOP
    #: Text that stands before the classes, such as reviewed types and addenda.
    preamble: str = ""
    #: The most features that a compiler gives one node, if the file declares them.
    widest_node: int = 0

    @cached_property
    def _lineages(self) -> dict[str, frozenset[str]]:
        return lineages({node.name: node.parents for node in self.hierarchy.classes})

    def heading(self, encoding: str = "utf-8", switches: Header | None = None) -> str:
        """Write the comments that start a file: its encoding, and the header."""
        keep_case = any(feature != feature.upper() for feature in self.layout.features)
        header = Header.of(self.hierarchy)._replace(keep_case=keep_case)
        line = header.joined(switches or Header()).line()
        return coding_comment(encoding) + (f";;; {line}\n" if line else "")

    def supertypes(self, node: Node) -> str:
        """Write the conjunction of types that a class or an entry is defined from."""
        parents = node.parents
        if len(parents) > 1:
            # The LKB refuses a parent that is an ancestor of another.
            parents = lowest_classes(dict.fromkeys(parents), self._lineages)
        names = [self.class_names[name] for name in parents if name in self.class_names]
        if TYPE in node.features:
            names.append(self.declared[node.features[TYPE]])
        return " & ".join(names) or self.top

    def types(self) -> str:
        """Write the declarations of values and features, if any, and then the classes."""
        named = [node for node in self.hierarchy.classes if node.name in self.class_names]
        before = [self.declarations, ";;; Classes\n"] if self.declarations else []
        return "\n".join([*before, *filter(None, [self.preamble]), *self.classes(named)])

    def classes(self, nodes: list[Node]) -> list[str]:
        """Write each of these classes below its comment."""
        comments = class_comments(self.hierarchy, docstrings=False) if nodes else {}
        return [
            "".join(f"{comment(line)}\n" for line in comments[node.name])
            + self.layout.definition(
                self.class_names[node.name],
                self.supertypes(node),
                node.features,
                self.ranges.get(node.name),
                node.about.docstring if node.about else None,
            )
            for node in nodes
        ]

    def entries(self) -> Iterator[str]:
        """Write the definition of each entry."""

        def after_name(entry: Node) -> str:
            return self.layout.definition("", self.supertypes(entry), entry.features)

        return map(add, self.entry_names, map_alike(after_name, self.hierarchy.entries))

    def hides_a_type(self) -> bool:
        """Say whether an entry is named like a type, so that it needs an instance environment."""
        types = {name for names in self.declared.values() for name in names.lower().split(" & ")}
        return not types.isdisjoint(map(str.lower, self.entry_names))

    def lexicon_file(self, with_types: bool, switches: Header | None = None) -> bytes:
        """Write a whole file. Entries alone get no environment unless they need one."""
        entries: Iterable[str] = self.entries()
        has_types = with_types and (self.class_names or self.preamble)
        types = [BEGIN_TYPES, self.types(), END_TYPES] if has_types else []
        untyped = not self.class_names and any(
            TYPE not in entry.features for entry in self.hierarchy.entries
        )
        if types or untyped or self.hides_a_type():
            entries = chain([BEGIN_ENTRIES], entries, [END_ENTRIES])
        return encoded(chain([self.heading(switches=switches)], types, entries), between="\n")


def declared_definitions(
    hierarchy: Hierarchy,
    reserved: Iterable[str] = (),
    literals: Mapping[Value, str] | None = None,
) -> Definitions:
    """Name a hierarchy whose entries have types from a grammar, so only classes need defining.

    No class takes a `reserved` name. `literals` say how the input spelt some strings.

    >>> dog = Node("dog", ("entry",), {TYPE: "noun-lex", "NUM": "sg"})
    >>> print(next(declared_definitions(Hierarchy.flat([dog])).entries()).strip())
    dog := noun-lex &
      [ NUM sg ].
    """
    hierarchy = without_bare_classes(hierarchy)
    by_path = stated_values(hierarchy)
    types = Namespace(NAMES, ignore_case=True)
    atoms: dict[str, str] = {}

    def name_of(value: Value) -> str:
        if (text := type_text(value)) not in atoms:
            atoms[text] = types.claim(text)
        return atoms[text]

    spell = partial(spelt_value, name_of=name_of, literals=literals or {})
    declared = {value: spelt_supertypes(value, name_of) for value in by_path.get(TYPE, ())}
    for values in by_path.values():
        for value in values:
            if is_atom(value) or isinstance(value, Group):
                spell(value)

    entries = Namespace(NAMES, ignore_case=True, taken=[TOP])
    entry_names = [entries.claim(entry.name) for entry in hierarchy.entries]
    class_names = {}
    if written := hierarchy.classes[not hierarchy.classes[0].features :]:
        taken = (*BUILT_IN_RANGES, *reserved, *atoms.values(), *entry_names)
        classes = Namespace(OWN_TYPES, ignore_case=True, taken=taken)
        class_names = {node.name: classes.claim(node.name) for node in written}
    used = (feature for path in by_path for feature in paths.split(path))
    features = feature_spellings(used, Namespace(NAMES, ignore_case=True, taken=[SELF]))
    layout = Layout(writing_order(hierarchy), features, spell)
    return Definitions(hierarchy, layout, class_names, entry_names, declared)


def spelt_supertypes(declared: Value, name_of: Callable[[Value], str]) -> str:
    """Write a declared type, which may be a conjunction of a grammar's types."""
    members = _conjuncts(declared)
    names = map(name_of, members if all(map(is_atom, members)) else [declared])
    return " & ".join(OWN_TYPES.escape(n) if n.lower() == TOP else n for n in names)


def spelt_value(
    value: Value, name_of: Callable[[Value], str], literals: Mapping[Value, str]
) -> str:
    """Write a value in a grammar's types. `literals` say how the input spelt some strings."""
    if is_atom(value):
        return name_of(value)
    if len(members := _conjuncts(value)) > 1:
        return " & ".join(LIST_ENDS.get(m) or spelt_value(m, name_of, literals) for m in members)
    return literals.get(value) or quoted(value)


def literals_of(definitions: Iterable[Definition]) -> dict[Value, str]:
    """Say how strings were typed, since a compiler may tell 'a from "a", and escapes apart."""
    words = (word for definition in definitions for word in definition.strings)
    return {unquoted(word): word for word in words if word[0] == "'" or "\\" in word}


def _conjuncts(value: Value) -> tuple[Value, ...]:
    """Return the members of a conjunction that `a & b` can say, or else the value alone."""
    if not isinstance(value, Group) or value.kind != "and":
        return (value,)
    names = {type_text(member) for member in value.members if is_atom(member)}
    others = [member for member in value.members if not is_atom(member)]
    simple = all(isinstance(v, Leaf) and v.kind in ("string", "regex", "list") for v in others)
    distinct = len(names) + min(len(others), 1) == len(value.members) > 1
    plain = BUILT_IN_RANGES.isdisjoint(map(str.lower, names))
    return value.members if simple and distinct and plain else (value,)


def without_bare_classes(hierarchy: Hierarchy) -> Hierarchy:
    """Replace each class that only names a declared type, and has no description, by that type."""
    root, *classes = hierarchy.classes
    bare: dict[str, Pairs] = {
        node.name: node.features
        for node in classes
        if node.parents == (root.name,)
        and node.features.keys() == {TYPE}
        and not is_described(node)
    }
    if root.features.keys() == {TYPE} and not is_described(root):
        bare = {root.name: root.features}
        root = root.stating({})
    if root.features or not bare:
        return hierarchy

    def reattached(node: Node) -> Node:
        if not (gone := [parent for parent in node.parents if parent in bare]):
            return node
        parents = tuple(parent for parent in node.parents if parent not in bare)
        if typed.isdisjoint(parents):
            node = node.stating(bare[gone[0]] | node.features, parents or (root.name,))
            if node.about and node.about.definition is not None:
                definition = (Condition(TYPE, node.features[TYPE]), *node.about.definition)
                node.about = node.about._replace(definition=definition)
            return node
        return node.stating(node.features, parents)

    typed = set()
    for node in classes:
        if node.name not in bare and any(p in bare or p in typed for p in node.parents):
            typed.add(node.name)
    kept = [root, *(reattached(node) for node in classes if node.name not in bare)]
    return hierarchy.with_nodes(kept, list(map(reattached, hierarchy.entries)))


def stated_values(hierarchy: Hierarchy) -> dict[Path, list[Value]]:
    """Return the distinct values of each path in order of first use, docstrings apart.

    A path that is only the target of a reentrancy is there too, with no values.
    """
    values: dict[Path, list[Value]] = {path: [] for path in hierarchy.paths()}
    for path, value in hierarchy.pairs():
        values[path].append(value)
        if is_shared(value):
            values.setdefault(value.text, [])
    values.pop(DOC, None)
    return values


def lowest_classes(
    classes: Collection[str], lineage: Mapping[str, frozenset[str]]
) -> tuple[str, ...]:
    """Leave out each class that is an ancestor of another."""
    above = set().union(*(lineage[name] - {name} for name in classes))
    return tuple(name for name in classes if name not in above)
