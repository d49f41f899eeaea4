"""Cells without a form. They make no class: the entry is analysed as if it had them."""

from collections.abc import Sequence
from itertools import filterfalse

from lexconv.morphology.paradigms import Forms
from lexconv.morphology.rules import Rule
from lexconv.morphology.templates import VARIABLES

#: A block has at least this many cells, and as many lexemes lack it.
_SMALLEST_BLOCK = 3
_ALIKE = 0.5
_MOST_NEIGHBOURS = 200


def blocks_of(lexemes: Sequence[Forms], cells: int) -> list[list[int]]:
    """Group the cells that lexemes lack together, such as a passive. All the others come first.

    >>> blocks_of([{0: "a"}] * 3 + [dict.fromkeys(range(4), "a")], 4)
    [[0], [1, 2, 3]]
    """
    blocks: dict[frozenset[int], list[int]] = {}
    for cell in range(cells):
        lacking = frozenset(n for n, forms in enumerate(lexemes) if cell not in forms)
        if len(lacking) >= _SMALLEST_BLOCK:
            likeness = {o: len(o & lacking) / len(o | lacking) for o in blocks}
            best = max(likeness, key=likeness.__getitem__, default=lacking)
            blocks.setdefault(
                best if _is_alike(best, lacking, len(lexemes)) else lacking, []
            ).append(cell)
    found = [
        block
        for block in blocks.values()
        if len(block) >= _SMALLEST_BLOCK
        and sum(forms.keys().isdisjoint(block) for forms in lexemes) >= _SMALLEST_BLOCK
    ]
    grouped = {cell for block in found for cell in block}
    return [[cell for cell in range(cells) if cell not in grouped], *found]


def _is_alike(one: frozenset[int], other: frozenset[int], everyone: int) -> bool:
    """Whether the same lexemes lack two cells, and the same ones have them."""
    common, either = len(one & other), len(one | other)
    return common >= _ALIKE * either and everyone - either >= _ALIKE * (everyone - common)


def completed(paradigms: Sequence[dict[int, Rule]], wanted: Sequence[int]) -> list[dict[int, Rule]]:
    """Give each paradigm the `wanted` rules that it lacks, from the paradigm most like it."""
    complete = []
    for own in paradigms:
        complete.append(rules := dict(own))
        if missing := [target for target in wanted if target not in own]:
            related = [o for o in paradigms[:_MOST_NEIGHBOURS] if not own.keys().isdisjoint(o)]
            related.sort(key=lambda other: -len(own.items() & other.items()))
            for target in missing:
                offered = (other[target] for other in related if target in other)
                if rule := next(filterfalse(_is_whole_form, offered), None):
                    rules[target] = rule
    return complete


def _is_whole_form(rule: Rule) -> bool:
    """Such a form is its own word's, and would put any other in a class with that word."""
    return rule.source is None and set(VARIABLES).isdisjoint(rule.template)
