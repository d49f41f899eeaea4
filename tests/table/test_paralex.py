import json
from pathlib import Path

import pytest

import lexconv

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
