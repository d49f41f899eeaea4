import pytest

from benchmarks.optimum import induced_size, optimum, random_rows
from lexconv.induction import Settings


def test_the_exhaustive_search_agrees_with_a_case_worked_out_on_paper():
    rows = [[1, 1, 1, 0, 0]] * 3 + [[1, 1, 2, 0, 0]]
    # The root states all three values, and one entry overrides the last.
    assert optimum(rows, "defaults") == 3 + 1 + 4
    # The root states two. A class for three entries and the fourth entry state one each.
    assert optimum(rows, "tree") == 2 + 2 + 5


@pytest.mark.parametrize("shape", ["defaults", "tree"])
def test_compact_is_almost_always_optimal_on_small_lexica(shape):
    lexica = [random_rows(seed, 7) for seed in range(40)]
    gaps = [
        induced_size(rows, Settings("compact", shape=shape)) - optimum(rows, shape)
        for rows in lexica
    ]
    assert set(gaps) <= {0, 1}
    assert sum(gaps) <= 2
