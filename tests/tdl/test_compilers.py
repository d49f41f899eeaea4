"""Output that ACE, the LKB and flop load. All the lexica here are model-written."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import lexconv
from lexconv.errors import LexconvError
from lexconv.formats.tdl.syntax.spelling import OWN_NAMES
from lexconv.verification import verify
from tests.ace import compile_grammar, needs_ace

SAMPLES = Path(__file__).parents[2] / "samples"
CONFIG = SAMPLES / "grammar/ace/config.tdl"
AWKWARD = """\
id,{doc},A,type,1e
end,"a #| b
% ""c"";",nil,007,x
007,,status,+1,x
7,,1e,1,y
a@b,,2-,p,y
a`b,,p,q,y
a{b},,p,q,y
th,,p,q,y
tʰ,,p,q,y
start-symbol,,p,q,y
İl,,İz,q,y
il,,iz,q,y
"""


def assert_same_entries(original, *written):
    verify(lexconv.read(original), lexconv.read(written), "the output")


@pytest.fixture
def table(tmp_path):
    (tmp_path / "in.csv").write_text(AWKWARD, "utf-8")
    return tmp_path / "in.csv"


@pytest.fixture
def folder(table):
    lexconv.convert(table, table.parent / "out", to_format="grammar")
    return table.parent / "out"


@pytest.mark.parametrize("name", ["end", "NIL", "007", "+1", "-0", "1e", "2-", "1d0", "a~b", "a`"])
def test_a_name_that_a_compiler_misreads_is_escaped(name):
    assert OWN_NAMES.escape(name) != name
    assert OWN_NAMES.unescape(OWN_NAMES.escape(name)) == name


@pytest.mark.parametrize("name", ["TYPE", "ending", "0", "7", "-1", "+", "-", "3sg", "1+2", "e"])
def test_other_names_stay(name):
    assert OWN_NAMES.escape(name) == name


def test_the_folder_reads_back(table, folder):
    assert_same_entries(table, folder / "types.tdl", folder / "lexicon.tdl")
    assert '"""' not in (folder / "lexicon.tdl").read_text("utf-8")


def test_an_orthography_of_the_lexicon_is_used(tmp_path):
    (tmp_path / "in.tdl").write_text('a := *top* & [ STEM < "a", "b" > ].')
    lexconv.convert(tmp_path / "in.tdl", tmp_path / "out", to_format="grammar")
    assert "orth-path := STEM." in (tmp_path / "out/ace/config.tdl").read_text()


def test_nothing_is_written_if_one_file_cannot_be(table):
    (table.parent / "out/flop.set").mkdir(parents=True)
    with pytest.raises(LexconvError, match="this is a folder"):
        lexconv.convert(table, table.parent / "out", to_format="grammar")
    assert [file.name for file in (table.parent / "out").iterdir()] == ["flop.set"]


def test_a_grammar_needs_a_folder(table):
    with pytest.raises(LexconvError, match="name a folder"):
        lexconv.convert(table, "-", to_format="grammar")


@needs_ace
def test_ace_loads_the_folder(folder):
    assert compile_grammar(folder / "ace/config.tdl").lexemes == 11


@pytest.mark.parametrize(
    ("command", "success"),
    [
        (["flop", "grammar.tdl"], "finished conversion"),
        (["lkb", "{}/lkb/script", "(batch-check-lexicon)"], "(11 entries)"),
    ],
)
def test_the_other_compilers_load_the_folder(folder, command, success):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not on PATH")
    words = [word.format(folder) for word in command]
    done = subprocess.run(words, cwd=folder, capture_output=True, check=True, timeout=120)
    log = (done.stdout + done.stderr).decode(errors="replace")
    assert success in log
    assert not re.search("Syntax error|WARNING|No feature structure", log)


def test_no_dot_follows_a_feature_that_flop_would_read_as_a_number(tmp_path):
    (tmp_path / "in.csv").write_text("id,A|1|2\na,x\nb,z\n")
    lexconv.convert(tmp_path / "in.csv", tmp_path / "out", to_format="grammar")
    assert "A.1 [ 2 x ]" in (tmp_path / "out/lexicon.tdl").read_text()


def test_entries_with_declared_types_stay_apart_in_ace(tmp_path):
    (tmp_path / "in.csv").write_text("id,{type}\nİl,noun\nil,verb\n", "utf-8")
    lexconv.convert(tmp_path / "in.csv", tmp_path / "out.tdl")
    assert "il_n2_ := verb." in (tmp_path / "out.tdl").read_text("utf-8")


@pytest.mark.parametrize(("above", "most"), [("", 253), ("A|", 254)])
def test_a_node_with_more_features_than_ace_takes_is_refused(tmp_path, above, most):
    def convert(count):
        header = "".join(f",{above}F{number}" for number in range(count))
        (tmp_path / "in.csv").write_text(f"id{header}\na{',x' * count}\n")
        lexconv.convert(tmp_path / "in.csv", tmp_path / "out", to_format="grammar", stem=False)

    with pytest.raises(LexconvError, match="255 features"):
        convert(most + 1)
    convert(most)
    if shutil.which("ace"):
        assert compile_grammar(tmp_path / "out/ace/config.tdl").lexemes == 1


def test_a_column_whose_values_hardly_recur_holds_strings(tmp_path):
    lexconv.convert(SAMPLES / "verbs.csv", tmp_path / "out.tdl", stem=False)
    text = (tmp_path / "out.tdl").read_text("utf-8")
    assert '"gemacht"' in text and "\nhaben :=" in text and "\nweak :=" in text
    assert not re.search("^(macht|machte|gemacht) :=", text, re.MULTILINE)


def test_the_basic_types_of_a_grammar_are_not_defined_again(tmp_path):
    (tmp_path / "in.csv").write_text("id,NUM,GLOSS,L|FIRST\na,sg,N,x\nb,pl,n,y\n")
    lexconv.convert(tmp_path / "in.csv", tmp_path / "out.tdl", grammar=CONFIG)
    text = (tmp_path / "out.tdl").read_text()
    assert not re.search(r"^(string|list|cons|null|sg) :=", text, re.MULTILINE)
    assert_same_entries(tmp_path / "in.csv", tmp_path / "out.tdl")
    assert not lexconv.read(tmp_path / "out.tdl").notes


def test_an_entry_with_a_declared_type_gets_a_safe_name(tmp_path):
    (tmp_path / "in.csv").write_text("id,{type}\nend,noun\n")
    lexconv.convert(tmp_path / "in.csv", tmp_path / "out.tdl")
    assert "_x0065_nd := noun." in (tmp_path / "out.tdl").read_text()
