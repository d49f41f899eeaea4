"""Decide which of the types in a TDL input are classes, and what these are called."""

from lexconv.formats.tdl.reading.vocabulary import Subtypes
from lexconv.formats.tdl.syntax.spelling import ANY_VALUE, BUILT_IN_RANGES, CONS, NAMES, NULL, TOP
from lexconv.formats.tdl.syntax.tree import is_bare, used_as_values
from lexconv.formats.tdl.syntax.types_or_entries import DefinitionTable, TypesAndEntries

_LIST_TYPES = BUILT_IN_RANGES | {CONS, NULL, f"*{CONS}*", f"*{NULL}*"}


def class_keys(
    divided: TypesAndEntries, subtypes: Subtypes, for_classes: bool
) -> tuple[list[str], bool]:
    """List the types that are classes, parents first, and tell if the input defines all above them.

    A type is a class if it stands above an entry, or refines a class that has features. With
    `for_classes`, so is any other type that is not a value.
    """
    types = divided.types.definitions
    supertypes = divided.entries.all_supertypes() if types else set()
    if for_classes:
        supertypes |= _types_that_are_no_values(divided, subtypes)
    keys = [key for key in subtypes.above(supertypes) if key not in subtypes.generated]
    keys = _with_empty_classes(keys, divided, subtypes)
    supertypes.update(*(subtypes.parents[key] for key in keys))
    return keys, bool(keys) and supertypes <= {TOP, *types, *divided.parent_entries}


def _types_that_are_no_values(divided: TypesAndEntries, subtypes: Subtypes) -> set[str]:
    """Find the types that are neither generated, nor values, nor related to a value."""
    types = divided.types
    skipped = subtypes.generated | _LIST_TYPES
    parents = {key: above for key, above in subtypes.parents.items() if key not in skipped}
    values = set(used_as_values([*types.all_parts(), *divided.entries.all_parts()]))

    #: For each type that has features, the highest types at or above it that state any.
    origins: dict[str, set[str]] = {}
    for key, above in parents.items():
        inherited = set().union(*(origins.get(parent, ()) for parent in above))
        if inherited or not all(map(is_bare, types.parts(key))):
            origins[key] = inherited or {key}
    # A sign can be the value of a sign, as in a list of complements, and is a class all the same.
    recursive = {
        name
        for key, highest in origins.items()
        for name in used_as_values(types.parts(key))
        if name in highest
    }
    inner = values - recursive
    classes = {key for key, highest in origins.items() if not highest <= inner}
    classes -= {key for key in values & classes if all(map(is_bare, types.parts(key)))}

    family = {ANY_VALUE, *subtypes.generated, *values, *subtypes.above(values)}
    family.update(parent for key in values & parents.keys() for parent in parents[key])
    family.discard(TOP)
    for key, above in parents.items():
        if not family.isdisjoint(above):
            family.add(key)
    return classes | (parents.keys() - origins.keys() - family)


def _with_empty_classes(keys: list[str], divided: TypesAndEntries, subtypes: Subtypes) -> list[str]:
    """Add each type without entries that refines a class with features, and is no value."""
    types, parents = divided.types, subtypes.parents
    classes = set(keys)
    with_features: set[str] = set()
    without_entries = []
    for key, above in parents.items():
        refines = not with_features.isdisjoint(above)
        if key in classes and (refines or not all(map(is_bare, types.parts(key)))):
            with_features.add(key)
        elif refines:
            with_features.add(key)
            without_entries.append(key)
    if without_entries:
        named = (*types.definitions.values(), *divided.entries.definitions.values())
        values = set(used_as_values(named))
        for key in without_entries:
            if key not in values and all(p in classes for p in parents[key] if p in parents):
                classes.add(key)
    return [key for key in parents if key in classes]


def class_names(types: DefinitionTable, keys: list[str]) -> dict[str, str]:
    """Give each class its unescaped name, unless two would then be called the same."""
    names = {key: NAMES.unescape(types.definitions[key].name) for key in keys}
    if len(set(names.values())) == len(names):
        return names
    return {key: types.definitions[key].name for key in keys}
