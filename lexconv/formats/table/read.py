"""Reads CSV, TSV and workbook files.

A file becomes a `Grid` of text, then a `Table` with a header, and then entries: `wide` reads one
entry a row, and `long` reads one word form a row.
"""

from collections.abc import Sequence
from typing import NamedTuple

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.table import delimited, paralex, wide, workbook
from lexconv.formats.table.grid import Grid
from lexconv.formats.table.header import Table
from lexconv.formats.table.long import is_unimorph, read_unimorph
from lexconv.formats.table.quoting import cells_of_any_size
from lexconv.model import Hierarchy, Layout, Path

#: Where several sheets are read, each entry has the name of its own here.
SHEET: Path = "{sheet}"


class _Sheet(NamedTuple):
    """The table of a text file or of one sheet, and the position of its file among the inputs."""

    position: int
    name: str
    table: Table
    options: Options


def read(source: Source, options: Options) -> Hierarchy:
    r"""Read one table as a flat lexicon.

    >>> source = Source("nouns.csv", b"lemma,gender\nTag,m\n")
    >>> [(entry.name, entry.features) for entry in read(source, Options(format="csv")).entries]
    [('Tag', {'gender': 'm'})]
    """
    return read_each([(source, options)])[0]


@cells_of_any_size()
def read_each(inputs: Sequence[tuple[Source, Options]]) -> dict[int, Hierarchy]:
    """Read several tables, and give each one's lexicon under its position among the inputs.

    The tables of a Paralex dataset make one lexicon, which has the position of the first.
    """
    sheets, problems = list[_Sheet](), list[Problem]()
    for position, (source, options) in enumerate(inputs):
        try:
            for name, grid in _grids(source, options).items():
                table = Table(grid, options.header_row, options.no_header)
                sheets.append(_Sheet(position, name, table, options))
        except LexconvError as error:
            problems += error.problems
    dataset = _paralex_tables(sheets)
    parts: dict[int, list[Hierarchy]] = {}
    for sheet in sheets:
        try:
            if sheet.table not in dataset:
                parts.setdefault(sheet.position, []).append(_read_sheet(sheet))
            elif sheet.table is next(iter(dataset)):
                parts.setdefault(sheet.position, []).append(paralex.read(dataset))
        except LexconvError as error:
            problems += error.problems
    raise_errors(problems)
    return {position: _joined(lexica) for position, lexica in parts.items()}


def _grids(source: Source, options: Options) -> dict[str, Grid]:
    if options.format in workbook.FORMATS:
        return workbook.read_sheets(source, options)
    return {"": delimited.read(source, options)}


def _paralex_tables(sheets: list[_Sheet]) -> dict[Table, str]:
    """The role of each table that belongs to a dataset. Without forms, there is none."""
    roles, has_forms = {}, False
    for _, _, table, options in sheets:
        if layout_of(table, options) == "paralex":
            roles[table], has_forms = paralex.role_of(table) or "forms", True
        elif (role := paralex.role_of(table)) and role != "forms":
            roles[table] = role
    return roles if has_forms else {}


def _read_sheet(sheet: _Sheet) -> Hierarchy:
    is_one_of_several = workbook.names_several(sheet.options)
    if is_one_of_several and not sheet.table.sample:
        sheet.table.warn("this sheet has one row, which is taken for a header")
        lexicon = Hierarchy.flat([])
    else:
        lexicon = read_alone(sheet.table, sheet.options)
    lexicon.notes = sheet.table.notes
    for entry in lexicon.entries if is_one_of_several else ():
        entry.features = {SHEET: sheet.name} | entry.features
    if is_one_of_several and lexicon.layout:
        lexicon.layout = Layout.joined([lexicon.layout._replace(columns=(SHEET,)), lexicon.layout])
    return lexicon


def _joined(lexica: list[Hierarchy]) -> Hierarchy:
    whole, *others = lexica
    for lexicon in others:
        whole.entries += lexicon.entries
        whole.notes += lexicon.notes
        whole.natural_classes |= lexicon.natural_classes
        whole.layout = Layout.joined([whole.layout, lexicon.layout])
    return whole


def layout_of(table: Table, options: Options) -> str:
    """Tell whether a table is "wide", "unimorph" or "paralex", unless the options say so."""
    if options.table_layout or table.marked is not None or table.key_column is not None:
        return options.table_layout or "wide"
    if paralex.role_of(table) == "forms":
        return "paralex"
    return "unimorph" if is_unimorph(table) else "wide"


def read_alone(table: Table, options: Options) -> Hierarchy:
    """Read a table that is no part of a Paralex dataset."""
    if layout_of(table, options) == "unimorph":
        return read_unimorph(table)
    if not table.sample and not options.for_classes:
        hint = "; if its one row is an entry, give --no-header"
        raise LexconvError(Problem(f"there are no entries{hint}", table.file, 1))
    return wide.read(table, options.name_column)
