"""Factors whole word forms into roots, stems, endings and referrals."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from lexconv.model import Hierarchy, Pairs, Path, Value
from lexconv.model.inheritance import class_pairs
from lexconv.model.references import referenced_paths
from lexconv.model.values import ABSENCE
from lexconv.morphology.gaps import blocks_of, completed
from lexconv.morphology.rules import Rule, Rules, rules_for, without
from lexconv.morphology.table import FormTable
from lexconv.morphology.values import RuleSpeller

_COMMON = 0.8


@dataclass
class Analysis:
    """A lexicon of analysed forms to induce classes from, and what the classes must not see."""

    #: Each entry has its root's pieces, and a rule for each stem and cell, even where it has a gap.
    lexicon: Hierarchy
    #: The paths that stay in the entries: the root's pieces, and cells that few lexemes have.
    local: frozenset[Path]
    #: For each entry, what it states whatever its class says. None is to be stated by no entry.
    exceptions: list[dict[Path, Value | None]]
    #: What the root class states for the blocks of cells that lexemes lack together.
    switches: Pairs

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

    >>> from lexconv.model import Node
    >>> words = [Node(w, ("entry",), {"sg": w, "pl": w + "e"}) for w in ("Tag", "Hund")]
    >>> analysis = factor_forms(Hierarchy.flat(words), ["sg", "pl"], with_stems=True)
    >>> analysis.lexicon.entries[0].features["root"], analysis.lexicon.entries[0].features["pl"]
    ('Tag', Group(kind='concat', members=(Leaf(kind='stem', text='root'), 'e')))
    """
    table = FormTable(lexicon, cells)
    paradigms = [p for p, _ in Counter(each.paradigm for each in table.lexemes).most_common()]
    templates = [paradigm.templates for paradigm in paradigms]
    base, *blocks = groups = blocks_of([forms for forms in table.forms if forms], len(cells))
    if with_stems:
        rules = rules_for(templates, groups, len(cells))
    else:
        rules = Rules(
            {}, [{cell: Rule(each) for cell, each in own.items()} for own in templates], {}
        )
    bearers, lexemes = Counter(chain.from_iterable(table.forms)), sum(map(bool, table.forms))
    rare = {cell for cell in base if 2 * bearers[cell] < lexemes}
    # Where no cell is common to all, the table has several parts of speech, and a block is no gap.
    is_mixed = bool(blocks) and not any(bearers[cell] > _COMMON * lexemes for cell in base)
    if is_mixed:
        blocks, rare = [base, *blocks], set()
    has_switches = with_stems and not is_mixed
    usual = [target for target in (*rules.served, *range(len(cells))) if target not in rare]
    own = dict(zip(paradigms, rules.of_paradigm, strict=True))
    full = dict(zip(paradigms, completed(rules.of_paradigm, usual), strict=True))
    speller = RuleSpeller(lexicon, table, rules, blocks if has_switches else [])
    pairs = {paradigm: speller.pairs(each) for paradigm, each in full.items()}

    entries, exceptions = [], []
    for entry, forms, (root, paradigm) in zip(
        lexicon.entries, table.forms, table.lexemes, strict=True
    ):
        gaps = {target for target in full[paradigm] if target < len(cells)} - forms.keys()
        lacking = [
            b
            for b in blocks
            if forms.keys().isdisjoint(b) and entry.features.keys().isdisjoint(cells[c] for c in b)
        ]
        # Without a switch to turn it off, a block that a lexeme lacks must set its class apart.
        left_out = gaps & rare.union(*(() if has_switches else lacking))
        special: dict[Path, Value | None] = dict.fromkeys(
            speller.paths[stem] for stem in full[paradigm].keys() - own[paradigm].keys()
        )
        special |= {cells[cell]: entry.features.get(cells[cell], ABSENCE) for cell in sorted(gaps)}
        if gaps:
            restated = without(own[paradigm], gaps)
            special |= speller.pairs({t: rule for t, rule in restated.items() if t not in gaps})
        for block, switch in speller.switches.items():
            is_off = forms.keys().isdisjoint(block)
            if list(block) in lacking:
                special |= dict.fromkeys(cells[cell] for cell in block)
            if is_off != speller.is_off(block):
                special[switch] = speller.switch(is_off)
        features = speller.root_pairs(root) | entry.features | pairs[paradigm]
        for cell in left_out:
            del features[cells[cell]]
        if is_mixed:
            needed = referenced_paths(features[c] for c in cells if c in features)
            for stem in (speller.paths[n] for n in rules.served if n not in own[paradigm]):
                if stem not in needed:
                    features.pop(stem, None)
        entries.append(entry.stating(features))
        exceptions.append(special)

    factored = lexicon.with_nodes(lexicon.classes, entries)
    switches: Pairs = {p: speller.switch(speller.is_off(b)) for b, p in speller.switches.items()}
    stems = [speller.paths[stem] for stem in rules.served]
    hidden = (*speller.pieces, *switches, *stems)
    factored = replace(factored, hidden=frozenset(hidden), path_order=(*hidden, *lexicon.paths()))
    local = frozenset((*speller.pieces, *(cells[cell] for cell in rare)))
    return Analysis(factored, local, exceptions, switches)


def as_templates(lexicon: Hierarchy, cells: Sequence[Path]) -> Hierarchy:
    """Give the flat lexicon with each form as a template over its root. Gaps stay gaps."""
    analysis = factor_forms(lexicon, cells, with_stems=False)
    entries = []
    for entry, exceptions in zip(analysis.lexicon.entries, analysis.exceptions, strict=True):
        pairs = (entry.features | exceptions).items()
        entries.append(entry.stating({p: v for p, v in pairs if v is not None and v != ABSENCE}))
    return analysis.lexicon.with_nodes(lexicon.classes, entries)
