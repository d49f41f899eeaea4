"""Finds entries that repeat another, or that were copied from another and not fully edited."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lexconv.model import DOC, Node, Path
from lexconv.report.audit.suspect import Suspect, exact_finding
from lexconv.report.audit.words import Word
from lexconv.report.wording import visible

#: Names are evidence only where this share of them contain the stem.
_NAMED_FOR_STEM = 0.8


def duplicates(words: Sequence[Word], stem: Path) -> Iterator[Suspect]:
    """Find the entries that equal an earlier one but for the name and the docstring."""
    earlier: defaultdict[tuple[str, str], dict[object, Word]] = defaultdict(dict)
    for word in words:
        pairs = frozenset(pair for pair in word.entry.features.items() if pair[0] != DOC)
        first = earlier[word.stem, word.predicate].setdefault(pairs, word)
        if first is not word and stem in word.entry.features:
            claim = f"repeats {_located(first.entry, word.entry)}"
            evidence = f"both have the stem {visible(word.stem)}, and no value differs"
            yield exact_finding(word.position, word.entry, stem, None, claim, evidence)


def unedited_copies(words: Sequence[Word], stem: Path) -> Iterator[Suspect]:
    """Find the entries that are named for one word and have the stem and predicate of another."""
    named = [word.is_named_for_stem for word in words]
    if sum(named) < _NAMED_FOR_STEM * len(words):
        return
    owners = {
        (w.stem, w.type, w.predicate): w for w, fits in zip(words, named, strict=True) if fits
    }
    for word, fits in zip(words, named, strict=True):
        owner = owners.get((word.stem, word.type, word.predicate))
        if owner and not fits and word.predicate and stem in word.entry.features:
            claim = f"has the stem and predicate of {_located(owner.entry, word.entry)}"
            evidence = (
                f"its name lacks its stem {visible(word.stem)}; "
                f"{sum(named):,} of {len(words):,} names contain theirs"
            )
            yield exact_finding(word.position, word.entry, stem, None, claim, evidence)


def _located(other: Node, seen_from: Node) -> str:
    if not other.line:
        return other.name
    place = "line " if other.file == seen_from.file else f"{other.file}:"
    return f"{other.name} ({place}{other.line})"
