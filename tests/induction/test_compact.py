import gc
import os
import random
import subprocess
import sys

import pytest

import lexconv
from lexconv.induction import Settings, induce
from lexconv.induction.compact import search
from lexconv.induction.compact.nodes import SearchNode
from lexconv.model.inheritance import full_entries
from tests.induction.test_properties import size
from tests.induction.test_tdas import table


@pytest.mark.parametrize(
    ("name", "defaults", "tree"),
    [
        ("smor-affix", 2680, 3300),
        ("whitaker-inflects", 5560, 7440),
        ("mte-sl", 4290, 4860),
        ("phoible", 7550, 14400),
    ],
)
def test_sizes_on_real_tables(corpus, name, defaults, tree):
    lexicon = lexconv.read(corpus / "tables" / f"{name}.tsv")
    assert size(induce(lexicon, Settings("compact", shape="defaults"))) <= defaults
    assert size(induce(lexicon, Settings("compact", shape="tree"))) <= tree


def random_table(entries, letters):
    rng = random.Random(0)
    return table(*("".join(rng.choices(letters, k=6)) for _ in range(entries)))


@pytest.mark.parametrize("shape", ["defaults", "tree"])
@pytest.mark.parametrize("letters", ["aab.", "abc", "abcdefghijklmnopqrstuvwxyz0123456789"])
@pytest.mark.parametrize("max_classes", [None, 12])
def test_a_lexicon_cut_into_blocks_loses_nothing(monkeypatch, shape, letters, max_classes):
    monkeypatch.setattr(search, "MOST_LOAD", 900)
    lexicon = random_table(300, letters)
    found = induce(lexicon, Settings("compact", shape=shape, effort=2, max_classes=max_classes))
    assert list(full_entries(found)) == [entry.features for entry in lexicon.entries]
    assert size(found) <= size(induce(lexicon, Settings("tdas", shape, max_classes=max_classes)))


def test_the_root_holds_the_values_of_the_majority_where_that_is_free():
    rare = ["aaaa", "aaab", "aabb", "aabb", "abbb", "abbb"]
    found = induce(table(*rare, *["bbbb"] * 30), Settings("compact", shape="defaults"))
    assert set(found.classes[0].features.values()) == {"b"}


@pytest.mark.parametrize("shape", ["defaults", "tree"])
def test_entries_with_the_same_forms_are_joined_across_their_classes(monkeypatch, shape):
    monkeypatch.setattr(search, "MOST_LOAD", 2000)
    lexicon = table(*(gender + chr(0x100 + stem) * 8 for gender in "mf" for stem in range(40)))
    found = induce(lexicon, Settings("compact", shape=shape))
    assert list(full_entries(found)) == [entry.features for entry in lexicon.entries]
    assert max(len(entry.features) for entry in found.entries) == 1


@pytest.mark.parametrize("shape", ["defaults", "tree"])
def test_the_search_frees_its_memory_without_the_collector(shape):
    gc.collect()
    gc.disable()
    try:
        induce(random_table(50, "abc"), Settings("compact", shape=shape))
        assert not any(isinstance(thing, SearchNode) for thing in gc.get_objects())
    finally:
        gc.enable()


def test_progress_counts_up_to_its_total():
    calls = []
    induce(
        random_table(50, "abc"), Settings("compact", shape="tree"), lambda *call: calls.append(call)
    )
    done = [done for task, done, _ in calls if task == "Searching"]
    assert done == sorted(set(done))
    assert len(done) > 5
    assert all(0 <= done <= total for _, done, total in calls)


def test_the_result_does_not_depend_on_the_hash_seed(samples):
    program = (
        "import lexconv, sys\n"
        "for options in {}, {'max_classes': 20, 'defer': ['*BOUND*']}:\n"
        "    lexicon = lexconv.read(sys.argv[1])\n"
        "    options |= {'method': 'compact', 'shape': 'defaults', 'effort': 2}\n"
        "    print(lexconv.induce(lexicon, **options))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", program, samples / "morphs.avm"],
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1
