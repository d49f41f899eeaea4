import pytest

import lexconv
from lexconv.morphology.cells import Grid


@pytest.mark.parametrize(
    "cells",
    ["dir.sg obl.sg voc.sg dir.pl obl.pl voc.pl", "dir|1 dir|2 inv|1 inv|2", "nom acc gen"],
)
def test_cells_are_put_in_the_order_of_a_grammar(cells):
    assert Grid(cells.split()[::-1]).cells == cells.split()


def test_dimensions_that_never_cross_keep_the_order_of_the_table():
    cells = ["inf", "3sg", "past", "pp", "ing"]
    assert Grid(cells).cells == cells


def test_a_theory_has_paradigm_order_and_its_table_has_its_own(tmp_path):
    header = "noun,nom|sg,nom|pl,gen|sg,gen|pl"
    rows = [f"{r},{r}a,{r}ae,{r}is,{r}um" for r in ("kat", "dom", "lup", "fen", "bir", "sol")]
    (tmp_path / "n.csv").write_text("\n".join([header, *rows]), "utf-8")
    lexconv.convert(tmp_path / "n.csv", tmp_path / "n.dtr")
    theory = (tmp_path / "n.dtr").read_text("utf-8")
    assert theory.index("<gen sg> ==") < theory.index("<nom pl> ==")
    lexconv.convert(tmp_path / "n.dtr", tmp_path / "back.csv")
    assert (tmp_path / "back.csv").read_text("utf-8-sig").splitlines()[0] == header
