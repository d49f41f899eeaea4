"""What is added to a file in grammars/ works in lexconv as it does in Lark."""

import pytest
from lark import Lark, UnexpectedInput

import lexconv
from lexconv.errors import LexconvError
from lexconv.formats import fcfg
from lexconv.formats.avm import words
from lexconv.formats.common import syntax
from lexconv.formats.datr import parser, splitter
from lexconv.formats.tdl.syntax import shapes as tdl_syntax

COMPILED = [
    *(module.grammar for module in (parser, tdl_syntax)),
    *(fcfg.grammar, words.grammar, words._terminal, splitter._cuts),
]
FILES = {"tdl": ("tdl", "file"), "datr": ("dtr", "theory"), "avm": ("avm", "start")}
TERM = "?term: NAME "
STATEMENT = "?statement: "
SENTENCE = 'sentence: _name ":" equations STOP'
TDL = 'a := t & [ F "x", G y ].\nb := t & [ F "z", G y ].\n'
DATR = "A: <f> == x <g> == y.\nB: <f> == z <g> == y.\n"


@pytest.fixture
def change_grammar(monkeypatch):
    def change(text):
        monkeypatch.setattr(syntax, "grammar_text", lambda name: text)
        for compiled in COMPILED:
            compiled.cache_clear()

    yield change
    for compiled in COMPILED:
        compiled.cache_clear()


def read(file, text):
    file.write_text(text)
    return [(entry.name, entry.features) for entry in lexconv.read(file).entries]


@pytest.mark.parametrize(
    ("name", "old", "new", "usual", "text"),
    [
        ("tdl", TERM, '?term: "/" NAME "/" -> type | NAME ', TDL, TDL.replace("y", "/y/")),
        ("tdl", TERM, '?term: "(" conjunction ")" | NAME ', TDL, TDL.replace('"x"', '("x")')),
        ("tdl", TERM, '?term: "the" NAME -> type | NAME ', TDL, TDL.replace("y", "the y")),
        ("tdl", "feature: ", 'feature: NAME "=" conjunction | ', TDL, TDL.replace("F", "F =")),
        ("tdl", "body: ", 'body: conjunction "$" | ', TDL, TDL.replace(".", "$")),
        ("tdl", "/:[=+<]/", "/:[=+<]|=/", TDL, TDL.replace(":=", "=")),
        (
            "tdl",
            STATEMENT,
            '?statement: ":define" NAME OPERATOR body -> definition | ',
            TDL,
            TDL.replace("b :=", ":define b :="),
        ),
        ("tdl", "COMMENT: ", "COMMENT: /\\/\\/.*/ | ", TDL, TDL.replace(",", ', // a. "b"\n')),
        ("datr", "head: ", 'head: path ":" DEFINES | ', DATR, DATR.replace("<g> ==", "<g> :==")),
        ("datr", "\nname: ", '\nname: "`" _name "`" | ', DATR, DATR.replace("y", "` y `")),
        (
            "datr",
            SENTENCE,
            f'{SENTENCE} | _name "::" equations STOP',
            DATR,
            DATR.replace(":", "::"),
        ),
        ("datr", SENTENCE, f'{SENTENCE} | _name ":" equations "`"', DATR, DATR.replace(".", " `")),
        ("datr", "COMMENT: ", "COMMENT: /`.*/ | ", DATR, DATR.replace("x", "x ` a. <b> == c\n")),
        ("avm", "\nfeature: ", '\nfeature: KEY "=" _value | ', "a: [F: x]", "a: [F: = x]"),
    ],
)
def test_an_added_rule_is_obeyed(name, old, new, usual, text, change_grammar, tmp_path):
    suffix, start = FILES[name]
    file, grammar = tmp_path / f"in.{suffix}", syntax.grammar_text(name)
    expected = read(file, usual)
    with pytest.raises(UnexpectedInput):
        Lark(grammar, parser="lalr", start=start).parse(text)
    with pytest.raises(LexconvError):
        read(file, text)

    changed = grammar.replace(old, new)
    Lark(changed, parser="lalr", start=start).parse(text)
    change_grammar(changed)
    assert read(file, text) == expected == read(file, usual)


def test_a_new_kind_of_term_is_reported_until_it_has_a_meaning(change_grammar, tmp_path):
    change_grammar(syntax.grammar_text("tdl").replace(TERM, '?term: "/" term -> default | NAME '))
    with pytest.raises(LexconvError, match="no meaning to the grammar's rule default"):
        read(tmp_path / "in.tdl", "a := t & [ F /x ].")
