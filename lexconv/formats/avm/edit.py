"""Edits an AVM file's text in place. New entries go at its end."""

from itertools import takewhile

from lexconv.formats.avm.classes import leading_names
from lexconv.formats.avm.parts import AvmNotation
from lexconv.formats.avm.words import CLASS_SPELLING
from lexconv.formats.avm.write import write
from lexconv.formats.common.edit import Edit, at_end
from lexconv.formats.common.editor import Editor, comment_above
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import ROOT, TYPE, Group, Hierarchy, Node
from lexconv.model.hierarchy import Span
from lexconv.model.placement import Placement
from lexconv.model.values import atom


class AvmEditor(Editor):
    """Plans the edits of one AVM file."""

    def __init__(self, source: Source, hierarchy: Hierarchy, options: Options) -> None:
        super().__init__(source, hierarchy, options)
        self.notation = self._notation = AvmNotation()
        self._written = self._written_names()

    def add_entries(self, placements: list[Placement], removed: int = 0) -> list[Edit]:
        entries = [comment_above(each.entry, "% {}\n") + self._text(each) for each in placements]
        return [at_end(self.source, "\n".join(entries))] if entries else []

    def spans(self, entry: Node) -> list[Span]:
        text, source = self.source.text, self.source
        found = self._notation.definitions(text, source.start_of(entry.line))
        on_line = takewhile(lambda each: source.line_of(each[1][0]) == entry.line, found)
        spans = dict(on_line)
        return [spans[entry.name]] if entry.name in spans else list(spans.values())[:1]

    def definition(self, placement: Placement, old: Node) -> str:
        return self._text(placement).strip()

    def _text(self, placement: Placement) -> str:
        entry, candidate, stems, stated = placement
        pairs = stems | stated
        parents = (atom(CLASS_SPELLING.escape(n)) for n in self._written.get(candidate.name, ()))
        # Parents and declared types are written alike.
        if names := (*parents, *leading_names(pairs.get(TYPE))):
            pairs[TYPE] = names[0] if len(names) == 1 else Group("and", names)
        return write(Hierarchy.flat([Node(entry.name, (ROOT,), pairs)]), self.options).decode()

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
