"""Every cell that the csv module or calamine finds in a file is in the flat output.

Nothing here comes from the reader: the files are made by libraries, and the output is plain JSON.
"""

import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook
from xlsxwriter import Workbook

import lexconv

pieces = st.sampled_from([*'abä",;\t\n #0', "N;PL", "007", "{x}", "a-", "it's"])
cells = st.lists(pieces, max_size=4).map("".join)
names = st.builds("{}w{}".format, cells, cells)
tables = st.lists(st.tuples(names, cells, cells, cells), min_size=1, max_size=12)
HEADER = ("lemma", "x", "y", "z")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("conservation")


def flat_entries(file):
    lexconv.convert([file], [file.with_name("flat.json")], method="flat")
    entries = json.loads(file.with_name("flat.json").read_text())["entries"]
    return [(entry["name"], entry["features"]) for entry in entries]


def expected(rows):
    (_, *headers), *below = rows
    return [
        (name, {h: c for h, c in zip(headers, rest, strict=True) if c}) for name, *rest in below
    ]


def saved(file, rows, **dialect):
    """The rows that the csv module finds in the file after it wrote them."""
    with file.open("w", newline="") as stream:
        csv.writer(stream, **dialect).writerows(rows)
    with file.open(newline="") as stream:
        return list(csv.reader(stream, **dialect))


@given(tables, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_quoted_text(folder, rows, separator, quoting):
    file = folder / ("a.tsv" if separator == "\t" else "a.csv")
    # One row without spaces shows that the other rows' spaces belong to their cells.
    found = saved(file, [HEADER, *rows, HEADER[::-1]], delimiter=separator, quoting=quoting)
    try:
        assert flat_entries(file) == expected(found)
    except lexconv.LexconvError as error:
        # Only a cell whose lines could be rows is refused, and a quoted header settles that.
        assert quoting == csv.QUOTE_MINIMAL and "could be text" in str(error)


unquoted = st.sampled_from(['"', '"a', 'a"', 'a"b', '"a" b', "a", "a, b", ""])


@given(st.lists(st.lists(unquoted, max_size=3), min_size=1, max_size=8))
def test_text_without_quoting(folder, rows):
    named = [["inch", '5"'], *([f"w{number}", *rest] for number, rest in enumerate(rows))]
    dialect = {"delimiter": "\t", "quoting": csv.QUOTE_NONE, "quotechar": None}
    found = saved(folder / "a.tsv", [HEADER, *named], **dialect)
    assert flat_entries(folder / "a.tsv") == expected([[*r, "", "", ""][:4] for r in found])


@given(tables)
def test_workbooks(folder, rows):
    with Workbook(folder / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for line, row in enumerate([HEADER, *rows]):
            sheet.write_row(line, 0, row)
    book = CalamineWorkbook.from_path(folder / "a.xlsx")
    found = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert flat_entries(folder / "a.xlsx") == expected(found)


words = st.text("ab '#", min_size=1, max_size=3).filter(str.strip)
tags = st.lists(st.sampled_from(["SG", "PL", "3", "V.PTCP"]), unique=True).flatmap(
    lambda more: st.permutations(["N", *more])
)


@given(st.lists(st.tuples(words, words, tags), max_size=12), st.booleans())
def test_one_form_a_row(folder, forms, is_paralex):
    forms = [*forms, ("a", "b", ["N", "SG"]), ("a", "c", ["N", "PL"])]
    sign, header = (".", [("lexeme", "orth_form", "cell")]) if is_paralex else (";", [])
    rows = [(lemma, form, sign.join(bundle)) for lemma, form, bundle in forms]
    found = saved(folder / "a.tsv", header + rows, delimiter="\t")[len(header) :]
    kept = {
        (name, form, frozenset(path.split("|")))
        for name, features in flat_entries(folder / "a.tsv")
        for path, value in features.items()
        for form in (value["variants"] if isinstance(value, dict) else [value])
    }
    assert kept == {(lemma, form, frozenset(c.split(sign))) for lemma, form, c in found}
