"""From a graph to the pairs of its full structure, as flattening.pairs.flatten would give them."""

from collections import defaultdict
from functools import cache, partial

from lexconv.errors import LexconvError
from lexconv.formats.tdl.grammar.graph import MAX_NODES, Graph
from lexconv.formats.tdl.grammar.sorts import Sort
from lexconv.formats.tdl.grammar.system import TypeSystem
from lexconv.model import MAX_DEPTH, TYPE, Leaf, Pairs, Path, paths
from lexconv.model.pairs import TooDeep


class Expander:
    """All results share their paths and values, and the pairs of a folded node are made once."""

    def __init__(self, system: TypeSystem) -> None:
        self._system = system
        self._value = cache(lambda sort: Leaf(sort.kind, sort.name))
        self._steps: dict[Path, dict[str, Path]] = defaultdict(dict)
        self._reference = cache(partial(Leaf, "same"))
        self._unfolded: dict[tuple[Sort, Path], Pairs] = {}

    def pairs(self, graph: Graph, start: Path = TYPE, depth: int = 0) -> Pairs:
        """Raises an error without a place if the structure is past a limit."""
        pairs: Pairs = {}
        homes: dict[int, Path] = {}
        sorts, arcs, forward = graph.sorts, graph.arcs, graph.forward
        pending = [(0, start, depth)]
        while pending:
            node, path, depth = pending.pop()
            while step := forward[node]:
                node += step
            if depth > MAX_DEPTH:
                raise TooDeep
            if (home := homes.setdefault(node, path)) is not path:
                pairs[path] = self._reference(home)
            elif (below := arcs[node]) is None:
                key = sorts[node], path
                pairs.update(self._unfolded.get(key) or self._unfold(*key, depth))
                if len(pairs) > MAX_NODES:
                    raise LexconvError(f"it expands past the limit of {MAX_NODES:,} nodes")
            else:
                pairs[path] = self._value(sorts[node])
                steps = self._steps[path]
                for feature in reversed(below):
                    if feature not in steps:
                        steps[feature] = paths.extend(path, feature)
                    pending.append((node + below[feature], steps[feature], depth + 1))
        return pairs

    def _unfold(self, sort: Sort, path: Path, depth: int) -> Pairs:
        pairs = self._unfolded[sort, path] = self.pairs(self._system.constraint(sort), path, depth)
        return pairs
