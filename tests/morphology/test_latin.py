"""A small model-written table of Latin nouns, with its gaps marked as people type them."""

import random

import pytest

import lexconv
from lexconv.filing.reviewed import misfits
from lexconv.model import ROOT, Hierarchy, Node
from lexconv.model.inheritance import entry_pairs
from lexconv.model.references import referenced_paths
from lexconv.model.values import spelling, string
from lexconv.morphology.columns import form_columns, has_paradigms

HEADER = "Lemma,Gender,Nom Sg,Gen Sg,Dat Sg,Acc Sg,Abl Sg,Nom Pl,Gen Pl,Dat Pl,Acc Pl,Abl Pl"
DECLENSIONS = [
    ("f", "ros puell vi aqu terr silv", "a ae ae am ā ae ārum īs ās īs"),
    ("m", "serv domin amīc hort equ", "us ī ō um ō ī ōrum īs ōs īs"),
    ("m", "puer", "- ī ō um ō ī ōrum īs ōs īs"),
    ("m", "ag", "er rī rō rum rō rī rōrum rīs rōs rīs"),
    ("n", "bell dōn templ verb oppid", "um ī ō um ō a ōrum īs a īs"),
    ("m", "cōnsul exsul sōl amor", "- is ī em e ēs um ibus ēs ibus"),
]
MARKS = ["—", "–", "-", "--", "?", "n/a", "#DEF#"]


def plural_only(root, mark):
    plural = [root + ending for ending in ("a", "ōrum", "īs", "a", "īs")]
    return ",".join([plural[0], "n", *[mark] * 5, *plural])


def write_table(folder, mark):
    lines = [HEADER]
    for gender, roots, endings in DECLENSIONS:
        for root in roots.split():
            forms = [root + ending.strip("-") for ending in endings.split()]
            lines.append(",".join([forms[0], gender, *forms]))
    (table := folder / "latin.csv").write_text("\n".join([*lines, plural_only("arm", mark), ""]))
    return table


@pytest.mark.parametrize("mark", MARKS)
def test_a_marked_gap_is_an_empty_cell_that_comes_back(tmp_path, mark):
    empty = lexconv.convert(write_table(tmp_path, ""), tmp_path / "empty.dtr").hierarchy
    table, theory = write_table(tmp_path, mark), tmp_path / "latin.dtr"
    assert lexconv.convert(table, theory).hierarchy.classes == empty.classes
    notes = lexconv.convert(table, tmp_path / "next.dtr", start=theory).notes
    assert [note for note in notes if note.severity == "warning"] == []
    due = ("arm", "ī") if mark in ("#MISSING#", "?", "n/a") else None
    assert [answer.value for answer in lexconv.query(theory, "arma:<'Gen Sg'>")] == [due]
    lexconv.convert(theory, tmp_path / "back.csv")
    assert lexconv.read(tmp_path / "back.csv").entries[-1].features["Gen Sg"] == mark


@pytest.mark.parametrize("mark", MARKS)
def test_a_new_word_with_marked_gaps_is_filed_in_its_declension(tmp_path, mark):
    theory, new, more = tmp_path / "latin.dtr", tmp_path / "new.csv", tmp_path / "more.dtr"
    lexconv.convert(write_table(tmp_path, ""), theory)
    new.write_text(f"{HEADER}\n{plural_only('castr', mark)}\n")
    lexconv.add(theory, new, more)
    *_, arma, castra = lexconv.read(more).entries
    assert castra.parents == arma.parents
    due = ("castr", "ī") if mark in ("#MISSING#", "?", "n/a") else None
    assert [answer.value for answer in lexconv.query(more, "castra:<'Gen Sg'>")] == [due]
    assert lexconv.flatten(lexconv.read(more)).entries[-1].features["Acc Sg"] == mark


def test_a_dash_outside_word_forms_stays_text(tmp_path):
    table, theory = write_table(tmp_path, "-"), tmp_path / "latin.dtr"
    table.write_text(table.read_text().replace("arma,n,", "arma,-,"))
    lexconv.convert(table, theory)
    answers = lexconv.query(theory, ["arma:<'Gender'>", "arma:<'Gen Sg'>"])
    assert [answer.value for answer in answers] == [("-",), None]


def test_the_commonest_pattern_is_stated_once(tmp_path):
    hierarchy = lexconv.convert(write_table(tmp_path, ""), tmp_path / "latin.dtr").hierarchy
    servus = next(entry for entry in hierarchy.entries if entry.name == "servus")
    assert (servus.parents, servus.features) == (("us-nom-sg",), {"root": "serv"})


def test_a_form_that_is_not_analysed_meets_its_class_definition(tmp_path):
    lexicon = lexconv.read(write_table(tmp_path, ""))
    entries = [
        e.stating(e.features | {"Gen Sg": string("hortūs")}) if e.name == "hortus" else e
        for e in lexicon.entries
    ]
    lexicon = lexicon.with_nodes(lexicon.classes, entries)
    hierarchy = lexconv.induce(lexicon, stem=True, shape="defaults")
    assert not list(misfits(hierarchy, hierarchy))


def test_a_gap_does_not_take_the_whole_form_of_another_word(tmp_path):
    rows = [f"{stem},{stem},{stem}s,{stem}ed" for stem in ("walk", "jump", "talk", "play")]
    rows += ["go,go,goes,went", "undergo,undergo,undergoes,"]
    (table := tmp_path / "verbs.csv").write_text("\n".join(["verb,inf,third,past", *rows]))
    lexconv.convert(table, tmp_path / "verbs.dtr")
    [answer] = lexconv.query(tmp_path / "verbs.dtr", "undergo:<past>")
    assert answer.value is None or "".join(answer.value).startswith("undergo")


@pytest.mark.parametrize("table", ["spa-verbs", "lat-nouns", "fin-nouns", "rus-nouns", "ara-verbs"])
def test_every_form_meets_the_definitions_of_its_classes(corpus, table):
    lexicon, rng = lexconv.read(corpus / "paradigms" / f"{table}.tsv"), random.Random(1)
    rows = [
        {path: v if rng.random() > 0.05 else rng.choice(MARKS) for path, v in e.features.items()}
        for e in lexicon.entries
    ]
    entries = [entry.stating(row) for entry, row in zip(lexicon.entries, rows, strict=True)]
    marked = lexicon.with_nodes(lexicon.classes, entries)
    hierarchy = lexconv.induce(marked, stem=True, shape="defaults")
    rules, members = list(entry_pairs(hierarchy)), hierarchy.members()
    for node in hierarchy.classes[1:]:
        for path, value, _, ending in node.about.definition:
            needed = {path, *referenced_paths([value])} - hierarchy.hidden
            for n in members[node.name]:
                if all(rows[n].get(cell, "-") not in MARKS for cell in needed):
                    assert not ending or spelling(rows[n][path]).endswith(ending)
                    assert not value or rules[n][path] == value


def test_a_table_of_endings_has_no_word_forms():
    rows = {
        "a": "-a -ae -am -arum",
        "o": "- -i -om -orum",
        "i": "- -is -im -ium",
        "u": "-us -us -um -uum",
    }
    cells = ["nom", "gen", "acc", "gen pl"]
    nodes = [Node(n, (ROOT,), dict(zip(cells, r.split(), strict=True))) for n, r in rows.items()]
    assert form_columns(Hierarchy.flat(nodes)) == []


@pytest.mark.parametrize(
    ("spelling_path", "other"),
    [
        ("orth", "id"),
        ("orth", "lexeme_id"),
        ("form_lemma|orth", "@id"),
        ("form_lemma|orth", "form_lemma|pron"),
        ("form|orth", "form|form_variant|orth"),
        ("form|orth", "sense|cit|quote"),
        ("form|orth", "etym|mentioned"),
    ],
)
def test_what_only_resembles_the_headword_is_no_word_form(spelling_path, other):
    def lexicon(path):
        words = ["Haus", "Hund", "Baum", "Tisch"]
        return Hierarchy.flat([Node(w, (ROOT,), {spelling_path: w, path: w + "e"}) for w in words])

    assert has_paradigms(lexicon("form_inflected|orth" if "|" in spelling_path else "plural"))
    assert not has_paradigms(lexicon(other))
