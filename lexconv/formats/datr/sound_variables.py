"""Declares a variable for each set of sounds that the nodes of sound rules match."""

from collections.abc import Iterable, Iterator
from itertools import count

from lexconv.formats.common.sound_notation import Classes
from lexconv.formats.datr.sound_contexts import OTHER, SoundSet
from lexconv.formats.datr.spelling import spell_atom
from lexconv.formats.datr.values import sound_atom
from lexconv.model.sound_rules import EDGE

#: A variable without a range, so that a new word may have letters which no other has.
_ANY = "any"
_MOST_IN_NAME = 3


class SoundVariables:
    """Hands out the variables. Those of the linguist's classes come first, and keep their names."""

    def __init__(self, classes: Classes) -> None:
        self._classes = {name: frozenset(members) for name, members in classes.items()}
        #: Each variable's range, as it is written.
        self._ranges = {name: list(map(_in_range, members)) for name, members in classes.items()}
        #: By some atoms, and whether all the others are meant, the variables with that range.
        self._names = {(sounds, False): [name] for name, sounds in reversed(self._classes.items())}

    def declarations(self) -> Iterator[tuple[str, list[str]]]:
        return ((f"${name}", items) for name, items in self._ranges.items())

    def word_for(self, sounds: SoundSet) -> str:
        """Give a short name for a set, or the empty text if it has none."""
        if EDGE in sounds and sounds <= {EDGE, " "}:
            return "edge"
        classes, others = self._cover(sounds)
        words = [*classes, *(sound.strip("{}[]") for sound in others)]
        is_short = len(words) <= _MOST_IN_NAME and not (classes and others)
        return "_or_".join(words) if is_short and all(map(str.isalnum, words)) else ""

    def variable(
        self, sounds: SoundSet, atoms: SoundSet, used: Iterable[str] = (), name: str = ""
    ) -> str:
        """Give a variable for a subset of the `atoms`, other than those `used` in the same path."""
        is_open = OTHER in sounds
        listed = atoms - sounds if is_open else sounds
        if (listed, is_open) not in self._names:
            self._names[listed, is_open] = [self._new(listed, is_open, name)]
        names = self._names[listed, is_open]
        if {f"${each}" for each in names}.issubset(used):
            names.append(self._declared(names[0], [f"${names[0]}"]))
        return next(f"${each}" for each in names if f"${each}" not in used)

    def _new(self, listed: SoundSet, is_open: bool, name: str) -> str:
        classes, others = self._cover(listed)
        if is_open and "-" in others:
            # Of three hyphens in a row, the first two would be read as the atom.
            classes.append(self.variable(frozenset("-"), listed, name="hyphen")[1:])
            others.remove("-")
        items = [*(f"${each}" for each in classes), *map(_in_range, others)]
        word = self.word_for(listed)
        if not is_open:
            return self._declared(name or word or "set", items)
        if not listed:
            return self._declared(_ANY, [])
        everything = self.variable(frozenset([OTHER]), frozenset())
        name = name or (f"not_{word}" if word and "_or_" not in word else "other")
        return self._declared(name, [everything, "-", *items])

    def _declared(self, wanted: str, items: list[str]) -> str:
        names = (wanted if number == 1 else f"{wanted}{number}" for number in count(1))
        name = next(name for name in names if name not in self._ranges)
        self._ranges[name] = items
        return name

    def _cover(self, sounds: SoundSet) -> tuple[list[str], list[str]]:
        """Give the set as classes, the largest first, and the sounds that are in none of them."""
        names, rest = [], set(sounds)
        for name, members in sorted(self._classes.items(), key=lambda item: -len(item[1])):
            if members <= sounds and not rest.isdisjoint(members):
                names.append(name)
                rest -= members
        return names, sorted(rest)


def spell_sound(sound: str) -> str:
    return spell_atom(sound_atom(sound))


def _in_range(sound: str) -> str:
    """One hyphen would start the exclusions."""
    return "- -" if sound == "-" else spell_sound(sound)
