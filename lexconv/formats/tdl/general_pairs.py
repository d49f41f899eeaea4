"""Finds what nearly all of a lexicon's entries state, whatever their type.

That is one fact about the lexicon, and no reason for a proposal under each type.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from lexconv.errors import Problem
from lexconv.formats.tdl.addenda import other_entries
from lexconv.formats.tdl.grammar import Grammar
from lexconv.formats.tdl.reviewed import type_key
from lexconv.model import DOC, TYPE, Hierarchy, Pairs, paths
from lexconv.model.notation import display
from lexconv.model.values import is_shared

#: Such a pair is stated by this share of the entries, and under most of at least so many types.
_SHARE, _FEWEST_TYPES = 0.95, 3
_LIST_FEATURES = {paths.FIRST, paths.REST, "LIST", "LAST"}
_EXAMPLES = 5


def general_pairs(lexicon: Hierarchy) -> Pairs:
    """Find the pairs that hold across the lexicon. Those that only build a list do not count."""
    counts = Counter(pair for entry in lexicon.entries for pair in entry.features.items())
    common = {
        path: value
        for (path, value), count in counts.items()
        if count >= _SHARE * len(lexicon.entries) and path not in (TYPE, DOC)
        if _LIST_FEATURES.isdisjoint(paths.split(path)) and not is_shared(value)
    }
    stated: dict[str, set[str]] = defaultdict(set)
    for entry in lexicon.entries if common else ():
        own = entry.features
        stated[type_key(own)].update(path for path in common if own.get(path) == common[path])
    types = Counter(path for each in stated.values() for path in each)
    fewest = max(_FEWEST_TYPES, len(stated) // 2 + 1)
    return {path: value for path, value in common.items() if types[path] >= fewest}


def general_notes(pairs: Pairs, lexicon: Hierarchy, grammar: Grammar) -> Iterator[Problem]:
    """Report each pair once, with the entries of the whole grammar that do not state it."""
    entries = [*lexicon.entries, *other_entries(lexicon, grammar)] if pairs else []
    for path, value in pairs.items():
        exceptions = [entry.name for entry in entries if entry.features.get(path) != value]
        who = f"all {len(entries):,} entries of the grammar"
        but = ""
        if exceptions:
            who = f"{len(entries) - len(exceptions):,} of the grammar's {len(entries):,} entries"
            more = f" and {len(exceptions) - _EXAMPLES:,} more" * (len(exceptions) > _EXAMPLES)
            but = f"\n  exceptions: {', '.join(exceptions[:_EXAMPLES])}{more}"
        message = (
            f"{who} state {'.'.join(paths.split(path))} {display(value)}; "
            f"it stays in the entries, and no type is made for it{but}"
        )
        yield Problem(message, severity="note")
