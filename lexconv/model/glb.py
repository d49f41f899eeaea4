"""Count the greatest lower bound (GLB) types that a TDL compiler adds to a hierarchy.

A compiler adds a type for each set of common subclasses that no class heads. Here classes are
numbered: the root is 0, and parents come before children. A set of classes is an integer with a
bit for each member, and a class's *code* is the set of itself and the classes below it.
"""

from collections.abc import Sequence
from math import inf

from lexconv.model.hierarchy import Hierarchy


def count_glbs(hierarchy: Hierarchy, limit: int | None = None) -> int:
    """Count the types that a compiler adds, or give `limit` + 1 for any number past `limit`.

    Entries are instances, not types, so they play no part.
    """
    number = {node.name: index for index, node in enumerate(hierarchy.classes)}
    return count_missing([[number[name] for name in c.parents] for c in hierarchy.classes], limit)


def count_missing(parents: Sequence[Sequence[int]], limit: int | None = None) -> int:
    """Count the same for numbered classes. Here 1 and 2 have two highest common subclasses:

    >>> count_missing([[], [0], [0], [1, 2], [1, 2]])
    1
    """
    missing = len(missing_codes(parents, _short_codes(parents), limit))
    return missing if limit is None else min(missing, limit + 1)


def missing_codes(
    parents: Sequence[Sequence[int]], codes: Sequence[int], limit: int | None = None
) -> set[int]:
    """Find the intersections of codes that are no class's code. The search may stop past `limit`.

    >>> codes = [0b11111, 0b01011, 0b00111, 0b00010, 0b00001]
    >>> [bin(code) for code in missing_codes([[], [0], [0], [1, 2], [1, 2]], codes)]
    ['0b11']
    """
    # A code of one bit has no intersection but itself.
    branching = [c for c, code in enumerate(codes) if code.bit_count() > 1]
    if not branching:
        return set()
    children: dict[int, list[int]] = {c: [] for c in branching}
    # Small classes are taken first, while there are few sets to intersect them with.
    for child in sorted(branching[1:], key=lambda c: -codes[c].bit_count()):
        children[parents[child][0]].append(child)

    # The walk follows first parents. Each class on its path holds the sets found so far, cut down
    # to its own code, so that a child need not look at the rest of the hierarchy.
    known = set(codes)
    most = inf if limit is None else limit + len(known)
    path = [(children[0], {codes[0]})]
    while True:
        waiting, found = path[-1]
        if len(found) > most or (not waiting and len(path) == 1):
            return found - known
        if waiting:
            child = waiting.pop()
            path.append((children[child], set(map(codes[child].__and__, found)) - {0}))
        else:
            path.pop()
            path[-1][1].update(found)


def _short_codes(parents: Sequence[Sequence[int]]) -> list[int]:
    """Give bits only to the classes that have several parents, or several children with codes.

    The other classes make no difference to the number of GLBs.
    """
    codes = [0] * len(parents)
    coded_children = [0] * len(parents)
    bit = 1
    for child in reversed(range(len(parents))):
        if len(parents[child]) > 1 or coded_children[child] > 1:
            codes[child] |= bit
            bit <<= 1
        if code := codes[child]:
            for parent in parents[child]:
                codes[parent] |= code
                coded_children[parent] += 1
    return codes
