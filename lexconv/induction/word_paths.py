"""Finds the paths that describe a single word, and so define no lexical type."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable

from lexconv.model import TYPE, Hierarchy, Pairs, Path, Value, paths
from lexconv.model.values import is_string, spelling

#: Many grammars write a predicate as a type, not as a string.
_PREDICATES = frozenset({"PRED", "CARG"})
#: A value follows from the spelling if that explains this share of at least so many exceptions.
_EXPLAINED, _FEWEST_EXCEPTIONS = 0.8, 10


def word_paths(lexicon: Hierarchy, orthography: Collection[Path]) -> set[Path]:
    """Find the paths of strings and predicates, and of what a word's start or length decides."""
    ordered = sorted(orthography, key=len)
    words: dict[Path, dict[str, Value]] = defaultdict(dict)
    for entry in lexicon.entries:
        word = _word(entry.features, ordered)
        for path, value in entry.features.items():
            words[path][word] = value
    pairs = {pair for entry in lexicon.entries for pair in entry.features.items()}
    found = {path for path, value in pairs if is_string(value)}
    found.update(path for path in words if path.rpartition("|")[2].upper() in _PREDICATES)
    # The end of a list of strings only says how many they are.
    lists = {path.removesuffix(f"|{paths.FIRST}") for path in found} - found
    found.update(p for p in words if p.endswith(paths.REST) and p.rpartition("|")[0] in lists)
    rest = words.keys() - found - {TYPE, *orthography}
    return found | {path for path in rest if _follows_spelling(words[path])}


def _word(pairs: Pairs, orthography: Iterable[Path]) -> str:
    items = (pairs[path] for path in orthography if path in pairs)
    return "".join(spelling(item) or "" for item in items)


def _follows_spelling(values: dict[str, Value]) -> bool:
    exceptions = len(values) - max(Counter(values.values()).values())
    if exceptions < _FEWEST_EXCEPTIONS:
        return False
    starts = ((word[:1].casefold(), value) for word, value in values.items())
    lengths = ((len(word), value) for word, value in values.items())
    return min(_misses(starts), _misses(lengths)) <= (1 - _EXPLAINED) * exceptions


def _misses(cases: Iterable[tuple[Hashable, Value]]) -> int:
    """Count the wrong guesses of the commonest value for each key. An unusual one costs a guess."""
    groups: dict[Hashable, Counter[Value]] = defaultdict(Counter)
    for key, value in cases:
        groups[key][value] += 1
    overall = sum(groups.values(), Counter()).most_common(1)[0][0]
    misses = 0
    for counts in groups.values():
        [(commonest, times)] = counts.most_common(1)
        misses += counts.total() - times + (commonest != overall)
    return misses
