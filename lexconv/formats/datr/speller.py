"""The node of a theory that applies a language's sound rules to the sounds in its path."""

from collections.abc import Sequence
from typing import NamedTuple

from lexconv.formats.datr.terms import Atoms
from lexconv.model.sound_rules import BOUNDARY, EDGE, Phonology, SoundRule, sounds_of

#: Stands between the variants of a form.
OR_ATOM = "|"
_NO_SOUNDS = frozenset([BOUNDARY, EDGE, OR_ATOM])


class Speller(NamedTuple):
    node: str
    phonology: Phonology
    #: Whether it wants BOUNDARY between the morphs.
    has_boundaries: bool

    def morph(self, atoms: Sequence[str]) -> str | None:
        """Join atoms to a morph. None unless the phonology sees the same sounds as the nodes."""
        has_segments = self.phonology.has_segments
        text = (" " * has_segments).join(atoms)
        is_same = _NO_SOUNDS.isdisjoint(atoms) and sounds_of(text, has_segments) == list(atoms)
        return text if is_same else None

    def value(self, path: Atoms) -> Atoms | None:
        """Give the node's value by the phonology, or None if only its equations can tell."""
        bounds = [at for at, a in enumerate(path) if a == BOUNDARY] if self.has_boundaries else []
        morphs = []
        for start, end in zip([-1, *bounds], [*bounds, None], strict=True):
            if (morph := self.morph(path[start + 1 : end])) is None:
                return None
            morphs.append(morph)
        word = self.phonology.spell(morphs)
        return None if OR_ATOM in word else tuple(sounds_of(word, self.phonology.has_segments))


def names_boundary(rule: SoundRule) -> bool:
    return any(
        BOUNDARY in sounds
        for target, _, left, right in rule.rewrites
        for sounds in (target, *(place.members for place in (*left, *right)))
    )
