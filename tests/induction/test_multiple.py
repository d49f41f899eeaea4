import random
from collections import Counter, namedtuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexconv
from lexconv.induction import partition
from lexconv.induction.hierarchy import Graph
from lexconv.induction.multiple import refine
from lexconv.induction.multiple.dag import numbered_parents
from lexconv.induction.multiple.glb_budget import GlbBudget, GlbCounter
from lexconv.induction.multiple.parents import Limits
from lexconv.induction.multiple.search import Schedule, Search
from lexconv.induction.settings import Settings
from lexconv.induction.table import Table
from lexconv.model.glb import count_glbs, count_missing

Start = namedtuple("Start", "table tree")


def part_of(entries, depth=0, min_members=1):
    """A part whose tree splits on the first `depth` pairs of each row."""
    weights = Counter(tuple(sorted(entry)) for entry in entries)
    members = Counter(row[:n] for row in weights.elements() for n in range(1, len(row) + 1))
    classes = {(): 0}
    homes = []
    for row in weights:
        home = 0
        for n in range(1, min(depth, len(row)) + 1):
            if members[row[:n]] >= min_members:
                home = classes.setdefault(row[:n], len(classes))
        homes.append(home)
    parents = [(classes[intent[:-1]],) if intent else () for intent in classes]
    pairs = 1 + max((pair for row in weights for pair in row), default=0)
    hashes = [random.Random(pair).getrandbits(32) for pair in range(pairs)]
    rows, codes, none = list(weights), list(range(pairs)), frozenset()
    table = Table(rows, list(weights.values()), codes, [*codes, pairs], none, hashes, none, None)
    return Start(table, Graph(list(classes), parents, homes))


def bundled(seed, entries, slots=4, choices=4):
    """Entries that take one bundle of pairs for each slot, and now and then lack a pair."""
    rng = random.Random(seed)
    widths = [rng.randint(1, 4) for _ in range(slots)]
    return [
        {
            (slot * choices + choice) * 4 + pair
            for slot, width in enumerate(widths)
            for choice in [rng.randrange(choices)]
            for pair in range(width)
            if rng.random() < 0.95
        }
        for _ in range(entries)
    ]


lexica = st.lists(st.sets(st.integers(0, 9)), min_size=1, max_size=20) | st.builds(
    bundled, st.integers(0, 10**6), st.integers(5, 80), st.integers(2, 5), st.integers(2, 4)
)


def size(part, graph):
    return graph.size(part.table)


def check(part, graph, min_members=1):
    """The rule of the shape holds, and the graph is no larger than the tree."""
    assert graph.intents[0] == part.tree.intents[0] and graph.parents[0] == ()
    ancestors = [set()]
    for child, parents in enumerate(graph.parents[1:], 1):
        assert parents and max(parents) < child and len(set(parents)) == len(parents)
        higher = set().union(*(ancestors[parent] for parent in parents))
        assert higher.isdisjoint(parents)
        ancestors.append(higher.union(parents))
        assert all(set(graph.intents[p]) <= set(graph.intents[child]) for p in parents)
        assert graph.intents[child] == tuple(sorted(set(graph.intents[child])))
    members = Counter()
    for row, weight, home in zip(part.table.rows, part.table.weights, graph.homes, strict=True):
        assert set(graph.intents[home]) <= set(row)
        members.update(dict.fromkeys({home, *ancestors[home]}, weight))
    assert all(members[c] >= min_members for c in range(1, len(graph.intents)))
    assert size(part, graph) <= size(part, part.tree)


@given(
    st.lists(lexica, min_size=1, max_size=3),
    st.integers(0, 3),
    st.sampled_from([0, 1, 5, 2000]),
    st.sampled_from([None, None, 2, 3, 6]),
    st.sampled_from([None, None, 0, 1, 4, 20]),
    st.sampled_from([7, 5000, 5000]),
)
def test_every_limit_holds(entries, depth, max_glb, min_members, spare_classes, block_rows):
    parts = [part_of(each, depth, min_members or 1) for each in entries]
    classes = sum(len(part.tree.intents) for part in parts)
    max_classes = None if spare_classes is None else classes + spare_classes
    chosen = Settings(max_glb=max_glb, min_members=min_members, max_classes=max_classes, effort=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(partition, "MOST_ROWS", block_rows)
        graphs = refine(parts, chosen)
    for part, graph in zip(parts, graphs, strict=True):
        check(part, graph, min_members or 1)
    assert sum(count_missing(graph.parents) for graph in graphs) <= max_glb
    assert max_classes is None or sum(len(graph.intents) for graph in graphs) <= max_classes


def refined(part, **options):
    (graph,) = refine([part], Settings(**options))
    return graph


def crossed(values, width):
    """Every combination of a bundle from one set with a bundle from another."""
    bundles = [set(range(n * width, (n + 1) * width)) for n in range(2 * values)]
    return [one | other for one in bundles[:values] for other in bundles[values:]]


def test_two_independent_choices_become_two_sets_of_classes():
    part = part_of(crossed(5, 4))
    graph = refined(part)
    assert size(part, graph) == 10 * (1 + 4) + 25 * 3
    assert count_missing(graph.parents) == 0


@pytest.mark.parametrize("max_glb", [0, 2000])
def test_links_that_add_no_type_are_taken_on_any_budget(max_glb):
    part = part_of(crossed(4, 5))
    assert size(part, refined(part, max_glb=max_glb)) == 8 * (1 + 5) + 16 * 3


def test_equal_entries_keep_a_class_when_the_ones_above_them_go():
    part = part_of([set(range(10))] * 3, depth=3)
    assert size(part, refined(part)) == 1 + 10 + 3


def test_a_larger_budget_and_more_effort_give_smaller_hierarchies():
    part = part_of(bundled(1, 200, slots=6))
    none, few, many = (refined(part, max_glb=n, effort=2) for n in (0, 30, 2000))
    assert size(part, none) > size(part, few) > size(part, many)
    assert count_missing(none.parents) == 0 and 20 <= count_missing(few.parents) <= 30
    assert size(part, many) > size(part, refined(part, effort=8))


def test_same_part_gives_same_graph_and_progress_runs_to_its_end():
    part = part_of(bundled(2, 60), depth=2)
    calls = []
    graphs = refine([part], Settings(effort=3, progress=lambda _, *steps: calls.append(steps)))
    assert graphs == [refined(part, effort=3)]
    assert calls == sorted(set(calls)) and calls[-1][0] == calls[-1][1]


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_the_glb_count_of_a_lowest_join_is_the_change_in_the_exact_count(seed):
    part = part_of(bundled(seed, 60))
    search, schedule = Search(*part, GlbBudget(2000), Limits(None, None)), Schedule(part.table, 4)
    while schedule.left:
        search.run_round(schedule)
    dag = search._dag
    classes = dag.classes()
    for join in filter(lambda node: not node.children, dag.joins_below(dag.root)):
        without = numbered_parents([node for node in classes if node is not join])
        change = count_missing(numbered_parents(classes)) - count_missing(without)
        assert GlbCounter(dag, join, lambda steps: None).present() == change


@pytest.mark.parametrize(
    ("table", "most"), [("smor-affix", 3230), ("mte-sl", 4720), ("whitaker-inflects", 7200)]
)
def test_corpus_sizes(corpus, table, most):
    found = lexconv.induce(
        lexconv.read(corpus / "tables" / f"{table}.tsv"), method="compact", shape="multiple"
    )
    assert sum(len(n.features) + len(n.parents) for n in found.classes + found.entries) <= most
    assert count_glbs(found) <= 2000
