"""Finds a lexicon's orthography and keeps it in the entries, because the LKB indexes on it."""

from lexconv.model import Hierarchy, Path, Value
from lexconv.model.hierarchy import FormLists
from lexconv.model.inheritance import entry_pairs
from lexconv.model.values import is_string

_USUAL_FEATURES = ("ORTH", "STEM")


def orthography_paths(
    hierarchy: Hierarchy, configured: Path | None, stated: list[Path] | None = None
) -> frozenset[Path]:
    """Return the paths at and below the configured one, or else an ORTH or STEM with words."""
    stated = stated or hierarchy.paths()
    if configured:
        starts = {configured.upper()}
    else:
        starts = {
            feature for feature in _USUAL_FEATURES if _holds_words(hierarchy, feature, stated)
        }
    below = tuple(f"{start}|" for start in starts)
    return frozenset(path for path in stated if f"{path.upper()}|".startswith(below))


def _holds_words(hierarchy: Hierarchy, feature: str, stated: list[Path]) -> bool:
    lists = (f"{feature}|FIRST", f"{feature}|LIST|FIRST")
    if any(path.upper().startswith(lists) for path in stated):
        return True
    return any(
        _is_word(node.features.get(path), feature)
        for path in stated
        if path.upper() == feature
        for node in hierarchy.distinct_nodes()
    )


def _is_word(value: Value | None, feature: str) -> bool:
    # A table's STEM column is as often a stem class as a form.
    if isinstance(value, str):
        return feature == "ORTH"
    return is_string(value)


def moved_to_entries(hierarchy: Hierarchy, local: frozenset[Path]) -> Hierarchy:
    """Return the hierarchy with the `local` paths stated by the entries, and by no class."""
    if all(local.isdisjoint(node.features) for node in hierarchy.classes):
        return hierarchy
    moved, kept = (
        [
            node.stating({p: v for p, v in node.features.items() if (p in local) == wanted})
            for node in hierarchy.classes
        ]
        for wanted in (True, False)
    )
    stated = zip(hierarchy.entries, entry_pairs(Hierarchy(moved, hierarchy.entries)), strict=True)
    return hierarchy.with_nodes(kept, [entry.stating(pairs) for entry, pairs in stated])


def writing_order(hierarchy: Hierarchy) -> list[Path]:
    """Return the hierarchy's paths in their order, but with the orthography or roots first."""
    stated = hierarchy.paths()
    first = orthography_paths(hierarchy, None, stated)
    # A shared node is tagged after its first path, and `#root` says more than `#item`.
    roots = {root.partition("|")[0] for root in (hierarchy.form_lists or FormLists()).roots}
    return sorted(stated, key=lambda p: (p.partition("|")[0] not in roots, p not in first))
