from dataclasses import replace

import pytest

from lexconv.model.paths import UNRECORDED
from lexconv.model.unrecorded import unrecorded_value
from lexconv.model.values import ABSENCE
from tests.browser import all_of
from tests.datr.sound_theories import in_slots


@pytest.fixture
def nouns():
    nouns = in_slots()
    [root], (house, *others) = nouns.classes, nouns.entries
    allomorphs = {"case|loc|1sg": "{D}{A}", "case|loc|3sg": "n{D}{A}"}
    house = house.stating({"root": "ev", UNRECORDED: unrecorded_value({"pl|none|abl": ABSENCE})})
    return replace(
        nouns.with_nodes([root.stating(root.features | allomorphs)], [house, *others]),
        hidden=nouns.hidden | {UNRECORDED, *allomorphs},
    )


def test_a_rule_shows_its_affixes_and_not_their_paths(explore, nouns):
    page = explore(nouns, "#entry=okul")
    assert "okullarda" in all_of(page, ".paradigm .form")
    assert "<root> l{A}r {D}{A}" in all_of(page, ".paradigm .value")
    assert "<case" not in page.inner_text("main")
    assert all_of(page, ".matrix .value").count("{D}{A}") == 1
    assert "n{D}{A}" in all_of(page, ".matrix .value")


def test_the_sketch_has_affixes_sound_rules_and_a_model_paradigm(explore, nouns):
    page = explore(nouns)
    page.click("text=Grammar sketch")
    page.wait_for_selector("h2:text('Affixes')")
    rows = [" ".join(row.split()) for row in page.locator("tr").all_inner_texts()]
    assert "with 3sg -n{D}{A}" in rows
    assert "final k {K} → ğ / _ V soka{K} + [I]m sokağım" in rows
    assert "loc göç-te göç-ler-de" in rows
    page.click("h3 a")
    page.wait_for_selector("h1:has-text('entry')")


def test_an_unrecorded_cell_has_no_form_to_see_or_find(explore, nouns):
    page = explore(nouns, "#entry=ev")
    assert all_of(page, ".paradigm .aside") == ["not recorded"]
    assert "evlerden" not in all_of(page, ".form")
    assert "unrecorded" not in page.inner_text("main")
    page.fill("#search", "evlerden")
    assert all_of(page, "section") == []


def test_morphs_are_cut_and_whole_forms_are_found(explore, nouns):
    page = explore(nouns, "#entry=sokak", morphs=True)
    assert "sokağ-ımız-a" in all_of(page, ".paradigm .form")
    page.fill("#search", "sokağımıza")
    assert all_of(page, "section i") == ["sokağımıza"]
