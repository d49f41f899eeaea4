"""Word forms that are built from roots and stems, written as DATR and read back."""

import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexconv
from lexconv.errors import LexconvError
from lexconv.formats import datr
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Form, Group, Hierarchy, Node, Reference
from lexconv.model.inheritance import expand
from lexconv.model.values import ABSENCE, GAP_MARKS, atom, string
from lexconv.verification import verify
from tests.strategies import lexica, lexicon_of, words
from tests.sussex import needs_sussex, theorems


def read(text):
    return datr.read(Source("t.dtr", text.encode()), Options())


def built(*parts):
    """A form in which the parts in angle brackets are references."""
    return Form(tuple(Reference(p[1:-1]) if p[0] == "<" else p for p in parts))


def test_a_missing_stem_is_refused():
    with pytest.raises(LexconvError, match="Tag: a form needs a stem"):
        expand(lexicon_of([("Tag", {"pl": Form((Reference("stem"), "e"))})]))


@st.composite
def paradigms(draw):
    affixes = st.just("") | st.sampled_from(["|", "007", "{"]) | words
    slots = draw(st.lists(st.tuples(affixes, affixes), min_size=2, max_size=4))
    kinds = st.sampled_from(draw(st.sampled_from([[str], [str], [string], [str, string, atom]])))
    rows = []
    for stem in draw(st.lists(words, min_size=2, max_size=6, unique=True)):
        forms = [draw(kinds)(prefix + stem + suffix) for prefix, suffix in slots]
        if draw(st.booleans()):
            forms.append(Group("variants", tuple(forms[:2])))
        rows.append((stem, {f"f|{i}": form for i, form in enumerate(forms)}))
    return lexicon_of(rows)


@given(paradigms() | paradigms() | lexica)
def test_round_trip(lexicon):
    result = lexconv.induce(lexicon, stem=True, shape="defaults")
    verify(lexicon, expand(result))
    read_back = datr.read(Source("t.dtr", datr.write(result, Options())), Options())
    verify(lexicon, expand(read_back))


def test_the_sample_falls_into_inflection_classes(samples, run, tmp_path):
    conversion = lexconv.convert(samples / "nouns.tsv", "nouns.dtr", stem=True)
    entries = {entry.name: entry for entry in conversion.hierarchy.entries}
    assert entries["Baum"].parents == entries["Gast"].parents != entries["Tag"].parents
    assert entries["Baum"].features == {"root": "Baum"}
    assert entries["Weg"].parents == entries["Tag"].parents
    assert '<stem pl> == "<root>" {umlaut}' in (tmp_path / "nouns.dtr").read_text()
    assert run("convert", "nouns.dtr", "-o", "back.tsv").exit_code == 0
    assert (tmp_path / "back.tsv").read_text() == (samples / "nouns.tsv").read_text()


@needs_sussex
@pytest.mark.parametrize("shape", ["tree", "defaults", "multiple"])
def test_sussex_joins_the_same_forms(samples, tmp_path, shape):
    table = lexconv.convert(
        samples / "nouns.tsv", tmp_path / "t.dtr", stem=True, shape=shape
    ).lexicon
    found = [("|".join(path), "".join(value)) for _, path, value in theorems(tmp_path / "t.dtr")]
    recorded = Counter(pair for entry in table.entries for pair in entry.features.items())
    # The sample's empty cells were not recorded, and so have the regular form where stems give one.
    assert recorded <= Counter(found) if shape == "defaults" else recorded == Counter(found)


def test_a_theory_that_is_read_and_written_stays_the_same(samples, tmp_path):
    lexconv.convert(samples / "nouns.tsv", tmp_path / "a.dtr", stem=True)
    lexconv.write(lexconv.read(tmp_path / "a.dtr"), tmp_path / "b.dtr")
    assert (tmp_path / "b.dtr").read_text() == (tmp_path / "a.dtr").read_text()


@pytest.mark.parametrize(
    ("word", "pairs"),
    [
        ("<stem> == a b", {"sg": "ab", "pl|gen": "abs"}),
        ("<stem> == a <stem gen> == b", {"sg": "a", "pl|gen": "bs"}),
        ("<stem> == a <stem $x> == $x", {"sg": "a", "pl|gen": "gens"}),
        ('<stem> == "<base>" o <base> == a', {"sg": "ao", "pl|gen": "aos"}),
        ("<stem> == a | b <pl> == c", {"sg": Group("variants", ("a", "b")), "pl|gen": "c"}),
        ('<stem> == a <sg> == "<other>"', {"pl|gen": "as"}),
        ("<sg> == a", {"sg": "a"}),
    ],
)
def test_an_edited_theory_still_gives_its_theorems(word, pairs):
    text = f"""#show <sg> <pl gen>. #hide Noun PATH_KINDS. PATH_KINDS: <> == form.
    Noun: <sg> == "<stem>" <pl> == "<stem>" s.
    Word: <> == Noun {word}."""
    [entry] = expand(expand(datr.read(Source("t.dtr", text.encode()), Options()))).entries
    assert entry.features == pairs


def written(rules, entries, hidden):
    """The theory of one class, which must read back as it was."""
    hierarchy = Hierarchy(
        [Node("Noun", (), rules)],
        [Node(name, ("Noun",), pairs) for name, pairs in entries.items()],
        hidden=frozenset(hidden),
    )
    text = datr.write(hierarchy, Options()).decode()
    back = read(text)
    assert (back, back.hidden) == (hierarchy, hierarchy.hidden)
    assert not datr.check(Source("t.dtr", text.encode()), Options())
    return text


def test_a_prefix_never_turns_a_root_into_one_of_its_pieces():
    rules = dict.fromkeys(["sg|1", "sg|2", "pl|a", "pl|b"], built("<root>", "e"))
    pieces = {"root|1": "s", "root|2": "s"}
    pieces |= dict.fromkeys(rules, built("<root|1>", "a", "<root|2>"))
    text = written(rules, {"A": {"root": "a"}, "B": pieces}, ["root", "root|1", "root|2"])
    assert "_value" not in text and "<root 1> == s" in text
    assert '<sg 1> == "<root>" e' in text and '<pl> == "<root>" e' in text


def test_segments_need_no_quoted_spaces():
    rules = {
        "has|pl": "",
        "sg": built("g e ", "<root>"),
        "pl": Group("variants", (built("<has|pl>", "<root>", " aj"), built("<sg>", " s"))),
    }
    entries = {"A": {"root": "m e n"}, "B": {"root": "r o s", "has|pl": ABSENCE}}
    text = written(rules, entries, ["root", "has|pl"])
    assert '<pl> == "<has pl>" "<root>" aj | "<sg>" s' in text
    assert "#show <sg> <pl>." in text


def test_an_absence_and_the_marks_need_no_rules_and_no_reserved_names():
    entries = {"NO_FORM": {"g": ABSENCE}, "B": {"g": "#DEF#"}, "C": {"g": "#MISSING#"}, "D": {}}
    text = written({"g": "m", "cat": "n"}, entries, [])
    assert "<g> == DEFECTIVE" in text and "<g> == NOT_RECORDED" in text


@needs_sussex
def test_gaps_give_no_form_and_come_back_with_their_marks(samples, tmp_path):
    chance = random.Random(1)
    header, *rows = (x.split("\t") for x in (samples / "nouns.tsv").read_text().splitlines())
    rows = [[cell or "#DEF#" for cell in row] for row in rows]
    for row in rows[::2]:
        row[chance.randrange(2, len(row))] = "#DEF#"
    text = "".join("\t".join(row) + "\n" for row in (header, *rows))
    (tmp_path / "t.tsv").write_text(text)
    table = lexconv.convert(tmp_path / "t.tsv", tmp_path / "t.dtr").lexicon
    found = [("|".join(path), "".join(value)) for _, path, value in theorems(tmp_path / "t.dtr")]
    due = [p for e in table.entries for p in e.features.items() if p[1] not in GAP_MARKS]
    assert sorted(found) == sorted(due)
    lexconv.convert(tmp_path / "t.dtr", tmp_path / "back.tsv")
    assert (tmp_path / "back.tsv").read_text() == text


def test_a_persons_rules_stay_in_the_classes(samples):
    hierarchy = lexconv.read(samples / "english-verbs.dtr")
    nodes = {node.name: node for node in (*hierarchy.classes, *hierarchy.entries)}
    assert nodes["VERB"].features["mor|past"] == built("<root>", '<SPELLING:<"<last>" ed>>')
    assert nodes["Walk"].features == {"root": "walk"}
    assert nodes["Sleep"].features["mor|past"] == "slept"
    assert nodes["TRANSITIVE"].features["syn|args"] == "subject object"
    assert nodes[nodes["Love"].parents[0]].parents == ("TRANSITIVE", "VERB")
    assert set(nodes["Love"].features) <= hierarchy.hidden


def test_keep_gives_a_theorys_own_text_unless_a_part_is_selected(samples, tmp_path):
    theory = samples / "english-verbs.dtr"
    lexconv.convert(theory, tmp_path / "all.dtr", method="keep")
    assert (tmp_path / "all.dtr").read_text() == theory.read_text()
    lexconv.convert(theory, tmp_path / "mor.dtr", method="keep", only="mor")
    assert "Walk:\n    <> == VERB\n    <root> == walk\n." in (tmp_path / "mor.dtr").read_text()


def test_keep_writes_out_a_theory_whose_loaded_files_stay_behind(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/noun.dtr").write_text('NOUN: <pl> == "<root>" ae.')
    main = "#load noun. #hide NOUN. #show <pl>. Rosa: <> == NOUN <root> == ros."
    (tmp_path / "in/t.dtr").write_text(main)
    lexconv.convert(tmp_path / "in/t.dtr", tmp_path / "t.dtr", method="keep")
    assert '<pl> == "<root>" ae' in (tmp_path / "t.dtr").read_text()


def test_nothing_is_built_on_a_gap():
    text = """#hide GAP ENDING. #show <a> <b> <c> <d>.
    GAP: <_class gap> == '#DEF#'. ENDING: <> == s.
    A: <a> == GAP <b> == "<a>" <c> == "<a>" "<c>" <d> == ENDING:<"<a>">."""
    assert expand(read(text)).entries[0].features == {"a": "#DEF#", "b": "#DEF#"}


def test_a_referral_hands_no_features_to_the_sound_rules(samples, tmp_path):
    table = lexconv.read(samples / "turkish-nouns.csv")
    rows = []
    for number, entry in enumerate(table.entries):
        pairs = {cell: entry.features[cell] for cell in ("nom|sg", "acc|sg", "dat|sg", "loc|sg")}
        pairs["abl|sg"] = entry.features["abl|sg"] if number % 2 else entry.name + "ce"
        pairs["imp|pos"] = pairs["imp|neg"] = pairs["abl|sg"]
        rows.append((entry.name, pairs))
    result = lexconv.induce(lexicon_of(rows), stem=True, shape="defaults")
    text = datr.write(result, Options())
    assert b"SPELL" in text and b'== "<abl sg>"' in text
    verify(lexicon_of(rows), expand(datr.read(Source("t.dtr", text), Options())))


def test_cells_with_the_same_variants_come_back():
    both = Group("variants", ("Tages", "Tags"))
    rows = [(w, {"nom": w, "gen": w + e, "abl": w + e}) for w, e in (("Arm", "s"), ("Bär", "en"))]
    lexicon = lexicon_of([*rows, ("Tag", {"nom": "Tag", "gen": both, "abl": both})])
    result = lexconv.induce(lexicon, stem=True, shape="defaults", forms=["nom", "gen", "abl"])
    assert built("<gen>") in result.values()
    verify(lexicon, expand(result))
