"""Typed feature structures with reentrancy, their unification, and why it can fail.

Two things make them cheap. A node without arcs is *folded*: it stands for the whole constraint
of its type, and is unfolded only when something below it is stated. And a node is a position in
parallel lists, with arcs that hold distances, so that one structure is copied into another by
extending the lists, and shares the dictionaries of arcs.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from lexconv.formats.tdl.grammar.hierarchy import (
    Type,
)
from lexconv.formats.tdl.grammar.messages import chain

#: With the nodes that unification leaves behind. Large grammars need some 3,000.
MAX_NODES = 50_000

#: For each feature, the distance from a node's position to that of its value.
Arcs = dict[str, int]


class Stated(NamedTuple):
    """The definition that gave a node its type: by name, or by putting `feature` on it."""

    name: str
    place: str
    feature: str = ""


class Glb(NamedTuple):
    """The origin of a node's type that is the GLB of two others."""

    one: "Claim"
    other: "Claim"


#: A type, and how a node came to have it.
Claim = tuple[Type, Stated | Glb]


class Constraints(Protocol):
    """What unification asks of a type system."""

    #: The constraints that have been expanded so far.
    expanded: dict[Type, "FeatureStructure"]

    def glb(self, one: Type, other: Type) -> Type | None: ...

    def constraint(self, type_: Type) -> "FeatureStructure": ...


class UnificationFailure(Exception):
    """A structure cannot be built."""


class Clash(UnificationFailure):
    """Two types are not compatible. `features` lead there from where unification began."""

    def __init__(self, one: Claim, other: Claim, features: list[str]) -> None:
        self.one, self.other, self.features = one, other, features


class Cycle(UnificationFailure):
    """The node at `features` is found again at `loop` below itself."""

    def __init__(self, features: list[str], loop: list[str]) -> None:
        self.features, self.loop = features, loop


class TooLarge(UnificationFailure):
    """The structure has grown past MAX_NODES."""


class Infinite(UnificationFailure):
    """Each type of `circle` needs the next one's constraint, and the last is the first."""

    def __init__(self, circle: list[Type]) -> None:
        self.circle = circle


class FeatureStructure:
    """A typed feature structure, which unification changes in place.

    Node 0 is the root. An unfolded node has all the features of its type, in sorted order.
    """

    __slots__ = ("_merged", "_suspects", "arcs", "forward", "origins", "types")

    def __init__(self, type_: Type, origin: Stated, arcs: Arcs | None = None) -> None:
        self.types = [type_]
        self.origins: list[Stated | Glb] = [origin]
        #: The dictionaries are shared between structures, and never changed.
        self.arcs = [arcs]
        #: The distance to the node that this one was merged into, or 0.
        self.forward = [0]
        self._merged = 0
        #: Any cycle lies below one of these.
        self._suspects: list[int] = []

    def current(self, node: int) -> int:
        """Give the node that this one has been merged into, or else the node itself."""
        while step := self.forward[node]:
            node += step
        return node

    def add_folded(self, type_: Type, origin: Stated) -> int:
        """Add a node that stands for the whole constraint of a type, and return it."""
        self.types.append(type_)
        self.origins.append(origin)
        self.arcs.append(None)
        self.forward.append(0)
        return len(self.types) - 1

    def add_copy(self, other: "FeatureStructure") -> int:
        """Add a copy of another structure, and return its root."""
        root = len(self.types)
        if root + len(other.types) > MAX_NODES:
            raise TooLarge
        self.types += other.types
        self.origins += other.origins
        self.arcs += other.arcs
        self.forward += other.forward
        self._merged += other._merged
        return root

    def introduce(self, features: Iterable[str], top: Type, origin: Stated) -> None:
        """Give the root those of the features that it lacks."""
        arcs = self.arcs[0] or {}
        if new := [feature for feature in dict.fromkeys(features) if feature not in arcs]:
            added = [(feature, self.add_folded(top, origin)) for feature in new]
            self.arcs[0] = dict(sorted([*arcs.items(), *added]))

    def unfold(self, node: int, system: Constraints) -> int:
        """Spell out the constraint of a current, folded node, and return the node's successor."""
        copy = self.add_copy(system.constraint(self.types[node]))
        self.origins[copy] = self.origins[node]
        self.forward[node] = copy - node
        self._merged += 1
        return copy

    def unify_type(self, node: int, type_: Type, origin: Stated, system: Constraints) -> None:
        """Unify a type, with its constraint, into a node."""
        node = self.current(node)
        present = self.types[node]
        if present is not type_ and present.glbs.get(type_) is not present:
            self.unify(node, self.add_folded(type_, origin), system)

    def share(self, one: int, other: int, system: Constraints) -> None:
        """Make two nodes one, as a coreference does."""
        self._suspects.append(one)
        self.unify(one, other, system)

    def unify(self, start: int, other: int, system: Constraints) -> None:
        """Unify two nodes and all below them. A node that gets a new type gets its constraint."""
        types, origins, arcs, forward = self.types, self.origins, self.arcs, self.forward
        pending = [(start, other)]
        merged = 0
        while pending:
            kept, gone = pending.pop()
            while step := forward[kept]:
                kept += step
            while step := forward[gone]:
                gone += step
            if kept == gone:
                continue
            kept_arcs, gone_arcs = arcs[kept], arcs[gone]
            if kept_arcs is None and gone_arcs is not None:
                kept, gone, kept_arcs, gone_arcs = gone, kept, gone_arcs, None
            one, two = types[kept], types[gone]
            if one is not two and (glb := one.glbs.get(two) or system.glb(one, two)) is not one:
                if glb is None:
                    route = self._route([start, other], {kept, gone})
                    raise Clash((one, origins[kept]), (two, origins[gone]), route)
                types[kept] = glb
                if glb is two:
                    origins[kept] = origins[gone]
                else:
                    origins[kept] = Glb((one, origins[kept]), (two, origins[gone]))
                if glb is not two or gone_arcs is None:
                    constraint = system.expanded.get(glb) or system.constraint(glb)
                    if kept_arcs is not None:
                        pending.append((kept, self.add_copy(constraint)))
            forward[gone] = kept - gone
            merged += 1
            if gone_arcs and kept_arcs is not None:
                new = None
                for feature, step in gone_arcs.items():
                    if feature in kept_arcs:
                        pending.append((kept + kept_arcs[feature], gone + step))
                    else:
                        new = new or list(kept_arcs.items())
                        new.append((feature, gone + step - kept))
                if new:
                    arcs[kept] = dict(sorted(new))
        self._merged += merged
        if merged > 1:
            self._suspects.append(start)

    def refuse_cycles(self) -> None:
        """Raise Cycle if a node has come to lie below itself."""
        if self._suspects:
            self._nodes_below(self._suspects)
            self._suspects = []

    def compact(self) -> None:
        """Refuse cycles, and drop the merged nodes if they are many."""
        if 3 * self._merged < len(self.types):
            self.refuse_cycles()
            return
        live = self._nodes_below([0])
        position = [0] * len(self.types)
        for index, node in enumerate(live):
            position[node] = index
        for node, step in enumerate(self.forward):
            if step:
                position[node] = position[self.current(node + step)]
        arcs = self.arcs
        self.arcs = [
            (old := arcs[node]) and {f: position[node + step] - index for f, step in old.items()}
            for index, node in enumerate(live)
        ]
        self.types = [self.types[node] for node in live]
        self.origins = [self.origins[node] for node in live]
        self.forward = [0] * len(live)
        self._merged, self._suspects = 0, []

    def _nodes_below(self, starts: list[int]) -> list[int]:
        """List the nodes in order of first visit, or raise Cycle."""
        arcs, forward = self.arcs, self.forward
        is_open: dict[int, bool] = {}
        pending = list(starts)
        while pending:
            node = pending.pop()
            if node < 0:
                is_open[~node] = False
                continue
            while step := forward[node]:
                node += step
            if node in is_open:
                if is_open[node]:
                    raise self._cycle_at(node)
            elif below := arcs[node]:
                is_open[node] = True
                pending.append(~node)
                for step in below.values():
                    pending.append(node + step)
            else:
                is_open[node] = False
        return list(is_open)

    def _cycle_at(self, node: int) -> Cycle:
        loops = (
            [feature, *route]
            for feature, step in (self.arcs[node] or {}).items()
            if (route := self._route([node + step], {node})) or self.current(node + step) == node
        )
        return Cycle(self._route([0], {node}), next(loops))

    def _route(self, starts: list[int], goals: set[int]) -> list[str]:
        """Find the fewest features that lead from a start to a goal; none if there is no way."""
        queue = list(map(self.current, starts))
        way_back: dict[int, tuple[int, str] | None] = dict.fromkeys(queue)
        for node in queue:
            if node in goals:
                route = []
                while last := way_back[node]:
                    node, feature = last
                    route.append(feature)
                return route[::-1]
            for feature, step in (self.arcs[node] or {}).items():
                if (child := self.current(node + step)) not in way_back:
                    way_back[child] = node, feature
                    queue.append(child)
        return []


def explain(failure: UnificationFailure, features: Sequence[str]) -> str:
    """Say why a structure cannot be built. `features` is the path that was being stated.

    >>> explain(Cycle(["ARGS"], ["REST"]), [])
    'the structure is cyclic: ARGS is the same node as ARGS.REST'
    """
    if isinstance(failure, Clash):
        return _clash(failure, _path([*features, *failure.features]))
    if isinstance(failure, Cycle):
        inner = _path([*failure.features, *failure.loop])
        outer = _path(failure.features) or "the whole structure"
        return f"the structure is cyclic: {outer} is the same node as {inner}"
    at = f" at {_path(features)}" if features else ""
    if isinstance(failure, Infinite):
        circle = chain([str(type_) for type_ in failure.circle], " needs ")
        return f"the structure is infinite{at}, through a cycle of types: {circle}"
    return f"the structure grows past the limit of {MAX_NODES:,} nodes{at}, perhaps without end"


def _path(features: Sequence[str]) -> str:
    return chain(features, ".")


def _clash(clash: Clash, path: str) -> str:
    one, one_origin = _statement_at_odds(clash.one, clash.other[0])
    other, other_origin = _statement_at_odds(clash.other, one)
    if one_origin.feature and not other_origin.feature:
        one, one_origin, other, other_origin = other, other_origin, one, one_origin
    if other_origin.feature and not one_origin.feature:
        return (
            f"the feature {other_origin.feature} {_source(other_origin)} is not appropriate"
            f" at {path or 'the root'}: it belongs to {other}, but the type there is"
            f" {one} {_source(one_origin)}"
        )
    if one_origin == other_origin:
        both = f"both {one} and {other} {_source(one_origin)}"
        return f"{path or 'its type'} is {both}, and these have no common subtype"
    claims = f"{_claim(other, other_origin)} but {_claim(one, one_origin)}"
    return f"clash at {path or 'the root'}: {claims}"


def _statement_at_odds(claim: Claim, opponent: Type) -> tuple[Type, Stated]:
    """Among the statements that made a node's type, find one that the opponent clashes with."""
    type_, origin = claim
    while isinstance(origin, Glb):
        at_odds = [side for side in origin if not opponent.compatible(side[0])]
        type_, origin = at_odds[0] if at_odds else (type_, origin.other[1])
    return type_, origin


def _claim(type_: Type, origin: Stated) -> str:
    reason = f", to bear {origin.feature}," if origin.feature else ""
    return f"{type_}{reason} {_source(origin)}"


def _source(origin: Stated) -> str:
    return f"in {origin.name} ({origin.place})" if origin.place else f"in {origin.name}"
