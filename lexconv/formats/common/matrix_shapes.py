"""Parsing each shape of the bracket notation once.

A passage's words are its matches of the grammar's pattern terminals. Its shape is the rest: the
punctuation, and the terminal of each word. Passages of one shape have the same parse tree.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, cast

from lark import Token, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.source import Source
from lexconv.formats.common.syntax import load_parser, syntax_problem
from lexconv.model import MAX_DEPTH
from lexconv.model.pairs import TooDeep

#: The first punctuation; then for each word a mark for each terminal, and what follows the word.
Shape = tuple[str | None, ...]

#: Bounds the memory that is spent on shapes which never recur.
MOST_REMEMBERED = 8192
NO_SLOT = -1
_STRAY = "STRAY"
# The entry's own brackets hold no feature's value.
_MAX_NESTING = MAX_DEPTH + 1
_BRACKET_STEPS = dict.fromkeys("[<{(", 1) | dict.fromkeys("]>})", -1)


def _bracket_steps(shape: Shape) -> Iterator[int]:
    """1 for each opening bracket and -1 for each closing one."""
    return filter(None, map(_BRACKET_STEPS.get, "".join(filter(None, shape))))


class Item:
    """A rule or terminal in a parse tree. `slot` is the position of its first word, if any."""

    __slots__ = ("children", "slot", "type")

    def __init__(self, type: str, children: list["Item"], slot: int = NO_SLOT) -> None:
        self.type = type
        self.children = children
        self.slot: int = children[0].slot if children else slot


class Syntax:
    """A grammar's parser, and the splitter that is made from its terminals.

    `descriptions` name terminals in messages. `strays` are the characters that are errors
    wherever they are no part of a word.
    """

    def __init__(self, grammar: str, descriptions: Mapping[str, str], strays: str) -> None:
        self.parser = load_parser(
            grammar,
            lexer="basic",
            maybe_placeholders=False,
            tree_class=lambda rule, children: Item(str(rule), children),
            start=["start", "matrix"],
        )
        self.descriptions = descriptions
        terminals = sorted(self.parser.terminals, key=lambda terminal: -terminal.priority)
        self.patterns = {
            terminal.name: terminal.pattern.to_regexp()
            for terminal in terminals
            if terminal.pattern.type == "re" and terminal.name != "SPACE"
        }
        # A stray takes the rest of its line, or each later one would have it searched again.
        choices = self.patterns | {_STRAY: f"[{strays}].*"}
        self._terminals = list(choices)
        # The empty groups show in the result of `split` which terminal matched.
        self.splitter = re.compile(rf"({'|'.join(f'(?:{c})()' for c in choices.values())})\s*+")
        self._punctuation = lru_cache(MOST_REMEMBERED)(
            lambda text: [Item(token.type, []) for token in self.parser.lex(text)]
        )
        self._steps = lru_cache(MOST_REMEMBERED)(self._find_steps)

    def split(self, text: str) -> tuple[Shape, list[str]]:
        """A passage's shape and its words."""
        parts = self.splitter.split(text)
        word_places = slice(1, None, self.splitter.groups + 1)
        words = parts[word_places]
        del parts[word_places]
        return tuple(parts), words

    def tokens(self, shape: Shape) -> list[Item]:
        """What Lark's lexer would find, far more cheaply, since the splitter has found it."""
        step = self.splitter.groups
        tokens = list(self._punctuation(shape[0]))
        for slot, first in enumerate(range(1, len(shape), step)):
            terminal = self._terminals[shape.index("", first) - first]
            if terminal != "COMMENT":
                tokens.append(Item(terminal, [], slot))
            if following := shape[first + step - 1]:
                tokens += self._punctuation(following)
        return tokens

    def parse(self, shape: Shape) -> Item:
        """Innermost brackets first, each on its own: they recur even where whole shapes do not."""
        if any(depth > _MAX_NESTING for depth in accumulate(_bracket_steps(shape))):
            raise TooDeep
        items: list[Item] = []
        opened: list[int] = []
        for token in self.tokens(shape):
            items.append(token)
            if token.type == "LSQB":
                opened.append(len(items) - 1)
            elif token.type == "RSQB" and opened:
                first = opened.pop()
                # What is no matrix may still be a list, which is parsed with its surroundings.
                if matrix := self._tree(items[first:], "matrix"):
                    items[first:] = [matrix]
        if tree := self._tree(items, "start"):
            return tree
        raise UnexpectedInput

    def _tree(self, items: list[Item], rule: str) -> Item | None:
        steps = self._steps(tuple([item.type for item in items]), rule)
        for made, parts in steps:
            items.append(Item(made, [items[part] for part in parts]))
        return items[-1] if steps else None

    def _find_steps(self, types: tuple[str, ...], rule: str) -> list[tuple[str, list[int]]]:
        """Each node of the tree, bottom up, with its children's places among leaves and nodes."""
        leaves = [Item("PARSED_MATRIX" if type == "matrix" else type, []) for type in types]
        parser = self.parser.parse_interactive("", rule)
        try:
            for leaf in leaves:
                parser.feed_token(cast(Token, leaf))
            nodes = [cast(Item, parser.feed_eof())]
        except UnexpectedToken:
            return []
        for node in nodes:
            nodes.extend(child for child in node.children if child.type.islower())
        nodes.reverse()
        places = {item: place for place, item in enumerate(leaves + nodes)}
        return [(node.type, [places[child] for child in node.children]) for node in nodes]


class Passage(NamedTuple):
    """A parsed part of a source, which began at offset `start`."""

    tree: Item
    words: list[str]
    text: str
    start: int


class ShapeParser:
    """Parses the passages of one source."""

    def __init__(self, syntax: Syntax, source: Source) -> None:
        self.syntax = syntax
        self.source = source
        self._parse_shape = lru_cache(MOST_REMEMBERED)(syntax.parse)

    def parse(self, text: str, start: int) -> Passage:
        shape, words = self.syntax.split(text)
        try:
            return Passage(self._parse_shape(shape), words, text, start)
        except UnexpectedInput:
            raise LexconvError(self._problem(text, start)) from None
        except TooDeep as error:
            raise LexconvError(self.source.problem_at(str(error), start)) from None

    def offsets(self, passage: Passage) -> list[int]:
        """Where each word is in the source. NO_SLOT gives the start of the passage."""
        words = self.syntax.splitter.finditer(passage.text)
        return [*(passage.start + word.start() for word in words), passage.start]

    def _problem(self, text: str, start: int) -> Problem:
        """A shape knows no places, so read the faulty text itself."""
        syntax, source = self.syntax, self.source
        parser = syntax.parser.parse_interactive("", "start")
        unclosed: list[int] = []
        try:
            for token in syntax.parser.lex(text):
                parser.feed_token(cast(Token, Item(token.type, [])))
                if token == "[":
                    unclosed.append(token.start_pos or 0)
                elif token == "]":
                    unclosed.pop()
        except UnexpectedCharacters as error:
            message = f"unexpected {error.char!r}"
            if error.char in "'\"<":
                message = f"this {error.char} is not closed on its line"
            return source.problem_at(message, start + (error.pos_in_stream or 0))
        except UnexpectedToken:
            pass
        else:
            if unclosed:
                return source.problem_at("this [ is never closed", start + unclosed[-1])
            token = Token("$END", "", len(text.rstrip()))
        unexpected = UnexpectedToken(token, parser.accepts())
        return syntax_problem(unexpected, syntax.parser, source, syntax.descriptions, start)
