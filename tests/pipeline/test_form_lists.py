"""Factored forms in the monotonic formats: lists of strings that share the entry's roots."""

from dataclasses import replace

import pytest
from lxml import etree

import lexconv
from lexconv.model import Form, Group, Hierarchy, Node, Reference
from lexconv.model.inheritance import full_entries
from lexconv.model.values import ABSENCE, EMPTY_LIST, string
from tests.ace import compile_lexicon, needs_ace

each_format = pytest.mark.parametrize("suffix", ["tdl", "xml", "avm"])


def built(path, *texts):
    return Form((Reference(path), *texts))


def nouns(text):
    """Has a stem, a referral, a switch, variants, a mark, segments and a real list of words."""
    rules = {
        "has|pl": "",
        "stem|pl": Form((Reference("has|pl"), Reference("root"), "e")),
        "sg": built("root"),
        "sg|gen": Group("variants", (built("sg", "es"), built("sg", "s"))),
        "pl": built("stem|pl"),
        "dat": built("pl", " n"),
    }
    words = {"gloss|FIRST": string("ice"), "gloss|REST|FIRST": string("cream")}
    umlaut = Form((Reference("root|1"), "ä", Reference("root|2"), "e"))
    plain = Form((Reference("root|1"), "a", Reference("root|2")))
    entries = [
        Node("Tag", ("noun",), {"root": text("Tag")}),
        Node("Eis", ("noun",), {"root": text("Eis"), "has|pl": ABSENCE} | words),
        Node("Mut", ("noun",), {"root": text("Mut"), "dat": text("#DEF#"), "sg|gen": ABSENCE}),
        Node("Bus", ("noun",), {"root": text("Bus"), "stem|pl": built("root", "se")}),
        Node("Ast", ("umlaut",), {"root|1": text("G"), "root|2": text("st")}),
    ]
    entries[1].features["gloss|REST|REST"] = EMPTY_LIST
    classes = [Node("noun", (), rules), Node("umlaut", ("noun",), {"sg": plain, "stem|pl": umlaut})]
    hidden = frozenset({"has|pl", "stem|pl", "root", "root|1", "root|2"})
    return Hierarchy(classes, entries, hidden=hidden)


@each_format
@pytest.mark.parametrize("text", [str, string])
def test_chains_and_absences_come_back_as_the_same_forms(tmp_path, suffix, text):
    file = tmp_path / f"nouns.{suffix}"
    lexconv.write(nouns(text), file)
    assert "{concat" not in file.read_text("utf-8")
    back = lexconv.read(file)
    assert list(full_entries(back)) == list(full_entries(nouns(text)))
    assert back.hidden == {"root", "root|1", "root|2"}


@each_format
def test_a_class_may_have_few_roots(tmp_path, suffix):
    classes = [Node("noun", (), {}), Node("weak", ("noun",), {"pl": built("root", "en")})]
    entries = [Node(name, ("weak",), {"root": name}) for name in ("Bär", "Held")]
    entries.append(Node("Mut", ("noun",), {"root": "Mut"}))
    hierarchy = Hierarchy(classes, entries, hidden=frozenset({"root"}))
    lexconv.write(hierarchy, tmp_path / f"a.{suffix}")
    assert lexconv.read(tmp_path / f"a.{suffix}") == hierarchy


def test_a_form_shares_the_root(tmp_path):
    classes = [Node("noun", (), {"GEN|SG": built("ROOT", "es")})]
    entries = [Node("Tag", ("noun",), {"ROOT": "Tag"})]
    lexconv.write(Hierarchy(classes, entries, hidden=frozenset({"ROOT"})), tmp_path / "a.tdl")
    assert 'GEN.SG < #root, "es" >' in (tmp_path / "a.tdl").read_text("utf-8")


def test_a_form_may_be_spread_over_classes_or_give_the_root(tmp_path):
    (tmp_path / "a.tdl").write_text(
        ';;; lexconv: {"word_forms": {"roots": ["ROOT"], "forms": ["SG", "PL"]}}\n'
        "noun := *top* & [ ROOT #r, SG < #r >, PL < #r, #e >, ENDING #e ].\n"
        'Tag := noun & [ SG < "Tag" >, ENDING "e" ].\n'
    )
    [pairs] = full_entries(lexconv.read(tmp_path / "a.tdl"))
    assert pairs == {"SG": "Tag", "PL": "Tage", "ENDING": string("e")}


def test_the_notation_for_a_form_still_reads(tmp_path):
    text = 'class noun: [ pl: "{concat {stem stem}|e}" ]\nTag: [ noun  stem: Tag ]\n'
    (tmp_path / "a.avm").write_text(text)
    assert list(full_entries(lexconv.read(tmp_path / "a.avm"))) == [{"pl": "Tage"}]


@each_format
def test_add_keeps_the_text_and_writes_lists(tmp_path, samples, suffix):
    old, new = tmp_path / f"old.{suffix}", tmp_path / f"new.{suffix}"
    lexconv.convert(samples / "nouns.tsv", old, stem=True)
    rows = [
        (samples / "nouns.tsv").read_text("utf-8").splitlines()[0],
        "Zofe f Zofe Zofe Zofe Zofe Zofen Zofen Zofen Zofen".replace(" ", "\t"),
        "Odd n Odd a b c d e f g".replace(" ", "\t"),
    ]
    (tmp_path / "more.tsv").write_text("\n".join(rows) + "\n", "utf-8")
    added = lexconv.add(old, tmp_path / "more.tsv", new)
    assert not [note for note in added.notes if note.severity == "warning"]
    assert lexconv.read(new).entries[-2].features == {"root": "Zofe"}
    assert "{concat" not in new.read_text("utf-8")


@each_format
def test_a_predicted_word_is_marked(tmp_path, samples, suffix):
    old, new = tmp_path / f"old.{suffix}", tmp_path / f"new.{suffix}"
    lexconv.convert(samples / "nouns.tsv", old, stem=True)
    (tmp_path / "more.tsv").write_text("lemma\tgender\tnom|sg\nZofe\tf\tZofe\n")
    lexconv.add(old, tmp_path / "more.tsv", new, complete=True)
    assert [*full_entries(lexconv.read(new))][-1]["dat|pl"] == "Zofen"
    assert "predicted" in new.read_text("utf-8").lower()


@each_format
def test_update_changes_one_form(tmp_path, samples, suffix):
    old, new = tmp_path / f"old.{suffix}", tmp_path / f"new.{suffix}"
    lexconv.convert(samples / "nouns.tsv", old, stem=True)
    table = (samples / "nouns.tsv").read_text("utf-8")
    (tmp_path / "edited.tsv").write_text(table.replace("\tAbenden", "\tAbendn"), "utf-8")
    lexconv.update(old, tmp_path / "edited.tsv", new)
    assert [(d.entry, d.path) for d in lexconv.diff(old, new)] == [("Abend", "dat|pl")]


@each_format
def test_start_keeps_the_classes(tmp_path, samples, suffix):
    old, new = tmp_path / f"old.{suffix}", tmp_path / f"new.{suffix}"
    lexconv.convert(samples / "nouns.tsv", old, stem=True)
    lexconv.convert(samples / "nouns.tsv", new, stem=True, start=old)
    before, after = lexconv.read(old), lexconv.read(new)
    assert after.hidden == before.hidden
    assert all(node in after.classes for node in before.classes)


@needs_ace
def test_ace_compiles_the_lists(tmp_path, samples):
    lexconv.convert(samples / "nouns.tsv", tmp_path / "a.tdl", stem=True)
    lexconv.write(nouns(str), tmp_path / "b.tdl")
    for name in "ab":
        assert compile_lexicon(tmp_path / f"{name}.tdl", tmp_path / name).warnings == []


def test_the_lists_are_valid_tei(tmp_path, corpus):
    lexconv.write(nouns(str), tmp_path / "a.xml")
    schema = etree.RelaxNG(file=str(corpus / "tei" / "tei_all.rng"))
    schema.assertValid(etree.parse(tmp_path / "a.xml"))


def test_json_says_format_2_only_where_it_must(tmp_path):
    classes = [Node("noun", (), {"pl": built("sg", "e")})]
    visible = Hierarchy(classes, [Node("Tag", ("noun",), {"sg": "Tag"})])
    hidden = replace(visible, hidden=frozenset({"sg"}))
    absent = replace(hidden, entries=[Node("Mut", ("noun",), {"sg": "Mut", "pl": ABSENCE})])
    for hierarchy, number in ((hidden, 1), (visible, 2), (absent, 2), (nouns(str), 2)):
        lexconv.write(hierarchy, file := tmp_path / "a.json")
        assert file.read_text("utf-8").startswith(f'{{"format": {number},')
        assert (back := lexconv.read(file)) == hierarchy
        assert back.hidden == hierarchy.hidden
