"""Checks the settings, flattens the lexicon and hands it to the chosen method."""

from dataclasses import replace
from importlib import import_module

from lexconv.induction.methods import METHODS
from lexconv.induction.settings import Progress, Settings
from lexconv.induction.steering import steering
from lexconv.model import Hierarchy
from lexconv.model.inheritance import expand


def induce(lexicon: Hierarchy, settings: Settings, progress: Progress | None = None) -> Hierarchy:
    """Build a hierarchy of the same entries, in the same order.

    Raises LexconvError on bad settings.

    >>> from lexconv.model import ROOT, Node
    >>> nouns = [Node(name, (ROOT,), {"pos": "noun", "gender": "m"}) for name in ("Tag", "Hund")]
    >>> found = induce(Hierarchy.flat(nouns), Settings("tdas"))
    >>> found.classes[0].features, found.entries[0].features
    ({'pos': 'noun', 'gender': 'm'}, {})
    """
    settings.validate()
    method = METHODS[settings.method]
    if method.flattens:
        lexicon = expand(lexicon, keep_references=True)
    if method.module is None or not lexicon.entries:
        return lexicon
    warnings = steering(settings, lexicon).warnings
    module = import_module(f"lexconv.induction.{method.module}")
    found: Hierarchy = module.induce(lexicon, replace(settings, progress=progress))
    # An analysed table has its cells in paradigm order, while its layout keeps that of the columns.
    order = (lexicon.hidden and lexicon.path_order) or tuple(lexicon.paths())
    return replace(found, path_order=order, notes=[*warnings, *found.notes])
