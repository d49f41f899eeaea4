import json
import random

import pytest

import lexconv
from lexconv.model import ROOT, Form, Group, Hierarchy, Node, Reference
from lexconv.model.notation import from_text, to_text
from lexconv.model.references import evaluate, inlined
from lexconv.model.values import ABSENCE, string

PLURAL = Form.parse("<root|1>ä<root|2>e")


def random_form(chance, paths):
    parts = ["a", "b", "ab", *map(Reference, paths)]
    return Form.of(chance.choices(parts, k=chance.randint(1, 4)))


@pytest.mark.parametrize("seed", range(5))
def test_matching_finds_just_the_stems_that_give_the_word(seed):
    chance = random.Random(seed)
    for _ in range(100):
        form = random_form(chance, "xy")
        stems = {p: "".join(chance.choices("ab", k=chance.randint(1, 3))) for p in form.paths()}
        word = form.evaluate(stems)
        found = list(form.matches(word))
        assert stems in found
        assert {form.evaluate(each) for each in found} == {word}


@pytest.mark.parametrize("seed", range(5))
def test_inlining_does_not_change_what_a_form_gives(seed):
    chance = random.Random(seed)
    for _ in range(100):
        pairs = {"x": chance.choice(["t", "", string("t"), ABSENCE])}
        pairs |= {"y": random_form(chance, "x"), "z": random_form(chance, "xy")}
        form = random_form(chance, "xyz")
        known = {path: pairs[path] for path in chance.sample("yz", chance.randint(0, 2))}
        assert evaluate(inlined(form, known), pairs) == evaluate(form, pairs)
        assert inlined(form, pairs) == evaluate(form, pairs)


@pytest.mark.parametrize("plural", [Form.parse("<pl>"), Group("variants", ("Worte", "Wörter"))])
def test_inlining_leaves_a_reference_that_leads_to_no_text(plural):
    assert inlined(Form.parse("<pl>n"), {"pl": plural}) == Form.parse("<pl>n")


def test_the_notation_keeps_its_spelling():
    text = r"{concat {stem root\|1}|ä|{stem root\|2}|e}"
    assert (to_text(PLURAL), from_text(text)) == (text, PLURAL)
    assert from_text("{concat {alt a}|e}") == "{concat {alt a}|e}"


def with_plural(tmp_path, parts):
    features = {"root|1": "B", "root|2": "um", "pl": {"concat": parts}}
    document = {"format": 1, "entries": [{"name": "Baum", "features": features}]}
    (tmp_path / "a.json").write_text(json.dumps(document))
    return lexconv.read(tmp_path / "a.json")


def test_json_keeps_its_spelling(tmp_path):
    parts = [{"stem": "root|1"}, "ä", {"stem": "root|2"}, "e"]
    nouns = with_plural(tmp_path, parts)
    assert nouns.entries[0].features["pl"] == PLURAL
    lexconv.write(nouns, tmp_path / "b.json")
    written = json.loads((tmp_path / "b.json").read_text("utf-8"))
    assert written["entries"][0]["features"]["pl"] == {"concat": parts}


def test_json_refuses_a_part_that_is_no_text(tmp_path):
    with pytest.raises(lexconv.LexconvError, match="Baum: the parts of a form"):
        with_plural(tmp_path, [{"alt": ["a", "b"]}])


def test_a_form_given_as_a_group_is_refused():
    entry = Node("Tag", (ROOT,), {"pl": Group("concat", ("Tag", "e"))})
    with pytest.raises(lexconv.LexconvError, match=r"Tag: .* a Form or a Group of a known kind"):
        lexconv.flatten(Hierarchy.flat([entry]))
