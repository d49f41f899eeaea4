"""Puts a theory's entries in another order, by moving as few of them as will do."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from lexconv.formats.common.edit import Edit, line_end_of
from lexconv.formats.common.editor import Editor
from lexconv.formats.common.updating import update_edits
from lexconv.model import Node
from lexconv.model.hierarchy import Span


def reordering(editor: Editor, order: Sequence[int]) -> Iterator[Edit]:
    """Yield the edits after which the entries at these positions follow each other.

    An entry takes along the comments directly above its sentences, and those that end their lines.
    """
    text, entries = editor.source.text, editor.hierarchy.entries
    line_end = line_end_of(editor.source)
    staying = _longest_ascent(order)
    above: int | None = None
    for position in order:
        if position in staying:
            above = position
            continue
        spans = list(_with_comments(editor, entries[position]))
        yield from (Edit(*span) for span in spans)
        moved = line_end.join(text[start:end].strip() for start, end in spans)
        start, end = next(_with_comments(editor, entries[min(staying) if above is None else above]))
        neighbour, gap = text[start:end], line_end * (2 if "\n" in moved else 1)
        if above is None:
            start = end - len(neighbour.lstrip())
            yield Edit(start, start, moved + gap, verbatim=True)
        else:
            end = start + len(neighbour.rstrip())
            # Another sentence on that line must not run into a comment.
            closing = "" if text[end : end + 1] in "\r\n" else line_end
            yield Edit(end, end, gap + moved + closing, verbatim=True)


def _with_comments(editor: Editor, entry: Node) -> Iterator[Span]:
    """Yield what goes with each of the entry's sentences: its comments, and the space before."""
    source, removals = editor.source, update_edits(editor, [], [entry], [])
    for (first, _), (start, end, *_) in zip(editor.spans(entry), removals, strict=False):
        if comment := source.comment_above(first, "%"):
            takes_space = start < first
            start = source.start_of(source.line_of(first) - len(comment))
            while takes_space and start and source.text[start - 1].isspace():
                start -= 1
        yield start, end


def _longest_ascent(numbers: Sequence[int]) -> set[int]:
    """Find a longest increasing subsequence.

    >>> sorted(_longest_ascent([0, 4, 1, 2, 3]))
    [0, 1, 2, 3]
    """
    ends: list[int] = []
    before: dict[int, int | None] = {}
    for number in numbers:
        length = bisect_left(ends, number)
        before[number] = ends[length - 1] if length else None
        ends[length : length + 1] = [number]
    found: set[int] = set()
    last = ends[-1] if ends else None
    while last is not None:
        found.add(last)
        last = before[last]
    return found
