"""Translates between a column's header and its path, and between a cell and a list of words."""

import re
from typing import NamedTuple

from lexconv.model import MAX_DEPTH, TYPE, TYPE_LABEL, Leaf, Pairs, Path, paths
from lexconv.model.paths import FIRST, REST
from lexconv.model.values import EMPTY_LIST, LeafKind, is_string, string

WORDS = "words"
DIFF_LIST = "diff-list"
#: Ends the names' header where cells use the shared notation. Elsewhere braces are just text.
MARKED = "{marked}"
#: Heads the column by which `update` knows an exported row again. It is no path.
KEY = "{key}"

_MARK = re.compile(rf"\s\{{(atom|string|{WORDS}|{DIFF_LIST})\}}\Z")
_NAME_HEADERS = {"id", "name", "entry", "lemma", "lexeme", "headword", "word"}
_WORD = re.compile(r"(?:\\[\\ ]|[^ ])+")
_VERBATIM = "{text "


class Column(NamedTuple):
    """A column holds the values of one path. A mark in its header may give their kind.

    >>> Column.parse("HEAD|ORTH {string}")
    Column(path='HEAD|ORTH', mark='string')
    """

    path: Path
    #: A kind of value, a kind of list, or nothing.
    mark: str | None = None

    @classmethod
    def parse(cls, header: str) -> "Column":
        """Read a header."""
        found = _MARK.search(header)
        label, mark = (header[: found.start()].rstrip(), found[1]) if found else (header, None)
        return cls(TYPE if label.lower() == TYPE_LABEL else unwrap(label), mark)

    def header(self) -> str:
        """Spell the header, so that `parse` gives this column back."""
        label = paths.label(self.path)
        if label == KEY or label != label.strip() or Column.parse(label) != Column(self.path):
            label = _wrap(label)
        return f"{label} {{{self.mark}}}" if self.mark else label

    @property
    def kind(self) -> LeafKind | None:
        return "atom" if self.mark == "atom" else "string" if self.mark == "string" else None

    @property
    def is_list(self) -> bool:
        return self.mark in (WORDS, DIFF_LIST)

    @property
    def first_path(self) -> Path:
        """The path of the cell's value, or of the first word in it."""
        if not self.is_list:
            return self.path
        cons = paths.extend(self.path, "LIST") if self.mark == DIFF_LIST else self.path
        return paths.extend(cons, FIRST)

    def _end(self) -> Leaf:
        return EMPTY_LIST if self.mark == WORDS else Leaf("same", paths.extend(self.path, "LAST"))

    def unfold(self, cell: str) -> Pairs:
        """Turn a cell of words into the FIRST and REST pairs of a list."""
        cons = self.first_path.removesuffix(FIRST)
        pairs: Pairs = {}
        # One word past the limit is enough for the list to be refused.
        for word in _WORD.findall(cell)[: MAX_DEPTH + 1]:
            pairs[cons + FIRST] = string(re.sub(r"\\([\\ ])", r"\1", word))
            cons += f"{REST}|"
        pairs[cons[:-1]] = self._end()
        return pairs

    def fold(self, pairs: Pairs) -> tuple[str, list[Path]] | None:
        """Give the cell for an entry's list of words, and the paths that it replaces, or None."""
        cons = self.first_path.removesuffix(FIRST)
        words, used = [], []
        while is_string(word := pairs.get(cons + FIRST)):
            words.append(word.text.replace("\\", "\\\\").replace(" ", "\\ "))
            used.append(cons + FIRST)
            cons += f"{REST}|"
        if words and all(map(str.strip, words)) and pairs.get(cons[:-1]) == self._end():
            return " ".join(words), [*used, cons[:-1]]
        return None


def is_name_header(header: str) -> bool:
    """Whether this is a usual header for the names. `id2` is written where `id` is taken."""
    return header.strip().lower().rstrip("0123456789") in _NAME_HEADERS


def marked_column(headers: list[str]) -> int | None:
    """Find the header that has the mark of a table in the shared notation."""
    return next((n for n, header in enumerate(headers) if header.rstrip().endswith(MARKED)), None)


def list_columns(path: Path) -> list[Column]:
    """List the word-list columns whose first word would stand at `path`."""
    cons = path.removesuffix(f"|{FIRST}")
    if cons == path or cons.rpartition("|")[2] == REST:
        return []
    if cons.endswith("|LIST"):
        return [Column(cons, WORDS), Column(cons.removesuffix("|LIST"), DIFF_LIST)]
    return [Column(cons, WORDS)]


def name_cell(name: str) -> str:
    """Spell an entry's name for a marked table, where a blank name must not look like no name."""
    return _wrap(name) if not name.strip() or unwrap(name) != name else name


def _wrap(text: str) -> str:
    return f"{_VERBATIM}{text}}}"


def unwrap(cell: str) -> str:
    """Take `{text ...}` off a cell that has it."""
    return cell[len(_VERBATIM) : -1] if cell.startswith(_VERBATIM) and cell[-1] == "}" else cell
