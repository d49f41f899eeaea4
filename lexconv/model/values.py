"""The values that a path can have.

A plain `str` is text, as in a table's cell: it equals an atom or a string of the same spelling.
"""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeGuard

from lexconv.model.forms import Form

LeafKind = Literal[
    "atom",
    "string",
    "same",  # a reentrancy; the text is the path that holds the shared node's content
    "list",  # the end of a list: EMPTY_LIST or OPEN_LIST
    "node",  # EMPTY_NODE
    "regex",
    "number",
    "binary",  # "true" or "false"
    "variable",
    "default",
    "expression",  # a logic formula, kept as typed
    "stem",  # only in files, where it spells a form's Reference
    "absent",  # ABSENCE
]
GroupKind = Literal[
    "alt",  # one of the members
    "not",
    "and",  # all of the members, as in TDL's `a & b`
    "set",
    "bag",
    "tuple",
    "variants",  # several forms in one cell
    "sequence",  # DATR atoms that cannot be told apart once joined by spaces
    "structure",  # a feature structure inside another group: path, value, path, value...
]


class Leaf(NamedTuple):
    kind: LeafKind
    text: str


class Group(NamedTuple):
    kind: GroupKind
    members: tuple["Value", ...]


Value = str | Leaf | Group | Form

EMPTY_LIST = Leaf("list", "empty")
OPEN_LIST = Leaf("list", "open")
EMPTY_NODE = Leaf("node", "empty")
#: Overrides a default with nothing. An entry that states it lacks the path, and all built on it.
ABSENCE = Leaf("absent", "value")

#: Paralex's marks for a cell that the lexeme lacks, and for one that was not recorded.
GAP_MARKS = ("#DEF#", "#MISSING#")

_SAFE_IDENTIFIER = re.compile(r"[\w+*?-]+")


def atom(text: str) -> Leaf:
    return Leaf("atom", text)


def string(text: str) -> Leaf:
    return Leaf("string", text)


def is_string(value: Value | None) -> TypeGuard[Leaf]:
    return isinstance(value, Leaf) and value.kind == "string"


def is_shared(value: Value | None) -> TypeGuard[Leaf]:
    return isinstance(value, Leaf) and value.kind == "same"


def is_list_end(value: Value | None) -> bool:
    return isinstance(value, Leaf) and value.kind == "list"


def natural_kind(text: str) -> LeafKind:
    """The kind that text takes in a format that tells atoms from strings."""
    return "atom" if _SAFE_IDENTIFIER.fullmatch(text) else "string"


def spelling(value: Value | None) -> str | None:
    """The characters of text, an atom or a string; None for any other value."""
    if isinstance(value, Leaf):
        return value.text if value.kind in ("atom", "string") else None
    return value if isinstance(value, str) else None


def same_value(one: Value, other: Value) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return spelling(one) == spelling(other)
    if isinstance(one, Group) and isinstance(other, Group):
        alike = one.kind == other.kind and len(one.members) == len(other.members)
        return alike and all(map(same_value, one.members, other.members))
    return one == other


def same_pairs(one: Mapping[str, Value], other: Mapping[str, Value]) -> bool:
    """Tell whether two nodes have the same paths, and the same value at each."""
    if one == other or one.keys() != other.keys():
        return one == other
    return all(same_value(value, other[path]) for path, value in one.items())


def settled(value: Value) -> Value:
    """The value with all its text given its natural kind."""
    if isinstance(value, str):
        return Leaf(natural_kind(value), value)
    if isinstance(value, Group):
        return Group(value.kind, tuple(map(settled, value.members)))
    return value
