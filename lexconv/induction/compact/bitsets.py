"""Stores a set of pairs as the bits of one integer, so that one operation covers all attributes."""

from collections.abc import Iterable
from itertools import groupby

from lexconv.induction.table import Row, Table
from lexconv.model.bits import positions


class BitLayout:
    """Gives each attribute a bit field: a bit for each of its pairs, and a guard bit above them.

    Adding `values` to a set carries into the guard of each field in which the set has a pair.
    """

    def __init__(self, table: Table, pairs: Iterable[int]) -> None:
        self.values = self.guards = 0
        self._table = table
        self._pair_at: list[int] = []
        self._position: dict[int, int] = {}
        self._overridable: dict[int, int] = {}
        widest = 0
        for attribute, group in groupby(sorted(pairs), table.attribute.__getitem__):
            start = len(self._pair_at)
            for pair in group:
                self._position[pair] = len(self._pair_at)
                self._pair_at.append(pair)
            guard = 1 << len(self._pair_at)
            self.guards |= guard
            self.values |= guard - (1 << start)
            if attribute in table.overridable:
                self._overridable[attribute] = guard - (1 << start)
            widest = max(widest, len(self._pair_at) - start)
            self._pair_at.append(0)
        self.has_defaults = bool(self._overridable)
        self._lowest_bits = (self.guards << 1 | 1) & self.values
        self._fills = _Fills(self.values, widest)

    def bits(self, pairs: Row) -> int:
        """Turn pairs into a set, leaving out those that have no bit."""
        position = self._position
        return sum(1 << position[pair] for pair in pairs if pair in position)

    def pairs(self, bits: int) -> Row:
        """Turn a set back into the codes of its pairs."""
        return tuple(self._pair_at[position] for position in positions(bits))

    def pair_hash(self, position: int) -> int:
        """Give the hash of the pair that a bit stands for."""
        return self._table.hashes[self._pair_at[position]]

    def overridden_by(self, pairs: Row) -> int:
        """Give every default that a node with these pairs could inherit and override."""
        attribute, field = self._table.attribute, self._overridable
        return sum(field.get(attribute[pair], 0) for pair in pairs) if field else 0

    def count(self, bits: int) -> int:
        """Count the attributes that have a pair in the set."""
        return ((bits + self.values) & self.guards).bit_count()

    def fill(self, bits: int) -> int:
        """Give all the pairs of the attributes that have a pair in the set."""
        return self._fills[(bits + self.values) & self.guards]

    def one_each(self, bits: int) -> int:
        """Keep only the first pair of each attribute in the set."""
        return bits & ~((bits | self.guards) - self._lowest_bits)


class _Fills(dict[int, int]):
    """Maps guard bits to the bit fields below them, and keeps the answers, since they recur."""

    _MOST_KEPT = 20_000

    def __init__(self, values: int, widest: int) -> None:
        self._steps = []
        shift = 1
        while shift < widest:
            self._steps.append((shift, values))
            values &= values >> shift
            shift *= 2

    def __missing__(self, guards: int) -> int:
        if len(self) > self._MOST_KEPT:
            self.clear()
        filled = guards >> 1
        for shift, within_field in self._steps:
            filled |= filled >> shift & within_field
        self[guards] = filled
        return filled
