"""Attribute-value matrices: lexconv's own notation for entries and classes."""

from typing import TYPE_CHECKING

from lexconv.formats import Format
from lexconv.formats.avm.reading import read
from lexconv.formats.avm.writing import write
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy

if TYPE_CHECKING:
    from lexconv.formats.common.appending import TextAppender


def appender(source: Source, hierarchy: Hierarchy, options: Options) -> "TextAppender":
    """For `add`, which keeps the file's own text."""
    from lexconv.formats.avm.appending import Appender

    return Appender(source, hierarchy, options)


FORMAT = Format("avm", "monotonic", read, write, appender=appender)
