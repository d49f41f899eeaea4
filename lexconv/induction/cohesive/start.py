"""Builds on a reviewed hierarchy, which --start names."""

from collections.abc import Iterator

from lexconv.errors import Problem
from lexconv.induction.settings import Settings
from lexconv.model import Hierarchy
from lexconv.model.inheritance import class_pairs
from lexconv.model.placement import Allowance


def filed_under_start(lexicon: Hierarchy, settings: Settings) -> Hierarchy | None:
    """Place the entries under the reviewed classes, if there are any."""
    if not (start := settings.reviewed):
        return None
    # Filing takes a while to import, which a run without --start is spared.
    from lexconv.filing.filer import overrides_anything
    from lexconv.filing.reviewed import filed_under

    has_defaults = settings.reviewed_has_defaults and settings.shape == "defaults"
    overriding = has_defaults or overrides_anything(start)
    allowance = settings.allowance or Allowance(overriding)
    return filed_under(start, lexicon, allowance, joining=settings.effort != 0)


def without_idle_classes(found: Hierarchy, filed: Hierarchy) -> Hierarchy:
    """Drop each new class that gives only what its parent does, so that its entries stay put."""
    held, needed = class_pairs(found), {node.name for node in filed.classes}
    for node in reversed(found.classes):
        if node.name in needed or [held[parent] for parent in node.parents] != [held[node.name]]:
            needed.update((node.name, *node.parents))
    homes: dict[str, str] = {}
    for node in found.classes:
        homes[node.name] = node.name if node.name in needed else homes[node.parents[0]]
    entries = []
    for entry, as_filed in zip(found.entries, filed.entries, strict=True):
        home = (homes[entry.parents[0]],)
        entries.append(
            as_filed if as_filed.parents == home else entry.stating(entry.features, home)
        )
    return found.with_nodes([node for node in found.classes if node.name in needed], entries)


def notes_on_start(hierarchy: Hierarchy, settings: Settings) -> Iterator[Problem]:
    """Say which classes were added, and warn if the reviewed ones alone are too many."""
    if not settings.reviewed:
        return
    reviewed = {node.name for node in settings.reviewed.classes}
    added = [node.name for node in hierarchy.classes if node.name not in reviewed]
    yield Problem(f"classes added to --start: {', '.join(added) or 'none'}", severity="note")
    if settings.max_classes and len(reviewed) > settings.max_classes:
        message = f"the {len(reviewed):,} classes of --start are all kept, despite --max-classes"
        yield Problem(message, severity="warning")
