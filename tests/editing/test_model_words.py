"""A new DATR entry copies a model word's equations, which may cite an entry that is edited too."""

import pytest

import lexconv

THEORY = """WORD: <sg> == "<root>".
Pup: <> == WORD <root> == pup <gloss> == a.
Mog: <> == WORD <root> == mog <gloss> == b.
Gep: <> == Pup <root> == gep.
#hide WORD.
#show <sg> <gloss>.
"""


def exported(tmp_path):
    (theory := tmp_path / "a.dtr").write_text(THEORY)
    lexconv.export(theory, table := tmp_path / "a.csv")
    return theory, table, table.read_text("utf-8-sig").splitlines()


def test_it_cites_a_renamed_entry_by_its_new_name(tmp_path):
    theory, table, rows = exported(tmp_path)
    table.write_text("\n".join([*rows, "Got,got,a,"]).replace("Pup,", "Dam,"))
    lexconv.update(theory, table, tmp_path / "b.dtr")
    text = (tmp_path / "b.dtr").read_text()
    assert "Pup" not in text and text.count("== Dam") == 2


def test_it_cannot_cite_a_removed_entry(tmp_path):
    theory, table, rows = exported(tmp_path)
    table.write_text("\n".join([rows[0], rows[2], "Got,got,a,"]))
    with pytest.raises(lexconv.LexconvError, match="would inherit from Pup"):
        lexconv.update(theory, table, tmp_path / "b.dtr", remove_missing=True)
