from lexconv.model import Hierarchy, Node
from tests.browser import all_of
from tests.strategies import lexicon_of

CLASSES = [
    Node("word", (), {}),
    Node("noun", ("word",), {}),
    Node("plural", ("word",), {}),
    Node("both", ("noun", "plural"), {}),
]
WORDS = Hierarchy(CLASSES, [Node(f"w{n}", ("both",), {"A": "x"}) for n in range(900)])


def wait_for_heading(page, text):
    page.locator("h1").get_by_text(text, exact=True).wait_for()


def test_back_returns_to_the_same_place_in_a_lengthened_list(explore):
    page = explore(WORDS, "#class=noun")
    page.click("text=700 more")
    member = page.get_by_role("link", name="w590", exact=True)
    member.scroll_into_view_if_needed()
    place = member.bounding_box()
    assert page.eval_on_selector("main", "main => main.scrollTop") > 0
    member.click()
    wait_for_heading(page, "w590")
    page.go_back()
    wait_for_heading(page, "noun")
    assert member.bounding_box() == place
    assert all_of(page, "a:focus") == ["w590"]
    assert all_of(page, "[aria-selected] > .row .name") == ["noun"]


def test_back_returns_to_the_sixtieth_mistake(explore):
    rows = [(f"w{n}", {"A": "masc " if n < 90 else "masc"}) for n in range(3000)]
    page = explore(lexicon_of(rows), "#mistakes")
    finding = page.locator("section a").nth(59)
    finding.scroll_into_view_if_needed()
    name, place = finding.inner_text(), finding.bounding_box()
    finding.click()
    wait_for_heading(page, name)
    page.go_back()
    page.wait_for_selector("h1:text('Likely mistakes')")
    assert finding.bounding_box() == place
    assert all_of(page, "a:focus") == [name]
    assert all_of(page, "[aria-selected]") == []


def test_the_search_box_and_the_tree_follow_the_history(explore):
    page = explore(WORDS)
    page.type("#search", "w77")
    assert all_of(page, "[aria-selected]") == []
    page.go_back()
    wait_for_heading(page, "word")
    assert page.input_value("#search") == ""
    assert all_of(page, "[aria-selected] > .row .name") == ["word"]
    page.go_forward()
    wait_for_heading(page, "w77")
    assert page.input_value("#search") == "w77"


def test_back_marks_a_class_under_the_parent_where_it_was_chosen(explore):
    page = explore(WORDS)
    page.click("nav >> text=plural")
    page.click("nav >> text=both")
    wait_for_heading(page, "both")
    page.click("#home")
    wait_for_heading(page, "word")
    page.go_back()
    wait_for_heading(page, "both")
    assert all_of(page, "li:has(> ul > [aria-selected]) > .row .name") == ["plural"]


def test_back_returns_to_the_same_place_after_a_reload(explore):
    page = explore(WORDS, "#class=noun")
    member, place = lengthened_to(page, "w590")
    member.click()
    wait_for_heading(page, "w590")
    page.reload()
    page.go_back()
    wait_for_heading(page, "noun")
    assert member.bounding_box() == place
    assert all_of(page, "a:focus, [aria-selected] > .row .name") == ["noun", "w590"]


def lengthened_to(page, name):
    page.click("text=700 more")
    member = page.get_by_role("link", name=name, exact=True)
    member.scroll_into_view_if_needed()
    return member, member.bounding_box()


#: Opens each of some links, and goes back after each.
OPEN_IN_TURN = """async (count) => {
  const step = (move) => new Promise((done) => {
    addEventListener("popstate", () => setTimeout(done), { once: true });
    move();
  });
  for (let n = 0; n < count; n++) {
    await step(() => document.querySelectorAll("main li a")[500 + n].click());
    await step(() => history.back());
  }
}"""


def test_the_place_outlasts_sixty_views(explore):
    page = explore(WORDS, "#class=noun")
    member, place = lengthened_to(page, "w590")
    page.evaluate(OPEN_IN_TURN, 60)
    assert member.bounding_box() == place


def test_back_then_an_arrow_key_moves_from_the_marked_class(explore):
    page = explore(WORDS)
    page.click("nav >> text=plural")
    wait_for_heading(page, "plural")
    page.go_back()
    wait_for_heading(page, "word")
    page.keyboard.press("ArrowDown")
    assert all_of(page, "li:focus > .row .name") == ["noun"]


def test_escape_leaves_the_search_box_with_its_results(explore):
    page = explore(WORDS)
    page.type("#search", "w77")
    page.keyboard.press("Escape")
    assert (page.input_value("#search"), page.inner_text("h1")) == ("w77", "Search: w77")
    assert all_of(page, "li:focus > .row .name") == ["word"]
