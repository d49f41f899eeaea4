"""`add --grammar` makes entries of a word list. The lists are model-written."""

import csv
import io
from pathlib import Path
from unicodedata import normalize

import pytest

import lexconv
from lexconv.errors import LexconvError, OpenLabelsError
from lexconv.model.notation import display
from tests.ace import compile_grammar, needs_ace, parses

PRED = "SYNSEM|LKEYS|KEYREL|PRED"
LISTS = {
    "fieldlist.csv": "word,pos,gender,gloss\nHund,n,m,dog\nKatze,n,f,cat\nbellt,vi,,bark\n",
    "words.sfm": "\\_sh v3.0  400  MDF 4.0\n\n\\lx Hund\n\\ps n\n\\gn m\n\\ge dog\n\n"
    "\\lx Katze\n\\ps n\n\\gn f\n\\ge cat\n\n\\lx bellt\n\\ps vi\n\\ge bark\n",
    "words.lift": '<lift version="0.13"><entry id="Hund_1"><lexical-unit><form lang="de">'
    '<text>Hund</text></form></lexical-unit><sense><grammatical-info value="Noun"/>'
    '<gloss lang="en"><text>dog</text></gloss></sense></entry></lift>',
}
TYPES = """\
sign := *top* & [ ORTH list, PRED string, CARG string, ONSET v, KEY v ]. noun := sign.
masc := noun. weak := noun. fem := noun. neut := noun. verb := sign. vi := verb. vt := verb.
name := sign. aux := verb & [ PRED "modal_rel" ].
"""


@pytest.fixture
def german(corpus, copy_of):
    return copy_of(corpus / "tdl/matrix-german")


@pytest.fixture
def add_to(run):
    """Adds a list to a grammar's lexicon, and gives the result and the new entries by name."""

    def add(folder, text, *options, name="words.csv"):
        Path(name).write_text(text, "utf-8")
        lexicon, config = folder / "lexicon.tdl", folder / "ace/config.tdl"
        result = run("add", lexicon, name, "--grammar", config, "-o", "out.tdl", *options)
        assert Path("out.tdl").exists() == (result.exit_code == 0)
        return result, new_entries(lexicon) if result.exit_code == 0 else None

    return add


@pytest.fixture
def small(run, grammar_file):
    """Adds a list to a lexicon that is given as (name, type, word, further constraints)."""

    def add(entries, text, name="words.csv", **options):
        lines = (
            f'{id_} := {type_} & [ ORTH < "{word}" >, {more} ].\n'
            for id_, type_, word, more in entries
        )
        Path("lexicon.tdl").write_text("".join(lines), "utf-8")
        Path(name).write_text(text, "utf-8")
        grammar = grammar_file(TYPES, ':include "lexicon".')
        lexconv.add("lexicon.tdl", name, "out.tdl", grammar=grammar, **options)
        return new_entries("lexicon.tdl")

    return add


def new_entries(lexicon):
    entries = lexconv.read("out.tdl").entries[len(lexconv.read(lexicon).entries) :]
    return {e.name: {path: display(v) for path, v in e.features.items()} for e in entries}


def regular(type_, *words, pos="n"):
    return [(f"{w}_{pos}1", type_, w, f'PRED "_{w.lower()}_{pos}_rel"') for w in words]


def fill_in(draft, choose):
    rows = list(csv.DictReader(io.StringIO(draft)))
    with open("map.csv", "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"{type}": row["{type}"] or choose(row)} for row in rows)


def test_features_choose_a_subtype_and_an_abstract_type_is_refused(german, add_to):
    header = f"id,{{type}},STEM {{words}},{PRED},SYNSEM|LOCAL|CONT|HOOK|INDEX|PNG|GEND\n"
    katze, hund = "Katze,noun-lex,Katze,_katze_n_rel,fem\n", "Hund,noun-lex,Hund,_hund_n_rel,masc\n"
    result, _ = add_to(german, header + katze + hund)
    assert result.exit_code == 2
    assert result.stderr == (
        "words.csv:3:1: Hund: noun-lex has no entries, but its subtypes do; "
        "choose from masculine-noun-lex, weak-masculine-noun-lex\n"
    )
    assert add_to(german, header + katze)[1]["Katze"][""] == "feminine-noun-lex"


@pytest.mark.parametrize(
    "text",
    [
        "id,{type},STEM {words},SYNSEM.LKEYS.KEYREL.PRED\nHund,masculine-noun-lex,Hund,_hund_n_rel",
        "id,{type},STEM\nHund,masculine-noun-lex,Hund",
        "word,{type},gloss\nHund,masculine-noun-lex,dog",
        "id,word,pos\n1,Mann,n\n2,Hund,n",
    ],
)
def test_each_way_to_list_a_word_gives_the_same_entry(german, add_to, text):
    stem = {"STEM|FIRST": '"Hund"', "STEM|REST": "< >"}
    assert add_to(german, text)[1] == {
        "Hund": {"": "masculine-noun-lex", **stem, PRED: '"_hund_n_rel"'}
    }


def test_an_old_entry_under_another_name_is_not_added(german, add_to):
    text = f"id,{{type}},STEM {{words}},{PRED}\nMann_n,masculine-noun-lex,Mann,_mann_n_rel\n"
    result, _ = add_to(german, text)
    assert "words.csv:2:1: Mann_n is not added: Mann is that entry already" in result.stderr
    assert Path("out.tdl").read_bytes() == (german / "lexicon.tdl").read_bytes()


@needs_ace
@pytest.mark.parametrize("name", LISTS)
def test_the_draft_is_filled_in_and_ace_parses_the_words(german, add_to, name):
    result, _ = add_to(german, LISTS[name], name=name)
    assert result.exit_code == 2
    Path("map.csv").write_text(result.stdout, "utf-8")
    assert add_to(german, LISTS[name], "--map", "map.csv", name=name)[0].stdout == result.stdout
    fill_in(result.stdout, lambda row: row["{likely}"].split()[0])
    add_to(german, LISTS[name], "--map", "map.csv", name=name)
    Path("out.tdl").replace(german / "lexicon.tdl")
    image = compile_grammar(german / "ace/config.tdl").image
    assert parses(image, "der Hund schläft")
    assert not parses(image, "die Hund schläft")
    assert name == "words.lift" or parses(image, "die Katze bellt")


@needs_ace
def test_labels_bring_the_values_that_their_known_words_state(sample, add_to):
    known = "dog,n,count\ncat,n,count\nwater,n,mass\nsand,n,mass\nslept,vi,past\nfell,vi,past\n"
    _, new = add_to(sample, f"word,pos,kind\n{known}mud,n,mass\nfox,n,count\nsank,vi,past\n")
    assert list(new) == ["mud_n", "fox_n", "sank_v"]
    Path("out.tdl").replace(sample / "lexicon.tdl")
    image = compile_grammar(sample / "ace/config.tdl").image
    assert parses(image, "much mud sank") and parses(image, "every fox sank")
    assert not parses(image, "much fox sank")


def test_known_words_teach_their_labels_and_are_not_added(small):
    old = [*regular("masc", "Mann"), *regular("fem", "Frau")]
    new = small(old, "word,pos,gender\nMann,n,m\nFrau,n,f\nKuh,n,f\nKuh,n,f\nRoter Hund,n,m\n")
    assert {name: (pairs[""], pairs["PRED"]) for name, pairs in new.items()} == {
        "Kuh_n1": ("fem", '"_kuh_n_rel"'),
        "Roter_Hund_n1": ("masc", '"_roter+hund_n_rel"'),
    }
    assert new["Roter_Hund_n1"]["ORTH|REST|FIRST"] == '"Hund"'


def test_known_words_that_disagree_leave_their_labels_open(small):
    old = [*regular("masc", "Mann"), *regular("weak", "Mensch"), *regular("vi", "geht", pos="v")]
    text = "word,pos\nMann,n\nMensch,n\nHund,n\n"
    with pytest.raises(OpenLabelsError) as error:
        small(old, text)
    assert error.value.draft.splitlines()[1:] == ["Mann / Mensch / Hund,n,,masc weak"]
    Path("map.tsv").write_text("pos\t{type}\nn\tmasc\n")
    assert list(small(old, text, label_map="map.tsv")) == ["Hund_n1"]


@pytest.mark.parametrize("noun", ["fish,n\n", ""])
def test_a_homograph_teaches_nothing_and_is_added(small, noun):
    old = [*regular("neut", "fish", "dog"), *regular("vi", "go", pos="v")]
    text = f"word,pos\ndog,n\n{noun}fish,v\n"
    with pytest.raises(OpenLabelsError, match="no type is known for pos = v"):
        small(old, text)
    assert list(small(old, text, **mapped("v,vi"))) == ["fish_v1"]


def mapped(*rows):
    Path("map.csv").write_text("\n".join(["pos,{type}", *rows]))
    return {"label_map": "map.csv"}


def test_a_map_may_name_a_column_that_this_list_leaves_empty(small):
    Path("map.csv").write_text("pos,gender,{type}\nn,m,masc\nv,,vi\n")
    old = regular("vi", "geht", pos="v")
    assert list(small(old, "word,pos,gender\nbellt,v,\n", label_map="map.csv")) == ["bellt_v1"]


def test_a_second_frame_gets_the_next_number(small):
    old = [*regular("vi", "eat", "run", pos="v"), ("eat_v2", "vt", "eat", 'PRED "_eat_v_rel"')]
    old = [*old, *regular("vt", "see", "hit", pos="v")]
    assert list(small(old, "word,pos\nrun,tr\n", **mapped("tr,vt"))) == ["run_v2"]


def test_predicates_follow_the_gloss_where_the_lexicon_does(small):
    old = [("Mann", "masc", "Mann", 'PRED "_man_n_rel"')]
    new = small(old, "word,pos,gloss\nMann,n,man\nHund,n,dog\n")
    assert new["Hund"]["PRED"] == '"_dog_n_rel"'


def test_a_type_without_entries_follows_its_sisters(small):
    old = [*regular("masc", "Mann"), *regular("vi", "geht", pos="v")]
    assert small(old, "word,{type}\nsieht,vt\n")["sieht_v1"]["PRED"] == '"_sieht_v_rel"'
    assert "PRED" not in small(old, "word,{type}\nkann,aux\n")["kann_v1"]


def test_a_value_goes_by_the_first_letter_where_the_lexicon_shows_that(small):
    words = {"x": ["Abe", "Ada", "Ann", "Amy"], "y": ["Bob", "Bea", "Ben", "Bo", "Bud"]}
    old = [(w, "name", w, f'CARG "{w}", ONSET {onset}') for onset in words for w in words[onset]]
    new = small(old, "word,{type}\nAl,name\nBill,name\nCy,name\n")
    assert [(pairs["CARG"], pairs.get("ONSET")) for pairs in new.values()] == [
        ('"Al"', "x"),
        ('"Bill"', "y"),
        ('"Cy"', None),
    ]


def test_a_name_has_no_sign_that_tdl_reserves(small):
    assert list(small(regular("masc", "Mann"), "word,{type}\nSt. Jo's,masc\n")) == ["St_Jo_s_n1"]


def test_a_misspelt_type_is_one_error(small):
    with pytest.raises(LexconvError, match=r"^words.csv:2:1: Hund: undefined type mask; [^\n]*$"):
        small(regular("masc", "Mann"), "word,{type}\nHund,mask\n")


def test_what_one_entry_alone_has_is_not_copied(small):
    new = small([("four", "name", "four", 'CARG "4", KEY x')], "word,{type}\nfive,name\n")
    assert new["five"].keys() == {"", "ORTH|FIRST", "ORTH|REST"}


def test_each_sense_is_a_word_and_a_dash_leaves_labels_out(small):
    old = [*regular("neut", "dog"), *regular("vi", "go", pos="v")]
    text = "\\lx fish\n\\ps n\n\\ge a\n\\ps v\n\\ge b\n\\lx -s\n\\ps sfx\n"
    with pytest.raises(OpenLabelsError) as error:
        small(old, text, "a.sfm")
    fill_in(error.value.draft, lambda row: {"n": "neut", "v": "vi", "sfx": "-"}[row["ps"]])
    assert list(small(old, text, "a.sfm", label_map="map.csv")) == ["fish_n1", "fish_v1"]


def test_a_column_that_makes_no_difference_is_no_label(small):
    old = regular("neut", "a", "b", "c", "d")
    assert list(small(old, "word,pos,area\na,n,1\nb,n,2\nc,n,3\nd,n,4\ne,n,5\n")) == ["e_n1"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("pos,type\nn,masc\n", r"map.csv:1:1: .* this has no \{type\}"),
        ("poss,{type}\nn,masc\n", "no column poss; did you mean pos"),
        ("pos,{type}\nn,mask\n", "map.csv:2:1: undefined type mask; did you mean masc"),
        ("pos,{type}\nn,masc\nn,fem\n", "map.csv:3:1: an earlier row gives"),
        ("pos,{type}\nn,noun\n", "words.csv:2:1: Hund: noun has no entries.* from masc$"),
    ],
)
def test_a_faulty_map_is_refused(small, table, message):
    Path("map.csv").write_text(table)
    with pytest.raises(LexconvError, match=message):
        small(regular("masc", "Mann"), "word,pos\nHund,n\n", label_map="map.csv")


def test_a_map_may_have_remarks_and_headers_in_capitals(small):
    Path("map.csv").write_text("POS,{type},Remarks\nn,masc,ask again\n")
    old = regular("masc", "Mann")
    assert list(small(old, "word,pos\nHund,n\n", label_map="map.csv")) == ["Hund_n1"]


def test_from_is_for_the_list_and_not_the_lexicon(small):
    old = regular("masc", "Mann")
    text = "\\lx Mann\n\\ps n\n\\lx Hund\n\\ps n\n"
    assert list(small(old, text, "a.txt", from_format="sfm")) == ["Hund_n1"]
    with pytest.raises(LexconvError, match=r"a.xml:1:1: .* give --from lift"):
        small(old, LISTS["words.lift"], "a.xml")
    Path("map.csv").write_text("grammatical-info,{type}\nNoun,masc\n")
    new = small(old, LISTS["words.lift"], "a.xml", from_format="lift", label_map="map.csv")
    assert list(new) == ["Hund_n1"]


@pytest.mark.parametrize("text", ["Hund\nMann\nBär\n", "Hund,n,m\nMann,n,m\nBär,n,m\n"])
def test_the_first_word_of_a_list_without_a_header_is_not_lost(small, text):
    old = regular("masc", "Mann", "Tag", "Arm")
    text += "".join(text.splitlines(keepends=True)[1].replace("Mann", w) for w in ("Tag", "Arm"))
    with pytest.raises(LexconvError, match=r"words.csv:1:1: .* give --no-header"):
        small(old, text)
    assert list(small(old, text, no_header=True)) == ["Hund_n1", "Bär_n1"]


def test_one_known_word_gives_no_type_to_words_without_labels(small):
    old, text = [*regular("masc", "Mann"), *regular("fem", "Frau")], "word\nMann\nKatze\n"
    with pytest.raises(OpenLabelsError, match="a word without labels") as error:
        small(old, text)
    fill_in(error.value.draft, lambda _: "fem")
    assert small(old, text, label_map="map.csv")["Katze_n1"][""] == "fem"


@pytest.mark.parametrize(("own", "listed"), [("NFC", "NFD"), ("NFD", "NFC")])
@pytest.mark.parametrize("text", ["word,pos\nBär,név\n", "id,ORTH {words},pos\nBär_n1,Bär,név\n"])
def test_accents_are_encoded_as_in_the_lexicon(small, own, listed, text):
    Path("map.csv").write_text("pos,{type}\nnév,masc\n", "utf-8")
    old = regular("masc", normalize(own, "Löwe"))
    [(name, pairs)] = small(old, normalize(listed, text), label_map="map.csv").items()
    written = " ".join([name, pairs["ORTH|FIRST"], pairs["PRED"]])
    assert written == normalize(own, 'Bär_n1 "Bär" "_bär_n_rel"')


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.sfm", "\\_sh v3.0\n\\lx\n\\ps n\n"),
        ("a.lift", '<lift>\n<entry id="_1"><sense><grammatical-info value="n"/></sense></entry>'),
    ],
)
def test_a_record_without_a_headword_is_no_word(small, name, text):
    with pytest.raises(LexconvError, match=f"^{name}:2:1: this row has no word$"):
        small(regular("masc", "Mann"), text + "</lift>" * (name == "a.lift"), name)


def test_a_lift_identifier_may_be_the_headword(small):
    Path("map.csv").write_text("grammatical-info,{type}\nNoun,masc\n")
    text = LISTS["words.lift"].replace("Hund_1", "Hund")
    assert list(small(regular("masc", "Mann"), text, "a.lift", label_map="map.csv")) == ["Hund_n1"]
