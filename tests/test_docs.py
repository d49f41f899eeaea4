"""The examples in the README and docs/ are run."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("*/README.md"))]
PAGES = [page for page in PAGES if page.parent.name[0] != "." or page.parent == PROJECT]
PAGES += sorted(PROJECT.glob("docs/**/*.md"))
EXAMPLE = re.compile(r"^```(console|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(PROJECT)))


@pages
def test_examples(page, samples, corpus_if_named, tmp_path, monkeypatch):
    """Each line shown under a command is in its output, in order. `...` stands for anything."""
    shutil.copytree(samples, tmp_path / "samples")
    if corpus_if_named:
        (tmp_path / "corpus").symlink_to(corpus_if_named)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    names = {}
    for kind, text in EXAMPLE.findall(page.read_text("utf-8")):
        if "corpus/" in text and not corpus_if_named:
            pytest.skip("LEXCONV_CORPUS is not set, and the rest of the page needs it")
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert not runner.run(test, clear_globs=False).failed
            names = test.globs
        else:
            for command, shown in COMMAND.findall(text):
                check_command(command, shown)


def check_command(command, shown):
    result = subprocess.run(
        command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    )
    assert "Traceback" not in result.stdout
    assert shown or result.returncode == 0, f"{command}\n{result.stdout}"
    rest = " ".join(result.stdout.split())
    for piece in re.split(r"\n|\.\.\.", shown):
        _, found, rest = rest.partition(" ".join(piece.split())) if piece.strip() else ("", 1, rest)
        assert found, f"{command}\nlacks {piece!r} in\n{result.stdout[:3000]}"


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pages
def test_links_lead_somewhere(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
