"""The grammars in grammars/: Lark's parse of a text, and its errors in plain words."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, cast

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from lexconv.errors import Problem
from lexconv.formats.common.source import Source
from lexconv.model.hierarchy import Span

#: The slot of a tree that has no word.
NO_SLOT = -1
_PACKAGE = Path(__file__).parents[2]


def grammar_text(name: str) -> str:
    """Return the text of grammars/NAME.lark."""
    # A wheel has the grammars inside the package, a checkout beside it.
    inside = _PACKAGE / "grammars" / f"{name}.lark"
    file = inside if inside.exists() else _PACKAGE.parent / "grammars" / inside.name
    return file.read_text("utf-8")


class Item:
    """A rule or a terminal in a parse tree. It holds no text, so that passages can share it.

    `slot` is the position of its first word in a passage's list of words.
    """

    __slots__ = ("children", "slot", "type")

    def __init__(self, type: str, children: list["Item"], slot: int = NO_SLOT) -> None:
        self.type = type
        self.children = children
        self.slot: int = getattr(children[0], "slot", slot) if children else slot


class Passage(NamedTuple):
    """A parsed part of a file, which began at the offset `start`."""

    tree: Item
    words: list[str]
    #: The name of each word's terminal.
    terminals: Sequence[str]
    text: str
    start: int
    #: Each word's offset in the file. Only Lark's own parse gives these.
    offsets: Sequence[int] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Located(NamedTuple):
    """A rule or a terminal, with its place in the text. Punctuation is among a rule's children."""

    type: str
    start: int
    end: int
    children: Sequence["Located"] = ()

    @property
    def span(self) -> Span:
        return self.start, self.end


class Grammar:
    """A grammar's Lark parser, and regular expressions that are made of its terminals.

    Building it is slow, so each format keeps its own. `descriptions` name terminals in messages.

    >>> passage = Grammar("datr", {}, start="query").parse("Dog:<plur>", "query")
    >>> passage.words, passage.offsets
    (['Dog', ':', '<', 'plur', '>'], [0, 3, 4, 5, 9])
    """

    def __init__(self, name: str, descriptions: Mapping[str, str], **lark_options: Any) -> None:
        self._name, self._lark_options = name, lark_options
        self.lark = Lark(
            grammar_text(name),
            parser="lalr",
            maybe_placeholders=False,
            tree_class=lambda rule, children: Item(str(rule), children),
            **lark_options,
        )
        terminals = sorted(
            self.lark.terminals,
            key=lambda t: (-t.priority, -t.pattern.max_width, -len(t.pattern.value), t.name),
        )
        #: Each terminal's regular expression, in the order in which Lark tries them.
        self.patterns = {t.name: f"(?:{t.pattern.to_regexp()})" for t in terminals}
        self.literals = {t.name: t.pattern.value for t in terminals if t.pattern.type == "str"}
        self.ignored = [name for name in self.patterns if name in self.lark.ignore_tokens]
        self.spaces = [name for name in self.ignored if re.fullmatch(self.patterns[name], " ")]
        #: Matches the spaces and comments between two tokens.
        self.gap = re.compile(f"(?:{self.any_of(*self.ignored)})*+")
        self._descriptions = {name: repr(text) for name, text in self.literals.items()}
        self._descriptions.update(descriptions)

        #: The terminals of one character that Lark tries last, by that character.
        self.punctuation: dict[str, str] = {}
        for last in reversed(terminals):
            if len(self.literals.get(last.name, "")) != 1 or last.pattern.flags:
                break
            self.punctuation[last.pattern.value] = last.name
        #: The terminals that are neither punctuation nor space.
        self.word_terminals = [
            name for name in self.patterns if name not in (*self.punctuation.values(), *self.spaces)
        ]
        #: The literals that another terminal matches too. Only Lark tells the two apart.
        self.keywords = [
            literal.name
            for literal in terminals
            for other in terminals
            if (literal.pattern.type, other.pattern.type) == ("str", "re")
            and literal.priority == other.priority
            and re.fullmatch(self.patterns[other.name], literal.pattern.value)
        ]

    def any_of(self, *names: str) -> str:
        """Return a regular expression for any of these terminals, with no group in it."""
        return f"(?:{'|'.join(self.patterns[name] for name in names) or '(?!)'})"

    def any_word(self, without: Collection[str] = ()) -> str:
        """Return a regular expression for the token that Lark would find, unless punctuation."""
        return self.any_of(*(name for name in self.word_terminals if name not in without))

    def parse(self, text: str, rule: str, start: int = 0, *, first_only: bool = False) -> Passage:
        """Have Lark parse the text from the offset `start`, or raise its UnexpectedInput.

        With `first_only`, stop as soon as the rule is complete, which is after one statement.
        """
        parser = self.lark.parse_interactive(text, rule)
        lexer: Any = parser.lexer_thread
        # A slice would copy the rest of the file for each statement.
        lexer.state.line_ctr.char_pos = start
        tokens: list[Token] = []
        found = None
        try:
            for found in lexer.lex(parser.parser_state):
                parser.feed_token(cast(Token, Item(found.type, [], len(tokens))))
                tokens.append(found)
                if first_only and _is_complete(parser.parser_state):
                    break
            end = (tokens[-1].end_pos or 0) if tokens else start
            found = Token("$END", "", end, end_pos=end)
            # Feeding the end would change the state, and with it what is expected.
            if not _is_complete(parser.parser_state):
                raise UnexpectedToken(found, set())
            tree = cast(Item, parser.feed_token(found))
        except UnexpectedToken as error:
            found = error.token if isinstance(error.token, Token) else found
            # Lark's own list also has what may follow the same token elsewhere.
            raise UnexpectedToken(found, parser.accepts()) from None
        words, terminals = list(map(str, tokens)), [token.type for token in tokens]
        offsets = [token.start_pos or 0 for token in tokens]
        return Passage(tree, words, terminals, text[start:end], start, offsets)

    def locate(self, text: str, span: Span, rule: str) -> Located:
        """Parse a stretch of text, such as an entry that is edited, and place each part of it.

        >>> query = Grammar("datr", {}, start="query").locate("? Dog:<plur>", (2, 12), "query")
        >>> query.span, query.children[0].start
        ((2, 12), 2)
        """
        return _located(self._locating_lark.parse(text[slice(*span)], rule), span[0])

    @cached_property
    def _locating_lark(self) -> Lark:
        return Lark(
            grammar_text(self._name),
            parser="lalr",
            maybe_placeholders=False,
            keep_all_tokens=True,
            **self._lark_options,
        )

    def problem(
        self, error: UnexpectedInput, source: Source, offset: int = 0, end: str = "end of input"
    ) -> Problem:
        """Say what Lark found and expected in a text that began at `offset` in the source.

        `end` is what the message calls the end of that text.
        """
        found, expected = end, set()
        if isinstance(error, UnexpectedCharacters):
            found, expected = repr(error.char), error.allowed
        elif isinstance(error, UnexpectedToken):
            expected = error.expected
            if not ends_too_soon(error):
                found = repr(str(error.token)[:40])
        known = self._descriptions
        options = sorted({known[name] for name in expected or () if name in known})
        hint = f"; expected {' or '.join(options)}" if options else ""
        return source.problem_at(f"unexpected {found}{hint}", offset + (error.pos_in_stream or 0))


def _located(node: Tree[Token] | Token, offset: int) -> Located:
    if isinstance(node, Token):
        return Located(node.type, offset + (node.start_pos or 0), offset + (node.end_pos or 0))
    children = [_located(child, offset) for child in node.children]
    children = [child for child in children if child.start < child.end]
    start, end = (children[0].start, children[-1].end) if children else (offset, offset)
    return Located(str(node.data), start, end, children)


def _is_complete(parser_state: Any) -> bool:
    """Follow Lark's table to see whether the text could end here. Its `accepts` is slow."""
    table, stack = parser_state.parse_conf.states, parser_state.state_stack.copy()
    while action := table[stack[-1]].get("$END"):
        _, rule = action
        del stack[len(stack) - len(rule.expansion) :]
        stack.append(table[stack[-1]][rule.origin.name][1])
        if stack[-1] == parser_state.parse_conf.end_state:
            return True
    return False


def ends_too_soon(error: Exception) -> bool:
    """Tell whether the error is that the text ended where the grammar expects more."""
    return isinstance(error, UnexpectedToken) and error.token.type == "$END"
