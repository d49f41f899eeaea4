"""An entry's docstring travels through DATR and AVM, and is set as prose in LaTeX."""

import pytest

import lexconv
from lexconv.model import DOC
from lexconv.model.values import spelling, string
from tests.strategies import lexicon_of
from tests.sussex import needs_sussex, theorems

TEXTS = ["dog", "a small dog", '\n  Dog\'s "gloss", 50%.\r\n\t<ex>See \\x {alt a|b}.\n', "007", ""]


def documented(kind):
    entries = [(f"e{n}", {"cat": "n", DOC: kind(text)}) for n, text in enumerate(TEXTS)]
    return lexicon_of([*entries, ("bare", {"cat": "n"})])


@pytest.mark.parametrize("kind", [str, string])
@pytest.mark.parametrize("suffix", ["dtr", "avm"])
def test_it_comes_back(tmp_path, suffix, kind):
    lexconv.write(documented(kind), tmp_path / f"t.{suffix}")
    found = [entry.features.get(DOC) for entry in lexconv.read(tmp_path / f"t.{suffix}").entries]
    assert list(map(spelling, found)) == [*TEXTS, None]
    assert all(isinstance(value, str) or value.kind == "string" for value in found[:-1])


@needs_sussex
def test_sussex_loads_it(tmp_path):
    lexconv.write(documented(string), tmp_path / "t.dtr")
    found = [" ".join(value) for _, path, value in theorems(tmp_path / "t.dtr") if path == (DOC,)]
    assert found[:3] == TEXTS[:3]


def test_latex_sets_it_above_the_matrix(tmp_path):
    lexicon = lexicon_of([("dog", {"cat": "n", DOC: "A pet.\n  50% tame\n"})])
    lexconv.write(lexicon, tmp_path / "t.tex")
    text = (tmp_path / "t.tex").read_text()
    assert "{\\small A pet.\\par}\n{\\small 50\\% tame\\par}\n\\fitted{\\avm{\n[ cat & n ]" in text
