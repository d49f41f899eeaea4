"""Writes a hierarchy as TDL.

If its entries have types from a grammar, the output belongs in that grammar and defines only the
classes. Otherwise it is complete: it also declares every value and feature that it uses.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from lexconv.formats.common.names import Namespace
from lexconv.formats.common.options import Requirements
from lexconv.formats.common.ranges import MAX_VALUES
from lexconv.formats.tdl.orthography import moved_to_entries, orthography_paths, writing_order
from lexconv.formats.tdl.syntax.layout import Layout
from lexconv.formats.tdl.syntax.spelling import (
    ANY_VALUE,
    CONS,
    DIFF_LIST,
    LIST,
    NAMES,
    NULL,
    OWN_NAMES,
    OWN_TYPES,
    SELF,
    STRING,
    TEXT,
    TOP,
    OwnNames,
    as_symbol,
    claim_value,
    is_atom,
    needs_ending,
    quoted,
    type_text,
    with_brackets_escaped,
)
from lexconv.formats.tdl.writing.definitions import (
    SELF_FEATURE,
    Definitions,
    declared_definitions,
    feature_spellings,
)
from lexconv.formats.tdl.writing.signature import Declaration, FeatureUsage, Signature, last_feature
from lexconv.model import DOC, TYPE, Hierarchy, Node, Pairs, Path, Value
from lexconv.model.alike import restated
from lexconv.model.paths import FIRST, REST
from lexconv.model.values import EMPTY_NODE, is_shared, spelling, string

if TYPE_CHECKING:
    from lexconv.formats.tdl.grammar import Grammar

#: Compilers slow down badly near 10,000 types, and the classes need their share.
MAX_VALUE_TYPES = 5000
#: A column is no set of categories if more than this share of its cells differ.
_MOST_DISTINCT = 2 / 3
BUILT_IN_NAMES = (TOP, ANY_VALUE, TEXT, STRING, LIST, CONS, NULL, DIFF_LIST)
_LIST_FEATURES = (FIRST, REST, "LIST", "LAST")

_VALUES_HEADING = """\
;;; Values. The types in asterisks, like string and list, are ranges and not values:
;;; an entry that has no more than that does not have the feature.
"""


def has_declared_types(hierarchy: Hierarchy) -> bool:
    """Say whether any class or entry has a type that a grammar is to define."""
    return any(TYPE in node.features for node in (*hierarchy.classes, *hierarchy.entries))


def requirements_of(lexicon: Hierarchy, grammar: "Grammar | None") -> Requirements:
    """Tell induction which paths stay in the entries, and which names no class may take."""
    names = [spelling(value) or "" for value in lexicon.values() if is_atom(value)]
    reserved = frozenset(map(str.casefold, (*BUILT_IN_NAMES, *names)))
    if grammar:
        return Requirements(orthography_paths(lexicon, grammar.orth_path), reserved | grammar.names)
    return Requirements(orthography_paths(lexicon, None), reserved)


def with_orthography_in_entries(hierarchy: Hierarchy, grammar: "Grammar | None") -> Hierarchy:
    """Move orthography and docstrings from the classes down to their entries."""
    if not any(node.features for node in hierarchy.classes):
        return hierarchy
    local = orthography_paths(hierarchy, grammar.orth_path if grammar else None)
    return moved_to_entries(hierarchy, local | {DOC})


def definitions_of(hierarchy: Hierarchy, grammar: "Grammar | None") -> Definitions:
    """Return the hierarchy's TDL definitions, for the grammar if one is given.

    >>> lexicon = Hierarchy.flat([Node("dog", ("entry",), {"NUM": "sg"})])
    >>> "sg := *num*." in definitions_of(lexicon, None).types()
    True
    """
    hierarchy = with_orthography_in_entries(hierarchy, grammar)
    if not has_declared_types(hierarchy):
        return _complete_definitions(hierarchy, grammar)
    known = grammar.names if grammar else frozenset()
    return _with_portable_entry_names(declared_definitions(hierarchy, known), known)


def _with_portable_entry_names(definitions: Definitions, known: frozenset[str]) -> Definitions:
    """Escape what a compiler would misread, unless the grammar knows the entry by that name."""
    names = OwnNames(OWN_NAMES, definitions.entry_names)
    first_bearers = {as_symbol(spelt): spelt for spelt in reversed(definitions.entry_names)}

    def portable(spelt: str, entry: Node) -> str:
        is_safe = OWN_NAMES.escape(spelt) == NAMES.escape(spelt)
        stays = spelt.casefold() in known or (is_safe and first_bearers[as_symbol(spelt)] == spelt)
        return spelt if stays else names.claim(entry.name)

    entry_names = map(portable, definitions.entry_names, definitions.hierarchy.entries)
    return replace(definitions, entry_names=list(entry_names))


def _complete_definitions(hierarchy: Hierarchy, grammar: "Grammar | None") -> Definitions:
    """Name a hierarchy without declared types, and declare all its values and features."""
    hierarchy, usage = _with_self_features(hierarchy)
    built_in = BUILT_IN_NAMES if usage.has_lists else (TOP, ANY_VALUE, TEXT, STRING)
    entries = OwnNames(OWN_NAMES, built_in)
    entry_names = [entries.claim(entry.name) for entry in hierarchy.entries]
    taken = (*BUILT_IN_NAMES, *entry_names, *(grammar.inventory.types if grammar else ()))
    types = OwnNames(OWN_TYPES, taken)
    # A class keeps the name that a person gave it, and a value of that name gets an ending.
    class_names = {node.name: types.claim(node.name) for node in hierarchy.classes}
    atoms, text_features = _name_values(usage, types, _open_features(hierarchy))
    if text_features:
        for feature in text_features:
            usage.values[feature] = {string(feature): None}
        hierarchy = _rewritten(hierarchy, text_features, _as_string)
    signature = Signature(hierarchy, usage, atoms, text_features, types)

    def spell(value: Value) -> str:
        return atoms[type_text(value)] if is_atom(value) else with_brackets_escaped(quoted(value))

    features = _own_features(usage, grammar)
    layout = Layout(writing_order(hierarchy), features, spell)
    borrowed = _basic_types(grammar) if grammar else {}
    groups = (
        "".join(_declaration(declaration, layout, borrowed) for declaration in group)
        for group in signature.declarations()
    )
    return Definitions(
        hierarchy,
        layout,
        class_names,
        entry_names,
        declarations="\n".join([_VALUES_HEADING, *filter(None, groups)]),
        ranges={name: _renamed(ranges, borrowed) for name, ranges in signature.ranges.items()},
        widest_node=signature.widest_node(hierarchy),
        top=borrowed.get(signature.root_supertype, signature.root_supertype),
    )


def _own_features(usage: FeatureUsage, grammar: "Grammar | None") -> dict[str, str]:
    """Name the features that the file introduces. Of a grammar's, it shares only those of lists."""
    features = [*(FIRST, REST) * usage.has_lists, *usage.values]
    shared = _LIST_FEATURES[: 2 * (usage.has_lists + usage.has_difference_lists)]
    taken = set(grammar.system.features.introducers if grammar else ()).difference(shared)
    return feature_spellings(features, OwnNames(OWN_NAMES, [SELF, *taken]))


def _basic_types(grammar: "Grammar") -> dict[str, str]:
    """Give the grammar's name for `string` and for each list type, where it defines one."""
    names = zip((STRING, LIST, CONS, NULL, DIFF_LIST), (STRING, *grammar.lists), strict=True)
    return {own: name for own, name in names if name in grammar.inventory.types}


def _renamed(ranges: Mapping[Path, str], borrowed: Mapping[str, str]) -> dict[Path, str]:
    return {path: borrowed.get(name, name) for path, name in ranges.items()}


def _declaration(declaration: Declaration, layout: Layout, borrowed: Mapping[str, str]) -> str:
    """Define a type. One that is `borrowed` from the grammar gets only what it lacks there."""
    name, parents, ranges = declaration
    ranges = _renamed(ranges, borrowed)
    if name not in borrowed:
        supertypes = " & ".join(borrowed.get(parent, parent) for parent in parents)
        return layout.definition(name, supertypes, {}, ranges)
    parents = [parent for parent in parents if parent != ANY_VALUE and parent not in borrowed]
    ranges = {path: type_ for path, type_ in ranges.items() if path not in _LIST_FEATURES}
    return layout.addendum(borrowed[name], parents, ranges)


def _as_string(path: Path, value: Value) -> tuple[Path, Value]:
    return path, string(value) if isinstance(value, str) else value


def _with_self_features(hierarchy: Hierarchy) -> tuple[Hierarchy, FeatureUsage]:
    """Move the value of a node with features to a feature of its own, unless it can be a type."""
    usage = FeatureUsage(hierarchy)
    representative = usage.sharing.representative
    awkward = {
        representative(feature) for feature, value in usage.inner_values if not is_atom(value)
    }
    if not awkward:
        return hierarchy, usage

    def move(path: Path, value: Value) -> tuple[Path, Value]:
        stays = is_atom(value) or is_shared(value) or value == EMPTY_NODE
        return path if stays else f"{path}|{SELF_FEATURE}", value

    hierarchy = _rewritten(
        hierarchy, {f for f in usage.values if representative(f) in awkward}, move
    )
    return hierarchy, FeatureUsage(hierarchy)


def _rewritten(
    hierarchy: Hierarchy, features: set[str], change: Callable[[Path, Value], tuple[Path, Value]]
) -> Hierarchy:
    """Apply `change` to each pair whose path ends in one of `features`."""
    affected = {path for path in hierarchy.paths() if last_feature(path) in features}

    def rewrite(node: Node) -> Pairs:
        if affected.isdisjoint(node.features):
            return node.features
        return dict(
            change(*pair) if pair[0] in affected else pair for pair in node.features.items()
        )

    classes, entries = hierarchy.classes, hierarchy.entries
    return hierarchy.with_nodes(restated(classes, rewrite), restated(entries, rewrite))


def _open_features(hierarchy: Hierarchy) -> set[str]:
    """Find the last features of the paths whose values hardly recur, as word forms and glosses."""
    cells = Counter(path for entry in hierarchy.entries for path in entry.features)
    for node, members in zip(hierarchy.classes, hierarchy.members().values(), strict=True):
        cells.update(dict.fromkeys(node.features, len(members)))
    values = Counter(path for path, _ in hierarchy.pairs())
    return {
        last_feature(path)
        for path, count in values.items()
        if count > MAX_VALUES and count > _MOST_DISTINCT * cells[path]
    }


def _name_values(
    usage: FeatureUsage, types: Namespace, open_features: set[str]
) -> tuple[dict[str, str], set[str]]:
    """Return the name of each atom's type, and the features whose text is quoted instead.

    Text is quoted where it hardly recurs, or its types would need an ending or be too many.
    """

    def can_be_quoted(feature: str) -> bool:
        in_structure = feature in usage.shared or feature in usage.below
        in_list = usage.has_lists and feature in _LIST_FEATURES
        all_text = all(isinstance(value, str) for value in usage.values[feature])
        return all_text and not in_structure and not in_list

    atoms: dict[str, str] = {}
    text_features = set()
    for feature in sorted(usage.values, key=lambda f: (can_be_quoted(f), len(usage.values[f]))):
        texts = dict.fromkeys(type_text(v) for v in usage.values[feature] if is_atom(v))
        new = [text for text in texts if text not in atoms]
        if can_be_quoted(feature) and (
            (texts and feature in open_features)
            or len(atoms) + len(new) > MAX_VALUE_TYPES
            or len(set(map(as_symbol, new))) < len(new)
            or any(needs_ending(text, types) or OWN_TYPES.escape(text) != text for text in new)
        ):
            text_features.add(feature)
        else:
            atoms.update((text, claim_value(text, types)) for text in new)
    return atoms, text_features
