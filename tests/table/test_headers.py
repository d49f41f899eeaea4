import re
import time

import pytest

import lexconv
from lexconv.model import Layout
from tests.strategies import lexicon_of

NOUNS = "Tag,masc,es,e\nHund,masc,es,e\nFrau,fem,0,en\n"
TABLE = "noun,pos,gender\nTag,n,m\nFrau,n,f\n"
ENTRIES = [("Tag", {"pos": "n", "gender": "m"}), ("Frau", {"pos": "n", "gender": "f"})]
WORDS = ["Tag", "Hund", "Frau", "Zeit", "Kind", "Haus", "Baum", "na, und", "Wald", "See"]


@pytest.mark.parametrize(
    "text",
    [
        NOUNS,
        "Tag,m,Tage\nHund,m,Hunde\nFrau,f,Frauen\n",
        "Tag,+,-\nHund,+,\nFrau,,-\n",
        "Tag,masc,count\nHund,masc,\nFrau,,count\n",
        "Tag,Tages,day\nHund,Hundes,dog\nFrau,Frau,woman\nWeg,Weges,way\n",
        "soma,ninasoma,unasoma\nHund,ninaHund,unaHund\nFrau,ninaFrau,unaFrau\n",
    ],
)
def test_a_header_like_the_rows_is_pointed_out(entries_of, warnings_of, text):
    names = [line.partition(",")[0] for line in text.splitlines()]
    assert [name for name, _ in entries_of(text)] == names[1:]
    assert re.fullmatch(
        r"(?s).*a\.csv:1:1: warning: [^\n]*--no-header(?!.*warning).*", warnings_of(text)
    )
    assert [name for name, _ in entries_of(text, no_header=True)] == names
    assert not warnings_of(text, no_header=True) + warnings_of(text, header_row=1)


@pytest.mark.parametrize("header", ["verb,present,participle", "form1,form2,form3", "inf,ind,imp"])
def test_headers_of_word_forms_need_no_warning(warnings_of, header):
    assert not warnings_of(f"{header}\nlaver,lave,lavé\ntirer,tire,tiré\nporter,porte,porté\n")


def test_columns_without_a_header_are_numbered(run):
    options = ["--from", "csv", "--to", "csv", "--no-header", "--name-column", "2"]
    result = run("convert", "-", *options, stdin="m,Tag\nm,Hund,e\n")
    assert result.stdout == "id,column1,column3\nTag,m,\nHund,m,e\n"
    assert "column 2 names the entries" in result.stderr


def test_a_column_of_flags_keeps_its_header(entries_of):
    text = "noun,mass,gloss\nSand,mass,sand\nTag,,day\n"
    assert entries_of(text)[0] == ("Sand", {"mass": "mass", "gloss": "sand"})


@pytest.mark.parametrize(
    "comment",
    ["# German nouns, by me, 2020", "#nouns", "# a, b\n# c; d; e; f", "// a, b, c, d", "#\n% x y"],
)
def test_a_comment_on_top_is_no_header(entries_of, comment):
    assert entries_of(f"{comment}\n{TABLE}") == ENTRIES


@pytest.mark.parametrize("first", ["#", "#noun", "# noun"])
def test_a_header_may_start_like_a_comment(entries_of, first):
    assert entries_of(TABLE.replace("noun", first)) == ENTRIES


def test_a_row_that_could_be_comment_or_header(entries_of, warnings_of):
    text = "# German nouns,draft,2020\n" + TABLE
    assert re.search(r"a\.csv:1:1: .*comment.*--header-row", warnings_of(text))
    assert entries_of(text, header_row=2) == entries_of(text.replace("noun,", "lemma,")) == ENTRIES


@pytest.mark.parametrize(
    "title",
    ["German nouns,,version 2", "German nouns,2020", "Nouns,2020\n", "# a\nNouns\nby me,,1"],
)
def test_a_title_may_have_a_second_cell(entries_of, warnings_of, title):
    assert entries_of(f"{title}\n{TABLE}") == ENTRIES
    assert "what is above it for a title" in warnings_of(f"{title}\n{TABLE}")


@pytest.mark.parametrize("top", ["Nouns,2020\nWort,a,b,c", "My nouns,,,2020\n,a,b,c"])
def test_a_title_of_two_cells_above_any_header(entries_of, top):
    assert entries_of(f"{top}\nTag,1,2,3\n") == [("Tag", {"a": "1", "b": "2", "c": "3"})]


@pytest.mark.parametrize("header", ["lemma,,gender", "Wort,,Genus", "Wort,Art"])
def test_a_header_with_a_gap_is_no_title(entries_of, header):
    with pytest.raises(lexconv.LexconvError, match=r"a\.csv:2:"):
        entries_of(f"{header}\nTag,n,m\nFrau,n,f\nHund,n,m\n")


@pytest.mark.parametrize("header", ["word", "Wort"])
def test_a_word_list_loses_no_word_to_a_title(entries_of, header):
    text = "\n".join([header, *WORDS])
    assert [name for name, _ in entries_of(text, "a.txt")] == WORDS
    with pytest.raises(lexconv.LexconvError, match=r"a\.csv:9:4: .*quotes"):
        entries_of(text)


def test_a_first_column_of_one_value_names_nothing(entries_of, warnings_of):
    text = "pos,lemma,gender\nn,Tag,m\nn,Frau,f\nn,Hund,m\n"
    assert entries_of(text)[:2] == ENTRIES
    assert [name for name, _ in entries_of(text.replace("pos", "id"))] == ["n"] * 3
    assert "for Wort, give --name-column 2" in warnings_of(text.replace("lemma", "Wort"))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
@pytest.mark.parametrize(
    ("name_header", "rows"),
    [
        ("noun", [("a", {"m": "m"}), ("b", {"m": "m"})]),
        ("pos", [("n", {"lemma": "a"}), ("n", {"lemma": "b"})]),
        ("# my nouns", [("a", {"x y": "1"})]),
        ("id", [("a", {"lexeme": "1", "cell": "2", "orth_form": "3"})]),
    ],
)
def test_a_table_that_would_be_doubted_is_marked(write_and_read, name_header, rows, suffix):
    lexicon = lexicon_of(rows)
    lexicon.layout = Layout(name_header, tuple(rows[0][1]))
    assert write_and_read(lexicon, f"a.{suffix}") == rows


def test_apostrophes_on_some_cells_need_a_choice(entries_of):
    text = "lemma,suffix\na,'-a\nb,-a\nc,'=ni\n"
    with pytest.raises(lexconv.LexconvError, match=r"a\.csv:2:3: .*line 3.*--apostrophes text"):
        entries_of(text)
    for choice, cells in {"text": ["'-a", "-a", "'=ni"], "guards": ["-a", "-a", "=ni"]}.items():
        assert [pairs["suffix"] for _, pairs in entries_of(text, apostrophes=choice)] == cells


def test_the_summary_tells_of_the_names_and_the_guards(run):
    result = run("convert", "-", "--from", "csv", "--to", "tsv", stdin="lemma,x\n'-a,'=b\n")
    assert result.stdout == "lemma\tx\n-a\t=b\n"
    assert "the column lemma names the entries" in result.stderr
    assert "took the guarding apostrophe off cells such as '-a" in result.stderr


def test_excels_unicode_text_is_a_table(entries_of):
    assert entries_of(TABLE.replace(",", "\t").encode("utf-16"), "a.txt") == ENTRIES


def test_spaces_in_a_header_cost_little(entries_of):
    header = f"a{' ' * 200_000}b"
    start = time.process_time()
    assert entries_of(f"id,{header}\nx,y\n") == [("x", {header: "y"})]
    assert time.process_time() - start < 5


def test_several_tables_are_one_lexicon_and_all_their_faults_are_told(tmp_path):
    files = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for file, text in zip(files, [TABLE, "word,x\nEi,1\n"], strict=True):
        file.write_text(text)
    lexicon = lexconv.read(files)
    assert [entry.name for entry in lexicon.entries] == ["Tag", "Frau", "Ei"]
    assert lexicon.layout == Layout("noun", ("pos", "gender", "x"))
    for file, text in zip(files, ["", "word,x\n"], strict=True):
        file.write_text(text)
    with pytest.raises(lexconv.LexconvError, match=r"(?s)a\.csv.*empty.*b\.csv.*no entries"):
        lexconv.read(files)


@pytest.mark.parametrize(
    "text",
    [
        "Verb,aux\nsein,aux\ngehen,main\n",
        "Wort,transitiv,reflexiv\nsehen,transitiv,\nwaschen,transitiv,reflexiv\n",
        "Wort,gloss\nGlosse,gloss\nTag,day\n",
        "Wort,en\nen,en\n" + "".join(f"w{n},e{n}\n" for n in range(20)),
        "#\nTag\nHund\n",
        "# words\nTag\nHund\n",
    ],
    ids=["kind of entry", "flags", "field", "once in many", "sign alone", "sign and word"],
)
def test_an_unusual_header_is_still_the_header(entries_of, text):
    names = [line.partition(",")[0] for line in text.splitlines()[1:]]
    assert [name for name, _ in entries_of(text)] == names


@pytest.mark.parametrize(
    "text",
    [
        "#tag,x\n#a,1\nb,2\n",
        "#tag,x,y\n#a,,\n# b c,1,\nd,2,3\n",
        "# no,part of speech,plural form\n1,n,Tage\n2,v,\n",
        "# no,part of speech\n#1,n\n2,v\n",
        "# entry no,pos\n#1,n\n2,v\n",
        "#tags\n#a\nb\nc\n",
    ],
)
def test_the_header_and_the_names_may_both_start_like_comments(entries_of, text):
    assert entries_of(text) == entries_of(text, header_row=1)
    assert len(entries_of(text)) == text.count("\n") - 1


@pytest.mark.parametrize(
    "text",
    [
        "# my tags,x\n#a,1\nb,2\n",
        "#tag,x\nword,1\nb,2\n",
        "# my tags\n#a\nb\nc\n",
        "#no\nword\nb\n",
    ],
)
def test_a_signed_row_of_the_tables_width_is_the_header(entries_of, text):
    assert entries_of(text.replace("\n", "\r\n")) == entries_of(text)
    assert entries_of(text) == entries_of(text, header_row=1)


def test_a_comment_above_a_word_list_is_no_header(entries_of):
    assert entries_of("# German nouns\n# draft\nword\nTag\n") == [("Tag", {})]
