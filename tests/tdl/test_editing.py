"""Edits of TDL files. All the lexica here are model-written."""

import random
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import lexconv
from lexconv.errors import LexconvError
from lexconv.formats import tdl
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model.inheritance import full_entries
from lexconv.pipeline.editing import edit
from lexconv.pipeline.originals import read_for_editing
from lexconv.pipeline.reading import Input
from tests.ace import compile_grammar, compile_lexicon

NOUNS = "id,POS,NUM,AGR|CASE\na,n,sg,nom\nb,n,pl,acc\nc,n,sg,acc\nd,v,pl,\ne,v,sg,\n"
BY_HAND = """\
; Values
cat := *top*.
n := cat.
v := cat.
string := *top*.
sg := *top*.
sign := *top* & [ ORTH string, CAT cat ].
noun := sign & [ CAT n ].
"""
AGR = ":begin :type.\nagr := *top* & [ NUM *top* ].\n:end :type.\n"
TYPED_ENTRIES = '; The first\ndog := noun & [ ORTH "dog", AGR.NUM sg ].\n'


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def renamed(texts, names):
    """Give the texts after the entries in `names` have got other names, or None to go."""
    inputs = [Input(tdl.FORMAT, Source(f"{n}.tdl", text.encode())) for n, text in enumerate(texts)]
    old = read_for_editing(inputs, Options())
    entries = [replace(e, name=name) for e in old.entries if (name := names.get(e.name, e.name))]
    edited = edit(inputs, old, old.with_nodes(old.classes, entries), Options())
    return [data.decode() for data in edited.files.values()]


def errors(file):
    problems = tdl.check(Source.open(Path(file)), Options())
    return [problem.message for problem in problems if problem.severity == "error"]


COLOR = 'color := n_le & [ ORTH "color" ].\n'
COLOUR = "colour := Color & [ DIALECT br ].\ncolor :+ [ NOTE color ].\n"


def test_a_rename_reaches_the_references_in_every_file():
    assert renamed([COLOR, COLOUR], {"color": "hue"}) == [
        'hue := n_le & [ ORTH "color" ].\n',
        "colour := hue & [ DIALECT br ].\nhue :+ [ NOTE hue ].\n",
    ]


def test_a_value_that_may_be_a_type_of_the_grammar_is_no_reference():
    text = 'sg := affix & [ ORTH "sg" ].\ndog := noun & [ NUM sg ].\n'
    assert renamed([text], {"sg": "one"}) == [text.replace("sg :=", "one :=")]


def test_only_the_string_of_a_trigger_names_an_entry():
    text = (
        ':begin :instance :status lex-entry.\nit := t & [ ORTH "it" ].\n:end :instance.\n'
        ':begin :instance :status rule.\nr := u & [ P "it", FLAGS.TRIGGER "it" ].\n:end :instance.'
    )
    wanted = text.replace("it :=", "it_x :=").replace('TRIGGER "it"', 'TRIGGER "it_x"')
    assert renamed([text], {"it": "it_x"}) == [wanted]


def test_an_entry_that_another_refers_to_is_not_removed():
    with pytest.raises(LexconvError, match=r"1.tdl:1:11: colour refers to color"):
        renamed([COLOR, COLOUR], {"color": None})
    other = 'x := n_le & [ ORTH "x" ].\n'
    assert renamed([COLOR, other + COLOUR], {"color": None, "colour": None}) == ["", other]


def test_a_lone_cr_ends_a_comment_and_stays():
    text = "; one\ra := t & ; two\r [ F x ].\nb := t & [ F y ].\r\n"
    assert renamed([text], {"a": "c"}) == [text.replace("a :=", "c :=")]


NEW_ENTRIES = [
    "x: [ POS: n  AGR: [ CASE: dat  PER: 3 ] ]",
    "x: [ POS: n  AGR: [ INDEX: [ NUM: du ] ] ]",
    "x: [ POS: v  SUBCAT: < [ CASE: nom ], obl > ]",
    "x: [ POS: n  AGR: [ FORMS: < a1, a2 > ] ]",
    "x: [ POS: n  CASE: nom ]",
    'x: [ POS: "a verb"  NUM: [ OF: nom ] ]',
    "x: [ POS: #1 n  HEAD: [ CAT: #1 ] ]",
    "x: [ POS: < >  NUM: sg ]",
    "x: [ TONE: [ HIGH: + ] ]",
]


@pytest.mark.parametrize("entry", NEW_ENTRIES)
def test_what_is_new_inside_a_feature_is_declared(entry, tmp_path):
    Path("old.csv").write_text(NOUNS)
    lexconv.convert("old.csv", "old.tdl")
    Path("new.avm").write_text(entry)
    lexconv.add("old.tdl", "new.avm", "out.tdl")
    assert not errors("out.tdl")
    if shutil.which("ace"):
        compiled = compile_lexicon(tmp_path / "out.tdl", tmp_path / "ace")
        assert (compiled.lexemes, compiled.warnings) == (6, [])


def test_a_string_beside_features_and_a_feature_that_a_path_introduced():
    Path("old.csv").write_text("id,AGR|CASE,NUM\na,nom,sg\nb,nom,pl\n")
    lexconv.convert("old.csv", "old.tdl")
    Path("new.csv").write_text("id,AGR|CASE,AGR|PER,NUM,NUM|OF\nx,nom,3,a few,b\n")
    lexconv.add("old.tdl", "new.csv", "out.tdl")
    assert '*SELF* "a few"' in Path("out.tdl").read_text() and not errors("out.tdl")


def with_first_item(text, item):
    """Give the text after its last entry has got another item in its list L."""
    inputs = [Input(tdl.FORMAT, Source("a.tdl", text.encode()))]
    old = read_for_editing(inputs, Options())
    *others, last = old.entries
    entries = [*others, last.stating(last.features | {"L|FIRST": item})]
    return (
        edit(inputs, old, old.with_nodes(old.classes, entries), Options()).files["a.tdl"].decode()
    )


def test_an_entry_is_rewritten_only_with_all_that_it_held():
    body = "[ S 'sym, ; why\n L.FIRST a, L.REST < > ]"
    text = with_first_item(f'e := t & {body} """Doc.""".', "b")
    assert text == """; why\ne := t &\n  [ S 'sym,\n    L < b > ]\n  \"""Doc.\"""."""
    with pytest.raises(LexconvError, match="rewriting it would lose color"):
        with_first_item(f"{COLOR}e := color & {body}.", "b")


@pytest.mark.parametrize("seed", range(6))
def test_a_chain_of_additions_stays_well_typed(seed):
    Path("old.csv").write_text(NOUNS)
    lexconv.convert("old.csv", "0.tdl")
    for step, entry in enumerate(random.Random(seed).sample(NEW_ENTRIES, 5)):
        Path("new.avm").write_text(entry.replace("x:", f"x{step}:"))
        lexconv.add(f"{step}.tdl", "new.avm", f"{step + 1}.tdl")
    assert not errors("5.tdl")


@pytest.mark.parametrize(
    "entry",
    [
        'x: [ ORTH: "x"  CAT: n  AGR: [ NUM: pl  PER: 3 ] ]',
        'x: [ ORTH: "x"  CAT: a  SUBCAT: < [ CASE: nom ] > ]',
    ],
)
def test_a_file_typed_by_hand_gets_its_declarations(entry):
    Path("old.tdl").write_text(BY_HAND + "sign :+ [ AGR *top* ].\n" + AGR + TYPED_ENTRIES)
    Path("new.avm").write_text(entry)
    lexconv.add("old.tdl", "new.avm", "out.tdl")
    assert not errors("out.tdl")


VERBS = "id,ORTH,CAT,VAL,AUX\n" + "".join(f"v{n},v{n},v,trans,-\n" for n in range(9))


@pytest.mark.parametrize("entries", ["", '; The first\nv0 := sign & [ ORTH "v0", CAT v ].\n'])
def test_start_writes_the_new_classes_into_the_file(entries):
    Path("old.tdl").write_text(BY_HAND + entries)
    Path("all.csv").write_text(VERBS + "".join(f"a{n},a{n},a,,\n" for n in range(9)))
    lexconv.convert("all.csv", "out.tdl", start="old.tdl")
    text = Path("out.tdl").read_text()
    assert BY_HAND in text and "; 9 entries: v0, v1, v2, ...\n" in text
    assert ("; The first\nv0 :=" in text) == bool(entries)
    assert len(list(full_entries(lexconv.read("out.tdl")))) == 18 and not errors("out.tdl")


def test_a_grammar_folder_gets_its_new_types_where_it_has_the_old(tmp_path):
    # The root states KIND, so that the new entry stands below no class.
    table = NOUNS.replace("\n", ",word\n").replace("word", "KIND", 1)
    Path("old.csv").write_text(table)
    lexconv.convert("old.csv", "g", to_format="grammar")
    Path("new.csv").write_text(table.replace("b,n,pl,acc", "b,n,du,dat") + "f,adj,sg,nom,affix\n")
    lexconv.update(["g/types.tdl", "g/lexicon.tdl"], "new.csv", "out")
    shutil.copytree("out", "g", dirs_exist_ok=True)
    assert "du := " in Path("g/types.tdl").read_text()
    assert "f := *entry-features* &" in Path("g/lexicon.tdl").read_text()
    assert '*WORDS* < "f" >' in Path("g/lexicon.tdl").read_text()
    assert not errors("g/ace/config.tdl")
    if shutil.which("ace"):
        assert compile_grammar(tmp_path / "g/ace/config.tdl").lexemes == 6
    if shutil.which("flop"):
        subprocess.run(["flop", "grammar.tdl"], cwd="g", capture_output=True, check=True)
