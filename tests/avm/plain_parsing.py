from functools import cache

from lark import Lark, Token

from lexconv.formats.common.syntax import grammar_text


@cache
def plain_parser(grammar):
    return Lark(grammar_text(grammar), parser="lalr", lexer="basic", maybe_placeholders=False)


def assert_parsed_as_by_lark(grammar, reader, text):
    """The shape cache gives the same tree as plain Lark, and does not give up."""
    passage = reader.shapes.lookup(text, "start")
    assert _ours(passage.tree, passage.words) == _larks(plain_parser(grammar).parse(text))


def _ours(item, words):
    if item.type.isupper():
        return item.type, words[item.slot]
    return item.type, [_ours(child, words) for child in item.children]


def _larks(node):
    if isinstance(node, Token):
        return node.type, node.value
    return node.data, [_larks(child) for child in node.children]
