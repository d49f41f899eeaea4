"""Whether the default hierarchy is one that a linguist would keep.

    python benchmarks/meaning.py [--samples N] [--edits N] [TABLE]...

"Defined" and "minority defaults" are those of `lexconv evaluate`; the latter is for --shape
defaults, since no other shape overrides. F is that of `lexconv compare --common`, as a mean over
all pairs of random 90% samples. The edits are those of stability.py. Pairs stated are a share of
the flat lexicon's.
"""

import argparse
import random
from itertools import combinations
from pathlib import Path
from statistics import mean

from sizes import TABLES, read
from stability import edited, renamed
from timing import print_header, print_row

import lexconv
from lexconv.report.comparison import comparison
from lexconv.report.meaning import meaning
from lexconv.report.metrics import baseline, measure

LEXICA = [*TABLES, "german-nouns-endings", Path(__file__).parents[1] / "samples/morphs.avm"]
#: Each column's heading and format.
COLUMNS = {
    "entries for each class": ".1f",
    "defined": ".1%",
    "minority defaults": ".1%",
    "F between samples": ".2f",
    "names gone after an edit": ".1%",
    "pairs, with defaults": ".1%",
    "pairs, monotonic": ".1%",
}


def sample(lexicon, seed):
    count = len(lexicon.entries)
    kept = sorted(random.Random(seed).sample(range(count), count * 9 // 10))
    return lexicon.with_nodes(lexicon.classes, [lexicon.entries[position] for position in kept])


def figures(lexicon, samples, edits):
    """One figure for each of COLUMNS."""
    default, with_defaults = lexconv.induce(lexicon), lexconv.induce(lexicon, shape="defaults")
    sampled = [lexconv.induce(sample(lexicon, seed)) for seed in range(samples)]
    after_edits = (lexconv.induce(edited(lexicon, number)) for number in range(edits))
    flat = baseline(lexicon).flat
    return (
        len(lexicon.entries) / len(default.classes),
        meaning(default).defined,
        meaning(with_defaults).minority_defaults,
        mean(comparison(a, b, common=True).f for a, b in combinations(sampled, 2)),
        mean(renamed(default, after)[0] for after in after_edits),
        measure(with_defaults).pairs / flat,
        measure(default).pairs / flat,
    )


def print_figures(name, row):
    specs = zip(row, COLUMNS.values(), strict=True)
    print_row(name, *("-" if figure is None else format(figure, spec) for figure, spec in specs))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=LEXICA)
    parser.add_argument("--samples", type=int, default=4)
    parser.add_argument("--edits", type=int, default=6)
    arguments = parser.parse_args()
    print_header("The default hierarchy", "lexicon", *COLUMNS)
    rows = []
    for table in arguments.tables:
        rows.append(figures(read(table), arguments.samples, arguments.edits))
        print_figures(Path(table).name, rows[-1])
    known = ([each for each in column if each is not None] for column in zip(*rows, strict=True))
    print_figures("mean", [mean(column) if column else None for column in known])


if __name__ == "__main__":
    main()
