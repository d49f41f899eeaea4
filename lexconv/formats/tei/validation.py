"""What a type's declaration forbids: values outside a range, and values of the wrong shape."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from lexconv.formats.tei.declarations import Declaration, Range
from lexconv.formats.tei.subsumption import (
    TypeOrder,
    is_open,
)
from lexconv.model import TYPE, Leaf, Path, Value, paths
from lexconv.model.notation import display
from lexconv.model.pairs import flatten, unflatten
from lexconv.model.structure import Structure
from lexconv.model.values import is_shared

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

#: As a default outside its feature's range, this is how the Guidelines say "does not apply".
NOT_APPLICABLE = Leaf("binary", "false")


class Violation(NamedTuple):
    """`fatal`: the entry has no meaning. Otherwise it can still be taken as it stands."""

    path: Path
    message: str
    fatal: bool


class Validator:
    def __init__(self, order: TypeOrder) -> None:
        self._order = order
        self._ranges: dict[int, Structure] = {}

    def misshapen(
        self, declaration: Declaration, node: Structure, path: Path
    ) -> Iterator[Violation]:
        """A structure where the type requires a single value, or the reverse."""
        for place, given in declaration.required.pairs.items():
            found, where = node.current(), path
            names = paths.split(place)
            while names and names[0] in found.features:
                where = paths.extend(where, names[0])
                found = found.features[names.pop(0)].current()
                if (
                    not found.features and self._is_single(found.value)
                    if names
                    else found.features and self._is_single(given)
                ):
                    wanted = "a structure" if names else display(given)
                    said = f"{where} is {_shown(found)}, but type {declaration.name} requires"
                    yield Violation(where, f"{said} {wanted}", True)

    def _is_single(self, value: Value | None) -> bool:
        if value is None or is_shared(value) or is_open(value):
            return False
        return self._order.excludes_features(value)

    def outside_ranges(self, declaration: Declaration, node: Structure) -> Iterator[Violation]:
        ranges = declaration.optional_ranges + declaration.required_ranges
        return self.outside(ranges, node, TYPE, fatal=False)

    def outside(
        self, ranges: list[Range], node: Structure, path: Path, fatal: bool
    ) -> Iterator[Violation]:
        features = node.current().features
        for range_ in ranges:
            if range_.feature not in features:
                continue
            if id(range_) not in self._ranges:
                self._ranges[id(range_)] = unflatten(range_.pairs).at([range_.feature])
            allowed, found = self._ranges[id(range_)], features[range_.feature].current()
            if not self._order.admits(allowed, found):
                where = paths.extend(path, range_.feature)
                message = f"{where} is {_shown(found)}, outside the range {_shown(allowed)}"
                yield Violation(where, f"{message} of line {range_.line}", fatal)

    def faulty_defaults(self, declaration: Declaration) -> Iterator[tuple[Element, str]]:
        for feature, rules in declaration.defaults.items():
            for rule in rules:
                if rule.then != {feature: NOT_APPLICABLE}:
                    for violation in self.outside_ranges(declaration, unflatten(rule.then)):
                        yield rule.element, f"the default of {violation.message}"


def _shown(node: Structure) -> str:
    pairs = flatten(node)
    if pairs.keys() == {TYPE}:
        return display(pairs[TYPE])
    return "[" + ", ".join(f"{paths.label(p)}: {display(v)}" for p, v in pairs.items()) + "]"
