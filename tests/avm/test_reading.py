import pytest
from hypothesis import given

import lexconv
from lexconv.errors import LexconvError
from lexconv.formats import avm
from lexconv.formats.avm.words import DIALECT, grammar
from lexconv.formats.common.matrix import MatrixReader
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import TYPE, Group, Leaf
from lexconv.model.inheritance import full_entries
from lexconv.model.values import EMPTY_LIST, EMPTY_NODE, OPEN_LIST, atom, string
from tests.avm.plain_parsing import assert_parsed_as_by_lark
from tests.strategies import lexica

a, b = atom("a"), atom("b")


def read(text):
    return avm.read(Source("in.avm", text.encode()), Options())


def entries(text):
    hierarchy = read(text)
    return list(zip((e.name for e in hierarchy.entries), full_entries(hierarchy), strict=True))


def problems(text):
    with pytest.raises(LexconvError) as caught:
        read(text)
    return [(problem.line, problem.column, problem.message) for problem in caught.value.problems]


def test_an_entry_with_a_type_a_list_and_a_reentrancy():
    text = """
        heit: [ suffix  % the declared type
          ORTH: "heit",  MORPH = [ HEAD: #h [ GENDER: fem ], SUBCAT: < [ MAJ: adj ] > ]
          SYN|HEAD: #h ]"""
    pairs = {
        TYPE: atom("suffix"),
        "ORTH": string("heit"),
        "MORPH|HEAD|GENDER": atom("fem"),
        "MORPH|SUBCAT|FIRST|MAJ": atom("adj"),
        "MORPH|SUBCAT|REST": EMPTY_LIST,
        "SYN|HEAD": Leaf("same", "MORPH|HEAD"),
    }
    assert entries(text) == [("heit", pairs)]


@pytest.mark.parametrize(
    ("features", "pairs"),
    [
        ("A: -ität B: 007 C: - D: it's", {"A": "-ität", "B": "007", "C": "-", "D": "it's"}),
        ("A: 1.0 B: m/f C: class D: tʃʰ", {"A": "1.0", "B": "m/f", "C": "class", "D": "tʃʰ"}),
        ("'a b' | \"c\": 'x: %'", {"a b|c": "x: %"}),
        ('A: "\\"\\n"', {"A": string('"\n')}),
        ("A: [ ] B: [ a ] C: [ a D: b ]", {"A": EMPTY_NODE, "B": a, "C": a, "C|D": b}),
        ("A|B: a A: [ C: b ] A|B: a", {"A|B": a, "A|C": b}),
        ("A: <> B: < ... >", {"A": EMPTY_LIST, "B": OPEN_LIST}),
        ("A: <a b>", {"A|FIRST": a, "A|REST|FIRST": b, "A|REST|REST": EMPTY_LIST}),
        ("A=<a, ...>", {"A|FIRST": a, "A|REST": OPEN_LIST}),
        ("A: < a . #r > B: #r", {"A|FIRST": a, "B": Leaf("same", "A|REST")}),
        ("B: #1 A: #1 a", {"A": a, "B": Leaf("same", "A")}),
        ("A: #1 +B C: #1", {"B": "+", "C": Leaf("same", "A")}),
        ("+AUX -INV", {"AUX": "+", "INV": "-"}),
        ("A: { a, b } B: ( )", {"A": Group("set", (a, b)), "B": Group("tuple", ())}),
        (
            "A=[3] B=['a']",
            {"A|FIRST": "3", "A|REST": EMPTY_LIST, "B|FIRST": a, "B|REST": EMPTY_LIST},
        ),
        ('A: "{number 3}"', {"A": Leaf("number", "3")}),
    ],
)
def test_notation(features, pairs):
    expected = {p: atom(v) if isinstance(v, str) else v for p, v in pairs.items()}
    assert entries(f"e: [ {features} ]") == [("e", expected)]


@pytest.mark.parametrize(
    "text",
    [
        "x: [ A: [ B: a ] ] y: [ A|B: b ]",
        "x: [\nA: [\nB: a\n]\n]\ny:\n[\nA|B: b ]",
        '\ufeff% ] " [\r\n\r\nx: [\r\n  A|B: a ] % y: [\r\ny: [ A|B: b ]\r\n',
        "\tx = [A=[B=a]]\n\ty = [A=[B=b]]",
        "% old line ends\rx: [ A|B: a ]\ry: [ A|B: b ]",
    ],
)
def test_layout_does_not_matter(text):
    assert entries(text) == [("x", {"A|B": a}), ("y", {"A|B": b})]


def test_entries_know_their_lines():
    text = "% two\n\nx: [\n  A: a ]\n  y: [ ]\n\nz: [ ]"
    assert [entry.line for entry in read(text).entries] == [3, 5, 7]


def test_leading_names_are_parents_or_the_declared_type():
    hierarchy = read(
        "e: [ noun & native & lex  C: a ]\n"
        "f: [ native & noun ]\n"
        "class noun: [ word  A: a ]\nclass native: [ B: b ]\nclass word: [ ]\n"
        "class: [ other ]"
    )
    assert {node.name: node.parents for node in hierarchy.classes} == {
        "entry": (),
        "word": ("entry",),
        "native": ("entry",),
        "noun": ("word",),
        "noun+native": ("noun", "native"),
    }
    assert list(full_entries(hierarchy)) == [
        {TYPE: atom("lex"), "A": a, "B": b, "C": a},
        {"A": a, "B": b},
        {TYPE: atom("other")},
    ]


def test_an_entry_fills_a_reentrancy_of_its_class_by_either_path():
    text = "class c: [ A: #1  B: #1 ]\ne: [ c  B|X: a ]"
    assert entries(text) == [("e", {"A|X": a, "B": Leaf("same", "A")})]


@pytest.mark.parametrize(
    ("text", "line", "column", "message"),
    [
        ("e: [\n  NUM sg ]", 2, 7, "unexpected 'sg'"),
        ("e: [ A: ]", 1, 9, "unexpected ']'"),
        ("e [ A: a ]", 1, 3, "unexpected '['"),
        ("[ A: a ]", 1, 1, "expected a name"),
        ("e: [ A: a ] ]", 1, 13, "unexpected ']'"),
        ("e: [\n  A: [ B: b ]\n\nf: [ ]", 1, 4, "this [ is never closed"),
        ('e: [ A: "a ]', 1, 9, "not closed"),
        ('e: [ A: "\\x" ]', 1, 9, "bad escape"),
        ('e: [ A: "\\ud800" ]', 1, 9, "bad escape"),
        ("e: [ A: a\n  A: b ]", 2, 6, "two values, a and b"),
        ("e: [ A: #1 a\n  B: #1 b ]", 2, 9, "two values, a and b"),
        ("e: [ A: #1 ]", 1, 9, "occurs only once"),
        ("e: [ A->(1) ]", 1, 7, "no earlier value"),
        ("e: [ A=(1)[], B=(1)[] ]", 1, 17, "marks two values"),
        ("e: [ A: #1 a  B: { #1 } ]", 1, 20, "set or tuple"),
        ("e: [ 'a|b': c ]", 1, 6, "cannot be empty or hold |"),
        ("e: [ a, b  C: c ]", 1, 6, "only one type"),
        ("type e: [ ]", 1, 0, "only class"),
        ("class c: [ ]\nclass c: [ ]", 2, 0, "already defined on line 1"),
        ("class c: [ d ]\nclass d: [ c ]", 1, 0, "inherits from itself"),
        ("class c: [ A: a ]\ne: [ c  A: b ]", 2, 0, "A is both a and b"),
        ("class c: [ A: a ]\nclass d: [ A: b ]\ne: [ c & d ]", 3, 0, "A is both"),
        ("class c: [ A: #1 a  B: #1 ]\ne: [ c  B: b ]", 2, 0, "two values"),
    ],
)
def test_errors_are_located(text, line, column, message):
    [(found_line, found_column, found_message)] = problems(text)
    assert (found_line, found_column) == (line, column)
    assert message in found_message


def test_all_errors_in_one_run():
    text = "a: [ X ] ]\nb: [ X: 1 ]\nc: [ X: [ Y: 1 ]\nd: [ X: 1  X: 2  Y: #1 ]\ne: [ X: : ]\n"
    assert [line for line, _, _ in problems(text)] == [1, 3, 4, 4, 5]


def test_entries_of_one_shape_are_each_checked():
    assert [line for line, _, _ in problems("a: [ X: 1  X: 1 ]\nb: [ X: 1  X: 2 ]\n")] == [2]


@pytest.mark.parametrize(
    "value",
    [
        "[ A: " * 101 + "a" + " ]" * 101,
        "[ A: " * 5000 + "a" + " ]" * 5000,
        "< " * 300 + "> " * 300,
        "".join(f"#{n} < " for n in range(300)) + "> " * 300,
        "{ " * 200 + "} " * 200,
        "{ [ A: " * 90 + "a" + " ] }" * 90,
        "< " + "a " * 5000 + ">",
        "[ " + "|".join("A" * 150) + ": a ]",
    ],
    ids=lambda value: f"{value[:8]}{len(value)}",
)
def test_nesting_past_the_limit_is_refused(value):
    assert "limit of" in problems(f"e: [ A: {value} ]")[0][2]


@pytest.mark.parametrize("unit", ['"', "'", '"\\', "a|", "|'a'", "[", "<("])
def test_a_long_run_of_one_sign_is_refused(unit):
    """A pattern that searched the run again at each sign would take hours here."""
    assert problems("e: [ A: " + unit * 200_000)[0][0] == 1


def test_nesting_up_to_the_limit_comes_back():
    text = "e: " + "[ t A: " * 100 + "a" + " ]" * 100
    assert entries(avm.write(read(text), Options()).decode()) == entries(text)


def plain_parse(text):
    """The pairs from one parse of the whole text, with no shared shape and no template."""
    reader = MatrixReader(grammar(), Source("in.avm", text.encode()), DIALECT)
    passage = reader.parse(text, 0)
    assert_parsed_as_by_lark("avm", reader, text)
    return [reader.build(item.children[-1], passage) for item in passage.tree.children]


@given(lexica)
def test_shapes_and_templates_equal_the_plain_parse(lexicon):
    text = avm.write(lexicon, Options()).decode()
    assert [entry.features for entry in read(text).entries] == plain_parse(text)


def test_the_sample_equals_its_plain_parse(samples):
    text = (samples / "morphs.avm").read_text()
    assert [entry.features for entry in read(text).entries] == plain_parse(text)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_only_an_opening_comment_gives_a_tables_columns(line_end):
    comment, entry = '% Table columns: ["id", "A"]', "e: [ A: a ]"
    assert read(comment + line_end + entry).layout == ("id", ("A",))
    assert read(entry + line_end + comment).layout is None


@pytest.mark.parametrize("pairs", ["SHARE: 50%, POS: n", "SHARE: 50% ", "A: b% POS: n", "A: b%c"])
def test_a_comment_does_not_swallow_part_of_an_entry(run, tmp_path, pairs):
    (tmp_path / "t.avm").write_text(f"a: [ {pairs}\n ]")
    result = run("convert", "t.avm", "--to", "csv")
    assert result.exit_code == 2
    assert f"t.avm:1:{6 + pairs.index('%')}: the % after" in result.stderr


def test_a_percent_sign_in_quotes_or_before_prose(run, tmp_path):
    text = "% 50%, or so\na: [ A: '50%', B: n% a noun\n C: \"\\textipa\" ]% done: yes\n"
    (tmp_path / "t.avm").write_text(text)
    [entry] = lexconv.read(tmp_path / "t.avm").entries
    assert [value.text for value in entry.features.values()] == ["50%", "n", "\textipa"]
