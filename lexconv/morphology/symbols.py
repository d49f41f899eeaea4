"""Names the symbols that sound rules spell out, and puts the rules into their final form."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import chain, count

from lexconv.model.sound_rules import (
    BOUNDARY,
    EDGE,
    Phonology,
    Rewrite,
    SoundRule,
    Sounds,
    is_symbol,
)
from lexconv.morphology.sounds import Alphabet
from lexconv.morphology.units import Units


class Symbols:
    """Makes symbols, and knows which sounds each can become."""

    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet, self._units = alphabet, alphabet.units
        #: For each symbol, the texts that it stands for. A silent vowel stands for its like.
        self.sounds: dict[str, set[str]] = {}

    def alternating(self, outcomes: Sequence[str]) -> str:
        """Make a symbol such as `{A}` for a and e, or else `{a/o}`."""
        texts = ["".join(map(self._units.sound, each)).strip("{}") or "0" for each in outcomes]
        capital = texts[0].upper()
        is_plain = len(capital) == 1 and capital != texts[0] and all(outcomes)
        names = [f"{{{capital}}}"] * is_plain + ["{" + "/".join(texts[:3]) + "}"]
        return self.new(names, outcomes)

    def optional(self, sounds: str) -> str:
        """Make a symbol such as `[y]`, for sounds that are there or not."""
        text = "".join(self._units.sound(unit).strip("{}") for unit in sounds)
        return self.new([f"[{text}]"], [sounds])

    def new(self, names: Sequence[str], outcomes: Iterable[str] = ()) -> str:
        """Make a symbol with the first of the names that is free."""
        names = [name for name in names if is_symbol(name)] or ["{X}"]
        numbered = (f"{names[-1][:-1]}{n}{names[-1][-1]}" for n in count(2))
        units = (self._units.of([name]) for name in chain(names, numbered))
        symbol = next(unit for unit in units if unit not in self.sounds)
        self.sounds[symbol] = set(filter(None, outcomes))
        return symbol

    def in_classes(self, rules: Sequence[SoundRule]) -> Phonology:
        """Add each symbol to the classes that have all its sounds: `{A}` is a vowel."""
        last_use = {unit: n for n, rule in enumerate(rules) for r in rule[1] for unit in r.target}

        def widened(number: int, place: Sounds) -> Sounds:
            members = list(place.members)
            for symbol, texts in self.sounds.items() if place.name or members[1:] else ():
                # A name must mean the same in every rule, but a list need not have what is gone.
                is_there = place.name or last_use.get(symbol, -1) > number
                if is_there and texts and all(set(text).issubset(members) for text in texts):
                    members.append(symbol)
            return place._replace(members=tuple(dict.fromkeys(members)))

        return Phonology(tuple(_with_contexts(r, partial(widened, n)) for n, r in enumerate(rules)))


def mirrored(rule: SoundRule) -> SoundRule:
    """Turn a rule that was found on reversed words."""
    rewrites = (
        Rewrite(r.target[::-1], r.result[::-1], r.right[::-1], r.left[::-1]) for r in rule[1]
    )
    return rule._replace(rewrites=tuple(rewrites))


def in_units(phonology: Phonology, units: Units) -> Phonology:
    """Restate a person's rules for coded words."""
    return _translated(phonology, lambda s: s if s in (EDGE, BOUNDARY) else units.of([s]))


def in_sounds(phonology: Phonology, units: Units) -> Phonology:
    """Undo `in_units`."""
    return Phonology(_translated(phonology, units.sound).rules, units.are_segments)


def _translated(phonology: Phonology, translate: Callable[[str], str]) -> Phonology:
    def place(sounds: Sounds) -> Sounds:
        return sounds._replace(members=tuple(map(translate, sounds.members)))

    rules = []
    for name, rewrites in (_with_contexts(rule, place) for rule in phonology.rules):
        own = (
            r._replace(
                target=tuple(map(translate, r.target)), result=tuple(map(translate, r.result))
            )
            for r in rewrites
        )
        rules.append(SoundRule(name, tuple(own)))
    return Phonology(tuple(rules))


def _with_contexts(rule: SoundRule, change: Callable[[Sounds], Sounds]) -> SoundRule:
    rewrites = (
        r._replace(left=tuple(map(change, r.left)), right=tuple(map(change, r.right)))
        for r in rule.rewrites
    )
    return rule._replace(rewrites=tuple(rewrites))


def without_unused(phonology: Phonology, symbols: Collection[str], used: set[str]) -> Phonology:
    """Drop the symbols that no morph has, and with them the rewrites that could never apply."""
    used = set(used)
    for rewrite in phonology.rewrites():
        if used.issuperset(unit for unit in rewrite.target if unit in symbols):
            used.update(rewrite.result)
    unused = set(symbols) - used

    def narrowed(place: Sounds) -> Sounds:
        return place._replace(members=tuple(unit for unit in place.members if unit not in unused))

    def can_apply(rewrite: Rewrite) -> bool:
        places = (*rewrite.left, *rewrite.right)
        return unused.isdisjoint(rewrite.target) and all(p.members or p.repeats for p in places)

    rules, names = [], Counter[str]()
    for name, rewrites in (_with_contexts(rule, narrowed) for rule in phonology.rules):
        if live := tuple(filter(can_apply, rewrites)):
            names[name] += bool(name)
            rules.append(SoundRule(f"{name}-{names[name]}" if names[name] > 1 else name, live))
    return Phonology(tuple(rules))
