"""Makes the tables of a grammar sketch: affixes, sound rules, and each class's model paradigm.

They hold plain text, which the LaTeX writer and the explorer each set in their own way.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from lexconv.formats.common.affixes import VARIANTS, ZERO, Slots, fused_affixes
from lexconv.formats.common.paradigm_grid import (
    MOST_COLUMNS,
    Row,
    built_cells,
    cell_list,
    paradigm_grid,
)
from lexconv.model import Hierarchy, Node, Pairs, Path, Value
from lexconv.model.inheritance import class_pairs, entry_pairs_in
from lexconv.model.notation import display
from lexconv.model.paths import UNRECORDED
from lexconv.model.references import evaluate
from lexconv.model.sound_rules import Phonology
from lexconv.model.unrecorded import unrecorded_cells
from lexconv.model.values import ABSENCE
from lexconv.morphology.hyphenation import Hyphenation
from lexconv.morphology.marks import is_gap_mark
from lexconv.morphology.rule_uses import example_text, examples

#: So many entries show whether the forms are transcriptions.
_SAMPLE = 200
_MOST_NAMED = 12
_NO_FORM, _NOT_RECORDED = "—", "?"
_SIGNS = {"->": "→", "0": ZERO}


class Table(NamedTuple):
    """Its rows' cells are text in the language described."""

    title: str
    remark: str
    columns: tuple[str, ...]
    rows: list[Row]
    #: The class that it is about, if any.
    class_name: str | None = None


class Section(NamedTuple):
    title: str
    paragraphs: list[str]
    tables: list[Table]


class _Model(NamedTuple):
    """The word that stands for the entries directly in a class."""

    node: Node
    entry: Node
    pairs: Pairs
    members: list[Node]
    #: Whether all its forms come from the class.
    is_regular: bool


def sketch(hierarchy: Hierarchy) -> list[Section]:
    """Give the sections that have any tables. There are none if no rule builds a word form."""
    if not (cells := built_cells(hierarchy)):
        return []
    made = _Sketch(hierarchy, cells)
    sounds = (_sound_rules(hierarchy, phonology) for phonology in hierarchy.phonologies())
    return [section for section in (made.affixes(), *sounds, made.paradigms()) if section.tables]


class _Sketch:
    def __init__(self, hierarchy: Hierarchy, cells: list[Path]) -> None:
        self._hierarchy, self._cells = hierarchy, cells
        self._grid, self._slots = paradigm_grid(cells), Slots(hierarchy)
        self._held = class_pairs(hierarchy)
        self._inflecting = {*cells, *self._slots.paths}
        self._models = sorted(self._find_models(), key=lambda model: not model.is_regular)
        self._usual = self._usual_affixes()
        sample = hierarchy.with_nodes(hierarchy.classes, hierarchy.entries[:_SAMPLE])
        self._hyphenation = Hyphenation(sample)

    def _find_models(self) -> Iterator[_Model]:
        members: dict[str, list[Node]] = {}
        for entry in self._hierarchy.entries:
            members.setdefault(entry.parents[0], []).append(entry)
        pairs_of = entry_pairs_in(self._hierarchy)
        for node in self._hierarchy.classes:
            if own := members.get(node.name):
                entry = min(own, key=self._unfitness)
                if not (pairs := pairs_of(entry)).keys().isdisjoint(self._cells):
                    yield _Model(node, entry, pairs, own, not self._exceptions(entry))

    def _exceptions(self, entry: Node) -> int:
        return len(entry.features.keys() & self._inflecting)

    def _unfitness(self, entry: Node) -> tuple[int, int, bool, int]:
        """The best model is regular and fully recorded, and gave the class its name or is short."""
        gaps = unrecorded_cells(entry.features.get(UNRECORDED))
        is_namesake = entry.parents[0].casefold().endswith(f"-{entry.name}".casefold())
        return self._exceptions(entry), len(gaps), not is_namesake, len(entry.name)

    def _usual_affixes(self) -> Pairs:
        """Give each affix as most words have it."""
        counts: Counter[tuple[Path, Value]] = Counter()
        for model in self._models:
            held = self._held[model.node.name]
            for path in filter(held.__contains__, self._slots.paths):
                counts[path, held[path]] += len(model.members)
        return dict(pair for pair, _ in reversed(counts.most_common()))

    def affixes(self) -> Section:
        if not self._slots.places:
            about = "What each cell adds to the stem. A model word heads each set of affixes."
            # What a DATR theory works out for each word is no affix of its class.
            return Section("Affixes", [about], [] if self._hierarchy.calls else self._fused())
        tables = [Table(s, "", (), self._slots.rows(s, self._usual)) for s in self._slots.places]
        return Section("Affixes", [f"A word is {self._slots.template()}."], tables)

    def _fused(self) -> list[Table]:
        """Give a column to each different set of affixes, the commonest first."""
        listed = cell_list(self._cells)
        words: dict[tuple[str, ...], str] = {}
        for model in sorted(self._models, key=lambda model: -len(model.members)):
            if model.is_regular:
                column = (fused_affixes(row.cells[0], model.pairs, self._cells) for row in listed)
                words.setdefault(tuple(column), model.entry.name)
        tables = []
        for start in range(0, len(words), MOST_COLUMNS):
            columns = list(words)[start : start + MOST_COLUMNS]
            lines = zip(listed, zip(*columns, strict=True), strict=True)
            rows = [row._replace(cells=affixes) for row, affixes in lines if any(affixes)]
            tables.append(Table("", "", tuple(map(words.__getitem__, columns)), rows))
        return tables

    def paradigms(self) -> Section:
        about = (
            f"Hyphens part the morphs. {_NO_FORM} stands for a form that does not exist, and"
            f" {_NOT_RECORDED} for one that was not recorded."
        )
        tables = [table for model in self._models for table in self._class_tables(model)]
        return Section("Paradigms", [about], tables)

    def _class_tables(self, model: _Model) -> Iterator[Table]:
        """Give a class's model paradigm, and then the affixes in which it is not as most words."""
        name, gaps = model.node.name, unrecorded_cells(model.pairs.get(UNRECORDED))
        rows = []
        for row in self._grid.rows:
            if any(cell in model.pairs and cell not in gaps for cell in row.cells):
                forms = (_NOT_RECORDED if c in gaps else self._cut(c, model) for c in row.cells)
                rows.append(row._replace(cells=tuple(forms)))
        yield Table(f"{name}: {model.entry.name}", _about(model), self._grid.columns, rows, name)
        for slot in self._slots.places:
            usual, own = (self._slots.rows(slot, p) for p in (self._usual, self._held[name]))
            differing = {row.group for row in {*usual} ^ {*own}}
            if rows := [row for row in own if row.group in differing]:
                yield Table(slot, f"Where {name} differs from most words", (), rows, name)

    def _cut(self, cell: Path, model: _Model) -> str:
        if not cell:
            return ""
        form = evaluate(model.pairs.get(cell, ABSENCE), model.pairs)
        if form == ABSENCE or is_gap_mark(form):
            return _NO_FORM
        return VARIANTS.join(self._hyphenation.cut(cell, model.pairs)) or display(form)


def _about(model: _Model) -> str:
    count = "1 entry" if len(model.members) == 1 else f"{len(model.members):,} entries"
    names = [entry.name for entry in model.members[:_MOST_NAMED]]
    names += ["…"] * (len(model.members) > _MOST_NAMED)
    above = f"Subclass of {', '.join(model.node.parents)}. " if model.node.parents else ""
    caveat = "" if model.is_regular else "This word has forms of its own. "
    return f"{caveat}{above}{count}: {', '.join(names)}"


def _sound_rules(hierarchy: Hierarchy, phonology: Phonology) -> Section:
    from lexconv.formats.common.sound_notation import classes_of, definition_lines, rewrite_text

    classes, shown = classes_of(phonology.rewrites()), examples(hierarchy, phonology)
    rows = []
    for rule in phonology.rules:
        for rewrite in rule.rewrites:
            signs = rewrite_text(rewrite, classes).split(" ")
            morphs = shown.get(rewrite, ())
            example = example_text(morphs), phonology.spell(morphs) if morphs else ""
            rows.append(Row(rule.name, " ".join(_SIGNS.get(s, s) for s in signs), example))
    about = (
        "The rules apply in this order, and within each the first line that fits. They spell out"
        " the symbols in brackets. # is the edge of a word, and * stands for any number."
    )
    tables = [Table("", "", ("morphs", "word"), rows)] if rows else []
    return Section("Sound rules", [about, *definition_lines(classes)], tables)
