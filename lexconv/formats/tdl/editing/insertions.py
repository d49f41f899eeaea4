"""Finds where new types and entries go in a TDL file, and the environments that they need."""

import re
from collections.abc import Collection, Iterable
from itertools import groupby

from lexconv.formats.common.edit import Edit, at_end
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.syntax.comments import comment_above
from lexconv.formats.tdl.syntax.tree import Begin, Definition
from lexconv.formats.tdl.writing.definitions import (
    BEGIN_ENTRIES,
    BEGIN_TYPES,
    END_ENTRIES,
    END_TYPES,
)

_REST_OF_LINE = re.compile(r"(?:[ \t]*;[^\r\n]*)?")


class Insertions:
    """Puts types after the file's last type, and entries after its last entry.

    With `needs_environments`, a file that has none gets them, as nothing else would tell a compiler
    or the reader its types from its entries.
    """

    def __init__(
        self,
        source: Source,
        definitions: Iterable[tuple[Definition, Begin | None]],
        types: Collection[Definition],
        needs_environments: bool,
    ) -> None:
        self._source, self._types = source, types
        self._own = {d: environment for d, environment in definitions if d.source is source}
        self._has_environments = any(environment for _, environment in definitions)
        self._wraps = needs_environments and not self._has_environments

    def of_entries(self, text: str) -> list[Edit]:
        """Give the edits that add these entries, which follow those of `of_types`."""
        lexical = [
            definition
            for definition, environment in self._own.items()
            if environment and environment.kind == "instance"
            if environment.status in ("", "lex-entry")
        ]
        if text and lexical:
            return [self._after(lexical[-1], text)]
        if self._wraps and self._own and list(self._own)[-1] not in self._types:
            text = "\n".join(filter(None, [text, END_ENTRIES]))
        elif text and (self._wraps or self._has_environments):
            text = "\n".join([BEGIN_ENTRIES, text, END_ENTRIES])
        return [at_end(self._source, text)] if text else []

    def of_types(self, text: str, look_like_entries: bool) -> list[Edit]:
        """Give the edits that add these types."""
        last = next((d for d in reversed(self._own) if d in self._types), None)
        block = "\n".join([BEGIN_TYPES, text, END_TYPES])
        edits = []
        if text and last:
            is_marked = self._own[last] or self._wraps or not look_like_entries
            edits.append(self._after(last, text if is_marked or self._has_only_types() else block))
        elif text:
            edits.append(self._at_start(block))
        return [*edits, *self._environments()] if self._wraps else edits

    def _has_only_types(self) -> bool:
        return all(definition in self._types for definition in self._own)

    def _environments(self) -> list[Edit]:
        """Enclose each run of types or entries. `of_entries` closes a run that ends the file."""
        edits: list[Edit] = []
        runs = [list(run) for _, run in groupby(self._own, self._types.__contains__)]
        for place, run in enumerate(runs):
            are_types = run[0] in self._types
            begin, end = (BEGIN_TYPES, END_TYPES) if are_types else (BEGIN_ENTRIES, END_ENTRIES)
            edits.append(
                self._after(runs[place - 1][-1], begin) if place else self._at_start(begin)
            )
            if are_types or run is not runs[-1]:
                edits.append(self._after(run[-1], end))
        return edits

    def _after(self, definition: Definition, text: str) -> Edit:
        rest = _REST_OF_LINE.match(self._source.text, definition.end)
        end = rest.end() if rest else definition.end
        return Edit(end, end, "\n\n" + text.rstrip("\n"))

    def _at_start(self, text: str) -> Edit:
        """Insert before the first definition's environment, or else before its comment."""
        source = self._source
        if not self._own:
            return at_end(source, text)
        first, environment = next(iter(self._own.items()))
        start = environment.start if environment else first.start
        if not environment and (lines := len(comment_above(first))):
            start = source.start_of(first.line - lines)
        # A definition that is removed takes the space before it along.
        end = len(source.text[:start].rstrip())
        return Edit(end, end, "\n\n" + text.rstrip("\n") if end else f"{text}\n")
