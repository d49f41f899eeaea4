"""Write any value as one piece of text, for the formats that have no syntax of their own for it.

The notation is `{kind content}`: `{string keit}`, `{same MORPH|HEAD}`, `{alt nom|acc}`.
Text is left bare wherever it would come back as the same value.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import cast, get_args

from lexconv.model.forms import Form, Part, Reference
from lexconv.model.sound_rules import Phonology
from lexconv.model.values import (
    EMPTY_LIST,
    EMPTY_NODE,
    OPEN_LIST,
    Group,
    GroupKind,
    Leaf,
    LeafKind,
    Value,
    is_string,
    natural_kind,
    spelling,
)

_FORM_KIND = "concat"
#: A form that passes through sound rules. They are stored apart, so its text alone is only text.
MORPHS_KIND = "morphs"
GROUP_KINDS = (*get_args(GroupKind), _FORM_KIND, MORPHS_KIND)
_KINDS = "|".join(("text", *get_args(LeafKind), *GROUP_KINDS))
_MARKED = re.compile(rf"\{{({_KINDS}) (.*)\}}", re.DOTALL)
_MEMBER = re.compile(r"(?:\\.?|[^\\|])+", re.DOTALL)
MAX_GROUP_NESTING = 16
BRACKETS: dict[Value, str] = {EMPTY_LIST: "< >", OPEN_LIST: "< ... >", EMPTY_NODE: "[ ]"}


def to_text(value: Value, assumed: LeafKind | None = None) -> str:
    """Write a value as text. Bare text will be read as the `assumed` kind, or its natural one.

    >>> to_text(Leaf("atom", "nom")), to_text(Leaf("string", "keit"))
    ('nom', '{string keit}')
    >>> to_text(Group("alt", ("nom", "acc")))
    '{alt nom|acc}'
    """
    if not isinstance(value, str) and not isinstance(value, Leaf):
        tag, members = as_stored(value)
        texts = (re.sub(r"[\\|]", r"\\\g<0>", to_text(member)) for member in members)
        return f"{{{tag} {'|'.join(texts)}}}"
    kind, text = ("text", value) if isinstance(value, str) else value
    if text and not _MARKED.fullmatch(text) and kind in ("text", assumed or natural_kind(text)):
        return text
    return f"{{{kind} {text}}}"


def from_text(text: str, assumed: LeafKind | None = None, _nesting: int = 0) -> Value:
    """Read a value that `to_text` has written."""
    marked = _MARKED.fullmatch(text)
    if not marked or _nesting > MAX_GROUP_NESTING:
        return Leaf(assumed, text) if assumed else text
    kind, content = marked.groups()
    if kind in GROUP_KINDS:
        members = (re.sub(r"\\([\\|])", r"\1", member) for member in _MEMBER.findall(content))
        return from_stored(kind, [from_text(m, None, _nesting + 1) for m in members]) or text
    return content if kind == "text" else Leaf(cast(LeafKind, kind), content)


def as_stored(value: Group | Form) -> Group:
    """Give a value as this notation and JSON spell it, with each form as a group of its parts."""
    if isinstance(value, Group):
        members = (as_stored(m) if isinstance(m, Group | Form) else m for m in value.members)
        return Group(value.kind, tuple(members))
    parts = (part if isinstance(part, str) else Leaf("stem", part.path) for part in value.parts)
    return Group(cast(GroupKind, MORPHS_KIND if value.phonology else _FORM_KIND), tuple(parts))


def from_stored(
    kind: str, members: list[Value], phonology: Phonology | None = None
) -> Group | Form | None:
    """Undo `as_stored`. Give None for a form with a part that is neither text nor a stem."""
    if kind == MORPHS_KIND and not phonology:
        return None
    if kind not in (_FORM_KIND, MORPHS_KIND):
        return Group(cast(GroupKind, kind), tuple(members))
    parts: list[Part] = []
    for member in members:
        if isinstance(member, Leaf) and member.kind == "stem":
            parts.append(Reference(member.text))
        elif (text := spelling(member)) is not None:
            parts.append(text)
        else:
            return None
    return Form(tuple(parts), phonology if kind == MORPHS_KIND else None)


def column_kind(values: Iterable[Value]) -> LeafKind | None:
    """Choose a kind to declare for a whole column, if fewer of its values then need marking."""
    marks: Counter[LeafKind | None] = Counter({None: 0, "string": 0, "atom": 0})
    for value, count in Counter(value for value in values if isinstance(value, Leaf)).items():
        if spelling(value):
            marks[None] += count * (natural_kind(value.text) != value.kind)
            marks["atom" if value.kind == "string" else "string"] += count
    return min(marks, key=marks.__getitem__)


def display(value: Value) -> str:
    """Write a value for people to read: strings in quotes, the rest as bare as it can be."""
    if is_string(value):
        return f'"{value.text}"'
    return BRACKETS.get(value) or to_text(value, "atom")
