"""Finds the hidden paths that hold affixes, such as `case|LOC`. Their first feature is a slot."""

from collections.abc import Collection, Iterable, Mapping

from lexconv.model import Path, Value, paths
from lexconv.model.references import forms_in

_STEMS = ("root", "stem")


def slot_of(path: Path) -> str:
    return path.partition("|")[0]


def affix_paths(values: Mapping[Path, list[Value]], hidden: Collection[Path]) -> set[Path]:
    """A slot has several features in a path, and no path that is shown or is built on another."""
    slots = {slot_of(path) for path in values if path in hidden and paths.split(path)[1:]}
    slots = {slot for slot in slots if slot.rstrip("_") not in _STEMS}
    for path, own in values.items():
        if slot_of(path) in slots and (path not in hidden or any(map(forms_in, own))):
            slots.remove(slot_of(path))
    return {path for path in values if slot_of(path) in slots}


def slots_in_order(values: Iterable[Value], affixes: Collection[Path]) -> list[str]:
    """List the slots as they stand in the words that these values build."""
    forms = (form for value in values for form in forms_in(value))
    words = {tuple(slot_of(p) for p in form.paths() if p in affixes) for form in forms}
    words |= {(slot_of(path),) for path in affixes}
    order: list[str] = []
    for word in sorted(words, key=lambda slots: (-len(slots), slots)):
        place = len(order)
        for slot in reversed(word):
            if slot not in order:
                order.insert(place, slot)
            place = order.index(slot)
    return order
