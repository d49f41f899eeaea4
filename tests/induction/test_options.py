import subprocess
import sys
from types import SimpleNamespace

import pytest

import lexconv
from lexconv.errors import LexconvError
from lexconv.induction import Settings, induce
from lexconv.induction.methods import METHODS, MethodEntry
from lexconv.model import TYPE, Node
from lexconv.model.glb import count_glbs
from lexconv.model.values import atom
from tests.induction.test_properties import size
from tests.induction.test_tdas import table, top_level
from tests.strategies import lexicon_of

EVERY_WAY = [(m, s) for m in ("compact", "tdas") for s in ("tree", "defaults", "multiple")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shape": "forest"}, "--shape must be one of tree, defaults, multiple, not forest"),
        ({"n_best": 0}, "--n-best must be a whole number from 1, not 0"),
        ({"max_classes": 0}, "--max-classes must be a whole number from 1"),
        ({"effort": 1.5}, "--effort must be a whole number from 0"),
        ({"exceptions": float("nan")}, "--exceptions must be at least 0 and below 1"),
        ({"prefer": ("F9",)}, "--prefer F9 matches no path"),
        ({"local": ("G*",)}, r"--local G\* matches no path"),
        ({"prefer": ("F0",), "defer": ("F0",)}, "--defer F0 contradicts --prefer F0"),
        ({"prefer": ("F0",), "local": ("f0",)}, "--prefer F0 contradicts --local f0"),
        ({"defer": ("F1",), "local": ("F*",)}, r"--defer F1 contradicts --local F\*"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(LexconvError, match=message):
        induce(table("ab", "ab"), Settings(**options))


@pytest.mark.parametrize(("method", "shape"), EVERY_WAY)
def test_prefer_splits_first_even_where_that_is_dearer(method, shape):
    lexicon = table(*["axx", "bxx", "ayy", "byy"] * 3)
    found = induce(lexicon, Settings(method, shape, prefer=("F0",)))
    assert [pairs["F0"] for pairs in top_level(found)] == ["a", "b"]


@pytest.mark.parametrize("method", ["compact", "tdas"])
def test_defer_splits_last_even_where_that_is_dearer(method):
    lexicon = table(*["xxa", "xxb", "yya", "yyb"] * 3)
    found = induce(lexicon, Settings(method, "tree", defer=("F0", "F1")))
    assert top_level(found) == [{"F2": "a"}, {"F2": "b"}]
    assert not any(entry.features for entry in found.entries)


@pytest.mark.parametrize(("method", "shape"), EVERY_WAY)
def test_deferring_boundness_puts_kind_category_and_nativeness_on_top(samples, method, shape):
    lexicon = lexconv.flatten(lexconv.read(samples / "morphs.avm"))
    found = induce(lexicon, Settings(method, shape, defer=("*BOUND*",), effort=1))
    members = found.members()

    def groups(nodes):
        return {frozenset(members[node.name]) for node in nodes}

    levels, classes = [], found.classes[:1]
    for path in ("MORPH|KIND", "SYN|LOC|MAJ", "MORPH|NAT"):
        levels.append(path)
        expected = {}
        for position, entry in enumerate(lexicon.entries):
            expected.setdefault(tuple(map(entry.features.get, levels)), set()).add(position)
        names = {node.name for node in classes}
        classes += [node for node in found.classes if names.intersection(node.parents)]
        large = {frozenset(g) for key, g in expected.items() if all(key) and len(g) > 20}
        assert large <= groups(classes)


@pytest.mark.parametrize(("method", "shape"), EVERY_WAY)
def test_max_classes_keeps_the_class_that_saves_most_wherever_it_was(method, shape):
    lexicon = table(*["a....."] * 6, *["aqqqqq"] * 4, *["b....."] * 5)
    found = induce(lexicon, Settings(method, shape, max_classes=2))
    assert [pairs.get("F5") for pairs in top_level(found)] == ["q"]


@pytest.mark.parametrize("shape", ["tree", "defaults"])
def test_a_search_under_a_limit_beats_a_cut_down_tree(samples, shape):
    lexicon = lexconv.read(samples / "morphs.avm")
    found = induce(lexicon, Settings("compact", shape, max_classes=20))
    assert len(found.classes) == 20
    assert size(found) < 0.99 * size(induce(lexicon, Settings("tdas", shape, max_classes=20)))


@pytest.mark.parametrize(("method", "shape"), EVERY_WAY)
def test_declared_types_come_first(method, shape):
    types = ["noun", "noun", "verb", "verb", "adverb"]
    lexicon = lexicon_of((f"e{n}", {TYPE: atom(name), "F": "x"}) for n, name in enumerate(types))
    found = induce(lexicon, Settings(method, shape))
    assert [node.features.get(TYPE) for node in found.classes] == [None, atom("noun"), atom("verb")]
    assert found.entries[-1].features == {TYPE: atom("adverb"), "F": "x"}


@pytest.mark.parametrize("option", ["local", "defer"])
def test_declared_types_cannot_be_put_off(option):
    lexicon = lexicon_of((name, {TYPE: atom("noun"), "F": "x"}) for name in "ab")
    with pytest.raises(LexconvError, match=f"--{option} {{type}} cannot hold"):
        induce(lexicon, Settings(**{option: ("{type}",)}))
    assert induce(lexicon, Settings(prefer=("{type}",), **{option: ("*",)})).classes


def test_where_patterns_overlap_local_beats_prefer_and_prefer_beats_defer():
    lexicon = table(*["axp", "axq", "byp", "byq"] * 3)
    found = induce(
        lexicon, Settings("compact", "tree", local=("F0",), prefer=("F2",), defer=("F*",))
    )
    assert top_level(found) == [{"F2": "p"}, {"F2": "q"}]
    assert all(entry.features.keys() == {"F0"} for entry in found.entries)


def test_defer_alone_says_what_it_put_on_top(samples):
    lexicon = lexconv.read(samples / "morphs.avm")
    [note] = induce(lexicon, Settings("tdas", defer=("*BOUND*",))).notes
    assert note.severity == "note"
    assert "split on MORPH|KIND, then SYN|LOC|MAJ, then MORPH|NAT;" in note.message
    assert not induce(lexicon, Settings("tdas", defer=("*BOUND*",), prefer=("ORTH",))).notes


def test_steering_a_path_that_the_output_keeps_in_the_entry_gets_a_warning():
    found = induce(table("ab", "ab"), Settings(prefer=("F0",), required_local=frozenset({"F0"})))
    assert [note.severity for note in found.notes] == ["warning"]


@pytest.mark.parametrize("max_glb", [0, 1, 3, 10])
def test_cohesive_goes_on_past_a_class_that_breaks_the_glb_budget(samples, max_glb):
    lexicon = lexconv.read(samples / "morphs.avm")
    found = induce(lexicon, Settings("cohesive", max_glb=max_glb))
    assert count_glbs(found) <= max_glb
    assert max_glb < 10 or any(len(node.parents) > 1 for node in found.classes)


def test_paths_that_an_output_needs_in_the_entry_stay_there():
    found = induce(table("ab", "ab"), Settings(required_local=frozenset({"F0", "unused"})))
    assert [entry.features for entry in found.entries] == [{"F0": "a"}] * 2


def test_the_settings_import_no_algorithm():
    program = "import sys, lexconv.induction.settings; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"numpy", "lexconv.induction.tdas"}.isdisjoint(modules)


def test_a_new_method_needs_one_module_and_one_line(monkeypatch):
    def one_class(lexicon, settings):
        root, common = lexicon.classes[0], Node("common", (lexicon.classes[0].name,), {})
        entries = [entry.stating(entry.features, (common.name,)) for entry in lexicon.entries]
        return lexicon.with_nodes([root, common], entries)

    monkeypatch.setitem(sys.modules, "lexconv.induction.toy", SimpleNamespace(induce=one_class))
    monkeypatch.setitem(METHODS, "toy", MethodEntry("toy", "one class"))
    found = lexconv.induce(table("ab", "ac"), method="toy")
    assert [entry.parents for entry in found.entries] == [("common",)] * 2
