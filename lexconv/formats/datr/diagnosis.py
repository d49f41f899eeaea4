"""What to say about text that does not parse."""

import re

from lark import UnexpectedCharacters, UnexpectedInput

from lexconv.errors import Problem
from lexconv.formats.common.source import Source
from lexconv.formats.datr.parser import Fault, grammar


def likely_cause(source: Source, piece: re.Match[str]) -> Problem | None:
    """Name the common slip that a faulty equation shows, if there is one."""
    datr = grammar()
    name, sign = datr.any_of("WORD", "QUOTED_ATOM"), datr.any_word()
    name_or_sign = re.compile(rf"{datr.gap.pattern}(?:({name})|({sign}|.)|\Z)")
    tokens = [t for t in name_or_sign.finditer(source.text, *piece.span()) if t.lastindex]
    for token in tokens:
        if token[2] == "'" or (token[1] and token[1][0] == "'" and "\n" in token[1]):
            offset = token.start(token.lastindex or 0)
            return source.problem_at("this quote is not closed on its line", offset)
    if len(tokens) > 2 and tokens[-1][2] == ":" and tokens[-2][1]:
        message = f"a full stop is missing before {tokens[-2][1]}"
        return source.problem_at(message, tokens[-2].start(1))
    if hashes := [token for token in tokens if token[2] == "#"]:
        return source.problem_at("a full stop is missing before the directive", hashes[0].start(2))
    quotes = [token for token in tokens if token[2] == '"']
    if len(quotes) % 2:
        return source.problem_at("this double quote has no partner", quotes[-1].start(2))
    return None


def parse_problem(error: UnexpectedInput | Fault, source: Source, offset: int) -> Problem:
    """Locate and word an error in a text that began at `offset` in the source."""
    if isinstance(error, Fault):
        return source.problem_at(str(error), offset + error.offset)
    if isinstance(error, UnexpectedCharacters):
        message = f"unexpected {error.char!r}; an atom that holds it takes single quotes"
        return source.problem_at(message, offset + (error.pos_in_stream or 0))
    return grammar().problem(error, source, offset, "end of the equation")
