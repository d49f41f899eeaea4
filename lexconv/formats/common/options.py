"""What a reader or writer may be told, and what a writer may ask of induction."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path as FilePath
from typing import Any, NamedTuple

from lexconv.formats.common.source import Source
from lexconv.model import Path, Value


@dataclass(frozen=True)
class Options:
    """Each format looks at its own fields and ignores the rest."""

    #: The row of the table of formats that is in use, such as "csv" or "svg".
    format: str = ""
    #: What the lexicon is called in a title.
    title: str = "lexicon"
    encoding: str | None = None
    #: The file is read for its classes, so it need have no entries, and may be TDL types alone.
    for_classes: bool = False
    #: The file is to be edited, so each entry must get its span, even where that takes time.
    for_editing: bool = False
    #: All the files of one edit. Their editors share what they plan through `loaded`.
    edited_together: tuple[Source, ...] = ()

    #: What a format has loaded during this call, such as a grammar. Copies of the options share it.
    loaded: dict[Hashable, Any] = field(default_factory=dict, compare=False, repr=False)

    # TDL
    grammar: FilePath | None = None
    expand: bool = False
    #: How the strings were typed that an edit copies from types into entries.
    literals: dict[Value, str] = field(default_factory=dict, compare=False, repr=False)

    # Tables
    name_column: str | None = None
    sheet: tuple[str, ...] = ()
    separator: str | None = None
    header_row: int | None = None
    no_header: bool = False
    #: "text" or "guards": what the apostrophes before `= + - @` in a CSV file are.
    apostrophes: str | None = None
    table_layout: str | None = None
    #: For `export`, the key of each row.
    row_keys: tuple[str, ...] = ()
    #: For `complete`, how sure each guess is, by the number of its entry and its path.
    confidences: dict[tuple[int, Path], float] = field(default_factory=dict, compare=False)

    #: Tables and views show each word form cut into its morphs.
    morphs: bool = False
    #: Word forms get no tables, even where the input builds them by rules.
    no_stem: bool = False

    # Pictures
    below: str | None = None
    levels: int | None = None


class Requirements(NamedTuple):
    """The result of a format's optional `requirements(lexicon, options)`."""

    #: Paths that must stay in the entry.
    local: frozenset[Path] = frozenset()
    #: Case-folded names that no new class may take.
    reserved_names: frozenset[str] = frozenset()
