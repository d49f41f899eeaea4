"""The one table of formats. It stands above `report` because the views are written there."""

from pathlib import PurePath
from pkgutil import resolve_name
from typing import Literal

from lexconv.errors import LexconvError, Problem
from lexconv.formats import Format

#: For each suffix, where its `Format` is. A module is imported only when its format is used.
FORMATS = {
    "avm": "lexconv.formats.avm:FORMAT",
    "tdl": "lexconv.formats.tdl:FORMAT",
    "grammar": "lexconv.formats.tdl.small_grammar:FORMAT",
    "irregs": "lexconv.formats.tdl.irregs:FORMAT",
    "dtr": "lexconv.formats.datr:FORMAT",
    "rules": "lexconv.formats.rules:FORMAT",
    "lexc": "lexconv.formats.lexc:FORMAT",
    "xml": "lexconv.formats.tei:FORMAT",
    "csv": "lexconv.formats.table:CSV",
    "tsv": "lexconv.formats.table:TSV",
    "xlsx": "lexconv.formats.table:XLSX",
    "xls": "lexconv.formats.table:XLS",
    "ods": "lexconv.formats.table:ODS",
    "json": "lexconv.pipeline.json_files:FORMAT",
    "fcfg": "lexconv.formats.fcfg:FORMAT",
    "sfm": "lexconv.formats.sfm:FORMAT",
    "lift": "lexconv.formats.lift:FORMAT",
    "tex": "lexconv.formats.latex:FORMAT",
    "graphml": "lexconv.formats.graphml:FORMAT",
    "html": "lexconv.report.explorer:FORMAT",
    "svg": "lexconv.report.picture:SVG",
    "dot": "lexconv.report.picture:DOT",
}
_OTHER_NAMES = {"datr": "dtr", "tei": "xml", "txt": "tsv", "latex": "tex"}

Action = Literal["read", "write"]


def stem_and_suffix(file: str) -> tuple[str, str]:
    """Split a file's name, passing over `.gz`.

    >>> stem_and_suffix("lexica/nouns.tsv.gz")
    ('nouns', '.tsv')
    """
    path = PurePath(file)
    if path.suffix.lower() == ".gz":
        path = path.with_suffix("")
    return path.stem, path.suffix


def find_format(file: str, name: str | None, action: Action) -> Format:
    """Give the format called `name`, or else the one of the file's suffix.

    >>> find_format("NOUNS.DATR", None, "write").name
    'dtr'
    """
    wanted = (name or stem_and_suffix(file)[1]).lower().removeprefix(".")
    wanted = _OTHER_NAMES.get(wanted, wanted)
    if wanted in FORMATS:
        if found := _able(wanted, action):
            return found
        raise LexconvError(Problem(f"cannot {action} the {wanted} format", file))
    option = "--from" if action == "read" else "--to"
    cause = f"unknown format {wanted}" if wanted else "no suffix gives the format"
    known = ", ".join(suffix for suffix in FORMATS if _able(suffix, action))
    raise LexconvError(Problem(f"{cause}; give {option} one of {known}", file))


def names_hierarchy(file: str) -> bool:
    """Tell whether the suffix is that of a format with classes."""
    try:
        return find_format(file, None, "read").holds != "entries"
    except LexconvError:
        return False


def _able(suffix: str, action: Action) -> Format | None:
    found: Format = resolve_name(FORMATS[suffix])
    return found if (found.read if action == "read" else found.write or found.folder) else None
