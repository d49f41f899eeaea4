import random

import pytest

from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr.evaluator import Evaluator
from lexconv.formats.datr.loader import load
from lexconv.formats.datr.write import write
from lexconv.model.inheritance import expand
from tests.datr.sound_theories import random_hierarchy
from tests.sussex import needs_sussex, theorems


def text_of(hierarchy):
    return write(hierarchy, Options()).decode()


def forms(hierarchy):
    entries = expand(hierarchy).entries
    return {(e.name, path): form for e in entries for path, form in e.features.items()}


def space_of(hierarchy):
    return " " * [*hierarchy.classes[0].features.values()][-1].phonology.has_segments


@pytest.mark.parametrize("seed", range(60))
def test_the_nodes_spell_as_any_rules_do(seed):
    hierarchy = random_hierarchy(random.Random(seed))
    theory = load(Source("t.dtr", text_of(hierarchy).encode()))
    evaluator = Evaluator(theory)
    for (node, path), form in forms(hierarchy).items():
        assert space_of(hierarchy).join(evaluator.value(node, tuple(path.split("|")))) == form
    for shape in theory.shapes:
        ranges = [list(map(theory.variables.range, left)) for left in shape.slots]
        for number, one in enumerate(ranges):
            for other in ranges[:number]:
                assert len(one) != len(other) or not all(map(overlap, one, other))


def overlap(one, other):
    return any(one.holds(a) and other.holds(a) for a in (*one.atoms, *other.atoms, "unseen"))


@needs_sussex
@pytest.mark.parametrize("seed", range(8))
def test_sussex_spells_as_any_rules_do(seed, tmp_path):
    hierarchy = random_hierarchy(random.Random(seed))
    (tmp_path / "t.dtr").write_text(text_of(hierarchy), "utf-8")
    found = theorems(tmp_path / "t.dtr")
    assert {(n, "|".join(p)): space_of(hierarchy).join(v) for n, p, v in found} == forms(hierarchy)
