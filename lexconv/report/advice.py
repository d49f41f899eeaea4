"""Judges how well new entries fit among the old ones, and suggests values that they lack."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from lexconv.errors import first_few
from lexconv.filing.completion import Predictions
from lexconv.filing.postings import Postings, keys_of
from lexconv.filing.word_patterns import NEARLY_ALL, Supplied
from lexconv.model import Hierarchy, Pairs, Path, Value, paths
from lexconv.model.inheritance import class_pairs
from lexconv.model.notation import to_text
from lexconv.model.placement import Placement
from lexconv.model.references import referenced_paths
from lexconv.report.audit.columns import Cells
from lexconv.report.wording import visible

#: An entry fits badly if it states more than this share of the old entries do, and then some.
_USUAL_SHARE = 0.95
#: A column is closed, and a new value in it odd, if one cell in this many is the only such.
_CLOSED = 20
_FEWEST_NEIGHBOURS = 5
#: The share of an entry's neighbours that agree on a value for it to be suggested.
_AGREED = 0.5
_MOST_NAMED = 4


class Sample(NamedTuple):
    """What each of `size` old entries would state. `costs` may work that out as it is read."""

    size: int
    costs: Iterable[int]

    def usual(self, ceiling: int) -> int:
        """Give what old entries seldom exceed, or `ceiling` as soon as it is known to be no less.

        >>> Sample(3, [2, 1, 1]).usual(5), Sample(3, [2, 1, 1]).usual(1)
        (2, 1)
        """
        rank = int(_USUAL_SHARE * self.size)
        seen, high = [], 0
        for cost in self.costs:
            seen.append(cost)
            if (high := high + (cost >= ceiling)) >= self.size - rank:
                return ceiling
        return sorted(seen)[rank]


class Suggestion(NamedTuple):
    """`value` is None where the similar entries have no usual one."""

    path: Path
    value: Value | None
    evidence: str


class Filed(NamedTuple):
    """`class_name` is None where not even the root suits. `misfit` says why the fit is bad."""

    entry: str
    class_name: str | None
    stated: int
    overridden: list[Path]
    misfit: list[str]
    suggestions: list[Suggestion]
    #: The forms that the entry was given by prediction, with `complete`.
    predicted: tuple[Suggestion, ...] = ()
    #: The values that it was given after the pattern of a grammar's lexicon.
    supplied: tuple[Suggestion, ...] = ()

    def lines(self) -> Iterator[str]:
        place = "no class" if self.class_name is None else self.class_name
        overrides = (
            f", overriding {first_few([*map(paths.label, self.overridden)], _MOST_NAMED)}"
            if self.overridden
            else ""
        )
        yield f"{self.entry}: under {place}, stating {self.stated:,}{overrides}"
        if self.misfit:
            yield f"  fits badly: {'; '.join(self.misfit)}"
        for path, value, evidence in self.suggestions:
            guess = "" if value is None else f", perhaps {visible(value)}"
            yield f"  missing {paths.label(path)}{guess}: {evidence}"
        for remark, given in (("predicted", self.predicted), ("supplied", self.supplied)):
            for path, value, evidence in given:
                yield f"  {remark} {paths.label(path)} = {visible(value or '')}: {evidence}"

    def as_json(self) -> dict[str, Any]:
        return {
            "entry": self.entry,
            "class": self.class_name,
            "stated": self.stated,
            "overridden": list(map(paths.label, self.overridden)),
            "misfit": self.misfit,
            "suggestions": list(map(_record, self.suggestions)),
            "predicted": list(map(_record, self.predicted)),
            "supplied": list(map(_record, self.supplied)),
        }


def _record(suggestion: Suggestion) -> dict[str, str | None]:
    path, value, evidence = suggestion
    text = None if value is None else to_text(value)
    return {"path": paths.label(path), "value": text, "evidence": evidence}


def with_predictions(
    filed: Filed, predictions: Predictions, cells: list[Path], *, are_filled_in: bool
) -> Filed:
    """Put the predictions in the place of any other suggestions for the `cells` of word forms."""
    forms = [Suggestion(path, each.value, each.evidence()) for path, each in predictions.items()]
    others = [
        each._replace(value=None) if each.path in cells else each
        for each in filed.suggestions
        if each.path not in predictions
    ]
    if are_filled_in:
        return filed._replace(suggestions=others, predicted=tuple(forms))
    return filed._replace(suggestions=[*others, *forms])


def with_supplied(filed: Filed, supplied: list[Supplied]) -> Filed:
    """Add the values that follow the lexicon's pattern."""
    values = (Suggestion(p, v, _share(count, total, "its like")) for p, v, count, total in supplied)
    return filed._replace(supplied=tuple(values))


def judged(
    hierarchy: Hierarchy,
    lexicon: Hierarchy,
    placements: list[Placement],
    old_costs: Sample,
    forms: list[Path] | None,
) -> list[Filed]:
    """Say for each new entry where it went, whether it fits badly, and what it seems to lack.

    `lexicon` has the old entries and then the new. `old_costs` is what some old ones state.
    `forms` are the paths of the word forms to compare by their patterns, if those are known.
    """
    cells = Cells(lexicon, forms)
    rows, count = cells.patterns(), len(hierarchy.entries)
    # No entry is judged otherwise for a usual cost above its own.
    costs = (max(each.effort - 1, len(each.stated)) for each in placements)
    usual_cost = old_costs.usual(max(costs, default=0))
    neighbourhood = _Neighbourhood(hierarchy, rows[:count], usual_cost)
    return [
        Filed(
            placement.entry.name,
            placement.candidate.name,
            placement.cost,
            placement.overridden,
            list(neighbourhood.misfit(placement, rows[row])),
            [
                suggestion._replace(value=cells.whole(row, suggestion.path, suggestion.value))
                for suggestion in neighbourhood.suggestions(rows[row])
                if not cells.has_otherwise(row, suggestion.path, suggestion.value)
            ],
        )
        for row, placement in enumerate(placements, count)
    ]


class _Neighbourhood:
    """The old entries. A class without members stands for the entries that it is meant for."""

    def __init__(self, hierarchy: Hierarchy, rows: list[Pairs], usual_cost: int) -> None:
        self._usual_cost = usual_cost
        self._has_classes = any(node.features for node in hierarchy.classes)
        held = class_pairs(hierarchy)
        used = {p for node in (*hierarchy.classes, *hierarchy.entries) for p in node.parents}
        meant = [held[n] for n in held if n not in used and not referenced_paths(held[n].values())]
        counts = Counter(chain.from_iterable(map(dict.items, (*rows, *meant, *meant))))
        self._uses = Counter(chain.from_iterable((*rows, *meant)))
        lone = Counter(path for (path, _), count in counts.items() if count == 1)
        self._closed = {p for p, uses in self._uses.items() if uses >= _CLOSED * (1 + lone[p])}
        self._known = {key for pair in counts for key in keys_of(dict([pair]))}
        # A value that one entry alone has predicts nothing, and would keep rows apart.
        distinct = Counter(
            tuple(pair if counts[pair] > 1 else (pair[0], None) for pair in row.items())
            for row in (*rows, *meant)
        )
        self._rows: list[dict[Path, Value | None]] = list(map(dict, distinct))
        self._weights = np.array(list(distinct.values()))
        self._pairs = Postings(
            keys_of({p: v for p, v in row.items() if v is not None}) for row in self._rows
        )
        self._paths = Postings(self._rows)
        self._suggested: dict[object, list[Suggestion]] = {}

    def misfit(self, placement: Placement, pairs: Pairs) -> Iterator[str]:
        if placement.candidate.name is None:
            yield "it lacks or contradicts something in every class"
        elif self._has_classes and len(placement.stated) == len(pairs) > self._usual_cost:
            yield "it inherits nothing"
        elif self._has_classes and placement.effort > self._usual_cost + 1:
            yield f"old entries seldom state more than {self._usual_cost:,}"
        unknown = [paths.label(path) for path in pairs if path not in self._uses]
        unknown += [
            f"{paths.label(path)} = {visible(pairs[path])}"
            for path, key in keys_of(pairs)
            if path in self._closed and (path, key) not in self._known
        ]
        if unknown:
            yield f"no other entry has {first_few(unknown, _MOST_NAMED)}"

    def suggestions(self, pairs: Pairs) -> list[Suggestion]:
        keys = frozenset(key for key in keys_of(pairs) if key in self._pairs)
        outline = keys, frozenset(pairs)
        if outline not in self._suggested:
            # A shared value outweighs any number of shared paths.
            agreement = self._pairs.counts(keys)
            likeness = agreement * (len(pairs) + 1) + self._paths.counts(pairs)
            near = np.flatnonzero(likeness == likeness.max())
            if agreement.max() < len(keys):
                order = np.argsort(-likeness, kind="stable")
                enough = np.searchsorted(np.cumsum(self._weights[order]), _FEWEST_NEIGHBOURS)
                near = np.flatnonzero(likeness >= likeness[order[: enough + 1][-1]])
            self._suggested[outline] = list(self._missed(pairs, near.tolist()))
        return self._suggested[outline]

    def _missed(self, pairs: Pairs, near: list[int]) -> Iterator[Suggestion]:
        total = int(self._weights[near].sum())
        values: dict[Path, Counter[Value | None]] = {}
        for number in near:
            for path, value in self._rows[number].items():
                if path not in pairs:
                    values.setdefault(path, Counter())[value] += int(self._weights[number])
        for path, counts in values.items():
            if counts.total() >= NEARLY_ALL * total:
                usual = [(v, count) for v, count in counts.most_common(4) if v is not None][:3]
                if usual and usual[0][1] > _AGREED * total:
                    yield Suggestion(path, usual[0][0], _share(usual[0][1], total, "it"))
                else:
                    examples = ", ".join(visible(value) for value, _ in usual)
                    what = f"one, such as {examples}" if examples else "one"
                    yield Suggestion(path, None, _share(counts.total(), total, what))


def _share(count: int, total: int, what: str) -> str:
    if total == 1:
        return f"the most similar entry has {what}"
    return f"{count:,} of the {total:,} most similar entries have {what}"
