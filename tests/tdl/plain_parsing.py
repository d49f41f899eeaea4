"""TDL's terms as Lark alone builds them, to hold the reader against."""

from functools import cache
from typing import Any

from lark import Lark, Transformer

from lexconv.formats.common.syntax import grammar_text
from lexconv.formats.tdl.syntax.tree import (
    Avm,
    Conjunction,
    ConsList,
    Coreference,
    DiffList,
    Regex,
    Shape,
    Term,
    TypeIdentifier,
    word_term,
)


class _Terms(Transformer[Any, Any]):
    def body(self, children: list[Any]) -> Shape:
        return Shape(children[-1] if children else (), "".join(children[:-1]))

    def affix(self, children: list[str]) -> str:
        return " ".join(children)

    def conjunction(self, children: list[Term]) -> Conjunction:
        return tuple(children)

    def type(self, children: list[str]) -> Term:
        return TypeIdentifier(str(children[0]))

    def string(self, children: list[str]) -> Term:
        return word_term(children[0])

    def regex(self, children: list[str]) -> Term:
        return Regex(children[0][1:-1])

    def coreference(self, children: list[str]) -> Term:
        return Coreference(children[0][1:])

    def feature(self, children: list[Any]) -> tuple[tuple[str, ...], Conjunction]:
        return tuple(map(str, children[:-1])), children[-1]

    def avm(self, children: list[tuple[tuple[str, ...], Conjunction]]) -> Term:
        return Avm(tuple(children))

    def closed_list(self, children: list[Conjunction]) -> Term:
        return ConsList(tuple(children))

    def open_list(self, children: list[Conjunction]) -> Term:
        return ConsList(tuple(children), open=True)

    def dotted_list(self, children: list[Conjunction]) -> Term:
        return ConsList(tuple(children[:-1]), children[-1])

    def diff_list(self, children: list[Conjunction]) -> Term:
        return DiffList(tuple(children))


def plain_parser(text):
    return Lark(text, parser="lalr", start="file", transformer=_Terms())


parser = cache(lambda: plain_parser(grammar_text("tdl")))
