"""Which of an input's types are classes, where there are no entries to show it."""

from lexconv.formats.tdl.roles import Roles
from lexconv.formats.tdl.spelling import ANY_VALUE, BUILT_IN_RANGES, CONS, NULL, TOP
from lexconv.formats.tdl.subtypes import Subtypes
from lexconv.formats.tdl.uses import is_bare, used_as_values

_LIST_TYPES = BUILT_IN_RANGES | {CONS, NULL, f"*{CONS}*", f"*{NULL}*"}


def class_types(roles: Roles, subtypes: Subtypes) -> set[str]:
    """The types that are neither generated, nor values, nor of the same family as a value."""
    types = roles.types
    skipped = subtypes.generated | _LIST_TYPES
    parents = {key: above for key, above in subtypes.parents.items() if key not in skipped}
    values = set(used_as_values([*types.all_parts(), *roles.entries.all_parts()]))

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
