import pytest

import lexconv
from lexconv.formats.datr.spelling import spell_path
from tests.sussex import needs_sussex, theorems

THEORY = """\
Base:
    <label> == the "<name>"
    <odd> == Gone.
Leaf:
    <> == Base
    <name> == 'New Town' {0}
    <nothing> == .
#show <label> <nothing> <odd>.
#hide Base.
"""
DUMP = "Leaf:<label> = the 'New Town' {0}.\nLeaf:<nothing> = .\n"


@pytest.fixture
def theory(tmp_path):
    (tmp_path / "t.dtr").write_text(THEORY)
    return tmp_path / "t.dtr"


def test_dump(run, theory):
    result = run("query", "t.dtr")
    assert (result.exit_code, result.stdout) == (0, DUMP)
    assert run("query", "-", "Leaf", stdin=THEORY).stdout == DUMP
    assert "".join(f"{answer}\n" for answer in lexconv.query(theory)) == DUMP


def test_a_dump_holds_as_goals(run, theory):
    theory.write_text(THEORY.replace("Gone", "x") + DUMP)
    assert run("check", "t.dtr").exit_code == 0


def test_an_undefined_query_gives_status_1(run, theory):
    result = run("query", "t.dtr", "Leaf:<x>", "Leaf:<nothing>?", "Nobody")
    assert (result.exit_code, result.stdout) == (1, "Leaf:<nothing> = .\n")
    assert "Leaf:<x> is undefined" in result.stderr


@pytest.mark.parametrize(
    ("path", "hint"),
    [
        *(
            (path, "; did you mean <'Gen Pl'>?")
            for path in ("Gen Pl", "pl gen", "gen_pl", "gem pl")
        ),
        ("'Gen Sg'", ""),
        ("voc", ""),
    ],
)
def test_a_path_that_is_nearly_right_gets_a_hint(run, path, hint):
    theory = "Arma: <'Gen Pl'> == armorum.\n#show <'Gen Sg'> <'Gen Pl'>."
    assert run("query", "-", f"Arma:<{path}>", stdin=theory).stderr.endswith(f"undefined{hint}\n")


@pytest.mark.parametrize("arguments", [["t.dtr", "Leaf:<x"], ["t.dtr", ""], ["none.dtr"], ["-"]])
def test_errors_give_status_2(run, theory, arguments):
    assert run("query", *arguments, stdin="% nothing").exit_code == 2


def test_trace(run, theory):
    assert run("query", "t.dtr", "Leaf:<label>", "--trace").stdout.splitlines() == [
        "% Leaf:<label>  by t.dtr:5: Leaf:<> == Base",
        '%   Base:<label>  by t.dtr:2: Base:<label> == the "<name>"',
        "%     Leaf:<name>  by t.dtr:6: Leaf:<name> == 'New Town' {0}",
        "Leaf:<label> = the 'New Town' {0}.",
    ]


def test_a_trace_shows_where_the_chain_ended(run, theory):
    lines = run("query", "t.dtr", "Leaf:<x>", "Leaf:<odd>", "--trace").stdout.splitlines()
    assert lines[1] == "%   Base:<x>  ends here: no equation of Base matches (t.dtr:1)"
    assert lines[-1] == "%     Gone:<odd>  ends here: no sentence defines Gone"


def test_an_unknown_node_is_named(run, theory):
    assert (
        "node Leef is not defined; did you mean Leaf?" in run("query", "t.dtr", "Leef:<a>").stderr
    )


def test_an_entry_is_found_by_its_name_in_the_lexicon(run):
    result = run("query", "-", "gehen:<past>", stdin="X_gehen: <past> == ging.")
    assert (result.stdout, result.stderr) == ("X_gehen:<past> = ging.\n", "")


def test_curly_quotes_are_pointed_out(run):
    result = run("query", "-", "A:<b>", stdin="% “<a>”\nA: <a> == x <b> == “<a>”.")
    assert ":2:20: warning: curly quotes are atoms" in result.stderr


def test_values_that_stand_in_comments_and_quotes_stay_there(run):
    text = "#show <a> <b>. #node n. n: <> == 1.\nA: <a> == 'x == y <b>' % == z\n<b> == w.\n"
    text += "B: <a> == n <b> == w. #hide n."
    assert run("query", "-", stdin=text).stdout.splitlines() == [
        *("A:<a> = 'x == y <b>'.", "A:<b> = w.", "B:<a> = 1.", "B:<b> = w.")
    ]


def test_a_call_gets_the_rest_of_the_path_and_the_global_context(run):
    text = """#show <sg> <pl> <root>. #hide Spell Noun.
    Spell: <> == <$x> == $x <> <own> == "<mark .>".
    Noun: <sg> == "<root>" <pl> == "<root s>".
    A: <> == Noun <root> == Spell:<a b>.
    B: <> == Noun <root> == Spell:<c .>.
    C: <> == Noun <root> == Spell:<d own .> <mark> == m."""
    lines = run("query", "-", stdin=text).stdout.splitlines()
    assert [line.split(" = ")[1] for line in lines] == [
        *("a b.", "a b s.", "a b.", "c.", "c.", "c.", "d m.", "d m.", "d m.")
    ]


def test_the_finnish_dump_is_part_of_ours(corpus, run):
    ours = run("query", corpus / "datr/finnish.dtr").stdout.splitlines()
    assert set((corpus / "datr/finnish.dump").read_text("utf-8").splitlines()) <= set(ours)


@needs_sussex
def test_sussex_agrees_on_every_finnish_theorem(corpus, tmp_path):
    file = corpus / "datr/finnish.dtr"
    ours = [answer[:3] for answer in lexconv.query(file)]
    shown = " ".join(map(spell_path, dict.fromkeys(path for _, path, _ in ours)))
    (tmp_path / "t.dtr").write_bytes(file.read_bytes() + f"\n#show {shown}.\n".encode())
    entries = {node for node, _, _ in ours}
    assert set(ours) == {found for found in theorems(tmp_path / "t.dtr") if found[0] in entries}
