"""Constraints on whether a feature has a value at all.

In the Guidelines' rules, `binary` true on a feature whose range has no truth values means that
the feature has a value, and false that it has none.
"""

from typing import NamedTuple

from lexconv.formats.tei.declarations import Declaration, FeatureSystem
from lexconv.formats.tei.subsumption import TypeName, find
from lexconv.model import Leaf, Pairs, Path, paths
from lexconv.model.pairs import unflatten
from lexconv.model.structure import Structure

_TRUE, _FALSE = Leaf("binary", "true"), Leaf("binary", "false")


class Demands(NamedTuple):
    """One side of a rule."""

    values: Pairs
    #: The paths that have a value, each with the pairs of its range.
    present: dict[Path, Pairs]
    absent: list[Path]


class Presence:
    def __init__(self, system: FeatureSystem) -> None:
        self._system = system
        self._known: dict[tuple[str, int], Demands] = {}

    def demands(self, declaration: Declaration, side: Pairs) -> Demands:
        key = declaration.name, id(side)
        if key not in self._known:
            found = self._known[key] = Demands({}, {}, [])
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
        """A feature is known to have no value only once the defaults are in, which is `final`."""
        values, present, absent = self.demands(declaration, side)
        return (
            self._system.order.subsumes(values, node)
            and all(find(node, path) for path in present)
            and all(final and not find(node, path) for path in absent)
        )

    def _range(self, declaration: Declaration, path: Path) -> Pairs | None:
        """The pairs of the path's declared range, if that admits no truth value."""
        feature, _, below = path.partition("|")
        stated = [r.pairs for r in declaration.optional_ranges if r.feature == feature]
        for pairs in (declaration.required.pairs, *stated):
            allowed = find(unflatten(pairs), path)
            if allowed and not any(
                self._system.order.admits(allowed, Structure(truth)) for truth in (_TRUE, _FALSE)
            ):
                return {p: v for p, v in pairs.items() if path in paths.prefixes(p)}
            type_ = pairs.get(feature)
            inner = self._system.types.get(type_.text) if isinstance(type_, TypeName) else None
            if below and inner and (found := self._range(inner, below)):
                return {paths.extend(feature, p): v for p, v in found.items()}
        return None
