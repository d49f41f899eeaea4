"""Labels, defaults and constraints as in the Guidelines, and what is said about classes."""

from pathlib import Path

import pytest

from lexconv.errors import LexconvError
from lexconv.formats import tei
from lexconv.formats.common.options import Options
from lexconv.model import DOC, About, Hierarchy, Node
from lexconv.model.values import atom, string
from lexconv.verification import verify
from tests.strategies import lexicon_of
from tests.tei.documents import alt, case, check, declare, entries, f, read, source, symbol, write

TRUE, FALSE = '<binary value="true"/>', '<binary value="false"/>'
LABEL = '<vLabel name="L">{}</vLabel>'


def test_the_labels_of_a_copied_feature_are_its_own():
    assert entries(case("label-in-copy"))["b"] == {"A": "x", "B": "{node empty}"}
    assert entries(case("label-in-feats"))["a"] == {"A": "x", "B": "y"}
    library = f'<fLib><f xml:id="a" name="A">{LABEL.format(symbol("x"))}</f></fLib>'
    nested = f'<fs feats="#a">{f("B", LABEL.format(symbol("y")))}</fs>'
    assert entries(f'{library}<fs n="e">{f("X", nested)}</fs>')["e"] == {"X|A": "x", "X|B": "y"}


def test_a_feature_without_a_value_takes_its_default():
    assert [pairs["N"] for pairs in entries(case("empty-f")).values()] == ["sg"] * 3


def test_a_truth_value_in_a_constraint_says_whether_a_feature_has_a_value():
    assert check(case("presence-constraint")) == []
    found = entries(case("presence-constraint"))
    assert [pairs.get("SUB") for pairs in found.values()] == ["tr", None]


def constrained(condition, consequent, stated, default=""):
    features = declare("K", alt("a", "b"), True) + declare("S", alt("x", "y"), True, default)
    features += declare("T", f"<vAlt>{TRUE}{FALSE}</vAlt>", True)
    rule = f"<fsConstraints><cond>{condition}<then/>{consequent}</cond></fsConstraints>"
    return (
        f'<fsDecl type="t" rend="class">{features}{rule}</fsDecl><fs n="e" type="t">{stated}</fs>'
    )


@pytest.mark.parametrize(
    ("parts", "pairs"),
    [
        ((f("K", "a"), f("S", TRUE), f("K", "a")), {"K": "a", "S": "{alt x|y}"}),
        ((f("K", "a"), f("S", TRUE), f("K", "a"), symbol("y")), {"K": "a", "S": "y"}),
        ((f("K", "a"), f("S", FALSE), f("K", "a"), symbol("y")), {"K": "a"}),
        ((f("S", TRUE), f("K", "a"), f("S", "x")), {"K": "a", "S": "x"}),
        ((f("S", TRUE), f("K", "a"), ""), {}),
        ((f("S", FALSE), f("K", "a"), ""), {"K": "a"}),
        ((f("S", FALSE), f("K", "a"), "", symbol("y")), {"S": "y"}),
        ((f("K", "a"), f("T", FALSE), f("K", "a")), {"K": "a", "T": "{binary false}"}),
    ],
)
def test_presence_on_either_side_of_a_constraint(parts, pairs):
    assert entries(constrained(*parts)) == {"e": pairs}


def test_a_value_that_a_constraint_forbids_is_refused():
    with pytest.raises(LexconvError, match="S has a value, but the constraint on line 1"):
        read(constrained(f("K", "a"), f("S", FALSE), f("K", "a") + f("S", "x")))


def test_only_check_warns_of_an_undeclared_feature():
    [problem] = check(case("misspelt-feature"))
    assert problem.severity == "warning"
    assert "no <fDecl> for NMU; did you mean NUM?" in problem.message
    assert read(case("misspelt-feature")).notes == []


def test_add_declares_a_new_feature(run, samples, validate):
    Path("new.csv").write_text("id,POS,GENDER,NEW\nvia,noun,fem,x\n")
    Path("old.csv").write_text("id,POS,GENDER\n" + "a,noun,fem\nb,verb,masc\n" * 3)
    assert run("convert", "old.csv", "--method", "tdas", "-o", "a.xml").exit_code == 0
    assert run("add", "a.xml", "new.csv", "-o", "b.xml").exit_code == 0
    validate(data := Path("b.xml").read_bytes())
    assert b'<fDecl name="NEW"' in data
    assert check(data) == []


def test_a_range_beside_text_that_has_an_attribute():
    """The entry gives the text of a node whose feature, like a range, comes from its class."""
    genders = {"c": "mf", "d": "mf", "e": "n"}
    classes = [Node("r", (), {}), *(Node(c, ("r",), {"form|orth|@lang": c}) for c in genders)]
    members = [
        Node(c + g, (c,), {"form|orth": f"{c} {g}", "form|gen": g})
        for c in genders
        for g in genders[c]
    ]
    hierarchy = Hierarchy(classes, members)
    data = write(hierarchy)
    assert b"<vAlt>" in data
    verify(hierarchy, read(data))


@pytest.mark.parametrize("in_dictionary", [False, True])
@pytest.mark.parametrize("doc", ["dog", "a dog", ' two\n  <lines> "x"\n', string("dog")], ids=repr)
def test_a_docstring_comes_back(validate, doc, in_dictionary):
    lexicon = lexicon_of([("e", {"form|orth": "e", DOC: doc})])
    lexicon.tei_frame = lexicon.tei_frame._replace(is_dictionary=in_dictionary)
    validate(data := write(lexicon))
    assert (b"<orth>" in data) == in_dictionary
    text = doc if isinstance(doc, str) else doc.text
    assert read(data).entries[0].features[DOC] in (text, string(text))


COMMENTED = f"""<fsdDecl><!-- Of another. --><fsDecl type="r">{declare("P", symbol("p"))}</fsDecl>
    <!-- Reviewed.
         Twice. -->
    <!-- 7 entries: a -->
    <fsDecl type="c" baseTypes="r"><fsDescr>The <hi>a</hi>-stems,
      all of them.</fsDescr>{declare("X", symbol("a"))}</fsDecl></fsdDecl>"""


def test_comments_and_descriptions_stay_with_their_class(validate):
    hierarchy = read(f'{COMMENTED}<fs n="e" type="c"/>')
    comment = ("Reviewed.", "Twice.", "7 entries: a")
    assert hierarchy.classes[1].about == About(comment, "The a-stems,\nall of them.")
    validate(once := write(hierarchy))
    assert [once.count(text) for text in (b"Reviewed.", b"a-stems", b"7 entries")] == [1, 1, 0]
    assert write(read(once)) == once


def test_declarations_alone_are_classes_where_only_those_are_wanted():
    hierarchy = tei.read(source(COMMENTED), Options(for_classes=True))
    assert hierarchy.classes == [
        Node("r", (), {"P": atom("p")}),
        Node("c", ("r",), {"X": atom("a")}),
    ]
    assert hierarchy.entries == []
