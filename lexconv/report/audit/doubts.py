"""Turns the cells that differ from their prediction into findings, where the evidence is good."""

from collections.abc import Iterator
from itertools import islice

from lexconv.model import Hierarchy, Path, Value
from lexconv.model.references import referenced_paths
from lexconv.model.values import same_value
from lexconv.report.audit.columns import Cells
from lexconv.report.audit.evidence import Explainer, expected_value
from lexconv.report.audit.prediction import Predictor
from lexconv.report.audit.scoring import Candidate, candidates
from lexconv.report.audit.suspect import Suspect

#: A column of more entries, with a new value in every other one, holds free text.
_MOST_CLOSED = 64
_Cell = tuple[Path, Value | None, Value | None]


def doubts(
    hierarchy: Hierarchy, cells: Cells, words: set[Path], known: list[Suspect], limit: int | None
) -> list[Suspect]:
    """List the doubtful cells that are not `known`. The paths `words` hold tokens or meanings."""
    predictor = Predictor([entry.name for entry in hierarchy.entries], cells.columns)
    explainer = Explainer(hierarchy, predictor)
    reported = {(suspect.position, suspect.path) for suspect in known}
    waiting = (
        (candidate, cell)
        for candidate, cell in _differing(cells, candidates(predictor), words)
        if (candidate.row, cell[0]) not in reported
    )
    found: list[Suspect] = []
    while batch := dict(islice(waiting, None if limit is None else limit - len(found))):
        reasons = {c: explainer.explain(c) for c in sorted(batch, key=lambda c: c.source)}
        for candidate, cell in batch.items():
            if reason := reasons[candidate]:
                entry = hierarchy.entries[candidate.row]
                score = round(candidate.odds / (1 + candidate.odds), 4)
                place = (entry.file, entry.line)
                found.append(Suspect(candidate.row, entry.name, *cell, score, *reason, *place))
    return found


def _differing(
    cells: Cells, ranked: list[Candidate], words: set[Path]
) -> Iterator[tuple[Candidate, _Cell]]:
    """Give each candidate that is not what was expected, with its path, value and repair."""
    for candidate in ranked:
        column = cells.columns[candidate.source]
        value = cells.value(candidate.row, column.path)
        pattern = expected_value(column, candidate.expected)
        expected = cells.whole(candidate.row, column.path, pattern)
        if value is None:
            is_right = cells.has_otherwise(candidate.row, column.path, pattern)
        elif pattern is None:
            is_right = False
        elif expected is None or same_value(value, expected):
            # A form that was merely cut in another place is no mistake.
            is_right = True
        else:
            # Words resemble each other by chance, so one is no repair for another.
            is_open = 2 * len(column.values) > max(len(column.rows), _MOST_CLOSED)
            is_right = column.path in words or (is_open and not referenced_paths([pattern]))
        if not is_right:
            yield candidate, (column.path, value, expected)
