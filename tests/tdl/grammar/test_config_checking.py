"""What `check` says of an ACE configuration."""

import shutil
from pathlib import Path

import pytest

from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.tdl import check


@pytest.fixture
def config(tmp_path):
    shutil.copytree(Path(__file__).parents[3] / "samples/grammar", tmp_path / "grammar")
    return tmp_path / "grammar/ace/config.tdl"


def findings(config):
    return [p for p in check(Source.open(config), Options()) if p.severity != "note"]


@pytest.mark.parametrize(
    ("old", "new", "severity", "message"),
    [
        ("lex-rels-path", "; ", "error", "lex-rels-path is not set"),
        ("quickcheck-code", "; ", "error", "quickcheck-code or quickcheck-instance is not set"),
        ("quickcheck-code", "quickcheck-instance", "error", "quickcheck.txt is not defined"),
        ("semi.vpm", "gone.vpm", "error", "variable-property-mapping: there is no file"),
        ("irregs.tab", "gone.tab", "warning", "irregular-forms: there is no file"),
    ],
)
def test_a_fault_in_the_configuration(config, old, new, severity, message):
    config.write_text(config.read_text().replace(old, new))
    [problem] = findings(config)
    assert (problem.severity, problem.file) == (severity, str(config))
    assert message in problem.message


def test_irregular_forms_that_name_no_rule(config):
    (config.parents[1] / "irregs.tab").write_text('"\nmice PLURAL mouse\nmen plural man\n"\n')
    [problem] = findings(config)
    assert (problem.severity, problem.line) == ("warning", 2)
    assert problem.message.startswith("there is no rule plural, so ACE ignores 2 irregular forms")
