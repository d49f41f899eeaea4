"""Generates the TDL types above a lexicon's values: features' ranges, and unions of a few values.

Each is a set of values. What any two have in common is a single value or another such type, so that
they have a greatest lower bound already, and the compiler adds none.
"""

import re
from collections.abc import Iterable, Mapping

from lexconv.formats.common.names import Namespace
from lexconv.formats.common.ranges import MAX_VALUES
from lexconv.formats.tdl.syntax.spelling import ANY_VALUE, LIST, NAMES, STRING

ValueSet = frozenset[str]

_LONGEST_UNION_NAME = 40
_MOST_OVERLAPS = 4
_BUILT_IN = {frozenset(): ANY_VALUE, frozenset({STRING}): STRING, frozenset({LIST}): LIST}


class GeneratedNames:
    """Hands out names in asterisks that nothing else has."""

    def __init__(self, taken: Namespace) -> None:
        self._taken = taken
        self._given: set[str] = set()

    def claim(self, words: str) -> str:
        """Return a free name that is made of these words, such as `*case*`."""
        stem = re.sub(r"[^\w+-]+", "-", words).strip("-_").casefold() or "range"
        name, number = f"*{stem}*", 1
        while name in self._taken or name in self._given:
            number += 1
            name = f"*{stem}-{number}*"
        self._given.add(name)
        return name


class ValueTypes:
    """The generated types. `needs` has, for each feature, the types that its range is above."""

    def __init__(self, needs: Mapping[str, ValueSet], names: GeneratedNames) -> None:
        self._claim = names.claim
        #: For each value, the generated types above it.
        self._holding: dict[str, list[ValueSet]] = {}
        self._names: dict[ValueSet, str] = {}
        self._ranges: dict[str, ValueSet] = {}
        users: dict[ValueSet, list[str]] = {}
        for feature in sorted(needs, key=lambda feature: len(needs[feature])):
            values = needs[feature]
            # A range may be wider than it need be, if that saves many types.
            while len(overlaps := self._new_overlaps(values)) > _MOST_OVERLAPS:
                values = values.union(*overlaps.values())
            self._ranges[feature] = values
            for members in (values, *sorted(overlaps, key=sorted)):
                self._add(members)
            users.setdefault(values, []).append(feature)
        for values in dict.fromkeys((*map(self._ranges.__getitem__, needs), *self._names)):
            if values not in _BUILT_IN:
                self._names[values] = self._claim(_range_name(values, users.get(values, [])))

    def range_of(self, feature: str) -> str:
        """Return the name of the type that is above all of a feature's values."""
        values = self._ranges[feature]
        return _BUILT_IN.get(values) or self._names[values]

    def union(self, values: ValueSet, feature: str) -> str | None:
        """Name a type above just these values, unless it would need a GLB or say nothing new."""
        if len(values) < 2 or values == self._ranges.get(feature) or self._new_overlaps(values):
            return None
        if values not in self._names:
            self._add(values)
            self._names[values] = self._claim(_listed(values) or f"some-{feature}")
        return self._names[values]

    def parents_of(self, value: str) -> list[str]:
        """Return the lowest generated types above a value."""
        return self._lowest(self._holding.get(value, ()))

    def families(self, values: Iterable[str]) -> list[list[tuple[str, list[str]]]]:
        """Group each generated type with its values, all with their parents, highest first."""
        order = sorted(self._names, key=len, reverse=True)
        families: dict[str, list[tuple[str, list[str]]]] = {ANY_VALUE: []}
        for members in order:
            above = [other for other in self._holding[min(members)] if members < other]
            families[self._names[members]] = [(self._names[members], self._lowest(above))]
        places = {name: place for place, name in enumerate(families)}
        for value in values:
            parents = self.parents_of(value)
            families[max(parents, key=places.__getitem__)].append((value, parents))
        return [family for family in families.values() if family]

    def _lowest(self, sets: Iterable[ValueSet]) -> list[str]:
        lowest: list[ValueSet] = []
        for members in sorted(sets, key=len):
            if not any(other < members for other in lowest):
                lowest.append(members)
        return [self._names[members] for members in lowest] or [ANY_VALUE]

    def _add(self, values: ValueSet) -> None:
        if values not in _BUILT_IN and values not in self._names:
            self._names[values] = ""
            for value in values:
                self._holding.setdefault(value, []).append(values)

    def _new_overlaps(self, values: ValueSet) -> dict[ValueSet, ValueSet]:
        """Map each new intersection that a type of these values would need to the type it meets."""
        met = dict.fromkeys(o for value in sorted(values) for o in self._holding.get(value, ()))
        overlaps = {values & other: other for other in met}
        return {
            common: other
            for common, other in overlaps.items()
            if 1 < len(common) < len(values) and common not in self._names
        }


def _range_name(values: ValueSet, features: list[str]) -> str:
    if len(features) == 1:
        return features[0]
    return _listed(values) or (f"{features[0]}-etc" if features else "shared-values")


def _listed(values: ValueSet) -> str:
    if values == {"+", "-"}:
        return "bool"
    signs = {"+": "plus", "-": "minus"}
    name = "-or-".join(
        signs.get(value, NAMES.unescape(value)).strip("*") for value in sorted(values)
    )
    return name if 1 < len(values) <= MAX_VALUES and len(name) <= _LONGEST_UNION_NAME else ""
