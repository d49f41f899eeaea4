"""Makes a first guess at the affixes: they are what stands around a lexeme's common part."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lexconv.morphology.templates import Root, places_of, root_of
from lexconv.morphology.words import Word

#: So many lexemes show that a prefix is one.
_FEWEST_WORDS = 3
#: Fewer first consonants that change may be those of prefixes, as in Swahili *ki-* and *vi-*.
_FEWEST_ONSETS = 3


class Cut(NamedTuple):
    prefix: str
    stem: str
    suffix: str


def first_cuts(sample: Sequence[list[Word]], vowels: frozenset[str]) -> list[list[Cut]]:
    """Cut each lexeme's words. One that lacks the common part gets an empty stem."""
    return _with_prefix_vowels(_with_onsets(_around_roots(sample), vowels), vowels)


def _around_roots(sample: Sequence[list[Word]]) -> list[list[Cut]]:
    roots = [root_of([word.head for word in words]) for words in sample]
    cited = Counter(_around(w[0].head, root).prefix for w, root in zip(sample, roots, strict=True))
    firsts = Counter(root[0] for root in roots if root[1:])
    # A first piece is a prefix if most roots have it, or if other words have it for one.
    prefixes = {p for p, n in firsts.items() if n > max(2, len(roots) / 2)}
    prefixes.update(p for p, n in firsts.items() if min(n, cited[p]) >= _FEWEST_WORDS)
    cuts = []
    for words, root in zip(sample, roots, strict=True):
        while root[1:] and root[0] in prefixes:
            root = root[1:]
        # Endings often share a letter by chance.
        while root[1:] and len(root[-1]) == 1 and len("".join(root)) > 3:
            root = root[:-1]
        cuts.append([_around(word.head, root) for word in words])
    return cuts


def _around(head: str, root: Root) -> Cut:
    if not (root and (places := places_of(head, root))):
        return Cut("", "", "")
    start, end = places[0], places[-1] + len(root[-1])
    return Cut(head[:start], head[start:end], head[end:])


def _with_onsets(lexemes: list[list[Cut]], vowels: frozenset[str]) -> list[list[Cut]]:
    """Give stems their first consonants back, where several of those mutate: *pen*, *ben*."""

    def mutates(cuts: list[Cut]) -> bool:
        return bool(vowels and cuts[0].prefix) and all(vowels.isdisjoint(c.prefix) for c in cuts)

    if len({cuts[0].prefix for cuts in lexemes if mutates(cuts)}) < _FEWEST_ONSETS:
        return lexemes
    return [
        [Cut("", cut.prefix + cut.stem, cut.suffix) for cut in cuts] if mutates(cuts) else cuts
        for cuts in lexemes
    ]


def _with_prefix_vowels(lexemes: list[list[Cut]], vowels: frozenset[str]) -> list[list[Cut]]:
    """Give prefixes the vowel that always follows them: *ki-tu, vi-tu*, not *k-itu, v-itu*."""
    alike: dict[tuple[str, ...], list[list[Cut]]] = defaultdict(list)
    for cuts in lexemes:
        alike[tuple(cut.prefix for cut in cuts)].append(cuts)
    for prefixes, group in alike.items():
        starts = {cut.stem[:1] if cut.stem[1:] else "" for cuts in group for cut in cuts}
        if all(prefixes) and len(group) >= _FEWEST_WORDS and len(starts) == 1 and starts <= vowels:
            for cuts in group:
                cuts[:] = [Cut(c.prefix + c.stem[0], c.stem[1:], c.suffix) for c in cuts]
    return lexemes
