"""Check whether two hierarchies hold the same entries, whatever their classes."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import compress, islice, zip_longest
from operator import ne
from typing import NamedTuple

from lexconv.errors import Problem, VerificationError
from lexconv.model import Hierarchy, Node, Pairs, Path, Value, paths
from lexconv.model.alike import likenesses
from lexconv.model.inheritance import full_entries, full_pairs_in
from lexconv.model.notation import display
from lexconv.model.values import same_value, settled

_MOST_REMEMBERED = 100_000
_MOST_REPORTED = 20


class Difference(NamedTuple):
    """Holds the two values that an entry has at one path, with None for an absent one.

    Where a whole entry is missing, `path` is None and the side that has it holds its name.
    """

    entry: str
    path: Path | None
    left: Value | None
    right: Value | None

    def describe(self, left_name: str, right_name: str) -> str:
        """Put the difference in a sentence that calls the two sides by these names."""
        if self.path is None:
            return f"{self.entry}: only in {right_name if self.left is None else left_name}"
        left, right = ("absent" if v is None else display(v) for v in (self.left, self.right))
        place = f"{self.entry}: {paths.label(self.path)}"
        return f"{place} is {left} in {left_name}, {right} in {right_name}"


def differences(left: Hierarchy, right: Hierarchy) -> Iterator[Difference]:
    """Yield each difference between the full entries, which are matched by name in any order.

    >>> from lexconv.model import ROOT, Node
    >>> one, other = (Hierarchy.flat([Node("See", (ROOT,), {"gender": g})]) for g in "mf")
    >>> list(differences(one, other))
    [Difference(entry='See', path='gender', left='m', right='f')]
    """
    lefts, rights = _by_name(left), _by_name(right)
    for name in lefts | rights:
        ours, theirs = _without_matches(lefts.get(name, []), rights.get(name, []))
        for one, other in zip_longest(ours, theirs):
            if one is None or other is None:
                yield Difference(name, None, *((None, name) if one is None else (name, None)))
            else:
                yield from _pair_differences(name, one, other, same_value)


def verify(original: Hierarchy, read_back: Hierarchy, output: str = "the output") -> None:
    """Raise VerificationError unless both have the same full entries in the same order.

    Names, values and the kinds of values must agree. Messages call the second hierarchy `output`.

    >>> from lexconv.model import ROOT, Node
    >>> one, other = (Hierarchy.flat([Node("See", (ROOT,), {"gender": g})]) for g in "mf")
    >>> verify(one, one)
    >>> try:
    ...     verify(one, other)
    ... except VerificationError as error:
    ...     print(error)
    the output: verification failed: See: gender is m in the input, f in the output
    """
    if found := list(islice(_losses(original, read_back), _MOST_REPORTED)):
        raise VerificationError(*(Problem(f"verification failed: {m}", output) for m in found))


def lost_values(original: Node, read_back: Node) -> list[Difference]:
    """List the values of a full entry that have not come back as they were."""
    return list(_pair_differences(original.name, original.features, read_back.features, _came_back))


def _losses(original: Hierarchy, read_back: Hierarchy) -> Iterator[str]:
    names = [entry.name for entry in original.entries]
    names_back = [entry.name for entry in read_back.entries]
    if names != names_back:
        counts, counts_back = Counter(names), Counter(names_back)
        yield from (f"entry {name} is missing" for name in counts - counts_back)
        yield from (f"entry {name} is not in the input" for name in counts_back - counts)
        if counts == counts_back:
            moved = next(a for a, b in zip(names, names_back, strict=True) if a != b)
            yield f"entry {moved} is out of order"
        return
    # Most values recur, so what each has rightly come back as is remembered.
    known: dict[Value, Value] = {}
    ours, theirs = original.entries, read_back.entries
    our_pairs, their_pairs = full_pairs_in(original), full_pairs_in(read_back)
    # Where both sides are alike to two that agreed, there is nothing new to compare.
    agreed: set[object] = set()
    keys = zip(likenesses(ours), likenesses(theirs), strict=True)
    for key, one, other in zip(keys, ours, theirs, strict=True):
        if key in agreed:
            continue
        left, right = our_pairs(one), their_pairs(other)
        if left != right and not _all_came_back(left, right, known):
            for difference in _pair_differences(one.name, left, right, _came_back):
                yield difference.describe("the input", "the output")
        elif len(agreed) < _MOST_REMEMBERED:
            agreed.add(key)


def _all_came_back(original: Pairs, read_back: Pairs, known: dict[Value, Value]) -> bool:
    values, found = original.values(), list(map(read_back.get, original))
    for value, back in compress(
        zip(values, found, strict=True), map(ne, found, map(known.get, values, values))
    ):
        if back is None or not _came_back(value, back):
            return False
        if len(known) < _MOST_REMEMBERED:
            known[value] = back
    return len(original) == len(read_back)


def _came_back(original: Value, read_back: Value) -> bool:
    # Text that stands for an atom or a string must be read as that kind in the next conversion.
    return original == read_back or same_value(original, settled(read_back))


def _pair_differences(
    name: str, left: Pairs, right: Pairs, same: Callable[[Value, Value], bool]
) -> Iterator[Difference]:
    if left == right:
        return
    for path in left | right:
        one, other = left.get(path), right.get(path)
        if one != other and (one is None or other is None or not same(one, other)):
            yield Difference(name, path, one, other)


def _by_name(hierarchy: Hierarchy) -> dict[str, list[Pairs]]:
    entries: dict[str, list[Pairs]] = {}
    for entry, pairs in zip(hierarchy.entries, full_entries(hierarchy), strict=True):
        entries.setdefault(entry.name, []).append(pairs)
    return entries


def _without_matches(ours: list[Pairs], theirs: list[Pairs]) -> tuple[list[Pairs], list[Pairs]]:
    """Homographs may come in another order, so set aside those that have an equal."""
    if len(ours) + len(theirs) <= 2:
        return ours, theirs
    unmatched, left_over = [], list(theirs)
    for one in ours:
        for position, other in enumerate(left_over):
            if not any(_pair_differences("", one, other, same_value)):
                del left_over[position]
                break
        else:
            unmatched.append(one)
    return unmatched, left_over
