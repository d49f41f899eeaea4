"""Convert between a nested feature structure and its path-value pairs.

A shared node's content stands at its first path in alphabetical order, and each other arc that
leads to it is the pair `path = {same first-path}`. So equal structures give equal pairs.
"""

from lexconv.errors import LexconvError
from lexconv.model import MAX_DEPTH, TYPE, Group, Leaf, Pairs, Path, Value, paths
from lexconv.model.structure import Combine, Structure, refuse
from lexconv.model.values import EMPTY_NODE, is_shared, spelling


class TooDeep(LexconvError):
    """A path has too many features. Readers catch this and add the place."""

    def __init__(self, *_: object) -> None:
        super().__init__(f"a path or list is deeper than the limit of {MAX_DEPTH} features")


def flatten(structure: Structure) -> Pairs:
    """Give the path-value pairs of a structure.

    >>> agr = Structure(None, {"NUM": Structure("sg")})
    >>> flatten(Structure(None, {"AGR": agr, "SUBJ": agr}))
    {'AGR|NUM': 'sg', 'SUBJ': Leaf(kind='same', text='AGR')}
    """
    shared = structure.shared_nodes()
    root = structure.current()
    homes: dict[Structure, Path] = {}
    if shared:
        _find_homes(root, TYPE, 0, homes)
    pairs: Pairs = {}
    _collect(root, TYPE, 0, {node: homes[node] for node in shared}, pairs)
    return pairs


def _collect(
    node: Structure, path: Path, depth: int, homes: dict[Structure, Path], pairs: Pairs
) -> None:
    if depth > MAX_DEPTH:
        raise TooDeep
    if homes.get(node, path) != path:
        pairs[path] = Leaf("same", homes[node])
        return
    if node.value is not None:
        pairs[path] = node.value
    elif depth and not node.features and node not in homes:
        pairs[path] = EMPTY_NODE
    for feature, child in node.features.items():
        _collect(child, f"{path}|{feature}" if depth else feature, depth + 1, homes, pairs)


def _find_homes(node: Structure, path: Path, depth: int, homes: dict[Structure, Path]) -> None:
    if depth > MAX_DEPTH:
        raise TooDeep
    homes[node] = path
    for feature, child in sorted(node.features.items()):
        if child not in homes:
            _find_homes(child, f"{path}|{feature}" if depth else feature, depth + 1, homes)


def unflatten(pairs: Pairs, combine: Combine = refuse) -> Structure:
    """Build the structure that has these pairs. `combine` settles two values of a shared node.

    >>> root = unflatten({"AGR|NUM": "sg", "SUBJ": Leaf("same", "AGR")})
    >>> root.at(["SUBJ", "NUM"]).value
    'sg'
    """
    root = Structure()
    reentrancies = []
    for path, value in pairs.items():
        node = root.at(paths.split(path))
        if is_shared(value):
            reentrancies.append((node, value.text))
        elif value != EMPTY_NODE:
            node.value = value
    for node, home in reentrancies:
        root.at(paths.split(home)).unify(node, combine)
    if reentrancies:
        root.shared_nodes()
    return root.current()


def as_member(pairs: Pairs) -> Group:
    """Pack a structure's pairs into one value, which can stand in a set or a disjunction."""
    return Group("structure", tuple(part for pair in pairs.items() for part in pair))


def member_value(pairs: Pairs) -> Value:
    """Turn pairs into a member of a group, which is a structure only if it has features."""
    return as_member(pairs) if any(pairs) else pairs.get(TYPE, EMPTY_NODE)


def member_pairs(value: Value | None) -> Pairs | None:
    """Unpack the pairs that `as_member` has packed, or give None for any other value."""
    if not isinstance(value, Group) or value.kind != "structure":
        return None
    names = [name for name in map(spelling, value.members[::2]) if name is not None]
    pairs = dict(zip(names, value.members[1::2], strict=False))
    return pairs if 2 * len(pairs) == len(value.members) else None


def reflatten(pairs: Pairs) -> Pairs:
    """Bring pairs that a person may have written into the form that `flatten` gives."""
    homes = [v.text for v in pairs.values() if type(v) is not str and is_shared(v)]
    if fault := next(filter(None, map(path_fault, homes)), None):
        raise LexconvError(fault)
    return flatten(unflatten(pairs)) if homes or EMPTY_NODE in pairs.values() else pairs


def path_fault(path: Path) -> str | None:
    """Say why a path that a person typed cannot be used, or give None if it can."""
    features = paths.split(path)
    if len(features) > MAX_DEPTH:
        return str(TooDeep())
    return None if all(features) else f"the path {path} has a bar with no feature beside it"
