"""Each paradigm's cells and stems as rules: an ending on a stem, or a referral to another cell."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from lexconv.morphology.paradigms import Forms
from lexconv.morphology.templates import OR, last_variable
from lexconv.morphology.zones import PARADIGMS_COMPARED, STEM, Zone, stem_space

#: A cell is built on another only if that leaves it at most this share of its distinct rules.
_TO_A_CELL, _TO_A_STEM = 0.5, 0.75


class Rule(NamedTuple):
    """A template in which STEM stands for the cell or stem that has the number `source`."""

    template: str
    source: int | None = None


class Rules(NamedTuple):
    #: For each stem's number, the cells that it serves. These numbers follow those of the cells.
    served: dict[int, list[int]]
    #: For each paradigm, the rule for each of its cells and stems.
    of_paradigm: list[dict[int, Rule]]
    #: For each cell and stem, the number of its group.
    groups: dict[int, int]


def rules_for(paradigms: Sequence[Forms], groups: Sequence[Sequence[int]], cells: int) -> Rules:
    """Analyse the paradigms, which come commonest first.

    No zone spans two groups of cells, and only the first group is referred to by the others.
    """
    table = _Table([dict(each) for each in paradigms], groups)
    for cell in range(cells):
        table.refer(cell, range(cell), exactly=True)
    free = [[cell for cell in group if cell not in table.sources] for group in groups]
    served = {}
    for number, zone in enumerate(stem_space(paradigms, free), cells):
        if table.add_stem(number, zone):
            served[number] = list(zone.cells)
    # A larger zone's stem is the more basic, and is settled first.
    stems = sorted(served, key=lambda stem: -len(served[stem]))
    for place, stem in enumerate(stems):
        table.refer(stem, stems[:place])
    for cell in range(cells):
        table.refer(cell, [*stems, *range(cells)])
    for cell in range(cells):
        table.fall_back(cell, [*range(cell), *stems])
    for stem in stems[::-1]:
        users = sorted({t for rules in table.rules for t, r in rules.items() if r.source == stem})
        same = [cell for cell, source in table.same_as.items() if source in users]
        served[stem] = sorted(each for each in (*users, *same) if each < cells)
        if len(users) < 2 or not served[stem]:
            del served[stem]
            for rules in table.rules:
                rules.update(without(rules, {stem}))
                rules.pop(stem, None)
    return Rules({stem: served[stem] for stem in stems if stem in served}, table.rules, table.group)


def without(rules: dict[int, Rule], gone: Collection[int]) -> dict[int, Rule]:
    """Restate each rule that is built on one of the `gone` cells or stems, so that it is not.

    >>> without({0: Rule("\\x01a"), 1: Rule(STEM + "m", 0)}, {0}) == {1: Rule("\\x01am")}
    True
    """
    restated = {}
    for target, rule in rules.items():
        while rule.source is not None and rule.source in gone:
            inner = rules[rule.source]
            rule = restated[target] = Rule(
                rule.template.replace(STEM, inner.template), inner.source
            )
    return restated


class _Table:
    def __init__(self, templates: list[Forms], groups: Sequence[Sequence[int]]) -> None:
        self._templates = templates
        self.group = {cell: number for number, group in enumerate(groups) for cell in group}
        self.rules = [{cell: Rule(each) for cell, each in own.items()} for own in templates]
        #: For each cell or stem, all those that it is built from in any paradigm.
        self.sources: dict[int, set[int]] = {}
        self.same_as: dict[int, int] = {}
        self.stems: set[int] = set()

    def add_stem(self, number: int, zone: Zone) -> bool:
        """Build the zone's cells on its stem, unless that is the root itself everywhere."""
        if all(stem is None or len(stem) == 1 for stem in zone.stems):
            return False
        self.stems.add(number)
        self.group[number] = self.group[zone.cells[0]]
        for templates, rules, stem in zip(self._templates, self.rules, zone.stems, strict=True):
            if stem:
                templates[number], rules[number] = stem, Rule(stem)
        for cell in zone.cells:
            self._apply(cell, number, self._referring(cell, number, exactly=False))
        return True

    def refer(self, target: int, sources: Sequence[int], exactly: bool = False) -> None:
        """Build the target from the source that leaves it fewest rules, if they are far fewer."""
        compared = [(n, rules[target]) for n, rules in self._commonest() if target in rules]
        now = len({rule for _, rule in compared})
        merits = {}
        for source in sources if now > 1 else ():
            if self._may_refer(target, source) and not (exactly and source in self.same_as):
                after = {self._rule(n, target, source, exactly) or rule for n, rule in compared}
                if len(after) <= (_TO_A_STEM if source in self.stems else _TO_A_CELL) * now:
                    merits[source] = len(after), sum(len(rule.template) for rule in after)
        if merits:
            source = min(merits, key=merits.__getitem__)
            self._apply(target, source, self._referring(target, source, exactly))
            if exactly:
                self.same_as[target] = source

    def _commonest(self) -> Iterator[tuple[int, dict[int, Rule]]]:
        return enumerate(self.rules[:PARADIGMS_COMPARED])

    def fall_back(self, cell: int, sources: Sequence[int]) -> None:
        """Where a paradigm's cell lacks its usual source, build it on another cell or stem."""
        if cell not in self.sources:
            return
        left = {n for n, rules in self._commonest() if cell in rules and rules[cell].source is None}
        while left:
            options = {
                source: {n: rule for n in left if (rule := self._rule(n, cell, source, False))}
                for source in sources
                if self._may_refer(cell, source)
            }
            # Only a rule that several paradigms share is better than their own templates.
            gains = {
                source: len({self.rules[n][cell] for n in found}) - len(set(found.values()))
                for source, found in options.items()
            }
            if not gains or gains[source := max(gains, key=gains.__getitem__)] <= 0:
                return
            self._apply(cell, source, options[source])
            left -= options[source].keys()

    def _may_refer(self, target: int, source: int) -> bool:
        if self.group.get(source) not in (0, self.group[target]):
            return False
        pending, seen = [source], set()
        while pending:
            if (each := pending.pop()) not in seen:
                seen.add(each)
                pending += self.sources.get(each, ())
        return target not in seen

    def _referring(self, target: int, source: int, exactly: bool) -> dict[int, Rule]:
        numbers = range(len(self.rules))
        return {n: rule for n in numbers if (rule := self._rule(n, target, source, exactly))}

    def _rule(self, paradigm: int, target: int, source: int, exactly: bool) -> Rule | None:
        templates = self._templates[paradigm]
        own, other = templates.get(target), templates.get(source)
        if not own or not other or OR in other or other not in own or (exactly and own != other):
            return None
        # A letter or two of a form without the root may recur by chance, but a stem is meant.
        if own != other and last_variable(other) < 0 and source not in self.stems:
            return None
        return Rule(own.replace(other, STEM), source)

    def _apply(self, target: int, source: int, found: dict[int, Rule]) -> None:
        self.sources.setdefault(target, set()).add(source)
        for number, rule in found.items():
            self.rules[number][target] = rule
