"""Test a structure against its type's ranges, and against the conditions of its rules."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from lexconv.formats.tei.declarations import Declaration, FeatureSystem, Range
from lexconv.formats.tei.subsumption import TypeName, TypeOrder, find, is_open
from lexconv.model import TYPE, Leaf, Pairs, Path, Value, paths
from lexconv.model.notation import display
from lexconv.model.pairs import flatten, unflatten
from lexconv.model.structure import Structure
from lexconv.model.values import is_shared

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_TRUE, _FALSE = Leaf("binary", "true"), Leaf("binary", "false")
#: As a default outside its feature's range, this is how the Guidelines say "does not apply".
NOT_APPLICABLE = _FALSE


class Violation(NamedTuple):
    """Says how an entry breaks a declaration. If it is `fatal`, the entry has no meaning."""

    path: Path
    message: str
    fatal: bool


class Validator:
    """Finds values that lie outside their range or have the wrong shape."""

    def __init__(self, order: TypeOrder) -> None:
        self._order = order
        self._ranges: dict[int, Structure] = {}

    def shape_violations(
        self, declaration: Declaration, node: Structure, path: Path
    ) -> Iterator[Violation]:
        """Find each structure where the type requires a single value, and the reverse."""
        for place, given in declaration.required.pairs.items():
            found, where = node.current(), path
            names = paths.split(place)
            for depth, name in enumerate(names, 1):
                if name not in found.features:
                    break
                found, where = found.features[name].current(), paths.extend(where, name)
                if depth < len(names) and not found.features and self._is_single(found.value):
                    wanted = "a structure"
                elif depth == len(names) and found.features and self._is_single(given):
                    wanted = display(given)
                else:
                    continue
                said = f"{where} is {_displayed(found)}, but type {declaration.name} requires"
                yield Violation(where, f"{said} {wanted}", fatal=True)

    def _is_single(self, value: Value | None) -> bool:
        if value is None or is_shared(value) or is_open(value):
            return False
        return self._order.excludes_features(value)

    def outside_ranges(self, declaration: Declaration, node: Structure) -> Iterator[Violation]:
        """Find the values that lie outside any range of a type."""
        ranges = declaration.optional_ranges + declaration.required_ranges
        return self.outside(ranges, node, TYPE, fatal=False)

    def outside(
        self, ranges: list[Range], node: Structure, path: Path, fatal: bool
    ) -> Iterator[Violation]:
        """Find the values that lie outside these ranges. `path` leads to `node`."""
        features = node.current().features
        for range_ in ranges:
            if range_.feature not in features:
                continue
            if id(range_) not in self._ranges:
                self._ranges[id(range_)] = unflatten(range_.pairs).at([range_.feature])
            allowed, found = self._ranges[id(range_)], features[range_.feature].current()
            if not self._order.admits(allowed, found):
                where = paths.extend(path, range_.feature)
                message = f"{where} is {_displayed(found)}, outside the range {_displayed(allowed)}"
                yield Violation(where, f"{message} of line {range_.line}", fatal)

    def faulty_defaults(self, declaration: Declaration) -> Iterator[tuple[Element, str]]:
        """Find the defaults of a type that lie outside its own ranges."""
        for feature, rules in declaration.defaults.items():
            for rule in rules:
                if rule.then != {feature: NOT_APPLICABLE}:
                    for violation in self.outside_ranges(declaration, unflatten(rule.then)):
                        yield rule.element, f"the default of {violation.message}"


class Condition(NamedTuple):
    """Holds what one side of a rule asks of a structure."""

    values: Pairs
    #: The paths that have a value, each with the pairs of its range.
    present: dict[Path, Pairs]
    absent: list[Path]


class Conditions:
    """Tests the sides of rules, which may ask whether a feature has a value at all.

    In the Guidelines' rules, `binary` true on a feature whose range has no truth values means that
    the feature has a value, and false that it has none.
    """

    def __init__(self, system: FeatureSystem) -> None:
        self._system = system
        self._known: dict[tuple[str, int], Condition] = {}

    def condition(self, declaration: Declaration, side: Pairs) -> Condition:
        """Split one side of a rule into values, present paths and absent paths."""
        key = declaration.name, id(side)
        if key not in self._known:
            found = self._known[key] = Condition({}, {}, [])
            for path, value in side.items():
                allowed = self._range(declaration, path) if value in (_TRUE, _FALSE) else None
                if allowed is None:
                    found.values[path] = value
                elif value == _TRUE:
                    found.present[path] = allowed
                else:
                    found.absent.append(path)
        return self._known[key]

    def hold(self, declaration: Declaration, side: Pairs, node: Structure, final: bool) -> bool:
        """Tell whether a node meets one side of a rule.

        A feature is known to have no value only once the defaults are in, which `final` says.
        """
        values, present, absent = self.condition(declaration, side)
        return (
            self._system.order.subsumes(values, node)
            and all(find(node, path) for path in present)
            and all(final and not find(node, path) for path in absent)
        )

    def _range(self, declaration: Declaration, path: Path) -> Pairs | None:
        """Give the pairs of a path's declared range, if that admits no truth value."""
        feature, _, below = path.partition("|")
        stated = [r.pairs for r in declaration.optional_ranges if r.feature == feature]
        for pairs in (declaration.required.pairs, *stated):
            allowed = find(unflatten(pairs), path)
            if allowed and not self._admits_truth(allowed):
                return {p: v for p, v in pairs.items() if path in paths.prefixes(p)}
            type_ = pairs.get(feature)
            inner = self._system.types.get(type_.text) if isinstance(type_, TypeName) else None
            if below and inner and (found := self._range(inner, below)):
                return {paths.extend(feature, p): v for p, v in found.items()}
        return None

    def _admits_truth(self, allowed: Structure) -> bool:
        return any(self._system.order.admits(allowed, Structure(each)) for each in (_TRUE, _FALSE))


def _displayed(node: Structure) -> str:
    pairs = flatten(node)
    if pairs.keys() == {TYPE}:
        return display(pairs[TYPE])
    return "[" + ", ".join(f"{paths.label(p)}: {display(v)}" for p, v in pairs.items()) + "]"
