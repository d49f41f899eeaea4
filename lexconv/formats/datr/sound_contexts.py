"""Follows the contexts of a sound rule one sound at a time, as a DATR node has to."""

from collections.abc import Iterable, Sequence
from itertools import dropwhile
from typing import NamedTuple

from lexconv.formats.datr.terms import NO_TEXT
from lexconv.model.sound_rules import BOUNDARY, EDGE, Sounds

#: Stands for every sound that a rule does not name.
OTHER = NO_TEXT

SoundSet = frozenset[str]


class Place(NamedTuple):
    sounds: SoundSet
    repeats: bool = False


Context = tuple[Place, ...]
#: For each context that is partly matched, the places that are still to come.
Progress = frozenset[tuple[Context, Context]]


def context_of(places: Sequence[Sounds], has_segments: bool, is_left: bool) -> Context:
    """Give the places in the word's order. One that repeats at the far end asks for nothing."""
    space = [] if has_segments else [" "]
    inwards = dropwhile(lambda place: place.repeats, places if is_left else places[::-1])
    context = tuple(
        Place(frozenset([*members, *space * (EDGE in members)]), repeats)
        for members, _, repeats in inwards
    )
    return context if is_left else context[::-1]


def begun(contexts: Iterable[Context]) -> Progress:
    return _with_skips((context, context) for context in contexts)


def after(progress: Progress, sound: str) -> Progress:
    """Match one more sound. EDGE is an end of the form, which fits any number of edges."""
    moved = {
        (context, rest if rest[0].repeats else rest[1:])
        for context, rest in progress
        if rest and sound in rest[0].sounds
    }
    reached = _with_skips(moved)
    if sound == EDGE and not reached <= progress:
        return after(progress | reached, EDGE)
    return reached | progress if sound == BOUNDARY else reached


def matched(progress: Progress) -> frozenset[Context]:
    return frozenset(context for context, rest in progress if not rest)


def _with_skips(items: Iterable[tuple[Context, Context]]) -> Progress:
    found = set(items)
    return frozenset(
        found | {(whole, rest[1:]) for whole, rest in found if rest and rest[0].repeats}
    )


class LeftContexts:
    """Names what the sounds written so far mean to a rule, by one atom: its memory.

    That is the last sound wherever this tells enough, and else a numbered atom.
    """

    def __init__(self, contexts: Iterable[Context], sounds: SoundSet) -> None:
        self._begun = begun(contexts)
        self.progress = {s: self.after(frozenset(), [s]) for s in (EDGE, *sorted(sounds))}
        self._numbered: dict[Progress, str] = {}
        pending = list(dict.fromkeys(self.progress.values()))
        for progress in pending:
            for sound in sorted(sounds):
                if (following := self.after(progress, [sound])) not in pending:
                    pending.append(following)
                    self._numbered[following] = f"after_{len(self._numbered) + 1}"
        self.progress |= {atom: progress for progress, atom in self._numbered.items()}

    def after(self, progress: Progress, sounds: Iterable[str]) -> Progress:
        for sound in sounds:
            progress = after(progress | self._begun, sound) - self._begun
        return progress

    def atom(self, progress: Progress) -> str:
        """Give a memory that means this."""
        alike = (atom for atom, own in self.progress.items() if own == progress)
        return min(alike, key=lambda atom: (atom == EDGE, atom))

    def fitting(self, context: Context) -> SoundSet:
        """Give the memories after which the context is met."""
        known = self.progress.items()
        return frozenset(atom for atom, own in known if not context or context in matched(own))
