"""Runs foma and HFST on a written folder."""

import re
import shutil
import subprocess

import pytest

from lexconv.model import Group
from lexconv.model.inheritance import full_entries
from lexconv.model.values import spelling

needs_compilers = pytest.mark.skipif(
    not (shutil.which("foma") and shutil.which("hfst-xfst")), reason="foma or hfst is not on PATH"
)
GAPS = ("#DEF#", "#MISSING#", "-", "—", "–", "?", "n/a")


def _run(folder, *command, text=None):
    done = subprocess.run(
        command, cwd=folder, input=text or "", capture_output=True, encoding="utf-8", timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def _build(folder, *command):
    (folder / "analyser.fst").unlink(missing_ok=True)
    said = _run(folder, *command, "build.xfst")
    assert not re.search("error|warning", said, re.IGNORECASE), said


def foma_pairs(folder):
    _build(folder, "foma", "-f")
    _run(folder, "foma", "-e", "load stack analyser.fst", "-e", "print pairs > pairs", "-s")
    return {tuple(line.split("\t")) for line in (folder / "pairs").read_text().split("\n")[:-1]}


def hfst_pairs(folder):
    """Each pair is given with a colon between its sides, as HFST prints it."""
    _build(folder, "hfst-xfst", "-F")
    return set(_run(folder, "hfst-fst2strings", "analyser.fst").split("\n")[:-1])


def flookup(folder, word, *options):
    _build(folder, "foma", "-f")
    return set(
        _run(folder, "flookup", "-x", *options, "analyser.fst", text=word + "\n").split("\n")
    ) - {""}


def assert_pairs(folder, expected):
    joined = set(map(":".join, expected))
    for pairs, due in ((foma_pairs, expected), (hfst_pairs, joined)):
        found = pairs(folder)
        extra, lacking = sorted(found - due)[:5], sorted(due - found)[:5]
        assert found == due, f"{pairs.__name__} has {extra} and lacks {lacking}"


def table_pairs(lexicon, cells=None, separator=r"\s*[,;/|~]\s*"):
    """The pairs that a lexicon's full entries call for."""
    pairs = set()
    for entry, full in zip(lexicon.entries, full_entries(lexicon), strict=True):
        for cell, value in full.items():
            if cells is None or cell in cells:
                texts = map(spelling, value.members if isinstance(value, Group) else [value])
                forms = (f for t in texts if t not in GAPS for f in re.split(separator, t))
                analysis = "+".join([entry.name, *cell.split("|")])
                pairs.update((analysis, form) for form in forms if form not in GAPS)
    return pairs
