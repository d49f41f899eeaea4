import csv
import difflib
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import lexconv
from lexconv.cli import main

SAMPLES = Path(__file__).parents[2] / "samples"
LEXICON = SAMPLES / "grammar/lexicon.tdl"
CONFIG = next((SAMPLES / "grammar").rglob("config.tdl"))
SUFFIXES = ["tdl", "dtr", "avm", "xml"]


def exported(originals, folder, command=lexconv.convert, **options):
    command(originals, folder / "table.csv", **options)
    with (folder / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def saved(rows, folder):
    with (folder / "edited.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder / "edited.csv"


def put(rows, name, header, value):
    column = next(n for n, each in enumerate(rows[0]) if each.startswith(header))
    next(row for row in rows if row[0] == name)[column] = value


def updated(original, rows, folder, **options):
    """Give the lines that go and come, without their indentation."""
    output = folder / f"new{original.suffix}"
    lexconv.update(original, saved(rows, folder), output, **options)
    old, new = (file.read_text("utf-8").splitlines() for file in (original, output))
    lines = list(difflib.unified_diff(old, new, n=0))[2:]
    return [line[0] + line[1:].strip() for line in lines if line[0] != "@"]


@pytest.mark.parametrize(
    ("original", "only"),
    [
        ("grammar/lexicon.tdl", []),
        ("grammar/lexicon.tdl", ["ORTH"]),
        ("pronouns.tdl", []),
        ("english-verbs.dtr", []),
        ("latin-nouns.xml", []),
        ("morphs.avm", []),
        ("morphs.avm", ["SYN"]),
    ],
)
def test_an_unedited_table_gives_the_same_bytes(original, only, tmp_path):
    rows = exported(SAMPLES / original, tmp_path, only=only)
    output = tmp_path / Path(original).name
    assert lexconv.update(SAMPLES / original, saved(rows, tmp_path), output).changes == []
    assert output.read_bytes() == (SAMPLES / original).read_bytes()


@pytest.mark.parametrize("grammar", [None, CONFIG])
@pytest.mark.parametrize(
    ("name", "header", "value", "lines"),
    [
        ("a_det", "KEYREL|PRED", "_an_q", ['-KEYREL.PRED "_a_q",', '+KEYREL.PRED "_an_q",']),
        ("a_det", "ORTH", "a few", ['-[ ORTH < "a" >,', '+[ ORTH < "a", "few" >,']),
        ("a_det", "HEAD|COUNT", "-", ["-HEAD.COUNT +,", "+HEAD.COUNT -,"]),
        ("a_det", "HEAD|COUNT", "", ["-HEAD.COUNT +,"]),
        ("the_det", "HEAD|COUNT", "+", ["+HEAD.COUNT +,"]),
        ("the_det", "{type}", "noun-word", ["-the_det := det-word &", "+the_det := noun-word &"]),
        ("the_det", "id", "the_q", ["-the_det := det-word &", "+the_q := det-word &"]),
        (
            "the_det",
            "{doc}",
            "Definite.",
            ['-KEYREL.PRED "_the_q" ].', '+KEYREL.PRED "_the_q" ]', '+"""Definite.""".'],
        ),
    ],
)
def test_one_cell_of_a_tdl_lexicon(name, header, value, lines, grammar, tmp_path):
    rows = exported(LEXICON, tmp_path)
    put(rows, name, header, value)
    assert updated(LEXICON, rows, tmp_path, grammar=grammar) == lines


def test_a_docstring_is_changed_and_removed(tmp_path):
    original = tmp_path / "a.tdl"
    original.write_text('a := t & [ F x ] """One.""".\nb := t & [ F y ] """Two.""".\n')
    rows = exported(original, tmp_path)
    put(rows, "a", "{doc}", "First.")
    put(rows, "b", "{doc}", "")
    assert updated(original, rows, tmp_path)[2:] == [
        '+a := t & [ F x ] """First.""".',
        "+b := t & [ F y ].",
    ]


def test_a_shared_value_is_edited_through_a_part_of_the_table(tmp_path):
    rows = exported(SAMPLES / "morphs.avm", tmp_path, only="SYN")
    put(rows, "Arzt", "SYN|LOC|HEAD|GENDER", "fem")
    assert updated(SAMPLES / "morphs.avm", rows, tmp_path) == [
        "-HEAD: #1 [ GENDER: masc ]",
        "+HEAD: #1 [ GENDER: fem ]",
    ]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_entries_are_changed_added_and_removed_under_classes(suffix, tmp_path):
    original = tmp_path / f"verbs.{suffix}"
    lexconv.convert(SAMPLES / "verbs.csv", original)
    rows = exported(original, tmp_path)
    put(rows, "rennen", "FRAME", "nom, acc")
    assert sum(line[0] == "-" for line in updated(original, rows, tmp_path)) == 1
    put(rows, "nennen", "FRAME", "new")
    put(rows, "kennen", "CLASS", "weak")
    put(rows, "nennen", "PARTICIPLE", "genennt")
    put(rows, "sterben", "ABLAUT", "")
    rows[1][0], rows[-1] = "anders", ["neu", *rows[3][1:]]
    updated(original, rows, tmp_path, remove_missing=True)
    assert lexconv.diff(tmp_path / "edited.csv", tmp_path / f"new.{suffix}") == []


def test_datr_overrides_what_tdl_must_move_for(tmp_path):
    texts = {
        "dtr": "N: <g> == m.\nA:\n  <> == N\n  <x> == a.\nB: <> == N <x> == b.\n#hide N.\n",
        "tdl": ":begin :type.\nn := *top*.\nm-n := n & [ g m ].\nf-n := n & [ g f ].\n"
        ":end :type.\n:begin :instance.\n"
        "A := m-n & [ x a ].\nB := f-n & [ x b ].\n:end :instance.\n",
    }
    lines = {"dtr": ["+<g> == f"], "tdl": ["-A := m-n & [ x a ].", "+A := f-n & [ x a ]."]}
    for suffix, text in texts.items():
        (original := tmp_path / f"a.{suffix}").write_text(text)
        rows = exported(original, tmp_path)
        put(rows, "A", "g" if "g" in rows[0] else "G", "f")
        assert updated(original, rows, tmp_path) == lines[suffix]


def test_a_datr_entry_keeps_what_it_inherited_from_an_edited_one(tmp_path):
    original = tmp_path / "a.dtr"
    original.write_text(
        "Mow:\n  <past> == ed\n  <x> == m.\nSew:\n  <> == Mow\n  <x> == s.\n#show <past> <x>.\n"
    )
    rows = exported(original, tmp_path)
    put(rows, "Mow", "past", "t")
    assert updated(original, rows, tmp_path) == ["-<past> == ed", "+<past> == t", "+<past> == ed"]


def test_a_path_that_a_shorter_one_answered_for_gets_its_own_equation(tmp_path):
    original = tmp_path / "a.dtr"
    text = (SAMPLES / "english-verbs.dtr").read_text("utf-8")
    original.write_text(text.replace("== sleep\n", "== sleep\n    <gloss> == rest\n"))
    rows = exported(original, tmp_path)
    put(rows, "Sleep", "mor|past", "sleeped")
    assert updated(original, rows, tmp_path) == [
        "-<mor past> == slept",
        "+<mor past> == sleeped",
        "+<mor past participle> == slept",
    ]


def test_a_datr_entry_leaves_its_class_only_for_fewer_exceptions(tmp_path):
    original = tmp_path / "a.dtr"
    rules = " ".join(f'<{cell}> == "<root>" END:<"<last>" {cell}>' for cell in "abc")
    original.write_text(
        f"END: <> == s <e a> == es <e b> == ed <e c> == en.\nONE: <last> == x {rules}.\n"
        f"TWO: <last> == x {rules}.\nP: <> == ONE <root> == p <last> == e.\n"
        "Q:\n<> == TWO\n<root> == q\n<last> == e\n.\n#hide END ONE TWO.\n#show <a> <b> <c>.\n"
    )
    rows = exported(original, tmp_path)
    put(rows, "Q", "a", "odd")
    put(rows, "Q", "b", "odder")
    assert updated(original, rows, tmp_path) == ["+<a> == odd", "+<b> == odder"]


def test_a_dictionary_entry_keeps_its_markup(tmp_path):
    entry = '<entry xml:id="e1"><form><orth xml:lang="{}">Tag</orth></form><note>{}</note></entry>'
    original = tmp_path / "a.xml"
    original.write_text(
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>\n'
        f"{entry.format('de', 'day')}\n</body></text></TEI>"
    )
    rows = exported(original, tmp_path)
    put(rows, rows[1][0], "note", "a day")
    put(rows, rows[1][0], "form|orth|@lang", "gsw")
    assert updated(original, rows, tmp_path)[1:] == ["+" + entry.format("gsw", "a day")]
    rows = exported(original, tmp_path)
    renamed = "+" + entry.format("de", "day").replace("Tag", "Daag")
    rows[1][rows[0].index("form|orth")] = "Daag"
    assert updated(original, rows, tmp_path)[1:] == [renamed]
    rows[1][0] = "Daag"
    assert updated(original, rows, tmp_path)[1:] == [renamed]


def test_several_originals_go_to_a_folder(tmp_path):
    (tmp_path / "more").mkdir()
    one, two = tmp_path / "a.tdl", tmp_path / "more/b.tdl"
    one.write_bytes(b"; Nouns\r\na := t & [ F x ].\r\n\r\nb := t & [ F y ].\r\n")
    two.write_bytes(b"c := t & [ F x ]. ; rare\n")
    table = saved([["id", "{type}", "F"], *map(list, ["atx", "ctx", "dtz"])], tmp_path)
    arguments = ["update", one, two, table, "--remove-missing", "-o", tmp_path / "out"]
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert f"{one}:4:1: removed b" in result.output
    assert "changed 0 entries, added 1, removed 1" in result.output
    assert (tmp_path / "out/a.tdl").read_bytes() == b"; Nouns\r\na := t & [ F x ].\r\n"
    added = b"\nd := t &\n  [ F z ].\n"
    assert (tmp_path / "out/more/b.tdl").read_bytes() == two.read_bytes() + added


TWICE = "a := t & [ F x ].\na :+ [ G g ].\nb := t & [ F y ].\nA := t & [ F z ].\na :+ [ H h ].\n"


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ([], "b := t & [ F y ].\n"),
        (["c", "t", "z", "", "h"], TWICE.replace("a :", "c :").replace("A :", "c :")),
        (["A", "t", "z", "new", "h"], TWICE.replace("H h", "H h, G new")),
    ],
)
def test_an_entry_that_is_defined_twice_is_removed_renamed_and_edited(row, text, tmp_path):
    original, output = tmp_path / "a.tdl", tmp_path / "new.tdl"
    original.write_text(TWICE)
    rows = [["id", "{type}", "F", "G", "H"], ["b", "t", "y", "", ""], *filter(None, [row])]
    notes = lexconv.update(original, saved(rows, tmp_path), output, remove_missing=True).notes
    assert output.read_text().lstrip() == text
    assert [(note.line, f"{original}:4" in note.message) for note in notes] == [(1, True)]


def test_a_shadowed_definition_goes_from_another_original_but_not_from_an_include(tmp_path):
    one, two = tmp_path / "one.tdl", tmp_path / "two.tdl"
    one.write_text("b := t & [ F y ].\na := t & [ F x ].\n")
    two.write_text("c := t & [ F y ].\na := t & [ F z ].\n")
    table = saved([["id", "{type}", "F"], [*"bty"], [*"cty"]], tmp_path)
    lexconv.update([one, two], table, tmp_path / "out", remove_missing=True)
    assert (tmp_path / "out/one.tdl").read_text() == "b := t & [ F y ].\n"
    two.write_text(':include "one".\n' + two.read_text())
    with pytest.raises(lexconv.LexconvError, match=r"one.tdl:2:1: a is defined here too"):
        lexconv.update(two, table, tmp_path / "new.tdl", remove_missing=True)


@pytest.mark.parametrize(("is_removed", "effect"), [(False, "no effect"), (True, "still has it")])
def test_a_later_definition_in_the_grammar_is_reported(is_removed, effect, tmp_path):
    grammar = shutil.copytree(SAMPLES / "grammar", tmp_path / "grammar")
    (grammar / "more.tdl").write_text('the_det := det-word & [ ORTH < "ye" > ].\n')
    top = grammar / "top.tdl"
    top.write_text(top.read_text().replace('"lexicon".', '"lexicon".\n:include "more".'))
    rows = exported(grammar / "lexicon.tdl", tmp_path)
    put(rows, "the_det", "ORTH", "thee")
    table = saved([row for row in rows if not (is_removed and row[0] == "the_det")], tmp_path)
    config = grammar / "ace/config.tdl"
    done = lexconv.update(
        grammar / "lexicon.tdl", table, tmp_path / "new.tdl", grammar=config, remove_missing=True
    )
    [note] = done.notes
    assert note.line == 5 and "more.tdl:1" in note.message and effect in note.message


def test_no_input_is_replaced(tmp_path):
    original = Path(shutil.copy(LEXICON, tmp_path))
    table = saved(exported(original, tmp_path), tmp_path)
    for output in (original, tmp_path):
        with pytest.raises(lexconv.LexconvError, match="never replaces an input"):
            lexconv.update(original, table, output)


@pytest.mark.parametrize(
    ("name", "message"),
    [("the_det", "already used on line"), ("THE_det", "ignores case"), ("a_det ", "has a space")],
)
def test_a_slip_in_a_name_is_refused_at_its_row(name, message, tmp_path):
    rows = exported(LEXICON, tmp_path)
    rows[2][0] = name
    table, output = saved(rows, tmp_path), tmp_path / "new.tdl"
    with pytest.raises(lexconv.LexconvError, match=f"edited.csv:3:1: .*{message}"):
        lexconv.convert(table, output, grammar=CONFIG)
    rows = exported(LEXICON, tmp_path, command=lexconv.export)
    rows[2][0] = name
    with pytest.raises(lexconv.LexconvError, match=f"edited.csv:3:1: .*{message}"):
        lexconv.update(LEXICON, saved(rows, tmp_path), output)
    assert not output.exists()


def test_the_grammar_refuses_a_value_at_its_row(tmp_path):
    rows = exported(LEXICON, tmp_path, only="HEAD")
    put(rows, "a_det", "HEAD|COUNT", "maybe")
    with pytest.raises(lexconv.LexconvError, match=r"edited.csv:3:1: .*maybe"):
        updated(LEXICON, rows, tmp_path, grammar=CONFIG)


def test_a_renamed_row_that_has_moved_keeps_what_the_table_does_not_show(tmp_path):
    header, *rows = exported(LEXICON, tmp_path, only=["ORTH"])
    put([header, *rows], "sleeps_v", "id", "a_sleeps_v")
    assert updated(LEXICON, [header, *sorted(rows)], tmp_path) == [
        "-sleeps_v := intransitive-word &",
        "+a_sleeps_v := intransitive-word &",
    ]


def test_a_row_that_is_renamed_and_edited_may_not_lose_what_the_table_does_not_show(tmp_path):
    rows = exported(LEXICON, tmp_path, only=["ORTH"])
    put(rows, "sleeps_v", "ORTH", "naps")
    put(rows, "sleeps_v", "id", "naps_v")
    with pytest.raises(lexconv.LexconvError, match="naps_v is new and sleeps_v is gone"):
        updated(LEXICON, rows, tmp_path, remove_missing=True)


def test_an_entry_among_typed_ones_needs_a_type(tmp_path):
    rows = exported(LEXICON, tmp_path)
    put(rows, "sleeps_v", "{type}", "")
    with pytest.raises(lexconv.LexconvError, match="sleeps_v has no type"):
        updated(LEXICON, rows, tmp_path)


def test_a_new_name_is_none_that_another_file_of_the_grammar_has(tmp_path):
    own = tmp_path / "own.tdl"
    own.write_text('fox_n := noun-word & [ ORTH < "fox" > ].\n')
    rows = exported(own, tmp_path)
    put(rows, "fox_n", "id", "sleeps_v")
    with pytest.raises(lexconv.LexconvError, match="already has an entry of this name"):
        updated(own, rows, tmp_path, grammar=CONFIG)
