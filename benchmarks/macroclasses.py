"""Time `lexconv convert` beside Qumin's search for macroclasses, on one Paralex package.

    python benchmarks/macroclasses.py

The package holds 500 German verbs of 7 cells from LEXCONV_CORPUS, with letters as segments.
The jobs differ: Qumin finds macroclasses, and lexconv a theory with stems, rules and all classes.
Qumin needs `qumin` on PATH. Times are CPU times of whole commands: Qumin's includes finding the
patterns and drawing its tree, and lexconv's includes verifying its output.
"""

import csv
import json
import random
import shutil
import tempfile
from pathlib import Path

import timing

import lexconv

VERBS = timing.CORPUS / "paradigms/deu-verbs.tsv"
LEXEMES = 500
CELLS = (
    "inf",
    "ptcp|pst",
    "prs|ind|sg|1st",
    "prs|ind|sg|2nd",
    "prs|ind|sg|3rd",
    "pst|ind|sg|3rd",
    "pst|sbjv|sg|3rd",
)
VOWELS = "aeiouyäöüè"
LETTERS = VOWELS + "bcdfghjklmnpqrstvwxzß"
#: The letters that have each feature: model-written, and only roughly phonological.
#: No two letters have the same features, since Qumin would treat them as one sound.
FEATURES = {
    "syllabic": VOWELS,
    "sonorant": VOWELS + "jlmnr",
    "voice": VOWELS + "bdgjlmnrw",
    "continuant": VOWELS + "fhjlrsvwß",
    "nasal": "mn",
    "lateral": "l",
    "strident": "fsvwxzß",
    "labial": "ouyöübfmpqvw",
    "coronal": "dlnrstzß",
    "dorsal": "cgjkqx",
    "front": "eiyäöüècj",
    "high": "iuyü",
    "low": "aä",
    "tense": "aeiouäöüfß",
}


def forms():
    with VERBS.open(encoding="utf-8", newline="") as file:
        verbs = list(csv.DictReader(file, delimiter="\t"))
    yield "form_id", "lexeme", "cell", "phon_form"
    for verb in random.Random(0).sample(verbs, LEXEMES):
        for path in CELLS:
            cell = path.replace("|", ".")
            yield f"{verb['lemma']}.{cell}", verb["lemma"], cell, " ".join(verb[path])


def sounds():
    yield "sound_id", *FEATURES
    for letter in LETTERS:
        yield letter, *(int(letter in letters) for letters in FEATURES.values())


def write_package(folder):
    resources = []
    for name, rows in {"forms": forms(), "sounds": sounds()}.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        resources.append({"name": name, "path": f"{name}.csv"})
    package = folder / "verbs.package.json"
    package.write_text(json.dumps({"name": "verbs", "resources": resources}), "utf-8")
    return package


def main():
    if not shutil.which("qumin"):
        print("qumin is not on PATH, so macroclasses are not timed.")
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        package, theory, results = write_package(folder), folder / "a.dtr", folder / "qumin"
        theirs = timing.command(
            "qumin", "action=macroclasses", f"data='{package}'", f"hydra.run.dir='{results}'"
        )
        ours = timing.lexconv("convert", package, "-o", theory)
        version = json.loads((results / "metadata.json").read_bytes())["qumin_version"]
        # Qumin writes an empty line before each macroclass.
        macroclasses = (results / "macroclasses.txt").read_text("utf-8").count("\n\n")
        classes = len(lexconv.read(theory).classes)
    timing.print_header(
        "Beside Qumin, which finds macroclasses and no theory",
        "verbs",
        "lexconv",
        "classes",
        f"Qumin {version}",
        "macroclasses",
        "ratio",
    )
    ratio = f"{theirs.seconds / ours.seconds:.1f}"
    timing.print_row(f"{LEXEMES} of {len(CELLS)} cells", ours, classes, theirs, macroclasses, ratio)


if __name__ == "__main__":
    main()
