"""The tables here are model-written."""

import json
from pathlib import Path

import pytest

import lexconv
from lexconv.model import ROOT, Hierarchy, Node
from lexconv.model.inheritance import full_entries
from lexconv.model.values import spelling
from lexconv.morphology.prediction import Predictor

ENDINGS = {"ar": "ar ando ado o as", "er": "er iendo ido o es", "ir": "ir iendo ido o es"}
ROOTS = {"ar": "cant mir tom lav pas llam", "er": "com beb tem vend", "ir": "viv part sub un"}
HEADER = "id,inf,ger,ptcp,first,second\n"
VERBS = HEADER + "".join(
    ",".join([root + theme, *(root + ending for ending in ENDINGS[theme].split())]) + "\n"
    for theme, roots in ROOTS.items()
    for root in roots.split()
)
HABLAR = {"inf": "hablar", "ger": "hablando", "ptcp": "hablado", "first": "hablo"}
HABLAR["second"] = "hablas"


def predicted(rows, given, columns=("a", "b")):
    known = [
        Node(row.split()[0], (ROOT,), dict(zip(columns, row.split(), strict=True))) for row in rows
    ]
    found = Predictor(Hierarchy.flat(known), ["a", "b"]).predict(Node(given["a"], (ROOT,), given))
    return found["b"]


@pytest.mark.parametrize(
    ("rows", "given", "wanted"),
    [
        (["Mann Männer", "Land Länder", "Uhr Uhren"], "Rand", "Ränder"),
        (["kataba yaktubu", "darasa yadrusu", "daxala yadxulu"], "sakana", "yaskunu"),
        (["pisum pisōrum", "album albōrum"], "locum", "locōrum"),
        (["aufmachen aufgemacht", "lachen gelacht"], "aufwachen", "aufgewacht"),
        (["ev evler", "el eller", "at atlar", "kaz kazlar"], "baş", "başlar"),
    ],
)
def test_a_form_is_predicted_by_analogy(rows, given, wanted):
    assert predicted(rows, {"a": given}).value == wanted


def test_another_column_decides_where_the_form_does_not():
    rows = ["Tag Tage m", "Weg Wege m", "Burg Burgen f", "Uhr Uhren f", "Tat Taten f"]
    found = [predicted(rows, {"a": "Kol", "g": g}, "abg").value for g in "mf"]
    assert found == ["Kole", "Kolen"]


def test_the_evidence_counts_the_words_that_disagree():
    found = predicted(["bat bats", "cat cats", "dat dats", "fat faten"], {"a": "hat"})
    assert found[:3] == ("hats", 3, 4)


@pytest.fixture
def add(run):
    """Adds rows to the verbs in some format, and gives the last one's record and pairs."""

    def invoke(rows, suffix, *options):
        Path("verbs.csv").write_text(VERBS)
        lexconv.convert("verbs.csv", f"old.{suffix}", stem=True)
        Path("new.csv").write_text(rows)
        result = run("add", f"old.{suffix}", "new.csv", "-o", f"out.{suffix}", "--json", *options)
        assert result.exit_code == 0, result.stderr
        assert "afresh" not in result.stderr
        pairs = list(full_entries(lexconv.read(f"out.{suffix}")))[-1]
        return json.loads(result.stdout)[-1], {p: spelling(v) for p, v in pairs.items()}

    return invoke


@pytest.mark.parametrize("suffix", ["dtr", "json", "tdl", "avm", "xml"])
def test_missing_forms_are_suggested_and_not_given(add, suffix):
    record, pairs = add("id,inf\nhablar,hablar\n", suffix)
    assert pairs == {"inf": "hablar"}
    assert pairs | {each["path"]: each["value"] for each in record["suggestions"]} == HABLAR
    assert not record["predicted"]


@pytest.mark.parametrize("suffix", ["dtr", "json", "tdl", "avm", "xml"])
def test_complete_gives_the_forms_and_says_so(add, suffix):
    record, pairs = add("id,inf\nhablar,hablar\n", suffix, "--complete")
    assert pairs == HABLAR
    assert (record["stated"], len(record["predicted"]), record["suggestions"]) == (1, 4, [])
    assert suffix == "json" or "Predicted from inf" in Path(f"out.{suffix}").read_text()


def test_a_word_with_gaps_stands_in_its_conjugation(add):
    record, pairs = add(HEADER + "hablar,hablar,,#DEF#,hablo,\n", "dtr")
    assert pairs == {"inf": "hablar", "ptcp": "#DEF#", "first": "hablo"}
    assert (record["class"],) == lexconv.read("old.dtr").entries[0].parents
    assert [each["path"] for each in record["suggestions"]] == ["ger", "second"]


def test_a_name_alone_is_a_citation_form(add):
    assert add(HEADER + "hablar,,,,,\n", "dtr", "--complete")[1] == HABLAR


@pytest.mark.parametrize(
    ("row", "options"), [("via,viae", ()), ("vi a,vi ae", ()), ("via,", ["--complete"])]
)
def test_a_persons_rules_give_the_forms(run, row, options):
    Path("own.dtr").write_text(
        'NOUN: <sg> == "<root>" a  <pl> == "<root>" ae.\n'
        "Rosa: <> == NOUN <root> == ros.\nPorta: <> == NOUN <root> == port.\n"
        "#hide NOUN.\n#show <sg> <pl>.\n"
    )
    Path("new.csv").write_text(f"id,sg,pl\nVia,{row}\n")
    assert run("add", "own.dtr", "new.csv", "-o", "out.dtr", *options).exit_code == 0
    assert "Via:\n    <> == NOUN\n    <root> == vi\n.\n" in Path("out.dtr").read_text()


def test_evaluate_reports_principal_parts(run):
    Path("verbs.csv").write_text(VERBS)
    report = json.loads(run("evaluate", "verbs.csv", "--json").stdout)
    assert report["principal_parts"][0] == "inf"
    assert report["prediction"][0] == {"given": ["inf"], "right": 12, "forms": 12}


SAMPLES = Path(__file__).parents[2] / "samples"


def test_a_citation_form_alone_gets_a_gender_and_a_declension(run):
    assert run("convert", str(SAMPLES / "nouns.tsv"), "-o", "old.dtr").exit_code == 0
    Path("new.csv").write_text("lemma,nom|sg\nMeinung,Meinung\n")
    assert run("add", "old.dtr", "new.csv", "--complete", "-o", "out.dtr").exit_code == 0
    theory = lexconv.read("out.dtr")
    assert theory.entries[-1].features == {"root": "Meinung"}
    assert lexconv.flatten(theory).entries[-1].features["gender"] == "f"


def test_a_persons_theory_keeps_its_text_when_a_word_lacks_the_longer_paths(run):
    old = SAMPLES / "english-verbs.dtr"
    Path("new.csv").write_text("lemma,mor|present\nJump,jump\n")
    assert run("add", str(old), "new.csv", "-o", "out.dtr").exit_code == 0
    assert set(old.read_text().splitlines()) <= set(Path("out.dtr").read_text().splitlines())
    assert lexconv.flatten(lexconv.read("out.dtr")).entries[-1].features == {"mor|present": "jump"}


def test_nouns_of_one_number_make_no_class_and_name_none():
    found = lexconv.induce(lexconv.read(SAMPLES / "nouns.tsv"), stem=True, shape="defaults")
    defective = {"Hunger", "Schnee", "Laub", "Obst", "Geduld", "Wut", "Leute"}
    assert not [node.name for node in found.classes if node.name.split("-")[-1] in defective]
    for members in found.members().values():
        assert not {found.entries[number].name for number in members} <= defective


def test_spellings_beside_transcriptions_are_no_cell(run):
    words = ["galva", "ranka", "diena", "knyga", "liepa"]
    rows = [f"{w},{w.title()},{' '.join(w)},{' '.join(w)} s,{' '.join(w)} i\n" for w in words]
    Path("nouns.csv").write_text("id,spelling,nom,gen,dat\n" + "".join(rows))
    report = json.loads(run("evaluate", "nouns.csv", "--json").stdout)
    assert "spelling" not in report["principal_parts"]
