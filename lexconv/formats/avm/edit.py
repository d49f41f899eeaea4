"""Edits an AVM file's text in place. New entries go at its end."""

from lexconv.formats.avm.classes import leading_names
from lexconv.formats.avm.words import CLASS_SPELLING
from lexconv.formats.avm.write import write
from lexconv.formats.common.edit import Edit, Editor, at_end, comment_above
from lexconv.model import ROOT, TYPE, Group, Hierarchy, Node
from lexconv.model.placement import Placement
from lexconv.model.values import atom


class AvmEditor(Editor):
    """Plans the edits of one AVM file."""

    def add_entries(self, placements: list[Placement]) -> list[Edit]:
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
            alone = Hierarchy.flat([Node(entry.name, (ROOT,), pairs)])
            entries.append(comment_above(entry, "% {}\n") + write(alone, self.options).decode())
        return [at_end(self.source, "\n".join(entries))]

    def _written_names(self) -> dict[str | None, tuple[str, ...]]:
        """Return the names that an entry must give as its parents, to belong to each class.

        The file has no name for what the reader adds: a root, and a class that joins several
        parents.
        """
        joins = {(entry.parents[0], entry.line) for entry in self.hierarchy.entries}
        return {
            node.name: node.parents
            if not node.file or ((node.name, node.line) in joins and node.parents[1:])
            else (node.name,)
            for node in self.hierarchy.classes
        }
