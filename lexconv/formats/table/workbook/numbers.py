"""Spells numbers as a spreadsheet shows them, by the format codes of ECMA-376, part 1, 18.8.31."""

import re
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache

#: The codes that a file gives by number alone. Dates are all shown alike, so any date code will do.
BUILT_IN_FORMATS = {"1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%"}
BUILT_IN_FORMATS |= dict.fromkeys(("37", "38", "41"), "#,##0;(#,##0)")
BUILT_IN_FORMATS |= dict.fromkeys(("39", "40", "43"), "#,##0.00;(#,##0.00)")
BUILT_IN_FORMATS |= dict.fromkeys(map(str, (*range(14, 37), *range(50, 59))), "yyyy-mm-dd")
BUILT_IN_FORMATS |= dict.fromkeys(map(str, (18, 19, 20, 21, 32, 33, 45, 46, 47)), "hh:mm:ss")

#: Excel counts a 29 February 1900, so that the days before it have another day 0.
_DAYS_BEFORE_LEAP_DAY = range(1, 60)
_CONDITION = re.compile(r"\[[<=>]")
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|.', re.IGNORECASE | re.DOTALL)
_DIGITS = {"0", "#", "?"}
_BARE_LITERALS = set("$€£¥-+():!^&'~{}<>= %")


def shown_number(value: float, code: str, is_from_1904: bool = False) -> str:
    """Spell a number with a format code, unless a digit would be lost. Dates are ISO.

    >>> shown_number(7.0, "000"), shown_number(0.25, "0.0"), shown_number(-18258, "d.m.yy")
    ('007', '0.25', '1850-01-03')
    """
    if not (kind := _date_kind(code)):
        return _formatted(value, code) or plain_number(value)
    try:
        span = timedelta(milliseconds=round(value * 86_400_000))
        if kind == "time":
            return shown_time(span)
        if is_from_1904:
            return shown_date(datetime(1904, 1, 1) + span)
        return shown_date(datetime(1899, 12, 30 + (span.days in _DAYS_BEFORE_LEAP_DAY)) + span)
    except OverflowError:
        return plain_number(value)


def plain_number(value: float) -> str:
    """A whole number in full, and any other with the 15 digits that a spreadsheet shows."""
    if value.is_integer() and abs(value) < 1e21:
        return str(int(value if abs(value) < 2**53 else Decimal(f"{value:.15g}")))
    return f"{value:.15g}"


def shown_date(moment: datetime) -> str:
    """The day, with the time if it has one. Programs differ in what is below a second."""
    if moment.microsecond >= 500_000:
        moment += timedelta(seconds=1)
    return moment.isoformat(" ", "seconds").removesuffix(" 00:00:00")


def shown_time(span: timedelta) -> str:
    """A time of day or a duration, to the millisecond."""
    rounded = timedelta(seconds=round(abs(span).total_seconds(), 3))
    hours, rest = divmod(rounded, timedelta(hours=1))
    return f"{'-' * (span.days < 0)}{hours:02}{str(rest).removeprefix('0')}"


@lru_cache
def _date_kind(code: str) -> str | None:
    """Whether the code is for a "date" or a "time". `m` is a month, except beside `h` or `s`."""
    tokens = _TOKEN.findall(code.lower())
    letters = {token.strip("[]")[0] for token in tokens if re.fullmatch(r"\[[hms]+\]|\w", token)}
    if letters.isdisjoint("yd") and not letters.isdisjoint("hs"):
        return "time"
    return None if letters.isdisjoint("ymd") else "date"


def _formatted(value: float, code: str) -> str | None:
    """None if a digit would be lost, or the code has conditions, fractions or powers."""
    if code.lower() in ("", "general") or _CONDITION.search(code):
        return None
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
    if point < len(tokens) and _DIGITS.isdisjoint(tokens[:point]):
        return _fill([*tokens[:point], "#", *tokens[point:]], number)
    places = [n for n, token in enumerate(tokens) if token in _DIGITS]
    before, after = [n for n in places if n < point], [n for n in places if n > point]
    pieces = [_literal(token) for token in tokens]
    if general := [n for n, token in enumerate(tokens) if token.lower() == "general"]:
        pieces[general[0]] = f"{number.normalize():f}"
    elif not before or len(fraction) > len(after) or not (number or "0" in tokens):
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
    return {'"': token[1:-1], "\\": token[1], "_": " "}.get(token[0], "")
