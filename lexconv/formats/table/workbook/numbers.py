"""Spells numbers as a spreadsheet shows them, by the format codes of ECMA-376, part 1, 18.8.31."""

import re
from decimal import Decimal

#: The codes that a file gives by number alone. Dates are all shown alike, so any date code will do.
BUILT_IN_FORMATS = {"2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%"}
BUILT_IN_FORMATS |= dict.fromkeys(map(str, (*range(14, 23), 45, 46, 47)), "yyyy-mm-dd")

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|.', re.IGNORECASE | re.DOTALL)
_DIGITS = {"0", "#", "?"}
_BARE_LITERALS = set("$€£¥-+():!^&'~{}<>= %")


def plain_number(value: float) -> str:
    """A whole number in full, and any other with the 15 digits that a spreadsheet shows."""
    if value.is_integer() and abs(value) < 1e21:
        return str(int(Decimal(repr(value))))
    return f"{value:.15g}"


def has_all_digits(shown: str, value: float) -> bool:
    """Whether a formatted number still has the value's sign and significant digits."""
    digits = re.sub(r"\D", "", plain_number(value).partition("e")[0]).strip("0")
    signed = value >= 0 or any(sign in shown for sign in "-−(")
    return bool(shown) and signed and re.sub(r"\D", "", shown).strip("0") == digits


def formatted(value: float, code: str) -> str | None:
    """Spell a number with a format code.

    The result is None if a digit would be lost, or the code is for dates, fractions or powers.

    >>> formatted(7.0, "000"), formatted(0.25, "0%"), formatted(0.25, "0.0")
    ('007', '25%', None)
    """
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    own = 1 if value < 0 else 2 if value == 0 else 0
    has_own = own < len(sections) and "@" not in sections[own]
    tokens = sections[own if has_own else 0]
    number = Decimal(plain_number(abs(value))).scaleb(2 * tokens.count("%"))
    shown = _fill(tokens, number) if number.is_finite() else None
    if not shown:
        return None
    signed = value >= 0 or (has_own and any(sign in shown for sign in "-−("))
    return shown if signed else f"-{shown}"


def _fill(tokens: list[str], number: Decimal) -> str | None:
    whole, _, fraction = f"{number.normalize():f}".partition(".")
    point = tokens.index(".") if "." in tokens else len(tokens)
    places = [n for n, token in enumerate(tokens) if token in _DIGITS]
    before, after = [n for n in places if n < point], [n for n in places if n > point]
    pieces = [_literal(token) for token in tokens]
    if general := [n for n, token in enumerate(tokens) if token.lower() == "general"]:
        pieces[general[0]] = f"{number.normalize():f}"
    elif not before or len(fraction) > len(after):
        return None
    else:
        digits = whole.zfill(sum(tokens[n] == "0" for n in before))
        commas = [n for n in range(before[0], before[-1]) if tokens[n] == ","]
        for n in (*before, *commas):
            pieces[n] = ""
        if commas:
            pieces[before[0]] = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", digits)
        else:
            for n in reversed(before):
                digits, pieces[n] = ("", digits) if n == before[0] else (digits[:-1], digits[-1:])
        for index, n in enumerate(after):
            pieces[n] = fraction[index : index + 1] or "0" * (tokens[n] == "0")
        if point < len(tokens):
            pieces[point] = "." if not after or any(pieces[n] for n in after) else ""
    texts = [piece for piece in pieces if piece is not None]
    return "".join(texts).strip() if len(texts) == len(pieces) else None


def _literal(token: str) -> str | None:
    """The text of a token that shows the same for every number; None for any other."""
    if len(token) == 1:
        return token if token in _BARE_LITERALS else None
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] == "[":
        return "" if re.fullmatch(r"\[[A-Za-z]{3,}\d*\]", token) else None  # a colour
    return token[1:-1] if token[0] == '"' else token[1] if token[0] == "\\" else ""
