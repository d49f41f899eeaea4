"""--morphs. The words are model-written."""

import csv
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexconv
from lexconv.errors import LexconvError, VerificationError
from lexconv.formats.common.sound_notation import parse_phonology
from lexconv.model import ROOT, Form, Group, Hierarchy, Node, Reference
from lexconv.model.morphs import hyphenated, joined
from lexconv.model.paths import UNRECORDED
from lexconv.model.sound_rules import Phonology
from lexconv.model.unrecorded import unrecorded_value
from lexconv.model.values import ABSENCE
from tests.datr.sound_theories import in_slots

ROOTS = ["kat", "dom", "lup", "fen", "bir", "sol", "mur", "pik"]


def rows(file):
    with open(file, encoding="utf-8", newline="") as text:
        table = csv.DictReader(text, delimiter="\t")
        return {next(iter(row.values())): row for row in table}


def cut(hierarchy, tmp_path):
    lexconv.write(hierarchy, tmp_path / "cut.tsv", morphs=True)
    return rows(tmp_path / "cut.tsv")


def word(root, hidden=(), **cells):
    shared = {path: Form.parse(c) if isinstance(c, str) else c for path, c in cells.items()}
    entries = [Node("word", (ROOT,), {"root": root})]
    return Hierarchy([Node(ROOT, (), shared)], entries, hidden=frozenset({"root", *hidden}))


def nouns(tmp_path, roots=ROOTS):
    lines = ["noun\tkind\tsg\tpl\tdu", *(f"{r}\ta-stem\t{r}a\t{r}ini\t{r}ou" for r in roots)]
    (tmp_path / "nouns.tsv").write_text("\n".join(lines), "utf-8")
    return tmp_path / "nouns.tsv"


def test_morphs_are_shown_as_they_are_spelt_without_empty_ones(tmp_path):
    table = cut(in_slots(), tmp_path)
    assert table["ev"]["pl|none|loc"] == "ev-ler-de"
    assert table["ev"]["sg|none|nom"] == "ev"
    assert table["sokak"]["sg|1pl|dat"] == "sokağ-ımız-a"


def test_a_stem_is_one_morph_and_a_referral_has_those_of_its_cell(tmp_path):
    tree = word("B", ["stem"], stem="<root>äum", pl="<stem>e", gen="<pl>", dat="<pl>n")
    assert [*cut(tree, tmp_path)["word"].values()] == ["word", "Bäum-e", "Bäum-e", "Bäum-e-n"]


def test_no_hyphen_stands_beside_a_space_or_between_variants(tmp_path):
    verb = word("mach", a="<root>e auf", b="zu <root>en", c="<root>e/<root>", d="<root>, <root>t")
    shown = ["mach-e auf", "zu mach-en", "mach-e/mach", "mach, mach-t"]
    assert [*cut(verb, tmp_path)["word"].values()][1:] == shown


def test_each_variant_is_cut(tmp_path):
    cut(word("Tag", gen=Group("variants", (Form.parse("<root>es"), "Ta-gs"))), tmp_path)
    [entry] = lexconv.read(tmp_path / "cut.tsv").entries
    assert entry.features["gen"] == Group("variants", ("Tag-es", r"Ta\-gs"))


def test_a_hyphen_takes_the_place_of_the_space_between_segments(tmp_path):
    affixes = {"number": {"sg": "", "pl": "l e r"}, "case": {"nom": "", "loc": "d e"}}
    table = cut(in_slots(Phonology((), True), affixes, {"üç": "y tʃ"}), tmp_path)
    assert [*table["üç"].values()][1:] == ["y tʃ", "y tʃ-d e", "y tʃ-l e r", "y tʃ-l e r-d e"]
    assert cut(word("t aː k", pl="g ə <root> ə"), tmp_path)["word"]["pl"] == "g ə-t aː k-ə"


def test_gaps_stay_gaps(tmp_path):
    slots = in_slots()
    gaps = unrecorded_value({"pl|none|loc": ABSENCE, "pl|none|dat": "?"})
    house = slots.entries[0].stating({"root": "ev", UNRECORDED: gaps, "pl|none|abl": "-"})
    row = cut(replace(slots, entries=[house], hidden=slots.hidden | {UNRECORDED}), tmp_path)["ev"]
    assert [row.get(f"pl|none|{case}", "") for case in ("loc", "dat", "abl")] == ["", "?", "-"]


@given(st.lists(st.text("ab -\\/\n", min_size=1, max_size=4), min_size=1), st.booleans())
def test_joining_undoes_cutting(morphs, are_segments):
    assert joined(hyphenated(morphs, are_segments), are_segments) == "".join(morphs)


def test_a_table_alone_gets_the_analysis_and_other_columns_stay(run, tmp_path):
    assert run("convert", nouns(tmp_path), "--morphs", "-o", "cut.tsv").exit_code == 0
    assert [*rows("cut.tsv")["kat"].values()] == ["kat", "a-stem", "kat-a", "kat-ini", "kat-ou"]


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx"])
def test_hyphens_backslashes_and_formulas_stay_text(tmp_path, suffix):
    table = nouns(tmp_path, [*ROOTS, "-ität", "e-mail", "a\\b", "=sum", "'@at"])
    lexconv.convert(table, tmp_path / f"cut.{suffix}", morphs=True)
    plurals = [e.features["pl"] for e in lexconv.read(tmp_path / f"cut.{suffix}").entries[-5:]]
    assert plurals == [r"\-ität-ini", r"e\-mail-ini", r"a\\b-ini", "=sum-ini", "'@at-ini"]


def test_morphs_that_do_not_join_to_the_form_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("lexconv.morphology.hyphenation.hyphenated", lambda morphs, _: morphs[0])
    with pytest.raises(VerificationError):
        lexconv.convert(nouns(tmp_path), tmp_path / "cut.tsv", morphs=True)
    assert not (tmp_path / "cut.tsv").exists()


def test_the_theory_is_the_same_and_keep_shows_its_morphs(run, tmp_path):
    run("convert", nouns(tmp_path), "-o", "plain.dtr")
    run("convert", "nouns.tsv", "--morphs", "-o", "nouns.dtr", "-o", "cut.tsv")
    theory = (tmp_path / "nouns.dtr").read_text("utf-8")
    assert theory == (tmp_path / "plain.dtr").read_text("utf-8")
    run("convert", "nouns.dtr", "--method", "keep", "--morphs", "-o", "kept.tsv")
    assert rows("kept.tsv") == rows("cut.tsv")


def test_a_run_that_cuts_nothing_says_why(run, tmp_path):
    nouns(tmp_path, [*ROOTS, "e-mail"])
    said = run("convert", "nouns.tsv", "--morphs", "-o", "cut.tsv", "-o", "nouns.tdl").stderr
    assert "--morphs cuts nothing: beside these outputs, it needs --stem" in said
    assert rows("cut.tsv")["e-mail"]["sg"] == r"e\-maila"
    with pytest.raises(LexconvError, match="--morphs is for tables and views"):
        lexconv.convert("nouns.tsv", "nouns.dtr", morphs=True)


def test_a_cell_that_refers_to_an_unrecorded_one_has_its_form(tmp_path):
    verb = word("walk", [UNRECORDED], pp="<root>ed", past="<pp>")
    entry = verb.entries[0].stating({"root": "walk", UNRECORDED: unrecorded_value({"pp": "?"})})
    row = cut(replace(verb, entries=[entry]), tmp_path)["word"]
    assert (row["past"], row["pp"]) == ("walk-ed", "?")


@pytest.mark.parametrize(
    ("heading", "before", "root", "shown"),
    [
        ("", ["ei {L}"], "cath", "ei gath"),
        ("", ["{L}", ""], "cath", "gath"),
        ("", ["di{L}"], "cath", "di-gath"),
        ("segments", ["d i {L} "], "c a θ", "d i-g a θ"),
    ],
)
def test_a_mutated_sound_stays_in_its_stem(tmp_path, heading, before, root, shown):
    phonology = parse_phonology(heading + "\n{L} c -> g\n{L} -> 0")
    form = Form((*before, Reference("root")), phonology)
    assert cut(word(root, soft=form), tmp_path)["word"]["soft"] == shown
