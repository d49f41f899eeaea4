import pytest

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
