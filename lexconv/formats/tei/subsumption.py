"""Decide which TEI values and structures are more general, and what two have in common."""

from collections.abc import Mapping, Set
from math import inf, trunc

from lexconv.formats.tei.vocabulary import DEFAULT, NUMERIC
from lexconv.model import Group, Leaf, Pairs, Value, paths
from lexconv.model.pairs import member_pairs, unflatten
from lexconv.model.structure import Structure, refuse
from lexconv.model.values import EMPTY_LIST, EMPTY_NODE, is_shared, same_value, spelling, string

#: Files in the wild give `<string/>` as the range of a feature that takes any string.
_ANY_STRING = string("")


class TypeName(Leaf):
    """The atom of an `fs/@type`. Unlike a `symbol`, it brings the type's declaration along."""

    __slots__ = ()


def has_type_name(value: Value) -> bool:
    """Tell whether a value is an `fs/@type`, or has one among its members."""
    if isinstance(value, Group):
        return any(map(has_type_name, value.members))
    return isinstance(value, TypeName)


def without_type_names(pairs: Pairs) -> Pairs:
    """Replace each `fs/@type` in some pairs by the plain atom."""
    return {p: _plain(v) if isinstance(v, TypeName | Group) else v for p, v in pairs.items()}


def _plain(value: Value) -> Value:
    if isinstance(value, Group):
        return Group(value.kind, tuple(map(_plain, value.members)))
    return Leaf(*value) if isinstance(value, TypeName) else value


def is_atomic(value: Value | None) -> bool:
    """Tell whether a value leaves no room for features."""
    return value not in (None, DEFAULT, EMPTY_LIST, EMPTY_NODE) and not isinstance(value, TypeName)


def is_open(value: Value) -> bool:
    """Tell whether a value leaves a choice, as an alternation or a range of numbers does."""
    if isinstance(value, Group):
        return value.kind in ("alt", "not") or any(map(is_open, value.members))
    is_interval = isinstance(value, Leaf) and value.kind == "number" and ".." in value.text
    return is_interval or value == _ANY_STRING


class TypeOrder:
    """Compares values. `lineage` gives each declared type with all the types above it."""

    def __init__(self, lineage: Mapping[str, Set[str]], has_type_feature: bool = False) -> None:
        self._lineage = lineage
        self._has_type_feature = has_type_feature

    def excludes_features(self, value: Value | None) -> bool:
        """Tell whether a node with this value can have no features.

        Where `_type` or `_value` occurs, a structure may have any value but a symbol.
        """
        is_symbol = isinstance(value, Leaf) and value.kind == "atom"
        return is_atomic(value) and (is_symbol or not self._has_type_feature)

    def combine(self, general: Value, specific: Value) -> Value:
        """Give the `meet` of two values, or raise Clash."""
        both = self.meet(general, specific)
        return refuse(general, specific) if both is None else both

    def meet(self, general: Value, specific: Value) -> Value | None:
        """Give the value that is both, or None. If it matters, only `general` is a range.

        >>> TypeOrder({}).meet(Group("alt", ("sg", "pl")), Group("alt", ("du", "pl")))
        'pl'
        """
        if same_value(general, specific) or general in (DEFAULT, EMPTY_NODE):
            return specific
        if specific in _members(general, "alt"):
            return specific
        if specific == DEFAULT:
            return general
        if choices := _members(specific, "alt"):
            return _one_of([self.meet(general, choice) for choice in choices])
        if choices := _members(general, "alt"):
            return _one_of([self.meet(choice, specific) for choice in choices])
        excluded, also_excluded = _members(general, "not"), _members(specific, "not")
        if excluded and also_excluded:
            return Group("not", (Group("alt", excluded + also_excluded),))
        if excluded or also_excluded:
            (other,), kept = (excluded, specific) if excluded else (also_excluded, general)
            allowed = kept != other if other == _ANY_STRING else self.meet(other, kept) is None
            return kept if allowed or other == DEFAULT else None
        if self._covers(general, specific):
            return specific
        return general if specific != _ANY_STRING and self._covers(specific, general) else None

    def _covers(self, general: Value, specific: Value) -> bool:
        if isinstance(general, Group) and isinstance(specific, Group):
            if general.kind != specific.kind or general.kind not in ("set", "bag"):
                return False
            if not is_open(general) and len(general.members) != len(specific.members):
                return False
            return all(
                any(self.meet(allowed, member) is not None for allowed in general.members)
                for member in specific.members
            )
        if general == _ANY_STRING:
            return isinstance(specific, str) or specific[0] == "string"
        if isinstance(general, TypeName) or isinstance(specific, TypeName):
            return spelling(general) in self._lineage.get(spelling(specific) or "", ())
        (low, high), (least, most) = _bounds(general), _bounds(specific)
        return low <= least <= most <= high

    def subsumes(self, general: Pairs, node: Structure) -> bool:
        """Tell whether `node` has all the values and reentrancies of `general`."""
        for path, value in general.items():
            if (found := find(node, path)) is None:
                return False
            if is_shared(value):
                if found is not find(node, value.text):
                    return False
            elif value != EMPTY_NODE and (
                found.value is None or self.meet(value, found.value) != found.value
            ):
                return False
        return True

    def admits(self, range_: Structure, node: Structure, depth: int = 0) -> bool:
        """Tell whether all that `node` says lies within a declared range."""
        range_, node = range_.current(), node.current()
        if depth > paths.MAX_DEPTH:
            return True
        if choices := _members(node.value, "alt"):
            return all(self.admits(range_, member_structure(c), depth + 1) for c in choices)
        if choices := _members(range_.value, "alt"):
            return any(self.admits(member_structure(c), node, depth + 1) for c in choices)
        if node.value == EMPTY_LIST and paths.FIRST in range_.features:
            return True
        if range_.value is not None and node.value is not None:
            if self.meet(range_.value, node.value) is None:
                return False
        elif (self.excludes_features(range_.value) and node.features and not range_.features) or (
            self.excludes_features(node.value) and range_.features and not node.features
        ):
            return bool(_members(range_.value, "not") or _members(node.value, "not"))
        return all(
            self.admits(range_.features[name], child, depth + 1)
            for name, child in node.features.items()
            if name in range_.features
        )


def _members(value: Value | None, kind: str) -> tuple[Value, ...]:
    return value.members if isinstance(value, Group) and value.kind == kind else ()


def _one_of(values: list[Value | None]) -> Value | None:
    choices = (c for v in values if v is not None for c in _members(v, "alt") or (v,))
    left = tuple(dict.fromkeys(choices))
    return Group("alt", left) if len(left) > 1 else left[0] if left else None


def member_structure(member: Value) -> Structure:
    """Turn a member of a set or an alternation into a structure."""
    if pairs := member_pairs(member):
        return unflatten(pairs)
    return Structure(None if member == EMPTY_NODE else member)


def find(node: Structure, path: str) -> Structure | None:
    """Give the node at the end of a path, or None if there is none."""
    node = node.current()
    for name in paths.split(path):
        if name not in node.features:
            return None
        node = node.features[name].current()
    return node


def _bounds(value: Value) -> tuple[float, float]:
    """A number's least and greatest value; for anything else, bounds that hold nothing."""
    number = value.text if isinstance(value, Leaf) and value.kind == "number" else ""
    if not (found := NUMERIC.fullmatch(number)):
        return inf, -inf
    try:
        low, high = (_quantity(text) for text in (found[1], found[2] or found[1]))
        return (trunc(low), trunc(high)) if found[3] else (low, high)
    except ArithmeticError:
        return inf, -inf


def _quantity(text: str) -> float:
    above, _, below = text.partition("/")
    return float(above) / float(below or 1)
