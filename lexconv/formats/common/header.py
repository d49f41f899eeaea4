"""Read, write and amend the header: the one comment line that says how to read a file back.

It is `lexconv:` and a JSON object, among the comments that open the file. No other comment
bears on a file's entries.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.edit import Edit
from lexconv.model import Hierarchy, Layout, Path
from lexconv.model.hierarchy import FormLists
from lexconv.model.pairs import path_fault

_MARK = "lexconv:"
#: The comments of AVM, DATR, TDL and XML before a file's first statement.
_OPENING = re.compile(r"(?s)(?:[\s\ufeff]++|[;%][^\r\n]*+|#\|.*?\|#|<\?.*?\?>|<!--.*?-->)*+")
_COMMENT = re.compile(r"(?:[;%]++|<!--\s*+)[ \t]*+([^\r\n]*+)")
_MARKED = re.compile(rf"{_MARK}\s*(\{{.*)")
#: Earlier releases worded the header so, on up to four lines.
_EARLIER = re.compile(r'(?:Table columns: (\[".*?"\]))? ?(?:Word forms: (\{"roots": .*\}))?')
_EARLIER_SWITCHES = {
    "Features keep their letter case.": "keep_case",
    "The feature *WORDS* is only there for the compilers, which need an orthography.": (
        "added_words"
    ),
    "Docstrings are comments, since not every compiler takes them.": "doc_comments",
}


class Header(NamedTuple):
    """Holds what a file's entries do not show. The switches are for TDL."""

    #: A table's headers, since entries show no order and no unused columns.
    columns: Layout | None = None
    word_forms: FormLists | None = None
    #: Without this, features are read in upper case.
    keep_case: bool = False
    #: The feature `*WORDS*` only gives the compilers an orthography, and is no pair.
    added_words: bool = False
    #: An entry's docstring stands in `doc:` comments above it.
    doc_comments: bool = False
    #: The file's types are a refactoring's proposals, which a later run keeps or revises.
    proposed_types: bool = False

    @classmethod
    def of(cls, hierarchy: Hierarchy) -> "Header":
        """Give what any format records of a hierarchy."""
        return cls(hierarchy.layout, hierarchy.form_lists)

    def line(self) -> str:
        """Write the header without a comment sign, or "" if it has nothing to say.

        >>> Header(Layout("lemma", ("pos",)), keep_case=True).line()
        'lexconv: {"columns": ["lemma", "pos"], "keep_case": true}'
        """
        fields: dict[str, object] = {key: value for key, value in self._asdict().items() if value}
        if self.columns:
            fields["columns"] = [self.columns.name_header, *self.columns.columns]
        if self.word_forms:
            fields["word_forms"] = {key: v for key, v in self.word_forms._asdict().items() if v}
        text = json.dumps(fields, ensure_ascii=False)
        text = "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)
        # An XML comment may not hold `--`, and ACE acts on `#|` and `|#` even in a comment.
        text = re.sub(r"(?<=-)-|#(?=\|)|(?<=\|)#", lambda c: f"\\u{ord(c[0]):04x}", text)
        return f"{_MARK} {text}" if fields else ""

    def joined(self, other: "Header") -> "Header":
        """Fill in from another header what this one does not say."""
        return Header._make(own or more for own, more in zip(self, other, strict=True))


PROPOSED = Header(proposed_types=True)


def read_header(text: str, file: str) -> Header:
    """Read the header of a file's text, or raise LexconvError if it is damaged.

    >>> read_header('% lexconv: {"word_forms": {"roots": ["root"]}}', "a.avm").word_forms.roots
    ('root',)
    """
    header = Header()
    for _, _, found in _header_lines(text, file):
        header = header.joined(found)
    return header


def is_header(comment: str) -> bool:
    """Tell whether a comment, without its sign, is a header."""
    comment = comment.strip()
    return bool(_MARKED.match(comment)) or _earlier_header(comment) != Header()


def column_edits(text: str, file: str, added: list[Path], hidden: frozenset[Path]) -> list[Edit]:
    """Give the edit that keeps a header's columns true, where paths are added or hidden."""
    for start, end, header in _header_lines(text, file):
        if old := header.columns:
            kept = (path for path in (*old.columns, *added) if path not in hidden)
            new = old._replace(columns=tuple(dict.fromkeys(kept)))
            return [Edit(start, end, header._replace(columns=new).line())] if new != old else []
    return []


def _header_lines(text: str, file: str) -> Iterator[tuple[int, int, Header]]:
    """Yield the start and the end of each header among the opening comments, and what it says."""
    opening = _OPENING.match(text)
    position = 0
    while opening and (found := _COMMENT.search(opening[0], position)):
        start, comment = found.start(1), found[1]
        if found[0].startswith("<"):
            comment = comment.partition("-->")[0]
        comment = comment.rstrip()
        position = start + len(comment)
        marked = _MARKED.match(comment)
        try:
            header = _checked(json.loads(marked[1])) if marked else _earlier_header(comment)
        except (ValueError, RecursionError) as error:
            lines = re.split(r"\r\n?|\n", text[:start])
            cause = error.msg if isinstance(error, json.JSONDecodeError) else error
            message = (
                f"this header line is damaged: {cause}. It says how to read the file, "
                "so put it back as lexconv wrote it, on one line"
            )
            problem = Problem(message, file, len(lines), len(lines[-1]) + 1, lines[-1] + comment)
            raise LexconvError(problem) from None
        if header != Header():
            yield start, position, header


def _earlier_header(comment: str) -> Header:
    """Read a line of an earlier release. These have no mark, so a damaged one is a comment."""
    if comment in _EARLIER_SWITCHES:
        return _checked({_EARLIER_SWITCHES[comment]: True})
    found = _EARLIER.fullmatch(comment)
    parts = zip(("columns", "word_forms"), found.groups(), strict=True) if found else ()
    try:
        return _checked({key: json.loads(part) for key, part in parts if part})
    except (ValueError, RecursionError):
        return Header()


def _checked(fields: dict[str, Any]) -> Header:
    """Make a header of its JSON object, or raise ValueError."""
    _check_keys(fields, Header._fields)
    if "columns" in fields:
        name_header, *columns = _texts(fields["columns"], "columns")
        fields["columns"] = Layout(name_header, tuple(dict.fromkeys(columns)))
    if "word_forms" in fields:
        _check_keys(fields["word_forms"], FormLists._fields)
        lists = {key: _texts(paths, key) for key, paths in fields["word_forms"].items()}
        if any(not path or path_fault(path) for paths in lists.values() for path in paths):
            raise ValueError("word_forms must list paths")
        fields["word_forms"] = FormLists(**lists)
    return Header(**fields)


def _check_keys(fields: object, known: tuple[str, ...]) -> None:
    if not isinstance(fields, dict) or not fields.keys() <= set(known):
        raise ValueError(f"only the keys {', '.join(known)} are known")


def _texts(items: object, key: str) -> tuple[str, ...]:
    if not (items and isinstance(items, list) and all(isinstance(item, str) for item in items)):
        raise ValueError(f"{key} must be a list of strings")
    # JSON can spell half a surrogate pair, which is no text.
    "".join(items).encode()
    return tuple(items)
