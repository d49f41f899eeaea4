"""Runs the ACE compiler and parser, where `ace` is on PATH."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

needs_ace = pytest.mark.skipif(not shutil.which("ace"), reason="ace is not on PATH")

_SUMMARY = re.compile(r"(\d+) types \((\d+) glb\), (\d+) lexemes")
_PROGRESS = re.compile(r"\d+ types \(|loaded grammar in|loading tree-node| *\w[\w -]*: \d| \.\.\. ")
_CONFIG = """\
grammar-top := "top.tdl".
quickcheck-code := qc.txt.
irregular-forms := irregs.tab.
orth-path := TEST-ORTH.
semantics-path := TEST-SEM.
lex-rels-path := TEST-SEM RELS.
lex-carg-path := TEST-SEM CARG.
lex-pred-path := TEST-SEM PRED.
rule-rels-path := TEST-SEM RELS.
"""
_BASICS = {
    "string": "*top*",
    "predsort": "*top*",
    "list": "*top*",
    "null": "list",
    "cons": "list & [ FIRST *top*, REST list ]",
}


class Compiled(NamedTuple):
    warnings: list[str]
    types: int
    glbs: int
    lexemes: int
    image: Path


def _run(*arguments, stdin="", cwd=None):
    return subprocess.run(
        ["ace", *map(str, arguments)],
        input=stdin,
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        timeout=600,
    )


def compile_grammar(config: Path, image: Path | None = None) -> Compiled:
    """Fails the test unless the grammar compiles. Without `image`, one goes beside the config."""
    image = image or config.with_suffix(".dat")
    # ACE warns if the path of the configuration is long.
    done = _run("-g", config.name, "-G", image.absolute(), cwd=config.parent)
    summary = _SUMMARY.search(done.stderr)
    assert done.returncode == 0 and summary, done.stderr[-2000:]
    lines = re.sub(r"\x1b\[[\d;]*m", "", done.stderr).splitlines()
    warnings = [line for line in lines if line.strip() and not _PROGRESS.match(line)]
    return Compiled(warnings, *map(int, summary.groups()), image)


def compile_lexicon(file: Path, folder: Path) -> Compiled:
    """Compiles the complete TDL that lexconv writes, inside a minimal grammar made in `folder`.

    ACE wants a list of words in each lexeme, so an addendum gives one to the root class.
    """
    text = file.read_text("utf-8")
    types = text.partition("\n:end :type.")[0]
    root = re.search(r"^;;; Classes\n\n(?:;.*\n)+(\S+) :=", types, re.MULTILINE)[1]
    missing = [
        f"{name} := {body}.\n" for name, body in _BASICS.items() if f"\n{name} :=" not in types
    ]
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(file, folder / "lexicon.tdl")
    (folder / "top.tdl").write_text(
        f':include "lexicon".\n:begin :type.\n{"".join(missing)}'
        f'{root} :+ [ TEST-ORTH < "word" > ].\n:end :type.\n',
        "utf-8",
    )
    (folder / "irregs.tab").write_text("")
    (folder / "qc.txt").write_text("QC_SIZE(0)\n")
    (folder / "config.tdl").write_text(_CONFIG)
    return compile_grammar(folder / "config.tdl")


def parses(image: Path, sentence: str) -> list[str]:
    """The semantics of each reading."""
    done = _run("-g", image, "-T", stdin=sentence + "\n")
    return sorted(line for line in done.stdout.splitlines() if line.startswith("["))


def ranked_readings(image: Path, sentences: list[str]) -> list[list[str]]:
    """For each sentence, the semantics and scored derivation of each reading, the best first."""
    done = _run("-g", image, stdin="".join(f"{sentence}\n" for sentence in sentences))
    # The numbers of edges and tokens depend on the order of work.
    text = re.sub(r'(?<=\()\d+ | \d+(?= "token )', "", done.stdout)
    results = re.split(r"^(?:SENT|SKIP): ", text, flags=re.MULTILINE)[1:]
    return [[line for line in each.splitlines()[1:] if line.startswith("[")] for each in results]


def derivations(image: Path, words: list[str]) -> list[list[list[str]]]:
    """For each word and each of its readings, the rules from the last on, and then the entry."""
    done = _run("-g", image, stdin="".join(f"{word}\n" for word in words))
    results = re.split(r"^(?:SENT|SKIP): ", done.stdout, flags=re.MULTILINE)[1:]
    readings = ([line for line in each.splitlines()[1:] if " ;  (" in line] for each in results)
    return [[re.findall(r"\(\d+ (\S+) ", line) for line in each] for each in readings]
