"""The sizes that each method reaches on the corpus's tables, or on the files named.

    python benchmarks/sizes.py [--shape SHAPE]... [--effort N] [--max-classes N] [TABLE]...

Redundancy is size less the floor, as a share of that of the best TDAS variant of the same shape.
Times are of induction alone, in seconds of CPU.
"""

import argparse
import time
from pathlib import Path

from timing import CORPUS

import lexconv
from lexconv.report.metrics import baseline

TABLES = ["smor-affix", "whitaker-inflects", "mte-sl", "phoible"]
SHAPES = ["defaults", "tree", "multiple"]


def read(table):
    """A file, or a table of the corpus by its name without suffixes."""
    in_corpus = () if Path(table).is_file() else (CORPUS / "tables").glob(f"{table}.tsv*")
    file = min(in_corpus, default=table)
    return lexconv.flatten(lexconv.read(file))


def size(hierarchy):
    return sum(len(n.features) + len(n.parents) for n in (*hierarchy.classes, *hierarchy.entries))


def best_tdas(lexicon, shape, **limits):
    """The best over both selections, --n-best up to 3, --no-nil and three shares of exceptions."""
    variants = [{"shape": "tree", "n_best": n_best} for n_best in (1, 2, 3)]
    if shape == "defaults":
        variants += [{"shape": "defaults", "exceptions": share} for share in (0.1, 0.3, 0.5)]
    return min(
        size(lexconv.induce(lexicon, select=select, no_nil=no_nil, **variant, **limits))
        for select in ("noc", "iig")
        for no_nil in (False, True)
        for variant in variants
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=TABLES)
    parser.add_argument("--shape", action="append", choices=SHAPES)
    parser.add_argument("--effort", type=int)
    parser.add_argument("--max-classes", type=int)
    arguments = parser.parse_args()
    print("| table | shape | floor | best TDAS | compact | classes | redundancy | seconds |")
    print("|---|---|---|---|---|---|---|---|")
    for table in arguments.tables:
        lexicon = read(table)
        floor = baseline(lexicon).floor
        for shape in arguments.shape or SHAPES:
            limits = {"max_classes": arguments.max_classes}
            start = time.process_time()
            found = lexconv.induce(
                lexicon, method="compact", shape=shape, effort=arguments.effort, **limits
            )
            seconds = time.process_time() - start
            tdas = best_tdas(lexicon, shape, **limits)
            share = (size(found) - floor) / max(1, tdas - floor)
            cells = " | ".join(f"{n:,}" for n in (floor, tdas, size(found), len(found.classes)))
            print(f"| {table} | {shape} | {cells} | {share:.0%} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
