"""What each class and entry states, once the members of the classes are settled."""

from collections import Counter
from itertools import repeat

import numpy as np

from lexconv.induction.cohesive.lattice import Class
from lexconv.induction.cohesive.profiles import FIRST_VALUE, Profiles
from lexconv.model import Pairs

#: The share of a class's members that may override a default with its absence.
_MOST_LACKING = 0.1


def homes_of(classes: list[Class], profiles: Profiles) -> list[int]:
    """Give the number of the class that each entry hangs from."""
    homes = np.zeros(len(profiles), np.intp)
    for number, each in enumerate(classes):
        if each.direct:
            homes[profiles.as_rows(each.direct)] = number
    found: list[int] = homes[profiles.of_entry].tolist()
    return found


class Values:
    """The values that hold for a class: those of all its members and, with defaults, of most."""

    def __init__(self, classes: list[Class], homes: list[int], profiles: Profiles) -> None:
        self._profiles, self._table = profiles, profiles.coding.table
        table, coding = self._table, profiles.coding
        self._columns = {coding.attributes[path]: n for n, path in enumerate(profiles.paths)}
        self._counts: dict[Class, Counter[int]] = {each: Counter() for each in classes}
        self._entries: Counter[Class] = Counter()
        self._direct: list[Counter[int]] = [Counter() for _ in classes]
        for (home, row), weight in Counter(zip(homes, coding.row_of_entry, strict=True)).items():
            counts = self._direct[home]
            if weight == 1:
                counts.update(table.rows[row])
            else:
                counts.update(dict.fromkeys(table.rows[row], weight))
        for home, entries in Counter(homes).items():
            for above in classes[home].lineage():
                self._counts[above].update(self._direct[home])
                self._entries[above] += entries
        self._children: dict[Class, list[Class]] = {each: [] for each in classes}
        for each in classes[1:]:
            self._children[each.parents[0]].append(each)

    def stated(self, each: Class, inherited: Pairs) -> Pairs:
        """Give the pairs that the class states. Its defining value is always among them."""
        table, counts, entries = self._table, self._counts[each], self._entries[each]
        stated = {}
        for code in sorted(code for code, count in counts.items() if 2 * count > entries):
            if code in table.unique:
                continue
            path, value = self._profiles.coding.pairs[code]
            if inherited.get(path) == value:
                continue
            if counts[code] == entries or self._is_default(each, code, path in inherited):
                stated[path] = value
        if each.test and each.test.cell >= FIRST_VALUE and len(each.parents) == 1:
            path, defining, *_ = self._profiles.condition(each.test)
            if defining is not None and each.needs_test():
                stated = {path: defining} | stated
        return stated

    def _is_default(self, each: Class, code: int, overrides: bool) -> bool:
        """Whether a value that most members have is worth stating for all of them."""
        attribute = self._table.attribute[code]
        column = self._columns.get(attribute)
        if attribute not in self._table.overridable or column is None:
            return False
        # Neither a spelling nor what the class is partitioned by is true of the class.
        if column == each.dimension or not self._profiles.codes[column]:
            return False
        lacking = self._lacking(each, attribute)
        if lacking and not overrides and not self._is_seldom_absent(each, attribute):
            return False
        children = self._children[each]
        keeping = sum(2 * self._counts[child][code] > self._entries[child] for child in children)
        direct = self._counts[each][code] - sum(self._counts[child][code] for child in children)
        return overrides or keeping + direct > 1 + lacking

    def _lacking(self, each: Class, attribute: int) -> int:
        codes = range(*self._table.starts[attribute : attribute + 2])
        return self._entries[each] - sum(map(self._counts[each].get, codes, repeat(0)))

    def _is_seldom_absent(self, each: Class, attribute: int) -> bool:
        """Whether those that lack the attribute are odd entries, and no kind of their own."""
        if self._lacking(each, attribute) > _MOST_LACKING * self._entries[each]:
            return False
        below = self._children[each][:]
        for child in below:
            if 2 * self._lacking(child, attribute) > self._entries[child]:
                return False
            below += self._children[child]
        return True
