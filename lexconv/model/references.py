"""Follows the references of word forms through an entry's pairs, where one may lead to another.

A cell holds a form, or variants of which some are forms. What is built on an absence is absent,
and what is built on a string is a string.
"""

from collections.abc import Iterable, Mapping

from lexconv.errors import LexconvError
from lexconv.model.forms import Form
from lexconv.model.paths import MAX_DEPTH, Path
from lexconv.model.sound_rules import Phonology
from lexconv.model.values import ABSENCE, Group, Value, is_string, spelling, string


class Unresolved(LexconvError):
    """A reference leads to no text, or back to itself."""


def forms_in(value: Value) -> list[Form]:
    """List the form that a value is, or those among its variants."""
    if type(value) is Group and value.kind == "variants":
        return [form for member in value.members for form in forms_in(member)]
    return [value] if type(value) is Form else []


def referenced_paths(values: Iterable[Value]) -> set[Path]:
    """Find the paths that the values are built from.

    >>> referenced_paths(["masc", Form.parse("<stem>es")])
    {'stem'}
    """
    built = {value for value in values if type(value) is Form or type(value) is Group}
    return {path for value in built for form in forms_in(value) for path in form.paths()}


def phonologies(values: Iterable[Value]) -> list[Phonology]:
    """List the sets of sound rules that the values pass through. One language has one at most."""
    built = (value for value in values if type(value) is Form or type(value) is Group)
    found = (form.phonology for value in built for form in forms_in(value))
    return [phonology for phonology in dict.fromkeys(found) if phonology]


def needed_paths(values: Iterable[Value], pairs: Mapping[Path, Value]) -> set[Path]:
    """Find the paths that the values are built from, at any remove, among these pairs."""
    found = new = referenced_paths(values)
    while new := referenced_paths(pairs[path] for path in new if path in pairs) - found:
        found = found | new
    return found


def evaluate(value: Value, pairs: Mapping[Path, Value], _asked: tuple[Path, ...] = ()) -> Value:
    """Give the text that a value stands for in an entry with these pairs.

    >>> evaluate(Form.parse("<pl>n"), {"stem": "Tag", "pl": Form.parse("<stem>e")})
    'Tagen'
    """
    if type(value) is not Form:
        if type(value) is Group and value.kind == "variants":
            return _variants([evaluate(member, pairs, _asked) for member in value.members])
        return value
    stems, has_string = {}, False
    for part in value.parts:
        if isinstance(part, str):
            continue
        stem = pairs.get(path := part.path)
        if type(stem) is Form or type(stem) is Group:
            if path in _asked or len(_asked) > MAX_DEPTH:
                raise Unresolved(f"the form at {path} is built from itself")
            stem = evaluate(stem, pairs, (*_asked, path))
        if type(stem) is not str:
            if stem == ABSENCE:
                return ABSENCE
            has_string |= is_string(stem)
            if (stem := spelling(stem)) is None:
                raise Unresolved("a form needs a stem that the entry does not have as text")
        stems[path] = stem
    word = value.evaluate(stems)
    return string(word) if has_string else word


def inlined(value: Value, known: Mapping[Path, Value], _asked: tuple[Path, ...] = ()) -> Value:
    """Evaluate a value as far as it goes. A reference stays if it leads to no text and no form.

    >>> print(inlined(Form.parse("<pl>n"), {"pl": Form.parse("<stem>e")}))
    <stem>en
    """
    if type(value) is not Form:
        if type(value) is Group and value.kind == "variants":
            return _variants([inlined(member, known, _asked) for member in value.members])
        return value
    stems: dict[Path, str | Form] = {}
    has_string = False
    for path in value.paths():
        if path in known and path not in _asked and len(_asked) <= MAX_DEPTH:
            if (stem := inlined(known[path], known, (*_asked, path))) == ABSENCE:
                return ABSENCE
            has_string |= is_string(stem)
            if (found := stem if isinstance(stem, Form) else spelling(stem)) is not None:
                stems[path] = found
    form = value.inlined(stems) if stems else value
    if form.paths():
        return form
    return string(form.evaluate({})) if has_string else form.evaluate({})


def _variants(members: list[Value]) -> Value:
    return ABSENCE if ABSENCE in members else Group("variants", tuple(members))
