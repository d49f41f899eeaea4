"""What saves time and memory in a large lexicon changes no result."""

import numpy as np
import pytest

import lexconv
from lexconv.formats.common.source import Source
from lexconv.induction.cohesive.dimensions import _contingencies


def test_rare_and_common_values_are_weighed_alike():
    rng = np.random.default_rng(1)
    cells = np.hstack([rng.integers(0, 2, (2000, 1)), rng.integers(2, 900, (2000, 1))])
    cells = np.unique(cells, return_inverse=True)[1].reshape(cells.shape)
    weights, values = rng.integers(1, 9, len(cells)), np.arange(cells.max() + 1)
    one_hot = (cells[:, :, None] == values).any(axis=1).astype(float)
    expected = np.vstack([weights, one_hot.T * weights]) @ one_hot
    blocks = list(_contingencies(cells, weights, values))
    assert len(blocks) > 2
    assert sorted(np.concatenate([lines for lines, _ in blocks])) == list(range(len(expected)))
    assert all((table == expected[lines]).all() for lines, table in blocks)


def test_lines_are_found_in_any_order():
    source = Source("a.txt", b"a\n\nbc\r\nd\n" * 3)
    offsets = [*range(27), *range(26, -1, -1), *[0, 26, 9] * 5]
    expected = [source.text.count("\n", 0, offset) + 1 for offset in offsets]
    assert list(map(source.line_of, offsets)) == expected


@pytest.mark.parametrize(
    ("last", "pairs"),
    [
        ("<> == Noun <sg> == Hund:<sg>", {"cat": "n", "sg": "hund"}),
        ("<> == Noun <cat> == Nowhere <sg> == x", {"sg": "x"}),
    ],
    ids=["refers to an earlier entry", "lacks what the earlier ones inherit"],
)
def test_a_late_entry_of_a_theory_leaves_the_earlier_ones_whole(tmp_path, last, pairs):
    (theory := tmp_path / "a.dtr").write_text(
        "Noun: <cat> == n. Nowhere: <x> == x. Tag: <> == Noun <sg> == tag.\n"
        f"Hund: <> == Noun <sg> == hund. Last: {last}. #hide Noun Nowhere. #show <cat> <sg>."
    )
    found = [entry.features for entry in lexconv.flatten(lexconv.read(theory)).entries]
    assert found == [{"cat": "n", "sg": "tag"}, {"cat": "n", "sg": "hund"}, pairs]
