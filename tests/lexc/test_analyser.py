"""The analyser has exactly the table's pairs, in foma and in HFST."""

import csv
import os
import random
from pathlib import Path

import pytest

import lexconv
from lexconv.errors import LexconvError
from lexconv.formats.common.sound_notation import parse_phonology
from lexconv.model import Form, Group, Hierarchy, Node
from lexconv.model.paths import UNRECORDED
from lexconv.model.unrecorded import unrecorded_value
from lexconv.model.values import ABSENCE
from tests.lexc.compilers import (
    assert_pairs,
    flookup,
    needs_compilers,
    table_pairs,
)

HARMONY = parse_phonology(
    "Back = a o u\nC = d k l r v y\nharmony:\n {A} -> a / Back C* _\n {A} -> e"
)


def convert(rows, folder, **keywords):
    with open(folder / "table.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return lexconv.convert(folder / "table.csv", folder, to_format="lexc", **keywords)


def written(folder, rules, entries, phonology=None):
    """Write one class with these rules, and give its pairs. Paths in capitals are the cells."""

    def pairs(stated):
        forms = {p: Form.parse(v) for p, v in stated.items() if type(v) is str and "<" in v}
        spelt = {p: f._replace(phonology=phonology) for p, f in forms.items() if p[0].isupper()}
        return stated | forms | spelt

    nodes = [Node(name, ("noun",), pairs(own)) for name, own in entries]
    hierarchy = Hierarchy([Node("noun", (), pairs(rules))], nodes)
    hierarchy.hidden = frozenset(path for path in hierarchy.paths() if not path[0].isupper())
    lexconv.write(hierarchy, folder, to_format="lexc")
    return table_pairs(hierarchy)


def turkish(folder, entries):
    rules = {"number|SG": "", "number|PL": "l{A}r", "case|NOM": "", "case|LOC": "d{A}"}
    for case in ("NOM", "LOC"):
        rules |= {f"N|{case}|{n}": f"<root><number|{n}><case|{case}>" for n in ("SG", "PL")}
    return written(folder, rules, entries, HARMONY)


@needs_compilers
def test_a_new_regular_word_is_one_new_line(tmp_path):
    before = turkish(tmp_path, [("ev", {"root": "ev"})])
    lexicon = tmp_path / "lexicon.lexc"
    text = lexicon.read_text()
    assert "LEXICON noun_case\n" in text and text.count("l%{A%}r") == 1
    lexicon.write_text(text.replace("LEXICON Words\n", "LEXICON Words\nokul:okul noun ;\n"))
    forms = {"NOM+SG": "okul", "NOM+PL": "okullar", "LOC+SG": "okulda", "LOC+PL": "okullarda"}
    assert_pairs(tmp_path, before | {(f"okul+N+{tags}", form) for tags, form in forms.items()})
    assert ("ev+N+LOC+PL", "evlerde") in before


def test_a_further_row_adds_one_line(tmp_path):
    rows = [["lemma", "sg", "pl", "dat"]]
    rows += [[w, w, w + "e", w + "en"] for w in ("Tag", "Hund", "Arm", "Berg", "Weg", "Tisch")]
    lines = []
    for table in (rows[:-1], rows):
        convert(table, tmp_path)
        text = (tmp_path / "lexicon.lexc").read_text()
        lines.append({" ".join(line.split()) for line in text.split("\n") if line[:1] != "!"})
    [added] = lines[1] - lines[0]
    assert added.startswith("Tisch:Tisch ") and lines[0] < lines[1]


@needs_compilers
def test_exceptions_concern_only_their_own_homograph(tmp_path):
    gaps = unrecorded_value({"N|NOM|PL": ABSENCE, "N|LOC|PL": "?"})
    variants = Group("variants", ("yolda", "yolde"))
    entries = [
        ("yol", {"root": "yol", UNRECORDED: gaps, "N|LOC|SG": variants}),
        ("yol", {"root": "yel", "N|LOC|SG": "#DEF#", "N|NOM|SG": "y{A}l"}),
        ("kul", {"root": "kul", "case|LOC": "de", "N|NOM|SG": ABSENCE}),
    ]
    pairs = turkish(tmp_path, entries)
    assert {("yol+N+NOM+SG", "y{A}l"), ("yol+N+NOM+PL", "yeller")} < pairs and len(pairs) == 9
    assert_pairs(tmp_path, pairs)


@needs_compilers
def test_prefixes_particles_pieces_and_variants(tmp_path):
    rules = {
        "stem|1": "<root|1>i<root|2>",
        "stem|2": "<root|1>u<root|2>",
        "prefix|PTCP": "<particle>ge",
        "V|INF": "<particle><stem|1>en",
        "V|PTCP": "<prefix|PTCP><stem|2>en",
        "V|PRS": "ich <stem|1>e <particle>/<stem|1> <particle>",
    }
    entries = [
        ("absingen", {"root|1": "s", "root|2": "ng", "particle": "ab"}),
        ("auffinden", {"root|1": "f", "root|2": "nd", "particle": "auf"}),
        ("anbinden", {"root|1": "b", "root|2": "nd", "particle": "an", "stem|2": "bond"}),
    ]
    pairs = written(tmp_path, rules, entries)
    assert {("absingen+V+PTCP", "abgesungen"), ("auffinden+V+PRS", "find auf")} < pairs
    assert "LEXICON Irregular" not in (tmp_path / "lexicon.lexc").read_text()
    assert_pairs(tmp_path, pairs)


@needs_compilers
def test_cells_with_the_same_features_in_another_order(tmp_path):
    rules = {"number|SG": "a", "number|PL": "i", "person|1": "m", "person|2": "s"}
    rules |= {"SG|1": "<root><person|1><number|SG>", "V|1|PL": "<root><number|PL><person|1>"}
    rules |= {"V|PL|1": "<root><person|2><number|PL>"}
    assert_pairs(tmp_path, written(tmp_path, rules, [("tok", {"root": "tok"})]))


@needs_compilers
@pytest.mark.parametrize("name", ["six-verbs.csv", "verbs.csv", "nouns.tsv"])
@pytest.mark.parametrize("keywords", [{}, {"stem": False}])
def test_samples(samples, tmp_path, name, keywords):
    cells = lexconv.convert(samples / name, tmp_path / "theory.dtr").hierarchy.cells
    done = lexconv.convert(samples / name, tmp_path, to_format="lexc", **keywords)
    assert_pairs(tmp_path, table_pairs(done.lexicon, cells))


@needs_compilers
@pytest.mark.parametrize("space", ["", " "])
def test_a_persons_own_rules_in_letters_and_in_segments(tmp_path, space):
    (tmp_path / "own.rules").write_text("k -> g / V _ + V\n")
    rows = [["lemma", "nom", "acc", "loc"]]
    for root in ("sokak", "ayak", "bakan", "tabak", "masal", "kitap", "yatak", "duvar"):
        forms = root, root.removesuffix("k") + "g" * root.endswith("k") + "u", root + "ta"
        rows.append([root, *map(space.join, forms)])
    done = convert(rows, tmp_path, rules=tmp_path / "own.rules")
    assert "k @-> g //" in (tmp_path / "build.xfst").read_text()
    assert_pairs(tmp_path, table_pairs(done.lexicon))


AWKWARD = [
    *("END", "LEXICON", "Lexicon", "Definitions", "Multichar_Symbols", "Root", "0", "10", "a b"),
    *("+sg", "^gap", "^Hom2", "^_", "@0@", "@P.prefix1.ge@", "{A}", "[y]", "e\u0301", "ε", "Σ"),
    *"%!:<>#\"'\\.*?=()_$&",
    *("\u00a0x", "\u3000x", "\u200c", "𐌰", "كَ", "ka", "ri", "mo"),
]


@needs_compilers
@pytest.mark.parametrize("seed", range(4))
def test_awkward_names_and_forms(tmp_path, seed):
    rng = random.Random(seed)

    def text():
        return "".join(rng.choices(AWKWARD, k=rng.randint(1, 2)))

    affixes = {cell: (text() * (cell == "0"), text()) for cell in ("sg", "0", f"a{text()}|pl")}
    rows = [["lemma", *affixes]]
    for name in [*AWKWARD, *rng.choices(AWKWARD, k=5)]:
        root = rng.choice([name, text()]) + "tul"
        forms = [before + root + after for before, after in affixes.values()]
        rows.append([name, *(rng.choice([form] * 8 + ["", "#DEF#", text()]) for form in forms)])
    done = convert(rows, tmp_path, forms=["*"])
    assert_pairs(tmp_path, table_pairs(done.lexicon))


@needs_compilers
def test_flookup_finds_accents_and_separate_words(tmp_path):
    words = ("ва\u0301за", "ко\u0301шка", "a/b", "de luxe")
    convert([["lemma", "sg", "pl"], *([w, w, w + "ми"] for w in words)], tmp_path)
    for word in words:
        assert flookup(tmp_path, word + "ми") == {word + "+pl"}
        assert flookup(tmp_path, word + "+sg", "-i") == {word}


def test_a_table_without_word_forms_is_refused(run, tmp_path):
    (tmp_path / "t.csv").write_text("lemma,gender,count\nTag,m,yes\nFrau,f,yes\nMilch,f,no\n")
    result = run("convert", "t.csv", "--to", "lexc", "-o", "fst")
    assert result.exit_code and "needs word forms" in result.stderr
    assert not (tmp_path / "fst").exists()


@pytest.mark.parametrize(("form", "fault"), [("a\nb", "line break"), ("ab" * 400, "600 bytes")])
def test_what_the_compilers_cannot_read_is_refused(tmp_path, form, fault):
    rows = [["lemma", "sg", "pl"], ["Tag", "Tag", "Tage"], ["Arm", "Arm", form]]
    with pytest.raises(LexconvError, match=f"table.csv:3.*{fault}"):
        convert(rows, tmp_path, forms=["*"])


def test_the_summary_does_not_say_verified(run, samples):
    said = run("convert", samples / "verbs.csv", "--to", "lexc", "-o", "fst").stderr
    assert "lexicon.lexc" in said and "verified" not in said


def assert_table(table, folder):
    done = lexconv.convert(table, folder, from_format="tsv", to_format="lexc")
    assert_pairs(folder, table_pairs(done.lexicon, done.hierarchy.cells))


@needs_compilers
@pytest.mark.parametrize(
    "name",
    [
        "ara-verbs",
        "ces-nouns",
        "deu-nouns",
        "deu-verbs",
        "fin-nouns",
        "gle-nouns",
        "lat-nouns",
        "que-nouns",
        "rus-nouns",
        "spa-verbs",
        "swc-verbs",
        "tur-nouns",
    ],
)
def test_corpus_table(corpus, tmp_path, name):
    assert_table(corpus / "paradigms" / f"{name}.tsv", tmp_path)


@needs_compilers
@pytest.mark.parametrize("language", ["dutch", "georgian", "hebrew", "welsh"])
def test_further_language(tmp_path, language):
    folder = os.environ.get("LEXCONV_CONLL") or pytest.skip("LEXCONV_CONLL is not set")
    assert_table(Path(folder, f"{language}-train-medium"), tmp_path)
