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


def test_a_form_as_typed_comes_before_names_that_resemble_it(explore):
    rules = {"nom": Form.parse("<root>a"), "abl": Form.parse("<root>ā")}
    entries = [Node(f"{root}a", ("noun",), {"root": root}) for root in ("caus", "mass")]
    entries.append(Node("essen", ("noun",), {"root": "e", "abl": "aß"}))
    page = explore(Hierarchy([Node("noun", (), rules)], entries))
    assert found(page, "causā", "li:not(nav *)")[0] == "causa causā (abl)"
    assert found(page, "aß", "li:not(nav *)")[0] == "essen aß (abl)"
    assert found(page, "causa", "h2")[0] == "Entries (1)"


def test_a_value_as_typed_comes_before_names_that_contain_it(explore):
    page = explore(lexicon_of([("lassen", {"past": "ließ"}), ("essen", {"past": "aß"})]))
    assert found(page, "aß")[0] == "past = aß"
