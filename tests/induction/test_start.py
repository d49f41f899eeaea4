import shutil
from pathlib import Path

import pytest

import lexconv
from lexconv.model.inheritance import full_entries
from lexconv.model.values import spelling
from tests.induction.structured import structured

every_format = pytest.mark.parametrize("suffix", ["json", "tdl", "dtr", "xml"])

TYPES = """\
word := *top*.

; Checked against the dictionary.
naming-word := word & [ POS noun, DECLINES + ].

doing-word := word & [ POS verb, DECLINES - ].

; None has been found yet.
little-word := word & [ POS particle ].
"""
REVIEWED = {
    "word": ((), {}),
    "naming-word": (("word",), {"POS": "noun", "DECLINES": "+"}),
    "doing-word": (("word",), {"POS": "verb", "DECLINES": "-"}),
    "little-word": (("word",), {"POS": "particle"}),
}
TABLE = "id,POS,DECLINES,PARADIGM,ENDING,UMLAUT\n" + "".join(
    f"{name}{number},{row}\n"
    for name, row in (("a", "noun,+,weak,en,-"), ("b", "noun,+,strong,es,+"), ("c", "verb,-,,,"))
    for number in range(20)
)


@pytest.fixture
def convert(run):
    """Runs a conversion that has to succeed, and gives what it reports."""
    Path("types.tdl").write_text(TYPES)
    Path("words.csv").write_text(TABLE)

    def invoke(arguments):
        result = run("convert", *arguments.split())
        assert result.exit_code == 0, result.stderr
        return result.stderr

    return invoke


def outline(file):
    """Each class's parents and values. DATR starts a name with a capital, so case is left out."""
    return {
        node.name.lower(): (
            tuple(map(str.lower, node.parents)),
            {path: spelling(value) for path, value in node.features.items()},
        )
        for node in lexconv.read(file).classes
    }


@every_format
@pytest.mark.parametrize("source", ["in.json", "typed.json", "words.csv"])
def test_starting_from_its_own_output_changes_nothing(convert, source, suffix):
    lexconv.write(structured(0), "in.json")
    lexconv.write(structured(1, typed=True), "typed.json")
    Path("again").mkdir()
    convert(f"{source} -o out.{suffix}")
    assert "it is kept" not in convert(f"{source} --start out.{suffix} -o again/out.{suffix}")
    assert Path(f"again/out.{suffix}").read_text("utf-8") == Path(f"out.{suffix}").read_text(
        "utf-8"
    )


@every_format
def test_reviewed_types_keep_their_names_parents_values_and_comments(convert, suffix):
    convert(f"words.csv --start types.tdl -o out.{suffix}")
    found = outline(f"out.{suffix}")
    assert {name: found.get(name) for name in REVIEWED} == REVIEWED
    assert "Checked against the dictionary." in Path(f"out.{suffix}").read_text("utf-8")


def test_classes_are_added_below_the_reviewed_ones_unless_the_effort_is_0(convert):
    convert("words.csv --start types.tdl -o more.tdl")
    convert("words.csv --start types.tdl --effort 0 -o same.tdl")
    assert outline("same.tdl") == REVIEWED
    assert len(lexconv.read("same.tdl").members()["naming-word"]) == 40
    added = [parents for name, (parents, _) in outline("more.tdl").items() if name not in REVIEWED]
    assert added == [("naming-word",)] * 2


def test_a_class_without_members_is_reported_and_kept(convert):
    report = convert("words.csv --start types.tdl -o out.tdl")
    assert "the class little-word has no members now; it is kept" in report
    assert "little-word" in outline("out.tdl")


def test_a_class_that_no_longer_fits_is_reported_and_kept(convert):
    convert("words.csv --start types.tdl --effort 0 -o old.tdl")
    Path("words.csv").write_text(TABLE.replace("c7,verb,-", "c7,verb,+"))
    report = convert("words.csv --start old.tdl --effort 0 -o new.tdl")
    assert "the class doing-word no longer fits c7, for lack of DECLINES = -" in report
    assert outline("new.tdl") == outline("old.tdl")


@every_format
def test_add_files_entries_only_where_they_meet_the_definitions(convert, suffix):
    lexicon = structured(2, entries=420)
    lexconv.write(lexicon.with_nodes(lexicon.classes, lexicon.entries[:360]), "in.json")
    lexconv.write(lexicon.with_nodes(lexicon.classes, lexicon.entries[360:]), "new.json")
    convert(f"in.json -o old.{suffix}")
    lexconv.add(f"old.{suffix}", "new.json", f"out.{suffix}")
    found = lexconv.read(f"out.{suffix}")
    entries, members = list(full_entries(found)), found.members()
    assert len(entries) == 420
    assert all(entry.parents != (found.classes[0].name,) for entry in found.entries)
    for node in found.classes[1:]:
        assert all(c.holds(entries[n]) for c in node.about.definition for n in members[node.name])


@every_format
@pytest.mark.parametrize("source", ["morphs.avm", "verbs.csv", "nouns.tsv --stem"])
def test_a_sample_is_unchanged_by_starting_from_its_output(convert, samples, source, suffix):
    shutil.copy(samples / source.split()[0], ".")
    Path("again").mkdir()
    convert(f"{source} -o out.{suffix}")
    assert "it is kept" not in convert(f"{source} --start out.{suffix} -o again/out.{suffix}")
    assert Path(f"again/out.{suffix}").read_bytes() == Path(f"out.{suffix}").read_bytes()


@pytest.mark.parametrize("shape", ["tree", "defaults", "multiple"])
@pytest.mark.parametrize("seed", range(4))
def test_a_grown_lexicon_keeps_the_old_classes_and_gets_defined_ones(convert, seed, shape):
    lexicon = structured(seed, typed=seed % 2 == 1)
    lexconv.write(lexicon.with_nodes(lexicon.classes, lexicon.entries[:90]), "few.json")
    lexconv.write(lexicon, "all.json")
    convert(f"few.json --shape {shape} -o old.json")
    convert(f"all.json --shape {shape} --start old.json -o new.json")
    old, new = outline("old.json"), outline("new.json")
    assert {name: new.get(name) for name in old} == old
    found = lexconv.read("new.json")
    assert lexconv.flatten(found).entries == lexconv.read("all.json").entries
    members = {name: set(positions) for name, positions in found.members().items()}
    for node in found.classes[1:]:
        due = set.intersection(*(members[parent] for parent in node.parents))
        for condition in node.about.definition:
            due = {n for n in due if condition.holds(lexicon.entries[n].features)}
        assert members[node.name] == due or (node.name in old and members[node.name] < due)


HAND_MADE = """verb := *top*.
weak := verb & [ CLASS weak ].
ablauting := verb & [ CLASS strong ].
unaccusative := verb & [ AUX sein ].
"""


def test_a_class_that_cuts_across_the_others_is_filled_through_joins(samples, tmp_path):
    (tmp_path / "types.tdl").write_text(HAND_MADE)
    done = lexconv.convert(samples / "verbs.csv", tmp_path / "v.tdl", start=tmp_path / "types.tdl")
    with_sein = [n for n, e in enumerate(done.lexicon.entries) if e.features["AUX"] == "sein"]
    assert done.hierarchy.members()["unaccusative"] == with_sein
    assert "\nweak := verb" in (tmp_path / "v.tdl").read_text()
    assert any("unaccusative-ablauting" in note.message for note in done.notes)


def test_a_new_word_with_a_further_stem_is_filed_like_its_model(samples, tmp_path):
    table = (samples / "nouns.tsv").read_text()
    row = "Knopf m Knopf Knopfes Knopf Knopf Knöpfe Knöpfe Knöpfen Knöpfe".replace(" ", "\t")
    (tmp_path / "more.tsv").write_text(f"{table}{row}\n")
    lexconv.convert(samples / "nouns.tsv", tmp_path / "n.dtr", stem=True)
    done = lexconv.convert(tmp_path / "more.tsv", tmp_path / "m.dtr", start=tmp_path / "n.dtr")
    parents = {entry.name: entry.parents for entry in done.hierarchy.entries}
    assert parents["Knopf"] == parents["Kopf"]


def test_no_class_restates_the_type_of_the_root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    header, *rows = TABLE.splitlines()
    Path("typed.csv").write_text("\n".join([f"{header},{{type}}", *(f"{r},word" for r in rows)]))
    Path("start.avm").write_text("class Root: [ word ]\n")
    lexconv.convert("typed.csv", "new.avm", start="start.avm")
    text = Path("new.avm").read_text()
    assert text.count("class ") > 2
    assert "{type} = word" not in text


def test_a_grammars_type_is_not_reported_as_a_new_class(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("start.tdl").write_text("dog := noun & [ NUM sg ].\ncat := noun & [ NUM sg ].\n")
    Path("t.csv").write_text("id,{type},NUM\ndog,noun,sg\ncat,noun,sg\noats,noun,pl\n")
    result = lexconv.convert("t.csv", "new.tdl", start="start.tdl")
    assert "classes added to --start: none" in [note.message for note in result.notes]
