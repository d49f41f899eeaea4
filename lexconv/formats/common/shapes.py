"""A cache that lets Lark parse each shape of text only once.

A passage's shape is its punctuation and the terminal of each of its words. Passages of one shape
have the same parse tree, and a lexicon has few shapes. The cache knows nothing of a format but its
grammar's terminals. Where it gives up, Lark parses the text itself.
"""

import re
from collections.abc import Sequence
from typing import cast

from lark import Token, UnexpectedToken

from lexconv.formats.common.syntax import Grammar, Item, Passage

#: The first punctuation; then for each word a mark for each terminal, and what follows the word.
_Shape = tuple[str | None, ...]
#: Each node of a tree, bottom up, with its children's places among the leaves and nodes.
_Steps = list[tuple[str, list[int]]]

#: Bounds the memory that is spent on shapes which never recur.
MOST_REMEMBERED = 8192
#: Text that is no token. No grammar accepts it.
_STRAY = "$STRAY"


class ShapeCache:
    """Parses the passages of one file.

    `bracketed` names a rule for text in square brackets that is parsed by itself, since such parts
    recur even where whole shapes do not. The grammar must accept the token PARSED_<RULE> for it.

    >>> cache = ShapeCache(Grammar("datr", {}, start="query"))
    >>> dog, cat = cache.parse("Dog:<plur>", "query"), cache.parse("Cat:<sing>", "query")
    >>> dog.tree is cat.tree, cat.words
    (True, ['Cat', 'sing'])
    """

    def __init__(self, grammar: Grammar, bracketed: str = "") -> None:
        self.grammar = grammar
        self._bracketed = bracketed
        self._terminals = [*grammar.word_terminals, _STRAY]
        space = grammar.any_of(*grammar.spaces)
        # A stray takes the rest of its line, or each later one would have it searched again.
        stray = rf"[^\s{re.escape(''.join(grammar.punctuation))}].*"
        choices = [*map(grammar.patterns.__getitem__, grammar.word_terminals), stray]
        # The empty groups show in the result of `split` which terminal matched.
        word = "|".join(f"{choice}()" for choice in choices)
        self._splitter = re.compile(rf"(?=\S)({word}){space}?+")
        self._space = re.compile(space)
        self._keyword = re.compile(grammar.any_of(*grammar.keywords)) if grammar.keywords else None
        self._trees: dict[tuple[str, _Shape], tuple[Item | None, list[str]]] = {}
        self._steps: dict[tuple[str, ...], _Steps] = {}
        self._punctuation: dict[str | None, list[Item]] = {}

    def parse(self, text: str, rule: str, start: int = 0) -> Passage:
        """Parse a text that began at the offset `start`, or raise Lark's UnexpectedInput."""
        if passage := self.lookup(text, rule, start):
            return passage
        passage = self.grammar.parse(text, rule)
        offsets = [start + offset for offset in passage.offsets]
        return passage._replace(start=start, offsets=offsets)

    def lookup(self, text: str, rule: str, start: int = 0) -> Passage | None:
        """Parse a text by its shape. None means that only Lark can tell what the text is."""
        if self._keyword and self._keyword.search(text):
            return None
        shape, words = self._split(text)
        if not (known := self._trees.get((rule, shape))):
            if len(self._trees) == MOST_REMEMBERED:
                self._trees.clear()
                self._steps.clear()
            tokens, terminals = self._tokens(shape)
            known = self._trees[rule, shape] = self._parse(tokens, rule), terminals
        tree, terminals = known
        return Passage(tree, words, terminals, text, start) if tree else None

    def offsets(self, passage: Passage) -> list[int]:
        """Return where each word is in the file. NO_SLOT gives the start of the passage."""
        words = self._splitter.finditer(passage.text)
        offsets = passage.offsets or [passage.start + word.start() for word in words]
        return [*offsets, passage.start]

    def punctuation(self, text: str) -> str:
        """Return what is left of a text without its words and comments."""
        step, parts = self._splitter.groups + 1, self._splitter.split(text)
        for place in range(1, len(parts), step):
            is_stray = parts[place + step - 2] is not None
            parts[place] = parts[place] if is_stray else ""
        return "".join(filter(None, parts))

    def _split(self, text: str) -> tuple[_Shape, list[str]]:
        parts = self._splitter.split(text)
        word_places = slice(1, None, self._splitter.groups + 1)
        words = parts[word_places]
        del parts[word_places]
        return tuple(parts), words

    def _tokens(self, shape: _Shape) -> tuple[list[Item], list[str]]:
        """Return the tokens that Lark's lexer would find, and the terminal of each word."""
        step, ignored, known = self._splitter.groups, self.grammar.ignored, self._punctuation
        tokens, terminals = list(self._signs(shape[0])), []
        for slot, first in enumerate(range(1, len(shape), step)):
            terminal = self._terminals[shape.index("", first) - first]
            terminals.append(terminal)
            if terminal not in ignored:
                tokens.append(Item(terminal, [], slot))
            if following := shape[first + step - 1]:
                tokens += known.get(following) or self._signs(following)
        return tokens, terminals

    def _signs(self, text: str | None) -> list[Item]:
        names = [self.grammar.punctuation.get(s, _STRAY) for s in self._space.sub("", text or "")]
        signs = self._punctuation[text] = [Item(name, []) for name in names]
        return signs

    def _parse(self, tokens: list[Item], rule: str) -> Item | None:
        if not self._bracketed:
            return self._tree(tokens, rule)
        items: list[Item] = []
        opened: list[int] = []
        for token in tokens:
            items.append(token)
            if token.type == "LSQB":
                opened.append(len(items) - 1)
            elif token.type == "RSQB" and opened:
                first = opened.pop()
                # Brackets that the rule does not fit are parsed with their surroundings.
                if inner := self._tree(items[first:], self._bracketed):
                    items[first:] = [inner]
        return self._tree(items, rule)

    def _tree(self, items: list[Item], rule: str) -> Item | None:
        key = (rule, *[item.type for item in items])
        if (steps := self._steps.get(key)) is None:
            steps = self._steps[key] = self._ask_lark(key[1:], rule)
        for made, parts in steps:
            items.append(Item(made, [items[part] for part in parts]))
        return items[-1] if steps else None

    def _ask_lark(self, types: Sequence[str], rule: str) -> _Steps:
        parsed = f"PARSED_{self._bracketed.upper()}"
        leaves = [Item(parsed if type == self._bracketed else type, []) for type in types]
        parser = self.grammar.lark.parse_interactive("", rule)
        feed = parser.parser_state.feed_token
        try:
            for leaf in leaves:
                feed(cast(Token, leaf))
            nodes = [cast(Item, parser.feed_eof())]
        except UnexpectedToken:
            return []
        for node in nodes:
            nodes += [child for child in node.children if child.type.islower()]
        nodes.reverse()
        places = {item: place for place, item in enumerate(leaves + nodes)}
        return [(node.type, [places[child] for child in node.children]) for node in nodes]
