"""Finds where a DATR sentence has its node's name and the right side of each equation."""

import re
from collections.abc import Iterator

from lexconv.formats.common.edit import Edit
from lexconv.formats.common.patching import NAME, Part, Parted, TokenNotation, beside, goes
from lexconv.formats.common.syntax import Located
from lexconv.formats.datr.parser import grammar, text_of
from lexconv.model.hierarchy import Span

_SPACE = re.compile(r"\s+")


class DatrNotation(TokenNotation):
    """A value's key is the left side of its equation, without quotes."""

    def __init__(self) -> None:
        super().__init__(grammar().any_word(), "%")

    def parts(self, text: str, span: Span) -> list[Part]:
        [sentence] = grammar().locate(text, span, "theory").children
        name, colon, *equations, _stop = sentence.children
        parts = [Part(name.start, colon.end, NAME, name.span)]
        for child in equations[0].children if equations else ():
            if child.type == "head":
                key = repr([text_of(text[word.start : word.end]) for word in words_in(child)])
                label = text[child.start : child.end]
                # The blank after the sign is part of the value, which may be empty.
                parts.append(Part(*child.span, key, (child.end, child.end), (), label))
            else:
                value = parts[-1].start + len(parts[-1].label), child.end
                parts[-1] = parts[-1]._replace(end=child.end, value=value)
        return parts

    def insertion(self, typed: Parted, going: set[str], new: Parted, part: Part) -> Edit | None:
        equation = f"{part.label}{new.value_of(part)}"
        staying = [each for each in typed.parts if each.label and not goes(each, going)]
        if edit := beside(typed.text, staying, equation):
            return edit
        colon = typed.values()[NAME].end
        space = _SPACE.match(typed.text, colon)
        return Edit(colon, colon, (space[0].replace("\r", "") if space else " ") + equation)


def words_in(tree: Located) -> Iterator[Located]:
    """Yield the names and signs in a part of a sentence."""
    for child in tree.children:
        yield from words_in(child) if child.children else [child]
