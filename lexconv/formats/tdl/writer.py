"""A hierarchy as TDL: complete, or as part of the grammar that its declared types belong to."""

from typing import TYPE_CHECKING

from lexconv.formats.common.options import Requirements
from lexconv.formats.tdl.complete import BUILT_IN_NAMES, complete_definitions
from lexconv.formats.tdl.declared import declared_definitions
from lexconv.formats.tdl.definitions import Definitions
from lexconv.formats.tdl.orthography import moved_to_entries, orthography_paths
from lexconv.formats.tdl.survey import is_atom
from lexconv.model import DOC, TYPE, Hierarchy
from lexconv.model.values import spelling

if TYPE_CHECKING:
    from lexconv.formats.tdl.grammar import Grammar


def has_declared_types(hierarchy: Hierarchy) -> bool:
    return any(TYPE in node.features for node in (*hierarchy.classes, *hierarchy.entries))


def requirements_of(lexicon: Hierarchy, grammar: "Grammar | None") -> Requirements:
    values = set().union(*(entry.features.values() for entry in lexicon.entries))
    names = [spelling(value) or "" for value in values if is_atom(value)]
    names += [entry.name for entry in lexicon.entries]
    reserved = frozenset(map(str.casefold, (*BUILT_IN_NAMES, *names)))
    if grammar:
        return Requirements(orthography_paths(lexicon, grammar.orth_path), reserved | grammar.names)
    return Requirements(orthography_paths(lexicon, None), reserved)


def with_orthography_in_entries(hierarchy: Hierarchy, grammar: "Grammar | None") -> Hierarchy:
    if not any(node.features for node in hierarchy.classes):
        return hierarchy
    local = orthography_paths(hierarchy, grammar.orth_path if grammar else None)
    return moved_to_entries(hierarchy, local | {DOC})


def definitions_of(hierarchy: Hierarchy, grammar: "Grammar | None") -> Definitions:
    hierarchy = with_orthography_in_entries(hierarchy, grammar)
    if not has_declared_types(hierarchy):
        return complete_definitions(hierarchy)
    return declared_definitions(hierarchy, grammar.names if grammar else ())
