"""Turns roots and rules into pairs, with a path for each root, stem and block of cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count

from lexconv.model import Form, Group, Hierarchy, Pairs, Path, Reference, Value, paths
from lexconv.model.values import ABSENCE, string
from lexconv.morphology.rules import Rule, Rules
from lexconv.morphology.table import FormTable
from lexconv.morphology.templates import OR, VARIABLES, Root
from lexconv.morphology.zones import STEM

_PLACES = re.compile(f"([{VARIABLES}{STEM}])")
_MOST_FEATURES_NAMED = 3


class RuleSpeller:
    """Gives paths to the roots and stems, and turns rules into values."""

    def __init__(
        self, lexicon: Hierarchy, table: FormTable, rules: Rules, blocks: list[list[int]]
    ) -> None:
        self._table, served = table, rules.served
        taken = [*lexicon.paths(), *(lexicon.layout.columns if lexicon.layout else ())]
        root, stem, has = (_free_feature(word, taken) for word in ("root", "stem", "has"))
        most = max(len(each.root) for each in table.lexemes)
        #: The path of a root in one piece, and then those of the pieces of any other.
        self.pieces = [root, *(f"{root}|{n}" for n in range(1, most + 1) if most > 1)]
        names = _zone_names(list(served.values()), table.cells)
        self.paths = dict(enumerate(table.cells))
        self.paths |= {n: f"{stem}|{name}" for n, name in zip(served, names, strict=True)}
        names = _zone_names(blocks, table.cells)
        #: For each block, the path on which all its forms depend. It is empty text, or absent.
        self.switches = {tuple(b): f"{has}|{name}" for b, name in zip(blocks, names, strict=True)}
        switches = dict(enumerate(self.switches.values(), 1))
        self._switch = {target: switches.get(group) for target, group in rules.groups.items()}
        self._is_off = {
            block: 2 * sum(forms.keys().isdisjoint(block) for forms in table.forms)
            > len(table.forms)
            for block in self.switches
        }
        self._values: dict[tuple[Rule, Path | None], Value] = {}

    def is_off(self, block: tuple[int, ...]) -> bool:
        """Whether most lexemes lack the block."""
        return self._is_off[block]

    def switch(self, is_off: bool) -> Value:
        """Give a switch's value. One that is on adds no text to a form."""
        return ABSENCE if is_off else self._text("")

    def root_pairs(self, root: Root) -> Pairs:
        return dict(zip(self.pieces[len(root) > 1 :], map(self._text, root), strict=False))

    def pairs(self, rules: dict[int, Rule]) -> Pairs:
        found = {}
        for target, rule in rules.items():
            switch = self._switch.get(target)
            if rule.source is not None and self._switch.get(rule.source) == switch:
                switch = None
            if (rule, switch) not in self._values:
                self._values[rule, switch] = self._value(rule, switch)
            found[self.paths[target]] = self._values[rule, switch]
        return found

    def _text(self, units: str) -> Value:
        text = self._table.units.text(units)
        return string(text) if self._table.are_strings else text

    def _value(self, rule: Rule, switch: Path | None) -> Value:
        forms: list[Value] = []
        for template in rule.template.split(OR):
            parts: list[str | Reference] = [Reference(switch)] if switch else []
            pieces = self.pieces[VARIABLES[1] in rule.template :]
            for part in filter(None, _PLACES.split(self._table.units.text(template))):
                if part == STEM and rule.source is not None:
                    parts.append(Reference(self.paths[rule.source]))
                elif part in VARIABLES:
                    parts.append(Reference(pieces[VARIABLES.index(part)]))
                else:
                    parts.append(part)
            is_whole = not switch and not _PLACES.search(template)
            forms.append(self._text(template) if is_whole else Form.of(parts))
        return Group("variants", tuple(forms)) if forms[1:] else forms[0]


def _free_feature(word: str, taken: list[Path]) -> str:
    firsts = {path.partition("|")[0].casefold() for path in taken}
    return next(name for name in (word + "_" * n for n in count()) if name not in firsts)


def _zone_names(zones: list[list[int]], cells: Sequence[Path]) -> Iterator[str]:
    """Name each zone by the features that all its cells have, or else by its first cell.

    >>> list(_zone_names([[0, 1], [2, 3]], ["prs|sg", "inf", "pst|sg", "pst|pl"]))
    ['prs-sg', 'pst']
    """
    features = [paths.split(cell) for cell in cells]
    universal = set(features[0]).intersection(*features) if features[1:] else set()
    taken: set[str] = set()
    for zone in zones:
        first = [feature for feature in features[zone[0]] if feature not in universal]
        shared = [feature for feature in first if all(feature in features[cell] for cell in zone)]
        options = ["-".join(shared[:_MOST_FEATURES_NAMED]), "-".join(first)]
        options += ("-".join(features[cell]) for cell in zone)
        numbered = (f"{options[1]}-{number}" for number in count(2))
        name = next(name for name in chain(options, numbered) if name and name not in taken)
        taken.add(name)
        yield name
