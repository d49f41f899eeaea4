"""Defines the nodes of the tree under search, and finds the cheapest pairs for each class.

Choosing defaults for a given tree is the small parsimony problem, solved as in Hartigan, "Minimum
Mutation Fits to a Given Tree", Biometrics, 1973: values are voted up the tree, and ties are settled
downwards. Without defaults, a class is just the intersection of its children.
"""

from lexconv.induction.compact.bitsets import BitLayout
from lexconv.induction.hierarchy import Branch

KEY_MASK = (1 << 32) - 1


class SearchNode:
    """Represents a class, or a leaf for an `item`: a row, or a class that is left as it is.

    Each set of pairs is an integer laid out by `BitLayout`. The top and any node cut off are
    their own parents. A class that was dropped has no children.
    """

    __slots__ = (
        "allowed",  # the pairs that an ancestor may hold
        "below",  # at least the pairs of all the leaves below
        "best",  # each attribute's most voted values, any of which is cheapest for the subtree
        "children",
        "fan",  # the children's weights, summed
        "item",
        "key",  # a hash of content, which seeds each random choice
        "members",
        "near",  # the values that are at most one vote short of the best
        "optimal",  # the values that the node has in some cheapest choice for the whole tree
        "parent",
        "peaks",  # the votes of the best values, in binary: digit i fills the fields where it is 1
        "subclasses",  # the children that are not leaves
        "votes",  # how many children have each pair among their best, in binary likewise
        "weight",  # the entries of a row, or else 1
    )

    def __init__(self, key: int, item: int | Branch | None = None) -> None:
        self.key = key & KEY_MASK
        self.item = item
        self.parent: SearchNode = self
        self.children: list[SearchNode] = []
        self.subclasses: list[SearchNode] = []
        self.votes: list[int] = []
        self.peaks: list[int] = []
        self.allowed = self.below = self.best = self.near = self.optimal = 0
        self.fan = self.members = 0
        self.weight = 1


def revote(votes: list[int], old: int, new: int, weight: int) -> None:
    """Move `weight` votes from the pairs of one set to those of another."""
    changed = old ^ new
    lowest = 0
    while weight:
        if weight & 1:
            digit, carry = lowest, changed
            while carry:
                while digit >= len(votes):
                    votes.append(0)
                before = votes[digit]
                votes[digit] = before ^ carry
                carry &= before ^ old
                digit += 1
        weight >>= 1
        lowest += 1


def recount(node: SearchNode, layout: BitLayout, widen: bool = True) -> None:
    """Work out a class's best values from its votes; with `widen`, its allowed ones too."""
    allowed = node.allowed
    if widen:
        allowed = layout.values
        for child in node.children:
            allowed &= child.allowed
        node.allowed = allowed
    if not layout.has_defaults:
        node.best = allowed
        return
    fill = layout.fill
    votes = node.votes
    best, voted = allowed, 0
    peaks = []
    for digit in reversed(votes):
        ahead = best & digit
        peak = fill(ahead)
        best ^= best & peak ^ ahead
        voted |= peak
        peaks.append(peak)
    peaks.reverse()
    # Subtract 1 from each attribute's peak, and see which values have just that many votes.
    borrow, apart = allowed, 0
    for digit, peak in zip(votes, peaks):  # noqa: B905
        apart |= digit ^ peak ^ borrow
        borrow ^= borrow & peak
    node.near = best | allowed ^ allowed & apart
    node.best = best & voted
    node.peaks = peaks


def chosen_pairs(
    top: SearchNode, layout: BitLayout, given: int, *, top_is_given: bool
) -> list[tuple[SearchNode, int, int]]:
    """List each node with one cheapest choice of pairs for it and for its parent."""
    fill, one_each = layout.fill, layout.one_each

    def choose(node: SearchNode, above: int) -> int:
        if not (node.children and layout.has_defaults):
            return node.best
        # A default is stated only where it saves a pair.
        agreed = 0
        for peak in node.peaks[1:]:
            agreed |= peak
        changed = agreed & ~fill(above & node.near)
        return above & ~changed | one_each(node.best & changed)

    chosen = [(top, given if top_is_given else choose(top, given), given)]
    for node, pairs, _ in chosen:
        chosen += ((child, choose(child, pairs), pairs) for child in node.children)
    return chosen
