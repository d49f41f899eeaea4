"""How well the forms of new words are predicted, beside a baseline.

    python benchmarks/prediction.py [--seed N] [--columns] TABLE...

A quarter of each table's lexemes is held out. The baseline takes the commonest change, of prefix
and suffix, among the words with the longest common ending. Given several principal parts, it
starts for each cell from the one with the fewest distinct changes. Reported are both counts of
wrong forms, and the geometric mean of their ratios, with one added to each count.

With --columns, a fifth of the columns is emptied in up to 100 lexemes, and filled as by `complete`.
"""

import argparse
import random
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from statistics import geometric_mean

import lexconv
from lexconv.model.values import same_value, spelling
from lexconv.morphology.columns import form_columns, forms_in
from lexconv.morphology.prediction import Predictor
from lexconv.morphology.principal_parts import accuracy, held_out, principal_parts


@cache
def change(before, after):
    if after.startswith(before):
        return "", "", "", after[len(before) :]
    a, b, size = SequenceMatcher(None, before, after, autojunk=False).find_longest_match()
    return before[:a], before[a + size :], after[:b], after[b + size :]


def by_ending(pairs):
    found = defaultdict(Counter)
    for before, after in pairs:
        for start in range(len(before) + 1):
            found[before[start:]][change(before, after)] += 1
    return found


def guess(changes, form):
    for start in range(len(form) + 1):
        for (prefix, suffix, left, right), _ in changes.get(form[start:], Counter()).most_common():
            if form.startswith(prefix) and form[len(prefix) :].endswith(suffix):
                return left + form[len(prefix) : len(form) - len(suffix)] + right
    return None


def texts(entry):
    return {p: spelling(v) or str(v) for p, v in entry.features.items() if forms_in(v)}


def baseline_errors(known, tested, cells, given):
    known, tested, errors = list(map(texts, known)), list(map(texts, tested)), 0
    for cell in (cell for cell in cells if cell not in given):
        tables = {
            part: by_ending((w[part], w[cell]) for w in known if part in w and cell in w)
            for part in given
        }
        order = sorted(given, key=lambda part: len(tables[part][""]))
        for word in (word for word in tested if cell in word):
            guesses = (guess(tables[part], word[part]) for part in order if part in word)
            errors += next(filter(None, guesses), None) != word[cell]
    return errors


def emptied_columns(lexicon, seed):
    cells, chance = form_columns(lexicon), random.Random(seed)
    emptied = set(chance.sample(cells, len(cells) // 5))
    words = chance.sample(lexicon.entries, min(100, len(lexicon.entries)))
    rows = [w.stating({p: v for p, v in w.features.items() if p not in emptied}) for w in words]
    predictor = Predictor(lexicon.with_nodes(lexicon.classes, rows), cells)
    right = forms = 0
    for row, word in enumerate(words):
        asked = [p for p, value in word.features.items() if p in emptied and forms_in(value)]
        found = predictor.fill(rows[row], asked, (), row)
        forms += len(asked)
        right += sum(p in found and same_value(found[p].value, word.features[p]) for p in asked)
    return f"{right / (forms or 1):.1%} of {forms}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--columns", action="store_true")
    arguments = parser.parse_args()
    ratios = defaultdict(list)
    for table in arguments.tables:
        lexicon = lexconv.flatten(lexconv.read(table))
        if arguments.columns:
            print(f"{table.stem:12}", emptied_columns(lexicon, arguments.seed), flush=True)
            continue
        known, tested = held_out(lexicon, arguments.seed)
        predictor = Predictor(known, form_columns(lexicon))
        parts, row = principal_parts(predictor, fewest=3), []
        for count in (1, 2, 3):
            given, right, forms = accuracy(predictor, tested, parts[:count])
            theirs = baseline_errors(known.entries, tested, predictor.cells, given)
            ratios[count].append((forms - right + 1) / (theirs + 1))
            row.append(f"{forms - right:5} /{theirs:5} of {forms:5}")
        print(f"{table.stem:12}", *row, *parts[:3], sep="  ", flush=True)
    for count, found in ratios.items():
        print(f"from {count}: {geometric_mean(found):.2f}")


if __name__ == "__main__":
    main()
