"""Any word of a paradigm table can be added to the theory that is made from the others."""

import random
from pathlib import Path

import pytest

import lexconv
from lexconv.model import Hierarchy

TABLES = (
    "ara-verbs ces-nouns deu-nouns deu-verbs fin-nouns gle-nouns lat-nouns que-nouns rus-nouns "
    "spa-verbs swc-verbs tur-nouns"
)


def add_held_out(table, cells):
    """Hold out a third of some words, so that most irregular ones have no like in the theory."""
    entries = lexconv.flatten(lexconv.read(table)).entries
    size = max(12, cells // max(len(entry.features) for entry in entries))
    words = random.Random(0).sample(entries, min(size, len(entries)))
    known, new = words[len(words) // 3 :], words[: len(words) // 3]
    lexconv.write(Hierarchy.flat(known), "known.csv")
    lexconv.write(Hierarchy.flat(new), "new.csv")
    lexconv.convert("known.csv", "known.dtr")
    lexconv.add("known.dtr", "new.csv", "all.dtr")

    theory = lexconv.read("all.dtr")
    assert not [note for note in theory.notes if "already defined" in note.message]
    found = [(entry.name, entry.features) for entry in lexconv.flatten(theory).entries]
    assert found == [(entry.name, entry.features) for entry in (*known, *new)]
    lines = iter(Path("all.dtr").read_text("utf-8").splitlines())
    old = Path("known.dtr").read_text("utf-8").splitlines()
    assert all(line in lines for line in old if not line.startswith("% lexconv:"))


@pytest.mark.parametrize("name", TABLES.split())
def test_held_out_words_are_added(run, corpus, name):
    add_held_out(corpus / f"paradigms/{name}.tsv", cells=1000)
