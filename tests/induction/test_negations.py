"""Names say what a class's members are, and seldom what they are not."""

import lexconv
from lexconv.model import ROOT, Hierarchy, Node


def names_for(rows, prefer):
    entries = [Node(f"w{number}", (ROOT,), row) for number, row in enumerate(rows * 3)]
    hierarchy = lexconv.induce(Hierarchy.flat(entries), shape="tree", prefer=prefer)
    return {node.name for node in hierarchy.classes[1:]}


def test_a_minus_value_has_its_usual_word():
    rows = [{"sonorant": a, "voice": b} for a, b in ("++", "-+", "--")]
    names = names_for(rows, ["sonorant", "voice"])
    assert names == {"sonorant", "obstruent", "voice-obstruent", "voiceless-obstruent"}


def test_entries_without_a_category_are_acategorial():
    assert "acategorial" in names_for([{"cat": "n"}, {"cat": "v"}, {"bound": "+"}], ["cat"])


def test_a_value_that_sets_a_class_apart_names_it_in_place_of_an_absence():
    rows = [{"gender": "fem"}, {"gender": "masc"}, {"number": "plural"}]
    assert names_for(rows, ["gender"]) == {"fem-entry", "masc-entry", "plural-entry"}


def test_an_absence_names_a_class_that_nothing_else_sets_apart():
    rows = [{"gender": gender, "number": "sg"} for gender in ("fem", "masc")] + [{"number": "sg"}]
    assert "no-gender" in names_for(rows, ["gender"])


def test_a_name_has_one_negation_if_that_tells_the_class_from_all_others():
    vowels = [{"nasal": "+"}, {"nasal": "-", "high": "+"}, {"nasal": "-", "high": "-"}]
    rows = [{"kind": "consonant"}, *({"kind": "vowel"} | row for row in vowels)]
    assert {"high-non-nasal-vowel", "non-high-vowel"} < names_for(rows, ["kind", "nasal", "high"])
