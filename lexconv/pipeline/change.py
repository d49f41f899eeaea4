"""Measures what a refactoring changes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from lexconv.model import TYPE, Hierarchy

if TYPE_CHECKING:
    from lexconv.formats.tdl.refactoring import Refactoring


class Proposal(NamedTuple):
    """A new type or an addendum, with the number of its entries and of the pairs that it saves."""

    name: str
    is_addendum: bool
    entries: int
    saved: int


class Change(NamedTuple):
    """What a refactoring does to a grammar's files."""

    #: Those that save most come first.
    proposals: list[Proposal]
    #: The number of reviewed types and addenda that are carried on.
    kept: int
    entries_changed: int
    #: Unknown unless the input was TDL whose text is kept.
    lines_saved: int | None
    #: The files that are written beside the output, each with whether it was verified.
    other_files: tuple[tuple[str, bool], ...] = ()


def change_of(
    done: "Refactoring", addenda: Hierarchy | None, kept: int, texts: Sequence[str]
) -> Change:
    """Measure a refactoring, whose files take the place of these texts."""
    proposals: list[Proposal] = []
    if done.definitions:
        proposals += _proposals(done.definitions.hierarchy, done.definitions.class_names, False)
    if addenda:
        proposals += _proposals(addenda, {n.name: n.name for n in addenda.classes[1:]}, True)
    lines = None
    if texts and done.keeps_text:
        has_types = bool(proposals or kept)
        after = done.lexicon.count(b"\n") + has_types * (done.types or b"").count(b"\n")
        lines = sum(text.count("\n") for text in texts) - after
    return Change(sorted(proposals, key=lambda each: -each.saved), kept, done.changed, lines)


def without_reviewed(change: Change, reviewed: Hierarchy | None) -> Change:
    """Count the types that a reviewed hierarchy has too as kept, and not as proposed."""
    names = {node.name for node in reviewed.classes} if reviewed else set()
    new = [proposal for proposal in change.proposals if proposal.name not in names]
    return change._replace(proposals=new, kept=change.kept + len(change.proposals) - len(new))


def _proposals(
    hierarchy: Hierarchy, names: Mapping[str, str], are_addenda: bool
) -> Iterator[Proposal]:
    members = hierarchy.members()
    for node in hierarchy.classes:
        if node.name in names:
            count, pairs = len(members[node.name]), len(node.features.keys() - {TYPE})
            yield Proposal(names[node.name], are_addenda, count, (count - 1) * pairs)
