"""Finds the paths that --local, --prefer and --defer name."""

from collections import Counter
from typing import NamedTuple

from lexconv.errors import LexconvError, Problem
from lexconv.induction.settings import Settings
from lexconv.model import DOC, TYPE, Form, Group, Hierarchy, Path, Value
from lexconv.model.paths import PREDICTED, UNRECORDED
from lexconv.model.patterns import resolve


class Steering(NamedTuple):
    """Holds the paths of each option. No path is in two lists, and the declared type is in none.

    `local` also has the paths that the output format needs in the entries, and the roots of words.
    """

    local: list[Path]
    prefer: list[Path]
    defer: list[Path]
    warnings: list[Problem]


def steering(settings: Settings, lexicon: Hierarchy) -> Steering:
    """Match the options' patterns against the lexicon's paths.

    Where patterns overlap, --local wins over --prefer, and --prefer over --defer. Raises
    LexconvError for a pattern that another option leaves without effect.

    >>> from lexconv.model import ROOT, Node
    >>> lexicon = Hierarchy.flat([Node("Tag", (ROOT,), {"pos": "noun", "gender": "m"})])
    >>> steering(Settings(prefer=("gen*",)), lexicon).prefer
    ['gender']
    """
    required = settings.required_local - {TYPE} | {DOC, PREDICTED}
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
    found.local.extend(root_paths(lexicon))
    return found


def root_paths(lexicon: Hierarchy) -> set[Path]:
    """Find the hidden paths that no rule builds, and that are no affixes, which many words share.

    A root that some words happen to share makes no class.
    """
    values: dict[Path, Counter[Value]] = {path: Counter() for path in lexicon.hidden}
    for entry in lexicon.entries if values else ():
        for path in values.keys() & entry.features.keys():
            values[path][entry.features[path]] += 1
    return {
        path
        for path, own in values.items()
        if path == UNRECORDED
        or (2 * len(own) > own.total() and not any(type(value) in (Form, Group) for value in own))
    }
