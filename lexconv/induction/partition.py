"""Cuts a table and its tree into parts that are searched apart, and joins the results again.

A part is an ordinary table with its own tree. Its pairs are numbered anew, which keeps the bit
sets of a search narrow.
"""

from collections.abc import Iterable
from typing import NamedTuple

from lexconv.induction.hierarchy import Branch, Graph, as_graph
from lexconv.induction.table import Row, Table

#: A block has at most this many rows, so that the time of a move does not grow with the lexicon.
MOST_ROWS = 5000
#: With fewer distinct rows than this, a search can find nothing better than the tree.
_FEWEST_ROWS = 3


class Region(NamedTuple):
    """Some classes of a tree, the top one first, and the rows that hang from them, by number."""

    classes: list[int]
    rows: list[int]


class Part:
    """A region of a tree, recoded as a `table` and a `tree` of its own.

    Only the given `pairs` are kept. Rows that differ in none of them become one row.
    """

    def __init__(self, table: Table, tree: Graph, region: Region, pairs: Iterable[int]) -> None:
        self.region = region
        self.pairs = sorted(pairs)
        code_of = {pair: code for code, pair in enumerate(self.pairs, 1)}.get
        numbers = {old: new for new, old in enumerate(region.classes)}

        def recode(row: Row) -> Row:
            return tuple(filter(None, map(code_of, row)))

        members: dict[Row, list[int]] = {}
        homes: dict[Row, int] = {}
        for member in region.rows:
            row, home = recode(table.rows[member]), tree.homes[member]
            members.setdefault(row, []).append(member)
            if row not in homes or len(tree.intents[home]) > len(tree.intents[homes[row]]):
                homes[row] = home
        #: For each row of the part, the rows of the whole table that it stands for.
        self.members = list(members.values())
        self.table = table.recoded(self.pairs, list(members), list(map(table.weight, self.members)))
        self.tree = Graph(
            [recode(tree.intents[number]) for number in region.classes],
            [(), *((numbers[tree.parents[number][0]],) for number in region.classes[1:])],
            [numbers[home] for home in homes.values()],
        )


class Assembly:
    """Builds a `graph` from the classes of a tree that stay and from what is found for each part.

    The top class of each region stays, and so does every class that is in no region.
    """

    def __init__(self, tree: Graph, regions: Iterable[Region]) -> None:
        replaced = {number for region in regions for number in region.classes[1:]}
        staying = [number for number in range(len(tree.intents)) if number not in replaced]
        self._numbers = numbers = {old: new for new, old in enumerate(staying)}
        self.graph = Graph(
            [tree.intents[number] for number in staying],
            [tuple(numbers[parent] for parent in tree.parents[number]) for number in staying],
            [numbers.get(home, 0) for home in tree.homes],
        )

    def insert(self, part: Part, found: Graph) -> None:
        """Add a hierarchy over a part's table below that part's top class, in the old codes."""
        graph = self.graph
        numbers = [self._numbers[part.region.classes[0]]]
        for intent, parents in zip(found.intents[1:], found.parents[1:], strict=True):
            numbers.append(len(graph.intents))
            graph.intents.append(tuple(part.pairs[code - 1] for code in intent))
            graph.parents.append(tuple(numbers[parent] for parent in parents))
        for members, home in zip(part.members, found.homes, strict=True):
            for member in members:
                graph.homes[member] = numbers[home]


def parts_below(table: Table, root: Branch, tops: set[Branch]) -> tuple[Assembly, list[Part]]:
    """Make a part of what lies below each of the `tops`, with only the pairs that recur there."""
    branches = list(root.walk())
    tree = as_graph(branches, table)
    parts = []
    for first, top in enumerate(branches):
        if top in tops:
            below = list(top.walk())
            rows = [row for branch in below for row in branch.rows]
            recurring = {pair for pair, count in table.count(rows).items() if count > 1}
            region = Region(list(range(first, first + len(below))), rows)
            part = Part(table, tree, region, recurring - table.unique)
            if len(part.members) >= _FEWEST_ROWS:
                parts.append(part)
    return Assembly(tree, (part.region for part in parts)), parts


def blocks(tree: Graph) -> list[Region]:
    """Cut a tree into regions of at most MOST_ROWS rows, which share no class but their top.

    A class with more rows than that stays, and what hangs from it is spread over several regions.

    >>> blocks(Graph([(), (1,)], [(), (0,)], [1, 1, 0]))
    [Region(classes=[0, 1], rows=[0, 1, 2])]
    """
    parent_of = [0, *(parents[0] for parents in tree.parents[1:])]
    held = [0] * len(parent_of)
    for home in tree.homes:
        held[home] += 1
    for child in reversed(range(1, len(held))):
        held[parent_of[child]] += held[child]

    regions: list[Region] = []
    filling: dict[int, tuple[Region, int]] = {}

    def region_below(top: int, rows: int) -> Region:
        if top not in filling or filling[top][1] + rows > MOST_ROWS:
            regions.append(Region([top], []))
            filling[top] = regions[-1], 0
        region, load = filling[top]
        filling[top] = region, load + rows
        return region

    region_of: dict[int, Region] = {}
    for child, parent in enumerate(parent_of[1:], 1):
        if held[child] <= MOST_ROWS:
            region_of[child] = region_of.get(parent) or region_below(parent, held[child])
            region_of[child].classes.append(child)
    for row, home in enumerate(tree.homes):
        (region_of.get(home) or region_below(home, 1)).rows.append(row)
    return regions
