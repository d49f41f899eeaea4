import pytest

from lexconv.formats.datr import evaluator


@pytest.fixture
def low_limits(monkeypatch):
    """Generated theories often run away, and the real limits would make that slow to find."""
    monkeypatch.setattr(evaluator, "MAX_GROWTH", 40)
    monkeypatch.setattr(evaluator, "MAX_STEPS", 5000)
