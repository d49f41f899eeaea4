import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexconv.formats import avm
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import TYPE, Group, Hierarchy, Layout, Leaf, Node
from lexconv.model.inheritance import full_entries
from lexconv.model.values import EMPTY_LIST, atom, string
from lexconv.verification import verify
from tests.strategies import lexica, lexicon_of, words


def written(hierarchy):
    return avm.write(hierarchy, Options()).decode()


def round_trip(hierarchy):
    back = avm.read(Source("out.avm", avm.write(hierarchy, Options())), Options())
    verify(hierarchy, back)
    return back


@given(lexica)
def test_a_flat_lexicon_comes_back(lexicon):
    assert len(round_trip(lexicon).classes) == 1


@given(lexica, st.data())
def test_any_share_of_the_pairs_can_stand_at_a_class(lexicon, data):
    names = data.draw(st.lists(words, min_size=9, max_size=9, unique=True))
    classes, entries = [Node(names.pop(), (), {})], []
    for entry, name in zip(lexicon.entries, names, strict=False):
        raised = {p: v for p, v in entry.features.items() if data.draw(st.booleans())}
        classes.append(Node(name, (classes[0].name,), raised))
        kept = {p: v for p, v in entry.features.items() if p not in raised}
        entries.append(entry.stating(kept, (name,)))
    back = round_trip(Hierarchy(classes, entries))
    assert [(c.name, c.parents) for c in back.classes] == [(c.name, c.parents) for c in classes]


@given(
    st.text("ab1ur_-+?'\"./<>()\\&|=#% ", max_size=5),
    st.sampled_from(["atom", "string", "variable", "expression"]),
)
def test_text_that_looks_like_syntax_comes_back_in_every_place(text, kind):
    value, feature = Leaf(kind, text), text.replace("|", "") or "F"
    pairs = {TYPE: value, "X": value, "X|Y": value, "S": value, "T": Leaf("same", "S")}
    pairs |= {"L|FIRST": value, "L|REST": value, "G": Group("set", (value,)), f"Z|{feature}": value}
    assert list(full_entries(round_trip(lexicon_of([(text, pairs)])))) == [pairs]


@pytest.mark.parametrize(
    "declared",
    [
        atom("noun"),
        string("noun"),
        Group("and", (atom("noun"), atom("b"))),
        Group("and", (atom("noun"),)),
        Group("set", (atom("noun"),)),
    ],
)
def test_a_class_may_be_named_like_a_declared_type(declared):
    hierarchy = Hierarchy([Node("noun", (), {})], [Node("e", ("noun",), {TYPE: declared})])
    assert round_trip(hierarchy).classes == hierarchy.classes


def test_layout_of_a_hierarchy():
    suffix = {"SYN|LOC|MAJ": "n", "MORPH|SUBCAT|FIRST|MAJ": "adj", "MORPH|SUBCAT|REST": EMPTY_LIST}
    keit = {"ORTH": string("keit"), "A|GENDER": "fem", "B": Leaf("same", "A"), "C": atom("a b")}
    classes = [Node("morph", (), {}), Node("suffix", ("morph",), suffix)]
    assert written(Hierarchy(classes, [Node("-keit", ("suffix",), keit)])) == (
        "% 1 entry: -keit\nclass morph: [ ]\n\n"
        "% 1 entry: -keit\n"
        "class suffix: [ morph  SYN|LOC|MAJ: n  MORPH|SUBCAT: < [ MAJ: adj ] > ]\n\n"
        "-keit: [ suffix  ORTH: \"keit\"  A: #1 [ GENDER: fem ]  B: #1  C: 'a b' ]\n"
    )


def test_homographs_repeat_and_a_flat_lexicon_has_no_class():
    lexicon = lexicon_of([("bank", {"A": "1"}), ("bank", {"A": "2"})])
    assert written(lexicon) == "bank: [ A: 1 ]\n\nbank: [ A: 2 ]\n"


def test_a_tables_columns_come_back():
    lexicon = lexicon_of([("a", {"B": "1"})])
    lexicon.layout = Layout("lemma", ("UNUSED", "B"))
    assert round_trip(lexicon).layout == lexicon.layout
