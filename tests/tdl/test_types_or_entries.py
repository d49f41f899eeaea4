"""No entry is taken for a type, and no part of one is left out."""

import pytest

import lexconv
from lexconv.model.values import EMPTY_LIST, OPEN_LIST, atom, string
from tests.tdl.test_reader import entries, errors, read

ANIMALS = "".join(f'{name} := n_le & [ ORTH "{name}" ].\n' for name in ("dog", "cat", "hen"))
COLOR = 'color_n := n_le & [ ORTH < "color" > ] """US""".\ncolour_n := color_n & [ DIALECT br ].\n'
PREPOSITIONS = """\
lex := *top*.
prep := lex & [ CAT "p" ].
verb := lex & [ CAT "v" ].
on := prep & [ ORTH "on" ].
in := prep & [ ORTH "in" ].
rely := verb & [ ORTH "rely", PFORM on ].
"""


@pytest.mark.parametrize("feature", ["ORTH", "MORPH.STEM", "PHON"])
def test_an_entry_that_another_file_names_stays_with_its_whole_file(feature):
    found = entries(read(ANIMALS.replace("ORTH", feature), "puppy := dog & [ AGE young ]."))
    assert list(found) == ["dog", "cat", "hen", "puppy"]
    assert found["puppy"] == found["dog"] | {"AGE": atom("young")}


def test_an_entry_may_inherit_from_a_later_one_through_another():
    found = entries(read(f"pup := puppy & [ A x ].\npuppy := dog & [ B y ].\n{ANIMALS}"))
    assert found["pup"] == found["dog"] | {"A": atom("x"), "B": atom("y")}


def test_an_entry_below_an_entry_has_its_class_and_not_its_docstring():
    found = entries(read(f"n_le := *top* & [ CAT n ].\n{COLOR}"))
    assert found["colour_n"] == {
        "CAT": atom("n"),
        "ORTH|FIRST": string("color"),
        "ORTH|REST": EMPTY_LIST,
        "DIALECT": atom("br"),
    }


@pytest.mark.parametrize("method", ["flat", "compact", "keep"])
def test_an_entry_that_is_a_supertype_is_written_as_an_entry(tmp_path, method):
    (tmp_path / "in.tdl").write_text(COLOR)
    lexconv.convert(tmp_path / "in.tdl", tmp_path / "out.tdl", method=method)
    assert list(entries(lexconv.read(tmp_path / "out.tdl"))) == ["color_n", "colour_n"]


@pytest.mark.parametrize("expand", [False, True])
def test_an_entry_that_is_a_value_stays(tmp_path, expand):
    signature = "string := *top*.\nlex := *top* & [ CAT string, ORTH string, PFORM *top* ]."
    text = PREPOSITIONS.replace("lex := *top*.", signature) if expand else PREPOSITIONS
    (tmp_path / "in.tdl").write_text(text)
    found = entries(lexconv.read(tmp_path / "in.tdl", expand=expand))
    assert list(found) == ["on", "in", "rely"] and found["rely"]["PFORM"] == atom("on")


def test_a_file_of_types_keeps_the_entries_among_them():
    found = entries(read(PREPOSITIONS, 'sleep := verb & [ ORTH "sleep" ].'))
    assert list(found) == ["on", "in", "rely", "sleep"]


@pytest.mark.parametrize(
    "texts",
    [
        ["dog := n_le & [ A x ].\npuppy := dog & [ B y ]."],
        ["dog := noun.\ncat := noun.\npuppy := dog & [ B y ].\nnoun := *top* & [ A x ]."],
        ["dog := noun & [ A x ].\ncat := noun & [ A y ].\npuppy := dog.\nnoun := *top*."],
        ["dog := noun & [ A x ].\nnoun := *top* & [ B y ].", "cat := noun & [ A y ]."],
    ],
)
def test_where_no_orthography_decides_the_file_is_refused(texts):
    [(line, message)] = errors(*texts)
    assert line == 1 and "dog may be a type or an entry" in message and ":begin :type." in message


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        ([ANIMALS.replace("ORTH", "SPELLING"), "puppy := dog."], "cat"),
        ([PREPOSITIONS + "at := prep."], "at"),
        ([PREPOSITIONS + "idiom := lex & [ A x ]."], "idiom"),
        (["c := *top*. nom := c. dat := c. n := *top*. ich := n & [ C nom ]."], "dat"),
    ],
)
def test_what_nothing_uses_is_not_put_on_either_side_in_silence(texts, name):
    assert errors(*texts)[0][1].startswith(f"{name} may be a type or an entry")


def test_unused_values_are_types_beside_an_orthography():
    text = f"case := *top*.\nnom := case.\ndat := case.\n{PREPOSITIONS}"
    assert list(entries(read(text))) == ["on", "in", "rely"]


@pytest.mark.parametrize("comment", ["2 entries: color, colour", "1 entry: color", "0 entries"])
def test_a_count_in_a_comment_changes_nothing(comment):
    assert entries(read(f"; {comment}\n{COLOR}{ANIMALS}")) == entries(read(COLOR + ANIMALS))


def test_an_added_entry_without_an_orthography_brings_environments(tmp_path):
    (tmp_path / "in.tdl").write_text(PREPOSITIONS)
    (tmp_path / "new.csv").write_text("id,CAT {string}\nat,p\n")
    lexconv.add(tmp_path / "in.tdl", tmp_path / "new.csv", tmp_path / "out.tdl")
    assert list(entries(lexconv.read(tmp_path / "out.tdl"))) == ["on", "in", "rely", "at"]


def test_an_addendum_to_no_entry_is_refused():
    [(line, message)] = errors(f"{ANIMALS}cow :+ [ A x ].")
    assert line == 4 and "cow is not defined before this addendum" in message


def test_an_affix_pattern_is_refused_on_an_entry_and_passed_over_on_a_rule():
    rule = "plural := %suffix (* s) rule_lr.\n"
    [(line, message)] = errors(ANIMALS + rule)
    assert line == 4 and ":begin :instance :status lex-rule." in message
    declared = f"{ANIMALS}:begin :instance :status lex-rule.\n{rule}:end :instance."
    assert list(entries(read(declared))) == ["dog", "cat", "hen"]


@pytest.mark.parametrize("line_end", ["\r", "\r\n", "\r\r\n"])
def test_any_line_end_ends_a_comment(line_end):
    text = f"dog := n & [ A b ].\n; cats{line_end}cat := n & [ A c ].{line_end}"
    assert list(entries(read(text))) == ["dog", "cat"]


@pytest.mark.parametrize(
    "text",
    [
        "e := t & [ C < np, ... > ].\ne :+ [ C < [ CASE acc ], cp > ].",
        "e := t & [ C < np, ... > & < [ CASE acc ], cp > ].",
        "e := t & [ C < np, ... >, C.FIRST.CASE acc, C.REST < cp > ].",
        ":begin :type. v := t & [ C < np, ... > ]. :end :type.\n"
        "e := v & [ C < [ CASE acc ], cp > ].",
    ],
)
def test_an_open_list_is_closed_by_a_longer_one(text):
    assert entries(read(text))["e"] == {
        "": atom("t"),
        "C|FIRST": atom("np"),
        "C|FIRST|CASE": atom("acc"),
        "C|REST|FIRST": atom("cp"),
        "C|REST|REST": EMPTY_LIST,
    }


def test_the_other_members_of_a_class_keep_its_open_list():
    found = entries(read("v := *top* & [ C < ... > ].\ne := v & [ C < a >, D x ].\nf := v."))
    assert found["f"] == {"C": OPEN_LIST} and "C" not in found["e"]


def test_closed_lists_of_two_lengths_clash():
    [(line, message)] = errors("\ne := t & [ C < a > ].\ne :+ [ C < a, b > ].")
    assert (line, message) == (2, "e: at C|REST, a list both ends and has another item")
