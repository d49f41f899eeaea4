"""Turns roots, stems and affixes into pairs: hidden paths, and a form over them for each cell."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from lexconv.model import Form, Group, Pairs, Path, Reference, Value, paths
from lexconv.model.forms import Part
from lexconv.model.sound_rules import Phonology
from lexconv.model.values import string
from lexconv.morphology.cells import Grid
from lexconv.morphology.exponents import Affix, Exponents, Row, Stem, Values, stems_of
from lexconv.morphology.positions import AFTER, BEFORE
from lexconv.morphology.readings import Reading
from lexconv.morphology.table import FormTable
from lexconv.morphology.templates import OR, VARIABLES, Root
from lexconv.morphology.words import PARTICLE

_PLACES = re.compile(f"([{VARIABLES}{PARTICLE}])")
#: A zone is named by features if it has this share of the cells with them.
_MOST_CELLS = 0.75


class Speller:
    """Gives paths to the roots, stems and affixes, and writes each row's rules with those."""

    def __init__(
        self,
        table: FormTable,
        exponents: Exponents,
        readings: Sequence[Reading],
        phonology: Phonology | None,
        has_slots: bool,
    ) -> None:
        self._table, self._exponents, self._readings = table, exponents, readings
        self._phonology, self.has_slots = phonology, has_slots
        root, self._particle = table.free_feature("root"), table.free_feature("particle")
        most = max(row.pieces for row in exponents.values)
        #: The path of a root in one piece, and then those of the pieces of any other.
        self._pieces = [root, *(f"{root}|{n}" for n in range(1, most + 1) if most > 1)]
        sizes = Counter(exponents.zones.of_cell)
        #: Where most zones are single cells, those state their stems themselves.
        self._lone = {zone for zone in sizes if sizes[zone] == 1}
        if 2 * len(self._lone) <= len(sizes):
            self._lone.clear()
        self._paths: dict[Affix | Stem, Path] = dict(self._stem_paths())
        for cell in sorted(exponents.affixes) if has_slots else ():
            self._paths |= {each: self._affix_path(each) for each in exponents.affixes[cell]}
        self._idle = self._idle_affixes()
        self._forms: dict[tuple[Part, ...], Form] = {}

    @property
    def root_paths(self) -> list[Path]:
        return [*self._pieces, self._particle]

    @property
    def hidden(self) -> list[Path]:
        """List the roots, the stems, and the affixes slot by slot."""
        affixes = [key for key in self._paths if isinstance(key, Affix)]
        positions = list(dict.fromkeys(affix.position for affix in affixes))
        affixes.sort(key=lambda affix: positions.index(affix.position))
        stems = [path for key, path in self._paths.items() if isinstance(key, Stem)]
        return [*self.root_paths, *stems, *(self._paths[affix] for affix in affixes)]

    @property
    def clitics(self) -> frozenset[Path]:
        """Give the paths of the slots for separate words."""
        affixes = (key for key in self._paths if isinstance(key, Affix))
        return frozenset(self._paths[a] for a in affixes if a.position.side in (BEFORE, AFTER))

    def _stem_paths(self) -> Iterator[tuple[Stem, Path]]:
        """A zone has no path if it is lone, or if its stem is the root in every word."""
        values, zones = self._exponents.values.values(), self._exponents.zones.of_cell
        stems = [Stem(zone) for zone in dict.fromkeys(zones) if zone not in self._lone]
        stems = [stem for stem in stems if any(own[stem] != VARIABLES[0] for own in values)]
        feature, numbers = self._table.free_feature("stem"), count(1)
        names: set[str] = set()
        for stem in stems:
            cells = [cell for cell, zone in enumerate(zones) if zone == stem.zone]
            name = _shared_features(cells, self._table.grid)
            names.add(name := name if name and name not in names else str(next(numbers)))
            yield stem, f"{feature}|{name}"

    def _affix_path(self, affix: Affix) -> Path:
        features = filter(None, affix.features)
        return paths.join([self._table.free_feature(affix.position.name), *features])

    def _idle_affixes(self) -> set[Affix]:
        """Find the positions outside any slot that are empty in a cell for every word."""
        values = {id(own): own for own in self._exponents.values.values()}.values()
        affixes = (affix for own in self._exponents.affixes.values() for affix in own)
        return {a for a in affixes if not a.position.key and not any(own[a] for own in values)}

    def root_pairs(self, root: Root, particle: str) -> Pairs:
        pairs = dict(zip(self._pieces[len(root) > 1 :], map(self._text, root), strict=False))
        return pairs | {self._particle: self._text(particle)} if particle else pairs

    def helpers(self, row: Row) -> Pairs:
        """Give the row's stems and affixes. A stem like its parent's refers to that."""
        values, pairs = self._exponents.values[row], dict[Path, Value]()
        for key, path in self._paths.items():
            parent = Stem(self._exponents.zones.parents[key.zone]) if isinstance(key, Stem) else key
            if parent != key and parent in self._paths and values[parent] == values[key]:
                pairs[path] = Form((Reference(self._paths[parent]),))
            elif _PLACES.search(values[key]):
                pairs[path] = Form.of(self._spaced(self._parts(values[key], row)))
            else:
                pairs[path] = self._text(values[key])
        return pairs

    def usual_helpers(self, cells: Sequence[int]) -> Form:
        """Join the stems and affixes of these cells, which a word has even if it is irregular."""
        keys: list[Affix | Stem] = [Stem(self._exponents.zones.of_cell[cell]) for cell in cells]
        keys += (affix for cell in cells for affix in self._exponents.affixes.get(cell, ()))
        used = (key for key in keys if key in self._paths and key not in self._idle)
        return Form(tuple(Reference(self._paths[key]) for key in used))

    def cells(self, row: Row, wanted: Sequence[int]) -> Pairs:
        """Give the rule for each wanted cell, unless no rule gives the row's form there."""
        values = self._exponents.values[row]
        words: dict[int, list[Reading | None]] = {cell: [] for cell in wanted}
        for number in row.words:
            words.setdefault(self._readings[number].cell, []).append(self._readings[number])
        pairs: Pairs = {}
        for cell, own in words.items():
            variants: list[list[Part]] = [[]]
            for reading in own or [None]:
                if (parts := self._word(cell, reading, row, values)) is None:
                    break
                if reading and OR in reading.separator:
                    variants.append([])
                elif reading and reading.separator:
                    variants[-1].append(self._table.units.text(reading.separator))
                variants[-1] += parts
            else:
                forms = tuple(map(self._form, variants))
                pairs[self._table.cells[cell]] = Group("variants", forms) if forms[1:] else forms[0]
        return pairs

    def _word(
        self, cell: int, reading: Reading | None, row: Row, values: Values
    ) -> list[Part] | None:
        """Give a word's parts. Where its own morph is not its paradigm's, that stands as text."""
        own = dict(reading.morphs) if reading else {}
        before: list[Part] = []
        after: list[Part] = []
        for affix in self._exponents.affixes.get(cell, ()):
            sources = own.get(affix.position, (values[affix],))
            if not sources:
                return None
            parts = self._parts(values[affix] if values[affix] in sources else sources[0], row)
            if self.has_slots and values[affix] in sources and affix not in self._idle:
                parts = [Reference(self._paths[affix])]
            (before if affix.position.is_before_stem else after).extend(parts)
        stem = self._stem(cell, reading, row, values)
        return stem and [*before, *stem, *after]

    def _stem(
        self, cell: int, reading: Reading | None, row: Row, values: Values
    ) -> list[Part] | None:
        """Refer to the cell's stem, or else to it with a trigger, or to another zone's."""
        own = Stem(self._exponents.zones.of_cell[cell])
        wanted = stems_of(reading, row) if reading else [values[own]]
        triggers = sorted(reading.stem[1] | {""}) if reading and reading.stem else [""]
        parents = self._exponents.zones.parents
        zones = sorted(
            (own.zone, parents[own.zone], *range(len(parents))), key=self._lone.__contains__
        )
        for stem in map(Stem, zones):
            for trigger in (each for each in triggers if values[stem] + each in wanted):
                if stem not in self._paths:
                    return self._parts(values[stem] + trigger, row)
                return [Reference(self._paths[stem]), *self._parts(trigger, row)]
        return None

    def _parts(self, template: str, row: Row) -> list[Part]:
        places = dict(zip(VARIABLES, self._pieces[row.pieces > 1 :], strict=False))
        places[PARTICLE] = self._particle
        return [
            Reference(places[piece]) if piece in places else self._table.units.text(piece)
            for piece in _PLACES.split(template)
            if piece
        ]

    def _spaced(self, parts: list[Part]) -> list[Part]:
        if not self._table.units.are_segments:
            return parts
        return [each for part in parts for each in (" ", part)][1:]

    def _form(self, parts: list[Part]) -> Form:
        if (key := tuple(parts)) not in self._forms:
            self._forms[key] = Form.of(self._spaced(parts), self._phonology)
        return self._forms[key]

    def _text(self, units: str) -> Value:
        text = self._table.units.text(units)
        return string(text) if self._table.are_strings else text


def _shared_features(cells: list[int], grid: Grid) -> str:
    """Name several cells by the fewest features that they all have, and that few others have."""
    values = [grid.values[cell] for cell in grid.cells]
    own = [values[cell] for cell in cells]
    shared = [
        d for d, feature in enumerate(own[0]) if feature and all(v[d] == feature for v in own)
    ]

    def bearers(dimensions: list[int]) -> int:
        return sum(all(each[d] == own[0][d] for d in dimensions) for each in values)

    for dimension in list(shared):
        if bearers(fewer := [each for each in shared if each != dimension]) == bearers(shared):
            shared = fewer
    is_telling = len(cells) > 1 and len(cells) >= _MOST_CELLS * bearers(shared)
    return "-".join(str(own[0][dimension]) for dimension in shared) if is_telling else ""
