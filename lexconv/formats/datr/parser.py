"""Turns parse trees of DATR into equations and directives, and explains syntax errors."""

import re
from functools import cache
from typing import Any, NamedTuple

from lark import Token, UnexpectedCharacters, UnexpectedInput

from lexconv.errors import Problem
from lexconv.formats.common.source import Source
from lexconv.formats.common.syntax import Grammar, Item, Passage
from lexconv.formats.datr.terms import Atoms, Descriptor, Equation, Rule, Term, Variable, nested

MAX_NESTING = 50

_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t"}


class Fault(Exception):
    """Text that the grammar allows and DATR does not. `offset` is within the parsed text."""

    def __init__(self, message: str, offset: int | None) -> None:
        super().__init__(message)
        self.offset = offset or 0


class Directive(NamedTuple):
    keyword: str
    #: Names and colons as they were typed, and paths.
    items: list[Token | Descriptor]


def parse(text: str, start: str) -> Any:
    """Return Lark's tree for a text, with its tokens as the leaves."""
    return grammar().lark.parse(text, start=start)


@cache
def grammar() -> Grammar:
    """Return the compiled grammars/datr.lark."""
    descriptions = {"WORD": "a name", "QUOTED_ATOM": "a name", "CUT": "'.>'"}
    return Grammar("datr", descriptions, start=["theory", "equations", "query"])


def text_of(token: str) -> str:
    """Return the characters that a word or a quoted atom stands for."""
    text = token[1:-1].replace("\r\n", "\n") if token[0] == "'" else str(token)
    return _ESCAPE.sub(lambda m: _ESCAPED.get(m[1], m[1]), text) if "\\" in text else text


class Parser:
    """Holds the declarations that decide what a name is."""

    def __init__(self) -> None:
        #: True for the names of #node, False for those of #atom.
        self.declared: dict[str, bool] = {}
        #: Sussex DATR knows only the capitals A to Z. A word with another one is its atom,
        #: so it is a node here only if a sentence defines it.
        self.accented_nodes: set[str] = set()
        self._rules: dict[object, Rule] = {}

    def name(self, token: str, offset: int | None = 0) -> Term:
        """Return the node, variable or atom that a word is."""
        text = text_of(token)
        if text in self.declared:
            return Descriptor(text, None) if self.declared[text] else text
        if token[0] == "'":
            if "\n" in token and "==" in token:
                raise Fault("this quote is not closed on its line", offset)
            return text
        if "A" <= text[0] <= "Z" or text in self.accented_nodes:
            return Descriptor(text, None)
        return Variable(text) if text[0] == "$" else text

    def node(self, token: str, offset: int | None) -> str:
        """Return the node that a word names, or raise a Fault at `offset`."""
        if "A" <= token[0] <= "Z" and "\\" not in token and token not in self.declared:
            return str(token)
        term = self.name(token, offset)
        if isinstance(term, Descriptor) and term.node:
            return term.node
        advice = "a node starts with a capital or is declared with #node"
        raise Fault(f"{token} is not a node: {advice}", offset)

    def equations(self, tree: Item, passage: Passage) -> list[Equation]:
        """Return the equations of an `equations` tree in the passage."""
        groups: list[tuple[Item, list[Term]]] = []
        for child in tree.children:
            if child.type == "head":
                groups.append((child, []))
            else:
                groups[-1][1].append(self._term(child, passage, 0))
        return [self._equation(head, terms, passage) for head, terms in groups]

    def directive(self, tree: Item, passage: Passage) -> Directive:
        """Return the directive of a passage that Lark has parsed. Offsets count from its start."""
        keyword, *parts, _stop = tree.children
        items = [
            self._path(part, passage, 0)
            if part.type == "path"
            else Token(part.type, passage.words[part.slot], _offset(part, passage) - passage.start)
            for part in parts
        ]
        return Directive(passage.words[keyword.slot], items)

    def _equation(self, head: Item, right: list[Term], passage: Passage) -> Equation:
        path, operator = head.children
        offset, sign = _offset(path, passage), "=" if operator.type == "CLAIMS" else "=="
        left = self._path(path, passage, 0)
        pattern = tuple(term for term in left.path or () if not isinstance(term, Descriptor))
        if left.cut or pattern != left.path:
            advice = "quote a word that starts with a capital"
            raise Fault(f"a path on the left holds only atoms and variables; {advice}", offset)
        if sign != "==" and not all(isinstance(term, str) for term in (*pattern, *right)):
            raise Fault("a goal (=) holds only atoms; a definition is written with ==", offset)
        for term in nested(right):
            if isinstance(term, Variable) and term not in pattern:
                raise Fault(f"{term.name} is used on the right but is not on the left", offset)
        terms: list[Variable | Descriptor | None] = []
        runs: list[list[str]] = []
        for term in right:
            if not isinstance(term, str):
                terms.append(term)
            elif terms and terms[-1] is None:
                runs[-1].append(term)
            else:
                terms.append(None)
                runs.append([term])
        key = pattern, tuple(terms), sign
        atoms: tuple[Atoms, ...] = tuple(map(tuple, runs))
        return Equation(self._rules.setdefault(key, Rule(*key)), atoms)

    def _term(self, tree: Item, passage: Passage, depth: int) -> Term:
        offset = _offset(tree, passage)
        if tree.type == "name":
            return self.name(passage.words[tree.slot], offset)
        if tree.type == "descriptor":
            *name, path = tree.children
            node = self.node(passage.words[tree.slot], offset) if name else None
            return self._path(path, passage, depth)._replace(node=node)
        if tree.type != "quoted":
            raise Fault(f"lexconv gives no meaning to the grammar's rule {tree.type}", offset)
        inner = self._term(tree.children[0], passage, depth)
        if isinstance(inner, Descriptor):
            return inner._replace(quoted=True)
        raise Fault("double quotes hold a node or a path; an atom takes single quotes", offset)

    def _path(self, tree: Item, passage: Passage, depth: int) -> Descriptor:
        _opening, *inside, closing = tree.children
        if depth >= MAX_NESTING:
            message = f"paths nest deeper than the limit of {MAX_NESTING}"
            raise Fault(message, _offset(tree, passage))
        terms = tuple(self._term(term, passage, depth + 1) for term in inside)
        return Descriptor(None, terms, cut=closing.type == "CUT")


def _offset(item: Item, passage: Passage) -> int:
    """A passage from the cache has no offsets, so its faults are located by parsing it again."""
    return passage.offsets[item.slot] if passage.offsets else 0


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
