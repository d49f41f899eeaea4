"""Cuts out of a TDL entry's text what the entry now inherits. All else stays as it was typed."""

import re
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from lexconv.formats.common.edit import Edit, indentation_at
from lexconv.formats.tdl.spelling import NAMES
from lexconv.formats.tdl.syntax import grammar
from lexconv.formats.tdl.tree import QUOTES, Definition
from lexconv.model import Path, paths

Span = tuple[int, int]

_DOCSTRING = '"""'
_COMMENTS = (";", "#|")
_REMARKS = (_DOCSTRING, *_COMMENTS)
_INSIDE_LIST = re.compile(r"\|(FIRST|REST|LIST|LAST)(\|.*)?\Z", re.DOTALL)
_REST_OF_LINE = re.compile(r"[ \t]*(?:;.*)?(?:\s*\n)?")
#: Not a heading, which has several semicolons, nor a coding comment or the end of a block.
_COMMENT_LINE = re.compile(r"[ \t]*;(?!;|.*(?:-\*-|coding[:=]|\|#))", re.IGNORECASE)


class Trimming(NamedTuple):
    """The spans of the file's text that hold an entry's supertype, and the parts to be cut."""

    supertype: Span
    cuts: list[Span]


class _Part(NamedTuple):
    """A term, or a feature with its value: where it is, and whether it stays."""

    start: int
    end: int
    stays: bool
    cuts: list[Span]


def plan_trimming(
    definition: Definition, stated: Collection[Path], shared: Collection[Path], must_shorten: bool
) -> Trimming | None:
    """Find the cuts that leave only the `stated` paths in a definition.

    Return None if it cannot be trimmed, or if it `must_shorten` and nothing would go. `shared` are
    the paths on both sides of the entry's reentrancies. A list stays whole if any of it is still
    stated, and so do all the tags if one is needed.
    """
    stated = {path.upper() for path in stated}
    above = {prefix for path in stated for prefix in paths.prefixes(path)}
    tagged = {_INSIDE_LIST.sub("", path.upper()) for path in shared}
    if "" in tagged or (definition.long_docstrings and _has_inner_docstring(definition)):
        return None
    finder = _CutFinder(definition, stated, above, () if above.isdisjoint(tagged) else tagged)
    cuts = finder.conjunction("").cuts
    if finder.supertype and (finder.shortens or not must_shorten):
        return Trimming(finder.supertype, cuts)
    return None


def _has_inner_docstring(definition: Definition) -> bool:
    """Look for a docstring inside brackets, which cannot stay if the value beside it goes."""
    depth = 0
    for token in _token().findall(definition.text):
        depth += (token in ("[", "<")) - (token in ("]", ">"))
        if depth and token.startswith(_DOCSTRING):
            return True
    return False


def trimming_edits(definition: Definition, trimming: Trimming, supertype: str) -> list[Edit]:
    """Return the edits that give an entry its new supertype and make the planned cuts."""
    text = definition.source.text
    cuts = (Edit(start, end, _remarks(text, start, end)) for start, end in trimming.cuts)
    return [Edit(*trimming.supertype, supertype), *cuts]


def with_comments(text: str, old: Definition) -> str:
    """Put the comments that were inside the old definition above the text of its new one."""
    tokens = [token.replace("\r\n", "\n") for token in _token().findall(old.text)]
    comments = "".join(f"{token.rstrip()}\n" for token in tokens if token.startswith(_COMMENTS))
    return comments + text.rstrip()


def _remarks(text: str, start: int, end: int) -> str:
    """Return the comments and docstrings inside a cut, which are kept in its place."""
    kept = ""
    for token in _token().findall(text, start, end):
        if token.startswith(";"):
            kept += token.rstrip("\r") + "\n" + indentation_at(text, end)
        elif token.startswith(_REMARKS):
            kept += token.replace("\r\n", "\n") + " "
    if not kept or text[start - 1].isspace():
        return kept
    return " " + kept.rstrip(" \t") if kept.rstrip(" \t")[-1] != "\n" else " " + kept


class _CutFinder:
    """Goes once over the tokens of a well-formed definition, and finds the parts that can go."""

    def __init__(
        self, definition: Definition, stated: set[Path], above: set[Path], pinned: Collection[Path]
    ) -> None:
        self._stated, self._above, self._pinned = stated, above, pinned
        found = _token().finditer(definition.source.text, definition.start, definition.end)
        self._tokens = [token for token in found if not token[0].startswith(_REMARKS)]
        self._next = 2
        self.supertype: Span | None = None
        self.shortens = False

    def conjunction(self, path: Path) -> _Part:
        terms = [self._term(path)]
        while self._skips("&"):
            terms.append(self._term(path))
        return _sequence(terms)

    def _term(self, path: Path) -> _Part:
        token = self._take()
        if token[0] == "[" and not self._skips("]"):
            features = [self._feature(path)]
            while self._skips(",") and self._tokens[self._next][0] != "]":
                features.append(self._feature(path))
            inside = _sequence(features)
            return _Part(token.start(), self._take().end(), inside.stays, inside.cuts)
        depth = int(token[0] == "<")
        while depth:
            word = self._take()[0]
            depth += (word == "<") - (word == ">")
        stays = self._stays(path, token[0]) if path else self._stays_on_top(token)
        self.shortens |= bool(path) and not stays
        return _Part(token.start(), self._tokens[self._next - 1].end(), stays, [])

    def _stays(self, path: Path, word: str) -> bool:
        if self._pinned and any(prefix in self._pinned for prefix in paths.prefixes(path)):
            return True
        return path in (self._above if word == "<" else self._stated)

    def _stays_on_top(self, token: re.Match[str]) -> bool:
        if token[0][0] in f"[<#^{QUOTES}":
            return True
        is_first = self.supertype is None
        self.supertype = self.supertype or token.span()
        return is_first

    def _feature(self, path: Path) -> _Part:
        start = self._tokens[self._next].start()
        path = paths.extend(path, NAMES.unescape(self._take()[0]).upper())
        while self._skips("."):
            path = paths.extend(path, NAMES.unescape(self._take()[0]).upper())
        return self.conjunction(path)._replace(start=start)

    def _take(self) -> re.Match[str]:
        self._next += 1
        return self._tokens[self._next - 1]

    def _skips(self, word: str) -> bool:
        found = self._tokens[self._next][0] == word
        self._next += found
        return found


def _sequence(parts: list[_Part]) -> _Part:
    """Combine parts that have separators between them. Each that goes takes one along."""
    staying = [place for place, part in enumerate(parts) if part.stays]
    cuts: list[Span] = []
    first_going = 0
    for place in staying:
        if first_going < place:
            cuts.append((parts[first_going].start, parts[place].start))
        cuts += parts[place].cuts
        first_going = place + 1
    if staying and first_going < len(parts):
        cuts.append((parts[staying[-1]].end, parts[-1].end))
    return _Part(parts[0].start, parts[-1].end, bool(staying), cuts)


def span_with_comments(definition: Definition) -> tuple[int, int]:
    """Return the span from the comments directly above a definition to the empty lines after it."""
    text, start = definition.source.text, definition.start
    line = text.rfind("\n", 0, start) + 1
    if not text[line:start].strip():
        start = line
        while start and _COMMENT_LINE.match(text, line := text.rfind("\n", 0, start - 1) + 1):
            start = line
    after = _REST_OF_LINE.match(text, definition.end)
    return start, after.end() if after else definition.end


@cache
def _token() -> re.Pattern[str]:
    """Return the regular expression for any one token or comment."""
    return re.compile(rf"{grammar().any_word()}|\S")
