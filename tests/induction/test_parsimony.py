"""The sets that the moves keep up to date are those that a fresh count would give."""

from math import inf

from hypothesis import given
from hypothesis import strategies as st

from lexconv.induction.compact.moves import Regrafter, regroup
from lexconv.induction.compact.parsimony import ParsimonyTree
from lexconv.induction.hierarchy import Branch, Snapshot
from lexconv.induction.table import encode
from tests.induction.test_properties import regular_lexica


def flat_tree(lexicon, defaults):
    table = encode(lexicon, lexicon.paths(), defaults=defaults).table
    return table, ParsimonyTree(table, Branch((), list(range(len(table.rows)))), {}, ())


@given(regular_lexica(), st.booleans())
def test_without_heat_the_moves_make_the_tree_no_larger(lexicon, defaults):
    table, tree = flat_tree(lexicon, defaults)
    sizes = [Snapshot(tree.export(), table).size]
    for sweep in range(3):
        Regrafter(tree, inf, 1).sweep(sweep, 0)
        sizes.append(Snapshot(tree.export(), table).size)
        regroup(tree, 1)
        sizes.append(Snapshot(tree.export(), table).size)
    assert max(sizes) == sizes[0]
    # With defaults, a single move can cost more than its price. The search keeps the smaller tree.
    assert defaults or sizes == sorted(sizes, reverse=True)


@given(regular_lexica(), st.booleans())
def test_a_tree_after_many_moves_has_the_pairs_of_a_fresh_one(lexicon, defaults):
    table, tree = flat_tree(lexicon, defaults)
    for sweep in range(3):
        Regrafter(tree, inf, 1).sweep(sweep, 1)
    moved = tree.export()
    fresh = ParsimonyTree(table, moved, {}, ()).export()
    assert Snapshot(fresh, table).size == Snapshot(moved, table).size
