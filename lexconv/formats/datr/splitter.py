"""From a DATR file to its sentences and directives.

Equations recur more than sentences do, so a sentence is cut where an equation seems to start, and
each piece goes to the shape cache. Where a piece is not one equation, Lark parses the sentence.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache

from lark import UnexpectedInput

from lexconv.errors import Problem
from lexconv.formats.common.shapes import MOST_REMEMBERED, ShapeCache
from lexconv.formats.common.source import Source
from lexconv.formats.common.syntax import Passage, ends_too_soon
from lexconv.formats.datr.parser import (
    Directive,
    Fault,
    Parser,
    grammar,
    likely_cause,
    parse_problem,
)
from lexconv.formats.datr.terms import Atoms, Body, Equation, Place, Rule, Sentence

#: Stands for the atoms of a right side. No text holds a lone surrogate.
_BLANK = "\ud800"
_MOST_BODIES = 30_000
_END_OF_FILE = re.compile(r"#\s*eof(?![^\s%])")


class _Cuts:
    """Regular expressions that propose where to cut. They step over whole words and comments."""

    def __init__(self) -> None:
        datr = grammar()
        gap, name = datr.gap.pattern, datr.any_of("WORD", "QUOTED_ATOM")
        colon, stop, opening, closing = map(datr.any_of, ["COLON", "STOP", "OPEN", "CLOSE"])
        word = f"{datr.any_of(*datr.spaces)}|{datr.any_word(without=['_HASH'])}"
        left_side = f"{opening}(?:{word})*+{closing}{gap}{datr.any_of('DEFINES', 'CLAIMS')}"
        # The commonest signs come first, which spares them the trial of each kind of word.
        body = rf"(?:[ \n<>=]++|{word}|(?!{stop})(?s:.))*+"
        self.sentence = re.compile(rf"{gap}(?:({name}){gap}{colon}{gap})?({body})({stop}|\Z)")
        self.equation = re.compile(rf"(?:{word}|(?s:.))(?:{word}|(?!{left_side})(?s:.))*+")
        others = (n for n in datr.word_terminals if n not in ("WORD", "QUOTED_ATOM"))
        atom = f"(?![A-Z$]|{datr.any_of(*others)}){name}"
        self.name = re.compile(name)
        self.atomic_value = re.compile(rf"== ({atom}(?:(?: |\n +){atom})*+)(?!{gap}{atom})")

    def equation_starts(self, text: str, offset: int) -> Iterator[int]:
        """Give where the equations start in the sentence at the offset."""
        sentence = next(self.sentence.finditer(text, offset))
        return map(re.Match.start, self.equation.finditer(text, *sentence.span(2)))


_cuts = cache(_Cuts)


class Splitter:
    """Reads statements. One with a syntax error is left out, and the error goes into `problems`.

    >>> [dog] = Splitter([]).statements(Source("in.dtr", b"Dog: <> == Noun <root> == dog."))
    >>> dog.node, dog.body.runs
    ('Dog', (('dog',),))
    """

    def __init__(self, problems: list[Problem], parser: Parser | None = None) -> None:
        self.parser = parser or Parser()
        self._problems = problems
        self._grammar = grammar()
        self._cache = ShapeCache(self._grammar)
        self._bodies: dict[str, Body] = {}
        self._with_blanks: dict[str, Body] = {}
        self._equations: dict[str, Equation] = {}
        self._rules: dict[tuple[object, ...], Rule] = {}
        self._atoms = lru_cache(MOST_REMEMBERED)(self._parse_atoms)
        self._cuts = _cuts()

    def forget(self) -> None:
        """Drop what is remembered, since a declaration changes what the same text means."""
        self._bodies, self._with_blanks, self._equations, self._rules = {}, {}, {}, {}
        self._atoms.cache_clear()

    def statements(self, source: Source) -> Iterator[Sentence | tuple[Directive, Place]]:
        """Yield the sentences and directives of a file, in their order."""
        guesses = list(self._cuts.sentence.finditer(source.text))
        heads = (guess[1] for guess in guesses)
        if accented := {h for h in heads if h and h[0] > "z" and h[0] != h[0].lower()}:
            self.parser.accented_nodes |= accented
            self.forget()
        # Each guess is freed once it is used.
        guesses.reverse()
        remaining: Iterator[re.Match[str]] = (guesses.pop() for _ in range(len(guesses)))
        find_starts = self._cuts.equation_starts
        while guess := next(remaining, None):
            head, text, stop = guess.groups()
            if not head and (_END_OF_FILE.match(text) or not (text or stop)):
                return
            if head and stop and (body := self._bodies.get(text) or self._body(text)):
                try:
                    node = self.parser.node(head, 0)
                except Fault as fault:
                    self._problems.append(parse_problem(fault, source, guess.start(1)))
                else:
                    yield Sentence(node, body, source, guess.start(1), guess.end(), find_starts)
                continue
            start = guess.start(1 if head else 2)
            try:
                passage = self._grammar.parse(source.text, "theory", start, first_only=True)
                statement = self._statement(passage, source)
            except (UnexpectedInput, Fault) as error:
                self._report(error, source, guess)
                continue
            yield statement
            if passage.end != guess.end():
                remaining = self._cuts.sentence.finditer(source.text, passage.end)

    def _statement(self, passage: Passage, source: Source) -> Sentence | tuple[Directive, Place]:
        [item], start = passage.tree.children, passage.start
        if item.type == "directive":
            return self.parser.directive(item, passage), Place(source, start)
        if item.type != "sentence":
            raise Fault(f"lexconv gives no meaning to the grammar's rule {item.type}", start)
        node = self.parser.node(passage.words[item.slot], start)
        tree = next(child for child in item.children if child.type == "equations")
        starts = [passage.offsets[child.slot] for child in tree.children if child.type == "head"]
        body = _joined(self.parser.equations(tree, passage))
        return Sentence(node, body, source, start, passage.end, lambda *_: starts)

    def _body(self, text: str) -> Body | None:
        body = self._body_by_blanks(text) or self._body_by_equations(text)
        if body and len(self._bodies) < _MOST_BODIES:
            self._bodies[text] = body
        return body

    def _body_by_blanks(self, text: str) -> Body | None:
        """Entries differ mostly in the atoms after `==`, so the text around those is read once."""
        parts = self._cuts.atomic_value.split(text)
        if len(parts) == 1 or self._grammar.keywords:
            return None
        around = f"== {_BLANK}".join(parts[::2])
        if not (known := self._with_blanks.get(around) or self._body_by_equations(around)):
            return None
        self._with_blanks[around] = known
        runs = list(map(self._atoms, parts[1::2]))
        # A blank is lost if it is in a comment or in quotes.
        if not all(runs) or known.runs.count(blank := (_BLANK,)) != len(runs):
            return None
        fill = iter(runs)
        return Body(known.rules, tuple([next(fill) if run == blank else run for run in known.runs]))

    def _parse_atoms(self, text: str) -> Atoms:
        """Return the words of a text as atoms, or nothing if one of them is no atom."""
        atoms = []
        for word in self._cuts.name.findall(text) if " " in text else (text,):
            try:
                term = self.parser.name(word)
            except Fault:
                return ()
            if not isinstance(term, str):
                return ()
            atoms.append(term)
        return tuple(atoms)

    def equations(self, texts: Iterable[str]) -> Body:
        """Read texts that are one sound equation each."""
        return _joined([self._equations.get(text) or self._equation(text) for text in texts])

    def _body_by_equations(self, text: str) -> Body | None:
        with suppress(UnexpectedInput, Fault):
            return self.equations(self._cuts.equation.findall(text))
        return None

    def _equation(self, text: str) -> Equation:
        """Equations that differ only in the atoms that they give outright share their rule."""
        passage = self._cache.parse(text, "equations")
        words = passage.words.copy()
        runs: list[Atoms] = []
        in_run = False
        for term in passage.tree.children:
            if term.type == "name" and (atom := self._atoms(words[term.slot])):
                words[term.slot] = ""
                runs.append(runs.pop() + atom if in_run else atom)
                in_run = True
            else:
                in_run = False
        if (key := (passage.tree, *words)) not in self._rules:
            self._rules[key] = self._only_equation(passage).rule
        equation = self._equations[text] = Equation(self._rules[key], tuple(runs))
        return equation

    def _only_equation(self, passage: Passage) -> Equation:
        equations = self.parser.equations(passage.tree, passage)
        if len(equations) != 1:
            raise Fault("an equation runs into the next one", 0)
        return equations[0]

    def _report(self, error: UnexpectedInput | Fault, source: Source, guess: re.Match[str]) -> None:
        """Report each faulty equation of a sentence, or else the error that Lark has met."""
        found_before = len(self._problems)
        if guess[1] and guess[3]:
            try:
                self.parser.node(guess[1], 0)
            except Fault as fault:
                self._problems.append(parse_problem(fault, source, guess.start(1)))
                return
        for piece in self._cuts.equation.finditer(source.text, *guess.span(2)) if guess[1] else ():
            try:
                if piece[0] not in self._equations:
                    self._only_equation(self._grammar.parse(piece[0], "equations"))
            except (UnexpectedInput, Fault) as fault:
                problem = likely_cause(source, piece)
                self._problems.append(problem or parse_problem(fault, source, piece.start()))
        if len(self._problems) > found_before:
            return
        problem = parse_problem(error, source, 0)
        if isinstance(error, UnexpectedInput) and ends_too_soon(error):
            message = "the input ends before the full stop"
            problem = source.problem_at(message, error.pos_in_stream or 0)
        self._problems.append(problem)


def _joined(equations: list[Equation]) -> Body:
    rules = tuple([rule for rule, _ in equations])
    return Body(rules, tuple([run for _, runs in equations for run in runs]))
