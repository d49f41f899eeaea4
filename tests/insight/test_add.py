import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexconv
from lexconv.filing.filer import Filer, with_entries
from lexconv.formats.tdl.syntax.spelling import OWN_NAMES
from lexconv.model import Hierarchy, Leaf
from lexconv.model.inheritance import class_pairs, full_entries, push_down
from lexconv.report.advice import Sample
from tests.ace import compile_lexicon, needs_ace
from tests.strategies import lexica, tables
from tests.sussex import needs_sussex, theorems

NOUNS = """\
% Edited by hand.
class word: [ ]
class noun: [ word  POS: n  COUNT: + ]
class feminine: [ noun  GENDER: f  PLURAL: en ]  % the largest class
class masculine: [ noun  GENDER: m  PLURAL: e ]
class neuter: [ noun  GENDER: n  PLURAL: er ]

Uhr: [ feminine  ORTH: "Uhr" ]
Frau: [ feminine  ORTH: "Frau" ]
Tag: [ masculine  ORTH: "Tag" ]
Hund: [ masculine  ORTH: "Hund" ]
oft: [ word  POS: adv  ORTH: "oft" ]
"""
HEADER = "id,ORTH,POS,COUNT,GENDER,PLURAL\n"
FORMATS = ["avm", "tdl", "dtr", "xml", "json"]


@pytest.fixture
def add(run):
    """Adds CSV rows to the nouns in some format, and gives the report by entry."""

    def invoke(rows, suffix="avm", *options, header=HEADER):
        Path("nouns.avm").write_text(NOUNS)
        if not Path(f"nouns.{suffix}").exists():
            lexconv.convert("nouns.avm", f"nouns.{suffix}", method="keep")
        Path("new.csv").write_text(header + rows)
        result = run("add", f"nouns.{suffix}", "new.csv", "-o", f"out.{suffix}", "--json", *options)
        assert result.exit_code == 0, result.stderr
        assert "afresh" not in result.stderr
        return {record["entry"]: record for record in json.loads(result.stdout)}

    return invoke


def is_kept(before, after):
    lines = iter(Path(after).read_bytes().splitlines(keepends=True))
    return all(
        line in lines
        for line in Path(before).read_bytes().splitlines(keepends=True)
        # These two describe the whole file: its count of entries, and its columns.
        if b"<extent>" not in line and b'lexconv: {"columns"' not in line
    )


@pytest.mark.parametrize("suffix", FORMATS)
def test_least_to_state_and_nothing_else_changes(add, suffix):
    report = add("Bahn,Bahn,n,+,f,en\nnie,nie,adv,,,\n", suffix)
    assert (report["Bahn"]["class"].lower(), report["Bahn"]["stated"]) == ("feminine", 1)
    assert not any(record["misfit"] or record["suggestions"] for record in report.values())
    old, grown = lexconv.read(f"nouns.{suffix}"), lexconv.read(f"out.{suffix}")
    assert (grown.classes, grown.entries[:5]) == (old.classes, old.entries)
    assert grown.entries[5].features == {"ORTH": ("string", "Bahn")}
    assert suffix == "json" or is_kept(f"nouns.{suffix}", f"out.{suffix}")


@pytest.mark.parametrize("suffix", FORMATS)
def test_only_datr_overrides(add, suffix):
    record = add("Mann,Mann,n,+,m,er\n", suffix)["Mann"]
    assert record["class"].lower() == ("masculine" if suffix == "dtr" else "noun")
    assert record["overridden"] == (["PLURAL"] if suffix == "dtr" else [])


def test_shape_decides_where_the_format_allows_both(add):
    assert add("Mann,Mann,n,+,m,er\n", "json", "--shape", "defaults")["Mann"]["overridden"]
    assert not add("Mann,Mann,n,+,m,er\n", "dtr", "--shape", "tree")["Mann"]["overridden"]
    assert not add("Mann,Mann,n,+,m,er\n", "dtr", "-o", "also.tdl")["Mann"]["overridden"]
    assert not add("Mann,Mann,n,+,m,er\n", "avm", "--shape", "defaults")["Mann"]["overridden"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_missing_values_are_suggested_and_not_filled_in(add, suffix):
    record = add("Tür,Tür,n,+,f,\n", suffix)["Tür"]
    assert [(s["path"], s["value"]) for s in record["suggestions"]] == [("PLURAL", "en")]
    assert "PLURAL" not in list(full_entries(lexconv.read(f"out.{suffix}")))[-1]


def test_a_class_without_members_takes_entries_and_gives_suggestions(add):
    report = add("Kind,Kind,n,+,n,er\nBild,Bild,n,+,n,\n")
    assert report["Kind"]["class"] == "neuter"
    assert [s["value"] for s in report["Bild"]["suggestions"]] == ["er"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_new_values_and_features_fit_badly(add, suffix):
    record = add("ach,ach,interjection,f,loud\n", suffix, header="id,ORTH,POS,GENDER,TONE\n")["ach"]
    assert record["misfit"] == ["it inherits nothing", "no other entry has TONE"]
    assert not [p for p in lexconv.check(f"out.{suffix}") if p.severity == "error"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_entry_that_even_the_root_contradicts(run, suffix):
    Path("old.csv").write_text("id,POS,G\na,n,m\nb,n,f\n")
    Path("new.csv").write_text("id,G\nc,m\n")
    lexconv.convert("old.csv", f"old.{suffix}")
    result = run("add", f"old.{suffix}", "new.csv", "-o", f"out.{suffix}")
    assert "c: under no class" in result.stdout
    assert "missing POS, perhaps n" in result.stdout
    assert list(map(len, full_entries(lexconv.read(f"out.{suffix}")))) == [2, 2, 1]


@pytest.mark.parametrize("suffix", ["avm", "tdl", "dtr", "xml"])
def test_line_ends_and_byte_order_mark_stay(add, suffix):
    add("Bahn,Bahn,n,+,f,en\n", suffix)
    edited = Path(f"edited.{suffix}")
    edited.write_bytes(
        b"\xef\xbb\xbf" + Path(f"nouns.{suffix}").read_bytes().replace(b"\n", b"\r\n")
    )
    lexconv.add(edited, "new.csv", f"crlf.{suffix}")
    wanted = b"\xef\xbb\xbf" + Path(f"out.{suffix}").read_bytes().replace(b"\n", b"\r\n")
    assert Path(f"crlf.{suffix}").read_bytes() == wanted


@pytest.mark.parametrize("suffix", FORMATS)
def test_names_that_are_taken(add, suffix):
    add("Uhr,Uhr,n,+,f,en\nFeminine,x,n,+,f,en\nen,en,adv,,,\nvoc,voc,voc,,,\n", suffix)
    names = [entry.name for entry in lexconv.read(f"out.{suffix}").entries]
    assert names[5:] == ["Uhr", "Feminine", "en", "voc"]


def test_a_new_entry_may_name_a_class(run):
    Path("nouns.avm").write_text(NOUNS)
    Path("new.avm").write_text('Bahn: [ noun  GENDER: f  PLURAL: en  ORTH: "Bahn" ]')
    [filed] = lexconv.add("nouns.avm", "new.avm", "out.avm").filed
    assert (filed.class_name, filed.stated) == ("feminine", 1)


def test_a_value_is_narrowed_but_not_contradicted_in_tdl(run):
    Path("old.tdl").write_text(
        ":begin :type.\ncase := *top*.\nobl := case.\nnom := case.\nacc := obl.\ndat := obl.\n"
        "bool := *top*.\n+ := bool.\n- := bool.\n"
        "pronoun := *top* & [ CASE case, CLITIC bool ].\n"
        "weak := pronoun & [ CASE obl, CLITIC + ].\n"
        ":end :type.\n"
        ":begin :instance.\nme := weak & [ CASE acc ].\nego := pronoun & [ CASE nom, CLITIC - ].\n"
        ":end :instance.\n"
    )
    Path("new.csv").write_text("id,CASE,CLITIC\nmi,dat,+\nje,nom,+\n")
    addition = lexconv.add("old.tdl", "new.csv", "out.tdl")
    assert [filed.class_name for filed in addition.filed] == ["weak", "pronoun"]
    assert is_kept("old.tdl", "out.tdl")


@pytest.mark.parametrize("suffix", ["dtr", "json", "tdl"])
def test_a_new_word_gives_only_its_stem(run, samples, suffix):
    lexconv.convert(samples / "nouns.tsv", f"nouns.{suffix}", stem=True, method="compact")
    header = (samples / "nouns.tsv").read_text("utf-8").splitlines()[0]
    Path("new.tsv").write_text("\t".join([f"{header}\nZofe", "f", *["Zofe"] * 4, *["Zofen"] * 4]))
    [filed] = lexconv.add(f"nouns.{suffix}", "new.tsv", f"out.{suffix}").filed
    assert filed.stated == 1
    assert "Zofen" not in Path(f"out.{suffix}").read_text("utf-8")


@pytest.mark.parametrize("suffix", ["json", "tdl", "dtr"])
def test_a_new_word_is_filed_like_an_old_one_of_its_paradigm(run, samples, suffix):
    lexconv.convert(samples / "nouns.tsv", f"nouns.{suffix}", stem=True)
    header = (samples / "nouns.tsv").read_text("utf-8").splitlines()[0]
    Path("new.tsv").write_text("\t".join([f"{header}\nZofe", "f", *["Zofe"] * 4, *["Zofen"] * 4]))
    lexconv.add(f"nouns.{suffix}", "new.tsv", f"out.{suffix}")
    entries = {entry.name: entry for entry in lexconv.read(f"out.{suffix}").entries}
    assert entries["Zofe"].parents == entries["Blume"].parents
    assert entries["Zofe"].features.keys() == entries["Blume"].features.keys()
    assert "Zofen" not in Path(f"out.{suffix}").read_text("utf-8")


def test_completing_a_word_analyses_no_form_a_second_time(run, samples, monkeypatch):
    lexconv.convert(samples / "nouns.tsv", "nouns.dtr")
    monkeypatch.setattr("lexconv.report.audit.columns.varied_columns", None)
    Path("new.csv").write_text("lemma,gender,nom|sg\nLampe,f,Lampe\n")
    [filed] = lexconv.add("nouns.dtr", "new.csv", "out.dtr", complete=True).filed
    assert {each.value for each in filed.predicted} == {"Lampe", "Lampen"}
    assert not filed.misfit and not filed.suggestions


@given(st.lists(st.integers(0, 5), min_size=1, max_size=60), st.integers(0, 6))
def test_a_sample_that_is_cut_short_gives_the_same_usual_cost(costs, ceiling):
    whole = sorted(costs)[int(0.95 * len(costs))]
    assert Sample(len(costs), iter(costs)).usual(ceiling) == min(whole, ceiling)


def test_a_missing_form_is_suggested_whole(run, samples):
    lexconv.convert(samples / "nouns.tsv", "nouns.dtr", stem=True)
    header = (samples / "nouns.tsv").read_text("utf-8").splitlines()[0]
    Path("new.tsv").write_text(f"{header}\nWal\tm\tWal\tWales\tWal\tWal\tWale\tWale\t\tWale")
    [filed] = lexconv.add("nouns.dtr", "new.tsv", "out.dtr").filed
    assert [suggestion[:2] for suggestion in filed.suggestions] == [("dat|pl", "Walen")]


def test_text_that_is_no_identifier_joins_a_column_of_types(add):
    add("Fall,Fall,n,+,m,umlaut + e\nRad,Rad,n,+,m or n,er\n", "tdl")
    text = Path("out.tdl").read_text()
    assert "\nstring := *plural*." in text and "\nstring :+ *gender*." in text


@pytest.mark.parametrize("feature", ["type", "a@b", "007"])
def test_a_tdl_feature_is_spelt_as_convert_spells_it(run, feature):
    Path("plain.csv").write_text("id,x\nA,p\nB,q\n")
    Path("new.csv").write_text(f"id,x,{feature}\nC,p,r\nD,q,s\n")
    Path("more.csv").write_text(f"id,x,{feature}\nE,p,s\n")
    lexconv.convert("plain.csv", "plain.tdl")
    lexconv.convert("new.csv", "has-it.tdl")
    spelt = OWN_NAMES.escape(feature)
    assert spelt != feature and spelt in Path("has-it.tdl").read_text()
    for old in ("plain.tdl", "has-it.tdl"):
        lexconv.add(old, "more.csv", "out.tdl")
        assert is_kept(old, "out.tdl")
        assert f"{spelt} s" in Path("out.tdl").read_text().partition("\nE :=")[2]


def test_a_tdl_feature_keeps_the_spelling_that_the_file_gives_it(run):
    Path("old.tdl").write_text(
        ":begin :type.\nv := *top*.\np := v.\nword := *top* & [ A@B v ].\n:end :type.\n"
        ":begin :instance.\nx := word & [ A@B p ].\n:end :instance.\n"
    )
    Path("new.csv").write_text("id,A@B\ny,p\n")
    lexconv.add("old.tdl", "new.csv", "out.tdl")
    assert is_kept("old.tdl", "out.tdl") and "_x0040_" not in Path("out.tdl").read_text()


@needs_ace
def test_ace_takes_the_new_values_and_features(add, tmp_path):
    add("ach,ach,interjection,adv,loud\n", "tdl", header="id,ORTH,POS,GENDER,TONE\n")
    compiled = compile_lexicon(tmp_path / "out.tdl", tmp_path)
    assert (compiled.lexemes, compiled.warnings) == (6, [])


@needs_sussex
def test_sussex_takes_the_new_nodes_and_paths(add, tmp_path):
    add("Mann,Mann,n,+,m,er,+\n", "dtr", header=HEADER.replace("\n", ",UMLAUT\n"))
    values = [" ".join(v) for node, _, v in theorems(tmp_path / "out.dtr") if node == "Mann"]
    assert sorted(values) == ["+", "+", "Mann", "er", "m", "n"]


def test_the_rules_of_a_theory_are_used(run, samples):
    Path("new.csv").write_text(
        VERB_HEADER + "Jump,verb,subject,jump,jump s,jump ing,jump ed,jump ed\n"
        "Show,verb,subject,show,show s,show ing,show ed,show n\n"
        "Lay,verb,subject,lay,lay s,lay ing,laid,lay ed\n"
    )
    addition = lexconv.add(samples / "english-verbs.dtr", "new.csv", "out.dtr")
    assert [note.message for note in addition.notes] == ["the column id names the entries"]
    assert "Jump:\n    <> == VERB\n    <root> == jump\n.\n" in Path("out.dtr").read_text("utf-8")
    assert is_kept(samples / "english-verbs.dtr", "out.dtr")


VERB_HEADER = (
    "id,syn|cat,syn|args,mor|present,mor|present|third,mor|present|participle,mor|past,"
    "mor|past|participle\n"
)


def test_a_second_parent_is_copied_only_where_the_entry_needs_it(run, samples):
    Path("new.csv").write_text(
        VERB_HEADER + "Cry,verb,subject,cry,cries,crying,cried,cried\n"
        "Hate,verb,subject object,hate,hates,hating,hated,hated\n"
    )
    addition = lexconv.add(samples / "english-verbs.dtr", "new.csv", "out.dtr")
    assert [each.class_name for each in addition.filed] == ["VERB", "TRANSITIVE+VERB"]
    text = " ".join(Path("out.dtr").read_text("utf-8").split())
    assert "Cry: <> == VERB <root> == cr <last> == y ." in text
    assert "Hate: <> == VERB <syn> == TRANSITIVE <root> == hat <last> == e ." in text


@pytest.mark.parametrize(
    "own", ["<gloss> == dog", "<sem> == ANIMATE", "<young> == Pup:<root>", "<kin> == <root> s"]
)
def test_what_is_true_of_the_model_word_alone_is_not_copied(run, own):
    Path("a.dtr").write_text(
        'N: <cat> == n <sg> == "<root>" <pl> == "<root>" END:<"<last>">.\n'
        "END: <> == s <s> == es.\nANIMATE: <sem> == alive.\n"
        f"Pup: <root> == pup.\nDog: <> == N {own} <root> == dog <last> == g.\n"
        "#hide N END ANIMATE Pup.\n#show <cat> <sg> <pl>.\n"
    )
    Path("new.csv").write_text("id,cat,sg,pl\nLog,n,log,logs\n")
    lexconv.add("a.dtr", "new.csv", "out.dtr")
    assert "Log: <> == N <root> == log <last> == g ." in " ".join(
        Path("out.dtr").read_text().split()
    )


def test_an_entry_gets_both_parents_and_not_the_class_that_joins_them(run):
    Path("a.dtr").write_text(
        "N: <cat> == n.\nANIMATE: <sem> == alive.\nDog: <> == N <sem> == ANIMATE <x> == d.\n"
        "#hide N ANIMATE.\n#show <cat> <sem> <x>.\n"
    )
    Path("new.csv").write_text("id,cat,sem,x\nCat,n,alive,c\n")
    lexconv.add("a.dtr", "new.csv", "out.dtr")
    assert is_kept("a.dtr", "out.dtr")


def test_entries_of_a_grammar(run, samples):
    shutil.copytree(samples / "grammar", "grammar")
    lexicon = lexconv.read("grammar/lexicon.tdl")
    copies = [e.stating(e.features) for e in lexicon.entries[::3]]
    for entry in copies:
        entry.name += "_new"
        entry.features = entry.features | {"ORTH|FIRST": Leaf("string", entry.name)}
    lexconv.write(Hierarchy.flat(copies), "new.csv")
    options = {"grammar": "grammar/ace/config.tdl"}
    addition = lexconv.add("grammar/lexicon.tdl", "new.csv", "out.tdl", **options)
    assert {(note.file, note.severity) for note in addition.notes} == {("new.csv", "note")}
    assert is_kept("grammar/lexicon.tdl", "out.tdl")


def test_a_default_gives_old_entries_no_value_at_a_new_path(run):
    Path("old.dtr").write_text("N: <> == none <pos> == n.\nA: <> == N.\n#hide N.\n#show <pos>.\n")
    Path("new.csv").write_text("id,pos,g\nB,n,m\n")
    lexconv.add("old.dtr", "new.csv", "out.dtr")
    assert is_kept("old.dtr", "out.dtr")
    assert list(full_entries(lexconv.read("out.dtr"))) == [{"pos": "n"}, {"pos": "n", "g": "m"}]


def test_no_input_is_replaced_and_errors_leave_no_file(run):
    Path("nouns.avm").write_text(NOUNS)
    Path("bad.avm").write_text("x: [ A")
    Path("new.avm").write_text("x: [ POS: v ]")
    assert run("add", "nouns.avm", "new.avm", "-o", "nouns.avm").exit_code == 2
    assert run("add", "nouns.avm", "bad.avm", "-o", "out.avm").exit_code == 2
    assert Path("nouns.avm").read_text() == NOUNS
    assert not Path("out.avm").exists()


def halves(lexicon, shape, method="cohesive"):
    middle = (len(lexicon.entries) + 1) // 2
    old = lexconv.induce(Hierarchy.flat(lexicon.entries[:middle] * 2), method=method, shape=shape)
    return old, lexicon.entries[middle:]


shapes = st.sampled_from(["tree", "defaults", "multiple"])


@given(lexica, shapes)
def test_new_entries_expand_to_themselves(lexicon, shape):
    old, new = halves(lexicon, shape)
    grown = with_entries(old, list(map(Filer(old, overriding=shape == "defaults").place, new)))
    assert list(full_entries(grown)) == [*full_entries(old), *(entry.features for entry in new)]
    assert shape == "defaults" or push_down(grown) is grown


@given(tables(), shapes)
def test_no_class_without_a_definition_leaves_less_to_state(lexicon, shape):
    old, new = halves(lexicon, shape, "compact")
    for entry in new:
        pairs = entry.features
        costs = [
            len(pairs.items() - held.items())
            for held in class_pairs(old).values()
            if (
                held.keys() <= pairs.keys()
                if shape == "defaults"
                else held.items() <= pairs.items()
            )
        ]
        assert Filer(old, overriding=shape == "defaults").place(entry).cost == min(
            costs, default=len(pairs)
        )


@given(lexica, st.sampled_from(FORMATS))
def test_any_entries_can_be_added_in_any_format(tmp_path_factory, lexicon, suffix):
    folder = tmp_path_factory.mktemp("add")
    old, new = halves(lexicon, "defaults" if suffix == "dtr" else "multiple")
    lexconv.write(old, folder / f"old.{suffix}")
    lexconv.write(Hierarchy.flat(new or lexicon.entries), folder / "new.json")
    lexconv.add(folder / f"old.{suffix}", folder / "new.json", folder / f"out.{suffix}")
    wanted = Hierarchy.flat([*lexconv.flatten(old).entries, *(new or lexicon.entries)])
    lexconv.verify(wanted, lexconv.read(folder / f"out.{suffix}"))


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_header_in_another_letter_case_is_the_same_path(add, suffix):
    filed = add("Tür,Tür,n,+,f,en\n", suffix, header=HEADER.lower())["Tür"]
    assert (filed["class"].lower(), filed["stated"], filed["misfit"]) == ("feminine", 1, [])


def test_paths_that_the_new_entries_tell_apart_by_case_stay_apart(add):
    filed = add("Tür,Tür,n,+,f,en,x\n", header=HEADER.replace("\n", ",gender\n"))["Tür"]
    assert filed["misfit"] == ["no other entry has gender"]
