"""Theories that people wrote, as lexica."""

import pytest
from hypothesis import given

import lexconv
from lexconv.formats import datr
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr.evaluator import Derivation, EndlessQuery
from lexconv.formats.datr.values import Column
from lexconv.model import Form, Group, Reference
from lexconv.model.inheritance import full_entries
from tests.datr.theories import theories


def read(text):
    return datr.read(Source("t.dtr", text.encode()), Options())


def entries(hierarchy):
    return dict(zip((e.name for e in hierarchy.entries), full_entries(hierarchy), strict=True))


VERBS = """
VERB: <cat> == v <past> == "<root>" ed.
Strong: <> == VERB <past> == "<root>" en.
Unused: <> == VERB <past> == "<root>" t.
Mow: <> == VERB <root> == mow <note> == 'a b' c.
Sew: <> == Mow <root> == sew.
Eat: <> == Strong <root> == eat.
Walk: <> == VERB <root> == walk.
"""


def test_without_show_the_words_are_the_entries():
    hierarchy = read(VERBS)
    found = entries(hierarchy)
    assert list(found) == ["Mow", "Sew", "Eat", "Walk"]
    note = Group("sequence", ("a b", "c"))
    assert found["Sew"] == {"cat": "v", "past": "sew ed", "root": "sew", "note": note}
    assert "no #show" in hierarchy.notes[0].message
    assert "not VERB, Strong, Unused" in hierarchy.notes[0].message


def test_the_classes_are_kept():
    hierarchy = read(VERBS)
    assert [(c.name, c.parents, c.line) for c in hierarchy.classes] == [
        ("VERB", (), 2),
        ("Strong", ("VERB",), 3),
        ("Mow", ("VERB",), 5),
    ]
    past = Form((Reference("root"), " ed"))
    assert hierarchy.classes[0].features == {"cat": "v", "past": past}
    assert not hierarchy.hidden
    assert [e.parents[0] for e in hierarchy.entries] == ["Mow", "Mow", "Strong", "VERB"]


def test_paths_are_found_through_redirections():
    text = """#vars $n: sg pl.
    Endings: <weak $n nom> == <weak $n> <weak sg> == e <weak pl> == en <strong sg gen> == es.
    Noun: <mor> == Endings:<"<kind .>">.
    Hase: <> == Noun <kind> == weak."""
    assert entries(read(text))["Hase"] == {
        "kind": "weak",
        **{"mor|sg": "e", "mor|sg|nom": "e", "mor|pl": "en", "mor|pl|nom": "en"},
    }


def test_show_makes_every_node_an_entry_that_is_not_hidden():
    assert list(entries(read(VERBS + "#show <past>. #hide VERB Unused."))) == [
        *("Strong", "Mow", "Sew", "Eat", "Walk")
    ]


def test_a_class_does_not_hold_what_a_member_lacks():
    hierarchy = read("#hide A. A: <a> == 1 <b> == 2. B: <> == A <b> == Gone. C: <> == A.")
    assert entries(hierarchy) == {"B": {"a": "1"}, "C": {"a": "1", "b": "2"}}


def test_nodes_that_inherit_from_each_other():
    text = "#hide A B. A: <a> == 1 <b> == B. B: <b> == 2 <a> == A. C: <> == A."
    assert entries(read(text)) == {"C": {"a": "1", "b": "2"}}


def test_atoms_that_are_no_feature_names():
    text = "#show <'a|b'> <''> <>. A: <> == x."
    assert entries(read(text)) == {"A": {"a_x007C_b": "x", "_n1_": "x", "_value": "x"}}


@given(text=theories)
def test_the_entries_are_the_theorems(low_limits, tmp_path, text):
    (tmp_path / "t.dtr").write_text(text)
    try:
        answers = list(lexconv.query(tmp_path / "t.dtr"))
    except EndlessQuery:
        return
    hierarchy = read(text)
    found = {(n, p, v) for n, pairs in entries(hierarchy).items() for p, v in pairs.items()}
    assert found == {(a.node, Column.of_atoms(a.path).path, " ".join(a.value)) for a in answers}
    assert entries(read(datr.write(hierarchy, Options()).decode())) == entries(hierarchy)


@pytest.mark.parametrize("method", ["keep", "tdas"])
def test_finnish_converts(corpus, run, method):
    theory = corpus / "datr/finnish.dtr"
    outputs = ["f.tsv", "f.tdl", "f.xml", "f.dtr"]
    result = run("convert", theory, "--method", method, *(f"-o{name}" for name in outputs))
    assert result.exit_code == 0, result.stderr
    table = entries(lexconv.read("f.tsv"))
    assert len(table) == 76 and table["Katu"]["mor|sg|gen"] == "ka d u n"


@pytest.mark.parametrize("default", ["", "<> =="])
def test_paths_are_found_through_the_parts_of_a_form(default):
    text = f"""#vars $n: sg pl.
    Noun: {default} <form $n> == "<stem>" "<end $n>" Marks:<x .> Marks:<z>.
    Marks: <x> == <x y> == z <z> == <z $n> == $n.
    First: <> == Noun <end sg gen> == ae <end pl gen> == arum.
    Rosa: <> == First <stem> == ros."""
    pairs = entries(read(text))["Rosa"]
    assert (pairs["form|sg|gen"], pairs["form|pl|gen"]) == ("ros ae", "ros arum")
    assert not {"form|sg|y", "form|sg|pl"} & pairs.keys()


def test_a_chain_of_parents_takes_steps_in_proportion(monkeypatch):
    frames = []
    push = Derivation.push
    monkeypatch.setattr(Derivation, "push", lambda *given: frames.append(push(*given)))
    text = '#show <a>. N0: <a> == "<b>" x <b> == y. N400: <> == N399 <b> == z.'
    found = entries(read(text + "".join(f" N{n}: <> == N{n - 1}." for n in range(1, 400))))
    assert (found["N399"], found["N400"]) == ({"a": "y x"}, {"a": "z x"})
    assert len(frames) < 400 * 80


def test_a_long_cycle_of_parents_is_found():
    text = "#show <a>. " + " ".join(f"N{n}: <> == N{(n + 1) % 50}." for n in range(50))
    with pytest.raises(EndlessQuery, match="never ends"):
        read(text)
