"""Where a new entry goes: under the class that leaves it least to state."""

from collections.abc import Callable, Iterable

import numpy as np

from lexconv.flattening.inheritance import class_pairs, full_entries
from lexconv.flattening.pairs import flatten, unflatten
from lexconv.flattening.stems import stem_paths
from lexconv.induction.definitions import Definitions
from lexconv.induction.postings import Postings, keys_of
from lexconv.induction.stem_fitting import Words, forms_of, spells
from lexconv.model import ROOT, TYPE, Hierarchy, Layout, Leaf, Node, Pairs, Path, Value, paths
from lexconv.model.moulds import OUTSIDE, Mould, Placement
from lexconv.model.values import EMPTY_NODE, is_shared, same_value, settled


def overrides_anything(hierarchy: Hierarchy) -> bool:
    held = class_pairs(hierarchy)
    entries = zip(hierarchy.entries, full_entries(hierarchy), strict=True)
    return any(
        path in pairs and not same_value(value, pairs[path]) and _is_plain(value)
        for node, pairs in (*((node, held[node.name]) for node in hierarchy.classes), *entries)
        for parent in node.parents
        if not held[parent].items() <= pairs.items()
        for path, value in held[parent].items()
    )


class Filer:
    """`admits` has the last word, for what a file demands that its hierarchy does not show."""

    def __init__(
        self,
        hierarchy: Hierarchy,
        *,
        overriding: bool,
        more: Iterable[Mould] = (),
        admits: Callable[[Placement], bool] = lambda _: True,
    ) -> None:
        self._overriding = overriding
        self._admits = admits
        moulds = [*(Mould(*item) for item in class_pairs(hierarchy).items()), *more]
        self._definitions = Definitions(hierarchy, [mould.name for mould in moulds])
        # Nothing overrides a defining value.
        self._moulds = [
            mould._replace(fixed=mould.fixed | defining)
            for mould, defining in zip(moulds, self._definitions.paths, strict=True)
        ]
        self._forms = [forms_of(mould.pairs) for mould in self._moulds]
        self._stems = [sorted(stem_paths(forms.values())) for forms in self._forms]
        # An empty node demands only that the entry have something there.
        demands = [
            {p: v for p, v in mould.pairs.items() if v != EMPTY_NODE and p not in stems}
            for mould, stems in zip(self._moulds, self._stems, strict=True)
        ]
        self._demands = demands
        self._paths = Postings(demands)
        self._pairs = Postings(map(keys_of, demands))
        self._sizes = np.array(list(map(len, demands)))
        self._form_counts = np.array(list(map(len, self._forms)))
        self._costs = np.array([mould.cost for mould in self._moulds])

    def place(self, entry: Node) -> Placement:
        """An entry goes as far down as definitions lead it, and then where it states least.

        Ties go to the class with fewer values to override, and then to the earlier one.
        """
        pairs = entry.features
        fitting = (self._paths.counts(pairs) == self._sizes) & self._definitions.met_by(pairs)
        given = self._pairs.counts(keys_of(pairs)) + self._form_counts
        if not self._overriding:
            fitting &= given == self._sizes
        numbers = np.flatnonzero(fitting)
        least_costs = (len(pairs) - given + self._costs + (self._form_counts > 0))[numbers]
        least_overridden = (self._sizes - given)[numbers]
        heights = -self._definitions.depths[numbers]
        order = np.lexsort((least_overridden, least_costs, heights))
        words = Words(pairs)
        best, best_rank = Placement(entry, OUTSIDE, {}, pairs), (1, 0, 0, 0)
        for place in order.tolist():
            number = int(numbers[place])
            if (heights[place], least_costs[place], least_overridden[place], number) > best_rank:
                break
            stems = words.stems(self._forms[number])
            if found := self._in_mould(entry, number, stems):
                rank = heights[place], found.cost, len(found.overridden), number
                if rank < best_rank and self._admits(found):
                    best, best_rank = found, rank
        return best

    def _in_mould(self, entry: Node, number: int, stems: Pairs) -> Placement | None:
        mould, pairs, forms = self._moulds[number], entry.features, self._forms[number]
        demands = self._demands[number]
        stated, used = {}, set()
        for path, value in pairs.items():
            if path in forms and spells(forms[path], stems, value):
                used |= stem_paths([forms[path]])
            elif path not in demands:
                stated[path] = value
            elif not same_value(value, settled(demands[path])):
                if not self._overriding or path in mould.fixed or not _is_open(path, mould, pairs):
                    return None
                stated[path] = value
        # A form that is overridden needs no stem.
        own = {path: stems[path] for path in self._stems[number] if path in used}
        is_nested = EMPTY_NODE in mould.pairs.values() or any(map(is_shared, pairs.values()))
        if is_nested and not forms and not _unifies_to(mould.pairs, stated, pairs):
            return None
        own = {path: stem for path, stem in own.items() if mould.pairs.get(path) != stem}
        return Placement(entry, mould, own, stated)


def with_entries(hierarchy: Hierarchy, placements: list[Placement]) -> Hierarchy:
    """An entry that no class suits hangs from a new, empty class above the root."""
    classes, held = hierarchy.classes, class_pairs(hierarchy)
    top = classes[0].name
    if classes[0].features and any(each.mould.name is None for each in placements):
        top = ROOT
        while top.casefold() in map(str.casefold, held):
            top = f"any-{top}"
        classes = [Node(top, (), {}), classes[0].stating(classes[0].features, (top,)), *classes[1:]]
    entries = list(hierarchy.entries)
    for entry, mould, stems, stated in placements:
        if mould.model is not None and mould.name is not None:
            inherited = held[mould.name]
            own = {
                path: value
                for path, value in entry.features.items()
                if path not in inherited or not same_value(value, settled(inherited[path]))
            }
        else:
            own = stems | stated
        entries.append(entry.stating(own, (top if mould.name is None else mould.name,)))
    grown = hierarchy.with_nodes(classes, entries)
    grown.layout = widened(hierarchy.layout, [each.entry for each in placements])
    return grown


def widened(layout: Layout | None, entries: list[Node]) -> Layout | None:
    """With a column at the end for each new path of the entries."""
    if layout is None:
        return None
    used = (path for entry in entries for path in entry.features)
    return layout._replace(columns=tuple(dict.fromkeys((*layout.columns, *used))))


def _is_plain(value: Value) -> bool:
    return not (isinstance(value, Leaf) and value.kind in ("same", "list", "node"))


def _is_open(path: Path, mould: Mould, pairs: Pairs) -> bool:
    """The declared type, the shape of an entry and what it shares are never defaults."""
    if path == TYPE or not (_is_plain(pairs[path]) and _is_plain(mould.pairs[path])):
        return False
    homes = {value.text for value in pairs.values() if is_shared(value)}
    return homes.isdisjoint((TYPE, *paths.prefixes(path)))


def _unifies_to(inherited: Pairs, stated: Pairs, pairs: Pairs) -> bool:
    structure = unflatten(inherited)
    structure.unify(unflatten(stated), lambda _inherited, own: own)
    found = flatten(structure)
    return found.keys() == pairs.keys() and all(same_value(found[p], pairs[p]) for p in pairs)
