"""Check, expand and compare the entries of any lexicon, and file them under a grammar's types."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterator
from itertools import accumulate
from typing import NamedTuple, TypeVar

from lexconv.errors import LexconvError, Problem
from lexconv.formats.tdl.grammar.hierarchy import Type
from lexconv.formats.tdl.grammar.instances import placeholder
from lexconv.formats.tdl.grammar.loading import Grammar
from lexconv.formats.tdl.grammar.rows import body_of, entry_error, resolve_text
from lexconv.formats.tdl.grammar.unification import FeatureStructure
from lexconv.model import DOC, ROOT, TYPE, Group, Hierarchy, Leaf, Node, Pairs, Path, Value, paths
from lexconv.model.inheritance import not_inherited
from lexconv.model.values import is_shared, is_string, spelling, string

#: Each takes some 30 bytes. The ERG's lexicon expands to 12 million.
MAX_EXPANDED_PAIRS = 150_000_000

_Result = TypeVar("_Result")


def entry_problems(lexicon: Hierarchy, grammar: Grammar) -> list[Problem]:
    """List the errors of the entries that the grammar does not allow."""
    expander = _EntryExpander(grammar, needs_orthography=True)
    try:
        _for_each(resolve_text(lexicon, grammar).entries, expander.check)
    except LexconvError as error:
        return list(error.problems)
    return []


def expand_entries(lexicon: Hierarchy, grammar: Grammar) -> Hierarchy:
    """Give the flat lexicon of well-formed structures. Each node has a pair for its type.

    >>> from lexconv.formats.common.source import Source
    >>> from lexconv.formats.tdl.grammar import read_grammar
    >>> tdl = b":begin :type. sg := *top*. mass := *top* & [ NUM sg ]. :end :type."
    >>> lexicon = Hierarchy.flat([Node("rice", (ROOT,), {TYPE: "mass"})])
    >>> [rice] = expand_entries(lexicon, read_grammar(Source("types.tdl", tdl))).entries
    >>> rice.features["NUM"].text
    'sg'
    """
    expander = _EntryExpander(grammar)
    stated = resolve_text(lexicon, grammar).entries
    expander.refuse_excess(stated)
    entries = _for_each(stated, lambda entry: entry.stating(expander.expand(entry)))
    return Hierarchy([Node(ROOT, (), {})], entries, None, list(lexicon.notes))


def grammar_hierarchy(lexicon: Hierarchy, grammar: Grammar, expand: bool) -> Hierarchy:
    """Put the entries under the grammar's own types, which become the classes.

    With `expand`, each class and entry states what it adds to its parents or makes more specific.
    """
    expander = _EntryExpander(grammar)
    entries = resolve_text(lexicon, grammar).entries
    _for_each(entries, expander.check)
    homes = [_declared_type(entry.features[TYPE], grammar) for entry in entries]
    above = {type_ for home in set(homes) for type_ in home.ancestors()}
    types = [type_ for type_ in grammar.system.hierarchy.descending if type_ in above]
    if expand:
        expander.refuse_excess(entries)
    full = {type_: _expanded(type_, grammar) if expand else {} for type_ in types}
    classes = [_class(type_, full) for type_ in types]
    members = []
    for entry, home in zip(entries, homes, strict=True):
        pairs = _added(expander.expand(entry), [full[home]]) if expand else entry.features
        members.append(entry.stating(pairs, (home.name,)))
    return Hierarchy(classes, members, None if expand else lexicon.layout, list(lexicon.notes))


def expand_for_comparison(
    left: Hierarchy,
    right: Hierarchy,
    grammar: Grammar,
    under_new_types: tuple[Container[str], Container[str]] = ((), ()),
) -> tuple[Hierarchy, Hierarchy]:
    """Give flat lexica that differ just where the expanded entries do, the root's type aside.

    What an entry has in common with its namesake is left out, to save memory. Entries that
    expand alike still differ if only one unifies with a type that the grammar asks for.
    `under_new_types` names, for each side, the entries whose types the grammar does not have.
    """
    expander = _EntryExpander(grammar)
    lefts, rights = resolve_text(left, grammar).entries, resolve_text(right, grammar).entries
    _for_each([*lefts, *rights], expander.check)
    counts = Counter(entry.name for entry in lefts), Counter(entry.name for entry in rights)
    namesakes = {e.name: e for e in rights if counts[0][e.name] == counts[1][e.name] == 1}
    remainders: dict[str, Pairs] = {}

    def expanded(entry: Node) -> Pairs:
        pairs = expander.expand(entry)
        del pairs[TYPE]
        return pairs

    def unlike_unification(one: Node, other: Node) -> tuple[Pairs, Pairs]:
        is_new, other_is_new = (one.name in names for names in under_new_types)
        if is_new == other_is_new and one.features[TYPE] == other.features[TYPE]:
            return {}, {}
        met = expander.demands_met(one, is_new)
        if not (unlike := met ^ expander.demands_met(other, other_is_new)):
            return {}, {}
        type_ = min(unlike, key=str)
        possible: Pairs = {f"unification with {type_}": "possible"}
        impossible: Pairs = dict.fromkeys(possible, "impossible")
        return (possible, impossible) if type_ in met else (impossible, possible)

    def reduce_left(entry: Node) -> Node:
        if not (namesake := namesakes.get(entry.name)):
            return entry.stating(expanded(entry) if counts[1][entry.name] else {})
        is_same = entry.features == namesake.features
        one, other = ({}, {}) if is_same else (expanded(entry), expanded(namesake))
        if one == other:
            one, other = unlike_unification(entry, namesake)
        remainders[entry.name] = not_inherited(other, one)
        return entry.stating(not_inherited(one, other))

    def reduce_right(entry: Node) -> Node:
        if entry.name in namesakes or not counts[0][entry.name]:
            return entry.stating(remainders.get(entry.name, {}))
        return entry.stating(expanded(entry))

    reduced = Hierarchy.flat(_for_each(lefts, reduce_left))
    return reduced, Hierarchy.flat(_for_each(rights, reduce_right))


def _for_each(entries: list[Node], work: Callable[[Node], _Result]) -> list[_Result]:
    """Do the work for each entry, and raise the errors of all of them at once."""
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


class _Expansion(NamedTuple):
    """Expanded pairs, and for each placeholder in them the stated path that fills it."""

    pairs: Pairs
    placeholders: list[tuple[Path, Path]]


class _EntryExpander:
    """Checks and expands typed entries, once for all those that differ only in their strings."""

    def __init__(self, grammar: Grammar, needs_orthography: bool = False) -> None:
        self._grammar = grammar
        self._needs_orthography = needs_orthography
        self._valid: dict[Hashable, bool] = {}
        self._expansions: dict[Hashable, _Expansion | None] = {}
        self._demands_met: dict[Hashable, set[Type]] = {}

    def check(self, entry: Node) -> None:
        outline = _outline(entry.features)
        if outline not in self._valid:
            structure = self._with_placeholders(entry)
            self._valid[outline] = structure is not None and not self._lacks_orthography(structure)
        if not self._valid[outline] and self._lacks_orthography(
            self._structure(entry, entry.features)
        ):
            raise entry_error(entry, f"has no orthography at {self._grammar.orth_path}")

    def _lacks_orthography(self, structure: FeatureStructure) -> bool:
        return self._needs_orthography and self._grammar.lacks_orthography(structure)

    def expand(self, entry: Node) -> Pairs:
        stated = entry.features
        if shared := self._shared_expansion(entry):
            pairs = shared.pairs.copy()
            for path, source in shared.placeholders:
                pairs[path] = stated[source]
        else:
            pairs = self._pairs(entry, self._structure(entry, stated))
        if DOC in stated:
            pairs[DOC] = stated[DOC]
        return pairs

    def demands_met(self, entry: Node, under_new_type: bool) -> set[Type]:
        demands, body = self._grammar.demands, body_of(entry, entry.features)
        key = _outline(entry.features), under_new_type
        if key not in self._demands_met:
            self._demands_met[key] = demands.met(body, under_new_type)
        return self._demands_met[key]

    def refuse_excess(self, entries: list[Node]) -> None:
        """Raise, before memory runs out, if the entries are too many to hold expanded."""
        sizes = (len(t.pairs) if t else 0 for t in map(self._shared_expansion, entries))
        for entry, total in zip(entries, accumulate(sizes), strict=True):
            if total > MAX_EXPANDED_PAIRS:
                limit = f"the limit of {MAX_EXPANDED_PAIRS:,} pairs"
                raise entry_error(
                    entry, f"the entries so far expand past {limit}; split the lexicon"
                )

    def _shared_expansion(self, entry: Node) -> _Expansion | None:
        outline = _outline(entry.features)
        if outline not in self._expansions:
            self._expansions[outline] = self._new_expansion(entry)
        return self._expansions[outline]

    def _new_expansion(self, entry: Node) -> _Expansion | None:
        if (structure := self._with_placeholders(entry)) is None:
            return None
        pairs = self._pairs(entry, structure)
        sources: dict[Value, Path] = {value: path for path, value in _placeholders(entry.features)}
        return _Expansion(pairs, [(p, sources[v]) for p, v in pairs.items() if v in sources])

    def _with_placeholders(self, entry: Node) -> FeatureStructure | None:
        try:
            return self._structure(entry, entry.features | dict(_placeholders(entry.features)))
        except LexconvError:
            return None

    def _structure(self, entry: Node, pairs: Pairs) -> FeatureStructure:
        return self._grammar.system.expand([body_of(entry, pairs)])

    def _pairs(self, entry: Node, structure: FeatureStructure) -> Pairs:
        try:
            return self._grammar.expander.pairs(structure)
        except LexconvError as error:
            raise entry_error(entry, str(error)) from error


def _outline(pairs: Pairs) -> Hashable:
    return *pairs, *[None if value[0] == "string" else value for value in pairs.values()]


def _placeholders(pairs: Pairs) -> Iterator[tuple[Path, Leaf]]:
    strings = (path for path, value in pairs.items() if is_string(value))
    return ((path, string(placeholder(slot))) for slot, path in enumerate(strings))


def _declared_type(declared: Value, grammar: Grammar) -> Type:
    """An entry of several types is filed under the first."""
    while isinstance(declared, Group):
        declared = declared.members[0]
    hierarchy = grammar.system.hierarchy
    return hierarchy.named.get((spelling(declared) or "").lower(), hierarchy.top)


def _expanded(type_: Type, grammar: Grammar) -> Pairs:
    structure = grammar.system.constraint(type_)
    try:
        return grammar.expander.pairs(structure)
    except LexconvError as error:
        raise LexconvError(type_.parts[0].problem(f"{type_.name}: {error}")) from error


def _class(type_: Type, full: dict[Type, Pairs]) -> Node:
    parents = type_.lowest_parents()
    pairs = _added(full[type_], [full[parent] for parent in parents])
    place = (type_.parts[0].source.name, type_.parts[0].line) if type_.parts else ("", 0)
    return Node(type_.name, tuple(parent.name for parent in parents), pairs, *place)


def _added(pairs: Pairs, parents: list[Pairs]) -> Pairs:
    """Keep the pairs that no parent has, and those of nodes that a parent gives another type."""
    inherited: Pairs = {}
    overridden: set[Path] = set()
    for parent in parents:
        inherited |= parent
        overridden.update(_spelt_out_at(p, pairs) for p, v in parent.items() if pairs.get(p) != v)
    return {p: v for p, v in pairs.items() if p in overridden or inherited.get(p) != v}


def _spelt_out_at(path: Path, pairs: Pairs) -> Path:
    """Where the pairs spell out the node that a path leads to."""
    if path not in pairs:
        above, _, feature = path.rpartition("|")
        path = paths.extend(_spelt_out_at(above, pairs), feature)
    value = pairs[path]
    return value.text if is_shared(value) else path
