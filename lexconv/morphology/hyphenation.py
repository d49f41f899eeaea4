"""Shows the word forms of an analysed hierarchy with hyphens between their morphs."""

from collections.abc import Callable

from lexconv.model import Group, Hierarchy, Leaf, Pairs, Path, Value
from lexconv.model.inheritance import entry_pairs, expand
from lexconv.model.morphs import cell_morphs, hyphenated, joined
from lexconv.model.paths import UNRECORDED
from lexconv.model.references import evaluate, forms_in
from lexconv.model.unrecorded import unrecorded_cells
from lexconv.model.values import spelling
from lexconv.morphology.columns import form_columns, holds_segments


class Hyphenation:
    """Knows which paths of a hierarchy hold word forms. Text at other paths stays as it is."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        lexicon = expand(hierarchy)
        forms = [(path, form) for path, value in hierarchy.pairs() for form in forms_in(value)]
        built = {path for path, _ in forms} - hierarchy.hidden
        # A hyphen in a column of whole forms must not be taken for a cut either.
        self.cells = built.union(form_columns(lexicon))
        phonology = next((form.phonology for _, form in forms if form.phonology), None)
        self.are_segments = (
            phonology.has_segments if phonology else holds_segments(lexicon, built or self.cells)
        )

    def cut(self, path: Path, pairs: Pairs) -> list[str]:
        """Write each variant at a path, for an entry with these pairs. A stem stays one morph."""
        hidden = self._hierarchy.hidden
        value = evaluate(pairs[path], pairs) if path in hidden else pairs[path]
        morphs = cell_morphs(value, pairs, hidden)
        return [hyphenated(variant, self.are_segments) for variant in morphs]

    def cut_lexicon(self, lexicon: Hierarchy) -> Hierarchy:
        """Cut the forms in the flat lexicon that the hierarchy stands for."""
        entries = []
        for entry, pairs in zip(lexicon.entries, entry_pairs(self._hierarchy), strict=True):
            gaps = unrecorded_cells(pairs.get(UNRECORDED))
            cut = {
                path: _with_texts(form, self.cut(path, pairs))
                for path, form in entry.features.items()
                if path in self.cells and path not in gaps
            }
            entries.append(entry.stating(entry.features | cut))
        return lexicon.with_nodes(lexicon.classes, entries)

    def joined_lexicon(self, cut: Hierarchy) -> Hierarchy:
        """Undo `cut_lexicon`."""
        entries = []
        for entry in cut.entries:
            forms = {
                path: _respelt(value, lambda text: joined(text, self.are_segments))
                for path, value in entry.features.items()
                if path in self.cells
            }
            entries.append(entry.stating(entry.features | forms))
        return cut.with_nodes(cut.classes, entries)


def _with_texts(value: Value, texts: list[str]) -> Value:
    remaining = iter(texts)
    return _respelt(value, lambda whole: next(remaining, whole))


def _respelt(value: Value, respell: Callable[[str], str]) -> Value:
    """Change the text of each variant, and keep its kind."""
    if isinstance(value, Group) and value.kind == "variants":
        return Group(value.kind, tuple(_respelt(each, respell) for each in value.members))
    if (text := spelling(value)) is None:
        return value
    return Leaf(value.kind, respell(text)) if isinstance(value, Leaf) else respell(text)
