"""Finds where a TDL entry's text has its name, types, values and docstring."""

from bisect import bisect_right
from collections.abc import Callable, Iterator

from lexconv.formats.common.edit import Edit
from lexconv.formats.common.patching import NAME, Part, Parted, TokenNotation, beside, goes
from lexconv.formats.common.syntax import Located
from lexconv.formats.tdl.memo import Memo
from lexconv.formats.tdl.syntax.shapes import grammar
from lexconv.formats.tdl.syntax.spelling import NAMES
from lexconv.model import DOC
from lexconv.model.hierarchy import Span

_BRACKETS = "["


class TdlNotation(TokenNotation):
    """A value's key is its dotted path in upper case. A list is one value."""

    def __init__(self) -> None:
        super().__init__(grammar().any_word(), ";", "#|")
        self._parts_of_shape = Memo(_parts)

    def parts(self, text: str, span: Span) -> list[Part]:
        """Definitions that differ only in their name, types and strings share one parse."""
        shape, position = "", span[0]
        # From each of these places in the shape on, the text lies further by the shift beside it.
        places, shifts = [0], [position]
        previous = ""
        for token in self.tokens(text, span):
            stand_in, previous = _stand_in(token[0], previous), token[0]
            if stand_in:
                shape += text[position : token.start()] + stand_in
                position = token.end()
                places.append(len(shape))
                shifts.append(position - len(shape))

        def in_text(place: int) -> int:
            return place + shifts[bisect_right(places, place) - 1]

        parts = self._parts_of_shape[shape + text[position : span[1]]]
        return [_moved(part, in_text) for part in parts]

    def insertion(self, typed: Parted, going: set[str], new: Parted, part: Part) -> Edit | None:
        value = new.value_of(part)
        body = next(each for each in typed.parts if not each.value)
        if part.key == DOC:
            return Edit(body.end, body.end, f"\n  {value}")
        if not part.label or any(_may_hold(key, part.key) for key in typed.values().keys() - going):
            return None
        brackets = [term for term in body.children if term.key == _BRACKETS]
        if not brackets:
            return Edit(body.end, body.end, f" & [ {part.label}{value} ]")
        staying = [feature for feature in brackets[-1].children if not goes(feature, going)]
        return beside(typed.text, staying, f"{part.label}{value}", ",")


def _stand_in(word: str, previous: str) -> str:
    """Give a word that parses alike for a name, a type or a string. A feature has none."""
    if word.startswith('"') and not word.startswith('"""'):
        return '"string"'
    is_value = word[0].isalnum() and (previous in ("=", ":=", "&") or previous[-1:].isalnum())
    return "name" if is_value or not previous else ""


def _parts(definition: str) -> list[Part]:
    name, _, body = located(definition, (0, len(definition))).children
    conjunctions = [child for child in body.children if child.type == "conjunction"]
    terms = [term for each in conjunctions for term in _terms(definition, each, "")]
    start, end = (terms[0].start, terms[-1].end) if terms else (body.start, body.start)
    docstrings = [Part(*d.span, DOC, d.span) for d in within(body) if d.type == "_DOCSTRING"]
    parts = [Part(*name.span, NAME, name.span), Part(start, end, children=terms), *docstrings]
    return sorted(parts, key=lambda part: part.start)


def _moved(part: Part, move: Callable[[int], int]) -> Part:
    value = part.value and (move(part.value[0]), move(part.value[1]))
    children = [_moved(child, move) for child in part.children]
    return Part(move(part.start), move(part.end), part.key, value, children, part.label)


def _may_hold(typed: str, new: str) -> bool:
    """Tell whether a typed part may already state a path's value, through a tag or a list."""
    outer, inner = sorted((f"{typed.removesuffix('#')}.", f"{new}."), key=len)
    if not inner.startswith(outer):
        return False
    is_shared = typed.endswith("#") and len(typed) <= len(new) + 1
    return is_shared or inner.removeprefix(outer).startswith(("FIRST.", "REST.", "LIST."))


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
