"""`--start` with a DATR theory that a person wrote or edited."""

import random
from pathlib import Path

import pytest

import lexconv
from tests.sussex import needs_sussex, theorems

NOUNS = """\
% Nouns, with a gloss that is not shown.
NOUN: <cat> == n <pl> == "<sg>" s.

% A pet.
Dog: <> == NOUN <sg> == dog <gloss> == hound. % common
House: <> == NOUN <sg> == house.
Doghouse: <> == NOUN <sg> == "Dog:<sg>" "House:<sg>".
#hide NOUN.
#show <cat> <sg> <pl>.
"""
HEADER = "id,cat,sg,pl\n"
DOG, HOUSE = "Dog,n,dog,dog s\n", "House,n,house,house s\n"
DOGHOUSE = "Doghouse,n,dog house,dog house s\n"


def joined(lexicon):
    """The entries by name, with the atoms of each value joined."""
    return {e.name: {p: v.replace(" ", "") for p, v in e.features.items()} for e in lexicon.entries}


@pytest.fixture
def started(run):
    """Converts a table with a theory as --start, and gives the new text."""

    def invoke(theory, table, **options):
        Path("old.dtr").write_bytes(theory.encode())
        Path("table.csv").write_text(table, "utf-8")
        done = lexconv.convert("table.csv", "new.dtr", start="old.dtr", **options)
        assert joined(lexconv.flatten(lexconv.read("new.dtr"))) == joined(done.lexicon)
        return Path("new.dtr").read_bytes().decode()

    return invoke


@pytest.fixture
def verbs(run, samples):
    """Gives the sample theory, and the lines of its table."""
    lexconv.convert(samples / "english-verbs.dtr", "verbs.csv")
    rows = Path("verbs.csv").read_text("utf-8-sig").splitlines(keepends=True)
    return (samples / "english-verbs.dtr").read_text("utf-8"), rows


def answer(query):
    [found] = lexconv.query("new.dtr", query)
    return " ".join(found.value)


def test_an_unedited_table_gives_the_same_text(started, verbs):
    theory, rows = verbs
    assert started(theory, "".join(rows)) == theory


def test_a_published_theory_is_unchanged_and_no_class_is_reported(run, corpus):
    theory = corpus / "datr/finnish.dtr"
    lexconv.convert(theory, "nouns.csv")
    done = lexconv.convert("nouns.csv", "new.dtr", start=theory)
    assert Path("new.dtr").read_bytes() == theory.read_bytes()
    assert not [note for note in done.notes if note.severity == "warning"]


@needs_sussex
def test_sussex_answers_the_old_queries_as_before(started, verbs):
    theory, (header, _, *rows) = verbs
    # Sussex prints what it finds for a goal.
    theory = theory[: theory.index("% Goals")] + theory[theory.index("#hide") :]
    rows.append("Cry,verb,subject,cr y,cr ies,cr ying,cr ied,cr ied\n")
    text = started(theory, header + "".join(sorted(rows)).replace("slept,slept", "slept,sleeped"))
    more = "#show <root> <last> <onset> <mor past tense> <syn args first>.\n"
    Path("before.dtr").write_text(theory + more)
    Path("after.dtr").write_text(text + more)
    before, after = (set(theorems(Path(name).absolute())) for name in ("before.dtr", "after.dtr"))
    edited = "Sleep", ("mor", "past", "participle")
    assert {each for each in before - after if each[0] != "Walk"} == {(*edited, ("slept",))}
    assert {each for each in after - before if each[0] != "Cry"} == {(*edited, ("sleeped",))}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_theory_keeps_its_own_order(started, seed, line_end):
    rows = random.Random(seed).sample([DOG, HOUSE, DOGHOUSE], 3)
    theory = NOUNS.replace("\n", line_end)
    assert started(theory, HEADER + "".join(rows)) == theory


def test_an_entry_that_another_needs_is_hidden(started):
    assert "House:" not in started(NOUNS, HEADER + DOG)
    text = started(NOUNS, HEADER + DOGHOUSE)
    assert text.startswith(NOUNS.partition("#hide")[0])
    assert [entry.name for entry in lexconv.read("new.dtr").entries] == ["Doghouse"]
    assert answer("Doghouse:<pl>") == "dog house s"


def test_columns_come_and_go_without_changing_a_query(started):
    text = started(NOUNS, "id,sg,pl,size\nDog,dog,dog s,small\n")
    assert "#show <sg> <pl>." in text
    assert [answer(f"Dog:<{path}>") for path in ("cat", "gloss", "size")] == ["n", "hound", "small"]


def test_whole_words_are_built_by_the_rules(started, verbs):
    theory, (header, *_) = verbs
    rows = "Love,verb,subject object,love,loves,loving,loved,loved\n"
    rows += "Cry,verb,subject,cry,cries,crying,cried,cried\n"
    text = " ".join(started(theory, header + rows).split())
    assert "Love: <> == VERB <syn> == TRANSITIVE <root> == lov <last> == e ." in text
    assert "Cry: <> == VERB <root> == cr <last> == y ." in text


def test_a_theory_gets_no_directive_that_it_does_not_need(started):
    theory = 'N: <pl> == "<sg>" s.\nDog: <> == N <sg> == dog.\n'
    assert "#" not in started(theory, "id,sg,pl\nCat,cat,cat s\nDog,dog,dog s\n")


def test_classes_are_added_to_a_theory_without_entries(started):
    theory = "% Mine.\nWORD: <lang> == de.\n\nNOUN: <> == WORD <pos> == noun <note> == <pos>.\n"
    theory += "#hide WORD NOUN.\n#show <lang> <pos>.\n"
    table = "id,lang,pos,kind,ending,umlaut\n" + "".join(
        f"{name}{number},de,noun,{cells}\n"
        for name, cells in (("A", "weak,en,-"), ("B", "strong,es,+"))
        for number in range(20)
    )
    for effort, below_noun in ((0, 0), (None, 2)):
        text = started(theory, table, effort=effort)
        assert set(theory.splitlines()) <= set(text.splitlines())
        classes = lexconv.read("new.dtr").classes
        assert sum(node.parents == ("NOUN",) for node in classes) == below_noun
        assert answer("B3:<note>") == "noun"


def test_a_comment_on_an_entry_of_an_earlier_output_stays(started, samples):
    lexconv.convert(samples / "verbs.csv", "verbs.dtr")
    theory = Path("verbs.dtr").read_text("utf-8").replace("X_rennen:", "% Checked.\nX_rennen:")
    assert "% Checked." in theory
    assert started(theory, (samples / "verbs.csv").read_text("utf-8")) == theory


def test_a_goal_that_an_edit_breaks_is_reported(run, verbs, samples):
    Path("table.csv").write_text("".join(verbs[1]).replace("carr ies", "carr ys"))
    done = lexconv.convert("table.csv", "new.dtr", start=samples / "english-verbs.dtr")
    assert any("Carry:<mor present third>" in note.message for note in done.notes)


def test_a_loaded_file_must_be_found_from_the_output(run):
    Path("out").mkdir()
    Path("noun.dtr").write_text("NOUN: <cat> == n.\n")
    Path("old.dtr").write_text("#load noun.\nDog: <> == NOUN <sg> == dog.\n")
    Path("table.csv").write_text("id,cat,sg\nDog,n,hound\n")
    lexconv.convert("table.csv", "new.dtr", start="old.dtr")
    assert Path("new.dtr").read_text() == "#load noun.\nDog: <> == NOUN <sg> == hound.\n"
    with pytest.raises(lexconv.LexconvError, match="cannot load"):
        lexconv.convert("table.csv", "out/new.dtr", start="old.dtr")
