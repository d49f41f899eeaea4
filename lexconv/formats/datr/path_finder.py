"""Finds the paths that a theory without #show defines for its entries."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import islice

from lexconv.errors import LexconvError
from lexconv.formats.datr.evaluator import EndlessQuery, Evaluator, Step
from lexconv.formats.datr.terms import Atoms, Descriptor, Pattern, Rule, Term, Variable, nested
from lexconv.formats.datr.theory import Shape, Theory

#: The most paths that are tried.
MAX_FOUND_PATHS = 10_000


class PathFinder:
    """Follows each path to the nodes that it is passed on to, and sees what they define below."""

    def __init__(self, theory: Theory) -> None:
        self._theory = theory
        self._evaluator = Evaluator(theory)
        self._found: dict[Atoms, None] = {}
        self._below: dict[tuple[Shape, Atoms, bool], list[Atoms]] = {}

    def paths_of(self, entries: list[str]) -> list[Atoms]:
        """List the paths that any of these entries defines or inherits."""
        shapes: set[Shape] = set()
        explored: set[tuple[Rule, ...]] = set()
        for node in entries:
            shape = self._theory.nodes[node].shape
            if shape not in shapes:
                shapes.add(shape)
                if () in shape.slots and None in shape.slots[()].rule.terms:
                    self._found[()] = None
                self._found.update(dict.fromkeys(self._extensions(node, ())))
                if shape.links not in explored:
                    explored.add(shape.links)
                    self._explore(node)
        return _grouped(list(self._found))

    def _explore(self, node: str) -> None:
        #: A path is kept if it reaches the left side that it was made from with nothing left over.
        pending: deque[tuple[Atoms, tuple[str, Atoms]]] = deque([((), (node, ()))])
        tried = set(pending)
        while pending:
            path, origin = pending.popleft()
            chain = list(self._chain(node, path))
            if origin not in ((step.node, step.path) for step, _ in chain):
                continue
            if path:
                self._found[path] = None
            for step, is_part in chain:
                for more in self._extensions(step.node, step.path, is_part):
                    if (longer := (path + more, (step.node, step.path + more))) not in tried:
                        tried.add(longer)
                        pending.append(longer)
            if len(tried) > MAX_FOUND_PATHS:
                raise self._too_many(node)

    def _chain(self, node: str, path: Atoms) -> Iterator[tuple[Step, bool]]:
        """The lookups that would get an extension of the path, and if each gives just a part."""
        trace: list[Step] = []
        try:
            self._evaluator.value(node, path, trace)
        except EndlessQuery:
            if path:
                raise
        #: The equations above a step, each with whether its remaining descriptors are cut.
        above: dict[tuple[str, Rule | None, Atoms | None], Iterator[bool]] = {}
        for step in trace:
            if step.is_in_path or step.depth > len(above):
                continue
            while len(above) > step.depth:
                above.popitem()
            is_cut = bool(above) and next(next(reversed(above.values())))
            rule = step.rule
            # Recursion would make paths without end, but many paths climb by one link to a parent.
            key = step.node, rule, step.path if rule and rule.parent else None
            if not is_cut and key not in above:
                yield step, any(outer and not outer.pointer for _, outer, _ in above)
                terms = rule.terms if rule else ()
                above[key] = (term.cut for term in terms if isinstance(term, Descriptor))

    def _extensions(self, node: str, path: Atoms, is_part: bool = False) -> list[Atoms]:
        if node not in self._theory.nodes:
            return []
        shape = self._theory.nodes[node].shape
        if (key := (shape, path, is_part)) not in self._below:
            longer = [left for left in shape.slots if len(left) > len(path)]
            if is_part:
                # There, variables are mostly the letters of a spelling rule, not attributes.
                longer = [left for left in longer if Variable not in map(type, left[len(path) :])]
            instances = self._theory.variables.instances
            whole = (
                found
                for left in longer
                for found in instances(left, path, partial(self._atoms_for, shape.slots[left].rule))
            )
            self._below[key] = [p[len(path) :] for p in islice(whole, MAX_FOUND_PATHS + 1)]
        if len(self._below[key]) > MAX_FOUND_PATHS:
            raise self._too_many(node)
        return self._below[key]

    def _atoms_for(self, rule: Rule, variable: Variable) -> list[str]:
        """For a variable without a range, the atoms that the paths which it is put in can match.

        Where the right side looks nothing up by it, its own name stands for every atom.
        """
        uses = [
            (term, term.path[: term.path.index(variable)])
            for term in nested(rule.terms)
            if isinstance(term, Descriptor) and term.path and variable in term.path
        ]
        if not uses:
            # A rule that hands the rest of the path back to its own node is one of spelling.
            is_recursive = any(
                isinstance(term, Descriptor) and not term.node and not term.quoted
                for term in rule.terms
            )
            return [] if is_recursive or isinstance(rule.path[0], Variable) else [variable.name]
        ranges = (
            self._theory.variables.range(left[len(start)])
            for descriptor, start in uses
            for left in self._left_sides(descriptor.node)
            if len(left) > len(start) and (descriptor.node or start) and _may_match(start, left)
        )
        return list(dict.fromkeys(atom for one in ranges if not one.open for atom in one.atoms))

    def _left_sides(self, node: str | None) -> list[Pattern]:
        """Those of a node and of all that it inherits from; without a node, those of any."""
        nodes = self._theory.nodes
        shapes = [nodes[node].shape] if node in nodes else [] if node else list(self._theory.shapes)
        for shape in shapes if node else ():
            parents = dict.fromkeys(nodes[name].shape for name in shape.parents() if name in nodes)
            shapes += [parent for parent in parents if parent not in shapes]
        return [left for shape in shapes for left in shape.slots]

    def _too_many(self, node: str) -> LexconvError:
        message = f"{node} has over {MAX_FOUND_PATHS:,} paths; name those that you want with #show"
        return LexconvError(self._theory.sentences[node][0].place.problem(message))


def _may_match(start: tuple[Term, ...], left: Pattern) -> bool:
    pairs = zip(start, left, strict=False)
    return all(a == b for a, b in pairs if isinstance(a, str) and isinstance(b, str))


def _grouped(paths: list[Atoms]) -> list[Atoms]:
    """Paths that start alike stand together, and otherwise in the order in which they came."""
    ranks: dict[Atoms, int] = {}
    keys = {
        path: [ranks.setdefault(path[: end + 1], len(ranks)) for end in range(len(path))]
        for path in paths
    }
    return sorted(paths, key=keys.__getitem__)
