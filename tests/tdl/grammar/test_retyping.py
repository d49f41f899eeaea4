"""Entries get another type only where they keep their parses and their weights."""

import shutil
from pathlib import Path

import pytest

import lexconv
from lexconv.errors import LexconvError
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.grammar import (
    entries_that_keep_their_type,
    load_grammar,
    ranking_model_copy,
    under_existing_types,
)
from lexconv.formats.tdl.syntax.includes import load
from lexconv.model import TYPE
from tests.ace import compile_grammar, needs_ace, parses

CONFIG, LEXICON = Path("grammar/ace/config.tdl"), Path("grammar/lexicon.tdl")
BARE = "bare-noun-word := noun-word.\n"
MASS = "mass-noun-word := noun-word & [ HEAD [ COUNT -, ANIMATE - ] ].\n"
RULE = "bare := phrase & [ ARGS < bare-noun-word, sign > ].\n"
MODEL = """\
:begin :model 1.
:begin :features 3.
(0) [1 (0) noun-word "noun-word ]"] 0.5 {0 0 0 0} [0 0]
(1) [1 (1) ^ compound noun-word noun-word] -1.25 {0 0 0 0} [0 0]
(2) [1 (0) specifier-head det-word bare] 2.0 {0 0 0 0} [0 0]
:end :features.
:end :model.
"""
MUD = """\
mud_n := noun-word &
  [ ORTH < "mud" >, KEYREL.PRED "_mud_n", HEAD [ COUNT -, ANIMATE - ],
    KEYREL.ARG0.AGR [ PER third, NUM sg ] ].
"""


@pytest.fixture(autouse=True)
def _copy_of_the_grammar(samples, tmp_path, monkeypatch):
    shutil.copytree(samples / "grammar", tmp_path / "grammar")
    monkeypatch.chdir(tmp_path)


def append(file, text):
    with Path("grammar", file).open("a", encoding="utf-8") as stream:
        stream.write(text)


def add_model(text=MODEL):
    append("ace/config.tdl", 'maxent-model := "../model.mem".\n')
    Path("grammar/model.mem").write_bytes(text.encode())


def kept():
    lexicon = lexconv.read(LEXICON)
    positions = entries_that_keep_their_type(lexicon, load_grammar(CONFIG))
    return {lexicon.entries[position].name for position in positions}


def moved(name):
    entries = under_existing_types(lexconv.read(LEXICON), load_grammar(CONFIG)).entries
    return next(entry.features for entry in entries if entry.name == name)


@pytest.mark.parametrize(
    ("types", "file", "asking"),
    [
        (BARE, "rules.tdl", RULE),
        (BARE, "types.tdl", "picky := word & [ COMPS < bare-noun-word > ].\n"),
        (BARE, "lexicon.tdl", 'p := word & [ ORTH < "p" >, COMPS < bare-noun-word > ].\n'),
        (BARE, "top.tdl", ":begin :instance.\nfragment := bare-noun-word.\n:end :instance.\n"),
        (
            "dtr := sign. both := dtr & noun-word.\n",
            "rules.tdl",
            "r := phrase & [ ARGS < dtr, sign > ].",
        ),
        ("x := noun-word & [ X bool ].\n", "rules.tdl", "r := phrase & [ ARGS.FIRST.X + ]."),
    ],
)
def test_an_entry_keeps_its_type_if_a_subtype_is_asked_for(types, file, asking):
    append("types.tdl", types)
    assert not kept()
    append(file, asking)
    assert {"dog_n", "rice_n"} <= kept()
    assert "the_det" not in kept()


def test_an_entry_that_clashes_with_the_subtype_is_free():
    append("types.tdl", "bare-noun-word := noun-word & [ HEAD.COUNT - ].\n")
    append("rules.tdl", RULE)
    assert "rice_n" in kept()
    assert "dog_n" not in kept()


def test_an_entry_moves_to_the_type_that_gives_most():
    append("types.tdl", f"uncounted := noun-word & [ HEAD.COUNT - ].\n{MASS}{BARE}")
    assert moved("rice_n")[TYPE].text == "mass-noun-word"
    assert not {"HEAD|COUNT", "HEAD|ANIMATE"} & moved("rice_n").keys()
    assert "KEYREL|ARG0|AGR|NUM" in moved("rice_n")
    assert moved("dog_n")[TYPE].text == "noun-word"


def test_a_type_with_a_string_takes_only_the_entry_that_has_it():
    append("types.tdl", 'sandy := noun-word & [ KEYREL.PRED "_sand_n", ORTH < "sand" > ].\n')
    assert [moved(name)[TYPE].text for name in ("water_n", "sand_n")] == ["noun-word", "sandy"]
    assert "ORTH|FIRST" in moved("sand_n")


def test_no_move_loses_a_unification():
    append("types.tdl", MASS + BARE)
    append("rules.tdl", RULE)
    assert moved("rice_n")[TYPE].text == "noun-word"


def test_a_move_needs_the_same_weights():
    append("types.tdl", MASS)
    add_model()
    assert moved("rice_n")[TYPE].text == "noun-word"
    path, copy = ranking_model_copy(load_grammar(CONFIG), {"mass-noun-word": "noun-word"})
    path.write_bytes(copy)
    assert moved("rice_n")[TYPE].text == "mass-noun-word"


def test_the_model_copy_has_every_combination_of_old_and_new_types():
    assert ranking_model_copy(load_grammar(CONFIG), {"mass": "noun-word"}) is None
    add_model()
    path, copy = ranking_model_copy(load_grammar(CONFIG), {"mass": "noun-word"})
    assert copy.decode() == MODEL.replace("features 3", "features 7").replace(
        ":end :features",
        '(3) [1 (0) mass "noun-word ]"] 0.5 {0 0 0 0} [0 0]\n'
        "(4) [1 (1) ^ compound noun-word mass] -1.25 {0 0 0 0} [0 0]\n"
        "(5) [1 (1) ^ compound mass noun-word] -1.25 {0 0 0 0} [0 0]\n"
        "(6) [1 (1) ^ compound mass mass] -1.25 {0 0 0 0} [0 0]\n"
        ":end :features",
    )
    path.write_bytes(copy)
    assert ranking_model_copy(load_grammar(CONFIG), {"mass": "noun-word"})[1] == copy


def test_verification_reports_a_lost_unification():
    append("types.tdl", MASS + BARE)
    text = MUD + MUD.replace("noun-word", "mass-noun-word")
    old, new = (d for d, _ in load([Source("mud.tdl", text.encode())]).definitions)
    assert load_grammar(CONFIG).difference(old, new) is None
    append("rules.tdl", RULE)
    assert "no longer unifies with bare-noun-word" in load_grammar(CONFIG).difference(old, new)


@pytest.mark.parametrize("home", ["grammar/types.tdl", "types.tdl", "new.tdl"])
def test_diff_reports_a_lost_unification(home):
    append("types.tdl", BARE)
    Path("old.tdl").write_text(MUD)
    append(f"../{home}", MASS)
    append("../new.tdl", MUD.replace("noun-word", "mass-noun-word"))
    options = {"grammar": CONFIG, "types": home if home == "types.tdl" else None}
    assert not lexconv.diff("old.tdl", "new.tdl", **options)
    append("rules.tdl", RULE)
    [difference] = lexconv.diff("old.tdl", "new.tdl", **options)
    assert difference.describe("A", "B") == (
        "mud_n: unification with bare-noun-word is possible in A, impossible in B"
    )


def test_add_uses_the_types_of_the_grammar():
    append("types.tdl", MASS)
    Path("mud.tdl").write_text(MUD)
    lexconv.convert("mud.tdl", "mud.csv")
    [filed] = lexconv.add(LEXICON, "mud.csv", "out.tdl", grammar=CONFIG).filed
    assert (filed.class_name, filed.misfit, filed.suggestions) == ("mass-noun-word", [], [])
    added = Path("out.tdl").read_text().removeprefix(LEXICON.read_text())
    assert "mud_n := mass-noun-word &" in added
    assert "COUNT" not in added


def test_add_puts_no_entry_under_a_type_of_the_file_that_would_cost_it_a_parse():
    append("types.tdl", BARE)
    append("rules.tdl", RULE)
    Path("mud.tdl").write_text(MUD)
    Path("old.tdl").write_text(
        MASS + MUD.replace("noun-word", "mass-noun-word").replace("mud", "tar")
    )
    lexconv.add("old.tdl", "mud.tdl", "out.tdl", grammar=CONFIG)
    assert "mud_n := noun-word &" in Path("out.tdl").read_text()


def test_add_refuses_a_name_that_another_file_of_the_grammar_has():
    Path("grammar/more.tdl").write_text(MUD)
    append("top.tdl", ':begin :instance :status lex-entry.\n:include "more".\n:end :instance.\n')
    Path("mud.tdl").write_text(MUD.replace("mud_n :=", "Mud_n :=").replace("_mud", "_mire"))
    with pytest.raises(LexconvError, match=r"mud.tdl:1.*already has an entry .*more.tdl:1"):
        lexconv.add(LEXICON, "mud.tdl", "out.tdl", grammar=CONFIG)
    assert not Path("out.tdl").exists()


@needs_ace
def test_a_kept_entry_would_lose_a_parse_in_ace_under_another_type():
    append("types.tdl", MASS + BARE)
    append("types.tdl", "bare-phrase := specifier-head-phrase & [ ARGS < sign, bare-noun-word > ].")
    rules = Path("grammar/rules.tdl")
    rules.write_text(
        "bare := bare-phrase.\n" + rules.read_text().replace("-phrase.", "-phrase & [ HEAD verb ].")
    )
    text = LEXICON.read_text()
    assert "rice_n" in kept()
    assert parses(compile_grammar(CONFIG).image, "much rice sleeps")
    LEXICON.write_text(text.replace("rice_n := noun-word", "rice_n := mass-noun-word"))
    assert not parses(compile_grammar(CONFIG).image, "much rice sleeps")
