"""Tells apart the two kinds of .json file: lexconv's own format, and a Paralex package."""

from lexconv.formats import Format, json
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.json import write
from lexconv.model import Hierarchy


def read(source: Source, options: Options) -> Hierarchy:
    """Read the file as a Paralex package if it lists resources, and else as lexconv's JSON."""
    if '"resources"' in source.text:
        from lexconv.formats.table import read_if_package

        if package := read_if_package(source, options):
            return package
    return json.read(source, options)


FORMAT = Format("json", "defaults", read, write, knows_hidden=True)
