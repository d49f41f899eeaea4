"""Builds the continuation lexica: from a class through its stems and slots to the end of the word.

Each paradigm is a tree of steps, and equal branches are one lexicon. A prefix comes before the
word's line and its tag after, so a flag diacritic ties the two.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from lexconv.formats.lexc.notation import GAP, MORPH_BOUNDARY, PLACE, WHOLE, Names, Symbols, letters
from lexconv.formats.lexc.templates import Piece, Template, kind_of
from lexconv.formats.lexc.words import Word
from lexconv.model import Path, paths
from lexconv.model.sound_rules import Phonology, sounds_of
from lexconv.morphology.cells import Grid

END, WORDS, IRREGULAR, GAPS = "#", "Words", "Irregular", "Gaps"


@dataclass(frozen=True)
class Step:
    """What one line adds to both sides of a word."""

    upper: Symbols = ()
    lower: Symbols = ()
    flags: Symbols = ()
    #: It adds the word's own particle too, and so stands for a line for each of those.
    has_particle: bool = False
    slot: str = field(default="ending", compare=False)

    def then(self, other: "Step") -> "Step":
        sides = self.upper + other.upper, self.lower + other.lower, self.flags + other.flags
        return Step(*sides, slot=self.slot)


#: A step, and the name of the lexicon that follows it.
Line = tuple[Step, str]


def tags_of(cell: Path) -> Symbols:
    return tuple(f"+{feature}" for feature in paths.split(cell))


class Continuations:
    """Holds the lexica between the words' lines and both ends of their forms."""

    def __init__(
        self, words: Sequence[Word], cells: Sequence[Path], phonology: Phonology | None
    ) -> None:
        self._phonology, self._grid = phonology, Grid(cells)
        self._boundary = (MORPH_BOUNDARY,) * bool(phonology and phonology.names_boundary)
        self.tags = list(dict.fromkeys(tag for cell in cells for tag in tags_of(cell)))
        self._alike = Counter(tuple(sorted(tags_of(cell))) for cell in cells)
        templates = {p.number: p.templates for word in words for p in word.paradigms}.values()
        depth = max((len(self._spoken(t.prefixes)) for own in templates for t in own), default=0)
        #: For each place before the stem, from the stem outwards, its prefixes' lines.
        self._prefixes: list[dict[Step, None]] = [{} for _ in range(depth)]
        taken = [f"Prefix{place + 1}" for place in range(depth)]
        self.names = Names(["Root", WORDS, IRREGULAR, GAPS, *taken], "-")
        self._values: dict[Symbols, str] = {}
        self._value_names, self._triggers = Names(["particle"]), Names([PLACE, WHOLE, GAP])
        particles = (text for w in words for p, text in w.own.items() if kind_of(p) == "particle")
        self._particles = list(dict.fromkeys(particles))
        self.lexica: dict[str, tuple[Line, ...]] = {}
        self._named: dict[frozenset[Line], str] = {}
        #: For what stands between the pieces of a root, the mark that asks for it.
        self.patterns: dict[tuple[Symbols, ...], str] = {}
        #: A cell's tags in the order of its path and in that of its slots, where those differ.
        self.orders: dict[tuple[Symbols, Symbols], None] = {}

    def sounds(self, text: str) -> Symbols:
        if not self._phonology:
            return letters(text)
        return tuple(sounds_of(text, self._phonology.has_segments))

    def particle_flag(self, particle: str) -> str:
        return f"@U.particle.{self._value(self.sounds(particle))}@"

    def flag_features(self) -> list[str]:
        features = [f"prefix{place + 1}" for place in range(len(self._prefixes))]
        return features + ["particle"] * bool(self._particles)

    def prefix_lexica(self) -> dict[str, tuple[Line, ...]]:
        """Give the lexica of the prefixes, the outermost first."""
        lexica, following = {}, WORDS
        for place, steps in enumerate(self._prefixes, 1):
            lexica[f"Prefix{place}"] = self._with_particles((step, following) for step in steps)
            following = f"Prefix{place}"
        return dict(reversed(lexica.items()))

    def add(self, templates: Sequence[Template], name: str) -> str:
        """Give the name of the lexicon that has these templates, which is new unless one has."""
        name = re.sub(r"[^\w-]+", "_", name)
        return self._lexicon(self._lines(list(map(self._steps, templates)), name), name)

    def _lines(self, branches: Sequence[Sequence[Step]], owner: str) -> tuple[Line, ...]:
        rests: dict[Step, list[Sequence[Step]]] = {}
        for steps in branches:
            rests.setdefault(steps[0] if steps else Step(), []).append(steps[1:])
        lines: list[Line] = []
        for step, following in rests.items():
            below = self._lines(following, owner) if any(following) else ((Step(), END),)
            [(next_step, target), *others] = below
            if others or next_step.has_particle:
                lines.append((step, self._lexicon(below, f"{owner}_{next_step.slot}")))
            else:
                lines.append(
                    (replace(step.then(next_step), has_particle=step.has_particle), target)
                )
        return tuple(lines)

    def _lexicon(self, lines: tuple[Line, ...], wanted: str) -> str:
        if (key := frozenset(lines)) not in self._named:
            self._named[key] = self.names.new(wanted)
            self.lexica[self._named[key]] = self._with_particles(lines)
        return self._named[key]

    def _with_particles(self, lines: Iterable[Line]) -> tuple[Line, ...]:
        """The particle comes before the step's other sounds."""
        particles = [Step((), self.sounds(p), (self.particle_flag(p),)) for p in self._particles]
        return tuple(
            (particle.then(step), target)
            for step, target in lines
            for particle in (particles if step.has_particle else [Step()])
        )

    def _steps(self, template: Template) -> list[Step]:
        """List the steps after the word's line: for its prefixes, its stem and its suffixes."""
        spoken = self._spoken(template.prefixes)
        steps: list[Step] = []
        if len(spoken) < len(self._prefixes):
            steps.append(Step(flags=(f"@D.prefix{len(spoken) + 1}@",)))
        for number, piece in enumerate(template.prefixes):
            flags = (self._prefix_flag(template, number, spoken),) if number in spoken else ()
            steps.append(Step(flags=flags, slot=piece.slot))
        steps.append(Step(lower=self._trigger(template.base), slot="stem"))
        morph = template.base[-1].morph
        for piece in template.suffixes:
            if (self.sounds(piece.text) or piece.path) and piece.morph != morph:
                steps.append(Step(lower=self._boundary))
                morph = piece.morph
            steps.append(Step((), self.sounds(piece.text), (), bool(piece.path), piece.slot))
        steps = self._tagged(steps, template.cell)
        return [replace(step, slot=_slot_name(step.slot)) for step in steps if step != Step()]

    def _spoken(self, pieces: Sequence[Piece]) -> list[int]:
        return [n for n, piece in enumerate(pieces) if piece.path or self.sounds(piece.text)]

    def _prefix_flag(self, template: Template, number: int, spoken: list[int]) -> str:
        """Put a prefix into the lexicon of its place, and give the flag that requires it."""
        piece, *inner = (template.prefixes[n] for n in spoken if n >= number)
        ends_morph = piece.morph != [*inner, template.base[0]][0].morph
        sounds = self.sounds(piece.text) + self._boundary * ends_morph
        value = self._value(("particle", *sounds) if piece.path else sounds)
        flag = f"prefix{len(inner) + 1}.{value}@"
        self._prefixes[len(inner)][Step((), sounds, (f"@P.{flag}",), bool(piece.path))] = None
        return f"@R.{flag}"

    def _value(self, sounds: Symbols) -> str:
        if sounds not in self._values:
            self._values[sounds] = self._value_names.new(_readable(sounds) or "sign")
        return self._values[sounds]

    def _trigger(self, base: Sequence[Piece]) -> Symbols:
        """Give the mark for what a stem has between the pieces of a root, if it has several."""
        between: list[Symbols] = [()]
        for before, piece in pairwise(base):
            between[-1] += self._boundary * (piece.morph != before.morph) + self.sounds(piece.text)
            between += [()] * bool(piece.path)
        if not (pattern := tuple(between[:-1])):
            return ()
        if pattern not in self.patterns:
            name = "_".join(_readable(sounds) or "none" for sounds in pattern)
            self.patterns[pattern] = self._triggers.new(f"^{name}")
        return (self.patterns[pattern],)

    def _tagged(self, steps: list[Step], cell: Path) -> list[Step]:
        """Give each tag to the slot that realises it. Any other stays beside its neighbour."""
        tags = tags_of(cell)
        places = [self._realiser(steps, cell, tag[1:]) for tag in tags]
        # Cells that have the same tags in different orders could not be told apart afterwards.
        known = [place for place in places if place is not None]
        if self._alike[tuple(sorted(tags))] > 1 or not known:
            return [*steps[:-1], replace(steps[-1], upper=tags)]
        place = min(known)
        for tag, own in zip(tags, places, strict=True):
            place = place if own is None else own
            steps[place] = replace(steps[place], upper=(*steps[place].upper, tag))
        if (met := tuple(tag for step in steps for tag in step.upper)) != tags:
            self.orders[tags, met] = None
        return steps

    def _realiser(self, steps: Sequence[Step], cell: Path, feature: str) -> int | None:
        """A slot is named after the dimensions that it realises, as `person-number` is.

        Any other feature goes to the first slot whose affix depends on it.
        """
        own = zip(self._grid.dimensions, self._grid.values[cell], strict=True)
        dimension = next((dimension.name for dimension, value in own if value == feature), None)
        slots = list(enumerate(step.slot for step in steps))
        named = [place for place, slot in slots if dimension in kind_of(slot).split("-")]
        chosen = [place for place, slot in slots if feature in paths.split(slot)[1:]]
        return next(iter(named or chosen), None)


def _slot_name(path: Path) -> str:
    return re.sub(r"[^\w-]+", "_", kind_of(path)) or "ending"


def _readable(sounds: Symbols) -> str:
    return re.sub(r"[\W_]", "", "".join(sounds))
