"""An entry's docstring is a pair, which is no feature and is written back as a docstring."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexconv
from lexconv.formats import tdl
from lexconv.formats.common.options import Options
from lexconv.model import DOC, ROOT, TYPE, Hierarchy, Node
from lexconv.model.values import atom, string
from tests.ace import compile_lexicon, needs_ace
from tests.tdl.test_reader import entries, read
from tests.tdl.test_round_trips import pydelphin_definitions

AWKWARD = ['a "b; c" d"', "x\n%(y); z", "#| a", "b |#", '"""', "a.\nb := c.", "\\", "< ^", "", "\r"]


@pytest.mark.parametrize(
    ("text", "docstring"),
    [
        ('e := t & """a""" [ F < c > ].', "a"),
        ('e := t & [ F """a""" < c > ].', "a"),
        ('e := t & [ F < """a""" c """b""" > ].', "a\nb"),
        ('e := t """a""" & [ F < c > ].\ne :+ """b""".', "a\nb"),
        ('e := t & "old style" & [ F < c > ].', "old style"),
        ('e := t & [ F < c > ] """\r\n \\"a\\" \\emph; b\r\n""".', '\n "a" \\emph; b\n'),
    ],
)
def test_a_docstring_is_read_wherever_it_stands(text, docstring):
    plain = entries(read("e := t & [ F < c > ]."))["e"]
    assert entries(read(text)) == {"e": plain | {DOC: string(docstring)}}


def documented(texts, pairs):
    nodes = [Node(f"e{n}", (ROOT,), pairs | {DOC: string(text)}) for n, text in enumerate(texts)]
    return Hierarchy.flat(nodes)


@given(st.text('"\\\n\r;%#|_x0A{} '), st.sampled_from([{}, {TYPE: atom("t")}]))
def test_any_docstring_comes_back_and_is_no_feature(text, pairs):
    written = tdl.write_file(documented([text], pairs), Options()).decode()
    assert entries(read(written)) == {"e0": pairs | {DOC: string(text)}}
    assert "{doc}" not in written.lower() and "letter case" not in written


@needs_ace
def test_ace_and_pydelphin_read_awkward_docstrings(tmp_path):
    lexconv.write(documented(AWKWARD, {"F": atom("x")}), tmp_path / "out.tdl")
    compiled = compile_lexicon(tmp_path / "out.tdl", tmp_path / "grammar")
    assert (compiled.warnings, compiled.lexemes) == ([], len(AWKWARD))
    found = pydelphin_definitions(tmp_path / "out.tdl")
    assert sum(definition.docstring is not None for definition in found) == len(AWKWARD)


def test_a_docstring_that_a_class_states_moves_to_its_entries():
    hierarchy = Hierarchy([Node(ROOT, (), {DOC: "shared"})], [Node("e", (ROOT,), {})])
    written = tdl.write_file(hierarchy, Options()).decode()
    assert entries(read(written)) == {"e": {DOC: string("shared")}}


@pytest.fixture
def grammar(samples, tmp_path):
    return shutil.copytree(samples / "grammar", tmp_path / "grammar")


def docstrings(*files, **options):
    found = entries(lexconv.read(files, **options))
    return {name: pairs[DOC] for name, pairs in found.items() if DOC in pairs}


@pytest.mark.parametrize(
    "options",
    [{}, {"method": "flat"}, {"drop": ["HEAD"]}, {"expand": True, "method": "flat"}],
)
@pytest.mark.parametrize("suffix", [".tdl", ".csv", ".json"])
def test_docstrings_pass_through_a_grammar(grammar, tmp_path, options, suffix):
    lexicon, config = grammar / "lexicon.tdl", grammar / "ace" / "config.tdl"
    between, back = tmp_path / f"between{suffix}", tmp_path / "back.tdl"
    lexconv.convert(lexicon, between, method="flat")
    lexconv.convert(between, back, grammar=config, **options)
    assert docstrings(back) == docstrings(lexicon) == docstrings(config, expand=True) != {}
    assert back.read_text().count('"""') == lexicon.read_text().count('"""')


def test_a_docstring_typed_in_a_table_is_no_type(grammar, tmp_path):
    table, config = tmp_path / "edited.csv", grammar / "ace" / "config.tdl"
    table.write_text("id,{type},ORTH {words},{doc}\nfox_n,noun-word,fox,noun\n")
    assert not [p for p in lexconv.check(table, grammar=config) if p.severity != "note"]
    lexconv.convert(table, tmp_path / "out.tdl", grammar=config)
    assert (tmp_path / "out.tdl").read_text().endswith('[ ORTH < "fox" > ]\n  """noun""".\n')


@pytest.mark.parametrize("with_grammar", [False, True])
def test_diff_finds_a_changed_docstring(grammar, tmp_path, with_grammar):
    lexicon, changed = grammar / "lexicon.tdl", tmp_path / "changed.tdl"
    changed.write_text(lexicon.read_text().replace('"""Two words', '"""2 words'))
    options = {"grammar": grammar / "ace" / "config.tdl"} if with_grammar else {}
    assert [difference.path for difference in lexconv.diff(lexicon, changed, **options)] == [DOC]


@pytest.mark.parametrize("table", ["id,POS\na,n\nb,v\n", "id,{type},POS\na,t,n\nb,t,v\n"])
def test_add_writes_a_docstring_and_keeps_the_text(tmp_path, table):
    old, new, out = tmp_path / "old.tdl", tmp_path / "new.csv", tmp_path / "out.tdl"
    (tmp_path / "old.csv").write_text(table)
    lexconv.convert(tmp_path / "old.csv", old, method="compact")
    old.write_text(old.read_text() + "; mine\n")
    header, first, _ = table.splitlines()
    new.write_text(f"{header},{{doc}}\nc{first[1:]},gloss\n")
    lexconv.add(old, new, out)
    assert docstrings(out) == {"c": string("gloss")}
    assert '"""gloss""".' in out.read_text() and "; mine" in out.read_text()
