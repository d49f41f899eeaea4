import pytest

import lexconv
from lexconv.model import TYPE, Leaf
from lexconv.model.patterns import matching
from lexconv.model.values import atom
from lexconv.verification import verify


@pytest.fixture(scope="module")
def morphs(samples):
    return lexconv.read(samples / "morphs.avm")


def test_the_reference_holds_the_same_entries(samples, morphs):
    reference = lexconv.read(samples / "morphs-reference.avm")
    verify(morphs, reference)
    assert 20 <= len(reference.classes) <= 40
    assert all(reference.members().values())


def test_the_lexicon_is_flat_untyped_and_without_repeats(morphs):
    distinct = {frozenset(entry.features.items()) for entry in morphs.entries}
    assert len(distinct) == len(morphs.entries) > 1000
    assert len(morphs.classes) == 1
    assert TYPE not in morphs.paths()
    assert matching("*BOUND*", morphs.paths()) == ["MORPH|LEFT-BOUND", "MORPH|RIGHT-BOUND"]


def test_keit_makes_feminine_nouns_from_adjectives(morphs):
    [keit] = [entry.features for entry in morphs.entries if entry.name == "keit"]
    assert keit["MORPH|SUBCAT|FIRST|MAJ"] == atom("adj")
    assert keit["SYN|LOC|MAJ"] == atom("n")
    assert keit["MORPH|HEAD|GENDER"] == atom("fem")
    assert keit["SYN|LOC|HEAD"] == Leaf("same", "MORPH|HEAD")


def test_the_readme_explains_every_attribute(samples, morphs):
    readme = (samples / "README.md").read_text()
    assert [path for path in morphs.paths() if f"`{path}`".replace("|", "\\|") not in readme] == []


def test_nouns_inflect_as_in_wiktionary(corpus, morphs):
    table = lexconv.read(corpus / "tables" / "german-nouns-endings.tsv.gz")
    attested = set()
    for row in table.entries:
        lemma = row.name.partition("_")[0]
        attested.update((lemma, path.rstrip(" 1234*"), cell) for path, cell in row.features.items())
    claimed = set()
    for entry in morphs.entries:
        facts = {path.rpartition("|")[2]: value.text for path, value in entry.features.items()}
        if facts["KIND"] == "root" and "GENDER" in facts:
            genitive, plural = (
                "+" + facts[name].replace("zero", "") for name in ("GENITIVE", "PLURAL")
            )
            claimed.add((entry.name, "genus", facts["GENDER"][0]))
            claimed.add((entry.name, "genitiv singular", genitive))
            if facts["PLURAL"] != "none":
                claimed.add(
                    (entry.name, "nominativ plural", "¨" * (facts["UMLAUT"] == "+") + plural)
                )
    assert len(claimed) > 2000
    assert claimed - attested == set()
