"""Text tables and workbooks: a row is an entry, one column names it, a header is a path."""

from lexconv.formats import Format
from lexconv.formats.table.read import read, read_each
from lexconv.formats.table.write import write

CSV = Format("csv", "entries", read, write, read_each=read_each)
TSV = Format("tsv", "entries", read, write, read_each=read_each)
XLSX = Format("xlsx", "entries", read, write, read_each=read_each)
XLS = Format("xls", "entries", read, None, read_each=read_each)
ODS = Format("ods", "entries", read, None, read_each=read_each)
