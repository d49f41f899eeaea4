import pytest

import lexconv
from lexconv.model import Form, Hierarchy, Node, Reference
from lexconv.model.values import ABSENCE
from tests.browser import all_of

ENDINGS = """
Endings: <a gen> == "<root>" ae  <o gen> == "<root>" i.
Noun: <gen> == Endings:<"<theme>" gen>  <nom> == "<ending "<theme>">"  <ending a> == "<root>" a.
Rosa: <> == Noun  <root> == ros  <theme> == a.
Puer: <> == Noun  <root> == puer  <theme> == o  <nom> == puer.
#hide Endings Noun.
#show <nom> <gen> <root>.
"""


def test_a_call_adds_nothing_to_the_size(tmp_path):
    (tmp_path / "a.dtr").write_text(ENDINGS)
    # Noun has <gen> and <nom>, both entries have a root, and Puer has its own <nom>.
    assert lexconv.measure(lexconv.read(tmp_path / "a.dtr")).pairs == 5


def test_json_keeps_what_each_call_consults(tmp_path):
    (tmp_path / "a.dtr").write_text(ENDINGS)
    nouns = lexconv.read(tmp_path / "a.dtr")
    assert sorted(nouns.calls.values()) == ["<ending …>", "Endings"]
    lexconv.write(nouns, tmp_path / "a.json")
    assert lexconv.read(tmp_path / "a.json").calls == nouns.calls


def test_a_call_is_shown_by_what_it_gives(explore, samples):
    page = explore(lexconv.read(samples / "english-verbs.dtr"), "#entry=Carry")
    past = page.locator("td").filter(has=page.locator(".called").get_by_text("ied"))
    shown = all_of(past, ".value, .form, .aside, .origin")
    assert shown == ["<root> ied", "carr ied", "via SPELLING", "VERB"]
    assert past.locator(".called").get_attribute("title") == 'SPELLING:<"<last>" ed>'
    assert all_of(page, ".own") == ["carr", "<last> == y"]
    assert "<last>" not in page.inner_text(".paradigm")
    page.fill("#search", "last")
    assert all_of(page, "section") == []


def test_a_call_that_needs_an_entry_is_left_open_in_the_class(explore, tmp_path):
    (tmp_path / "a.dtr").write_text(ENDINGS)
    nouns = lexconv.read(tmp_path / "a.dtr")
    page = explore(nouns, "#class=Noun")
    assert all_of(page, ".fact") == ["…via <ending …>", "…via Endings"]
    assert "stating 2 pairs" in page.inner_text("main")
    assert all_of(explore(nouns, "#entry=Puer"), ".paradigm .fact") == [
        "pueroverrides a rule of Noun",
        "puer ivia EndingsNoun",
    ]


def test_a_switch_of_a_stored_theory_is_shown_only_where_it_is_off(explore):
    rules = {"has|sg": "", "sg": Form.parse("<root><has|sg>"), "pl": Form.parse("<root>e")}
    entries = [
        Node("Tag", ("noun",), {"root": "Tag"}),
        Node("Leute", ("noun",), {"root": "Leut", "has|sg": ABSENCE}),
    ]
    nouns = Hierarchy([Node("noun", (), rules)], entries, hidden=frozenset({"root", "has|sg"}))
    assert "has" not in explore(nouns, "#entry=Tag").inner_text("main")
    page = explore(nouns, "#entry=Leute")
    assert all_of(page, ".feature:has-text('has'), .feature:has-text('has') + .node") == [
        "has | sg",
        "no",
    ]
    assert all_of(page, ".paradigm .form") == ["(absent)", "Leute"]


@pytest.mark.parametrize("between", " ._;-")
def test_headers_without_a_bar_make_a_grid(explore, between):
    cells = [case + between + number for number in ("Sg", "Pl") for case in ("Nom", "Gen")]
    rules = {cell: Form((Reference("root"), cell)) for cell in cells}
    nouns = Hierarchy([Node("noun", (), rules)], [Node("e", ("noun",), {"root": "e"})])
    assert all_of(explore(nouns, "#entry=e"), "th") == ["Sg", "Pl", "Nom", "Gen"]
