"""Do a job once for all the nodes that are alike.

Nodes are alike if they have the same parents and the very same dictionary of pairs. A reader
gives one dictionary to the entries that repeat each other, as most rows of a large table do. Each
stage keeps them alike by using these functions, and its cost then follows the distinct entries.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import repeat
from operator import attrgetter
from typing import Protocol, Self, TypeVar

from lexconv.model.paths import Path
from lexconv.model.values import Value

_Pairs = dict[Path, Value]


class _Stating(Protocol):
    """Says what is needed of `hierarchy.Node`, whose module builds on this one."""

    parents: tuple[str, ...]
    features: _Pairs

    def stating(self, features: _Pairs) -> Self: ...


_Node = TypeVar("_Node", bound=_Stating)
_Result = TypeVar("_Result")
_FEATURES, _PARENTS = attrgetter("features"), attrgetter("parents")
_SAMPLE = 3000


def likenesses(nodes: Sequence[_Node]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Give each node a key, which is equal for those that are alike as long as they exist."""
    parents = map(tuple, map(_PARENTS, nodes))
    return zip(map(id, map(_FEATURES, nodes)), parents, strict=True)


def has_repeats(nodes: Sequence[_Node]) -> bool:
    """Tell whether it pays to look for nodes that are alike. If not, each is taken by itself."""
    sample = nodes[:: len(nodes) // _SAMPLE + 1]
    return len(set(map(id, map(_FEATURES, sample)))) < len(sample)


def tally(nodes: Sequence[_Node]) -> Iterable[tuple[_Node, int]]:
    """Give each of the `distinct` nodes with the number of those that it stands for."""
    if not has_repeats(nodes):
        return zip(nodes, repeat(1))
    return zip(distinct(nodes), Counter(likenesses(nodes)).values(), strict=True)


def distinct(nodes: Sequence[_Node]) -> Collection[_Node]:
    """Give one node for all that are alike, in the order in which they first occur."""
    if not has_repeats(nodes):
        return nodes
    return dict(zip(likenesses(nodes), nodes, strict=True)).values()


def distinct_pairs(nodes: Sequence[_Node]) -> Collection[_Pairs]:
    """Give each of the nodes' dictionaries once, in the order in which they first occur."""
    stated = list(map(_FEATURES, nodes))
    if not has_repeats(nodes):
        return stated
    return dict(zip(map(id, stated), stated, strict=True)).values()


def map_alike(compute: Callable[[_Node], _Result], nodes: Sequence[_Node]) -> Iterator[_Result]:
    """Give each node's result, which is computed only for the first of those that are alike.

    >>> from lexconv.model import Node
    >>> pairs = {"gender": "m"}
    >>> nouns = [Node(name, ("noun",), pairs) for name in ("Tag", "Hund")]
    >>> list(map_alike(lambda node: node.name, nouns))
    ['Tag', 'Tag']
    """
    if not has_repeats(nodes):
        yield from map(compute, nodes)
        return
    # Only results that are needed again are kept, since each may be large.
    uses = Counter(map(id, map(_FEATURES, nodes)))
    known: dict[object, _Result] = {}
    for key, node in zip(likenesses(nodes), nodes, strict=True):
        if key in known:
            yield known[key]
        elif uses[key[0]] > 1:
            yield known.setdefault(key, compute(node))
        else:
            yield compute(node)


def restated(nodes: Sequence[_Node], pairs_of: Callable[[_Node], _Pairs]) -> list[_Node]:
    """Copy the nodes with other pairs. Those that were alike stay so."""
    stated = zip(nodes, map_alike(pairs_of, nodes), strict=True)
    return [node if pairs is node.features else node.stating(pairs) for node, pairs in stated]


def separate(nodes: Sequence[_Node]) -> None:
    """Give each node a dictionary that none of the others has."""
    seen: set[int] = set()
    for node in nodes:
        if id(node.features) in seen:
            node.features = node.features.copy()
        else:
            seen.add(id(node.features))
