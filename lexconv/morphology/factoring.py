"""Factors a lexicon's whole word forms into roots, stems, affixes, sound rules and referrals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lexconv.model import Form, Hierarchy, Node, Pairs, Path, Reference, Value, paths
from lexconv.model.inheritance import class_pairs
from lexconv.model.references import inlined, needed_paths
from lexconv.model.sound_rules import Phonology
from lexconv.model.unrecorded import unrecorded_value
from lexconv.model.values import ABSENCE, spelling
from lexconv.morphology.analysis import Lexeme, analyse
from lexconv.morphology.exponents import Row
from lexconv.morphology.fitting import spells
from lexconv.morphology.marks import is_gap_mark, is_unrecorded
from lexconv.morphology.referrals import referrals
from lexconv.morphology.table import FormTable
from lexconv.morphology.words import Forms

#: What an entry states whatever its class says. Where that is None, the entry states nothing.
Exceptions = dict[Path, Value | None]


@dataclass
class Analysis:
    """A lexicon of analysed forms to induce classes from, and what the classes must not see."""

    #: Each entry has its root, and a value for each stem, affix and cell, even where it has a gap.
    lexicon: Hierarchy
    #: The paths that stay in the entries: the root's pieces, and cells that few lexemes have.
    local: frozenset[Path]
    #: The slots of separate words, such as clitics, which make no upper class.
    clitics: frozenset[Path]
    exceptions: list[Exceptions]

    @property
    def defective(self) -> frozenset[str]:
        """Give the names of the entries that have gaps."""
        rows = zip(self.lexicon.entries, self.exceptions, strict=True)
        return frozenset(entry.name for entry, own in rows if own)

    def with_gaps(self, hierarchy: Hierarchy) -> Hierarchy:
        """Put the gaps back into a hierarchy that was induced from `lexicon`."""
        held = class_pairs(hierarchy)
        entries = []
        for entry, exceptions in zip(hierarchy.entries, self.exceptions, strict=True):
            if exceptions:
                inherited = held[entry.parents[0]]
                stated = {
                    path: value
                    for path, value in (entry.features | exceptions).items()
                    if value is not None and (value != ABSENCE or path in inherited)
                }
                entry = entry.stating(stated)
            entries.append(entry)
        return hierarchy.with_nodes(hierarchy.classes, entries)


def factor_forms(
    lexicon: Hierarchy,
    cells: Sequence[Path],
    *,
    with_stems: bool,
    phonology: Phonology | None = None,
) -> Analysis:
    """Analyse the word forms that a flat lexicon has at these paths, by any given sound rules.

    Without `with_stems`, each form is built from the root directly, and none refers to another.

    >>> words = [Node(w, ("entry",), {"sg": w, "pl": w + "e"}) for w in ("Tag", "Hund")]
    >>> analysis = factor_forms(Hierarchy.flat(words), ["sg", "pl"], with_stems=True)
    >>> [f"{path} = {value}" for path, value in analysis.lexicon.entries[0].features.items()]
    ['root = Tag', 'sg = <root>', 'pl = <root>e']
    """
    return _Factoring(lexicon, FormTable(lexicon, cells), with_stems, phonology).analysis()


class _Factoring:
    def __init__(
        self, lexicon: Hierarchy, table: FormTable, with_stems: bool, phonology: Phonology | None
    ) -> None:
        self._lexicon, self._table, self._with_stems = lexicon, table, with_stems
        names = [entry.name for entry in lexicon.entries]
        self._lexemes, self._speller = analyse(
            table, names, phonology, lexicon.natural_classes, is_plain=not with_stems
        )
        self._rules: dict[Row, Pairs] = {}
        for forms, lexeme in zip(table.forms, self._lexemes, strict=True):
            if forms and lexeme.row not in self._rules:
                self._rules[lexeme.row] = self._rules_of(lexeme.row, forms)
        may_refer = with_stems and not self._speller.has_slots
        self._referrals = referrals(list(self._rules.values()), table.cells) if may_refer else {}

    def _rules_of(self, row: Row, forms: Forms) -> Pairs:
        cells = self._speller.cells(row, self._table.paradigm_of(forms))
        helpers = self._speller.helpers(row)
        if not self._with_stems:
            return {cell: inlined(form, helpers) for cell, form in cells.items()}
        usual = self._speller.usual_helpers(self._table.paradigm_of(forms))
        needed = needed_paths([*cells.values(), usual], helpers)
        return {path: value for path, value in helpers.items() if path in needed} | cells

    def analysis(self) -> Analysis:
        lexicon, table, speller = self._lexicon, self._table, self._speller
        factored = list(map(self._entry, lexicon.entries, table.forms, self._lexemes))
        found = lexicon.with_nodes(lexicon.classes, [entry for entry, _ in factored])
        used = set(found.paths())
        hidden = [path for path in speller.hidden if path in used]
        hidden += [paths.UNRECORDED] * any(paths.UNRECORDED in own for _, own in factored)
        others = [path for path in lexicon.paths() if path not in table.grid.values]
        # A table with a layout gets its own order back, so its attributes can come first.
        shown = (*others, *table.cells) if lexicon.layout else (*table.cells, *others)
        found = replace(found, hidden=frozenset(hidden), path_order=(*hidden, *shown))
        local = frozenset((*speller.root_paths, *(table.cells[cell] for cell in table.rare)))
        return Analysis(found, local, speller.clitics, [exceptions for _, exceptions in factored])

    def _entry(self, entry: Node, forms: Forms, lexeme: Lexeme) -> tuple[Node, Exceptions]:
        """Give the entry with its paradigm's rules, and what it must state against them."""
        if not (forms and lexeme.row.templates):
            return entry, {}
        rules, given = self._rules[lexeme.row], entry.features
        pairs = self._speller.root_pairs(lexeme.root, lexeme.particle) | given | rules
        gaps: Pairs = {}
        for number, cell in enumerate(self._table.cells):
            if cell not in rules:
                continue
            if cell not in given or is_gap_mark(given[cell]):
                gaps[cell] = given.get(cell, ABSENCE)
            elif number not in forms or not spells(rules[cell], pairs, given[cell]):
                pairs[cell] = given[cell]
        direct = self._with_referrals(pairs)
        return entry.stating(pairs), self._exceptions(pairs, direct, gaps) if gaps else {}

    def _with_referrals(self, pairs: Pairs) -> Pairs:
        """Put in the referrals, and give the rules that they replace."""
        sources = {}
        for cell, own in self._referrals.items():
            # A referral gives one word, so a cell with variants keeps its own rules.
            is_word = type(value := pairs.get(cell)) is Form or spelling(value)
            if is_word and (source := next((s for s in own if pairs.get(s) == value), None)):
                sources[cell] = source
        direct = {cell: pairs[cell] for cell in sources}
        pairs |= {cell: Form((Reference(source),)) for cell, source in sources.items()}
        return direct

    def _exceptions(self, pairs: Pairs, direct: Pairs, gaps: Pairs) -> Exceptions:
        """List the unrecorded cells, state the lacking ones, and drop what only they need."""
        unrecorded = {
            c: mark for c, mark in gaps.items() if self._with_stems and is_unrecorded(mark)
        }
        lacking = {cell: mark for cell, mark in gaps.items() if cell not in unrecorded}
        restated = {
            cell: form
            for cell, form in direct.items()
            if cell not in gaps and not needed_paths([pairs[cell]], pairs).isdisjoint(lacking)
        }
        known = pairs | restated
        recorded = (known[cell] for cell in self._table.cells if cell in known and cell not in gaps)
        needed = needed_paths(recorded, known)
        helpers = set(self._speller.hidden).intersection(pairs).difference(self._speller.root_paths)
        exceptions: Exceptions = {
            p: None for p in (*sorted(helpers), *unrecorded) if p not in needed
        }
        if unrecorded:
            exceptions[paths.UNRECORDED] = unrecorded_value(unrecorded)
        return exceptions | restated | lacking


def as_templates(lexicon: Hierarchy, cells: Sequence[Path]) -> Hierarchy:
    """Give the flat lexicon with each form as a template over its root. Gaps stay gaps."""
    analysis = factor_forms(lexicon, cells, with_stems=False)
    entries = []
    for entry, exceptions in zip(analysis.lexicon.entries, analysis.exceptions, strict=True):
        pairs = (entry.features | exceptions).items()
        entries.append(entry.stating({p: v for p, v in pairs if v is not None and v != ABSENCE}))
    return analysis.lexicon.with_nodes(lexicon.classes, entries)
