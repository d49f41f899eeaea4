"""New entries at the end of an AVM file."""

from lexconv.formats.avm.classes import leading_names
from lexconv.formats.avm.words import CLASS_SPELLING
from lexconv.formats.avm.writing import write
from lexconv.formats.common.appending import TextAppender
from lexconv.model import ROOT, TYPE, Group, Hierarchy, Node
from lexconv.model.placement import Placement
from lexconv.model.values import atom


class Appender(TextAppender):
    def appended(self, placements: list[Placement]) -> bytes:
        written = self._written_names()
        entries = []
        for entry, candidate, stems, stated in placements:
            pairs = stems | stated
            parents = (
                atom(CLASS_SPELLING.escape(name)) for name in written.get(candidate.name, ())
            )
            # Parents and declared types are written alike.
            if names := (*parents, *leading_names(pairs.get(TYPE))):
                pairs[TYPE] = names[0] if len(names) == 1 else Group("and", names)
            entries.append(Node(entry.name, (ROOT,), pairs))
        text = write(Hierarchy.flat(entries), self.options).decode()
        return self.changed(self.after_text(text))

    def _written_names(self) -> dict[str | None, tuple[str, ...]]:
        """The reader adds a root, and a join for an entry with several parents."""
        joins = {(entry.parents[0], entry.line) for entry in self.hierarchy.entries}
        return {
            node.name: node.parents
            if not node.file or ((node.name, node.line) in joins and node.parents[1:])
            else (node.name,)
            for node in self.hierarchy.classes
        }
