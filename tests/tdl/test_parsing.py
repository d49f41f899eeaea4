import warnings

import pytest
from delphin import tdl as delphin
from hypothesis import given
from hypothesis import strategies as st
from lark import UnexpectedInput

from lexconv.errors import LexconvError, raise_errors
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.syntax import tree
from lexconv.formats.tdl.syntax.parsing import parse_leniently
from tests.tdl.plain_parsing import parser

EVERYTHING = r'''
; a comment := with. "traps
#| a block
   x := y. |#
%(letter-set (!c bc;"\)))
%(wild-card (?v aeiou))
:begin :instance :status lex-entry.
:include "other.v2".
a := b & """doc. x := y.""" [ F.G "s;\"#|" ; remark. z := 1
  , H < 'sym, #x & c . #r >, I < ... >, J < a, ... >, K <! a, b, !>, L ^[a;"].\$$, ] """end""".
a :+ """only a docstring""".b :< a.
rule := %suffix (* s) (!c\) ;") b & [ M < a.b >, N [], O <!!>, P d #| no |# & e ].
:end :instance.
'''


def parse(source):
    statements, problems = parse_leniently(source)
    raise_errors(problems)
    return statements


def parsed(text):
    return parse(Source("in.tdl", text.encode()))


def definitions(statements):
    return [s for s in statements if isinstance(s, tree.Definition)]


def errors(text):
    with pytest.raises(LexconvError) as raised:
        parsed(text)
    return [(p.line, p.column, p.message) for p in raised.value.problems]


def assert_equals_plain_parse(source):
    ours = [(d.name, d.operator, d.terms, d.affix) for d in definitions(parse(source))]
    trees = parser().parse(source.text, "file").find_data("definition")
    assert ours == [(n, o, body.terms, body.affix) for n, o, body in (t.children for t in trees)]


def corpus_files(corpus):
    files = sorted([*corpus.glob("tdl/**/*.tdl"), *corpus.glob("tdl/**/*.mtr")])
    return [file for file in files if file.parent.name != "ace"]


def test_the_whole_syntax_equals_the_plain_parse():
    assert_equals_plain_parse(Source("in.tdl", EVERYTHING.encode()))
    assert [type(s).__name__ for s in parsed(EVERYTHING)] == [
        *["LetterSet", "LetterSet", "Begin", "Include"],
        *["Definition"] * 4,
        "End",
    ]


def _generated_file(random):
    """Definitions that often share a shape, with dots and quotes wherever they may mislead."""
    pick = random.choice

    def gap():
        return pick([" "] * 9 + ["\n", ' ; a. "b" c := d.\n', " #| e. 'f |# ", ";.\n"])

    def conjunction(depth):
        return f"{gap()}&{gap()}".join(term(depth) for _ in range(pick([1, 1, 2])))

    def term(depth):
        if depth > 2 or random.random() < 0.55:
            words = ["a", "b", "*top*", "#x", "'s", '^a. "$', 'a """Doc. "x" """']
            return pick([*words, '"x"', '""', '"Mr. X; #|"', r'"\". "'])
        items = [conjunction(depth + 1) for _ in range(pick([1, 2]))]
        features = ", ".join(pick(["F ", "F.G ", "F . G ", "F.--H "]) + item for item in items)
        form = pick(["< {} >", "<{}, ...>", "< {} . #r >", "<{}.b>", "<! {} !>", "", "", ""])
        return form.format(", ".join(items)) or f"[{gap()}{features}{pick(['', ','])}]"

    bodies = [pick(["", "", '%suffix (* s) (. ") ']) + conjunction(0) for _ in range(3)]
    others = [":begin :type.", ':include "a. b".', "%(letter-set (!c b. c))"]
    text = ""
    for number in range(6):
        body = pick(bodies).replace('"x"', pick(['"x"', '"y. "', "'z", "c"]))
        text += pick(
            [f"d{number}{gap()}{pick([':=', ':+'])} {body}{pick(['.', ' .'])}"] * 9 + others
        )
        text += pick(["", "\n", gap()])
    return text


generated_files = st.randoms(use_true_random=True).map(_generated_file)


@given(generated_files)
def test_generated_files_equal_the_plain_parse(text):
    assert_equals_plain_parse(Source("in.tdl", text.encode()))


@given(generated_files, st.randoms(use_true_random=True))
def test_a_damaged_file_is_refused_just_if_lark_refuses_it(text, random):
    at = random.randrange(len(text))
    text = text[:at] + random.choice(["", *".\"';[<#"]) + text[at + 1 :]
    source = Source("in.tdl", text.encode())
    try:
        parser().parse(text)
    except UnexpectedInput as error:
        # A dot that ends nothing is passed over, as by ACE.
        assert parse_leniently(source)[1] or text[error.pos_in_stream] == "."
    else:
        assert_equals_plain_parse(source)


def test_real_files_equal_the_plain_parse(corpus):
    for name in ["erg/inflr.tdl", "erg/letypes.tdl", "erg/tmr/ne1.tdl", "norsource/lex_close.tdl"]:
        assert_equals_plain_parse(Source.open(corpus / "tdl" / name))


def test_every_corpus_file_has_the_definitions_that_pydelphin_finds(corpus):
    for file in corpus_files(corpus):
        source = Source.open(file)
        ours = [(d.name, d.line, d.supertypes) for d in definitions(parse(source))]
        with warnings.catch_warnings(action="ignore"):
            theirs = [
                (found.identifier, line, tuple(map(str, found.supertypes)))
                for _, found, line in delphin.iterparse(file, source.encoding or "utf-8")
                if isinstance(found, delphin.TypeDefinition)
            ]
        assert ours == theirs, file


def test_spans_and_lines():
    first, second = parsed("; c\r\na := b\r\n & [ F x ].\r\n\r\n  c:=d. ; end")
    assert (first.text, first.line) == ("a := b\r\n & [ F x ].", 2)
    assert (second.text, second.line) == ("c:=d.", 5)


def test_definitions_that_differ_in_strings_have_one_outline():
    a, b, c = parsed('a := t & [ F "x" ].\nb := t & [ F "y" ].\nc := u & [ F "y" ].')
    assert a.outline == b.outline != c.outline


def test_all_errors_of_a_file_are_found_in_one_run():
    text = 'a := b & [ F ].\nok := b.\nc := d\ne := f & [ G "x ].\ng := ].\ni := [ F < a ].\nj :='
    assert [line for line, _, _ in errors(text)] == [1, 3, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ('a := b & [ F "x ].', 14, "this string is never closed"),
        ('a := b """doc.', 8, "this docstring is never closed"),
        ('a := b """doc.\nc := d """doc""".', 8, "this docstring is never closed"),
        ("a := b. #| c := d.", 9, "this comment is never closed"),
        ("a := b & [ F x G y ].", 16, "unexpected 'G'"),
        ("a := b & [ F /x ].", 14, "unexpected '/'"),
        ("a := b & [ F x ]\nc := d.", 17, "this statement lacks its final dot"),
        (":begin :types.", 13, "unexpected 's'"),
    ],
)
def test_errors_say_where_and_what(text, column, message):
    _, found_column, found_message = errors(text)[0]
    assert (found_column, found_message[: len(message)]) == (column, message)


def test_an_unclosed_comment_is_no_fault_of_the_statement_before_it():
    assert errors("a := b & [ F < c > ].\n#| old\nd := e.") == [
        (2, 1, "this comment is never closed")
    ]


def test_deep_nesting_is_refused():
    [(_, _, message)] = errors("a := b & " + "[ F " * 5000 + "x" + " ]" * 5000 + ".")
    assert "limit of 100" in message


@pytest.mark.parametrize("coding", ["euc-jp", "EUC-JP-unix"])
def test_the_coding_comment_is_obeyed(coding):
    data = f';;; -*- Mode: TDL; Coding: {coding} -*-\na := b & [ F "願" ].'.encode("euc-jp")
    assert parse(Source("in.tdl", data))[0].words == ["b", '"願"']


def test_a_byte_order_mark_wins_over_the_coding_comment():
    assert parsed('\ufeff; -*- coding: latin-1 -*-\na := "ä".')[0].words == ['"ä"']


def test_quotation_marks_in_other_tokens_open_no_string():
    text = """a := %suffix (" ') b & \"\"\"d'oc\"\"\" [ A ^"x'$, B 'y, C "", D "_" ]."""
    [definition] = parse(Source("in.tdl", text.encode()))
    assert definition.words == ["b", "'y", '""', '"_"']
    assert definition.terms[1].features[0][1][0].pattern == "\"x'"


@pytest.mark.parametrize(
    "body",
    [
        "{0} & [ A {0}, B < {0}, x{0} >, C {0} & [ D {0} ] ]",
        "t & [ A {0}, #| b {0}, c {0} ] |# B {0} ]",
        "t & [ A ^x {0}, y {0} ]$, B {0} ]",
        '%suffix (a {0},) t & [ A {0}, B \'x, C "y {0}, z"] ',
    ],
)
def test_definitions_that_differ_in_types_keep_their_own(body):
    text = "".join(f"w{name} := {body.format(name)}.\n" for name in ("sg", "pl", "du"))
    assert_equals_plain_parse(Source("in.tdl", text.encode()))


def test_definitions_that_differ_in_docstrings_and_comments_keep_their_own():
    text = "".join(
        f'w{n} := noun & ; "note". {n}\n [ ORTH "w;{n}", RE ^a;{n}$ ] """Word {n}. A; b""".\n'
        f'v{n} := verb & ; "note". {n}\n [ ORTH "v;{n}" ] """Verb {n}. A; b""".\n'
        for n in range(2)
    )
    definitions, problems = parse_leniently(Source("in.tdl", text.encode()))
    assert not problems
    assert [(d.line, list(d.strings), d.docstrings) for d in definitions] == [
        (1, ['"w;0"'], ['"""Word 0. A; b"""']),
        (3, ['"v;0"'], ['"""Verb 0. A; b"""']),
        (5, ['"w;1"'], ['"""Word 1. A; b"""']),
        (7, ['"v;1"'], ['"""Verb 1. A; b"""']),
    ]


def test_a_dot_that_ends_nothing_is_passed_over_as_by_ace():
    statements, problems = parse_leniently(Source("in.tdl", b"a := b.\n; c := d\n.\ne := f.\n"))
    assert ([each.name for each in statements], problems) == (["a", "e"], [])
