"""Finds where a TDL entry's text has its name, types, values and docstring."""

import re

from lexconv.formats.common.edit import Edit
from lexconv.formats.common.patching import NAME, Part, Parted, TokenNotation, beside, goes
from lexconv.formats.tdl.syntax import grammar
from lexconv.formats.tdl.tree import QUOTES
from lexconv.model import DOC
from lexconv.model.hierarchy import Span

_DOCSTRING = '"""'
_BRACKETS = "["


class TdlNotation(TokenNotation):
    """A value's key is its dotted path in upper case. A list is one value."""

    def __init__(self) -> None:
        super().__init__(grammar().any_word(), ";", "#|")

    def parts(self, text: str, span: Span) -> list[Part]:
        tokens = list(self.tokens(text, span))
        docstrings = [Part(*t.span(), DOC, t.span()) for t in tokens if t[0].startswith(_DOCSTRING)]
        name, _, *body = (token for token in tokens if not token[0].startswith(_DOCSTRING))
        terms = _terms(body[::-1], "") if body[1:] else []
        whole = Part(body[0].start(), terms[-1].end if terms else body[0].start(), children=terms)
        parts = [Part(*name.span(), NAME, name.span()), whole, *docstrings]
        return sorted(parts, key=lambda part: part.start)

    def insertion(self, typed: Parted, going: set[str], new: Parted, part: Part) -> Edit | None:
        value = new.value_of(part)
        body = next(each for each in typed.parts if not each.value)
        if part.key == DOC:
            return Edit(body.end, body.end, f"\n  {value}")
        if not part.label:
            return None
        brackets = [term for term in body.children if term.key == _BRACKETS]
        if not brackets:
            return Edit(body.end, body.end, f" & [ {part.label}{value} ]")
        staying = [feature for feature in brackets[-1].children if not goes(feature, going)]
        return beside(typed.text, staying, f"{part.label}{value}", ",")


def _terms(tokens: list[re.Match[str]], path: str) -> list[Part]:
    """Take a conjunction off the tokens, which are in reverse. Adjacent types are one value."""
    terms: list[Part] = []
    while True:
        term = _term(tokens, path)
        if terms and term.value and terms[-1].key == term.key:
            start = terms.pop().start
            term = term._replace(start=start, value=(start, term.end))
        terms.append(term)
        if tokens[-1][0] != "&":
            return terms
        tokens.pop()


def _term(tokens: list[re.Match[str]], path: str) -> Part:
    first = last = tokens.pop()
    if first[0] == "[" and tokens[-1][0] != "]":
        features = []
        while tokens[-1][0] != "]":
            features.append(_feature(tokens, path))
            if tokens[-1][0] == ",":
                tokens.pop()
        return Part(first.start(), tokens.pop().end(), _BRACKETS, children=features)
    depth = int(first[0][0] in "<[")
    while depth:
        last = tokens.pop()
        depth += (last[0] in ("<", "<!", "[")) - (last[0] in (">", "!>", "]"))
    key = path.upper() + "#" * first[0].startswith("#")
    if not path and first[0][0] in QUOTES:
        key = DOC
    span = first.start(), last.end()
    return Part(*span, key, span, label=path and f"{path} ")


def _feature(tokens: list[re.Match[str]], above: str) -> Part:
    start = tokens[-1].start()
    path = f"{above}.{tokens.pop()[0]}" if above else tokens.pop()[0]
    while tokens[-1][0] == ".":
        path += tokens.pop()[0] + tokens.pop()[0]
    terms = _terms(tokens, path)
    return Part(start, terms[-1].end, children=terms)
