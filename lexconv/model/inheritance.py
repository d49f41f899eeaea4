"""Work out what classes and entries inherit, by overriding or by unification."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import chain
from operator import or_

from lexconv.errors import LexconvError, Problem
from lexconv.model import ROOT, Hierarchy, Node, Pairs, Path, Value, paths
from lexconv.model.alike import distinct, map_alike, restated
from lexconv.model.pairs import flatten, unflatten
from lexconv.model.references import Unresolved, evaluate, referenced_paths
from lexconv.model.structure import Clash, Combine, Structure, refuse
from lexconv.model.unrecorded import unrecorded_cells
from lexconv.model.values import ABSENCE, EMPTY_NODE, is_shared


class PathClash(Clash):
    """Two descriptions give one path values that do not combine."""

    def __init__(self, path: Path, earlier: Value, later: Value, reason: Clash) -> None:
        super().__init__(f"at {paths.label(path)}, {reason}")
        self.path, self.earlier, self.later = path, earlier, later


def is_plain(pairs: Pairs) -> bool:
    """Tell whether pairs have no reentrancy and no empty node, and so can merge path by path."""
    values = set(pairs.values())
    return EMPTY_NODE not in values and not any(map(is_shared, values))


def inherited_from(parents: Sequence[Pairs]) -> Pairs:
    """Merge the pairs of parents, of which the earlier win."""
    return reduce(or_, reversed(parents)) if parents else {}


def not_inherited(pairs: Pairs, inherited: Pairs) -> Pairs:
    """Give those of the pairs that are not among the inherited ones."""
    if not inherited:
        return pairs
    return {path: value for path, value in pairs.items() if inherited.get(path) != value}


def unify_pairs(
    layers: Sequence[Pairs], combine: Combine = refuse, *, plain: bool | None = None
) -> Pairs:
    """Unify several descriptions of one structure, such as a class's and its parents'.

    `combine` gives the value of a path that has two, the earlier first, or raises Clash. A caller
    that knows whether the layers can merge path by path says so in `plain`, which saves the test.

    >>> unify_pairs([{"cat": "n"}, {"num": "sg"}])
    {'cat': 'n', 'num': 'sg'}
    >>> unify_pairs([{"num": "sg"}, {"num": "pl"}], lambda earlier, later: later)
    {'num': 'pl'}
    >>> unify_pairs([{"num": "sg"}, {"num": "pl"}])
    Traceback (most recent call last):
    lexconv.model.inheritance.PathClash: at num, one path has two values, sg and pl
    """
    if all(map(is_plain, layers)) if plain is None else plain:
        return _merge_by_path(layers, combine)
    try:
        return flatten(_unify_as_structures(layers, combine))
    except Clash:
        # Unification does not know the path at fault. Merging names it, if both layers state it.
        _merge_by_path([{p: v for p, v in x.items() if is_plain({p: v})} for x in layers], combine)
        raise


def _merge_by_path(layers: Sequence[Pairs], combine: Combine) -> Pairs:
    merged = dict(layers[0])
    for layer in layers[1:]:
        for path, value in layer.items():
            if (earlier := merged.setdefault(path, value)) != value:
                try:
                    merged[path] = combine(earlier, value)
                except Clash as error:
                    raise PathClash(path, earlier, value, error) from None
    return merged


def _unify_as_structures(layers: Sequence[Pairs], combine: Combine) -> Structure:
    structure = unflatten(layers[0])
    for layer in layers[1:]:
        structure.unify(unflatten(layer), combine)
    return structure


def rooted_hierarchy(
    classes: list[Node],
    entries: list[Node],
    claim_name: Callable[[str], str] | None = None,
    *,
    new_root: bool = False,
) -> Hierarchy:
    """Make a hierarchy of the nodes that a reader found, whose parents it changes in place.

    The classes come parents first. A root is added if there is no single one, or with `new_root`.
    Entries with several parents get a class that joins those. `claim_name` turns the name of an
    added class into one that is free; by default, underscores are appended.

    >>> classes = [Node("noun", (), {}), Node("plural", (), {})]
    >>> hierarchy = rooted_hierarchy(classes, [Node("oats", ("noun", "plural"), {})])
    >>> [node.name for node in hierarchy.classes] == [ROOT, "noun", "plural", "noun+plural"]
    True
    >>> hierarchy.entries[0].parents
    ('noun+plural',)
    """
    claim_name = claim_name or partial(claim_unused, taken={node.name for node in classes})
    orphans = [node for node in chain(classes, entries) if not node.parents]
    if new_root or not classes or len(orphans) > 1:
        under_root = (claim_name(ROOT),)
        classes = [Node(under_root[0], (), {}), *classes]
        for node in orphans:
            node.parents = under_root
    joins: dict[frozenset[str], Node] = {}
    for entry in entries:
        if len(entry.parents) > 1:
            if (key := frozenset(entry.parents)) not in joins:
                name = claim_name("+".join(entry.parents))
                joins[key] = Node(name, entry.parents, {}, entry.file, entry.line)
            entry.parents = (joins[key].name,)
    return Hierarchy([*classes, *joins.values()], entries)


def claim_unused(name: str, taken: set[str], retry: str = "{}_") -> str:
    """Lengthen a name by the pattern `retry` until it is not in `taken`, and add it there."""
    while name in taken:
        name = retry.format(name)
    taken.add(name)
    return name


def class_pairs(hierarchy: Hierarchy) -> dict[str, Pairs]:
    """Give each class's pairs, inherited ones included."""
    return _Inheritance(Hierarchy(hierarchy.classes, [])).classes


def entry_pairs(hierarchy: Hierarchy) -> Iterator[Pairs]:
    """Give each entry's own and inherited pairs, with references and ABSENCE as they stand."""
    return map_alike(entry_pairs_in(hierarchy), hierarchy.entries)


def entry_pairs_in(hierarchy: Hierarchy) -> Callable[[Node], Pairs]:
    """Make the function that gives an entry of this hierarchy its own and inherited pairs."""
    return _Inheritance(hierarchy).pairs_of


def distinct_entries(hierarchy: Hierarchy) -> Iterator[tuple[Node, Pairs]]:
    """Give one entry for all that are alike, with its pairs as `entry_pairs` has them."""
    entries = distinct(hierarchy.entries)
    return zip(entries, map(entry_pairs_in(hierarchy), entries), strict=True)


def full_entries(hierarchy: Hierarchy) -> Iterator[Pairs]:
    """Give each entry as users see it: all its pairs, with references evaluated."""
    return map_alike(full_pairs_in(hierarchy), hierarchy.entries)


def full_pairs_in(hierarchy: Hierarchy) -> Callable[[Node], Pairs]:
    """Make the function that gives an entry of this hierarchy as users see it."""
    values = hierarchy.marked_values()
    pairs_of = _Inheritance(hierarchy, values).pairs_of
    if hierarchy.hidden or referenced_paths(values):
        return lambda entry: _evaluated(hierarchy.hidden, entry, pairs_of(entry))
    return (lambda entry: without_absences(pairs_of(entry))) if ABSENCE in values else pairs_of


def is_literal(hierarchy: Hierarchy) -> bool:
    """Tell whether every value stands for itself: none is hidden, a reference or an absence."""
    values = hierarchy.marked_values()
    return not (hierarchy.hidden or ABSENCE in values or referenced_paths(values))


def without_absences(pairs: Pairs) -> Pairs:
    """Leave out the pairs that only say that a path has no value."""
    if ABSENCE not in pairs.values():
        return pairs
    return {path: value for path, value in pairs.items() if value != ABSENCE}


def _evaluated(hidden: frozenset[Path], entry: Node, pairs: Pairs) -> Pairs:
    gaps = unrecorded_cells(pairs.get(paths.UNRECORDED))
    shown = ((path, value) for path, value in (pairs | gaps).items() if path not in hidden)
    try:
        values = ((path, evaluate(value, pairs)) for path, value in shown)
        return {path: value for path, value in values if value != ABSENCE}
    except Unresolved as error:
        raise LexconvError(Problem(f"{entry.name}: {error}", entry.file, entry.line)) from error


def expand(hierarchy: Hierarchy, *, keep_references: bool = False) -> Hierarchy:
    """Give the flat lexicon of the same entries.

    >>> noun = Node("noun", (), {"cat": "n", "gender": "m"})
    >>> expand(Hierarchy([noun], [Node("Frau", ("noun",), {"gender": "f"})])).entries[0].features
    {'cat': 'n', 'gender': 'f'}
    """
    is_settled = keep_references or is_literal(hierarchy)
    if is_settled and hierarchy.classes == [Node(ROOT, (), {})]:
        return hierarchy
    under_root = (ROOT,)
    pairs = entry_pairs(hierarchy) if is_settled else full_entries(hierarchy)
    entries = [e.stating(own, under_root) for e, own in zip(hierarchy.entries, pairs, strict=True)]
    lexicon = hierarchy.with_nodes([Node(ROOT, (), {})], entries)
    return lexicon if is_settled else replace(lexicon, hidden=frozenset())


def push_down(hierarchy: Hierarchy) -> Hierarchy:
    """Restate a hierarchy so that nothing is overridden: a default moves to those that keep it.

    >>> noun = Node("noun", (), {"cat": "n", "gender": "m"})
    >>> entries = [Node("Mann", ("noun",), {}), Node("Frau", ("noun",), {"gender": "f"})]
    >>> [entry.features for entry in push_down(Hierarchy([noun], entries)).entries]
    [{'gender': 'm'}, {'gender': 'f'}]
    """
    inheritance = _Inheritance(hierarchy)
    if not any(map(inheritance.overrides, hierarchy.distinct_nodes())):
        return hierarchy
    kept = dict(inheritance.classes)

    def narrow_parents(node: Node, pairs: Pairs) -> None:
        for parent in node.parents:
            if not kept[parent].items() <= pairs.items():
                kept[parent] = {p: v for p, v in kept[parent].items() if pairs.get(p) == v}

    def beyond_parents(node: Node, pairs: Pairs) -> Pairs:
        for parent in node.parents:
            pairs = {path: value for path, value in pairs.items() if path not in kept[parent]}
        return pairs

    def present(entry: Node) -> Pairs:
        return without_absences(inheritance.pairs_of(entry))

    for entry in distinct(hierarchy.entries):
        narrow_parents(entry, present(entry))
    for node in reversed(hierarchy.classes):
        narrow_parents(node, kept[node.name])
    return hierarchy.with_nodes(
        [node.stating(beyond_parents(node, kept[node.name])) for node in hierarchy.classes],
        restated(hierarchy.entries, lambda entry: beyond_parents(entry, present(entry))),
    )


class _Inheritance:
    """A node's own value wins over its parents', and an earlier parent's over a later one's."""

    def __init__(self, hierarchy: Hierarchy, values: set[Value] | None = None) -> None:
        self.classes: dict[str, Pairs] = {}
        #: The values, and the paths that have them, under which no other pair may stand.
        self._closed_values: set[Value] = set()
        self._closed_paths: set[Path] = set()
        #: For each path or reentrancy, the closed paths that it lies below.
        self._closed_above: dict[Path | Value, list[Path]] = {}
        if any(node.features for node in hierarchy.classes):
            self._survey(hierarchy, hierarchy.marked_values() if values is None else values)
        for node in hierarchy.classes:
            self.classes[node.name] = self.pairs_of(node)

    def _survey(self, hierarchy: Hierarchy, values: set[Value]) -> None:
        closed = self._closed_values = {v for v in values if is_shared(v) or v == EMPTY_NODE}
        if not closed:
            return
        nodes = hierarchy.distinct_nodes()
        self._closed_paths = {p for n in nodes for p, v in n.features.items() if v in closed}
        starts: dict[Path | Value, Path] = {p: p.rpartition("|")[0] for p in hierarchy.paths()}
        starts |= {value: value.text for value in closed if is_shared(value)}
        for key, start in starts.items():
            if above := [path for path in paths.prefixes(start) if path in self._closed_paths]:
                self._closed_above[key] = above

    def pairs_of(self, node: Node) -> Pairs:
        if len(node.parents) == 1:
            inherited, own = self.classes[node.parents[0]], node.features
            if not (inherited and own):
                return inherited or own
            layers, pairs = [inherited, own], inherited | own
        else:
            layers = [*(self.classes[parent] for parent in reversed(node.parents)), node.features]
            pairs = reduce(or_, layers)
        if self._closed_paths and self._needs_unifying(layers, pairs):
            return _override_as_structures(layers)
        return pairs

    def overrides(self, node: Node) -> bool:
        pairs = self.pairs_of(node).items()
        return not all(self.classes[parent].items() <= pairs for parent in node.parents)

    def _needs_unifying(self, layers: list[Pairs], merged: Pairs) -> bool:
        """Whether layers describe a shared structure by different paths, or fill an empty one."""
        closed = set()
        for layer in layers:
            for path in self._closed_paths.intersection(layer):
                if layer[path] in self._closed_values or merged[path] in self._closed_values:
                    if layer[path] != merged[path]:
                        return True
                    closed.add(path)
        keys = chain(merged, map(merged.__getitem__, closed))
        return any(map(closed.intersection, filter(None, map(self._closed_above.get, keys))))


def _override_as_structures(layers: list[Pairs]) -> Pairs:
    structure = _unify_as_structures(layers, lambda _earlier, later: later)
    # Unification meets the values of a shared node in no set order, so they are set again.
    for layer in layers:
        for path, value in layer.items():
            if not is_shared(value) and value != EMPTY_NODE:
                structure.at(paths.split(path)).value = value
    return flatten(structure)
