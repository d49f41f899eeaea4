import shutil

import pytest

import lexconv
from lexconv.errors import LexconvError, VerificationError
from lexconv.formats import tdl
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import TYPE, Hierarchy, Node
from lexconv.model.inheritance import expand
from lexconv.model.values import atom
from lexconv.verification import verify
from tests.ace import compile_grammar, needs_ace, parses
from tests.tdl.refactoring import refactor_under


def moving(text, *moved, types_file="types.tdl", encoding="utf-8"):
    """Refactors with one class that takes the first entry's type and the `moved` paths."""
    source = Source("in.tdl", text.encode(encoding))
    lexicon = expand(tdl.read_file(source, Options()))
    first, *others = lexicon.entries
    stated = {path: first.features[path] for path in (TYPE, *moved)}
    rest = {path: value for path, value in first.features.items() if path not in stated}
    classes = [*lexicon.classes, Node("new", ("entry",), stated)]
    hierarchy = Hierarchy(classes, [first.stating(rest, ("new",)), *others])
    done = refactor_under(hierarchy, [source], types_file)
    files = [Source("types.tdl", done.types or b""), Source("out.tdl", done.lexicon)]
    verify(lexicon, tdl.read_together(files, Options()))
    return done


@pytest.mark.parametrize(
    ("before", "moved", "after"),
    [
        ("t & [ A x, B y, C z ]", "A", "new & [ B y, C z ]"),
        ("t & [ A x, B y, C z, ]", "B C", "new & [ A x, ]"),
        ("t & [ A x ] & [ b.c y ]", "A B|C", "new"),
        ("[ A x, B y ] & t", "A", "[ B y ] & new"),
        ("t & [ A u & [ B x ], C y ]", "A|B", "new & [ A u, C y ]"),
        ("t & [ A u & [ B x ] ]", "A", "new & [ A [ B x ] ]"),
        ("t & [ A < x, y >, B z ]", "A|FIRST B", "new & [ A < x, y > ]"),
        ("t & [ A.B x, A.C <[D y,E z]> ]", "A|B", "new & [ A.C <[D y,E z]> ]"),
        ("t & [ A #1, B #1, C x ]", "B", "new & [ C x ]"),
        ("t & [ A #1, B #1 & x, C x ]", "B C", "new & [ A #1, B #1 & x ]"),
        ("t & [ A #1, B #1, B.D x, C x ]", "B C", "new & [ A #1, B #1, B.D x ]"),
        ("t &\n [ A x, ; one\n   B y ]", "A", "new &\n [ ; one\n   B y ]"),
        ("t &\n [ A x, ; one\n   B y ]", "B", "new &\n [ A x ; one\n    ]"),
        ('t & #| c |# """doc""" [ A x ]', "A", 'new #| c |# """doc"""'),
        ('t & [ A x, B y ] """doc"""', "B", 'new & [ A x ] """doc"""'),
    ],
)
def test_only_what_is_inherited_is_cut(before, moved, after):
    done = moving(f"; top\ne := {before}. ; end\n", *moved.split())
    assert done.lexicon.decode() == f"; top\ne := {after}. ; end\n"
    assert done.type_map == [("e", "t", "new")]


def test_an_entry_that_gains_nothing_keeps_its_text_and_its_type():
    text = "e  :=  t & [ A < x, y > ].\nf := t."
    done = moving(text, "A|FIRST")
    assert done.lexicon.decode() == text and b":=" not in done.types
    assert done.type_map == [("e", "t", "t"), ("f", "t", "t")]


def test_a_shadowed_definition_stays():
    done = moving("e := t & [ A old ].\ne := t & [ A x ].\n", "A")
    assert done.lexicon == b"e := t & [ A old ].\ne := new.\n"


def test_encoding_line_ends_and_symbols_are_kept():
    heading = ";;; -*- Coding: euc-jp -*-\r\n"
    done = moving(f'{heading}e := t &\r\n [ A \'願, B "願" ].\r\n', "A", encoding="euc-jp")
    assert done.lexicon.decode("euc-jp") == f'{heading}e := new &\r\n [ B "願" ].\r\n'
    assert b"Coding: euc-jp" in done.types
    assert done.types.decode("euc-jp").endswith("new := t &\r\n  [ A '願 ].\r\n")


def test_an_entry_that_stays_may_spell_its_type_otherwise():
    done = moving("e := Noun & [ A x ].\nf := noun & [ A y ].\n", "A")
    assert done.lexicon == b"e := new.\nf := noun & [ A y ].\n"


def test_one_file_gets_environments_after_its_heading():
    done = moving("\ufeff; heading\n\n; about e\ne := t & [ A x ].", "A", types_file=None)
    assert [line for line in done.lexicon.decode().splitlines() if line] == [
        "\ufeff; heading",
        ';;; lexconv: {"proposed_types": true}',
        *[":begin :type.", "; 1 entry: e", "new := t &", "  [ A x ].", ":end :type."],
        *[":begin :instance :status lex-entry.", "; about e", "e := new.", ":end :instance."],
    ]


@pytest.fixture
def grammar(samples, tmp_path):
    return shutil.copytree(samples / "grammar", tmp_path / "grammar")


@pytest.mark.parametrize(
    ("extra", "message"),
    [("+", "the_det would expand differently: HEAD.COUNT"), ("pl", "does not take the new types")],
)
def test_new_types_that_change_an_entry_are_refused(grammar, extra, message):
    options = Options(grammar=grammar / "ace" / "config.tdl")
    source = Source.open(grammar / "lexicon.tdl")
    lexicon = expand(tdl.read_file(source, options))
    first, *others = lexicon.entries
    moved = {path: first.features[path] for path in (TYPE, "KEYREL|PRED")}
    rest = {path: value for path, value in first.features.items() if path not in moved}
    classes = [*lexicon.classes, Node("new", ("entry",), moved | {"HEAD|COUNT": atom(extra)})]
    hierarchy = Hierarchy(classes, [first.stating(rest, ("new",)), *others])
    with pytest.raises(VerificationError, match=message):
        refactor_under(hierarchy, [source], "types.tdl", options)


def test_an_entry_that_the_grammar_refuses_is_located(grammar, tmp_path):
    lexicon = tmp_path / "new.tdl"
    lexicon.write_text('\nword := no-such-type & [ STEM < "word" > ].\n')
    with pytest.raises(LexconvError, match=r"new.tdl:2:9: .*no-such-type"):
        lexconv.convert(lexicon, tmp_path / "out.tdl", grammar=grammar / "ace" / "config.tdl")


def refactor_in_copy(grammar, top, folder, **options):
    """Follows the advice that the conversion gives."""
    done = lexconv.convert(
        grammar / "lexicon.tdl",
        folder / "lexicon.tdl",
        grammar=grammar / "ace" / "config.tdl",
        types=folder / "new-types.tdl",
        **options,
    )
    advice = done.notes[-1].message
    assert ':include "new-types".' in advice and f"{top}:" in advice
    lines = (grammar / top).read_text().splitlines(keepends=True)
    lines.insert(int(advice.rpartition(":")[2]), ':include "new-types".\n')
    (grammar / top).write_text("".join(lines))
    for name in ("lexicon.tdl", "new-types.tdl"):
        shutil.copy(folder / name, grammar / name)


@needs_ace
def test_the_matrix_grammar_parses_as_before(corpus, tmp_path):
    grammar = tmp_path / "grammar"
    shutil.copytree(corpus / "tdl" / "matrix-german", grammar, copy_function=shutil.copyfile)
    sentences = [
        "der Mann schläft",
        "die Frau sieht den Mann",
        "der Mann hilft dem Mädchen",
        "den Mann schläft",
    ]
    before = compile_grammar(grammar / "ace" / "config.tdl", tmp_path / "before.dat")
    with (grammar / "lexicon.tdl").open("a", encoding="utf-8") as lexicon:
        # Its own entries share nothing but their types.
        for word in ("Herr", "Kerl", "Typ"):
            lexicon.write(f'\n{word} := masculine-noun-lex & [ STEM < "{word}" >,\n')
            lexicon.write('  SYNSEM.LKEYS.KEYREL.PRED "_mann_n_rel" ].\n')
        lexicon.write('Hund := masculine-noun-lex & [ STEM < "Hund" >,\n')
        lexicon.write('  SYNSEM.LKEYS.KEYREL.PRED "_hund_n_rel" ].\n')
    refactor_in_copy(grammar, "german-pet.tdl", tmp_path, prefer="*PRED")
    after = compile_grammar(grammar / "ace" / "config.tdl", tmp_path / "after.dat")
    assert (after.warnings, after.lexemes) == (before.warnings, before.lexemes + 4)
    assert "_mann_n_rel" in (grammar / "new-types.tdl").read_text()
    readings = [parses(before.image, sentence) for sentence in sentences]
    assert [parses(after.image, sentence) for sentence in sentences] == readings
    assert readings[0] and not readings[-1]
    assert parses(after.image, "der Kerl schläft") == readings[0]


def refactor(grammar, inputs, output, **options):
    done = lexconv.convert(inputs, output, grammar=grammar / "ace" / "config.tdl", **options)
    return output.read_bytes().decode(), [note.message for note in done.notes]


def test_refactoring_the_output_again_changes_nothing(grammar, tmp_path):
    once, _ = refactor(grammar, grammar / "lexicon.tdl", tmp_path / "once.tdl")
    twice, notes = refactor(grammar, tmp_path / "once.tdl", tmp_path / "twice.tdl")
    assert twice == once and "tailor's iron" in twice
    assert notes == ["no types are added to those that were reviewed; --effort 10 looks for more"]


def test_so_does_refactoring_it_with_its_file_of_types(grammar, tmp_path):
    first = [tmp_path / "t1.tdl", tmp_path / "once.tdl"]
    once, _ = refactor(grammar, grammar / "lexicon.tdl", first[1], types=first[0])
    twice, _ = refactor(grammar, first, tmp_path / "twice.tdl", types=tmp_path / "t2.tdl")
    assert twice == once
    assert (tmp_path / "t2.tdl").read_text() == first[0].read_text()


@pytest.mark.parametrize("options", [{}, {"method": "flat"}, {"min_members": 10}])
@pytest.mark.parametrize("in_grammar", [False, True])
def test_comments_outlive_the_types_of_the_input(grammar, tmp_path, options, in_grammar):
    old = shutil.copy(grammar / "lexicon.tdl", tmp_path / "old.tdl")
    once = tmp_path / "once.tdl"
    refactor(grammar, old, once)
    if in_grammar:
        once = shutil.copy(once, grammar / "lexicon.tdl")
    text, _ = refactor(grammar, once, tmp_path / "twice.tdl", **options)
    assert all(remark in text for remark in (";;; Verbs", "tailor's iron", '"""Two words'))
    assert not lexconv.diff(old, tmp_path / "twice.tdl", grammar=grammar / "ace" / "config.tdl")


def test_types_that_are_values_stay_and_included_entries_come_in(tmp_path):
    (tmp_path / "more.tdl").write_bytes(b"; more\r\nf := mine & [ B rare ; why\r\n ].")
    (tmp_path / "in.tdl").write_bytes(
        b";;; Title\r\n:begin :type.\r\nrare := usage.\r\n; goes\r\nmine := t & [ A 'x ].\r\n"
        b':end :type.\r\n:begin :instance.\r\ne := mine """doc""". ; after\r\n'
        b':include "more".\r\n:end :instance.\r\n'
    )
    lexconv.convert(tmp_path / "in.tdl", tmp_path / "out.tdl", method="flat")
    assert (tmp_path / "out.tdl").read_bytes().decode().split("\r\n") == [
        *[";;; Title", ":begin :type.", "rare := usage.", ":end :type.", ":begin :instance."],
        *['e := t & [ A \'x ] """doc""". ; after', "; more", "f := t & [ B rare, A 'x ; why"],
        *[" ].", "", ":end :instance.", ""],
    ]


def test_diff_takes_types_that_the_grammar_already_includes(grammar, tmp_path):
    old = shutil.copy(grammar / "lexicon.tdl", tmp_path / "old.tdl")
    config, new = grammar / "ace" / "config.tdl", tmp_path / "lexicon.tdl"
    refactor(grammar, old, new, types=tmp_path / "new-types.tdl")
    with pytest.raises(LexconvError, match="name it with --types"):
        lexconv.diff(old, new, grammar=config)
    refactor_in_copy(grammar, "top.tdl", tmp_path)
    assert not lexconv.diff(old, new, grammar=config, types=tmp_path / "new-types.tdl")
    inputs = [tmp_path / "new-types.tdl", new]
    text, _ = refactor(grammar, inputs, tmp_path / "again.tdl", types=tmp_path / "same.tdl")
    assert text == new.read_text()
    assert (tmp_path / "same.tdl").read_text() == (grammar / "new-types.tdl").read_text()


def test_an_entry_needs_an_orthography(grammar, tmp_path):
    table = tmp_path / "edited.csv"
    table.write_text("id,{type},ORTH {words},HEAD|ANIMATE\nfox_n,noun-word,,\n")
    with pytest.raises(LexconvError, match=r"csv:2:1: fox_n: has no orthography at ORTH"):
        refactor(grammar, table, tmp_path / "out.tdl")
    with (grammar / "top.tdl").open("a") as top:
        top.write(':begin :type.\nfoxy := noun-word & [ ORTH < "fox" > ].\n:end :type.\n')
    with (grammar / "lexicon.tdl").open("a") as lexicon:
        lexicon.write("fox_n := foxy.\nmute_n := noun-word.\n")
    warning, *_ = lexconv.check(grammar / "ace" / "config.tdl")
    assert warning.message.startswith("mute_n has no orthography at ORTH")


def test_spaces_around_a_type_in_a_cell_do_not_matter(grammar, tmp_path):
    table = tmp_path / "edited.csv"
    table.write_text("id,{type},ORTH {words},KEYREL|ARG0|AGR|NUM\nfox_n,noun-word ,fox, sg \n")
    text, _ = refactor(grammar, table, tmp_path / "out.tdl")
    assert "fox_n := noun-word &" in text and "NUM sg ]" in text


def test_comments_do_not_go_without_a_warning(grammar, tmp_path):
    _, notes = refactor(grammar, grammar / "lexicon.tdl", tmp_path / "out.tdl", drop=["HEAD"])
    assert "without their comments" in notes[0]


OWN_TYPES = (
    '; rare\nv := u.\nmine := t & [ A x ] """doc""".\n'
    'e := mine & [ B v, ORTH "e" ].\nf := t & [ ORTH "f", B *top* ].\n'
)


def test_method_keep_leaves_the_types_of_the_input(tmp_path):
    (tmp_path / "in.tdl").write_text(OWN_TYPES)
    lexconv.convert(tmp_path / "in.tdl", tmp_path / "out.tdl", method="keep")
    assert (tmp_path / "out.tdl").read_text() == OWN_TYPES


def test_a_type_that_stays_gets_an_environment_with_its_comment(tmp_path):
    (tmp_path / "in.tdl").write_text(OWN_TYPES)
    lexconv.convert(tmp_path / "in.tdl", tmp_path / "out.tdl", method="flat")
    assert ":begin :type.\n; rare\nv := u.\n:end :type.\n" in (tmp_path / "out.tdl").read_text()


def test_a_file_that_includes_the_grammars_types_is_refused(grammar, tmp_path):
    both = grammar / "both.tdl"
    both.write_text(':begin :type.\n:include "types".\n:end :type.\n:include "lexicon".\n')
    with pytest.raises(LexconvError, match=r"both.tdl:2:1: this includes types of the grammar"):
        refactor(grammar, both, tmp_path / "out.tdl")
    assert not (tmp_path / "out.tdl").exists()


def test_an_entry_below_another_states_all_itself(tmp_path):
    (tmp_path / "in.tdl").write_text('a := t & [ ORTH "a", B x ].\n; b\nb := a & [ C y ].\n')
    lexconv.convert(tmp_path / "in.tdl", tmp_path / "out.tdl", types=tmp_path / "t.tdl")
    assert "; b\nb := " in (text := (tmp_path / "out.tdl").read_text()) and "b := a" not in text
    assert not lexconv.diff(tmp_path / "in.tdl", tmp_path / "out.tdl", types=tmp_path / "t.tdl")


def test_an_addendum_stays_with_an_entry_whose_type_is_replaced(tmp_path):
    (tmp_path / "in.tdl").write_text(
        'mine := t & [ A x ].\ne := mine & [ ORTH "e" ].\n; later\ne :+ [ B y ].\n'
    )
    lexconv.convert(tmp_path / "in.tdl", tmp_path / "out.tdl", method="flat")
    expected = 'e := t & [ ORTH "e" ].\n; later\ne :+ [ B y, A x ].\n'
    assert (tmp_path / "out.tdl").read_text() == expected


def test_an_entry_added_to_a_one_file_output_relies_on_its_types(grammar, tmp_path):
    once, _ = refactor(grammar, grammar / "lexicon.tdl", tmp_path / "once.tdl")
    ran = 'ran_v := intransitive-word & [ ORTH < "ran" >, HEAD.AUX -, HEAD.TENSE past ].\n'
    (tmp_path / "more.tdl").write_text(once.replace(":end :instance", f"{ran}:end :instance"))
    twice, _ = refactor(grammar, tmp_path / "more.tdl", tmp_path / "twice.tdl")
    filed = 'ran_v := past-intransitive-word & [ ORTH < "ran" > ].\n'
    assert twice == once.replace(":end :instance", f"{filed}:end :instance")


def test_start_is_edited_where_it_is_the_only_tdl_and_there_is_no_grammar(tmp_path):
    start = '; mine\na := t & [ ORTH "a" ].\n'
    (tmp_path / "start.tdl").write_text(start)
    (tmp_path / "in.csv").write_text("id,{type},ORTH {string}\na,t,a\nb,t,b\n")
    done = lexconv.convert(tmp_path / "in.csv", tmp_path / "out.tdl", start=tmp_path / "start.tdl")
    assert (tmp_path / "out.tdl").read_text().startswith(start) and done.change is None
