"""Undoes the sound rules: finds the affixes and stems from which they make the spelt ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from lexconv.model.sound_rules import Phonology
from lexconv.morphology.first_cuts import Cut
from lexconv.morphology.sounds import Alphabet
from lexconv.morphology.stem_changes import difference

#: An affix as it is spelt, with the sounds on the side of the stem that rules can see.
Occurrence = tuple[str, str]

#: Underlying affixes are sought for this many of the spelt ones that are still unexplained.
_SEEDS = 3
_MOST_AFFIXES = 12


class Site(NamedTuple):
    """A stem as it is spelt, with the sounds on each side of it."""

    before: str
    stem: str
    after: str


class Source(NamedTuple):
    """Says which of a lexeme's underlying stems gives a spelt one, and with which triggers."""

    number: int
    #: Any of these will do, where the empty text is no trigger.
    before: frozenset[str]
    after: frozenset[str]


class Underlier:
    """Knows what the symbols of a language's rules can become, for words in units."""

    def __init__(self, phonology: Phonology, alphabet: Alphabet) -> None:
        self.phonology, self._alphabet = phonology, alphabet
        rewrites = list(phonology.rewrites())
        targets = {unit for each in rewrites for unit in each.target}
        self.symbols = sorted(targets - alphabet.letters)
        #: For each symbol, the texts that it may be spelt as.
        self._outcomes: dict[str, list[str]] = defaultdict(list)
        for target, result, _, _ in reversed(rewrites):
            if len(target) == 1 and target[0] in self.symbols:
                text = "".join(result)
                self._outcomes[target[0]] += [text, *self._outcomes.get(text, ())]
        on_left = {unit for each in rewrites for place in each.left for unit in place.members}
        alone_on_left = {p.members[0] for each in rewrites for p in each.left if not p.members[1:]}
        on_right = {unit for each in rewrites for place in each.right for unit in place.members}
        first = {each.target[0] for each in rewrites if each.target[1:]}
        silent = [symbol for symbol in self.symbols if not any(self._outcomes[symbol])]
        is_vowel = {
            symbol: any(symbol in p.members and p.members[1:] for r in rewrites for p in r.left)
            for symbol in silent
        }
        #: The silent vowels, by which a stem takes the other side of harmony.
        self.silent_vowels = [symbol for symbol in silent if is_vowel[symbol]]
        silent = [symbol for symbol in silent if not is_vowel[symbol]]
        #: The triggers that may stand before a stem, and after it.
        self.before = ["", *(symbol for symbol in silent if symbol in first | alone_on_left)]
        self._after = ["", *(symbol for symbol in silent if symbol in on_right - on_left)]
        self._exemptions = [s for s in silent if s not in (*self.before, *self._after)]
        # An affix's symbol is spelt by what stands on the side of the stem.
        own = [each for each in rewrites if each.target[:1] and each.target[0] in self.symbols]
        own.sort(key=lambda each: "" in self._outcomes[each.target[0]])
        self._in_prefixes = list(dict.fromkeys(each.target[0] for each in own if each.right))
        self._in_suffixes = list(dict.fromkeys(each.target[0] for each in own if each.left))
        skipped = {u for r in rewrites for p in (*r.left, *r.right) if p.repeats for u in p.members}
        self._skipped = "".join(sorted(skipped))
        contexts = [context for each in rewrites for context in (each.left, each.right)]
        self._reach = max((len(c) + 1 - any(p.repeats for p in c) for c in contexts), default=0)
        self._look_ahead = any(each.right for each in rewrites)
        self._look_far = any(
            p.repeats and p.members
            for each in rewrites
            for p in each.right[-2:-1]
            if alphabet.letters.issuperset(each.right[-1].members)
        )
        self._change_stems = self._look_ahead or not alphabet.letters.isdisjoint(targets)
        self._spelt, self.ends = cache(self._spelt_affix), cache(self._ends)
        self._first_syllable = cache(self._up_to_vowel)

    def context(self, text: str, is_prefix: bool) -> str:
        """Cut the text on the stem's side of an affix down to what the rules can see of it."""
        if not self._reach:
            return ""
        text = text if is_prefix else text[::-1]
        skipped = len(text) - len(text.lstrip(self._skipped)) if self._skipped else 0
        seen = text[: max(skipped + 1, self._reach - 1)]
        return seen if is_prefix else seen[::-1]

    def _ends(self, stem: str) -> tuple[str, str]:
        """Give what the rules can see of a stem from before it, and from after it."""
        start = self.context(stem, is_prefix=True) if self._look_ahead else ""
        return start, self.context(stem, is_prefix=False)

    def site(self, cut: Cut) -> Site:
        """Give a stem with as much of its affixes as can change it: up to their first vowel."""
        if not self._change_stems:
            return Site("", cut.stem, "")
        return Site(cut.prefix[-1:], cut.stem, self._first_syllable(cut.suffix))

    def _up_to_vowel(self, suffix: str) -> str:
        ends = (end for end, unit in enumerate(suffix, 1) if unit in self._alphabet.vowels)
        return suffix[: next(ends, len(suffix)) if self._look_far else 1]

    def _spelt_affix(self, context: str, affix: str, is_prefix: bool) -> str:
        if is_prefix:
            return self.phonology.spelt_morphs([affix, context])[0]
        return self.phonology.spelt_morphs([context, affix])[1]

    def affixes(self, seen: Counter[Occurrence], is_prefix: bool) -> list[str]:
        """Find few underlying affixes for all that one feature is spelt as, the commonest first."""
        found: list[str] = []
        everything = seen
        while seen and self.phonology.rules and len(found) < _MOST_AFFIXES:
            spelt: Counter[str] = Counter()
            for (_, affix), count in seen.items():
                spelt[affix] += count
            seeds = [affix for affix, _ in spelt.most_common(_SEEDS)]
            candidates = [
                self._abstracted(seed, among, is_prefix)
                for among in (everything, seen)
                for seed in seeds
            ]
            candidates += seeds
            gives = {
                each: [k for k in everything if self._spelt(k[0], each, is_prefix) == k[1]]
                for each in candidates
            }
            # Of those that explain about as much that is new, the more general is the better.
            best = max(
                gives, key=lambda each: sum(9 * seen[k] + everything[k] for k in gives[each])
            )
            if seen.keys().isdisjoint(gives[best]):
                break
            found.append(best)
            seen = seen - Counter({key: seen[key] for key in gives[best]})
        return found

    def _abstracted(self, seed: str, seen: Counter[Occurrence], is_prefix: bool) -> str:
        """Go outwards through a spelt affix, and put symbols where they explain more words."""
        step = -1 if is_prefix else 1
        done, rest = "", seed[::step]
        while rest:
            options = [(done + rest[0], rest[1:])]
            for symbol in self._in_prefixes if is_prefix else self._in_suffixes:
                texts = (text[::step] for text in self._outcomes[symbol] if text)
                options += [(done + symbol, rest[len(t) :]) for t in texts if rest.startswith(t)]

            def explained(option: tuple[str, str]) -> int:
                start = option[0][::step]
                return sum(
                    count
                    for (context, affix), count in seen.items()
                    if affix[::step].startswith(self._spelt(context, start, is_prefix)[::step])
                    and len(affix) >= len(option[1]) + len(self._spelt(context, start, is_prefix))
                )

            done, rest = max(options, key=explained) if options[1:] else options[0]
        return done[::step]

    def sources(self, affixes: Sequence[str], occurrence: Occurrence, is_prefix: bool) -> list[str]:
        """List those of the underlying affixes that are spelt so here, or else the spelt one."""
        context, spelt = occurrence
        if not self.phonology.rules:
            return [spelt]
        found = [each for each in affixes if self._spelt(context, each, is_prefix) == spelt]
        return found or [spelt] * (self._spelt(context, spelt, is_prefix) == spelt)

    def with_silent_vowel(self, stem: str, vowel: str) -> str:
        """Put a silent vowel after the last one that is heard."""
        ends = [end for end, unit in enumerate(stem, 1) if unit in self._alphabet.vowels] or [0]
        return stem[: ends[-1]] + vowel + stem[ends[-1] :]

    def stems(self, sites: Counter[Site]) -> tuple[list[str], dict[Site, Source]]:
        """Find few underlying stems for a lexeme. A site that none can give is left out."""
        stems: list[str] = []
        sources: dict[Site, Source] = {}
        left = list(sites)
        while left:
            best: tuple[int, str, dict[Site, Source]] = 0, "", {}
            for stem in self._possible_stems(dict.fromkeys(site.stem for site in left)):
                found = {
                    site: own for site in left if (own := self._source(len(stems), stem, site))
                }
                if (count := sum(sites[site] for site in found)) > best[0]:
                    best = count, stem, found
                if len(found) == len(left):
                    break
            if not best[0]:
                break
            stems.append(best[1])
            sources |= best[2]
            left = [site for site in left if site not in sources]
        # The stem of the first cell comes first.
        order = list(dict.fromkeys(sources[site].number for site in sites if site in sources))
        renumbered = {s: own._replace(number=order.index(own.number)) for s, own in sources.items()}
        return [stems[number] for number in order], renumbered if stems[1:] else sources

    def _possible_stems(self, spelt: Iterable[str]) -> Iterator[str]:
        yield from spelt
        for one, other in combinations(spelt, 2):
            head, old, new, tail = difference(one, other)
            for symbol, outcomes in self._outcomes.items():
                if old in outcomes and new in outcomes:
                    yield head + symbol + tail
        for mark in self._exemptions:
            yield from (stem + mark for stem in spelt)

    def _source(self, number: int, stem: str, site: Site) -> Source | None:
        def spelt(morph: str) -> str:
            return self.phonology.spelt_morphs([site.before, morph, site.after])[1]

        if not self._change_stems:
            return Source(number, _NONE, _NONE) if stem == site.stem else None
        triggers = [
            (before, after)
            for before in self.before
            for after in self._after
            if spelt(before + stem + after) == site.stem
        ]
        if not triggers:
            return None
        before, after = zip(*triggers, strict=True)
        return Source(number, frozenset(before), frozenset(after))


_NONE = frozenset([""])
