"""Finds where an AVM entry's text has its name, types and values."""

import re
from collections.abc import Iterator

from lexconv.formats.avm.words import grammar, key_names, spell_name
from lexconv.formats.common.edit import Edit
from lexconv.formats.common.patching import NAME, Part, Parted, TokenNotation, beside, goes
from lexconv.model import TYPE
from lexconv.model.hierarchy import Span

_OPENING, _CLOSING = ("[", "<", "{", "("), ("]", ">", "}", ")")


class AvmNotation(TokenNotation):
    """A value's key is its path. A list or a set is one value."""

    def __init__(self) -> None:
        super().__init__(grammar().any_word(), "%")
        self._key = re.compile(grammar().any_of("KEY"))

    def _is_key(self, token: re.Match[str]) -> bool:
        return bool(self._key.match(token.string, token.start()))

    def definitions(self, text: str, start: int) -> Iterator[tuple[str, Span]]:
        """Yield the name and the place of each definition from `start` on."""
        depth, name = 0, None
        for token in self.tokens(text, (start, len(text))):
            if not depth and self._is_key(token):
                name = token
            depth = max(0, depth + (token[0] == "[") - (token[0] == "]"))
            if name and not depth and token[0] == "]":
                yield key_names(name[0])[0], (name.start(), token.end())
                name = None

    def parts(self, text: str, span: Span) -> list[Part]:
        name, *rest = self.tokens(text, span)
        return [Part(*name.span(), NAME, name.span()), *self._value(rest, [])]

    def _value(self, tokens: list[re.Match[str]], path: list[str]) -> list[Part]:
        key, label = "|".join(path), "|".join(map(spell_name, path)) + ": "
        if not tokens:
            return []
        if tokens[0][0][0] == "#":
            tag = tokens[0].span()
            return [Part(*tag, f"{key}#", tag, label=label), *self._value(tokens[1:], path)]
        span = tokens[0].start(), tokens[-1].end()
        if tokens[0][0] != "[" or (path and len(tokens) == 2):
            return [Part(*span, key, span, label=label)]
        groups: list[list[re.Match[str]]] = [[]]
        depth = 0
        for token in tokens[1:-1]:
            if not depth and self._is_key(token):
                groups.append([])
            if depth or token[0] != ",":
                groups[-1].append(token)
            depth += (token[0] in _OPENING) - (token[0] in _CLOSING)
        children = self._value(groups[0], path)
        for feature, *value in groups[1:]:
            inside = self._value(value, [*path, *key_names(feature[0])])
            children.append(Part(feature.start(), value[-1].end(), children=inside))
        return [Part(*span, children=children)]

    def insertion(self, typed: Parted, going: set[str], new: Parted, part: Part) -> Edit | None:
        matrix, value = typed.parts[-1], new.value_of(part)
        if part.key == TYPE:
            return Edit(matrix.start + 1, matrix.start + 1, f" {value}")
        staying = [child for child in matrix.children if not goes(child, going)]
        return beside(typed.text, staying, f"{part.label}{value}")
