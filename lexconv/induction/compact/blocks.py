"""Walks a large tree in blocks, so that the time of a move does not grow with the lexicon.

The blocks are rearranged in place, and a finished block is one leaf of the block above it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from lexconv.induction.hierarchy import Branch, member_counts
from lexconv.induction.table import Row, Table

#: A block's load is the pairs of its rows, and more for each row and for each distinct pair:
#: the rows set the number of places to try, and the distinct pairs the width of the bit sets.
_ROW_LOAD = 40
_PAIR_LOAD = 50
MOST_LOAD = 400_000


class Block(NamedTuple):
    """Covers the classes from `top` down to the `closed` ones, which come with their member counts.

    `inherited` is what the top's parent holds, or None if the top's own pairs must stay.
    """

    top: Branch
    closed: dict[Branch, int]
    inherited: Row | None


def blocks(top: Branch, inherited: Row | None, table: Table, most_load: int) -> Iterator[Block]:
    """Yield the blocks from the bottom up. The caller rearranges each before it takes the next."""
    members = member_counts(top, table)
    closed: dict[Branch, int] = {}
    loads: dict[Branch | int, int] = {}
    counts = table.count([row for branch in members for row in branch.rows])
    rarity = {
        pair: 1 / n if n > 1 and pair not in table.unique else 0 for pair, n in counts.items()
    }

    def rarest_pair(row: int) -> tuple[float, int]:
        return max(((rarity[pair], pair) for pair in table.rows[row]), default=(0, 0))

    for branch in top.upwards():
        for row in branch.rows:
            distinct = table.weights[row] * sum(map(rarity.__getitem__, table.rows[row]))
            loads[row] = _ROW_LOAD + len(table.rows[row]) + round(_PAIR_LOAD * distinct)
        load = sum(loads[row] for row in branch.rows) + sum(loads[c] for c in branch.children)
        for child in sorted(branch.children, key=lambda child: -loads[child]):
            if load <= most_load or loads[child] < most_load // 4:
                break
            yield Block(child, closed, branch.pairs)
            closed[child] = members[child]
            load -= loads[child] - _ROW_LOAD
            loads[child] = _ROW_LOAD
        loads[branch] = load
        if load > most_load:
            # Rows that have a rare pair in common must get into the same share.
            items: list[Branch | int] = [*branch.children, *sorted(branch.rows, key=rarest_pair)]
            shares = _shares(branch, items, loads, load // (load // most_load + 1))
            yield from (Block(share, closed, None) for share in shares)
            branch.children = [child for share in shares for child in share.children]
            branch.rows = [row for share in shares for row in share.rows]
            closed[branch], loads[branch] = members[branch], _ROW_LOAD
    if top not in closed:
        yield Block(top, closed, inherited)


def _shares(
    branch: Branch, items: list[Branch | int], loads: dict[Branch | int, int], each: int
) -> list[Branch]:
    """Spread the children of a class that has too many over several copies of that class."""
    shares: list[Branch] = []
    room = -1
    for item in items:
        if room < 0:
            shares.append(Branch(branch.pairs))
            room = each
        room -= loads[item]
        if isinstance(item, Branch):
            shares[-1].children.append(item)
        else:
            shares[-1].rows.append(item)
    return shares
