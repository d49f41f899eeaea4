"""Finds the few values among which a class's members choose, such as "dative or ablative".

TDL states such a set as a common supertype, and TEI as a `vAlt`.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import filterfalse

from lexconv.model import TYPE, Hierarchy, Pairs, Path, Value
from lexconv.model.inheritance import class_pairs, distinct_entries
from lexconv.model.notation import to_text
from lexconv.model.values import spelling

MAX_VALUES = 4

#: For each path that all members have and the class leaves open, their values;
#: None where there are too many.
_Seen = dict[Path, frozenset[Value] | None]


def value_ranges(hierarchy: Hierarchy) -> dict[str, dict[Path, tuple[Value, ...]]]:
    """Return, for each class of a monotonic hierarchy, the paths where members have few values.

    A set counts if every member has the path, if it is smaller than the path's whole range and than
    any that the class inherits, and if another class has it too. Any two sets of one path are
    nested or disjoint, so that their supertypes need no greatest lower bound.
    """
    seen: dict[str, _Seen] = {}
    fixed = class_pairs(hierarchy)

    def beyond(parent: str, pairs: Pairs) -> _Seen:
        return {p: frozenset((pairs[p],)) for p in filterfalse(fixed[parent].__contains__, pairs)}

    common: dict[str, list[Path]] = {}
    held: dict[str, set[tuple[Path, Value]]] = {}
    for entry, pairs in distinct_entries(hierarchy):
        if (parent := entry.parents[0]) not in common:
            common[parent], held[parent] = [p for p in pairs if p not in fixed[parent]], set()
        kept = common[parent] = list(filter(pairs.__contains__, common[parent]))
        held[parent].update(zip(kept, map(pairs.__getitem__, kept), strict=True))
    for parent, kept in common.items():
        found = _by_path(held[parent])
        seen[parent] = {
            p: frozenset(found[p]) if len(found[p]) <= MAX_VALUES else None for p in kept
        }
    whole = _by_path(hierarchy.pairs())
    for node in reversed(hierarchy.classes):
        for parent in node.parents if node.name in seen else ():
            _absorb(seen, parent, beyond(parent, fixed[node.name]) | seen[node.name])

    candidates = [
        (node.name, path, values)
        for node in hierarchy.classes
        for path, values in seen.get(node.name, {}).items()
        if values
        and path != TYPE
        # A path that gets its values only by reentrancy has no range of its own.
        and 1 < len(values) < len(whole.get(path, ()))
        and all(seen[parent].get(path) != values for parent in node.parents)
        and all(spelling(value) for value in values)
    ]
    chosen = _nested_or_disjoint(Counter((path, values) for _, path, values in candidates))
    ranges: dict[str, dict[Path, tuple[Value, ...]]] = {}
    for name, path, values in candidates:
        if values in chosen.get(path, ()):
            ranges.setdefault(name, {})[path] = tuple(sorted(values, key=to_text))
    return ranges


def _by_path(pairs: Iterable[tuple[Path, Value]]) -> dict[Path, list[Value]]:
    values: dict[Path, list[Value]] = {}
    for path, value in pairs:
        values.setdefault(path, []).append(value)
    return values


def _absorb(seen: dict[str, _Seen], name: str, member: _Seen) -> None:
    """Add a member's values to its class's, and drop the paths that the member lacks."""
    if name not in seen:
        seen[name] = member
        return
    merged: _Seen = {}
    for path, values in seen[name].items():
        if path in member:
            more = member[path]
            union = values | more if values and more else None
            merged[path] = union if union and len(union) <= MAX_VALUES else None
    seen[name] = merged


def _nested_or_disjoint(
    uses: Counter[tuple[Path, frozenset[Value]]],
) -> dict[Path, list[frozenset[Value]]]:
    """Choose among the recurring sets, commonest first, so that no two partly overlap."""
    chosen: dict[Path, list[frozenset[Value]]] = {}
    for (path, values), count in uses.most_common():
        others = chosen.setdefault(path, [])
        if count > 1 and all(values.isdisjoint(o) or values < o or o < values for o in others):
            others.append(values)
    return chosen
