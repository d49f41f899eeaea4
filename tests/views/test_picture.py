import pytest
from lxml import etree

import lexconv
from lexconv.model import About, Hierarchy, Node
from lexconv.model.definitions import Condition
from tests.strategies import AWKWARD

pytest.importorskip("pygraphviz")


def texts(svg):
    return [text.text for text in etree.parse(svg).iter("{*}text")]


def test_the_default_fits_on_a_page(samples, tmp_path):
    lexconv.convert(samples / "morphs.avm", tmp_path / "a.svg", effort=1)
    root = etree.parse(tmp_path / "a.svg").getroot()
    assert float(root.get("width")[:-2]) <= 7.2 * 72 + 1
    assert float(root.get("height")[:-2]) <= 9.8 * 72 + 1
    assert len(root.findall(".//{*}g[@class='node']")) > 5


def test_below_and_levels(tmp_path):
    chain = [
        Node(name, (parent,) * bool(parent), {"P": name})
        for parent, name in zip(["", *"abc"], "abcd", strict=True)
    ]
    hierarchy = Hierarchy(chain, [Node("e", ("d",), {}), Node("f", ("b",), {})])
    lexconv.write(hierarchy, tmp_path / "a.svg", below="B", levels=2)
    assert texts(tmp_path / "a.svg") == [
        *"b2Pb",
        "1 parent not shown",
        *"c1Pc",
        "1 subclass not shown",
    ]
    with pytest.raises(lexconv.LexconvError, match="no class is called z"):
        lexconv.write(hierarchy, tmp_path / "a.dot", below="z")


def test_names_and_values_stay_text(tmp_path):
    words = [w for w in AWKWARD if w.isprintable() and w == w.strip() and "{" not in w]
    words += ["\\N", "\\G", "</TD>", "&lt;", "a]]>"]
    classes = [Node("top", (), {}), *(Node(word, ("top",), {word: word}) for word in words)]
    lexconv.write(Hierarchy(classes, [Node("e", ("top",), {})]), tmp_path / "a.svg", levels=2)
    drawn = texts(tmp_path / "a.svg")
    assert [word for word in words if drawn.count(word) < 3] == []


def test_a_grammar_is_drawn_from_where_its_entries_divide(samples, tmp_path):
    config = samples / "grammar/ace/config.tdl"
    lexconv.convert(config, tmp_path / "a.svg", method="keep", expand=True)
    drawn = set(texts(tmp_path / "a.svg"))
    assert {"word", "verb-word", "transitive-word"} <= drawn
    assert drawn.isdisjoint({"avm", "{type}"})


def test_rules_are_drawn_without_their_calls_and_gaps(samples, tmp_path):
    lexconv.convert(samples / "english-verbs.dtr", tmp_path / "a.svg", method="keep", levels=2)
    drawn = texts(tmp_path / "a.svg")
    assert drawn[drawn.index("mor|past") + 1] == "<root> ed via SPELLING"
    assert [text for text in drawn if "<last>" in text] == []
    lexconv.convert(samples / "nouns.tsv", [tmp_path / "a.dtr", tmp_path / "a.svg"], levels=3)
    drawn = texts(tmp_path / "a.svg")
    assert any(text.startswith("<root>") for text in drawn)
    assert [text for text in drawn if "unrecorded" in text] == []


def test_a_blank_at_the_end_of_a_value_is_visible(tmp_path):
    hierarchy = Hierarchy([Node("top", (), {"A": "masc "})], [Node("e", ("top",), {})])
    lexconv.write(hierarchy, tmp_path / "a.svg")
    assert "'masc '" in texts(tmp_path / "a.svg")


def test_a_box_has_the_conditions_of_its_definition(tmp_path):
    conditions = (Condition("CAT", "<B>&lt;"), Condition("STEM", present=False))
    classes = [
        Node("top", (), {}, about=About(definition=())),
        Node("a", ("top",), {}, about=About(("A remark",), definition=conditions)),
        Node("b", ("top",), {}, about=About(("Definition: top, with X",))),
        Node("c", ("a", "b"), {}, about=About(definition=())),
    ]
    lexconv.write(Hierarchy(classes, [Node("e", ("c",), {})]), tmp_path / "a.svg")
    drawn = [text for text in texts(tmp_path / "a.svg") if text != "1"]
    assert drawn[:4] == ["top", "a", 'CAT = "<B>&lt;"', "STEM is absent"]
    assert drawn[4:] == ["b", "top, with X", "c", "a and b"]
