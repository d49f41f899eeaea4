"""From a file to its statements.

A lexicon has few distinct shapes. So the file is split into definitions, the strings of each are
blanked and then its types, and Lark parses each distinct remainder once.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from typing import Any, cast

from lark import UnexpectedInput, UnexpectedToken

from lexconv.errors import Problem
from lexconv.formats.common.source import Source
from lexconv.formats.common.syntax import syntax_problem
from lexconv.formats.tdl.encoding import obey_coding_comment
from lexconv.formats.tdl.memo import Memo
from lexconv.formats.tdl.patterns import patterns
from lexconv.formats.tdl.syntax import TERMINAL_WORDS, parser
from lexconv.formats.tdl.tree import (
    Begin,
    Definition,
    End,
    Include,
    LetterSet,
    Outline,
    Shape,
    Statement,
    string_text,
)
from lexconv.model import MAX_DEPTH

_AFTER_BODY = {"DOT", "AMPERSAND", "_DOCSTRING", "_STATUS"}
#: It ends a line, and so a comment, as it does on the screen.
_LONE_CR = re.compile(r"\r(?!\n)")
_BLANK = '"_"'
#: Quotation marks that open no string are hidden as lone surrogates, which no text holds.
_HIDE, _SHOW = str.maketrans("\"'", "\ud800\ud801"), str.maketrans("\ud800\ud801", "\"'")
_UNCLOSED = {'"""': "docstring", '"': "string", "#|": "comment", "^": "regular expression"}


def parse_leniently(source: Source) -> tuple[list[Statement], list[Problem]]:
    """The statements that are well formed, and an error for each that is not."""
    obey_coding_comment(source)
    text = source.text = _LONE_CR.sub("\n", source.text)
    statements: list[Statement] = []
    problems: list[Problem] = []
    match_statement, split = patterns().statement.match, patterns().string.split
    add, outlines = statements.append, Memo(_Outlines().outline)
    position, counted, line = 0, 0, 1
    while position < len(text):
        if not (found := match_statement(text, position)):
            position = _recover(source, position, 0, problems)
            continue
        name, operator, body, directive = found.groups()
        start, position = found.start(1 if body else 4), found.end()
        if body:
            pieces = split(body)
            docs: Sequence[str] = ()
            # The quotes of a docstring look like an empty string.
            if '""' in pieces or _has_other_tokens(body):
                pieces = patterns().string_or_symbol.split(patterns().remark.sub(_simplified, body))
                docs = _docstrings(body)
            if outline := outlines[tuple(pieces[::2])]:
                line += text.count("\n", counted, start)
                counted, strings = start, pieces[1::2]
                add(
                    Definition(
                        name, operator, outline, strings, source, start, position, line, docs
                    )
                )
                continue
        elif statement := _directive(directive, source, start):
            add(statement)
            continue
        _recover(source, start, position, problems)
    return statements, problems


def _has_other_tokens(body: str) -> bool:
    """Whether there may be a comment, a 'symbol or a pattern. No regex finds out as quickly."""
    return ";" in body or "#" in body or "'" in body or "^" in body or "(" in body


def _docstrings(body: str) -> Sequence[str]:
    if '"""' not in body:
        return ()
    return [docstring for _, docstring, _ in patterns().remark.findall(body) if docstring]


def _simplified(found: re.Match[str]) -> str:
    comment, docstring, opaque = found.groups()
    if docstring or opaque:
        return (opaque or ' """""" ').translate(_HIDE)
    return " " if comment else found[0]


class _Outlines:
    """Shapes that differ only in their features, as those of a sparse table do, share a parse."""

    def __init__(self) -> None:
        self._skeletons = Memo(_parse_body)
        self._shapes = Memo(self._shape)

    def outline(self, pieces: tuple[str, ...]) -> Outline | None:
        """`pieces` are the text between a body's strings."""
        text = _BLANK.join(pieces)
        parts = patterns().word.split(text if text.isascii() else text.translate(_SHOW))
        places = count()
        words = [next(places) if word == _BLANK else word for word in parts[2:-2:3]]
        shape = self._shapes[tuple(parts[1::3])]
        return Outline(shape, words) if shape else None

    def _shape(self, kept: tuple[str, ...]) -> Shape | None:
        """`kept` is the text between a body's words."""
        text = "".join([f'{piece} "{slot}" ' for slot, piece in enumerate(kept[:-1])])
        pieces = patterns().name.split(f"{text}{kept[-1]} .")
        names = pieces[2::3]
        pieces[2::3] = [str(slot) if name else "" for slot, name in enumerate(names)]
        skeleton = self._skeletons["".join(pieces)]
        return skeleton and skeleton.named(names)


def _parse_body(text: str) -> Shape | None:
    with suppress(UnexpectedInput):
        if not _too_deep(text):
            return cast(Shape, parser().parse(text, "body"))
    return None


def _too_deep(text: str) -> bool:
    if text.count("[") + text.count("<") <= MAX_DEPTH:
        return False
    depth = 0
    for bracket in filter(None, patterns().bracket.findall(text)):
        depth += 1 if bracket in "[<" else -1
        if depth > MAX_DEPTH:
            return True
    return False


def _directive(text: str, source: Source, start: int) -> Statement | None:
    try:
        tree: Any = parser().parse(text, "file").children[0]
    except UnexpectedInput:
        return None
    first, *more = map(str, tree.children)
    if tree.data == "letter_set":
        return LetterSet(first, source, start)
    if tree.data == "include":
        return Include(string_text(first), source, start, start + len(text))
    kind: Any = first[1:].lower()
    if tree.data == "end":
        return End(kind, source, start)
    return Begin(kind, "".join(more).lower(), source, start)


def _recover(source: Source, position: int, end: int, problems: list[Problem]) -> int:
    """Have Lark say what is wrong with the next statement, and return where to go on."""
    text = source.text
    start = cast(re.Match[str], patterns().gap.match(text, position)).end()
    if start == len(text):
        return start
    if text.startswith("#|", start):
        problems.append(source.problem_at("this comment is never closed", start))
        return len(text)
    try:
        parser().parse(text[start : end or _next_statement(text, start)], "file")
    except UnexpectedInput as error:
        place = start + max(error.pos_in_stream or 0, 0)
        problems.append(_explain(error, source, start, place))
    else:
        place = start
        message = f"brackets are nested deeper than the limit of {MAX_DEPTH}"
        problems.append(source.problem_at(message, start))
    return end or _next_statement(text, max(start, place))


def _next_statement(text: str, position: int) -> int:
    following = patterns().line_with_statement.search(text, position + 1)
    return following.start() if following else len(text)


def _explain(error: UnexpectedInput, source: Source, start: int, place: int) -> Problem:
    if not isinstance(error, UnexpectedToken):
        for opener, what in _UNCLOSED.items():
            if source.text.startswith(opener, place):
                return source.problem_at(f"this {what} is never closed", place)
        return syntax_problem(error, parser(), source, TERMINAL_WORDS, start)
    # Lark's own list has all that could follow such a term anywhere.
    error.expected = error.accepts
    if error.token.type == "$END" and "DOT" in error.expected <= _AFTER_BODY:
        end = start + (error.token.end_pos or 0)
        return source.problem_at("this statement lacks its final dot", end)
    problem = syntax_problem(error, parser(), source, TERMINAL_WORDS, start)
    return problem._replace(message=problem.message.replace("end of input", "end of statement"))
