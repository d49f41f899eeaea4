"""Turns the changes to one file's entries into edits of its text."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.edit import Edit, indentation_at
from lexconv.formats.common.editor import Editor
from lexconv.formats.common.patching import Parted, patch
from lexconv.model import Node
from lexconv.model.hierarchy import Span
from lexconv.model.placement import Placement

_REST_OF_LINE = re.compile(r"[ \t]*(?:[;%][^\r\n]*)?(?=\r?\n|\Z)")
_SPACE = re.compile(r"\s*")


class Restatement(NamedTuple):
    """An old entry's place as it is, and as it is to be."""

    before: Placement
    after: Placement
    #: Its text is to be replaced as a whole.
    is_rewritten: bool = False


def entry_edits(
    editor: Editor, changed: list[Restatement], removed: list[Node], added: list[Placement]
) -> list[Edit]:
    """Return the edits that make these changes, and leave all other text as it is."""
    text = editor.source.text
    edits = [edit for each in changed for edit in _restated(editor, each)]
    edits += (
        removal(text, span) for entry in editor.to_cut(removed) for span in _spans(editor, entry)
    )
    return [*edits, *editor.add_entries(added, len(removed))]


def outside(edits: Sequence[Edit], others: Sequence[Edit]) -> list[Edit]:
    """Give those of the edits whose text none of the others replaces.

    >>> outside([Edit(2, 4, "a"), Edit(7, 8, "b")], [Edit(0, 5)])
    [Edit(start=7, end=8, text='b', verbatim=False)]
    """
    taken = sorted((other.start, other.end) for other in others if other.start < other.end)
    kept = []
    for edit in edits:
        before = bisect_left(taken, (edit.end, 0))
        if not (before and taken[before - 1][1] > edit.start):
            kept.append(edit)
    return kept


def _spans(editor: Editor, entry: Node) -> list[Span]:
    if spans := editor.spans(entry):
        return spans
    message = f"{entry.name} has no definition of its own here, so it must be changed by hand"
    raise LexconvError(Problem(message, entry.file, entry.line))


def _restated(editor: Editor, change: Restatement) -> list[Edit]:
    """Patch the entry, or else rewrite it."""
    text, notation, old = editor.source.text, editor.notation, change.before.entry
    spans = _spans(editor, old)
    if not change.is_rewritten:
        before, after = (editor.definition(each, old) for each in (change.before, change.after))
        typed = Parted(text, [part for span in spans[::-1] for part in notation.parts(text, span)])
        if (edits := patch(notation, typed, before, after)) is not None:
            return edits
    return list(_rewritten(editor, spans, editor.rewritten(change.after, old)))


def _rewritten(editor: Editor, spans: list[Span], definition: str) -> Iterator[Edit]:
    """Put the definition in the place of the first span, below the comments that were in any."""
    text = editor.source.text
    comments = [comment for span in spans for comment in editor.notation.comments(text, span)]
    above = "".join(f"{comment.rstrip()}\n" for comment in comments).replace("\r\n", "\n")
    margin = indentation_at(text, spans[0][0])
    yield Edit(*spans[0], above.replace("\n", f"\n{margin}") + definition)
    yield from (removal(text, span) for span in spans[1:])


def removal(text: str, span: Span) -> Edit:
    """Remove a definition with the space before it, and a comment that ends its last line."""
    start, end = span
    rest = _REST_OF_LINE.match(text, end)
    while rest and start and text[start - 1].isspace():
        start -= 1
    end = rest.end() if rest else end
    if not start and (space := _SPACE.match(text, end)):
        end = space.end()
    return Edit(start, end)
