"""Translates the number styles of an ods file (OpenDocument 1.3, 16.29) into format codes."""

import re

from lxml import etree

_NUMBER = "{urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_KINDS = [f"{_NUMBER}{kind}-style" for kind in ("number", "percentage", "currency", "text")]
#: The conditions that a code states by the order of its sections. The last is true of any number.
_BY_SIGN = re.compile(r"value\(\)(>=?0|<0|=0|<=1\.79\d*E\+308)")
_MAX_DIGITS = 100


def format_codes(documents: list[etree._Element]) -> dict[str, str]:
    """Give the format code of each cell style, by its name."""
    numbers = {s.get(f"{_STYLE}name"): s for document in documents for s in document.iter(*_KINDS)}
    codes: dict[str, str] = {}
    for document in documents:
        for style in document.iter(f"{_STYLE}style"):
            name, data_style = style.get(f"{_STYLE}name", ""), style.get(f"{_STYLE}data-style-name")
            if data_style in numbers:
                codes[name] = _code(numbers[data_style], numbers)
            elif inherited := codes.get(style.get(f"{_STYLE}parent-style-name", "")):
                codes[name] = inherited
    return codes


def _code(style: etree._Element, numbers: dict[str | None, etree._Element]) -> str:
    cases = style.findall(f"{_STYLE}map")
    if not all(_BY_SIGN.fullmatch(case.get(f"{_STYLE}condition", "")) for case in cases):
        return ""
    sections = [numbers.get(case.get(f"{_STYLE}apply-style-name"), style) for case in cases]
    return ";".join(map(_section, [*sections, style]))


def _section(style: etree._Element) -> str:
    code = ""
    for part in style.iterchildren(f"{_NUMBER}*"):
        kind = etree.QName(part).localname
        if kind == "number":
            code += _digits(part)
        elif kind == "text":
            code += _escaped(part.text)
        elif kind == "currency-symbol":
            code += _escaped(part.text or "$")
        elif kind != "fill-character":
            code += "@"  # As with a fraction or a power, the number is then read plain.
    return code.replace("\\%", "%") if style.tag == f"{_NUMBER}percentage-style" else code


def _digits(number: etree._Element) -> str:
    def count(element: etree._Element, attribute: str, default: int = 0) -> int:
        return min(int(element.get(f"{_NUMBER}{attribute}", default)), _MAX_DIGITS)

    if number.get(f"{_NUMBER}display-factor", "1") != "1":
        return "@"
    zeros, places = count(number, "min-integer-digits"), count(number, "decimal-places", -1)
    if places < 0 and zeros < 2:
        return "General"
    texts = {count(text, "position"): _escaped(text.text) for text in number}
    whole = ""
    for position in range(max(zeros, *texts, 1) + 1):
        whole = ("0" if position < zeros else "#") + texts.get(position, "") + whole
    grouping = "#," if number.get(f"{_NUMBER}grouping") == "true" else ""
    decimals = ("0" * count(number, "min-decimal-places", places)).ljust(places, "#")
    return f"{grouping}{whole}.{decimals}" if decimals else f"{grouping}{whole}"


def _escaped(text: str | None) -> str:
    return "".join(f"\\{character}" for character in text or "")
