"""Works out what to propose for a lexicon whose entries have types from a grammar."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from lexconv.errors import Problem, raise_errors
from lexconv.formats.common.source import Source
from lexconv.induction import induce
from lexconv.induction.settings import BY_CONVENTION, Progress, Settings
from lexconv.induction.steering import steering
from lexconv.induction.word_paths import word_paths
from lexconv.model import ROOT, Hierarchy, Node

if TYPE_CHECKING:
    from lexconv.formats.tdl.reviewed import Review

_NOTHING_NEW = "no types are added to those that were reviewed; --effort 10 looks for more"


class Proposals(NamedTuple):
    """The new types as classes over the entries, and the addenda as the classes of a hierarchy."""

    review: "Review"
    hierarchy: Hierarchy
    addenda: Hierarchy
    #: The TDL files whose text is kept.
    sources: list[Source]


def for_lexical_types(settings: Settings, lexicon: Hierarchy) -> Settings:
    """Leave a word's own properties in its entry unless --prefer names them, and name by type."""
    if settings.method != "cohesive":
        return settings
    own = word_paths(lexicon, settings.required_local) - {*steering(settings, lexicon).prefer}
    names = settings.names or BY_CONVENTION
    return replace(settings, word_paths=frozenset(own), names=names)


def propose(
    review: "Review",
    sources: list[Source],
    settings: Settings,
    has_types_file: bool,
    progress: Progress | None,
) -> Proposals:
    """Use the grammar's types first, then the reviewed ones, and only then make any."""
    from lexconv.formats.tdl.addenda import with_addenda
    from lexconv.formats.tdl.grammar import entries_that_keep_their_type, under_existing_types

    if not review.divided.parent_entries:
        raise_errors(review.before.check_entries(review.divided.entries.definitions.values()))
    grammar = review.grammar
    lexicon = under_existing_types(review.unfolded(), review.bare)
    fixed = entries_that_keep_their_type(lexicon, grammar)
    filed = review.filed(lexicon, fixed)
    if (review.start or review.is_applied()) and not (settings.effort or settings.max_classes):
        filed = replace(filed, notes=[Problem(_NOTHING_NEW, severity="note")])
        return Proposals(review, filed, Hierarchy.flat([]), sources)
    if filed is not lexicon:
        fixed = entries_that_keep_their_type(filed, grammar)
    settings = replace(settings, reserved_names=settings.reserved_names | grammar.names)
    hierarchy = _induced_without(fixed, filed, for_lexical_types(settings, filed), progress)
    if fixed:
        note = f"entries that keep their type, as the grammar may ask for a subtype: {len(fixed):,}"
        hierarchy.notes.append(Problem(note, severity="note"))
    return Proposals(review, *with_addenda(hierarchy, grammar, has_types_file), sources)


def _induced_without(
    fixed: Collection[int], lexicon: Hierarchy, settings: Settings, progress: Progress | None
) -> Hierarchy:
    """Induce classes for the other entries, and leave the `fixed` ones under an empty root."""
    free = [entry for place, entry in enumerate(lexicon.entries) if place not in fixed]
    found = induce(lexicon.with_nodes(lexicon.classes, free), settings, progress)
    classes = found.classes
    if fixed and classes[0].features:
        top = Node(f"any-{ROOT}", (), {})
        classes = [top, classes[0].stating(classes[0].features, (top.name,)), *classes[1:]]
    placed, root = iter(found.entries), (classes[0].name,)
    entries = [
        entry.stating(entry.features, root) if place in fixed else next(placed)
        for place, entry in enumerate(lexicon.entries)
    ]
    return replace(found, classes=classes, entries=entries, path_order=tuple(lexicon.paths()))
