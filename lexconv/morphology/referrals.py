"""Finds the cells that are the same form as another, in paradigm after paradigm."""

from collections import defaultdict
from collections.abc import Sequence

from lexconv.model import Pairs, Path, Value
from lexconv.model.order import reachable

#: Only this many of the cells that share a form are compared, the first.
_MOST_ALIKE = 12


def referrals(rows: Sequence[Pairs], cells: Sequence[Path]) -> dict[Path, list[Path]]:
    """Give for each cell those that it refers to, where the form is the same, the best first.

    A referral must stand for several of the cell's rules, or else it only hides one.

    >>> rows = [{"nom": each, "acc": each} for each in ("um", "e")] + [{"nom": "a", "acc": "am"}]
    >>> referrals(rows, ["nom", "acc"])
    {'acc': ['nom']}
    """
    #: For each cell and each of its values, the other cells that always have the same.
    same: dict[Path, dict[Value, set[Path]]] = defaultdict(dict)
    for row in rows:
        alike: dict[Value, list[Path]] = defaultdict(list)
        for cell in cells:
            if cell in row:
                alike[row[cell]].append(cell)
        for value, group in alike.items():
            for cell in group:
                others = set(group[:_MOST_ALIKE]) - {cell}
                same[cell][value] = same[cell].get(value, others) & others
    place = {cell: number for number, cell in enumerate(cells)}
    pairs = {(cell, other) for cell, own in same.items() for each in own.values() for other in each}
    sources: dict[Path, list[Path]] = defaultdict(list)

    def merit(pair: tuple[Path, Path]) -> tuple[int, bool, int, int]:
        cell, source = pair
        replaced = sum(source in others for others in same[cell].values())
        return replaced, place[source] < place[cell], -place[source], -place[cell]

    for cell, source in sorted(pairs, key=merit, reverse=True):
        # A cell that others refer to is a principal part, and looks to no later one.
        is_principal = place[cell] < place[source] and any(cell in s for s in sources.values())
        is_circular = cell in reachable([source], sources)
        if merit((cell, source))[0] > 1 and not (is_principal or is_circular):
            sources[cell].append(source)
            same[cell] = {value: each for value, each in same[cell].items() if source not in each}
    return {cell: own for cell, own in sources.items() if own}
