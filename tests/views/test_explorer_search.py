import lexconv
from lexconv.model import Form, Hierarchy, Node, Reference
from tests.browser import all_of
from tests.strategies import lexicon_of


def found(page, query, selector="section a"):
    page.fill("#search", query)
    return all_of(page, selector)


def test_a_name_is_found_as_people_type_it(explore):
    names = {"Fuss": "Fuß", "-keit": "keit", "ver-": "ver", "كتب": "كَتَبَ", "ספר": "סֵפֶר"}
    names |= {"ΟΔΟΣ": "οδόσημο", "ابن": "ٱبْن", "कुल": "कुल", "कल": "कल"}
    page = explore(lexicon_of((name, {"A": "x"}) for name in names.values()))
    assert {query: found(page, query) for query in names} == {q: [n] for q, n in names.items()}


def test_a_name_with_the_typed_hyphen_comes_first(explore):
    page = explore(lexicon_of((name, {"A": "x"}) for name in ("Ernte", "er", "-er")))
    assert found(page, "-er") == ["-er", "er", "Ernte"]
    assert found(page, "-") == ["-er"]


def test_an_entry_is_found_by_its_forms(explore):
    plural = Form((Reference("root"), "en"))
    entries = [
        Node("Kunstherz", ("noun",), {"root": "Kunstherz"}),
        Node("Herz", ("noun",), {"root": "Herz"}),
        Node("Genus", ("noun",), {"root": "Genus", "pl": "Genera"}),
    ]
    page = explore(Hierarchy([Node("noun", (), {"pl": plural})], entries))
    assert found(page, "Herzen") == ["Herz", "Kunstherz"]
    assert found(page, "Herzen", ".note") == ["Herzen (pl)", "Kunstherzen (pl)"]
    assert found(page, "genera") == ["Genus", "pl = Genera", "Genus"]
    assert found(page, "Genusen") == []


def test_a_form_of_several_atoms_is_found_as_one_word(explore, samples):
    assert found(explore(lexconv.read(samples / "english-verbs.dtr")), "carries") == ["Carry"]


def test_a_rare_value_leads_to_its_entries(explore):
    rows = [(f"w{n}", {"GLOSS": "dog" if n < 2 else "cat"}) for n in range(9)]
    page = explore(lexicon_of(rows))
    assert found(page, "dog") == ["GLOSS = dog", "w0", "w1"]
    assert found(page, "cat") == ["GLOSS = cat"]


def test_homographs_are_told_apart(explore):
    classes = [Node("morph", (), {}), Node("suffix", ("morph",), {})]
    entries = [Node("er", ("suffix",), {"A": "x", "BASE": base}) for base in "nv"]
    page = explore(Hierarchy(classes, [*entries, Node("er", ("morph",), {"A": "y"})]))
    assert found(page, "er") == ["er1", "er2", "er3"]
    assert all_of(page, ".note") == ["suffix, BASE = n", "suffix, BASE = v", "morph"]
