"""The splitter against the plain parse, and what `check` reports."""

import json

import pytest
from hypothesis import given

from lexconv.formats import datr
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr.parser import Parser, grammar, text_of
from lexconv.formats.datr.splitter import Splitter
from lexconv.formats.datr.terms import Sentence
from tests.datr.theories import theories


def assert_split_equals_plain_parse(text):
    def spelt(equations):
        return [(e.rule.path, e.rule.sign, e.rule.terms, e.runs) for e in equations]

    problems = []
    statements = Splitter(problems).statements(Source("t.dtr", text.encode()))
    split = [(s.node, spelt(s.body.equations())) for s in statements if isinstance(s, Sentence)]
    whole = grammar().parse(text, "theory")
    plain = [
        (text_of(whole.words[tree.slot]), spelt(Parser().equations(tree.children[-2], whole)))
        for tree in whole.tree.children
        if tree.type == "sentence"
    ]
    assert (split, problems) == (plain, [])


@given(theories)
def test_generated_theories_split_as_they_parse(text):
    assert_split_equals_plain_parse(text)


def test_awkward_text_splits_as_it_parses():
    assert_split_equals_plain_parse(
        "A % it's\n : <'>' % '\n a> % ==\n == '<b> == .' x' '' <c><d>=='%'.B:<>==A:<a .>\"<b.>\"."
        " C: <a> = ?? <b> = <c> = x\\ y 1.5. D:."
    )


def test_corpus_theories_split_as_they_parse(corpus):
    assert_split_equals_plain_parse((corpus / "datr/finnish.dtr").read_text())
    for case in json.loads((corpus / "datr/conformance.json").read_text()):
        if case["name"] not in ("declare-atom", "declare-node"):
            assert_split_equals_plain_parse(case["theory"])


def check(text):
    return datr.check(Source("t.dtr", text.encode()), Options())


def test_corpus_errors_are_reported_at_their_lines(corpus):
    for case in json.loads((corpus / "datr/errors.json").read_text()):
        assert [p.line for p in check(case["theory"])] == [case["line"]], case["name"]


NESTED = "<" * 3000 + ">" * 3000
WIDE = "#vars " + " ".join(f"$v{i}" for i in range(9)) + ": a b c d e f g h.\n"
WIDE_PATH = "<" + " ".join(f"$v{i}" for i in range(9)) + ">"


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("", (1, 0), "defines no node"),
        ("A: <a> == b\nB: <a> == c.", (2, 1), "full stop is missing before B"),
        ("A: <a> == b", (1, 12), "ends before the full stop"),
        ("A: <a> == 'b\n <c> == 'd'.", (1, 11), "quote is not closed"),
        ("a: <a> == b.", (1, 1), "a is not a node"),
        ("A: <a> == b:<c>.", (1, 11), "b is not a node"),
        ("A: <Case> == b.", (1, 4), "quote a word"),
        ('A: <a> == "b".', (1, 12), "single quotes"),
        ("A: <a> == `b`.", (1, 11), "unexpected '`'"),
        ("A: <a> == b\n# show <a>.", (2, 1), "full stop is missing before the directive"),
        ("A: <a> == b. .", (1, 14), "unexpected '.'"),
        ("A: b <a> == b.", (1, 4), "unexpected 'b'"),
        ("A: <a> == <b.", (1, 13), "end of the equation"),
        ("A: <a> = B.", (1, 4), "a definition is written with =="),
        ("Noun: <a> == b.\nA: <> == Nuon.", (2, 4), "Nuon is not defined; did you mean Noun?"),
        ("A: <a> == b.\nA: <a> = c.", (2, 4), "goal fails: A:<a> is b"),
        ("A: <a> == b.\nA: <c> = ??.", (2, 4), "goal fails: A:<c> is undefined"),
        ("A: <a> == b.\nA: <a> == c.", (2, 4), "already defined on line 1"),
        ("A: <> == B.\nB: <> == A.", (2, 4), "never ends"),
        ('#show <a b>. #hide A.\nA: <a> == "<c>".\nB: <> == A <c b> == <a b>.', (2, 4), "never"),
        ("#shwo <a>.", (1, 1), "did you mean show?"),
        ("#show a.", (1, 7), "takes paths"),
        ("#show <$x>.", (1, 1), "finite range"),
        ("#hide a.", (1, 7), "a is not a node"),
        ("#vars $x: A.", (1, 11), "quote a word"),
        ("#vars $x: $y.\n#vars $y: $x.", (1, 1), "depends on itself"),
        ("#uses Add.", (1, 1), "Prolog"),
        ("#load nothing.", (1, 7), "cannot load nothing.dtr"),
        ("#load 'a\0'.", (1, 7), "cannot load"),
        pytest.param(f"A: <a> == {NESTED}.", (1, 61), "limit of 50", id="nested"),
        pytest.param(f"{WIDE}#show {WIDE_PATH}.", (2, 1), "limit of 100,000", id="wide"),
    ],
)
def test_located_problems(text, place, message):
    [problem] = check(text)
    assert ((problem.line, problem.column), problem.severity) == (place, "error")
    assert message in problem.message


def test_all_errors_come_in_one_run():
    problems = check('A: <a> == "<b>\n <c> == $x.\nb: <> == A.\nC: <a> == x <a> == y.\n')
    assert [problem.line for problem in problems] == [1, 2, 3, 4]


def test_a_class_may_leave_a_loop_to_its_heirs():
    assert check('#hide A. A: <a> == "<b>" <b> == "<a>". B: <> == A <a> == x.') == []


def test_load(run, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/a.dtr").write_text("#load b.\nA: <> == B <y> == Gone.")
    (tmp_path / "lib/b.dtr").write_text("B: <x> == 1.")
    (tmp_path / "main.dtr").write_text("#load 'lib/a.dtr' lib/b.dtr.\nC: <> == A.")
    assert run("query", "main.dtr", "C:<x>").stdout == "C:<x> = 1.\n"
    checked = run("check", "main.dtr")
    assert checked.exit_code == 1 and "a.dtr:2:12: node Gone" in checked.output
    (tmp_path / "lib/b.dtr").write_text("#load a.")
    assert "b.dtr:1:7: lib/a.dtr loads itself" in run("query", "main.dtr").stderr


def test_load_depth_is_limited(run, tmp_path):
    for number in range(40):
        (tmp_path / f"f{number}.dtr").write_text(f"#load f{number + 1}.")
    assert "limit of 32" in run("query", "f0.dtr").stderr


@pytest.mark.parametrize(
    "value",
    [
        "a b",
        "a 'b c' d",
        'a b "<x>" c d',
        "a b Noun c",
        "a b\n c",
        "a % == b c\n d",
        "a 'x == b c' d",
        "'a''b' c",
        "a 'b'Noun",
    ],
)
def test_values_of_several_atoms_are_split_as_lark_parses_them(value):
    assert_split_equals_plain_parse(f"A: <p> == {value} <q> == e f. B: <q> == {value}.")
