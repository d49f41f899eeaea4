"""Measure the theories of inflection that `lexconv convert` writes with its default options.

    python benchmarks/morphology.py [--no-time] [TABLE...]

The tables are by default the paradigms of LEXCONV_CORPUS. One without a suffix is read as TSV.

- Rules: the equations of the DATR theory beyond two for each word, on the words that have the
  table's commonest set of cells. Sound rules count. PATH_KINDS does not: it tells lexconv how to
  read values, and says nothing of the language.
- Classes: those of the same theory.
- Affixes: how many of those in tests/morphology/affixes.py `--morphs` shows, on the whole table.
- Time: that of converting the whole table to DATR.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import timing

import lexconv

sys.path.append(str(Path(__file__).parents[1]))
from tests.morphology import affixes

_QUOTED_OR_COMMENT = re.compile(r"'(?:[^'\n]|'')*'|%.*")
_PATH_KINDS = re.compile(r"^PATH_KINDS:.*?\.$", re.DOTALL | re.MULTILINE)


def conversion(table, output, *options):
    as_tsv = [] if table.suffix else ["--from", "tsv"]
    return [
        sys.executable,
        "-P",
        "-m",
        "lexconv",
        "convert",
        table,
        "-o",
        output,
        *as_tsv,
        *options,
    ]


def convert(table, output, *options):
    """Give the summary, or the last words of a run that failed."""
    return subprocess.run(
        conversion(table, output, *options), capture_output=True, text=True
    ).stderr


def with_commonest_cells(table):
    lexicon = lexconv.read(table, from_format=None if table.suffix else "tsv")
    [(cells, _)] = Counter(frozenset(entry.features) for entry in lexicon.entries).most_common(1)
    words = [entry for entry in lexicon.entries if entry.features.keys() == cells]
    return lexicon.with_nodes(lexicon.classes, words)


def equations(theory):
    return _PATH_KINDS.sub("", _QUOTED_OR_COMMENT.sub("", theory)).count("==")


def size(table, folder):
    """Give the words, rules and classes."""
    lexicon, part, theory = with_commonest_cells(table), folder / "part.tsv", folder / "part.dtr"
    lexconv.write(lexicon, part)
    said = convert(part, theory)
    if not (classes := re.search(r"([\d,]+) class", said)):
        return len(lexicon.entries), "failed", said.strip().rpartition("\n")[2]
    rules = equations(theory.read_text("utf-8")) - 2 * len(lexicon.entries)
    return len(lexicon.entries), rules, classes[1]


def affixes_found(table, folder):
    """Give the share that is found, and the affixes that are not."""
    if table.stem not in affixes.LISTS:
        return "", ""
    cut = folder / "morphs.tsv"
    said = convert(table, cut, "--morphs")
    if not cut.exists():
        return "failed", said.strip().rpartition("\n")[2]
    missed = affixes.missed(table.stem, affixes.morphs_in(lexconv.read(cut)))
    count = len(affixes.listed(table.stem))
    found = count - len(missed)
    return f"{found} of {count}, {found / count:.0%}", ", ".join(map(str, missed))


def time_in_p(table, folder):
    unit = timing.pydelphin_parse()
    return f"{timing.command(*conversion(table, folder / 'whole.dtr')).seconds / unit:.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("tables", nargs="*", type=Path, metavar="TABLE")
    parser.add_argument("--no-time", action="store_true", help="leave out the slow last column")
    asked = parser.parse_args()
    columns = "table", "words", "rules", "classes", "affixes", "missed", "in P"
    timing.print_header("Theories of inflection", *columns)
    for table in asked.tables or sorted(timing.CORPUS.glob("paradigms/*.tsv")):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            figures = *size(table, folder), *affixes_found(table, folder)
            timing.print_row(
                table.stem, *figures, "" if asked.no_time else time_in_p(table, folder)
            )


if __name__ == "__main__":
    main()
