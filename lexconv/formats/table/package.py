"""A Paralex dataset, read from the Frictionless package that lists its tables."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.table import paralex
from lexconv.formats.table.quoting import cells_of_any_size
from lexconv.formats.table.reading import grid_of
from lexconv.formats.table.table import Table
from lexconv.model import Hierarchy

_TABLE_FORMATS = ("csv", "tsv", "xlsx", "xls", "ods")
#: The standard's names for the resources that describe no lexeme.
_INVENTORIES = ("cells", "features-values", "sounds", "graphemes", "tags")


def resources_of(source: Source) -> list[Any] | None:
    """The resources that a package lists; None for any other JSON."""
    try:
        document = json.loads(source.text) if '"resources"' in source.text else None
    except (ValueError, RecursionError):
        return None
    if not isinstance(document, dict) or "entries" in document:
        return None
    return resources if isinstance(resources := document.get("resources"), list) else None


@cells_of_any_size()
def read(source: Source, resources: list[Any], options: Options) -> Hierarchy:
    tables, others = [], []
    for resource in resources:
        if not isinstance(resource, dict):
            raise LexconvError(_at(source, "resources", "each resource is an object"))
        name = str(resource.get("name", ""))
        parts = [] if name in _INVENTORIES else list(_parts(source, resource, options))
        if parts and (
            name == "forms" or paralex.is_forms_table(parts[0]) or paralex.has_its_key(parts[0])
        ):
            tables += parts
        elif parts and (name == "lexemes" or "lexeme" in map(str.lower, parts[0].headers)):
            message = "this table describes lexemes, but has no column lexeme_id to be joined by"
            raise LexconvError(parts[0].locate(message, parts[0].header_line, 0))
        else:
            others.append(name)
    if all(map(paralex.has_its_key, tables)):
        message = "the package has no Paralex forms table; name the tables to read instead"
        raise LexconvError(_at(source, "resources", message))
    lexicon = paralex.read(tables)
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
