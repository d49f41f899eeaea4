"""What `check` and `update` say of dangling names, missing predicates and unused types."""

import pytest

import lexconv
from lexconv.errors import LexconvError

TRIGGER = '{0}_gr := trigger-rule &\n  [ FLAGS.TRIGGER "{0}" ].\n'


def append(file, text):
    with file.open("a") as stream:
        stream.write(text)


@pytest.fixture
def config(sample):
    """The sample grammar, in which a trigger rule names the_det and a setting names dog_n."""
    append(sample / "types.tdl", "flags := avm & [ TRIGGER string ].\n")
    append(sample / "types.tdl", "trigger-rule := avm & [ FLAGS flags ].\n")
    append(sample / "trigger.mtr", TRIGGER.format("the_det"))
    append(sample / "ignore.txt", "; Not for generation\n\nDog_n\nspecifier-head\n")
    append(sample / "ace/config.tdl", 'generation-trigger-rules := "../trigger.mtr".\n')
    append(sample / "ace/config.tdl", 'generation-ignore-signs := "../ignore.txt".\n')
    return sample / "ace/config.tdl"


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("trigger.mtr", TRIGGER.format("teh_det"), "no entry teh_det; did you mean the_det?"),
        ("ignore.txt", "gone_n\n", "generation-ignore-signs: there is no entry or rule gone_n"),
        ("ace/config.tdl", "parsing-roots := root frag.\n", "there is no instance frag"),
    ],
)
def test_a_dangling_name_is_an_error_at_its_line(sample, config, faults, file, text, message):
    append(sample / file, text)
    [problem] = faults(config)
    last_line = (sample / file).read_text().count("\n")
    assert (problem.severity, problem.file, problem.line) == (
        "error",
        str(sample / file),
        last_line,
    )
    assert message in problem.message


def test_many_of_a_kind_are_summed_up(sample, config, run):
    append(sample / "trigger.mtr", "".join(TRIGGER.format(f"gone{n}") for n in range(30)))
    done = run("check", str(config))
    assert done.stderr.count("there is no entry") == 5 and "and 25 more" in done.stderr
    assert "30 errors" in done.stdout
    assert run("check", str(config), "--all").stderr.count("there is no entry") == 30


def test_an_entry_without_the_predicate_of_its_type(sample, config, faults, tmp_path):
    fox = 'fox_n := noun-word & [ ORTH < "fox" > ].\n'
    append(tmp_path / "new.tdl", fox)
    [apart] = faults(tmp_path / "new.tdl", grammar=config)
    append(sample / "lexicon.tdl", fox)
    [inside] = faults(config)
    expected = "fox_n lacks KEYREL.PRED, unlike 20 of the 21 entries of noun-word"
    assert (apart.message, inside.message, inside.severity) == (expected, expected, "warning")


def test_a_predicate_that_the_type_gives_is_not_missing(sample, config, faults):
    append(sample / "types.tdl", 'thing-word := noun-word & [ KEYREL.PRED "thing" ].\n')
    append(sample / "lexicon.tdl", 'it := thing-word & [ ORTH < "it" > ].\n')
    append(sample / "lexicon.tdl", 'one := thing-word & [ ORTH < "one" >, KEYREL.PRED "thing" ].\n')
    assert not faults(config)


def test_only_lexical_types_that_nothing_names_are_unused(sample, config, faults):
    types = """
        mass-word := noun-word.  adverb-word := word.  odd-phrase := phrase.  dual := number.
        asked-word := noun-word.  wrapper := avm & [ INSIDE asked-word ].
    """
    append(sample / "types.tdl", types)
    assert [(problem.severity, problem.message) for problem in faults(config)] == [
        ("warning", f"nothing uses the lexical type {name}")
        for name in ("mass-word", "adverb-word")
    ]


def update(sample, config, edit):
    table, output = sample / "lexicon.csv", sample / "new.tdl"
    lexconv.export(sample / "lexicon.tdl", table)
    table.write_text("".join(map(edit, table.read_text().splitlines(keepends=True))))
    return lexconv.update(
        sample / "lexicon.tdl", table, output, grammar=config, remove_missing=True
    )


@pytest.mark.parametrize(
    ("name", "place"), [("the_det", "trigger.mtr:2"), ("dog_n", "ignore.txt:3")]
)
@pytest.mark.parametrize("is_renamed", [True, False])
def test_update_leaves_no_name_dangling(sample, config, name, place, is_renamed):
    def edit(row):
        return f"new_{row}" * is_renamed if row.startswith(f"{name},") else row

    with pytest.raises(LexconvError, match=rf"(?i){place}:.* names the entry {name}"):
        update(sample, config, edit)
    assert not (sample / "new.tdl").exists()


def test_update_renames_once_the_reference_is_changed(sample, config):
    (sample / "trigger.mtr").write_text(TRIGGER.format("the_d"))
    done = update(sample, config, lambda row: row.replace("the_det,", "the_d,", 1))
    assert [(change.old_name, change.entry) for change in done.changes] == [("the_det", "the_d")]
