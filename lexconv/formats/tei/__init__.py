"""TEI feature structures (ISO 24610) and dictionary entries."""

from typing import TYPE_CHECKING

from lexconv.formats import Format
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.tei.read import check, read
from lexconv.formats.tei.write import write
from lexconv.model import Hierarchy

if TYPE_CHECKING:
    from lexconv.formats.common.edit import Editor


def editor(source: Source, hierarchy: Hierarchy, options: Options) -> "Editor":
    """Return an editor of the file's text. Few runs need one, so it is imported only here."""
    from lexconv.formats.common.form_list_editor import editor_for
    from lexconv.formats.tei.edit import TeiEditor

    return editor_for(TeiEditor, source, hierarchy, options)


FORMAT = Format("xml", "monotonic", read, write, check=check, editor=editor)
