"""Irregular forms for a grammar that exists. The grammar and the tables are model-written."""

import shutil
from pathlib import Path

import pytest

import lexconv
from lexconv.errors import LexconvError
from tests.ace import compile_grammar, derivations, needs_ace

SAMPLES = Path(__file__).parents[2] / "samples"
RULES = """\
%(letter-set (!c bcdfglmnprstz))
past_rule :=
%suffix (* ed) (e ed) (!cy !cied)
past-lex-rule.
ptcp_rule :=
%prefix (* ge)
ptcp-lex-rule.
"""


@pytest.fixture(scope="module")
def grammar(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grammar")
    lexconv.convert(SAMPLES / "six-verbs.csv", folder, to_format="grammar")
    (folder / "irules.tdl").write_text(RULES)
    (folder / "lrules.tdl").write_text("")
    (folder / "roots.tdl").write_text("root := lex-rule.\n")
    with (folder / "types.tdl").open("a") as types:
        types.writelines(
            f"{n}-lex-rule := lex-rule & [ DTR lex-item ].\n" for n in ("past", "ptcp")
        )
    entries = (f'{w} := lex-item & [ STEM < "{w}" > ].\n' for w in ("go", "dream", "try"))
    (folder / "lexicon.tdl").write_text("".join(entries))
    return folder


@pytest.fixture
def config(grammar, tmp_path):
    return shutil.copytree(grammar, tmp_path / "grammar") / "ace/config.tdl"


def irregs(config, table):
    (file := config.parents[2] / "in.csv").write_text(table)
    lexconv.convert(file, config.parents[1] / "irregs.tab", grammar=config, to_format="irregs")
    return (config.parents[1] / "irregs.tab").read_text().splitlines()[1:-1]


def findings(config):
    return [problem for problem in lexconv.check(config) if problem.file.endswith("irregs.tab")]


def test_only_what_the_patterns_do_not_give_is_listed(config):
    rows = "walk,walked,gewalk\nTry,Tried,\nlove,loved,-\ngo,Went,gego\nspy,spyed,#DEF#\n"
    found = irregs(config, f"verb,PAST_rule,ptcp_rule\n{rows}")
    assert found == ["went past_rule go", "spyed past_rule spy"]


@pytest.mark.parametrize("rows", ["dream,dreamed/dreamt", "dream,dreamed\ndream,dreamt"])
def test_a_regular_form_is_listed_where_an_irregular_one_would_hide_it(config, rows):
    found = irregs(config, f"verb,past_rule\n{rows}\n")
    assert found == ["dreamed past_rule dream", "dreamt past_rule dream"]
    assert not findings(config)


@needs_ace
def test_ace_takes_the_forms(config):
    irregs(config, "verb,past_rule\ngo,went\ndream,dreamed/dreamt\ntry,tried\n")
    found = derivations(
        compile_grammar(config).image, ["went", "goed", "dreamed", "dreamt", "tried"]
    )
    assert [len(readings) for readings in found] == [1, 0, 1, 1, 1]


@pytest.mark.parametrize("header", ["past", "past_rule"])
def test_the_configured_suffix_of_rules_is_left_to_ace(config, header):
    config.write_text(config.read_text() + "irregular-form-rule-suffix := _rule.\n")
    assert irregs(config, f"verb,{header}\ngo,went\n") == ["went past go"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("verb,psat_rule\ngo,went\n", r"in.csv:1.*psat_rule names no rule.*mean past_rule\?"),
        ("verb,past_rule\ngo,went\nget,got up\n", "in.csv:3.*cannot hold 'got up'"),
    ],
)
def test_errors_are_located(config, table, message):
    with pytest.raises(LexconvError, match=message):
        irregs(config, table)


def test_it_needs_a_grammar(tmp_path):
    with pytest.raises(LexconvError, match="--grammar"):
        lexconv.convert(SAMPLES / "six-verbs.csv", tmp_path / "irregs.tab", to_format="irregs")


def test_check_reports_a_form_that_the_patterns_give(config):
    (config.parents[1] / "irregs.tab").write_text('"\nwent past_rule go\ntried PAST_RULE try\n"\n')
    [found] = findings(config)
    assert (found.line, found.severity) == (3, "warning")
    assert found.message == "tried is not irregular: the patterns of past_rule make it of try"
