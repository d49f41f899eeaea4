"""Recognises what a spreadsheet makes of text that it takes for a number, a date or a formula."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

#: How many digits of a number a spreadsheet keeps.
_PRECISION = 15
_TRUTH_VALUES = ("true", "false")
_ERROR = re.compile(r"#(NAME\?|N/A|(VALUE|REF|DIV/0|NUM|NULL|SPILL|CALC)!)|Err:[0-9]{3}")

_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DAY = (
    r"\d{4}[-/]\d\d?[-/]\d\d?|\d\d?/\d\d?/\d{2,4}|\d\d\.\d\d\.\d{2,4}"
    rf"|\d\d?-{_MONTH}(-\d{{2,4}})?|{_MONTH}-\d\d"
)
_TIME = r"\d+:\d\d(:\d\d(\.\d+)?)?( [AP]M)?"
_DATE = re.compile(rf"({_DAY})([ T]{_TIME})?|{_TIME}", re.ASCII)

_NUMBER = re.compile(r"([-+]?)[$€£]?([\d.,]*\d[.]?)([eE][-+]?\d{1,3})? ?(%?)", re.ASCII)
_WITH_POINT = re.compile(r"(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?")
_WITH_COMMA = re.compile(r"\d+,\d+")

#: The signs that Windows-1252 has where Latin-1 has control characters.
_WINDOWS_SIGNS = {
    ord(sign): byte
    for byte in range(0x80, 0xA0)
    for sign in bytes([byte]).decode("cp1252", "ignore")
}


def is_respelling(old: str, new: str) -> bool:
    """Tell whether a spreadsheet may have made `new` of `old` unasked.

    >>> is_respelling("007", "7"), is_respelling("1/2", "01/02/27"), is_respelling("7", "8")
    (True, True, False)
    """
    if is_error(new) or (old.lower() == new.lower() and new.lower() in _TRUTH_VALUES):
        return True
    if _DATE.fullmatch(new):
        return any(map(str.isdigit, old))
    before, after = _number(old), _number(new)
    if before is None or after is None:
        return False
    # With an exponent, a number shows as few as three digits.
    digits = max(3, len(after.as_tuple().digits)) if "E" in new else _PRECISION
    return after in (before, Context(digits, ROUND_HALF_UP).plus(before))


def is_error(cell: str) -> bool:
    """Tell whether a cell is a spreadsheet's code for a formula that failed."""
    return bool(_ERROR.fullmatch(cell))


def is_unreadable(cell: str) -> bool:
    """Tell whether a cell is an error or a date, from which the typed text cannot be told."""
    return is_error(cell) or bool(_DATE.fullmatch(cell))


def plain_spelling(cell: str) -> str:
    """Give one spelling for all those of a number or a truth value, and other text as it is.

    >>> plain_spelling("0.50"), plain_spelling("50%"), plain_spelling("TRUE"), plain_spelling("Tag")
    ('0.5', '0.5', 'true', 'Tag')
    """
    if (number := _number(cell)) is not None:
        return str(Context(_PRECISION, ROUND_HALF_UP).normalize(number))
    return cell.lower() if cell.lower() in _TRUTH_VALUES else cell


def ungarbled(cell: str) -> str:
    """Give the text whose UTF-8 reads as this cell in Windows-1252, or else the cell itself.

    >>> ungarbled("GrÃ¶ÃŸe"), ungarbled("Größe")
    ('Größe', 'Größe')
    """
    try:
        return cell.translate(_WINDOWS_SIGNS).encode("latin-1").decode()
    except UnicodeError:
        return cell


def _number(cell: str) -> Decimal | None:
    text = cell.strip()
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = f"-{text[1:-1]}"
    if not (found := _NUMBER.fullmatch(text)):
        return None
    sign, digits, exponent, percent = found.groups("")
    if _WITH_POINT.fullmatch(digits):
        digits = digits.replace(",", "")
    elif _WITH_COMMA.fullmatch(digits):
        digits = digits.replace(",", ".")
    else:
        return None
    number = Decimal(sign + digits + exponent)
    return number.scaleb(-2) if percent else number
