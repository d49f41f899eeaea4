"""The formats, and what each of them declares so that the pipeline can use it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

from lexconv.errors import Problem
from lexconv.formats.common.grammar import Grammar
from lexconv.formats.common.options import Options, Requirements
from lexconv.formats.common.refactoring import Induce, Refactoring, Task
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy, Node

if TYPE_CHECKING:
    from lexconv.formats.common.editor import Editor


class Reader(Protocol):
    def __call__(self, source: Source, options: Options, /) -> Hierarchy:
        """Give the file's own hierarchy, or raise LexconvError with located problems."""


class Writer(Protocol):
    def __call__(self, hierarchy: Hierarchy, options: Options, /) -> bytes:
        """Give the file for a hierarchy that is already of the kind which the format holds."""


@dataclass(frozen=True)
class Folder:
    """The files of a format that is written as a folder. Names are relative to the folder."""

    files: tuple[str, ...]
    write: Callable[[Hierarchy, Options], dict[str, bytes]]
    #: Those that hold the lexicon, which are read back together in the format `read_as`.
    verified: tuple[str, ...] = ()
    read_as: "Format | None" = None


@dataclass(frozen=True)
class Grammars:
    """What a format supplies if its entries can have types that a grammar defines."""

    #: Loads the grammar that --grammar names, or else the one that the files themselves are.
    find: Callable[[Sequence[Source], Options], Grammar | None]
    #: Reports the names that new entries cannot have beside some others, in any grammar.
    name_problems: Callable[[Iterable[Node], Iterable[Node]], Iterable[Problem]]
    #: Writes a hierarchy's classes as new types. The flag says that they are the input's own.
    refactor: Callable[[Task, Hierarchy, bool], Refactoring]
    #: Finds new types with the grammar's help. Where some were reviewed, as those of the --start
    #: file are, it looks for more only if the flag is set.
    propose: Callable[[Task, Source | None, Induce, bool], tuple[Hierarchy, Refactoring]]
    #: Gives the hierarchy that views show of a refactoring, whose lexicon has the given name.
    as_written: Callable[[Task, Refactoring, str], Hierarchy]


@dataclass(frozen=True)
class Format:
    """What a format can do. One that can be read and written has its outputs verified."""

    name: str
    #: "defaults": any hierarchy. "monotonic": nothing overridden. "entries": no classes.
    holds: Literal["defaults", "monotonic", "entries"]
    read: Reader | None = None
    write: Writer | None = None
    #: Reads files that stand next to each other and may define each other's classes.
    read_together: Callable[[Sequence[Source], Options], Hierarchy] | None = None
    #: Reads all the tables of a run, which may be one dataset. Gives hierarchies by position.
    read_each: Callable[[Sequence[tuple[Source, Options]]], dict[int, Hierarchy]] | None = None
    #: Finds more faults than reading does, for `lexconv check`.
    check: Callable[[Source, Options], list[Problem]] | None = None
    #: Says what induction must respect for a lexicon to be written so.
    requirements: Callable[[Hierarchy, Options], Requirements] | None = None
    #: Makes the editor that changes a file's text in place.
    editor: Callable[[Source, Hierarchy, Options], "Editor"] | None = None
    #: Its classes can build values by rules, so it gets stems, and defaults unless told otherwise.
    has_rules: bool = False
    #: Its files say which paths are hidden, so a path that others are built from may be shown.
    knows_hidden: bool = False
    grammars: Grammars | None = None
    #: The input's headers name rules of the --grammar, so its entries are not held to the types.
    takes_rules: bool = False
    #: It shows part of a hierarchy, which --below and --levels choose.
    is_picture: bool = False
    #: It shows paradigms, so it gets a DATR theory's analysis unless another output decides.
    has_paradigms: bool = False
    #: It is written as several files, and has this in place of `write`.
    folder: Folder | None = None
    #: The format that takes its place where the lexicon's word forms are analysed.
    for_word_forms: "Format | None" = None

    @property
    def has_grammars(self) -> bool:
        return self.grammars is not None

    @property
    def is_view(self) -> bool:
        """It only shows a hierarchy, whichever it is given."""
        return self.holds == "defaults" and not (self.read or self.has_rules)

    @property
    def keeps_classes(self) -> bool:
        """It states the lexicon by classes, so that it has a say in their shape."""
        return self.holds != "entries" and not self.is_view
