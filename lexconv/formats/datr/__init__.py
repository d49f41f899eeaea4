"""DATR theories. Reading one evaluates it."""

from typing import TYPE_CHECKING

from lexconv.formats import Format
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr.checker import check
from lexconv.formats.datr.reader import read
from lexconv.formats.datr.writer import write
from lexconv.model import Hierarchy

if TYPE_CHECKING:
    from lexconv.formats.common.appending import TextAppender


def appender(source: Source, hierarchy: Hierarchy, options: Options) -> "TextAppender":
    """For `add`, which keeps the file's own text."""
    from lexconv.formats.datr.appending import Appender

    return Appender(source, hierarchy, options)


FORMAT = Format("dtr", "defaults", read, write, check=check, appender=appender, has_rules=True)
