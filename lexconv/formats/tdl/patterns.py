"""The regular expressions that split TDL text, made of the grammar's terminals."""

import re
from functools import cache
from typing import cast

from lexconv.formats.tdl.syntax import terminal
from lexconv.model import MAX_DEPTH


class Patterns:
    def __init__(self) -> None:
        name, string, operator = terminal("NAME"), terminal("STRING"), terminal("OPERATOR")
        comment, docstring = f"(?>{terminal('COMMENT')})", terminal("_DOCSTRING")
        symbol, letter_set = terminal("SYMBOL"), terminal("LETTER_SET")
        # Tokens that may hold any character, and are never blanked.
        opaque = "|".join(map(terminal, ["REGEX", "AFFIX_PATTERN", "COREFERENCE"]))
        gap = rf"\s*+(?:{comment}\s*+)*+"
        head = rf"((?>{name})){gap}({operator})"
        next_statement = rf"{gap}(?:(?>{name}){gap}{operator}|[:%]|#\||\Z)"
        run = r'[^.:";#^(]*+'
        # The first choice is only a quick way to pass the dots of a path.
        inner_dot = rf"\.(?=\w){run}(?![:;#])|\.(?!{next_statement})"
        body = rf"{run}(?:(?:{inner_dot}|{string}|{docstring}|{comment}|{opaque}){run})*+\."
        directive = rf"(?::(?:{string}|{comment}|[^.\"=;])*+\.|{letter_set})"
        self.gap = re.compile(gap)
        self.statement = re.compile(rf"{gap}(?:{head}({body})|({directive}))")
        self.line_with_statement = re.compile(
            rf"^[ \t]*(?:(?>{name})\s*+{operator}|:[a-zA-Z]|%\s*\(|#\|)", re.MULTILINE
        )
        self.remark = re.compile(rf"({comment})|({docstring})|{string}|({opaque})")
        self.string = re.compile(f"({string})")
        self.string_or_symbol = re.compile(f"({string}|{symbol})")
        # A name that ends a term is a type. Any other is left in the shape, as features are.
        ends_term = r'\s*+(?:"{6}\s*+)*+(?:[,\]>&!]|\.\Z)'
        word = rf"{string}|{name}|\.\Z"
        signs = r"[\s,&\[\]<>]*+"
        path = rf"(?>{name}(?:\.{name}){{0,{MAX_DEPTH}}})(?!{ends_term})"
        rare = rf'"{{6}}|(?=[^\w"])(?:{opaque}|(?!{word}).)'
        kept = rf"{signs}(?:(?:{path}|{rare}){signs})*+"
        #: Every character of a body is in one of the two groups. The last word is the dot.
        self.word = re.compile(rf"({kept})({word})")
        #: Like `word`, for the names that a shape keeps.
        not_names = rf'(?:[\s,.&\[\]<>]++|"\d+"|{opaque}|%{name}|(?!{name}).)*+'
        self.name = re.compile(rf"({not_names})({name}|\Z)")
        self.token = re.compile(
            rf"{comment}|{docstring}|{string}|{symbol}|{opaque}|{name}|{operator}|\S"
        )
        self.bracket = re.compile(rf"{string}|{opaque}|([\[\]<>])")


patterns = cache(Patterns)


def leading_comments(text: str) -> str:
    return cast(re.Match[str], patterns().gap.match(text))[0]
