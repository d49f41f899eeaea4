import pytest
from hypothesis import given

from lexconv.errors import LexconvError
from lexconv.formats import fcfg
from lexconv.formats.common.matrix import MatrixReader
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import TYPE, Leaf
from lexconv.model.values import atom, string
from tests.avm.plain_parsing import assert_parsed_as_by_lark
from tests.fcfg.nltk_oracle import structures


def read(text):
    return fcfg.read(Source("g.fcfg", text.encode()), Options())


def problems(text):
    with pytest.raises(LexconvError) as caught:
        read(text)
    return [(problem.line, problem.column, problem.message) for problem in caught.value.problems]


def test_kinds_of_values():
    [entry] = read("\nV[+A, B=sg, C='sg', D=3, E='3', F=?x, G=<\\x. f(x)>]/NP -> 'w'").entries
    assert entry.line == 2
    assert entry.features == {
        TYPE: atom("V"),
        "A": atom("+"),
        "B": atom("sg"),
        "C": atom("sg"),
        "D": atom("3"),
        "E": string("3"),
        "F": Leaf("variable", "x"),
        "G": Leaf("expression", "\\x. f(x)"),
        "*slash*": atom("NP"),
    }


def test_what_gives_no_entry_is_reported():
    lexicon = read("S -> NP VP | VP\nPP -> 'to' NP\nN -> 'a' | 'a' 'b'  # two entries")
    assert [entry.name for entry in lexicon.entries] == ["a", "a b"]
    warning, note = lexicon.notes
    assert (warning.severity, warning.line) == ("warning", 2)
    assert note.message.endswith(": 2")


@pytest.mark.parametrize(
    ("text", "line", "column", "message"),
    [
        ("N[A=b -> 'a'", 1, 7, "unexpected"),
        ("N[A=b C=d] -> 'a'", 1, 7, "unexpected"),
        ("N[A=b, \\\n  C=] -> 'a'", 2, 5, "unexpected ']'"),
        ("N -> 'a", 1, 6, "not closed"),
        ("N[SEM=<f(x)] 'a'", 1, 7, "not closed"),
        ("N[A=b]", 1, 7, "'->'"),
        ("N | 'a'", 1, 3, "'->'"),
        ("N -> 'a' M -> 'b'", 1, 12, "unexpected"),
        ("%begin S", 1, 1, "unexpected '%'"),
        ("N[A=b, A=c] -> 'a'", 1, 10, "two values"),
        ("N[A->(1)] -> 'a'", 1, 4, "no earlier value"),
        ("N" + "[A=" * 999 + "b" + "]" * 999 + " -> 'a'", 1, 1, "limit of 100"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_are_located(text, line, column, message):
    [(found_line, found_column, found_message)] = problems(text)
    assert (found_line, found_column) == (line, column)
    assert message in found_message


def test_all_errors_in_one_run():
    assert [line for line, _, _ in problems("N[ -> 'a'\nN -> 'b'\nN] -> 'c'")] == [1, 3]


@given(structures(), structures())
def test_shapes_and_templates_equal_the_plain_parse(one, other):
    lines = [f"{text} -> 'w'" for text in (one, other, one.replace("sg", "pl").replace("X", "Y"))]
    for line, entry in zip(lines, read("\n".join(lines)).entries, strict=True):
        reader = MatrixReader(fcfg.grammar(), Source("g.fcfg", line.encode()), fcfg.DIALECT)
        passage = reader.parse(line, 0)
        assert_parsed_as_by_lark("fcfg", reader, line)
        assert reader.build(passage.tree.children[0].children[0], passage) == entry.features
