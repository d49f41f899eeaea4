"""The evaluator against Sussex DATR's recorded answers, and the dump against single queries."""

import json

import pytest
from hypothesis import given

import lexconv
from lexconv.errors import LexconvError
from lexconv.formats.common.source import Source
from lexconv.formats.datr.dump import Dump
from lexconv.formats.datr.evaluator import EndlessQuery, Evaluator
from lexconv.formats.datr.loader import load
from tests.datr.theories import PATHS, theories
from tests.sussex import needs_sussex, theorems


def value(text, node, path=""):
    found = Evaluator(load(Source("t.dtr", text.encode()))).value(node, tuple(path.split()))
    return None if found is None else " ".join(found)


def test_conformance(corpus, tmp_path):
    for case in json.loads((corpus / "datr/conformance.json").read_text()):
        (tmp_path / "t.dtr").write_text(case["theory"])
        answers = lexconv.query(tmp_path / "t.dtr", [q["query"] for q in case["queries"]])
        values = [None if a.value is None else list(a.value) for a in answers]
        assert values == [q["value"] for q in case["queries"]], case["name"]


def test_finnish_dump(corpus, run, tmp_path):
    expected = (corpus / "datr/finnish.dump").read_text().splitlines()
    theory = corpus / "datr/finnish.dtr"
    asked = run("query", theory, *(line.split(" = ")[0] for line in expected))
    assert asked.stdout.splitlines() == expected
    assert set(expected) < set(run("query", theory).stdout.splitlines())

    nouns = {line.split(":")[0] for line in expected}
    others = [node for node in load(Source.open(theory)).nodes if node not in nouns]
    paths = [line.split(":")[1].split(" = ")[0] for line in expected[:25]]
    text = f"#load '{theory}'.\n#show {' '.join(paths)}.\n#hide {' '.join(others)}.\n"
    (tmp_path / "shown.dtr").write_text(text)
    assert run("query", "shown.dtr").stdout.splitlines() == expected


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("A: <$x> == any <b> == own.", "A b", "own"),
        ("A: <b> == own <$x> == any.", "A b", "any"),
        ("#vars $x: a - - b - b.\nA: <$x> == $x.", "A -", "-"),
        ("A: <$x> == yes.\n#vars $x: a.", "A b", None),
        ("#vars $all. #vars $a: $all - a. #vars $b: $all - $a. A: <$b> == $b.", "A a", "a"),
        ("#vars $all. #vars $a: $all - a. #vars $b: $all - $a. A: <$b> == $b.", "A b", None),
        ("# vars $x : a .\nA: <$x> == <b . > <b> == 1.5.", "A a", "1.5"),
        ("Äiti: <a> == Ö Öljy. Öljy: <a> == Äpfel.", "Äiti a", "Ö Äpfel"),
        (r"A: <> == it's 'o\'clock' a\.b 'a\\b'.", "A", r"it's o'clock a.b a\b"),
        ("#hide Ok?. A: <> == Ok? # #+. Ok?: <> == ?.", "A", "? # #+"),
        ("A: <> == 007 '+5'.", "A", "007 +5"),
        ("A: <> == b. #node b. B: <> == b. b: <> == c.", "A", "b"),
        ("A: <> == b. #node b. B: <> == b. b: <> == c.", "B", "c"),
        ("A: <> == b.B: <> == A.", "B", "b"),
        ("A:\r<>\u00a0==\u00a0b % c\rd.\r", "A", "b d"),
        ("#utf-8.\nA: <> == a.\n#eof.\nanything", "A", "a"),
        ("A: <a> == x <a> == x.", "A a", "x"),
    ],
)
def test_language(text, query, expected):
    assert value(text, *query.split(" ", 1)) == expected


def test_long_derivations():
    chain = "".join(f"N{i}: <> == N{i + 1} x.\n" for i in range(3000)) + "N3000: <> == ."
    assert value(chain, "N0") == " ".join("x" * 3000)
    word = " ".join("abc" * 1000)
    assert value("R: <> == <$x> == <> $x.", "R", word) == word[::-1]


def test_a_repeated_lookup_is_made_once():
    text = "".join(f'<a{i}> == <a{i + 1}> "<a{i + 1}>"\n' for i in range(200))
    assert value(f"A: {text} <a200> == .", "A", "a0") == ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A: <a> == B.\nB: <a> == A.", "t.dtr:2:4: A:<a> never ends: A:<a> -> B:<a> -> A:<a>"),
        ("A: <a> == <a b>.", r"t.dtr:1:4: A:<a> runs away .*: A:<a> -> A:<a b> -> A:<a b b>"),
        ("A: <a> == x <a <b>> <b> == y y.", "runs away"),
        (
            "A: <a> == <0> <40> == x "
            + " ".join(f"<{i}> == <{i + 1}> <{i + 1}>" for i in range(40))
            + ".",
            "a value has over",
        ),
    ],
)
def test_endless_queries(text, message):
    with pytest.raises(LexconvError, match=message):
        value(text, "A", "a")


def single_queries(theory):
    return {
        node: {
            at: found
            for at, path in enumerate(PATHS)
            # A trace turns all remembering off.
            if (found := Evaluator(theory).value(node, path, [])) is not None
        }
        for node in theory.nodes
    }


@given(text=theories)
def test_dump_equals_single_queries(low_limits, text):
    theory = load(Source("t.dtr", text.encode()))
    dump = Dump(theory, PATHS)
    try:
        expected = single_queries(theory)
    except EndlessQuery:
        with pytest.raises(EndlessQuery):
            [dump.row(node).values() for node in theory.nodes]
    else:
        assert {node: dump.row(node).values() for node in theory.nodes} == expected


@needs_sussex
@given(text=theories)
def test_generated_theories_agree_with_sussex(low_limits, tmp_path, text):
    (tmp_path / "t.dtr").write_text(text)
    try:
        ours = [answer[:3] for answer in lexconv.query(tmp_path / "t.dtr")]
    except EndlessQuery:
        return
    assert ours == theorems(tmp_path / "t.dtr")
