"""A lexicon with declared types, as TDL that belongs in their grammar and defines only classes."""

from collections.abc import Iterable, Mapping

from lexconv.formats.common.comments import is_described
from lexconv.formats.common.names import Namespace
from lexconv.formats.tdl.definitions import Definitions, feature_spellings
from lexconv.formats.tdl.layout import LIST_ENDS, Layout
from lexconv.formats.tdl.orthography import writing_order
from lexconv.formats.tdl.spelling import (
    BUILT_IN_RANGES,
    NAMES,
    OWN_TYPES,
    TOP,
    quoted,
    type_text,
)
from lexconv.formats.tdl.survey import is_atom, stated_values
from lexconv.model import TYPE, Group, Hierarchy, Leaf, Node, Pairs, Value, paths


def declared_definitions(
    hierarchy: Hierarchy,
    reserved: Iterable[str] = (),
    literals: Mapping[Value, str] | None = None,
) -> Definitions:
    """No class takes a `reserved` name. `literals` say how the input spelt some strings."""
    hierarchy = without_bare_classes(hierarchy)
    by_path = stated_values(hierarchy)
    types = Namespace(NAMES, ignore_case=True)
    atoms: dict[str, str] = {}

    def name_of(value: Value) -> str:
        if (text := type_text(value)) not in atoms:
            atoms[text] = types.claim(text)
        return atoms[text]

    def supertype(value: Value) -> str:
        members = _conjuncts(value)
        names = map(name_of, members if all(map(is_atom, members)) else [value])
        return " & ".join(OWN_TYPES.escape(n) if n.lower() == TOP else n for n in names)

    def spell(value: Value) -> str:
        if is_atom(value):
            return name_of(value)
        if len(members := _conjuncts(value)) > 1:
            return " & ".join(LIST_ENDS.get(member) or spell(member) for member in members)
        return (literals or {}).get(value) or quoted(value)

    declared = {value: supertype(value) for value in by_path.get(TYPE, ())}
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
    features = feature_spellings(feature for path in by_path for feature in paths.split(path))
    layout = Layout(writing_order(hierarchy), features, spell)
    return Definitions(hierarchy, layout, class_names, entry_names, declared)


def _conjuncts(value: Value) -> tuple[Value, ...]:
    """The members of a conjunction that `a & b` can say, or else the value alone."""
    if not isinstance(value, Group) or value.kind != "and":
        return (value,)
    names = {type_text(member) for member in value.members if is_atom(member)}
    others = [member for member in value.members if not is_atom(member)]
    simple = all(isinstance(v, Leaf) and v.kind in ("string", "regex", "list") for v in others)
    distinct = len(names) + min(len(others), 1) == len(value.members) > 1
    plain = BUILT_IN_RANGES.isdisjoint(map(str.lower, names))
    return value.members if simple and distinct and plain else (value,)


def without_bare_classes(hierarchy: Hierarchy) -> Hierarchy:
    """A class that says no more than its declared type is that type, unless it is described."""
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
            return node.stating(bare[gone[0]] | node.features, parents or (root.name,))
        return node.stating(node.features, parents)

    typed = set()
    for node in classes:
        if node.name not in bare and any(p in bare or p in typed for p in node.parents):
            typed.add(node.name)
    kept = [root, *(reattached(node) for node in classes if node.name not in bare)]
    return hierarchy.with_nodes(kept, list(map(reattached, hierarchy.entries)))
