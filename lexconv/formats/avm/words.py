"""How AVM spells names, paths and values, in both directions."""

import re
from functools import cache

from lexconv.errors import LexconvError
from lexconv.formats.common.matrix import matrix_grammar
from lexconv.formats.common.matrix_building import Dialect, unquote, word_value
from lexconv.formats.common.names import Spelling
from lexconv.formats.common.syntax import Grammar
from lexconv.model import Group, Leaf, Value
from lexconv.model.notation import from_text, to_text
from lexconv.model.values import atom, settled, string

#: Quotes spell any name. The scheme only numbers a class that is named like a declared type.
CLASS_SPELLING = Spelling(r"(?!)")

_BRACKETS = {"set": ("{", "}"), "tuple": ("(", ")")}


@cache
def grammar() -> Grammar:
    """Return the compiled grammars/avm.lark."""
    descriptions = dict.fromkeys(("WORD", "LPAR", "LBRACE", "LESSTHAN"), "a value")
    descriptions["KEY"] = "a name or path with ':'"
    return matrix_grammar("avm", descriptions)


@cache
def _terminal(*names: str) -> re.Pattern[str]:
    return re.compile(grammar().any_of(*names))


def key_names(key: str) -> list[str]:
    """Return the names between the bars of a KEY."""
    return [unquote(name) for name in _terminal("STRING", "QUOTED", "WORD").findall(key)]


def _path(key: str) -> list[str]:
    features = key_names(key)
    if not all(feature and "|" not in feature for feature in features):
        raise LexconvError("a feature's name cannot be empty or hold |")
    return features


def _quoted_value(quote: str, text: str) -> Value:
    return atom(text) if quote == "'" else from_text(text, "string")


DIALECT = Dialect(_path, lambda word: word_value(word, _quoted_value))


def spell_name(name: str, *, signed: bool = True) -> str:
    """Spell a name or an atom. Pass `signed=False` where `-x` would be read as NLTK's flag."""
    bare = (
        _terminal("WORD").fullmatch(name)
        and name.isprintable()
        and "'" not in name
        and name != "/"
        and (signed or not _terminal("SIGNED").match(name))
    )
    return name if bare else _quote(name, "'")


def spell_value(value: Value, *, signed: bool = True) -> str:
    """Spell a value so that reading it gives the same value."""
    value = settled(value)
    if isinstance(value, Group) and value.kind in _BRACKETS:
        opening, closing = _BRACKETS[value.kind]
        return f"{opening} {', '.join(map(spell_value, value.members))} {closing}"
    if isinstance(value, Leaf):
        if value.kind == "atom":
            return spell_name(value.text, signed=signed)
        if value.kind == "variable" and _terminal("VARIABLE").fullmatch(f"?{value.text}"):
            return f"?{value.text}"
        formula = f"<{value.text.strip()}>"
        is_plain = value.kind == "expression" and formula.isprintable() and "'" not in formula
        if is_plain and _terminal("FORMULA").fullmatch(formula) and formula[1:-1] == value.text:
            return formula
    return spell_encoded(value)


def spell_encoded(value: Value) -> str:
    """Spell a string, or any other value in the notation that a string can hold."""
    return _quote("" if value == string("") else to_text(value, "string"), '"')


def _quote(text: str, quote: str) -> str:
    text = text.replace("\\", "\\\\").replace(quote, f"\\{quote}")
    if not text.isprintable():
        text = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    return f"{quote}{text}{quote}"
