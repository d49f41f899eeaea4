"""The stem space, after Bonami and Boyé: zones of cells that share a stem in every paradigm."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import log
from os.path import commonprefix
from typing import NamedTuple

from lexconv.morphology.paradigms import Forms
from lexconv.morphology.templates import SEPARATOR, VARIABLES, last_variable

#: Stands for the stem in an ending, such as the `ge_t` of a participle.
STEM = "\x07"

#: Zones and referrals are chosen on this many paradigms, the commonest.
PARADIGMS_COMPARED = 80
_REFINEMENTS = 2


class Zone(NamedTuple):
    cells: tuple[int, ...]
    #: For each paradigm its stem, as a template. None where no cell has the root.
    stems: list[str | None]


class _Cut(NamedTuple):
    """A template, cut before its first variable and after its last."""

    before: str
    core: str
    after: str


def stem_space(paradigms: Sequence[Forms], groups: Sequence[Sequence[int]]) -> list[Zone]:
    """Find the zones of two cells or more in each group. The commonest paradigms come first."""
    cuts = [{cell: _cut(template) for cell, template in each.items()} for each in paradigms]
    zones = []
    for group in groups:
        for cells in _merged(group, cuts[:PARADIGMS_COMPARED]):
            stems = [_shared_stem(cells, each) for each in cuts]
            zones.append(Zone(cells, _refined(cells, stems, paradigms, cuts)))
    return zones


def _cut(template: str) -> _Cut:
    words = SEPARATOR.split(template)[::2]
    if not (first := next((word for word in words if last_variable(word) >= 0), "")):
        return _Cut(words[0], "", "")
    start = next((place for place, unit in enumerate(first) if unit in VARIABLES), 0)
    end = last_variable(first) + 1
    return _Cut(first[:start], first[start:end], first[end:])


def _shared_stem(cells: Sequence[int], cuts: dict[int, _Cut]) -> str | None:
    """The longest stem of all the cells that have the commonest core."""
    own = [cuts[cell] for cell in cells if cell in cuts and cuts[cell].core]
    if not own:
        return None
    cores = [cut.core for cut in own]
    if cores.count(core := cores[0]) < len(cores):
        core = max(dict.fromkeys(cores), key=cores.count)
        own = [cut for cut in own if cut.core == core]
    before = commonprefix([cut.before[::-1] for cut in own])[::-1] if own[0].before else ""
    return before + core + commonprefix([cut.after for cut in own])


def _merged(cells: Sequence[int], cuts: list[dict[int, _Cut]]) -> list[tuple[int, ...]]:
    """Merge zones, the best two first, while that leaves fewer distinct stems and endings."""
    words = [{cell: "".join(cut) for cell, cut in each.items() if cut.core} for each in cuts]

    def cost(zone: tuple[int, ...]) -> int:
        stems = [_shared_stem(zone, each) or STEM for each in cuts]
        endings = {
            (cell, each[cell].replace(stem, STEM))
            for each, stem in zip(words, stems, strict=True)
            for cell in zone
            if cell in each
        }
        return len(set(stems)) + len(endings)

    # Cells that alternate alike in every paradigm belong together, and need not be tried apart.
    alike: dict[object, list[int]] = {}
    for cell in cells:
        own = [each.get(cell, "") for each in words]
        before = len(commonprefix([word for word in own if word]).partition(VARIABLES[0])[0])
        after = len(commonprefix([word[::-1] for word in own if word]).partition(VARIABLES[0])[0])
        afters = (each[cell].after for each in cuts if cell in each and each[cell].core)
        after = min([after, *map(len, afters)])
        alike.setdefault(tuple(word[before : len(word) - after] for word in own), []).append(cell)
    costs = {tuple(zone): cost(tuple(zone)) - (len(zone) == 1) for zone in alike.values()}
    merges = {(a, b): cost(a + b) for a, b in combinations(costs, 2)}
    while merges:
        a, b = max(merges, key=lambda pair: costs[pair[0]] + costs[pair[1]] - merges[pair])
        if costs[a] + costs[b] < (together := merges[a, b]):
            break
        del costs[a], costs[b]
        merges = {pair: n for pair, n in merges.items() if a not in pair and b not in pair}
        zone = tuple(sorted(a + b))
        merges |= {(other, zone): cost(other + zone) for other in costs}
        costs[zone] = together
    return sorted(zone for zone in costs if len(zone) > 1)


def _refined(
    cells: tuple[int, ...],
    stems: list[str | None],
    paradigms: Sequence[Forms],
    cuts: list[dict[int, _Cut]],
) -> list[str | None]:
    """Move each paradigm's cut to where its stem and endings are those of many other paradigms."""

    def parts(number: int, stem: str | None) -> list[tuple[int, str | None]]:
        own = paradigms[number]
        endings = [(cell, own[cell].replace(stem or STEM, STEM)) for cell in cells if cell in own]
        return [(-1, stem), *endings]

    uses = Counter(part for number, stem in enumerate(stems) for part in parts(number, stem))
    for _ in range(_REFINEMENTS):
        for number in reversed(range(len(stems))):
            uses.subtract(parts(number, stems[number]))

            def worth(stem: str | None, number: int = number) -> float:
                own = parts(number, stem)
                served = sum(STEM in (ending or "") for _, ending in own)
                return round(sum(log(uses[part] + 0.1) for part in own) + served, 6)

            options = dict.fromkeys([stems[number], *_possible_stems(cells, cuts[number])])
            stems[number] = max(options, key=worth)
            uses.update(parts(number, stems[number]))
    return stems


def _possible_stems(cells: Sequence[int], cuts: dict[int, _Cut]) -> Iterator[str]:
    """Yield the stems that half of the cells have. Without a root, any part may be one."""
    own = [cuts[cell] for cell in cells if cell in cuts]
    seen: Counter[str] = Counter()
    for before, core, after in own:
        starts, ends = range(len(before) + 1), range(len(after) + 1)
        if core:
            seen.update(before[start:] + core + after[:end] for start in starts for end in ends)
        else:
            seen.update({before[start:end]: 1 for start, end in combinations(starts, 2)})
    return (stem for stem, count in seen.items() if 2 * count >= len(own))
