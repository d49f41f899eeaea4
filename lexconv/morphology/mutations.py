"""Finds the changes of stems that cells call for: mutation, gradation, umlaut and doubling.

Each has a trigger, a silent symbol which stands beside the stem. Ablaut is left to the classes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple
from unicodedata import normalize

from lexconv.model.sound_rules import Rewrite, SoundRule, Sounds
from lexconv.morphology.alignment import fold
from lexconv.morphology.sounds import Alphabet
from lexconv.morphology.stem_changes import Change, cells_of, lexemes_with
from lexconv.morphology.symbols import Symbols

#: A mutation has at least this many changes of sound, and this many words.
_FEWEST_CHANGES, _FEWEST_WORDS = 2, 6
#: Two changes belong together if their cells are this much alike, by the cosine.
_ALIKE = 0.6
#: The share of the stems with its sounds that a mutation of consonants must change.
_PRODUCTIVE = 0.4
_LONGEST_TAIL = 4
#: In these, one word is enough to show how a further sound changes.
_OF_ANY_SOUND = "gradation", "doubling"
_STOPS = frozenset("ptkптк")


class _Shift(NamedTuple):
    """One change of sound, such as `nt` to `nn`, and the stems that show it."""

    kind: str
    old: str
    new: str
    changes: list[Change]


def mutation_rules(
    changes: Sequence[Change], stems: Sequence[str], symbols: Symbols
) -> list[SoundRule]:
    """Give a rule for each set of changes that the same cells call for."""
    alphabet, vowels = symbols.alphabet, symbols.alphabet.vowels
    groups: dict[tuple[str, str, str], list[Change]] = defaultdict(list)
    # Without vowels in the script, any change inside a stem would look like one of these.
    for change in changes if alphabet.vowels else ():
        for each in filter(None, (_widened(change, vowels), _widened(_reversed(change), vowels))):
            kind = _kind(each, vowels)
            # The cited stem is the base, but in gradation the strong one is.
            if _weakens(each, alphabet) if kind == "gradation" else each.is_from_first:
                groups[kind, each.old, each.new].append(each)
    shifts = [
        _Shift(kind, old, new, group)
        for (kind, old, new), group in groups.items()
        # The rule for a small letter is given to its capital later.
        if kind != "mutation"
        or old == old.lower()
        or (kind, old.lower(), new.lower()) not in groups
    ]
    shifts.sort(key=lambda shift: -lexemes_with(shift.changes))
    families: list[list[_Shift]] = []
    for shift in shifts:
        if family := next((each for each in families if _belongs(shift, each)), None):
            family.append(shift)
        else:
            families.append([shift])
    families = [_without_ablaut(family, alphabet) for family in families]
    return [
        _rule(each, stems, symbols) for each in families if each and _pays(each, stems, alphabet)
    ]


def _reversed(change: Change) -> Change:
    lexeme, head, old, new, tail, base, changed, _ = change
    return Change(lexeme, head, new, old, tail, changed, base, is_from_first=False)


def _weakens(change: Change, alphabet: Alphabet) -> bool:
    """Tell whether consonants get shorter, or a stop becomes something else."""
    old, new = (fold(alphabet.units.text(each)) for each in (change.old, change.new))
    return len(old) > len(new) or (len(old) == len(new) and old[-1] in _STOPS - {new[-1]})


def _widened(change: Change, vowels: frozenset[str]) -> Change | None:
    """Take into a change the sounds of its kind beside it: `nt`, `au`, and the b of `bh`."""
    _, head, old, new, tail, *_ = change
    if not (head or old):
        old, new, tail = tail[:1], new + tail[:1], tail[1:]
    kinds = {unit in vowels for unit in old + new}
    if head and len(kinds) > 1:
        return None
    if head and (head[-1] in vowels) in kinds and (tail or not old or not head[1:]):
        head, old, new = head[:-1], head[-1] + old, head[-1] + new
    while tail and kinds == {True} and tail[0] in vowels:
        old, new, tail = old + tail[0], new + tail[0], tail[1:]
    return change._replace(head=head, old=old, new=new, tail=tail) if old else None


def _kind(change: Change, vowels: frozenset[str]) -> str:
    if vowels.issuperset(change.old + change.new):
        return "umlaut" if change.tail else "ending"
    if not change.head:
        return "mutation"
    if change.new == 2 * change.old and not change.tail:
        return "doubling"
    return "gradation" if change.tail else "alternation"


def _belongs(shift: _Shift, family: list[_Shift]) -> bool:
    if shift.kind != family[0].kind or any(shift.old == other.old for other in family):
        return False
    if shift.kind == "gradation":
        # Some words have the weak grade just where the others have the strong.
        return True
    ours, theirs = cells_of(shift.changes), cells_of([c for s in family for c in s.changes])
    product = sum(count * theirs[cell] for cell, count in ours.items())
    lengths = sum(n * n for n in ours.values()) * sum(n * n for n in theirs.values())
    return product >= _ALIKE * sqrt(lengths)


def _without_ablaut(family: list[_Shift], alphabet: Alphabet) -> list[_Shift]:
    """Keep the vowels that only gain an accent or a glide, and those that end in such a glide."""
    if family[0].kind != "umlaut":
        return family
    plain = {s: normalize("NFD", alphabet.units.text(s)) for each in family for s in each[1:3]}
    slight = [shift for shift in family if _gains(plain[shift.old], plain[shift.new])]
    glides = tuple({s.new[len(s.old) :] for s in slight if lexemes_with(s.changes) > 1} - {""})
    return [shift for shift in family if shift in slight or shift.new.endswith(glides)]


def _gains(old: str, new: str) -> bool:
    """Tell whether the new vowels start as the old do, and have all of them: au, äu; a, ai."""
    rest = iter(new)
    return old[:1] == new[:1] and all(each in rest for each in old)


def _pays(family: list[_Shift], stems: Sequence[str], alphabet: Alphabet) -> bool:
    """Several sounds must change alike, in many of the words that have them."""
    kind, olds = family[0].kind, tuple(shift.old for shift in family)
    changes = [change for shift in family for change in shift.changes]
    if kind == "doubling":
        # It is one change, whatever the consonant, and a word's stress decides on it.
        return len(family) > _FEWEST_CHANGES
    sure = sum(lexemes_with(shift.changes) > 1 for shift in family)
    if sure < _FEWEST_CHANGES + (kind == "alternation") or lexemes_with(changes) < _FEWEST_WORDS:
        return False
    if kind == "mutation":
        return lexemes_with(changes) >= _PRODUCTIVE * sum(stem.startswith(olds) for stem in stems)
    # A stem that is only the cited form, like the Latin nominative, is no base for a rule.
    inflected = sum(len(set(change.base.suffixes.values())) > 1 for change in changes)
    vowels = "".join(sorted(alphabet.vowels)) if kind == "gradation" else ""
    bearers = 0 if kind == "umlaut" else sum(stem.rstrip(vowels).endswith(olds) for stem in stems)
    is_productive = lexemes_with(changes) >= _PRODUCTIVE * bearers
    return kind != "ending" and is_productive and 4 * inflected >= len(changes)


def _rule(family: list[_Shift], stems: Sequence[str], symbols: Symbols) -> SoundRule:
    name, alphabet = family[0].kind, symbols.alphabet
    trigger = symbols.new([f"{{{name}}}"])
    shifts = sorted(family, key=lambda shift: (-len(shift.old), fold(shift.old), shift.old))
    if name == "mutation":
        rewrites = [Rewrite((trigger, *start), tuple(start)) for start in _immune(shifts, stems)]
        pairs = {shift.old: shift.new for shift in shifts}
        # A name mutates as any other word does.
        capitals = {old.capitalize(): new.capitalize() for old, new in pairs.items()}
        pairs |= {
            o: n
            for o, n in capitals.items()
            if o not in pairs and any(s.startswith(o) for s in stems)
        }
        rewrites += (Rewrite((trigger, *old), tuple(new)) for old, new in pairs.items())
    else:
        shifts = [s for s in shifts if lexemes_with(s.changes) > 1 or name in _OF_ANY_SOUND]
        right = (*_skipped(shifts, alphabet), Sounds((trigger,)))
        rewrites = [Rewrite(tuple(s.old), tuple(s.new), _left(s, alphabet), right) for s in shifts]
    own_name = alphabet.units.sound(trigger).strip("{}")
    return SoundRule(own_name, (*rewrites, Rewrite((trigger,), ())))


def _immune(shifts: list[_Shift], stems: Sequence[str]) -> Iterator[str]:
    """Yield the first two sounds of the stems that never mutate, as Irish `sc` does not."""
    mutating = {(c.old + c.tail)[:2] for shift in shifts for c in shift.changes}
    firsts = {shift.old for shift in shifts}
    starts = Counter(stem[:2] for stem in stems if stem[:1] in firsts)
    return (start for start, count in sorted(starts.items()) if start not in mutating and count > 2)


def _skipped(shifts: list[_Shift], alphabet: Alphabet) -> tuple[Sounds, ...]:
    """Give the sounds that may stand between the one that changes and the end of the stem."""
    tails = Counter(
        c.tail for shift in shifts for c in shift.changes if len(c.tail) <= _LONGEST_TAIL
    )
    seen = {unit for tail in tails for unit in tail}
    if not seen:
        return ()
    if shifts[0].kind == "gradation":
        return (alphabet.natural_class("V")._replace(repeats=True),)
    changing = {shift.old for shift in shifts}
    return (alphabet.any_but(alphabet.vowels - (seen - changing), "Between"),)


def _left(shift: _Shift, alphabet: Alphabet) -> tuple[Sounds, ...]:
    """A single consonant changes only after a vowel, since `st` is not `t`."""
    return (alphabet.natural_class("V"),) * (shift.kind == "gradation" and not shift.old[1:])
