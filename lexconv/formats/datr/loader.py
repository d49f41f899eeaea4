"""From a file, and those that it loads, to a theory."""

import re
from itertools import chain, islice
from pathlib import Path as FilePath

from lark import Token

from lexconv.errors import LexconvError, Problem, Severity, raise_errors, suggestion
from lexconv.formats.common.source import Source
from lexconv.formats.datr.parser import Directive, Fault, text_of
from lexconv.formats.datr.spelling import spell_query
from lexconv.formats.datr.splitter import Splitter
from lexconv.formats.datr.terms import (
    Atoms,
    Descriptor,
    Equation,
    Pattern,
    Place,
    Rule,
    Sentence,
    Variable,
)
from lexconv.formats.datr.theory import Definition, Shape, Theory
from lexconv.formats.datr.variables import Declaration, Variables

MAX_LOAD_DEPTH = 32
MAX_SHOWN_PATHS = 100_000
MAX_ERRORS = 200

_ENCODINGS = ("utf-8", "utf-16", "us-ascii")
#: These steer an interactive implementation and change no theorem.
_IGNORED = (*_ENCODINGS, "reset", "delete", "dump", "query", "spy", "nospy", "tracemode")
_DIRECTIVES = ("vars", "atom", "node", "show", "hide", "load")
_MOST_SUGGESTIONS = 10
#: What a word processor, or copying from a paper, makes of "<a>".
_CURLY_QUOTES = re.compile(r"^[^%'“\n]*+(“)(?:[A-Z]\w*+:)?<[^>\n]*+>”", re.MULTILINE)


def load(source: Source) -> Theory:
    """Read a theory with the files that it loads, or raise all of its errors at once.

    >>> list(load(Source("in.dtr", b"Noun: <cat> == n. Dog: <> == Noun.")).nodes)
    ['Noun', 'Dog']
    """
    loader = _Loader()
    loader.read(source, (_identity(source.folder / FilePath(source.name).name),))
    theory = loader.theory(source)
    raise_errors(loader.problems)
    return theory


def missing_nodes(theory: Theory, severity: Severity) -> list[Problem]:
    """Report the first reference to each node that no sentence defines."""
    places: dict[str, Place] = {}
    for shape, node in theory.shapes.items():
        for name, rule in shape.references():
            if name not in theory.nodes and name not in places and len(places) < MAX_ERRORS:
                places[name] = theory.find(node, rule)[1]
    return [
        place.problem(no_such_node(name, theory, count), severity)
        for count, (name, place) in enumerate(places.items())
    ]


def no_such_node(name: str, theory: Theory, told_before: int) -> str:
    """Say that a node is undefined. Only the first few such messages suggest another."""
    near = (node for node in theory.nodes if node[:1].lower() == name[:1].lower())
    hint = suggestion(name, islice(near, 2000)) if told_before < _MOST_SUGGESTIONS else ""
    return f"node {name} is not defined{hint}"


class _Loader:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._splitter = Splitter(self.problems)
        self._sentences: dict[str, list[Sentence]] = {}
        self._variables: dict[Variable, Declaration] = {}
        self._shown: list[tuple[Pattern, Place]] | None = None
        self._hidden: dict[str, Place] | None = None
        self._loaded: set[FilePath] = set()

    def read(self, source: Source, loading: tuple[FilePath, ...]) -> None:
        if "”" in source.text and (curly := _CURLY_QUOTES.search(source.text)):
            message = 'curly quotes are atoms; a global path stands in straight ones, "<a>"'
            self.problems.append(source.problem_at(message, curly.start(1), "warning"))
        for statement in self._splitter.statements(source):
            if isinstance(statement, Sentence):
                if statement.node in self._sentences:
                    self._sentences[statement.node].append(statement)
                else:
                    self._sentences[statement.node] = [statement]
                continue
            directive, place = statement
            try:
                self._apply_directive(directive, place, loading)
            except Fault as fault:
                self.problems.append(source.problem_at(str(fault), place.offset + fault.offset))

    def theory(self, source: Source) -> Theory:
        variables = Variables(self._variables)
        shown = None if self._shown is None else self._expand(self._shown, variables)
        hidden, parser = self._hidden, self._splitter.parser
        theory = Theory(source, {}, self._sentences, {}, variables, shown, hidden, [], [], parser)
        shapes: dict[tuple[Rule, ...], Shape] = {}
        for node, sentences in self._sentences.items():
            rules, runs = sentences[0].body
            if len(sentences) > 1:
                rules = tuple(chain.from_iterable(sentence.body.rules for sentence in sentences))
                runs = tuple(chain.from_iterable(sentence.body.runs for sentence in sentences))
            shape = shapes.get(rules) or shapes.setdefault(rules, Shape(rules))
            if shape.has_goals or shape.has_duplicates:
                self._note_goals_and_duplicates(theory, node)
            if shape.slots or not shape.has_goals:
                theory.nodes[node] = Definition(shape, runs)
                theory.shapes.setdefault(shape, node)
        theory.warnings = [problem for problem in self.problems if problem.severity != "error"]
        return theory

    def _note_goals_and_duplicates(self, theory: Theory, node: str) -> None:
        firsts: dict[Pattern, tuple[Equation, Place]] = {}
        for equation, place in theory.equations(node):
            if equation.rule.sign != "==":
                theory.goals.append((node, equation, place))
                continue
            first, at = firsts.setdefault(equation.rule.path, (equation, place))
            if at is not place:
                file = "" if at.source is place.source else f" of {at.source.name}"
                left = spell_query(node, equation.rule.path)
                message = f"{left} is already defined on line {at.line}{file}"
                self.problems.append(
                    place.problem(message, "warning" if first == equation else "error")
                )

    def _expand(
        self, shown: list[tuple[Pattern, Place]], variables: Variables
    ) -> dict[Atoms, Place]:
        paths: dict[Atoms, Place] = {}
        room = MAX_SHOWN_PATHS
        for pattern, place in shown:
            if not variables.is_finite(pattern):
                self.problems.append(place.problem("a variable in #show needs a finite range"))
            for path in variables.instances(pattern):
                paths.setdefault(path, place)
                if (room := room - 1) < 0:
                    message = f"#show names more than the limit of {MAX_SHOWN_PATHS:,} paths"
                    raise LexconvError(place.problem(message))
        return paths

    def _apply_directive(
        self, directive: Directive, place: Place, loading: tuple[FilePath, ...]
    ) -> None:
        keyword, items = directive
        parser = self._splitter.parser
        if keyword == "show":
            self._shown = self._shown or []
            self._shown += [(_pattern(item), place) for item in items]
        elif keyword == "vars":
            self._declare_variables(items, place)
        elif keyword == "hide":
            self._hidden = self._hidden or {}
            for name in _names(directive):
                at = Place(place.source, place.offset + (name.start_pos or 0))
                self._hidden[parser.node(name, name.start_pos)] = at
        elif keyword in ("node", "atom"):
            names = filter(None, map(text_of, _names(directive)))
            parser.declared.update(dict.fromkeys(names, keyword == "node"))
            self._splitter.forget()
        elif keyword == "load":
            for name in _names(directive):
                self._load(name, place.source, loading)
        elif keyword in ("uses", "native"):
            raise Fault(f"#{keyword} calls Prolog code, which only Sussex DATR can run", 0)
        elif keyword not in _IGNORED and (keyword, items) != ("flag", ["quiet"]):
            raise Fault(f"unknown directive #{keyword}{suggestion(keyword, _DIRECTIVES)}", 0)

    def _declare_variables(self, items: list[Token | Descriptor], place: Place) -> None:
        colon = next((at for at, item in enumerate(items) if item == ":"), len(items))
        names = [self._range_term(item) for item in items[:colon]]
        sides: list[list[str | Variable]] = [[]]
        terms = [self._range_term(item) for item in reversed(items[colon + 1 :])]
        while terms:
            term = terms.pop()
            # A hyphen starts the exclusions; two of them stand for the atom.
            if term == "-" and terms[-1:] != ["-"]:
                sides.append([])
            else:
                sides[-1].append(terms.pop() if term == "-" else term)
        if len(sides) > 2:
            raise Fault("a range has one hyphen at most; write the atom as - -", 0)
        included = tuple(sides[0]) if colon < len(items) else None
        declaration = Declaration(included, tuple(chain(*sides[1:])), place)
        for name in names:
            if isinstance(name, str):
                raise Fault(f"{name} is not a variable: write #vars $name: atoms.", 0)
            first = self._variables.setdefault(name, declaration)
            if first[:2] != declaration[:2]:
                message = f"{name.name} keeps the range that line {first.place.line} gave it"
                self.problems.append(place.problem(message, "warning"))

    def _range_term(self, item: Token | Descriptor) -> str | Variable:
        is_name = isinstance(item, Token) and item.type != "COLON"
        term = self._splitter.parser.name(str(item)) if is_name else None
        if term is None or isinstance(term, Descriptor):
            message = "#vars takes variables, a colon and atoms; quote a word with a capital"
            raise Fault(message, getattr(item, "start_pos", 0))
        return term

    def _load(self, token: Token, source: Source, loading: tuple[FilePath, ...]) -> None:
        name = text_of(token)
        try:
            file = source.folder / (name if FilePath(name).suffix else f"{name}.dtr")
            identity = _identity(file)
            if not file.is_file():
                raise Fault(f"cannot load {file}: no such file", token.start_pos)
        except (OSError, ValueError, RuntimeError) as error:
            raise Fault(f"cannot load {name}: not a usable file name", token.start_pos) from error
        if identity in loading:
            raise Fault(f"{file} loads itself", token.start_pos)
        if len(loading) > MAX_LOAD_DEPTH:
            raise Fault(f"#load nests deeper than the limit of {MAX_LOAD_DEPTH}", token.start_pos)
        if identity not in self._loaded:
            self._loaded.add(identity)
            self.read(Source.open(file, source.encoding), (*loading, identity))


def _identity(file: FilePath) -> FilePath:
    return file.resolve()


def _names(directive: Directive) -> list[Token]:
    names = [i for i in directive.items if isinstance(i, Token) and i.type != "COLON"]
    if len(names) < len(directive.items):
        raise Fault(f"#{directive.keyword} takes only names, and ends with a full stop", 0)
    return names


def _pattern(item: Token | Descriptor) -> Pattern:
    if isinstance(item, Descriptor) and not item.cut:
        pattern = tuple(term for term in item.path or () if not isinstance(term, Descriptor))
        if pattern == item.path:
            return pattern
    message = "#show takes paths of atoms and variables, and ends with a full stop"
    raise Fault(message, getattr(item, "start_pos", 0))
