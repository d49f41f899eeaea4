"""Random grammars, against the textbook definitions worked out in the slowest way."""

from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from lexconv.errors import LexconvError
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.grammar import read_grammar
from lexconv.model.pairs import flatten
from lexconv.model.structure import Structure

TOP = "*top*"


@st.composite
def grammars(draw):
    """For each type: its parents, and equations from a path to a type or to another path."""
    types, features = {TOP: ([], [])}, []
    for number in range(draw(st.integers(2, 9))):
        earlier = st.sampled_from(list(types))
        parents = draw(st.lists(earlier, min_size=1, max_size=2, unique=True))
        own = [f"F{number}", f"G{number}"][: draw(st.integers(0, 2))]
        inherited = [f for f in features if f"t{f[1:]}" in above(types, parents)]
        equations = [((feature,), TOP) for feature in own]
        if own or inherited:
            first = st.sampled_from(own + inherited)
            rest = st.lists(st.sampled_from(features), max_size=2) if features else st.just([])
            path = st.builds(lambda head, tail: (head, *tail), first, rest)
            equations += draw(st.lists(st.tuples(path, earlier | path), max_size=2))
        types[f"t{number}"] = parents, equations
        features += own
    return types


def above(types, names):
    return set(names).union(*(above(types, types[name][0]) for name in names))


def below(types, name):
    return frozenset(other for other in types if name in above(types, [other]))


def as_tdl(types):
    lines = []
    for name, (parents, equations) in list(types.items())[1:]:
        parts = []
        for tag, (path, value) in enumerate(equations):
            shared = not isinstance(value, str)
            parts.append(f"{'.'.join(path)} {f'#t{tag}' if shared else value}")
            parts += [f"{'.'.join(value)} #t{tag}"] if shared else []
        lines.append(f"{name} := {' & '.join(parents)} & [ {', '.join(parts)} ].")
    return f":begin :type.\n{chr(10).join(lines)}\n:end :type.\n"


def reference(types, name):
    """A node's value is the set of types that it may have. None if there is no finite structure."""
    sets = {other: below(types, other) for other in types}
    root = Structure(sets[name])
    applied = set()
    while len(applied) < 600:
        root.shared_nodes()
        nodes = [root.current()]
        for node in nodes:
            nodes += [child for child in node.features.values() if child not in nodes]
            node.value = sets[TOP] if node.value is None else node.value
            for feature in node.features:
                node.value &= sets[f"t{feature[1:]}"]
            if not node.value:
                return None
        due = [(n, t) for n in nodes for t in types if n.value <= sets[t] and (n, t) not in applied]
        if not due:
            return None if cyclic(root.current(), []) else flatten(root)
        for node, applicable in due:
            applied.add((node, applicable))
            for path, value in types[applicable][1]:
                other = Structure(sets[value]) if isinstance(value, str) else node.at(value)
                node.at(path).unify(other, frozenset.intersection)
    return None


def cyclic(node, ancestors):
    return node in ancestors or any(cyclic(c, [*ancestors, node]) for c in node.features.values())


@given(grammars())
@settings(max_examples=max(300, settings().max_examples))
def test_expansion_agrees_with_the_definition(types):
    grammar = read_grammar(Source("random.tdl", as_tdl(types).encode()))
    hierarchy = grammar.system.hierarchy

    def members(value):
        if value.kind == "same":
            return value
        return frozenset(
            t for t in types if hierarchy.find(value.text).subsumes(hierarchy.named[t])
        )

    for name in reversed(types):
        try:
            pairs = grammar.expander.pairs(grammar.system.constraint(hierarchy.named[name]))
        except LexconvError:
            assert reference(types, name) is None
        else:
            assert {path: members(value) for path, value in pairs.items()} == reference(types, name)


@given(st.lists(st.sets(st.integers(0, 13), min_size=1, max_size=4), max_size=14))
def test_the_closure_holds_every_intersection(choices):
    types = {TOP: ([], [])} | {f"t{n}": ([TOP], []) for n in range(4)}
    for chosen in choices:
        names = list(types)
        types[f"t{len(names)}"] = sorted({names[n % len(names)] for n in chosen}), []
    closure = {below(types, name) for name in types}
    while more := {a & b for a, b in combinations(closure, 2)} - closure - {frozenset()}:
        closure |= more
    hierarchy = read_grammar(Source("random.tdl", as_tdl(types).encode())).system.hierarchy
    hierarchy.glb(hierarchy.named["t0"], hierarchy.named["t1"])
    assert hierarchy.count_generated() == len(closure) - len(types)
