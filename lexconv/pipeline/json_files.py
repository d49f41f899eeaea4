"""The two things that a .json file can be: lexconv's own format, or a Paralex package."""

from lexconv.formats import Format, json
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.json import write
from lexconv.formats.table import package
from lexconv.model import Hierarchy


def read(source: Source, options: Options) -> Hierarchy:
    if (resources := package.resources_of(source)) is not None:
        return package.read(source, resources, options)
    return json.read(source, options)


FORMAT = Format("json", "defaults", read, write)
