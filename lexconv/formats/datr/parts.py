"""Finds where a DATR sentence has its node's name and the right side of each equation."""

import re
from collections.abc import Iterator

from lexconv.formats.common.edit import Edit
from lexconv.formats.common.patching import NAME, Part, Parted, TokenNotation, beside, goes
from lexconv.formats.datr.parser import grammar
from lexconv.model.hierarchy import Span


class DatrNotation(TokenNotation):
    """A value's key is the left side of its equation, without quotes."""

    def __init__(self) -> None:
        super().__init__(grammar().any_word(), "%")

    def _sentence(self, text: str, start: int) -> Iterator[re.Match[str]]:
        """Yield the tokens of the sentence at `start`, with its full stop."""
        for token in self.tokens(text, (start, len(text))):
            yield token
            if token[0] == ".":
                return

    def span(self, text: str, start: int) -> Span:
        """Give the place of the sentence that begins at `start`."""
        return start, list(self._sentence(text, start))[-1].end()

    def parts(self, text: str, span: Span) -> list[Part]:
        tokens = list(self._sentence(text, span[0]))
        words = [token[0] for token in tokens]
        signs = [place for place, word in enumerate(words) if word in ("==", "=")]
        starts = [next(n for n in range(sign, 0, -1) if words[n] == "<") for sign in signs]
        equations = []
        for start, sign, following in zip(
            starts, signs, [*starts[1:], len(words) - 1], strict=False
        ):
            end = tokens[following - 1].end()
            key = " ".join(word.strip("'") for word in words[start : sign + 1])
            # The blank after the sign is part of the value, which may be empty.
            label = text[tokens[start].start() : tokens[sign].end()]
            equations.append(
                Part(tokens[start].start(), end, key, (tokens[sign].end(), end), (), label)
            )
        name = tokens[0].span()
        return [Part(*name, NAME, name), *equations]

    def insertion(self, typed: Parted, going: set[str], new: Parted, part: Part) -> Edit | None:
        staying = [each for each in typed.parts if each.label and not goes(each, going)]
        return beside(typed.text, staying, f"{part.label}{new.value_of(part)}")
