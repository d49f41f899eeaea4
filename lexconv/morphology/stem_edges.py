"""Finds the changes at the end of stems that the following sound predicts, such as voicing."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lexconv.model.sound_rules import EDGE, Rewrite, SoundRule, Sounds
from lexconv.morphology.evidence import Observations, by_context, errors_left
from lexconv.morphology.sounds import Alphabet
from lexconv.morphology.stem_changes import Change, lexemes_with
from lexconv.morphology.symbols import Symbols

_FEWEST_WORDS = 3
_FEW_ERRORS = 0.12
#: The share of the lexemes that must have a change which only the bare stem shows.
_MANY = 0.04


class _Edge(NamedTuple):
    """Two ends of a stem, and the sounds that each was seen before."""

    #: That before no suffix comes first, or else that of the earlier cell.
    usual: str
    other: str
    #: Whether the stem goes on with one consonant, as where a vowel is lost.
    has_tail: bool
    seen: Observations
    changes: list[Change]

    def before(self, end: str) -> dict[str, int]:
        best = {unit: counts.most_common(1)[0] for unit, counts in by_context(self.seen).items()}
        return {unit: count for unit, (outcome, count) in best.items() if outcome == end}

    def following(self, alphabet: Alphabet) -> Sounds:
        """Give the sounds before which the other end stands."""
        return alphabet.class_of(self.before(self.other), self.before(self.usual))

    @property
    def is_final(self) -> bool:
        """Tell whether the usual end is only found at the end of a word."""
        return set(self.before(self.usual)) == {EDGE}


def edge_rule(
    changes: Sequence[Change], stems: Sequence[str], symbols: Symbols
) -> tuple[SoundRule, list[Change]]:
    """Give the rule, and the changes that it does not explain. `stems` has one of each lexeme."""
    vowels = symbols.alphabet.vowels
    groups: dict[tuple[frozenset[str], bool], list[Change]] = defaultdict(list)
    for change in changes:
        sounds = change.old + change.new
        loses_vowel = len(sounds) == len(change.tail) == 1 and sounds in vowels
        if change.head and (not change.tail or (loses_vowel and change.tail not in vowels)):
            groups[frozenset((change.old, change.new)), bool(change.tail)].append(change)
    edges = [edge for group in groups.values() if (edge := _edge(group))]
    edges.sort(key=lambda edge: -lexemes_with(edge.changes))
    kept = [edge for edge in edges if _pays(edge, edges, stems, symbols.alphabet)]
    rewrites = [rewrite for edge in kept for rewrite in _rewrites(edge, symbols)]
    explained = {id(change) for edge in kept for change in edge.changes}
    return SoundRule("stem-edge", tuple(rewrites)), [c for c in changes if id(c) not in explained]


def _edge(changes: list[Change]) -> _Edge | None:
    """Describe an alternation, unless the following sound fails to predict it."""
    seen: Observations = Counter()
    for change in changes:
        for stem, end in ((change.base, change.old), (change.changed, change.new)):
            seen.update((suffix[:1] or EDGE, end) for suffix in stem.suffixes.values())
    ends = sorted((changes[0].old, changes[0].new), key=lambda end: -seen[EDGE, end])
    edge = _Edge(ends[0], ends[1], bool(changes[0].tail), seen, changes)
    is_predicted = errors_left(seen + seen) <= _FEW_ERRORS and all(map(edge.before, ends))
    return edge if is_predicted else None


def _pays(edge: _Edge, edges: list[_Edge], stems: Sequence[str], alphabet: Alphabet) -> bool:
    """A change is one of sound if it holds for several affixes, or if other sounds share it."""
    words = lexemes_with(edge.changes)
    if edge.is_final:
        # Otherwise the Latin nominative would be made by sound rules.
        kin = [each for each in edges if each.is_final and each.has_tail == edge.has_tail]
        if not edge.has_tail:
            kin = [each for each in kin if _always_applies(each, stems)]
        is_general = sum(lexemes_with(each.changes) for each in kin) >= _MANY * len(stems)
        return edge in kin and words > 1 and is_general and (edge.has_tail or len(kin) > 1)
    suffixes: dict[str, set[str]] = defaultdict(set)
    for change in edge.changes:
        suffixes[change.old].update(change.base.suffixes.values())
        suffixes[change.new].update(change.changed.suffixes.values())
    following = edge.following(alphabet)
    is_before_vowel = alphabet.vowels.issuperset(following.members)
    firsts = edge.usual[:1] + edge.other[:1]
    is_of_one_kind = len(alphabet.vowels.intersection(firsts)) in (0, len(firsts))
    # Only a spelling such as qu for c is longer than one sound.
    is_short = not edge.other[1:] or (len(edge.usual) == 1 and is_before_vowel)
    is_simple = is_of_one_kind and is_short and not edge.usual[1:]
    is_natural = following.name or (is_before_vowel and not following.members[1:])
    has_affixes = min(map(len, suffixes.values())) > 2
    if edge.has_tail:
        # The loss of a vowel is one change, whichever vowel it is.
        words = sum(lexemes_with(each.changes) for each in edges if each.has_tail)
    return words >= _FEWEST_WORDS and is_simple and bool(is_natural) and has_affixes


def _always_applies(edge: _Edge, stems: Sequence[str]) -> bool:
    """Tell whether one letter is the other's final shape, as in Hebrew."""
    if not len(edge.usual) == len(edge.other) == 1:
        return False
    bearers = sum(stem.endswith((edge.usual, edge.other)) for stem in stems)
    is_only_final = sum(edge.usual in stem[:-1] for stem in stems) <= bearers / 4
    return is_only_final and lexemes_with(edge.changes) >= bearers / 2


def _rewrites(edge: _Edge, symbols: Symbols) -> list[Rewrite]:
    alphabet = symbols.alphabet
    if edge.is_final and not edge.has_tail:
        return [Rewrite(tuple(edge.other), tuple(edge.usual), right=(Sounds((EDGE,)),))]
    named, rest = edge.other, edge.usual
    symbol = (
        symbols.alternating([rest, named]) if named and rest else symbols.optional(named + rest)
    )
    tail = (alphabet.natural_class("C"),) * edge.has_tail
    return [
        Rewrite((symbol,), tuple(named), right=(*tail, edge.following(alphabet))),
        Rewrite((symbol,), tuple(rest)),
    ]
