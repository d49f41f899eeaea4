"""Text tables and workbooks: a row is an entry, one column names it, a header is a path."""

from lexconv.formats import Format
from lexconv.formats.common.options import Options
from lexconv.formats.table import delimited, workbook
from lexconv.formats.table.reading import read, read_each
from lexconv.formats.table.rows import rows_of
from lexconv.model import Hierarchy


def write(hierarchy: Hierarchy, options: Options) -> bytes:
    write_rows = workbook.write if options.format == "xlsx" else delimited.write
    return write_rows(rows_of(hierarchy, options), options)


CSV = Format("csv", "entries", read, write, read_each=read_each)
TSV = Format("tsv", "entries", read, write, read_each=read_each)
XLSX = Format("xlsx", "entries", read, write, read_each=read_each)
XLS = Format("xls", "entries", read, None, read_each=read_each)
ODS = Format("ods", "entries", read, None, read_each=read_each)
