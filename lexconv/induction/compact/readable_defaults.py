"""Replaces defaults that few members keep, which the smallest tree may well have.

A change is made if it is free, or spares many entries an override for each pair or link it costs.
"""

from collections import Counter
from dataclasses import dataclass, field

from lexconv.induction.hierarchy import Branch, member_counts
from lexconv.induction.table import ABSENT, Row, Table

#: The overrides that a pair or link must spare, at least and as a share of all the entries.
_LEAST_WORTH = 20
_WORTH = 0.02
_FEWEST_MEMBERS = 4
#: A default that hardly anyone keeps misleads this many times more than one that is overridden.
_RARITY = 2


@dataclass
class ReadableDefaults:
    """Changes a tree's defaults, adding at most `budget` to its size and `spare` classes."""

    table: Table
    budget: int
    spare: float
    min_members: int
    _least_gain: float = 0
    _members: dict[Branch, int] = field(default_factory=dict)
    _common: dict[Branch, frozenset[int]] = field(default_factory=dict)

    def run(self, tops: dict[Branch, Row | None]) -> None:
        """Make the changes below the `tops`, those that spare most overrides first."""
        for top in tops:
            self._survey(top)
        least_gain = max(_LEAST_WORTH, _WORTH * sum(self.table.weights))
        for factor in (16, 4, 1, 1):
            self._least_gain = factor * least_gain
            pending = list(tops.items())
            for branch, inherited in pending:
                if inherited is not None:
                    while self._follow_majority(branch, set(inherited)):
                        pass
                    self._drop_rare_defaults(branch, inherited)
                pending += (
                    (child, branch.pairs)
                    for child in branch.children
                    if self._members[child] > _FEWEST_MEMBERS * factor
                )

    def _survey(self, top: Branch) -> None:
        """Note each class's members, and the attributes that they all have and may override."""
        table = self.table
        self._members |= member_counts(top, table)
        known: dict[frozenset[int], frozenset[int]] = {}
        for branch in top.upwards():
            common = table.overridable.intersection(
                *{self._common[child] for child in branch.children},
                *(map(table.attribute.__getitem__, table.rows[row]) for row in branch.rows),
            )
            self._common[branch] = known.setdefault(common, common)

    def _follow_majority(self, branch: Branch, inherited: set[int]) -> bool:
        """Give a class the values of a subclass that has most of its members.

        The minority keeps the old values in a class of its own. If the subclass is then left
        with nothing to state, this has moved the root of the subtree, which often costs nothing.
        """
        members, attribute = self._members, self.table.attribute
        main = max(branch.children, key=members.__getitem__, default=None)
        if main is None or (lead := 2 * members[main] - members[branch]) <= 0:
            return False
        old, common = set(branch.pairs), self._common[branch]
        new = {pair for pair in main.pairs if pair in old or attribute[pair] in common}
        if not (overridden := len(old - new)):
            return False
        minority = Branch(branch.pairs, branch.rows, [c for c in branch.children if c is not main])
        members[minority], self._common[minority] = members[branch] - members[main], common
        merges = len(new) == len(main.pairs)
        cost = len(new - inherited) - len(old - inherited) - len(new - old) - merges
        loose = self._inheriting(minority, old - new) - self._inheriting(minority, new - old)
        keeps_class = 1 + overridden < loose and self.spare + merges >= 1
        keeps_class &= members[minority] >= self.min_members
        if not self._affords(cost + (1 + overridden if keeps_class else loose), lead * overridden):
            return False
        self.spare += merges - keeps_class
        branch.pairs = tuple(sorted(new))
        branch.children, branch.rows = (main.children[:], main.rows[:]) if merges else ([main], [])
        branch.children += [minority] if keeps_class else minority.children
        branch.rows += [] if keeps_class else minority.rows
        return True

    def _drop_rare_defaults(self, branch: Branch, inherited: Row) -> None:
        table, members = self.table, self._members[branch]
        stated = set(branch.pairs).difference(inherited)
        defaults = {pair for pair in stated if table.attribute[pair] in table.overridable}
        if not defaults or _RARITY * members < self._least_gain:
            return
        keeping = self._keeping(branch, defaults)
        for pair in sorted(defaults):
            if 10 * (kept := keeping[pair]) >= members:
                continue
            instead = {table.value(inherited, table.attribute[pair])} - {ABSENT}
            cost = self._inheriting(branch, {pair}) - 1 - self._inheriting(branch, instead)
            if self._affords(cost, _RARITY * (members - kept)):
                branch.pairs = tuple(sorted(set(branch.pairs) - {pair} | instead))

    def _affords(self, cost: int, spared: int) -> bool:
        if cost > self.budget or cost * self._least_gain > spared:
            return False
        self.budget -= cost
        return True

    def _inheriting(self, branch: Branch, pairs: set[int]) -> int:
        """Count the statements that these pairs save the children of a class that holds them."""
        table = self.table
        saved = sum(len(pairs.intersection(child.pairs)) for child in branch.children)
        return saved + sum(
            table.weights[r] * len(pairs.intersection(table.rows[r])) for r in branch.rows
        )

    def _keeping(self, branch: Branch, pairs: set[int]) -> Counter[int]:
        """Count for each pair the entries that inherit it from this class."""
        kept: Counter[int] = Counter()
        heirs = [(branch, pairs)]
        for heir, held in heirs:
            heirs += ((c, left) for c in heir.children if (left := held.intersection(c.pairs)))
            counts = self.table.count(heir.rows)
            kept.update({pair: counts[pair] for pair in held.intersection(counts)})
        return kept
