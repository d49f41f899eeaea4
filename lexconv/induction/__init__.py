"""Inducing a hierarchy over a flat lexicon."""

from collections.abc import Iterator
from dataclasses import replace

from lexconv.errors import Problem
from lexconv.induction.settings import Progress, Settings
from lexconv.induction.steering import steering
from lexconv.model import Hierarchy
from lexconv.model.inheritance import expand

__all__ = ["Progress", "Settings", "induce"]


def induce(lexicon: Hierarchy, settings: Settings, progress: Progress | None = None) -> Hierarchy:
    """A hierarchy of the same entries, in the same order. Raises LexconvError on bad settings."""
    settings.validate()
    if settings.method == "keep":
        return lexicon
    lexicon = expand(lexicon, keep_references=True)
    if settings.method == "flat" or not lexicon.entries:
        return lexicon
    known = lexicon.paths()
    steered = steering(settings, known)
    filed = None
    if start := settings.reviewed:
        from lexconv.filing.filer import overrides_anything
        from lexconv.filing.reviewed import filed_under

        has_defaults = settings.reviewed_has_defaults and settings.shape == "defaults"
        overriding = has_defaults or overrides_anything(start)
        filed = filed_under(start, lexicon, overriding=overriding, joining=settings.effort != 0)
        lexicon = expand(filed, keep_references=True)
    # Two words may share a stem, but that makes no class.
    steered.local.extend(lexicon.hidden)
    # The methods take a while to import, which a run without them is spared.
    if settings.method == "cohesive":
        from lexconv.induction.cohesive import cohesive_hierarchy

        hierarchy = cohesive_hierarchy(lexicon, settings, steered, filed)
    else:
        from lexconv.induction.stages import run

        hierarchy = run(lexicon, settings, steered, progress)
    notes = [*steered.warnings, *hierarchy.notes, *_about_start(hierarchy, settings)]
    return replace(hierarchy, path_order=tuple(known), notes=notes)


def _about_start(hierarchy: Hierarchy, settings: Settings) -> Iterator[Problem]:
    if not settings.reviewed:
        return
    reviewed = {node.name for node in settings.reviewed.classes}
    added = [node.name for node in hierarchy.classes if node.name not in reviewed]
    yield Problem(f"classes added to --start: {', '.join(added) or 'none'}", severity="note")
    if settings.max_classes and len(reviewed) > settings.max_classes:
        message = f"the {len(reviewed):,} classes of --start are all kept, despite --max-classes"
        yield Problem(message, severity="warning")
