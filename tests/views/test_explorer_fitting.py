"""Nothing is cut off without a sign, in a narrow window or on paper."""

import re
import shutil
import subprocess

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


def test_a_matrix_taller_than_a_page_is_printed_in_whole_lines(explore, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on PATH")
    pairs = {f"OUTER{n // 70}|INNER{n // 7}|F{n}": f"value{n}" for n in range(140)}
    explore(lexicon_of([("e", pairs)]), "#entry=e").pdf(format="A4", path=tmp_path / "a.pdf")
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "a.pdf", "-"], text=True)
    assert "value0" in text.split("\f")[0]
    # A sliced line would be on two pages.
    assert re.findall(r"F(\d+) +value\1\b", text) == [str(n) for n in range(140)]


def test_a_phone_gives_most_of_its_screen_to_the_entry(explore):
    classes = [Node("word", (), {}), *(Node(f"c{n}", ("word",), {}) for n in range(30))]
    page = explore(Hierarchy(classes, [Node("e", ("c0",), {"A": "x"})]), "#entry=e")
    page.set_viewport_size({"width": 390, "height": 700})
    assert page.locator("main").bounding_box()["height"] > 600
    assert not page.is_visible("nav")
    page.click("#to-tree")
    page.click("nav >> text=c29")
    page.wait_for_selector("h1:has-text('c29')")
    assert not page.is_visible("nav")
