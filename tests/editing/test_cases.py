"""Edits that the chains meet too seldom for a quick run."""

from pathlib import Path

from tests.editing.evaluators import read

NOUNS = """\
NOUN: <cat> == n <sg> == "<root>" <pl> == "<root>" s.
Dog: <> == NOUN <root> == dog <gender> == m.
{}
#hide NOUN.
#show <gender> <sg> <pl>.
"""


def edited(run, name, text, *replacements, start=False):
    """Make the replacements in the file's table, and give the entries after the edit."""
    file, table, output = Path(name), Path("table.csv"), Path(f"new-{name}")
    file.write_text(text)
    assert run("convert" if start else "export", file, "-o", table).exit_code == 0
    for old, new in replacements:
        assert old in table.read_text()
        table.write_text(table.read_text().replace(old, new, 1))
    arguments = ("convert", table, "--start", file) if start else ("update", file, table)
    result = run(*arguments, "-o", output)
    assert result.exit_code == 0, result.stderr
    return {entry.name: entry.values for entry in read(output).entries}


def test_a_pointer_follows_a_rename_in_an_entry_that_is_edited_too(run):
    text = """<text><fvLib>
    <fs xml:id="dog"><f name="POS"><symbol value="n"/></f></fs>
    <fs xml:id="pup" corresp="#dog"><f name="POS"><symbol value="v"/></f></fs>
    </fvLib></text>"""
    entries = edited(run, "a.xml", text, ("dog,n", "hound,n"), ("pup,v", "pup,n"))
    assert entries == {"hound": {"POS": "n"}, "pup": {"POS": "n", "@corresp": "#hound"}}


def test_a_word_whose_last_built_form_is_emptied_keeps_its_class(run):
    text = NOUNS.format("Ox: <> == NOUN <root> == ox <pl> == oxen.")
    entries = edited(run, "a.dtr", text, ("ox,oxen", ",oxen"))
    assert entries["Ox"] == {"cat": "n", "root": "ox", "pl": "oxen"}


def test_start_does_not_take_an_entry_without_orthography_for_a_type(run):
    text = 'dog := noun & [ STEM < "dog" >, NUM sg ].\npro := noun & [ NUM pl ].\n'
    entries = edited(run, "a.tdl", text, (",sg", ",du"), start=True)
    assert list(entries) == ["dog", "pro"]
    assert Path("new-a.tdl").read_text() == text.replace("sg", "du")


def test_start_renames_an_entry_without_orthography(run):
    text = 'dog := noun & [ STEM < "dog" >, NUM sg ].\npro := noun & [ NUM pl ].\n'
    edited(run, "a.tdl", text, ("pro,", "they,"), start=True)
    assert Path("new-a.tdl").read_text() == text.replace("pro", "they")


def test_start_cuts_the_last_value_of_a_column(run):
    entries = edited(run, "a.dtr", NOUNS.format(""), (",m,", ",,"), start=True)
    assert "gender" not in entries["Dog"]


def test_a_new_word_does_not_follow_an_edit_through_a_rule_that_it_copies(run):
    text = NOUNS.format("Pup: <> == NOUN <root> == pup <gender> == Dog:<gender>.")
    entries = edited(run, "a.dtr", text, (",m,", ",f,"), ("Pup,", "Cub,m,cub,cub s,\nPup,"))
    assert [entries[name]["gender"] for name in ("Dog", "Pup", "Cub")] == ["f", "m", "m"]


def test_a_value_that_a_new_column_shows_does_not_follow_an_edit(run):
    text = NOUNS.format("Ox: <> == NOUN <root> == ox <use> == old.\nCow: <> == Ox <root> == cow.")
    entries = edited(
        run,
        "a.dtr",
        text,
        ("id,", "id,use,"),
        ("Dog,", "Dog,,"),
        ("Ox,", "Ox,rare,"),
        ("Cow,", "Cow,,"),
    )
    assert (entries["Ox"]["use"], entries["Cow"]["use"]) == ("rare", "old")
