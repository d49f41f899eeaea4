"""Finds what nearly all of a lexicon's entries state, whatever their type.

That is one fact about the lexicon, and no reason for a proposal under each type.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from lexconv.errors import Problem, first_few
from lexconv.formats.tdl.grammar import Grammar
from lexconv.formats.tdl.refactoring.addenda import other_entries
from lexconv.formats.tdl.refactoring.reviewed import type_key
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
    """Report each pair once, with the entries that do not state it.

    If it also holds below their lowest common type, that takes in the grammar's other files.
    """
    entries = [*lexicon.entries, *other_entries(lexicon, grammar)] if pairs else []
    named = grammar.system.hierarchy.named
    lineages = {
        key: {
            above for name in key.split(" & ") if name in named for above in named[name].ancestors()
        }
        for key in {type_key(entry.features) for entry in entries}
    }
    for path, value in pairs.items():
        stating = {type_key(e.features) for e in lexicon.entries if e.features.get(path) == value}
        common = set.intersection(*(lineages[key] for key in stating))
        lowest = common - {parent for type_ in common for parent in type_.parents}
        below = [entry for entry in entries if common <= lineages[type_key(entry.features)]]
        scope = f"below {' & '.join(sorted(map(str, lowest)))}"
        if sum(entry.features.get(path) == value for entry in below) < _SHARE * len(below):
            below, scope = list(lexicon.entries), "of this lexicon"
        exceptions = [entry.name for entry in below if entry.features.get(path) != value]
        message = (
            f"{len(below) - len(exceptions):,} of the {len(below):,} entries {scope} state "
            f"{'.'.join(paths.split(path))} {display(value)}; "
            "it stays in the entries, and no type is made for it"
        )
        if exceptions:
            message += f"\n  exceptions: {first_few(exceptions, _EXAMPLES)}"
        yield Problem(message, severity="note")
