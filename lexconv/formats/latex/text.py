"""Escapes text, so that LaTeX prints it and runs none of it."""

import re

from lexconv.formats.common.names import JOINERS

_COMMANDS = {
    **{character: f"\\{character}" for character in "#$%&_"},
    # langsci-avm takes brackets for delimiters, even \{, and ! for its switch.
    # A star would be taken for part of the \\ before it.
    **{character: f"\\symbol{{{ord(character)}}}" for character in "()[]!*"},
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\textquotedbl{}",
}
#: Anything but letters, digits and the spaces that TeX keeps.
_SPECIAL = re.compile(r"\A | (?= |\Z)|[^ A-Za-z0-9]")
#: A stretch that ends neither beside a space nor before an accent, where it can.
_UNBROKEN = re.compile(r".{1,50}(?:\Z|(?<! )(?![ \u0300-\u036f]))|.{50}", re.DOTALL)


def escape(text: str) -> str:
    r"""Replace each character that LaTeX or langsci-avm would act on.

    >>> print(escape("50% of a_b"))
    50\% of a\_b
    """
    return _SPECIAL.sub(_spell, text)


def _spell(found: re.Match[str]) -> str:
    character = found[0]
    if character in "-,<>" and found.string.startswith(character, found.end()):
        # Two in a row would join to a dash or a quotation mark.
        return _COMMANDS.get(character, character) + r"\kern0pt{}"
    if character in _COMMANDS:
        return _COMMANDS[character]
    if character == " ":
        return r"\textvisiblespace{}"
    # LuaTeX takes the replacement character for an encoding error.
    if (character.isprintable() and character != "\ufffd") or character in JOINERS:
        return character
    return rf"\fbox{{\tiny U+{ord(character):04X}}}"


def breakable(text: str) -> str:
    """Escape running text, and let long lines break, both on the page and in the file."""
    return "\\allowbreak{}%\n".join(map(escape, _UNBROKEN.findall(text)))
