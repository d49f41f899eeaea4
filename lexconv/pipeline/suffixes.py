"""The one table of formats. It stands above `report` because the views are written there."""

from importlib import import_module
from pathlib import PurePath
from types import ModuleType
from typing import Literal, NamedTuple

from lexconv.errors import LexconvError, Problem


class Format(NamedTuple):
    name: str
    module_name: str
    #: "defaults": any hierarchy. "monotonic": nothing overridden. "entries": no classes.
    holds: Literal["defaults", "monotonic", "entries"]
    other_names: tuple[str, ...] = ()
    #: Its module also serves formats that are written, but this one is not.
    read_only: bool = False

    @property
    def module(self) -> ModuleType:
        return import_module(f"lexconv.{self.module_name}")

    def can(self, action: Literal["read", "write"]) -> bool:
        return hasattr(self.module, action) and not (self.read_only and action == "write")


FORMATS = (
    Format("avm", "formats.avm", "monotonic"),
    Format("tdl", "formats.tdl", "monotonic"),
    Format("dtr", "formats.datr", "defaults", ("datr",)),
    Format("xml", "formats.tei", "monotonic", ("tei",)),
    Format("csv", "formats.table", "entries"),
    Format("tsv", "formats.table", "entries", ("txt",)),
    Format("xlsx", "formats.table", "entries"),
    Format("xls", "formats.table", "entries", read_only=True),
    Format("ods", "formats.table", "entries", read_only=True),
    Format("json", "pipeline.json_files", "defaults"),
    Format("fcfg", "formats.fcfg", "entries"),
    Format("tex", "formats.latex", "defaults", ("latex",)),
    Format("html", "report.explorer", "defaults"),
    Format("svg", "report.picture", "defaults"),
    Format("dot", "report.picture", "defaults"),
)


def stem_and_suffix(file: str) -> tuple[str, str]:
    path = PurePath(file)
    if path.suffix.lower() == ".gz":
        path = path.with_suffix("")
    return path.stem, path.suffix


def find_format(file: str, name: str | None, action: Literal["read", "write"]) -> Format:
    """The format called `name`, or else the one of the file's suffix."""
    wanted = (name or stem_and_suffix(file)[1]).lower().removeprefix(".")
    for candidate in FORMATS:
        if wanted in (candidate.name, *candidate.other_names):
            if candidate.can(action):
                return candidate
            raise LexconvError(Problem(f"cannot {action} the {candidate.name} format", file))
    option = "--from" if action == "read" else "--to"
    cause = f"unknown format {wanted}" if wanted else "no suffix gives the format"
    known = ", ".join(candidate.name for candidate in FORMATS if candidate.can(action))
    raise LexconvError(Problem(f"{cause}; give {option} one of {known}", file))
