import gzip

import pytest

import lexconv
from lexconv.model import Leaf
from lexconv.model.values import EMPTY_LIST, atom, string
from tests.strategies import lexicon_of

CLEAN = "id,cat,SUB|cat\nung,n,v\nbar,a,\nchen,n,n\n"
ENTRIES = [
    ("ung", {"cat": "n", "SUB|cat": "v"}),
    ("bar", {"cat": "a"}),
    ("chen", {"cat": "n", "SUB|cat": "n"}),
]
AS_PEOPLE_SAVE_IT = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "byte order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "empty rows": "\n,,\n" + CLEAN.replace("\n", "\n\n , ,\n"),
    "trailing columns": CLEAN.replace("\n", ",,\n"),
    "leading column": "," + CLEAN.replace("\n", "\n,"),
    "short rows": CLEAN.replace(",\n", "\n"),
    "title": "Suffixes\n" + CLEAN,
    "title with a second cell": "Suffixes,,draft\n" + CLEAN,
    "padded titles": "Suffixes,,\nMarch,,\n,,\n" + CLEAN,
    "title with a comma": "Suffixes, draft\n\n" + CLEAN,
    "title with a comma, semicolons": "Suffixes, draft\n" + CLEAN.replace(",", ";"),
    "spaces around headers": CLEAN.replace("id,cat,", " id , cat ,"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "spaces in the rows only": CLEAN.replace(",", ", ").replace(", ", ",", 2),
    "no space before a quote": CLEAN.replace(",", ", ").replace(", v", ',"v"'),
    "pasted from Markdown": f"```csv\n{CLEAN}```\n",
    "no last line end": CLEAN.strip(),
    "no header for the names": CLEAN.removeprefix("id"),
}


@pytest.mark.parametrize("variant", AS_PEOPLE_SAVE_IT)
def test_untidy_files_give_the_clean_lexicon(entries_of, variant):
    assert entries_of(AS_PEOPLE_SAVE_IT[variant]) == ENTRIES


def test_suffixes_in_any_case_and_gzip(entries_of):
    assert entries_of(gzip.compress(CLEAN.encode()), "A.CSV.GZ") == ENTRIES


def test_cells_are_text(entries_of):
    cells = ["007", "+", "-", "null", "nan", "3.0", " a", "a\r\nb", "'s"]
    text = "id,x\n" + "".join(f'e,"{cell}"\n' for cell in cells)
    assert entries_of(text) == [("e", {"x": cell}) for cell in cells]


def test_a_lone_quote_in_tsv_swallows_no_row(entries_of):
    cells = ['"', '"', '"ta', 'pa"', '"big" dog']
    text = "id\tx\n" + "".join(f"e\t{cell}\n" for cell in cells) + 'e\t"say ""a"""\n'
    assert [pairs["x"] for _, pairs in entries_of(text, "a.tsv")] == [*cells, 'say "a"']


def test_a_cell_that_looks_like_rows_survives_tsv(tmp_path):
    lexicon = lexicon_of([("b", {"x": "\nc\t"})])
    lexconv.write(lexicon, tmp_path / "a.tsv")
    assert lexconv.read(tmp_path / "a.tsv") == lexicon


def test_braces_are_text_unless_the_table_is_marked(run, entries_of):
    text = "id,gloss\nb,{not used}\n{text c},{atom bomb}\n"
    assert entries_of(text) == [
        ("b", {"gloss": "{not used}"}),
        ("{text c}", {"gloss": "{atom bomb}"}),
    ]
    assert run("convert", "a.csv", "--to", "csv").stdout == text
    assert entries_of(text.replace("id", "id {marked}"))[1] == ("c", {"gloss": atom("bomb")})


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Nouns,draft\n\nid,x\na,1\n", "1:1: warning: this is taken for the header; if it is a"),
        ("Nouns\nid,x\na,1\n", "2:1: warning: this is taken for the header, and"),
        ("id|x\na|1\n", "only one column; if there should be more, give --separator"),
        ("id,x\na,m\nb,m \n", "3:3: warning: 'm ' keeps its spaces"),
    ],
)
def test_a_doubtful_reading_is_pointed_out(run, text, warning):
    assert warning in run("convert", "-", "--from", "csv", "--to", "tsv", stdin=text).stderr


def test_commas_inside_semicolon_cells(entries_of):
    assert entries_of("id;x\na;1,5\nb;2,5\n") == [("a", {"x": "1,5"}), ("b", {"x": "2,5"})]


def test_options_settle_the_naming_column_and_the_header(entries_of):
    text = "Suffixes,draft\ncat,form\nn,ung\n"
    assert entries_of(text, name_column="Form", header_row=2) == [("ung", {"cat": "n"})]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a.csv:1:1: the table is empty"),
        ("id,x\n", "a.csv:1:1: there are no entries"),
        ("id,x, x\na,1,2\n", "a.csv:1:6: header x repeats column 2"),
        ("id,x\na,1\nb,2,3\nc,4,5\n", "(?s)a.csv:3:5: the row has more cells.*a.csv:4:5"),
        ("id,x\n\na,1,2\nb,2\nc,3\n", "a.csv:3:5: the row has more cells"),
        (
            "Suffixes,draft\n" + CLEAN.replace("id", "Suffix"),
            "if line 1 is a title, give --header-row",
        ),
        ("id,,x\na,1,2\n", "a.csv:2:3: column 2 has a value but no header"),
        ("verb,SG,,PL,\n,1,2,1,2\nir,voy,vas,vamos,vais\n", "write two rows of headers as one"),
        ('id,x\na,1\nb,"2\nc,3\n', "a.csv:3:3: a quoted cell is never closed"),
        ("id,x;y\na,1;2\n", "commas or by semicolons; say which with --separator"),
        pytest.param(
            "id,x {words}\na," + "w " * 200_000,
            "a.csv:2:1: a has a path or list deeper",
            id="long list",
        ),
        ("id,x||y\na,1\n", "a.csv:1:4: the path"),
        ("id {marked},A,B|X,A|X,B\na,,1,2,{same A}\n", "a.csv:2:1: one path has two values"),
        (b"id,x\na,1\nB\xe4r,2\n", "a.csv:3:2: not valid utf-8.*--encoding"),
    ],
)
def test_faults_are_located(entries_of, text, message):
    with pytest.raises(lexconv.LexconvError, match=message):
        entries_of(text)


def test_csv_guards_formulas_and_tsv_is_verbatim(tmp_path):
    lexicon = lexicon_of([("-ung", {"=x": "=1+1"}), ("a", {"=x": "'@b"})])
    lexconv.write(lexicon, [tmp_path / "a.csv", tmp_path / "a.tsv"])
    assert (tmp_path / "a.csv").read_text() == "id,'=x\n'-ung,'=1+1\na,''@b\n"
    assert (tmp_path / "a.tsv").read_text() == "id\t=x\n-ung\t=1+1\na\t'@b\n"


def test_a_list_of_words_is_one_cell_and_a_kind_is_marked_once(tmp_path):
    ad_hoc = {"ORTH|FIRST": string("ad"), "ORTH|REST|FIRST": string("hoc")}
    ad_hoc |= {"ORTH|REST|REST": EMPTY_LIST, "PRED": string("adhoc_rel"), "": atom("adj")}
    inu = {"ORTH|LIST|FIRST": string("i nu"), "ORTH|LIST|REST": Leaf("same", "ORTH|LAST")}
    rows = [("a", ad_hoc), ("b", inu | {"PRED": string("inu_rel")}), ("c", {"PRED": atom("c")})]
    lexconv.write(lexicon_of(rows), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().splitlines() == [
        "id,{type},ORTH {words},PRED {string},ORTH {diff-list}",
        "a,adj,ad hoc,adhoc_rel,",
        "b,,,inu_rel,i\\ nu",
        "c,,,{atom c},",
    ]


def test_names_that_differ_in_normalisation_stay_apart(run, tmp_path):
    (tmp_path / "a.tsv").write_text("id\tx\n\u00e9\t1\ne\u0301\t2\n")
    result = run("convert", "a.tsv", "--to", "tsv")
    assert result.stdout == (tmp_path / "a.tsv").read_text()
    assert "a.tsv:3:1: warning" in result.stderr
    assert "normalisation" in result.stderr
