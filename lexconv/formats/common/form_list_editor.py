"""Lets a monotonic format's editor write the forms of new entries as its file has the old ones."""

from collections.abc import Iterable, Sequence

from lexconv.formats.common.edit import Edit
from lexconv.formats.common.editor import Editor
from lexconv.formats.common.form_lists import ListSpeller, spelt_as
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy, Node
from lexconv.model.hierarchy import FormLists, Span
from lexconv.model.placement import Placement


def editor_for(
    kind: type[Editor], source: Source, hierarchy: Hierarchy, options: Options
) -> Editor:
    """Return an editor of this kind, which is given lists if the file has its forms as lists."""
    if not (lists := hierarchy.form_lists):
        return kind(source, hierarchy, options)
    return _FormListEditor(kind(source, spelt_as(lists, hierarchy), options), lists)


class _FormListEditor(Editor):
    def __init__(self, editor: Editor, lists: FormLists) -> None:
        super().__init__(editor.source, editor.hierarchy, editor.options)
        self._editor, self._lists, self._spelt = editor, lists, ListSpeller(lists).spelt
        self.notation, self.notes = editor.notation, editor.notes

    def add_entries(self, placements: list[Placement], removed: int = 0) -> list[Edit]:
        return self._editor.add_entries(list(map(self._with_lists, placements)), removed)

    def spans(self, entry: Node) -> list[Span]:
        return self._editor.spans(entry)

    def definition(self, placement: Placement, old: Node) -> str:
        return self._editor.definition(self._with_lists(placement), old)

    def declare(self, new: Hierarchy, classes: list[Node]) -> list[Edit]:
        spelt, names = spelt_as(self._lists, new), {node.name for node in classes}
        return self._editor.declare(spelt, [node for node in spelt.classes if node.name in names])

    def rewritten(self, placement: Placement, old: Node) -> str:
        return self._editor.rewritten(self._with_lists(placement), old)

    def mentions(self, names: Sequence[tuple[Node, str | None]]) -> list[Edit]:
        return self._editor.mentions(names)

    def declarations(self) -> list[Edit]:
        return self._editor.declarations()

    def apply(self, edits: Iterable[Edit]) -> bytes:
        return self._editor.apply(edits)

    def admits(self, placement: Placement) -> bool:
        return self._editor.admits(self._with_lists(placement))

    def _with_lists(self, placement: Placement) -> Placement:
        candidate, own = placement.candidate, placement.stems | placement.stated
        # Through a root, the entry also gives values to the lists of its class.
        given = self._spelt(candidate.pairs | own) if candidate.pairs else {}
        return placement._replace(
            candidate=candidate._replace(pairs=given), stems={}, stated=self._spelt(own)
        )
