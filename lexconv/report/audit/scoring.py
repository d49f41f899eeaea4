"""Estimates for each cell the odds that it is a mistake, such as a misspelt common value."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from lexconv.model import Value
from lexconv.model.references import referenced_paths
from lexconv.model.values import spelling
from lexconv.report.audit.columns import ABSENT, FIRST_COMMON, RARE, Column, Floats
from lexconv.report.audit.prediction import Prediction, Predictor

# How often each slip is made, as against putting in another value of the column.
_LEFT_OUT = 0.2
_PUT_IN = 0.02
_MADE_UP = 0.03
_MISSPELT = 0.3
_OTHER_CELL = 0.3

_LEAST_ODDS = 0.002
_FEWEST_USES = 3

#: A value is at least this many times as frequent as its misspelling.
_TIMES_AS_FREQUENT = 4
_SHORTEST = 3
_CERTAIN = 3000.0


class Candidate(NamedTuple):
    """This cell may be a mistake. `expected` is an outcome of the column numbered `source`."""

    row: int
    source: int
    expected: int
    misspelt: bool
    odds: float


def candidates(predictor: Predictor) -> list[Candidate]:
    """List the doubtful cells, likeliest first.

    One mistake makes its whole row look odd, so the cells of a row share their odds.
    """
    common = {value for column in predictor.columns for value in column.values[: column.common]}
    patterns = {value for value in common if referenced_paths([value])}
    found = [
        candidate
        for source, column in enumerate(predictor.columns)
        if len(column.rows) >= _FEWEST_USES and column.counts[0] < column.entry_count
        for candidate in _in_column(
            source, column, predictor.predict(source), predictor.noise, patterns
        )
    ]
    totals: defaultdict[int, float] = defaultdict(float)
    for candidate in found:
        totals[candidate.row] += candidate.odds
    shared = [d._replace(odds=d.odds / (1 + max(totals[d.row] - d.odds, 0))) for d in found]
    return sorted(shared, key=lambda d: (-float(f"{d.odds:.5g}"), d.row, d.source))


def _in_column(
    source: int, column: Column, prediction: Prediction, noise: float, patterns: set[Value]
) -> Iterator[Candidate]:
    """The odds of a mistake: how much likelier a repaired cell is, times the chance of the slip."""
    rows, outcomes, chances = prediction
    codes = column.cells()[rows]
    slips = _slips(column, chances.shape[1])[outcomes]
    slips[(codes >= 0) & (column.counts[codes] == 1), FIRST_COMMON:] = _MADE_UP
    # A pattern that is rare here and common in another column is the form of the wrong cell.
    rare = enumerate(column.values[column.common :] if patterns else (), column.common)
    slips[np.isin(codes, [code for code, v in rare if v in patterns]), FIRST_COMMON:] = _OTHER_CELL
    typing_slips = np.zeros_like(slips)
    alike = _lookalikes(column)
    for place in np.flatnonzero(np.isin(codes, list(alike))):
        for meant, odds in alike[codes[place]].items():
            typing_slips[place, meant + FIRST_COMMON] = _MISSPELT * odds
    own = chances[np.arange(len(rows)), outcomes]
    repairs = noise * (slips + typing_slips) * chances / own[:, None]
    odds_of_any = repairs.sum(axis=1)
    for place in np.flatnonzero(odds_of_any >= _LEAST_ODDS):
        best = int(np.round(repairs[place] / odds_of_any[place], 9).argmax())
        misspelt = bool(typing_slips[place, best] > slips[place, best])
        yield Candidate(int(rows[place]), source, best, misspelt, float(odds_of_any[place]))


def _slips(column: Column, width: int) -> Floats:
    """slips[observed, meant]: given a slip, the chance that it turns the one into the other."""
    slips = np.full((width, width), 1 / max(len(column.values) - 1, 1))
    slips[RARE] *= np.count_nonzero(column.counts[column.common :] > 1)
    slips[:, ABSENT] = _PUT_IN / len(column.values)
    slips[ABSENT] = _LEFT_OUT
    slips[1:, RARE] = 0
    np.fill_diagonal(slips, 0)
    return slips


def _lookalikes(column: Column) -> dict[int, dict[int, float]]:
    """For a value's code, the common codes that it resembles, and the odds against chance.

    Resemblance means little among short values, or where values often resemble each other.
    """
    texts = [spelling(value) for value in column.values]
    common = [(code, text) for code, text in enumerate(texts[: column.common]) if text]
    near = sum(one_slip_apart(one, other) for _, one in common for _, other in common)
    usual_odds = len(common) ** 2 / near if near else _CERTAIN
    bare_texts = [_bare(text or "") for text in texts]
    found: dict[int, dict[int, float]] = {}
    for meant, model in common:
        bare = bare_texts[meant]
        is_rarer = column.counts * _TIMES_AS_FREQUENT <= column.counts[meant]
        for code in np.flatnonzero(is_rarer).tolist():
            text = texts[code]
            if not text or text == model:
                continue
            if text.strip() == model or (len(bare) > 1 and bare_texts[code] == bare):
                odds = _CERTAIN
            elif one_slip_apart(text, model) and (letters := _letters(model)) >= _SHORTEST:
                odds = min(usual_odds, 6.0**letters / 2)
            else:
                continue
            # One slip is seldom made twice.
            found.setdefault(code, {})[meant] = odds / float(column.counts[code]) ** 2
    return found


def _bare(text: str) -> str:
    return normalize("NFC", "".join(text.split())).casefold()


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def one_slip_apart(one: str, other: str) -> bool:
    """One character added, dropped or changed, or two swapped. Digits are never slips."""
    if abs(len(one) - len(other)) > 1 or one == other:
        return False
    shared = next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    at = min(len(one), len(other)) if shared is None else shared
    one, other = one[at:], other[at:]
    if one[:1].isdigit() or other[:1].isdigit():
        return False
    swapped = one[1:2] + one[:1] + one[2:]
    return other in (one[1:], swapped) or other[1:] in (one, one[1:])
