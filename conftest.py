"""The examples in the source's docstrings name the samples as the manual does."""

import pytest


@pytest.fixture(autouse=True)
def examples_run_in_the_checkout(request, monkeypatch):
    if isinstance(request.node, pytest.DoctestItem):
        monkeypatch.chdir(request.config.rootpath)
