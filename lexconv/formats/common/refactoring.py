"""What the pipeline and a format tell each other when a lexicon gets new types for its grammar."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple, Protocol

from lexconv.errors import Problem
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy


class Task(NamedTuple):
    """A flat lexicon to refactor."""

    lexicon: Hierarchy
    #: Those of its files that are in the output's format.
    inputs: list[Source]
    #: Whether it is exactly what those files hold, so that their text is to be edited.
    is_whole: bool
    #: Empty if the types go in the lexicon's file.
    types_file: str
    options: Options
    #: Gives a file's bytes, edited to hold what the function makes of the file's hierarchy.
    edit: Callable[[Source, Callable[[Hierarchy], Hierarchy], Options], bytes]


class Induce(Protocol):
    def __call__(
        self,
        lexicon: Hierarchy,
        fixed: Collection[int],
        reserved: frozenset[str],
        local: frozenset[str],
        /,
    ) -> Hierarchy:
        """Find classes, without a `reserved` name, for the entries whose places are not `fixed`.

        The `local` paths stay in the entries.
        """


class Proposal(NamedTuple):
    """A new type or an addendum, with the number of its entries and of the pairs that it saves."""

    name: str
    is_addendum: bool
    entries: int
    saved: int


class Change(NamedTuple):
    """What a refactoring does to a grammar's files."""

    #: Those that save most come first.
    proposals: list[Proposal]
    #: The number of reviewed types and addenda that are carried on.
    kept: int
    entries_changed: int
    #: Unknown unless the lexicon's text was edited.
    lines_saved: int | None
    #: The files that are written beside the output, each with whether it was verified.
    other_files: tuple[tuple[str, bool], ...] = ()


class Refactoring(NamedTuple):
    """The files of a refactored lexicon, and what the user needs to know about them."""

    lexicon: bytes
    types: bytes | None
    #: Each entry with its old and its new type.
    type_map: list[tuple[str, str, str]]
    change: Change
    notes: list[Problem]
    #: Whether the lexicon still has the definitions of some of the grammar's types.
    has_grammar_types: bool = False
    #: The grammar's ranking model, and a copy that has weights for the new types.
    model: tuple[Path, bytes] | None = None
