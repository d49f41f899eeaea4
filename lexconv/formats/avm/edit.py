"""Edits an AVM file's text in place. New classes go after its last one, new entries at its end."""

import re

from lexconv.formats.avm.parts import AvmNotation
from lexconv.formats.avm.words import CLASS_SPELLING, grammar, key_names, spell_name
from lexconv.formats.avm.write import Writer, class_names
from lexconv.formats.common.edit import Edit, at_end
from lexconv.formats.common.editor import Editor, comment_above
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy, Node
from lexconv.model.placement import Placement

_REST_OF_LINE = re.compile(r"(?:[ \t]*%[^\r\n]*)?")


class AvmEditor(Editor):
    """Plans the edits of one AVM file. Nothing in one refers to an entry by name."""

    def __init__(self, source: Source, hierarchy: Hierarchy, options: Options) -> None:
        super().__init__(source, hierarchy, options)
        self.notation = AvmNotation()
        #: What a definition writes before its features to belong to each class.
        self._names: dict[str, str] = {}
        for node in hierarchy.classes:
            self._names[node.name] = self._written_name(node)

    def _written_name(self, node: Node) -> str:
        if not node.span:
            # The reader has added it: a root, or a class that joins an entry's several parents.
            return " & ".join(filter(None, (self._names[name] for name in node.parents)))
        if node.file != self.source.name:
            return spell_name(CLASS_SPELLING.escape(node.name), signed=False)
        _, key, _ = grammar().locate(self.source.text, node.span, "start").children[0].children
        return spell_name("|".join(key_names(self.source.text[key.start : key.end])), signed=False)

    def declare(self, new: Hierarchy, classes: list[Node]) -> list[Edit]:
        if not classes:
            return []
        self._names |= class_names(new, classes, taken=self._names.values())
        definitions = "\n\n".join(Writer(new, self._names).classes(classes))
        end = self._end_of_classes()
        return [Edit(end, end, f"\n\n{definitions}" if end else f"{definitions}\n\n")]

    def _end_of_classes(self) -> int:
        """Find the end of the last class, or else of what precedes the first entry's comment."""
        source = self.source
        own = (node.span for node in self.hierarchy.classes if node.file == source.name)
        if last := max(filter(None, own), default=None):
            rest = _REST_OF_LINE.match(source.text, last[1])
            return rest.end() if rest else last[1]
        opening = grammar().gap.match(source.text)
        first = opening.end() if opening else 0
        line = source.line_of(first) - len(source.comment_above(first, "%"))
        return len(source.text[: source.start_of(line)].rstrip())

    def definition(self, placement: Placement, old: Node) -> str:
        entry, candidate, stems, stated = placement
        node = Node(entry.name, () if candidate.name is None else (candidate.name,), stems | stated)
        return Writer(Hierarchy([], [node]), self._names).entry(node)

    def add_entries(self, placements: list[Placement], removed: int = 0) -> list[Edit]:
        entries = [
            comment_above(each.entry, "% {}\n") + self.definition(each, each.entry) + "\n"
            for each in placements
        ]
        return [at_end(self.source, "\n".join(entries))] if entries else []
