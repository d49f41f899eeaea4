"""The lexica and tables here are model-written."""

from pathlib import Path

import pytest

ROWS = [f"{kind}{n},n,{kind},{kind},{kind}" for kind in "ab" for n in range(5)]


@pytest.mark.parametrize(
    ("typed", "row", "edited"),
    [
        ("w: [ a: 1, % one\n  b: [ c: 2 ] ]", "w,,1,3", "w: [ a: 1, % one\n  b: [ c: 3 ] ]"),
        ("w: [a=1, b=[c=2]]", "w,,,2", "w: [b=[c=2]]"),
        ("w: n[a=1, b=[c=2]]", "w,v,1,2", "w: v[a=1, b=[c=2]]"),
        ("w: [a=1, b=[+c]]", "w,,1,x", "w: [a=1, b=[c: x]]"),
        ("w: [ a: 1  b|c: 2 ]", "w,v,1,2", "w: [ v a: 1  b|c: 2 ]"),
    ],
)
def test_an_entry_keeps_its_notation(run, typed, row, edited):
    Path("a.avm").write_text(f"x: [ a: 0 ] {typed}\n")
    Path("t.csv").write_text(f"id,{{type}},a,b|c\nx,,0,\n{row}\n")
    assert run("update", "a.avm", "t.csv", "-o", "b.avm").exit_code == 0
    assert Path("b.avm").read_text() == f"x: [ a: 0 ] {edited}\n"


@pytest.mark.parametrize(
    ("before", "entry"),
    [
        ("% A lexicon.\n\ngone: [ cat: n ]", "\n\n% checked\na0: [ cat: n ]"),
        ("% A lexicon.", "\n\n% checked\na0: [ cat: n ]"),
        ("class noun: [ cat: n ] % all of them", "\n% checked\na0: [ noun ]"),
        ("class noun: [ cat: n ] % all of them", ""),
    ],
)
def test_start_adds_classes_and_keeps_comments(run, before, entry):
    Path("a.avm").write_text(before + entry)
    Path("t.csv").write_text("\n".join(["id,cat,x,y,z", *ROWS]))
    assert run("convert", "t.csv", "--start", "a.avm", "-o", "b.avm").exit_code == 0
    text = Path("b.avm").read_text()
    assert text.startswith(before.partition("\n")[0] + "\n\n")
    assert text.count("\nclass ") >= 2
    assert text.rindex("\nclass ") < text.index("\na0: [")
    assert ("% checked\na0: [" in text) == bool(entry)
