"""Text tables and workbooks: a row is an entry, one column names it, a header is a path."""

from lexconv.formats.common.options import Options
from lexconv.formats.table import delimited, workbook
from lexconv.formats.table.reading import read, read_each
from lexconv.formats.table.rows import rows_of
from lexconv.model import Hierarchy

__all__ = ["read", "read_each", "write"]


def write(hierarchy: Hierarchy, options: Options) -> bytes:
    write_rows = workbook.write if options.format == "xlsx" else delimited.write
    return write_rows(rows_of(hierarchy, options), options)
