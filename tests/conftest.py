import os
from collections import defaultdict
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), derandomize=False, max_examples=2000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_configure():
    folder = os.environ.get("LEXCONV_CORPUS")
    if folder and not Path(folder).is_dir():
        raise pytest.UsageError(f"LEXCONV_CORPUS names no folder: {folder}")


def pytest_terminal_summary(terminalreporter):
    """Say why tests were skipped, with one line for each reason."""
    files = defaultdict(list)
    for report in terminalreporter.stats.get("skipped", ()):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        files[reason].append(report.nodeid.partition("::")[0].removeprefix("tests/"))
    if files:
        terminalreporter.section("skipped")
    for reason, names in sorted(files.items()):
        distinct = sorted(set(names))
        more = f" and {len(distinct) - 3} more" if len(distinct) > 3 else ""
        terminalreporter.line(f"{len(names):4}  {reason} ({', '.join(distinct[:3])}{more})")


@pytest.fixture(scope="session")
def corpus_if_named():
    """The folder that LEXCONV_CORPUS names, or None."""
    folder = os.environ.get("LEXCONV_CORPUS")
    return Path(folder).resolve() if folder else None


@pytest.fixture(scope="session")
def corpus(corpus_if_named):
    return corpus_if_named or pytest.skip("LEXCONV_CORPUS is not set")


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parents[1] / "samples"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command line in an empty folder. The result has exit_code, stdout and stderr."""
    from lexconv.cli import main

    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)

    return invoke
