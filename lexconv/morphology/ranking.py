"""Decides a word's cells together, by weighing the forms that analogies propose for each.

A proposal's odds are the exponential of its weighted measures, and a form has the odds of all its
proposals. In the first round they start from given forms. In the second they also start from the
first round's guesses, so that a paradigm comes to agree.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import log
from typing import NamedTuple

import numpy as np

from lexconv.morphology.analogies import Analogy, analogies
from lexconv.morphology.likeness import Numbers
from lexconv.morphology.models import Models
from lexconv.morphology.routes import NAME, Route
from lexconv.morphology.voting import Voters
from lexconv.morphology.weights import WEIGHTS
from lexconv.morphology.words import Forms

#: A cell is predicted from so many given forms besides the name, and from so many guessed ones.
_MOST_GIVEN, _MOST_GUESSED = 4, 3
#: A route's say in the consensus falls with its distance, and is this much less if it is borrowed.
_BORROWED = 0.1
#: A guess of the first round that is this sure needs no second.
_SETTLED = 0.93
#: The weights are for small tables. In a large one, the vote counts for this much more.
_TRUST = 0.5
_WEIGHTS = np.array(list(WEIGHTS.values())).T


class Proposal(NamedTuple):
    form: str
    route: Route
    analogy: Analogy
    #: The form that was changed, as it is spelt.
    source: str
    measures: list[float]


class Guess(NamedTuple):
    """The likeliest form for a cell, by its strongest proposal."""

    proposal: Proposal
    chance: float


#: Is shown each decision: its round, the cell, the proposed forms, and their rows of measures.
Observer = Callable[[int, int, list[str], Numbers], None]


class Paradigm:
    """Works out the forms of one word."""

    def __init__(
        self, models: Models, given: Forms, voters: Voters, observer: Observer | None = None
    ) -> None:
        self._models, self._given, self._voters, self._observer = models, given, voters, observer
        self._own_runs = models.runs_in(given)
        self._own_vowels = models.vowel_pairs.of(given.values())
        self._withheld_runs = models.runs_in(voters.withheld)
        self._fit = cache(self._fit_in_cell)
        #: The first round's guesses, and how many of them have each run of sounds.
        self._guesses: dict[int, Guess] = {}
        self._guessed_runs: dict[str, float] = defaultdict(float)

    def guesses(self, cells: Sequence[int]) -> dict[int, Guess]:
        """Give a guess for each of the cells to which any known change leads."""
        proposals = {cell: self._from_given(cell) for cell in cells}
        self._guesses = {cell: self._best(0, cell, own) for cell, own in proposals.items() if own}
        for proposal, chance in self._guesses.values():
            for run in self._models.runs(proposal.form):
                self._guessed_runs[run] += chance
        found = {}
        for cell in cells:
            if cell in self._guesses and self._guesses[cell].chance >= _SETTLED:
                found[cell] = self._guesses[cell]
            elif own := proposals[cell] + self._from_guesses(cell):
                found[cell] = self._best(1, cell, own)
        return found

    def _from_given(self, cell: int) -> list[Proposal]:
        given, known = self._given, self._models.routes
        routes = known.direct(cell, given, _MOST_GIVEN) + known.borrowed(cell, given)
        routes += [Route(NAME, NAME, cell)] * (NAME in given)
        return [each for r in routes for each in self._proposals(r, cell, given[r.source], 1)]

    def _from_guesses(self, cell: int) -> list[Proposal]:
        guesses, known = self._guesses, self._models.routes
        near = known.direct(cell, guesses, 3 * _MOST_GUESSED)
        near.sort(key=lambda r: known.distances[cell, r.source] - 2 * log(guesses[r.source].chance))
        found: list[Proposal] = []
        for route in near[:_MOST_GUESSED] + known.borrowed(cell, guesses):
            proposal, chance = guesses[route.source]
            found += self._proposals(route, cell, proposal.form, chance)
        return found

    def _proposals(self, route: Route, cell: int, form: str, chance: float) -> Iterable[Proposal]:
        source, old, new = route
        routes, is_borrowed = self._models.routes, new != cell
        for is_underlying, (changes, written, spelt) in enumerate(self._models.writings):
            column = changes.between(old, new)
            if not len(column.lexemes):
                return
            apart = routes.features_apart(cell) if is_borrowed else None
            of_route = [
                1,
                source == NAME,
                log(chance),
                is_underlying,
                len(self._models.writings) - 1,
                log(routes.distances[new, old]),
                log(len(column.lexemes)),
                len(column.ends.changes) / len(column.lexemes),
                is_borrowed,
                apart[new] if apart else 0,
                apart[source] if apart else 0,
            ]
            votes = self._voters.votes_from(old, form).take(column.lexemes, axis=1)
            for each in analogies(changes, column, written(form), votes):
                yield Proposal(spelt(each.form), route, each, form, of_route + _measures(each))

    def _best(self, round_: int, cell: int, proposals: list[Proposal]) -> Guess:
        of_forms = self._consensus(cell, proposals)
        for form, measures in of_forms.items():
            measures += self._fit(cell, form)
            measures.append(self._novelty(cell, form) if round_ else 0)
        rows = np.array([each.measures + of_forms[each.form] for each in proposals])
        if self._observer:
            self._observer(round_, cell, [each.form for each in proposals], rows)
        shares = np.log([each.analogy.end.share for each in proposals])
        scores = rows @ _WEIGHTS[round_] + _TRUST * self._models.abundance * shares
        odds = np.exp(np.clip(scores, -50, 50)).tolist()
        totals = dict.fromkeys(of_forms, 0.0)
        for proposal, own in zip(proposals, odds, strict=True):
            totals[proposal.form] += own
        form = max(totals, key=totals.__getitem__)
        strongest = max(range(len(odds)), key=lambda n: odds[n] * (proposals[n].form == form))
        # The odds that no proposal is right are 1.
        return Guess(proposals[strongest], totals[form] / (1 + sum(odds)))

    def _consensus(self, cell: int, proposals: list[Proposal]) -> dict[str, list[float]]:
        """Measure each form by its shares on the routes from given forms, and from guessed ones."""
        shares: dict[str, dict[Route, float]] = defaultdict(dict)
        says: tuple[dict[Route, float], ...] = {}, {}
        for form, route, (_, _, end, start), _, _ in proposals:
            shares[form][route] = max(shares[form].get(route, 0), end.share * start.share)
            if route not in (own := says[route.source not in self._given]):
                distance = float(self._models.routes.distances[route.new, route.old])
                own[route] = (1 if route.new == cell else _BORROWED) / (distance + 0.5)
        found = {form: [log(len(own)), log(1 + len(says[0]))] for form, own in shares.items()}
        for own in says:
            total = sum(own.values()) or 1
            for form, of_form in shares.items():
                mean = mean_log = 0.0
                for route, say in own.items():
                    share = of_form.get(route, 0)
                    mean += say * share
                    mean_log += say * log(share + 0.02)
                found[form] += mean / total, mean_log / total
        return found

    def _fit_in_cell(self, cell: int, form: str) -> list[float]:
        """Measure how far a form's runs of sounds are those of its word or of its cell."""
        models = self._models
        in_cell, withheld = models.runs_at(cell), self._voters.withheld.get(cell)
        own = models.runs(withheld) if withheld else ()
        strange, unheard, rare = [0, 0, 0], [0, 0, 0], 0.0
        for run in models.runs(form):
            if run in self._own_runs:
                continue
            if count := in_cell.get(run, 0) - (run in own):
                rare += 1 / count
            else:
                strange[len(run) - 2] += 1
                unheard[len(run) - 2] += models.all_runs.get(run, 0) == (run in self._withheld_runs)
        edges = (f"^{form[0]}", *(f"{form[-size:]}$" for size in (1, 2, 3)))
        total = models.bearers[cell] - bool(withheld) + 1
        usual = sum(log((in_cell.get(run, 0) - (run in own) + 0.5) / total) for run in edges)
        counts = [log(1 + count) for count in (*strange, *unheard, rare)]
        pairs = models.vowel_pairs.of([form]) - self._own_vowels
        clash = max((models.vowel_pairs.clashes.get(pair, 0) for pair in pairs), default=0)
        return [*counts, usual / len(edges), clash, form in self._given.values()]

    def _novelty(self, cell: int, form: str) -> float:
        """Count the runs of sounds that not even the word's other guessed forms have."""
        models, first = self._models, self._guesses.get(cell)
        own = models.runs(first.proposal.form) if first else ()
        in_cell, withheld = models.runs_at(cell), self._voters.withheld.get(cell)
        hidden = models.runs(withheld) if withheld else ()
        total = 0.0
        for run in models.runs(form):
            if run not in self._own_runs and in_cell.get(run, 0) == (run in hidden):
                others = self._guessed_runs.get(run, 0) - (
                    first.chance if first and run in own else 0
                )
                total += 1 / (1 + 4 * others)
        return log(1 + total)


def _measures(analogy: Analogy) -> list[float]:
    _, column, end, start = analogy
    last, first = column.ends.changes[end.numbers[0]], column.starts.changes[start.numbers[0]]
    edits = len(last.edits) + len(first.edits)
    dropped, added = len(last.old) + len(first.old), len(last.new) + len(first.new)
    return [
        log(end.votes),
        log(end.share),
        log(end.coverage),
        end.unanimity,
        log(start.share),
        log(start.coverage),
        start.unanimity,
        end.missed + start.missed,
        edits,
        log(1 + dropped),
        log(1 + added),
        not (edits or dropped or added),
    ]
