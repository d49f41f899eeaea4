"""Add to an entry all that the declarations imply: TEI's most general valid extension."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lexconv.errors import LexconvError
from lexconv.formats.tei.declarations import Declaration, FeatureSystem
from lexconv.formats.tei.descriptions import Description
from lexconv.formats.tei.document import Document
from lexconv.formats.tei.structures import GROUPS_TOO_NESTED, MAX_GROUP_NESTING
from lexconv.formats.tei.subsumption import (
    TypeName,
    find,
    has_type_name,
    member_structure,
    without_type_names,
)
from lexconv.formats.tei.validation import NOT_APPLICABLE, Conditions, Validator, Violation
from lexconv.formats.tei.vocabulary import DEFAULT
from lexconv.formats.tei.xml_tree import line_of
from lexconv.model import MAX_DEPTH, TYPE, Group, Pairs, Path, Value, paths
from lexconv.model.notation import display
from lexconv.model.pairs import TooDeep, flatten, member_value, unflatten
from lexconv.model.paths import paths_above
from lexconv.model.structure import Clash, Structure

#: The types of inner nodes may bring in this many values, and VALUES_PER_BYTE more.
ALWAYS_ALLOWED = 50_000
VALUES_PER_BYTE = 2


class Extension(NamedTuple):
    """Holds an extended entry. `pairs` may leave out values that its type requires outright."""

    pairs: Pairs
    violations: tuple[Violation, ...] = ()


class TooLarge(LexconvError):
    """Applying the types would make a structure that is past a limit."""


class Extender:
    """Applies the required values, defaults and constraints of types to structures."""

    def __init__(self, system: FeatureSystem, document: Document) -> None:
        self.validator = Validator(system.order)
        self._conditions = Conditions(system)
        self._system = system
        self._order = system.order
        self._limit = self._left = ALWAYS_ALLOWED + VALUES_PER_BYTE * len(document.source.data)
        self._narrows = cache(lambda general, value: self._order.meet(general, value) == value)
        self._nested = cache(self._nests)
        self._groups = 0
        self._known: dict[object, Extension] = {}

    def extend(self, declaration: Declaration | None, own: Description) -> Extension:
        """Apply an entry's type to it, and to each inner node that node's type."""
        if declaration is None and own.simple:
            return Extension(own.pairs)
        if (
            declaration
            and _only_requires(declaration, own)
            and not self._nested(declaration.name, tuple(own.pairs))
        ):
            required = declaration.required.pairs
            if all(self._narrows(required[p], v) for p, v in own.pairs.items() if p in required):
                return Extension(own.pairs)
        # A type's name equals a symbol, but extends differently.
        marked = not own.simple and tuple(
            repr(v) if isinstance(v, Group) else type(v) for v in own.pairs.values()
        )
        key = declaration and declaration.name, tuple(own.pairs.items()), marked
        if (extension := self._known.get(key)) is None:
            extension = self._known[key] = self._extend(declaration, own)
        return extension

    def _nests(self, type_: str, stated: tuple[Path, ...]) -> bool:
        """Whether a stated path leads through one that the type requires, or the reverse."""
        required = self._system.types[type_].required.pairs.keys()
        return bool(paths_above(stated) & required or paths_above(required).intersection(stated))

    def _extend(self, declaration: Declaration | None, own: Description) -> Extension:
        root = unflatten(own.pairs)
        violations: list[Violation] = []
        try:
            if declaration:
                violations += self._apply(declaration, root, TYPE)
            violations += self._inner_nodes(root, TYPE, (), {root.current()})
            return Extension(without_type_names(flatten(root)), tuple(violations))
        except TooDeep as error:
            raise TooLarge(f"{error}; does a type require a value of its own type?") from error

    def _inner_nodes(
        self, node: Structure, path: Path, above: tuple[Value | None, ...], seen: set[Structure]
    ) -> Iterator[Violation]:
        """Apply their types to the nodes below. `above` has the values on the way here."""
        if len(above) > MAX_DEPTH:
            raise TooDeep
        for name, child in list(node.current().features.items()):
            if (child := child.current()) not in seen:
                seen.add(child)
                below = paths.extend(path, name)
                yield from self._by_own_type(child, below, above)
                yield from self._inner_nodes(child, below, (*above, child.value), seen)

    def _by_own_type(
        self, node: Structure, path: Path, above: tuple[Value | None, ...]
    ) -> Iterator[Violation]:
        value = node.value
        if isinstance(value, TypeName) and (inner := self._system.types.get(value.text)):
            self._left -= len(inner.required.pairs) + len(inner.defaults)
            if self._left < 0:
                raise TooLarge(f"types expand past the limit of {self._limit:,} values")
            yield from self._apply(inner, node, path)
        elif isinstance(value, Group) and has_type_name(value) and value.kind != "structure":
            self._groups += 1
            if self._groups > MAX_GROUP_NESTING:
                raise TooLarge(GROUPS_TOO_NESTED)
            members = []
            for member in value.members:
                part = member_structure(member)
                # A type may offer itself as one choice, as a list does for its tail.
                if not (isinstance(member, TypeName) and member in above):
                    yield from self._by_own_type(part, path, above)
                    yield from self._inner_nodes(part, path, (*above, part.value), {part})
                members.append(member_value(flatten(part)))
            node.value = Group(value.kind, tuple(members))
            self._groups -= 1

    def _apply(self, declaration: Declaration, node: Structure, path: Path) -> Iterator[Violation]:
        """Apply one type to a node: its required values, then its defaults and constraints."""
        stated = {name: child.current() for name, child in node.features.items()}
        missing = [f for f in declaration.defaults if f not in stated or _is_blank(stated[f])]
        outside = list(self.validator.outside(declaration.required_ranges, node, path, fatal=True))
        if outside := outside or list(self.validator.shape_violations(declaration, node, path)):
            yield from outside
            return
        structures = [child for child in stated.values() if child.features and child.value is None]
        inherited = {p: v for p, v in declaration.required.pairs.items() if p or not path}
        if clash := self._impose(inherited, node, path, f"type {declaration.name}"):
            yield clash
            return
        for child in structures:
            # The entry has chosen among the structures that the range offers.
            if (value := child.current().value) is not None and _is_choice(declaration, value):
                child.current().value = None
        if missing:
            yield from self._constrain(declaration, node, path, final=False)
            forbidden = self._forbidden(declaration, node)
            for feature in missing:
                if feature not in forbidden:
                    self._apply_default(declaration, feature, node)
        yield from self._constrain(declaration, node, path, final=True)
        yield from self.validator.outside(declaration.optional_ranges, node, path, fatal=False)

    def _impose(self, pairs: Pairs, node: Structure, path: Path, by: str) -> Violation | None:
        """Unify pairs into a node. `by` names where they come from, for a message."""
        general = unflatten(pairs)
        try:
            node.unify(general, lambda own, given: self._order.combine(given, own))
        except Clash as error:
            for place, given in pairs.items():
                found = node.at(paths.split(place)).value
                if (
                    found
                    and given[0] not in ("same", "node")
                    and not self._order.meet(given, found)
                ):
                    where = paths.extend(path, place) if place else path
                    said = f"{paths.label(where)} is {display(found)}"
                    return Violation(where, f"{said}, but {by} requires {display(given)}", True)
            return Violation(path, f"{by} is contradicted: {error}", True)
        return None

    def _constrain(
        self, declaration: Declaration, node: Structure, path: Path, final: bool
    ) -> Iterator[Violation]:
        """Apply each constraint whose condition holds. If `final`, the defaults are in."""
        waiting = declaration.constraints
        forbidden: list[tuple[Path, str]] = []
        hold = self._conditions.hold
        while due := [rule for rule in waiting if hold(declaration, rule.condition, node, final)]:
            waiting = [rule for rule in waiting if rule not in due]
            for rule in due:
                by = f"the constraint on line {line_of(rule.element)}"
                values, present, absent = self._conditions.condition(declaration, rule.then)
                for place, allowed in present.items() if final else ():
                    if not (found := find(node, place)) or _is_blank(found):
                        values = values | allowed
                if clash := self._impose(values, node, path, by):
                    yield clash
                forbidden += [(place, by) for place in absent]
        for place, by in forbidden if final else ():
            if (found := find(node, place)) and not _is_blank(found):
                where = paths.extend(path, place)
                yield Violation(where, f"{where} has a value, but {by} requires none", True)

    def _forbidden(self, declaration: Declaration, node: Structure) -> set[Path]:
        """Find the paths that a constraint leaves without a value, which so take no default."""
        return {
            place
            for rule in declaration.constraints
            if self._conditions.hold(declaration, rule.condition, node, False)
            for place in self._conditions.condition(declaration, rule.then).absent
        }

    def _apply_default(self, declaration: Declaration, feature: str, node: Structure) -> None:
        """Apply the first default whose condition holds, unless the node contradicts it."""
        rules = declaration.defaults[feature]
        met = (r for r in rules if self._conditions.hold(declaration, r.condition, node, True))
        rule = next(met, None)
        if rule is None or not feature:
            return
        default = unflatten(rule.then)
        if rule.then == {feature: NOT_APPLICABLE} and any(
            self.validator.outside_ranges(declaration, default)
        ):
            if (stated := find(node, feature)) and _is_blank(stated):
                del node.current().features[feature]
            return
        unclaimed = feature not in node.current().features
        if unclaimed or not self._impose(rule.then, unflatten(flatten(node)), TYPE, ""):
            self._impose(rule.then, node, TYPE, "")


def _is_blank(node: Structure) -> bool:
    """Whether a feature is named with no value, or with `default`."""
    return node.value == DEFAULT or (node.value is None and not node.features)


def _only_requires(declaration: Declaration, own: Description) -> bool:
    """Whether the type only adds plain values, and the entry makes every choice that it leaves."""
    more = declaration.defaults or declaration.constraints or declaration.optional_ranges
    simple = own.simple and declaration.required.simple
    return simple and not more and declaration.open_paths <= own.pairs.keys()


def _is_choice(declaration: Declaration, value: object) -> bool:
    return any(r.pairs.get(r.feature) == value for r in declaration.required_ranges)
