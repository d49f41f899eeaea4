"""Finds the cells of a lexicon that are most likely to be mistakes.

`columns` codes the lexicon as numbers. `prediction` predicts each cell from the `clues` in the
rest of its entry, with a `forest` of decision trees. `scoring` ranks the cells that differ from
their prediction, and `evidence` words the reasons.
"""

from typing import NamedTuple

from lexconv.model import Hierarchy, Path, Value, paths
from lexconv.model.notation import to_text
from lexconv.model.values import same_value
from lexconv.report.wording import visible


class Suspect(NamedTuple):
    """A doubtful cell. `position` is the entry's, and `score` the estimated chance of a mistake.

    `value` is None where the entry lacks the path. `expected` is None where it should lack it,
    or should have a value that cannot be guessed. `class_name` is the class of the hierarchy that
    best shows the mistake; for a flat lexicon it describes the entries that show it.
    """

    position: int
    entry: str
    path: Path
    value: Value | None
    expected: Value | None
    score: float
    class_name: str
    evidence: str

    def finding(self) -> str:
        """Such as `GENDER is masc, expected fem`."""
        found = "missing" if self.value is None else visible(self.value)
        wanted = "some value" if self.value is None else "no value"
        if self.expected is not None:
            wanted = visible(self.expected)
        return f"{paths.label(self.path)} is {found}, expected {wanted}"

    def as_json(self) -> dict[str, str | float | None]:
        """Give the finding as a JSON object."""
        return {
            "entry": self.entry,
            "path": paths.label(self.path),
            "value": None if self.value is None else to_text(self.value),
            "expected": None if self.expected is None else to_text(self.expected),
            "score": self.score,
            "class": self.class_name,
            "evidence": self.evidence,
        }


def suspects(hierarchy: Hierarchy, limit: int | None = None) -> list[Suspect]:
    """List the likely mistakes, likeliest first. The ranking does not depend on the classes."""
    import numpy  # noqa: F401 - only a library that is loaded can be limited
    from threadpoolctl import threadpool_limits

    # On these small matrices threads only wait on each other, and their number could change a sum.
    with threadpool_limits(1):
        return _ranked(hierarchy, limit)


def _ranked(hierarchy: Hierarchy, limit: int | None) -> list[Suspect]:
    from lexconv.report.audit.columns import Cells
    from lexconv.report.audit.evidence import Explainer, expected_value
    from lexconv.report.audit.prediction import Predictor
    from lexconv.report.audit.scoring import Candidate, candidates

    cells = Cells(hierarchy)
    if not cells.columns:
        return []
    names = [entry.name for entry in hierarchy.entries]
    predictor = Predictor(names, cells.columns)
    found: dict[Candidate, tuple[int, str, Path, Value | None, Value | None, float]] = {}
    for candidate in candidates(predictor):
        if len(found) == limit:
            break
        column = cells.columns[candidate.source]
        value, pattern = (
            cells.value(candidate.row, column.path),
            expected_value(column, candidate.expected),
        )
        expected = cells.whole(candidate.row, column.path, pattern)
        if value is None:
            is_right = cells.has_otherwise(candidate.row, column.path, pattern)
        else:
            # A form that was merely cut in another place is no mistake.
            is_right = pattern is not None and (expected is None or same_value(value, expected))
        if not is_right:
            score = round(candidate.odds / (1 + candidate.odds), 4)
            found[candidate] = (
                candidate.row,
                names[candidate.row],
                column.path,
                value,
                expected,
                score,
            )
    explainer = Explainer(hierarchy, predictor)
    reasons = {
        candidate: explainer.explain(candidate)
        for candidate in sorted(found, key=lambda d: d.source)
    }
    return [Suspect(*finding, *reasons[candidate]) for candidate, finding in found.items()]
