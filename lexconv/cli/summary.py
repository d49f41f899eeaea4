"""Word the summary that `convert` prints when it is done."""

from collections.abc import Iterator

from lexconv.cli.console import counted, output_name
from lexconv.formats.common.refactoring import Change
from lexconv.induction.methods import METHODS
from lexconv.model import TYPE, Hierarchy
from lexconv.model.inheritance import push_down
from lexconv.pipeline.convert import Conversion
from lexconv.report.metrics import stated_pairs

_MOST_GLBS_COUNTED = 70_000
_BEST_PROPOSALS = 5


def summary(conversion: Conversion) -> Iterator[str]:
    """Yield lines that say what was read, how large the hierarchy is, and what was written."""
    lexicon, hierarchy, settings, outputs, _, change = conversion
    entries = counted(len(lexicon.entries), "entry", "entries")
    pairs = sum(len(entry.features) for entry in lexicon.entries)
    yield f"read {entries} with {counted(pairs, 'pair')}"
    method = METHODS[settings.method]
    induces, keeps_classes = method.module is not None, not method.flattens
    if change and induces and TYPE in lexicon.paths():
        yield from _change_lines(change, len(lexicon.entries))
        if any(len(node.parents) > 1 for node in hierarchy.classes):
            yield _glb_line(hierarchy)
    elif induces or keeps_classes:
        shape = f", {settings.shape}" if induces else ""
        yield f"{settings.method}{shape}: {_stated(hierarchy)}"
        to_tdl = any(output.format.has_grammars for output in outputs)
        if to_tdl or any(len(node.parents) > 1 for node in hierarchy.classes):
            yield _glb_line(hierarchy)
        monotonic = [output.name for output in outputs if output.format.holds == "monotonic"]
        may_override = settings.shape == "defaults" or keeps_classes or settings.reviewed
        if monotonic and may_override and (pushed := push_down(hierarchy)) is not hierarchy:
            files = ", ".join(monotonic)
            yield f"{files} cannot hold defaults, so they move down: {_stated(pushed)}"
    written = [(output.name, output.readable) for output in outputs]
    for file, is_verified in (*written, *(change.other_files if change else ())):
        name = output_name(file)
        yield f"wrote {name}{', verified' if is_verified else ''}"


def _stated(hierarchy: Hierarchy) -> str:
    in_classes, in_entries = stated_pairs(hierarchy)
    classes = counted(len(hierarchy.classes), "class", "classes")
    entries = counted(len(hierarchy.entries), "entry", "entries")
    return f"{classes} with {counted(in_classes, 'pair')}, {entries} with {in_entries:,} more"


def _change_lines(change: Change, entries: int) -> Iterator[str]:
    addenda = sum(proposal.is_addendum for proposal in change.proposals)
    parts = [counted(len(change.proposals) - addenda, "new type")]
    parts += [counted(addenda, "addendum", "addenda")] if addenda else []
    parts += [f"{change.kept:,} kept as reviewed"] if change.kept else []
    parts.append(f"{change.entries_changed:,} of {counted(entries, 'entry', 'entries')} changed")
    if (lines := change.lines_saved) is not None:
        parts.append(f"{counted(abs(lines), 'line')} {'more' if lines < 0 else 'saved'}")
    yield ", ".join(parts)
    for name, is_addendum, members, saved in change.proposals[:_BEST_PROPOSALS]:
        what = f"addendum to {name}" if is_addendum else name
        yield f"  {what}: {counted(members, 'entry', 'entries')}, {counted(saved, 'pair')} saved"
    if (more := len(change.proposals) - _BEST_PROPOSALS) > 0:
        yield f"  and {more:,} more"


def _glb_line(hierarchy: Hierarchy) -> str:
    from lexconv.model.glb import count_glbs

    count = count_glbs(hierarchy, _MOST_GLBS_COUNTED)
    if count > _MOST_GLBS_COUNTED:
        return f"a TDL compiler adds more than {_MOST_GLBS_COUNTED:,} GLB types"
    return f"a TDL compiler adds {counted(count, 'GLB type')}"
