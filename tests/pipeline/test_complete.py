"""The tables here are model-written."""

import json
import random
import zipfile
from pathlib import Path

import pytest

import lexconv
from lexconv.model.paths import PREDICTED

ENDINGS = {"ar": "ar ando ado o as", "er": "er iendo ido o es"}
ROOTS = {"ar": "cant mir tom lav pas llam", "er": "com beb tem vend"}
VERBS = "lemma,inf,ger,ptcp,first,second\n" + "".join(
    ",".join([root + theme, *(root + ending for ending in ENDINGS[theme].split())]) + "\n"
    for theme, roots in ROOTS.items()
    for root in roots.split()
)
HABLAR = "hablar,hablar,?,#DEF#,#MISSING#,\n"


@pytest.fixture
def complete(tmp_path):
    def invoke(text, name="in.csv", output="out.csv", **options):
        (tmp_path / name).write_text(text)
        return lexconv.complete(tmp_path / name, tmp_path / output, **options)

    return invoke


def forms(result):
    return {(guess.word, guess.cell): guess.form for guess in result.guesses}


def test_gaps_are_filled_and_listed_and_all_else_stays(complete, tmp_path):
    result = complete(VERBS + HABLAR)
    header, *rows, last = (tmp_path / "out.csv").read_text().splitlines()
    assert header.endswith(",second,{predicted}")
    assert rows == [f"{row}," for row in VERBS.splitlines()[1:]]
    assert last.replace('"', "") == "hablar,hablar,hablando,#DEF#,hablo,hablas,ger; first; second"
    assert result.expected.right_forms == result.expected.forms > 0
    assert {question.word for question in result.questions} == {"hablar"}


def test_a_unimorph_table_gets_a_row_for_each_word(complete):
    rows = [f"{w}\t{w}\tN;SG\n{w}\t{w}s\tN;PL\n" for w in ("cat", "dog", "hen", "cow")]
    rows += [f"{w}\t{w}\tV;NFIN\n{w}\t{w}ed\tV;PST\n" for w in ("walk", "jump", "look")]
    result = complete("".join(rows) + "pig\t\tN;PL\npig\tpig\tN;SG\n", "in.tsv")
    assert forms(result) == {("pig", "N|PL"): "pigs"}
    assert len(result.lexicon.entries) == 8


def test_nothing_is_learnt_from_a_guess(complete):
    wrong = "".join(f"{r}ar,{r}ar,{r}xx,{r}ado,{r}o,{r}as,ger\n" for r in ("habl", "dobl", "pobl"))
    table = VERBS.replace("second", "second,{predicted}") + wrong + "tablar,tablar,?,,,\n"
    found = forms(complete(table))
    assert (found["tablar", "ger"], found["hablar", "ger"]) == ("tablando", "hablando")


def test_a_second_run_changes_nothing(complete, tmp_path):
    complete(VERBS + HABLAR)
    first = (tmp_path / "out.csv").read_text()
    complete(first, output="again.csv")
    assert (tmp_path / "again.csv").read_text() == first


def test_a_correction_that_is_still_listed_is_not_replaced_in_silence(complete, tmp_path):
    complete(VERBS + HABLAR)
    corrected = (tmp_path / "out.csv").read_text().replace("hablando", "hablanno")
    [warning] = [note for note in complete(corrected).notes if note.severity == "warning"]
    assert warning.line == 12
    assert "hablanno is listed as a guess, and becomes hablando" in warning.message
    result = complete(corrected.replace("ger; ", ""))
    assert result.lexicon.entries[-1].features["ger"] == "hablanno"
    assert not [note for note in result.notes if note.severity == "warning"]


@pytest.mark.parametrize("seed", range(4))
def test_a_cell_is_filled_though_the_nearest_word_lacks_it_too(complete, seed):
    sample = Path(__file__).parents[2] / "samples" / "turkish-nouns.csv"
    header, *rows = (line.split(",") for line in sample.read_text().splitlines())
    chance = random.Random(seed)
    rows = [[row[0], *(form * (chance.random() < 0.6) for form in row[1:])] for row in rows]
    result = complete("\n".join(map(",".join, [header, *rows])))
    assert len(result.guesses) == sum(row.count("") for row in rows)


def test_an_empty_column_that_stays_empty_is_counted_and_asked_for(complete):
    words = ("wasi", "runa", "urqu", "mayu", "llaqta", "rumi")
    rows = "".join(f"{w},{w},{w}kuna,{w}ta,{w}kunata,,\n" for w in words)
    result = complete(f"lemma,nom.sg,nom.pl,acc.sg,acc.pl,abl.sg,abl.pl\n{rows}")
    assert (result.guesses, result.unfilled) == ([], 12)
    assert {question.cell for question in result.questions[:2]} == {"abl.sg", "abl.pl"}


def test_stray_spaces_and_marks_in_small_letters_are_no_forms(complete):
    result = complete(VERBS + "hablar,hablar ,#missing#,#def#, ,hablas \n")
    assert forms(result) == {("hablar", "ger"): "hablando", ("hablar", "first"): "hablo"}
    assert result.lexicon.entries[-1].features["inf"] == "hablar "


def test_a_word_without_forms_gets_the_cells_of_its_part_of_speech(complete):
    rows = [f"{w},n,{w},{w}s,," for w in ("cat", "dog", "hen", "cow", "pig")]
    rows += [f"{w},v,,,{w},{w}ed" for w in ("walk", "jump", "look", "talk", "kick")]
    result = complete("\n".join(["lemma,pos,sg,pl,inf,past", *rows, "book,n,,,,", "hog,v,,,,"]))
    assert set(forms(result)) == {("book", "sg"), ("book", "pl"), ("hog", "inf"), ("hog", "past")}


def test_a_row_with_only_a_gloss_is_counted_and_asked_for(complete):
    header, *rows = (line.split(",", 1)[1] for line in VERBS.splitlines())
    glosses = ["sing", "look", "take", "wash", "pass", "call", "eat", "drink", "fear", "sell"]
    lines = map(",".join, zip(glosses, rows, strict=True))
    result = complete("\n".join([f"English,{header}", *lines, "speak,,,,,"]))
    assert (result.guesses, result.unfilled, result.questions[0].word) == ([], 5, "speak")


def test_a_table_without_gaps_says_so(run):
    Path("in.csv").write_text(VERBS)
    assert "found no gap to fill" in run("complete", "in.csv", "-o", "out.csv").stderr


def test_a_listed_cell_must_be_a_column(complete):
    table = VERBS.replace("second", "second,{predicted}") + "dar,dar,dando,,,,gerund\n"
    with pytest.raises(lexconv.LexconvError, match=r"in\.csv:12.*'gerund'"):
        complete(table)


def test_weak_guesses_can_be_left_out(complete):
    result = complete(VERBS + HABLAR, min_confidence=1)
    assert (result.guesses, result.unfilled) == ([], 3)
    assert result.expected.forms == 0
    assert result.lexicon.entries[-1].features["ger"] == "?"


def test_a_workbook_shades_the_guesses(complete, tmp_path):
    complete(VERBS + HABLAR, output="out.xlsx")
    sheet = zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml").decode()
    given, guessed, lacking = (sheet.split(f'r="{c}12" s=')[1][:3] for c in "BCD")
    assert given == lacking != guessed


def test_the_list_of_guesses_is_no_form_and_defines_no_class(complete):
    rows = "".join(f"{root}ar,{root}ar,,,,\n" for root in ("habl", "dobl", "pobl", "tabl", "and"))
    found = lexconv.induce(complete(VERBS + rows).lexicon, stem=True, shape="defaults")
    assert not [node for node in found.classes if PREDICTED in node.features]
    assert found.entries[-1].features[PREDICTED] == "ger; ptcp; first; second"


def test_an_empty_column_follows_from_the_affixes_of_its_features(complete):
    cases = {"nom": "", "acc": "ta", "abl": "manta", "loc": "pi", "ben": "paq"}
    cells = {f"{c}.{n}": pl + e for n, pl in (("sg", ""), ("pl", "kuna")) for c, e in cases.items()}
    lines = [",".join(["lemma", *cells])]
    for word in ("wasi", "runa", "urqu", "mayu", "llaqta", "rumi"):
        lines.append(",".join([word, *((word + e) * (c != "abl.pl") for c, e in cells.items())]))
    found = forms(result := complete("\n".join(lines)))
    assert len(found) == 6
    assert "in abl.pl, so the guesses there could not be tested" in result.notes[-1].message
    assert all(form == f"{word}kunamanta" for (word, _), form in found.items())


def test_endings_keep_to_vowel_harmony(complete):
    back, front = "talo kala sana koulu auto katu", "kylä kesä pöytä"
    endings = ("", "ssa", "lla", "sta", "na")
    lines = ["lemma,nom,ine,ade,ela,ess"]
    for words, vowel in ((back, "a"), (front, "ä")):
        lines += [
            ",".join([w, *(w + e.replace("a", vowel) for e in endings)]) for w in words.split()
        ]
    found = forms(complete("\n".join([*lines, "tyttö,tyttö,,,,", "hylly,hylly,,,,"])))
    assert (found["tyttö", "ess"], found["hylly", "ine"]) == ("tyttönä", "hyllyssä")


def test_variants_are_predicted_where_the_models_have_them(complete):
    rows = "".join(f"{w},{w},{w}s/{w}es\n" for w in ("Tag", "Weg", "Berg", "Hund"))
    assert forms(complete(f"lemma,nom,gen\n{rows}Arm,Arm,?\n")) == {("Arm", "gen"): "Arms/Armes"}


def test_a_table_without_forms_is_refused(complete, tmp_path):
    with pytest.raises(lexconv.LexconvError, match="no column of word forms"):
        complete("lemma,gender\nTag,m\nUhr,f\nWeg,?\n")
    assert not (tmp_path / "out.csv").exists()


def test_json_has_each_guess_with_its_confidence_and_evidence(run):
    Path("in.csv").write_text(VERBS + HABLAR)
    result = run("complete", "in.csv", "-o", "out.tsv", "--json")
    guess = json.loads(result.stdout)["guesses"][0]
    assert (guess["word"], guess["cell"], guess["form"]) == ("hablar", "ger", "hablando")
    assert guess["confidence"] > 0.8
    assert "comparable words" in guess["evidence"]
    assert "filled 3 cells of 1 word" in result.stderr
