"""Prepare entries that come as pairs, from a table or any other format, for unification.

Plain text becomes a type or a string, whichever the grammar takes in its place, and the pairs
become the terms of a TDL definition.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.tdl.grammar.constraints import Body
from lexconv.formats.tdl.grammar.hierarchy import Type
from lexconv.formats.tdl.grammar.loading import Grammar
from lexconv.formats.tdl.grammar.unification import Stated
from lexconv.formats.tdl.syntax.tree import (
    Avm,
    Conjunction,
    ConsList,
    Coreference,
    Regex,
    String,
    TypeIdentifier,
)
from lexconv.model import DOC, ROOT, TYPE, Group, Hierarchy, Leaf, Node, Pairs, Path, Value, paths
from lexconv.model.inheritance import entry_pairs
from lexconv.model.notation import display
from lexconv.model.values import (
    EMPTY_LIST,
    EMPTY_NODE,
    OPEN_LIST,
    atom,
    is_shared,
    natural_kind,
    settled,
    spelling,
    string,
)


def entry_error(entry: Node, message: str) -> LexconvError:
    """Make an error that names an entry and gives its place."""
    return LexconvError(Problem(f"{entry.name}: {message}", entry.file, entry.line))


def name_problems(rows: Iterable[Node], others: Iterable[Node] = ()) -> Iterator[Problem]:
    """Report each name that has a space, or that an earlier row or one of the `others` has.

    A grammar's other files refer to entries by name, so such a name must not be respelt.
    """
    first = {other.name.lower(): other for other in others}
    for row in rows:
        other = first.setdefault(row.name.lower(), row)
        if row.name.split() != [row.name]:
            fault = "has a space in it; take that out" if row.name else "is empty; give one"
            yield Problem(f"the name {row.name!r} {fault}", row.file, row.line)
        elif other is not row:
            file = "" if other.file == row.file else f" of {other.file}"
            where = f"on line {other.line}{file}" if other.line else "by another entry"
            case = "" if other.name == row.name else f" as {other.name}, and TDL ignores case"
            message = f"the name {row.name} is already used {where}{case}; give this row another"
            yield Problem(message, row.file, row.line)


def body_of(entry: Node, pairs: Pairs) -> Body:
    """Turn an entry's pairs into the body of a TDL definition."""
    if TYPE not in pairs:
        message = f"has no declared type, which a table gives in the column {paths.TYPE_LABEL}"
        raise entry_error(entry, message)
    features: list[tuple[tuple[str, ...], Conjunction]] = []
    for path, value in pairs.items():
        if path not in (TYPE, DOC):
            features.append((tuple(paths.split(path)), _terms(entry, path, value)))
        if is_shared(value):
            features.append((tuple(paths.split(value.text)), features[-1][1]))
    origin = Stated(entry.name, f"{entry.file}:{entry.line}" if entry.line else entry.file)
    terms = *_terms(entry, TYPE, pairs[TYPE]), Avm(tuple(features))
    return Body(origin, terms, partial(_locate, entry))


def _locate(entry: Node, message: str, _near: str) -> Problem:
    return Problem(message, entry.file, entry.line)


def _terms(entry: Node, path: Path, value: Value) -> Conjunction:
    value = settled(value)
    if isinstance(value, Group) and value.kind == "and":
        return tuple(term for member in value.members for term in _terms(entry, path, member))
    match value:
        case Leaf("atom" | "number", text):
            return (TypeIdentifier(text),)
        case Leaf("string", text):
            return (String(text),)
        case Leaf("regex", text):
            return (Regex(text),)
        case Leaf("same", text):
            return (Coreference(text),)
        case Leaf("list", _):
            return (ConsList((), open=value == OPEN_LIST),)
    if value == EMPTY_NODE:
        return ()
    raise entry_error(entry, f"{paths.label(path)} is {display(value)}, which no grammar can hold")


def resolve_text(lexicon: Hierarchy, grammar: Grammar) -> Hierarchy:
    """Give the flat lexicon with each plain text made a type or a string.

    Each type and feature keeps its first spelling, since TDL ignores case.
    """
    # Only an entry that did not come from TDL has plain text for its type.
    raise_errors(name_problems(e for e in lexicon.entries if isinstance(e.features.get(TYPE), str)))
    settled = map(_TextResolver(grammar).settle, lexicon.entries, entry_pairs(lexicon))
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


class _TextResolver:
    """Text is a string in the orthography, and elsewhere a type if that type can stand there.

    Where no string can, it is a type in any case, so that a misspelt one is reported as such.
    """

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._types: dict[tuple[Value | None, Path], Type] = {}

    def settle(self, entry: Node, pairs: Pairs) -> Pairs:
        if str not in map(type, pairs.values()):
            return pairs
        declared = pairs.get(TYPE)
        declared = declared.strip() if isinstance(declared, str) else declared
        resolved: Pairs = {}
        for path, value in pairs.items():
            if not isinstance(value, str):
                resolved[path] = value
            elif words := self._as_list(entry, declared, path, value):
                resolved |= words
            else:
                resolved[path] = self._value(entry, declared, path, value)
        return resolved

    def _as_list(self, entry: Node, declared: Value | None, path: Path, text: str) -> Pairs:
        """Give an orthography as a list of its words, if the grammar has a list there."""
        named, lists = self._grammar.system.hierarchy.named, self._grammar.lists
        if path.upper() != self._grammar.orth_path:
            return {}
        above = self._expected(entry, declared, path).ancestors()
        if named.get(lists.diff_list) in above:
            rest, end = paths.extend(path, "LIST"), Leaf("same", paths.extend(path, "LAST"))
        elif named.get(lists.list) in above:
            rest, end = path, EMPTY_LIST
        else:
            return {}
        pairs: Pairs = {}
        for word in text.split():
            pairs[paths.extend(rest, paths.FIRST)] = string(word)
            rest = paths.extend(rest, paths.REST)
        return pairs | {rest: end}

    def _value(self, entry: Node, declared: Value | None, path: Path, text: str) -> Leaf:
        if path == TYPE:
            return atom(text.strip())
        if path == DOC or _is_word(path.upper(), self._grammar.orth_path):
            return string(text)
        hierarchy, expected = self._grammar.system.hierarchy, self._expected(entry, declared, path)
        type_ = hierarchy.named.get(text.strip().lower())
        if expected.kind == "string" or expected is hierarchy.string is not hierarchy.top:
            fits = type_ is not None and type_ is not expected and expected.subsumes(type_)
        elif expected.subsumes(hierarchy.string):
            fits = type_ is not None and hierarchy.glb(expected, type_) is not None
        else:
            fits = type_ is not None or natural_kind(text.strip()) == "atom"
        return atom(text.strip()) if fits else string(text)

    def _expected(self, entry: Node, declared: Value | None, path: Path) -> Type:
        if (declared, path) not in self._types:
            self._types[declared, path] = self._type_at(entry, declared, path)
        return self._types[declared, path]

    def _type_at(self, entry: Node, declared: Value | None, path: Path) -> Type:
        """Find the type that the declared type has at a path, or the top if either is wrong."""
        system = self._grammar.system
        try:
            structure = system.expand([body_of(entry, {TYPE: declared or "", path: EMPTY_NODE})])
        except LexconvError:
            return system.hierarchy.top
        node = structure.current(0)
        for feature in paths.split(path.upper()):
            node = structure.current(node + (structure.arcs[node] or {})[feature])
        return structure.types[node]
