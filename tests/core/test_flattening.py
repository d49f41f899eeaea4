import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from lexconv.errors import LexconvError
from lexconv.model import MAX_DEPTH, Hierarchy, Leaf, Node
from lexconv.model.inheritance import full_entries, push_down
from lexconv.model.pairs import TooDeep, flatten, unflatten
from lexconv.model.selection import select
from lexconv.model.structure import Clash, Structure
from lexconv.model.values import EMPTY_LIST, EMPTY_NODE, atom, string
from tests.strategies import lexica, lexicon_of, nested_lexica


def same(path):
    return Leaf("same", path)


def test_lists_types_and_reentrancies_become_pairs():
    head = Structure(atom("noun"), {"GENDER": Structure(atom("fem"))})
    orth = Structure.of_list([Structure(string("keit"))], Structure(EMPTY_LIST))
    entry = Structure(atom("suffix"), {"SYN": head, "MORPH": head, "ORTH": orth, "X": Structure()})
    assert flatten(entry) == {
        "": atom("suffix"),
        "MORPH": atom("noun"),
        "MORPH|GENDER": atom("fem"),
        "SYN": same("MORPH"),
        "ORTH|FIRST": string("keit"),
        "ORTH|REST": EMPTY_LIST,
        "X": EMPTY_NODE,
    }


@given(lexica)
def test_unflatten_is_the_inverse_in_any_order(lexicon):
    for entry in lexicon.entries:
        assert flatten(unflatten(dict(reversed(entry.features.items())))) == entry.features


def test_a_cycle_survives():
    pairs = {"A|B": same("A"), "A|C": "x", "D": same("")}
    assert flatten(unflatten(pairs)) == pairs


def test_two_values_on_one_shared_node_clash():
    with pytest.raises(Clash):
        unflatten({"A|X": "1", "B|X": "2", "B": same("A")})


def test_depth_is_limited():
    with pytest.raises(TooDeep):
        flatten(Structure.of_list([Structure("x")] * (MAX_DEPTH + 1), Structure(EMPTY_LIST)))


def test_an_entry_may_fill_a_shared_node_by_either_path():
    classes = [Node("top", (), {"B": same("A"), "C": EMPTY_NODE})]
    entry = Node("e", ("top",), {"B|X": "1", "C|Y": "2"})
    assert list(full_entries(Hierarchy(classes, [entry]))) == [
        {"A|X": "1", "B": same("A"), "C|Y": "2"}
    ]


@given(nested_lexica(), st.data())
def test_inheriting_is_unifying(lexicon, data):
    layers = [data.draw(st.sampled_from(lexicon.entries)).features for _ in range(2)]
    expected = unflatten(layers[0])
    try:
        expected.unify(unflatten(layers[1]))
    except Clash:
        assume(False)
    hierarchy = Hierarchy([Node("top", (), layers[0])], [Node("e", ("top",), layers[1])])
    assert list(full_entries(hierarchy)) == [flatten(expected)]


def test_push_down_moves_a_default_to_those_that_keep_it():
    hierarchy = Hierarchy(
        [Node("noun", (), {"cat": "n", "pl": "e"}), Node("masc", ("noun",), {"g": "m"})],
        [Node("Tag", ("masc",), {}), Node("Auto", ("noun",), {"pl": "s"})],
    )
    pushed = push_down(hierarchy)
    assert [node.features for node in pushed.classes] == [{"cat": "n"}, {"pl": "e", "g": "m"}]
    assert list(full_entries(pushed)) == list(full_entries(hierarchy))


SHARING = {"": atom("t"), "A|X": "1", "A|Y": "2", "B|H": same("A"), "B|Z": "3", "C": "4"}


@pytest.mark.parametrize(
    ("only", "drop", "expected"),
    [
        (["B|H"], [], {"B|H|X": "1", "B|H|Y": "2"}),
        (["b.h.x", "{type}"], [], {"": atom("t"), "B|H|X": "1"}),
        (["A", "B"], ["*Z"], {"A|X": "1", "A|Y": "2", "B|H": same("A")}),
        ([], ["A", "{type}"], {"B|H|X": "1", "B|H|Y": "2", "B|Z": "3", "C": "4"}),
        ([], ["B"], {"": atom("t"), "A|X": "1", "A|Y": "2", "C": "4"}),
        ([], ["B|*", "A"], {"": atom("t"), "C": "4"}),
        (["*|X"], [], {"A|X": "1", "B|H": same("A")}),
        (["B|H"], ["B|H|Y"], {"B|H|X": "1"}),
    ],
)
def test_selection_follows_reentrancies(only, drop, expected):
    assert select(lexicon_of([("e", SHARING)]), only, drop).entries[0].features == expected


def test_a_pattern_that_matches_nothing_is_an_error():
    with pytest.raises(LexconvError, match="did you mean GENDER"):
        select(lexicon_of([("e", {"GENDER": "f"})]), ["GENDR"], [])
