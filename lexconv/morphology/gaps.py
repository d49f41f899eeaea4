"""Fills the gaps of a table, says how far to trust the guesses, and what to ask a speaker next."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexconv.model import Hierarchy, Node, Path
from lexconv.model.values import same_value
from lexconv.morphology.cells import header_features
from lexconv.morphology.columns import form_columns
from lexconv.morphology.likeness import Numbers
from lexconv.morphology.marks import is_unrecorded, predicted_cells, without_predicted
from lexconv.morphology.prediction import Prediction, Predictor
from lexconv.morphology.routes import NAME

#: Known forms are hidden in so many words, or in fewer with so many forms in all. A table with
#: more models has a form hidden for each.
_MOST_TRIALS, _FEWEST_TRIALS, _MOST_HIDDEN = 1000, 6, 600
#: A word's forms are right or wrong together, so they count as at most so many observations.
_OBSERVATIONS = 3
#: The shifts of the log odds that are tried on a table, and how far they spread over tables.
_SHIFTS, _SPREAD = np.linspace(-3, 3, 61), 0.7
_QUESTIONS = 10
#: For each feature, the contents of so many of its fullest columns are examined.
_EXAMINED = 4

Predictions = dict[Path, Prediction]


class Expectation(NamedTuple):
    """Of `forms` that were hidden in some `paradigms`, so many came back right."""

    right_forms: int
    forms: int
    right_paradigms: int
    paradigms: int


class Question(NamedTuple):
    """A form to ask for, with an estimate of how many wrong or missing forms it would settle."""

    word: str
    cell: Path
    settles: float


class Filling(NamedTuple):
    #: For each entry, its guesses that are sure enough.
    guesses: list[Predictions]
    unfilled: int
    #: The columns with guesses that too few words have for any of their forms to be hidden.
    untested: list[Path]
    expectation: Expectation
    questions: list[Question]


def cells_of(lexicon: Hierarchy) -> list[Path]:
    """List the columns of word forms. Some show what features those have, and name the others."""
    if lexicon.dictionary:
        return form_columns(lexicon)
    recorded = list(map(_recorded, lexicon.entries))
    sizes = Counter(path for entry in recorded for path in entry.features)
    uses: Counter[str] = Counter()
    examined = set()
    for path, _ in sizes.most_common():
        if any(uses[feature] < _EXAMINED for feature in header_features(path)):
            uses.update(header_features(path))
            examined.add(path)
    rows = [e.stating({p: v for p, v in e.features.items() if p in examined}) for e in recorded]
    found = set(form_columns(Hierarchy.flat(rows)))
    features = {feature for path in found for feature in header_features(path)}
    asked = {path for entry in lexicon.entries for path in _asked(entry)}
    columns = dict.fromkeys((*(lexicon.layout.columns if lexicon.layout else ()), *lexicon.paths()))
    for path in columns:
        own = header_features(path)
        is_open = path in asked or not sizes[path]
        if (own[1:] and features.issuperset(own)) or (is_open and features.intersection(own)):
            found.add(path)
    return [path for path in columns if path in found]


def _asked(entry: Node) -> list[Path]:
    marked = [path for path, value in entry.features.items() if is_unrecorded(value)]
    return [*marked, *predicted_cells(entry)]


def _recorded(entry: Node) -> Node:
    pairs = without_predicted(entry).features
    return entry.stating({path: value for path, value in pairs.items() if not is_unrecorded(value)})


def fill_gaps(
    lexicon: Hierarchy,
    cells: Sequence[Path],
    min_confidence: float,
    progress: Callable[[str, int, int], None],
) -> Filling:
    """Guess the forms that are asked for, or empty although like words have them."""
    predictor = Predictor(lexicon, cells)
    is_cell = set(cells).__contains__
    guesses: list[Predictions] = []
    gaps: dict[int, list[Path]] = {}
    for row, entry in enumerate(lexicon.entries):
        progress("Predicting", row, len(lexicon.entries))
        asked = list(filter(is_cell, _asked(entry)))
        empty = [path for path in cells if path not in entry.features]
        if lexicon.dictionary:
            # It says which words inflect, and as what part of speech.
            own_paradigms = {path.rpartition("|")[0] for path in filter(is_cell, entry.features)}
            empty = [path for path in empty if path.rpartition("|")[0] in own_paradigms]
        own, found = (
            predictor.gaps_and_guesses(_recorded(entry), asked, empty, row)
            if asked or empty
            else ([], {})
        )
        guesses.append({path: each for path, each in found.items() if is_cell(path)})
        if own:
            gaps[row] = list(dict.fromkeys(own))
    trials: list[_Trial] = []
    patterns = {row: own for row, own in gaps.items() if guesses[row]}
    for trial in _trials(predictor, lexicon.entries, patterns):
        progress("Testing on known forms", len(trials), _MOST_TRIALS)
        trials.append(trial)
    shift = _best_shift(trials)
    for found in guesses:
        for path, each in found.items():
            found[path] = each._replace(confidence=float(_shifted(each.confidence, shift)))
    kept = [{p: g for p, g in found.items() if g.confidence >= min_confidence} for found in guesses]
    models, guessed = predictor.models, set().union(*kept)
    return Filling(
        kept,
        sum(map(len, gaps.values())) - sum(map(len, kept)),
        [path for path in cells if path in guessed and models.bearers[models.numbers[path]] < 2],
        _expectation(trials, shift, min_confidence),
        _questions(predictor, lexicon, gaps, guesses),
    )


#: For each hidden form of a word, the confidence of its guess and whether that was right.
_Trial = list[tuple[float, bool]]


def _trials(
    predictor: Predictor, entries: Sequence[Node], gaps: dict[int, list[Path]]
) -> Iterator[_Trial]:
    """Give known words the gaps that other words have, and predict their forms without them."""
    models, chance = predictor.models, random.Random(0)
    rows, hidden_in_all = list(models.rows), 0
    patterns = chance.sample(list(gaps), len(gaps))
    tried: set[tuple[int, frozenset[int]]] = set()
    for pattern in (patterns * _FEWEST_TRIALS)[:_MOST_TRIALS]:
        wanted = [
            cell for path in gaps[pattern] if models.bearers[cell := models.numbers[path]] > 1
        ]
        if not wanted:
            continue
        bearers = np.flatnonzero(models.has[chance.choice(wanted)]).tolist()
        some = chance.sample(bearers, min(3, len(bearers)))
        model = max(some, key=lambda n: models.has[wanted, n].sum())
        # It keeps as many forms as the other word has, if possible the same ones.
        kept = models.forms_of(_recorded(entries[pattern])).keys() - {NAME}
        own = chance.sample(list(models.whole[model]), len(models.whole[model]))
        own.sort(key=lambda cell: cell not in kept)
        hidden = [c for c in own[min(len(kept), len(own) - 1) :] if models.bearers[c] > 1]
        if not hidden or (model, frozenset(hidden)) in tried:
            continue
        tried.add((model, frozenset(hidden)))
        yield _trial(predictor, rows[model], {models.table.cells[cell] for cell in hidden})
        hidden_in_all += len(hidden)
        if hidden_in_all > max(_MOST_HIDDEN, len(rows)) and len(tried) >= _FEWEST_TRIALS:
            return


def _trial(predictor: Predictor, row: int, hidden: set[Path]) -> _Trial:
    entry = predictor.models.entries[predictor.models.rows[row]]
    word = entry.stating({p: v for p, v in entry.features.items() if p not in hidden})
    found = predictor.fill(word, hidden, (), row)
    return [
        (found[p].confidence, same_value(found[p].value, value)) if p in found else (0.0, False)
        for p, value in entry.features.items()
        if p in hidden
    ]


def _shifted(confidence: float | Numbers, shift: float | Numbers) -> Numbers:
    odds = confidence * np.exp(shift)
    return np.asarray(odds / (odds + 1 - confidence))


def _best_shift(trials: list[_Trial]) -> float:
    """Find by how much the log odds of this table's guesses are too low."""
    scores = -((_SHIFTS / _SPREAD) ** 2) / 2
    for trial in trials:
        confidences, are_right = np.array(trial).T
        chances = _shifted(np.clip(confidences, 0.001, 0.999), _SHIFTS[:, None])
        logs = np.log(np.where(are_right, chances, 1 - chances)).sum(axis=1)
        scores += logs * min(1, _OBSERVATIONS / len(trial))
    return float(_SHIFTS[np.argmax(scores)])


def _expectation(trials: list[_Trial], shift: float, min_confidence: float) -> Expectation:
    """Count the hidden forms whose guesses would have been kept."""
    kept = ([right for c, right in own if _shifted(c, shift) >= min_confidence] for own in trials)
    rights = list(filter(None, kept))
    return Expectation(
        sum(map(sum, rights)), sum(map(len, rights)), sum(map(all, rights)), len(rights)
    )


def _questions(
    predictor: Predictor,
    lexicon: Hierarchy,
    gaps: dict[int, list[Path]],
    guesses: list[Predictions],
) -> list[Question]:
    """A form settles doubts in its word's near cells, and in its column if few words have that."""
    models = predictor.models
    in_word: dict[tuple[int, Path], float] = {}
    in_column: dict[Path, float] = defaultdict(float)
    for row, own in gaps.items():
        doubts = np.array([1 - guesses[row][p].confidence if p in guesses[row] else 1 for p in own])
        cells = [models.numbers[path] for path in own]
        given = list(models.forms_of(_recorded(lexicon.entries[row]))) or [NAME]
        distances = models.routes.distances[cells]
        so_far = distances[:, given].min(axis=1, keepdims=True)
        gains = np.minimum.outer(doubts, doubts) * so_far / (so_far + distances[:, cells])
        np.fill_diagonal(gains, doubts)
        for path, doubt, gain in zip(own, doubts, gains.sum(axis=0), strict=True):
            in_word[row, path] = float(gain)
            in_column[path] += float(doubt) / (2 + models.bearers[models.numbers[path]]) ** 2
    questions: list[Question] = []
    while in_word and len(questions) < _QUESTIONS:
        row, path = max(in_word, key=lambda gap: in_word[gap] + in_column[gap[1]])
        settles = in_word.pop((row, path)) + in_column.pop(path)
        questions.append(Question(lexicon.entries[row].name, path, settles))
        # The answer leaves less to ask about this word.
        for other in gaps[row]:
            if (row, other) in in_word:
                in_word[row, other] /= 4
    return questions
