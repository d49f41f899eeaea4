"""The cells that an entry lists as not recorded."""

from dataclasses import replace
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from lexconv.formats import datr
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr.loader import load
from lexconv.formats.datr.unrecorded import CellLists
from lexconv.formats.datr.values import feature_atoms
from lexconv.model import Form, Hierarchy, Node
from lexconv.model.inheritance import full_entries
from lexconv.model.paths import UNRECORDED
from lexconv.model.unrecorded import unrecorded_value
from lexconv.model.values import ABSENCE
from tests.sussex import needs_sussex, theorems

ENDINGS = {"nom|sg": "a", "nom|pl": "ae", "gen|sg": "ae", "gen|pl": "arum"}
GAPS = {
    "Rosa": {},
    "Via": {"gen|sg": ABSENCE, "gen|pl": ABSENCE},
    "Ala": {"nom|pl": "#MISSING#", "gen|pl": ABSENCE},
}


def nouns(gaps=GAPS):
    forms = {cell: Form.parse(f"<root>{ending}") for cell, ending in ENDINGS.items()}
    entries = [Node(name, ("Noun",), {"root": name[:-1].lower()}) for name in gaps]
    for entry in entries:
        if gaps[entry.name]:
            entry.features[UNRECORDED] = unrecorded_value(gaps[entry.name])
    hierarchy = Hierarchy([Node("Noun", (), forms)], entries)
    return replace(hierarchy, hidden=frozenset({"root", UNRECORDED}))


def read_back(hierarchy):
    return datr.read(Source("t.dtr", datr.write(hierarchy, Options())), Options())


def test_an_entry_lists_its_cells_in_one_equation():
    text = datr.write(nouns(), Options()).decode()
    assert "    <{unrecorded}> == gen\n" in text
    assert "    <{unrecorded}> == nom pl '[#MISSING#]' , gen pl\n" in text
    assert text.count("unrecorded") == 2
    assert list(full_entries(read_back(nouns()))) == list(full_entries(nouns()))


def test_a_mark_comes_back_in_a_column_that_has_no_form():
    hierarchy = nouns({"Rosa": {"voc|sg": "?"}})
    assert next(full_entries(read_back(hierarchy)))["voc|sg"] == "?"


CELLS = ["a", "a|b", "a|,", "[x]|b", "[x]|c|007", "[x]|c|d", "e f", "*|b", "e" * 80]


@given(
    st.dictionaries(
        st.sampled_from(CELLS), st.sampled_from([ABSENCE, "?", " n/a", "[]"]), min_size=1
    )
)
def test_any_list_is_read_back(gaps):
    lists = CellLists([("a", "_value"), *map(feature_atoms, CELLS[1:])])
    for _, side in lists.equations(gaps):
        theory = load(Source("t.dtr", f"A: <{UNRECORDED}> == {side}.".encode()))
        assert lists.listed_by(theory.nodes["A"]) == gaps


@needs_sussex
def test_sussex_datr_gives_the_regular_form(tmp_path):
    (file := tmp_path / "t.dtr").write_bytes(datr.write(nouns(), Options()))
    assert ("Via", ("gen", "pl"), ("vi", "arum")) in theorems(file)


def updated(run, old, new):
    Path("t.dtr").write_bytes(datr.write(nouns(), Options()))
    run("convert", "t.dtr", "-o", "t.csv")
    table = Path("t.csv").read_text().replace(old, new)
    assert new in table
    Path("t.csv").write_text(table)
    run("update", "t.dtr", "t.csv", "-o", "u.dtr")
    run("convert", "u.dtr", "-o", "u.csv")
    assert Path("u.csv").read_text() == table
    return Path("u.dtr").read_text()


def test_a_cell_that_is_filled_leaves_the_list(run):
    text = updated(run, "viae,,", "viae,viae,")
    assert "<root> == vi\n    <{unrecorded}> == gen pl\n." in text


def test_the_list_goes_with_its_last_cell(run):
    text = updated(run, "viae,,", "viae,viae,vium")
    assert "<root> == vi\n    <gen pl> ==" in text and text.count("unrecorded") == 1


def test_an_emptied_cell_joins_the_list(run):
    text = updated(run, "via,viae,,", "via,,,")
    assert "<root> == vi\n    <{unrecorded}> == * pl , gen\n." in text
