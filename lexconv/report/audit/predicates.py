"""Finds predicates that break the lexicon's own pattern, such as `_lemma_pos_sense_rel`."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from lexconv.filing.word_patterns import PREDICATE
from lexconv.model import Leaf, Value
from lexconv.model.values import string
from lexconv.report.audit.scoring import one_slip_apart
from lexconv.report.audit.suspect import Suspect, exact_finding
from lexconv.report.audit.words import Word, last_feature, letters
from lexconv.report.wording import visible

#: A pattern is what this share of at least so many predicates keep to.
_PATTERN_SHARE, _FEWEST = 0.95, 20
#: Types do mix parts of speech, so that pattern must be stricter.
_PART_OF_SPEECH_SHARE = 0.985
_FEW = 2
_SHORTEST_LEMMA = 5
#: A lemma that is not the stem is odd only where this share of predicates spell their own stem.
_SPELT_SHARE = 0.8
_PARTS = re.compile(PREDICATE.pattern + r"(?:_[^_]+)??(?:_rel)?")

#: Each convention completes "predicates ...", and has its test.
_CONVENTIONS: dict[str, Callable[[str], object]] = {
    "end in _rel": lambda text: text.lower().endswith("_rel"),
    "have no empty field": lambda text: "__" not in text,
    "have _rel only once": lambda text: not text.endswith("_rel_rel"),
    "have the form _lemma_pos or _lemma_pos_sense": lambda text: (
        not text.startswith("_") or _PARTS.fullmatch(text)
    ),
}


def with_predicates(words: Sequence[Word]) -> list[Word]:
    """Keep the words whose predicate is free text. The compiler checks one that is a type."""
    return [
        word
        for word in words
        if word.meaning and last_feature(word.meaning) == "PRED" and word.predicate
        if not (isinstance(v := word.entry.features[word.meaning], Leaf) and v.kind == "atom")
    ]


def malformed(words: Sequence[Word]) -> Iterator[Suspect]:
    """Find the predicates that lack a part which nearly all others have, each once.

    What most entries of a type do is that type's own pattern.
    """
    sizes = Counter(word.type for word in words)
    for convention, holds in _CONVENTIONS.items():
        odd = [word for word in words if not holds(word.predicate)]
        if _is_pattern(len(words) - len(odd), len(words)):
            evidence = f"{len(words) - len(odd):,} of {len(words):,} predicates {convention}"
            breaches = Counter(word.type for word in odd)
            slips = (w for w in odd if breaches[w.type] <= max(_FEW, sizes[w.type] // 2))
            for word in {word.predicate: word for word in slips}.values():
                yield _finding(word, None, "is malformed", evidence)


def without_underscore(words: Sequence[Word]) -> Iterator[Suspect]:
    """Find the predicates that spell their stem and lack the first underscore, unlike their type's.

    An abstract predicate rightly has none, but it does not spell the stem.
    """
    sizes = Counter(word.type for word in words)
    marked = Counter(word.type for word in words if word.predicate.startswith("_"))
    for word in words:
        count, size = marked[word.type], sizes[word.type]
        parts = _PARTS.fullmatch(meant := f"_{word.predicate}")
        if (
            parts
            and _is_pattern(count, size)
            and letters(parts[1]) in letters(word.stem + word.entry.name)
        ):
            evidence = f"{count:,} of {size:,} predicates of its type start with _"
            yield _finding(word, meant, "lacks the first underscore", evidence)


def wrong_parts_of_speech(words: Sequence[Word]) -> Iterator[Suspect]:
    """Find the predicates whose part of speech is not that of their type, the rarest first.

    A predicate that an entry of another type has too is shared on purpose.
    """
    types = Counter(predicate for predicate, _ in {(word.predicate, word.type) for word in words})
    found = []
    for kind, members in _by_type(words).items():
        counts = Counter(parts[2] for _, parts in members)
        [(usual, count)] = counts.most_common(1)
        if kind is None or not _is_pattern(count, len(members), _PART_OF_SPEECH_SHARE):
            continue
        evidence = f"{count:,} of {len(members):,} predicates of {visible(kind)} have _{usual}"
        for word, parts in members:
            if parts[2] != usual and types[word.predicate] == 1:
                meant = parts.string[: parts.start(2)] + usual + parts.string[parts.end(2) :]
                finding = _finding(word, meant, "has another part of speech", evidence)
                found.append((counts[parts[2]] / count, finding))
    yield from (finding for _, finding in sorted(found, key=lambda pair: pair[0]))


def misspelt_lemmas(words: Sequence[Word]) -> Iterator[Suspect]:
    """Find the lemmas that are one slip from their stem, and that no other entry has or spells.

    A lemma that is another entry's too is how a grammar joins the spellings of one word, and an
    ending that differs is how it derives one word from another.
    """
    spelt = _lemmas(words)
    agreeing = sum(stem == lemma for _, stem, lemma in spelt)
    if not _is_pattern(agreeing, len(spelt), _SPELT_SHARE):
        return
    uses = Counter(text for _, stem, lemma in spelt for text in (stem, lemma))
    for word, stem, lemma in spelt:
        is_alone = uses[lemma] == 1 and len(lemma) >= _SHORTEST_LEMMA
        if is_alone and stem[-1:] == lemma[-1] and one_slip_apart(stem, lemma):
            evidence = (
                f"the stem is {visible(word.stem)}, and no entry spells {lemma}; "
                f"{agreeing:,} of {len(spelt):,} predicates spell their stem"
            )
            yield _finding(word, None, "is one letter from the stem", evidence)


def copied(words: Sequence[Word]) -> Iterator[Suspect]:
    """Find the entries that have the predicate of an unlike word beside them in the file."""
    spelt = _lemmas(words)
    agreeing = sum(stem == lemma for _, stem, lemma in spelt)
    if not _is_pattern(agreeing, len(spelt), _SPELT_SHARE):
        return
    stems = defaultdict(set)
    for word, stem, _ in spelt:
        stems[word.predicate].add(stem)
    for at, (word, stem, lemma) in enumerate(spelt):
        if len(stems[word.predicate]) != 2 or _is_related(stem, lemma):
            continue
        for other, other_stem, _ in spelt[max(at - 1, 0) : at + 2]:
            if other_stem == lemma and (other.predicate, other.type) == (word.predicate, word.type):
                evidence = (
                    f"the stem is {visible(word.stem)}; "
                    f"{agreeing:,} of {len(spelt):,} predicates spell their stem"
                )
                yield _finding(word, None, f"is that of its neighbour {other.entry.name}", evidence)


def _is_related(stem: str, lemma: str) -> bool:
    """Whether one may be a variant, an abbreviation or a derivative of the other."""
    shorter, longer = sorted((Counter(stem), Counter(lemma)), key=Counter.total)
    return (shorter - longer).total() <= shorter.total() // 3


def _lemmas(words: Sequence[Word]) -> list[tuple[Word, str, str]]:
    """Give each word that has a lemma with the letters of its stem and of that lemma."""
    matches = ((word, _PARTS.fullmatch(word.predicate)) for word in words)
    return [(word, letters(word.stem), letters(parts[1])) for word, parts in matches if parts]


def _by_type(words: Sequence[Word]) -> dict[Value | None, list[tuple[Word, re.Match[str]]]]:
    groups = defaultdict(list)
    for word in words:
        if parts := _PARTS.fullmatch(word.predicate):
            groups[word.type].append((word, parts))
    return groups


def _is_pattern(agreeing: int, size: int, share: float = _PATTERN_SHARE) -> bool:
    return agreeing >= max(_FEWEST, share * size)


def _finding(word: Word, meant: str | None, fault: str, evidence: str) -> Suspect:
    assert word.meaning is not None
    claim = f"the predicate {visible(word.predicate)} {fault}"
    expected = None if meant is None else string(meant)
    return exact_finding(word.position, word.entry, word.meaning, expected, claim, evidence)
