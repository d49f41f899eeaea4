"""Cuts a file into sentences and equations, so that Lark parses each distinct form only once."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from lark import UnexpectedInput

from lexconv.errors import Problem, Severity
from lexconv.formats.common.source import Source
from lexconv.formats.datr.diagnosis import likely_cause, parse_problem
from lexconv.formats.datr.parser import Directive, Fault, Parsed, Parser, parse
from lexconv.formats.datr.patterns import patterns
from lexconv.formats.datr.terms import Atoms, Equation, Rule

#: Stands for a run of atoms. It cannot be declared a node.
_ANY_ATOM = "''"
#: Stands for the one atom of a right side. No text has a surrogate.
_GAP = "\ud800"
_MOST_REMEMBERED = 4_096
_END_OF_FILE = re.compile(r"#\s*eof(?![^\s%])")


class Body(NamedTuple):
    """What follows `Node:`. Sentences that are spelt alike share one."""

    rules: tuple[Rule, ...]
    runs: tuple[Atoms, ...]

    def equations(self) -> Iterator[Equation]:
        runs = iter(self.runs)
        for rule in self.rules:
            yield Equation(rule, tuple(islice(runs, rule.terms.count(None))))


class Place(NamedTuple):
    source: Source
    offset: int

    @property
    def line(self) -> int:
        return self.source.line_of(self.offset)

    def problem(self, message: str, severity: Severity = "error") -> Problem:
        return self.source.problem_at(message, self.offset, severity)


class Sentence(NamedTuple):
    node: str
    body: Body
    source: Source
    offset: int
    body_offset: int

    @property
    def place(self) -> Place:
        return Place(self.source, self.offset)

    def equations(self) -> Iterator[tuple[Equation, Place]]:
        found = patterns().equation.finditer(self.source.text, self.body_offset)
        for equation, match in zip(self.body.equations(), found, strict=False):
            yield equation, Place(self.source, match.start())


class Splitter:
    """Syntax errors are added to `problems`, and the sentences that have them are left out."""

    def __init__(self, problems: list[Problem]) -> None:
        self.parser = Parser()
        self._problems = problems
        self._patterns = patterns()
        self._bodies: dict[str, Body] = {}
        self._frames: dict[str, Body] = {}
        self._equations: dict[str, Equation] = {}
        self._rules: dict[tuple[str, ...], Rule] = {}
        self._lone_run = lru_cache(_MOST_REMEMBERED)(self._run_of)
        self._trees: dict[tuple[str, ...], Parsed] = {}

    def forget(self) -> None:
        """The same text may mean something else after a declaration."""
        self._bodies, self._frames, self._equations, self._rules = {}, {}, {}, {}
        self._lone_run.cache_clear()

    def statements(self, source: Source) -> Iterator[Sentence | tuple[Directive, Place]]:
        matches = list(self._patterns.sentence.finditer(source.text))
        heads = (match[1] for match in matches)
        if accented := {h for h in heads if h and h[0] > "z" and h[0] != h[0].lower()}:
            self.parser.accented_nodes |= accented
            self.forget()
        for match in matches:
            head, text, stop = match.groups()
            if not head and _END_OF_FILE.match(text):
                return
            if head and stop:
                if sentence := self._sentence(source, match):
                    yield sentence
            elif head or text or stop:
                yield from self._other(source, match)

    def _sentence(self, source: Source, match: re.Match[str]) -> Sentence | None:
        head, text, _ = match.groups()
        try:
            node = self.parser.node(head, 0)
        except Fault as fault:
            self._problems.append(source.problem_at(str(fault), match.start(1)))
            return None
        body = self._bodies.get(text) or self._body(text)
        if body is None:
            self._report(source, match)
            return None
        return Sentence(node, body, source, match.start(1), match.start(2))

    def _body(self, text: str) -> Body | None:
        body = self._filled_frame(text) or self._split(text)
        if body:
            self._bodies[text] = body
        return body

    def _filled_frame(self, text: str) -> Body | None:
        """Entries differ mostly in values of one atom, so what is around those is split once."""
        parts = self._patterns.lone_atom.split(text)
        if len(parts) == 1:
            return None
        around = f"== {_GAP}".join(parts[::2])
        if not (frame := self._frames.get(around) or self._split(around)):
            return None
        self._frames[around] = frame
        runs = list(map(self._lone_run, parts[1::2]))
        # A gap is lost if it is in a comment or in quotes.
        if not all(runs) or frame.runs.count(gap := (_GAP,)) != len(runs):
            return None
        fill = iter(runs)
        return Body(frame.rules, tuple([next(fill) if run == gap else run for run in frame.runs]))

    def _run_of(self, token: str) -> Atoms:
        """Empty unless the token is an atom."""
        try:
            term = self.parser.name(token)
        except Fault:
            return ()
        return (term,) if isinstance(term, str) else ()

    def _split(self, text: str) -> Body | None:
        rules: list[Rule] = []
        runs: list[Atoms] = []
        for piece in self._patterns.equation.findall(text):
            try:
                rule, atoms = self._equations.get(piece) or self._equation(piece)
            except (UnexpectedInput, Fault):
                return None
            rules.append(rule)
            runs += atoms
        return Body(tuple(rules), tuple(runs))

    def _equation(self, text: str) -> Equation:
        head = self._patterns.head.match(text)
        outline = [head[0] if head else ""]
        runs: list[list[str]] = []
        depth = 0
        for name, symbol in self._patterns.token.findall(text, len(outline[0])):
            if symbol == "#":
                raise Fault("a directive stands inside a sentence", 0)
            if symbol:
                depth += (symbol == "<") - (symbol[-1] == ">")
                outline.append(symbol)
            elif not name:
                break
            elif depth or not isinstance(atom := self.parser.name(name), str):
                outline.append(name)
            elif outline[-1] == _ANY_ATOM:
                runs[-1].append(atom)
            else:
                outline.append(_ANY_ATOM)
                runs.append([atom])
        key = tuple(outline)
        if key not in self._rules:
            self._rules[key] = self._rule(" ".join(outline))
        equation = self._equations[text] = Equation(self._rules[key], tuple(map(tuple, runs)))
        return equation

    def _rule(self, text: str) -> Rule:
        """Rules that differ only in their names share a parse tree."""
        tokens = self._patterns.token.findall(text)
        words = [name for name, _ in tokens]
        symbols = tuple(symbol for _, symbol in tokens)
        if symbols not in self._trees:
            numbered = (str(at) if name else symbol for at, (name, symbol) in enumerate(tokens))
            self._trees[symbols] = parse(" ".join(numbered), "equations")
        return self._only_equation(self._trees[symbols], words).rule

    def _only_equation(self, tree: Parsed, words: Sequence[str] = ()) -> Equation:
        first, *more = self.parser.equations(tree, words)
        if more:
            raise Fault("an equation runs into the next one", 0)
        return first

    def _other(self, source: Source, match: re.Match[str]) -> Iterator[tuple[Directive, Place]]:
        """A directive, or else text that is no sentence."""
        if match[1] and self._body(match[2]) is None:
            self._report(source, match)
            return
        start = match.start(1 if match[1] else 2)
        try:
            tree = parse(source.text[start : match.end()], "theory")
            yield self.parser.directive(tree.children[0]), Place(source, start)
        except (UnexpectedInput, Fault) as error:
            problem = parse_problem(error, source, start)
            if getattr(getattr(error, "token", None), "type", "") == "$END":
                problem = problem._replace(message="the input ends before the full stop")
            self._problems.append(problem)

    def _report(self, source: Source, sentence: re.Match[str]) -> None:
        """Parse a faulty sentence's own text, since an outline has lost the places."""
        for piece in self._patterns.equation.finditer(source.text, *sentence.span(2)):
            if piece[0] in self._equations:
                continue
            try:
                self._only_equation(parse(piece[0], "equations"))
            except (UnexpectedInput, Fault) as error:
                problem = likely_cause(source, piece)
                self._problems.append(problem or parse_problem(error, source, piece.start()))
