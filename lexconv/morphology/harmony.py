"""Finds vowel harmony: the vowels of affixes that the stem's last vowel predicts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexconv.model.sound_rules import Rewrite, SoundRule, Sounds
from lexconv.morphology.evidence import (
    Observations,
    alternants,
    among,
    by_context,
    errors_left,
    fewest_words,
    predicts,
    reduced,
    totals,
)
from lexconv.morphology.symbols import Symbols

#: By its number, each lexeme's stem and suffix in one cell. For prefixes, both are reversed.
Suffixed = dict[int, tuple[str, str]]

#: A language has harmony if one set of vowels alternates in this many affixes.
_FEWEST_AFFIXES = 3
#: A vowel is neutral if this share of the affixes after it go against the others.
_NEUTRAL = 0.12
#: The share of a cell's words that must have the less usual vowels of a set.
_LEAST_SHARE = 0.08
#: Fewer words show harmony only where its vowels agree with those of the stems.
_ENOUGH_WORDS = 16


class _Alternation(NamedTuple):
    """A set of vowels, with the vowels of the stems that each was seen after, the last first."""

    seen: Observations
    affixes: set[str]


class Harmony:
    """Holds the rules of harmony. `silent` are vowels by which a stem can choose another side."""

    def __init__(self, cells: Sequence[Suffixed], symbols: Symbols) -> None:
        self._symbols, self._alphabet = symbols, symbols.alphabet
        self.silent: list[str] = []
        #: For each symbol, the vowels that it stands for.
        self.sets: dict[str, set[str]] = {}
        alternations = self._alternations(cells)
        by_neutrals: dict[tuple[bool, frozenset[str]], list[Rewrite]] = defaultdict(list)
        sides: dict[str, list[str]] = defaultdict(list)
        stem_vowels: Counter[str] = Counter()
        for seen, affixes in alternations:
            neutrals = _neutrals(seen)
            last = _by_last_vowel(seen, neutrals)
            outcomes = {v: counts.most_common(1)[0][0] for v, counts in by_context(last).items()}
            is_copy = (
                len(totals(seen)) > 3 and sum(last[v, v] for v in outcomes) > 0.9 * last.total()
            )
            # A rarer set must divide the stems as the others do, or divide their sides further.
            splits = {(tuple(sides[v]), each) for v, each in outcomes.items() if sides.get(v)}
            is_ample = len(affixes) > 1 or len(totals(seen)) > 2
            refines = is_ample and len(splits) == len({each for _, each in splits})
            follows = bool(splits) and (refines or len(splits) == len(dict(splits)))
            if predicts(last) and (len(affixes) >= _FEWEST_AFFIXES or follows or is_copy):
                general = outcomes if is_copy else self._with_unseen(outcomes, neutrals)
                by_neutrals[is_copy, neutrals] += self._rewrites(last, general, neutrals, is_copy)
                for vowel, outcome in general.items() if not is_copy else ():
                    sides[vowel].append(outcome)
                    stem_vowels[vowel] += last[vowel, outcome]
        self.rules = [
            SoundRule("vowel-copy" if is_copy else "harmony", tuple(rewrites))
            for (is_copy, _), rewrites in sorted(by_neutrals.items(), key=lambda item: item[0][0])
        ]
        kinds = {
            tuple(sides[vowel]): vowel for vowel, _ in stem_vowels.most_common()[::-1] if vowel
        }
        for vowel in reversed(kinds.values()):
            name = f"{{{self._alphabet.units.sound(vowel)}}}"
            self.silent.append(symbols.new([name], [vowel]))

    def _with_unseen(self, outcomes: dict[str, str], neutrals: frozenset[str]) -> dict[str, str]:
        """A vowel that ends no stem does as one that is like it in backness and rounding."""
        found = dict(outcomes)
        for name in ("BackRounded", "BackUnrounded", "FrontRounded", "FrontUnrounded"):
            alike = [v for v in self._alphabet.natural_class(name).members if v not in neutrals]
            if len(results := {outcomes[vowel] for vowel in alike if vowel in outcomes}) == 1:
                found |= dict.fromkeys(alike, results.pop())
        return found

    def _alternations(self, cells: Sequence[Suffixed]) -> list[_Alternation]:
        """Pool what the affixes show of each set of vowels. A smaller set is part of a larger."""
        pooled: dict[frozenset[str], _Alternation] = {}
        for words in cells:
            for affix, seen in self._sites(words):
                for vowels in self._sets(seen, len(words)):
                    found = pooled.setdefault(frozenset(vowels), _Alternation(Counter(), set()))
                    found.seen.update(among(seen, vowels))
                    found.affixes.add(affix)
        for part in sorted(pooled, key=len):
            larger = (vowels for vowels in pooled if part < vowels)
            if whole := next(
                (v for v in larger if _agree(pooled[part].seen, pooled[v].seen)), None
            ):
                pooled[whole].seen.update(pooled[part].seen)
                pooled[whole].affixes.update(pooled.pop(part).affixes)
        return sorted(pooled.values(), key=lambda each: -each.seen.total())

    def _sets(self, seen: Observations, words: int) -> Iterator[list[str]]:
        """Yield the sets of vowels in one place of an affix, among which the stems choose."""

        def alternate(*pair: str) -> bool:
            both = among(seen, pair)
            return self._agrees_with_stems(both) or (
                words >= _ENOUGH_WORDS and predicts(_by_last_vowel(both, _neutrals(both)))
            )

        left = [v for v, count in totals(seen).most_common() if count > 1 or words < _ENOUGH_WORDS]
        while left[1:]:
            vowels = alternants(left, alternate)
            left = [vowel for vowel in left if vowel not in (vowels[1:] or vowels)]
            if among(seen, vowels[1:]).total() >= fewest_words(words, _LEAST_SHARE):
                yield vowels

    def _agrees_with_stems(self, seen: Observations) -> bool:
        """Tell whether two vowels differ in a feature that each shares with all its stems."""
        for name in ("Back", "Round"):
            members = self._alphabet.natural_class(name).members
            sides = {(history[:1] in members, vowel in members) for history, vowel in seen}
            if sides == {(True, True), (False, False)}:
                return True
        return False

    def _sites(self, words: Suffixed) -> Iterator[tuple[str, Observations]]:
        """Line up the suffixes that differ only in their vowels, and yield where they first do."""
        vowels = self._alphabet.vowels
        alike: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for stem, suffix in words.values():
            history = "".join(dict.fromkeys(unit for unit in reversed(stem) if unit in vowels))
            alike[self._alphabet.skeleton(suffix)].append((history, suffix))
        for skeleton, group in alike.items():
            for place in (place for place, unit in enumerate(skeleton) if unit == "\0"):
                seen = Counter((history, suffix[place]) for history, suffix in group)
                if sum(n > 1 or len(words) < _ENOUGH_WORDS for n in totals(seen).values()) > 1:
                    yield skeleton, seen
                    break

    def _rewrites(
        self, seen: Observations, outcomes: dict[str, str], neutrals: frozenset[str], is_copy: bool
    ) -> list[Rewrite]:
        """Give a rewrite for each vowel of a set. That after neutral or front vowels goes last."""
        in_order = sorted(
            totals(seen), key=lambda v: (v not in "aAiI", self._alphabet.units.sound(v))
        )
        symbol = (
            self._symbols.new(["{V}"], in_order) if is_copy else self._symbols.alternating(in_order)
        )
        self.sets[symbol] = set(in_order)
        usual = outcomes.get("") or outcomes.get("e") or totals(seen).most_common(1)[0][0]
        skipped = self._alphabet.any_but(self._alphabet.vowels - neutrals, "Neutral")
        rewrites = []
        for outcome in (each for each in in_order if each != usual and each in outcomes.values()):
            wanted = {
                v: seen[v, each] or 1 for v, each in outcomes.items() if v and each == outcome
            }
            unwanted = {v: seen[v, each] for v, each in outcomes.items() if each != outcome}
            triggers = self._alphabet.class_of(wanted, unwanted)
            if not neutrals.isdisjoint(triggers.members):
                triggers = Sounds(tuple(unit for unit in triggers.members if unit not in neutrals))
            rewrites.append(Rewrite((symbol,), (outcome,), (triggers, skipped)))
        return [*rewrites, Rewrite((symbol,), (usual,))]


def _by_last_vowel(seen: Observations, neutrals: frozenset[str]) -> Observations:
    skipped = "".join(sorted(neutrals))
    return reduced(seen, lambda history: history.lstrip(skipped)[:1] if skipped else history[:1])


def _neutrals(seen: Observations) -> frozenset[str]:
    """Find the vowels that harmony passes through, since the vowel before them decides."""
    neutrals: frozenset[str] = frozenset()
    last = by_context(_by_last_vowel(seen, neutrals))
    mixed = {v: n.total() - max(n.values()) for v, n in last.items() if v}
    for vowel in sorted(mixed, key=lambda each: -mixed[each]):
        if mixed[vowel] >= _NEUTRAL * last[vowel].total():
            before, after = (_by_last_vowel(seen, each) for each in (neutrals, neutrals | {vowel}))
            if errors_left(after) < errors_left(before):
                neutrals |= {vowel}
    return neutrals


def _agree(one: Observations, other: Observations) -> bool:
    """Tell whether each last vowel mostly goes with the same vowel of the affix in both."""
    ours, theirs = (by_context(_by_last_vowel(each, frozenset())) for each in (one, other))
    shared = [vowel for vowel in ours if vowel in theirs]
    same = sum(ours[vowel][theirs[vowel].most_common(1)[0][0]] for vowel in shared)
    return same >= 0.8 * sum(ours[vowel].total() for vowel in shared)
