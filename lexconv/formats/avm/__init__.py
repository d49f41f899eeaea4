"""Attribute-value matrices: lexconv's own notation for entries and classes."""

from typing import TYPE_CHECKING

from lexconv.formats import Format
from lexconv.formats.avm.read import read
from lexconv.formats.avm.write import write
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy

if TYPE_CHECKING:
    from lexconv.formats.common.editor import Editor


def editor(source: Source, hierarchy: Hierarchy, options: Options) -> "Editor":
    """Return an editor of the file's text. Few runs need one, so it is imported only here."""
    from lexconv.formats.avm.edit import AvmEditor
    from lexconv.formats.common.form_list_editor import editor_for

    return editor_for(AvmEditor, source, hierarchy, options)


FORMAT = Format("avm", "monotonic", read, write, editor=editor)
