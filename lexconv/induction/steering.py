"""The paths that --local, --prefer and --defer name. Where they overlap, that is their rank."""

from typing import NamedTuple

from lexconv.errors import LexconvError, Problem
from lexconv.induction.settings import Settings
from lexconv.model import DOC, TYPE, Hierarchy, Path
from lexconv.model.patterns import resolve


class Steering(NamedTuple):
    """No path is in two of the lists, and the declared type is in none."""

    local: list[Path]
    prefer: list[Path]
    defer: list[Path]
    warnings: list[Problem]


def steering(settings: Settings, lexicon: Hierarchy) -> Steering:
    """Raises LexconvError for each pattern that another option leaves without effect."""
    required = settings.required_local - {TYPE} | {DOC}
    found = Steering(sorted(required), [], [], [])
    known = lexicon.paths() if settings.local or settings.prefer or settings.defer else []
    claims: dict[Path, str] = {}
    faults = []
    for option, patterns, taken in (
        ("--local", settings.local, found.local),
        ("--prefer", settings.prefer, found.prefer),
        ("--defer", settings.defer, found.defer),
    ):
        earlier = claims.copy()
        for pattern in patterns:
            given = f"{option} {pattern}"
            named = [path for path in resolve(option, pattern, known) if path != TYPE]
            if not named:
                if option != "--prefer":
                    faults.append(f"{given} cannot hold: declared types are always split on first")
            elif all(path in earlier for path in named):
                faults.append(f"{given} contradicts {earlier[named[0]]}: give only one of them")
            elif option != "--local" and required.issuperset(named):
                message = f"{given} has no effect: the output format keeps it in the entries"
                found.warnings.append(Problem(message, severity="warning"))
            taken += (path for path in named if path not in claims and path not in required)
            claims = dict.fromkeys(named, given) | claims
    if faults:
        raise LexconvError(*faults)
    # Two words may share a stem, but that makes no class.
    found.local.extend(lexicon.hidden)
    return found
