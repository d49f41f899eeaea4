"""From a TDL file to its statements.

Each definition is looked up in the shape cache, by a guess at the dot that ends it. A guess stands
only if the grammar accepts the text up to there. Lark itself parses every other statement.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from sys import intern
from typing import Any, NamedTuple, cast

from lark import UnexpectedInput, UnexpectedToken

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.repeats import Repeats
from lexconv.formats.common.shapes import ShapeCache
from lexconv.formats.common.source import Source
from lexconv.formats.common.syntax import Passage, ends_too_soon
from lexconv.formats.tdl.memo import Memo
from lexconv.formats.tdl.syntax.encoding import obey_coding_comment
from lexconv.formats.tdl.syntax.shapes import grammar, shape_of, word_slots
from lexconv.formats.tdl.syntax.tree import (
    QUOTES,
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

_LINE_START = re.compile(r"\n[ \t]*")
#: A name that stands for a word which is left out. No text holds a lone surrogate.
_BLANK = "\ud800"
_BLANK_TYPE = "\ud801"
_BLANK_COMMENT = f";{_BLANK}"
_BLANK_DOCSTRING = f'"""{_BLANK}"""'
#: How many dots are tried as a definition's end. The others belong to lists such as < a . b >.
_MOST_GUESSES = 4
_AFTER_BODY = {"DOT", "AMPERSAND", "_DOCSTRING", "_STATUS"}
_UNCLOSED = {'"""': "docstring", '"': "string", "#|": "comment", "^": "regular expression"}


def parse_leniently(source: Source) -> tuple[list[Statement], list[Problem]]:
    """Return the statements that are well formed, and an error for each that is not.

    >>> [dog], [error] = parse_leniently(Source("in.tdl", b'dog := noun & [ ORTH "dog" ]. a := .'))
    >>> dog.name, dog.words, error.column
    ('dog', ['noun', '"dog"'], 36)
    """
    obey_coding_comment(source)
    source.cr_ends_line = True
    parser = _FileParser(source)
    parsed = parser.statements(), parser.problems
    # The parser and its caches refer to each other, so nothing else would free them soon.
    vars(parser).clear()
    return parsed


class _Body(NamedTuple):
    """What follows the name in the definitions that differ only in their strings."""

    operator: str
    outline: Outline


class _FileParser:
    def __init__(self, source: Source) -> None:
        self.problems: list[Problem] = []
        self._source = source
        self._grammar = tdl = grammar()
        self._cache = ShapeCache(tdl, bracketed="avm")
        self._bodies = Memo(self._body_around_strings)
        self._documented_bodies = Memo(self._body_around_free_text)
        self._blank_bodies = Memo(self._blank_body)
        self._slots = Memo(word_slots)
        self._shapes: dict[tuple[object, ...], Shape] = {}
        self._outlines: dict[tuple[object, ...], Outline] = {}
        self._counted, self._line = 0, 1

        names = list(tdl.patterns)
        tried_first = tdl.any_of(*names[: names.index("NAME")], *tdl.keywords)
        name, gap, word = tdl.any_of("NAME"), tdl.gap.pattern, tdl.any_word()
        inner_dot = rf"\.(?!{tdl.any_of(*tdl.ignored)}|\Z)"
        #: A name and the text up to a dot before a space, even if that is in a string or comment.
        self._quick_guess = re.compile(
            rf"{gap}(?!{tried_first})((?>{name}))([^.]*+(?:{inner_dot}[^.]*+)*+\.?)"
        )
        self._to_next_dot = re.compile(rf"(?:\s++|{word}|[^.]|{inner_dot})*+\.")
        self._type = re.compile(rf" (?<=\S )(?!{_BLANK}|{tried_first})((?>{name}))(?=,| [\]&])")
        self._string = re.compile(f"({tdl.any_of('STRING')})")
        self._string_or_symbol = re.compile(f"({tdl.any_of('STRING', 'SYMBOL')})")
        docstring, comment = tdl.any_of("_DOCSTRING"), tdl.any_of("COMMENT")
        #: The empty groups show in the result of `split` which kind of text matched.
        self._free_text = re.compile(
            f"({docstring}()|{comment}()|{tdl.any_of('STRING', 'SYMBOL')})"
        )
        self._token = re.compile(rf"{word}|\S")
        openers = [n for n in tdl.lark.parse_interactive("", "file").choices() if n in names]
        directive = tdl.any_of(*(opener for opener in openers if opener != "NAME"))
        self._opening = re.compile(rf"(?>{name}){gap}{tdl.any_of('OPERATOR')}|{directive}")

    def statements(self) -> list[Statement]:
        source, text = self._source, self._source.text
        guess, bodies = self._quick_guess.match, self._bodies
        repeats = Repeats[str, tuple[_Body | None, list[str]]]()
        statements: list[Statement] = []
        position = guessed_to = 0
        while position < len(text):
            # No stretch of text is guessed at twice, which would take quadratic time.
            found = guess(text, position) if position >= guessed_to else None
            if found:
                guessed_to = found.end()
                name, rest = found.groups()
            if found and ('"""' in rest or ";" in rest):
                if definition := self._documented_definition(name, found.start(1)):
                    statements.append(definition)
                    position = definition.end
                    continue
            elif found:
                known = repeats.get(rest) if repeats.pays else None
                if not known:
                    # The search for one kind of quote is the quicker.
                    pieces = (self._string_or_symbol if "'" in rest else self._string).split(rest)
                    known = bodies[tuple(pieces[::2])], pieces[1::2]
                    if repeats.pays:
                        repeats.remember(rest, known, len(rest), len(statements))
                if body := known[0]:
                    start, position = found.start(1), guessed_to
                    (operator, outline), line = body, self._line_at(start)
                    statements.append(
                        Definition(name, operator, outline, known[1], source, start, position, line)
                    )
                    continue
            start = cast(re.Match[str], self._grammar.gap.match(text, position)).end()
            if start == len(text):
                break
            if statements and text[start : start + 2].rstrip() == ".":
                # ACE passes over a dot that ends nothing.
                position = start + 1
                continue
            try:
                passage = self._parse(start, is_definition=bool(found))
                position = passage.end
                statements.append(self._statement(passage))
            except UnexpectedInput as error:
                position = self._report(error, start)
            except LexconvError as error:
                self.problems.append(source.problem_at(str(error), start))
        return statements

    def _line_at(self, start: int) -> int:
        self._line += self._source.lined_text.count("\n", self._counted, start)
        self._counted = start
        return self._line

    def _documented_definition(self, name: str, start: int) -> Definition | None:
        """Look up a definition by the text between its strings, docstrings and comments."""
        source = self._source
        if not (found := self._to_next_dot.match(source.text, start + len(name))):
            return None
        parts = self._free_text.split(found[0])
        texts = parts[1::4]
        del parts[1::4]
        if not (known := self._documented_bodies[tuple(parts)]):
            return None
        body, string_places, docstring_places = known
        strings = [texts[place] for place in string_places]
        docstrings = [texts[place] for place in docstring_places] or ()
        line = self._line_at(start)
        return Definition(name, *body, strings, source, start, found.end(), line, docstrings)

    def _body_around_free_text(
        self, parts: tuple[str | None, ...]
    ) -> tuple[_Body, list[int], list[int]] | None:
        """Return the body, and which of the texts left out are its strings and its docstrings."""
        pieces, blanks = [parts[0] or ""], []
        strings: list[int] = []
        docstrings: list[int] = []
        for place, first in enumerate(range(1, len(parts), 3)):
            docstring_mark, comment_mark, following = parts[first : first + 3]
            if docstring_mark is None and comment_mark is None:
                strings.append(place)
                pieces.append(following or "")
                continue
            if docstring_mark is not None:
                docstrings.append(place)
            blanks.append(_BLANK_COMMENT if docstring_mark is None else _BLANK_DOCSTRING)
            pieces[-1] += f" {blanks[-1]}\n{following}"
        body = self._body_around_strings(tuple(pieces), blanks) if parts[-1] else None
        return (body, strings, docstrings) if body else None

    def _body_around_strings(
        self, pieces: tuple[str, ...], blanks: Sequence[str] = ()
    ) -> _Body | None:
        """Parse the text between a definition's strings, or give up and return None.

        `blanks` stand in the text for docstrings and comments. Each must prove to be a token.
        """
        # Definitions with the same paths differ in their types, so those are left out too.
        parts = self._type.split(_BLANK + f" {_BLANK} ".join(pieces))
        text, types = f" {_BLANK_TYPE}".join(parts[::2]), parts[1::2]
        if not (known := self._blank_bodies[text, len(pieces) - 1, *blanks]):
            return None
        (operator, outline), places = known
        if len(places) != len(types):
            return None
        words = list(outline.words)
        for place, name in zip(places, map(intern, types), strict=True):
            words[place] = name
        return _Body(operator, self._outline(outline.shape, words))

    def _blank_body(self, key: tuple[Any, ...]) -> tuple[_Body, list[int]] | None:
        """Give the body of a text with blanks, and the places of its blank types."""
        text, string_count, *blanks = key
        passage = self._cache.lookup(text, "file")
        if not passage or [item.type for item in passage.tree.children] != ["definition"]:
            return None
        # The guessed dot may have been in a comment after the real one.
        if text.endswith(passage.words[-1]):
            return None
        if blanks and blanks != [
            w for w in passage.words if w in (_BLANK_COMMENT, _BLANK_DOCSTRING)
        ]:
            return None
        with suppress(LexconvError):
            body, strings = self._body(passage)
            if strings == [_BLANK] * string_count:
                return body, [n for n, word in enumerate(body.outline.words) if word == _BLANK_TYPE]
        return None

    def _parse(self, start: int, is_definition: bool) -> Passage:
        text, end = self._source.text, start
        for _ in range(_MOST_GUESSES if is_definition else 0):
            if not (found := self._to_next_dot.match(text, end)):
                break
            end = found.end()
            passage = self._cache.lookup(text[start:end], "file", start)
            if passage and len(passage.tree.children) == 1:
                return passage
        return self._grammar.parse(text, "file", start, first_only=True)

    def _statement(self, passage: Passage) -> Statement:
        [item], source, start = passage.tree.children, self._source, passage.start
        words = [passage.words[child.slot] for child in item.children]
        if item.type == "definition":
            body, strings = self._body(passage)
            tokens = zip(passage.words, passage.terminals, strict=True)
            docstrings = [word for word, terminal in tokens if terminal == "_DOCSTRING"] or ()
            line = self._line_at(start)
            return Definition(
                words[0], *body, strings, source, start, passage.end, line, docstrings
            )
        if item.type == "letter_set":
            return LetterSet(words[0], source, start)
        if item.type == "include":
            return Include(string_text(words[0]), source, start, passage.end)
        if item.type not in ("begin", "end"):
            raise LexconvError(f"lexconv gives no meaning to the grammar's rule {item.type}")
        kind: Any = words[0][1:].lower()
        if item.type == "end":
            return End(kind, source, start)
        return Begin(kind, "".join(words[1:]).lower(), source, start)

    def _body(self, passage: Passage) -> tuple[_Body, Sequence[str]]:
        """Return what a definition shares with others, and its strings."""
        *_, operator, body = passage.tree.children[0].children
        words = passage.words
        value_slots, other_slots = self._slots[body]
        key: tuple[object, ...] = (body, *map(words.__getitem__, other_slots))
        if key not in self._shapes:
            self._shapes[key] = shape_of(body, words, value_slots)
        strings: list[str] = []
        types: list[str | int] = []
        for word in map(words.__getitem__, value_slots):
            if word[0] in QUOTES or word == _BLANK:
                types.append(len(strings))
                strings.append(word)
            else:
                types.append(word)
        return _Body(words[operator.slot], self._outline(self._shapes[key], types)), strings

    def _outline(self, shape: Shape, words: list[str | int]) -> Outline:
        key = (shape, *words)
        return self._outlines.get(key) or self._outlines.setdefault(key, Outline(shape, words))

    def _report(self, error: UnexpectedInput, start: int) -> int:
        """Say what is wrong with the statement at `start`, and return where to go on."""
        text = self._source.text
        place = error.pos_in_stream or 0
        end = len(text) if text.startswith("#|", start) else self._next_statement(start, place)
        offset = 0
        # Cut off from the next statement, one that lacks its end is not blamed on that one.
        try:
            self._grammar.parse(text[start:end], "file")
        except UnexpectedInput as nearer:
            error, offset = nearer, start
        self.problems.append(self._explain(error, offset))
        return end

    def _next_statement(self, start: int, error_place: int) -> int:
        """Find what looks like the opening of a statement, after a dot or first in its line."""
        text = self._source.lined_text
        tokens = self._token.finditer(text, start)
        previous = next(tokens)
        for token in tokens:
            at = token.start()
            if at == error_place and previous[0].startswith('"""'):
                # A docstring that is not closed runs on to the next one's opening quotes.
                for line in _LINE_START.finditer(text, *previous.span()):
                    if self._opening.match(text, line.end()):
                        return line.end()
            is_apart = previous[0] == "." or "\n" in text[previous.end() : at]
            is_unclosed = token[0] == "#" and text.startswith("#|", at)
            if is_apart and (is_unclosed or self._opening.match(text, at)):
                return at
            previous = token
        return len(text)

    def _explain(self, error: UnexpectedInput, offset: int) -> Problem:
        source, place = self._source, offset + (error.pos_in_stream or 0)
        if not isinstance(error, UnexpectedToken):
            for opener, what in _UNCLOSED.items():
                if source.text.startswith(opener, place):
                    return source.problem_at(f"this {what} is never closed", place)
        elif ends_too_soon(error) and "DOT" in error.expected <= _AFTER_BODY:
            return source.problem_at("this statement lacks its final dot", place)
        return self._grammar.problem(error, source, offset, "end of statement")
