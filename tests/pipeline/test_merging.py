"""`export`, and how `update` matches rows with entries."""

import csv
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import lexconv
from lexconv.formats.table.respelling import is_respelling

CASES = Path(__file__).parent / "editing"
LEXICON = Path(__file__).parents[2] / "samples/grammar/lexicon.tdl"
BANKS = """\
% river side
bank: [ POS: n  GLOSS: side  FREQ: low ]
% money
bank: [ POS: n  GLOSS: house  FREQ: high ]
dog: [ POS: n  GLOSS: hound  FREQ: high ]
run: [ POS: v  GLOSS: race  FREQ: high ]
"""
CAT = "cat: [ POS: n  GLOSS: puss  FREQ: low ]\n"
RUN = BANKS.splitlines(keepends=True)[-1]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table_of(original, command=lexconv.export, **options):
    command(original, "table.csv", **options)
    with open("table.csv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def exported(text=BANKS, **options):
    Path("a.avm").write_text(text)
    return table_of("a.avm", **options)


def save(rows, columns=None):
    with open("edited.csv", "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns or list(rows[0]), extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return "edited.csv"


def merged(rows, now=BANKS, columns=None, **options):
    Path("a.avm").write_text(now)
    lexconv.update("a.avm", save(rows, columns), "new.avm", **options)
    return Path("new.avm").read_text()


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_other_commands_pass_over_the_keys(suffix):
    lexconv.export(LEXICON, f"a.{suffix}")
    lexconv.convert(f"a.{suffix}", "again.csv")
    lexconv.convert(LEXICON, "plain.csv")
    assert Path("again.csv").read_bytes() == Path("plain.csv").read_bytes()


def test_keys_are_the_last_column_and_all_differ():
    rows = exported(BANKS + RUN)
    assert list(rows[0]) == ["id", "POS", "GLOSS", "FREQ", "{key}"]
    keys = {row["{key}"] for row in rows}
    assert len(keys) == 5 and all(re.fullmatch("k[-0-9a-z]+", key) for key in keys)


def test_a_path_called_key_stays_a_path():
    Path("a.csv").write_text("id,{text {key}}\na,x\n")
    lexconv.export("a.csv", "b.csv")
    assert lexconv.read("b.csv").entries[0].features == {"{key}": "x"}


def test_export_writes_only_tables():
    with pytest.raises(lexconv.LexconvError, match="export writes a table"):
        lexconv.export(LEXICON, "a.tdl")


def test_rows_are_sorted_filtered_renamed_and_edited():
    _, money, dog, _ = exported(only="POS")
    rows = [dog | {"id": "hound", "POS": "a"}, money | {"POS": "v"}]
    due = BANKS.replace("dog: [ POS: n", "hound: [ POS: a").replace(
        "n  GLOSS: hou", "v  GLOSS: hou"
    )
    assert merged(rows) == due


@pytest.mark.parametrize("columns", [None, ["{key}", "FREQ", "id", "POS"], ["id", "POS", "{key}"]])
@pytest.mark.parametrize(
    "now",
    [
        BANKS.replace("FREQ: low", "FREQ: rare"),
        BANKS.replace("POS: v", "POS: verb"),
        BANKS.replace("run:", "sprint:"),
        CAT + RUN + BANKS.removesuffix(RUN),
    ],
)
def test_later_changes_to_the_original_stay(now, columns):
    rows = exported()
    rows[2]["POS"] = "a"
    assert merged(rows, now, columns) == now.replace("dog: [ POS: n", "dog: [ POS: a")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("POS: v", "POS: verb", "POS is a here and verb there"),
        ("race", "dash", "POS is a here and v there, GLOSS is race here and dash there"),
        ("run:", "sprint:", "the name is run here and sprint there"),
    ],
)
def test_a_row_that_has_changed_on_both_sides_is_refused(old, new, message):
    rows = exported()
    rows[3]["POS"] = "a"
    with pytest.raises(lexconv.LexconvError, match=f"edited.csv:5:5: .*a.avm:6.*{message}"):
        merged(rows, BANKS.replace(old, new))
    assert not Path("new.avm").exists()


def test_a_change_outside_the_exported_columns_is_no_conflict():
    rows = exported(only="POS")
    rows[3]["POS"] = "a"
    now = BANKS.replace("race", "dash")
    assert merged(rows, now) == now.replace("POS: v", "POS: a")


def test_no_edit_goes_to_the_homograph_or_copy_of_a_changed_entry():
    river = exported(only="POS")[0] | {"POS": "a"}
    with pytest.raises(lexconv.LexconvError, match="changed both"):
        merged([river], BANKS[BANKS.index("% money") :])
    first, second = exported(RUN + RUN)
    assert merged([second | {"POS": "a"}], RUN + RUN) == RUN + RUN.replace(": v", ": a")
    with pytest.raises(lexconv.LexconvError, match="changed both"):
        merged([first | {"POS": "a"}], RUN.replace("race", "dash") + RUN)


def test_a_table_can_be_carried_back_twice():
    rows = [*exported(), {"id": "cat", "POS": "n"}]
    rows[2] |= {"id": "hound", "POS": "a"}
    once = merged(rows)
    assert "cat:" in once and merged(rows, once) == once


def test_the_row_of_a_removed_entry():
    rows, now = exported(), BANKS.removesuffix(RUN)
    assert merged(rows, now) == now
    rows[3]["POS"] = "a"
    with pytest.raises(lexconv.LexconvError, match=r"edited.csv:5:.*run has been removed"):
        merged(rows, now)


def test_a_repeated_or_damaged_key_is_refused():
    rows = exported()
    with pytest.raises(lexconv.LexconvError, match=r"edited.csv:6:17: .*repeats that of line 5"):
        merged([*rows, rows[3] | {"id": "jog"}])
    with pytest.raises(lexconv.LexconvError, match="k12 is no key"):
        merged([rows[0] | {"{key}": "k12"}])
    assert merged([*rows, rows[3] | {"{key}": ""}]).count("run:") == 2


@pytest.mark.parametrize("command", [lexconv.export, lexconv.convert])
def test_a_missing_row_removes_nothing_unless_asked(command, run):
    table = save(exported(command=command)[:3])
    assert "kept 1 entry without a row" in run("update", "a.avm", table, "-o", "b.avm").stderr
    assert Path("b.avm").read_text() == BANKS
    result = run("update", "a.avm", table, "-o", "b.avm", "--remove-missing")
    assert result.stdout == "a.avm:6:1: removed run\n"
    assert Path("b.avm").read_text() == BANKS.removesuffix(RUN)


def test_an_old_export_removes_only_what_it_had():
    rows = exported()
    assert merged(rows, BANKS + CAT, remove_missing=True) == BANKS + CAT
    now = BANKS.replace("hound", "cur")
    assert merged(rows[:3], now, remove_missing=True) == now.removesuffix(RUN)
    for now in (BANKS + CAT, BANKS.replace("race", "dash")):
        with pytest.raises(lexconv.LexconvError, match="run has no row"):
            merged(rows[:3], now, remove_missing=True)


@pytest.mark.parametrize("suffix", ["tdl", "dtr", "avm", "xml"])
@pytest.mark.parametrize("seed", range(3))
def test_two_people_edit_different_rows_of_one_export(suffix, seed):
    rng = random.Random(seed)
    entries = [{"id": f"w{n}", **{c: rng.choice("xyz") for c in "ABC"}} for n in range(12)]
    lexconv.convert(save(entries), f"0.{suffix}")
    rows = table_of(f"0.{suffix}")
    for turn in range(2):
        own = [dict(row) for row in rows]
        for number in rng.sample(range(turn, 12, 2), 3):
            edit = {rng.choice(["id", *"ABC"]): f"new{number}"}
            own[number] |= edit
            entries[number] |= edit
        rng.shuffle(own)
        lexconv.update(f"{turn}.{suffix}", save(own), f"{turn + 1}.{suffix}")
    assert lexconv.diff(save(entries), f"2.{suffix}") == []


def test_homographs_that_the_cells_do_not_tell_apart_are_refused():
    river, money, *others = exported(command=lexconv.convert, only="POS")
    assert merged([money, *others]) == BANKS
    for rows in ([river, money | {"POS": "v"}], [river | {"POS": "a"}, money | {"POS": "v"}]):
        with pytest.raises(lexconv.LexconvError, match="do not tell which"):
            merged([*rows, *others])
    with pytest.raises(lexconv.LexconvError, match="do not tell which"):
        merged([money, *others], remove_missing=True)


def test_a_new_word_in_a_filtered_table_renames_nothing():
    dog = exported(command=lexconv.convert)[2]
    assert merged([dog | {"id": "cur"}]).startswith(BANKS)


def test_headers_in_another_letter_case_are_the_same_columns():
    rows = [{header.lower(): cell for header, cell in row.items()} for row in exported()]
    assert merged(rows) == BANKS


def test_a_new_column_becomes_a_tdl_feature():
    rows = [row | {"Remarks": ""} for row in table_of(LEXICON)]
    rows[0]["Remarks"] = "checked"
    [change] = lexconv.update(LEXICON, save(rows), "new.tdl").changes
    assert change.describe() == "changed the_det: REMARKS (none) -> checked"


def test_without_keys_the_names_need_not_be_the_first_column():
    assert merged(exported(), columns=["POS", "id", "FREQ"]) == BANKS


@pytest.mark.parametrize(
    ("original", "table", "notes"),
    [
        (LEXICON, "guards.xlsx", 1),
        (CASES / "numbers.tdl", "numbers-lo.csv", 5),
        (CASES / "numbers.tdl", "numbers-lo.tsv", 10),
        (LEXICON, "unmarked-header.csv", 0),
    ],
)
def test_what_a_spreadsheet_has_done_is_no_edit(original, table, notes):
    assert len(lexconv.update(original, CASES / table, "new.tdl").notes) == notes
    assert Path("new.tdl").read_bytes() == original.read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("5%", "5.00%", True),
        ("1,000", "1000", True),
        ("12345678901234567890", "1.23457E+19", True),
        ("1-2", "2-Jan", True),
        ("1:2", "01:02:00 AM", True),
        ("-a", "Err:509", True),
        ("1200", "1e3", False),
        ("1/2", "1/3", False),
        ("May", "05/05/27", False),
        ("true", "FALSE", False),
        ("1234567890123456", "1234567890123457", False),
    ],
)
def test_respellings(old, new, expected):
    assert is_respelling(old, new) == expected


def test_a_text_cell_of_a_workbook_means_what_it_says():
    Path("a.tdl").write_text('a := t & [ F "007", G "\'-x" ].\n')
    Path("b.tdl").write_text('a := t & [ F "7", G "\'-x" ].\n')
    lexconv.convert("b.tdl", "b.xlsx")
    lexconv.update("a.tdl", "b.xlsx", "new.tdl")
    assert Path("new.tdl").read_text() == Path("b.tdl").read_text()


def test_a_table_that_was_opened_in_the_wrong_encoding_is_refused():
    text = BANKS.replace("race", "Größe")
    rows = exported(text)
    rows[3]["GLOSS"] = "Größe".encode().decode("cp1252")
    with pytest.raises(lexconv.LexconvError, match=r"edited.csv:5:7: .* Größe in the wrong encod"):
        merged(rows, text)


def test_an_error_code_is_no_value_for_a_new_entry():
    with pytest.raises(lexconv.LexconvError, match=r"edited.csv:6:5: the cell shows #NAME"):
        merged([*exported(), {"id": "cat", "POS": "#NAME?"}])


@pytest.mark.skipif(not shutil.which("soffice"), reason="soffice is not on PATH")
@pytest.mark.parametrize("saved_as", ["xlsx", "ods", "csv"])
def test_a_round_trip_through_libreoffice_changes_nothing(saved_as, tmp_path):
    texts = ["007", "7", "0.50", "1/2", "true", "-ung", "+", "=ga", "'=x", "May 5", "1e3", "5%"]
    texts += ["2020-01-02", "12345678901234567890", "1:2", "(5)", "1,000", "+1", "$5"]
    rows = [{"id": text, "A": other} for text, other in zip(texts, reversed(texts), strict=True)]
    lexconv.convert(save(rows), "a.xml", apostrophes="text")
    tables = ["k1.csv", "k2.xlsx", "n1.csv", "n2.xlsx"]
    lexconv.export("a.xml", tables[:2])
    lexconv.convert("a.xml", tables[2:])
    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    command = [*office, "--convert-to", saved_as, "--outdir", "saved", *tables]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    for table in tables:
        done = lexconv.update("a.xml", f"saved/{Path(table).stem}.{saved_as}", "new.xml")
        assert (done.changes, done.missing) == ([], []), table


def test_sorted_homographs_keep_their_values():
    lexconv.update(CASES / "homographs.avm", CASES / "homographs-sorted.csv", "new.avm")
    due = (CASES / "homographs.avm").read_text().replace("POS: n ", "POS: noun ")
    assert Path("new.avm").read_text() == due


@pytest.mark.parametrize("remove_missing", [False, True])
def test_a_corrected_name_is_not_taken_for_a_new_entry(remove_missing):
    files = CASES / "unshown.dtr", CASES / "unshown-rename.csv", "new.dtr"
    with pytest.raises(lexconv.LexconvError, match=r"csv:2:1: Receipt is new and Reciept has no"):
        lexconv.update(*files, remove_missing=remove_missing)


def test_with_a_key_a_corrected_name_keeps_what_is_not_shown():
    rows = table_of(CASES / "unshown.dtr")
    rows[0] |= {"id": "Receipt", "sg": "receipt", "pl": "receipt s"}
    lexconv.update(CASES / "unshown.dtr", save(rows), "new.dtr")
    text = Path("new.dtr").read_text()
    assert "Reciept" not in text
    for kept in ("% from the 1911 edition", "quittung", "old french", '"Receipt:<sg>"'):
        assert kept in text


def test_a_row_that_no_dictionary_entry_can_hold_is_refused():
    with pytest.raises(lexconv.LexconvError, match=r"dict-mixed.csv:2:1: .*as an <entry>"):
        lexconv.update(CASES / "dict.xml", CASES / "dict-mixed.csv", "new.xml")


def test_a_name_gives_a_dictionary_entry_its_headword():
    lexconv.update(CASES / "hd.xml", CASES / "hd-rename.csv", "new.xml")
    expected = (CASES / "hd.xml").read_text().replace("<orth>dog", "<orth>hound")
    assert Path("new.xml").read_text() == expected
    lexconv.update(CASES / "hd.xml", CASES / "hd-newrow.csv", "new.xml")
    text = Path("new.xml").read_text()
    assert "<orth>cow</orth>" in text
    assert re.findall(r'<entry(?: xml:id="(.*?)")?>', text) == ["bank1", "bank2", "dog", "", ""]


def test_a_cell_that_a_default_fills_cannot_be_emptied():
    Path("old.xml").write_text(
        '<TEI><fsdDecl><fsDecl type="noun"><fDecl name="num"><vRange><string/></vRange>'
        "<vDefault><string>sg</string></vDefault></fDecl></fsDecl></fsdDecl>\n"
        '<fs n="dog" type="noun"/></TEI>'
    )
    Path("edited.csv").write_text("id,{type},num\ndog,noun,\n")
    with pytest.raises(lexconv.LexconvError, match=r"edited.csv:2:1: dog's num .*sg.* a default"):
        lexconv.update("old.xml", "edited.csv", "new.xml")


def test_the_last_pointer_into_another_entry_can_go():
    dog = '<fs n="dog"><f name="num" xml:id="sg"><symbol value="sg"/></f></fs>'
    Path("old.xml").write_text(f'<TEI>\n{dog}\n<fs n="cat" feats="#sg"/>\n</TEI>')
    Path("edited.csv").write_text("id,num\ndog,sg\n")
    lexconv.update("old.xml", "edited.csv", "new.xml", remove_missing=True)
    assert Path("new.xml").read_text() == f"<TEI>\n{dog}\n</TEI>"


def test_letter_case_is_no_difference_in_a_grammar():
    old = 'dog := noun & [ NUM sg, G "a" ].\ncat := noun & [ NUM sg, G "b" ].\n'
    Path("old.tdl").write_text(old)
    Path("edited.csv").write_text("id,{type},NUM,G\ndog,Noun,SG,a\ncat,noun,sg,b\n")
    result = lexconv.update("old.tdl", "edited.csv", "new.tdl")
    assert (result.changes, Path("new.tdl").read_text()) == ([], old)
    assert "Noun is taken for noun" in str(result.notes)
    Path("new.csv").write_text("id,{type},NUM,G,Remarks\nfox,Noun,SG,A,rare\n")
    lexconv.add("old.tdl", "new.csv", "new.tdl")
    added = Path("new.tdl").read_text().removeprefix(old).split()
    assert " ".join(added) == 'fox := noun & [ NUM sg, G "A", REMARKS rare ].'


def test_a_theory_takes_changed_new_and_missing_rows_at_once():
    table = CASES / "refuse129.csv"
    lexconv.update(CASES / "refuse129.dtr", table, "new.dtr", remove_missing=True)
    assert lexconv.diff(table, "new.dtr") == []
