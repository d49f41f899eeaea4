"""Words the affixes of an analysis as a grammar cites them: `-lar`, `ge-…-t`, `-Ø`."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import combinations

from lexconv.formats.common.paradigm_grid import Row
from lexconv.model import Form, Hierarchy, Pairs, Path, Reference, Value, paths
from lexconv.model.references import forms_in, inlined
from lexconv.model.values import spelling

ZERO = "Ø"
VARIANTS = " ~ "

#: For each set of features that choose an allomorph, its text.
Allomorphs = dict[tuple[str, ...], str]


def is_affix(path: Path) -> bool:
    """Tell whether a hidden path is that of a slot with features, such as `case|LOC`."""
    slot, *features = paths.split(path) or [""]
    return bool(features) and slot.rstrip("_") not in ("root", "stem")


class Slots:
    """Knows a hierarchy's slots, in their order in the word."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        hidden = hierarchy.hidden - hierarchy.calls.keys()
        ordered = dict.fromkeys((*hierarchy.path_order, *hierarchy.paths()))
        self.paths = [path for path in ordered if path in hidden and is_affix(path)]
        affixes = set(self.paths)
        distances: dict[str, int] = {}
        for form in (form for value in hierarchy.values() for form in forms_in(value)):
            own = form.paths()
            stem = next((place for place, path in enumerate(own) if path not in affixes), 0)
            for distance, path in enumerate(own, -stem):
                if path in affixes:
                    slot = paths.split(path)[0]
                    distances[slot] = max(distance, distances.get(slot, 0), key=abs)
        filled = {paths.split(p)[0] for p, v in hierarchy.pairs() if p in affixes and _text(v)}
        #: Each slot's greatest distance from the stem. That of a prefix is negative.
        self.places = {s: d for d, s in sorted((d, s) for s, d in distances.items()) if s in filled}

    def template(self) -> str:
        """Give the order of morphs, such as `stem + number + case`."""
        order = sorted([(0, "stem"), *((place, slot) for slot, place in self.places.items())])
        return " + ".join(slot for _, slot in order)

    def rows(self, slot: str, pairs: Pairs) -> list[Row]:
        """Give a row to each affix of a slot, and a further one to each of its allomorphs."""
        affixes: dict[str, Allomorphs] = {}
        for path in self.paths:
            own_slot, feature, *others = paths.split(path)
            if own_slot == slot and path in pairs:
                text = _cited(_text(pairs[path]), is_prefix=self.places[slot] < 0)
                affixes.setdefault(feature, {})[tuple(others)] = text
        return [
            Row(feature, condition, (text,))
            for feature, allomorphs in affixes.items()
            for condition, text in _conditions(allomorphs)
        ]


def _conditions(allomorphs: Allomorphs) -> Iterator[tuple[str, str]]:
    """Give any default allomorph first, and then the others with the features that choose them.

    >>> list(_conditions({("SG",): "-da", ("PL",): "-da", ("SG", "3"): "-nda"}))
    [('', '-da'), ('with 3', '-nda')]
    """
    counts = Counter(allomorphs.values())
    plainest = min(allomorphs, key=lambda features: (len(features), -counts[allomorphs[features]]))
    default: str | None = allomorphs[plainest]
    rivals = [features for features, text in allomorphs.items() if text != default]
    if 2 * len(rivals) >= len(allomorphs) and len(plainest) in map(len, rivals):
        default = None
    else:
        yield "", allomorphs[plainest]
    choosing: dict[str, dict[str, None]] = {}
    for features, text in allomorphs.items():
        if text != default:
            choosing.setdefault(text, {})[" ".join(_deciding(features, allomorphs))] = None
    for text, conditions in choosing.items():
        yield f"with {', '.join(conditions)}", text


def _deciding(features: tuple[str, ...], allomorphs: Allomorphs) -> tuple[str, ...]:
    """Find the fewest of the features that always go with their allomorph."""
    rivals = [set(other) for other, text in allomorphs.items() if text != allomorphs[features]]
    subsets = (some for size in range(len(features)) for some in combinations(features, size))
    return next((s for s in subsets if not any(rival.issuperset(s) for rival in rivals)), features)


def fused_affixes(cell: Path, pairs: Pairs, cells: Collection[Path]) -> str:
    """Word what a cell adds to its stem, where the affixes stand in no slots.

    >>> pairs = {"ptcp": Form.parse("ge<root>t"), "imp": Form.parse("<root>")}
    >>> [fused_affixes(cell, pairs, pairs) for cell in pairs]
    ['ge-…-t', '-Ø']
    """
    direct = inlined(pairs.get(cell, ""), {path: pairs[path] for path in cells if path in pairs})
    return VARIANTS.join(dict.fromkeys(map(_around_stem, forms_in(direct))))


def _around_stem(form: Form) -> str:
    # A root in several pieces is one stem, with whatever stands between them.
    places = [place for place, part in enumerate(form.parts) if isinstance(part, Reference)]
    before, after = _joined(form.parts[: places[0]]), _joined(form.parts[places[-1] + 1 :])
    if not before:
        return _cited(after, is_prefix=False)
    prefix = _cited(before, is_prefix=True)
    suffix = _cited(after, is_prefix=False)
    return f"{prefix.removesuffix('…')}…{suffix.removeprefix('…')}" if after else prefix


def _joined(parts: Iterable[object]) -> str:
    return "".join(map(str, parts))


def _cited(text: str, is_prefix: bool) -> str:
    """A separate word, such as an article, has no hyphen."""
    if text.strip() and (text[-1] if is_prefix else text[0]) == " ":
        return f"{text.lstrip()}…" if is_prefix else f"…{text.rstrip()}"
    return f"{text.strip() or ZERO}-" if is_prefix else f"-{text.strip() or ZERO}"


def _text(value: Value) -> str:
    return VARIANTS.join(map(str, forms_in(value))) or spelling(value) or ""
