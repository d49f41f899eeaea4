import datetime
import io
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from xlsxwriter import Workbook

import lexconv
from tests.strategies import lexicon_of

WORKBOOKS = Path(__file__).with_name("workbooks")
CELLS = ["-ung", "=1+1", "+", "-", "@x", "'=1", "null", "<r>a</r>", "_x0041_", "a\nb", " a "]


def workbook(**sheets):
    output = io.BytesIO()
    with Workbook(output, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for line, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(line, 0, row)
    return output.getvalue()


def test_numbers_read_as_they_were_typed(entries_of):
    cells = [3, 0.1, "007", True, datetime.date(2020, 1, 2), 12345678901]
    data = workbook(only=[["Title"], [], ["id", "x"], *(["e", cell] for cell in cells)], empty=[])
    texts = [pairs["x"] for _, pairs in entries_of(data, "a.xlsx")]
    assert texts == ["3", "0.1", "007", "TRUE", "2020-01-02", "12345678901"]


def test_a_formula_that_failed_is_no_empty_cell(entries_of):
    output = io.BytesIO()
    with Workbook(output) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "x"])
        sheet.write(1, 0, "e")
        sheet.write_formula(1, 1, "=-ung", None, "#NAME?")
    with pytest.raises(lexconv.LexconvError, match=r"a\.xlsx:2:2: .*B2.*#NAME\?"):
        entries_of(output.getvalue(), "a.xlsx")


def test_a_merged_cell_counts_wherever_it_is_seen(entries_of):
    output = io.BytesIO()
    with Workbook(output) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:D1", "Nouns")
        for line, row in enumerate([["id", "gender", "nom", "acc"], ["Tag"], ["Hund"]], 1):
            sheet.write_row(line, 0, row)
        sheet.merge_range("B3:B4", "m")
        sheet.merge_range("C3:D3", "Tag")
    assert entries_of(output.getvalue(), "a.xlsx") == [
        ("Tag", {"gender": "m", "nom": "Tag", "acc": "Tag"}),
        ("Hund", {"gender": "m"}),
    ]


def test_several_sheets_need_a_choice(entries_of):
    data = workbook(Nouns=[["id", "x"], ["Tag", "n"]], Verbs=[["id", "x"], ["tun", "v"]])
    with pytest.raises(lexconv.LexconvError, match="Nouns, Verbs; choose one with --sheet"):
        entries_of(data, "a.xlsx")
    for sheet in ("verbs", "2", 2, ["verbs"]):
        assert entries_of(data, "a.xlsx", sheet=sheet) == [("tun", {"x": "v"})]


@pytest.mark.parametrize("sheet", ["*", [1, 2], ["verbs", "*"]])
def test_several_sheets_are_one_lexicon(sheet):
    entries = lexconv.read(WORKBOOKS / "sheet-per-class.xlsx", sheet=sheet).entries
    assert [entry.features["{sheet}"] for entry in entries] == ["verbs"] * 3 + ["nouns"] * 2


def test_all_sheets_are_those_with_tables(run, tmp_path):
    nouns, verbs = [["id", "pl"], ["Tag", "Tage"]], [["Verbs"], ["id", "pst"], ["tun", "tat"]]
    data = workbook(About=[["A draft"]], N=nouns, Empty=[], V=verbs, Next=[["id", "x"]])
    (tmp_path / "a.xlsx").write_bytes(data)
    assert run("convert", "a.xlsx", "--sheet", "*", "-o", "b.xlsx").exit_code == 0
    assert run("convert", "b.xlsx", "--to", "csv").stdout == (
        "id,{sheet},pl,pst\nTag,N,Tage,\ntun,V,,tat\n"
    )


def test_a_fault_names_its_sheet(entries_of):
    data = workbook(N=[["id", "x"], ["a", "b"]], V=[["id", "x"], ["a", "b"], ["c", "d", "e"]])
    with pytest.raises(lexconv.LexconvError, match=r"a\.xlsx\[V\]:3:3"):
        entries_of(data, "a.xlsx", sheet="*")


def test_the_sheets_of_a_paralex_dataset_are_joined(entries_of):
    forms = [["lexeme", "cell", "orth_form"], ["go", "pst", "went"]]
    data = workbook(forms=forms, lexemes=[["lexeme_id", "POS"], ["go", "verb"]])
    assert entries_of(data, "a.xlsx", sheet="*") == [("go", {"pst": "went", "POS": "verb"})]


@pytest.mark.parametrize("content", ["", "<v/>", "<v></v>"])
def test_an_empty_cell_with_a_format_takes_no_room(entries_of, content):
    data = (WORKBOOKS / "formatted-empty-cell.xlsx").read_bytes()
    data = replaced(data, "xl/worksheets/sheet1.xml", '"n"></c>', f'"n">{content}</c>')
    assert len(entries_of(data, "a.xlsx")) == 5


def test_a_read_me_sheet_is_passed_over(run, tmp_path):
    data = workbook(About=[["Nouns"], ["A draft"]], Nouns=[["id", "x"], ["Tag", "n"]])
    (tmp_path / "a.xlsx").write_bytes(data)
    result = run("convert", "a.xlsx", "--to", "csv")
    assert result.stdout == "id,x\nTag,n\n"
    assert "read the sheet Nouns, and not About" in result.stderr


def test_a_far_away_cell_is_refused(entries_of):
    data = workbook(only={0: ["id", "x"], 1_000_000: [None] * 9_000 + ["x"]})
    with pytest.raises(lexconv.LexconvError, match="more than the limit"):
        entries_of(data, "a.xlsx")


def test_what_is_no_workbook_is_refused(entries_of):
    with pytest.raises(lexconv.LexconvError, match="not an xlsx workbook"):
        entries_of("id,x\n", "a.xlsx")


def test_no_cell_is_a_formula(tmp_path):
    lexconv.write(lexicon_of((cell, {"x": cell}) for cell in CELLS), tmp_path / "a.xlsx")
    sheet = zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/worksheets/sheet1.xml")
    assert sheet.count(b' t="s"') == sheet.count(b"<c ") == 2 * len(CELLS) + 2


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
@pytest.mark.parametrize(("suffix", "more"), [("xlsx", ["007"]), ("csv", [])])
def test_cells_survive_libreoffice(tmp_path, suffix, more):
    lexconv.write(lexicon_of((c, {"x": c}) for c in CELLS + more), tmp_path / f"a.{suffix}")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", "saved"]
    subprocess.run([*command, f"a.{suffix}"], cwd=tmp_path, check=True, capture_output=True)
    assert lexconv.diff(tmp_path / f"a.{suffix}", tmp_path / "saved" / f"a.{suffix}") == []


def one_sheet(fill):
    """The workbook after `fill` has been given it and its one sheet."""
    output = io.BytesIO()
    with Workbook(output) as book:
        fill(book, book.add_worksheet())
    return output.getvalue()


def replaced(data, member, old, new):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(output, "w") as copy:
        assert old.encode() in source.read(member)
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old.encode(), new.encode()))
    return output.getvalue()


def test_headers_merged_downwards_are_one_row(entries_of):
    def fill(_, sheet):
        sheet.merge_range("A1:A2", "lemma")
        sheet.merge_range("B1:B2", "gender")
        sheet.write_row(2, 0, ["Tag", "m"])
        sheet.merge_range("A4:A5", "Frau")
        sheet.merge_range("B4:B5", "f")

    assert entries_of(one_sheet(fill), "a.xlsx") == [
        ("Tag", {"gender": "m"}),
        ("Frau", {"gender": "f"}),
    ]


@pytest.mark.parametrize("names", ["A1:A2", "A1", "A2"])
def test_a_header_merged_over_others_starts_their_paths(entries_of, names):
    def fill(_, sheet):
        (sheet.merge_range if ":" in names else sheet.write)(names, "lemma")
        sheet.merge_range("B1:C1", "sg")
        sheet.merge_range("D1:E1", "pl")
        sheet.write_row(1, 1, ["nom", "gen", "nom", "gen"])
        sheet.write_row(2, 0, ["Tag", "Tag", "Tags", "Tage", "Tage"])

    assert entries_of(one_sheet(fill), "a.xlsx") == [
        ("Tag", {"sg|nom": "Tag", "sg|gen": "Tags", "pl|nom": "Tage", "pl|gen": "Tage"})
    ]


@pytest.mark.parametrize(
    "content",
    [
        '<f t="shared" ref="B2" si="0">A2</f>',
        '<f t="shared" si="0"/>',
        '<f t="array" ref="B2">A2</f><v/>',
        "<f>A2</f><v></v>",
        "<f>A2</f><v>0</v>",
    ],
)
def test_a_formula_without_a_result_is_refused(entries_of, content):
    data = workbook(only=[["id", "x"], ["e", 5]])
    data = replaced(data, "xl/worksheets/sheet1.xml", "<v>5</v>", content)
    with pytest.raises(lexconv.LexconvError, match=r"a\.xlsx:2:2: cell B2 is a formula with no"):
        entries_of(data, "a.xlsx")


def test_a_word_list_beside_a_legend_needs_a_choice(entries_of):
    data = workbook(German=[["word"], ["Tag"]], Legend=[["abbr", "meaning"], ["m", "masc"]])
    with pytest.raises(lexconv.LexconvError, match="German, Legend; choose one with --sheet"):
        entries_of(data, "a.xlsx")


NUMBERS = [
    (7, "000", "007"),
    (1.1, "0.00", "1.10"),
    (1.125, "0.00", "1.125"),
    (0.25, "0%", "25%"),
    (3, '0"sg"', "3sg"),
    (3, "0\\s\\g", "3sg"),
    (1234, "00-00", "12-34"),
    (1234567, "#,##0", "1,234,567"),
    (-2, "0.0;[Red]-0.0", "-2.0"),
    (43894, "dd.mm.yyyy", "2020-03-04"),
    (43894.5, "d mmm", "2020-03-04 12:00:00"),
    (-18258, "yyyy-mm-dd", "1850-01-03"),
    (0.125, "h:mm", "03:00:00"),
    (1.5, "[h]:mm", "36:00:00"),
    (5, ";;;", "5"),
    (1500, "0,", "1500"),
    (0.5, "# ?/?", "0.5"),
    (0.5, ".00", "0.50"),
    (1.5, "[$-407]0.00", "1.50"),
    (2, '[=1]"sg";[=2]"pl";00', "2"),
    (-1234, "#,##0_);(#,##0)", "(1,234)"),
    (1e-5, "General", "1e-05"),
    (True, "General", "TRUE"),
    ("x", '"-"@', "x"),
]


def formatted_numbers(numbers):
    def fill(book, sheet):
        sheet.write_row(0, 0, ["id", "x"])
        for line, (number, code, _) in enumerate(numbers, 1):
            sheet.write(line, 0, "e")
            sheet.write(line, 1, number, book.add_format({"num_format": code}))

    return one_sheet(fill)


def test_a_number_format_applies_where_no_digit_is_lost(entries_of):
    numbers = [*NUMBERS, (1, "yyyy-mm-dd", "1900-01-01"), (1e10, "yyyy-mm-dd", "10000000000")]
    texts = [pairs["x"] for _, pairs in entries_of(formatted_numbers(numbers), "a.xlsx")]
    assert texts == [shown for *_, shown in numbers]


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        ("old.xls", [("weir", {"pos": "n"}), ("ford", {"pos": "v"})]),
        ("old-date.xls", [("a", {"attested": "1850-01-03"})]),
        ("calc.ods", [("a", {"c": "x"}), ("b", {"c": "y"})]),
    ],
)
def test_xls_and_ods_are_read_but_not_written(entries_of, tmp_path, name, entries):
    assert entries_of((WORKBOOKS / name).read_bytes(), name) == entries
    with pytest.raises(lexconv.LexconvError, match="cannot write"):
        lexconv.write(lexicon_of(entries), tmp_path / f"new-{name}")


def ods_with(cell):
    """The sample in which B2 is this cell."""
    old = '<table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell>'
    return replaced((WORKBOOKS / "calc.ods").read_bytes(), "content.xml", old, cell)


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ('table:formula="of:=[.A2]"', "B2 is a formula with no stored result"),
        ('office:value-type="string" table:number-columns-repeated="99999999"', "the limit"),
    ],
)
def test_faults_of_ods_are_located(entries_of, attributes, message):
    with pytest.raises(lexconv.LexconvError, match=message):
        entries_of(ods_with(f"<table:table-cell {attributes}/>"), "a.ods")


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
@pytest.mark.parametrize("suffix", ["ods", "xls"])
def test_a_workbook_reads_the_same_after_libreoffice_saved_it(tmp_path, suffix):
    def fill(_, sheet):
        sheet.merge_range("A1:A2", "id")
        sheet.merge_range("B1:C1", "sg")
        sheet.write_row(1, 1, ["nom", "gen"])
        for line, cell in enumerate([*CELLS, "a   b"], 2):
            for column in range(3):
                sheet.write_string(line, column, cell)
        sheet.write_comment("B3", "doubtful")

    def fill_columns(book, sheet):
        sheet.set_column(1, 1, None, book.add_format({"num_format": "000"}))
        for line, row in enumerate([["id", "x"], ["a", 7], ["b", 8]]):
            sheet.write_row(line, 0, row)

    files = {"merged": one_sheet(fill), "numbers": formatted_numbers(NUMBERS)}
    files["failed"] = one_sheet(lambda _, sheet: sheet.write_formula("B2", "=1/0", None, ""))
    files["formatted"] = (WORKBOOKS / "formatted-empty-cell.xlsx").read_bytes()
    files["columns"] = one_sheet(fill_columns)
    for name, data in files.items():
        (tmp_path / f"{name}.xlsx").write_bytes(data)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix]
    inputs = [f"{name}.xlsx" for name in files]
    subprocess.run([*command, *inputs], cwd=tmp_path, check=True, capture_output=True)
    for name in ("merged", "numbers", "formatted", "columns"):
        assert lexconv.diff(tmp_path / f"{name}.xlsx", tmp_path / f"{name}.{suffix}") == []
    with pytest.raises(lexconv.LexconvError, match="B2 shows #DIV/0!"):
        lexconv.read(tmp_path / f"failed.{suffix}")
