"""Sort and walk a hierarchy that is given as a mapping from each node to its parents.

A parent that is no key of the mapping is defined elsewhere, and is passed over.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, TypeVar

T = TypeVar("T", bound=Hashable)


class Cycle(Exception):
    """A node inherits from itself.

    In `cycle`, each node is followed by one of its parents, and the last node is the first again.
    """

    def __init__(self, cycle: Sequence[Any]) -> None:
        super().__init__(cycle)
        self.cycle = cycle


def parents_first(parents: Mapping[T, Iterable[T]]) -> list[T]:
    """List the nodes so that each comes after its parents, in the given order if that will do.

    >>> parents_first({"noun": ["word"], "word": []})
    ['word', 'noun']
    >>> parents_first({"hen": ["egg"], "egg": ["hen"]})
    Traceback (most recent call last):
    lexconv.model.order.Cycle: ['hen', 'egg', 'hen']
    """
    places = {node: place for place, node in enumerate(parents)}
    graph = {node: [p for p in above if p in places] for node, above in parents.items()}
    if all(places[parent] < places[node] for node, above in graph.items() for parent in above):
        return list(graph)
    try:
        return list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        raise Cycle(error.args[1][::-1]) from None


def reachable(starts: Iterable[T], links: Mapping[T, Iterable[T]]) -> set[T]:
    """Collect some nodes and all above them, or all below them if `links` leads to children.

    >>> sorted(reachable(["noun"], {"noun": ["word"], "verb": ["word"], "word": ["sign"]}))
    ['noun', 'sign', 'word']
    """
    found = set(starts)
    pending = list(found)
    while pending:
        for node in links.get(pending.pop(), ()):
            if node not in found:
                found.add(node)
                pending.append(node)
    return found


def lineages(parents: Mapping[T, Iterable[T]]) -> dict[T, frozenset[T]]:
    """Give each node the set of itself and its ancestors. The mapping must have parents first.

    >>> sorted(lineages({"sign": [], "word": ["sign"], "noun": ["word"]})["word"])
    ['sign', 'word']
    """
    found: dict[T, frozenset[T]] = {}
    for node, above in parents.items():
        found[node] = frozenset({node}).union(*(found.get(parent, ()) for parent in above))
    return found
