"""Holds the hierarchy that the search changes, with sets of pairs as the bits of integers."""

from collections.abc import Iterable, Iterator

from lexconv.induction.hierarchy import Graph
from lexconv.induction.table import Row, Table

_PRIME = 2**31 - 1


class Node:
    """Represents a row, a class, or a row that is also a class.

    A row becomes a class, at the cost of one more link, by taking a child or a second parent.
    With `stays_class` it is one anyway, since its entries are too many to state its pairs each.
    Dictionaries serve as sets that keep their order.
    """

    __slots__ = (
        "children",
        "glbs",
        "joins",
        "key",
        "lineage",
        "own",
        "pairs",
        "parents",
        "stays_class",
        "weight",
    )

    def __init__(self, pairs: int, key: int) -> None:
        self.pairs = pairs
        self.own = pairs
        self.weight = 0
        self.stays_class = False
        self.parents: list[Node] = []
        self.children: dict[Node, None] = {}
        #: A hash that seeds each random choice, so that a distant edit changes no choice here.
        self.key = key % _PRIME
        #: A bit for each join (a class with several parents) at or below this node.
        self.joins = 0
        #: Of a join, itself and its ancestors.
        self.lineage: frozenset[Node] = frozenset()
        #: The GLB types that were due to this node when they were last counted.
        self.glbs = 0

    def is_leaf_row(self) -> bool:
        """Whether nothing but a second parent would make this node a class."""
        return not (self.children or self.stays_class)

    def is_class(self) -> bool:
        """Whether the node would be written as a class."""
        return bool(self.children) or self.stays_class or len(self.parents) != 1

    def size(self) -> int:
        """Count the pairs and links of the node and of the entries that hang from it."""
        if self.is_class():
            return len(self.parents) + self.own.bit_count() + self.weight
        return self.weight * (1 + self.own.bit_count())


class Dag:
    """Links the nodes into a directed acyclic graph, which starts as a copy of a tree.

    After `settle`, each parent gives its child two pairs or more that no other parent gives, and
    each class that is no row has two children or more.
    """

    def __init__(self, table: Table, tree: Graph) -> None:
        self._common = tree.intents[0]
        uncommon = ~_bits(self._common)
        self._changed: list[Node] = []
        self._moved: dict[Node, None] = {}
        self.nodes: dict[Node, None] = {}
        self.root = Node(0, 1)
        #: The join that each bit of `Node.joins` stands for, and the reverse.
        self.join_at: dict[int, Node] = {}
        self._places: dict[Node, int] = {}
        #: How many times the lineage of a join has changed.
        self.rejoined = 0

        def add(pairs: Row, parent: Node) -> Node:
            key = sum(map(table.hashes.__getitem__, pairs))
            return self.add(_bits(pairs) & uncommon, key, [parent])

        classes = [self.root]
        for intent, (parent,) in zip(tree.intents[1:], tree.parents[1:], strict=True):
            classes.append(add(intent, classes[parent]))
        self._rows: list[int] = []
        for row, weight, home in zip(table.rows, table.weights, tree.homes, strict=True):
            node = add(row, classes[home])
            self._rows.append(node.pairs)
            node.weight = weight
            node.stays_class = weight > 1 and not node.own
        self.settle()

    def add(self, pairs: int, key: int, parents: list[Node]) -> Node:
        """Make a node with these pairs below some parents."""
        node = Node(pairs, key)
        self.nodes[node] = None
        self.link(node, parents)
        return node

    def link(self, node: Node, parents: Iterable[Node]) -> None:
        """Give a node those of the parents that pay for their links."""
        kept = _paying(parents) or [self.root]
        self._changed.append(node)
        if kept != node.parents:
            self._unlink(node)
            node.parents = kept
            for parent in kept:
                parent.children[node] = None
        node.own = node.pairs & ~pairs_of(kept)

    def resize(self, node: Node, pairs: int, parents: Iterable[Node]) -> None:
        """Change a class's pairs to some others that all its children have."""
        same = pairs == node.pairs
        node.pairs = pairs
        self.link(node, parents)
        if not same:
            for child in list(node.children):
                self.link(child, child.parents)

    def split(self, node: Node, within: int, key: int) -> Node:
        """Make a new class above a node, from those of its pairs and parents that lie `within`."""
        taken = [parent for parent in node.parents if not parent.pairs & ~within]
        upper = self.add(node.own & within | pairs_of(taken), mixed(key, node.key), taken)
        self.link(node, [upper, *(parent for parent in node.parents if parent not in taken)])
        return upper

    def bypass(self, node: Node) -> None:
        """Hand a node's children to its parents."""
        for child in list(node.children):
            self.link(child, [*(p for p in child.parents if p is not node), *node.parents])

    def settle(self) -> None:
        """Remove the classes that the latest changes made useless, and index the joins again."""
        while self._changed:
            node = self._changed.pop()
            if node not in self.nodes:
                continue
            if not node.own and len(node.parents) == 1:
                node.parents[0].weight += node.weight
                node.parents[0].stays_class |= node.weight > 1
            elif node.weight or len(node.children) > 1:
                continue
            else:
                # A row of several entries takes the place of a class that served it alone.
                for child in node.children:
                    child.stays_class |= child.weight > 1
            self.bypass(node)
            self._unlink(node)
            node.parents = []
            del self.nodes[node]
        self.index_joins()

    def size(self) -> int:
        """Count the pairs and links of the whole hierarchy."""
        return self.root.weight + sum(map(Node.size, self.nodes))

    def classes(self) -> list[Node]:
        """List the classes, parents first."""
        return in_order(filter(Node.is_class, (self.root, *self.nodes)))

    def _unlink(self, node: Node) -> None:
        for parent in node.parents:
            del parent.children[node]
        self._changed += node.parents
        self._moved[node] = None

    def joins_below(self, node: Node) -> list[Node]:
        """List the classes with several parents at or below a node."""
        return [self.join_at[place] for place in codes_of(node.joins)]

    def index_joins(self) -> None:
        """Bring `joins` and `lineage` up to date with the nodes that have moved."""
        stale = 0
        for node in self._moved:
            if len(node.parents) > 1 and node not in self._places:
                taken = self.root.joins | stale
                place = (~taken & (taken + 1)).bit_length() - 1
                self._places[node], self.join_at[place] = place, node
                stale |= 1 << place
            stale |= node.joins
        self._moved.clear()
        self.rejoined += stale.bit_count()
        for place in codes_of(stale):
            join = self.join_at[place]
            lineage = frozenset(lineage_of([join]) if len(join.parents) > 1 else ())
            for ancestor in join.lineage ^ lineage:
                ancestor.joins ^= 1 << place
            join.lineage = lineage
            if not lineage:
                del self._places[join], self.join_at[place]

    def graph(self) -> Graph:
        """Give the hierarchy as it is now, in the table's codes."""
        classes = self.classes()
        number = {node: index for index, node in enumerate(classes)}
        homes = {
            node.pairs: number[node if node in number else node.parents[0]]
            for node in (self.root, *self.nodes)
            if node.weight
        }
        return Graph(
            [tuple(sorted((*self._common, *codes_of(node.pairs)))) for node in classes],
            numbered_parents(classes),
            [homes[row] for row in self._rows],
        )


def pairs_of(nodes: Iterable[Node]) -> int:
    """Give the union of the nodes' pairs."""
    pairs = 0
    for node in nodes:
        pairs |= node.pairs
    return pairs


def lineage_of(nodes: Iterable[Node], stop: Node | None = None) -> set[Node]:
    """Collect the nodes and their ancestors, except those that are reached only through `stop`."""
    lineage: set[Node] = set()
    waiting = list(nodes)
    for node in waiting:
        if node not in lineage:
            lineage.add(node)
            if node is not stop:
                waiting += node.parents
    return lineage


def in_order(nodes: Iterable[Node]) -> list[Node]:
    """Sort nodes by their number of pairs, which puts parents before their children."""
    return sorted(nodes, key=_rank)


def numbered_parents(classes: list[Node]) -> list[tuple[int, ...]]:
    """Give each class's parents as positions in the list."""
    number = {node: index for index, node in enumerate(classes)}
    return [tuple(map(number.__getitem__, node.parents)) for node in classes]


def mixed(key: int, other: int) -> int:
    """Hash two numbers, in a way that is the same on every machine."""
    return (key * 48271 + other) * (other | 1) % _PRIME


def _paying(parents: Iterable[Node]) -> list[Node]:
    kept = list(parents)
    if len(kept) > 1:
        kept = sorted(dict.fromkeys(kept), key=_rank, reverse=True)
        for parent in kept[::-1]:
            others = [other for other in kept if other is not parent]
            if others and (parent.pairs & ~pairs_of(others)).bit_count() < 2:
                kept = others
    return kept


def _rank(node: Node) -> tuple[int, int]:
    return node.pairs.bit_count(), node.key


def _bits(codes: Row) -> int:
    return sum([1 << code for code in codes])


def codes_of(bits: int) -> Iterator[int]:
    """Yield the positions of the bits that are set, the highest first."""
    while bits:
        code = bits.bit_length() - 1
        bits ^= 1 << code
        yield code
