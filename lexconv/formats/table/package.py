"""Reads the tables that a Frictionless package lists, as its dialects and schemas describe them."""

import csv
import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.table import delimited, paralex, workbook
from lexconv.formats.table.grid import Grid, Row
from lexconv.formats.table.header import Table
from lexconv.formats.table.quoting import cells_of_any_size, lines_of
from lexconv.model import Hierarchy
from lexconv.model.values import GAP_MARKS

_TABLE_FORMATS = ("csv", "tsv", *workbook.FORMATS)
_PASSED_OVER = ("cells", "features-values", "graphemes", "tags")
#: Each setting of a dialect that bears on quotes, with its value in RFC 4180.
_QUOTING = {"quoteChar": '"', "escapeChar": None, "skipInitialSpace": False}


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
    tables: dict[Table, str] = {}
    others, warnings = [], []
    for resource in resources:
        if not isinstance(resource, dict):
            raise LexconvError(_at(source, "resources", "each resource is an object"))
        name, parts = str(resource.get("name", "")), []
        try:
            if name not in _PASSED_OVER:
                parts = list(_Resource(source, resource).tables(options))
        except LexconvError as error:
            if name != "sounds":
                raise
            warnings += [problem._replace(severity="warning") for problem in error.problems]
        if parts and (role := _role(name, parts[0])):
            tables |= dict.fromkeys(parts, role)
        else:
            others.append(name)
    if "forms" not in tables.values():
        message = "the package has no Paralex forms table; name the tables to read instead"
        raise LexconvError(_at(source, "resources", message))
    lexicon = paralex.read(tables)
    lexicon.notes += warnings
    if others:
        message = f"passed over what describes no lexeme: {', '.join(others)}"
        lexicon.notes.append(Problem(message, source.name, severity="note"))
    return lexicon


def _role(name: str, table: Table) -> str | None:
    """Which table of the standard this is, or the name of a further one that describes lexemes."""
    role = "forms" if name == "forms" else paralex.role_of(table)
    if not role and name == "lexemes":
        message = "this table describes lexemes, but has no column lexeme_id to be joined by"
        raise LexconvError(table.locate(message, table.header_line, 0))
    return role or ((name or "more") if paralex.describes_lexemes(table, name) else None)


class _Resource:
    """One table of a package, in one file or several."""

    def __init__(self, package: Source, described: dict[str, Any]) -> None:
        self._package, self._described = package, described
        self._name = str(described.get("name", ""))
        dialect = self._object(described.get("dialect"))
        self._dialect = dialect | self._object(dialect.get("csv") or dialect.get("excel"))
        self._schema = self._object(described.get("schema"))
        self._fields = [self._object(field) for field in _listed(self._schema.get("fields"))]

    def tables(self, options: Options) -> Iterator[Table]:
        """A table for each file. A later one may repeat the header, or go on without one."""
        if self._described.get("path") is None and self._name in paralex.OF_LEXEMES:
            raise self._fault('the resource has no "path"; put its table in a file, and name that')
        header = None
        if self._dialect.get("header") is False:
            header = [str(field.get("name", "")) for field in self._fields]
            if not header:
                raise self._fault("a table without a header needs a schema that names its fields")
        files = [*_listed(self._described.get("path")), *_listed(self._described.get("extrapaths"))]
        for path in map(str, files):
            if grid := self._grid(path, options):
                table = self._table(grid, header)
                header = table.headers
                table.rows = self._without_missing(table.rows, table.headers)
                yield table

    def _grid(self, path: str, options: Options) -> Grid | None:
        suffix = PurePosixPath(path.lower().removesuffix(".gz")).suffix[1:]
        kind = suffix if suffix in _TABLE_FORMATS else self._described.get("format")
        if kind not in _TABLE_FORMATS and self._name not in ("forms", "lexemes"):
            return None
        source = self._open(path, str(self._described.get("encoding") or ""))
        if kind in workbook.FORMATS:
            sheets = filter(None, map(self._dialect.get, ("sheet", "sheetName", "sheetNumber")))
            sheet = tuple(map(str, sheets)) or options.sheet
            return workbook.read(source, replace(options, format=kind, sheet=sheet))
        separator = str(self._dialect.get("delimiter") or "") or options.separator
        if all(self._dialect.get(name, usual) == usual for name, usual in _QUOTING.items()):
            own = replace(options, format=kind or "csv", separator=separator)
            return delimited.read(source, replace(own, apostrophes=own.apostrophes or "text"))
        rows = self._split(source, separator or ("\t" if kind == "tsv" else ","))
        return Grid(source.name, rows, lambda message, line, _: source.problem(message, line), [])

    def _split(self, source: Source, separator: str) -> Iterator[Row]:
        """The rows of a file whose quotes are not those of RFC 4180."""
        quote, escape, is_spaced = (self._dialect.get(*setting) for setting in _QUOTING.items())
        line = 1
        try:
            reader = csv.reader(
                lines_of(source.text),
                delimiter=separator,
                quotechar=quote or None,
                quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
                escapechar=escape or None,
                skipinitialspace=bool(is_spaced),
                strict=True,
            )
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except (csv.Error, TypeError, ValueError) as error:
            message = f"cannot be read in the dialect that the package gives: {error}"
            raise LexconvError(source.problem(message, line)) from error

    def _table(self, grid: Grid, known: list[str] | None) -> Table:
        """`known` is the header that the schema or an earlier file gave."""
        sign = tuple(filter(None, [str(self._dialect.get("commentChar") or "")]))
        comments = _listed(self._dialect.get("commentRows"))
        has_header = self._dialect.get("header") is not False
        header_rows = _listed(self._dialect.get("headerRows")) if has_header else []
        heads, rows = list[list[str]](), list[Row]()
        for number, (line, cells) in enumerate(grid.rows, 1):
            if number in header_rows:
                heads.append(cells)
            elif not any(cells) or number in comments or cells[0].startswith(sign):
                continue
            elif len(heads) == len(header_rows):
                rows.append((line, cells))
        if heads:
            joiner = str(self._dialect.get("headerJoin", " "))
            known = [joiner.join(filter(None, cells)) for cells in zip(*heads, strict=False)]
        elif has_header:
            table = Table(grid._replace(rows=iter(rows)))
            if not known or _repeats(table.headers, known):
                return table
        return Table(grid._replace(rows=chain([(1, known or [])], rows)), header_line=1)

    def _without_missing(self, rows: Iterator[Row], headers: list[str]) -> Iterator[Row]:
        """Empty the cells that stand for no value. The standard's two marks say more, and stay."""
        fields = {str(field.get("name")): field for field in self._fields}
        missing = []
        for header in headers:
            declared = _listed((self._schema | fields.get(header, {})).get("missingValues"))
            declared += _listed(self._dialect.get("nullSequence"))
            texts = {str(v.get("value") if isinstance(v, dict) else v) for v in declared}
            missing.append(texts - {"", *GAP_MARKS})
        columns = [(position, texts) for position, texts in enumerate(missing) if texts]
        for line, cells in rows:
            for position, texts in columns:
                if position < len(cells) and cells[position] in texts:
                    cells[position] = ""
            yield line, cells

    def _object(self, value: object) -> dict[str, Any]:
        """A dialect or a schema, which is given in place or as the name of a JSON file."""
        if isinstance(value, str):
            source = self._open(value, "utf-8")
            try:
                value = json.loads(source.text)
            except (ValueError, RecursionError) as error:
                raise LexconvError(source.problem(f"not JSON: {error}")) from error
        return value if isinstance(value, dict) else {}

    def _open(self, path: str, encoding: str) -> Source:
        # The Data Package standard forbids absolute paths and `..`, and lexconv fetches nothing.
        parsed = PureWindowsPath(path)
        if "://" in path or "\0" in path or parsed.anchor or ".." in parsed.parts:
            message = f"{path} is outside the package's folder; put the file there, and name it so"
            raise LexconvError(_at(self._package, path, message))
        return Source.open(self._package.folder / path, encoding or self._package.encoding)

    def _fault(self, message: str) -> LexconvError:
        return LexconvError(_at(self._package, self._name, message))


def _repeats(row: list[str], header: list[str]) -> bool:
    """Whether the row is the header again. One of its words alone could be a lexeme, as `cell`."""
    words = set(map(str.lower, filter(None, header)))
    return len(words.intersection(map(str.lower, row))) >= min(2, len(words))


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list) else [] if value is None else [value]


def _at(package: Source, text: str, message: str) -> Problem:
    return package.problem_at(message, max(0, package.text.find(json.dumps(text))))
