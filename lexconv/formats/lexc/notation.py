"""Spells symbols and names in lexc and in xfst's regular expressions, alike for foma and HFST."""

import re
from collections.abc import Iterable, Sequence

from lexconv.model.sound_rules import is_symbol, sounds_of

#: One symbol each: a letter, a sound of several letters, a tag, a mark or a flag diacritic.
Symbols = tuple[str, ...]

#: The marks that the lexicon leaves for the script.
MORPH_BOUNDARY, PLACE, WHOLE, GAP = "^>", "^_", "^whole", "^gap"

_KEYWORD = re.compile("(?=END|LEXICON|Lexicon|Definitions|Multichar_Symbols)")
_SIGN = re.compile(r"(?=[ -*,-0:-@\[-`{-~]|\+(?!\w))")
_FLAG = re.compile(r"@[PRDU]\.[\w.]+@")
_WIDTH = 100


def letters(text: str) -> Symbols:
    """Divide text in which braces mean nothing. flookup takes a letter and its accents as one."""
    return tuple(c for sound in sounds_of(text) for c in (sound if is_symbol(sound) else [sound]))


def lexc_symbol(symbol: str) -> str:
    """Escape one symbol.

    >>> print(*map(lexc_symbol, ["{A}", "+PL", "0", "@P.prefix1.ge@"]))
    %{A%} +PL %0 @P.prefix1.ge@
    """
    return symbol.replace("0", "%0") if _FLAG.fullmatch(symbol) else _SIGN.sub("%", symbol)


class Alphabet:
    """Writes strings of symbols so that lexc divides them in the same way."""

    def __init__(self, symbols: Iterable[str]) -> None:
        self._spelt = {symbol: lexc_symbol(symbol) for symbol in symbols}
        #: The symbols that must be declared.
        self.long = [symbol for symbol in self._spelt if len(symbol) > 1]
        self._starts = {symbol[:end] for symbol in self.long for end in range(1, len(symbol))}

    def text(self, symbols: Sequence[str]) -> str:
        """An empty string, 0, parts those that would be read as a longer symbol.

        >>> alphabet = Alphabet(["t", "s", "ts"])
        >>> alphabet.text(["ts", "t", "s"]), alphabet.text([])
        ('tst0s', '0')
        """
        spelt, must_part = [], False
        for place, symbol in enumerate(symbols):
            spelt.append(self._spelt[symbol])
            if symbol in self._starts:
                rest = "".join(symbols[place:])
                must_part |= any(len(s) > len(symbol) and rest.startswith(s) for s in self.long)
            # HFST would take the 0 for part of a tag such as +0.
            if must_part and f"{symbol}0" not in self._spelt:
                spelt.append("0")
                must_part = False
        text = "".join(spelt)
        return "%" + text if _KEYWORD.match(text) else text or "0"


def regex_symbol(symbol: str) -> str:
    """Write a symbol so that it is taken for no operator and no defined name.

    >>> print(*map(regex_symbol, ["ä", "C", "{A}", '"']))
    ä "C" "{A}" %"
    """
    if len(symbol) == 1 and symbol.islower() and "a" <= symbol < "\u02b0":
        return symbol
    return "%" + "%".join(symbol) if '"' in symbol or "\\" in symbol else f'"{symbol}"'


def regex_string(symbols: Sequence[str]) -> str:
    return " ".join(map(regex_symbol, symbols)) or "0"


def union(symbols: Iterable[str]) -> str:
    return f"[ {' | '.join(map(regex_symbol, symbols))} ]"


def definition(name: str, lines: Sequence[str], between: str) -> str:
    """Define a name by lines that have the operator `between` between them."""
    return f"define {name} [\n    " + f" {between}\n    ".join(lines) + "\n] ;"


def comment(text: str, sign: str) -> str:
    return f"{sign} " + "".join(c if c.isprintable() else " " for c in text)


def filled(words: Iterable[str]) -> list[str]:
    """Put the words on lines. One that holds a space is not broken."""
    lines: list[str] = []
    for word in words:
        if lines and len(lines[-1]) + len(word) < _WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


class Names:
    """Gives out names that differ from each other and from those that are taken."""

    def __init__(self, taken: Iterable[str], hyphen: str = "") -> None:
        self._uses, self._hyphen = dict.fromkeys(taken, 1), hyphen

    def new(self, wanted: str) -> str:
        name = wanted = "X" + wanted if _KEYWORD.match(wanted) else wanted
        while name in self._uses:
            self._uses[wanted] += 1
            name = f"{wanted}{self._hyphen}{self._uses[wanted]}"
        self._uses[name] = 1
        return name
