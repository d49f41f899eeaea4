import json
import os
import subprocess
import sys
from itertools import product
from random import Random

import pytest
from hypothesis import given

import lexconv
from benchmarks.audit import by_audit, planted
from lexconv.model import Hierarchy, Leaf, Node
from lexconv.model.inheritance import full_entries
from lexconv.model.values import EMPTY_LIST
from lexconv.report.audit import suspects
from tests.strategies import lexica, lexicon_of

KINDS = [
    {"CLASS": "weak", "GENDER": "feminine", "PLURAL": "en"},
    {"CLASS": "strong", "GENDER": "masculine", "PLURAL": "e"},
    {"CLASS": "mixed", "GENDER": "neuter", "PLURAL": "er"},
]


def nouns(**changes):
    """Sixty of each kind, in no order. The entry `odd` is weak, but for the changes."""
    random = Random(1)
    rows = [(f"w{n}x", dict(KINDS[n % 3], COUNT=random.choice("+-"))) for n in range(1, 180)]
    odd = {path: value for path, value in (KINDS[0] | {"COUNT": "+"} | changes).items() if value}
    rows.append(("odd", odd))
    random.shuffle(rows)
    return lexicon_of(rows)


def test_a_wrong_value_is_blamed_and_not_the_rest_of_its_row():
    first, *others = suspects(nouns(GENDER="neuter"))
    assert first[1:5] == ("odd", "GENDER", "neuter", "feminine")
    assert first.evidence == "59 of 60 entries with CLASS = weak have feminine"
    assert first.class_name == "CLASS = weak"
    assert first.score > 0.2
    assert all(other.score < first.score / 10 for other in others)


@pytest.mark.parametrize("slip", ["femenine", "feminine ", "Feminine", "femiinne", "feminin"])
def test_a_misspelling(slip):
    first = suspects(nouns(GENDER=slip))[0]
    assert first[1:5] == ("odd", "GENDER", slip, "feminine")
    assert "misspelling of feminine" in first.evidence
    assert first.score > 0.9


def test_a_stray_blank_is_shown():
    assert "'feminine '" in suspects(nouns(GENDER="feminine "))[0].finding()


def test_a_missing_value():
    assert suspects(nouns(PLURAL=None))[0][1:5] == ("odd", "PLURAL", None, "en")


def test_a_missing_value_that_cannot_be_guessed():
    rows = [(f"w{n}x", {"POS": "n", "GLOSS": f"gloss {n}"}) for n in range(200)]
    first = suspects(lexicon_of([*rows, ("odd", {"POS": "n"})]))[0]
    assert first.finding() == "GLOSS is missing, expected some value"


def test_a_regular_lexicon_raises_no_serious_doubt():
    assert all(suspect.score < 0.05 for suspect in suspects(nouns()))


def test_a_repeated_cell_of_a_paradigm_points_to_the_gap():
    cells = list(product("abcdef", "ghi", "jkl", "mnop"))
    Random(2).shuffle(cells)
    rows = [(str(n), dict(zip("WXYZ", cell, strict=True))) for n, cell in enumerate(cells)]
    meant = rows[7][1]["W"]
    rows[7][1]["W"] = "a" if meant != "a" else "b"
    found = {suspect.entry: suspect for suspect in suspects(lexicon_of(rows), 2)}
    assert (found["7"].path, found["7"].expected) == ("W", meant)
    assert "it repeats" in found["7"].evidence


def test_the_name_predicts():
    random = Random(3)
    endings = {"ung": "f", "ling": "m", "chen": "n"}
    words = ["".join(random.choices("bdfgaeiou", k=5)) + end for end in [*endings] * 50]
    rows = [(w, {"G": next(g for e, g in endings.items() if w.endswith(e))}) for w in sorted(words)]
    first = suspects(lexicon_of([*rows, ("Zeitung", {"G": "n"})]))[0]
    assert first[1:5] == ("Zeitung", "G", "n", "f")
    assert "a name ending in" in first.evidence


def test_a_wrong_ending_among_whole_forms(samples):
    lexicon = lexconv.read(samples / "nouns.tsv")
    entries = [
        e.stating(e.features | {"dat|pl": "Geister"}) if e.name == "Geist" else e
        for e in lexicon.entries
    ]
    assert suspects(Hierarchy.flat(entries))[0][1:5] == ("Geist", "dat|pl", "Geister", "Geistern")


def test_a_slip_in_the_root_of_one_form(samples):
    entries = [
        e.stating(e.features | {"gen|pl": "Blmen"}) if e.name == "Blume" else e
        for e in lexconv.read(samples / "nouns.tsv").entries
    ]
    # The other is Herz, a true exception.
    found = [suspect[1:5] for suspect in suspects(Hierarchy.flat(entries), 2)]
    assert ("Blume", "gen|pl", "Blmen", "Blumen") in found


def test_classes_give_the_evidence_but_do_not_change_the_ranking():
    flat = nouns(GENDER="neuter")
    classes = [Node("noun", (), {}), *(Node(k["CLASS"], ("noun",), k) for k in KINDS)]
    entries = [e.stating(e.features, (e.features["CLASS"],)) for e in flat.entries]
    found = suspects(Hierarchy(classes, entries))
    assert [s[:6] for s in found] == [s[:6] for s in suspects(flat)]
    assert found[0][6:8] == ("weak", "59 of 60 entries of class weak have feminine")


@given(lexica)
def test_any_lexicon_gets_true_cells_in_order(lexicon):
    repeated = lexicon.with_nodes(lexicon.classes, lexicon.entries[:1] * 40 + lexicon.entries)
    rows = list(full_entries(repeated))
    found = suspects(repeated)
    assert all(rows[s.position].get(s.path) == s.value for s in found)
    assert [s.score for s in found] == sorted((s.score for s in found), reverse=True)
    assert all(0 <= s.score <= 1 for s in found)


def test_more_entries_than_the_sample():
    rows = [(f"w{n}x", KINDS[n * 7 % 11 % 3]) for n in range(9000)]
    rows[8000] = ("odd", KINDS[0] | {"PLURAL": "er"})
    assert suspects(lexicon_of(rows))[0][1:5] == ("odd", "PLURAL", "er", "en")


@pytest.mark.parametrize(
    ("table", "forest"),
    [("smor-affix", 19), ("whitaker-inflects", 13), ("mte-sl", 7), ("phoible", 2)],
)
def test_beats_the_random_forest(corpus, table, forest):
    lexicon, cells = planted(lexconv.read(corpus / "tables" / f"{table}.tsv"), seed=7)
    assert len(cells.intersection(by_audit(lexicon))) > max(forest, 17)


def test_command(run):
    lexconv.write(nouns(GENDER="neuter", PLURAL=None), "nouns.csv")
    records = json.loads(run("audit", "nouns.csv", "--json").stdout)
    assert records[0].keys() == {"entry", "path", "value", "expected", "score", "class", "evidence"}
    assert records[0]["entry"] == "odd"
    lexconv.write(nouns(GENDER="neuter"), "nouns.csv")
    result = run("audit", "nouns.csv", "--limit", "1")
    assert result.exit_code == 0
    assert result.stdout.splitlines()[0].endswith("odd: GENDER is neuter, expected feminine")
    assert run("audit", "absent.csv").exit_code == 2


def test_same_bytes_whatever_the_hash_seed_and_threads(samples):
    command = [sys.executable, "-c", "from lexconv.cli import main; main()", "audit", "--json"]
    outputs = {
        subprocess.check_output(
            [*command, samples / "morphs.avm"],
            env=os.environ | {"PYTHONHASHSEED": number, "OPENBLAS_NUM_THREADS": number},
        )
        for number in "12"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(
    "odd",
    [
        {"ORTH|REST|FIRST": "cream", "ORTH|REST|REST": EMPTY_LIST, "AGR|NUM": "sg"},
        {"ORTH|REST": EMPTY_LIST, "AGR": Leaf("same", "INDEX"), "INDEX|NUM": "sg"},
    ],
)
def test_a_longer_list_and_a_shared_value_are_not_missing(odd):
    rows = [(f"w{n}x", {"ORTH|REST": EMPTY_LIST, "AGR|NUM": "sg"}) for n in range(100)]
    found = suspects(lexicon_of([*rows, ("odd", odd), ("gap", {"ORTH|REST": EMPTY_LIST})]))
    assert [(s.entry, s.path) for s in found if s.value is None] == [("gap", "AGR|NUM")]
