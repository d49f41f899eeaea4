"""How many words come back as they were, when `add --grammar` gets them in a word list.

LEXCONV_CORPUS=... python benchmarks/word_lists.py [CONFIG LEXICON [SEED]]

400 words are drawn from the lexicon file, and the entries of 200 are cut out of a copy of the
grammar. The list has a row for each entry of all 400, with the word and one of these:

- class: a number that stands for the entry's type.
- class and labels: also a column for each path at which entries state a type, such as an inflection
  class or a particle. Both its header and its values are numbers.
- class and paths: those columns with the grammar's own paths and values.

No column holds a name, a predicate or any other string. "Open" counts the entries whose labels the
200 that stay do not settle. The draft is then filled in with the right types. Rows that
are still refused are dropped, and count as lost.
"""

import csv
import io
import random
import shutil
import sys
import tempfile
import time
from collections import Counter, defaultdict
from itertools import chain
from pathlib import Path

from timing import CORPUS, print_header, print_row

import lexconv
from lexconv.errors import LexconvError, OpenLabelsError
from lexconv.filing.listed_words import orthography
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.grammar import load_grammar
from lexconv.formats.tdl.syntax.includes import load
from lexconv.model import DOC, TYPE
from lexconv.model.values import atom, spelling

LEXICA = ["erg/lexicon.tdl", "norsource/lex_v.tdl"]
TAKEN_OUT = 200
GIVEN = ("class", "class and labels", "class and paths")


def without(lexicon, names):
    source = Source.open(lexicon)
    kept, start = [], 0
    for definition, _ in load([source]).definitions:
        if definition.name in names:
            kept.append(source.text[start : definition.start])
            start = definition.end
    return "".join([*kept, source.text[start:]])


def write_csv(file, rows, without_lines=()):
    with open(file, "w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, dict.fromkeys(key for row in rows for key in row))
        writer.writeheader()
        writer.writerows(row for line, row in enumerate(rows, 2) if line not in without_lines)


def rows_of(entries, orth_path, given):
    """Give the word list, and the type of each class."""
    codes, rows, types = {}, [], {}
    for entry in entries:
        row = {"word": orthography(entry.features, orth_path)}
        for path, value in entry.features.items():
            if path and (given == "class" or value != atom(spelling(value))):
                continue
            if path and given == "class and paths":
                row[path] = value.text
            else:
                column = f"label{codes.setdefault(path, len(codes))}" if path else "class"
                row[column] = str(codes.setdefault((path, value), len(codes)))
        types[row["class"]] = spelling(entry.features[TYPE])
        rows.append(row)
    return rows, types


def added(lexicon, config, rows, types, folder):
    """Give the new entries, and the rows whose labels were left open."""
    words, output, draft = folder / "words.csv", lexicon.with_name("out.tdl"), folder / "map.csv"
    write_csv(words, rows)
    unsettled = []
    try:
        addition = lexconv.add(lexicon, words, output, grammar=config)
    except OpenLabelsError as error:
        table = list(csv.DictReader(io.StringIO(error.draft)))
        for labels in (row for row in table if not row["{type}"]):
            given = {column: label for column, label in labels.items() if column[0] != "{"}
            unsettled += (r for r in rows if all(r.get(c, "") == v for c, v in given.items()))
            labels["{type}"] = types[labels["class"]]
        write_csv(draft, table)
        try:
            addition = lexconv.add(lexicon, words, output, grammar=config, label_map=draft)
        except LexconvError as refusal:
            write_csv(words, rows, {problem.line for problem in refusal.problems})
            addition = lexconv.add(lexicon, words, output, grammar=config, label_map=draft)
    return lexconv.read(output).entries[-len(addition.filed) :], unsettled


def content(entry):
    return frozenset((p.upper(), v) for p, v in entry.features.items() if p != DOC)


def measure(config, lexicon, seed=2):
    root = config.parent.parent
    orth_path = load_grammar(config).orth_path
    words = defaultdict(list)
    for entry in lexconv.read(lexicon).entries:
        if spelling(entry.features.get(TYPE)):
            words[orthography(entry.features, orth_path).lower()].append(entry)
    count = min(TAKEN_OUT, len(words) // 4)
    drawn = random.Random(int(seed)).sample(list(words.values()), 2 * count)
    gone, staying = (list(chain(*half)) for half in (drawn[:count], drawn[count:]))
    size = len(gone)
    with tempfile.TemporaryDirectory() as name:
        folder = shutil.copytree(root, Path(name) / "grammar", copy_function=shutil.copyfile)
        smaller = folder / lexicon.relative_to(root)
        smaller.write_text(without(lexicon, {entry.name for entry in gone}), "utf-8")
        for labels in GIVEN:
            rows, types = rows_of([*gone, *staying], orth_path, labels)
            start = time.process_time()
            new, unsettled = added(smaller, folder / config.relative_to(root), rows, types, folder)
            seconds = time.process_time() - start
            same = Counter(map(content, gone)) & Counter(map(content, new))
            named = {(e.name, content(e)) for e in gone} & {(e.name, content(e)) for e in new}
            shares = (f"{count / size:.1%}" for count in (same.total(), len(named)))
            open_words = sum(row in unsettled for row in rows[:size])
            title = f"{root.name}/{lexicon.name}"
            print_row(title, labels, size, open_words, len(new), *shares, f"{seconds:.0f} s")
            yield gone, new


def main(arguments):
    columns = "lexicon", "labels", "entries cut", "open", "added", "same pairs", "and name", "CPU"
    print_header("`add --grammar`", *columns)
    if arguments:
        list(measure(Path(arguments[0]).resolve(), Path(arguments[1]).resolve(), *arguments[2:]))
    for name in () if arguments else LEXICA:
        list(measure(CORPUS / "tdl" / name.split("/")[0] / "ace/config.tdl", CORPUS / "tdl" / name))


if __name__ == "__main__":
    main(sys.argv[1:])
