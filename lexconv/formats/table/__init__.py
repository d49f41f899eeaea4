"""Text tables and workbooks: a row is an entry, one column names it, a header is a path."""

from lexconv.filing.edited_rows import Rows
from lexconv.formats import Format
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.table.package import read_package, resources_of
from lexconv.formats.table.read import read, read_each
from lexconv.formats.table.write import write
from lexconv.model import Hierarchy


def read_if_package(source: Source, options: Options) -> Hierarchy | None:
    """Read the tables that a JSON file lists, if it describes a Paralex package."""
    resources = resources_of(source)
    return None if resources is None else read_package(source, resources, options)


def read_edited(source: Source, options: Options, original: Hierarchy) -> Rows:
    """Read a table for `update`, with a module that no other command needs to load."""
    from lexconv.formats.table import edited

    return edited.read_edited(source, options, original)


CSV = Format("csv", "entries", read, write, read_each=read_each)
TSV = Format("tsv", "entries", read, write, read_each=read_each)
XLSX = Format("xlsx", "entries", read, write, read_each=read_each)
XLS = Format("xls", "entries", read, None, read_each=read_each)
ODS = Format("ods", "entries", read, None, read_each=read_each)
