"""Decides which entries of a TDL lexicon move to new types, and what each then states."""

import re
from collections.abc import Collection, Mapping, Sequence

from lexconv.formats.tdl.syntax.spelling import NAMES, TOP, type_text
from lexconv.formats.tdl.syntax.types_or_entries import TypesAndEntries
from lexconv.formats.tdl.writing.definitions import Definitions
from lexconv.model import DOC, TYPE, Group, Hierarchy, Node, Pairs, Path, Value, paths
from lexconv.model.values import atom, is_shared, same_value

_INSIDE_LIST = re.compile(r"\|(FIRST|REST|LIST|LAST)(\|.*)?\Z", re.DOTALL)


def moving_places(
    hierarchy: Hierarchy, old: Sequence[Node], divided: TypesAndEntries, outdated: Collection[str]
) -> list[int]:
    """List the entries that have less to state in the hierarchy, or cannot keep their supertype.

    That is an `outdated` type, one of the lexicon's own, or an entry, which no compiler allows.
    """
    lost = {*outdated, *divided.types.definitions, *divided.parent_entries}
    places = []
    versions = zip(divided.entries.definitions, old, hierarchy.entries, strict=True)
    for place, (key, was, now) in enumerate(versions):
        must_move = lost and not lost.isdisjoint(divided.entries.supertypes(key))
        may_move = key not in divided.entries.addenda
        if must_move or (may_move and _inherited(was.features, now.features)):
            places.append(place)
    return places


def with_only(hierarchy: Hierarchy, places: Collection[int]) -> Hierarchy:
    """Keep only the entries at these positions, and the classes above them."""
    entries = [hierarchy.entries[place] for place in places]
    used = {hierarchy.classes[0].name, *(entry.parents[0] for entry in entries)}
    for node in reversed(hierarchy.classes):
        if node.name in used:
            used.update(node.parents)
    classes = [node for node in hierarchy.classes if node.name in used]
    return Hierarchy(classes, entries, path_order=hierarchy.path_order)


def moved(definitions: Definitions, typed: Hierarchy) -> Hierarchy:
    """Give the entries of a file, of which those in `definitions` now declare their new types."""
    new: Mapping[str, Node] = {entry.name: entry for entry in definitions.hierarchy.entries}
    entries = list(typed.entries)
    for place, entry in enumerate(entries):
        if wanted := new.get(entry.name):
            declared = _declared(definitions.supertypes(wanted), entry.features.get(TYPE))
            entries[place] = entry.stating(declared | _stated(entry.features, wanted.features))
    return typed.with_nodes(typed.classes, entries)


def _declared(supertypes: str, old: Value | None) -> Pairs:
    """Give the pair for these supertypes. One that stays keeps its upper and lower case."""
    if old and type_text(old).lower() == supertypes.lower():
        return {TYPE: old}
    types: list[Value] = [atom(NAMES.unescape(n)) for n in supertypes.split(" & ") if n != TOP]
    if not types:
        return {}
    return {TYPE: Group("and", tuple(types)) if types[1:] else types[0]}


def _stated(typed: Pairs, wanted: Pairs) -> Pairs:
    """Take the inherited pairs from those that were typed, and add any that a type had given."""
    inherited = _inherited(typed, wanted)
    pairs = {path: value for path, value in typed.items() if path not in inherited}
    for path, value in wanted.items():
        if path != DOC and not (path in pairs and same_value(pairs[path], value)):
            pairs[path] = value
    pairs.pop(TYPE, None)
    return pairs


def _inherited(typed: Pairs, wanted: Pairs) -> set[Path]:
    """Find the typed paths that can go, since they are not wanted.

    A list stays whole if any of it is wanted, and so do all the coreferences if one is needed.
    """
    going = typed.keys() - wanted.keys() - {TYPE, DOC}
    if not going:
        return going
    needed = {prefix for path in wanted for prefix in paths.prefixes(_list_of(path))}
    whole = {_list_of(path) for path in wanted if _list_of(path) != path}
    tagged = {
        _list_of(end)
        for path, value in typed.items()
        if is_shared(value)
        for end in (path, value.text)
    }
    if "" in tagged:
        return set()
    if not needed.isdisjoint(tagged):
        whole |= tagged
    return {path for path in going if whole.isdisjoint(paths.prefixes(path))}


def _list_of(path: Path) -> Path:
    """Give the path of the outermost list that this path leads into, or else the path itself."""
    return _INSIDE_LIST.sub("", path)
