"""Word the summary that `convert` prints when it is done."""

from collections.abc import Iterator

from lexconv.cli.console import counted
from lexconv.induction.methods import METHODS
from lexconv.model import Hierarchy
from lexconv.model.inheritance import push_down
from lexconv.pipeline.convert import Conversion
from lexconv.report.metrics import baseline, measure

_MOST_GLBS_COUNTED = 70_000


def summary(conversion: Conversion) -> Iterator[str]:
    """Yield lines that say what was read, how large the hierarchy is, and what was written."""
    lexicon, hierarchy, settings, outputs, _ = conversion
    base = baseline(lexicon)
    yield f"read {counted(base.entries, 'entry', 'entries')} with {counted(base.flat, 'pair')}"
    method = METHODS[settings.method]
    induces, keeps_classes = method.module is not None, not method.flattens
    if induces or keeps_classes:
        found = measure(hierarchy)
        shape = f", {settings.shape}" if induces else ""
        # Stems change the pairs, and with them the floor.
        floor = base.floor if not hierarchy.hidden else baseline(hierarchy).floor
        yield (
            f"{settings.method}{shape}: {counted(found.classes, 'class', 'classes')}, "
            f"{counted(found.pairs, 'pair')} + {counted(found.links, 'link')} "
            f"= size {found.size:,} (flat {base.flat + base.entries:,}, floor {floor:,})"
        )
        to_tdl = any(output.format.has_grammars for output in outputs)
        if to_tdl or any(len(node.parents) > 1 for node in hierarchy.classes):
            yield _glb_line(hierarchy)
        monotonic = [output.name for output in outputs if output.format.holds == "monotonic"]
        may_override = settings.shape == "defaults" or keeps_classes or settings.reviewed
        if monotonic and may_override and (pushed := push_down(hierarchy)) is not hierarchy:
            size = measure(pushed).size
            yield f"{', '.join(monotonic)} cannot hold defaults, so they move down: size {size:,}"
    for output in outputs:
        name = "standard output" if output.name == "-" else output.name
        yield f"wrote {name}{', verified' if output.readable else ''}"


def _glb_line(hierarchy: Hierarchy) -> str:
    from lexconv.model.glb import count_glbs

    count = count_glbs(hierarchy, _MOST_GLBS_COUNTED)
    if count > _MOST_GLBS_COUNTED:
        return f"a TDL compiler adds more than {_MOST_GLBS_COUNTED:,} GLB types"
    return f"a TDL compiler adds {counted(count, 'GLB type')}"
