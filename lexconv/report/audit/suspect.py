"""Holds one finding of the audit."""

from collections.abc import Iterable
from typing import NamedTuple

from lexconv.model import Node, Path, Value, paths
from lexconv.model.notation import to_text
from lexconv.report.wording import visible


class Suspect(NamedTuple):
    """A doubtful cell. `position` is the entry's, and `score` the estimated chance of a mistake.

    `value` is None where the entry lacks the path. `expected` is None where it should lack it,
    or should have a value that cannot be guessed. `class_name` is the class of the hierarchy that
    best shows the mistake; for a flat lexicon it describes the entries that show it.
    An exact finding has a `claim`, which says what is wrong, and the score 1.
    """

    position: int
    entry: str
    path: Path
    value: Value | None
    expected: Value | None
    score: float
    class_name: str
    evidence: str
    file: str = ""
    line: int = 0
    claim: str = ""
    #: Names the rule behind an exact finding, such as "repeated entries".
    kind: str = ""

    def finding(self) -> str:
        """Such as `GENDER is masc, expected fem`."""
        if self.claim:
            return self.claim
        found = "missing" if self.value is None else visible(self.value)
        wanted = "some value" if self.value is None else "no value"
        if self.expected is not None:
            wanted = visible(self.expected)
        return f"{paths.label(self.path)} is {found}, expected {wanted}"

    def place(self) -> str:
        """Give the start of a message, such as `lexicon.tdl:12: `, if the place is known."""
        return f"{self.file}:{self.line}: " if self.line else ""

    def as_json(self) -> dict[str, str | float | None]:
        """Give the finding as a JSON object."""
        return {
            "entry": self.entry,
            "path": paths.label(self.path),
            "value": None if self.value is None else to_text(self.value),
            "expected": None if self.expected is None else to_text(self.expected),
            "score": self.score,
            "class": self.class_name,
            "evidence": f"{self.place()}{self.claim}; {self.evidence}"
            if self.claim
            else self.evidence,
        }


def by_kind(findings: Iterable[Suspect]) -> dict[str, list[Suspect]]:
    """Group the exact findings, and leave out the others."""
    groups: dict[str, list[Suspect]] = {}
    for finding in findings:
        if finding.kind:
            groups.setdefault(finding.kind, []).append(finding)
    return groups


def exact_finding(
    position: int, entry: Node, path: Path, expected: Value | None, claim: str, evidence: str
) -> Suspect:
    """Make a finding that rests on a rule and not on a prediction."""
    cell = (position, entry.name, path, entry.features[path], expected)
    return Suspect(*cell, 1.0, "all entries", evidence, entry.file, entry.line, claim)
