"""Divides the affixes on one side of the stem into slots, each of which realises some dimensions.

Here a prefix is reversed, so that every affix starts at the stem. A slot's morph for a feature is
what the affixes of all cells with that feature start with, after a vowel and after a consonant.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from os.path import commonprefix
from typing import NamedTuple

from lexconv.morphology.alignment import common_end

#: A cell's feature in each dimension, or None.
Values = tuple[str | None, ...]
#: The numbers of the dimensions that a slot realises.
Key = tuple[int, ...]

#: Slots must leave at most this share of the statements, and save this many.
_SHARE_LEFT, _LEAST_SAVED = 0.85, 3
#: The share of the cells that may need an allomorph of their own.
_MOST_IRREGULAR = 0.22
#: The share of a feature's cells that must start alike for it to have a morph there.
_MOST_CELLS = 0.75
_MOST_SLOTS, _MOST_DIMENSIONS, _BEAM = 5, 4, 2


class _Rest(NamedTuple):
    """What is left of a cell's affix, and whether a vowel stands before that."""

    values: Values
    text: str
    follows_vowel: bool


class Slot(NamedTuple):
    key: Key
    #: The morphs that the usual word has, by the features that they realise.
    morphs: dict[Values, set[str]]

    def features(self, values: Values) -> Values | None:
        """Give the features that a cell has for this slot, unless it has none."""
        own = tuple(values[dimension] for dimension in self.key)
        return own if any(own) else None


class _Division(NamedTuple):
    slots: tuple[Slot, ...]
    rests: list[_Rest]
    statements: int
    irregular: int
    #: How many morphs the cells are cut into.
    cuts: int = 0

    def with_slot(
        self,
        slot: Slot,
        rests: list[_Rest],
        statements: int,
        irregular: int,
        empty: Counter[Values],
        cuts: int,
    ) -> "_Division":
        """Add a slot and what it costs. `empty` counts each feature's cells without a morph."""
        # A feature's morph may have two shapes, but not vanish.
        irregular += sum(empty[features] for features, own in slot.morphs.items() if own > {""})
        slots = (*self.slots, slot) if slot.key else self.slots
        costs = self.statements + statements, self.irregular + irregular, self.cuts + cuts
        return _Division(slots, rests, *costs)

    @property
    def used(self) -> set[int]:
        return {dimension for slot in self.slots for dimension in slot.key}


def find_slots(
    affixes: Sequence[tuple[Values, str, bool]], vowels: Collection[str]
) -> tuple[Slot, ...]:
    """Give the slots from the stem outwards, or none if the affixes had better stay whole.

    Each cell comes with its features, its usual affix, and whether that follows a vowel.
    """
    rests = [_Rest(*each) for each in affixes]
    whole = sum(bool(rest.text) for rest in rests)
    beam = [_Division((), rests, 0, 0)] if whole > _LEAST_SAVED else []
    best: _Division | None = None
    for _ in range(_MOST_SLOTS):
        deeper = [_peeled(each, key, vowels) for each in beam for key in _keys(each)]
        scored = [(_closed(each), each) for each in deeper if any(map(any, _morphs(each)))]
        scored.sort(key=lambda pair: _cost(pair[0]))
        if scored and not (best and _cost(best) <= _cost(scored[0][0])):
            best = scored[0][0]
        # A slot for one dimension pays only once the next is found.
        narrow = [each for _, each in scored if all(len(slot.key) == 1 for slot in each.slots)]
        beam = [each for _, each in scored[:_BEAM] if each not in narrow[:_BEAM]] + narrow[:_BEAM]
    if not best:
        return ()
    saves = best.statements <= min(_SHARE_LEFT * whole, whole - _LEAST_SAVED)
    return best.slots if saves and best.irregular <= _MOST_IRREGULAR * whole else ()


def _morphs(division: _Division) -> Iterator[set[str]]:
    return iter(division.slots[-1].morphs.values())


def _cost(division: _Division) -> tuple[int, int, int]:
    """Of two equally short divisions, the one with fewer cuts is better, and then the narrower."""
    width = sum(len(slot.key) ** 2 for slot in division.slots)
    return division.statements + division.irregular, division.cuts, width


def _free(division: _Division) -> Key:
    """List the dimensions that no slot has yet, and that a cell with something left has."""
    left = [rest.values for rest in division.rests if rest.text]
    dimensions = range(len(division.rests[0].values))
    return tuple(d for d in dimensions if d not in division.used and any(v[d] for v in left))


def _keys(division: _Division) -> Iterator[Key]:
    for size in range(1, _MOST_DIMENSIONS + 1):
        yield from combinations(_free(division), size)


def _groups(rests: list[_Rest], key: Key) -> dict[tuple[Values, bool], list[_Rest]]:
    groups = defaultdict(list)
    for rest in rests:
        groups[tuple([rest.values[d] for d in key]), rest.follows_vowel].append(rest)
    return groups


def _peeled(division: _Division, key: Key, vowels: Collection[str]) -> _Division:
    """Take off the morphs of one more slot. A cell that lacks its morph needs one of its own."""
    morphs: dict[Values, set[str]] = defaultdict(set)
    rests, irregular, cuts = [], 0, 0
    empty: Counter[Values] = Counter()
    for (features, _), group in _groups(division.rests, key).items():
        for morph, part in _morphs_of(group, division) if any(features) else [("", group)]:
            morphs[features].add(morph)
            empty[features] += 0 if morph else len(part)
            for rest in part:
                if morph and rest.text.startswith(morph):
                    cuts += 1
                    rest = _Rest(rest.values, rest.text[len(morph) :], morph[-1] in vowels)
                else:
                    irregular += bool(morph)
                rests.append(rest)
    statements = sum(len(own - {""}) for own in morphs.values()) + irregular
    return division.with_slot(Slot(key, morphs), rests, statements, irregular, empty, cuts)


def _morphs_of(group: list[_Rest], division: _Division) -> list[tuple[str, list[_Rest]]]:
    """Give a feature's morph. Failing one, it may have two, by a feature of the slot before."""
    texts = [rest.text for rest in group]
    if not (morph := _shared_start(texts)) and all(texts) and division.slots:
        parts = _groups(group, division.slots[-1].key).values()
        found = [(commonprefix([rest.text for rest in part]), part) for part in parts]
        if len(found) == 2 and all(start and part[2:] for start, part in found):
            return found
    return [(morph, group)]


def _shared_start(texts: list[str]) -> str:
    """Give what most of the texts start with. It must also fit one that has nothing after it."""
    if not all(texts):
        return ""
    start = commonprefix(texts)
    if not start:
        [(first, count)] = Counter(text[0] for text in texts).most_common(1)
        if count >= _MOST_CELLS * len(texts):
            return commonprefix([text for text in texts if text[0] == first])
    return start


def _closed(division: _Division) -> _Division:
    """Put all that is left into a last slot, for the dimensions that are left."""
    if not any(rest.text for rest in division.rests):
        return division
    key = _free(division)
    morphs: dict[Values, set[str]] = defaultdict(set)
    extra: set[tuple[Values, str]] = set()
    irregular = 0
    empty: Counter[Values] = Counter()
    for (features, _), group in _groups(division.rests, key).items():
        texts = Counter(rest.text for rest in group)
        usual = texts.most_common(1)[0][0] if any(features) else ""
        morphs[features].add(usual)
        empty[features] += texts[""]
        irregular += texts.total() - texts[usual]
        extra.update((features, text) for text in texts if text != usual)
    statements = sum(len(own - {""}) for own in morphs.values()) + len(extra)
    cuts = sum(bool(rest.text) for rest in division.rests)
    return division.with_slot(Slot(key, morphs), [], statements, irregular, empty, cuts)


def divided(affix: str, known: Sequence[Collection[str]]) -> tuple[int, ...]:
    """Give the ends of the morphs, one for each slot, that are most like the slots' known ones.

    >>> divided("iden", [{"i"}, {"en"}])
    (1, 4)
    """

    @cache
    def best(slot: int, start: int) -> tuple[int, tuple[int, ...]]:
        if slot == len(known) - 1:
            return _distance(affix[start:], known[slot]), (len(affix),)
        options = []
        exact = [start + len(morph) for morph in known[slot] if affix.startswith(morph, start)]
        for end in (*sorted(exact, reverse=True), *range(start, len(affix) + 1)):
            cost, ends = best(slot + 1, end)
            options.append((cost + _distance(affix[start:end], known[slot]), (end, *ends)))
            if not options[-1][0]:
                break
        return min(options, key=lambda option: option[0])

    return best(0, 0)[1]


def _distance(morph: str, known: Collection[str]) -> int:
    if morph in known:
        return 0
    distances = [len(morph)]
    for other in known:
        start, end = commonprefix([morph, other]), common_end([morph, other])
        # A change of one sound counts as one, and a morph where none is known as more.
        distances.append(max(len(morph), len(other)) - max(len(start), len(end)) + (not other))
    return 1 + min(distances[1:] or distances)


def usual_affixes(
    seen: Mapping[int, Counter[tuple[str, bool]]], values: Sequence[Values]
) -> list[tuple[Values, str, bool]]:
    """Give each cell's commonest affix, on stems of the commoner kind where there are any."""
    kinds: Counter[bool] = Counter()
    for counts in seen.values():
        for (_, follows_vowel), count in counts.items():
            kinds[follows_vowel] += count
    commoner = kinds[True] > kinds[False]
    usual = []
    for cell, counts in sorted(seen.items()):
        total = counts.total()
        best = max(counts, key=lambda each: counts[each] + (each[1] == commoner) * total)
        usual.append((values[cell], best[0], commoner))
    return usual


def add_allomorphs(
    slots: Sequence[Slot], seen: Mapping[int, Counter[tuple[str, bool]]], values: Sequence[Values]
) -> None:
    """Learn other words' morphs from the cells in which just one slot is filled."""
    found = []
    for cell, counts in seen.items():
        own = (slot.morphs.get(slot.features(values[cell]) or (), set()) for slot in slots)
        filled = [morphs for morphs in own if any(morphs)]
        if len(filled) == 1:
            found.append(
                (filled[0], [affix for (affix, _), n in counts.items() if n > 1 and affix])
            )
    for morphs, affixes in found:
        morphs.update(affixes)
