import gc
import weakref
from dataclasses import replace

import pytest

from lexconv.errors import LexconvError
from lexconv.formats.common.options import Options
from lexconv.formats.tdl.grammar import load_grammar, loading, named_grammar
from tests.ace import compile_grammar, needs_ace, parses


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


@pytest.mark.parametrize("file", ["ace/config.tdl", "top.tdl"])
def test_what_a_grammar_tells_of_itself(sample, file):
    grammar = load_grammar(sample / file)
    assert (grammar.orth_path, grammar.lists) == ("ORTH", ("list", "cons", "null", "diff-list"))
    assert {"*top*", "noun-word", "dog_n", "root"} <= grammar.names
    assert sample / "types.tdl" in grammar.files
    assert grammar.top.name == str(sample / "top.tdl")


def test_a_grammar_lasts_one_call(sample):
    options = Options(grammar=sample / "top.tdl")
    assert named_grammar(replace(options, format="tdl")) is named_grammar(options)
    edit(sample / "lexicon.tdl", "dog_n", "hog_n")
    assert "hog_n" in named_grammar(Options(grammar=sample / "top.tdl")).names


@pytest.mark.parametrize(
    "command",
    [
        "convert ace/config.tdl --expand -o out.json",
        "convert ace/config.tdl -o out.tdl -o out.csv",
        "convert lexicon.tdl --grammar ace/config.tdl -o out.tdl --types new.tdl -o out.csv",
        "add lexicon.tdl more.tdl --grammar ace/config.tdl -o out.tdl",
        "diff lexicon.tdl lexicon.tdl --grammar ace/config.tdl",
        "compare lexicon.tdl lexicon.tdl --grammar ace/config.tdl",
        "check lexicon.tdl --grammar ace/config.tdl",
    ],
)
def test_a_command_loads_its_grammar_once_and_keeps_none(run, sample, monkeypatch, command):
    monkeypatch.chdir(sample)
    dog = next(d for d in load_grammar(sample / "top.tdl").entries if d.name == "dog_n")
    (sample / "more.tdl").write_text(f'hog_n := {dog.supertypes[0]} & [ ORTH < "hog" > ].\n')
    load, loaded = loading.read_grammar, []

    def recording(source):
        grammar = load(source)
        if grammar.config.top:
            loaded.append(weakref.ref(grammar))
        return grammar

    monkeypatch.setattr(loading, "read_grammar", recording)
    assert run(*command.split()).exit_code == 0
    gc.collect()
    assert [grammar() for grammar in loaded] == [None]


def test_a_configuration_as_people_save_it(sample, faults):
    config = sample / "ace/config.tdl"
    edit(config, "orth-path                 := ORTH.", "#| a := b. |# ORTH-PATH :=\n orth. ; c.")
    edit(config, '"../top.tdl"', "../top")
    config.write_bytes(b"\xef\xbb\xbf" + config.read_bytes().replace(b"\n", b"\r\n"))
    assert load_grammar(config).orth_path == "ORTH"
    assert faults(config) == []


def test_an_unfinished_last_setting_is_a_warning(sample, faults):
    edit(sample / "ace/config.tdl", "LNK.", "LNK")
    [problem] = faults(sample / "ace/config.tdl")
    assert problem.severity == "warning" and "ACE ignores it" in problem.message


def test_a_configuration_can_include_settings(sample, faults):
    variant = sample / "variant.tdl"
    variant.write_text(
        ':begin :config.\n:include "ace/config".\n:end :config.\north-path := A B.\n'
    )
    assert load_grammar(variant).orth_path == "A|B"
    edit(sample / "ace/config.tdl", "invent-ltop", ':include "../variant".\ninvent-ltop')
    [problem] = faults(variant)
    assert "circular" in problem.message


def test_a_configuration_can_include_types(sample):
    (sample / "more.tdl").write_text("extra := sort.\n")
    config = sample / "ace/config.tdl"
    config.write_text(config.read_text() + ':begin :type.\n:include "../more".\n:end :type.\n')
    assert "extra" in load_grammar(config).inventory.types


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("ace/config.tdl", "../top.tdl", "../tip.tdl", "there is no file"),
        ("ace/config.tdl", ":= ORTH.", ":= ORTH", "expected one setting"),
        ("top.tdl", '"rules"', '"rulez"', "rulez"),
        ("top.tdl", '"rules"', '"top"', "circular"),
    ],
)
def test_faults_of_loading_are_located(sample, faults, file, old, new, words):
    text = (sample / file).read_text()
    edit(sample / file, old, new)
    [problem] = faults(sample / "ace/config.tdl")
    assert words in problem.message
    assert (problem.file, problem.line) == (str(sample / file), text.split(old)[0].count("\n") + 1)


def test_a_lexicon_is_no_grammar(sample):
    with pytest.raises(LexconvError, match="defines no types"):
        load_grammar(sample / "lexicon.tdl")


def test_transfer_rules_are_checked_for_names_only(sample, faults):
    (sample / "idioms.mtr").write_text("a := sign & [ HEAD noun & verb ].\nb := sing.\n")
    config = sample / "ace/config.tdl"
    config.write_text(config.read_text() + 'idiom-rules := "../idioms.mtr".\n')
    [problem] = faults(config)
    assert "undefined type sing; did you mean" in problem.message


def test_an_output_replaces_no_file_of_the_grammar(run, sample):
    config = sample / "ace/config.tdl"
    before = (sample / "types.tdl").read_bytes()
    result = run("convert", sample / "lexicon.tdl", "--grammar", config, "-o", sample / "types.tdl")
    assert result.exit_code == 2
    assert (sample / "types.tdl").read_bytes() == before


@needs_ace
def test_the_sample_compiles_and_parses_in_ace(sample):
    compiled = compile_grammar(sample / "ace/config.tdl")
    assert (compiled.warnings, compiled.lexemes) == ([], 49)
    assert len(parses(compiled.image, "these dogs chase a cat")) == 1
    assert parses(compiled.image, "these dogs chases a cat") == []
