"""Whether the header of a table of word forms is one more lexeme."""

from dataclasses import replace
from itertools import pairwise

from lexconv.model import Hierarchy, Layout, Node, Path
from lexconv.morphology.columns import form_columns, forms_in
from lexconv.morphology.templates import root_of, template_of

_ENTRIES_SAMPLED = 100
_COLUMNS_SAMPLED = 8
_LONGEST_WORD = 60


def header_inflects(lexicon: Hierarchy, layout: Layout) -> bool:
    """Tell whether most headers of word forms differ from the one before as some row's forms do.

    >>> verbs = [Node(f"{v}er", ("entry",), {"parle": f"{v}e"}) for v in ("chant", "lav", "tir")]
    >>> header_inflects(Hierarchy.flat(verbs), Layout("parler", ("parle",)))
    True
    >>> header_inflects(Hierarchy.flat(verbs), Layout("verb", ("parle",)))
    False
    """
    columns = layout.columns[:_COLUMNS_SAMPLED]
    if not any(_change(*pair) for pair in pairwise((layout.name_header, *columns))):
        return False
    entries = lexicon.entries[:: max(1, len(lexicon.entries) // _ENTRIES_SAMPLED)]
    sample = [_cut_to(entry, columns) for entry in entries]
    cells = form_columns(lexicon.with_nodes(lexicon.classes, sample))
    rows = [_words(entry, cells) for entry in sample]
    alike = 0
    for position, pair in enumerate(pairwise((layout.name_header, *cells))):
        if change := _change(*pair):
            alike += any(_change(*row[position : position + 2]) == change for row in rows)
    return alike > 0 and 2 * alike >= len(cells)


def _cut_to(entry: Node, columns: tuple[Path, ...]) -> Node:
    return replace(entry, features={c: entry.features[c] for c in columns if c in entry.features})


def _words(entry: Node, cells: list[Path]) -> list[str]:
    """The entry's name, then its first form in each cell, or "" where it has none."""
    forms = (forms_in(entry.features.get(cell, "")) for cell in cells)
    return [entry.name, *(found[0] if found else "" for found in forms)]


def _change(one: str, other: str) -> tuple[str, str] | None:
    """What two words have around their common root, if that is half of the shorter."""
    if not (one and other) or len(one + other) > 2 * _LONGEST_WORD:
        return None
    root = root_of([one, other])
    if 2 * len("".join(root)) < min(len(one), len(other)):
        return None
    return template_of(one, root), template_of(other, root)
