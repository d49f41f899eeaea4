"""Reading the bracket notation that AVM and NLTK's grammars share.

Entries that differ only in their values share one set of pairs with blanks, which is built once.
"""

from collections.abc import Mapping
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from lark import UnexpectedCharacters, UnexpectedInput

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.matrix_building import Blank, Builder, Dialect
from lexconv.formats.common.shapes import MOST_REMEMBERED, ShapeCache
from lexconv.formats.common.source import Source
from lexconv.formats.common.syntax import Grammar, Item, Passage, ends_too_soon
from lexconv.model import MAX_DEPTH, Pairs, Path
from lexconv.model.pairs import TooDeep

# The entry's own brackets hold no feature's value.
_MAX_NESTING = MAX_DEPTH + 1
_BRACKET_STEPS = dict.fromkeys("[<{(", 1) | dict.fromkeys("]>})", -1)


class _PairsWithBlanks(NamedTuple):
    pairs: Pairs
    blank_paths: list[Path]
    blank_slots: list[int]


def matrix_grammar(name: str, descriptions: Mapping[str, str]) -> Grammar:
    """Load a grammar of the bracket notation in the way that MatrixReader needs."""
    return Grammar(name, descriptions, lexer="basic", start=["start", "matrix"])


class MatrixReader:
    """Parses the passages of one file, and turns their matrices into pairs."""

    def __init__(self, grammar: Grammar, source: Source, dialect: Dialect) -> None:
        self.source = source
        self.shapes = ShapeCache(grammar, bracketed="matrix")
        self._dialect = Dialect(cache(dialect.path), cache(dialect.value))
        self._consulted: dict[Item, list[int]] = {}
        self._with_blanks: dict[tuple[object, ...], _PairsWithBlanks] = {}

    def parse(self, text: str, start: int) -> Passage:
        """Parse a text that began at the offset `start`, or raise a located LexconvError."""
        if len(text) > _MAX_NESTING and sum(map(text.count, "[<{(")) > _MAX_NESTING:
            steps = (_BRACKET_STEPS.get(sign, 0) for sign in self.shapes.punctuation(text))
            if any(depth > _MAX_NESTING for depth in accumulate(steps)):
                raise LexconvError(self.source.problem_at(str(TooDeep()), start))
        try:
            return self.shapes.parse(text, "start", start)
        except UnexpectedInput as error:
            raise LexconvError(self._explain(error, text, start)) from None

    def pairs(self, item: Item, passage: Passage) -> Pairs:
        """Return the pairs of the structure at `item`, which is a part of the passage's tree."""
        word_at = passage.words.__getitem__
        key = (item, *map(word_at, self._consulted.get(item, ())))
        if known := self._with_blanks.get(key) or self._build_with_blanks(item, passage.words):
            pairs = known.pairs.copy()
            values = map(self._dialect.value, map(word_at, known.blank_slots))
            try:
                pairs.update(zip(known.blank_paths, values, strict=True))
            except LexconvError:
                return self.build(item, passage)
            return pairs
        return self.build(item, passage)

    def build(self, item: Item, passage: Passage) -> Pairs:
        """Build the pairs from the real values, since blanks cannot be compared or located."""
        builder = Builder(self._dialect, passage.words, blanks=False)
        pairs = builder.build(item)
        if builder.faults:
            starts = self.shapes.offsets(passage)
            # A fault such as too deep a nesting shows at many words.
            faults = dict(reversed(builder.faults))
            places = sorted((starts[slot], message) for message, slot in faults.items())
            raise LexconvError(*(self.source.problem_at(message, at) for at, message in places))
        return pairs

    def _build_with_blanks(self, item: Item, words: list[str]) -> _PairsWithBlanks | None:
        builder = Builder(self._dialect, words, blanks=True)
        pairs = builder.build(item)
        if builder.faults:
            return None
        values: Mapping[str, object] = pairs
        blanks = {path: value.slot for path, value in values.items() if isinstance(value, Blank)}
        built = _PairsWithBlanks(pairs, list(blanks), list(blanks.values()))
        if len(self._with_blanks) == MOST_REMEMBERED:
            self._with_blanks.clear()
            self._consulted.clear()
        self._consulted[item] = builder.consulted
        self._with_blanks[item, *map(words.__getitem__, builder.consulted)] = built
        return built

    def _explain(self, error: UnexpectedInput, text: str, start: int) -> Problem:
        grammar, source = self.shapes.grammar, self.source
        place = error.pos_in_stream or 0
        if isinstance(error, UnexpectedCharacters):
            message = f"unexpected {error.char!r}"
            if error.char in "'\"<":
                message = f"this {error.char} is not closed on its line"
            return source.problem_at(message, start + place)
        if ends_too_soon(error):
            unclosed: list[int] = []
            for token in grammar.lark.lex(text):
                if token == "[":
                    unclosed.append(token.start_pos or 0)
                elif token == "]":
                    unclosed.pop()
            if unclosed:
                return source.problem_at("this [ is never closed", start + unclosed[-1])
            # The place is after any last comment.
            return grammar.problem(error, source, start + len(text.rstrip()) - place)
        return grammar.problem(error, source, start)
