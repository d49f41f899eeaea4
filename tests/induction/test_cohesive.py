import os
import random
import subprocess
import sys
from functools import cache
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexconv
from lexconv.model import TYPE, Leaf
from lexconv.model.definitions import Condition, conditions_in, describe
from lexconv.model.glb import count_glbs
from lexconv.model.inheritance import class_pairs, full_entries
from lexconv.model.values import EMPTY_LIST, EMPTY_NODE, OPEN_LIST, same_value, spelling
from lexconv.report.comparison import comparison
from lexconv.report.metrics import baseline, measure
from tests.induction.structured import structured
from tests.strategies import lexica, lexicon_of

SHAPES = ["tree", "defaults", "multiple"]
every_shape = pytest.mark.parametrize("shape", SHAPES)
generated = cache(structured)


def lineages(hierarchy):
    """For each class, its own name and those of all the classes above it."""
    found = {}
    for node in hierarchy.classes:
        found[node.name] = {node.name}.union(*(found[parent] for parent in node.parents))
    return found


def checked(lexicon, **options):
    """Induce a hierarchy, and assert all that the method promises of any."""
    found = lexconv.induce(lexicon, method="cohesive", **options)
    assert lexconv.flatten(found).entries == lexicon.entries
    entries, above = list(full_entries(found)), lineages(found)
    members = {name: set(positions) for name, positions in found.members().items()}
    assert len({node.name.casefold() for node in found.classes}) == len(found.classes)
    for node in found.classes:
        ours = members[node.name]
        for pair in node.features.items():
            assert 2 * sum(pair in entries[n].items() for n in ours) > len(ours)
        if not node.parents:
            continue
        definition = node.about.definition
        around = set.intersection(*(members[parent] for parent in node.parents))
        assert len(definition) <= 2
        assert ours == {n for n in around if all(c.holds(entries[n]) for c in definition)}
        assert not any(a in above[b] for a in node.parents for b in node.parents if a != b)
        assert len(node.parents) == 1 or options.get("shape", "multiple") == "multiple"
        defining = {c.path: c.value for c in definition if c.value is not None}
        for lower in found.classes:
            if node.name in above[lower.name]:
                assert all(lower.features.get(p, v) == v for p, v in defining.items())
    if options.get("shape") != "defaults":
        for name, pairs in class_pairs(found).items():
            assert all(pairs.items() <= entries[n].items() for n in members[name])
    return found


@every_shape
@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_every_class_is_what_its_definition_says(seed, typed, shape):
    found = checked(generated(seed, typed=typed), shape=shape)
    assert len(found.classes) > 6
    types = [pairs.get(TYPE) for pairs in full_entries(found)]
    assert all(len({types[n] for n in ours}) == 1 for ours in [*found.members().values()][1:])


@given(lexica, st.sampled_from(SHAPES))
def test_the_entries_of_any_lexicon_stay(lexicon, shape):
    assert lexconv.flatten(lexconv.induce(lexicon, shape=shape)).entries == lexicon.entries


def test_a_recurring_dimension_gets_cross_classes_and_joins():
    classes = [node for seed in range(3) for node in checked(generated(seed)).classes]
    assert any(len(node.parents) > 1 and node.about.definition == () for node in classes)


@every_shape
@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize(
    ("most", "least", "glbs"), [(1, 1, 0), (3, 2, 9), (9, 5, 0), (25, 20, 1), (99, 40, 3)]
)
def test_the_limits_hold(most, least, glbs, typed, shape):
    limits = {"max_classes": most, "min_members": least, "max_glb": glbs}
    found = checked(generated(most % 3, typed=typed), shape=shape, **limits)
    assert len(found.classes) <= most
    assert min(map(len, found.members().values())) >= least
    assert count_glbs(found) <= glbs


def defining_paths(node):
    return {condition.path for condition in node.about.definition}


@every_shape
def test_a_preferred_path_makes_the_top_classes(shape):
    root, *others = checked(generated(0), shape=shape, prefer=["*STRESS"]).classes
    tops = [defining_paths(node) for node in others if node.parents == (root.name,)]
    assert tops == [{"PHON|STRESS"}] * 2


@every_shape
def test_a_deferred_path_makes_no_top_class(shape):
    first = defining_paths(checked(generated(0), shape="tree").classes[1])
    root, *others = checked(generated(0), shape=shape, defer=list(first)).classes
    tops = [defining_paths(node) for node in others if node.parents == (root.name,)]
    assert tops
    assert first not in tops


@every_shape
def test_a_local_path_is_in_no_class_and_no_definition(shape):
    found = checked(generated(1), shape=shape, local=["MORPH|*"])
    used = {path for node in found.classes for path in (*node.features, *defining_paths(node))}
    assert used
    assert not any(path.startswith("MORPH|") for path in used)


def test_the_result_does_not_depend_on_the_hash_seed(samples):
    program = (
        "import lexconv; from tests.induction.structured import structured\n"
        "for each in structured(0), structured(1, typed=True):\n"
        "    print(lexconv.induce(each).classes, lexconv.induce(each, shape='defaults').classes)"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program],
            cwd=samples.parent,
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    )
    assert first == second


def alike(ours, theirs):
    """Whether two definitions agree, where text equals an atom or a string of its spelling."""
    return len(ours) == len(theirs) and all(
        (a.path, a.present) == (b.path, b.present)
        and (a.value == b.value or same_value(a.value, b.value))
        for a, b in zip(ours, theirs, strict=True)
    )


PIECES = ["a", " ", "and", "is", "=", "where", "absent", '"', "\\", "-", "\n", "ä", "<", ">", "#"]
awkward = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)
some_path = awkward | st.just(TYPE)
some_value = awkward | st.sampled_from(
    [EMPTY_LIST, OPEN_LIST, EMPTY_NODE, Leaf("same", "A|B"), "< >"]
)
conditions = (
    st.builds(Condition, some_path, st.none(), st.booleans(), st.none())
    | st.builds(Condition, some_path, some_value, st.just(True), st.none())
    | st.builds(Condition, some_path, st.none(), st.just(True), awkward)
)


@given(st.lists(conditions, min_size=1, max_size=2))
def test_a_definition_is_read_back_from_its_wording(definition):
    assert alike(conditions_in(describe(["noun", "native"], definition)), definition)


def test_an_empty_affix_is_worded_as_empty_text():
    empty = (Condition("case|nom", ""),)
    assert describe(["noun"], empty) == 'noun where case|nom = ""'
    assert conditions_in(describe(["noun"], empty)) == empty


@pytest.mark.parametrize("suffix", ["json", "tdl", "dtr", "xml"])
def test_definitions_survive_each_format(tmp_path, suffix):
    found = lexconv.induce(generated(0))
    lexconv.write(found, tmp_path / f"out.{suffix}")
    read = {node.name.casefold(): node for node in lexconv.read(tmp_path / f"out.{suffix}").classes}
    for node in found.classes[1:]:
        assert alike(read[node.name].about.definition, node.about.definition)


def test_the_sample_gets_the_classes_of_its_reference(samples):
    found = checked(lexconv.flatten(lexconv.read(samples / "morphs.avm")))
    members, above = found.members(), lineages(found)
    assert (len(members["noun-root"]), len(members["verb-root"])) == (765, 347)
    assert "native-morph" in above["native-noun-suffix"]
    assert comparison(found, lexconv.read(samples / "morphs-reference.avm")).f >= 0.5


@pytest.mark.parametrize(
    ("table", "with_defaults", "monotonic"),
    [
        ("smor-affix", 0.17, 0.39),
        ("whitaker-inflects", 0.33, 0.50),
        ("mte-sl", 0.61, 0.62),
        ("phoible", 0.08, 0.33),
    ],
)
def test_real_tables_get_few_classes_that_state_much(corpus, table, with_defaults, monotonic):
    lexicon = lexconv.read(corpus / "tables" / f"{table}.tsv")
    found, flat = lexconv.induce(lexicon), baseline(lexicon).flat
    assert len(lexicon.entries) >= 12 * len(found.classes)
    assert measure(found).pairs / flat <= monotonic
    assert measure(lexconv.induce(lexicon, shape="defaults")).pairs / flat <= with_defaults


def test_paradigms_that_differ_in_their_stem_are_named_by_an_ending_or_a_member(samples, tmp_path):
    lexconv.convert(samples / "nouns.tsv", tmp_path / "nouns.json", stem=True)
    homes = {
        entry.name: entry.parents[0] for entry in lexconv.read(tmp_path / "nouns.json").entries
    }
    assert (homes["Arm"], homes["Baum"]) == ("masculine-like-Arm", "masculine-e-nom-pl")


@pytest.mark.parametrize("seed", range(30))
def test_the_promises_hold_under_any_mix_of_options(seed):
    chance = random.Random(seed)
    lexicon = structured(seed, typed=chance.random() < 0.3, entries=chance.choice([40, 150, 400]))
    steered = chance.sample(["*KIND", "*CAT", "*ORIGIN", "STYLE", "*COMPS*", "*GENDER"], 3)
    offered = {
        **{name: [path] for name, path in zip(("prefer", "defer", "local"), steered, strict=True)},
        "max_classes": chance.randint(2, 60),
        "min_members": chance.randint(1, 15),
        "max_glb": chance.randint(0, 4),
        "effort": chance.choice([1, 30, 100]),
    }
    options = {name: value for name, value in offered.items() if chance.random() < 0.4}
    found = checked(lexicon, shape=chance.choice([*SHAPES, "multiple"]), **options)
    assert len(found.classes) <= options.get("max_classes", inf)
    assert min(map(len, found.members().values())) >= options.get("min_members", 1)
    assert count_glbs(found) <= options.get("max_glb", inf)


@pytest.mark.parametrize("suffix", ["json", "tdl", "dtr", "xml"])
def test_definitions_with_awkward_values_survive_each_format(tmp_path, suffix):
    texts = [
        "a and b",
        "--",
        "a--b-",
        'say "x"',
        "x = y",
        "< >",
        "{a}",
        "|#",
        "#|",
        "50%",
        "a  b",
        "\\",
    ]
    rows = [(f"w{n}", {"F": text, "G": f"g{text}"}) for n, text in enumerate(texts * 3)]
    found = lexconv.induce(lexicon_of(rows), prefer=["F"])
    lexconv.write(found, tmp_path / f"out.{suffix}")
    read = lexconv.read(tmp_path / f"out.{suffix}").classes[1:]
    assert sorted(spelling(node.about.definition[0].value) for node in read) == sorted(texts)


@pytest.mark.parametrize("above", ["", "SYNSEM|LOCAL|"])
def test_a_wide_table_with_slips_gets_its_families(above):
    rng = random.Random(1)
    columns = [f"{above}F{n}" for n in range(200)]
    families = [{column: rng.choice("abc") for column in columns} for _ in range(4)]
    rows = [families[n % 4] | {rng.choice(columns): rng.choice("abc")} for n in range(2400)]
    hierarchy = lexconv.induce(
        lexicon_of((f"e{n}", r) for n, r in enumerate(rows)), shape="defaults"
    )
    assert len(hierarchy.classes) < 40
    assert measure(hierarchy).pairs < 2 * len(rows)
