"""Find the class for a new entry: the one that leaves it least to state."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from lexconv.filing.definitions import Definitions
from lexconv.filing.postings import Postings, keys_of
from lexconv.model import (
    ROOT,
    TYPE,
    About,
    Hierarchy,
    Layout,
    Leaf,
    Node,
    Pairs,
    Path,
    Value,
    paths,
)
from lexconv.model.inheritance import class_pairs, entry_pairs
from lexconv.model.pairs import flatten, unflatten
from lexconv.model.placement import OUTSIDE, Candidate, Placement
from lexconv.model.unrecorded import with_unrecorded
from lexconv.model.values import (
    ABSENCE,
    EMPTY_NODE,
    is_shared,
    same_pairs,
    same_value,
    settled,
    spelling,
)
from lexconv.morphology.fitting import ClassRules, Words, forms_of
from lexconv.morphology.marks import is_gap_mark, is_unrecorded

#: A class is passed over if it misses this many forms more than twice those of the best so far.
_MISSES_TO_SPARE = 12


def overrides_anything(hierarchy: Hierarchy) -> bool:
    """Tell whether any class or entry replaces a value that it inherits."""
    held = class_pairs(hierarchy)
    entries = zip(hierarchy.entries, entry_pairs(hierarchy), strict=True)
    return any(
        path in pairs and not same_value(value, pairs[path]) and _is_plain(value)
        for node, pairs in (*((node, held[node.name]) for node in hierarchy.classes), *entries)
        for parent in node.parents
        if not held[parent].items() <= pairs.items()
        for path, value in held[parent].items()
    )


class Filer:
    """Places entries under the classes of one hierarchy, or under the candidates in `more`.

    With `overriding`, an entry may replace a value of its class. `admits` can refuse a placement,
    where a file demands something that its hierarchy does not show.
    """

    def __init__(
        self,
        hierarchy: Hierarchy,
        *,
        overriding: bool,
        more: Iterable[Candidate] = (),
        admits: Callable[[Placement], bool] = lambda _: True,
    ) -> None:
        self._overriding = overriding
        self._admits = admits
        self._hidden = hierarchy.hidden
        self._held = held = class_pairs(hierarchy)
        candidates = [*(Candidate(*item) for item in held.items()), *more]
        #: For some candidates, the rules that an old entry adds to its class. A new one may too.
        self._own_rules: dict[int, Pairs] = {}
        for name, rules in _precedents(hierarchy, held, overriding):
            self._own_rules[len(candidates)] = rules
            candidates.append(Candidate(name, held[name] | rules, cost=len(rules)))
        self._definitions = Definitions(hierarchy, [candidate.name for candidate in candidates])
        # Nothing overrides a defining value.
        self._candidates = [
            candidate._replace(fixed=candidate.fixed | defining)
            for candidate, defining in zip(candidates, self._definitions.paths, strict=True)
        ]
        self._rules = [ClassRules(each.pairs, hierarchy.hidden) for each in self._candidates]
        cells = {path for rules in self._rules for path in rules.forms}
        # An empty node demands only that the entry have something there.
        self._demands = [
            {p: v for p, v in each.pairs.items() if v != EMPTY_NODE and p not in hierarchy.hidden}
            for each in self._candidates
        ]
        # An entry may have a gap among its word forms, which it states as an absence.
        required = [
            [
                path
                for path, value in demands.items()
                if value != ABSENCE and not (overriding and path in cells and each.model is None)
            ]
            for each, demands in zip(self._candidates, self._demands, strict=True)
        ]
        self._paths = Postings(required)
        self._required = np.array(list(map(len, required)))
        self._pairs = Postings(map(keys_of, self._demands))
        self._sizes = np.array([sum(v != ABSENCE for v in d.values()) for d in self._demands])
        self._form_counts = np.array([len(rules.forms) for rules in self._rules])
        self._cells = cells
        self._costs = np.array([candidate.cost for candidate in self._candidates])

    def place(self, entry: Node, likely: Pairs | None = None) -> Placement:
        """Place an entry as far down as definitions lead it, and then where it states least.

        Ties go to the class with fewer values to override, and then to the earlier one. The
        `likely` forms of an incomplete entry help to choose its class, but it does not get them.

        >>> classes = [Node(ROOT, (), {}), Node("fem", (ROOT,), {"gender": "f", "pl": "en"})]
        >>> filer = Filer(Hierarchy(classes, []), overriding=False)
        >>> found = filer.place(Node("Uhr", (ROOT,), {"gender": "f", "pl": "en", "en": "clock"}))
        >>> found.candidate.name, found.stated
        ('fem', {'en': 'clock'})
        """
        if likely and self._overriding:
            number, _ = self._best(entry.stating(entry.features | likely))
            if number is not None and self._candidates[number].model is None:
                found = self._under(entry, number, Words(entry.features))
                if found and self._admits(found):
                    return found
        return self._best(entry)[1]

    def _best(self, entry: Node) -> tuple[int | None, Placement]:
        pairs = entry.features
        fitting = (self._paths.counts(pairs) == self._required) & self._definitions.met_by(pairs)
        given = self._pairs.counts(keys_of(pairs)) + self._form_counts
        if not self._overriding:
            fitting &= given == self._sizes
        numbers = np.flatnonzero(fitting)
        least_costs = (len(pairs) - given + self._costs + (self._form_counts > 0))[numbers]
        least_overridden = (self._sizes - given)[numbers]
        heights = -self._definitions.depths[numbers]
        words = Words(pairs)
        # The sooner a good class is tried, the more of the others can be passed over.
        misses = np.zeros_like(numbers)
        if self._hidden:
            misses[:] = [words.likely_misses(self._rules[number]) for number in numbers]
        order = np.lexsort((misses, least_overridden, least_costs, heights))
        best: tuple[int | None, Placement] = None, Placement(entry, OUTSIDE, {}, pairs)
        best_rank = 1, 0, 0, 0, 0
        most_misses: int | None = None
        for place in order.tolist():
            number = int(numbers[place])
            if (heights[place], least_costs[place], 0, least_overridden[place], number) > best_rank:
                break
            rules = self._rules[number]
            if most_misses is not None and words.misses(rules, most_misses) > most_misses:
                continue
            if found := self._under(entry, number, words):
                # Of equals, the place is better where rules do more and stated text does less.
                own = (found.stems | found.stated).values() if self._hidden else ()
                text = sum(len(spelling(value) or "") for value in own)
                overrides = len(found.overridden) + len(found.stems.keys() & rules.helpers)
                rank = heights[place], found.effort, text, overrides, number
                if rank < best_rank and self._admits(found):
                    best, best_rank = (number, found), rank
                    most_misses = self._most_misses(found, rules, words) if rules.forms else None
        return best

    def _most_misses(self, best: Placement, rules: ClassRules, words: Words) -> int:
        """Say how many forms a later class may miss, and still be worth fitting in full."""
        whole = [v for p, v in best.stated.items() if p in self._cells and not is_gap_mark(v)]
        if not whole and best.stems.keys().isdisjoint(rules.helpers):
            return 0
        return 2 * (words.misses(rules, len(rules.forms)) + len(whole)) + _MISSES_TO_SPARE

    def _unrecorded(self, pairs: Pairs, number: int) -> Pairs:
        """Find the cells in which the entry has no record, if its class may give forms there."""
        candidate, demands = self._candidates[number], self._demands[number]
        if not (self._overriding and self._hidden) or candidate.model is not None:
            return {}
        cells = (path for path in demands if path in self._cells)
        marks = {path: pairs.get(path, ABSENCE) for path in cells}
        return {p: mark for p, mark in marks.items() if is_unrecorded(mark) and mark != demands[p]}

    def _under(self, entry: Node, number: int, words: Words) -> Placement | None:
        candidate, pairs, rules = self._candidates[number], entry.features, self._rules[number]
        demands, forms = self._demands[number], rules.forms
        open_helpers = [path for path in rules.helpers if path not in candidate.fixed]
        gaps = self._unrecorded(pairs, number) if forms else {}
        own, right = (
            words.fitted(rules, open_helpers * self._overriding, gaps) if forms else ({}, set())
        )
        if candidate.model is None and any(p not in self._hidden and p not in pairs for p in own):
            # The entry would get a root that is an attribute too, and that it lacks.
            return None
        stated: Pairs = {}
        for path, value in pairs.items():
            # A referral to a gap gives no form, and so no mark either.
            is_gap = self._overriding and path in self._cells and is_gap_mark(value)
            if path in gaps or (path in right and not is_gap):
                continue
            if is_gap or path not in demands:
                stated[path] = value
            elif not same_value(value, settled(demands[path])):
                if (
                    not self._overriding
                    or path in candidate.fixed
                    or not _is_open(path, candidate, pairs)
                ):
                    return None
                stated[path] = value
        for path in demands:
            if not (path in pairs or path in right or path in gaps or demands[path] == ABSENCE):
                if path not in self._cells or not self._overriding:
                    return None
                stated[path] = ABSENCE
        is_nested = EMPTY_NODE in candidate.pairs.values() or any(map(is_shared, pairs.values()))
        if is_nested and not forms and not _unifies_to(candidate.pairs, stated, pairs):
            return None
        own = {path: stem for path, stem in own.items() if candidate.pairs.get(path) != stem}
        if rules_of_model := self._own_rules.get(number):
            own |= {p: v for p, v in rules_of_model.items() if p in self._hidden and p not in own}
            stated = {p: v for p, v in rules_of_model.items() if p in right} | stated
            candidate = candidate._replace(pairs=self._held[str(candidate.name)], cost=0)
        return Placement(entry, candidate, with_unrecorded(own, gaps), stated)


def _precedents(
    hierarchy: Hierarchy, held: dict[str, Pairs], overriding: bool
) -> list[tuple[str, Pairs]]:
    """List each set of rules that some entry states itself, with that entry's class."""
    entries = hierarchy.entries if hierarchy.hidden else ()
    found = {(e.parents[0], *forms_of(e.features).items()): e for e in entries}
    stating = ((entry.parents[0], forms_of(entry.features)) for entry in found.values())
    return [
        (name, {**rules})
        for name, rules in stating
        if rules and (overriding or held[name].keys().isdisjoint(rules))
    ]


def with_entries(hierarchy: Hierarchy, placements: list[Placement]) -> Hierarchy:
    """Give the hierarchy with the placed entries added.

    An entry that no class suits goes under a new, empty class above the root.
    """
    classes, held = hierarchy.classes, class_pairs(hierarchy)
    top = classes[0].name
    if any(each.candidate.name is None for each in placements):
        top = ROOT
        while top.casefold() in map(str.casefold, held):
            top = f"any-{top}"
        classes = [Node(top, (), {}), classes[0].stating(classes[0].features, (top,)), *classes[1:]]
    entries = list(hierarchy.entries)
    for placement in placements:
        entry, candidate, stems, stated = placement
        if candidate.model is not None and candidate.name is not None:
            entry = replace(entry, about=(entry.about or About())._replace(modelled=placement))
            inherited = held[candidate.name]
            own = {
                path: value
                for path, value in entry.features.items()
                if path not in inherited or not same_value(value, settled(inherited[path]))
            }
            # The model may lack what the class gives its other members.
            lacking = (
                p for p in inherited if p not in entry.features and p not in hierarchy.hidden
            )
            own |= dict.fromkeys(lacking, ABSENCE)
        else:
            own = stems | stated if stems else stated
        parent = top if candidate.name is None else candidate.name
        entries.append(entry.stating(own, (parent,)))
    grown = hierarchy.with_nodes(classes, entries)
    if any(paths.UNRECORDED in each.stems for each in placements):
        grown.hidden |= {paths.UNRECORDED}
    grown.layout = widened(hierarchy.layout, [each.entry for each in placements])
    return grown


def widened(layout: Layout | None, entries: list[Node]) -> Layout | None:
    """Give the table layout with a column at the end for each new path of the entries."""
    if layout is None:
        return None
    used = (path for entry in entries for path in entry.features)
    return layout._replace(columns=tuple(dict.fromkeys((*layout.columns, *used))))


def _is_plain(value: Value) -> bool:
    return not (isinstance(value, Leaf) and value.kind in ("same", "list", "node"))


def _is_open(path: Path, candidate: Candidate, pairs: Pairs) -> bool:
    """The declared type, the shape of an entry and what it shares are never defaults."""
    if path == TYPE or not (_is_plain(pairs[path]) and _is_plain(candidate.pairs[path])):
        return False
    homes = {value.text for value in pairs.values() if is_shared(value)}
    return homes.isdisjoint((TYPE, *paths.prefixes(path)))


def _unifies_to(inherited: Pairs, stated: Pairs, pairs: Pairs) -> bool:
    structure = unflatten(inherited)
    structure.unify(unflatten(stated), lambda _inherited, own: own)
    return same_pairs(flatten(structure), pairs)
