"""A table's plain text as types or as strings, whichever the grammar takes in its place."""

from itertools import chain

from lexconv.errors import LexconvError
from lexconv.formats.tdl.grammar.loading import Grammar
from lexconv.formats.tdl.grammar.rows import body_of
from lexconv.formats.tdl.grammar.sorts import Sort
from lexconv.model import DOC, ROOT, TYPE, Hierarchy, Leaf, Node, Pairs, Path, Value, paths
from lexconv.model.inheritance import entry_pairs
from lexconv.model.values import EMPTY_NODE, atom, is_shared, natural_kind, spelling, string


def typed(lexicon: Hierarchy, grammar: Grammar) -> Hierarchy:
    """The flat lexicon without plain text. Each type and feature keeps its first spelling."""
    settled = map(_Typist(grammar).settle, lexicon.entries, entry_pairs(lexicon))
    rows = zip(lexicon.entries, _with_one_spelling(list(settled)), strict=True)
    entries = [entry.stating(pairs, (ROOT,)) for entry, pairs in rows]
    return lexicon.with_nodes([Node(ROOT, (), {})], entries)


def _with_one_spelling(rows: list[Pairs]) -> list[Pairs]:
    first: dict[str, str] = {}

    def usual(name: str, role: str) -> str:
        return first.setdefault(role + name.lower(), name)

    def usual_path(path: Path) -> Path:
        return paths.join(usual(feature, "feature ") for feature in paths.split(path))

    def usual_value(value: Value) -> Value:
        if is_shared(value):
            return Leaf("same", usual_path(value.text))
        is_type = isinstance(value, Leaf) and value.kind == "atom"
        return atom(usual(spelling(value) or "", "type ")) if is_type else value

    new_paths = {p: usual_path(p) for p in dict.fromkeys(chain.from_iterable(rows))}
    stated = dict.fromkeys(chain.from_iterable(map(dict.values, rows)))
    new_values = {value: usual_value(value) for value in stated}
    if all(old == new for old, new in chain(new_paths.items(), new_values.items())):
        return rows
    respelt = ({new_paths[p]: new_values[value] for p, value in pairs.items()} for pairs in rows)
    # A row that has one path under two spellings keeps both values, to be unified.
    return [new if len(new) == len(old) else old for new, old in zip(respelt, rows, strict=True)]


def _is_word(path: Path, orthography: Path) -> bool:
    in_list = path.startswith(f"{orthography}|") and path.endswith(f"|{paths.FIRST}")
    return in_list or path == orthography


class _Typist:
    """Text is a string in the orthography, and elsewhere a type if that type can stand there.

    Where no string can, it is a type in any case, so that a misspelt one is reported as such.
    """

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._expected: dict[tuple[Value | None, Path], Sort] = {}

    def settle(self, entry: Node, pairs: Pairs) -> Pairs:
        if str not in map(type, pairs.values()):
            return pairs
        declared = pairs.get(TYPE)
        declared = declared.strip() if isinstance(declared, str) else declared
        return {
            path: self._value(entry, declared, path, value) if isinstance(value, str) else value
            for path, value in pairs.items()
        }

    def _value(self, entry: Node, declared: Value | None, path: Path, text: str) -> Leaf:
        if path == TYPE:
            return atom(text.strip())
        if path == DOC or _is_word(path.upper(), self._grammar.orth_path):
            return string(text)
        if (declared, path) not in self._expected:
            self._expected[declared, path] = self._sort_at(entry, declared, path)
        order, expected = self._grammar.system.order, self._expected[declared, path]
        sort = order.named.get(text.strip().lower())
        if expected.kind == "string" or expected is order.string is not order.top:
            fits = sort is not None and sort is not expected and expected.subsumes(sort)
        elif expected.subsumes(order.string):
            fits = sort is not None and order.meet(expected, sort) is not None
        else:
            fits = sort is not None or natural_kind(text.strip()) == "atom"
        return atom(text.strip()) if fits else string(text)

    def _sort_at(self, entry: Node, declared: Value | None, path: Path) -> Sort:
        """The type that the declared type has at a path; the top if either is wrong."""
        system = self._grammar.system
        try:
            graph = system.instance([body_of(entry, {TYPE: declared or "", path: EMPTY_NODE})])
        except LexconvError:
            return system.order.top
        node = graph.current(0)
        for feature in paths.split(path.upper()):
            node = graph.current(node + (graph.arcs[node] or {})[feature])
        return graph.sorts[node]
