"""The files that a command edits: how they are read, and where in them each entry belongs."""

from dataclasses import replace
from typing import NamedTuple

from lexconv.filing.filer import overrides_anything, with_entries
from lexconv.filing.refiling import Refiler
from lexconv.formats import Format
from lexconv.formats.common.editor import Editor
from lexconv.formats.common.options import Options
from lexconv.induction.settings import Shape
from lexconv.model import Hierarchy, Node
from lexconv.model.placement import Allowance, Placement
from lexconv.pipeline.reading import Input, read_sources
from lexconv.verification import verify


class Home(NamedTuple):
    """The file that is to hold an entry, and the position of the old entry that it continues."""

    file: str
    position: int | None


def read_for_editing(inputs: list[Input], options: Options) -> Hierarchy:
    """Read files of one format that may define each other's classes, with each entry's span."""
    sources = [each.source for each in inputs]
    return read_sources(inputs[0].format, sources, replace(options, for_editing=True))


def editor_of(original: Input, old: Hierarchy, options: Options) -> Editor:
    """Make an editor, which serves for one edit since it remembers the names that it gives."""
    kind, source = original
    assert kind.editor
    return kind.editor(source, old, replace(options, format=kind.name, for_editing=True))


def homes_of(entries: list[Node], inputs: list[Input], old: Hierarchy) -> list[Home]:
    """Know old entries by where they were read. A new one goes to the file of the one before it."""
    files = [each.source.name for each in inputs]
    known = {(entry.file, entry.line, entry.span): n for n, entry in enumerate(old.entries)}
    positions = [known.get((entry.file, entry.line, entry.span)) for entry in entries]
    homes = []
    continued = (old.entries[n].file for n in positions if n is not None)
    file = next((name for name in continued if name in files), files[-1])
    for entry, position in zip(entries, positions, strict=True):
        if position is not None and entry.file in files:
            file = entry.file
        homes.append(Home(file if position is None else entry.file, position))
    return homes


def may_override(kind: Format, old: Hierarchy, shape: Shape | None = None) -> bool:
    """Tell whether an entry that is filed may replace a value of its class."""
    is_asked = shape == "defaults" or (shape is None and kind.has_rules)
    if is_asked and kind.holds != "monotonic":
        return True
    # In a monotonic format, what the hierarchy shows as an override narrows a value.
    return shape in (None, "defaults") and overrides_anything(old)


def refiled(inputs: list[Input], old: Hierarchy, wanted: list[Node], options: Options) -> Hierarchy:
    """Give the old classes with the full entries in `wanted`, each placed as its file allows."""
    overriding = may_override(inputs[0].format, old)
    homes = homes_of(wanted, inputs, old)
    placements: dict[int, Placement] = {}
    for original in inputs:
        editor = editor_of(original, old, options)
        refiler = Refiler(old, Allowance(overriding, editor.candidates, editor.admits))
        own = [n for n, home in enumerate(homes) if home.file == original.source.name]
        new = [n for n in own if homes[n].position is None]
        spelt = dict(
            zip(new, editor.as_spelt([wanted[n] for n in new]) if new else (), strict=True)
        )
        for n in own:
            if (position := homes[n].position) is not None:
                spelt[n] = editor.completed(wanted[n], old.entries[position])
            placements[n] = refiler.place(spelt[n], position)
    # The others are in files that these include.
    in_order = [
        placements.get(n) or refiler.place(wanted[n], home.position) for n, home in enumerate(homes)
    ]
    filed = with_entries(old.with_nodes(old.classes, []), in_order)
    # The edit is compared with this hierarchy, so it must hold what was asked for.
    verify(Hierarchy.flat([each.entry for each in in_order]), filed, "the filed entries")
    return filed
