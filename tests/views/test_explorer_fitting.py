"""Nothing is cut off without a sign, in a narrow window or on paper."""

import pytest

from lexconv.model import Hierarchy, Node
from tests.browser import all_of
from tests.strategies import lexicon_of

#: In CSS pixels, what A4 leaves between margins of 20 mm.
A4_TEXT_WIDTH = 642
OVERFLOW = "main => main.scrollWidth - main.clientWidth"


def nested(depth):
    paths = ["|".join(["A-LONG-FEATURE"] * level + ["B"]) for level in range(depth)]
    name = "a-class-with-a-rather-long-name"
    classes = [Node(name, (), dict.fromkeys(paths, "default"))]
    return Hierarchy(classes, [Node("e", (name,), {paths[-1]: "exception"})])


@pytest.mark.parametrize("depth", [4, 40])
def test_a_matrix_fits_a_narrow_window(explore, depth):
    page = explore(nested(depth), "#entry=e")
    for width in (768, 390):
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate("new Promise(painted => requestAnimationFrame(() => setTimeout(painted)))")
        assert page.eval_on_selector("main", OVERFLOW) == 0


@pytest.mark.parametrize("depth", [4, 40])
def test_a_matrix_fits_the_paper(explore, depth):
    page = explore(nested(depth), "#entry=e")
    page.evaluate(
        """width => addEventListener("beforeprint", () => {
          const main = document.querySelector("main");
          main.style.cssText = `width: ${width}px; padding: 0`;
          window.printedOverflow = main.scrollWidth - main.clientWidth;
        })""",
        A4_TEXT_WIDTH,
    )
    page.pdf(format="A4")
    assert page.evaluate("printedOverflow") == 0


@pytest.mark.parametrize(
    ("members", "printed", "signs"), [(849, 849, []), (5003, 5000, ["3 more…"])]
)
def test_a_printed_list_is_whole_or_says_what_it_leaves_out(explore, members, printed, signs):
    page = explore(lexicon_of((f"w{n}", {"A": "x"}) for n in range(members)))
    page.pdf(format="A4", page_ranges="1")
    page.emulate_media(media="print")
    assert page.locator("section a").count() == printed
    assert all_of(page, "button:visible") == signs


@pytest.mark.parametrize(("strays", "is_cut"), [(3, False), (120, True)])
def test_the_list_of_mistakes_says_if_it_is_cut(explore, strays, is_cut):
    rows = [(f"w{n}", {"A": "masc " if n < strays else "masc"}) for n in range(3000)]
    page = explore(lexicon_of(rows), "#mistakes")
    assert page.locator("section li").count() == min(strays, 100)
    assert ("The list stops at 100" in page.inner_text("main")) == is_cut
