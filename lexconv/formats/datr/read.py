"""Read a DATR theory as a hierarchy.

Each entry's pairs evaluate to its theorems. The nodes that entries inherit from become classes,
and state their rules and as many of those pairs as the model's inheritance allows.
"""

from typing import cast

from lexconv.errors import raise_errors
from lexconv.formats.common.header import read_header
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr.checker import failed_goals
from lexconv.formats.datr.classes import HierarchyBuilder
from lexconv.formats.datr.gaps import with_gap_atoms
from lexconv.formats.datr.loader import load, missing_nodes
from lexconv.formats.datr.selection import Selection, select, select_for_classes
from lexconv.formats.datr.sound_reading import with_spellers
from lexconv.formats.datr.theory import Theory
from lexconv.formats.datr.unrecorded import has_lists, with_unrecorded
from lexconv.formats.datr.values import kinds_of
from lexconv.model import Hierarchy


def read(source: Source, options: Options) -> Hierarchy:
    """Evaluate a theory, and give its entries under its own classes."""
    theory, (entries, shown, notes) = selected(source, options)
    notes = [*notes, *(() if options.for_classes else failed_goals(theory))]
    raise_errors(notes)
    notes = [*theory.warnings, *missing_nodes(theory, "warning"), *notes]
    kinds = kinds_of(theory, shown)
    builder = HierarchyBuilder(with_gap_atoms(theory), entries, kinds)
    is_needed_later = options.for_editing or has_lists(theory)
    hierarchy = builder.with_rules() or builder.with_theorems(uses_up=not is_needed_later)
    hierarchy = with_unrecorded(hierarchy, theory, entries, shown)
    hierarchy.layout = read_header(source.text, source.name).columns
    hierarchy.notes = notes
    return hierarchy


def selected(source: Source, options: Options) -> tuple[Theory, Selection]:
    """Load a theory and choose its lexicon. What is read for editing is kept for the editors."""
    loaded = options.loaded if options.for_editing else {}
    if (key := (Theory, source, options.for_classes)) not in loaded:
        theory = load(source)
        chosen = select_for_classes(theory) if options.for_classes else select(theory, "error")
        loaded[key] = with_spellers(theory, *chosen[:2]), chosen
    return cast(tuple[Theory, Selection], loaded[key])
