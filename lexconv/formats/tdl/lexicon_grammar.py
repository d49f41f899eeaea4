"""A DELPH-IN grammar as the pipeline sees it. `formats/common/grammar.py` describes the methods."""

from collections.abc import Container
from pathlib import Path

from lexconv.errors import Problem
from lexconv.formats.tdl import grammar as tdl
from lexconv.formats.tdl.grammar.inventory import LEXICAL_STATUS
from lexconv.formats.tdl.reading.read import stated_pairs
from lexconv.formats.tdl.syntax.spelling import NAMES
from lexconv.model import ROOT, Hierarchy, Node


class LexiconGrammar:
    def __init__(self, grammar: tdl.Grammar) -> None:
        self._grammar = grammar
        self.names, self.orth_path = grammar.names, grammar.orth_path

    def entries(self) -> list[Node]:
        instances = self._grammar.inventory.instances.get(LEXICAL_STATUS, {}).values()
        return [
            Node(NAMES.unescape(first.name), (ROOT,), pairs, first.source.name)
            for (first, *_), pairs in zip(instances, stated_pairs(instances), strict=True)
        ]

    def lineage(self, type_name: str) -> list[str]:
        type_ = self._grammar.system.hierarchy.named.get(type_name.lower())
        return [each.name.lower() for each in type_.ancestors()] if type_ else []

    def entry_features(self) -> set[str]:
        system = self._grammar.system
        orthography = self.orth_path.partition("|")[0]
        signs = system.features.introducers.get(orthography, ())
        return {
            feature
            for feature, bearers in system.features.introducers.items()
            if any(bearer.compatible(sign) for bearer in bearers for sign in signs)
        }

    def resolved(self, lexicon: Hierarchy) -> Hierarchy:
        return tdl.resolve_text(lexicon, self._grammar)

    def problems(self, lexicon: Hierarchy) -> list[Problem]:
        return tdl.entry_problems(lexicon, self._grammar)

    def name_clashes(self, entries: list[Node]) -> list[Problem]:
        known = {NAMES.unescape(each.name).lower(): each for each in self._grammar.entries}
        problems = []
        for entry in entries:
            old = known.get(entry.name.lower())
            if old and Path(old.source.name).resolve() != Path(entry.file).resolve():
                message = (
                    f"{entry.name}: the grammar already has an entry of this name, at "
                    f"{old.source.name}:{old.line}; give the new one another"
                )
                problems.append(Problem(message, entry.file, entry.line))
        return problems

    def references_to(self, names: list[str]) -> list[Problem]:
        return list(tdl.references_to(list(map(NAMES.escape, names)), self._grammar))

    def expanded(self, lexicon: Hierarchy) -> Hierarchy:
        return tdl.expand_entries(lexicon, self._grammar)

    def classified(self, lexicon: Hierarchy, expand: bool) -> Hierarchy:
        return tdl.grammar_hierarchy(lexicon, self._grammar, expand)

    def comparable(
        self, left: Hierarchy, right: Hierarchy, retyped: tuple[Container[str], Container[str]]
    ) -> tuple[Hierarchy, Hierarchy]:
        return tdl.expand_for_comparison(left, right, self._grammar, retyped)

    def under_lowest_types(self, entries: list[Node]) -> list[Node]:
        return tdl.under_existing_types(Hierarchy.flat(entries), self._grammar).entries

    def keeping_their_type(self, entries: list[Node]) -> set[str]:
        places = tdl.entries_that_keep_their_type(Hierarchy.flat(entries), self._grammar)
        return {entries[place].name for place in places}
