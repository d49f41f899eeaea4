"""Finds where an AVM entry's text has its name, types and values."""

from collections.abc import Sequence

from lexconv.formats.avm.words import grammar, key_names, spell_name
from lexconv.formats.common.edit import Edit
from lexconv.formats.common.patching import NAME, Part, Parted, TokenNotation, beside, goes, walk
from lexconv.formats.common.syntax import Located
from lexconv.model import TYPE
from lexconv.model.hierarchy import Span


class AvmNotation(TokenNotation):
    """A value's key is its path. A list or a set is one value."""

    def __init__(self) -> None:
        super().__init__(grammar().any_word(), "%")

    def parts(self, text: str, span: Span) -> list[Part]:
        *_, name, body = grammar().locate(text, span, "start").children[0].children
        *signs, matrix = _parts(text, [body], [])
        # The entry's own bracket is a part that never goes, even if all its values do.
        children = [Part(matrix.start, matrix.start + 1), *matrix.children]
        return [Part(*name.span, NAME, name.span), *signs, matrix._replace(children=children)]

    def insertion(self, typed: Parted, going: set[str], new: Parted, part: Part) -> Edit | None:
        matrix, value = typed.parts[-1], new.value_of(part)
        for flag in walk(matrix.children):
            if flag.label and flag.key == part.key:
                return Edit(flag.start, flag.end, f"{flag.label}{value}")
        if part.key == TYPE:
            return Edit(matrix.start + 1, matrix.start + 1, f" {value}")
        staying = [child for child in matrix.children[1:] if not goes(child, going)]
        return beside(typed.text, staying, f"{part.label}{value}")


def _parts(text: str, items: Sequence[Located], path: list[str]) -> list[Part]:
    """Divide the items that together give the value at a path."""
    if not items:
        return []
    first, span = items[0], (items[0].start, items[-1].end)
    key, label = "|".join(path), "|".join(map(spell_name, path)) + ": "
    if first.type in ("tagged", "prefixed") and len(items) == 1:
        sign, *content = first.children
        own = f"{key}#" if first.type == "tagged" else key
        return [Part(*sign.span, own, sign.span, label=label), *_parts(text, content, path)]
    inside = [item for item in first.children[1:-1] if item.type != "COMMA"]
    if first.type != "matrix" or len(items) > 1 or (path and not inside):
        return [Part(*span, key, span, label=label)]
    features = [item for item in inside if item.type in ("feature", "flag")]
    types = _parts(text, inside[: len(inside) - len(features)], path)
    return [Part(*span, children=[*types, *(_feature(text, each, path) for each in features)])]


def _feature(text: str, feature: Located, path: list[str]) -> Part:
    sign, *value = feature.children
    written = text[sign.start : sign.end]
    if feature.type == "flag":
        # NLTK's `+aux` has no value to replace, so all of it is.
        name = written[1:]
        return Part(*feature.span, "|".join([*path, name]), label=f"{spell_name(name)}: ")
    return Part(*feature.span, children=_parts(text, value, [*path, *key_names(written)]))
