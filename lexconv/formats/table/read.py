"""Reads CSV, TSV and workbook files, and the Paralex packages that list such files.

A file becomes a `Grid` of text, then a `Table` with a header, and then entries: `wide` reads one
entry a row, and `long` reads one word form a row.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.table import delimited, wide, workbook
from lexconv.formats.table.grid import Grid
from lexconv.formats.table.header import Table
from lexconv.formats.table.long import is_unimorph, read_unimorph
from lexconv.formats.table.paralex import is_companion_table, is_forms_table, read_paralex
from lexconv.formats.table.quoting import cells_of_any_size
from lexconv.model import Hierarchy

_TABLE_FORMATS = ("csv", "tsv", "xlsx", "xls", "ods")
#: The standard's names for the resources that describe no lexeme.
_INVENTORIES = ("cells", "features-values", "sounds", "graphemes", "tags")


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
    tables, problems = dict[int, Table](), list[Problem]()
    for position, (source, options) in enumerate(inputs):
        try:
            grid = grid_of(source, options)
            tables[position] = Table(grid, options.header_row, options.no_header)
        except LexconvError as error:
            problems += error.problems
    forms = [t for p, t in tables.items() if layout_of(t, inputs[p][1]) == "paralex"]
    dataset = [t for t in tables.values() if forms and (t in forms or is_companion_table(t))]
    parts = {}
    for position, table in tables.items():
        try:
            if table not in dataset:
                parts[position] = read_alone(table, inputs[position][1])
                parts[position].notes = table.notes
            elif table is dataset[0]:
                parts[position] = read_paralex(dataset)
                parts[position].notes = [note for joined in dataset for note in joined.notes]
        except LexconvError as error:
            problems += error.problems
    raise_errors(problems)
    return parts


def grid_of(source: Source, options: Options) -> Grid:
    """Split a text file or a workbook into rows of cells."""
    read_grid = workbook.read if options.format in workbook.FORMATS else delimited.read
    return read_grid(source, options)


def layout_of(table: Table, options: Options) -> str:
    """Tell whether a table is "wide", "unimorph" or "paralex", unless the options say so."""
    if options.table_layout or table.marked is not None or table.key_column is not None:
        return options.table_layout or "wide"
    if is_forms_table(table):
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


def resources_of(source: Source) -> list[Any] | None:
    """Give the resources that a Frictionless package lists, or None for any other JSON."""
    try:
        document = json.loads(source.text)
    except (ValueError, RecursionError):
        return None
    if not isinstance(document, dict) or "entries" in document:
        return None
    return resources if isinstance(resources := document.get("resources"), list) else None


@cells_of_any_size()
def read_package(source: Source, resources: list[Any], options: Options) -> Hierarchy:
    """Read the Paralex dataset whose tables a Frictionless package lists."""
    tables, others = [], []
    for resource in resources:
        if not isinstance(resource, dict):
            raise LexconvError(_at(source, "resources", "each resource is an object"))
        name = str(resource.get("name", ""))
        parts = [] if name in _INVENTORIES else list(_parts(source, resource, options))
        if parts and (name == "forms" or is_forms_table(parts[0]) or is_companion_table(parts[0])):
            tables += parts
        elif parts and (name == "lexemes" or "lexeme" in map(str.lower, parts[0].headers)):
            message = "this table describes lexemes, but has no column lexeme_id to be joined by"
            raise LexconvError(parts[0].locate(message, parts[0].header_line, 0))
        else:
            others.append(name)
    if all(map(is_companion_table, tables)):
        message = "the package has no Paralex forms table; name the tables to read instead"
        raise LexconvError(_at(source, "resources", message))
    lexicon = read_paralex(tables)
    lexicon.notes = [note for table in tables for note in table.notes]
    if others:
        message = f"passed over what describes no lexeme: {', '.join(others)}"
        lexicon.notes.append(Problem(message, source.name, severity="note"))
    return lexicon


def _parts(package: Source, resource: dict[str, Any], options: Options) -> Iterator[Table]:
    """The tables of a resource. Its later files may repeat the header, or go on without one."""
    listed = resource.get("path")
    if listed is None and resource.get("name") in ("forms", "lexemes", "frequencies"):
        message = 'the resource has no "path"; put its table in a file, and name that'
        raise LexconvError(_at(package, resource["name"], message))
    dialect = resource.get("dialect")
    dialect = dialect.get("csv", dialect) if isinstance(dialect, dict) else None
    separator = dialect.get("delimiter") if isinstance(dialect, dict) else None
    header: list[str] | None = None
    for path in map(str, listed if isinstance(listed, list) else [listed] if listed else []):
        suffix = PurePosixPath(path.lower().removesuffix(".gz")).suffix[1:]
        kind = suffix if suffix in _TABLE_FORMATS else resource.get("format")
        if kind not in _TABLE_FORMATS and resource.get("name") not in ("forms", "lexemes"):
            continue
        own = replace(
            options, format=kind or "csv", separator=str(separator or "") or options.separator
        )
        source = _open(package, path, str(resource.get("encoding") or "") or package.encoding)
        table = Table(grid_of(source, own))
        if header and set(header).isdisjoint(filter(None, table.raw_headers)):
            grid = grid_of(source, own)
            table = Table(grid._replace(rows=chain([(1, header)], grid.rows)), header_line=1)
        header = table.raw_headers
        yield table


def _open(package: Source, path: str, encoding: str | None) -> Source:
    # The Data Package standard forbids absolute paths and `..`, and lexconv fetches nothing.
    parsed = PureWindowsPath(path)
    if "://" in path or "\0" in path or parsed.anchor or ".." in parsed.parts:
        message = f"{path} is outside the package's folder; put the file there, and name it so"
        raise LexconvError(_at(package, path, message))
    return Source.open(package.folder / path, encoding)


def _at(package: Source, text: str, message: str) -> Problem:
    return package.problem_at(message, max(0, package.text.find(json.dumps(text))))
