"""File a lexicon under a hierarchy that a person has reviewed, and warn of what no longer fits."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from lexconv.errors import Problem
from lexconv.filing.completion import Completer, values_of
from lexconv.filing.definitions import Definitions, asks_for_gap
from lexconv.filing.filer import Filer, with_entries
from lexconv.filing.postings import keys_of
from lexconv.model import About, Hierarchy, Node, Pairs, Path, Value, paths
from lexconv.model.definitions import Condition
from lexconv.model.inheritance import class_pairs, entry_pairs, full_entries
from lexconv.model.notation import display
from lexconv.model.placement import Candidate, Placement
from lexconv.model.references import referenced_paths
from lexconv.model.values import ABSENCE, same_value
from lexconv.morphology.marks import is_gap_mark

_EXAMPLES = 3


def filed_under(
    start: Hierarchy, lexicon: Hierarchy, *, overriding: bool, joining: bool
) -> Hierarchy:
    """Put the flat lexicon's entries under the classes of `start`, which stay as they are.

    An entry that `start` has too, unchanged, keeps its class there. With `joining`, an entry that
    also fits a class without entries in `start` goes under a new join of the two.
    """
    start = _with_values_of(lexicon, start)
    held = class_pairs(start)
    filer = Filer(start, overriding=overriding)
    completer = Completer(start)
    earlier: dict[str, list[tuple[Node, Pairs]]] = {}
    for old, pairs in zip(start.entries, full_entries(start), strict=True):
        earlier.setdefault(old.name, []).append((old, pairs))
    # For each class, those below it that a person added and left without entries.
    awaiting: dict[str, set[str]] = {}
    members = start.members()
    for node in reversed(start.classes):
        for parent in () if members[node.name] else node.parents:
            awaiting.setdefault(parent, set()).update([node.name], awaiting.get(node.name, ()))

    def place(entry: Node) -> Placement:
        namesakes = earlier.get(entry.name, [])
        for number, (old, pairs) in enumerate(namesakes):
            if pairs == entry.features:
                del namesakes[number]
                home = old.parents[0]
                lower = filer.place(entry) if home in awaiting else None
                if lower and lower.candidate.name in awaiting[home]:
                    return lower
                return Placement(entry, Candidate(home, held[home]), {}, old.features)
        likely = completer.predictions(entry) if start.hidden and overriding else {}
        return filer.place(entry, values_of(likely))

    classes_alone = lexicon.with_nodes(start.classes, [])
    filed = with_entries(classes_alone, list(map(place, lexicon.entries)))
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
            shown = [filed.entries[n].name for n in sorted(positions)[:_EXAMPLES]]
            more = len(positions) - len(shown)
            return ", ".join(shown) + (f" and {more:,} more" if more else "")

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
