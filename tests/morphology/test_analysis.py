import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexconv
from lexconv.model import ROOT, Form, Group, Hierarchy, Node
from lexconv.model.inheritance import entry_pairs
from lexconv.model.paths import UNRECORDED
from lexconv.model.references import referenced_paths
from lexconv.model.values import ABSENCE, string
from lexconv.morphology.columns import has_paradigms

CELLS = ["nom|sg", "gen|sg", "dat|sg", "nom|pl", "gen|pl", "dat|pl", "voc|pl"]


def lexicon_of(rows):
    return Hierarchy.flat([Node(name, (ROOT,), pairs) for name, pairs in rows])


def analysed(lexicon, shape="defaults", **options):
    return lexconv.induce(lexicon, stem=True, shape=shape, **options)


def generated(seed, gaps=0.0, spell=lambda form: form):
    """Three declensions, one with a vowel that changes, and a few suppletive words."""
    rng = random.Random(seed)
    affixes = ["", "a", "is", "um", "ibus", "e", "o"]
    classes = [[rng.choice(affixes) for _ in CELLS] for _ in range(3)]
    rows = []
    for number in range(rng.randint(8, 60)):
        onset, coda = rng.choice(["t", "br", "k", "spl"]), rng.choice(["n", "rg", "ll", "ft"])
        kind, pairs = rng.randrange(3), {"gender": rng.choice("mf")}
        for cell, ending in zip(CELLS, classes[kind], strict=True):
            vowel = "ü" if kind == 0 and cell.endswith("pl") else "u"
            form = f"{'x' * (number % 5)}{onset}{vowel}{coda}{ending}"
            luck = rng.random()
            if luck < gaps:
                pairs |= rng.choice([{}, {cell: "#DEF#"}, {cell: "#MISSING#"}, {cell: "-"}])
            elif luck < 0.02 + gaps:
                pairs[cell] = Group("variants", (spell(form), spell(form + "s")))
            else:
                pairs[cell] = spell("went" if luck > 0.99 else form)
        if gaps and number % 4 == 0:
            pairs = {path: value for path, value in pairs.items() if not path.endswith("pl")}
        if seed % 5 == 0 and number % 2:
            pairs = {f"V|{path}": value for path, value in pairs.items()}
        rows.append((f"w{number}", pairs))
    return lexicon_of(rows)


@given(
    st.integers(0, 10**6),
    st.sampled_from([0, 0.05, 0.4]),
    st.sampled_from([str, string, " ".join, lambda form: unicodedata.normalize("NFD", form)]),
    st.sampled_from(["defaults", "tree", "multiple"]),
    st.sampled_from(["cohesive", "cohesive", "tdas", "compact"]),
)
def test_every_form_and_gap_comes_back(seed, gaps, spell, shape, method):
    lexicon = generated(seed, gaps, spell)
    hierarchy = analysed(lexicon, shape, method=method, forms=["*|*"])
    assert [e.features for e in lexconv.flatten(hierarchy).entries] == [
        e.features for e in lexicon.entries
    ]
    assert len({node.name.casefold() for node in hierarchy.classes}) == len(hierarchy.classes)


def texts_in(hierarchy):
    for node in (*hierarchy.classes, *hierarchy.entries):
        for path, value in node.features.items():
            if path in hierarchy.hidden and isinstance(value, str):
                yield value
            elif isinstance(value, Form):
                yield from (part for part in value.parts if isinstance(part, str))


def test_a_mark_stays_on_its_letter():
    lexicon = generated(1, spell=lambda form: unicodedata.normalize("NFD", form))
    texts = list(texts_in(analysed(lexicon)))
    assert texts and not any(unicodedata.combining(text[0]) for text in texts)


def test_a_segment_is_never_cut():
    endings = {"nom": "a", "gen": "aj", "abl": "aː", "acc": "a m"}
    roots = ["m eː n s", "r o s", "p o r t", "t e r r"]
    rows = [(r, {cell: f"{r} {ending}" for cell, ending in endings.items()}) for r in roots]
    segments = {part for text in texts_in(analysed(lexicon_of(rows))) for part in text.split()}
    assert segments >= {"aj", "aː", "eː"} and segments.isdisjoint({"j", "ː"})


def test_ablaut_is_a_rule_and_syncretism_a_referral():
    strong = ["s_ng", "tr_nk", "spr_ng", "f_nd", "b_nd"]
    rows = [
        (root, {"inf": root.replace("_", "i") + "en", "past": root.replace("_", "a")})
        for root in strong
    ]
    rows += [(root, {"inf": root + "en", "past": root + "te"}) for root in ("mach", "sag", "lob")]
    for _, pairs in rows:
        pairs["3pl"] = pairs["inf"]
    rows += [(w, {"inf": w + "n", "past": w + "te", "3pl": w + "n"}) for w in ("segel", "ruder")]
    hierarchy = analysed(lexicon_of(rows))
    assert hierarchy.entries[0].features == {"root|1": "s", "root|2": "ng"}
    assert hierarchy.entries[-3].features == {"root": "lob"}
    assert referenced_paths([hierarchy.classes[0].features["3pl"]]) == {"inf"}


def test_a_gap_is_stated_by_the_entry_which_stays_in_its_class():
    whole = generated(3)
    rows = [(e.name, dict(e.features)) for e in whole.entries]
    del rows[0][1]["gen|sg"]
    rows[1][1]["dat|pl"] = "#DEF#"
    before, after = analysed(whole), analysed(lexicon_of(rows))
    assert list(after.members().values()) == list(before.members().values())
    assert after.entries[0].features[UNRECORDED].members[0] == "gen|sg"
    assert after.entries[1].features["dat|pl"] == "#DEF#"


def test_parts_of_speech_in_one_table_need_no_switches():
    rows = [
        (f"n{r}", {f"N|{e}": r + e for e in ("a", "ae", "am")})
        for r in ("ros", "port", "vi", "mens")
    ]
    rows += [
        (f"v{r}", {f"V|{e}": r + e for e in ("o", "as", "at")})
        for r in ("am", "laud", "port", "voc")
    ]
    hierarchy = analysed(lexicon_of(rows))
    assert [list(entry.features) for entry in hierarchy.entries] == [["root"]] * 8


def test_forms_stay_whole_where_factoring_saves_nothing():
    rows = [(str(n), {"a": "abcd"[n % 2 :], "b": "klmn"[n % 2 :]}) for n in range(8)]
    assert not analysed(lexicon_of(rows), forms=["a", "b"]).hidden


def test_any_table_may_override_a_default_with_its_absence():
    rows = [(f"w{n}", {"cat": "n", "count": "+"} if n else {"cat": "n"}) for n in range(20)]
    hierarchy = lexconv.induce(lexicon_of(rows), shape="defaults")
    assert hierarchy.classes[0].features == {"cat": "n", "count": "+"}
    assert next(entry_pairs(hierarchy))["count"] == ABSENCE
    assert lexconv.flatten(hierarchy).entries[0].features == {"cat": "n"}


@pytest.mark.parametrize(
    ("table", "cell", "endings"),
    [("spa-verbs", "inf", ["ar", "ir"]), ("lat-nouns", "gen|sg", ["ae", "ī", "is"])],
)
def test_the_upper_classes_are_the_textbook_ones(corpus, table, cell, endings):
    lexicon = lexconv.read(corpus / "paradigms" / f"{table}.tsv")
    hierarchy = analysed(lexicon)
    members = hierarchy.members()
    upper = [set(members[c.name]) for c in hierarchy.classes[1:] if c.parents == (ROOT,)]
    for ending in endings:
        due = {n for n, e in enumerate(lexicon.entries) if e.features[cell].endswith(ending)}
        assert max(len(due & found) / len(due | found) for found in upper) >= 0.8


@pytest.mark.parametrize("table", ["spa-verbs", "lat-nouns", "fin-nouns", "rus-nouns"])
def test_blank_cells_make_hardly_any_classes(corpus, table):
    lexicon, rng = lexconv.read(corpus / "paradigms" / f"{table}.tsv"), random.Random(5)
    rows = [
        (entry.name, {path: v for path, v in entry.features.items() if rng.random() > 0.05})
        for entry in lexicon.entries
    ]
    assert len(analysed(lexicon_of(rows)).classes) <= 1.3 * len(analysed(lexicon).classes)


def test_a_few_rows_with_forms_make_no_table_of_paradigms():
    rows = [(f"w{n}", {"plural": "+e"}) for n in range(20)]
    rows += [(w, {"sg": w, "pl": w + "e"}) for w in ("Tag", "Hund", "Arm")]
    assert not has_paradigms(lexicon_of(rows)) and has_paradigms(lexicon_of(rows[20:]))
