"""How large a hierarchy is."""

from typing import NamedTuple

from lexconv.model import Hierarchy, Node, Pairs, Path, Value
from lexconv.model.alike import tally
from lexconv.model.inheritance import entry_pairs_in, without_absences
from lexconv.model.paths import UNRECORDED
from lexconv.model.references import Unresolved, evaluate
from lexconv.model.unrecorded import unrecorded_cells, with_unrecorded
from lexconv.model.values import ABSENCE


class Baseline(NamedTuple):
    """What holds for every hierarchy over one lexicon."""

    entries: int
    #: The pairs of all the full entries.
    flat: int
    #: Distinct pairs + entries: no hierarchy is smaller.
    floor: int


class Metrics(NamedTuple):
    #: Pairs stated, which Lüngen and Sporleder call Feat. An absence that is stated is one, and so
    #: is each rewrite of a sound rule.
    pairs: int
    links: int
    #: The root included.
    classes: int
    #: Classes + entries.
    nodes: int
    #: The mean number of links from the root to an entry, by its longest way.
    path_length: float

    @property
    def size(self) -> int:
        return self.pairs + self.links


def present_pairs(pairs: Pairs) -> Pairs:
    """Leave out an entry's absences, and the forms that are built on them."""
    shown = pairs
    if UNRECORDED in pairs:
        shown = with_unrecorded(pairs | unrecorded_cells(pairs[UNRECORDED]), {})
    if ABSENCE not in pairs.values():
        return without_absences(shown)
    return {path: value for path, value in shown.items() if _is_present(value, pairs)}


def _is_present(value: Value, pairs: Pairs) -> bool:
    try:
        return evaluate(value, pairs) != ABSENCE
    except Unresolved:
        # An entry that states all its forms needs no root for the stems that it inherits.
        return False


def stated_pairs(hierarchy: Hierarchy) -> tuple[int, int]:
    """Count the pairs of the classes, with the rewrites of sound rules, and of the entries."""
    calls = hierarchy.calls.keys()

    def count(nodes: list[Node]) -> int:
        unstated = sum(len(calls & node.features.keys()) for node in nodes) if calls else 0
        return sum(len(node.features) for node in nodes) - unstated

    rewrites = sum(len(rule.rewrites) for each in hierarchy.phonologies() for rule in each.rules)
    return count(hierarchy.classes) + rewrites, count(hierarchy.entries)


def baseline(hierarchy: Hierarchy) -> Baseline:
    distinct: set[tuple[Path, Value]] = set()
    calls, pairs_of, flat = hierarchy.calls, entry_pairs_in(hierarchy), 0
    for entry, count in tally(hierarchy.entries):
        pairs = present_pairs(pairs_of(entry))
        if calls:
            pairs = {path: value for path, value in pairs.items() if path not in calls}
        distinct.update(pairs.items())
        flat += count * len(pairs)
    return Baseline(len(hierarchy.entries), flat, len(distinct) + len(hierarchy.entries))


def measure(hierarchy: Hierarchy) -> Metrics:
    nodes = (*hierarchy.classes, *hierarchy.entries)
    depth: dict[str, int] = {}
    for node in hierarchy.classes:
        depth[node.name] = max((depth[parent] + 1 for parent in node.parents), default=0)
    total_depth = sum(depth[entry.parents[0]] + 1 for entry in hierarchy.entries)
    return Metrics(
        pairs=sum(stated_pairs(hierarchy)),
        links=sum(len(node.parents) for node in nodes),
        classes=len(hierarchy.classes),
        nodes=len(nodes),
        path_length=total_depth / max(1, len(hierarchy.entries)),
    )
