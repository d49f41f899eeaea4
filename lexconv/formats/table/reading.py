"""From files to tables, and from each table to the reader of its layout."""

from collections.abc import Sequence

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.table import delimited, paralex, unimorph, wide, workbook
from lexconv.formats.table.grid import Grid
from lexconv.formats.table.quoting import cells_of_any_size
from lexconv.formats.table.table import Table
from lexconv.model import Hierarchy, Layout


def read(source: Source, options: Options) -> Hierarchy:
    return read_together([source], options)


@cells_of_any_size()
def read_together(sources: Sequence[Source], options: Options) -> Hierarchy:
    """The entries of the tables, in order. Those of a Paralex dataset are joined by lexeme."""
    tables, problems = [], list[Problem]()
    for source in sources:
        try:
            tables.append(Table(grid_of(source, options), options.header_row, options.no_header))
        except LexconvError as error:
            problems += error.problems
    dataset = _paralex_tables(tables, options)
    parts = []
    for table in tables:
        try:
            if table not in dataset:
                parts.append(_read_alone(table, options))
            elif table is dataset[0]:
                parts.append(paralex.read(dataset))
        except LexconvError as error:
            problems += error.problems
    raise_errors(problems)
    layouts = [part.layout for part in parts if part.layout]
    columns = dict.fromkeys(column for layout in layouts for column in layout.columns)
    lexicon = Hierarchy.flat(
        [entry for part in parts for entry in part.entries],
        Layout(layouts[0].name_header, tuple(columns)) if layouts else None,
    )
    lexicon.notes = [note for table in tables for note in table.notes]
    return lexicon


def grid_of(source: Source, options: Options) -> Grid:
    read_grid = workbook.read if options.format in workbook.FORMATS else delimited.read
    return read_grid(source, options)


def layout_of(table: Table, options: Options) -> str:
    """The layout that the options name, or else the one that the table shows."""
    if options.table_layout or table.marked is not None:
        return options.table_layout or "wide"
    if paralex.is_forms_table(table):
        return "paralex"
    return "unimorph" if unimorph.recognises(table) else "wide"


def _paralex_tables(tables: list[Table], options: Options) -> list[Table]:
    if not any(layout_of(table, options) == "paralex" for table in tables):
        return []
    return [t for t in tables if layout_of(t, options) == "paralex" or paralex.has_its_key(t)]


def _read_alone(table: Table, options: Options) -> Hierarchy:
    if layout_of(table, options) == "unimorph":
        return unimorph.read(table)
    if not table.sample and not options.for_classes:
        hint = "; if its one row is an entry, give --no-header"
        raise LexconvError(Problem(f"there are no entries{hint}", table.file, 1))
    return wide.read(table, options.name_column)
