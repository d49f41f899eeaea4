import lexconv
from lexconv.model import DOC, About, Form, Group, Hierarchy, Leaf, Node, Reference
from lexconv.model.definitions import Condition
from lexconv.model.values import ABSENCE, EMPTY_LIST, string
from tests.browser import all_of
from tests.strategies import AWKWARD, lexicon_of

NOUNS = Hierarchy(
    [
        Node("word", (), {"SYN": Leaf("same", "HEAD")}),
        Node("noun", ("word",), {"CAT": "n", "PLURAL": "e"}),
        Node("feminine", ("noun",), {"HEAD|GENDER": "fem", "PLURAL": "en"}),
        Node("verb", ("word",), {"CAT": "v", "ARGS|FIRST": "np", "ARGS|REST": EMPTY_LIST}),
    ],
    [
        Node("Tag", ("noun",), {"SYN|GENDER": "masc"}),
        Node("Bank", ("feminine",), {"ORTH": string("Bank")}),
        Node("Bank", ("feminine",), {"PLURAL": "umlaut-e"}),
        Node("zählen", ("verb",), {}),
    ],
)


def test_an_entry_shows_where_its_values_come_from(explore):
    page = explore(NOUNS, "#entry=Bank&n=2")
    assert all_of(page, ".figure .own") == ["umlaut-eoverrides en of feminine"]
    assert all_of(page, ".figure .origin") == ["word", "noun", "feminine"]
    assert all_of(page, ".tag") == ["1", "1"]
    assert all_of(page, "[aria-selected] > .row") == ["feminine2"]


def test_a_value_stated_through_a_reentrancy_is_shown_at_the_shared_node(explore):
    page = explore(NOUNS, "#entry=Tag")
    assert all_of(page, ".feature") == ["SYN", "CAT", "PLURAL", "HEAD", "GENDER"]


def test_a_list_has_angle_brackets(explore):
    page = explore(NOUNS, "#entry=zählen")
    assert page.locator(".angle").count() == 2
    assert "FIRST" not in page.inner_text("main")


def test_a_class_shows_its_parents_children_and_members(explore):
    assert all_of(explore(NOUNS, "#class=noun"), "section li") == [
        *["word 4", "feminine 2"],
        *["Tag", "Bank1", "Bank2"],
    ]


def test_search_by_name_and_by_value(explore):
    page = explore(NOUNS)
    page.keyboard.press("/")
    page.keyboard.type("ZAHL")
    assert all_of(page, "section a") == ["zählen"]
    page.fill("#search", "plural = en")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    page.wait_for_selector("text=Entries that have it")
    assert all_of(page, "section li") == ["feminine 2", "Bank1"]


def test_the_tree_works_by_keyboard(explore):
    page = explore(NOUNS)
    for key in ("Escape", "ArrowDown", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    page.wait_for_selector("h1:has-text('feminine')")
    assert page.url.endswith("#class=feminine")
    for key in ("ArrowLeft", "ArrowLeft", "ArrowDown"):
        page.keyboard.press(key)
    assert all_of(page, "li:focus > .row") == ["verb1"]
    assert not page.get_by_role("treeitem", name="feminine").is_visible()


def test_likely_mistakes_lead_to_their_entries(explore):
    rows = [(f"w{n}", {"A": "ab"[n % 2], "B": "xy"[n % 2], "C": "pq"[n % 2]}) for n in range(400)]
    rows[7][1]["B"] = "x"
    page = explore(lexicon_of(rows), "#mistakes")
    page.locator("section a").first.click()
    assert "B is x, expected y" in page.inner_text(".doubt")
    page.click("#home")
    page.click("text=200 more")
    assert page.locator("section a").count() == 400


def test_names_and_values_are_only_ever_text(explore):
    words = [*AWKWARD, "</script><b>x", "<!--", "<img src=x>", "__proto__", "$title", "a&n=2"]
    page = explore(lexicon_of((word, {word: word}) for word in words))
    links = page.locator("section a").evaluate_all("links => links.map((link) => link.hash)")
    for word, address in zip(words, links, strict=True):
        page.evaluate("address => { location.hash = address; show(); }", address)
        assert all_of(page, "h1, .feature, .value") == [word] * 3
    assert page.locator("b, img").count() == 0


def test_a_class_is_found_with_the_capital_that_datr_gives_it(explore):
    assert explore(NOUNS, "#class=Noun").inner_text("h1") == "noun"


def test_an_exact_finding_has_no_score(explore):
    rows = [(f"w{n}", {"A": "masc " if n == 7 else "masc"}) for n in range(100)]
    assert all_of(explore(lexicon_of(rows), "#mistakes"), "section .count")[0] == "exact"


def test_a_wrong_address_says_so(explore):
    assert explore(NOUNS, "#entry=Nacht").inner_text("h1") == "Not found"


def test_a_form_shows_its_pattern_and_what_that_spells(explore):
    plurals = [Form((Reference("stem"), ending)) for ending in ("e", "s")]
    classes = [Node("noun", (), {"pl": Group("variants", tuple(plurals))})]
    page = explore(Hierarchy(classes, [Node("Park", ("noun",), {"stem": "Park"})]), "#entry=Park")
    assert all_of(page, ".value, .form") == ["Park", "<stem>e or <stem>s", "Parke or Parks"]
    page.fill("#search", "<stem>s")
    assert all_of(page, "section li") == ["pl = <stem>e or <stem>s"]
    page.click("#home")
    page.wait_for_selector("h1:has-text('noun')")
    assert all_of(page, ".form") == []


def test_forms_with_and_without_a_prefix_are_shown_whole(explore):
    affixes = {"pp": ("ge", "t"), "sg": ("", "e"), "split": ("", "e auf"), "zu": ("aufzu", "en")}
    stem = Reference("stem")
    forms = {p: Form((*filter(None, [a]), stem, b)) for p, (a, b) in affixes.items()}
    verbs = Hierarchy([Node("verb", (), forms)], [Node("machen", ("verb",), {"stem": "mach"})])
    shown = all_of(explore(verbs, "#entry=machen"), ".form")
    assert shown == ["gemacht", "mache", "mache auf", "aufzumachen"]


def test_a_form_may_be_built_from_another_form(explore):
    def built(path, ending):
        return Form((Reference(path), ending))

    classes = [Node("noun", (), {"pl": built("stem", "𐌰"), "dat": built("pl", "n")})]
    page = explore(Hierarchy(classes, [Node("𐌳𐌲s", ("noun",), {"stem": "𐌳𐌲"})]), "#entry=𐌳𐌲s")
    assert all_of(page, ".form") == ["𐌳𐌲𐌰", "𐌳𐌲𐌰n"]


def test_a_form_that_is_built_on_an_absence_is_absent(explore):
    plural = Form((Reference("has"), Reference("root"), "e"))
    classes = [Node("noun", (), {"has": "", "pl": plural})]
    entries = [Node("Mut", ("noun",), {"has": ABSENCE, "root": "Mut"})]
    page = explore(Hierarchy(classes, entries), "#entry=Mut")
    assert all_of(page, ".value, .form") == ["(absent)", "Mut", "<has><root>e", "(absent)"]


def test_a_grammar_narrows_and_never_overrides(explore, samples):
    grammar = lexconv.read(samples / "grammar/ace/config.tdl", expand=True)
    shown = explore(grammar, "#entry=dog_n").inner_text("main")
    assert "narrows number" in shown
    assert "overrides" not in shown


def test_a_long_name_leaves_the_count_in_view(explore):
    name = "long-" * 40
    page = explore(Hierarchy([Node(name, (), {})], [Node("e", (name,), {})]))
    assert page.eval_on_selector("nav", "nav => nav.scrollWidth <= nav.clientWidth")


def test_a_deep_class_is_scrolled_into_view(explore):
    chain = [Node(f"c{n}", (f"c{n - 1}",) if n else (), {}) for n in range(40)]
    page = explore(Hierarchy(chain, [Node("e", ("c39",), {})]), "#entry=e")
    name, pane = (page.locator(s).bounding_box() for s in ("[aria-selected] .name", "nav"))
    assert 0 <= name["x"] < name["x"] + name["width"] <= pane["width"]


def described(about):
    classes = [Node("word", (), {}), Node("noun", ("word",), {}, about=about)]
    return Hierarchy(
        classes, [Node("Tag", ("noun",), {"CAT": "n", DOC: string("\n  A <b>day.\n")})]
    )


def test_a_class_shows_its_definition_and_what_a_person_wrote(explore):
    comment = ("<b>Count</b> nouns", "only", "Definition: outdated", "12 entries: a, b, ...")
    definition = (Condition("CAT", "<i>n"), Condition("STEM", present=False))
    page = explore(
        described(About(comment, "\n  See &amp;\n  below.\n", definition)), "#class=noun"
    )
    assert all_of(page, ".definition") == ['Definition: word where CAT = "<i>n" and STEM is absent']
    assert all_of(page, ".prose") == ["<b>Count</b> nouns\nonly", "See &amp;\nbelow."]


def test_a_class_that_was_read_shows_the_definition_in_its_comment(explore):
    page = explore(described(About(("Definition: word, CAT = n", "1 entry: Tag"))), "#class=noun")
    assert all_of(page, ".definition, .prose") == ["Definition: word, CAT = n"]


def test_an_entrys_docstring_stands_outside_its_matrix(explore):
    page = explore(described(None), "#entry=Tag")
    assert all_of(page, ".definition, .prose, .feature") == ["A <b>day.", "CAT"]


def test_a_subclass_is_listed_with_its_definition(explore):
    page = explore(described(About(definition=(Condition("CAT", "n"),))))
    assert all_of(page, ".note") == ["word where CAT = n"]


def test_a_theorys_forms_are_credited_to_its_rules(explore, samples):
    verbs = lexconv.read(samples / "english-verbs.dtr")
    page = explore(verbs, "#entry=Walk")
    assert all_of(page, ".paradigm .origin") == ["VERB"] * 5
    assert all_of(page, ".paradigm .own") == []
    # Sleep's own <mor past> answers for the participle too, as `query --trace` shows.
    assert all_of(explore(verbs, "#entry=Sleep"), ".paradigm .own") == [
        "sleptoverrides <root> ed of VERB",
        "sleptagrees with <mor|past> of VERB",
    ]
    assert "TRANSITIVE 3" in all_of(explore(verbs, "#entry=Love"), ".lineage li")


def test_a_paradigm_is_a_table_of_forms_and_rules(explore):
    endings = {"sg|nom": "a", "sg|gen": "ae", "sg|acc": "am", "pl|nom": "ae", "pl|gen": "arum"}
    endings |= {"pl|acc": "as", "adverb": "e"}
    rules = {path: Form((Reference("root"), end)) for path, end in endings.items()}
    entry = Node("via", ("noun",), {"root": "vi", "pl|gen": "vium"})
    page = explore(Hierarchy([Node("noun", (), rules)], [entry]), "#entry=via")
    rows = page.locator("tr").all()
    assert [all_of(row, "th, .value, .form") for row in rows] == [
        ["sg", "pl"],
        ["nom", "<root>a", "via", "<root>ae", "viae"],
        ["acc", "<root>am", "viam", "<root>as", "vias"],
        ["gen", "<root>ae", "viae", "vium"],
        ["adverb", "<root>e", "vie"],
    ]
    assert all_of(page, ".feature") == ["root"]


def test_the_counts_below_a_class_add_up(explore):
    parents = {"top": (), "a": ("top",), "b": ("top",), "c": ("top",), "abc": ("a", "b", "c")}
    classes = [Node(name, above, {}) for name, above in parents.items()]
    page = explore(Hierarchy(classes, [Node("e", (name,), {}) for name in ("top", "a", "abc")]))
    assert all_of(page, "nav .count") == ["3", "2", "1", "1", "1", "\N{MINUS SIGN}2"]
    assert "1 is in no subclass, and 1 is in several subclasses" in page.inner_text("main")


def test_a_long_name_is_shown_whole_in_the_tree(explore):
    name = "long" * 40
    page = explore(Hierarchy([Node(name, (), {})], [Node("e", (name,), {})]))
    text, pane = (page.locator(s).bounding_box() for s in ("nav .name bdi", "nav"))
    assert text["x"] + text["width"] <= pane["width"]


def test_stray_blanks_are_marked(explore):
    pairs = {"A": "masc ", "B": "two words", "C": "no\N{NO-BREAK SPACE}break"}
    page = explore(lexicon_of([("e", pairs)]), "#entry=e")
    assert all_of(page, ".value:has(.blank)") == [pairs["A"], pairs["C"]]
    assert page.locator(".blank").first.bounding_box()["width"] > 5


#: Gives the left edge of the first occurrence of each text in an element.
LEFT_EDGES = """(element, texts) => texts.map((text) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !walker.currentNode.data.includes(text));
  const [range, start] = [new Range(), walker.currentNode.data.indexOf(text)];
  range.setStart(walker.currentNode, start);
  range.setEnd(walker.currentNode, start + text.length);
  return range.getBoundingClientRect().left;
})"""


def test_hebrew_words_keep_their_places_in_a_line(explore):
    def reads_in_order(selector, *texts):
        edges = page.locator(selector).first.evaluate(LEFT_EDGES, texts)
        return edges == sorted(edges)

    genders, endings = ("זכר", "נקבה"), ("ים", "ות")
    rows = [{"מין": genders[n % 2], "רבים": endings[n % 2], "C": "pq"[n % 2]} for n in range(400)]
    rows[7]["רבים"] = endings[0]
    classes = [Node("מילה", (), {}), Node("שם", ("מילה",), {})]
    entries = [Node("ספר" if n == 7 else f"w{n}", ("שם",), row) for n, row in enumerate(rows)]
    page = explore(Hierarchy(classes, entries), "#mistakes")
    assert reads_in_order("section li", ".", "ספר", "רבים", "expected", "ות")
    page.click("#home")
    assert reads_in_order("section li", "שם", "400")


def test_every_finding_is_listed_and_stands_in_its_entry(explore):
    rows = [(f"w{n}", {"A": "a  b" if n < 210 else "a b"}) for n in range(6000)]
    page = explore(lexicon_of(rows), "#mistakes")
    page.click("text=10 more")
    page.locator("section a").nth(209).click()
    assert page.text_content(".doubt").startswith(
        "Possible mistake: A has a stray blank: 'a  b', expected a b"
    )
    assert all_of(page, ".doubt .blank") == ["  "]


def test_the_entries_in_no_subclass_have_a_link(explore):
    for place in ("nav", "main"):
        page = explore(NOUNS, "#class=feminine" if place == "nav" else "#class=noun")
        page.click(f"{place} a:has-text('in no subclass')")
        page.wait_for_selector("h1:has-text('in no subclass')")
        assert all_of(page, "section a") == ["Tag"]
