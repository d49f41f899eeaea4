"""From AVM text to its definitions."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.avm.classes import link
from lexconv.formats.avm.words import DIALECT, grammar, key_names
from lexconv.formats.common.header import read_header
from lexconv.formats.common.matrix import MatrixReader
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.common.syntax import Item, Passage
from lexconv.model import Hierarchy, Node
from lexconv.model.hierarchy import Span


def read(source: Source, options: Options) -> Hierarchy:
    """Read the classes and entries of an AVM file, or raise all of its errors at once.

    >>> read(Source("in.avm", b"dogs: [AGR: [NUM: pl]]"), Options()).entries[0].features
    {'AGR|NUM': Leaf(kind='atom', text='pl')}
    """
    reader = MatrixReader(grammar(), source, DIALECT)
    classes: list[Node] = []
    entries: list[Node] = []
    problems = list(_doubtful_comments(source))
    for passage in _passages(reader, problems):
        for definition, span in _definitions(reader, passage):
            line = source.line_of(span[0])
            try:
                name = _name(definition, passage, source, line)
                pairs = reader.pairs(definition.children[-1], passage)
            except LexconvError as error:
                problems.extend(error.problems)
            else:
                nodes = classes if definition.children[0].type == "WORD" else entries
                nodes.append(Node(name, (), pairs, source.name, line, span=span))
    hierarchy = link(classes, entries, source, problems)
    raise_errors(sorted(problems, key=lambda problem: problem.line))
    header = read_header(source.text, source.name)
    hierarchy.layout, hierarchy.form_lists = header.columns, header.word_forms
    return hierarchy


def _definitions(reader: MatrixReader, passage: Passage) -> Iterator[tuple[Item, Span]]:
    """Yield each definition with its span, which leaves out the comments that follow it."""
    definitions = passage.tree.children
    offsets = reader.shapes.offsets(passage) if len(definitions) > 1 else None
    for number, definition in enumerate(definitions, 1):
        start = offsets[definition.slot] if offsets else passage.start
        slot, limit = len(passage.words), passage.end
        if offsets and number < len(definitions):
            slot = definitions[number].slot
            limit = offsets[slot]
        text = reader.source.text[start:limit].rstrip()
        while passage.terminals[slot := slot - 1] == "COMMENT":
            text = text.removesuffix(passage.words[slot].rstrip()).rstrip()
        yield definition, (start, start + len(text))


def _doubtful_comments(source: Source) -> Iterator[Problem]:
    """A % that touches a word may belong to it, as in `50%`, unless plain prose follows."""
    text, patterns = source.text, grammar().patterns
    lines = {source.line_of(sign.start()) for sign in re.finditer(r"%(?<=[^\s%]%)", text)}
    token = "|".join(patterns[name] for name in ("STRING", "QUOTED", "FORMULA", "COMMENT"))
    for number in sorted(lines):
        for found in re.finditer(
            rf"{token}|({patterns['WORD']})({patterns['COMMENT']})?", source.line(number)
        ):
            word, comment = found.groups()
            if comment and (word[-1].isdigit() or re.search(r"\A%(?!%*\s)|[]:=[>]", comment)):
                message = (
                    f"the % after {word} starts a comment; put the whole value in quotes, "
                    "or a space before the comment"
                )
                yield source.problem(message, number, found.start(2) + 1)


def _name(definition: Item, passage: Passage, source: Source, line: int) -> str:
    *keyword, key, _ = definition.children
    if keyword and (word := passage.words[keyword[0].slot]) != "class":
        message = f"unexpected {word!r}; only class stands before a name, so quote one with spaces"
        raise LexconvError(source.problem(message, line))
    try:
        return "|".join(key_names(passage.words[key.slot]))
    except LexconvError as error:
        raise LexconvError(source.problem(str(error), line)) from error


def _passages(reader: MatrixReader, problems: list[Problem]) -> Iterator[Passage]:
    """Mostly one definition at a time, so that shapes recur and an error spoils only its own."""
    text = reader.source.text
    starts = _likely_starts(text)
    closers: dict[int, int] | None = None
    first = 0
    while first < len(starts) - 1:
        start, last = starts[first], first
        try:
            try:
                yield reader.parse(text[start : starts[last + 1]], start)
            except LexconvError:
                # Features that are not indented look like definitions.
                closers = _closers(reader, starts) if closers is None else closers
                last = closers.get(first, first)
                yield reader.parse(text[start : starts[last + 1]], start)
        except LexconvError as error:
            problems.extend(error.problems)
        first = last + 1


def _likely_starts(text: str) -> list[int]:
    """The text's two ends, and the names that are indented like the first of them."""
    head = rf"(?:class[ \t]++)?(?:{grammar().patterns['KEY']})"
    first = re.search(rf"(?m)^([ \t]*+){head}", text)
    if not first:
        return [0, len(text)]
    later = re.finditer(rf"\n{first[1]}(?={head})", text)
    return sorted({0, first.end(1), *(line.end() for line in later), len(text)})


def _closers(reader: MatrixReader, starts: list[int]) -> dict[int, int]:
    """For each piece of the text, the piece in which the brackets that it opens are closed."""
    closers: dict[int, int] = {}
    waiting: list[tuple[int, int]] = []
    depth = 0
    for piece, (start, end) in enumerate(pairwise(starts)):
        waiting.append((piece, depth))
        punctuation = reader.shapes.punctuation(reader.source.text[start:end])
        depth += punctuation.count("[") - punctuation.count("]")
        while waiting and depth <= waiting[-1][1]:
            closers[waiting.pop()[0]] = piece
    return closers
