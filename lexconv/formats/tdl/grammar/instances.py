"""Check the instances that TDL defines, and list and compare their full structures."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from lexconv.errors import LexconvError, Problem
from lexconv.formats.tdl.grammar.constraints import Body, TypeSystem
from lexconv.formats.tdl.grammar.hierarchy import (
    Type,
)
from lexconv.formats.tdl.grammar.inventory import (
    Parts,
)
from lexconv.formats.tdl.grammar.unification import MAX_NODES, FeatureStructure
from lexconv.formats.tdl.syntax.tree import Definition, Outline, TypeIdentifier, word_term
from lexconv.model import MAX_DEPTH, TYPE, Leaf, Pairs, Path, paths
from lexconv.model.notation import display
from lexconv.model.pairs import TooDeep


class Expander:
    """Lists the pairs of full structures, with every folded node spelt out.

    All results share their paths and values, and the pairs of a folded node are made once.
    """

    def __init__(self, system: TypeSystem) -> None:
        self._system = system
        self._value = cache(lambda type_: Leaf(type_.kind, type_.name))
        self._steps: dict[Path, dict[str, Path]] = defaultdict(dict)
        self._reference = cache(partial(Leaf, "same"))
        self._unfolded: dict[tuple[Type, Path], Pairs] = {}

    def pairs(self, structure: FeatureStructure, start: Path = TYPE, depth: int = 0) -> Pairs:
        """List every node's path and type. Past a limit, raise an error that has no place."""
        pairs: Pairs = {}
        homes: dict[int, Path] = {}
        types, arcs, forward = structure.types, structure.arcs, structure.forward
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
                key = types[node], path
                pairs.update(self._unfolded.get(key) or self._unfold(*key, depth))
                if len(pairs) > MAX_NODES:
                    raise LexconvError(f"it expands past the limit of {MAX_NODES:,} nodes")
            else:
                pairs[path] = self._value(types[node])
                steps = self._steps[path]
                for feature in reversed(below):
                    if feature not in steps:
                        steps[feature] = paths.extend(path, feature)
                    pending.append((node + below[feature], steps[feature], depth + 1))
        return pairs

    def _unfold(self, type_: Type, path: Path, depth: int) -> Pairs:
        pairs = self._unfolded[type_, path] = self.pairs(
            self._system.constraint(type_), path, depth
        )
        return pairs


def placeholder(slot: int) -> str:
    """Make a string that no file holds, since it cannot be encoded.

    If a structure can be built with a different placeholder for each of its strings, then none is
    unified with another or with a string of the grammar's, and it can be built with any strings.
    """
    return f"\ud800{slot}"


def instance_problems(instances: Iterable[Parts], system: TypeSystem) -> list[Problem]:
    """List the instances' errors. Of those that differ only in strings, one is built for all."""
    problems: dict[Problem, None] = {}
    valid: dict[Outline, bool] = {}
    for parts in instances:
        if len(parts) == 1:
            outline = parts[0].outline
            if outline not in valid:
                valid[outline] = not _problems([_with_placeholders(parts[0])], system)
            if valid[outline]:
                continue
        problems.update(dict.fromkeys(_problems(parts, system)))
    return list(problems)


def _with_placeholders(definition: Definition) -> Definition:
    return replace(
        definition, strings=[f"'{placeholder(n)}" for n in range(len(definition.strings))]
    )


def _problems(parts: Parts, system: TypeSystem) -> tuple[Problem, ...]:
    bodies = list(map(Body.of, parts))
    if not any(type(term) is TypeIdentifier for body in bodies for term in body.terms):
        return (parts[0].problem(f"{parts[0].name} has no supertype"),)
    try:
        system.expand(bodies)
    except LexconvError as error:
        return error.problems
    return ()


def undefined_types(rules: Iterable[Parts], system: TypeSystem) -> list[Problem]:
    """Check transfer rules for undefined types only, as their output overrides their input."""
    hierarchy = system.hierarchy
    return [
        part.problem(f"{part.name}: undefined type {word}{hierarchy.hint(word)}", word)
        for parts in rules
        for part in parts
        for word in dict.fromkeys(part.words)
        if isinstance(word_term(word), TypeIdentifier)
        and not hierarchy.find(word)
        and word.lower() != "+copy+"
    ]


def first_difference(
    old: Definition, new: Definition, system: TypeSystem, expander: Expander
) -> str | None:
    """Say where two entries first differ once expanded. The new one may have a subtype."""
    try:
        structures = [system.expand([Body.of(definition)]) for definition in (old, new)]
        before, after = map(expander.pairs, structures)
    except LexconvError as error:
        return error.problems[0].message
    # A feature can imply a subtype of the declared type, and the entry must not lose that.
    old_type, new_type = (structure.types[structure.current(0)] for structure in structures)
    if not old_type.subsumes(new_type):
        return f"{new_type} is not below {old_type}, which its features imply; declare that type"
    del before[TYPE], after[TYPE]
    if before == after:
        return None
    path = next(path for path in before | after if before.get(path) != after.get(path))
    now, was = (display(pairs[path]) if path in pairs else "absent" for pairs in (after, before))
    return f"{path} is {now}, was {was}"
