"""How well `complete` fills paradigms, on task 2 of the CoNLL-SIGMORPHON 2017 shared task.

    python benchmarks/completion.py FOLDER [--test] [--size low|medium] [LANGUAGE...]
    python benchmarks/completion.py FOLDER --fit

FOLDER is a checkout of sigmorphon/conll2017. For each language, `complete` is given the training
file and the covered file. A form that it leaves out counts as wrong. `--fit` prints the weights for
lexconv/morphology/weights.py, from the development files. The second round's measures depend on
the first round's weights, so fit twice after a change.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean

import numpy as np

import lexconv
from lexconv.morphology.gaps import cells_of
from lexconv.morphology.prediction import Predictor
from lexconv.morphology.weights import WEIGHTS

#: The corpus's tables of these languages hold some of the task's words.
IN_CORPUS = ("arabic", "latin", "russian", "turkish")
#: The weights are fitted to about so many cells of each file, and at most so many of one word.
CELLS, IN_WORD = 300, 24
PULL_TO_ZERO = 2e-4


def rows(file):
    lines = file.read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line.strip()]


def key(lemma, tags):
    return lemma, *sorted(tags.replace("|", ";").split(";"))


def task(folder, language, size, part):
    """Give the input files, and the right forms."""
    files = [folder / f"all/task2/{language}-train-{size}"]
    place = folder / ("answers/task2" if part == "test" else "all/task2")
    files.append(place / f"{language}-covered-{part}")
    asked = {key(lemma, tags) for lemma, form, tags in rows(files[1]) if not form}
    gold = rows(place / f"{language}-uncovered-{part}")
    return files, {
        key(lemma, tags): form for lemma, form, tags in gold if key(lemma, tags) in asked
    }


def report(folder, languages, size, part):
    accuracies, bins = {}, defaultdict(list)
    print(f"{size:18} forms  expected  paradigms  expected  seconds")
    for language in languages:
        files, gold = task(folder, language, size, part)
        start = time.process_time()
        result = lexconv.complete(files, from_format="tsv")
        seconds = time.process_time() - start
        right = set()
        for guess in result.guesses:
            if (cell := key(guess.word, guess.cell)) in gold:
                right.update([cell] * (guess.form == gold[cell]))
                outcome = guess.confidence, cell in right, 1 / len(gold)
                bins[min(9, int(10 * guess.confidence))].append(outcome)
        accuracies[language] = len(right) / len(gold)
        words = {cell[0] for cell in gold}
        whole = 1 - len({cell[0] for cell in gold.keys() - right}) / len(words)
        right_forms, forms, right_paradigms, paradigms = result.expected
        shares = (
            accuracies[language],
            right_forms / (forms or 1),
            whole,
            right_paradigms / (paradigms or 1),
        )
        print(
            f"{language:18}",
            *(f"{100 * s:5.1f}    " for s in shares),
            f"{seconds:5.1f}",
            flush=True,
        )
    print(f"mean of {len(accuracies)}: {100 * mean(accuracies.values()):.1f}")
    if others := [share for name, share in accuracies.items() if name not in IN_CORPUS]:
        print(f"without {', '.join(IN_CORPUS)}: {100 * mean(others):.1f}")
    print("confidence  right  guesses, with the languages counting alike")
    for _, outcomes in sorted(bins.items()):
        confidence, is_right, weights = np.array(outcomes).T
        shares = np.average([confidence, is_right], axis=1, weights=weights)
        print(f"{shares[0]:10.2f}  {shares[1]:5.2f}  {len(outcomes):7}")


def decisions(files, gold):
    """For each round, list some decisions: the proposals' measures, and which are right."""
    lexicon = lexconv.flatten(lexconv.read(files, from_format="tsv"))
    found = [], []

    def observe(round_, cell, forms, measures):
        right = gold[key(entry.name, table.cells[cell])]
        are_right = [table.units.text(form) == right for form in forms]
        found[round_].append((measures.astype(np.float32), are_right))

    predictor = Predictor(lexicon, cells_of(lexicon), observe)
    table = predictor.models.table
    for row, entry in enumerate(lexicon.entries):
        asked = [p for p in table.cells if key(entry.name, p) in gold and p in entry.features]
        # Neighbouring cells are taken, since they draw on each other.
        start = row * IN_WORD % max(1, len(asked) - IN_WORD)
        if asked and len(found[0]) < CELLS:
            predictor.fill(entry, asked[start : start + IN_WORD], (), row)
    return found


def fitted(files):
    """Make the right forms as likely as possible, by Newton's method. Each file counts alike."""
    every = [decision for own in files for decision in own]
    shares = np.array([1 / len(own) / len(files) for own in files for _ in own])
    measures = np.concatenate([rows for rows, _ in every])
    is_right = np.concatenate([are_right for _, are_right in every])
    sizes = [len(rows) for rows, _ in every]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(every)), sizes)
    has_none = ~np.logical_or.reduceat(is_right, starts)

    def judged(weights):
        odds = np.exp(np.clip(measures @ weights.astype(np.float32), -50, 50).astype(float))
        total = np.add.reduceat(odds, starts) + 1
        right = np.add.reduceat(odds * is_right, starts) + has_none
        loss = PULL_TO_ZERO / 2 * weights @ weights - shares @ np.log(right / total)
        return loss, odds / total[owner], odds * is_right / right[owner]

    weights = np.zeros(measures.shape[1])
    for _ in range(16):
        loss, chances, wanted = judged(weights)
        slope = ((chances - wanted) * shares[owner]) @ measures + PULL_TO_ZERO * weights
        weighted = measures * chances[:, None].astype(np.float32)
        means = np.add.reduceat(weighted, starts)
        curvature = (weighted.T * shares[owner]) @ measures - (means.T * shares) @ means
        step = 2 * np.linalg.solve(curvature + PULL_TO_ZERO * np.eye(len(weights)), slope)
        while judged(weights - step)[0] > loss + 1e-6:
            step /= 2
        weights -= step
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("languages", nargs="*")
    parser.add_argument("--size", choices=("low", "medium", "high"), action="append")
    parser.add_argument("--test", action="store_true", help="use the test files, and not dev")
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_intermixed_args()
    folder, sizes = arguments.folder, arguments.size or ("low", "medium")
    found = sorted(file.name.removesuffix("-train-low") for file in folder.glob("all/task2/*-low"))
    if not (languages := arguments.languages or found):
        parser.error(f"{folder} has no all/task2")
    if arguments.fit:
        files = [
            decisions(*task(folder, name, size, "dev")) for size in sizes for name in languages
        ]
        for name, *weights in zip(WEIGHTS, *map(fitted, zip(*files, strict=True)), strict=True):
            print(f'    "{name}": ({weights[0]:.2f}, {weights[1]:.2f}),')
    else:
        for size in sizes:
            report(folder, languages, size, "test" if arguments.test else "dev")


if __name__ == "__main__":
    main()
