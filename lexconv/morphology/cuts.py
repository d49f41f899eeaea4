"""Cuts each word into prefix, stem and suffix.

A lexeme gets few stems, and affixes that many lexemes have in the same cell. So *sokak, sokağı* has
two stems and the usual endings, and *rosa, rosae* one stem and the endings of its declension.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log

from lexconv.morphology.first_cuts import Cut, first_cuts
from lexconv.morphology.sounds import Alphabet
from lexconv.morphology.words import Word

#: The costs are in nats: of a further stem, and of a letter in an affix that few words have.
_STEM, _LETTER = 5.5, 2.0
#: An affix is usual if this share of the words have it, whatever its vowels are.
_USUAL = 0.08
#: This share of the lexemes, or of a lexeme's words, is few.
_FEW = 0.25
#: How much less such a word speaks for an affix, where a part of its stem clings to that.
_CLINGING = 0.15
#: Among the stems that a lexeme has anyway, each letter speaks this much for the longer one.
_LONGER = 0.7

#: The cost of a cut, and the start and the text of its stem.
_Offer = tuple[float, int, str]


class _Affixes:
    """Holds what each affix on one side of the stem costs in one cell."""

    def __init__(self, counts: Counter[str], alphabet: Alphabet, are_prefixes: bool) -> None:
        total = counts.total()
        self._rare = log(total + 1)
        self.commonest = max(counts, key=counts.__getitem__)
        self.shared = {affix for affix, count in counts.items() if count > 1}
        self.lengths = sorted(set(map(len, counts)))
        step = -1 if are_prefixes else 1
        shapes = {affix: _shape(affix[::step], alphabet) for affix in counts}
        uses: Counter[str] = Counter()
        self._alphabet, self._skeletons = alphabet, Counter[str]()
        for affix, count in counts.items():
            self._skeletons[alphabet.skeleton(affix)] += count
            uses[shapes[affix]] += count
        usual = {affix for affix in counts if uses[shapes[affix]] >= max(2, _USUAL * total)}
        self.costs = {
            affix: log(total / count) + _LETTER * len(affix) / count
            for affix, count in counts.items()
        }
        for affix in usual:
            # It also counts where a part of the stem still clings to it: ssa in assa.
            shape, own = shapes[affix], uses[shapes[affix]]
            ends = (shape, alphabet.skeleton(shape)) if shape else ()
            longer = [n for other, n in uses.items() if other[1:].endswith(ends)]
            bearers = own + sum(n for n in longer if 2 * n < total)
            self.costs[affix] = log(total / bearers) + _CLINGING * log(bearers / own)

    def cost(self, affix: str) -> float:
        if (cost := self.costs.get(affix)) is not None:
            return cost
        # With other vowels, it may be one that many words have.
        alike = self._skeletons[self._alphabet.skeleton(affix)]
        return self._rare - log(alike) + 0.5 if alike > 1 else self._rare + _LETTER * len(affix)


class Cutter:
    """Learns the affixes of each cell from some lexemes, and then cuts any lexeme's words."""

    def __init__(self, sample: Sequence[list[Word]], alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        # One or two forms show little of where their root ends.
        enough = min(3, max((len({word.head for word in words}) for words in sample), default=0))
        sample = [words for words in sample if len({word.head for word in words}) >= enough]
        cuts = first_cuts(sample, alphabet.vowels)
        self._certain = self._suffixes_on_bare_roots(sample, cuts)
        self._learn(sample, cuts)
        cuts = list(map(self._cheapest_cuts, sample))
        ending_in_vowels = sum(self._without_stem_vowels(own) != own for own in cuts)
        self._has_stem_vowels = ending_in_vowels >= _FEW * len(sample)
        self._learn(sample, list(map(self._settled, cuts)))

    def _learn(self, sample: Sequence[list[Word]], cuts: Sequence[list[Cut]]) -> None:
        prefixes: dict[int, Counter[str]] = defaultdict(Counter)
        suffixes: dict[int, Counter[str]] = defaultdict(Counter)
        for words, own in zip(sample, cuts, strict=True):
            for word, cut in zip(words, own, strict=True):
                if cut.stem:
                    prefixes[word.cell][cut.prefix] += 1
                    suffixes[word.cell][cut.suffix] += 1
        nothing = _Affixes(Counter([""]), self._alphabet, are_prefixes=False)
        self._prefixes, self._suffixes = defaultdict(lambda: nothing), defaultdict(lambda: nothing)
        for cell in suffixes:
            self._prefixes[cell] = _Affixes(prefixes[cell], self._alphabet, are_prefixes=True)
            self._suffixes[cell] = _Affixes(suffixes[cell], self._alphabet, are_prefixes=False)
            for suffix in suffixes[cell]:
                if (cell, _shape(suffix, self._alphabet)) in self._certain:
                    self._suffixes[cell].costs[suffix] = 0

    def _suffixes_on_bare_roots(
        self, sample: Sequence[list[Word]], cuts: Sequence[list[Cut]]
    ) -> set[tuple[int, str]]:
        """Find the usual suffixes on roots that are words. No stem takes the i of *ev-im*."""
        seen: list[tuple[int, str]] = []
        for words, own in zip(sample, cuts, strict=True):
            bare = {cut.stem for cut in own if not cut.suffix}
            # Where all the suffixes start alike, as in *ratiō-nis*, that start is the stem's.
            if len({cut.suffix[0] for cut in own if cut.suffix}) > 2:
                pairs = zip(words, own, strict=True)
                seen += ((word.cell, cut.suffix) for word, cut in pairs if cut.stem in bare)
            elif not bare:
                seen += self._suffixes_on_cited_form(words)
        uses = Counter((cell, self._alphabet.skeleton(suffix)) for cell, suffix in seen)
        bearers = Counter(word.cell for words in sample for word in words)
        return {
            (cell, _shape(suffix, self._alphabet))
            for cell, suffix in set(seen)
            if uses[cell, self._alphabet.skeleton(suffix)] >= max(2, _USUAL * bearers[cell])
        }

    def _suffixes_on_cited_form(self, words: list[Word]) -> list[tuple[int, str]]:
        """The cited form is a stem if several consonants follow it: *risti-n, risti-ssä*."""
        cited = words[0].head
        rests = [(w.cell, w.head[len(cited) :]) for w in words if w.head.startswith(cited)]
        starts = {rest[0] for _, rest in rests if rest} - self._alphabet.vowels
        return rests if len(starts) > 2 else []

    def cut(self, words: list[Word]) -> list[Cut]:
        """Cut one lexeme's words."""
        return _with_whole_base(self._settled(self._cheapest_cuts(words)), words)

    def _settled(self, cuts: list[Cut]) -> list[Cut]:
        return cuts if self._has_stem_vowels else self._without_stem_vowels(cuts)

    def _without_stem_vowels(self, cuts: list[Cut]) -> list[Cut]:
        """Give the suffix the vowel by which a stem exceeds another, unless many words have such.

        So Latin has *man-us* beside *man-ibus*, but Finnish *koira-ssa* beside *koir-issa*.
        """
        stems, vowels = {cut.stem for cut in cuts}, self._alphabet.vowels
        longer = {stem for stem in stems if stem[-1] in vowels and stem[:-1] in stems}
        # The u of Spanish *pagu-e* is a spelling, which only stands before vowels.
        longer &= {cut.stem for cut in cuts if cut.suffix[:1] not in vowels}
        return [_cut_at(c, len(c.stem) - 1) if c.stem in longer else c for c in cuts]

    def _cheapest_cuts(self, words: list[Word]) -> list[Cut]:
        """Choose the lexeme's stems, one after the other while each pays, and cut at those."""
        #: For each possible stem, its cheapest cut of each word, by the word's number.
        offers: dict[str, dict[int, _Offer]] = defaultdict(dict)
        best: list[_Offer] = []
        cited = words[0].head if words else ""
        for number, word in enumerate(words):
            alone = self._cost(word, 0, len(word.head)), 0, word.head
            for cost, start, stem in self._known_cuts(word):
                offers[self._unmutated(stem, cited)][number] = cost, start, stem
                alone = min(alone, (cost, start, stem))
            best.append((alone[0] + _STEM, *alone[1:]))
        stems = _stems_that_pay(offers, [cost for cost, _, _ in best])
        cuts = []
        for number, word in enumerate(words):
            choices = [best[number]]
            for stem in stems:
                if number in offers[stem]:
                    choices.append(offers[stem][number])
                elif (start := word.head.find(stem)) >= 0:
                    choices.append((self._cost(word, start, start + len(stem)), start, stem))
            _, start, stem = min(choices, key=lambda each: each[0] - _LONGER * len(each[2]))
            cuts.append(Cut(word.head[:start], stem, word.head[start + len(stem) :]))
        return self._without_false_stems(self._as_long(self._as_cited(cuts, words)), words)

    def _as_long(self, cuts: list[Cut]) -> list[Cut]:
        """No stem gives up the end that it shares with the first one: *Väter*, not *Vät-er*."""
        first = cuts[0].stem if cuts else ""
        shorter = {stem for stem in {cut.stem for cut in cuts} if self._starts_with(first, stem)}
        shorter -= {c.stem for c in cuts if not c.suffix.startswith(first[len(c.stem) :])}
        return [_cut_at(cut, len(first)) if cut.stem in shorter else cut for cut in cuts]

    def _as_cited(self, cuts: list[Cut], words: list[Word]) -> list[Cut]:
        """Give the cited form the commonest suffix if a vowel allows: arbeit-en, not arbeite-n."""
        if not cuts or words[0].cell:
            return cuts
        _, stem, suffix = cuts[0]
        is_vowel = stem[1:] and stem[-1] in self._alphabet.vowels
        if not (is_vowel and suffix and stem[-1] + suffix == self._suffixes[0].commonest):
            return cuts
        return [_cut_at(cut, len(stem) - 1) if cut.stem == stem else cut for cut in cuts]

    def _without_false_stems(self, cuts: list[Cut], words: list[Word]) -> list[Cut]:
        """A stem that starts with another is that one inflected, if it hardly takes suffixes.

        So it is if it serves few cells, in which other words have the rest of it in their suffix.
        """
        if len({cut.stem for cut in cuts}) < 2:
            return cuts
        stems = [self._unmutated(cut.stem, words[0].head) for cut in cuts]
        uses = Counter(stems)
        suffixed = Counter(stem for stem, cut in zip(stems, cuts, strict=True) if cut.suffix)
        whole = {stem for stem in uses if suffixed[stem] <= _FEW * uses[stem]}
        # With several articles, no cell could refer to another for the ending that they share.
        phrases = {(stem, word.before) for stem, word in zip(stems, words, strict=True)}
        articles = Counter(stem for stem, _ in phrases)
        whole -= {stem for stem in articles if articles[stem] > 2}
        excess: Counter[str] = Counter()
        for stem in uses.keys() - {stems[0] if words[0].cell == 0 else ""}:
            starts = [other for other in uses if self._starts_with(stem, other)]
            rest = stem[len(max(starts, key=lambda s: (s not in whole, len(s)), default=stem)) :]
            is_known = (
                rest + cut.suffix in self._suffixes[word.cell].shared
                for word, cut, own in zip(words, cuts, stems, strict=True)
                if own == stem
            )
            is_rare = uses[stem] <= _FEW * len(cuts) and rest not in self._alphabet.vowels
            if stem in whole or (is_rare and all(is_known)):
                excess[stem] = len(rest)
        pairs = zip(cuts, stems, strict=True)
        return [_cut_at(cut, max(1, len(cut.stem) - excess[stem])) for cut, stem in pairs]

    def _starts_with(self, stem: str, shorter: str) -> bool:
        """Its vowels may differ, as in *Dach* and *Dächer*."""
        skeleton = self._alphabet.skeleton
        return len(stem) > len(shorter) and skeleton(stem).startswith(skeleton(shorter))

    def _unmutated(self, stem: str, cited: str) -> str:
        """Give a stem the cited form's first consonant, where that has become one or two others."""
        vowels = self._alphabet.vowels
        if stem[:2] == cited[:2] or not vowels or cited[0] in vowels or cited[:2] in stem[:4]:
            return stem
        at = stem.find(cited[1:3], 1, 4)
        return cited[0] + stem[at:] if at > 0 and vowels.isdisjoint(stem[:at]) else stem

    def _cost(self, word: Word, start: int, end: int) -> float:
        prefix, suffix = word.head[:start], word.head[end:]
        return self._prefixes[word.cell].cost(prefix) + self._suffixes[word.cell].cost(suffix)

    def _known_cuts(self, word: Word) -> Iterable[_Offer]:
        """Yield the cost, the start and the stem of each cut into affixes that the cell has."""
        head, prefixes, suffixes = word.head, self._prefixes[word.cell], self._suffixes[word.cell]
        for start in prefixes.lengths:
            if (before := prefixes.costs.get(head[:start])) is None:
                continue
            for length in suffixes.lengths:
                if (end := len(head) - length) <= start:
                    break
                if (after := suffixes.costs.get(head[end:])) is not None:
                    yield before + after, start, head[start:end]


def _stems_that_pay(offers: dict[str, dict[int, _Offer]], alone: list[float]) -> list[str]:
    """Add the stem that saves most until none pays, and drop those that later ones make idle."""
    costs = list(alone)
    shared = [stem for stem, own in offers.items() if len(own) > 1]
    chosen: list[str] = []

    def saving(stem: str, costs: list[float]) -> float:
        return sum([costs[n] - cost for n, (cost, _, _) in offers[stem].items() if costs[n] > cost])

    while shared:
        savings = {stem: saving(stem, costs) for stem in shared}
        shared = [stem for stem in shared if savings[stem] > _STEM]
        if shared:
            chosen.append(stem := max(shared, key=savings.__getitem__))
            for number, (cost, _, _) in offers[stem].items():
                costs[number] = min(costs[number], cost)
            shared.remove(stem)
    for stem in chosen[:-1]:
        costs = list(alone)
        for other in (other for other in chosen if other != stem):
            for number, (cost, _, _) in offers[other].items():
                costs[number] = min(costs[number], cost)
        if saving(stem, costs) <= _STEM:
            chosen.remove(stem)
    return chosen


def _with_whole_base(cuts: list[Cut], words: list[Word]) -> list[Cut]:
    """A form that all others start with is their stem, unless a longer one serves many cells.

    So it is *kedi-m* and *kedi-si*, but *ratiōn-is*.
    """
    base = min((word.head for word in words), key=len, default="")
    if not (words[2:] and all(word.head.startswith(base) for word in words)):
        return cuts
    uses = Counter(cut.stem for cut in cuts)
    longer = {stem for stem in uses if len(stem) > len(base) and uses[stem] > _FEW * len(cuts)}
    return [
        cut if cut.stem in longer else Cut("", base, word.head[len(base) :])
        for cut, word in zip(cuts, words, strict=True)
    ]


def _shape(affix: str, alphabet: Alphabet) -> str:
    """Harmony may change any vowel but the one beside the stem, which is what a cut decides on."""
    return affix[:1] + alphabet.skeleton(affix[1:])


def _cut_at(cut: Cut, length: int) -> Cut:
    """Move the boundary between stem and suffix, so that the stem has this length."""
    rest = cut.stem + cut.suffix
    return Cut(cut.prefix, rest[:length], rest[length:])
