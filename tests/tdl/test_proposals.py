"""What `convert` proposes for a grammar's lexicon, and what a rerun keeps."""

import re
import shutil

import networkx
import pytest

import lexconv
from lexconv.cli.summary import summary
from lexconv.errors import NO_PREDICATE, LexconvError
from lexconv.induction.word_paths import word_paths
from lexconv.model import ROOT, Hierarchy, Node
from lexconv.model.values import atom, string
from tests.ace import compile_grammar, needs_ace, parses, ranked_readings


class Project:
    """A copy of the sample grammar, and a folder for the output."""

    def __init__(self, samples, folder):
        self.grammar = shutil.copytree(samples / "grammar", folder / "grammar")
        self.config = self.grammar / "ace" / "config.tdl"
        self.original = shutil.copy(self.grammar / "lexicon.tdl", folder / "original.tdl")
        self.lexicon, self.types = folder / "lexicon.tdl", folder / "proposed.tdl"

    def append(self, name, text):
        with (self.grammar / name).open("a") as file:
            file.write(text)

    def convert(self, **options):
        inputs = self.grammar / "lexicon.tdl"
        return lexconv.convert(
            inputs, self.lexicon, grammar=self.config, types=self.types, **options
        )

    def install(self):
        top = self.grammar / "top.tdl"
        if "proposed" not in top.read_text():
            top.write_text(top.read_text().replace('"types".', '"types".\n:include "proposed".'))
        for file in (self.lexicon, self.types):
            shutil.copy(file, self.grammar)
        problems = [each for each in lexconv.check(self.config) if each.code != NO_PREDICATE]
        assert {problem.severity for problem in problems} == {"note"}

    def entry(self, name):
        return re.search(rf"(?ms)^{name} :=.*?\]\.", self.lexicon.read_text())[0]


@pytest.fixture
def project(samples, tmp_path):
    return Project(samples, tmp_path)


def test_what_all_entries_share_is_an_addendum(project):
    change = project.convert().change
    assert "noun-word :+\n  [ KEYREL.ARG0.AGR.PER third ]." in project.types.read_text()
    assert "PER" not in project.entry("dog_n")
    assert change.proposals[0] == ("noun-word", True, 20, 19)
    assert not lexconv.diff(project.original, project.lexicon, types=project.types)
    assert not lexconv.diff(
        project.original, project.lexicon, types=project.types, grammar=project.config
    )


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("types.tdl", "unused-word := noun-word.\n"),
        ("types.tdl", "wrapper := avm & [ INSIDE noun-word ].\n"),
        ("top.tdl", ':begin :instance :status lex-entry.\nme := noun-word & [ ORTH < "me" > ].\n'),
    ],
)
def test_there_is_no_addendum_where_something_else_would_change(project, file, text):
    project.append(file, text + ":end :instance.\n" * (file == "top.tdl"))
    project.convert()
    assert "noun-word :+" not in project.types.read_text()
    assert "transitive-word :+" in project.types.read_text()


@pytest.mark.parametrize("status", ["lex-entry", "generic-lex-entry"])
def test_there_is_no_addendum_at_a_path_where_entries_differ(project, status):
    project.append("types.tdl", "pronoun-word := word & [ KEYREL.ARG0 ref-ind ].\n")
    me = 'me := pronoun-word & [ ORTH < "me" >, KEYREL.ARG0.AGR.PER first ].'
    project.append("top.tdl", f":begin :instance :status {status}.\n{me}\n:end :instance.\n")
    project.convert()
    assert "noun-word :+" not in project.types.read_text()


@pytest.mark.parametrize("method", ["cohesive", "compact"])
def test_what_nearly_all_entries_state_is_reported_once(project, method):
    project.append("types.tdl", "word :+ [ NATIVE bool ].\n")
    lexicon = project.grammar / "lexicon.tdl"
    head, _, rest = lexicon.read_text().partition("[ ORTH")
    lexicon.write_text(f"{head}[ ORTH{rest.replace('[ ORTH', '[ NATIVE +, ORTH')}")
    [note] = [n.message for n in project.convert(method=method).notes if "NATIVE" in n.message]
    assert note.startswith("48 of the 49 entries below word state NATIVE")
    assert note.endswith("exceptions: the_det")
    assert "native" not in project.types.read_text().lower()
    assert "past" in project.types.read_text()
    assert project.lexicon.read_text().count("NATIVE +") == 48


def test_the_advice_names_every_file_that_loads_the_lexicon(project):
    top = (project.grammar / "top.tdl").read_text()
    (project.grammar / "lkb").mkdir()
    (project.grammar / "robust").mkdir()
    script = """(read-tdl-type-files-aux
 (list (lkb-pathname (parent-directory) "types.tdl")))
(read-tdl-lex-file-aux (lkb-pathname (parent-directory) "lexicon.tdl"))
"""
    files = {
        "robust/top.tdl": top.replace(':include "', ':include "../'),
        "words.tdl": ':include "lexicon".\n',
        "indirect.tdl": top.replace('"lexicon"', '"words.tdl"'),
        "without.tdl": top.replace(':include "lexicon"', '; :include "lexicon"'),
        "lkb/script": script,
        "lkb/old-script": script.replace("(read-tdl-lex", ";(read-tdl-lex"),
    }
    for name, text in files.items():
        (project.grammar / name).write_text(text)
    advice = project.convert().notes[-1].message.replace(f"{project.grammar}/", "").splitlines()
    assert advice[0].endswith(':include "proposed".  after top.tdl:4')
    assert advice[2:] == [
        '  :include "proposed".  after indirect.tdl:4',
        '  :include "../proposed".  after robust/top.tdl:4',
        '  (lkb-pathname (parent-directory) "proposed.tdl")'
        '  in the list after "types.tdl", at lkb/script:2',
    ]


@needs_ace
@pytest.mark.parametrize(
    ("spelt", "is_scored"), [("intransitive-word", True), ("Intransitive-Word", False)]
)
def test_ace_ranks_as_before_with_capitals_in_the_new_names(project, tmp_path, spelt, is_scored):
    feature = f"(0) [1 (0) specifier-head specifier-head {spelt}] 2.5 {{0 0 0 0}} [0 0]"
    model = f":begin :model 1.\n:begin :features 1.\n{feature}\n:end :features.\n:end :model.\n"
    (project.grammar / "rank.mem").write_text(model)
    project.append("ace/config.tdl", 'maxent-model := "../rank.mem".\n')
    before = ranked_readings(compile_grammar(project.config).image, ["the dog sleeps"])
    project.convert(names="X-{words}-{parent}")
    project.install()
    shutil.copy(tmp_path / "rank.mem", project.grammar)
    assert project.entry("sleeps_v").startswith("sleeps_v := X-")
    assert (" 2.5" in before[0][0]) == is_scored
    assert ranked_readings(compile_grammar(project.config).image, ["the dog sleeps"]) == before


def test_the_header_and_not_a_count_marks_earlier_proposals(project):
    types = project.grammar / "types.tdl"
    own = types.read_text().replace("\nnoun-word :=", "\n; 20 entries: dog_n\nnoun-word :=")
    types.write_text(own)
    project.types = project.types.with_name("types.tdl")
    assert "as new-types.tdl" in project.convert().notes[-1].message

    project.types = project.types.with_name("proposed.tdl")
    project.convert()
    project.types.write_text(re.sub(r"(?m)^; \d+ entr.*\n", "", project.types.read_text()))
    project.install()
    project.types = project.types.with_name("further.tdl")
    notes = project.convert().notes
    assert any("those that were reviewed" in note.message for note in notes)


def test_an_entry_keeps_its_type_if_a_rule_asks_for_a_subtype(project):
    project.append("types.tdl", "bare-noun-word := noun-word.\n")
    project.append("rules.tdl", "bare := phrase & [ ARGS < bare-noun-word, sign > ].\n")
    project.convert()
    assert project.entry("dog_n").startswith("dog_n := noun-word &")
    assert "PER third" in project.entry("dog_n")


def test_an_existing_type_is_used_first(project):
    project.append("types.tdl", "mass-word := noun-word & [ HEAD [ COUNT -, ANIMATE - ] ].\n")
    project.append("lexicon.tdl", 'mud_n := noun-word & [ ORTH < "mud" >, HEAD.COUNT -,\n')
    project.append("lexicon.tdl", "  HEAD.ANIMATE - ].\n")
    project.convert()
    assert project.entry("mud_n") == 'mud_n := mass-word & [ ORTH < "mud" > ].'


def test_the_ranking_model_is_copied_beside_the_types(project):
    model = "(0) [1 (0) specifier-head det-word transitive-word] 0.5 {0 0 0 0} [0 0]\n"
    (project.grammar / "rank.mem").write_text(model)
    project.append("ace/config.tdl", 'maxent-model := "../rank.mem".\n')
    notes = project.convert().notes
    copy = project.types.with_name("rank.mem")
    assert "det-word past-transitive-word] 0.5" in copy.read_text()
    assert (project.grammar / "rank.mem").read_text() == model
    assert any(f"rank.mem with {copy}" in note.message for note in notes)


def test_a_run_on_its_own_output_changes_nothing(project):
    project.convert()
    project.install()
    before = project.lexicon.read_bytes(), project.types.read_bytes()
    change = project.convert().change
    assert (project.lexicon.read_bytes(), project.types.read_bytes()) == before
    assert change[:4] == ([], 9, 0, 0)


def test_a_rerun_keeps_names_and_comments_and_files_new_entries(project):
    project.convert()
    for file in (project.lexicon, project.types):
        file.write_text(file.read_text().replace("past-intransitive-word", "went-word"))
    project.types.write_text(project.types.read_text() + "\n;;; Reviewed in spring.\n")
    project.install()
    project.append("lexicon.tdl", 'ran_v := intransitive-word & [ ORTH < "ran" >,\n')
    project.append("lexicon.tdl", "  HEAD.AUX -, HEAD.TENSE past ].\n")
    reviewed = project.types.read_text()
    project.convert()
    assert project.types.read_text() == reviewed
    assert project.entry("ran_v") == 'ran_v := went-word & [ ORTH < "ran" > ].'
    project.convert(effort=30)
    assert project.types.read_text().startswith(reviewed)
    project.install()


@pytest.mark.parametrize("is_installed", [False, True])
def test_start_takes_deleted_and_renamed_types(project, tmp_path, is_installed):
    project.convert()
    if is_installed:
        project.install()
    gone = "sg-arg1-num-intransitive-word :=", "\nnoun-word :+"
    kept = [p for p in project.types.read_text().split("\n\n") if not any(g in p for g in gone)]
    text = "\n\n".join(kept).replace("pl-arg1-num-transitive-word", "plural-tv")
    (tmp_path / "reviewed.tdl").write_text(text)
    project.convert(start=tmp_path / "reviewed.tdl")
    assert project.types.read_text() == text
    assert project.entry("see_v").startswith("see_v := plural-tv &")
    assert project.entry("sleeps_v").startswith("sleeps_v := intransitive-word &")
    assert "PER third" in project.entry("dog_n")
    project.install()
    assert not lexconv.diff(project.original, project.lexicon, grammar=project.config)


@pytest.mark.parametrize("with_start", [False, True])
def test_a_types_file_without_its_comments_is_recognised(project, tmp_path, with_start):
    project.convert()
    text = re.sub(r"(?m)^;.*\n", "", project.types.read_text())
    project.types.write_text(text)
    project.install()
    start = shutil.copy(project.types, tmp_path / "reviewed.tdl") if with_start else None
    project.append("lexicon.tdl", 'ran_v := intransitive-word & [ ORTH < "ran" >,\n')
    project.append("lexicon.tdl", "  HEAD.AUX -, HEAD.TENSE past ].\n")
    done = project.convert(start=start)
    assert project.types.read_text() == text
    assert done.change[:3] == ([], 9, 1)
    assert "is the same as" in done.notes[-1].message


def test_start_may_not_change_an_entry_or_lack_a_parent(project, tmp_path):
    start = tmp_path / "reviewed.tdl"
    start.write_text("noun-word :+ [ HEAD.ANIMATE + ].\n")
    with pytest.raises(LexconvError, match="book_n would expand differently"):
        project.convert(start=start)
    start.write_text("\nmine := deleted & [ HEAD.ANIMATE + ].\n")
    with pytest.raises(LexconvError, match=r"reviewed.tdl:2:.*deleted"):
        project.convert(start=start)


def test_the_advice_never_replaces_the_grammars_own_types(project):
    project.types = project.types.with_name("types.tdl")
    assert "as new-types.tdl" in project.convert().notes[-1].message


@pytest.mark.parametrize(
    "text",
    ["odd-word := noun-word & [ NEW bool ].\n", "odd := noun-word.\nwrap := avm & [ IN odd ].\n"],
)
def test_a_file_of_that_name_with_more_than_abbreviations_is_the_grammars_own(project, text):
    project.append("proposed.tdl", text)
    top = project.grammar / "top.tdl"
    top.write_text(top.read_text().replace('"types".', '"types".\n:include "proposed".'))
    assert "as new-proposed.tdl" in project.convert().notes[-1].message


def test_names_follow_the_template(project):
    project.convert(names="{stem}_{words}_le")
    assert project.entry("saw_v").startswith("saw_v := transitive_past_le &")
    with pytest.raises(LexconvError, match="--names must have"):
        project.convert(names="{parent}-{number}")


def test_a_words_own_properties_are_found():
    words = [start + "o" * length for start in "abcdefgh" for length in range(1, 9)]
    entries = [
        {
            "ORTH": string(word),
            "FCHAR": string(word[0]),
            "KEY|PRED": atom("_rel"),
            "ONSET": atom("voc" if word[0] in "ae" else "con"),
            "LENGTH": atom("two" if len(word) < 6 else "more"),
            "GENDER": atom("mfn"[number % 3]),
        }
        for number, word in enumerate(words)
    ]
    entries += [each | {"ORTH": string(f"{each['ORTH'].text[:-1]}s")} for each in entries]
    lexicon = Hierarchy.flat([Node("word", (ROOT,), pairs) for pairs in entries])
    assert word_paths(lexicon, ["ORTH"]) == {"ORTH", "FCHAR", "KEY|PRED", "ONSET", "LENGTH"}


@needs_ace
def test_ace_parses_as_before(project, tmp_path):
    sentences = ["the dog sleeps", "the dogs sleeps", "every cat saw these books"]
    before = compile_grammar(project.config, tmp_path / "before.dat")
    project.convert()
    project.install()
    after = compile_grammar(project.config, tmp_path / "after.dat")
    readings = [parses(before.image, sentence) for sentence in sentences]
    assert readings[0] and [parses(after.image, sentence) for sentence in sentences] == readings


def test_the_change_is_counted_for_a_table_and_without_a_grammar(project, tmp_path):
    lexconv.convert(project.original, tmp_path / "table.csv")
    options = {"grammar": project.config, "types": project.types}
    done = lexconv.convert(tmp_path / "table.csv", project.lexicon, **options)
    assert done.change.entries_changed == project.convert().change.entries_changed == 44
    first = lexconv.convert(project.original, project.lexicon, types=project.types).change
    again = lexconv.convert(project.original, project.lexicon, start=project.types).change
    assert (again.proposals, again.kept) == ([], len(first.proposals))


def shown_classes(file):
    graph = networkx.read_graphml(file)
    return {name: data for name, data in graph.nodes(data=True) if data["kind"] == "class"}, graph


@pytest.mark.parametrize("method", ["cohesive", "compact", "tdas"])
@pytest.mark.parametrize("has_grammar", [True, False])
@pytest.mark.parametrize("has_types_file", [True, False])
def test_a_view_has_the_types_of_the_tdl(project, tmp_path, method, has_grammar, has_types_file):
    view, page = tmp_path / "view.graphml", tmp_path / "view.html"
    lexconv.convert(
        project.original,
        [view, page, project.lexicon, tmp_path / "other.dtr"],
        method=method,
        grammar=project.config if has_grammar else None,
        types=project.types if has_types_file else None,
    )
    text = project.lexicon.read_text() + (project.types.read_text() if has_types_file else "")
    supertypes = {
        name: set(above.split(" & "))
        for name, above in re.findall(r"(?m)^(\S+) := ([\w*-]+(?: & [\w*-]+)*)", text)
    }
    classes, graph = shown_classes(view)
    assert classes.keys() == {"*top*"}.union(*supertypes.values())
    for node, data in graph.nodes(data=True):
        if data["name"] in supertypes:
            assert set(graph.predecessors(node)) == supertypes[data["name"]]


def test_a_view_has_the_addenda_and_the_reviewed_types(project, tmp_path):
    view = tmp_path / "view.graphml"
    for _ in ("first run", "rerun"):
        inputs, outputs = project.grammar / "lexicon.tdl", [project.lexicon, view]
        lexconv.convert(inputs, outputs, grammar=project.config, types=project.types)
        classes, graph = shown_classes(view)
        assert "KEYREL|ARG0|AGR|PER = third" in classes["noun-word"]["features"]
        assert classes["past-transitive-word"]["features"] == "HEAD|TENSE = past"
        assert list(graph.predecessors("past-transitive-word")) == ["transitive-word"]
        project.install()


def test_the_summary_names_every_file_that_is_written(project, tmp_path):
    lines = list(summary(project.convert(type_map=tmp_path / "map.tsv")))
    files = project.lexicon, project.types, tmp_path / "map.tsv"
    assert lines[-3:] == [f"wrote {file}, verified" for file in files]
