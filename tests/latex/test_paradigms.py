"""The tables of a grammar sketch. The words are model-written."""

import re
from dataclasses import replace
from itertools import product

import pytest

import lexconv
from lexconv.formats.common.paradigm_grid import paradigm_grid
from lexconv.formats.common.sketch import sketch
from lexconv.model import Form, Group, Hierarchy, Node, Reference
from lexconv.model.paths import UNRECORDED
from lexconv.model.unrecorded import unrecorded_value
from lexconv.model.values import ABSENCE
from tests.datr.sound_theories import AFFIXES, in_slots
from tests.latex.test_latex import LOOKS_LIKE_TEX, body, compile_to_text


def cells_of(*dimensions):
    return ["|".join(features) for features in product(*map(str.split, dimensions))]


def tables(hierarchy, title):
    """Each table of a section by its title, as lines of text."""
    [section] = (each for each in sketch(hierarchy) if each.title == title)
    return {
        table.title: [" ".join(filter(None, (*row[:2], *row.cells))) for row in table.rows]
        for table in section.tables
    }


def with_classes(shared, classes, entries):
    nodes = [Node("word", (), shared), *(Node(n, ("word",), own) for n, own in classes.items())]
    return Hierarchy(nodes, [Node(*entry) for entry in entries], hidden=frozenset({"root"}))


@pytest.mark.parametrize(
    ("cells", "columns", "first"),
    [
        (cells_of("N", "GEN ACC NOM", "PL SG"), ("SG", "PL"), ("", "NOM")),
        (cells_of("PSS1S PSS2S PSS3S", "NOM ACC GEN", "SG PL"), ("SG", "PL"), ("PSS1S", "NOM")),
        (cells_of("sg pl", "1 2 3"), ("sg", "pl"), ("", "1")),
        (cells_of("a b c", "x y"), ("x", "y"), ("", "a")),
        (["inf", "past", "ptcp"], (), ("", "inf")),
        (["nom|sg", "sg|nom", "nom|pl", "gen|sg", "gen|pl"], (), ("", "nom sg")),
        (
            ["inf", *cells_of("ind sbjv", "prs pst fut", "sg pl", "1 2 3")],
            ("sg 1", "sg 2", "sg 3", "pl 1", "pl 2", "pl 3"),
            ("", "inf"),
        ),
    ],
)
def test_a_paradigm_is_one_grid_with_each_cell_once(cells, columns, first):
    grid = paradigm_grid(cells)
    assert (grid.columns, grid.rows[0][:2]) == (columns, first)
    assert sorted(cell for row in grid.rows for cell in row.cells) == sorted(cells)


def test_a_cell_that_the_table_lacks_leaves_its_place_empty():
    grid = paradigm_grid([*cells_of("nom gen", "sg pl"), "voc|sg"])
    assert grid.rows[1] == ("", "voc", ("voc|sg", ""))


def test_slots_sound_rules_and_a_model_paradigm():
    nouns = in_slots()
    assert tables(nouns, "Affixes")["number"] == ["sg -Ø", "pl -l{A}r"]
    assert list(tables(nouns, "Affixes")) == list(AFFIXES)
    rules = tables(nouns, "Sound rules")[""]
    assert "final k {K} → ğ / _ V soka{K} + [I]m sokağım" in rules
    assert "1pl abl ev-imiz-den ev-ler-imiz-den" in tables(nouns, "Paradigms")["entry: ev"]


def test_a_class_lists_the_affixes_in_which_it_differs():
    nouns = in_slots()
    rare = Node("rare", ("entry",), {"number|pl": "at"})
    entries = [*nouns.entries, Node("hal", ("rare",), {"root": "hal"})]
    nouns = nouns.with_nodes([*nouns.classes, rare], entries)
    assert tables(nouns, "Affixes")["number"] == ["sg -Ø", "pl -l{A}r"]
    assert tables(nouns, "Paradigms")["number"] == ["pl -at"]


def test_endings_stand_side_by_side_and_a_model_is_regular():
    weak = {"past": Form.parse("<root>te"), "ptcp": Form.parse("ge<root>t")}
    strong = {"past": Form.parse("<root>"), "ptcp": Form.parse("<inf>")}
    entries = [
        ("tun", ("weak",), {"root": "tu", "past": "tat"}),
        ("machen", ("weak",), {"root": "mach"}),
        ("xen", ("strong",), {"root": "x"}),
    ]
    verbs = with_classes({"inf": Form.parse("<root>en")}, {"weak": weak, "strong": strong}, entries)
    assert tables(verbs, "Affixes")[""] == ["inf -en -en", "past -te -Ø", "ptcp ge-…-t -en"]
    assert tables(verbs, "Paradigms")["weak: machen"][2] == "ptcp ge-mach-t"


def test_a_separate_word_has_no_hyphen():
    shared = {"def": Form.parse("an <root>a"), "split": Form.parse("<root> auf")}
    words = with_classes(shared, {}, [("x", ("word",), {"root": "x"})])
    assert tables(words, "Affixes")[""] == ["def an …-a", "split … auf"]


def test_without_a_default_each_allomorph_names_its_features():
    nouns = in_slots(affixes={"ending": {"sg|nom": "i", "sg|dat": "s", "pl|nom": "ebi"}})
    assert tables(nouns, "Affixes")["ending"] == ["sg with nom -i", "sg with dat -s", "pl -ebi"]


def test_gaps_and_variants():
    shared = {cell: Form.parse("<root>a") for cell in cells_of("nom gen", "sg pl")}
    shared["gen|sg"] = Group("variants", (Form.parse("<root>s"), Form.parse("<root>es")))
    own = {"root": "x", "nom|pl": ABSENCE, UNRECORDED: unrecorded_value({"gen|pl": ABSENCE})}
    nouns = with_classes(shared, {}, [("x", ("word",), own)])
    nouns = replace(nouns, hidden=frozenset({"root", UNRECORDED}))
    assert tables(nouns, "Paradigms")["word: x"] == ["nom x-a —", "gen x-s ~ x-es ?"]


def test_what_is_no_word_form_follows_as_matrices():
    entries = [("x", ("word",), {"root": "x", "gloss": "thing", "{predicted}": "pl"})]
    text = body(with_classes({"pl": Form.parse("<root>s")}, {}, entries))
    assert r"\form{x-s}" in text and "gloss & thing" in text and "root" not in text
    assert "predicted" not in text


def test_the_tex_has_the_theorys_classes_unless_the_forms_are_to_stay_whole(samples, tmp_path):
    table, tex = samples / "nouns.tsv", tmp_path / "a.tex"
    theory = lexconv.convert(table, tmp_path / "a.dtr").hierarchy
    assert lexconv.convert(table, tex).hierarchy == theory
    assert "tabular" in tex.read_text()
    for source, method in ((table, None), (tmp_path / "a.dtr", "keep")):
        lexconv.convert(source, tex, stem=False, method=method)
        assert "tabular" not in tex.read_text() and r"\named{Herz}" in tex.read_text()


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_awkward_text_and_long_paradigms_are_printed_whole(engine, tmp_path):
    words = [word for word in LOOKS_LIKE_TEX if not set(word) & set("\\-,")]
    shared = {
        f"{word}|{number}": Form((Reference("root"), f" {word}"))
        for word in [*words, *(f"case{n}x" for n in range(130))]
        for number in ("sg", "pl")
    }
    shared["long"] = Form((Reference("root"), " word" * 60))
    entries = [(r"\typeout{ran}", ("word",), {"root": "$"})]
    printed = compile_to_text(with_classes(shared, {}, entries), engine, tmp_path)
    assert [word for word in words if printed.count(word) < 3] == []
    assert len(re.findall(r"case\d+x \$ ?case\d+x \$ ?case\d+x", printed)) == 130
