"""Settles which stem and which affixes each lexeme has, also for the cells that it lacks."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from lexconv.morphology.cells import Grid
from lexconv.morphology.paradigms import completed, paradigms_of, popularity
from lexconv.morphology.positions import Position
from lexconv.morphology.readings import Reading
from lexconv.morphology.slots import Key
from lexconv.morphology.templates import VARIABLES, last_variable
from lexconv.morphology.words import PARTICLE
from lexconv.morphology.zones import Pattern, stem_space

#: A dimension chooses a slot's allomorphs if it explains a morph in this share of the lexemes.
_CONDITIONING = 0.15


class Affix(NamedTuple):
    """A position's morph for some features. Where it has no slots, these are all of a cell's."""

    position: Position
    features: tuple[str | None, ...]


class Stem(NamedTuple):
    zone: int


class Row(NamedTuple):
    """All that lexemes which inflect alike have in common."""

    #: Their words' places among the readings.
    words: tuple[int, ...]
    templates: tuple[str, ...]
    pieces: int
    has_particle: bool


#: For each of a row's stems and affixes, its text or template.
Values = dict[Affix | Stem, str]
_Allowed = dict[Affix | Stem | None, frozenset[str]]


class Exponents:
    """Holds the zones of the stems, the affixes of each cell, and each row's values for those."""

    def __init__(self, grid: Grid, readings: Sequence[Reading], rows: Counter[Row]) -> None:
        self._cells = [grid.values[cell] for cell in grid.cells]
        self._readings = readings
        self.zones = stem_space(self._patterns(rows), len(grid.cells))
        positions: dict[int, dict[Position, None]] = defaultdict(dict)
        for reading in readings:
            positions[reading.cell] |= dict.fromkeys(morph.position for morph in reading.morphs)
        slots = {position for own in positions.values() for position in own if position.key}
        self._keys = {slot: self._conditioned(slot, rows) for slot in slots}
        #: Each cell's affixes, in order but for the mutation, which is last.
        self.affixes = {c: [self.affix(each, c) for each in own] for c, own in positions.items()}
        self._of_reading = [
            [(self.affix(position, reading.cell), sources) for position, sources in reading.morphs]
            for reading in readings
        ]
        self._triggered = self._zones_with_triggers(rows)
        self.values = self._settled(rows)

    def affix(self, position: Position, cell: int) -> Affix:
        features = self._cells[cell]
        key = self._keys.get(position, range(len(features)))
        return Affix(position, tuple(features[dimension] for dimension in key))

    def _first_words(self, row: Row) -> Iterator[tuple[int, Reading]]:
        """Yield the first variant of each cell, unless no stem gives it."""
        readings = ((number, self._readings[number]) for number in row.words)
        return ((n, reading) for n, reading in readings if reading.stem and not reading.separator)

    def _patterns(self, rows: Counter[Row]) -> dict[Pattern, Counter[Hashable]]:
        patterns: dict[Pattern, Counter[Hashable]] = defaultdict(Counter)
        for row, count in rows.items():
            pattern, numbers = [-1] * len(self._cells), dict[object, int]()
            for _, reading in self._first_words(row):
                pattern[reading.cell] = numbers.setdefault(reading.stem, len(numbers))
            if len(numbers) > 1:
                patterns[tuple(pattern)][row.templates] += count
        return patterns

    def _conditioned(self, slot: Position, rows: Counter[Row]) -> Key:
        """Add to a slot's own dimensions those by which one lexeme has different morphs there."""
        seen: Counter[tuple[tuple[int, tuple[str, ...]], ...]] = Counter()
        for row, count in rows.most_common(100):
            morphs = ((r.cell, morph) for _, r in self._first_words(row) for morph in r.morphs)
            seen[tuple((cell, each.sources) for cell, each in morphs if each.position == slot)] += (
                count
            )

        def unexplained(key: Key) -> int:
            features = [tuple(own[dimension] for dimension in key) for own in self._cells]
            total = 0
            for morphs, count in seen.items():
                groups: dict[object, list[tuple[str, ...]]] = defaultdict(list)
                for cell, sources in morphs:
                    groups[features[cell]].append(sources)
                total += count * sum(len(own) - _most_allowed(own)[1] for own in groups.values())
            return total

        key, least = slot.key or (), _CONDITIONING * seen.total()
        while (now := unexplained(key)) >= least:
            options = {
                (*key, d): unexplained((*key, d))
                for d in range(len(self._cells[0]))
                if d not in key
            }
            if not options or now - options[best := min(options, key=options.__getitem__)] < least:
                break
            key = best
        return key

    def _zones_with_triggers(self, rows: Counter[Row]) -> set[int]:
        """Find the zones in which most stems that can show a trigger have one, as in gradation."""
        balance: Counter[int] = Counter()
        for row, count in rows.items():
            for _, reading in self._first_words(row):
                triggers = reading.stem[1] if reading.stem else frozenset()
                shown = ("" not in triggers) - (triggers == {""})
                balance[self.zones.of_cell[reading.cell]] += shown * count
        return {zone for zone in balance if balance[zone] > 0}

    def _allowed(self, row: Row) -> _Allowed:
        """Give the values of each stem and affix that most of a row's words allow."""
        votes: dict[Affix | Stem, list[Iterable[str]]] = defaultdict(list)
        for number, reading in self._first_words(row):
            zone, stems = self.zones.of_cell[reading.cell], stems_of(reading, row)
            # Elsewhere a word gets no trigger that it does not show: *Weg* has no umlaut.
            is_bare = zone not in self._triggered and stems[0] in row.templates
            votes[Stem(zone)].append(stems[:1] if is_bare else stems)
            for affix, sources in self._of_reading[number]:
                votes[affix].append(sources)
        allowed: _Allowed = {
            key: best for key, own in votes.items() if (best := _most_allowed(own)[0])
        }
        # No paradigm may offer a piece that the root lacks, or another word's own stem.
        whole = [template for template in row.templates if last_variable(template) < 0]
        allowed[None] = frozenset([repr((row.pieces, row.has_particle, whole))])
        return allowed

    def _settled(self, rows: Counter[Row]) -> dict[Row, Values]:
        allowed = list(map(self._allowed, rows))
        paradigms = paradigms_of(allowed, list(rows.values()))
        distinct = list(dict.fromkeys(paradigms))
        uses = popularity(distinct)
        own_keys = {paradigm: set(paradigm.values) for paradigm in distinct}
        affixes = list(
            dict.fromkeys(a for cell in sorted(self.affixes) for a in self.affixes[cell])
        )
        completed(distinct, affixes)
        values: dict[object, Values] = {}
        for row, paradigm in zip(rows, paradigms, strict=True):
            if paradigm in values:
                continue
            found = values[paradigm] = {}
            defaults: dict[object, str] = {}
            for affix in affixes:
                # Of equals, an allomorph is that of its feature's first cell.
                feature = (
                    affix.position,
                    affix.features[: len(affix.position.key or affix.features)],
                )
                text = max(
                    sorted(paradigm.values.get(affix, [""])),
                    key=lambda each: (uses[affix][each], each == defaults.get(feature), -len(each)),
                )
                is_own = affix in own_keys[paradigm] or row.has_particle or PARTICLE not in text
                found[affix] = text if is_own else ""
                defaults.setdefault(feature, text)
            for zone in range(len(self.zones.parents)):
                if stems := paradigm.values.get(stem := Stem(zone)):
                    found[stem] = max(sorted(stems), key=lambda s: (uses[stem][s], -len(s)))
            for zone, parent in enumerate(self.zones.parents):
                first = row.templates[0] if row.templates else VARIABLES[0]
                found.setdefault(Stem(zone), found.get(Stem(parent), first))
        return {row: values[paradigm] for row, paradigm in zip(rows, paradigms, strict=True)}


def stems_of(reading: Reading, row: Row) -> list[str]:
    """List the templates, each with its trigger, that give a word's stem."""
    if not reading.stem:
        return []
    number, triggers = reading.stem
    return [row.templates[number] + trigger for trigger in sorted(triggers)]


def _most_allowed(options: Sequence[Iterable[str]]) -> tuple[frozenset[str], int]:
    """Give the values that the most of the options have, and how many have them."""
    if options.count(options[0]) == len(options):
        return frozenset(options[0]), len(options)
    counts = Counter(value for own in options for value in own)
    most = max(counts.values(), default=0)
    return frozenset(value for value, count in counts.items() if count == most), most
