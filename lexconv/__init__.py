"""Turn a flat lexicon into an inheritance hierarchy.

The stages are `read`, `flatten`, `induce`, `write` and `verify`. Each command is a function too.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lexconv.errors import LexconvError as LexconvError
    from lexconv.errors import VerificationError as VerificationError
    from lexconv.model import Hierarchy as Hierarchy
    from lexconv.model import Node as Node
    from lexconv.pipeline.add import add as add
    from lexconv.pipeline.commands import audit as audit
    from lexconv.pipeline.commands import check as check
    from lexconv.pipeline.commands import compare as compare
    from lexconv.pipeline.commands import diff as diff
    from lexconv.pipeline.complete import complete as complete
    from lexconv.pipeline.convert import convert as convert
    from lexconv.pipeline.evaluate import evaluate as evaluate
    from lexconv.pipeline.export import export as export
    from lexconv.pipeline.inducing import flatten as flatten
    from lexconv.pipeline.inducing import induce as induce
    from lexconv.pipeline.query import query as query
    from lexconv.pipeline.reading import read as read
    from lexconv.pipeline.update import update as update
    from lexconv.pipeline.writing import write as write
    from lexconv.report.metrics import measure as measure
    from lexconv.verification import verify as verify

# Each is imported at its first use, so that `lexconv --help` loads none of them.
_HOMES = {
    "LexconvError": "errors",
    "VerificationError": "errors",
    "Hierarchy": "model",
    "Node": "model",
    "read": "pipeline.reading",
    "flatten": "pipeline.inducing",
    "induce": "pipeline.inducing",
    "write": "pipeline.writing",
    "verify": "verification",
    "measure": "report.metrics",
    "complete": "pipeline.complete",
    "export": "pipeline.export",
    "update": "pipeline.update",
    **{command: f"pipeline.{command}" for command in ("convert", "evaluate", "query", "add")},
    **dict.fromkeys(("diff", "check", "audit", "compare"), "pipeline.commands"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lexconv' has no attribute {name!r}")
    found = getattr(import_module(f"lexconv.{_HOMES[name]}"), name)
    if not isinstance(found, type):
        found = import_module("lexconv.pipeline.arguments").with_checked_arguments(found)
        # pickle finds a function by its module and name.
        found.__module__ = __name__
    return globals().setdefault(name, found)


def __dir__() -> list[str]:
    return sorted(_HOMES)
