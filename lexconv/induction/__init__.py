"""Inducing a hierarchy over a flat lexicon."""

from dataclasses import replace

from lexconv.flattening.inheritance import expand
from lexconv.induction.settings import Progress, Settings
from lexconv.induction.steering import steering
from lexconv.model import Hierarchy

__all__ = ["Progress", "Settings", "induce"]


def induce(lexicon: Hierarchy, settings: Settings, progress: Progress | None = None) -> Hierarchy:
    """A hierarchy of the same entries, in the same order. Raises LexconvError on bad settings."""
    settings.validate()
    if settings.method == "keep":
        return lexicon
    lexicon = expand(lexicon)
    if settings.method == "flat" or not lexicon.entries:
        return lexicon
    known = lexicon.paths()
    steered = steering(settings, known)
    filed = None
    if start := settings.reviewed:
        from lexconv.induction.filing import overrides_anything
        from lexconv.induction.starting import filed_under

        has_defaults = settings.reviewed_has_defaults and settings.shape == "defaults"
        filed = filed_under(start, lexicon, overriding=has_defaults or overrides_anything(start))
        # The reviewed classes may have given the entries stems, which stay in them.
        lexicon = expand(filed)
        steered.local.extend(set(lexicon.paths()).difference(known))
    # The methods take a while to import, which a run without them is spared.
    if settings.method == "cohesive":
        from lexconv.induction.cohesive import cohesive_hierarchy

        hierarchy = cohesive_hierarchy(lexicon, settings, steered, filed)
    else:
        from lexconv.induction.stages import run

        hierarchy = run(lexicon, settings, steered, progress)
    return replace(hierarchy, path_order=tuple(known), notes=steered.warnings + hierarchy.notes)
