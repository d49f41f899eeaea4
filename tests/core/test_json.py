import json

import pytest

import lexconv
from lexconv.formats import json as json_format
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import About, Leaf
from lexconv.model.values import atom, string
from tests.strategies import lexicon_of

TOP = '{"format": 1, "classes": [{"name": "top", "parents": [], "features": {}}], "entries": [\n'


def test_atoms_are_strings_and_the_rest_is_tagged(tmp_path):
    pairs = {
        "A": atom("n"),
        "B": "007",
        "C": string("keit"),
        "D": Leaf("same", "A"),
        "E": atom("/"),
    }
    lexconv.write(lexicon_of([("keit", pairs)]), tmp_path / "a.json")
    features = {"A": "n", "B": "007", "C": {"string": "keit"}, "D": {"same": "A"}, "E": "/"}
    assert json.loads((tmp_path / "a.json").read_text()) == {
        "format": 1,
        "atoms": ["/"],
        "classes": [{"name": "entry", "parents": [], "features": {}}],
        "entries": [{"name": "keit", "parents": ["entry"], "features": features}],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a.json:1:1: not JSON"),
        ("[]", 'a.json:1:1: expected an object with "format"'),
        ('{"format": 4, "entries": []}', "reads formats 1 to 3, not 4"),
        ("[" * 100_000, "nested too deeply"),
        (TOP + "]}", "no entries"),
        (TOP + ' {"name": "a", "parents": ["tpo"]}]}', "2:2: a: its parent tpo .* mean top"),
        (TOP + '{"name": "a", "parents": []}, 3]}', "2:1: a: an entry has exactly one parent"),
        (TOP + '{"name": "a", "parents": ["top"], "features": {"X": null}}]}', "2:1: a: a value"),
        (TOP + '{"name": "a", "parents": ["top"], "feature": {}}]}', 'unknown key "feature"'),
        (TOP + '{"name": "a", "features": {"X": "1", "X": "2"}}]}', 'key "X" twice'),
        (TOP + '{"name": "\\ud800", "parents": ["top"]}]}', "surrogate"),
        (TOP + '{"name": "a", "parents": ["top"], "comment": []}]}', 'unknown key "comment"'),
        (TOP.replace('"top",', '"top", "comment": "x",') + "]}", '"comment" must be a list'),
    ],
)
def test_bad_input_is_located(tmp_path, text, message):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(lexconv.LexconvError, match=message):
        lexconv.read(tmp_path / "a.json")


def test_a_class_keeps_its_comment_and_docstring(tmp_path):
    lexicon = lexicon_of([("keit", {"A": "n"})])
    lexicon.classes[0].about = About(("Checked.", "  indented"), "All\nentries.")
    lexconv.write(lexicon, tmp_path / "a.json")
    [written] = json.loads((tmp_path / "a.json").read_text())["classes"]
    assert (written["comment"], written["docstring"]) == (
        ["Checked.", "  indented"],
        "All\nentries.",
    )
    assert lexconv.read(tmp_path / "a.json").classes[0].about == lexicon.classes[0].about


def test_a_file_read_for_its_classes_needs_no_entries():
    source = Source("a.json", b'{"format": 1, "classes": [{"name": "top"}]}')
    assert json_format.read(source, Options(for_classes=True)).classes[0].name == "top"
    with pytest.raises(lexconv.LexconvError, match='"format" and "entries"'):
        json_format.read(source, Options())
