"""`--morphs` shows nine in ten of the affixes that a reference grammar gives."""

import os
from pathlib import Path

import pytest

import lexconv
from tests.morphology import affixes


def assert_most_are_found(table, tmp_path):
    lexconv.convert(table, tmp_path / "cut.tsv", from_format="tsv", morphs=True)
    missed = affixes.missed(table.stem, affixes.morphs_in(lexconv.read(tmp_path / "cut.tsv")))
    assert 10 * len(missed) <= len(affixes.listed(table.stem)), list(map(str, missed))


@pytest.mark.parametrize("name", ["tur-nouns", "que-nouns", "swc-verbs", "fin-nouns"])
def test_in_the_corpus(corpus, name, tmp_path):
    assert_most_are_found(corpus / f"paradigms/{name}.tsv", tmp_path)


@pytest.mark.parametrize("language", ["hungarian", "italian"])
def test_in_the_tables_of_conll_2017(language, tmp_path):
    folder = os.environ.get("LEXCONV_CONLL") or pytest.skip("LEXCONV_CONLL is not set")
    assert_most_are_found(Path(folder, f"{language}-train-high"), tmp_path)


def test_whole_forms_show_no_affix(corpus):
    words = affixes.morphs_in(lexconv.read(corpus / "paradigms/swc-verbs.tsv"))
    assert affixes.missed("swc-verbs", words) == affixes.listed("swc-verbs")
