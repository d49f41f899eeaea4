"""What depends on the browser, in Debian's Firefox. Playwright can only drive its own build."""

import shutil
import socket

import pytest

import lexconv
from tests.datr.sound_theories import in_slots
from tests.views.test_explorer_history import OPEN_IN_TURN, WORDS

FIREFOX = shutil.which("firefox-esr")
TOP_OF_W590 = """[...document.querySelectorAll("main a")]
  .find((link) => link.textContent === "w590").getBoundingClientRect().top"""

pytestmark = pytest.mark.skipif(not FIREFOX, reason="firefox-esr is not on PATH")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = str(tmp_path_factory.mktemp("firefox") / "gecko.log")
    running = Marionette(bin=FIREFOX, port=port, headless=True, gecko_log=log)
    running.start_session()
    running.timeout.implicit = running.timeout.script = 120
    yield running
    running.cleanup()


def open_at(firefox, hierarchy, file, address):
    lexconv.write(hierarchy, file)
    firefox.navigate(file.as_uri() + address)


def value(firefox, expression):
    return firefox.execute_script(f"return {expression}", sandbox=None)


def with_text(firefox, tag, text):
    return firefox.find_element("xpath", f"//{tag}[normalize-space() = '{text}']")


def test_the_place_outlasts_sixty_views_and_a_reload(firefox, tmp_path):
    open_at(firefox, WORDS, tmp_path / "a.html", "#class=noun")
    with_text(firefox, "button", "700 more…").click()
    value(firefox, 'document.querySelector("main").scrollBy(0, 400)')
    place = value(firefox, TOP_OF_W590)
    value(firefox, f"({OPEN_IN_TURN})(60)")
    assert value(firefox, TOP_OF_W590) == place
    value(firefox, 'location.hash = "entry=w1"')
    with_text(firefox, "h1", "w1")
    firefox.refresh()
    firefox.go_back()
    with_text(firefox, "h1", "noun")
    assert value(firefox, TOP_OF_W590) == place


def test_the_sketch_search_and_escape(firefox, tmp_path):
    from marionette_driver.keys import Keys

    open_at(firefox, in_slots(), tmp_path / "a.html", "#sketch")
    assert with_text(firefox, "td", "ev-ler-imiz-den").is_displayed()
    box = firefox.find_element("id", "search")
    box.send_keys("sokağa" + Keys.ESCAPE)
    assert firefox.find_element("css selector", "main li").text == "sokak sokağa (sg|none|dat)"
    assert box.get_property("value") == "sokağa"
    assert value(firefox, "document.activeElement.role") == "treeitem"
