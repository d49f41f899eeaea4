"""Time the AVM and fcfg readers beside NLTK, on the same text.

    python benchmarks/bracket_readers.py [ENTRIES] [GRAMMAR.fcfg...]

Times are CPU seconds, the least of three. NLTK's time for AVM is FeatStruct() on each entry.
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import nltk

import lexconv
from lexconv.formats import fcfg
from lexconv.formats.avm import words

ROUNDS = 3


def paradigm(rng: random.Random, row: int) -> str:
    """A few hundred distinct feature structures, as in a list of word forms."""
    pick = rng.choice
    agreement = f"NUM={pick(['sg', 'pl'])}, PER={pick('123')}, GND={pick('mfn')}"
    return f"[AGR=[{agreement}], CASE={pick(['nom', 'gen', 'dat', 'acc'])}, {pick('+-')}DEF]"


def distinct_values(rng: random.Random, row: int) -> str:
    """One shape, in which every row has values of its own."""
    return f"[ORTH='w{row}', SEM=[PRED=p{row}, ID={row}], SYN={paradigm(rng, row)}]"


def distinct_features(rng: random.Random, row: int) -> str:
    """A sparse table: every row has its own choice of 500 features."""
    features = rng.sample(range(500), rng.randrange(5, 20))
    return f"[{', '.join(f'F{feature}=v{rng.randrange(9)}' for feature in features)}]"


def distinct_nesting(rng: random.Random, row: int, depth: int = 3) -> str:
    """Random trees, so that hardly any shape recurs."""
    features = (
        f"F{feature}="
        + (distinct_nesting(rng, row, depth - 1) if depth and rng.random() < 0.4 else f"v{row % 9}")
        for feature in rng.sample(range(20), rng.randrange(2, 6))
    )
    return f"[{', '.join(features)}]"


def seconds(job: Callable[[], object]) -> float:
    def once() -> float:
        start = time.process_time()
        job()
        return time.process_time() - start

    return min(once() for _ in range(ROUNDS))


def read_afresh(file: Path) -> object:
    """Count the time to compile the grammar, as a command would."""
    words.grammar.cache_clear()
    fcfg.grammar.cache_clear()
    return lexconv.read(file)


def read_with_nltk(file: Path) -> object:
    text = file.read_text("utf-8")
    if file.suffix == ".fcfg":
        return nltk.grammar.FeatureGrammar.fromstring(text)
    return [nltk.FeatStruct(line.partition(":")[2]) for line in text.splitlines()]


def generated(entries: int, folder: Path) -> Iterator[Path]:
    for make in (paradigm, distinct_values, distinct_features, distinct_nesting):
        rng = random.Random(1)
        rows = [make(rng, row) for row in range(entries)]
        for suffix, line in ((".avm", "w{0}: {1}\n"), (".fcfg", "N{1} -> 'w{0}'\n")):
            file = folder / f"{make.__name__}{suffix}"
            file.write_text("".join(line.format(*row) for row in enumerate(rows)), "utf-8")
            yield file


def report(file: Path) -> None:
    ours, theirs = seconds(lambda: read_afresh(file)), seconds(lambda: read_with_nltk(file))
    print(f"| {file.name} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.2f} |", flush=True)


def main(entries: str = "5000", *grammars: str) -> None:
    print("| input | lexconv | NLTK | ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for file in (*generated(int(entries), Path(folder)), *map(Path, grammars)):
            report(file)


if __name__ == "__main__":
    main(*sys.argv[1:])
