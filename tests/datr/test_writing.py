"""Written theories: what they look like, and that lexconv and Sussex DATR get the lexicon back."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexconv
from lexconv.formats import datr
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr.spelling import NODE_NAMES
from lexconv.induction import induce
from lexconv.induction.settings import Settings
from lexconv.model import Group, Hierarchy, Leaf, Node
from lexconv.model.inheritance import expand
from lexconv.model.notation import from_text
from lexconv.model.values import atom, string
from lexconv.verification import verify
from tests.strategies import lexica, lexicon_of
from tests.sussex import needs_sussex, theorems

SHAPES = ["tree", "defaults", "multiple"]


def written(hierarchy):
    data = datr.write(hierarchy, Options())
    verify(hierarchy, datr.read(Source("t.dtr", data), Options()))
    return data.decode()


def sentence(text, node):
    return [line.strip() for line in text.split(f"\n{node}:\n")[1].split("\n.\n")[0].split("\n")]


def assert_sussex_agrees(file):
    found = theorems(file)
    assert found == [answer[:3] for answer in lexconv.query(file)]
    return found


@given(lexica, st.sampled_from(SHAPES))
def test_round_trip(lexicon, shape):
    text = written(induce(lexicon, Settings(shape=shape, effort=0)))
    source = Source("t.dtr", text.encode())
    verify(lexicon, datr.read(source, Options()))
    assert datr.check(source, Options()) == []
    written(datr.read(source, Options()))


def random_hierarchy(rng):
    """Several parents, overriding, and few values under paths that share their prefixes."""
    paths = ["a", "a|x", "a|y|1", "a|y|2", "a|y|3", "a|z", "b|x", "b|y", "b|z", "c"]

    def pairs():
        return {path: rng.choice("++-") for path in rng.sample(paths, rng.randint(0, 5))}

    classes = [Node("c0", (), pairs())]
    for number in range(1, 8):
        parents = rng.sample(classes, rng.randint(1, min(number, 3)))
        classes.append(Node(f"c{number}", tuple(node.name for node in parents), pairs()))
    return Hierarchy(classes, [Node(f"e{node.name}", (node.name,), pairs()) for node in classes])


def test_pointers_and_prefixes_change_no_theorem():
    rng = random.Random(0)
    for _ in range(300):
        assert "#show" in written(random_hierarchy(rng))


def test_layout():
    noun = Node("noun", (), {"cat": "N", "gloss": "a thing"})
    entries = [Node("keit", ("noun",), {"cat": "n"}), Node("Tag", ("noun",), {})]
    assert written(Hierarchy([noun], entries)).split("\n", 2)[2] == (
        "% 2 entries: keit, Tag\nNoun:\n    <cat> == 'N'\n    <gloss> == a thing\n.\n\n"
        "X_keit:\n    <> == Noun\n    <cat> == n\n.\n\nTag:\n    <> == Noun\n.\n\n"
        "#hide Noun.\n\n#show <cat> <gloss>.\n"
    )


def test_a_shared_value_is_stated_at_the_prefix():
    rows = [
        ("All", {"m|a": "x", "m|b": "x", "m|c": "x"}),
        ("Most", {"m|a": "y", "m|b": "x", "m|c": "x"}),
        ("Gap", {"m|a": "x", "m|b": "x"}),
    ]
    text = written(lexicon_of(rows))
    assert sentence(text, "All") == ["<m> == x"]
    assert sentence(text, "Most") == ["<m> == x", "<m a> == y"]
    assert sentence(text, "Gap") == ["<m a> == x", "<m b> == x"]


def test_only_a_path_that_starts_another_is_terminated():
    text = written(lexicon_of([("A", {"a": "1", "c": "3"}), ("B", {"a|b": "2"})]))
    assert sentence(text, "A") == ["<a _value> == 1", "<c> == 3"]


def test_several_parents_become_pointers():
    classes = [
        Node("top", (), {"x": "0"}),
        Node("noun", ("top",), {"syn|cat": "n", "syn|bar": "0"}),
        Node("weak", ("top",), {"mor|a": "1", "mor|b": "2", "y": "3"}),
        Node("both", ("noun", "weak"), {"syn|case": "nom"}),
    ]
    text = written(Hierarchy(classes, [Node("A", ("both",), {})]))
    assert sentence(text, "Both") == ["<> == Weak", "<syn> == Noun", "<syn case> == nom"]
    back = datr.read(Source("t.dtr", text.encode()), Options())
    assert back.classes[-1] == Node("Both", ("Weak", "Noun"), {"syn|case": "nom"})


def test_a_reentrancy_gives_the_value_and_says_that_it_is_shared(tmp_path):
    text = written(lexicon_of([("A", {"a|x": atom("1"), "b": Leaf("same", "a")})]))
    assert sentence(text, "A") == ["<a x> == 1", '<b> == "<a>"', "<_same b> == a"]
    (tmp_path / "t.dtr").write_text(text)
    assert [a.value for a in lexconv.query(tmp_path / "t.dtr", "A:<b x>")] == [("1",)]


def test_a_kind_is_given_once_for_a_path():
    values = [string("x"), string("y"), atom("z")]
    text = written(lexicon_of((f"E{i}", {"orth": value}) for i, value in enumerate(values)))
    assert sentence(text, "PATH_KINDS") == ["<orth> == string"]
    assert [sentence(text, e) for e in ("E0", "E2")] == [["<orth> == x"], ["<orth> == '{atom z}'"]]


def test_a_sequence_is_written_as_its_atoms():
    text = written(lexicon_of([("A", {"a": Group("sequence", ("a b", "C")), "b": ""})]))
    assert sentence(text, "A") == ["<a> == 'a b' 'C'", "<b> =="]


def test_reserved_names_stay_the_users():
    pairs = {"_type": "a", "_same|x": "b", "x|_value": "c", "x": "d", "_class": "e"}
    entries = [Node("PATH_KINDS", ("top",), pairs), Node("Top", ("top",), {"s": string("s")})]
    assert "PATH_KINDS_n2_:" in written(Hierarchy([Node("top", (), {})], entries))


@needs_sussex
@given(lexicon=lexica, shape=st.sampled_from(SHAPES))
def test_sussex_agrees_on_generated_lexica(tmp_path, lexicon, shape):
    text = written(induce(lexicon, Settings(shape=shape, effort=0)))
    (tmp_path / "t.dtr").write_bytes(text.encode())
    assert_sussex_agrees(tmp_path / "t.dtr")


@needs_sussex
def test_sussex_alters_no_text_that_looks_like_a_number(tmp_path):
    pieces = [*"000117799+-.._ eExobr'٣a\n\r\0\x1a", "Inf", "NaN", "000"]
    choose = random.Random(0).choices
    texts = ["007", "+5", "1.50", *("".join(choose(pieces, k=1 + i % 6)) for i in range(5000))]
    lexicon = lexicon_of((f"E{i}", {texts[i % 30]: text}) for i, text in enumerate(texts))
    (tmp_path / "t.dtr").write_bytes(written(lexicon).encode())
    found = assert_sussex_agrees(tmp_path / "t.dtr")
    assert [from_text("".join(value)) for _, _, value in found] == texts
    assert [value for _, _, value in found[:2]] == [("0", "0", "7"), ("+", "5")]


@needs_sussex
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("table", ["smor-affix", "mte-sl"])
def test_sussex_gives_the_table_back(corpus, tmp_path, table, shape):
    file = corpus / f"tables/{table}.tsv"
    lexconv.convert(file, tmp_path / "t.dtr", shape=shape, effort=0)
    found = {
        (NODE_NAMES.unescape(node), "|".join(path), from_text(" ".join(value)))
        for node, path, value in assert_sussex_agrees(tmp_path / "t.dtr")
    }
    lexicon = expand(lexconv.read(file))
    assert found == {(e.name, *pair) for e in lexicon.entries for pair in e.features.items()}
