import json

import pytest

import lexconv
from lexconv.errors import LexconvError
from lexconv.filing.filer import Filer
from lexconv.filing.refiling import Refiler
from lexconv.formats.common.sound_notation import parse_phonology
from lexconv.model import ROOT, Form, Hierarchy, Node, Reference
from lexconv.model.inheritance import expand, full_entries
from lexconv.model.paths import UNRECORDED
from lexconv.model.placement import Allowance
from lexconv.model.references import evaluate, inlined
from lexconv.model.selection import select
from lexconv.model.unrecorded import unrecorded_cells
from lexconv.model.values import ABSENCE


def test_inlining_applies_rules_once_and_keeps_boundaries():
    phonology = parse_phonology("a -> a a / _ + b")
    known = {
        "stem": Form.parse("<root>b"),
        "word": Form((Reference("stem"), "a", "b"), phonology),
        "same": Form.parse("<word>"),
        "longer": Form.parse("<word>b"),
        "twice": Form((Reference("word"), "b"), phonology),
    }
    whole = known | {"root": "a"}
    assert evaluate(known["word"], whole) == "abaab"
    for form in known.values():
        assert evaluate(inlined(form, known), whole) == evaluate(form, whole)
        assert inlined(form, whole) == evaluate(form, whole)


def test_json_holds_the_rules_once(turkish, tmp_path):
    lexconv.write(turkish, tmp_path / "x.json")
    text = (tmp_path / "x.json").read_text("utf-8")
    assert (json.loads(text)["format"], text.count("{K} -> k")) == (3, 1)
    assert lexconv.read(tmp_path / "x.json") == turkish
    (tmp_path / "bad.json").write_text(text.replace("{K} -> k", "{K} k"), "utf-8")
    with pytest.raises(LexconvError) as raised:
        lexconv.read(tmp_path / "bad.json")
    assert "{K} k" in raised.value.problems[0].source_line


@pytest.mark.parametrize("suffix", ["tdl", "avm", "xml"])
def test_monotonic_outputs_have_whole_words(turkish, tmp_path, suffix):
    lexconv.write(turkish, tmp_path / f"x.{suffix}")
    text = (tmp_path / f"x.{suffix}").read_text("utf-8")
    assert "masalardan" in text
    assert not any(part in text for part in ("{A", "{K", "unrecorded", "evlerden"))


@pytest.mark.parametrize("suffix", ["html", "dot", "graphml"])
def test_views_show_the_analysis(turkish, tmp_path, suffix):
    lexconv.write(turkish, tmp_path / f"x.{suffix}")
    assert "l{A}r" in (tmp_path / f"x.{suffix}").read_text("utf-8")


@pytest.mark.parametrize(("only", "drop"), [(["loc"], []), ([], ["loc"]), (["nom"], [])])
def test_selection_keeps_the_gaps(turkish, only, drop):
    due = full_entries(select(expand(turkish), only, drop))
    assert list(full_entries(select(turkish, only, drop))) == list(due)


def test_the_rules_file_has_examples_and_exceptions(turkish, tmp_path):
    lexconv.write(turkish, tmp_path / "x.rules")
    text = (tmp_path / "x.rules").read_text("utf-8")
    assert [parse_phonology(text)] == turkish.phonologies()
    assert "% 3 exceptions: hal, rol, gol\nharmony:" in text
    assert "% 1 exception: ahlak\nsoftening:" in text
    assert "% 0 exceptions\nbuffer:" in text
    assert "% soka{K} + [y]{I} -> sokağı" in text
    assert "no example" not in text


def test_an_example_has_no_empty_morph(tmp_path):
    form = Form((Reference("root"), " ", "up"), parse_phonology("{K} -> k"))
    entries = [Node("look", (ROOT,), {"root": "loo{K}"})]
    verbs = Hierarchy([Node(ROOT, (), {"inf": form})], entries, hidden=frozenset(["root"]))
    lexconv.write(verbs, tmp_path / "x.rules")
    assert "% loo{K} + up -> look up" in (tmp_path / "x.rules").read_text("utf-8")


def test_an_example_is_a_regular_word(tmp_path):
    form = Form((Reference("root"), Reference("case")), parse_phonology("{K} -> k"))
    entries = [
        Node("ak", (ROOT,), {"root": "a{K}", "case": "da"}),
        Node("sokak", (ROOT,), {"root": "soka{K}"}),
    ]
    top = Node(ROOT, (), {"loc": form, "case": "ta"})
    nouns = Hierarchy([top], entries, hidden=frozenset(["root", "case"]))
    lexconv.write(nouns, tmp_path / "x.rules")
    assert "% soka{K} + ta -> sokakta" in (tmp_path / "x.rules").read_text("utf-8")


@pytest.mark.parametrize("root", ["valo{G}", "katto"])
def test_another_affix_is_no_exception_to_a_rule_that_could_not_apply(tmp_path, root):
    phonology = parse_phonology("t t -> t / _ o {G}\n{G} -> 0\n{A} -> a")
    form = Form((Reference("root"), Reference("case")), phonology)
    top = Node(ROOT, (), {"part": form, "case": "t{A}"})
    entries = [Node("word", (ROOT,), {"root": root, "case": "{A}"})]
    nouns = Hierarchy([top], entries, hidden=frozenset(["root", "case"]))
    lexconv.write(nouns, tmp_path / "x.rules")
    assert "1 exception" not in (tmp_path / "x.rules").read_text("utf-8")


def test_rules_without_names_get_none(samples, tmp_path):
    (tmp_path / "own.rules").write_text("y -> i / C _ + e\ne -> 0 / _ + V\n", "utf-8")
    lexconv.convert(samples / "nouns.tsv", tmp_path / "x.rules", rules=tmp_path / "own.rules")
    rules = parse_phonology((tmp_path / "x.rules").read_text("utf-8")).rules
    assert [rule.name for rule in rules[:2]] == ["", ""]


def test_a_rules_file_without_rules_says_so(samples, tmp_path):
    lexconv.convert(samples / "five-nouns.csv", tmp_path / "x.rules")
    assert (tmp_path / "x.rules").read_text() == "% No sound rules were found.\n"


def word(hierarchy, own):
    [pairs] = full_entries(hierarchy.with_nodes(hierarchy.classes, [Node("new", (ROOT,), own)]))
    return pairs


@pytest.mark.parametrize(
    "own",
    [
        {"root": "kedi"},
        {"root": "taba{K}"},
        {"root": "saa{e}t"},
        {"root": "emla{e}{K}"},
        {"case|dat": "na", "root": "bu"},
        {"case|loc": "", "root": "bura"},
    ],
)
def test_a_new_word_gets_its_root_through_the_rules(turkish, own):
    placed = Filer(turkish, overriding=True).place(Node("new", (ROOT,), word(turkish, own)))
    assert (placed.stems, placed.stated) == (own, {})


def test_a_root_that_no_form_shows_is_found(turkish):
    pairs = {"dat|sg": "saate", "nom|pl": "saatler", "loc|sg": "#MISSING#", "abl|sg": "#DEF#"}
    placed = Filer(turkish, overriding=True).place(Node("saat", (ROOT,), pairs))
    gaps = unrecorded_cells(placed.stems[UNRECORDED])
    assert (placed.stems["root"], placed.stated) == ("saa{e}t", {"abl|sg": "#DEF#"})
    assert (len(gaps), gaps["loc|sg"], gaps["nom|sg"]) == (7, "#MISSING#", ABSENCE)


def test_a_root_is_found_among_segments_and_after_a_trigger():
    phonology = parse_phonology("segments\n{L} tʃ -> dʒ\n{L} -> 0\n{T} -> d / _ a\n{T} -> t")
    affixes = {"sg": ("", ""), "pl": ("", " a"), "poss": ("m o {L} ", "")}
    forms = {c: Form.of([a, Reference("root"), b], phonology) for c, (a, b) in affixes.items()}
    hierarchy = Hierarchy([Node(ROOT, (), forms)], [], hidden=frozenset(["root"]))
    pairs = {"sg": "tʃ aː t", "pl": "tʃ aː d a", "poss": "m o dʒ aː t"}
    placed = Filer(hierarchy, overriding=True).place(Node("new", (ROOT,), pairs))
    assert (placed.stems, placed.stated) == ({"root": "tʃ aː {T}"}, {})


def test_an_edit_changes_the_list_of_unrecorded_cells(turkish):
    pairs = next(full_entries(turkish)) | {"loc|pl": "evlerde", "dat|pl": "n/a"}
    del pairs["acc|sg"]
    placed = Refiler(turkish, Allowance(True)).place(Node("ev", (ROOT,), pairs), 0)
    gaps = {"abl|pl": ABSENCE, "acc|sg": ABSENCE, "dat|pl": "n/a"}
    assert (unrecorded_cells(placed.stems[UNRECORDED]), placed.stated) == (gaps, {})


@pytest.mark.parametrize("suffix", ["json", "dtr"])
def test_add_files_a_word_with_gaps(turkish, tmp_path, suffix):
    old, new = tmp_path / f"old.{suffix}", tmp_path / f"new.{suffix}"
    lexconv.write(turkish, old)
    (tmp_path / "x.csv").write_text("name,nom|sg,dat|sg,loc|sg\ntabak,tabak,tabağa,?\n", "utf-8")
    lexconv.add(old, tmp_path / "x.csv", new, shape="defaults")
    own = lexconv.read(new).entries[-1].features
    assert (own.keys(), own["root"]) == ({"root", UNRECORDED}, "taba{K}")


@pytest.mark.parametrize(
    ("output", "keywords"),
    [
        ("x.tdl", {}),
        ("x.csv", {}),
        ("x.dtr", {"stem": False}),
        ("x.dtr", {"method": "keep"}),
        ("x.dtr", {"shape": "tree"}),
        ("x.dtr", {"start": "old.dtr"}),
    ],
)
def test_rules_are_refused_where_they_have_no_effect(samples, tmp_path, output, keywords):
    with pytest.raises(LexconvError, match="--rules"):
        lexconv.convert(samples / "nouns.tsv", tmp_path / output, rules="x.rules", **keywords)


def table_of(hierarchy, folder):
    lexconv.write(hierarchy, folder / "nouns.csv")
    return folder / "nouns.csv"


def test_a_persons_rules_are_used_and_count_as_an_input(turkish, tmp_path):
    table, own = table_of(turkish, tmp_path), tmp_path / "own.rules"
    own.write_bytes("k → ğ / V _ + V\r\n".encode())
    [phonology] = lexconv.convert(table, tmp_path / "x.json", rules=own).hierarchy.phonologies()
    target, result, [vowels], _ = next(phonology.rewrites())
    assert (target, result, set(vowels.members)) == (("k",), ("ğ",), set("aeiıo"))
    with pytest.raises(LexconvError, match="input"):
        lexconv.convert(table, own, rules=own)


def test_a_rules_file_gets_the_analysis_beside_any_output(turkish, tmp_path):
    outputs = [tmp_path / "x.json", tmp_path / "x.rules"]
    assert lexconv.convert(table_of(turkish, tmp_path), outputs).hierarchy.hidden
