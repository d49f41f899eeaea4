"""Finds where a TDL entry's text has its name, types, values and docstring."""

from collections.abc import Iterator

from lexconv.formats.common.edit import Edit
from lexconv.formats.common.patching import NAME, Part, Parted, TokenNotation, beside, goes
from lexconv.formats.common.syntax import Located
from lexconv.formats.tdl.spelling import NAMES
from lexconv.formats.tdl.syntax import grammar
from lexconv.model import DOC
from lexconv.model.hierarchy import Span

_BRACKETS = "["


class TdlNotation(TokenNotation):
    """A value's key is its dotted path in upper case. A list is one value."""

    def __init__(self) -> None:
        super().__init__(grammar().any_word(), ";", "#|")

    def parts(self, text: str, span: Span) -> list[Part]:
        name, _, body = located(text, span).children
        terms = [t for c in body.children if c.type == "conjunction" for t in _terms(text, c, "")]
        start, end = (terms[0].start, terms[-1].end) if terms else (body.start, body.start)
        docstrings = [Part(*d.span, DOC, d.span) for d in within(body) if d.type == "_DOCSTRING"]
        parts = [Part(*name.span, NAME, name.span), Part(start, end, children=terms), *docstrings]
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


def located(text: str, span: Span) -> Located:
    """Parse the definition that stands at `span`."""
    return grammar().locate(text, span, "file").children[0]


def within(node: Located) -> Iterator[Located]:
    """Yield a node of a parse and all that is inside it."""
    yield node
    for child in node.children:
        yield from within(child)


def _terms(text: str, conjunction: Located, path: str) -> list[Part]:
    """Divide a conjunction. Adjacent types are one value."""
    terms: list[Part] = []
    for child in conjunction.children:
        if child.type not in ("AMPERSAND", "_DOCSTRING"):
            term = _term(text, child, path)
            if terms and term.value and terms[-1].key == term.key:
                start = terms.pop().start
                term = term._replace(start=start, value=(start, term.end))
            terms.append(term)
    return terms


def _term(text: str, term: Located, path: str) -> Part:
    if features := [_feature(text, f, path) for f in term.children if f.type == "feature"]:
        return Part(*term.span, _BRACKETS, children=features)
    key = NAMES.unescape(path).upper() + "#" * (term.type == "coreference")
    is_docstring = not path and term.type == "string"
    return Part(*term.span, DOC if is_docstring else key, term.span, label=path and f"{path} ")


def _feature(text: str, feature: Located, above: str) -> Part:
    *words, value = feature.children
    path = "".join(text[slice(*word.span)] for word in words)
    return Part(*feature.span, children=_terms(text, value, f"{above}.{path}" if above else path))
