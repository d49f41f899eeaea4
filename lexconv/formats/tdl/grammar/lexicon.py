"""Any lexicon against a grammar: its errors and its full structures."""

from collections.abc import Callable, Hashable, Iterator
from itertools import accumulate
from typing import NamedTuple, TypeVar

from lexconv.errors import LexconvError, Problem
from lexconv.formats.tdl.grammar.graph import Graph
from lexconv.formats.tdl.grammar.instances import blank
from lexconv.formats.tdl.grammar.kinds import typed
from lexconv.formats.tdl.grammar.loading import Grammar
from lexconv.formats.tdl.grammar.rows import body_of, entry_error
from lexconv.model import DOC, ROOT, Hierarchy, Leaf, Node, Pairs, Path, Value
from lexconv.model.values import string

#: Each takes some 30 bytes. The ERG's lexicon expands to 12 million.
MAX_EXPANDED_PAIRS = 150_000_000

_Result = TypeVar("_Result")


def entry_problems(lexicon: Hierarchy, grammar: Grammar) -> list[Problem]:
    builder = Builder(grammar, needs_orthography=True)
    try:
        for_each(typed(lexicon, grammar).entries, builder.check)
    except LexconvError as error:
        return list(error.problems)
    return []


def expand_entries(lexicon: Hierarchy, grammar: Grammar) -> Hierarchy:
    """The flat lexicon of well-formed structures. Each node has a pair that gives its type."""
    builder = Builder(grammar)
    stated = typed(lexicon, grammar).entries
    builder.refuse_excess(stated)
    entries = for_each(stated, lambda entry: entry.stating(builder.expand(entry)))
    return Hierarchy([Node(ROOT, (), {})], entries, None, list(lexicon.notes))


def for_each(entries: list[Node], work: Callable[[Node], _Result]) -> list[_Result]:
    """Raises the errors of all the entries at once."""
    results = []
    problems: dict[Problem, None] = {}
    for entry in entries:
        try:
            results.append(work(entry))
        except LexconvError as error:
            problems.update(dict.fromkeys(error.problems))
    if problems:
        raise LexconvError(*problems)
    return results


class _Template(NamedTuple):
    """Expanded pairs, and for each blank in them the stated path that fills it."""

    pairs: Pairs
    blanks: list[tuple[Path, Path]]


class Builder:
    """Works once for all the entries that differ only in their strings. Takes typed entries."""

    def __init__(self, grammar: Grammar, needs_orthography: bool = False) -> None:
        self._grammar = grammar
        self._needs_orthography = needs_orthography
        self._valid: dict[Hashable, bool] = {}
        self._templates: dict[Hashable, _Template | None] = {}

    def check(self, entry: Node) -> None:
        outline = _outline(entry.features)
        if outline not in self._valid:
            graph = self._blanked_graph(entry)
            self._valid[outline] = graph is not None and not self._is_mute(graph)
        if not self._valid[outline] and self._is_mute(self._graph(entry, entry.features)):
            raise entry_error(entry, f"has no orthography at {self._grammar.orth_path}")

    def _is_mute(self, graph: Graph) -> bool:
        return self._needs_orthography and self._grammar.lacks_orthography(graph)

    def expand(self, entry: Node) -> Pairs:
        stated = entry.features
        if template := self._template(entry):
            pairs = template.pairs.copy()
            for path, source in template.blanks:
                pairs[path] = stated[source]
        else:
            pairs = self._pairs(entry, self._graph(entry, stated))
        if DOC in stated:
            pairs[DOC] = stated[DOC]
        return pairs

    def refuse_excess(self, entries: list[Node]) -> None:
        """Raise, before memory runs out, if the entries are too many to hold expanded."""
        sizes = (len(t.pairs) if t else 0 for t in map(self._template, entries))
        for entry, total in zip(entries, accumulate(sizes), strict=True):
            if total > MAX_EXPANDED_PAIRS:
                limit = f"the limit of {MAX_EXPANDED_PAIRS:,} pairs"
                raise entry_error(
                    entry, f"the entries so far expand past {limit}; split the lexicon"
                )

    def _template(self, entry: Node) -> _Template | None:
        outline = _outline(entry.features)
        if outline not in self._templates:
            self._templates[outline] = self._new_template(entry)
        return self._templates[outline]

    def _new_template(self, entry: Node) -> _Template | None:
        if (graph := self._blanked_graph(entry)) is None:
            return None
        pairs = self._pairs(entry, graph)
        sources: dict[Value, Path] = {value: path for path, value in _blanks(entry.features)}
        return _Template(pairs, [(p, sources[v]) for p, v in pairs.items() if v in sources])

    def _blanked_graph(self, entry: Node) -> Graph | None:
        try:
            return self._graph(entry, entry.features | dict(_blanks(entry.features)))
        except LexconvError:
            return None

    def _graph(self, entry: Node, pairs: Pairs) -> Graph:
        return self._grammar.system.instance([body_of(entry, pairs)])

    def _pairs(self, entry: Node, graph: Graph) -> Pairs:
        try:
            return self._grammar.expander.pairs(graph)
        except LexconvError as error:
            raise entry_error(entry, str(error)) from error


def _is_string(value: Value) -> bool:
    return isinstance(value, Leaf) and value.kind == "string"


def _outline(pairs: Pairs) -> Hashable:
    return *pairs, *[None if value[0] == "string" else value for value in pairs.values()]


def _blanks(pairs: Pairs) -> Iterator[tuple[Path, Leaf]]:
    strings = (path for path, value in pairs.items() if _is_string(value))
    return ((path, string(blank(slot))) for slot, path in enumerate(strings))
