import pytest

import lexconv
from tests.browser import CHROMIUM, browser


@pytest.fixture(scope="module")
def chromium():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH")
    with browser() as running:
        yield running


@pytest.fixture
def explore(chromium, tmp_path):
    """Opens a hierarchy's page, which must neither fail nor ask for anything."""
    page = chromium.new_page()
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", faults.append)
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request))

    def open_at(hierarchy, address="", **options):
        lexconv.write(hierarchy, tmp_path / "a.html", **options)
        page.goto((tmp_path / "a.html").as_uri() + address)
        return page

    yield open_at
    page.close()
    assert faults == []
