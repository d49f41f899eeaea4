from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

import lexconv
from lexconv.model import Hierarchy, Node
from lexconv.model.glb import count_glbs, count_missing
from tests.ace import compile_lexicon, needs_ace


@st.composite
def class_graphs(draw):
    """Parents for each class. Some of them may be ancestors of the others."""
    above = [
        st.lists(st.integers(0, child - 1), min_size=1, max_size=4, unique=True)
        for child in range(1, draw(st.integers(1, 16)))
    ]
    return [[], *map(draw, above)]


def by_definition(parents):
    below = [{c} for c in range(len(parents))]
    for child in reversed(range(len(parents))):
        for parent in parents[child]:
            below[parent] |= below[child]
    types = set(map(frozenset, below))
    while new := {a & b for a, b in combinations(types, 2) if a & b} - types:
        types |= new
    return len(types) - len(parents)


def all_but_one(mixins):
    """Classes that each inherit all the mixins but one, so that every subset is an intersection."""
    numbers = range(1, mixins + 1)
    return [[], *([0] for _ in numbers), *([m for m in numbers if m != n] for n in numbers)]


@settings(max_examples=300)
@given(class_graphs())
def test_count_is_that_of_the_definition(parents):
    assert count_missing(parents) == by_definition(parents)


@given(class_graphs(), st.integers(0, 5))
def test_count_stops_one_past_the_limit(parents, limit):
    assert count_missing(parents, limit) == min(by_definition(parents), limit + 1)


def test_two_classes_with_the_same_two_parents_need_one_type():
    parents = {"top": (), "a": ("top",), "b": ("top",), "c": ("a", "b"), "d": ("a", "b")}
    classes = [Node(name, above, {}) for name, above in parents.items()]
    assert count_glbs(Hierarchy(classes, [])) == 1
    assert count_glbs(Hierarchy(classes[:-1], [Node("entry", ("c",), {})])) == 0


def test_an_exponential_number_is_given_up_at_the_limit():
    assert count_missing(all_but_one(10)) == 2**10 - 2 - 2 * 10
    assert count_missing(all_but_one(200), 2000) == 2001


def test_depth_is_no_obstacle():
    chain = [[], *([c] for c in range(3000))]
    assert count_missing([*chain, [0], [3000, 3001], [3000, 3001]]) == 1


@needs_ace
def test_count_is_that_of_ace(samples, tmp_path):
    source, kept = samples / "morphs.avm", tmp_path / "kept.json"
    lexconv.convert([source], [tmp_path / "new.tdl", kept], method="compact", effort=2)
    count = count_glbs(lexconv.read(kept))
    assert count > 0
    assert compile_lexicon(tmp_path / "new.tdl", tmp_path / "grammar").glbs == count
