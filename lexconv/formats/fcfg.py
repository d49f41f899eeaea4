"""The lexicon of an NLTK feature grammar: an entry for each word of each lexical production."""

import re
from collections.abc import Iterator
from functools import cache

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats import Format
from lexconv.formats.common.matrix import MatrixReader, matrix_grammar
from lexconv.formats.common.matrix_building import Dialect, word_value
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.common.syntax import Grammar
from lexconv.model import ROOT, Hierarchy, Node, Value
from lexconv.model.values import atom, string

_CONTINUATION = re.compile(r"\\[^\S\r\n]*+(?:\r\n?|\n|\Z)")
_LINE = re.compile(rf"#[^\r\n]*+|(?=\S)(?:[^\\\r\n]++|{_CONTINUATION.pattern}|\\)++")
_TERMINAL = re.compile(r""""([^"]*)"|'([^']*)'""")
_WORD_KINDS = ("FIRST_WORDS", "WORDS", "QUOTED")
_TRUTH = {"True": atom("+"), "False": atom("-")}


def read(source: Source, options: Options) -> Hierarchy:
    """Read an entry for each word that a production gives, with the pairs of its category.

    >>> [entry] = read(Source("in.fcfg", b"N[NUM=pl] -> 'dogs'"), Options()).entries
    >>> entry.name, entry.features["NUM"]
    ('dogs', Leaf(kind='atom', text='pl'))
    """
    reader = MatrixReader(grammar(), source, DIALECT)
    hierarchy = Hierarchy.flat([])
    problems: list[Problem] = []
    rules = 0
    for text, start in _lines(source.text):
        try:
            passage = reader.parse(text, start)
            [statement] = passage.tree.children
            if statement.type != "production":
                continue
            category, *alternatives = statement.children
            pairs = reader.pairs(category, passage)
        except LexconvError as error:
            problems.extend(error.problems)
            continue
        line = source.line_of(start)
        for alternative in alternatives:
            are_words = [item.type in _WORD_KINDS for item in alternative.children]
            if are_words == [True]:
                words = _TERMINAL.findall(passage.words[alternative.slot])
                name = " ".join(map("".join, words))
                hierarchy.entries.append(Node(name, (ROOT,), pairs, source.name, line))
            elif any(are_words):
                message = "a production that mixes words and categories gives no entry"
                hierarchy.notes.append(source.problem(message, line, severity="warning"))
            else:
                rules += 1
    raise_errors(problems)
    if rules:
        message = f"productions without words, which give no entry: {rules:,}"
        hierarchy.notes.append(Problem(message, source.name, severity="note"))
    return hierarchy


@cache
def grammar() -> Grammar:
    """Return the compiled grammars/fcfg.lark."""
    descriptions = {
        "KEY": "a feature with '='",
        "SIGNED": "a feature with '+' or '-'",
        **dict.fromkeys(("WORD", "LPAR", "LBRACE"), "a category or value"),
        "_ARROW": "'->'",
    }
    return matrix_grammar("fcfg", descriptions)


def _lines(text: str) -> Iterator[tuple[str, int]]:
    """Each line that is no comment, and its offset. Joining lines keeps all offsets."""
    for line in _LINE.finditer(text):
        if line[0][0] != "#":
            joined = _CONTINUATION.sub(lambda end: " " * len(end[0]), line[0])
            if joined.strip():
                yield joined, line.start()


def _path(key: str) -> list[str]:
    name = key.removesuffix("=").rstrip()
    return [] if name == "*type*" else [name]


def _quoted_value(_quote: str, text: str) -> Value:
    # NLTK takes 'sg' for sg, but not '3' for 3 or 'None' for None.
    return atom(text) if text.isidentifier() and text not in (*_TRUTH, "None") else string(text)


DIALECT = Dialect(_path, lambda word: _TRUTH.get(word) or word_value(word, _quoted_value))


FORMAT = Format("fcfg", "entries", read)
