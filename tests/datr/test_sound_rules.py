import random

import pytest

import lexconv
from lexconv.formats.common.options import Options
from lexconv.formats.common.sound_notation import parse_phonology
from lexconv.formats.common.source import Source
from lexconv.formats.datr.evaluator import Evaluator
from lexconv.formats.datr.loader import load
from lexconv.formats.datr.read import read as read_theory
from lexconv.formats.datr.write import write
from lexconv.model import Form, Group
from lexconv.model.inheritance import expand
from lexconv.model.sound_rules import Phonology
from tests.datr.sound_theories import ROOTS, TURKISH, analysed, in_slots, random_hierarchy
from tests.sussex import needs_sussex, theorems


def text_of(hierarchy):
    return write(hierarchy, Options()).decode()


def forms(hierarchy):
    entries = expand(hierarchy).entries
    return {(e.name, path): form for e in entries for path, form in e.features.items()}


def space_of(hierarchy):
    return " " * [*hierarchy.classes[0].features.values()][-1].phonology.has_segments


@pytest.mark.parametrize("seed", range(60))
def test_the_nodes_spell_as_any_rules_do(seed):
    hierarchy = random_hierarchy(random.Random(seed))
    theory = load(Source("t.dtr", text_of(hierarchy).encode()))
    evaluator = Evaluator(theory)
    for (node, path), form in forms(hierarchy).items():
        assert space_of(hierarchy).join(evaluator.value(node, tuple(path.split("|")))) == form
    for shape in theory.shapes:
        ranges = [list(map(theory.variables.range, left)) for left in shape.slots]
        for number, one in enumerate(ranges):
            for other in ranges[:number]:
                assert len(one) != len(other) or not all(map(overlap, one, other))


def overlap(one, other):
    return any(one.holds(a) and other.holds(a) for a in (*one.atoms, *other.atoms, "unseen"))


@needs_sussex
@pytest.mark.parametrize("seed", range(8))
def test_sussex_spells_as_any_rules_do(seed, tmp_path):
    hierarchy = random_hierarchy(random.Random(seed))
    (tmp_path / "t.dtr").write_text(text_of(hierarchy), "utf-8")
    found = theorems(tmp_path / "t.dtr")
    assert {(n, "|".join(p)): space_of(hierarchy).join(v) for n, p, v in found} == forms(hierarchy)


def read(text):
    return read_theory(Source("t.dtr", text.encode()), Options())


@pytest.mark.parametrize("seed", range(30))
def test_any_rules_come_back(seed):
    hierarchy = random_hierarchy(random.Random(seed))
    back = read(text_of(hierarchy))
    assert forms(back) == forms(hierarchy)
    assert back.classes[0].features["one0|two0"] == hierarchy.classes[0].features["one0|two0"]
    assert all(entry.features.keys() == {"root"} for entry in back.entries)


def test_a_theory_comes_back_as_its_morphs_and_rules():
    hierarchy = in_slots()
    back = read(text_of(hierarchy))
    assert [each.features for each in back.classes] == [hierarchy.classes[0].features]
    assert [entry.features for entry in back.entries] == [{"root": r} for r in ROOTS.values()]
    assert back.hidden == hierarchy.hidden


def test_each_rewrite_takes_one_equation():
    theory = load(Source("t.dtr", text_of(in_slots()).encode()))
    sizes = [len(theory.nodes[name].shape.slots) for name in ("BUFFER", "FINAL_K", "HARMONY")]
    assert sizes == [1 + 4, 1 + 2, 2 + 6]


@pytest.mark.parametrize(
    ("old", "new", "query", "form", "has_rules"),
    [
        ("== ğ <", "== g <", ("sokak", "sg|none|acc"), "sokagı", False),
        ("{K} -> ğ", "{K} -> g", ("sokak", "sg|none|acc"), "sokağı", False),
        ("{K} -> ğ", "{K} -> ->", ("sokak", "sg|none|acc"), "sokağı", False),
        ("$Voiceless: ç", "$Voiceless: v", ("ev", "sg|none|loc"), "evte", True),
        ("== o k u l", "== ok ul", ("okul", "pl|none|nom"), "okuller", True),
        ("== o k u l", "== x a q", ("okul", "sg|none|nom"), "xaq", True),
        ("== l {A} r", "== l{A} r", ("kedi", "pl|none|nom"), "kedil{A}r", True),
        ("FINAL_K", "SOFT_G", ("sokak", "sg|none|acc"), "sokağı", True),
    ],
)
def test_the_equations_decide_and_never_the_comments(old, new, query, form, has_rules):
    text = text_of(in_slots())
    assert old in text
    back = read(text.replace(old, new))
    assert forms(back)[query] == form
    assert [each.name for each in back.classes] == ["Entry"]
    assert bool(back.classes[0].features["sg|none|acc"].phonology) == has_rules


def test_variables_in_a_cell_give_references():
    text = text_of(in_slots())
    rules = text.partition("\nEntry:")[0]
    back = read(f"""{rules}
        #vars $n: sg pl. #vars $c: nom loc.
        Noun: <$n $c> == SPELL:<"<root>" "<number $n>" "<case $c $n>">
            <number> == <number pl> == l {{A}} r <case> == <case loc> == {{D}} {{A}}.
        At: <> == Noun <root> == a t.
        PATH_KINDS: <> == form.
        #hide Noun PATH_KINDS SPELL BUFFER FINAL_K VOICING HARMONY COPY COPY_AND_REMEMBER.
        #show <$n $c>.""")
    cell = back.classes[0].features["pl|loc"]
    assert (cell.paths(), cell.phonology) == (["root", "number|pl", "case|loc|pl"], TURKISH)
    assert sorted(forms(back).values()) == ["at", "atlar", "atlarda", "atta"]
    assert back.entries[0].features == {"root": "at"}


def test_segments_may_have_empty_affixes_and_no_rules():
    affixes = {"number": {"sg": "", "pl": "tʃ aː"}, "case": {"nom": "", "acc": "m"}}
    hierarchy = in_slots(Phonology((), has_segments=True), affixes, {"a": "k a", "b": "ts o"})
    hierarchy.entries[1].features["case|nom"] = "s"
    back = read(text_of(hierarchy))
    assert back.classes[0].features == hierarchy.classes[0].features
    assert [e.features for e in back.entries] == [e.features for e in hierarchy.entries]


def test_stems_variants_referrals_and_irregular_forms_come_back():
    phonology = parse_phonology("C = b h m s\na u -> ä u / _ C* {umlaut}\n{umlaut} -> 0")
    plural, singular = (
        Form.parse(t)._replace(phonology=phonology) for t in ("<stem|pl>er", "<root>")
    )
    shared = {"stem|pl": Form.parse("<root>{umlaut}"), "sg": singular, "pl": plural}
    shared |= {"acc": Form.parse("<pl>"), "dat": Group("variants", (singular, plural))}
    hierarchy = analysed(shared, {"haus": "haus", "baum": "baum"})
    hierarchy.hidden = frozenset({"root", "stem|pl"})
    hierarchy.entries[1].features["pl"] = "bäume"
    back = read(text := text_of(hierarchy))
    assert "<pl> == bäume" in text
    assert back.classes[0].features == shared
    assert forms(back) == forms(hierarchy)
    assert forms(back)["haus", "acc"] == "häuser"


def table_of(roots, file):
    lexconv.write(expand(in_slots(roots=roots)), file)
    return file


@pytest.fixture
def turkish(tmp_path):
    lexconv.write(in_slots(), tmp_path / "old.dtr")
    return tmp_path / "old.dtr"


def test_a_new_word_gets_one_atom_for_each_sound(turkish, tmp_path):
    lexconv.add(turkish, table_of({"wok": "wo{K}"}, tmp_path / "new.csv"), tmp_path / "out.dtr")
    text = (tmp_path / "out.dtr").read_text("utf-8")
    assert "X_wok:\n    <> == Entry\n    <root> == w o {K}\n.\n" in text


def test_start_leaves_the_rules_and_spells_a_new_root(turkish, tmp_path):
    table = table_of(ROOTS, tmp_path / "all.csv")
    lexconv.convert(table, tmp_path / "out.dtr", start=turkish)
    assert (tmp_path / "out.dtr").read_bytes() == turkish.read_bytes()
    lexconv.convert(table_of(ROOTS | {"yol": "yol"}, table), tmp_path / "out.dtr", start=turkish)
    text = (tmp_path / "out.dtr").read_text("utf-8")
    assert "X_yol:\n    <> == Entry\n    <root> == y o l\n.\n" in text


def test_update_spells_a_changed_root(turkish, tmp_path):
    table = table_of({"okul": "okun"}, tmp_path / "new.csv")
    lexconv.update(turkish, table, tmp_path / "out.dtr")
    text = (tmp_path / "out.dtr").read_text("utf-8")
    assert "X_okul:\n    <> == Entry\n    <root> == o k u n\n.\n" in text


def test_an_affix_is_the_default_for_its_longer_paths():
    shared = {"case|loc": "{D}{A}", "case|loc|3sg": "{D}{A}", "case|loc|1sg": "n{A}"}
    for path in list(shared):
        shared[path[5:].replace("|", "-")] = Form.parse(f"<root><{path}>")._replace(
            phonology=TURKISH
        )
    back = read(text_of(analysed(shared, ROOTS)))
    assert back.classes[0].features == shared
    assert all(entry.features.keys() == {"root"} for entry in back.entries)
