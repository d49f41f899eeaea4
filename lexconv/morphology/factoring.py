"""Factors whole word forms into roots, stems, endings and referrals."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from lexconv.model import Hierarchy, Node, Pairs, Path, Value
from lexconv.model.inheritance import class_pairs
from lexconv.model.values import ABSENCE
from lexconv.morphology.columns import forms_in
from lexconv.morphology.gaps import blocks_of, completed
from lexconv.morphology.marks import is_gap_mark
from lexconv.morphology.paradigms import Forms, Lexeme
from lexconv.morphology.rules import Rule, Rules, rules_for, without
from lexconv.morphology.table import FormTable
from lexconv.morphology.values import RuleSpeller

#: What an entry states whatever its class says. Where that is None, the entry states nothing.
Exceptions = dict[Path, Value | None]

#: Shares of the lexemes: those that have a cell common to all, and too many to be exceptions.
_COMMON, _MANY = 0.8, 0.1


@dataclass
class Analysis:
    """A lexicon of analysed forms to induce classes from, and what the classes must not see."""

    #: Each entry has its root's pieces, and a rule for each stem and cell, even where it has a gap.
    lexicon: Hierarchy
    #: The paths that stay in the entries: the root's pieces, and cells that few lexemes have.
    local: frozenset[Path]
    exceptions: list[Exceptions]
    #: What the root class states for the blocks of cells that lexemes lack together.
    switches: Pairs

    @property
    def defective(self) -> frozenset[str]:
        """Give the names of the entries that have gaps."""
        rows = zip(self.lexicon.entries, self.exceptions, strict=True)
        return frozenset(
            entry.name
            for entry, own in rows
            if any(value == ABSENCE or (value and is_gap_mark(value)) for value in own.values())
        )

    def with_gaps(self, hierarchy: Hierarchy) -> Hierarchy:
        """Put the gaps back into a hierarchy that was induced from `lexicon`."""
        held = class_pairs(hierarchy)
        entries, undefined = [], dict[Path, Value]()
        for entry, exceptions in zip(hierarchy.entries, self.exceptions, strict=True):
            if exceptions:
                inherited = held[entry.parents[0]] | self.switches
                stated = {
                    path: value
                    for path, value in (entry.features | exceptions).items()
                    if value is not None and (value != ABSENCE or path in inherited)
                }
                entry = entry.stating(stated)
                # A class may build forms on a stem that only the entries without the gap give.
                lost = self.lexicon.hidden.intersection(exceptions) - {*stated, *inherited}
                undefined |= dict.fromkeys(sorted(lost), ABSENCE)
            entries.append(entry)
        root, *others = hierarchy.classes
        return hierarchy.with_nodes(
            [root.stating(self.switches | undefined | root.features), *others], entries
        )


def factor_forms(lexicon: Hierarchy, cells: Sequence[Path], *, with_stems: bool) -> Analysis:
    """Analyse the word forms that a flat lexicon has at these paths.

    Without `with_stems`, each form is built from the root directly, and none refers to another.

    >>> words = [Node(w, ("entry",), {"sg": w, "pl": w + "e"}) for w in ("Tag", "Hund")]
    >>> analysis = factor_forms(Hierarchy.flat(words), ["sg", "pl"], with_stems=True)
    >>> analysis.lexicon.entries[0].features["root"], analysis.lexicon.entries[0].features["pl"]
    ('Tag', Form(parts=(Reference(path='root'), 'e'), phonology=None))
    """
    return _Factoring(lexicon, FormTable(lexicon, cells), with_stems).analysis()


class _Factoring:
    def __init__(self, lexicon: Hierarchy, table: FormTable, with_stems: bool) -> None:
        self._lexicon, self._table, self._cells = lexicon, table, table.cells
        cells, words = len(table.cells), [forms for forms in table.forms if forms]
        paradigms = [p for p, _ in Counter(each.paradigm for each in table.lexemes).most_common()]
        templates = [paradigm.templates for paradigm in paradigms]
        base, *blocks = groups = blocks_of(words, cells)
        direct = [{cell: Rule(each) for cell, each in own.items()} for own in templates]
        rules = rules_for(templates, groups, cells) if with_stems else Rules({}, direct, {})

        bearers = Counter(chain.from_iterable(words))
        # Where no cell is common to all, and few lexemes have every block, there are several parts
        # of speech, and a block is no gap.
        whole = sum(not any(map(forms.keys().isdisjoint, blocks)) for forms in words)
        is_mixed = max(whole, *(bearers[cell] for cell in base), 0) <= _COMMON * len(words)
        is_mixed &= bool(blocks)
        self._blocks = groups if is_mixed else blocks
        self._rare = set() if is_mixed else {c for c in base if 2 * bearers[c] < len(words)}
        self._stems = set(rules.served)
        self._speller = RuleSpeller(
            lexicon, table, rules, [] if is_mixed or not with_stems else blocks
        )
        usual = [target for target in (*rules.served, *range(cells)) if target not in self._rare]
        self._own = dict(zip(paradigms, rules.of_paradigm, strict=True))
        self._full = dict(zip(paradigms, completed(rules.of_paradigm, usual), strict=True))
        self._pairs = {each: self._speller.pairs(rules) for each, rules in self._full.items()}

    def analysis(self) -> Analysis:
        lexicon, table, speller = self._lexicon, self._table, self._speller
        factored = list(map(self._entry, lexicon.entries, table.forms, table.lexemes))
        # To override most of a paradigm with gaps is worse than to state the few forms.
        sparse = [
            number
            for number, (_, exceptions) in enumerate(factored)
            if list(exceptions.values()).count(ABSENCE) > 2 * len(table.forms[number])
        ]
        for number in sparse if len(sparse) > _MANY * len(factored) else ():
            factored[number] = lexicon.entries[number], {}
        switches = {path: speller.switch(speller.is_off(b)) for b, path in speller.switches.items()}
        hidden = (
            *speller.pieces,
            *switches,
            *(speller.paths[n] for n in speller.paths if n in self._stems),
        )
        found = lexicon.with_nodes(lexicon.classes, [entry for entry, _ in factored])
        found = replace(found, hidden=frozenset(hidden), path_order=(*hidden, *lexicon.paths()))
        local = frozenset((*speller.pieces, *(self._cells[cell] for cell in self._rare)))
        return Analysis(found, local, [exceptions for _, exceptions in factored], switches)

    def _entry(self, entry: Node, forms: Forms, lexeme: Lexeme) -> tuple[Node, Exceptions]:
        """The entry with its paradigm's rules, and what it must state against them."""
        cells, speller = self._cells, self._speller
        own, full = self._own[lexeme.paradigm], self._full[lexeme.paradigm]
        features = speller.root_pairs(lexeme.root) | entry.features | self._pairs[lexeme.paradigm]
        exceptions: Exceptions = dict.fromkeys(speller.paths[n] for n in full if n not in own)
        gaps = {target for target in full if target not in forms} - self._stems
        lacking = [
            cell
            for block in self._blocks
            if not any(cells[cell] in entry.features for cell in block)
            for cell in block
        ]
        exceptions |= {cells[c]: entry.features.get(cells[c], ABSENCE) for c in sorted(gaps)}
        if gaps:
            restated = without(own, gaps)
            rules = speller.pairs({t: rule for t, rule in restated.items() if t not in gaps})
            exceptions |= rules
            # A form that cannot be analysed must still meet the definition of the entry's class.
            stated = ((cells[cell], entry.features.get(cells[cell], "")) for cell in sorted(gaps))
            if whole := {path: value for path, value in stated if forms_in(value)}:
                features |= rules | whole
        for block, switch in speller.switches.items():
            if (is_off := forms.keys().isdisjoint(block)) != speller.is_off(block):
                exceptions[switch] = speller.switch(is_off)
        if speller.switches:
            exceptions |= dict.fromkeys(cells[cell] for cell in lacking)
        # Without a switch to turn it off, a block that a lexeme lacks sets its class apart.
        for cell in gaps & self._rare.union(() if speller.switches else lacking):
            if (path := cells[cell]) in entry.features:
                features[path] = entry.features[path]
            else:
                del features[path], exceptions[path]
        if lacking and not speller.switches:
            used = {rule.source for cell, rule in full.items() if cell not in lacking}
            for stem in self._stems.intersection(full) - used - own.keys():
                del features[speller.paths[stem]]
        return entry.stating(features), exceptions


def as_templates(lexicon: Hierarchy, cells: Sequence[Path]) -> Hierarchy:
    """Give the flat lexicon with each form as a template over its root. Gaps stay gaps."""
    analysis = factor_forms(lexicon, cells, with_stems=False)
    entries = []
    for entry, exceptions in zip(analysis.lexicon.entries, analysis.exceptions, strict=True):
        pairs = (entry.features | exceptions).items()
        entries.append(entry.stating({p: v for p, v in pairs if v is not None and v != ABSENCE}))
    return analysis.lexicon.with_nodes(lexicon.classes, entries)
