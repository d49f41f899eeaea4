import pytest

import lexconv
from lexconv.induction import Settings, induce
from lexconv.model import Form, Leaf, Reference
from lexconv.model.inheritance import class_pairs
from tests.strategies import lexicon_of


def names(*rows, **options):
    """The names of the classes over three entries like each row."""
    lexicon = lexicon_of((f"w{n}{copy}", row) for n, row in enumerate(rows) for copy in "abc")
    return {
        node.name for node in induce(lexicon, Settings("compact", shape="tree", **options)).classes
    }


def test_a_name_ends_in_the_category_and_spells_out_signs():
    rows = [
        {"NATIVE": sign, "KIND": kind, kind: "+"} for kind in ("suffix", "root") for sign in "+-"
    ]
    assert names(*rows) == {
        *["entry", "suffix-class", "native-suffix", "non-native-suffix"],
        *["root-class", "native-root", "non-native-root"],
    }


@pytest.mark.parametrize(
    ("path", "value", "name"),
    [
        ("SYN|PERSON", "3", "person-3"),
        ("PLURAL", "¨+er", "umlaut-er-plural"),
        ("ENDING", "-ität", "itat-ending"),
        ("COMPS|FIRST|CASE", "none", "comps-case-none"),
        ("COMPS", Leaf("list", "empty"), "empty-comps"),
        ("падеж", "+", "падеж"),
        ("2", "=", "f2"),
    ],
)
def test_words(path, value, name):
    assert names({path: value}, {}) == {"entry", name}


def test_reserved_names_are_avoided():
    found = names({"NASAL": "+"}, {}, reserved_names=frozenset({"entry", "nasal"}))
    assert found == {"entry-class", "nasal-class"}


def test_a_paradigm_goes_by_a_model_word():
    rows = [{"PL": Form((Reference("STEM"), ending))} for ending in ("e", "en")]
    assert names(*rows) == {"entry", "like-w0a", "like-w1a"}


@pytest.mark.parametrize("shape", ["tree", "defaults"])
def test_a_small_edit_renames_few_classes(samples, shape):
    lexicon = lexconv.read(samples / "morphs.avm")
    edited = lexicon.with_nodes(lexicon.classes, lexicon.entries[1:500] + lexicon.entries[501:])
    before, after = (
        {node.name for node in induce(each, Settings("compact", shape=shape)).classes}
        for each in (lexicon, edited)
    )
    assert len(before - after) <= 0.1 * len(before)


def test_a_near_tie_for_the_last_word_goes_to_the_earlier_column(samples):
    lexicon = lexconv.flatten(lexconv.read(samples / "verbs.csv"))
    for gone in range(-1, len(lexicon.entries)):
        entries = [entry for position, entry in enumerate(lexicon.entries) if position != gone]
        found = induce(
            lexicon.with_nodes(lexicon.classes, entries), Settings("compact", shape="tree")
        )
        assert {"weak-class", "strong-class"} <= {node.name for node in found.classes}


@pytest.mark.parametrize(("shape", "most"), [("defaults", 0.23), ("multiple", 0.04)])
def test_a_class_keeps_its_name_under_other_parents(samples, shape, most):
    """Searches of different lengths end on different hierarchies with many classes in common."""
    lexicon = lexconv.read(samples / "morphs.avm")
    first, second = (
        {frozenset(pairs.items()): name for name, pairs in class_pairs(found).items()}
        for found in (
            induce(lexicon, Settings("compact", shape=shape, effort=effort)) for effort in (1, 3)
        )
    )
    common = first.keys() & second.keys()
    assert sum(first[held] != second[held] for held in common) < most * len(common)
