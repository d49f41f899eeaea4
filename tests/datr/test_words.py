"""No word and no value of a theory is lost to a guess. The theories are model-written."""

import pytest

import lexconv
from tests.datr.test_reading import entries, read

NOUN = 'N: <cat> == n <pl> == "<root>" s.\n'
DOG = "Dog: <> == N <root> == dog.\n"
COUPLE = """Man: <> == N <root> == man <opposite> == Woman:<root>.
Woman: <> == N <root> == woman <opposite> == Man:<root>.
"""
OWN_RULES = """NOUN: <sg> == "<root>" a  <pl> == "<root>" ae.
Rosa: <> == NOUN <root> == ros.
Porta: <> == NOUN <root> == port.
#hide NOUN.
#show <sg> <pl>.
"""


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (NOUN + COUPLE + DOG, "Man Woman Dog"),
        (NOUN + COUPLE, "Man Woman"),
        (NOUN + COUPLE + "Dog: <> == N <root> == dog <gender> == m.", "Man Woman Dog"),
        (
            NOUN + DOG + "House: <> == N <root> == house.\n"
            'Doghouse: <> == N <root> == "Dog:<root>" "House:<root>".',
            "Dog House Doghouse",
        ),
        (
            NOUN + "Book: <> == N <root> == kitab.\n"
            'Library: <> == N <root> == "Book:<root>" xana.\n'
            'Librarian: <> == N <root> == "Library:<root>" ci.',
            "Book Library Librarian",
        ),
        (
            NOUN + DOG + "UN: <> == N <root> == un. Cat: <> == N <root> == cat <a> == UN:<pl>.",
            "Dog UN Cat",
        ),
        (NOUN + DOG + "Token: <> == Dog <number> == pl.", "Dog Token"),
        (
            'Noun: <cat> == noun <pl> == "<root>" Endings:<"<gender>">. Endings: <masc> == i.\n'
            "Masc: <> == Noun <gender> == masc. Lupo: <> == Masc <root> == lup.",
            "Lupo",
        ),
        (
            'Noun: <cat> == n. First: <> == Noun <sg> == "<root>" a.\n'
            "Rosa: <> == Noun <mor> == First:<> <root> == ros.",
            "Rosa",
        ),
        (DOG + "#eof\n", "Dog"),
        (DOG + "# eof % the end\nCat: <root> == cat.", "Dog"),
        (DOG + "#eof.\nIt's only notes from here.", "Dog"),
    ],
)
def test_the_words_are_the_entries(text, names):
    assert list(entries(read(text))) == names.split()


@pytest.mark.parametrize(
    ("text", "doubtful", "hidden"),
    [
        ("Rosa: <sg> == ros Ending:<sg>.\nEnding: <sg> == a.", "Ending", "Ending"),
        (
            NOUN + DOG + "Pup: <> == Dog <age> == young.\nWhelp: <> == Pup <style> == old.",
            "Pup",
            "N",
        ),
    ],
)
def test_where_nothing_decides_hide_does(text, doubtful, hidden):
    with pytest.raises(lexconv.LexconvError, match=rf"(?s)t.dtr:\d:1: .* use {doubtful},.*#hide"):
        read(text)
    assert (doubtful in entries(read(f"{text}\n#hide {hidden}."))) == (doubtful != hidden)


@pytest.mark.parametrize(
    "text",
    [
        "Dog:<root> = dog.\nCat:<root> == cat.",
        NOUN + "Ox: <> == N <root> == ox <pl> = oxen.",
        NOUN + DOG + "Dog:<gloss> = canine.",
    ],
)
def test_a_value_in_a_goal_is_not_dropped(text):
    with pytest.raises(lexconv.LexconvError, match="write == to give this value"):
        read(text)


def test_a_test_that_fails_is_only_a_warning():
    notes = read(NOUN + DOG + "Dog:<pl> = dog s. Dog:<cat> = v.").notes
    warnings = [note.message for note in notes if note.severity == "warning"]
    assert warnings == ["goal fails: Dog:<cat> is n"]


@pytest.mark.parametrize(
    ("rules", "forms"),
    [
        ('N: <f $c> == "<root>" S:<$c>. S: <nom> == us <gen> == i.', {"nom": "us", "gen": "i"}),
        ('N: <f $c> == "<root>" S:<$c>. S: <> == T. T: <nom> == us.', {"nom": "us"}),
        ('N: <f $c> == "<root>" S:<m $c>. S: <m nom> == us <f gen> == ae.', {"nom": "us"}),
        ('N: <f $c> == "<root>" o.', {"$c": "o"}),
    ],
)
def test_a_variable_without_a_range_gives_its_paths(rules, forms):
    pairs = entries(read(f"{rules} Servus: <> == N <root> == serv."))["Servus"]
    assert pairs == {"root": "serv", **{f"f|{case}": f"serv {end}" for case, end in forms.items()}}


def test_a_value_at_the_empty_path_is_kept():
    assert entries(read("And: <> == und.")) == {"And": {"_value": "und"}}


@pytest.mark.parametrize("row", ["Via,via,viae", "Via,vi a,vi ae"])
def test_add_joins_the_atoms_of_a_form(run, tmp_path, row):
    (tmp_path / "t.dtr").write_text(OWN_RULES)
    (tmp_path / "new.csv").write_text(f"id,sg,pl\n{row}\n")
    assert run("add", "t.dtr", "new.csv", "-o", "more.dtr").exit_code == 0
    assert "Via:\n    <> == NOUN\n    <root> == vi\n.\n" in (tmp_path / "more.dtr").read_text()
    assert "Via,vi a,vi ae" in run("convert", "more.dtr", "--to", "csv").stdout


def test_add_keeps_an_irregular_form_and_stays_above_eof(run, tmp_path):
    (tmp_path / "t.dtr").write_text(OWN_RULES + "#eof\nnotes\n")
    (tmp_path / "new.csv").write_text("id,sg,pl,gloss\nDea,dea,deabus,goddess\n")
    assert run("add", "t.dtr", "new.csv", "-o", "more.dtr").exit_code == 0
    assert (tmp_path / "more.dtr").read_text().endswith("#eof\nnotes\n")
    row = run("convert", "more.dtr", "--to", "csv").stdout.splitlines()[-1]
    assert row.replace(" ", "") == "Dea,dea,deabus,goddess"
