"""When to stop: what a class must be worth, and how many there may be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf, log, sqrt
from typing import NamedTuple

from lexconv.induction.settings import Settings
from lexconv.model import Path, paths

USUAL_EFFORT = 10
#: Nobody keeps a hierarchy with fewer entries than this for each class, unless it is small.
_ENTRIES_A_CLASS = 12
_SMALL_HIERARCHY = 80
#: The share of the classes that is kept for cross classes and their joins.
_CROSS_SHARE = 0.08
#: What a class with the usual evidence must save, times the square root of the lexicon's pairs.
_SAVING = 0.35
#: Twice the evidence makes up for a saving smaller by two to this power.
_EVIDENCE_POWER = 1.5
#: The share of the usual evidence without which no saving is enough.
_LEAST_EVIDENCE = 0.1
#: Below this many entries, evidence is scarce: less is asked for, and two entries make a class.
_SMALL_LEXICON = 100
#: Entries of this many pairs, mostly this many features deep, are signs expanded from a grammar.
_WHOLE_SIGN, _SIGN_DEPTH = 180, 3


class Merit(NamedTuple):
    """What a partition says about other attributes in nats, the pairs it saves, and its size."""

    evidence: float
    saved: int
    classes: int


@dataclass(frozen=True)
class Limits:
    #: The fewest entries in a class: on the main line; for a type or a preferred value; in a join.
    least: int
    least_given: int
    least_joined: int
    #: The most classes: in all; on the main line; for types and preferred values.
    most: float
    main_line: float
    most_given: float
    #: Whether the user chose the number, which is then used up.
    is_asked: bool
    #: The nats that it takes to point a class out, and the pairs that such a class must save.
    usual_evidence: float
    saving: float
    least_evidence: float
    #: The pairs that a cross class must save, where it is no dimension.
    bundle: float
    whole_signs: bool
    #: The share of a class's members that its new subclasses must hold together.
    least_covered: float = 0.7

    def pays(self, merit: Merit) -> bool:
        """Whether a partition is made. Evidence and saving make up for each other."""
        classes = max(2, merit.classes)
        evidence, saved = merit.evidence / classes, merit.saved / classes
        worth = saved * (evidence / self.usual_evidence) ** _EVIDENCE_POWER
        return evidence >= self.least_evidence and (not self.saving or worth >= self.saving)

    def for_paradigms(self, settings: Settings) -> "Limits":
        """Give the limits under which each paradigm that recurs gets a class."""
        least = max(2, settings.min_members or 2)
        return replace(
            self, least=least, least_evidence=0, saving=0, least_covered=0, whole_signs=False
        )

    def without_evidence(self) -> "Limits":
        return replace(self, least_evidence=0)


def look_like_signs(entries: int, pairs: int, used: Sequence[Path]) -> bool:
    """Tell expanded signs from the rows of a table, which may have as many columns."""
    deep = sum(len(paths.split(path)) >= _SIGN_DEPTH for path in used)
    return pairs >= _WHOLE_SIGN * entries and 2 * deep > len(used)


def limits_for(
    settings: Settings, entries: int, pairs: int, types: int, whole_signs: bool
) -> Limits:
    """Work out the limits for a lexicon of this size, with this many declared types."""
    effort = (USUAL_EFFORT if settings.effort is None else settings.effort) / USUAL_EFFORT
    usual = inf if whole_signs else max(_SMALL_HIERARCHY, entries // _ENTRIES_A_CLASS) + types
    most = (settings.max_classes or usual * effort) if effort else 0
    reserve = _CROSS_SHARE * most if settings.shape == "multiple" and most < inf else 0
    evidence = log(entries + 1) * sqrt(min(1, entries / _SMALL_LEXICON))
    # Who names a number of classes gets the best that many, as far as there is any evidence.
    saving = 0 if whole_signs or settings.max_classes else _SAVING * sqrt(pairs)
    return Limits(
        least=max(2, settings.min_members or 0)
        if settings.min_members
        else (2 if whole_signs or entries < _SMALL_LEXICON else 3),
        least_given=max(2, settings.min_members or 2),
        least_joined=settings.min_members or 1,
        most=most,
        main_line=most - int(reserve),
        most_given=settings.max_classes or inf,
        is_asked=bool(settings.max_classes),
        usual_evidence=evidence,
        saving=saving / (effort or 1) ** 2,
        least_evidence=evidence * _LEAST_EVIDENCE * (3 if whole_signs else 1) / (effort or 1),
        bundle=4 + pairs / entries / 4,
        whole_signs=whole_signs,
    )
