import pytest

from lexconv.model import Form, Group, Leaf, Reference
from lexconv.model.values import ABSENCE
from lexconv.report.wording import visible

CASES = Group("alt", ("nom", "acc"))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("nom", "nom"),
        ("nom, acc", "'nom, acc'"),
        (Leaf("string", "nom, acc"), '"nom, acc"'),
        (CASES, "nom or acc"),
        (Group("not", (CASES,)), "not (nom or acc)"),
        (Group("set", ("a,b", "c")), "{'a,b', c}"),
        (Form((Reference("stem2"), "er")), "<stem2>er"),
        (ABSENCE, "(absent)"),
        (Leaf("same", "MORPH|HEAD"), "same as MORPH|HEAD"),
    ],
)
def test_a_value_in_a_sentence(value, text):
    assert visible(value) == text
