"""How well induced classes agree with reference classes, by the F of `lexconv compare`.

    python benchmarks/agreement.py [--method METHOD]... [--seed N] [CONFIG]...

The reference for samples/morphs.avm is samples/morphs-reference.avm, which is model-written. That
for a grammar is its own types. Its lexicon is a sample of 2 to 12 entries of each lexical type that
has two or more, expanded and without `{type}`. The default grammars are the corpus's ERG and
NorSource. Times are of induction alone, in seconds of CPU.
"""

import argparse
import random
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean

from timing import CORPUS, print_header, print_row

import lexconv
from lexconv.formats.tdl.grammar import expand_entries, grammar_hierarchy
from lexconv.model import ROOT, TYPE, Hierarchy
from lexconv.pipeline.options import read_options
from lexconv.pipeline.reading import grammar_of_inputs, open_inputs, read_inputs
from lexconv.report.comparison import comparison

SAMPLES = Path(__file__).parents[1] / "samples"
GRAMMARS = [CORPUS / "tdl" / name / "ace/config.tdl" for name in ("erg", "norsource")]
MOST_OF_A_TYPE = 12


def grammar_task(config, seed):
    """The flat lexicon and its reference."""
    options = read_options({})
    inputs = open_inputs(config, options)
    by_type = defaultdict(list)
    for entry in read_inputs(inputs, options.formats).entries:
        by_type[entry.features[TYPE]].append(entry.stating(entry.features, (ROOT,)))
    rng = random.Random(seed)
    groups = [group for group in by_type.values() if len(group) > 1]
    drawn = [entry for g in groups for entry in rng.sample(g, min(MOST_OF_A_TYPE, len(g)))]
    sample, grammar = Hierarchy.flat(drawn), grammar_of_inputs(inputs, options.formats)
    lexicon = expand_entries(sample, grammar)
    untyped = [
        e.stating({p: v for p, v in e.features.items() if p != TYPE}) for e in lexicon.entries
    ]
    return Hierarchy.flat(untyped), grammar_hierarchy(sample, grammar, expand=False)


def score(name, lexicon, reference, method):
    """Print one row, and return its F."""
    start = time.process_time()
    induced = lexconv.induce(lexicon, method=method)
    seconds = time.process_time() - start
    found = comparison(induced, reference)
    counts = (f"{n:,}" for n in (found.entries, found.classes_a, found.classes_b))
    shares = (f"{share:.2f}" for share in (found.precision, found.recall, found.f))
    print_row(name, method, *counts, *shares, f"{seconds:.1f}")
    return found.f


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="*", type=Path, default=GRAMMARS)
    parser.add_argument("--method", action="append", choices=["cohesive", "compact", "tdas"])
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    scores = {method: [] for method in arguments.method or ["cohesive"]}
    columns = ("entries", "classes", "reference", "precision", "recall", "F", "seconds")
    print_header("Agreement with reference classes", "lexicon", "method", *columns)
    morphs = [lexconv.read(SAMPLES / name) for name in ("morphs.avm", "morphs-reference.avm")]
    for method in scores:
        score("morphs.avm", *morphs, method)
    for config in arguments.configs:
        task = grammar_task(config, arguments.seed)
        for method, found in scores.items():
            found.append(score(config.resolve().parents[1].name, *task, method))
    print()
    for method, found in scores.items():
        print(f"Mean F of {method} over the grammars: {mean(found):.2f}")


if __name__ == "__main__":
    main()
