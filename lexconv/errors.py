"""Describe problems with their place in a file, and raise them as one exception."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]

#: The code of a problem that a file with more types might settle.
UNDEFINED_TYPE = "undefined type"
#: The codes of what a grammar may have by the hundred. Each completes "and 12 more ...".
DANGLING = "references to what is not defined"
NO_PREDICATE = "entries that lack their predicate"
NOT_IRREGULAR = "irregular forms that the patterns give"
UNUSED_TYPE = "lexical types that nothing uses"

_EXCERPT_WIDTH = 120


class Problem(NamedTuple):
    """Holds an error, warning or note. Lines and columns count from 1, and 0 means unknown.

    >>> print(Problem("no entries", "nouns.csv", 2, severity="warning"))
    nouns.csv:2:1: warning: no entries
    """

    message: str
    file: str = ""
    line: int = 0
    column: int = 0
    source_line: str = ""
    severity: Severity = "error"
    #: Set where other code must know the kind of problem, so that none looks at the wording.
    code: str = ""

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column or 1}" if self.line else self.file
        label = "warning" if self.severity == "warning" else ""
        heading = ": ".join(part for part in (place, label, self.message) if part)
        return "\n".join(map(_printable, [*heading.split("\n"), *self._excerpt()]))

    def _excerpt(self) -> list[str]:
        if not self.source_line.strip():
            return []
        start = max(0, self.column - _EXCERPT_WIDTH * 3 // 4)
        shown = "    " + self.source_line[start : start + _EXCERPT_WIDTH]
        return [shown, " " * (3 + self.column - start) + "^"] if self.column else [shown]


#: Invisible, but a part of the spelling in Persian and in Indic scripts.
_JOINERS = "\u200c\u200d"


def _printable(text: str) -> str:
    """Keep the input's control characters from acting on the terminal."""
    return "".join(
        c if c.isprintable() or c in _JOINERS else " " if c.isspace() else "\ufffd" for c in text
    )


class LexconvError(Exception):
    """Is raised for any input that lexconv refuses. `problems` holds all that one run found."""

    def __init__(self, *problems: Problem | str) -> None:
        super().__init__(*problems)
        self.problems = tuple(Problem(p) if isinstance(p, str) else p for p in problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class VerificationError(LexconvError):
    """An output did not read back as the input."""


class OpenLabelsError(LexconvError):
    """A word list has labels that stand for no type yet. `draft` is a CSV table to fill in."""

    draft = ""


def raise_errors(problems: Iterable[Problem]) -> None:
    """Raise the errors among `problems`, if there are any."""
    if errors := [problem for problem in problems if problem.severity == "error"]:
        raise LexconvError(*errors)


def suggestion(name: str, known: Iterable[str]) -> str:
    """Give an ending for a message that offers the nearest known name, if any is near.

    >>> suggestion("gendr", ["gender", "case"])
    '; did you mean gender?'
    """
    from difflib import get_close_matches

    spellings = {candidate.casefold(): candidate for candidate in sorted(known)}
    near = get_close_matches(name.casefold(), spellings, n=1)
    return f"; did you mean {spellings[near[0]]}?" if near else ""


def first_few(names: Sequence[str], most: int) -> str:
    """List some of the names for a message, and count the rest.

    >>> first_few(["Tag", "Weg", "Baum"], 2)
    'Tag, Weg and 1 more'
    """
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
