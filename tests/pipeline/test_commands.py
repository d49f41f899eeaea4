import json
import subprocess
import sys

import pytest

from lexconv.cli import COMMANDS

TABLE = "id,cat,gender,plural\nTag,n,masc,e\nHund,n,masc,e\nArm,n,masc,e\nFrau,n,fem,en\ngut,a,,\n"


@pytest.fixture(autouse=True)
def table(tmp_path):
    (tmp_path / "in.csv").write_text(TABLE)


def test_standard_streams(run):
    result = run("convert", "-", "--from", "csv", "--to", "tsv", stdin=TABLE)
    assert result.stdout == TABLE.replace(",", "\t")
    assert "read 5 entries with 13 pairs" in result.stderr


@pytest.mark.parametrize(
    ("options", "summary"),
    [
        ("-o a.dtr", "cohesive, defaults"),
        ("-o a.dtr -o a.tsv", "cohesive, defaults"),
        ("-o a.dtr -o a.tdl", "cohesive, multiple"),
        (
            "-o a.xml --shape defaults --method compact",
            "a.xml cannot hold defaults, so they move down: ",
        ),
        (
            "-o a.json --method keep --max-classes 2",
            "--max-classes has no effect with --method keep",
        ),
        ("-o a.tdl --select iig", "tdas, multiple"),
        ("-o a.tdl --exceptions 0.4", "tdas, defaults"),
    ],
)
def test_the_method_and_shape_follow_from_the_options(run, options, summary):
    assert summary in run("convert", "in.csv", *options.split()).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nothing.csv -o a.json", "nothing.csv: cannot open"),
        ("in.csv -o a.doc", "a.doc: unknown format doc; give --to"),
        ("in.csv -o a.fcfg", "cannot write the fcfg format"),
        ("in.csv", "name an output"),
        ("in.csv -o a.json -o ./a.json", "two outputs"),
        ("in.csv -o in.csv/a.json", "cannot write"),
        ("in.csv -o a.json --encoding klingon", "in.csv:1:1: unknown encoding"),
        ("in.csv -o a.json --encoding undefined", "in.csv:1:1: unknown encoding"),
        ("in.csv -o a.json --method compact --n-best 2", "--n-best is for --method tdas"),
        ("in.csv -o a.json --shape tree --exceptions 0.2", "needs --shape defaults"),
        ("in.csv -o a.json --types t.tdl", "exactly one TDL output"),
        ("in.csv -o a.json --levels 2", "are for .svg and .dot"),
        ("in.csv -o a.json --only gendre", "did you mean gender"),
    ],
)
def test_mistakes_are_named(run, arguments, message):
    result = run("convert", *arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize("suffix", ["avm", "tdl", "dtr", "xml", "csv", "json", "xlsx", "fcfg"])
@pytest.mark.parametrize("content", ["", '\n"a :=  [ <'])
def test_empty_or_malformed_input_is_located(run, tmp_path, suffix, content):
    (tmp_path / f"bad.{suffix}").write_text(content)
    result = run("convert", f"bad.{suffix}", "-o", "a.json")
    assert result.exit_code == 2
    assert result.stderr.startswith((f"bad.{suffix}:1:", f"bad.{suffix}:2:"))


def test_the_errors_of_all_inputs_come_in_one_run(run, tmp_path):
    (tmp_path / "a.json").write_text("{")
    (tmp_path / "b.csv").write_text("id,x,x\na,1,2\n")
    stderr = run("convert", "a.json", "b.csv", "-o", "out.tsv").stderr
    assert "a.json:1:2" in stderr
    assert "b.csv:1:6" in stderr


def test_several_inputs_keep_their_hierarchies_side_by_side(run, tmp_path):
    run("convert", "in.csv", "-o", "a.json")
    assert run("convert", "a.json", "a.json", "--method", "keep", "-o", "b.json").exit_code == 0
    one, both = (json.loads((tmp_path / name).read_text()) for name in ("a.json", "b.json"))
    assert len(both["entries"]) == 10
    assert len(both["classes"]) >= 2 * len(one["classes"]) - 1 > 1


def test_part_of_a_theory_with_stems_keeps_the_stems_that_it_needs(run, samples):
    run("convert", samples / "nouns.tsv", "--stem", "-o", "a.dtr")
    assert (
        run("convert", "a.dtr", "--method", "keep", "--only", "nom|pl", "-o", "b.dtr").exit_code
        == 0
    )
    assert "\nApfel\tÄpfel\n" in run("convert", "b.dtr", "--to", "tsv").stdout


def test_diff(run, tmp_path):
    run("convert", "in.csv", "-o", "a.json")
    assert run("diff", "in.csv", "a.json").exit_code == 0
    (tmp_path / "b.csv").write_text(TABLE.replace("fem", "").replace("gut", "schön"))
    result = run("diff", "a.json", "b.csv")
    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        "Frau: gender is fem in a.json, absent in b.csv",
        "gut: only in a.json",
        "schön: only in b.csv",
    ]
    assert run("diff", "a.json", "nothing.csv").exit_code == 2


def test_check_tells_errors_from_a_missing_file(run, tmp_path):
    (tmp_path / "bad.csv").write_text("id,x,x\na,1,2\n")
    codes = [run("check", name).exit_code for name in ("in.csv", "bad.csv", "nothing.csv")]
    assert codes == [0, 1, 2]


def test_evaluate(run):
    report = json.loads(run("evaluate", "in.csv", "--json").stdout)
    assert (report["entries"], report["flat"], report["floor"]) == (5, 13, 11)
    trials = {trial["variant"]: trial for trial in report["methods"]}
    assert len(report["methods"]) == 15
    flat, best = trials["no hierarchy"], trials["tree"]
    assert [flat[key] for key in ("feat", "apl", "nodes", "links", "size")] == [13, 1, 6, 5, 18]
    assert [best[key] for key in ("feat", "apl", "nodes", "links", "size")] == [7, 1.6, 7, 6, 13]
    assert "IIG 3-best monotonic" in run("evaluate", "in.csv").stdout


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_every_help_has_an_example(run, command):
    assert f"  lexconv {command}" in run(*command.split(), "--help").stdout.partition("Example")[2]


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "lexconv", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert not {"numpy", "lark", "lxml", "rich", "networkx", "lexconv.pipeline"} & set(imports)
