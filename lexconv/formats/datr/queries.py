"""Parses queries such as `Dog:<pl>`, and spells their answers, traces and dumps as text."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from lark import UnexpectedInput

from lexconv.errors import LexconvError
from lexconv.formats.datr.dump import Dump, SharedTheorems
from lexconv.formats.datr.evaluator import Blank, Evaluator, Step
from lexconv.formats.datr.parser import parse, text_of
from lexconv.formats.datr.spelling import (
    NODE_NAMES,
    spell_atom,
    spell_equation,
    spell_node,
    spell_path,
    spell_query,
    spell_terms,
)
from lexconv.formats.datr.terms import Atoms, Rule
from lexconv.formats.datr.theory import Theory

_CLOSING_MARK = re.compile(r"(?<=>)\s*[.?]\s*\Z")
_DEEPEST_INDENT = 20
_MOST_REMEMBERED = 10_000
#: How alike two paths must be for one to be a slip for the other.
_NEAR = 0.8


class Answer(NamedTuple):
    """This is the answer to one query. `value` is None if the query is undefined. `trace` has a
    line for each lookup.
    """

    node: str
    path: Atoms
    value: Atoms | None
    trace: tuple[str, ...] = ()

    def __str__(self) -> str:
        asked = spell_query(self.node, self.path)
        if self.value is None:
            return f"{asked} is undefined"
        return f"{asked} = {spell_terms(self.value)}."


def parse_query(text: str) -> tuple[str, Atoms | None]:
    """Split a query into its node and its path, which is None for a node alone.

    >>> parse_query("Dog:<mor pl>")
    ('Dog', ('mor', 'pl'))
    """
    try:
        tree = parse(_CLOSING_MARK.sub("", text), "query")
    except UnexpectedInput as error:
        message = f"cannot read the query {text!r}; write it as 'Node:<a b>'"
        raise LexconvError(message) from error
    node, *path = tree.children
    return text_of(node), tuple(map(text_of, path[1:-1])) if path else None


def node_for(name: str, theory: Theory) -> str:
    """Find the node for a name, which may be spelt as in the theory or as in the lexicon."""
    spelt = NODE_NAMES.escape(name)
    return spelt if name not in theory.nodes and spelt in theory.nodes else name


def path_hint(path: Atoms, known: Sequence[Atoms]) -> str:
    """Give an ending for a message that offers the known path which was probably meant, if any.

    >>> path_hint(("pl", "gen"), [("Gen Sg",), ("Gen Pl",)])
    "; did you mean <'Gen Pl'>?"
    """
    if path in known:
        return ""
    by_words = {_words_of(other): other for other in reversed(known)}
    near = get_close_matches(_words_of(path), by_words, n=1, cutoff=_NEAR)
    return f"; did you mean {spell_path(by_words[near[0]])}?" if near else ""


def _words_of(path: Atoms) -> str:
    """Give a path's words, whatever their case and order and whatever separates them."""
    return " ".join(sorted(re.findall(r"[^\W_]+", " ".join(path).casefold())))


class QueryRunner:
    """Answers single queries, and describes the equations that each answer rests on."""

    def __init__(self, theory: Theory) -> None:
        self._theory = theory
        self._evaluator = Evaluator(theory)
        self._described: dict[tuple[str, Rule], str] = {}

    def answer(self, node: str, path: Atoms, traced: bool) -> Answer:
        """Evaluate a path at a node, with a line for each lookup if `traced`."""
        steps: list[Step] = []
        value = self._evaluator.value(node, path, steps if traced else None) if node else None
        return Answer(node, path, value, tuple(map(self._describe, steps)))

    def _describe(self, step: Step) -> str:
        theory, node = self._theory, step.node
        asked = "  " * min(step.depth, _DEEPEST_INDENT) + spell_query(node, step.path)
        if node not in theory.nodes:
            return f"{asked}  ends here: no sentence defines {node}"
        if step.rule is None:
            source, _ = place = theory.sentences[node][0].place
            return f"{asked}  ends here: no equation of {node} matches ({source.name}:{place.line})"
        if (node, step.rule) not in self._described:
            equation, place = theory.find(node, step.rule)
            text = f"{place.source.name}:{place.line}: {spell_equation(node, equation)}"
            self._described[node, step.rule] = text
        return f"{asked}  by {self._described[node, step.rule]}"


def dump_text(entries: list[str], dump: Dump) -> Iterator[str]:
    """Spell the theorems of each entry, one a line, as `Answer` does."""
    heads = [f"{{0}}:{_literal(spell_path(path))} = " for path in dump.paths]

    @lru_cache(_MOST_REMEMBERED)
    def spell(run: Atoms) -> str:
        return " ".join(map(spell_atom, run))

    @lru_cache(_MOST_REMEMBERED)
    def lines_of(shared: SharedTheorems) -> dict[int, str]:
        values = sorted((shared.fixed | shared.open).items())
        return {at: f"{heads[at]}{' '.join(map(_field, value))}.\n" for at, value in values}

    @lru_cache(_MOST_REMEMBERED)
    def form(shared: SharedTheorems, runs: int, *exceptions: int) -> str:
        """Its fields are the node, the runs, and the values of the exceptions."""
        own = {at: f"{heads[at]}{{{field}}}.\n" for field, at in enumerate(exceptions, 1 + runs)}
        lines = lines_of(shared) | own
        return "".join(map(lines.__getitem__, sorted(lines)))

    for node in entries:
        shared, runs, exceptions = dump.row(node)
        fields = map(spell, (*runs, *exceptions.values()))
        yield form(shared, len(runs), *exceptions).format(spell_node(node), *fields)


def _field(atom: str) -> str:
    return f"{{{atom.run + 1}}}" if isinstance(atom, Blank) else _literal(spell_atom(atom))


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
