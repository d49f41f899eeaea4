"""DATR theories. Reading one evaluates it."""

from typing import TYPE_CHECKING

from lexconv.formats import Format
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr.checker import check
from lexconv.formats.datr.read import read
from lexconv.formats.datr.write import write
from lexconv.model import Hierarchy

if TYPE_CHECKING:
    from lexconv.formats.common.editor import Editor
    from lexconv.formats.datr.answering import Answers as Answers
    from lexconv.formats.datr.answering import Context


def editor(source: Source, hierarchy: Hierarchy, options: Options) -> "Editor":
    """Return an editor of the file's text. Few runs need one, so it is imported only here."""
    from lexconv.formats.datr.edit import DatrEditor

    return DatrEditor(source, hierarchy, options)


def answers(source: Source, queries: list[str], trace: bool, context: "Context") -> "Answers":
    """Load a theory to answer the queries, or to give all its theorems if there are none."""
    from lexconv.formats.datr.answering import Answers

    return Answers(source, queries, trace, context)


FORMAT = Format(
    "dtr", "defaults", read, write, check=check, editor=editor, has_rules=True, knows_hidden=True
)
