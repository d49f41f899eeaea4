"""TEI feature structures (ISO 24610) and dictionary entries."""

from typing import TYPE_CHECKING

from lexconv.formats import Format
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.tei.reader import check, read
from lexconv.formats.tei.writer import write
from lexconv.model import Hierarchy

if TYPE_CHECKING:
    from lexconv.formats.common.appending import TextAppender


def appender(source: Source, hierarchy: Hierarchy, options: Options) -> "TextAppender":
    """For `add`, which keeps the file's own text."""
    from lexconv.formats.tei.appending import Appender

    return Appender(source, hierarchy, options)


FORMAT = Format("xml", "monotonic", read, write, check=check, appender=appender)
