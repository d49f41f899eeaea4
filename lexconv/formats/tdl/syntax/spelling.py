"""Spells names, strings and comments in TDL, and lists the names that have a fixed meaning."""

import re
from collections.abc import Iterable
from itertools import accumulate
from unicodedata import normalize

from lexconv.formats.common.names import Namespace, Spelling
from lexconv.formats.tdl.syntax.tree import string_text
from lexconv.model import Leaf, Value
from lexconv.model.notation import from_text, to_text
from lexconv.model.values import natural_kind

TOP = "*top*"
STRING, LIST, CONS, NULL, DIFF_LIST = "string", "list", "cons", "null", "diff-list"
#: Types that only say what kind of value a feature takes.
BUILT_IN_RANGES = frozenset({TOP, STRING, LIST, DIFF_LIST, f"*{LIST}*", f"*{DIFF_LIST}*"})

#: The types at and below this one whose names are in asterisks are generated: they mean "absent".
ANY_VALUE = "*value*"
#: The range of a feature whose strings are a table's text, in quotes only to keep them apart.
TEXT = "*text*"
#: The feature for the value of a node that also has features, where that value cannot be a type.
SELF = "*SELF*"
#: Sets the type of a value apart from an entry or a built-in type of the same name.
VALUE_ENDING = "_value"
#: The feature that `--to grammar` adds to give the compilers an orthography. It is no pair.
WORDS = "*WORDS*"
#: Starts each comment line of an entry's docstring, where the header says `doc_comments`.
DOC_LABEL = "doc: "

_UNSAFE = r"""[\s!"#$%&'(),./:;<=>\[\]^|\\\x00-\x1f\x7f-\x9f\ufeff]"""
_GENERATED = re.compile(r"\*.+\*")
#: The reserved words of PET's flop, and the symbol that the LKB takes for no name at all.
_RESERVED = (
    "begin|declare|defdomain|deldomain|delete-package-p|domain|end|errorp|expand-all-instances"
    "|include|instance|leval|lisp|sorts|status|template|type|(?i:nil)"
)
# The LKB reads 007, +7 and 7e0 as numbers, and flop splits 7e and 7- after the digit.
_NUMBER_LIKE = (
    r"(?!(?:0|-?[1-9][0-9]*)\Z)[+-]?\d+(?:[defls][+-]?\d+)?[e+-]*"
    r"|-?0x[0-9a-f]+(?:p[+-]?[0-9]+)?[e+-]+|-(?:inf|infinity|nan)[e+-]+"
)
_NOT_PORTABLE = rf"{_UNSAFE}|[@~`{{}}]|\A(?=(?:{_RESERVED}|(?i:{_NUMBER_LIKE}))\Z)."
#: For names that a grammar may have given, which must stay as they are there.
NAMES = Spelling(_UNSAFE)
#: For the entries and features that a file defines, which every compiler must read aright.
OWN_NAMES = Spelling(f"(?:{_NOT_PORTABLE})")
#: For the types that a file defines, which must not look generated.
OWN_TYPES = Spelling(rf"(?:{_NOT_PORTABLE}|\A\*(?=[\s\S]+\*\Z))")

# TDL has no escape for control characters, and a string must not span lines.
_CONTROL_CODE = r"x(00[01][0-9A-F]|005F)"
_NEEDS_CODE = re.compile(rf"[\x00-\x08\x0a-\x1f]|_(?={_CONTROL_CODE})")
_CODE = re.compile(rf"_{_CONTROL_CODE}_")
_DOCSTRING_QUOTES = '"""'
# Any other backslash in a docstring is text, as in a LaTeX command.
_DOCSTRING_ESCAPE = re.compile(r'\\(?:([\\"%#|])|\n\Z)')
# Even in a docstring, ACE acts on `#|`, on `|#` and on a line that starts with `%`.
_NEEDS_BACKSLASH = re.compile(r'\\(?=[\\"%#|]|\n?\Z)|"(?="|\Z)|\A"|(?<=#)\||(?<=\|)#|(?<=\s)%')
_REGEX = re.compile(r"(?:[^$\\\x00-\x1f]|\\[^\x00-\x1f])*")
_BRACKET_STEPS = {"<": 1, "[": 1, ">": -1, "]": -1}


class OwnNames(Namespace):
    """Keeps apart names that a compiler takes for one: `th` and `tʰ`, or `İl` and `il`."""

    def __init__(self, spelling: Spelling, taken: Iterable[str]) -> None:
        super().__init__(spelling, taken=map(as_symbol, taken))
        self._key = as_symbol


def as_symbol(name: str) -> str:
    # ACE lowers İ to a plain i, where Python keeps the dot.
    return normalize("NFKC", name).casefold().replace("i\u0307", "i")


def looks_generated(name: str) -> bool:
    """Say whether a name is in asterisks, like those of the types that lexconv generates."""
    return bool(_GENERATED.fullmatch(name))


def type_text(value: Value) -> str:
    """Return the text that a type's name must spell to stand for a value."""
    return to_text(value, "atom")


def needs_ending(text: str, types: Namespace) -> bool:
    """Say whether a value's type needs `_value` after its name, to be told from another name."""
    return OWN_TYPES.escape(text) in types or text.endswith(VALUE_ENDING)


def claim_value(text: str, types: Namespace) -> str:
    """Return a free name for a value's type, in a file that declares its values."""
    return types.claim(text + VALUE_ENDING * needs_ending(text, types))


def quoted(value: Value) -> str:
    r"""Write any value as a string literal, or as a regular expression if it is one.

    >>> print(quoted(Leaf("string", 'a "so-called" verb')))
    "a \"so-called\" verb"
    """
    if isinstance(value, Leaf) and value.kind == "regex" and _REGEX.fullmatch(value.text):
        return f"^{value.text}$"
    text = _coded(string_notation(value))
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def string_notation(value: Value) -> str:
    """Return the text that a string or a docstring must spell to stand for a value."""
    return "" if value == ("string", "") else to_text(value, "string")


def _coded(text: str) -> str:
    return _NEEDS_CODE.sub(lambda found: f"_x{ord(found[0][0]):04X}_", text)


def _decoded(text: str) -> str:
    return _CODE.sub(lambda found: chr(int(found[1], 16)), text)


def docstring_literal(text: str) -> str:
    """Write text in three quotation marks. Its line breaks stay as they are."""
    text = "\n".join(map(_coded, text.split("\n")))
    text = _NEEDS_BACKSLASH.sub(r"\\\g<0>", text)
    if ";" in text.rpartition("\n")[2] and ("\n" in text or '"' in text):
        # ACE would take the closing quotation marks for part of a comment.
        text += "\\\n"
    return _DOCSTRING_QUOTES + text + _DOCSTRING_QUOTES


def docstring_text(word: str) -> str:
    """Return the characters of a docstring of either kind, with LF for each line end."""
    if not word.startswith(_DOCSTRING_QUOTES):
        return string_text(word)
    return _decoded(
        _DOCSTRING_ESCAPE.sub(r"\1", word[3:-3].replace("\r\n", "\n").replace("\r", "\n"))
    )


def with_brackets_escaped(literal: str) -> str:
    """Escape a string's closing brackets if one closes nothing, since ACE counts them."""
    if literal[0] != '"' or (">" not in literal and "]" not in literal):
        return literal
    if min(accumulate(_BRACKET_STEPS.get(character, 0) for character in literal)) >= 0:
        return literal
    return re.sub(r"[\]>]", r"\\\g<0>", literal)


def unquoted(word: str) -> Value:
    """Return the value of a string literal or a 'symbol."""
    return from_text(_decoded(string_text(word)), "string")


def comment(line: str) -> str:
    """Write a comment line, with `#|` and `|#` escaped as in JSON, since ACE acts on them."""
    return ("; " + re.sub(r"#(?=\|)|(?<=\|)#", r"\\u0023", line)).rstrip(" ")


def is_atom(value: Value) -> bool:
    """Say whether a value is written as a type, and not as a string."""
    if isinstance(value, str):
        return natural_kind(value) == "atom"
    return isinstance(value, Leaf) and value.kind == "atom"
