"""A lexicon without declared types, as TDL that declares everything that it uses."""

from collections.abc import Callable

from lexconv.formats.common.names import Namespace
from lexconv.formats.tdl.definitions import SELF_FEATURE, Definitions, feature_spellings
from lexconv.formats.tdl.layout import Layout
from lexconv.formats.tdl.orthography import writing_order
from lexconv.formats.tdl.signature import Signature
from lexconv.formats.tdl.spelling import (
    ANY_VALUE,
    CONS,
    DIFF_LIST,
    LIST,
    NAMES,
    NULL,
    OWN_TYPES,
    STRING,
    TEXT,
    TOP,
    claim_value,
    needs_ending,
    quoted,
    type_text,
    with_brackets_escaped,
)
from lexconv.formats.tdl.survey import Survey, is_atom, last_feature
from lexconv.model import Hierarchy, Node, Path, Value
from lexconv.model.paths import FIRST, REST
from lexconv.model.values import EMPTY_NODE, is_shared, string

#: Compilers slow down badly near 10,000 types, and the classes need their share.
MAX_VALUE_TYPES = 5000
BUILT_IN_NAMES = (TOP, ANY_VALUE, TEXT, STRING, LIST, CONS, NULL, DIFF_LIST)

_VALUES_HEADING = """\
;;; Values. The types in asterisks, like string and list, are ranges and not values:
;;; an entry that has no more than that does not have the feature.
"""


def complete_definitions(hierarchy: Hierarchy) -> Definitions:
    hierarchy, survey = _with_self_features(hierarchy)
    built_in = BUILT_IN_NAMES if survey.has_lists else (TOP, ANY_VALUE, TEXT, STRING)
    entries = Namespace(NAMES, ignore_case=True, taken=built_in)
    entry_names = [entries.claim(entry.name) for entry in hierarchy.entries]
    types = Namespace(OWN_TYPES, ignore_case=True, taken=(*BUILT_IN_NAMES, *entry_names))
    # A class keeps the name that a person gave it, and a value of that name gets an ending.
    class_names = {node.name: types.claim(node.name) for node in hierarchy.classes}
    atoms, text_features = _name_values(survey, types)
    if text_features:
        for feature in text_features:
            survey.values[feature] = {string(feature): None}
        hierarchy = _rewritten(hierarchy, text_features, _as_string)
    signature = Signature(hierarchy, survey, atoms, text_features, types)

    def spell(value: Value) -> str:
        return atoms[type_text(value)] if is_atom(value) else with_brackets_escaped(quoted(value))

    features = feature_spellings([*(FIRST, REST) * survey.has_lists, *survey.values])
    layout = Layout(writing_order(hierarchy), features, spell)
    groups = (
        "".join(layout.definition(n, " & ".join(above), {}, ranges) for n, above, ranges in group)
        for group in signature.declarations()
    )
    return Definitions(
        hierarchy,
        layout,
        class_names,
        entry_names,
        declarations="\n".join([_VALUES_HEADING, *groups]),
        ranges=signature.ranges,
        top=signature.root_supertype,
    )


def _as_string(path: Path, value: Value) -> tuple[Path, Value]:
    return path, string(value) if isinstance(value, str) else value


def _with_self_features(hierarchy: Hierarchy) -> tuple[Hierarchy, Survey]:
    """Only a type can have features, so any other value of an inner node moves a step down."""
    survey = Survey(hierarchy)
    leader = survey.sharing.leader
    awkward = {leader(feature) for feature, value in survey.inner_values if not is_atom(value)}
    if not awkward:
        return hierarchy, survey

    def move(path: Path, value: Value) -> tuple[Path, Value]:
        stays = is_atom(value) or is_shared(value) or value == EMPTY_NODE
        return path if stays else f"{path}|{SELF_FEATURE}", value

    hierarchy = _rewritten(hierarchy, {f for f in survey.values if leader(f) in awkward}, move)
    return hierarchy, Survey(hierarchy)


def _rewritten(
    hierarchy: Hierarchy, features: set[str], change: Callable[[Path, Value], tuple[Path, Value]]
) -> Hierarchy:
    """The hierarchy with a change to the pairs whose paths end in one of `features`."""
    affected = {path for path in hierarchy.paths() if last_feature(path) in features}

    def rewrite(node: Node) -> Node:
        if affected.isdisjoint(node.features):
            return node
        pairs = node.features.items()
        return node.stating(dict(change(*pair) if pair[0] in affected else pair for pair in pairs))

    return hierarchy.with_nodes(
        list(map(rewrite, hierarchy.classes)), list(map(rewrite, hierarchy.entries))
    )


def _name_values(survey: Survey, types: Namespace) -> tuple[dict[str, str], set[str]]:
    """The name of each atom's type, and the features whose text is quoted instead.

    That is done where types would need an ending to differ, or would be too many.
    """

    def can_be_quoted(feature: str) -> bool:
        in_structure = feature in survey.shared or feature in survey.below
        in_list = survey.has_lists and feature in (FIRST, REST, "LIST", "LAST")
        all_text = all(isinstance(value, str) for value in survey.values[feature])
        return all_text and not in_structure and not in_list

    atoms: dict[str, str] = {}
    text_features = set()
    for feature in sorted(survey.values, key=lambda f: (can_be_quoted(f), len(survey.values[f]))):
        texts = dict.fromkeys(type_text(v) for v in survey.values[feature] if is_atom(v))
        new = [text for text in texts if text not in atoms]
        if can_be_quoted(feature) and (
            len(atoms) + len(new) > MAX_VALUE_TYPES
            or len(set(map(str.casefold, new))) < len(new)
            or any(needs_ending(text, types) or OWN_TYPES.escape(text) != text for text in new)
        ):
            text_features.add(feature)
        else:
            atoms.update((text, claim_value(text, types)) for text in new)
    return atoms, text_features
