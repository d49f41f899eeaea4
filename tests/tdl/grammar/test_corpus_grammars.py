import gzip
import json

import pytest

import lexconv
from lexconv.errors import NOT_IRREGULAR, UNUSED_TYPE
from lexconv.formats import tdl
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.grammar import expand_entries, grammar_hierarchy, load_grammar
from lexconv.model import TYPE, Hierarchy, Leaf
from lexconv.model.inheritance import full_entries
from lexconv.model.pairs import flatten, unflatten
from lexconv.model.values import atom, string


@pytest.mark.parametrize(
    ("name", "counts", "warnings"),
    [
        ("matrix-german", "1,459 types (380 generated GLBs), 13 lexical entries", 0),
        ("erg", "12,347 types (4,730 generated GLBs), 27,858 lexical entries", 1),
        ("norsource", "17,444 types (3,922 generated GLBs), 39,935 lexical entries", 13),
    ],
)
def test_real_grammars_pass_with_the_counts_of_ace(corpus, name, counts, warnings):
    *problems, note = lexconv.check(corpus / "tdl" / name / "ace/config.tdl")
    assert all(problem.severity == "warning" for problem in problems)
    assert sum(problem.code not in (NOT_IRREGULAR, UNUSED_TYPE) for problem in problems) == warnings
    assert counts in note.message


@pytest.mark.parametrize("top", ["erg/english.tdl", "matrix-german/german-pet.tdl"])
def test_a_top_file_needs_no_configuration(corpus, faults, top):
    assert all(problem.severity == "warning" for problem in faults(corpus / "tdl" / top))


def test_all_verdicts(corpus, copy_of, faults):
    cases = json.loads((corpus / "tdl/verdicts.json").read_text("utf-8"))
    assert len(cases) == 35
    for case in cases:
        folder = copy_of(corpus / "tdl/matrix-german")
        for file, text in (("german.tdl", case["types"]), ("lexicon.tdl", case["entries"])):
            with (folder / file).open("a", encoding="utf-8") as stream:
                stream.write(text)
        problems = faults(folder / "ace/config.tdl")
        assert len(problems) == (not case["valid"]), case["name"]
        for problem in problems:
            assert problem.line and case["mentions"].lower() in str(problem).lower(), case["name"]
            assert (problem.severity == "warning") == (case["name"] == "feature-introduced-twice")


def expansions_of_ace(file):
    entries = {}
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        for line in filter(str.strip, lines):
            if not line.startswith(" "):
                name, _, root = line.split()
                pairs = entries[name.lower()] = {TYPE: atom(root.removeprefix("root="))}
                continue
            path, sign, value = line.strip().split(" ", 2)
            pairs[path.upper().replace(".", "|")] = (
                Leaf("same", value.upper().replace(".", "|"))
                if sign == "=="
                else string(value[1:-1])
                if value.startswith('"')
                else atom(value)
            )
    return entries


@pytest.mark.parametrize(
    ("name", "count"), [("matrix-german", 13), ("erg", 791), ("norsource", 683)]
)
def test_expansion_equals_that_of_ace(corpus, name, count):
    config = corpus / "tdl" / name / "ace/config.tdl"
    expected = expansions_of_ace(config.parents[1] / "expanded.txt.gz")
    stated = tdl.read_file(Source.open(config), Options(grammar=config)).entries
    lexicon = Hierarchy.flat([entry for entry in stated if entry.name.lower() in expected])
    grammar = load_grammar(config)
    entries = expand_entries(lexicon, grammar).entries
    assert len(entries) == count
    for entry in entries:
        pairs = entry.features
        plain = {p: atom("glb") if v.text.startswith("glbtype") else v for p, v in pairs.items()}
        assert plain == expected[entry.name.lower()], entry.name

    some = slice(None, None, count // 13)
    assert all(flatten(unflatten(e.features)) == e.features for e in entries[some])
    kept = grammar_hierarchy(Hierarchy.flat(lexicon.entries[some]), grammar, expand=True)
    assert list(full_entries(kept)) == [entry.features for entry in entries[some]]
