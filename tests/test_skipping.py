"""A run of the tests says what it skipped, and refuses a corpus that is not there."""

import os
import subprocess
import sys
from pathlib import Path


def run_tests(corpus):
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-rfE", f"{__file__}::test_the_corpus_is_a_folder"],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"LEXCONV_CORPUS": corpus},
        capture_output=True,
        text=True,
    )


def test_the_corpus_is_a_folder(corpus):
    assert corpus.is_dir()


def test_a_corpus_that_is_no_folder_fails_the_run(tmp_path):
    result = run_tests(str(tmp_path / "nowhere"))
    assert result.returncode != 0
    assert "LEXCONV_CORPUS names no folder" in result.stderr


def test_the_summary_says_what_was_skipped_and_why():
    result = run_tests("")
    assert result.returncode == 0
    assert "1  LEXCONV_CORPUS is not set (test_skipping.py)" in result.stdout
