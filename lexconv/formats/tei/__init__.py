"""TEI feature structures (ISO 24610) and dictionary entries."""

from typing import TYPE_CHECKING

from lexconv.formats import Format
from lexconv.formats.common.options import Options, Requirements
from lexconv.formats.common.source import Source
from lexconv.formats.tei.annotation_markup import is_inner_attribute
from lexconv.formats.tei.dictionary_markup import is_from_dictionary
from lexconv.formats.tei.read import check, read
from lexconv.formats.tei.write import write
from lexconv.model import Group, Hierarchy
from lexconv.model.paths import paths_above

if TYPE_CHECKING:
    from lexconv.formats.common.editor import Editor


def editor(source: Source, hierarchy: Hierarchy, options: Options) -> "Editor":
    """Return an editor of the file's text. Few runs need one, so it is imported only here."""
    from lexconv.formats.common.form_list_editor import editor_for
    from lexconv.formats.tei.edit import TeiEditor

    return editor_for(TeiEditor, source, hierarchy, options)


def requirements(lexicon: Hierarchy, options: Options) -> Requirements:
    """Keep in each entry the attributes inside its `fs`, which a declaration has no place for."""
    if lexicon.tei_frame.is_lex0:
        return Requirements(local=frozenset(lexicon.paths()))  # it has no place for a class
    if is_from_dictionary(lexicon):
        return Requirements()
    attributes = frozenset(filter(is_inner_attribute, lexicon.paths()))
    # In a declaration, a group of values would be a range and have no members to bear them.
    bearers = paths_above(attributes)
    pairs = lexicon.pairs() if attributes else ()
    groups = {path for path, value in pairs if path in bearers and isinstance(value, Group)}
    return Requirements(local=attributes | groups)


FORMAT = Format(
    "xml", "monotonic", read, write, check=check, requirements=requirements, editor=editor
)
