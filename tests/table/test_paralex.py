import json
from pathlib import Path

import pytest

import lexconv
from lexconv.model import Group
from lexconv.pipeline.options import read_options
from lexconv.pipeline.reading import read_lexicon

HEADER = "form_id,lexeme,cell,orth_form\n"
FILES = {
    "f1.csv": HEADER + "f1,mensa,nom.sg,mensa\n",
    "f2.csv": HEADER + "f2,mensa,nom.pl,mensae\nf3,rosa,nom.sg,#DEF#\n",
    "lexemes.csv": "lexeme_id,inflection_class,gloss\nrosa,1,rose\nmensa,1,table\n",
    "cells.csv": "cell_id,unimorph\nnom.sg,N;NOM;SG\n",
}
RESOURCES = {"forms": ["f1.csv", "f2.csv"], "lexemes": "lexemes.csv", "cells": "cells.csv"}
ENTRIES = [
    ("mensa", {"nom|sg": "mensa", "nom|pl": "mensae", "inflection_class": "1", "gloss": "table"}),
    ("rosa", {"nom|sg": "#DEF#", "inflection_class": "1", "gloss": "rose"}),
]


@pytest.fixture
def dataset(tmp_path, monkeypatch):
    """The entries of the named files, or of the package, with some files and resources changed."""
    monkeypatch.chdir(tmp_path)

    def read(files=(), resources=(), named="latin.package.json"):
        listed = [{"name": n, "path": path} for n, path in (RESOURCES | dict(resources)).items()]
        if isinstance(named, str):
            Path(named).write_text(json.dumps({"resources": listed}))
        for name, text in (FILES | dict(files)).items():
            Path(name).write_text(text)
        return [(entry.name, entry.features) for entry in lexconv.read(named).entries]

    return read


@pytest.mark.parametrize("named", ["a.package.json", "datapackage.json", [*FILES], [*FILES][::-1]])
def test_a_dataset_is_one_lexicon(dataset, named):
    assert sorted(dataset(named=named)) == ENTRIES


def test_a_later_part_may_go_on_without_a_header(dataset):
    assert dataset({"f2.csv": FILES["f2.csv"].removeprefix(HEADER)}) == ENTRIES


def test_a_later_header_is_told_from_a_row(dataset):
    assert dataset({"f2.csv": FILES["f2.csv"].replace(HEADER, HEADER.upper())}) == ENTRIES
    assert dataset({"f2.csv": "f2,cell,sg,cell\n"})[1] == ("cell", {"sg": "cell"})


def test_parts_may_have_other_columns(dataset):
    pairs = dataset({"f2.csv": "cell,lexeme,phon_form\nnom.pl,mensa,m eː n s aj\n"})[0][1]
    assert (pairs["orth_form|nom|sg"], pairs["phon_form|nom|pl"]) == ("mensa", "m eː n s aj")


def test_a_lexeme_without_forms_and_a_column_named_like_a_cell_are_kept(dataset):
    entries = dataset({"lexemes.csv": "lexeme_id,nom|sg\nvia,uia\n"})
    assert entries[2] == ("via", {"lexeme|nom|sg": "uia"})


def test_frequencies_go_to_their_lexeme_or_form(dataset):
    counts = {"n.csv": "freq_id,lexeme,form,value\n1,mensa,,30\n2,,f2,7\n"}
    pairs = dataset(counts, {"frequencies": "n.csv"})[0][1]
    assert (pairs["frequencies|value"], pairs["frequencies|value|nom|pl"]) == ("30", "7")


def test_each_frequency_stays_with_its_variant(dataset):
    files = {
        "f1.csv": HEADER + "f1,dream,pst,dreamed\nf2,dream,pst,dreamt\nf3,go,pst,went\n"
        "f4,learn,pst,learned\nf5,learn,pst,learnt\nf6,burn,pst,burned\nf7,burn,pst,burnt\n",
        "n.csv": "freq_id,form,n\n1,f2,10\n2,f1,900\n3,f5,5\n4,f6,1\n5,f7,1\n6,f2,12\n",
    }
    entries = dict(dataset(files, named=list(files)))
    counts = [pairs.get("frequencies|n|pst") for pairs in entries.values()]
    assert [c and c.members for c in counts] == [("900", "10"), None, ("", "5"), ("1", "1")]
    assert entries["dream"]["frequencies|2|n|pst"] == Group("variants", ("", "12"))


@pytest.mark.parametrize("named", ["a.package.json", ["f1.csv", "x.csv"]])
def test_a_further_table_is_joined_by_its_lexemes(dataset, named):
    files = {"x.csv": "flexeme_id,lexeme,class\nm1,mensa,a\nm2,mensa,a\n"}
    pairs = dataset(files, {"flexemes": "x.csv"}, named)[0][1]
    assert pairs["flexemes|flexeme_id"] == Group("variants", ("m1", "m2"))
    assert pairs["flexemes|class"] == Group("variants", ("a", "a"))


@pytest.mark.parametrize("named", [["a.package.json"], ["s.csv", "f1.csv", "other.csv"]])
def test_the_sounds_table_gives_natural_classes(dataset, named):
    sounds = "sound_id,label,CLTS_id,voiced,place,high\nk,kay,k,0,velar,+\ng,gee,g,1,velar,0\n"
    files = {"s.csv": sounds + "aː,ah,a,1,,-\n", "other.csv": "id,pos\nad,p\n"}
    dataset(files, {"sounds": "s.csv"}, "a.package.json")
    lexicon = read_lexicon(named, read_options({"only": "nom"}))
    assert lexicon.natural_classes == {
        "voiced": {"g", "aː"},
        "non-voiced": {"k"},
        "place-velar": {"k", "g"},
        "high": {"k"},
        "non-high": {"aː"},
    }


def test_a_rules_file_may_name_the_natural_classes(dataset):
    forms = [
        f"{c}{n},{c},{n},{c} a {c}{e}"
        for c, s in ("ts", "ks", "dz", "gz")
        for n, e in (("sg", ""), ("pl", " " + s))
    ]
    files = {
        "f.csv": "form_id,lexeme,cell,phon_form\n" + "\n".join(forms),
        "s.csv": "sound_id,voiced\nt,-\nk,-\ns,-\nd,+\ng,+\nz,+\na,+\n",
        "own.rules": "{Z} -> s / non-voiced _\n{Z} -> z\n",
    }
    dataset(files, {"forms": "f.csv", "sounds": "s.csv"})
    lexconv.convert("latin.package.json", "x.rules", rules="own.rules", forms=["sg", "pl"])
    assert "non-voiced = k s t\n" in Path("x.rules").read_text("utf-8")


def test_a_lost_sounds_table_loses_no_entry(dataset):
    assert dataset(resources={"sounds": "lost.csv"}) == ENTRIES


FIELDS = [{"name": name, "type": "string"} for name in HEADER.strip().split(",")]
ROWS = "f1,rosa,nom,rosa\nf2,rosa,gen,NA\n"
MORE = "f3,via,nom,via\n"


@pytest.mark.parametrize(
    ("texts", "described"),
    [
        ([HEADER + ROWS, HEADER + MORE], {"extrapaths": ["1.csv"], "scheme": "multipart"}),
        ([HEADER + ROWS, HEADER + MORE], {"path": ["0.csv", "1.csv"]}),
        ([ROWS, MORE], {"extrapaths": ["1.csv"], "dialect": {"header": False}}),
        ([HEADER + ROWS + "#" + MORE], {"dialect": {"commentChar": "#"}}),
        ([HEADER + ROWS + MORE], {"dialect": {"commentRows": [3]}}),
        (["a,b,c,d\n\n" + HEADER + ROWS], {"dialect": {"headerRows": [3]}}),
        (
            ["form,lexeme,cell,orth\nid,,,form\n" + ROWS],
            {"dialect": {"headerRows": [1, 2], "headerJoin": "_"}},
        ),
        ([(HEADER + ROWS).replace(",", "|")], {"dialect": {"delimiter": "|"}}),
        ([HEADER + "f1,'a,b',nom,\"c\n"], {"dialect": {"csv": {"quoteChar": "'"}}}),
        ([HEADER + 'f1,a,nom,"a\\"b"\n'], {"dialect": {"escapeChar": "\\", "doubleQuote": False}}),
        ([HEADER + "f1, a,nom, b\n"], {"dialect": {"skipInitialSpace": True}}),
        ([HEADER + ROWS], {"schema": {"fields": FIELDS, "missingValues": ["", "NA"]}}),
        (
            [HEADER + ROWS],
            {"schema": {"fields": [*FIELDS[:3], FIELDS[3] | {"missingValues": ["NA"]}]}},
        ),
    ],
)
def test_a_package_gives_the_rows_that_frictionless_reads(tmp_path, texts, described):
    frictionless = pytest.importorskip("frictionless")
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.csv").write_text(text)
    forms = {"name": "forms", "path": "0.csv", "schema": {"fields": FIELDS}} | described
    file = tmp_path / "a.package.json"
    file.write_text(json.dumps({"name": "a", "resources": [forms]}))
    rows = frictionless.Package(str(file)).get_resource("forms").read_rows()
    due = [(row["lexeme"], row["cell"], row["orth_form"]) for row in rows if row["orth_form"]]
    assert due
    assert [
        (e.name, *pair) for e in lexconv.read(file).entries for pair in e.features.items()
    ] == due


def test_the_standards_marks_are_kept_though_its_schema_calls_them_missing(entries_of, tmp_path):
    (tmp_path / "f.csv").write_text(HEADER + "f1,a,sg,#DEF#\nf2,a,pl,#MISSING#\n")
    schema = {"fields": FIELDS, "missingValues": ["#DEF#", "#MISSING#"]}
    package = json.dumps({"resources": [{"name": "forms", "path": "f.csv", "schema": schema}]})
    assert entries_of(package, "a.json") == [("a", {"sg": "#DEF#", "pl": "#MISSING#"})]


@pytest.mark.parametrize(
    ("files", "resources", "message"),
    [
        ({"lexemes.csv": "lexeme_id,x\na,1\na,2\n"}, {}, "lexemes.csv:3:1: a has another x"),
        ({"lexemes.csv": "lemma,x\na,1\n"}, {}, "lexemes.csv:1:1: .*no column lexeme_id"),
        ({}, {"forms": "lost.csv"}, "lost.csv: cannot open"),
        ({}, {"forms": "../f1.csv"}, "json:1:.*outside the package's folder"),
        ({}, {"forms": None}, 'json:1:.*has no "path"'),
        ({}, {"forms": []}, "json:1:.*no Paralex forms table"),
    ],
)
def test_faults_are_located(dataset, files, resources, message):
    with pytest.raises(lexconv.LexconvError, match=message):
        dataset(files, resources)


def test_a_dialect_may_be_a_file_of_its_own(entries_of, tmp_path):
    (tmp_path / "f.csv").write_text(HEADER + "f1,a,sg,'b\n")
    (tmp_path / "d.json").write_text(json.dumps({"quoteChar": "'"}))
    package = json.dumps({"resources": [{"name": "forms", "path": "f.csv", "dialect": "d.json"}]})
    with pytest.raises(lexconv.LexconvError, match=r"f\.csv:2:1: cannot be read in the dialect"):
        entries_of(package, "a.json")


def test_no_output_replaces_a_table_of_the_package(dataset, run):
    dataset()
    assert "never replaces an input" in run("convert", "latin.package.json", "-o", "f2.csv").stderr


def test_lexconvs_own_json_is_read_under_a_packages_name(tmp_path):
    file = tmp_path / "datapackage.json"
    file.write_text('{"format": 1, "entries": [{"name": "resources"}]}')
    assert [entry.name for entry in lexconv.read(file).entries] == ["resources"]


def test_tables_are_joined_across_formats_and_other_inputs(dataset):
    files = {
        "lexemes.tsv": FILES["lexemes.csv"].replace(",", "\t"),
        "a.json": '{"format": 1, "entries": [{"name": "et"}]}',
        "b.csv": "id,pos\nad,p\n",
    }
    entries = dataset(files, named=["f1.csv", "a.json", "lexemes.tsv", "b.csv", "f2.csv"])
    assert entries == [*ENTRIES, ("et", {}), ("ad", {"pos": "p"})]
