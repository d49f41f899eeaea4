"""The stems with which a class's word forms come out as a new entry's."""

from collections import Counter

from lexconv.model import Group, Leaf, Pairs, Path, Value
from lexconv.model.references import Unresolved, evaluate, referenced_paths, target
from lexconv.model.values import same_value, spelling, string
from lexconv.morphology.alignment import MAX_FORM

#: The ways to cut a form grow as a power of this.
_MOST_STEMS_IN_FORM = 3


def forms_of(pairs: Pairs) -> dict[Path, Group]:
    """The values that are made of stems."""
    return {p: v for p, v in pairs.items() if isinstance(v, Group) and referenced_paths([v])}


class Words:
    """One entry's whole forms."""

    def __init__(self, pairs: Pairs) -> None:
        self._pairs = pairs
        self._read: dict[tuple[Path, Group], list[tuple[Path, Value]]] = {}

    def stems(self, forms: dict[Path, Group]) -> Pairs:
        """For each stem, the one that the most forms point to."""
        votes: Counter[tuple[Path, Value]] = Counter()
        for key in forms.items():
            if key not in self._read:
                self._read[key] = _stems_in(key[1], self._pairs[key[0]])
            votes.update(self._read[key])
        return dict(stem for stem, _ in reversed(votes.most_common()))


def spells(form: Value, stems: Pairs, value: Value) -> bool:
    """Whether the form, built from these stems, is the value."""
    try:
        built = evaluate(form, stems)
    except Unresolved:
        return False
    # A stem that is a string makes a string, which is the same form as the text.
    return same_value(built, value) or (spelling(built) or None) == (spelling(value) or "")


def _stems_in(form: Group, value: Value) -> list[tuple[Path, Value]]:
    if form.kind == "variants":
        alike = zip(form.members, value.members if isinstance(value, Group) else (), strict=False)
        return [stem for f, cell in alike if isinstance(f, Group) for stem in _stems_in(f, cell)]
    text = spelling(value)
    found = _cut(form.members, text, {}) if text and len(text) <= MAX_FORM else None
    is_string = isinstance(value, Leaf) and value.kind == "string"
    return [(path, string(stem) if is_string else stem) for path, stem in (found or {}).items()]


def _cut(parts: tuple[Value, ...], text: str, stems: dict[Path, str]) -> dict[Path, str] | None:
    """The stems with which the parts join to the text, earlier ones as long as can be."""
    for position, part in enumerate(parts):
        stem = target(part)
        if stem and stem not in stems:
            rest = parts[position + 1 :]
            ends = range(len(text), 0, -1) if len(stems) < _MOST_STEMS_IN_FORM else ()
            cuts = (_cut(rest, text[end:], stems | {stem: text[:end]}) for end in ends)
            return next(filter(None, cuts), None)
        known = stems[stem] if stem else spelling(part) or ""
        if not text.startswith(known):
            return None
        text = text[len(known) :]
    return None if text else stems
