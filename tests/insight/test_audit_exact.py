"""The lexica here are model-written."""

import json
from itertools import product
from pathlib import Path

import pytest

import lexconv
from lexconv.report.audit import suspects
from tests.strategies import lexicon_of

WORDS = ["".join(letters) for letters in product(("bal", "kor", "mun", "tes"), "aeiou", "dgpvz")]


def entry(name, stem=None, predicate=None, kind="noun-lex"):
    stem = stem or name
    return (
        f'{name}_1 := {kind} & [ STEM < "{stem}" >, KEY.PRED "{predicate or f"_{stem}_n_rel"}" ].\n'
    )


def write(*lines):
    Path("lexicon.tdl").write_text("".join([*map(entry, WORDS), *lines]), encoding="utf-8")


def exact(*lines):
    write(*lines)
    return [suspect for suspect in lexconv.audit("lexicon.tdl") if suspect.claim]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("line", "claim"),
    [
        (entry("balad_again", "balad"), "repeats balad_1 (line 1)"),
        (entry("fox", "balad"), "has the stem and predicate of balad_1 (line 1)"),
        (entry("fox", "fox ", "_fox_n_rel"), "a stray blank"),
        (entry("fox", "fo\u200bx", "_fox_n_rel"), "an invisible character"),
        (entry("fox", "fox”", "_fox_n_rel"), "a stray quote"),
        (entry("fox", predicate="_red fox_n_rel"), "a blank"),
        (entry("fox", predicate="_fox_n"), "is malformed"),
        (entry("fox", predicate="_red_fox_n_1_rel"), "is malformed"),
        (entry("fox", predicate="fox_n_rel"), "lacks the first underscore"),
        (entry("fox", predicate="_fox_v_rel"), "another part of speech"),
        (entry("badger", predicate="_bagder_n_rel"), "one letter from the stem"),
        (entry("fox", predicate=f"_{WORDS[-1]}_n_rel"), f"its neighbour {WORDS[-1]}_1"),
    ],
)
def test_each_kind_is_found_at_its_line(line, claim):
    [found] = exact(line)
    assert claim in found.finding()
    assert (found.file, found.line) == ("lexicon.tdl", 101)


def test_what_is_meant_is_not_reported():
    assert not exact(
        entry("colour"),
        entry("color", predicate="_colour_n_rel"),
        entry("someone", predicate="person_n_rel"),
        entry("balad_v", "balad", "_balad_v_rel", "verb-lex"),
        entry("and", predicate="_and_coord_rel", kind="conj-lex"),
        entry("quote", "”", "_quote_n_rel"),
        entry("ketabha", "کتاب\u200cها", "_ketabha_n_rel"),
        *(entry(w, predicate=f"_{w}_coord_rel", kind="conj-lex") for w in ("and", "or", "but")),
    )


def test_kinds_take_turns():
    repeats = [entry(f"{word}_again", word) for word in WORDS[:10]]
    found = exact(*repeats, entry("fox", predicate="_fox_n"))
    assert [s.entry for s in found[:3]] == ["balad_again_1", "fox_1", "balag_again_1"]


def test_one_stem_is_no_repair_for_another():
    write(*(entry(f"an{n}", "an", kind=f"lex{n}") for n in range(9)), entry("dan"))
    assert not [s for s in lexconv.audit("lexicon.tdl", all=True) if s.path != "" and s.expected]


def test_rows_without_a_stem_may_be_equal():
    assert not suspects(lexicon_of([(word, {"GENDER": "f"}) for word in WORDS]))


def test_an_even_split_is_no_evidence():
    values = "abbaab"
    assert not suspects(lexicon_of([(WORDS[7 * n], {"X": x}) for n, x in enumerate(values)]))


def test_a_grammars_lexicon_gets_scored_findings_only_on_request(run):
    write(entry("fox", predicate="_fox_n"))
    text = Path("lexicon.tdl").read_text().replace(" ].", ", GENDER fem ].")
    Path("lexicon.tdl").write_text(text.replace("fem", "fen", 1))
    assert [s.entry for s in lexconv.audit("lexicon.tdl")] == ["fox_1"]
    assert "--all" in run("audit", "lexicon.tdl").stderr
    assert "balad_1: GENDER is fen" in run("audit", "lexicon.tdl", "--all").stdout


def test_findings_of_a_kind_are_one_group(run):
    rows = [f"{word}{n},{'fem ' if word == 'balad' else 'fem'}" for n in range(9) for word in WORDS]
    Path("nouns.csv").write_text("\n".join(["id,gender", *rows, "fox,fen"]))
    listed = run("audit", "nouns.csv", "--limit", "2").stdout
    assert listed.startswith("exact  9 values with a stray blank\n")
    assert "and 4 more" in listed and "fox: gender is fen" in listed
    assert run("audit", "nouns.csv", "--limit", "0").stdout.count("has a stray blank") == 9
    records = json.loads(run("audit", "nouns.csv", "--json").stdout)
    assert sum("stray blank" in record["evidence"] for record in records) == 9


def test_command(run):
    write(entry("balad_again", "balad"))
    first = run("audit", "lexicon.tdl").stdout.splitlines()[0]
    assert first == "exact  lexicon.tdl:101: balad_again_1: repeats balad_1 (line 1)"
    record = json.loads(run("audit", "lexicon.tdl", "--json").stdout)[0]
    assert record["evidence"].startswith("lexicon.tdl:101: repeats balad_1")
