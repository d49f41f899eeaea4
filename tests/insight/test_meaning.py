import random
from itertools import combinations_with_replacement

import pytest

import lexconv
from lexconv.model import About, Form, Hierarchy, Node, Reference
from lexconv.model.definitions import Condition
from lexconv.model.values import ABSENCE
from lexconv.report.meaning import meaning
from lexconv.report.metrics import baseline


def divided(members, others, stated=None, about=None):
    classes = [Node("top", (), {}), Node("c", ("top",), stated or {}, about=about)]
    entries = [Node("m", ("c",), row) for row in members] + [Node("o", ("top",), r) for r in others]
    return Hierarchy(classes, entries)


def rows(*words):
    return [{p: v for p, v in zip("ABC", word, strict=False) if v != "."} for word in words]


@pytest.mark.parametrize(
    ("members", "others", "defined"),
    [
        (rows("ax", "ay"), rows("bx", "by"), 1),
        (rows("ax"), rows("ay", "bx"), 1),
        (rows("axp"), rows("axq", "ayp", "bxp"), 0),
        (rows("a", "b"), rows("c"), 0),
        (rows("ax", "ay"), rows("a"), 1),
        (rows("a", "b"), rows("ax", "bx"), 1),
        ([{"A|B": "x"}, {"A|C": "x"}], [{}], 1),
        (rows("a") * 9, rows("a", "b", "b"), 1),
        (rows("a") * 8, rows("a", "b", "b"), 0),
        (rows("c") + rows("a") * 9, rows("b") * 5, 1),
        (rows("c") + rows("a") * 8, rows("b") * 5, 0),
    ],
)
def test_two_conditions_must_pick_out_nine_tenths(members, others, defined):
    assert meaning(divided(members, others)).defined == defined


def test_an_absence_is_no_value():
    hierarchy = divided([{}, {"A": ABSENCE}], rows("a", "b"), {"B": ABSENCE})
    assert meaning(hierarchy) == (1, 0)
    assert baseline(hierarchy).flat == 2


@pytest.mark.parametrize(("other", "defined"), [("com", 1), ("habla", 0)])
def test_the_ending_of_a_form_is_a_condition(other, defined):
    form = {"inf": Form((Reference("root"), "r"))}
    members = [form | {"root": root} for root in ("habla", "canta")]
    hierarchy = divided(members, [form | {"root": other}])
    hierarchy.hidden = frozenset({"root"})
    assert meaning(hierarchy).defined == defined


def test_a_claimed_definition_counts_for_nothing():
    about = About(definition=(Condition("A", "a"),))
    assert meaning(divided(rows("a", "b"), rows("c"), about=about)).defined == 0


def test_a_class_is_picked_out_of_what_all_its_parents_share():
    classes = [Node("top", (), {}), Node("a", ("top",), {}), Node("b", ("top",), {})]
    classes += [Node("both", ("a", "b"), {}), Node("empty", ("top",), {"A": "a"})]
    entries = [Node("e", (parent,), {}) for parent in ("a", "b", "both")]
    assert meaning(Hierarchy(classes, entries)) == (1 / 3, None)


def test_half_of_the_members_are_no_minority():
    members = rows("", ".y", "by", "by")
    assert meaning(divided(members, [], {"A": "a", "B": "x"})).minority_defaults == 0.5


def test_a_flat_lexicon_has_nothing_to_count():
    assert meaning(Hierarchy.flat([Node("e", ("entry",), {"A": "a"})])) == (None, None)
    assert meaning(Hierarchy.flat([])) == (None, None)


@pytest.mark.parametrize("seed", range(40))
def test_the_search_agrees_with_trying_every_two_conditions(seed):
    rng = random.Random(seed)
    table = rows(*("".join(rng.choices("aab.", k=3)) for _ in range(80)))
    kinds = (("a", True), ("b", True), (None, True), (None, False))
    conditions = [Condition(path, *kind) for path in "ABC" for kind in kinds]
    picks = [{n for n, row in enumerate(table) if c.holds(row)} for c in conditions]
    members = (rng.choice(picks) & rng.choice(picks) ^ set(rng.sample(range(80), 2))) | {0}
    pairs = (a & b for a, b in combinations_with_replacement([set(range(80)), *picks], 2))
    expected = any(10 * len(each & members) >= 9 * len(each | members) for each in pairs)
    others = [row for n, row in enumerate(table) if n not in members]
    assert meaning(divided([table[n] for n in members], others)).defined == expected


def test_evaluate_measures_every_method_and_puts_the_default_first(samples):
    _, methods, by_classes, _ = lexconv.evaluate(samples / "verbs.csv", max_classes=4)
    assert [(trial.settings.method, trial.variant) for trial in methods[:3]] == [
        ("cohesive", shape) for shape in ("tree", "defaults", "multiple")
    ]
    assert {trial.settings.method for trial in by_classes} == {"cohesive"}
    assert "at most 4" in [trial.variant for trial in by_classes]
    assert {t.meaning for t in methods if t.variant == "NOC simple monotonic"} == {(1, 0)}
