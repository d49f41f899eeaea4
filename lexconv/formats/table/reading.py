"""From files to tables, and from each table to the reader of its layout."""

from collections.abc import Sequence

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.table import delimited, paralex, unimorph, wide, workbook
from lexconv.formats.table.grid import Grid
from lexconv.formats.table.quoting import cells_of_any_size
from lexconv.formats.table.table import Table
from lexconv.model import Hierarchy


def read(source: Source, options: Options) -> Hierarchy:
    return read_each([(source, options)])[0]


@cells_of_any_size()
def read_each(inputs: Sequence[tuple[Source, Options]]) -> dict[int, Hierarchy]:
    """Each table's entries, by its position. A Paralex dataset stands where its first table is."""
    tables, problems = dict[int, Table](), list[Problem]()
    for position, (source, options) in enumerate(inputs):
        try:
            grid = grid_of(source, options)
            tables[position] = Table(grid, options.header_row, options.no_header)
        except LexconvError as error:
            problems += error.problems
    forms = [t for p, t in tables.items() if layout_of(t, inputs[p][1]) == "paralex"]
    dataset = [t for t in tables.values() if forms and (t in forms or paralex.has_its_key(t))]
    parts = {}
    for position, table in tables.items():
        try:
            if table not in dataset:
                parts[position] = _read_alone(table, inputs[position][1])
                parts[position].notes = table.notes
            elif table is dataset[0]:
                parts[position] = paralex.read(dataset)
                parts[position].notes = [note for joined in dataset for note in joined.notes]
        except LexconvError as error:
            problems += error.problems
    raise_errors(problems)
    return parts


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


def _read_alone(table: Table, options: Options) -> Hierarchy:
    if layout_of(table, options) == "unimorph":
        return unimorph.read(table)
    if not table.sample and not options.for_classes:
        hint = "; if its one row is an entry, give --no-header"
        raise LexconvError(Problem(f"there are no entries{hint}", table.file, 1))
    return wide.read(table, options.name_column)
