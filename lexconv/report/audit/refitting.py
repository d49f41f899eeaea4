"""Gives a word with a slip in one form the root and the templates of its other forms.

A root is what all the forms share, so one wrong letter changes every template of its row.
"""

from collections import Counter

from lexconv.model import Hierarchy, Node, Pairs
from lexconv.model.values import spelling
from lexconv.morphology.fitting import Words, forms_of, spells

_MOST_PARADIGMS = 40
#: A paradigm that more words have is not the result of a slip.
_MOST_ALIKE = 2
#: With fewer forms that fit, almost any paradigm would do.
_FEWEST_FITTING = 3


def refitted(lexicon: Hierarchy, factored: Hierarchy) -> Hierarchy:
    """Put each word of a rare paradigm in a commoner one that gives all its forms but one."""
    paradigms = [tuple(forms_of(entry.features).items()) for entry in factored.entries]
    counts = Counter(paradigms)
    cells = {path for paradigm in counts for path, _ in paradigm}
    common = [(dict(forms), count) for forms, count in counts.most_common(_MOST_PARADIGMS)]

    def refit(whole: Pairs, entry: Node, alike: int) -> Node:
        words = Words(whole)
        found = _length({p: v for p, v in entry.features.items() if p in factored.hidden})
        needed = max(len(cells & whole.keys()) - 1, _FEWEST_FITTING)
        for paradigm, count in common:
            if count <= alike:
                break
            forms = {path: form for path, form in paradigm.items() if path in whole}
            root = words.stems(forms)
            # A slip can only have shortened the root, or cut it in pieces.
            if _length(root) <= found:
                continue
            fitting = {p: form for p, form in forms.items() if spells(form, root, whole[p])}
            if len(fitting) >= needed:
                return entry.stating(whole | fitting | root)
        return entry

    entries = [
        refit(whole.features, entry, counts[own]) if counts[own] <= _MOST_ALIKE else entry
        for whole, entry, own in zip(lexicon.entries, factored.entries, paradigms, strict=True)
    ]
    return factored.with_nodes(factored.classes, entries)


def _length(root: Pairs) -> tuple[int, int]:
    return sum(len(spelling(piece) or "") for piece in root.values()), -len(root)
