"""How the parts of a dictionary's entry keep their order, and what a repeated one becomes."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from lexconv.model import Group, Pairs
from lexconv.model.pairs import TooDeep, flatten, member_value
from lexconv.model.structure import Structure
from lexconv.model.values import EMPTY_LIST

#: The names of a node's parts in their order, where that is not the usual one.
ORDER = "{order}"
#: Each item lengthens the paths of a list, which are limited, so a longer run is a tuple.
_LONGEST_LIST = 25


def token(feature: str) -> str:
    """Spell a feature as one word, without the spaces that its name may hold."""
    return "_".join(feature.split())


def runs(names: Iterable[str]) -> tuple[str, ...]:
    """Name each run of like parts once.

    >>> runs(["def", "def", "usg", "def"])
    ('def', 'usg', 'def')
    """
    return tuple(name for name, _ in groupby(names))


def order_of(names: Iterable[str]) -> Structure:
    """Make the value at ORDER."""
    return Structure(" ".join(map(token, names)))


def repeated(parts: Sequence[Structure], longest_list: int) -> Structure:
    """Join the parts that have one name: texts as variants, and others as a list or a tuple."""
    if len(parts) == 1:
        return parts[0]
    texts = tuple(p.value for p in parts if isinstance(p.value, str) and not p.features)
    if len(texts) == len(parts):
        return Structure(Group("variants", texts))
    if len(parts) > longest_list:
        return Structure(Group("tuple", tuple(member_value(flatten(part)) for part in parts)))
    return Structure.of_list(parts, Structure(EMPTY_LIST))


def entry_pairs(build: Callable[[int], Structure]) -> Pairs:
    """Flatten the entry that `build` makes when it is told the longest list. May raise TooDeep."""
    try:
        return flatten(build(_LONGEST_LIST))
    except TooDeep:
        # Lists inside lists have added up, so all repeated parts are tuples.
        return flatten(build(1))
