"""Keep a part of each entry, for --only and --drop."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import chain

from lexconv.errors import LexconvError
from lexconv.model import TYPE, Hierarchy, Layout, Node, Pairs, Path, Value, paths
from lexconv.model.pairs import flatten, unflatten
from lexconv.model.patterns import resolve
from lexconv.model.references import referenced_paths
from lexconv.model.structure import Structure
from lexconv.model.unrecorded import unrecorded_cells, with_unrecorded
from lexconv.model.values import EMPTY_NODE, is_shared

#: Reentrancies can give a small structure exponentially many paths.
MAX_PATHS = 200_000


def select(hierarchy: Hierarchy, only: Sequence[str], drop: Sequence[str]) -> Hierarchy:
    """Keep the paths that match `only`, if it is given, and do not match `drop`.

    A shared node can be named by any of its paths.

    >>> pairs = {"gender": "m", "SG|NOM": "Tag", "SG|GEN": "Tages"}
    >>> lexicon = Hierarchy.flat([Node("Tag", ("entry",), pairs)])
    >>> select(lexicon, only=["SG"], drop=["*GEN"]).entries[0].features
    {'SG|NOM': 'Tag'}
    """
    if not only and not drop:
        return hierarchy
    nodes = (*hierarchy.classes, *hierarchy.entries)
    # No path outside these top features can match, so they need not be walked.
    tops = {pattern.replace(".", "|").partition("|")[0].casefold() for pattern in (*only, *drop)}
    anywhere = any("*" in top for top in tops)

    def reachable(node: Node) -> Iterator[Path]:
        root = unflatten(node.features)
        for feature, child in root.features.items():
            if anywhere or feature.partition(".")[0].casefold() in tops:
                yield from _paths_below(child, feature, {root}, node)

    layout = hierarchy.layout
    known = dict.fromkeys((*(layout.columns if layout else ()), *hierarchy.paths()))
    frames = _frames(nodes)
    for frame in {id(frame): frame for frame in frames if frame}.values():
        known |= dict.fromkeys(reachable(frame))
    dropped = {path for pattern in drop for path in resolve("--drop", pattern, known)}
    wanted = {path for pattern in only for path in resolve("--only", pattern, known)}
    kept = (wanted if only else set(known)) - dropped
    # A form needs its stems, and a stem is no attribute without its forms.
    kept -= hierarchy.hidden
    hidden: set[Path] = set()
    needed = kept if hierarchy.hidden else set()
    while needed:
        values = (v for node in nodes for p, v in node.features.items() if p in needed)
        needed = referenced_paths(values) - kept
        kept, hidden = kept | needed, hidden | needed
    on_the_way = {prefix for path in kept for prefix in paths.prefixes(path)}

    cut_frames: dict[int, Pairs] = {}

    def cut(node: Node, frame: Node | None) -> Node:
        pairs = node.features
        if not frame:
            return node.stating({path: value for path, value in pairs.items() if path in kept})
        if id(frame) not in cut_frames:
            cut_frames[id(frame)] = _cut_shared(
                frame.features, kept, on_the_way, dropped, bool(only)
            )
        sources = cut_frames[id(frame)].items()
        return node.stating({p: pairs[v] if isinstance(v, str) else v for p, v in sources})

    def with_gaps(node: Node, part: Node) -> Node:
        gaps = unrecorded_cells(node.features.get(paths.UNRECORDED))
        shown = {path: mark for path, mark in gaps.items() if path in kept and path not in hidden}
        return part.stating(with_unrecorded(part.features, shown)) if shown else part

    selected = list(map(with_gaps, nodes, map(cut, nodes, frames)))
    result = hierarchy.with_nodes(
        selected[: len(hierarchy.classes)], selected[len(hierarchy.classes) :]
    )
    result.hidden = frozenset(hidden) | (hierarchy.hidden & {paths.UNRECORDED})
    if layout:
        result.layout = Layout(layout.name_header, tuple(c for c in layout.columns if c in kept))
    return result


def _frames(nodes: Sequence[Node]) -> list[Node | None]:
    """For each node that has a reentrancy, its structure, with each other value its own path.

    Nodes of one structure have the same frame, so that it is walked once for them all.
    """
    values = set(chain.from_iterable(node.features.values() for node in nodes))
    structural: dict[Value, Value] = {value: value for value in values if is_shared(value)}
    if not structural:
        return [None] * len(nodes)
    structural[EMPTY_NODE] = EMPTY_NODE
    known: dict[Hashable, Node | None] = {}
    frames = []
    for node in nodes:
        pairs = node.features
        key = tuple(pairs), tuple(map(structural.get, pairs.values()))
        if (frame := known.get(key, node)) is node:
            framed = {path: structural.get(value, path) for path, value in pairs.items()}
            frame = known[key] = node.stating(framed) if any(map(is_shared, key[1])) else None
        frames.append(frame)
    return frames


def _paths_below(start: Structure, path: Path, above: set[Structure], owner: Node) -> list[Path]:
    found = []

    def visit(node: Structure, path: Path) -> None:
        found.append(path)
        if len(found) > MAX_PATHS or len(above) > 2 * paths.MAX_DEPTH:
            raise LexconvError(f"{owner.name} has too many paths to select from")
        if node not in above:
            above.add(node)
            for feature, child in node.features.items():
                visit(child, f"{path}|{feature}")
            above.remove(node)

    visit(start, path)
    return found


def _cut_shared(
    pairs: Pairs, kept: set[Path], on_the_way: set[Path], dropped: set[Path], restricted: bool
) -> Pairs:
    """An arc or a value stays if any path that stays leads to it."""
    copies: dict[Structure, Structure] = {}
    named: set[Structure] = set()
    whole: set[Structure] = set()
    dropped_above = (
        {prefix for path in dropped for prefix in paths.prefixes(path)} if dropped else ()
    )

    def copy(node: Structure, path: Path, inside: bool) -> Structure:
        made = copies.setdefault(node, Structure())
        inside = inside or (path in kept and path != TYPE)
        if inside and path not in dropped:
            made.value = node.value
            if node.value is not None or not node.features or node in shared:
                named.add(node)
        if inside and path != TYPE and path not in dropped_above:
            if node in whole:
                return made
            whole.add(node)
        for feature, child in node.features.items():
            below = paths.extend(path, feature)
            if below not in dropped and (inside or below in on_the_way):
                part = copy(child, below, inside)
                if child in named or part.features:
                    made.features[feature] = part
        return made

    root = unflatten(pairs)
    shared = root.shared_nodes()
    result = copy(root, TYPE, not restricted)
    result.value = root.value if TYPE in kept else None
    return {p: v for p, v in flatten(result).items() if v != EMPTY_NODE or p in kept}
