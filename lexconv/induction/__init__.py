"""Induces a hierarchy over a flat lexicon. `methods` lists the ways to do so."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lexconv.induction.dispatch import induce as induce
    from lexconv.induction.settings import Progress as Progress
    from lexconv.induction.settings import Settings as Settings

# Each is imported at its first use, so that `lexconv --help` can read `methods` without them.
_HOMES = {"induce": "dispatch", "Progress": "settings", "Settings": "settings"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
