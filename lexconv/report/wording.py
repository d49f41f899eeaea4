"""Words values for people, in reports and pictures."""

from lexconv.model import Form, Group, Leaf, Value, paths
from lexconv.model.notation import display
from lexconv.model.values import ABSENCE, spelling

#: What stands before, between and after the members of a group.
_MARKS = {
    "alt": ("", " or ", ""),
    "variants": ("", " or ", ""),
    "and": ("", " & ", ""),
    "not": ("not ", " or ", ""),
    "set": ("{", ", ", "}"),
    "tuple": ("(", ", ", ")"),
}
_WORDS: dict[Value, str] = {ABSENCE: "(absent)", "": '""'}


def readable(value: Value) -> str:
    """Word a value plainly. Unlike the notation, the result cannot be read back.

    >>> readable(Group("alt", ("nom", "acc")))
    'nom or acc'
    >>> readable(Form.parse("ge<root>t"))
    'ge<root>t'
    """
    if value in _WORDS:
        return _WORDS[value]
    if isinstance(value, Group) and value.kind in _MARKS:
        before, between, after = _MARKS[value.kind]
        return before + between.join(_member(each) for each in value.members) + after
    if isinstance(value, Form):
        return str(value)
    if isinstance(value, Leaf) and value.kind in ("number", "binary"):
        return value.text
    if isinstance(value, Leaf) and value.kind == "same":
        return f"same as {paths.label(value.text)}"
    return display(value)


def _member(member: Value) -> str:
    if isinstance(member, Group) and member.kind in ("alt", "variants", "and", "not"):
        return f"({readable(member)})"
    return visible(member)


def visible(value: Value) -> str:
    """Word a value for a sentence, in quotes if it has a comma, a stray blank or a hidden sign.

    >>> print(visible("masc"), visible("masc "))
    masc 'masc '
    """
    text = readable(value)
    is_clean = text.isprintable() and text == " ".join(text.split())
    return text if is_clean and not ("," in text and text == spelling(value)) else repr(text)
