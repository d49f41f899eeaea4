"""An edit of a person's theory changes only what was edited. The cases are model-written."""

import csv
import random
from pathlib import Path

import pytest

import lexconv
from lexconv.model.paths import UNRECORDED
from lexconv.model.unrecorded import unrecorded_cells
from tests.sussex import needs_sussex, theorems

NOUNS = """\
NOUN: <sg> == "<root>"  <pl> == "<root>" s.
Reciept: <> == NOUN <root> == reciept  % from the 1911 edition
   <gloss> == quittung <etym> == old french.
Bill: <> == NOUN <root> == bill <synonym> == "Reciept:<sg>".
Cat: <> == NOUN <root> == cat <gloss> == katze.
#hide NOUN.
#show <sg> <pl>.
"""


@pytest.fixture
def edited(run):
    """Runs a command on a theory and a table, and gives the new text."""

    def invoke(command, theory, table, **options):
        Path("old.dtr").write_text(theory, "utf-8")
        if callable(table):
            lexconv.export("old.dtr", "table.csv")
            table = table(Path("table.csv").read_text("utf-8"))
        Path("table.csv").write_text(table, "utf-8")
        if command == "start":
            result = run("convert", "table.csv", "--start", "old.dtr", "-o", "new.dtr")
            assert result.exit_code == 0, result.stderr
        else:
            getattr(lexconv, command)("old.dtr", "table.csv", "new.dtr", **options)
        return Path("new.dtr").read_text("utf-8")

    return invoke


def answers(*queries):
    found = lexconv.query("new.dtr", list(queries))
    return [None if each.value is None else " ".join(each.value) for each in found]


def flat(text):
    return " ".join(text.split())


def keeps_lines(old, new):
    lines = iter(new.splitlines())
    return all(line in lines for line in old.splitlines())


def test_a_new_path_shows_what_old_entries_had_there(edited):
    text = edited("add", NOUNS, "id,sg,pl,gloss\nHat,hat,hat s,hut\n")
    assert keeps_lines(NOUNS, text)
    assert answers("Hat:<gloss>", "Cat:<gloss>", "Bill:<gloss>") == ["hut", "katze", None]


def test_a_default_is_stopped_at_a_new_path_in_one_place(edited):
    theory = NOUNS.replace("NOUN: ", "NOUN: <> == none ").replace("<gloss> == quittung", "")
    text = edited("add", theory, "id,sg,pl,gloss\nHat,hat,hat s,hut\nPen,pen,pen s,\n")
    assert keeps_lines(theory, text) and text.count("== NO_FORM") == 1
    queries = "Hat:<gloss>", "Cat:<gloss>", "Bill:<gloss>", "Pen:<gloss>", "Bill:<other>"
    assert answers(*queries) == ["hut", "katze", None, None, "none"]


def test_a_renamed_entry_keeps_its_equations_and_the_references_follow(edited):
    theory = NOUNS + "Reciept: <etym> = old french.\nCat: <rhyme> == <Reciept:<root>> 'Reciept'.\n"
    text = edited(
        "update", theory, lambda t: t.replace("Reciept", "Receipt").replace("reciept", "receipt")
    )
    expected = theory.replace("Reciept:", "Receipt:").replace("reciept", "receipt")
    assert text == expected


def test_two_entries_swap_their_names(edited):
    theory = "{0}: <x> == 1 <r> == {1}:<x>.\n{1}: <x> == 2 <r> == {0}:<x>.\n#show <x>.\n"
    text = edited(
        "update", theory.format("A", "B"), lambda t: t.replace("A,1", "B,1").replace("B,2", "A,2")
    )
    assert text == theory.format("B", "A")


def test_an_entry_that_another_refers_to_goes_only_with_it(edited):
    with pytest.raises(lexconv.LexconvError, match=r"old.dtr:4:33: Bill refers to Reciept"):
        edited("update", NOUNS, "id,sg,pl\nBill,bill,bill s\n", remove_missing=True)
    text = edited("update", NOUNS, "id,sg,pl\nCat,cat,cat s\n", remove_missing=True)
    assert "Reciept" not in text and "katze" in text


def test_a_value_that_a_shorter_equation_gives_is_changed_beside_it(edited):
    theory = "N: <a x> == 1 <a y> == 2.\nW: <> == N <a> == 3 % mine\n.\n"
    theory += "#hide N.\n#show <a x> <a y>.\n"
    text = edited("update", theory, "id,a|x,a|y\nW,1,3\n")
    assert "<a> == 3" in text and "% mine" in text
    assert answers("W:<a x>", "W:<a y>", "W:<a z>") == ["1", "3", "3"]


def test_an_entry_whose_only_equation_goes_gets_the_new_one(edited):
    theory = "A: <x> == 1.\nB: <x> == 2 <y> == 3.\n#show <x> <y>.\n"
    edited("update", theory, "id,x,y\nA,,4\nB,2,3\n")
    assert answers("A:<x>", "A:<y>") == [None, "4"]


def test_a_form_that_a_referral_would_get_wrong_is_stated(edited):
    theory = 'N: <acc> == "<nom>" <dat> == "<root>" e.\nA: <> == N <root> == a <nom> == ax.\n'
    edited("add", theory + "#hide N.\n#show <nom> <acc> <dat>.\n", "id,nom,acc,dat\nB,ba,bu,b e\n")
    assert answers("B:<nom>", "B:<acc>", "B:<dat>") == ["ba", "bu", "b e"]


def test_an_emptied_cell_is_a_gap_and_the_entry_stays(edited, samples):
    theory = (samples / "english-verbs.dtr").read_text("utf-8")
    text = edited(
        "update", theory, lambda t: t.replace("dr i nk ing", "").replace("Walk,verb", "Walk,")
    )
    assert keeps_lines(theory, text)
    assert answers("Drink:<mor present participle>", "Walk:<syn cat>") == [None, None]


def test_a_whole_word_is_divided_by_the_rules(edited):
    theory = 'NOUN: <sg> == "<root>" a  <pl> == "<root>" ae.\nRosa: <> == NOUN <root> == ros.\n'
    text = edited("add", theory + "#hide NOUN.\n#show <sg> <pl>.\n", "id,sg,pl\nVia,via,viae\n")
    assert "Via: <> == NOUN <root> == vi ." in flat(text)


def test_whole_words_are_divided_by_a_class_that_has_no_entry_yet(edited):
    theory = 'N: <pl> == "<sg>" s.\n#hide N.\n#show <sg> <pl>.\n'
    text = edited("start", theory, "id,sg,pl\nDog,dog,dogs\nFox,fox,foxes\n")
    assert "Dog: <> == N <sg> == dog ." in flat(text)
    assert answers("Dog:<pl>", "Fox:<pl>") == ["dog s", "foxes"]


def test_a_word_that_others_inherit_from_is_renamed_and_changed(edited):
    theory = "Go: <cat> == v <past> == went.\nUndergo: <> == Go <pre> == under.\n"
    theory += "#show <cat> <past> <pre>.\n"
    text = edited("update", theory, lambda t: t.replace("Go,v,went", "Wend,v,wended"))
    assert text.startswith("Wend: <cat> == v <past> == wended.\nUndergo: <> == Wend ")
    assert answers("Undergo:<past>") == ["went"]


def test_an_irregular_word_leaves_the_others_as_they_are(edited):
    table = "id,sg,pl\nReciept,reciept,reciepts\nBill,bill,bill s\nCat,cat,cats\nBus,bus,bus es\n"
    assert keeps_lines(NOUNS, edited("start", NOUNS, table))
    assert answers("Cat:<pl>", "Bus:<pl>") == ["cat s", "bus es"]


def test_a_theory_in_which_an_entry_has_no_root(edited):
    theory = 'N: <stem> == "<root>" <sg> == "<stem>" <pl> == "<stem>" s.\n'
    theory += "A: <> == N <root> == a.\nB: <> == N <sg> == NO_FORM <pl> == bb.\n"
    theory += "NO_FORM: <_class gap> == .\n#hide N NO_FORM.\n#show <sg> <pl>.\n"
    assert keeps_lines(theory, edited("start", theory, "id,sg,pl\nA,a,a s\nB,,bb\nC,c,c s\n"))


def generated(seed):
    """A theory with spaced forms, and its table with more words, some of a new declension."""
    chance = random.Random(seed)
    cells = ["sg", "pl", "gen", "dat"][: chance.randint(2, 4)]

    def declension():
        affixes = ["{}", "{} s", "{} es", "{} e n", "ge {} t", "{} a", "un {}"]
        return ["{}", *(chance.choice(affixes) for _ in cells[1:])]

    known = [declension() for _ in range(chance.randint(1, 2))]
    theory = "".join(
        f"N{n}: {' '.join(f'<{c}> == {form}' for c, form in zip(cells, forms, strict=True))}.\n"
        for n, forms in enumerate(known)
    ).replace("{}", '"<root>"')
    rows, other = {}, declension()
    for number in range(chance.randint(6, 24)):
        root = "".join(chance.choices("bdklmr", k=2)) + "aiou"[number % 4] + "xyzvwq"[number // 4]
        forms = known[number % len(known)]
        if number < 4 or chance.random() < 0.3:
            theory += f"{root.title()}: <> == N{number % len(known)} <root> == {root}.\n"
        else:
            forms = chance.choice([forms, other, other, [*forms[:-1], "odd {} o"]])
        rows[root.title()] = {c: f.format(root) for c, f in zip(cells, forms, strict=True)}
    theory += f"#hide {' '.join(f'N{n}' for n in range(len(known)))}.\n"
    theory += f"#show {' '.join(f'<{cell}>' for cell in cells)}.\n"
    table = "".join(f"{name},{','.join(row.values())}\n" for name, row in rows.items())
    return theory, f"id,{','.join(cells)}\n{table}", rows


@pytest.mark.parametrize("seed", range(12))
def test_spaced_forms_stay_right_through_start(edited, seed):
    theory, table, rows = generated(seed)
    assert "{" not in edited("start", theory, table)
    entries = lexconv.flatten(lexconv.read("new.dtr")).entries
    assert {entry.name: entry.features for entry in entries} == rows


@needs_sussex
@pytest.mark.parametrize("command", ["start", "update"])
@pytest.mark.parametrize("seed", range(2))
def test_sussex_gives_the_table(edited, command, seed):
    theory, table, rows = generated(seed)
    edited(command, theory, table)
    assert {(n, p): " ".join(v) for n, (p,), v in theorems(Path("new.dtr").absolute())} == {
        (name, cell): form for name, row in rows.items() for cell, form in row.items()
    }


@needs_sussex
@pytest.mark.parametrize(
    ("command", "case"), [("start", "start"), ("start", "refuse72"), ("update", "refuse129")]
)
def test_sussex_gives_the_table_of_a_stored_case(edited, command, case):
    files = (Path(__file__).parent / f"cases/{case}.{suffix}" for suffix in ("dtr", "csv"))
    theory, table = (file.read_text("utf-8") for file in files)
    edited(command, theory, table, remove_missing=True)
    (_, *paths), *rows = csv.reader(table.splitlines())
    joint = " " if case == "start" else ""
    found = theorems(Path("new.dtr").absolute())
    given = {(node, "|".join(path)): joint.join(value) for node, path, value in found}
    # The theory gives the regular form for a cell that an entry lists as unrecorded.
    for entry in lexconv.read("new.dtr").entries:
        for path in unrecorded_cells(entry.features.get(UNRECORDED)):
            given.pop((entry.name, path), None)
    assert given == {
        (name, path): cell
        for name, *cells in rows
        for path, cell in zip(paths, cells, strict=True)
        if cell
    }
