"""Grows a tree by Top-Down Attribute Selection (TDAS).

Lüngen and Sporleder, "Automatic Induction of Lexical Inheritance Hierarchies".
A class states what its members share, and is then split by the values of one attribute.
"""

from collections import Counter
from dataclasses import dataclass
from heapq import nsmallest
from math import log2

from lexconv.induction.hierarchy import Branch
from lexconv.induction.settings import Selection
from lexconv.induction.table import Row, Table

#: The share of a class's members that may override a value, where the user names none.
USUAL_EXCEPTIONS = 0.3

#: Subclasses with the counts of their pairs, and the rows that stay where they are.
_Split = tuple[list[tuple[Branch, Counter[int]]], list[int]]


@dataclass
class Tdas:
    """Runs the algorithm on a table. The other fields are the settings of the same names."""

    table: Table
    select: Selection = "noc"
    n_best: int = 1
    exceptions: float = 0
    no_nil: bool = False

    def grow(self, top: Branch) -> None:
        """Sort the rows that hang from a class into subclasses.

        >>> from lexconv.induction.table import encode
        >>> from lexconv.model import ROOT, Hierarchy, Node
        >>> entries = [Node("word", (ROOT,), {"gender": gender}) for gender in "mmff"]
        >>> coding = encode(Hierarchy.flat(entries), ["gender"], defaults=False)
        >>> root = Branch((), rows=[0, 1])
        >>> Tdas(coding.table).grow(root)
        >>> [coding.pairs[pair] for child in root.children for pair in child.pairs]
        [('gender', 'm'), ('gender', 'f')]
        """
        pending = [(top, self.table.count(top.rows))]
        while pending:
            branch, counts = pending.pop()
            splits = [self._split(branch, counts, a) for a in self._candidates(branch, counts)]
            if not splits:
                continue
            if len(splits) > 1:
                splits.sort(key=lambda split: -self._stated(branch, split))
            subclasses, branch.rows = splits[0]
            branch.children += [child for child, _ in subclasses]
            pending += subclasses

    def new_class(self, members: list[int], inherited: Row) -> Branch:
        """Make a class over some rows, with the pairs that they share and their defaults."""
        return Branch(self._pairs(members, inherited, self.table.count(members)), members)

    def _pairs(self, members: list[int], inherited: Row, counts: Counter[int]) -> Row:
        """Find the pairs that these members share, and the defaults that few of them override."""
        table = self.table
        total = table.weight(members)
        if not self.exceptions:
            return tuple(sorted({p for p, n in counts.items() if n == total} - table.unique))
        held = {table.attribute[pair]: pair for pair in inherited}
        bearers = self._bearers(counts)
        for pair, count in counts.items():
            attribute = table.attribute[pair]
            is_default = attribute in table.overridable and bearers[attribute] == total
            allowed = self.exceptions if is_default else 0
            if (total - count) / total <= allowed and count > 1 and pair not in table.unique:  # noqa: SIM102
                if count > counts[held.get(attribute, 0)]:
                    held[attribute] = pair
        return tuple(sorted(held.values()))

    def _bearers(self, counts: Counter[int]) -> dict[int, int]:
        """Count the members that have each attribute."""
        bearers: dict[int, int] = {}
        for attribute, count in zip(
            map(self.table.attribute.__getitem__, counts), counts.values(), strict=True
        ):
            bearers[attribute] = bearers.get(attribute, 0) + count
        return bearers

    def _candidates(self, branch: Branch, counts: Counter[int]) -> list[int]:
        """Pick the best attributes to split on. Of equal ones, the earlier column comes first."""
        table = self.table
        if len(branch.rows) < 2:
            return []
        total = table.weight(branch.rows)
        open_pairs = counts.keys() - branch.pairs - table.unique
        bearers = self._bearers(counts) if self.no_nil or self.select == "iig" else {}
        scores: dict[int, float] = {}
        for pair in open_pairs:
            attribute, count = table.attribute[pair], counts[pair]
            if 1 < count < total and (not self.no_nil or bearers[attribute] == total):
                scores[attribute] = max(count, scores.get(attribute, 0))
        if self.select == "iig":
            # Entropy falls as the sum of n log n over the values rises.
            scores = {a: _n_log_n(total - bearers[a]) for a in scores}
            for pair, count in counts.items():
                if table.attribute[pair] in scores and pair not in table.unique:
                    scores[table.attribute[pair]] += _n_log_n(count)
        return nsmallest(self.n_best, scores, key=lambda a: (-round(scores[a], 6), a))

    def _split(self, branch: Branch, counts: Counter[int], attribute: int) -> _Split:
        groups, alone = self.table.split(branch.rows, attribute)
        subclasses = []
        for group in groups:
            if 4 * len(group) > 3 * len(branch.rows):
                # Sparse rows are split off a few at a time, so count those and not the rest.
                own = counts - self.table.count(set(branch.rows).difference(group))
            else:
                own = self.table.count(group)
            subclasses.append((Branch(self._pairs(group, branch.pairs, own), group), own))
        return subclasses, alone

    @staticmethod
    def _stated(branch: Branch, split: _Split) -> int:
        return sum(len(set(child.pairs).difference(branch.pairs)) for child, _ in split[0])


def _n_log_n(count: int) -> float:
    return count * log2(count) if count else 0
