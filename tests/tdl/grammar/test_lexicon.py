import pytest

import lexconv
from lexconv.errors import LexconvError
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.grammar import (
    entry_problems,
    expand_entries,
    expand_for_comparison,
    grammar_hierarchy,
    load_grammar,
    resolve_text,
)
from lexconv.formats.tdl.syntax.parsing import parse_leniently
from lexconv.model import ROOT, TYPE, Group, Hierarchy, Leaf, Node
from lexconv.model.inheritance import full_entries
from lexconv.model.values import EMPTY_LIST, atom, string
from lexconv.verification import differences


@pytest.fixture
def grammar(sample):
    return load_grammar(sample / "ace/config.tdl")


@pytest.fixture
def lexicon(sample):
    return lexconv.read(sample / "lexicon.tdl")


def rows(*listed):
    return Hierarchy.flat([Node(f"e{n}", (ROOT,), p, "t.csv", n + 2) for n, p in enumerate(listed)])


def test_expansion_gives_every_node_a_type(lexicon, grammar):
    entries = {entry.name: entry.features for entry in expand_entries(lexicon, grammar).entries}
    assert {
        TYPE: atom("noun-word"),
        "ORTH": atom("cons"),
        "ORTH|FIRST": string("cats"),
        "ORTH|REST": atom("null"),
        "KEYREL": Leaf("same", "CONT|RELS|LIST|FIRST"),
        "CONT|RELS|LIST|FIRST|PRED": string("_cat_n"),
        "CONT|HOOK|INDEX|AGR|NUM": atom("pl"),
        "SPR|FIRST|HEAD|COUNT": Leaf("same", "HEAD|COUNT"),
    }.items() <= entries["cats_n"].items()


def test_text_takes_the_kind_that_the_grammar_wants(grammar):
    row = {
        TYPE: "noun-word",
        "ORTH|FIRST": "person",
        "ORTH|REST": EMPTY_LIST,
        "KEYREL|PRED": "noun",
        "keyrel|carg": "string",
        "HEAD|COUNT": "+",
        "ARGS|FIRST": "sg",
        "ARGS|REST|FIRST": "unknown",
    }
    [entry] = resolve_text(rows(row), grammar).entries
    kinds = [value.kind for value in entry.features.values()]
    assert kinds == ["atom", "string", "list", "string", "string", "atom", "atom", "string"]
    assert entry_problems(rows(row), grammar) == []


def test_types_and_features_get_one_spelling(grammar):
    one = {TYPE: "word", "KEYREL|ARG0|AGR|NUM": "Sg"}
    first, second = resolve_text(
        rows(one, {TYPE: "WORD", "keyrel|ARG0|agr|NUM": "sg"}), grammar
    ).entries
    assert second.features == first.features == {path: atom(text) for path, text in one.items()}
    [problem] = entry_problems(rows(one | {"keyrel|ARG0|AGR|NUM": "pl"}), grammar)
    assert "both sg and pl" in problem.message


def test_each_faulty_row_is_reported_at_its_line(grammar):
    problems = entry_problems(
        rows(
            {TYPE: "noun-word", "KEYREL|ARG0|AGR|PER": "thrid"},
            {TYPE: "noun-word", "ORTH|FIRST": "fox", "HEAD|COUNT": "+"},
            {TYPE: "noun-word", "HEAD|TENSE": "past"},
            {"HEAD|COUNT": "+"},
            {TYPE: "noun-word", "HEAD|COUNT": Group("alt", ("+", "-"))},
            {TYPE: "noun-wrd"},
            {TYPE: "noun-word", "HEAD|CUONT": "+"},
        ),
        grammar,
    )
    expected = {2: "third?", 4: "belongs to verb", 5: "{type}", 6: "alt", 7: "word?", 8: "COUNT?"}
    assert [(p.file, p.line) for p in problems] == [("t.csv", line) for line in expected]
    assert [p.message for p in problems if expected[p.line] not in p.message] == []


def test_strings_that_meet_are_expanded_one_by_one(grammar_file):
    grammar = load_grammar(grammar_file("a := *top* & [ F #1, G #1 ]."))
    same, other = ({TYPE: atom("a"), "F": string("p"), "G": string(text)} for text in "pq")
    assert expand_entries(rows(same), grammar).entries[0].features["F"] == string("p")
    with pytest.raises(LexconvError, match=r"t.csv:3:1: e1"):
        expand_entries(rows(same, other), grammar)


def test_a_generated_type_keeps_its_name_and_can_be_read_back(grammar_file):
    types = "p := v. q := v. r := p & q. s := p & q. a := *top* & [ F p ]."
    row = rows({TYPE: atom("a"), "F": atom("q")})
    expanded = expand_entries(row, load_grammar(grammar_file(types)))
    assert expanded.entries[0].features["F"].text.startswith("glbtype")
    changed = load_grammar(grammar_file(f"more := x & y. still := x & y. {types}"))
    assert expand_entries(expanded, changed) == expanded


@pytest.mark.parametrize("expand", [False, True])
def test_the_grammars_types_as_classes(lexicon, grammar, expand):
    hierarchy = grammar_hierarchy(lexicon, grammar, expand)
    classes = {node.name: node for node in hierarchy.classes}
    assert classes["transitive-word"].parents == ("verb-word",) and "phrase" not in classes
    assert hierarchy.entries[0].parents == ("det-word",)
    flat = expand_entries(lexicon, grammar) if expand else lexicon
    assert list(full_entries(hierarchy)) == list(full_entries(flat))
    added = {TYPE: atom("intransitive-word"), "COMPS": atom("null")}
    assert classes["intransitive-word"].features == (added if expand else {})


def definitions(text):
    return parse_leniently(Source("new.tdl", text.encode()))[0]


def test_a_difference_after_new_types(grammar):
    extended = grammar.extended(definitions("pet := noun-word & [ SPR.FIRST.HEAD.COUNT + ]."))
    old, same, other = definitions(
        "a := noun-word & [ HEAD.COUNT + ]. a := pet. a := pet & [ HEAD.ANIMATE - ]."
    )
    assert extended.difference(old, same) is None
    assert extended.difference(old, other) == "HEAD|ANIMATE is -, was bool"
    assert "undefined type pet" in grammar.check_entries([same])[0].message


def test_an_entry_must_keep_the_type_that_its_features_imply(grammar_file):
    grammar = load_grammar(grammar_file("word := *top*. marked := word & [ F v ]."))
    extended = grammar.extended(definitions("new := word & [ F x ]."))
    old, new = definitions("a := word & [ F x ]. a := new.")
    assert extended.difference(old, new).startswith("new is not below marked")


def test_comparison_sees_through_types(grammar):
    extended = grammar.extended(definitions("pet := noun-word & [ HEAD.ANIMATE + ]."))
    old = {TYPE: "noun-word", "HEAD|ANIMATE": "+"}
    left = rows(old, old, old, old)
    right = rows(old, {TYPE: "pet"}, {TYPE: "noun-word"})
    found = differences(*expand_for_comparison(left, right, extended))
    assert [(d.entry, d.path, d.right) for d in found] == [
        ("e2", "HEAD|ANIMATE", atom("bool")),
        ("e3", None, None),
    ]
