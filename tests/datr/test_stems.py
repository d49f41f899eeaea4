import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexconv
from lexconv.errors import LexconvError
from lexconv.formats import datr
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Group, Leaf
from lexconv.model.inheritance import expand
from lexconv.model.values import atom, string
from lexconv.morphology.factoring import factor_stems
from lexconv.verification import verify
from tests.strategies import lexica, lexicon_of, words
from tests.sussex import needs_sussex, theorems


def spelt(value):
    if isinstance(value, Group):
        return ("" if value.kind == "concat" else " or ").join(map(spelt, value.members))
    return f"[{value.text}]" if isinstance(value, Leaf) else value


def factored(*rows):
    """Each row's stems, and then its cells, with each stem's path in brackets."""
    cells = [row.split() if isinstance(row, str) else row for row in rows]
    lexicon = lexicon_of(
        (f"e{i}", {f"c{j}": cell for j, cell in enumerate(row) if cell != "_"})
        for i, row in enumerate(cells)
    )
    result = factor_stems(lexicon)
    assert expand(result) == lexicon
    return [" ".join(map(spelt, entry.features.values())) for entry in result.entries]


def test_endings_and_stem_changes():
    assert factored(
        "m Tag Tages Tage", "m Baum Baumes Bäume", "m Gast Gastes Gäste", "m Arzt Arztes Ärzte",
        "m Saal Saales Säle", "n Museum Museums Museen", "f Milch Milch _",
    ) == [
        "Tag m [stem] [stem]es [stem]e",
        "Baum Bäum m [stem] [stem]es [stem2]e",
        "Gast Gäst m [stem] [stem]es [stem2]e",
        "Arzt Ärzt m [stem] [stem]es [stem2]e",
        "Saal Säl m [stem] [stem]es [stem2]e",
        "Muse n [stem]um [stem]ums [stem]en",
        "Milch f [stem] [stem]",
    ]  # fmt: skip


def test_prefixes_and_ablaut():
    assert factored(
        "machen machte gemacht",
        "lachen lachte gelacht",
        "singen sang gesungen",
        "geben gab gegeben",
    ) == [
        "mach [stem]en [stem]te ge[stem]t",
        "lach [stem]en [stem]te ge[stem]t",
        "sing sang sung [stem]en [stem2] ge[stem3]en",
        "geb gab [stem]en [stem2] ge[stem]en",
    ]


def test_an_ending_that_all_forms_share_in_part_is_still_an_ending():
    assert (
        factored("lachen lachten", "sagen sagten", "holen holten")[0] == "lach [stem]en [stem]ten"
    )


def test_suppletion_and_missing_forms():
    assert factored("go goes went", "walk walks walked", "jump jumps jumped", "can can —") == [
        "go [stem] [stem]es went",
        "walk [stem] [stem]s [stem]ed",
        "jump [stem] [stem]s [stem]ed",
        "can [stem] [stem] —",
    ]


def test_a_stem_of_one_character_in_a_syllabic_script():
    assert factored("書く 書かない 書いた", "読む 読まない 読んだ", "見る 見ない 見た")[0] == (
        "書 [stem]く [stem]かない [stem]いた"
    )
    assert factored("먹다 먹어요", "잡다 잡아요", "받다 받아요")[0] == "먹 [stem]다 [stem]어요"


def test_variants():
    assert factored(["Tag", "Tages, Tags"], ["Weg", Group("variants", ("Weges", "Wegs"))]) == [
        "Tag [stem] [stem]es, [stem]s",
        "Weg [stem] [stem]es or [stem]s",
    ]


def test_the_name_counts_as_a_form_beside_a_single_column():
    rows = [("Tag", {"pl": "Tage"}), ("Baum", {"pl": "Bäume"}), ("Auto", {"pl": "Autos"})]
    forms = [spelt(e.features["pl"]) for e in factor_stems(lexicon_of(rows)).entries]
    assert forms == ["[stem]e", "[stem]e", "[stem]s"]


def test_a_lexicon_without_forms_is_left_alone():
    lexicon = lexicon_of((name, {"pos": "noun", "class": "noun-a"}) for name in "abcd")
    result = factor_stems(lexicon)
    assert result == lexicon and "no column of word forms" in result.notes[0].message
    assert expand(lexicon) is lexicon


def test_a_column_called_stem_is_kept():
    lexicon = lexicon_of((w, {"stem": w, "pl": w + "e"}) for w in ("Tag", "Weg"))
    assert list(factor_stems(lexicon).entries[0].features) == ["root", "stem", "pl"]


def test_a_missing_stem_is_refused():
    with pytest.raises(LexconvError, match="Tag: a form needs a stem"):
        expand(lexicon_of([("Tag", {"pl": Group("concat", (Leaf("stem", "stem"), "e"))})]))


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
    result = factor_stems(lexicon)
    verify(lexicon, expand(result))
    read_back = datr.read(Source("t.dtr", datr.write(result, Options())), Options())
    verify(lexicon, expand(read_back))


def test_the_sample_falls_into_inflection_classes(samples, run, tmp_path):
    conversion = lexconv.convert(samples / "nouns.tsv", "nouns.dtr", stem=True)
    entries = {entry.name: entry for entry in conversion.hierarchy.entries}
    assert entries["Baum"].parents == entries["Gast"].parents != entries["Tag"].parents
    assert entries["Baum"].features == {"stem": "Baum", "stem2": "Bäum"}
    assert '<gen sg> == "<stem>" es\n' in (tmp_path / "nouns.dtr").read_text()
    assert run("convert", "nouns.dtr", "-o", "back.tsv").exit_code == 0
    assert (tmp_path / "back.tsv").read_text() == (samples / "nouns.tsv").read_text()


@needs_sussex
@pytest.mark.parametrize("shape", ["tree", "defaults", "multiple"])
def test_sussex_joins_the_same_forms(samples, tmp_path, shape):
    table = lexconv.convert(
        samples / "nouns.tsv", tmp_path / "t.dtr", stem=True, shape=shape
    ).lexicon
    found = [("|".join(path), "".join(value)) for _, path, value in theorems(tmp_path / "t.dtr")]
    assert found == [pair for entry in table.entries for pair in entry.features.items()]


def test_keep_leaves_the_endings_in_the_classes(samples, tmp_path):
    lexconv.convert(samples / "nouns.tsv", tmp_path / "a.dtr", stem=True)
    lexconv.convert(tmp_path / "a.dtr", tmp_path / "b.dtr", method="keep")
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
