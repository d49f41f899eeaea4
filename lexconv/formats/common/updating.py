"""Plans the edits that change, remove and add entries of one file."""

import re
from collections.abc import Iterator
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
    afresh: bool = False


def update_edits(
    editor: Editor, changed: list[Restatement], removed: list[Node], added: list[Placement]
) -> list[Edit]:
    """Return the edits that make these changes, and leave all other text as it is."""
    text = editor.source.text
    edits = [edit for each in changed for edit in _restated(editor, each)]
    edits += (_removal(text, span) for entry in removed for span in _spans(editor, entry))
    return [*edits, *editor.add_entries(added, len(removed))]


def _spans(editor: Editor, entry: Node) -> list[Span]:
    if spans := editor.spans(entry):
        return spans
    message = f"{entry.name} has no definition of its own here, so it must be changed by hand"
    raise LexconvError(Problem(message, entry.file, entry.line))


def _restated(editor: Editor, change: Restatement) -> Iterator[Edit]:
    """Patch the entry, or else write it afresh below the comments that were inside it."""
    text, notation, old = editor.source.text, editor.notation, change.before.entry
    spans = _spans(editor, old)
    before = "" if change.afresh else editor.definition(change.before, old)
    after = editor.definition(change.after, old)
    if before:
        typed = Parted(text, [part for span in spans[::-1] for part in notation.parts(text, span)])
        if edits := patch(notation, typed, before, after):
            yield from edits
            return
    comments = [comment for span in spans for comment in notation.comments(text, span)]
    above = "".join(f"{comment.rstrip()}\n" for comment in comments).replace("\r\n", "\n")
    yield Edit(*spans[0], above.replace("\n", f"\n{indentation_at(text, spans[0][0])}") + after)
    yield from (_removal(text, span) for span in spans[1:])


def _removal(text: str, span: Span) -> Edit:
    """Remove a definition with the space before it, and a comment that ends its last line."""
    start, end = span
    rest = _REST_OF_LINE.match(text, end)
    while rest and start and text[start - 1].isspace():
        start -= 1
    end = rest.end() if rest else end
    if not start and (space := _SPACE.match(text, end)):
        end = space.end()
    return Edit(start, end)
