"""File a lexicon under a hierarchy that a person has reviewed, and warn of what no longer fits."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from lexconv.errors import Problem, first_few
from lexconv.filing.definitions import Definitions, asks_for_gap
from lexconv.filing.filer import with_entries
from lexconv.filing.named_rows import likeliest_places
from lexconv.filing.postings import keys_of
from lexconv.filing.refiling import Refiler
from lexconv.model import About, Hierarchy, Node, Pairs, Path, Value, paths
from lexconv.model.definitions import Condition
from lexconv.model.inheritance import class_pairs, entry_pairs, full_entries
from lexconv.model.notation import display
from lexconv.model.order import lineages
from lexconv.model.placement import Allowance, Placement
from lexconv.model.references import referenced_paths
from lexconv.model.values import ABSENCE, same_pairs, same_value
from lexconv.morphology.marks import is_gap_mark

_EXAMPLES = 3


def filed_under(
    start: Hierarchy, lexicon: Hierarchy, allowance: Allowance, *, joining: bool
) -> Hierarchy:
    """Put the flat lexicon's entries under the classes of `start`, which stay as they are.

    An entry that `start` has too keeps its class there if it can. With `joining`, an entry that
    also fits a class without entries in `start` goes under a new join of the two.
    """
    start = _with_values_of(lexicon, start)
    refiler = Refiler(start, allowance)
    earlier = refiler.completer.lexicon.entries
    members = start.members()
    above = lineages({node.name: node.parents for node in start.classes})
    # The classes below which a person has added one, and left it without entries.
    awaiting = {name for lower in above if not members[lower] for name in above[lower]}

    def place(row: Node, position: int | None) -> Placement:
        if position is None:
            return refiler.place(replace(row, span=None), None)
        old = earlier[position]
        placement = refiler.place(replace(old, name=row.name, features=row.features), position)
        home, is_changed = placement.candidate.name, not same_pairs(row.features, old.features)
        if is_changed or home in awaiting:
            lower = refiler.filer.place(placement.entry)
            name = lower.candidate.name
            if name and name != home and home in above[name] and (is_changed or not members[name]):
                return lower
        return placement

    placements = list(map(place, lexicon.entries, likeliest_places(earlier, lexicon)))
    filed = with_entries(lexicon.with_nodes(start.classes, []), placements)
    filed.hidden |= start.hidden
    if helpers := [path for path in start.paths() if path in start.hidden]:
        filed.path_order = (*helpers, *lexicon.paths())
    if joining:
        filed = _with_joins(filed, [node.name for node in start.classes if not members[node.name]])
    filed.notes += misfits(start, filed)
    return filed


def _with_joins(filed: Hierarchy, unfilled: list[str]) -> Hierarchy:
    """An entry has one parent, so a class that cuts across the others is filled through joins."""
    held = class_pairs(filed)
    nodes = {node.name: node for node in filed.classes}
    definitions = Definitions(filed, unfilled)
    above: dict[str, set[str]] = {}
    for node in filed.classes:
        above[node.name] = set(node.parents).union(*map(above.__getitem__, node.parents))
    entries = list(filed.entries)
    for position, pairs in enumerate(entry_pairs(filed) if unfilled else ()):
        for number in np.flatnonzero(definitions.met_by(pairs))[::-1].tolist():
            entry, other = entries[position], unfilled[number]
            home = entry.parents[0]
            adds = held[other].items() - held[home].items()
            is_beside = held[home].keys().isdisjoint(dict(adds)) and home not in above[other]
            if adds and is_beside and held[other].items() <= pairs.items():
                name = f"{other}-{home}"
                while name in nodes and nodes[name].parents != (home, other):
                    name += "-join"
                if name not in nodes:
                    nodes[name] = Node(name, (home, other), {}, about=About(definition=()))
                    held[name] = held[home] | held[other]
                own = {p: value for p, value in entry.features.items() if p not in held[other]}
                entries[position] = entry.stating(own, (name,))
    return filed.with_nodes(list(nodes.values()), entries)


def _with_values_of(lexicon: Hierarchy, start: Hierarchy) -> Hierarchy:
    """A table's text comes back from TDL as an atom. Give each value as the lexicon has it."""
    pairs = {pair: None for entry in lexicon.entries for pair in entry.features.items()}
    own = {keys_of({path: value})[0]: value for path, value in pairs}

    def converted(node: Node) -> Node:
        features: Pairs = {}
        for key, (path, value) in zip(keys_of(node.features), node.features.items(), strict=True):
            is_known = (path, value) not in pairs and key in own and same_value(own[key], value)
            features[path] = own[key] if is_known else value
        return node.stating(features)

    return replace(
        start, classes=[*map(converted, start.classes)], entries=[*map(converted, start.entries)]
    )


def misfits(start: Hierarchy, filed: Hierarchy) -> Iterator[Problem]:
    """Warn of each class of `start` that does not suit its members in `filed` as it did."""
    members = {name: set(found) for name, found in filed.members().items()}
    entries = list(entry_pairs(filed))
    wholes = list(full_entries(filed))
    old_members, old_entries = start.members(), list(entry_pairs(start))
    before = {
        name: {start.entries[position].name for position in found}
        for name, found in old_members.items()
    }
    held = class_pairs(filed)
    for node in start.classes:
        ours = members[node.name]
        around = set.intersection(*(members[p] for p in node.parents or [filed.classes[0].name]))
        definition = node.about.definition if node.about else None
        if definition is None and node.parents:
            left = before[node.name] - {filed.entries[member].name for member in ours}
            due = {n for n in around if filed.entries[n].name in left} | ours
        else:
            verdicts = {
                n: {_verdict(c, entries[n], wholes[n], filed.hidden) for c in definition or ()}
                for n in around
            }
            due = {
                n
                for n, found in verdicts.items()
                if False not in found and (None not in found or n in ours)
            }

        def named(positions: set[int]) -> str:
            return first_few([filed.entries[n].name for n in sorted(positions)], _EXAMPLES)

        faults = [] if ours else ["has no members now"]
        if missed := due - ours:
            first = entries[min(missed)]
            lacking = [pair for pair in held[node.name].items() if first.get(pair[0]) != pair[1]]
            reason = f", for lack of {_worded(lacking[0])}" if lacking else ""
            faults.append(f"no longer fits {named(missed)}{reason}")
        if strays := ours - due:
            faults.append(f"holds {named(strays)}, against its definition")
        for pair in node.features.items():
            now, earlier = (
                (entries[n] for n in ours),
                (old_entries[n] for n in old_members[node.name]),
            )
            if _most_override(pair, now) and not _most_override(pair, earlier):
                faults.append(f"states {_worded(pair)}, which most members override")
        if faults:
            message = f"the class {node.name} {', and '.join(faults)}; it is kept"
            yield Problem(message, node.file, node.line, severity="warning")


def _most_override(pair: tuple[Path, Value], members: Iterable[Pairs]) -> bool:
    path, value = pair
    is_rule = bool(referenced_paths([value]))
    own = (pairs.get(path, value) for pairs in members)
    overrides = [v not in (value, ABSENCE) and not (is_rule and is_gap_mark(v)) for v in own]
    return 2 * sum(overrides) > len(overrides)


def _verdict(
    condition: Condition, pairs: Pairs, whole: Pairs, hidden: frozenset[Path]
) -> bool | None:
    """Test a condition on an entry. Give None where the entry's gaps or class decide the answer."""
    if condition.ending is not None:
        return None if asks_for_gap(condition, whole) else condition.holds(whole)
    is_rule = condition.value is not None and referenced_paths([condition.value])
    if is_rule or condition.path in hidden or pairs.get(condition.path) == ABSENCE:
        return None
    return condition.holds(pairs)


def _worded(pair: tuple[Path, Value]) -> str:
    return f"{paths.label(pair[0])} = {display(pair[1])}"
